"""Patterns compiled to steps, each of which narrows or forks a set of threads."""

from functools import cache, cached_property, lru_cache
from itertools import zip_longest
from typing import TYPE_CHECKING, assert_never

import numpy as np

from wugsmith.engine import limits
from wugsmith.engine.batch.alphabet import Alphabet, Table
from wugsmith.engine.batch.arrays import Ints, marked, owners, ranges
from wugsmith.engine.batch.codes import FOOT_END, FOOT_START, MORPHEME, SYLLABLE, WORD, has, is_row_edge
from wugsmith.engine.patterns import (
    MOST_PATTERNS,
    Boundary,
    Capture,
    Class,
    Copy,
    Element,
    Matrix,
    Null,
    Pattern,
    Repeat,
    Segment,
    Set,
    Syllable,
    Variable,
    variables_in,
)
from wugsmith.engine.rules.threads import UNBOUND, Step, Threads, TooManyThreads, run
from wugsmith.engine.sounds.features import Setting

if TYPE_CHECKING:
    from wugsmith.engine.rules.syllable_columns import Syllables

_STOP = "stop"


class Matcher:
    """Compiles patterns over one alphabet. A left context is matched backwards, from the target outwards."""

    def __init__(self, alphabet: Alphabet, heavy: tuple[Pattern, ...] = (), has_phrases: bool = False) -> None:
        """`heavy` has the rhymes of a `heavy` line, if one holds."""
        self.alphabet, self.inventory, self.heavy = alphabet, alphabet.inventory, heavy
        self.has_phrases = has_phrases
        self._syllables: Syllables | None = None
        self.settings: list[Setting] = []
        self._setting = cache(self._setting_table)
        self._segment = cache(self._segment_steps)
        self.width = cache(self._width)
        self.shared = lru_cache(MOST_PATTERNS)(lambda kind, *parts: kind(self, *parts))  # among rules with equal parts

    def steps(self, pattern: Pattern, forward: bool, captured: dict[int, Element], greedy: bool = False) -> list[Step]:
        """`captured` has the rule's numbered elements. Stars try the shortest stretch first, unless `greedy`."""
        steps: list[Step] = []
        elements = pattern if forward else pattern[::-1]
        for element, following in zip_longest(elements, elements[1:]):
            match element:
                case Null():
                    pass
                case Boundary():
                    steps.append(_boundary(element, forward))
                case Syllable():
                    steps += self._syllable_steps(element, forward)
                case Capture(inner, number):
                    steps.append(self._capture(number, self.steps((inner,), forward, captured, greedy), forward))
                case Copy(number):
                    unseen = self.steps((captured[number],), forward, captured, greedy)
                    steps.append(self._copy(number, self._capture(number, unseen, forward), forward))
                case Repeat(inner, least, most):
                    body = self.steps(inner, forward, captured, greedy)
                    widths = [self.width(part) for part in inner]
                    varies = None in widths or not any(widths)
                    then = self._segment(following, forward)[:1] if following and self._is_plain(following) else []
                    more = None if most is None else most - least
                    steps += [*body * least, _repeat(body, more, varies, greedy, then)]
                case Class(name) if not self._is_plain(element):
                    steps += self.steps((self.inventory.classes[name],), forward, captured, greedy)
                case Set(members) if not self._is_plain(element):
                    steps.append(_either([self.steps(member, forward, captured, greedy) for member in members]))
                case Segment() | Matrix() | Class() | Set():
                    steps += self._segment(element, forward)
                case _:
                    assert_never(element)
        return steps

    def syllables(self, codes: Ints) -> "Syllables":
        """Those of a syllabified batch. Every σ of a rule asks for the same ones, so the last are kept."""
        from wugsmith.engine.rules.syllable_columns import Syllables

        if self._syllables is None or self._syllables.codes is not codes:
            self._syllables = Syllables(self.alphabet, codes, self._rhymes)
        return self._syllables

    @cached_property
    def _rhymes(self) -> list[list[Step]]:
        return [self.steps(rhyme, True, {}) for rhyme in self.heavy]

    def _syllable_steps(self, element: Syllable, forward: bool) -> list[Step]:
        """The nucleus's values are tried on the row of the syllables' peaks, as if that were the word."""
        nucleus = self._segment(element.nucleus, True) if element.nucleus.terms else []

        def syllable(codes: Ints, threads: Threads) -> Threads:
            syllables = self.syllables(codes)
            number = (syllables.starting if forward else syllables.ending).take(threads["at"])
            threads = threads.set("at", number).keep(number >= 0)
            if element.heavy is not None:
                threads = threads.keep(syllables.heavy.take(threads["at"]) == element.heavy)
            if nucleus:
                threads = run(nucleus, syllables.peak_codes, threads).copy("at", "at", -1)
            return threads.set("at", (syllables.end if forward else syllables.start).take(threads["at"]))

        return [syllable]

    def _width(self, element: Element) -> int | None:
        """How many segments the element matches; None if that varies, or if it can match in several ways."""
        if isinstance(element, Capture):
            return self.width(element.element)
        if isinstance(element, Boundary | Null):
            return 0
        return 1 if self._is_plain(element) else None

    def _is_plain(self, element: Element) -> bool:
        """Whether one look-up settles the element."""
        if isinstance(element, Matrix):
            return True
        return self.inventory.is_single(element) and not variables_in(element)

    def _segment_steps(self, element: Element, forward: bool) -> list[Step]:
        table = self.alphabet.members(element)
        ahead, stride = (0, 1) if forward else (-1, -1)

        def segment(codes: Ints, threads: Threads) -> Threads:
            matching = threads.keep(table(codes.take(threads.plus("at", ahead))))
            return matching.copy("at", "at", stride)

        terms = element.terms if isinstance(element, Matrix) else ()
        return [segment, *(self._variable(term, forward) for term in terms if isinstance(term, Variable))]

    def _variable(self, variable: Variable, forward: bool) -> Step:
        table = self._setting(variable.feature, variable.opposite)

        def bind(codes: Ints, threads: Threads) -> Threads:
            here = table(codes.take(threads.plus("at", -1 if forward else 0)))
            if variable.name not in threads:
                return threads.set(variable.name, here)
            bound = threads[variable.name]
            return threads.set(variable.name, here).keep((bound == here) | (bound == UNBOUND))

        return bind

    def _setting_table(self, feature: str, opposite: bool) -> Table:
        def number(segment: str) -> int:
            setting = self.inventory.setting(segment, feature)
            setting = opposed(setting) if opposite else setting
            if setting not in self.settings:
                self.settings.append(setting)
            return self.settings.index(setting)

        return Table(self.alphabet, number, UNBOUND, np.intp)

    def _capture(self, number: int, body: list[Step], forward: bool) -> Step:
        """Match and record a span. If a copy of it was met first, the two must agree."""
        near, far = ((number, "start"), (number, "end")) if forward else ((number, "end"), (number, "start"))

        def capture(codes: Ints, threads: Threads) -> Threads:
            threads = run(body, codes, threads.copy((number, "open"), "at"))
            if (number, "copied") in threads and len(threads):
                opened, at = threads[number, "open"], threads["at"]
                start, end = (opened, at) if forward else (at, opened)
                threads = self._same(codes, threads, number, start, end)
            return threads.copy(near, (number, "open")).copy(far, "at").drop((number, "open"))

        return capture

    def _copy(self, number: int, unseen: Step, forward: bool) -> Step:
        def copy(codes: Ints, threads: Threads) -> Threads:
            if (number, "start") not in threads:
                return unseen(codes, threads).copy((number, "copied"), (number, "start"))
            at, length = threads["at"], threads[number, "end"] - threads[number, "start"]
            start, end = (at, at + length) if forward else (at - length, at)
            return self._same(codes, threads.set("at", end if forward else start), number, start, end)

        return copy

    def _same(self, codes: Ints, threads: Threads, number: int, start: Ints, end: Ints) -> Threads:
        """The threads whose captured span has the same segments as this one, stress and tone aside."""
        fits = end - start == threads[number, "end"] - threads[number, "start"]
        length = (end - start) * fits
        check_copied(length, codes)
        hashes = self.alphabet.base_hashes
        here = hashes(codes.take(ranges(start, length), mode="clip"))
        captured = hashes(codes.take(ranges(threads[number, "start"], length), mode="clip"))
        return threads.keep(fits & ~marked(len(fits), owners(length)[here != captured]))


def opposed(setting: Setting) -> Setting:
    return tuple(None if value is None else int(not value) for value in setting)


@cache
def _boundary(boundary: Boundary, forward: bool) -> Step:
    def word(codes: Ints, threads: Threads) -> Threads:
        after = codes.take(threads["at"])
        ahead = after if forward else codes.take(threads.plus("at", -1))
        return threads.keep(is_row_edge(ahead) | has(after, WORD))

    def phrase(codes: Ints, threads: Threads) -> Threads:
        return threads.keep(is_row_edge(codes.take(threads.plus("at", 0 if forward else -1))))

    def flagged(flag: int) -> Step:
        return lambda codes, threads: threads.keep(has(codes.take(threads["at"]), flag))

    def syllable(codes: Ints, threads: Threads) -> Threads:
        before, after = codes.take(threads.plus("at", -1)), codes.take(threads["at"])
        return threads.keep(has(after, SYLLABLE | WORD) | is_row_edge(before) | is_row_edge(after))

    match boundary:
        case Boundary.WORD:
            return word
        case Boundary.MORPHEME:
            return flagged(MORPHEME)
        case Boundary.FOOT_START:
            return flagged(FOOT_START)
        case Boundary.FOOT_END:
            return flagged(FOOT_END)
        case Boundary.PHRASE:
            return phrase
        case Boundary.SYLLABLE:
            return syllable
        case _:
            assert_never(boundary)


def _check_count(threads: int, codes: Ints) -> None:
    if threads > limits.THREADS + 2 * len(codes):
        raise TooManyThreads


def check_copied(lengths: Ints, codes: Ints) -> None:
    if lengths.sum() > limits.COPIED + 2 * len(codes):
        raise TooManyThreads


def _thinned(threads: Threads, codes: Ints) -> Threads:
    """Repeated threads do no harm until they are many."""
    return threads.distinct() if len(threads) > len(codes) else threads


def _looking_at(steps: list[Step], codes: Ints, threads: Threads) -> Threads:
    """The threads that would pass these steps, still where they are."""
    return run(steps, codes, threads.copy(_STOP, "at")).copy("at", _STOP).drop(_STOP)


def _either(members: list[list[Step]]) -> Step:
    def either(codes: Ints, threads: Threads) -> Threads:
        joined = Threads.join([run(member, codes, threads) for member in members])
        _check_count(len(joined), codes)
        return _thinned(joined, codes) if threads.forked else joined

    return either


def _repeat(body: list[Step], most: int | None, varies: bool, greedy: bool, then: list[Step]) -> Step:
    """`then` tests the segment that must come next, which ends most threads before they are joined."""

    def repeat(codes: Ints, threads: Threads) -> Threads:
        rounds = [threads.distinct() if varies and threads.forked else threads]
        count = len(threads)
        while len(rounds[-1]) and (most is None or len(rounds) <= most):
            further = run(body, codes, rounds[-1])
            if varies:  # go on only from states that no earlier round has reached
                reached = Threads.join([*rounds, further]).distinct()
                further = reached.take(np.arange(sum(map(len, rounds)), len(reached)))
            rounds.append(further)
            count += len(further)
            _check_count(count, codes)
        rounds = [_looking_at(then, codes, stopped) for stopped in rounds]
        joined = Threads.join(rounds[::-1] if greedy else rounds)
        return _thinned(joined, codes) if threads.forked and not varies else joined

    return repeat
