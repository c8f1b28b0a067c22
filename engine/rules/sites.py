"""A rule's structural description, compiled: where in a batch it is met."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.alphabet import MORPHEME
from wugsmith.engine.batch.arrays import Ints, Mask, marked, where
from wugsmith.engine.batch.words import Words
from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import Boundary, Capture, Element, Matrix, Null, Pattern, Segment, walk
from wugsmith.engine.rules.correspondence import uncaptured
from wugsmith.engine.rules.matching import Matcher, Step, run
from wugsmith.engine.rules.threads import Threads


class Anchor(NamedTuple):
    """An element at a fixed distance from the start of the target. The rarest is looked for first."""

    rarity: int
    offset: int
    element: Element


class Finder:
    def __init__(self, matcher: Matcher, rule: Rule, target: Pattern, environments: tuple[Environment, ...]) -> None:
        self.matcher = matcher
        elements = [element for pattern in rule.patterns() for element in walk(pattern)]
        self.captured = {one.number: one.element for one in elements if isinstance(one, Capture)}
        anchors = self._anchors(target, environments[0] if len(environments) == 1 else Environment())
        self.anchor = min(anchors, key=lambda anchor: anchor.rarity, default=None)
        self.greedy = [one.number for one in walk(target) if isinstance(one, Capture)][::-1]
        self.target: list[Step] = []
        for slot, element in enumerate(target):
            steps = matcher.steps((element,), bool(slot) or element is not Boundary.WORD, self.captured, greedy=True)
            if not slot and self.anchor and self.anchor[1:] == (0, element) and matcher.width(element):
                steps[0] = _noting("at", "at", 1)  # finding the anchor has settled this
            self.target += [_noting(("slot", slot), "at"), *steps]
        self.target.append(_noting("end", "at"))
        self.environments = [self._context(environment) for environment in environments]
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

    def _context(self, environment: Environment) -> list[Step]:
        left = self.matcher.steps(environment.left, False, self.captured)
        right = self.matcher.steps(environment.right, True, self.captured)
        return [_noting("at", "start"), *left, _noting("at", "end"), *right]

    def _anchors(self, target: Pattern, environment: Environment) -> Iterator[Anchor]:
        for pattern, forward in ((target + environment.right, True), (environment.left[::-1], False)):
            offset = 0 if forward else -1
            for index, element in enumerate(pattern):
                width = self.matcher.width(element)
                if width is None:
                    break
                if element is Boundary.WORD:
                    yield Anchor(4, -1 if forward and target and not index else offset, element)
                elif element is Boundary.MORPHEME:
                    yield Anchor(3, offset + (not forward), element)
                elif width:
                    yield Anchor(self._rarity(uncaptured(element)), offset, uncaptured(element))
                offset += width if forward else -width

    def _rarity(self, element: Element) -> int:
        """A guess at how many kinds of segment the element matches."""
        if isinstance(element, Segment | Null):
            return 1
        if isinstance(element, Matrix):
            return 99 if not element.terms else 14 - len(element.terms)
        return len(self.matcher.inventory.listed(element) or range(15))

    def _starts(self, words: Words, rows: Mask | None) -> tuple[Ints, int]:
        """The gaps at which a match could start."""
        codes, anchor = words.codes, self.anchor
        if anchor and anchor.element is Boundary.WORD:
            edges = words.edges[:-1] if anchor.offset < 0 else words.edges[1:]
            found = edges if rows is None else edges[rows]
        elif not anchor:
            return np.arange(1, len(codes)) if rows is None else words.gaps(where(rows)), 0
        else:
            gaps = None if rows is None else words.gaps(where(rows))
            among = codes if gaps is None else codes.take(gaps)
            if anchor.element is Boundary.MORPHEME:
                found = where(among & MORPHEME > 0)
            else:
                found = self.matcher.alphabet.members(anchor.element).positions(among)
            found = found if gaps is None else gaps.take(found)
        first, last = found.searchsorted((anchor.offset + 1, anchor.offset + len(codes)))
        return found[first:last], -anchor.offset


def _noting(key: object, source: str, more: int = 0) -> Step:
    return lambda codes, threads: threads.copy(key, source, more)
