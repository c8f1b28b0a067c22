"""A rule's change, compiled: from its matches to the edits that it makes."""

from collections.abc import Callable, Hashable
from functools import cache, partial
from typing import TypeAlias, assert_never

import numpy as np

from wugsmith.engine.batch.arrays import Ints, counts_before, firsts, offsets, owners, ranges, tabulate, where
from wugsmith.engine.batch.codes import (
    FIXED,
    FLAGS,
    MORPHEME,
    NOTHING,
    SHIFT,
    SYLLABLE,
    SYLLABLE_FLAGS,
    WORD,
    any_has,
    has,
    is_row_edge,
)
from wugsmith.engine.batch.edits import WITHIN, Edits
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import (
    ANY,
    Boundary,
    Capture,
    Class,
    Copy,
    Element,
    Matrix,
    Member,
    Null,
    Pattern,
    Repeat,
    Segment,
    Set,
    Syllable,
    variables_in,
    walk,
)
from wugsmith.engine.rules.boundaries import effect_on_dots, erased_pluses, undotted
from wugsmith.engine.rules.correspondence import sources, uncaptured
from wugsmith.engine.rules.matching import Matcher, check_copied
from wugsmith.engine.rules.mentions import suprasegmental_of, writes
from wugsmith.engine.rules.output_segments import Match, image
from wugsmith.engine.rules.stress import conserved, in_their_syllables, merged_tones
from wugsmith.engine.rules.threads import UNBOUND, Threads
from wugsmith.engine.sounds.changes import Kept
from wugsmith.engine.sounds.orthography import is_letter

# What one element of the change writes at each match: codes, and how many of them if that isn't always one.
Piece: TypeAlias = Callable[[Ints, Threads], tuple[Ints, Ints | None]]


class Rewriter:
    @staticmethod
    def of(
        matcher: Matcher, rule: Rule, target: Pattern, change: Pattern, environments: tuple[Environment, ...] = ()
    ) -> "Rewriter":
        """Rules that make one change in different contexts share one, and with it all that it works out."""
        captures = (element for element in walk(sum(rule.patterns(), ())) if isinstance(element, Capture))
        stretches = tuple(one for one in captures if not matcher.inventory.is_single(one.element))
        dots = effect_on_dots(target, change, environments)
        rewriter: Rewriter = matcher.shared(Rewriter, target, change, stretches, dots)
        return rewriter

    def __init__(
        self, matcher: Matcher, target: Pattern, change: Pattern, stretches: tuple[Capture, ...], dots: int
    ) -> None:
        """`stretches` are the rule's captures that may be longer than one segment."""
        self.matcher, self.alphabet, self.inventory = matcher, matcher.alphabet, matcher.inventory
        self._faults: set[int] = set()  # the symbols for the changes that fail, which have yet to name a rule
        self.sources = sources(self.inventory, target, change)
        if any(map(self.inventory.is_syllables, target)):
            from wugsmith.engine.rules.syllable_changes import spelt_out

            change = spelt_out(self.inventory, target, change, self.sources)
        spells = any(isinstance(element, Segment) and is_letter(element.text) for element in walk(change))
        self.keeps_stress = not spells and not writes(self.inventory, target, change, "stress")
        self.keeps_tone = not spells and not writes(self.inventory, target, change, "tone")
        self.spans = len(target) > 1
        one_for_one = len(undotted(target)) == len(undotted(change)) or len(target) == len(change)
        self._kept = Kept(self.keeps_stress, self.keeps_tone, one_for_one)
        self.stretches = {one.number: one.element for one in stretches}
        self.erase = erased_pluses(target, change)
        self.dots = dots
        self.pieces: list[Piece] = []
        for index, element in enumerate(change):
            if not _frames(element, index, target, change):
                self.pieces += self._pieces(element, self.sources.get(index), target)
            if self._ends_toned_syllable(change[index : index + 2]):
                self.pieces.append(_sign(SYLLABLE_FLAGS))
        copied = {element.number for element in change if isinstance(element, Copy)} & self.stretches.keys()
        if any(isinstance(element, Capture) and element.number in copied for element in target):
            self.dots |= WITHIN  # the copies bring their own

    def edits(self, codes: Ints, matches: Threads, rule: Rule) -> Edits:
        """A fault names this `rule`, which is one of those that make the change."""
        lengths, written = _interleaved([piece(codes, matches) for piece in self.pieces], len(matches))
        if self._faults:
            written = tabulate(partial(self._placed, rule), written >> SHIFT) | written & FLAGS
        none = np.zeros(len(matches), np.int32)
        erase, dots = none + self.erase if self.erase else none, none + self.dots if self.dots else none
        edits = Edits(matches["start"], matches["end"], lengths, written, erase, none, dots)
        alphabet = self.alphabet
        if self.keeps_tone and self.spans and alphabet.toned.ever():
            edits = merged_tones(alphabet, codes, in_their_syllables(alphabet, codes, edits, alphabet.retoned))
        if self.keeps_stress and alphabet.stressed.ever():
            edits = in_their_syllables(alphabet, codes, edits, alphabet.restressed) if self.spans else edits
            edits = conserved(alphabet, codes, edits)
        if alphabet.tracks_changes:
            from wugsmith.engine.rules.derived import with_changes_noted

            edits = with_changes_noted(alphabet, codes, edits)
        return edits

    def _placed(self, rule: Rule, symbol: int) -> int:
        if symbol not in self._faults:
            return symbol << SHIFT
        error = self.alphabet.faults[symbol]
        return self.alphabet.fault(WugsmithError(f"in {rule.label}, {error.cause}", rule.place, error.hint))

    def _pieces(self, element: Element, slot: int | None, target: Pattern) -> list[Piece]:
        """`slot` is the place in the target that the element stands for."""
        match element:
            case Null.NULL | Boundary.WORD if self.matcher.has_phrases and self.spans:
                return [_across_words(NOTHING if element is Null.NULL else WORD)]
            case Null.NULL | Boundary.WORD | Boundary.PHRASE | Boundary.FOOT_START | Boundary.FOOT_END:
                return []
            case Boundary.MORPHEME:
                return [_sign(MORPHEME)]
            case Boundary.SYLLABLE:
                return [_sign(SYLLABLE | FIXED)] if self.dots else []
            case Syllable(nucleus):
                assert slot is not None  # the checker has seen to that
                end = ("slot", slot + 1) if slot + 1 < len(target) else "end"
                return [self._syllables(("slot", slot), end, nucleus)]
            case Copy(number, Matrix() as values) if self.inventory.is_syllables(self.stretches.get(number, ANY)):
                syllables = self._syllables((number, "start"), (number, "end"), values)
                return [self._copied_edge(element, "start"), syllables, self._copied_edge(element, "end")]
            case Copy(number) if number in self.stretches:
                return [self._copied_edge(element, "start"), self._copy(element), self._copied_edge(element, "end")]
            case Copy():
                return [self._copy(element)]
            case Segment() | Class() | Set() | Matrix() | Repeat() | Capture():
                return [self._segment(element, slot, None if slot is None else uncaptured(target[slot]))]
            case _:
                assert_never(element)

    def _segment(self, new: Element, slot: int | None, old: Element | None) -> Piece:
        write = self._writer(new, old, self._kept)

        def piece(codes: Ints, matches: Threads) -> tuple[Ints, None]:
            source = np.zeros(len(matches), np.intp) if slot is None else codes.take(matches["slot", slot])
            return write(source, matches, None), None

        return piece

    def _copy(self, copy: Copy) -> Piece:
        write = self._writer(copy.change, None, self._kept._replace(length=False)) if copy.change else None
        terms = copy.change.terms if copy.change else ()
        is_prosodic = bool(terms) and all(
            not isinstance(term, Member) and suprasegmental_of(self.inventory, term) for term in terms
        )

        def piece(codes: Ints, matches: Threads) -> tuple[Ints, Ints]:
            start = matches[copy.number, "start"]
            counts = matches[copy.number, "end"] - start
            check_copied(counts, codes)
            source = codes.take(ranges(start, counts))
            new = write(source, matches, counts) if write else source & ~FLAGS
            if copy.number not in self.stretches:
                return new, counts
            if is_prosodic:  # then it is for the stretch's vowels
                new = np.where(self.alphabet.vowel(source) | self.alphabet.toned(source), new, source & ~FLAGS)
            edges = source & SYLLABLE_FLAGS
            edges[offsets(counts)[counts > 0]] = 0
            return new | edges, counts

        return piece

    def _syllables(self, start: Hashable, end: Hashable, values: Matrix) -> Piece:
        """The whole syllables between two columns of the matches, with new values."""
        from wugsmith.engine.rules.syllable_changes import bearers

        kept = self._kept._replace(length=False)
        writers = [(self._writer(part, None, kept), bears) for part, bears in bearers(self.inventory, values)]

        def piece(codes: Ints, matches: Threads) -> tuple[Ints, Ints]:
            counts = matches[end] - matches[start]
            check_copied(counts, codes)
            at, match = ranges(matches[start], counts), owners(counts)
            written = codes.take(at).astype(np.intp) & ~FLAGS
            for write, bears in writers:
                chosen = where(bears(self.matcher.syllables(codes)).take(at))
                how_many = np.bincount(match.take(chosen), minlength=len(matches))
                written[chosen] = write(written.take(chosen), matches, how_many)
            return written | np.where(firsts(match), 0, codes.take(at) & SYLLABLE_FLAGS), counts

        return piece

    def _copied_edge(self, copy: Copy, side: str) -> Piece:
        """A copy of whole syllables has the edges around them too."""

        def piece(codes: Ints, matches: Threads) -> tuple[Ints, Ints]:
            start, end, gap = (matches[copy.number, name] for name in ("start", "end", side))
            if not any_has(codes, SYLLABLE):
                return gap[:0], np.zeros_like(gap)
            vowels, edges = counts_before(self.alphabet.vowel(codes)), counts_before(has(codes, SYLLABLE))
            has_edges = edges.take(end) > edges.take(np.minimum(start + 1, end))
            at_word_edge = is_row_edge(codes.take(gap - 1 if side == "start" else gap))
            flags = np.where(at_word_edge & has_edges, SYLLABLE, 0)
            if side == "end":
                flags |= codes.take(gap) & SYLLABLE_FLAGS
            flags *= vowels.take(end) > vowels.take(start)
            return flags[flags > 0], (flags > 0).astype(np.intp)

        return piece

    def _ends_toned_syllable(self, pair: Pattern) -> bool:
        """Whether the change has tone letters between two vowels, as in `e³³a⁵¹`."""
        texts = [element.text for element in pair if isinstance(element, Segment)]
        return (
            len(texts) == 2 and bool(self.inventory.phone(texts[0]).tone_letters) and self.inventory.is_vowel(texts[1])
        )

    def _writer(self, new: Element, old: Element | None, kept: Kept) -> Callable[[Ints, Threads, Ints | None], Ints]:
        """From source codes to new ones. Each distinct source and setting of the variables is worked out once."""
        names = list(dict.fromkeys(variable.name for variable in variables_in(new)))

        @cache
        def code(symbol: int, *numbers: int) -> int:
            bound = zip(names, numbers, strict=True)
            settings = {name: self.matcher.settings[number - 1] for name, number in bound if number}
            try:
                match = Match(old, self.alphabet.segments[symbol], settings)
                return self.alphabet.code(image(self.inventory, new, match, kept))
            except WugsmithError as error:
                fault = self.alphabet.fault(error)
                self._faults.add(fault >> SHIFT)
                return fault

        def write(source: Ints, matches: Threads, counts: Ints | None) -> Ints:
            numbers = [matches.plus(name, -UNBOUND) for name in names]  # from 1, with 0 for an unbound variable
            if counts is not None:
                numbers = [column.repeat(counts) for column in numbers]
            return tabulate(code, source >> SHIFT, *numbers)

        return write


def _frames(element: Element, index: int, target: Pattern, change: Pattern) -> bool:
    """Whether this element of the change is a # with which the target starts or ends too."""
    is_first, is_last = index == 0, index == len(change) - 1
    return element is Boundary.WORD and (
        (is_first and target[:1] == (element,)) or (is_last and target[-1:] == (element,))
    )


def _sign(flags: int) -> Piece:
    return lambda codes, matches: (np.full(len(matches), flags), None)


def _across_words(flags: int) -> Piece:
    """A hole, in a match that spans two words of a phrase. It says which of them gets what is written next."""

    def piece(codes: Ints, matches: Threads) -> tuple[Ints, Ints]:
        edges = counts_before(has(codes, WORD))
        spans = edges.take(matches["end"]) > edges.take(matches.plus("start", 1))
        return np.full(np.count_nonzero(spans), flags), spans.astype(np.intp)

    return piece


def _interleaved(pieces: list[tuple[Ints, Ints | None]], matches: int) -> tuple[Ints, Ints]:
    """How much the pieces write at each match, and all of that, match by match."""
    counted = [counts for _, counts in pieces if counts is not None]
    lengths: Ints = np.empty(matches, np.intp)
    lengths.fill(len(pieces) - len(counted))  # `np.full` takes four times as long on a few matches
    lengths = sum(counted, lengths)
    if len(pieces) == 1:
        return lengths, pieces[0][0]
    written, at = np.empty(lengths.sum(), np.intp), offsets(lengths)
    for codes, counts in pieces:
        written[at if counts is None else ranges(at, counts)] = codes
        at += 1 if counts is None else counts
    return lengths, written
