"""One segment of each kind that a pattern can tell apart.

An inventory can read too many segments to list, but a few elements discern only a few kinds. So segments are built up
a step at a time (letters, two letters tied, each diacritic, stress and tone), and one of each kind is kept.
"""

from collections.abc import Hashable, Iterable, Iterator
from itertools import product
from typing import NamedTuple

from wugsmith.engine.analysis.language import NO_TONE, Language
from wugsmith.engine.analysis.rule_parts import (
    PROSODIC_FEATURES,
    STRESS_FEATURES,
    VOWEL,
    class_terms,
    feature_terms,
    features_of,
)
from wugsmith.engine.patterns import ANY_TONE, Matrix, Pattern, Segment, Value
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.changes import tone_letters
from wugsmith.engine.sounds.diacritics import HOLDER, MARKS, SYLLABIC
from wugsmith.engine.sounds.features import PLACES, long_name
from wugsmith.engine.sounds.letters import TIE, readable_letters
from wugsmith.engine.sounds.suprasegmentals import STRESSES, TONE_BARS, Phone

# These decide which letters can be tied, what the tie means, and what a diacritic does to its host.
_COMBINING = ("syllabic", "consonantal", "sonorant", "approximant", "continuant", "nasal", "front", "click")
_LEVELS = range(1, 6)  # Chao's digits
_CONTOURS = [10 * start + end for start, end in product(_LEVELS, repeat=2)]
_PITCHES = (*_LEVELS, *_CONTOURS, 111, ANY_TONE.high)  # the last two bound the longer contours


def diacritic_effects(language: Language) -> dict[str, set[str]]:
    """The features that each diacritic can change. Of diacritics that do the same, one is enough."""
    letter = next(iter(language.inventory.table), None)
    if language.inventory.name == "letters" or letter is None:
        return {}
    effects: dict[str, set[str]] = {}
    seen = []
    for mark, diacritic in MARKS.items():
        if (diacritic.adds, diacritic.instead) not in seen and language.is_segment(_with_diacritic(letter, mark)):
            seen.append((diacritic.adds, diacritic.instead))
            effects[mark] = set(diacritic.adds).union(*(adds for _, adds in diacritic.instead))
    return effects


def _with_diacritic(text: str, mark: str) -> str:
    return mark.replace(HOLDER, text) if HOLDER in mark else text + mark


class _Built(NamedTuple):
    """A segment without stress or tone, and the literal of the pattern that it was built from, if any."""

    text: str
    origin: str | None = None


class SegmentKinds:
    def __init__(self, language: Language, diacritics: dict[str, set[str]], pattern: Pattern) -> None:
        """`diacritics` are the language's `diacritic_effects`."""
        self.language, self.inventory, self.diacritics = language, language.inventory, diacritics
        self.features = features_of(self.inventory, pattern)
        if self.features & PROSODIC_FEATURES:  # then it matters what can bear them
            pattern = (*pattern, VOWEL)
            self.features |= features_of(self.inventory, pattern)
        elements = list(dict.fromkeys(self.inventory.expanded(pattern)))
        matrices = [element for element in elements if isinstance(element, Matrix)]
        terms = dict.fromkeys(term for matrix in matrices for term in feature_terms(matrix))
        self.values = [term for term in terms if isinstance(term, Value)]
        self.literals = [element.text for element in elements if isinstance(element, Segment)]
        self.literal_keys = {self.inventory.identity(literal).key for literal in self.literals}
        # What a segment's features don't settle, such as a place or a diacritic, and classes with diacritics.
        self.tests = [Matrix((term,)) for term in terms if long_name(term.feature) not in self.inventory.names]
        self.tests += filter(class_terms, matrices)
        self.names_place = any(long_name(value.feature) in PLACES for value in self.values)
        self.kept: dict[Hashable, _Built] = {}

    def segments(self) -> Iterator[str]:
        """Without stress or tone."""
        for built in self._candidates():
            if (kind := self._kind(built)) not in self.kept:
                self.kept[kind] = built
                yield built.text

    def with_prosody(self, segments: Iterable[str]) -> Iterator[str]:
        """Each segment, and then the same with each stress and tone that the pattern could notice."""
        if self.inventory.name == "letters" or not self.features & PROSODIC_FEATURES:
            yield from segments
            return
        pitches = self._pitches()
        for segment in segments:
            yield segment
            phone = self.inventory.phone(segment)
            stress_counts = self.features & STRESS_FEATURES and self.inventory.is_vowel(segment)
            for stress, pitch in product(["", *STRESSES] if stress_counts else [""], pitches):
                variant = str(phone._replace(stress=stress).pitched(pitch, like=TONE_BARS))
                if variant != segment and self.language.is_segment(variant):
                    yield variant

    def _kind(self, built: _Built) -> Hashable:
        """A single letter may yet be tied, so more of it counts than the pattern can see."""
        inventory, key = self.inventory, self.inventory.key(built.text)
        features = inventory.features(built.text)
        values = tuple(map(features.get, self.features))
        passed = tuple(inventory.matches(test, built.text) for test in self.tests)
        if TIE in built.text and built.origin is None:
            return values, passed, features.get("syllabic")
        place = inventory.anatomy.place(key) if self.names_place else None
        return values, passed, tuple(map(features.get, _COMBINING)), place, built.origin, self._nameable(key, built)

    def _nameable(self, key: str, built: _Built) -> str | None:
        """The segment itself, if the pattern could pick it out: as a literal, or with features, as in [a, +nasal]."""
        if built.origin is None:
            return None
        spelling = self.inventory.anatomy.spelling
        inherited = spelling(self.inventory.key(built.origin)).marks
        added = (mark for mark in spelling(key).marks if mark not in inherited)
        asked_for = all(MARKS[mark].adds.keys() <= self.features for mark in added)
        return key if asked_for or key in self.literal_keys else None

    def _candidates(self) -> Iterator[_Built]:
        """Each step builds on what has been kept from those before it."""
        inventory = self.inventory
        rare = readable_letters() if inventory.name == "ipa" else ()
        for segment in (*self.literals, *self.language.available, *rare):
            base = inventory.phone(segment).base
            yield _Built(base, base if inventory.key(base) in self.literal_keys else None)
        letters = [built.text for built in self.kept.values() if len(chart.parts(inventory.key(built.text))) == 1]
        yield from self._with_diacritics(start=0)
        if inventory.phonetic:  # the dearest step, so it comes when the simpler segments have been no answer
            untied = len(self.kept)
            yield from self._tied(letters)
            yield from self._with_diacritics(start=untied)

    def _tied(self, letters: list[str]) -> Iterator[_Built]:
        if "diphthong" in self.features:  # a syllabic consonant, tied to anything, counts as one
            consonants = [letter for letter in letters if not self.inventory.value(letter, "syllabic")]
            letters = [*letters, *(consonant + SYLLABIC for consonant in consonants)]
        ties = (first + TIE + second for first, second in product(letters, repeat=2))
        return map(_Built, filter(self.language.is_segment, ties))

    def _with_diacritics(self, start: int) -> Iterator[_Built]:
        """The kept segments from this one on, with each choice of diacritics."""
        for mark in self._telling_diacritics():
            for host in list(self.kept.values())[start:]:
                yield from (host._replace(text=text) for text in self._spellings(host.text, mark))

    def _telling_diacritics(self) -> list[str]:
        """The diacritics that bear on the pattern, and one that doesn't: it makes a literal's unnamed twin."""
        spare = self._spare_diacritic() if self.literal_keys else None
        return [mark for mark in reversed(self.diacritics) if self.diacritics[mark] & self.features or mark == spare]

    def _spare_diacritic(self) -> str | None:
        noticed = {*self.features, *_COMBINING}
        for mark in reversed(self.diacritics):
            in_a_literal = any(mark.strip(HOLDER) in key for key in self.literal_keys)
            if not self.diacritics[mark] & noticed and not in_a_literal:
                return mark
        return None

    def _spellings(self, text: str, mark: str) -> list[str]:
        """The segment with the diacritic: at its end, or on the first of its tied letters."""
        spellings = [_with_diacritic(text, mark)]
        if TIE in text and HOLDER not in mark:
            spellings.append(text.replace(TIE, mark + TIE, 1))
        return list(filter(self.language.is_segment, spellings))

    def _pitches(self) -> list[int]:
        """No tone, and one tone of each kind."""
        if "tone" not in self.features:
            return [NO_TONE]
        ranges = list(self._pitch_ranges())
        named = [pitch for bounds in ranges for pitch in bounds if pitch != NO_TONE]
        candidates = (*reversed(_PITCHES), *named)  # the last of each kind is kept
        by_kind = {tuple(low <= pitch <= high for low, high in ranges): pitch for pitch in candidates}
        return [NO_TONE, *by_kind.values()]

    def _pitch_ranges(self) -> Iterator[tuple[int, int]]:
        """The lowest and highest pitch of each tone that the pattern asks for."""
        for _, _, pitch in map(self.inventory.identity, self.literals):
            if pitch != NO_TONE:
                yield pitch, pitch
        for value in self.values:
            bundle, name = self.inventory.bundle(value.feature), long_name(value.feature)
            if bundle and "tone" in bundle:
                yield bundle["tone"], bundle["tone"]
            elif letters := tone_letters(name):
                pitch = Phone("", tone=letters).pitch
                yield pitch, pitch
            elif name == "tone":
                yield value.low, value.high
