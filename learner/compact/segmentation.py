"""Where the stem ends and the affix begins.

Each word could be cut in many places. Expectation maximisation prefers cuts that give each cell few affixes, and
that leave behind stem changes and truncations which many words share.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from os.path import commonprefix
from typing import NamedTuple

import numpy as np

from wugsmith.engine.sounds.suprasegmentals import PRIMARY
from wugsmith.learner.compact.alignment import Alignment
from wugsmith.learner.compact.alphabet import COPY, DESTRESS, PLUS, STRESS, VOWEL, Alphabet
from wugsmith.learner.compact.edits import Change, Edit, Ending, Stage

ROUNDS, GENTLE_ROUNDS = 16, 6  # at first even what one word has counts in full, so that no cut is ruled out early
EDIT_ODDS = 0.1  # against a stem change that many words have
EDIT_SHARE = 0.007  # of the words, that a change needs for half those odds
# In nats, for each segment that the alignment kept and a cut gives up, to a truncation or to a change:
LOSING_COST, SWALLOWING_COST = 0.2, 1
LONE_COST = 4  # with one cell there is nothing to share, so a stem change may not take over what an affix could do
LONGEST_CHANGE, LONGEST_TRUNCATION, LONGEST_COPY = 4, 5, 4


class _Cut(NamedTuple):
    """After the `inner` edits, `old` becomes `new` from `at` on; the rest of the stem goes, and the affix follows."""

    inner: tuple[Edit, ...]
    at: int
    old: str
    new: str
    copied: bool
    lost: str
    affix: str
    ignored: int = 0  # segments after a change that the alignment took to be kept


def segment(
    alignments: Sequence[Alignment],
    cells: Sequence[int],
    alphabet: Alphabet,
    blur: Callable[[str], str],
    affixed: set[int],
) -> list[Ending]:
    """The right end of each word. Affixes that `blur` makes alike count as one."""
    model = _Model(alphabet, blur, lone=len(set(cells)) == 1)

    def cuts(alignment: Alignment, cell: int) -> Iterator[_Cut]:
        return iter([_uncut(alignment, alphabet)]) if cell in affixed else _cuts(alignment, alphabet)

    for alignment, cell in zip(alignments, cells, strict=True):
        model.add(cuts(alignment, cell), alignment, cell)
    return [
        _ending(alignment, next(islice(cuts(alignment, cell), best, None)), alphabet)
        for alignment, cell, best in zip(alignments, cells, model.likeliest(), strict=True)
    ]


class _Model:
    """Every cut of every word, as the parts that it uses: affixes, truncations and changes, all numbered."""

    def __init__(self, alphabet: Alphabet, blur: Callable[[str], str], lone: bool) -> None:
        self.alphabet, self.blur, self.lone = alphabet, blur, lone
        self.parts: dict[tuple[object, ...], int] = defaultdict(count().__next__)
        self.starts: list[int] = []  # each word's first cut
        self.costs: list[float] = []  # for each cut
        self.endings: list[int] = []  # for each cut: its affix, its truncation, and the two together
        self.edits: list[int] = []  # for each edit: its cut, and its change
        self.last_edits: list[int] = []  # for each that ends its word: the same, and its change in that cell

    def add(self, cuts: Iterator[_Cut], alignment: Alignment, cell: int) -> None:
        parts, shape, blur = self.parts, self.alphabet.shape, self.blur
        unmatched = len(alignment.stem) - alignment.runs[-1].stem - alignment.runs[-1].length
        self.starts.append(len(self.costs))
        for number, (inner, _, old, new, copied, lost, affix, ignored) in enumerate(cuts, len(self.costs)):
            for edit in inner:
                self.edits += number, parts[edit.change[1:3]]
            if old or new:
                self.edits += number, parts[(shape(old), COPY) if copied else (old, new)]
            if new and not (lost or affix or copied or self.lone):
                self.last_edits += number, parts[old, new], parts[old, new, cell]
            affix, lost = blur(affix), shape(lost) if self.lone and len(lost) <= unmatched else blur(lost)
            self.endings += parts[cell, affix], parts[(lost,)], parts[cell, lost, affix]
            cost = ignored * (SWALLOWING_COST if old or new else LOSING_COST)
            if self.lone and not copied and (old or new):
                cost += LONE_COST * (ignored + max(len(new) - len(old), 0))
            self.costs.append(cost)

    def likeliest(self) -> list[int]:
        """For each word, the number of its best cut."""
        (affixes, losses, pairings), (edited, changes), (last, anywhere, in_cell) = (
            np.array(flat, np.intp).reshape(-1, width).T.copy()
            for flat, width in ((self.endings, 3), (self.edits, 2), (self.last_edits, 3))
        )
        starts, costs = np.array(self.starts), np.array(self.costs)
        words = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(costs)))
        used = np.r_[affixes, losses, pairings, changes, in_cell]
        lengths = np.array([sum(len(text) for text in part if isinstance(text, str)) for part in self.parts])
        scores = np.bincount(edited, minlength=len(words)) * np.log(3 * EDIT_ODDS) - costs
        for turn in range(ROUNDS):
            shares = np.exp(scores - np.maximum.reduceat(scores, starts)[words])
            shares /= np.add.reduceat(shares, starts)[words]
            counts = np.bincount(used, np.r_[shares, shares, shares, shares[edited], shares[last]])
            # A change at the very end of the word, which other cells don't share, is an affix in disguise.
            shared = np.log(1.02 - counts[in_cell] / (counts[anywhere] + 1e-9))
            # What only one word has is no evidence for itself: there, the shorter is the likelier.
            counts = np.maximum(counts - 0.9 * (turn >= GENTLE_ROUNDS), 0) + 0.1 * 0.5**lengths
            weights, odds = np.log(counts), EDIT_ODDS * counts / (counts + EDIT_SHARE * len(starts) + 2)
            scores = weights[affixes] + (weights[losses] + weights[pairings]) / 2 - costs
            scores += np.bincount(edited, np.log(odds)[changes], len(words))
            scores[last] += shared
        return list(np.lexsort((-scores, words))[starts] - starts)


def _cuts(alignment: Alignment, alphabet: Alphabet) -> Iterator[_Cut]:
    stem, form, _, anchor = alignment
    runs = alignment.onward()
    inner: tuple[Edit, ...] = ()
    for number, (i, j, length) in enumerate(runs):
        end, after, last = i + length, j + length, number == len(runs) - 1
        ignored = sum(run.length for run in runs[number + 1 :])
        if stem[i:end] != form[j:after]:
            differ = (k for k in range(max(i, anchor), end) if stem[k] != form[k - i + j])
            inner += tuple(_restressing(k, stem[k], form[k - i + j], alphabet) for k in differ)
        for at in range(max(i + 1, anchor + 1, len(stem) - LONGEST_TRUNCATION), end):
            earlier = tuple(edit for edit in inner if edit.end <= at)
            yield _Cut(earlier, at, "", "", False, stem[at:], form[at - i + j :], ignored)
        old, new = stem[end:], form[after:]
        for x in range(min(len(old), LONGEST_CHANGE) + 1):
            if last or len(old) - x <= LONGEST_TRUNCATION:
                for y in range(min(len(new), LONGEST_CHANGE) + 1):
                    # What is only added at the very end is an affix, and what is only lost there is a truncation.
                    if (x or not y or y < len(new)) and (y or not x or x < len(old)):
                        yield _Cut(inner, end, old[:x], new[:y], False, old[x:], new[y:], ignored)
        for size in range(1, min(length, LONGEST_COPY) + 1):
            copy = stem[end - size : end]
            if form.startswith(copy * 2, after - size):
                yield _Cut(inner, end - size, copy, copy * 2, True, old, new[size:], ignored)
        if not last:
            old, new = stem[end : runs[number + 1].stem], form[after : runs[number + 1].form]
            inner += (Edit(end, end + len(old), new, Change(Stage.STEM_CHANGES, old, new)),)


def _uncut(alignment: Alignment, alphabet: Alphabet) -> _Cut:
    """No affix: whatever differs is a change."""
    (i, j, length), (*_, last) = alignment.runs[-1], _cuts(alignment, alphabet)
    old, new = alignment.stem[i + length :], alignment.form[j + length :]
    kept = len(commonprefix([old[::-1], new[::-1]]))
    if not kept:
        return _Cut(last.inner, i + length, old, new, False, "", "")
    change = Change(Stage.STEM_CHANGES, old[:-kept], new[:-kept])
    edit = Edit(i + length, len(alignment.stem) - kept, change.new, change)
    return _Cut((*last.inner, edit), len(alignment.stem), "", "", False, "", "")


def _restressing(at: int, old: str, new: str, alphabet: Alphabet) -> Edit:
    kind = DESTRESS if alphabet.bare(new) == new else STRESS if alphabet.spell(new).startswith(PRIMARY) else ""
    return Edit(at, at + 1, new, Change(Stage.STEM_CHANGES, *((VOWEL, kind) if kind else (old, new))))


def _ending(alignment: Alignment, cut: _Cut, alphabet: Alphabet) -> Ending:
    edits, end = list(cut.inner), cut.at + len(cut.old)
    if cut.old or cut.new:
        old, new = (alphabet.shape(cut.old), COPY) if cut.copied else (cut.old, cut.new)
        change = Change(Stage.STEM_CHANGES, old, new) if cut.lost else Change(Stage.STEM_EDGES, old, new, right=PLUS)
        edits.append(Edit(cut.at, end, cut.new, change))
    if cut.lost:
        edits.append(Edit(end, end + len(cut.lost), "", Change(Stage.STEM_EDGES, cut.lost, "", right=PLUS)))
    return Ending(edits, cut.affix, alignment.form[: len(alignment.form) - len(cut.affix)])
