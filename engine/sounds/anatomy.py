"""What a segment is made of: its core, its diacritics, its primary place. Segments are given as keys."""

from functools import cache
from typing import TYPE_CHECKING

from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.chart import Spelling
from wugsmith.engine.sounds.diacritics import DENTAL, MARKS, PLACING, SECONDARY_ARTICULATIONS, VOICING, decorated
from wugsmith.engine.sounds.features import GROUPS, Features
from wugsmith.engine.sounds.letters import GLOTTALS, readable_letters
from wugsmith.engine.sounds.places import NOWHERE, Articulation, articulation

if TYPE_CHECKING:
    from wugsmith.engine.sounds.inventory import Inventory

_OF_ANY_LETTER = VOICING + DENTAL  # C̥ is any voiceless consonant and C̪ any dental, however it is written


class Anatomy:
    def __init__(self, inventory: "Inventory") -> None:
        self.inventory = inventory
        self.spelling, self.place, self.primary = cache(self._spelling), cache(self._place), cache(self._primary)
        self.secondary = cache(self._secondary)

    def features(self, key: str) -> Features:
        return self.inventory.base_features(key) or {}

    def _spelling(self, key: str) -> Spelling:
        """A segment whose core the inventory can't read is all core."""
        inventory = self.inventory
        if key in inventory.aliases:
            return self.spelling(inventory.aliases[key])
        if inventory.name == "letters" or not key:
            return Spelling(key)
        charted = inventory.phonetic and key not in inventory.redefined
        spelling = chart.spelt_out(key) if charted else chart.spelling_of(key)
        return spelling if inventory.base_features(spelling.core) is not None else Spelling(key)

    def is_vowel(self, key: str) -> bool:
        features = self.features(key)
        return bool(features.get("syllabic")) and not features.get("consonantal")

    def is_glottal(self, key: str) -> bool:
        return self.spelling(key).core in tuple(GLOTTALS)

    def _secondary(self, key: str) -> frozenset[str]:
        """The marks of a consonant's secondary articulations."""
        marks = self.spelling(key).marks or chart.spelling_of(key).marks
        return frozenset(() if self.is_vowel(key) else set(marks) & set(SECONDARY_ARTICULATIONS))

    def _primary(self, key: str) -> Features:
        """The features that the segment would have without any secondary articulation."""
        secondary = self.secondary(key)
        plain = self.inventory.base_features(self.spelling(key).less(secondary).key) if secondary else None
        return plain or self.features(key)

    def _place(self, key: str) -> Articulation:
        """A vowel has none, and nor has a glide that isn't high, such as a̯."""
        features, spelling = self.primary(key), self.spelling(key)
        if self.is_vowel(key) or (features.get("consonantal") == 0 and self._is_open(spelling.core)):
            return NOWHERE
        if spelling.core == "ɹ" and "ɹ" not in self.inventory.redefined:  # Hayes's is that of English
            placing = [mark for mark in spelling.marks if mark in PLACING]
            features = decorated({name: readable_letters()["t"].get(name, 0) for name in GROUPS["place"]}, placing)
        return articulation(features)

    def _is_open(self, core: str) -> bool:
        return self.is_vowel(core) and not self.features(core).get("high")

    def has(self, key: str, mark: str) -> bool:
        """Whether the segment is written with this diacritic or one that does as much. So bʱ has ʰ, and h hasn't."""
        if self._alike(key, mark):
            return True
        adds, core = MARKS[mark].adds, self.spelling(key).core
        known = {name: value for name, value in adds.items() if name in self.inventory.names}
        if not known or not known.items() <= self.features(key).items():
            return False
        return mark in _OF_ANY_LETTER or chart.composed(core) is None

    def without(self, key: str, mark: str) -> str:
        alike = self._alike(key, mark)
        return self.spelling(key).less(alike).key if alike else key

    def _alike(self, key: str, mark: str) -> list[str]:
        adds = MARKS[mark].adds.items()
        marks = self.spelling(key).marks or chart.spelling_of(key).marks
        return [own for own in marks if adds <= MARKS[own].adds.items()]
