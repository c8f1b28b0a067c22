"""The structural changes that could turn one segment into another, delete it, or insert it."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property
from itertools import combinations

import numpy as np

from wugsmith.engine.batch.arrays import Ints
from wugsmith.engine.patterns import ANY, ANY_TONE, MINUS, PLUS, Element, Matrix, Value
from wugsmith.engine.sounds.changes import Kept, replaced, stated_values
from wugsmith.learner.solve import costs
from wugsmith.learner.solve.classes import C, Classes, V, is_vocalic
from wugsmith.learner.solve.sounds import FOREIGN, Sounds, Stated
from wugsmith.learner.solve.tape import COMPARISONS, Slot

GONE = 0  # the image of a deleted segment
STAYS = 1  # in place of an image: the rule doesn't apply, since the source has no value to give

# What may spread together, from a neighbour to a consonant, and from the nearest vowel to a vowel.
_CONSONANT_AGREEMENTS = (("voice",), ("place",), ("laryngeal",), ("nasal",), ("continuant",), ("anterior",))
_VOWEL_AGREEMENTS = (("back",), ("round",), ("back", "round"), ("high",), ("tense",), ("front",), ("nasal",))
_NEIGHBOURS, _NEAREST_VOWELS = (Slot.RIGHT, Slot.LEFT), (Slot.VOWEL_LEFT, Slot.VOWEL_RIGHT)
_WEAK = {Value(name, PLUS, PLUS) for name in ("voice", "continuant", "sonorant", "approximant")}
_NASAL, _OBSTRUENT = Value("nasal", PLUS, PLUS), Value("sonorant", MINUS, MINUS)
_USUAL_TARGETS = {"place": _NASAL, "voice": _OBSTRUENT, "laryngeal": _OBSTRUENT}
_MAJOR_CLASS = ("consonantal", "sonorant", "approximant")
_MOST_FEATURES = 3  # in one change


class Kind(Enum):
    SUBSTITUTION = auto()
    DELETION = auto()
    INSERTION = auto()
    METATHESIS = auto()  # with the segment to its right


@dataclass(frozen=True, eq=False)
class Change:
    """Writes `literal` or the target, with `values`, and with the `agreeing` features of what is in `source`.

    With a source and no features, it writes a copy of the source.
    """

    classes: Classes
    kind: Kind
    base_cost: float
    literal: int | None = None
    values: tuple[Value, ...] = ()
    source: Slot | None = None
    agreeing: tuple[str, ...] = ()
    of_vowels: bool = False  # its targets are vowels, or else consonants

    @property
    def width(self) -> int:
        return 0 if self.kind is Kind.INSERTION else 1

    @cached_property
    def images(self) -> Ints:
        """What is written for each target (a row) and each source (a column)."""
        sounds = self.classes.sounds
        images = np.full((sounds.size, sounds.size), FOREIGN, np.uint8)
        if self.kind is Kind.DELETION:
            images[sounds.codes] = GONE
        elif self.kind is Kind.METATHESIS:
            images[:] = np.arange(sounds.size)
            images[np.ix_(sounds.is_vowel, sounds.is_vowel)] = FOREIGN
        elif self.kind is Kind.INSERTION:
            images[:] = self._by_source(self.literal or FOREIGN)
        else:
            for code in sounds.codes:
                if sounds.is_vowel[code] == self.of_vowels:
                    images[code] = self._by_source(self._image(code))
        if self.kind in (
            Kind.SUBSTITUTION,
            Kind.DELETION,
        ):
            # The stress of a lost vowel moves to another, which is beyond the search.
            stressed = [code for code in sounds.codes if sounds.inventory.phone(sounds.text(code)).stress]
            images[stressed] = np.where(sounds.is_vowel.take(images[stressed]), images[stressed], FOREIGN)
        if self.source is not None:
            images[:, ~self._sources] = STAYS
        return images

    @cached_property
    def prices(self) -> np.ndarray:
        """What each class costs in each slot of a rule with this change."""
        classes, prices = self.classes, self.classes.prices.copy()
        triggers = (*_NEIGHBOURS, *_NEAREST_VOWELS) if self.of_vowels else _NEIGHBOURS
        for value in (value for value in self.values if value.feature not in ("long", "stress")):
            has_value = classes.naming(value)
            prices[np.ix_(triggers, has_value)] += costs.ASSIMILATION / len(self.values)
        features = {*self.agreeing, *(value.feature for value in self.values)}
        for target in {_USUAL_TARGETS[feature] for feature in features & _USUAL_TARGETS.keys()}:
            if target in classes.values and not self.of_vowels:
                prices[Slot.TARGET, classes.naming(target)] += costs.USUAL_TARGET
        if self._is_lenition:
            vowels = [number for number, element in enumerate(classes.elements) if element == V]
            prices[np.ix_(_NEIGHBOURS, vowels)] += costs.LENITION
        if self.kind is Kind.INSERTION:
            prices[[Slot.TARGET, Slot.PLUS_RIGHT, *set(COMPARISONS) - {Slot.HOMORGANIC_LEFT}]] = np.inf
        if not self.of_vowels or self.source is not None:
            prices[[Slot.PENULT, Slot.BACK_VOWEL_LEFT]] = np.inf
        if self.kind is Kind.METATHESIS:
            prices[Slot.PLUS_RIGHT] = np.inf
        if self.source is not None:
            prices[self.source, ~classes.within(classes.sounds.members(self.source_class))] = np.inf
            prices[[Slot.SAME_LEFT, Slot.SAME_RIGHT] if self.agreeing else list(COMPARISONS)] = np.inf
            if self.source in _NEAREST_VOWELS:
                prices[self.source] -= costs.NEAREST_VOWEL
            prices[self.source] -= costs.CONDITION
        return prices

    @property
    def source_class(self) -> Element:
        """What the source must be, whatever else the rule asks of it."""
        if self.source in _NEAREST_VOWELS:
            return V
        return C if self.agreeing else ANY

    @cached_property
    def slots(self) -> list[Slot]:
        """Those that a rule with this change may fill."""
        return [slot for slot in Slot if np.isfinite(self.prices[slot]).any()]

    @property
    def _is_lenition(self) -> bool:
        if self.kind is not Kind.SUBSTITUTION or self.of_vowels:
            return False
        if self.literal is None:
            return not _WEAK.isdisjoint(self.values)
        sounds = self.classes.sounds
        return bool(sounds.inventory.value(sounds.text(self.literal), "approximant"))

    @cached_property
    def _sources(self) -> np.ndarray:
        sounds = self.classes.sounds
        sources = np.zeros(sounds.size, bool)
        for code in sounds.codes:
            sources[code] = all(sounds.inventory.has_setting(sounds.text(code), name) for name in self.agreeing)
        sources &= sounds.members(self.source_class)
        return sources

    def _image(self, code: int) -> int:
        sounds = self.classes.sounds
        if self.literal is None:
            return sounds.changed(code, _stated(sounds, self.values)) if self.values else code
        old, new = sounds.text(code), sounds.text(self.literal)
        if sounds.inventory.value(old, "long") and not sounds.inventory.value(new, "long"):
            return FOREIGN  # whether length is kept depends on how the target is written
        return sounds.code(replaced(sounds.inventory, old, new, Kept(stress=True, tone=True)))

    def _by_source(self, code: int) -> Ints:
        sounds = self.classes.sounds
        images = np.full(sounds.size, code)
        for source in self._sources.nonzero()[0].tolist() if self.source is not None else ():
            if self.agreeing:
                images[source] = sounds.changed(code, _settings(sounds, source, self.agreeing))
            else:
                images[source] = FOREIGN if sounds.is_accented[[source, code]].any() else source
        return images


class Changes:
    """Each change is made once, so that what is worked out about it is kept."""

    def __init__(self, classes: Classes) -> None:
        self.classes, self.sounds = classes, classes.sounds
        self._made = cache(self._make)
        self.substituting, self.inserting = cache(self._substituting), cache(self._inserting)
        self.deletion = Change(classes, Kind.DELETION, costs.DELETION)
        self.metathesis = Change(classes, Kind.METATHESIS, costs.METATHESIS, source=Slot.RIGHT)

    def _make(self, kind: Kind, cost: float, **fields: object) -> Change:
        return Change(self.classes, kind, cost, **fields)  # type: ignore[arg-type]

    def _substituting(self, old: int, new: int) -> list[Change]:
        sounds, is_vowel = self.sounds, bool(self.sounds.is_vowel[old])
        found = []
        for values in self._values(old, new):
            cost = sum(self.classes.values[value] for value in values)
            cost += costs.MAJOR_CHANGE * sum(value.feature in _MAJOR_CLASS for value in values)
            if not is_vowel:
                cost += costs.VOCALIC * sum(map(is_vocalic, values))
            found.append(self._made(Kind.SUBSTITUTION, cost, values=values, of_vowels=is_vowel))
        if sounds.bare[old] != sounds.bare[new]:
            cost = costs.LITERAL_CHANGE + round(sounds.distances[sounds.bare[old], sounds.bare[new]], 1)
            found.append(self._made(Kind.SUBSTITUTION, cost, literal=sounds.bare[new], of_vowels=is_vowel))
            for source in (*_NEIGHBOURS, *_NEAREST_VOWELS) if is_vowel else _NEIGHBOURS:
                found.append(self._made(Kind.SUBSTITUTION, costs.COPY, source=source, of_vowels=is_vowel))
        for features in _VOWEL_AGREEMENTS if is_vowel else _CONSONANT_AGREEMENTS:
            if all(self._differ(old, new, feature) for feature in features):
                cost = costs.AGREEMENT * len(features)
                found += [
                    self._made(Kind.SUBSTITUTION, cost, source=source, agreeing=features, of_vowels=is_vowel)
                    for source in (_NEAREST_VOWELS if is_vowel and features != ("nasal",) else _NEIGHBOURS)
                ]
        return found

    def _values(self, old: int, new: int) -> Iterator[tuple[Value, ...]]:
        """The smallest sets of values that give the new segment, and single values that lead towards it."""
        sounds = self.sounds
        differing = [value for value in self.classes.values if self._tells_apart(value, new, old)]
        enough: list[set[Value]] = []
        for size in range(1, _MOST_FEATURES + 1):
            for values in combinations(differing, size):
                if any(smaller <= set(values) for smaller in enough):
                    continue
                image = sounds.changed(old, _stated(sounds, values))
                if image == new:
                    enough.append(set(values))
                if image == new or (size == 1 and sounds.distances[image, new] < sounds.distances[old, new]):
                    yield values
            if enough and size > 1:
                return

    def _tells_apart(self, value: Value, having: int, lacking: int) -> bool:
        matches = self.sounds.inventory.matches
        has, lacks = (matches(Matrix((value,)), self.sounds.text(code)) for code in (having, lacking))
        return has and not lacks and value != ANY_TONE and value.low == value.high

    def _differ(self, old: int, new: int, feature: str) -> bool:
        inventory, texts = self.sounds.inventory, (self.sounds.text(old), self.sounds.text(new))
        if not self.sounds.knows(feature) or not all(inventory.has_setting(text, feature) for text in texts):
            return False
        return len({inventory.setting(text, feature) for text in texts}) > 1

    def _inserting(self, new: int) -> list[Change]:
        sounds = self.sounds
        is_usual = not sounds.inventory.value(sounds.text(new), "consonantal") or sounds.text(new) == "ʔ"
        cost = costs.INSERTION if is_usual else costs.ODD_INSERTION
        found = [self._made(Kind.INSERTION, cost, literal=new)]
        for source in _NEAREST_VOWELS if sounds.is_vowel[new] else _NEIGHBOURS:
            found.append(self._made(Kind.INSERTION, costs.COPY + costs.FEATURE, source=source))
        if sounds.is_vowel[new] and sounds.inventory.phonetic:
            for features in (("back",), ("round",), ("back", "round")):
                agreeing = cost + costs.AGREEMENT * len(features)
                found += [
                    self._made(Kind.INSERTION, agreeing, literal=new, source=source, agreeing=features)
                    for source in _NEAREST_VOWELS
                ]
        return found


def _stated(sounds: Sounds, values: tuple[Value, ...]) -> Stated:
    return tuple(item for value in values for item in stated_values(sounds.inventory, value).items())


def _settings(sounds: Sounds, source: int, features: tuple[str, ...]) -> Stated:
    inventory, text = sounds.inventory, sounds.text(source)
    return tuple(item for name in features for item in inventory.stated(name, inventory.setting(text, name)).items())
