"""A rule's change, compiled: from its matches to the edits that it makes."""

from collections.abc import Callable
from functools import cache
from typing import TypeAlias

import numpy as np

from wugsmith.engine.batch.alphabet import EDGE_FLAGS, FIXED, FLAGS, MORPHEME, SHIFT, SYLLABLE, is_edge
from wugsmith.engine.batch.arrays import Ints, offsets, ranges, tabulate
from wugsmith.engine.batch.words import AFTER, BEFORE, CLOSES, DIVIDES, JOINS, OPENS, WITHIN, Edits
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import (
    Boundary,
    Capture,
    Class,
    Copy,
    Element,
    Matrix,
    Member,
    Null,
    Pattern,
    Segment,
    Set,
    Value,
    Variable,
    head,
    walk,
)
from wugsmith.engine.rules.correspondence import is_mark, members, sources, uncaptured
from wugsmith.engine.rules.matching import Matcher, check_copied, opposed
from wugsmith.engine.rules.mentions import suprasegmental_of, writes
from wugsmith.engine.rules.stress import conserved, in_their_syllables, merged_tones
from wugsmith.engine.rules.threads import Threads
from wugsmith.engine.sounds.changes import Kept, changed, replaced, stated_values
from wugsmith.engine.sounds.features import long_name

# What one element of the change writes at each match: codes, and how many of them if that isn't always one.
Piece: TypeAlias = Callable[[Ints, Threads], tuple[Ints, Ints | None]]


class Rewriter:
    def __init__(
        self, matcher: Matcher, rule: Rule, target: Pattern, change: Pattern, environments: tuple[Environment, ...] = ()
    ) -> None:
        self.matcher, self.alphabet, self.inventory, self.rule = matcher, matcher.alphabet, matcher.inventory, rule
        self.sources = sources(self.inventory, target, change)
        self.keeps_stress = not writes(self.inventory, target, change, "stress")
        self.keeps_tone = not writes(self.inventory, target, change, "tone")
        self.spans = len(target) > 1
        self.dots = _dots(target, change, environments)
        unwritten = (Null.NULL, Boundary.WORD, *([] if self.dots else [Boundary.SYLLABLE]))
        one_for_one = len(_undotted(target)) == len(_undotted(change)) or len(target) == len(change)
        captures = (one for pattern in rule.patterns() for one in walk(pattern) if isinstance(one, Capture))
        self.stretches = {one.number for one in captures if not self.inventory.is_single(one.element)}
        self.pieces: list[Piece] = []
        for j, element in enumerate(change):
            if isinstance(element, Copy) and element.number in self.stretches:
                self.pieces += [
                    self._copied_edge(element, "start"),
                    self._copy(element),
                    self._copied_edge(element, "end"),
                ]
            elif element not in unwritten:
                self.pieces.append(self._piece(element, self.sources.get(j), target, one_for_one))
            if self._ends_toned_syllable(change[j : j + 2]):
                self.pieces.append(_sign(EDGE_FLAGS))
        copied = {one.number for one in change if isinstance(one, Copy)}
        if any(isinstance(one, Capture) and one.number in copied & self.stretches for one in target):
            self.dots |= WITHIN  # the copies bring their own
        plus = [element is Boundary.MORPHEME for element in target]
        if plus:
            self.erase = any(plus) * WITHIN | plus[0] * BEFORE | plus[-1] * AFTER
        else:  # what is inserted after a boundary takes that boundary with it
            self.erase = BEFORE * (change[:1] == (Boundary.MORPHEME,))

    def edits(self, codes: Ints, matches: Threads) -> Edits:
        written = [piece(codes, matches) for piece in self.pieces]
        lengths: Ints = np.full(len(matches), sum(counts is None for _, counts in written))
        for _, counts in written:
            lengths += 0 if counts is None else counts
        new = written[0][0] if len(written) == 1 else np.empty(lengths.sum(), np.intp)
        if len(written) > 1:
            at = offsets(lengths)
            for part, counts in written:
                new[at if counts is None else ranges(at, counts)] = part
                at += 1 if counts is None else counts
        none = np.zeros(len(matches), np.int32)
        edits = Edits(matches["start"], matches["end"], lengths, new, none + self.erase, none, none + self.dots)
        alphabet = self.alphabet
        if self.keeps_tone and self.spans and alphabet.toned.ever():
            edits = merged_tones(alphabet, codes, in_their_syllables(alphabet, codes, edits, alphabet.retoned))
        if self.keeps_stress and alphabet.stressed.ever():
            edits = in_their_syllables(alphabet, codes, edits, alphabet.restressed) if self.spans else edits
            edits = conserved(alphabet, codes, edits)
        return edits

    def _piece(self, element: Element, slot: int | None, target: Pattern, one_for_one: bool) -> Piece:
        if isinstance(element, Boundary):
            return _sign(MORPHEME if element is Boundary.MORPHEME else SYLLABLE | FIXED)
        if isinstance(element, Copy):
            return self._copy(element)
        old = None if slot is None else uncaptured(target[slot])
        write = self._writer(element, old, one_for_one)

        def piece(codes: Ints, matches: Threads) -> tuple[Ints, None]:
            source = np.zeros(len(matches), np.intp) if slot is None else codes.take(matches["slot", slot])
            return write(source, matches, None), None

        return piece

    def _copy(self, copy: Copy) -> Piece:
        write = self._writer(copy.change, None, False) if copy.change else None
        terms = copy.change.terms if copy.change else ()
        is_prosodic = bool(terms) and all(
            not isinstance(t, Member) and suprasegmental_of(self.inventory, t) for t in terms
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
            edges = source & EDGE_FLAGS
            edges[offsets(counts)[counts > 0]] = 0
            return new | edges, counts

        return piece

    def _copied_edge(self, copy: Copy, side: str) -> Piece:
        """A copy of whole syllables has the edges around them too."""

        def piece(codes: Ints, matches: Threads) -> tuple[Ints, Ints]:
            start, end, gap = (matches[copy.number, name] for name in ("start", "end", side))
            if not np.bitwise_or.reduce(codes) & SYLLABLE:
                return gap[:0], np.zeros_like(gap)
            vowels, edges = (np.append(0, mask.cumsum()) for mask in (self.alphabet.vowel(codes), codes & SYLLABLE > 0))
            has_edges = edges.take(end) > edges.take(np.minimum(start + 1, end))
            at_word_edge = is_edge(codes.take(gap - (side == "start")))
            flags = np.where(at_word_edge & has_edges, SYLLABLE, 0)
            if side == "end":
                flags |= codes.take(gap) & EDGE_FLAGS
            flags *= vowels.take(end) > vowels.take(start)
            return flags[flags > 0], (flags > 0).astype(np.intp)

        return piece

    def _ends_toned_syllable(self, pair: Pattern) -> bool:
        """Whether the change has tone letters between two vowels, as in `e³³a⁵¹`."""
        texts = [element.text for element in pair if isinstance(element, Segment)]
        return (
            len(texts) == 2 and bool(self.inventory.phone(texts[0]).tone_letters) and self.inventory.is_vowel(texts[1])
        )

    def _writer(
        self, element: Element, old: Element | None, one_for_one: bool
    ) -> Callable[[Ints, Threads, Ints | None], Ints]:
        """From source codes to new ones. Each distinct source and setting of the variables is worked out once."""
        terms = (term for one in walk((element,)) if isinstance(one, Matrix) for term in one.terms)
        names = list(dict.fromkeys(term.name for term in terms if isinstance(term, Variable)))

        @cache
        def code(symbol: int, *settings: int) -> int:
            try:
                bound = {name: number - 1 for name, number in zip(names, settings, strict=True) if number}
                segment = self._segment(element, old, self.alphabet.segments[symbol], bound, one_for_one)
                return self.alphabet.code(segment)
            except WugsmithError as error:
                return self.alphabet.fault(
                    WugsmithError(f"in {self.rule.label}, {error.cause}", self.rule.place, error.hint)
                )

        def write(source: Ints, matches: Threads, counts: Ints | None) -> Ints:
            settings = [matches.plus(name, 1) for name in names]
            return tabulate(code, source >> SHIFT, *(s if counts is None else s.repeat(counts) for s in settings))

        return write

    def _segment(
        self, new: Element, old: Element | None, source: str | None, bound: dict[str, int], one_for_one: bool
    ) -> str:
        inventory = self.inventory
        if isinstance(new, Segment):
            if source is None or old is None:
                return new.text
            choices = (member[0] for member in members(inventory, old) or [(old,)])
            matched = next(member for member in choices if inventory.matches(member, source))
            length = one_for_one and not any(_names_length(one) for one in walk((matched,)))
            return replaced(inventory, source, new.text, Kept(self.keeps_stress, self.keeps_tone, length))
        if source and old and self._maps(old, new):
            pairs = zip(members(inventory, old) or (), members(inventory, new) or (), strict=True)
            matched, image = next((a[0], b[0]) for a, b in pairs if inventory.matches(a[0], source))
            return self._segment(image, matched, source, bound, one_for_one)
        if isinstance(new, Set | Class) and source:
            return source
        assert isinstance(new, Matrix)
        stated: dict[str, int | None] = {}
        classes = [term.of for term in new.terms if isinstance(term, Member) and isinstance(term.of, Class)]
        joined = [
            one for one in classes if not (source and (inventory.matches(one, source) or old and head(old) == one))
        ]
        definitions = (inventory.classes[one.name] for one in joined)
        for term in (*(term for one in definitions if isinstance(one, Matrix) for term in one.terms), *new.terms):
            if isinstance(term, Value):
                stated |= stated_values(inventory, term)
            elif isinstance(term, Member) and isinstance(term.of, Segment):
                source = self._segment(term.of, old, source, bound, one_for_one)
            elif isinstance(term, Variable) and term.name in bound:
                setting = self.matcher.settings[bound[term.name]]
                stated |= inventory.stated(term.feature, opposed(setting) if term.opposite else setting)
        segment = changed(inventory, source, stated)
        marks = tuple(term for term in new.terms if isinstance(term, Value) and is_mark(term))
        for one in joined:
            if not inventory.matches(one, segment) and not inventory.matches(Matrix((Member(one), *marks)), segment):
                hint = "Give the features that the class has, or map a set onto a set."
                raise WugsmithError(f"the change gives {segment}, which is not in the class {one.name}", hint=hint)
        return segment

    def _maps(self, old: Element, new: Element) -> bool:
        """Whether the change pairs the members of one set or class with those of another."""
        these, those = members(self.inventory, old), members(self.inventory, new)
        return these is not None and those is not None and len(these) == len(those) and head(old) != head(new)


def _sign(flags: int) -> Piece:
    return lambda codes, matches: (np.full(len(matches), flags), None)


def _dots(target: Pattern, change: Pattern, environments: tuple[Environment, ...]) -> int:
    """What a rewrite does to syllable edges. One that only frames its target, as in `d . -> t`, stays."""
    (old, old_size), (new, new_size) = _dot_positions(target), _dot_positions(change)
    if not target:
        opens = any(left[-1:] == (Boundary.SYLLABLE,) for left, _ in environments)
        closes = any(right[:1] == (Boundary.SYLLABLE,) for _, right in environments)
        return DIVIDES if new else OPENS if opens else CLOSES if closes else 0
    if old == new or [old_size - at for at in old] == [new_size - at for at in new]:
        return 0
    meant = bool(new) or _undotted(target) == _undotted(change)
    dots = WITHIN if any(0 < at < old_size for at in old) else 0
    if meant or not old_size:
        dots |= (BEFORE if 0 in old else 0) | (AFTER if old_size in old else 0)
    return dots | (JOINS if meant else 0) | (DIVIDES if len(new) > len(old) else 0)


def _dot_positions(pattern: Pattern) -> tuple[list[int], int]:
    """How many sounds stand before each dot, and how many there are."""
    positions, sounds = [], 0
    for element in pattern:
        if element is Boundary.SYLLABLE:
            positions.append(sounds)
        elif not isinstance(element, Boundary | Null):
            sounds += 1
    return positions, sounds


def _undotted(pattern: Pattern) -> list[object]:
    """The pattern's sounds, with each numbered one under its number, as is its copy."""
    sounds = (one for one in pattern if one not in (Boundary.SYLLABLE, Null.NULL))
    return [Copy(one.number) if isinstance(one, Capture) else one for one in sounds]


def _names_length(element: Element) -> bool:
    if isinstance(element, Matrix):
        return any(not isinstance(term, Member) and long_name(term.feature) == "long" for term in element.terms)
    return isinstance(element, Segment)
