"""A rule's structural description, compiled: where in a batch it is met."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, counts_before, marked, where
from wugsmith.engine.batch.codes import MORPHEME, WORD, has
from wugsmith.engine.batch.styles import PHRASE
from wugsmith.engine.batch.words import Words
from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import Boundary, Capture, Element, Matrix, Null, Pattern, Segment, walk
from wugsmith.engine.rules.correspondence import uncaptured
from wugsmith.engine.rules.matching import Matcher
from wugsmith.engine.rules.threads import Step, Threads, run

# Guesses at how many kinds of segment an element is as common as.
_LITERAL, _MORPHEME_EDGE, _WORD_EDGE, _CLASS, _ANY_SEGMENT = 1, 3, 4, 15, 99


class Anchor(NamedTuple):
    """An element at a fixed distance from the start of the target. The rarest is looked for first."""

    commonness: int
    offset: int
    element: Element


class Finder:
    def __init__(self, matcher: Matcher, rule: Rule, target: Pattern, environments: tuple[Environment, ...]) -> None:
        self.matcher = matcher
        elements = [element for pattern in rule.patterns() for element in walk(pattern)]
        self.captured = {element.number: element.element for element in elements if isinstance(element, Capture)}
        anchors = list(self._anchors(target, environments[0] if len(environments) == 1 else Environment()))
        self.anchor = min(anchors, key=_commonness, default=None)
        self.phrase_anchor = min(
            (anchor for anchor in anchors if anchor.element is not Boundary.WORD), key=_commonness, default=None
        )
        self.greedy = [element.number for element in walk(target) if isinstance(element, Capture)][::-1]
        self.target: list[Step] = []
        for slot, element in enumerate(target):
            looks_back = slot == 0 and element in (Boundary.WORD, Boundary.PHRASE)
            steps = matcher.steps((element,), not looks_back, self.captured, greedy=True)
            if slot == 0 and self._is_anchor(element):  # finding it has settled this
                steps[0] = _noting("at", "at", 1)
            self.target += [_noting(("slot", slot), "at"), *steps]
        self.target.append(_noting("end", "at"))
        self.environments = [self._context(environment) for environment in environments]
        if rule.derived:
            self.environments = [self._derived(target, one) for one in environments or [Environment()]]
        self.exceptions = [self._context(environment) for environment in rule.exceptions]

    def find(self, words: Words, rows: Mask | None) -> Threads:
        """Every match in these rows, overlapping ones too."""
        starts = self._starts(words, rows)
        matches = run(self.target, words.codes, Threads(dict.fromkeys(("at", "start", "end"), starts)))
        if self.greedy and matches.forked:  # as in a regular expression, an earlier capture takes all that it can
            matches = matches.take(np.lexsort([-matches[number, "end"] for number in self.greedy]))
        if self.environments:
            matches = Threads.join([run(steps, words.codes, matches) for steps in self.environments])
        for steps in self.exceptions:
            excepted = run(steps, words.codes, matches.set("match", np.arange(len(matches))))
            matches = matches.keep(~marked(len(matches), excepted["match"]))
        return matches

    def _is_anchor(self, first: Element) -> bool:
        """Whether the anchor is this segment, at the start of the target."""
        anchor = self.anchor
        return anchor is not None and anchor.offset == 0 and anchor.element == first and bool(self.matcher.width(first))

    def _context(self, environment: Environment) -> list[Step]:
        left = self.matcher.steps(environment.left, False, self.captured)
        right = self.matcher.steps(environment.right, True, self.captured)
        return [_noting("at", "start"), *left, _noting("at", "end"), *right]

    def _derived(self, target: Pattern, environment: Environment) -> list[Step]:
        """As `_context`, but all that is matched must span a boundary or hold a changed segment."""
        alphabet, pattern = self.matcher.alphabet, environment.left + target + environment.right
        at_start, at_end = self._opens_with_plus(pattern), self._opens_with_plus(pattern[::-1])

        def is_derived(codes: Ints, threads: Threads) -> Threads:
            first, last = threads["first"], threads["at"]
            boundaries = counts_before(has(codes, MORPHEME | WORD) & ~alphabet.is_enclosed(codes))
            changes = counts_before(alphabet.is_changed(codes))
            start, end = first if at_start else first + 1, last + 1 if at_end else last
            spans_boundary = boundaries.take(end) > boundaries.take(start)
            return threads.keep(spans_boundary | (changes.take(last) > changes.take(first))).drop("first")

        left = self.matcher.steps(environment.left, False, self.captured)
        right = self.matcher.steps(environment.right, True, self.captured)
        return [_noting("at", "start"), *left, _noting("first", "at"), _noting("at", "end"), *right, is_derived]

    def _opens_with_plus(self, pattern: Pattern) -> bool:
        """Whether a + that it names may lie at the very start of what it matches."""
        return Boundary.MORPHEME in takewhile(lambda element: not self.matcher.width(element), pattern)

    def _anchors(self, target: Pattern, environment: Environment) -> Iterator[Anchor]:
        for pattern, forward in ((target + environment.right, True), (environment.left[::-1], False)):
            offset = 0 if forward else -1
            for index, element in enumerate(pattern):
                width = self.matcher.width(element)
                if width is None:
                    break
                if element is Boundary.WORD:
                    opens_target = forward and target and index == 0
                    yield Anchor(_WORD_EDGE, -1 if opens_target else offset, element)
                elif element is Boundary.MORPHEME:
                    yield Anchor(_MORPHEME_EDGE, offset if forward else offset + 1, element)
                elif width:
                    yield Anchor(self._commonness(uncaptured(element)), offset, uncaptured(element))
                offset += width if forward else -width

    def _commonness(self, element: Element) -> int:
        if isinstance(element, Segment | Null):
            return _LITERAL
        if isinstance(element, Matrix):
            return _CLASS - 1 - len(element.terms) if element.terms else _ANY_SEGMENT
        listed = self.matcher.inventory.listed(element)
        return len(listed) if listed else _CLASS

    def _starts(self, words: Words, rows: Mask | None) -> tuple[Ints, int]:
        """The gaps at which a match could start, as a column of threads: an array, and a constant to add."""
        anchor = self.anchor
        if anchor and anchor.element is Boundary.WORD and words.styled(PHRASE):
            anchor = self.phrase_anchor
        if not anchor:
            return np.arange(1, len(words.codes)) if rows is None else words.gaps(where(rows)), 0
        found = self._positions(anchor, words, rows)
        if not anchor.offset:
            return found, 0
        first, last = found.searchsorted((anchor.offset + 1, anchor.offset + len(words.codes)))
        return found[first:last], -anchor.offset

    def _positions(self, anchor: Anchor, words: Words, rows: Mask | None) -> Ints:
        if anchor.element is Boundary.WORD:
            edges = words.edges[:-1] if anchor.offset < 0 else words.edges[1:]
            return edges if rows is None else edges[rows]
        gaps = None if rows is None else words.gaps(where(rows))
        among = words.codes if gaps is None else words.codes.take(gaps)
        if anchor.element is Boundary.MORPHEME:
            found = where(has(among, MORPHEME))
        else:
            found = self.matcher.alphabet.members(anchor.element).positions(among)
        return found if gaps is None else gaps.take(found)


def _commonness(anchor: Anchor) -> int:
    return anchor.commonness


def _noting(key: object, source: str, more: int = 0) -> Step:
    return lambda codes, threads: threads.copy(key, source, more)
