"""A structural change: what it writes, and what each context costs with it."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from wugsmith.engine.batch.arrays import Ints
from wugsmith.engine.patterns import ANY, MINUS, PLUS, Element, Value
from wugsmith.engine.sounds.changes import Kept, replaced, stated_values
from wugsmith.learner.solve import costs
from wugsmith.learner.solve.classes import C, Classes, V
from wugsmith.learner.solve.sounds import FOREIGN, Sounds, Stated
from wugsmith.learner.solve.tape import COMPARISONS, Slot

GONE = 0  # the image of a deleted segment
STAYS = 1  # in place of an image: the rule doesn't apply, since the source has no value to give

NEIGHBOURS, NEAREST_VOWELS = (Slot.RIGHT, Slot.LEFT), (Slot.VOWEL_LEFT, Slot.VOWEL_RIGHT)
_WEAK = {Value(name, PLUS, PLUS) for name in ("voice", "continuant", "sonorant", "approximant")}
_NASAL, _OBSTRUENT = Value("nasal", PLUS, PLUS), Value("sonorant", MINUS, MINUS)
_USUAL_TARGETS = {_NASAL: {"place"}, _OBSTRUENT: {"voice", "laryngeal"}}
_NEVER_SPREAD = ("long", "stress")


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
        if self.kind in (Kind.SUBSTITUTION, Kind.DELETION):
            # The stress of a lost vowel moves to another, which is beyond the search.
            stressed = [code for code in sounds.codes if sounds.inventory.phone(sounds.text(code)).stress]
            images[stressed] = np.where(sounds.is_vowel.take(images[stressed]), images[stressed], FOREIGN)
        if self.source is not None:
            images[:, ~self._sources] = STAYS
        return images

    @cached_property
    def prices(self) -> np.ndarray:
        """What each class costs in each slot of a rule with this change."""
        prices = self.classes.prices.copy()
        self._favour_the_natural(prices)
        prices[self._barred_slots()] = np.inf
        if self.source is not None:  # the change has paid for naming that slot
            prices[self.source, ~self.classes.within(self.classes.sounds.members(self.source_class))] = np.inf
            if self.source in NEAREST_VOWELS:
                prices[self.source] -= costs.NEAREST_VOWEL
            prices[self.source] -= costs.CONDITION
        return prices

    def _favour_the_natural(self, prices: np.ndarray) -> None:
        classes = self.classes
        triggers = (*NEIGHBOURS, *NEAREST_VOWELS) if self.of_vowels else NEIGHBOURS
        for value in self.values:
            if value.feature not in _NEVER_SPREAD:
                prices[np.ix_(triggers, classes.naming(value))] += costs.ASSIMILATION / len(self.values)
        features = {*self.agreeing, *(value.feature for value in self.values)}
        for target, changed in _USUAL_TARGETS.items():
            if features & changed and target in classes.values and not self.of_vowels:
                prices[Slot.TARGET, classes.naming(target)] += costs.USUAL_TARGET
        if self._is_lenition:
            vowels = [number for number, element in enumerate(classes.elements) if element == V]
            prices[np.ix_(NEIGHBOURS, vowels)] += costs.LENITION

    def _barred_slots(self) -> list[Slot]:
        """Those that mean nothing with this change, or that the notation couldn't write beside it."""
        barred = []
        if self.kind is Kind.INSERTION:
            barred += [Slot.TARGET, Slot.PLUS_RIGHT]
            barred += [slot for slot in COMPARISONS if slot is not Slot.HOMORGANIC_LEFT]
        if self.kind is Kind.METATHESIS:
            barred.append(Slot.PLUS_RIGHT)
        if not self.of_vowels or self.source is not None:
            barred += [Slot.PENULT, Slot.BACK_VOWEL_LEFT]
        if not self.of_vowels or self.source is not Slot.VOWEL_LEFT:
            barred.append(Slot.PLUS_EARLIER)
        if self.source is not None:
            barred += [Slot.SAME_LEFT, Slot.SAME_RIGHT] if self.agreeing else COMPARISONS
        return barred

    @property
    def source_class(self) -> Element:
        """What the source must be, whatever else the rule asks of it."""
        if self.source in NEAREST_VOWELS:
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
            return sounds.changed(code, as_stated(sounds, self.values)) if self.values else code
        old, new = sounds.text(code), sounds.text(self.literal)
        if sounds.inventory.value(old, "long") and not sounds.inventory.value(new, "long"):
            return FOREIGN  # whether length is kept depends on how the target is written
        return sounds.code(replaced(sounds.inventory, old, new, Kept(stress=True, tone=True)))

    def _by_source(self, code: int) -> Ints:
        sounds = self.classes.sounds
        images = np.full(sounds.size, code)
        if self.source is None:
            return images
        for source in self._sources.nonzero()[0].tolist():
            if self.agreeing:
                images[source] = sounds.changed(code, _settings(sounds, source, self.agreeing))
            else:
                images[source] = FOREIGN if sounds.is_accented[[source, code]].any() else source
        return images


def as_stated(sounds: Sounds, values: tuple[Value, ...]) -> Stated:
    return tuple(item for value in values for item in stated_values(sounds.inventory, value).items())


def _settings(sounds: Sounds, source: int, features: tuple[str, ...]) -> Stated:
    inventory, text = sounds.inventory, sounds.text(source)
    return tuple(item for name in features for item in inventory.stated(name, inventory.setting(text, name)).items())
