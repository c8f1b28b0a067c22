"""The classes of segments that a context may name."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, marked
from wugsmith.engine.patterns import Boundary, Class, Element, Matrix, Member, Segment, Set, Value
from wugsmith.learner.common.corpus import EDGE
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.learner.compact.alphabet import CONSONANT, VOWEL, Alphabet

if TYPE_CHECKING:
    from wugsmith.engine.derivation import Engine

Group: TypeAlias = frozenset[str]  # of codes

SEGMENT_COST, SHAPE_COST, FEATURE_COST = 4.0, 2.0, 3.0  # in bits: a segment; C, V or #; a feature or a known class


class Totals:
    """Adds up counts by segment into counts by group. A group of one needs no column, however large the alphabet."""

    def __init__(self, groups: Sequence[Group], mask: Callable[[Group], Mask], symbols: int) -> None:
        self.codes = np.array([ord(min(group)) for group in groups], np.intp)
        self.wide = np.flatnonzero([len(group) > 1 for group in groups])
        self.members = np.zeros((symbols, len(self.wide)), np.float32)
        for column, number in enumerate(self.wide.tolist()):
            self.members[:, column] = mask(groups[number])

    def __call__(self, counts: np.ndarray) -> np.ndarray:
        totals = counts.take(self.codes, axis=-1)
        totals[..., self.wide] = counts @ self.members
        return totals


class Classes:
    """Column n of `by_group` is `groups[n]`, which takes `costs[n]` bits to name."""

    def __init__(self, engine: "Engine", alphabet: Alphabet, known: Iterable[Group]) -> None:
        self.engine, self.alphabet = engine, alphabet
        declared = (Class(name) for name in engine.inventory.classes if name not in ("C", "V"))
        self.declared = {self.of(one): one for one in declared if engine.inventory.is_single(one)}
        self.natural = NaturalClasses(engine, alphabet.codes)
        self.consonants, self.vowels = frozenset(alphabet.consonants), frozenset(alphabet.vowels)
        self.matched = {
            code: frozenset(alphabet.encode(self.natural.matched(segment))) for segment, code in alphabet.codes.items()
        }
        self.matched |= {CONSONANT: self.consonants, VOWEL: self.vowels, EDGE: frozenset(EDGE)}
        self.mask, self.element, self.cost = cache(self._mask), cache(self._element), cache(self._cost)
        costs = dict.fromkeys((self.consonants, self.vowels, frozenset(EDGE)), SHAPE_COST)
        for group, cost in self._candidates(known):
            costs.setdefault(group, cost)
        costs.pop(frozenset(), None)
        self._costs = costs
        self.groups, self.costs = list(costs), np.array(list(costs.values()), np.float32)
        self.by_group = Totals(self.groups, self.mask, len(alphabet.segments))
        self.shares = np.array(list(map(len, self.groups)), np.float32) / len(alphabet.segments)
        self.with_others = np.array([not group <= self.consonants for group in self.groups])
        self.with_consonants = np.array([bool(group & self.consonants) for group in self.groups])
        # A set takes a vowel with any stress or with none, so its members are columns of `by_family`.
        self.families = list(dict.fromkeys(self.matched[alphabet.bare(code)] for code in alphabet.codes.values()))
        self.by_family = Totals(self.families, self.mask, len(alphabet.segments))
        self.kinds = [np.array([one <= kind for one in self.families]) for kind in (self.consonants, self.vowels)]

    def of(self, element: Element) -> Group:
        return frozenset(self.alphabet.encode(self.engine.members(element, list(self.alphabet.codes))))

    def holding(self, codes: Ints) -> Ints:
        """The numbers of the groups that have all of these different segments."""
        present = marked(len(self.alphabet.segments), codes).astype(np.float32)
        return np.flatnonzero(self.by_group(present) == len(codes))

    def shorter(self, group: Group) -> list[Group]:
        """The groups that differ from a set by one segment, and cost less."""
        near = () if group in self._costs else (group - one if one <= group else group | one for one in self.families)
        return [other for other in near if other and self.cost(other) < self.cost(group)]

    def _candidates(self, known: Iterable[Group]) -> Iterable[tuple[Group, float]]:
        yield from ((group, SEGMENT_COST) for group in self.matched.values())
        yield from ((group, FEATURE_COST) for group in (*known, *self.declared))
        values = sorted({value for one in self.alphabet.codes for value in self.engine.inventory.features(one).items()})
        simple = list(dict.fromkeys(self.of(Matrix((Value(name, value, value),))) for name, value in values))
        yield from ((group, SHAPE_COST + FEATURE_COST) for group in simple)
        for one, other in combinations_with_replacement(simple, 2):
            yield one & other, SHAPE_COST + 2 * FEATURE_COST

    def _cost(self, group: Group) -> float:
        def listing(some: Group) -> float:
            return SEGMENT_COST * len(set(self.alphabet.bare("".join(some))))

        less = (SHAPE_COST + listing(whole - group) for whole in (self.consonants, self.vowels) if group < whole)
        return min(self._costs.get(group, np.inf), listing(group), *less)

    def _mask(self, group: Group) -> Mask:
        mask = np.zeros(len(self.alphabet.segments), bool)
        mask[list(map(ord, group))] = True
        return mask

    def _element(self, group: Group) -> Element:
        """The plainest way to write a group: a segment, a class, features, a set, or a class less a few segments."""
        if group == frozenset(EDGE):
            return Boundary.WORD
        literals = self._literals(group)
        if len(literals) == 1:
            return literals[0]
        if group in self.declared:
            return self.declared[group]
        natural = self.natural.describe(self.alphabet.decode(group))
        if isinstance(natural, Class) or (isinstance(natural, Matrix) and len(natural.terms) < min(len(literals), 4)):
            return natural
        for name, whole in (("C", self.consonants), ("V", self.vowels)):
            others = self._literals(whole - group)
            if group < whole and 2 * len(others) < len(literals) and all(isinstance(one, Segment) for one in others):
                less = (Member(one, negated=True) for one in others if isinstance(one, Segment))
                return Matrix((Member(Class(name)), *less))
        return self.listed(group)

    def listed(self, group: Group) -> Set:
        return Set(tuple((literal,) for literal in self._literals(group)))

    def _literals(self, group: Group) -> list[Element]:
        whole = [code for code in sorted(group) if self.matched[code] <= group]
        implied = {code for other in whole for code in self.matched[other] if code != other}
        kept = [code for code in whole if code not in implied]
        partial = self.alphabet.decode(sorted(group.difference(*(self.matched[code] for code in kept))))
        return [*map(Segment, self.alphabet.decode(kept)), *map(self.natural.literal, partial)]
