"""What one-segment elements match, among all the segments that an inventory can read.

Those are too many to list, but a few elements can tell only a few kinds apart. So segments are built up a step at a
time (letters, two letters tied, each diacritic, stress and tone), and one of each kind is kept.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from wugsmith.engine.analysis.language import Language
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.patterns import Class, Element, Matrix, Member, Pattern, Segment, Value, Variable
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.changes import tone_letters
from wugsmith.engine.sounds.diacritics import HOLDER, MARKS, SYLLABIC, mark_of
from wugsmith.engine.sounds.features import PLACES, long_name
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.letters import TIE, readable_letters
from wugsmith.engine.sounds.suprasegmentals import STRESSES, TONE_BARS, Phone

VOWEL = Class("V")
STRESS_FEATURES = frozenset({"stress", "primary"})
PROSODIC_FEATURES = STRESS_FEATURES | {"tone"}
# These decide which letters can be tied, what the tie means, and what a diacritic does to its host.
_COMBINING = ("syllabic", "consonantal", "sonorant", "approximant", "continuant", "nasal", "front", "click")
# Two tied letters pool their features, but one tongue can't do both of these.
_EXCLUSIVE = (("high", "low"), ("front", "back"))
_PITCHES = (*range(1, 6), *(10 * start + end for start in range(1, 6) for end in range(1, 6)), 111, 999_999_999)


def features_of(inventory: Inventory, pattern: Pattern) -> set[str]:
    """The features that a pattern speaks of, in a matrix or by a literal's stress or tone."""
    names: set[str] = set()
    for element in inventory.expanded(pattern):
        if isinstance(element, Segment):
            _, stress, pitch = inventory.identity(element.text)
            if stress:
                names |= STRESS_FEATURES
            if pitch:
                names.add("tone")
        for term in element.terms if isinstance(element, Matrix) else ():
            if isinstance(term, Variable):
                names.update(inventory.group(term.feature))
            elif isinstance(term, Value) and (mark := mark_of(long_name(term.feature))):
                names.update(MARKS[mark].adds if mark in MARKS else ["tone"])
            elif isinstance(term, Value):
                names.update(inventory.bundle(term.feature) or [long_name(term.feature)])
    return names


class SegmentSearch:
    def __init__(self, sounds: Language) -> None:
        self.sounds, self.inventory = sounds, sounds.inventory
        self.example, self.exception = cache(self._example), cache(self._exception)

    def overlap(self, one: Element, other: Element) -> bool:
        return self.example(one, other) is not None

    def within(self, narrow: Element, wide: Element) -> bool:
        return self.exception(narrow, wide) is None

    def _example(self, *elements: Element) -> str | None:
        """A segment that all the elements match."""
        return next(self.members(elements), None)

    def _exception(self, narrow: Element, wide: Element) -> str | None:
        """A segment that `narrow` matches and `wide` doesn't."""
        conditions = self._conditions(wide)  # a class in a matrix means more or less, by the terms beside it
        if narrow == wide or (
            conditions <= self._conditions(narrow) and not any(isinstance(one, Member) for one in conditions)
        ):
            return None
        return next((one for one in self.members((narrow,), (wide,)) if not self.inventory.matches(wide, one)), None)

    def members(self, elements: Pattern, others: Pattern = ()) -> Iterator[str]:
        """Segments that all the elements match, the plainest first: one of each kind that they or `others` discern."""
        kinds = _Kinds(self, elements + others)
        listing = next(filter(None, map(self._literals, elements)), None)
        for segment in kinds.with_prosody(listing or kinds.segments()):
            if all(self.inventory.matches(element, segment) for element in elements):
                yield segment

    def _conditions(self, element: Element) -> set[Hashable]:
        """What a segment must meet, all of it, to match."""
        if isinstance(element, Class):
            return self._conditions(self.inventory.classes[element.name])
        return set(element.terms) if isinstance(element, Matrix) else {element}

    def _literals(self, element: Element) -> list[str]:
        """The segments that an element lists, if it does no more than that."""
        members = [member[0] for member in self.inventory.listed(element) or [(element,)]]
        texts = [member.text for member in members if isinstance(member, Segment)]
        return texts if len(texts) == len(members) else []

    def readable(self, segment: str) -> bool:
        try:
            self.inventory.features(segment)
        except WugsmithError:
            return False
        return True

    @cached_property
    def effects(self) -> dict[str, set[str]]:
        """The features that each diacritic can change. Of diacritics that do the same, one is enough."""
        inventory, effects = self.inventory, dict[str, set[str]]()
        letter = next(iter(inventory.table), None)
        if inventory.name == "letters" or letter is None:
            return effects
        seen = []
        for mark, diacritic in MARKS.items():
            if (diacritic.adds, diacritic.instead) not in seen and self.readable(_with_mark(letter, mark)):
                seen.append((diacritic.adds, diacritic.instead))
                effects[mark] = set(diacritic.adds).union(*(adds for _, adds in diacritic.instead))
        return effects


def _with_mark(text: str, mark: str) -> str:
    return mark.replace(HOLDER, text) if HOLDER in mark else text + mark


class _Built(NamedTuple):
    """A segment without stress or tone, and the literal of the pattern that it was built from, if any."""

    text: str
    origin: str | None = None


class _Kinds:
    """One segment of each kind that a pattern can tell apart."""

    def __init__(self, extensions: SegmentSearch, pattern: Pattern) -> None:
        self.extensions, self.inventory = extensions, extensions.inventory
        self.features = features_of(self.inventory, pattern)
        if self.features & PROSODIC_FEATURES:  # then it matters what can bear them
            pattern = (*pattern, VOWEL)
            self.features |= features_of(self.inventory, pattern)
        elements = list(dict.fromkeys(self.inventory.expanded(pattern)))
        self.literals = [one.text for one in elements if isinstance(one, Segment)]
        self.terms = [term for one in elements if isinstance(one, Matrix) for term in one.terms]
        self.named = {self.inventory.identity(text)[0] for text in self.literals}
        # What a segment's features don't settle, such as a place or a diacritic, and classes with marks.
        self.tests = [Matrix((term,)) for term in dict.fromkeys(self.terms) if not self._is_plain(term)]
        self.tests += [
            one for one in elements if isinstance(one, Matrix) and any(isinstance(term, Member) for term in one.terms)
        ]
        self.places = any(isinstance(term, Value) and long_name(term.feature) in PLACES for term in self.terms)
        self.kept: dict[Hashable, _Built] = {}

    def _is_plain(self, term: Value | Variable | Member) -> bool:
        return isinstance(term, Member) or long_name(term.feature) in self.inventory.names

    def segments(self) -> Iterator[str]:
        """Without stress or tone."""
        for built in self._candidates():
            if (kind := self._kind(built)) not in self.kept:
                self.kept[kind] = built
                yield built.text

    def _kind(self, built: _Built) -> Hashable:
        """A single letter may yet be tied, so more of it counts than the pattern can see."""
        inventory, key = self.inventory, self.inventory.key(built.text)
        features = inventory.features(built.text)
        seen = tuple(map(features.get, self.features)), tuple(inventory.matches(one, built.text) for one in self.tests)
        if TIE in built.text and built.origin is None:
            return seen, features.get("syllabic")
        place = inventory.anatomy.place(key) if self.places else None
        return seen, tuple(map(features.get, _COMBINING)), place, built.origin, self._nameable(key, built)

    def _nameable(self, key: str, built: _Built) -> str | None:
        """The segment itself, if the pattern could pick it out: as a literal, or with marks, as in [a, +nasal]."""
        if built.origin is None:
            return None
        own, first = (self.inventory.anatomy.spelling(one).marks for one in (key, self.inventory.key(built.origin)))
        asked = all(MARKS[mark].adds.keys() <= self.features for mark in own if mark not in first)
        return key if asked or key in self.named else None

    def _candidates(self) -> Iterator[_Built]:
        """Each step builds on what has been kept from those before it."""
        inventory, readable = self.inventory, self.extensions.readable
        rare = readable_letters() if inventory.name == "ipa" else ()
        for segment in (*self.literals, *self.extensions.sounds.plain, *rare):
            base = inventory.phone(segment).base
            yield _Built(base, base if inventory.key(base) in self.named else None)
        letters = [one.text for one in self.kept.values() if len(chart.parts(inventory.key(one.text))) == 1]
        yield from self._decorated(0)
        if inventory.phonetic:  # the dearest step, so it comes when the simpler segments have been no answer
            simple = len(self.kept)
            if "diphthong" in self.features:  # a syllabic consonant, tied to anything, counts as one
                letters += [letter + SYLLABIC for letter in letters if not inventory.value(letter, "syllabic")]
            ties = (first + TIE + second for first, second in product(letters, repeat=2))
            yield from (_Built(text) for text in ties if readable(text) and self._pronounceable(text))
            yield from self._decorated(simple)

    def _decorated(self, start: int) -> Iterator[_Built]:
        """The kept segments from this one on, with each choice of diacritics."""
        for mark in self._marks():
            for host in list(self.kept.values())[start:]:
                yield from (host._replace(text=text) for text in self._marked(host.text, mark))

    def _marks(self) -> list[str]:
        """The diacritics that bear on the pattern, and one that doesn't: it makes a literal's unnamed twin."""
        effects = self.extensions.effects
        idle = [mark for mark in effects if not effects[mark] & {*self.features, *_COMBINING}]
        spare = (
            [mark for mark in idle if not any(mark.strip(HOLDER) in key for key in self.named)][-1:]
            if self.named
            else []
        )
        return [mark for mark in reversed(effects) if effects[mark] & self.features or mark in spare]

    def _marked(self, text: str, mark: str) -> list[str]:
        """The segment with the diacritic: at its end, or on the first of its tied letters."""
        spellings = [_with_mark(text, mark)]
        if TIE not in text:
            return list(filter(self.extensions.readable, spellings))
        if HOLDER not in mark:
            spellings.append(text.replace(TIE, mark + TIE, 1))
        return [one for one in spellings if self.extensions.readable(one) and self._pronounceable(one)]

    def _pronounceable(self, text: str) -> bool:
        features = self.inventory.features(text)
        return not any(features.get(one) and features.get(other) for one, other in _EXCLUSIVE)

    def with_prosody(self, segments: Iterator[str] | Sequence[str]) -> Iterator[str]:
        """Each segment, and then the same with each stress and tone that the pattern could notice."""
        inventory, pitches = self.inventory, self._pitches()
        for segment in segments:
            yield segment
            if inventory.name == "letters" or not self.features & PROSODIC_FEATURES:
                continue
            phone = inventory.phone(segment)
            stresses = ["", *STRESSES] if self.features & STRESS_FEATURES and inventory.is_vowel(segment) else [""]
            for stress, pitch in product(stresses, pitches):
                variant = str(phone._replace(stress=stress).pitched(pitch, like=TONE_BARS))
                if variant != segment and self.extensions.readable(variant):
                    yield variant

    def _pitches(self) -> list[int]:
        """No tone, and one tone of each kind."""
        if "tone" not in self.features:
            return [0]
        bounds = [(pitch, pitch) for text in self.literals if (pitch := self.inventory.identity(text)[2])]
        for term in self.terms:
            if isinstance(term, Value) and (bundle := self.inventory.bundle(term.feature)) and "tone" in bundle:
                bounds.append((bundle["tone"], bundle["tone"]))
            elif isinstance(term, Value) and (letters := tone_letters(long_name(term.feature))):
                bounds.append((Phone("", tone=letters).pitch,) * 2)
            elif isinstance(term, Value) and long_name(term.feature) == "tone":
                bounds.append((term.low, term.high))
        named = [pitch for pair in bounds for pitch in pair if pitch]
        kinds = {tuple(low <= pitch <= high for low, high in bounds): pitch for pitch in (*_PITCHES[::-1], *named)}
        return [0, *kinds.values()]
