"""What a segment is made of: its core, its diacritics, its primary place. Segments are given as keys."""

from functools import cache

from wugsmith.engine.patterns import MINUS
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.chart import Spelling
from wugsmith.engine.sounds.diacritics import DENTAL, MARKS, PLACING, SECONDARY_ARTICULATIONS, VOICING, decorated
from wugsmith.engine.sounds.features import GROUPS, Features, Stated
from wugsmith.engine.sounds.letters import GLOTTALS, letters
from wugsmith.engine.sounds.orthography import is_letter
from wugsmith.engine.sounds.places import NOWHERE, Articulation, articulation
from wugsmith.engine.sounds.table import SegmentTable

_OF_ANY_LETTER = VOICING + DENTAL  # C̥ is any voiceless consonant and C̪ any dental, however it is written


class Anatomy:
    def __init__(self, table: SegmentTable) -> None:
        self.table = table
        self.spelling = cache(self._spelling)
        self.secondary = cache(self._secondary)
        self.primary = cache(self._primary)
        self.place = cache(self._place)
        self.values = cache(lambda key: self.filled(self.features(key)))

    def features(self, key: str) -> Features:
        """Empty for what is no segment."""
        features = self.table.base_features(key)
        if features is not None:
            return features
        pair = self.table.tied_pair(key)
        return pair.features if pair else {}

    def filled(self, features: Stated) -> Stated:
        """With the minuses that go without saying."""
        return {**dict.fromkeys((*self.table.privative, "long"), MINUS), **features}

    def is_vowel(self, key: str) -> bool:
        features = self.features(key)
        return bool(features.get("syllabic")) and not features.get("consonantal")

    def is_glide(self, key: str) -> bool:
        features = self.features(key)
        return bool(features.get("sonorant")) and not features.get("consonantal") and not features.get("syllabic")

    def is_glottal(self, key: str) -> bool:
        return self.spelling(self._head(key)).core in GLOTTALS

    def _head(self, key: str) -> str:
        """The letter that gives a tied pair its features; any other segment itself."""
        pair = self.table.tied_pair(key)
        return pair.head if pair else key

    # Diacritics

    def _spelling(self, key: str) -> Spelling:
        """A segment whose core the inventory can't read is all core."""
        table = self.table
        if key in table.aliases:
            return self.spelling(table.aliases[key])
        if table.name == "letters" or not key or is_letter(key):
            return Spelling(key)
        is_charted = table.phonetic and key not in table.redefined
        spelling = chart.spelt_out(key) if is_charted else chart.spelling_of(key)
        return spelling if table.base_features(spelling.core) is not None else Spelling(key)

    def _marks(self, key: str) -> tuple[str, ...]:
        """Those of a symbol that is all core count too."""
        return self.spelling(key).marks or chart.spelling_of(key).marks

    def has(self, key: str, mark: str) -> bool:
        """Whether the segment is written with this diacritic or one that does as much. So bʱ has ʰ, and h hasn't."""
        if self._marks_like(key, mark):
            return True
        if pair := self.table.tied_pair(key):
            return self.has(pair.head, mark)
        adds = {name: value for name, value in MARKS[mark].adds.items() if name in self.table.names}
        if not adds or not adds.items() <= self.features(key).items():
            return False
        is_users_symbol = chart.composed(self.spelling(key).core) is None
        return mark in _OF_ANY_LETTER or is_users_symbol

    def without(self, key: str, mark: str) -> str:
        alike = self._marks_like(key, mark)
        return self.spelling(key).less(alike).key if alike else key

    def _marks_like(self, key: str, mark: str) -> list[str]:
        """The segment's diacritics that do all that this one does."""
        adds = MARKS[mark].adds.items()
        return [written for written in self._marks(key) if adds <= MARKS[written].adds.items()]

    # Place

    def _secondary(self, key: str) -> frozenset[str]:
        """The marks of a consonant's secondary articulations."""
        if self.is_vowel(key):
            return frozenset()
        return frozenset(self._marks(key)).intersection(SECONDARY_ARTICULATIONS)

    def _primary(self, key: str) -> Features:
        """The features that the segment would have without any secondary articulation."""
        key = self._head(key)
        secondary = self.secondary(key)
        plain = self.table.base_features(self.spelling(key).less(secondary).key) if secondary else None
        return plain or self.features(key)

    def _place(self, key: str) -> Articulation:
        """A vowel has none, and nor has a glide that isn't high, such as a̯."""
        key = self._head(key)
        features, spelling = self.primary(key), self.spelling(key)
        if self.is_vowel(key) or (features.get("consonantal") == MINUS and self._is_nonhigh_vowel(spelling.core)):
            return NOWHERE
        if spelling.core == "ɹ" and "ɹ" not in self.table.redefined:  # Hayes's is the postalveolar one of English
            alveolar = {name: letters()["t"].get(name, MINUS) for name in GROUPS["place"]}
            features = decorated(alveolar, [mark for mark in spelling.marks if mark in PLACING])
        return articulation(features)

    def _is_nonhigh_vowel(self, key: str) -> bool:
        return self.is_vowel(key) and not self.features(key).get("high")
