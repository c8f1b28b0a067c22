"""A rule's structural description, compiled: where in a batch it is met."""

from collections.abc import Hashable
from functools import cache
from itertools import takewhile

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, counts_before, marked
from wugsmith.engine.batch.codes import MORPHEME, WORD, has
from wugsmith.engine.batch.words import Words
from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import Boundary, Capture, Element, Pattern, walk
from wugsmith.engine.rules.anchors import anchors_of, starts
from wugsmith.engine.rules.matching import Matcher
from wugsmith.engine.rules.threads import Step, Threads, run


class Finder:
    def __init__(self, matcher: Matcher, rule: Rule, target: Pattern, environments: tuple[Environment, ...]) -> None:
        self.matcher = matcher
        elements = walk(sum(rule.patterns(), ()))
        self.captured = {element.number: element.element for element in elements if isinstance(element, Capture)}
        self.anchors = anchors_of(matcher, target, environments[0] if len(environments) == 1 else Environment())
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
        gaps = starts(self.anchors, words, rows)
        matches = run(self.target, words.codes, Threads(dict.fromkeys(("at", "start", "end"), gaps)))
        if self.greedy and matches.forked:  # as in a regular expression, an earlier capture takes all that it can
            matches = matches.take(np.lexsort([-matches[number, "end"] for number in self.greedy]))
        if self.environments:
            matches = Threads.join([run(steps, words.codes, matches) for steps in self.environments])
        for steps in self.exceptions:
            excepted = run(steps, words.codes, matches.set("match", np.arange(len(matches))))
            matches = matches.keep(~marked(len(matches), excepted["match"]))
        return matches

    def _is_anchor(self, first: Element) -> bool:
        """Whether the first anchor is this segment, at the start of the target."""
        anchor = self.anchors[0] if self.anchors else None
        return anchor is not None and anchor.offset == 0 and anchor.element == first and bool(self.matcher.width(first))

    def _context(self, environment: Environment) -> list[Step]:
        left = self.matcher.steps(environment.left, False, self.captured)
        right = self.matcher.steps(environment.right, True, self.captured)
        return [*([_noting("at", "start"), *left] if left else []), _noting("at", "end"), *right]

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


@cache
def _noting(key: Hashable, source: str, more: int = 0) -> Step:
    return lambda codes, threads: threads.copy(key, source, more)
