"""The classes that a rule may name, what each costs, and the slots that it may fill."""

from itertools import product
from typing import NamedTuple

import numpy as np

from wugsmith.engine.patterns import (
    ANY_TONE,
    MINUS,
    PLUS,
    Boundary,
    Class,
    Element,
    Matrix,
    Member,
    Segment,
    Set,
    Value,
)
from wugsmith.engine.sounds.diacritics import feature_of
from wugsmith.learner.common.natural_classes import NaturalClasses, Term
from wugsmith.learner.solve import costs
from wugsmith.learner.solve.sounds import EDGE, Sounds
from wugsmith.learner.solve.tape import YES, Slot

C, V = Class("C"), Class("V")
CODA = Set(((C,), (Boundary.WORD,)))
SECONDARY = tuple(map(feature_of, "ʲʷ"))

# The features of an answer key, the most usual first. In the IPA, those that are in neither list are never used.
USUAL = (
    *("sonorant", "voice", "nasal", "continuant", "high", "back", "round", "low", "long", "stress", "tone"),
    *("coronal", "labial", "strident", "spread-glottis", "consonantal", "dorsal", *SECONDARY),
)
MINOR = (
    *("lateral", "anterior", "tense", "front", "approximant", "delayed-release", "constricted-glottis"),
    *("distributed", "rhotic", "primary", "retracted", "prenasal"),
)
VOCALIC = ("high", "low", "back", "front", "round", "tense", "long", "stress", "tone")
_MOST_TERMS = 3
_TIE_BREAK = 0.001  # for each place down those lists


class Described(NamedTuple):
    element: Element
    cost: float


class Classes:
    """A class is a number. `members` has a row for each, and `prices` a row for each slot: infinite if it can't."""

    def __init__(self, sounds: Sounds) -> None:
        self.sounds = sounds
        self.values = self._values()
        found = self._natural()
        self.elements = [described.element for described in found.values()]
        members = [np.frombuffer(mask, bool) for mask in found]
        prices = [described.cost for described in found.values()]
        self.edge, self.coda, self.yes = range(len(members), len(members) + 3)
        self.elements += [Boundary.WORD, CODA, Boundary.MORPHEME]
        codes = np.arange(sounds.size)
        members += [codes == EDGE, (codes == EDGE) | sounds.is_consonant, codes == YES]
        self.members = np.array(members)
        self.is_prosodic = (self.members != self.members[:, sounds.bare]).any(axis=1)
        self.weights = self.members.T.astype(np.float32)
        narrowness = costs.NARROWNESS * (1 - self.members.mean(axis=1))
        self.prices = self._prices(np.array([*prices, costs.EDGE, costs.CODA, 0]) + narrowness).astype(np.float32)

    def naming(self, value: Value) -> list[int]:
        """The classes that are described by this value, or are one segment that has it."""
        inside = self.within(self.sounds.members(Matrix((value,))))
        return [
            number
            for number, element in enumerate(self.elements)
            if (value in element.terms if isinstance(element, Matrix) else isinstance(element, Segment))
            and inside[number]
        ]

    def within(self, segments: np.ndarray) -> np.ndarray:
        """For each class, whether all its members are among these."""
        inside: np.ndarray = ~(self.members & ~segments).any(axis=1)
        return inside

    def _values(self) -> dict[Value, float]:
        """The feature values that tell some of the segments from others, each with its cost."""
        sounds, known = self.sounds, (*USUAL, *MINOR)
        values = [value for value in NaturalClasses(sounds.engine, sounds.segments).values if value.feature != "tone"]
        if sounds.inventory.name in ("ipa", "english"):
            values = [value for value in values if value.feature in known]
            values += [Value(mark, sign, sign) for mark, sign in product(SECONDARY, (PLUS, MINUS))]
        pitches = sorted({sounds.inventory.phone(segment).pitch for segment in sounds.segments} - {0})
        values += [Value("tone", pitch, pitch) for pitch in pitches]
        if pitches:
            values += [Value("tone", MINUS, MINUS), ANY_TONE]
        priced = {}
        for value in values:
            if 0 < sounds.members(Matrix((value,))).sum() < len(sounds.codes):
                rank = known.index(value.feature) if value.feature in known else len(USUAL)
                cost = costs.MINOR_FEATURE if value.feature in MINOR else costs.FEATURE
                priced[value] = cost + _TIE_BREAK * rank
        return dict(sorted(priced.items(), key=lambda item: item[1]))

    def _natural(self) -> dict[bytes, Described]:
        """The cheapest description of each class, by its members."""
        sounds = self.sounds
        terms: dict[Term, float] = {Member(C): costs.MAJOR_CLASS, Member(V): costs.MAJOR_CLASS}
        terms |= self.values.items()
        members = {term: sounds.members(Matrix((term,))) for term in terms}
        found: dict[bytes, tuple[tuple[Term, ...], float]] = {}

        def offer(mask: np.ndarray, description: tuple[Term, ...]) -> None:
            key = mask.tobytes()
            cost = sum(terms.get(term, costs.LITERAL) for term in description)
            if (mask & sounds.is_consonant).any():
                cost += costs.VOCALIC * sum(map(is_vocalic, description))
            if mask.any() and (key not in found or cost < found[key][1]):
                found[key] = description, cost

        for term in terms:
            offer(members[term], (term,))
        for code in sounds.codes:
            offer(sounds.members(sounds.base(code)), (Member(sounds.base(code)),))
        for size in range(1, _MOST_TERMS):
            shorter = [(key, description) for key, (description, _) in found.items() if len(description) == size]
            for (key, description), value in product(shorter, self.values):
                offer(np.frombuffer(key, bool) & members[value], (*description, value))
        return {key: self._described(np.frombuffer(key, bool), *found[key]) for key in found}

    def _described(self, members: np.ndarray, terms: tuple[Term, ...], cost: float) -> Described:
        """A class of vowels says so, since a consonant that the data lack might have the same features."""
        if not (members & ~self.sounds.is_vowel).any() and not any(isinstance(term, Member) for term in terms):
            terms = (Member(V), *terms)
        first = terms[0]
        return Described(first.of if len(terms) == 1 and isinstance(first, Member) else Matrix(terms), cost)

    def _prices(self, own: np.ndarray) -> np.ndarray:
        sounds, number = self.sounds, np.arange(len(own))
        segmental = number < self.edge
        adjacent = np.where(number != self.yes, own, np.inf)
        vocalic = np.where(self.within(sounds.is_vowel) | (number == self.edge), own, np.inf)
        question = np.where(number == self.yes, 0, np.inf)
        accent = question + (costs.DISTANT_TRIGGER if sounds.is_accented.any() else np.inf)
        prices = np.empty((len(Slot), len(own)))
        prices[Slot.TARGET] = np.where(segmental, own - costs.ANY_TARGET, np.inf)
        prices[[Slot.LEFT, Slot.RIGHT]] = adjacent
        prices[[Slot.SECOND_LEFT, Slot.SECOND_RIGHT]] = adjacent + costs.SECOND_NEIGHBOUR
        prices[[Slot.VOWEL_LEFT, Slot.VOWEL_RIGHT]] = vocalic + costs.NEAREST_VOWEL
        prices[[Slot.SECOND_VOWEL_LEFT, Slot.SECOND_VOWEL_RIGHT]] = vocalic + costs.SECOND_VOWEL
        prices[[Slot.PLUS_LEFT, Slot.PLUS_RIGHT]] = question + costs.BOUNDARY
        prices[[Slot.PLUS_SINCE_VOWEL, Slot.PLUS_BEFORE_VOWEL]] = question + costs.BOUNDARY + costs.NEAREST_VOWEL
        prices[[Slot.CONSONANT_SINCE_VOWEL, Slot.CONSONANT_BEFORE_VOWEL]] = question + costs.FEATURE
        prices[[Slot.ACCENT_LEFT, Slot.ACCENT_RIGHT]] = accent
        prices[[Slot.SAME_LEFT, Slot.SAME_RIGHT]] = question + costs.IDENTITY
        prices[[Slot.HOMORGANIC_LEFT, Slot.HOMORGANIC_RIGHT, Slot.HEIGHT_OF_VOWEL_LEFT]] = question + costs.LIKENESS
        prices[Slot.BACK_VOWEL_LEFT] = question + costs.DISTANT_TRIGGER
        prices[Slot.PLUS_EARLIER] = question + costs.DISTANT_BOUNDARY
        prices[Slot.PENULT] = question + costs.PENULT
        prices[Slot.TARGET + 1 :] += costs.CONDITION
        return prices


def is_vocalic(term: Term) -> bool:
    return isinstance(term, Value) and term.feature in VOCALIC
