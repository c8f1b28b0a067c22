"""A batch of words: one flat array of codes, with an edge before the first row and after each."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from wugsmith.engine import limits
from wugsmith.engine.batch.alphabet import WORD_DIVIDER, Alphabet
from wugsmith.engine.batch.arrays import Ints, Mask, any_of, firsts, marked, mixed, offsets, owners, ranges, where
from wugsmith.engine.batch.codes import (
    FLAGS,
    MORPHEME,
    ROW_EDGE,
    SHIFT,
    SYLLABLE,
    closed,
    has,
    is_row_edge,
    positions,
    symbols_of,
)
from wugsmith.engine.batch.edits import Edits
from wugsmith.engine.batch.styles import STYLE
from wugsmith.engine.errors import WugsmithError

_FEW_GAPS = 16  # for fewer than one gap in so many codes, a search is quicker than a table of them all
_HASH_BASE = 0x9E3779B97F4A7C15  # odd, so that it has an inverse
_HASH_MODULUS = 1 << 64
_HASH_INVERSE = pow(_HASH_BASE, -1, _HASH_MODULUS)
_STRETCH = 1 << 15  # codes that are hashed at a time


class Words:
    syllabified_by: object = None  # the syllabifier whose edges the codes have, if that is known

    def __init__(self, alphabet: Alphabet, codes: Ints, style: Ints) -> None:
        self.alphabet, self.codes, self.style = alphabet, codes, style  # see `styles.py`

    @staticmethod
    def of_segments(alphabet: Alphabet, words: Sequence[Sequence[str]]) -> "Words":
        codes = [ROW_EDGE]
        for word in words:
            codes += map(alphabet.code, word)
            codes.append(ROW_EDGE)
        return Words(alphabet, np.array(codes, alphabet.dtype), np.zeros(len(words), STYLE))

    def __len__(self) -> int:
        return len(self.style)

    def commonest_first(self) -> list[str]:
        """The segments that the words have, each spelling once."""
        counts = np.bincount(self.codes >> SHIFT)
        symbols = (-counts).argsort(kind="stable")[: np.count_nonzero(counts)].tolist()
        return [segment for symbol in symbols if (segment := self.alphabet.segments[symbol])]

    @cached_property
    def symbols(self) -> Ints:
        return symbols_of(self.codes, len(self.alphabet.texts))

    @cached_property
    def edges(self) -> Ints:
        return where(self.symbols == ROW_EDGE >> SHIFT)

    @cached_property
    def sizes(self) -> Ints:
        """Each word's length, with its closing edge: the number of its gaps."""
        return self.edges[1:] - self.edges[:-1]

    def too_long(self) -> Mask | None:
        """The words that are over the limit, if any are. Each would fill a stretch of half as many codes."""
        stretch = limits.WORD_LENGTH // 2
        if len(self.codes) <= limits.WORD_LENGTH:
            return None
        lowest = np.minimum.reduceat(self.codes, np.arange(0, len(self.codes), stretch))
        if is_row_edge(lowest).all():
            return None
        rows = self.sizes > limits.WORD_LENGTH + 1
        return rows if rows.any() else None

    def rows(self, gaps: Ints) -> Ints:
        """The word that each gap is in. Gap n is the one before code n."""
        if _FEW_GAPS * len(gaps) < len(self.codes):
            return self.edges.searchsorted(gaps) - 1
        return self._row_after.take(gaps - 1)

    @cached_property
    def _row_after(self) -> Ints:
        return owners(self.sizes)

    def styled(self, style: int) -> bool:
        """Whether any word was typed in one of these ways."""
        return any_of(self.style & style)

    def in_style(self, style: int) -> Mask:
        """For each code, whether its word was typed in one of these ways."""
        return np.append(False, (self.style & style > 0).repeat(self.sizes))

    def gaps(self, rows: Ints) -> Ints:
        before = self.edges.take(rows)
        return ranges(before + 1, self.edges.take(rows + 1) - before)

    def with_codes(self, codes: Ints) -> "Words":
        return Words(self.alphabet, codes, self.style)

    def take(self, rows: Sequence[int] | Ints) -> "Words":
        rows = np.asarray(rows, np.intp)
        codes = np.concatenate([self.codes[:1], self.codes.take(self.gaps(rows))])
        return Words(self.alphabet, codes, self.style.take(rows))

    @staticmethod
    def concatenate(batches: Sequence["Words"]) -> "Words":
        codes = np.concatenate([batches[0].codes[:1], *(batch.codes[1:] for batch in batches)])
        return Words(batches[0].alphabet, codes, np.concatenate([batch.style for batch in batches]))

    def with_style(self, rows: Ints | Mask, style: int) -> "Words":
        """With these words written in one more way."""
        words = self.in_place(self.codes)
        words.style = self.style.copy()
        words.style[rows] |= style
        return words

    def rewritten(self, at: Ints, new: Ints) -> "Words":
        """With other symbols at these positions."""
        codes = self.codes.astype(self.alphabet.dtype)
        codes[at] = codes.take(at) & FLAGS | new
        return self.in_place(codes)

    def without(self, at: Ints) -> "Words":
        """With the symbols at these positions gone, and their flags handed on."""
        if not len(at):
            return self
        codes = self.codes.copy()
        codes[at] &= FLAGS
        return self.with_codes(closed(codes))

    def blanked(self, rows: Mask) -> "Words":
        """With nothing left of these words."""
        if not rows.any():
            return self
        codes = self.codes.copy()
        codes[self.edges[1:][rows]] = ROW_EDGE
        return self.with_codes(codes[is_row_edge(codes) | np.append(True, ~rows.repeat(self.sizes))])

    def undivided(self) -> "Words":
        """Without the brackets of cycles."""
        dividers = self.alphabet.dividers
        return self.without(positions(self.codes, dividers, len(self.alphabet.texts))) if dividers else self

    def fingerprints(self, boundaries: bool = True, stress: bool = True, dots: bool = False) -> Ints:
        """A 64-bit hash of each word, the same for every spelling of it."""
        if not len(self):
            return np.zeros(0, np.uint64)
        if dots:
            return self.fingerprints(boundaries, stress) + self.flag_prints(SYLLABLE)
        words = self if boundaries else self.undivided()
        hashes = (self.alphabet.hashes if stress else self.alphabet.unstressed_hashes)(words.codes)
        if boundaries:
            hashes += (self.codes & MORPHEME).astype(np.uint64)
        return words._summed(hashes)

    def code_prints(self) -> Ints:
        """A hash of each word's very codes, with all their flags."""
        return self._summed(mixed(self.codes.astype(np.uint64)))

    def _summed(self, hashes: Ints) -> Ints:
        """Each word's hashes, as the digits of one number. The array is used up."""
        starts = self.edges[:-1] + 1
        prints: Ints = _powers(_HASH_INVERSE).take(starts & _STRETCH - 1)  # to take a word's place out of its hash
        for start in range(0, len(hashes), _STRETCH):
            stretch = hashes[start : start + _STRETCH]
            stretch *= _powers(_HASH_BASE)[: len(stretch)]
            if start:
                stretch *= np.uint64(pow(_HASH_BASE, start, _HASH_MODULUS))
                first, last = starts.searchsorted((start, start + _STRETCH))
                prints[first:last] *= np.uint64(pow(_HASH_INVERSE, start, _HASH_MODULUS))
        prints *= np.add.reduceat(hashes, starts)
        return prints

    def flag_prints(self, flag: int) -> Ints:
        """A hash of the gaps inside each word that have the flag."""
        hashes = np.zeros(len(self), np.uint64)
        gaps = where(has(self.codes, flag) & ~is_row_edge(self.codes))
        rows = self.rows(gaps)
        segments_before = gaps - self.edges.take(rows) - 1
        np.add.at(hashes, rows, mixed(mixed(segments_before.astype(np.uint64))))
        return hashes

    def faults(self) -> dict[int, WugsmithError]:
        """The first fault in each word that has one."""
        faults = self.alphabet.faults
        if not faults:
            return {}
        at = positions(self.codes, list(faults), len(self.alphabet.texts))
        at = at[firsts(self.rows(at))]
        rows, symbols = self.rows(at).tolist(), (self.codes[at] >> SHIFT).tolist()
        return {row: faults[symbol] for row, symbol in zip(rows, symbols, strict=True)}

    def failing(self, rows: Mask, error: WugsmithError) -> "Words":
        """With these words replaced by a fault."""
        return self.edited(self.faulting(rows, error)) if rows.any() else self

    def faulting(self, rows: Mask, error: WugsmithError) -> Edits:
        """The edits that write a fault over these words."""
        start, end = self.edges[:-1][rows] + 1, self.edges[1:][rows]
        ones, none = np.ones_like(start), np.zeros_like(start)
        return Edits(start, end, ones, ones * self.alphabet.fault(error), none, none, none)

    def edited(self, edits: Edits) -> "Words":
        """Flags stay where they are, or pass to the next symbol when theirs is deleted."""
        start, end, lengths, written, erase, orphan, _ = edits
        if not len(start):
            return self
        codes = self.codes.astype(self.alphabet.dtype)
        if any_of(orphan):
            codes = self._adopt(codes, edits)
        if any_of(erase):
            codes[edits.gaps(erase)] &= ~MORPHEME
        growth = lengths - (end - start)
        grows, shrinks = (any_of(growth > 0), any_of(growth < 0)) if any_of(growth) else (False, False)
        if grows:
            room = np.maximum(growth, 0)
            before = offsets(room)
            start, codes = start + before, _with_holes(codes, ranges(end + before, room))
        at = ranges(start, lengths)
        codes[at] = codes.take(at) & FLAGS | written
        if shrinks:
            codes[ranges(start + lengths, np.maximum(-growth, 0))] &= FLAGS
        has_holes = shrinks or any_of(written < ROW_EDGE)
        words = self.with_codes(closed(codes) if has_holes else codes)
        return words if grows or len(words.codes) < len(codes) else self.in_place(words.codes)

    def _adopt(self, codes: Ints, edits: Edits) -> Ints:
        """Give each orphaned stress to an untouched vowel just after its edit, or else just before it."""
        alphabet, orphan, codes = self.alphabet, edits.orphan, codes.astype(np.int32)
        touched = marked(len(codes), edits.replaced)
        for at in (self._past_unheard(edits.end, 1), self._past_unheard(edits.start - 1, -1)):
            adopts = (orphan > 0) & ~touched[at] & alphabet.vowel(codes[at]) & ~alphabet.stressed(codes[at])
            heirs = at[adopts]
            codes[heirs] = codes[heirs] & FLAGS | alphabet.restressed(codes[heirs], orphan[adopts])
            orphan = orphan * ~adopts
        return codes.astype(alphabet.dtype)

    def _past_unheard(self, at: Ints, step: int) -> Ints:
        """Each position, or the nearest in one direction that has no floating tone and no bracket of a cycle."""
        at, texts = at.copy(), self.alphabet.texts
        brackets = [divider for divider in self.alphabet.dividers if texts[divider] != WORD_DIVIDER]
        while (going := self.alphabet.floating(self.codes[at]) | np.isin(self.codes[at] >> SHIFT, brackets)).any():
            at[going] += step
        return at

    def in_place(self, codes: Ints) -> "Words":
        """With other codes, where every word is as long as it was."""
        words = self.with_codes(codes)
        vars(words).update({name: vars(self)[name] for name in ("edges", "sizes", "_row_after") if name in vars(self)})
        return words


def _with_holes(codes: Ints, holes: Ints) -> Ints:
    is_old = ~marked(len(codes) + len(holes), holes)
    wider = np.zeros(len(is_old), codes.dtype)
    wider[is_old] = codes
    return wider


@cache
def _powers(base: int) -> Ints:
    return np.full(_STRETCH, base, np.uint64).cumprod()
