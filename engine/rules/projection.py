"""A batch as a rule sees it when some segments are hidden, as those off its tier are."""

import numpy as np

from wugsmith.engine.batch.alphabet import FLAGS, is_edge
from wugsmith.engine.batch.arrays import Mask, firsts, ranges, where
from wugsmith.engine.batch.words import Edits, Words, closed


class Projection:
    def __init__(self, words: Words, hidden: Mask) -> None:
        seen = ~hidden | is_edge(words.codes)
        self.positions = where(seen)
        self.words = words.with_codes(closed(np.where(seen, words.codes, words.codes & FLAGS)))

    def restore(self, edits: Edits, beside_left: bool) -> Edits:
        """The edits in the whole words, each cut into pieces where hidden segments stand, so that those stay."""
        sizes = edits.end - edits.start
        counts = np.maximum(sizes, 1)
        at, edit = ranges(edits.start, counts), np.arange(len(counts)).repeat(counts)
        opens = firsts(edit) | firsts(self.positions.take(at) - at)
        at, edit = at[opens], edit[opens]
        first, last = firsts(edit), firsts(edit[::-1])[::-1]
        begin = at - edits.start.take(edit)
        finish = np.where(last, sizes.take(edit), np.roll(begin, -1))
        whole = edits.lengths.take(edit)
        lengths = np.where(last, whole, np.minimum(finish, whole)) - np.minimum(begin, whole)
        inserts = sizes.take(edit) == 0
        start = np.where(inserts & beside_left, self.positions.take(at - 1) + 1, self.positions.take(at))
        erase, orphan, dots = edits.erase.take(edit), edits.orphan.take(edit) * first, edits.dots.take(edit)
        return Edits(start, start + finish - begin, lengths, edits.codes, erase, orphan, dots)
