"""A problem's segments as bytes, how far apart they are, and what a change of features makes of each."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from typing import TypeAlias

import numpy as np

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar, Phonemes, Statement
from wugsmith.engine.patterns import Class, Element, Matrix, Member, Segment, Value
from wugsmith.engine.sounds.changes import changed
from wugsmith.engine.sounds.features import GROUPS, Setting
from wugsmith.learner.common.alignment import Aligner
from wugsmith.learner.common.corpus import Word

Form: TypeAlias = bytes  # a code for each segment, and PLUS between morphemes
Stated: TypeAlias = tuple[tuple[str, int | None], ...]

EDGE, PLUS = 0, 1
FOREIGN = 2  # any segment that the problem lacks. It is in no class, and is never right
FIRST_SEGMENT = 3
MOST_CODES = 256
BACK_VOWEL = Matrix((Member(Class("V")), Value("back", 1, 1)))

# How far apart two segments are, where inserting or deleting one is 1.
_LEAST_DISTANCE, _MOST_DISTANCE, _DISTANCE_A_FEATURE = 0.5, 1.7, 0.12
_WEIGHTS = {"syllabic": 3.0, "nasal": 2.0, "sonorant": 1.5}  # in features; any other is 1
_ECHO = 0.25  # the weight of these, which mostly change along with another
_ECHOES = ("central", "front", "labial", "primary", "reduced", "approximant", "delayed-release", "rhotic", "trill")
_PLACE = 1.5  # all of a consonant's place features together


class Sounds:
    def __init__(self, declarations: Sequence[Statement], words: Iterable[Word]) -> None:
        plain = Engine(Grammar(tuple(declarations)))
        attested = sorted({plain.inventory.canonical(segment) for word in words for segment in word})
        bases = dict.fromkeys(str(plain.inventory.phone(text).bare) for text in attested)
        has_line = bool(plain.grammar.every(Phonemes))
        self.phonemes = () if has_line else tuple(bases)
        self.engine = plain if has_line else Engine(Grammar((*declarations, Phonemes(self.phonemes))))
        self.inventory = self.engine.inventory
        self.segments = list(dict.fromkeys([*attested, *self._reaccented(attested)]))
        if len(self.segments) > MOST_CODES - FIRST_SEGMENT:
            cause = f"the table has {len(self.segments)} sounds, with their tones, and the solver takes at most "
            raise WugsmithError(f"{cause}{MOST_CODES - FIRST_SEGMENT}", hint="Give it fewer rows.")
        self.codes = range(FIRST_SEGMENT, FIRST_SEGMENT + len(self.segments))
        self.size = self.codes.stop
        self._by_identity = {self.inventory.identity(self.text(code)): code for code in self.codes}
        self.changed = cache(self._changed)
        self.is_vowel, self.is_consonant = self.members(Class("V")), self.members(Class("C"))
        self.bare = [*range(FIRST_SEGMENT), *(self.code(self.base(code).text) for code in self.codes)]
        self.is_accented = np.array(self.bare) != np.arange(self.size)
        self.is_back = self.members(BACK_VOWEL) if self.knows("back") else np.zeros(self.size, bool)
        self.places, self.heights = self._settings("place"), self._settings("high")
        self.distances = self._distances()
        self.aligner = Aligner(self.distances.tolist())

    def code(self, segment: str) -> int:
        return self._by_identity.get(self.inventory.identity(segment), FOREIGN)

    def text(self, code: int) -> str:
        return self.segments[code - FIRST_SEGMENT]

    def base(self, code: int) -> Segment:
        """The literal for a segment, whatever its stress and tone."""
        return Segment(str(self.inventory.phone(self.text(code)).bare))

    def form(self, word: Word) -> Form:
        return bytes(map(self.code, word))

    def word(self, form: Form) -> Word:
        return tuple(self.text(code) for code in form if code != PLUS)

    def members(self, element: Element) -> np.ndarray:
        """For each code, whether the element matches it."""
        matches = [self.inventory.matches(element, segment) for segment in self.segments]
        return np.array([False] * FIRST_SEGMENT + matches)

    def knows(self, feature: str) -> bool:
        return feature in self.inventory.names or (feature in GROUPS and self.inventory.phonetic)

    def _settings(self, feature: str) -> np.ndarray:
        """For each code, a number for what a variable on the feature would stand for; 0 if it wouldn't match."""
        numbers, settings = np.zeros(self.size, np.uint8), dict[Setting, int]()
        for code in self.codes:
            if self.knows(feature) and self.inventory.has_setting(self.text(code), feature):
                setting = self.inventory.setting(self.text(code), feature)
                numbers[code] = settings.setdefault(setting, len(settings) + 1)
        return numbers

    def _changed(self, code: int, stated: Stated) -> int:
        try:
            return self.code(changed(self.inventory, self.text(code), dict(stated)))
        except WugsmithError:
            return FOREIGN

    def _reaccented(self, attested: Sequence[str]) -> list[str]:
        """Each segment bare, and each vowel with each accent: a derivation may pass through them."""
        phones = [self.inventory.phone(segment) for segment in attested]
        vowels = [phone for phone in phones if self.inventory.is_vowel(str(phone))]
        accents = sorted({(phone.stress, phone.tone) for phone in vowels})
        found = [phone.bare for phone in phones]
        found += [vowel._replace(stress=stress, tone=tone) for vowel, (stress, tone) in product(vowels, accents)]
        return [self.inventory.canonical(str(phone)) for phone in found]

    def _distances(self) -> np.ndarray:
        table = np.full((self.size, self.size), _MOST_DISTANCE)
        for one, other in product(self.codes, repeat=2):
            distance = _LEAST_DISTANCE + _DISTANCE_A_FEATURE * self._differences(one, other)
            table[one, other] = 0 if one == other else round(min(distance, _MOST_DISTANCE), 2)
        return table

    def _differences(self, one: int, other: int) -> float:
        these, those = (self.inventory.features(self.text(code)) for code in (one, other))
        differing = {name for name, _ in these.items() ^ those.items()}
        place = differing & set(GROUPS["place"]) if self.is_consonant[one] and self.is_consonant[other] else set()
        weights = (_ECHO if name in _ECHOES else _WEIGHTS.get(name, 1.0) for name in differing - place)
        return sum(weights) + min(len(place), _PLACE)
