"""A segment as it stands in a word, with any stress and tone: its parts, and its value for each name in a matrix."""

import re
import unicodedata
from functools import cache, cached_property
from typing import NamedTuple

from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.patterns import MINUS, PLUS
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.anatomy import Anatomy
from wugsmith.engine.sounds.diacritics import MARKS, mark_of
from wugsmith.engine.sounds.features import (
    BUNDLES,
    GROUPS,
    LONG_NAMES,
    PLACES,
    TONES,
    Features,
    Setting,
    Stated,
    long_name,
)
from wugsmith.engine.sounds.letters import has_tie
from wugsmith.engine.sounds.orthography import is_letter, shown
from wugsmith.engine.sounds.places import ARTICULATION, Articulation
from wugsmith.engine.sounds.suprasegmentals import (
    OWN_FEATURE,
    PRIMARY,
    SIGNS,
    STRESSES,
    TONE_LETTERS,
    TONELESS,
    WORD_ACCENTS,
    Phone,
    pitch_of,
)
from wugsmith.engine.sounds.symbols import not_one_segment, unknown
from wugsmith.engine.sounds.table import SegmentTable

_LETTER = re.compile(r".[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]*")  # with its combining marks


def own_mark(feature: str) -> str:
    """How a segment shows a feature of one's own that a rule has put on it."""
    return f"{OWN_FEATURE}{feature}]"


class Identity(NamedTuple):
    """What is the same in every spelling of a segment."""

    key: str
    stress: str
    pitch: int


class Segments(SegmentTable):
    """The table, for segments that are given as text."""

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self.anatomy = Anatomy(self)
        self.phone = cache(self._phone)
        self.identity = cache(self._identity)
        self.canonical = cache(self._canonical)
        self.features = cache(self._features)
        self.bundle = cache(self._bundle)

    # Parts

    def is_sign(self, segment: str) -> bool:
        """Whether this is no sound, but a sign such as ꜜ that rules look past."""
        if is_letter(segment):
            return shown(segment) in (*SIGNS, *STRESSES, ".")
        if not segment or self.name == "letters" or segment in self.spellings:
            return False
        return segment[0] in SIGNS or segment in WORD_ACCENTS or chart.is_stray(segment)

    def _phone(self, segment: str) -> Phone:
        """An accent is no tone on a symbol that the table has with it."""
        if self.own_features and (at := segment.find(OWN_FEATURE)) > 0:
            return self.phone(segment[:at])._replace(own=segment[at:])
        if self.name == "letters" or is_letter(segment):
            return Phone(segment)
        if self.key(segment) in self.spellings or self.is_sign(segment):
            return Phone(segment)
        phone = Phone.of(segment)
        unstressed = segment[len(phone.stress) :]
        if phone.tone and not phone.tone_letters and self.key(unstressed) in self.table:
            return Phone(unstressed, phone.stress)
        return phone

    def _identity(self, segment: str) -> Identity:
        phone = self.phone(segment)
        return Identity(self.key(phone.base), phone.stress, phone.pitch)

    def _canonical(self, segment: str) -> str:
        phone = self.phone(segment)
        base = self.spelling(self.key(phone.base))
        return str(phone._replace(base=unicodedata.normalize("NFD", base)))

    def takes_accent(self, key: str) -> bool:
        """Whether an accent on the segment is a tone. In the IPA, ś and č are other alphabets' letters."""
        features = self.anatomy.features(key)
        return not self.phonetic or bool(features.get("sonorant") or features.get("syllabic"))

    # Values

    def _features(self, segment: str) -> Features:
        """Raises an error if the text is no segment."""
        if self.is_sign(segment):
            return {}
        key, stress, pitch = self.identity(segment)
        base = self.base_features(key)
        if base is None and has_tie(segment) and (pair := self.tied_pair(key)):
            base = pair.features
        if base is None:
            raise self._unknown(segment, key)
        is_accented = pitch not in (TONELESS, TONES["M"]) and not self.phone(segment).tone_letters
        if is_accented and not self.takes_accent(key):
            raise unknown(segment, self.name)
        if own := self.phone(segment).own:
            base = {**base, **{name: PLUS for name in self.riding if own_mark(name) in own}}
        if self.name == "letters":
            return base
        features = {**self._defaults, **base}
        if stress:
            features |= {"stress": PLUS, "primary": PLUS if stress == PRIMARY else MINUS}
        if pitch:
            features["tone"] = pitch
        return features

    @cached_property
    def _defaults(self) -> Features:
        """Stress and length exist in a user's table even when it has no column for them."""
        return {name: MINUS for name in ("stress", "long") if not any(name in row for row in self.table.values())}

    def _unknown(self, segment: str, key: str) -> WugsmithError:
        """The error names the letter that is at fault, with all its diacritics."""
        letters = _LETTER.findall(chart.spelling_of(key).core)
        symbol = self.phone(segment).base
        if len(letters) > 1:
            strange = [letter for letter in letters if self.base_features(letter) is None]
            if not strange:
                return not_one_segment(segment)
            symbol = strange[0]
        is_known_letter = self.base_features(symbol[:1]) is not None
        return unknown(symbol, self.name, like=symbol[0] if is_known_letter else "")

    def value(self, segment: str, feature: str) -> int | None:
        """None if the segment is unspecified for the feature."""
        if mark := mark_of(feature):
            key, _, pitch = self.identity(segment)
            has_mark = self.anatomy.has(key, mark) if mark in MARKS else pitch == pitch_of(mark)
            return PLUS if has_mark else MINUS
        return self.features(segment).get(feature, MINUS if feature in self.privative else None)

    # Names that stand for several values

    def _bundle(self, name: str) -> Features | None:
        """The values that a name such as `velar` stands for; None for a plain feature."""
        name = long_name(name)
        if name in self.names or self._is_mark(name):
            return None
        if name in BUNDLES and all(feature in self.names for feature in BUNDLES[name]):
            return BUNDLES[name]
        short_names = [short for short, long in LONG_NAMES.items() if long in self.names]
        known = [*self.names, *(BUNDLES if self.phonetic else ()), *short_names]
        listing = ", ".join(sorted(set(self.names) - self.privative))
        raise WugsmithError(f"unknown feature {name}", hint=did_you_mean(name, known, f"The features are {listing}."))

    def _is_mark(self, name: str) -> bool:
        """Whether the name is that of a diacritic, or of tone letters, as in `[C, +◌ʰ]`."""
        mark = mark_of(name)
        if not mark or self.name == "letters":
            return False
        return mark in MARKS or mark[0] in TONE_LETTERS

    def has_bundle(self, segment: str, name: str, bundle: Features) -> bool:
        """The name of a place asks for the primary one."""
        if name not in PLACES:
            return all(self.value(segment, feature) == value for feature, value in bundle.items())
        key = self.identity(segment).key
        if self.phonetic:
            return Articulation[name.upper()] in self.anatomy.place(key)
        return bundle.items() <= self.anatomy.primary(key).items()

    # Variables

    def group(self, name: str) -> tuple[str, ...]:
        """The features that a variable on `name` ranges over."""
        name = long_name(name)
        if name in self.names:
            return (name,)
        if members := tuple(feature for feature in GROUPS.get(name, ()) if feature in self.names):
            return members
        bundle = self.bundle(name)
        if bundle is None:
            return (name,)
        if list(bundle.values()) != [PLUS]:
            raise WugsmithError(f"{name} stands for several values", hint=f"Use a feature: {', '.join(bundle)}.")
        return tuple(bundle)

    def has_setting(self, segment: str, feature: str) -> bool:
        """Whether a variable on the feature can stand for anything in this segment. A glottal has no place."""
        group = self.group(feature)
        if self._is_place(feature):
            return not self.anatomy.is_glottal(self.identity(segment).key)
        return len(group) > 1 or self.value(segment, group[0]) is not None

    def setting(self, segment: str, feature: str) -> Setting:
        """What a variable on a feature, or on a group of them, stands for. A consonant's place is its primary one."""
        group = self.group(feature)
        if not self._is_place(feature):
            return tuple(self.value(segment, name) for name in group)
        key = self.identity(segment).key
        features = self.anatomy.primary(key)
        if self.phonetic and features.get("consonantal"):
            return (self.anatomy.place(key),)
        return tuple(features.get(name) for name in group)

    def stated(self, feature: str, setting: Setting) -> Stated:
        """What a variable with this setting asks of a changed segment."""
        group = self.group(feature)
        is_primary_place = len(setting) != len(group)
        return dict(zip([ARTICULATION] if is_primary_place else group, setting, strict=True))

    def _is_place(self, feature: str) -> bool:
        """A user's table may have a plain feature of that name."""
        return long_name(feature) == "place" and "place" not in self.names
