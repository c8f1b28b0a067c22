"""The segments that a grammar's `inventory`, `segment` and `phonemes` lines give it, each under its key."""

import unicodedata
from collections.abc import Mapping
from functools import cache, cached_property
from itertools import chain

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import (
    FeatureDeclaration,
    Grammar,
    InventoryDeclaration,
    Macron,
    Phonemes,
    SegmentDeclaration,
)
from wugsmith.engine.patterns import MINUS, PLUS, Member, Value, Variable, unspecified
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.diacritics import DIACRITICS, MARKS, decorated
from wugsmith.engine.sounds.features import BUNDLES, Features, Stated, long_name
from wugsmith.engine.sounds.letters import ENGLISH, ENGLISH_ALSO, letters
from wugsmith.engine.sounds.orthography import is_letter, macrons_as_length, shown
from wugsmith.engine.sounds.suprasegmentals import STRESSES
from wugsmith.engine.sounds.symbols import unknown

_SUPRASEGMENTALS = ("stress", "primary", "tone")
_VOWEL_LETTERS = "aeiouyæøœıəɛɔɨʉɪʊɑɒɐʌɯɤɜʏаеиоуыэюяіїєәөүұαεηιουω"
_GLIDE_LETTERS = "йў"  # vowel letters with a breve
_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d"))  # unprintable, but part of some scripts' spelling


class SegmentTable:
    """A key is a segment without stress or tone, in the one spelling that stands for all the ways to write it."""

    def __init__(self, grammar: Grammar) -> None:
        lines = grammar.every(InventoryDeclaration)
        line = lines[0] if lines else InventoryDeclaration("ipa")
        self.name = line.name if line.table is None else "custom"
        self.macron_is_length = bool(grammar.every(Macron)) and self.name != "letters"
        self.table: dict[str, Features] = {}
        self.spellings: dict[str, str] = {}  # of the declared segments
        self.aliases: dict[str, str] = {}  # declared segments that are others under a new symbol
        self.redefined: set[str] = set()  # declared segments whose features are the user's and not the chart's
        self._columns = {"long"}  # the features that a user's table has
        self._stated_by = cache(self._new_stated)
        self._add_built_in()
        for declaration in (*(line.table or ()), *grammar.every(SegmentDeclaration)):
            try:
                self._declare(declaration)
            except WugsmithError as error:
                raise error.placed(declaration.place) from None
        if self.name == "custom" and not any("syllabic" in row for row in self.table.values()):
            self.table = {key: {**row, "syllabic": _looks_syllabic(key)} for key, row in self.table.items()}
        self.own_features = [long_name(name) for line in grammar.every(FeatureDeclaration) for name in line.names]
        self.base_features = cache(self._base_features)  # only now is the table complete

        listed = self._listed_phonemes(grammar)
        spare = ENGLISH_ALSO.split() if self.name == "english" else []
        self.has_phonemes = bool(listed)
        self.phonemes = listed or [key for key in self.table if key not in spare]

    @property
    def phonetic(self) -> bool:
        """Whether the segments are those of the IPA."""
        return self.name in ("ipa", "english")

    # Keys and spellings

    def key(self, base: str) -> str:
        if self.name == "letters" or is_letter(base):
            return unicodedata.normalize("NFC", base)
        return chart.key_of(macrons_as_length(base) if self.macron_is_length else base)

    def normalized(self, text: str) -> str:
        if self.macron_is_length:
            return macrons_as_length(text)
        return unicodedata.normalize("NFC" if self.name == "letters" else "NFD", text)

    def spelling(self, key: str) -> str:
        """How to write a segment so that it reads back as one."""
        if key in self.spellings or self.name == "letters" or is_letter(key):
            return self.spellings.get(key, key)
        core, marks = chart.peel(key)
        return unicodedata.normalize("NFC", self.spellings[core] + marks if core in self.spellings else chart.tied(key))

    def with_one_g(self, text: str) -> str:
        """With the IPA's ɡ for the keyboard's, or the reverse if a `segment` line has that."""
        if not self.phonetic or "g" not in (decomposed := unicodedata.normalize("NFD", text).replace("ɡ", "g")):
            return text
        return unicodedata.normalize("NFC", decomposed.replace("g", self.spelling("ɡ")))

    @cached_property
    def declared(self) -> list[str]:
        """The symbols that are one segment whatever they look like, the longest first."""
        symbols = set(map(self.normalized, self.spellings.values()))
        if self.name != "letters":  # the keyboard's g is the IPA's
            symbols |= {twin for symbol in symbols for twin in (symbol.replace("g", "ɡ"), symbol.replace("ɡ", "g"))}
        return sorted(symbols, key=lambda symbol: (-len(symbol), symbol))

    def declared_as(self, key: str) -> str | None:
        """The symbol that a `segment` line gives this segment, if it gives it just one."""
        symbols = [alias for alias, like in self.aliases.items() if like == key]
        return symbols[0] if len(symbols) == 1 else None

    # The features that there are

    @cached_property
    def names(self) -> list[str]:
        """Every feature's long name."""
        tabled = chain.from_iterable(self.table.values())
        always = ["syllabic"] if self.name == "letters" else ["syllabic", "long", *_SUPRASEGMENTALS]
        return list(dict.fromkeys([*tabled, *always, *sorted(self.privative)]))

    @cached_property
    def suprasegmentals(self) -> list[str]:
        """The features that marks stand for. A user's table with a column for one has segments for it instead."""
        return [name for name in _SUPRASEGMENTALS if not any(row.get(name) for row in self.table.values())]

    @cached_property
    def privative(self) -> frozenset[str]:
        """The features that a segment is minus for unless it says otherwise."""
        if self.phonetic:
            return chart.privative().union(self.own_features)
        return frozenset(self.own_features if self.name == "letters" else ["tone", *self.own_features])

    @cached_property
    def riding(self) -> list[str]:
        """The features of one's own that no segment has by nature. They ride on whichever a rule puts them on."""
        return [name for name in self.own_features if not any(name in row for row in self.table.values())]

    @cached_property
    def scalar(self) -> frozenset[str]:
        """The features whose values are numbers."""
        numbered = {name for row in self.table.values() for name, value in row.items() if value not in (MINUS, PLUS)}
        return frozenset({"tone", *numbered})

    @cached_property
    def diacritics(self) -> str:
        """The diacritics that mean something here: with a user's table, those whose features it has."""
        return "".join(filter(self._means_something, DIACRITICS))

    def _means_something(self, mark: str) -> bool:
        return self.phonetic or MARKS[mark].adds.keys() <= self._columns

    # From a key to its features, and back

    def _base_features(self, key: str) -> Features | None:
        """None if there is no such segment, or if it is one only when it is written with a tie."""
        if key in self.table:
            return self.table[key]
        if is_letter(key):  # it has the features of the segment that is written so, if there is one
            return self._base_features(self.key(shown(key))) or _letter_features(shown(key))
        if not key or not key.translate(_JOINERS).isprintable():
            return None
        if self.name == "letters":
            return _letter_features(key)
        for core, marks in (chart.peel(key), chart.spelling_of(key)):
            if core in self.table and all(map(self._means_something, marks)):
                return decorated(self.table[core], marks)
        pieces = chart.parts(key)
        is_english = self.name == "english" and len(pieces) > 1 and all(map(self._base_features, pieces))
        return chart.composed(key) if self.name == "ipa" or is_english else None

    def tied_pair(self, key: str) -> chart.TiedPair | None:
        """The two letters, if only a tie makes them one segment."""
        return chart.tied_pair(key) if self.name == "ipa" and self.base_features(key) is None else None

    def exactly(self, features: Stated) -> list[str]:
        """The keys of the language's segments that have just these values."""
        return self._by_features.get(self._distinctive(features), [])

    @cached_property
    def _by_features(self) -> Mapping[frozenset[tuple[str, int]], list[str]]:
        found: dict[frozenset[tuple[str, int]], list[str]] = {}
        for key in dict.fromkeys(self.phonemes):
            found.setdefault(self._distinctive(self.base_features(key) or {}), []).append(key)
        return found

    def _distinctive(self, features: Stated) -> frozenset[tuple[str, int]]:
        """The values that don't go without saying."""
        return frozenset(_specified(features).items()) - self._usual

    @cached_property
    def _usual(self) -> set[tuple[str, int]]:
        return {(name, MINUS) for name in (*self.privative, *self.suprasegmentals, "long")}

    # Reading the declarations

    def _add_built_in(self) -> None:
        if self.name == "ipa":
            self.table |= letters()
        elif self.name == "english":
            for symbol in f"{ENGLISH} {ENGLISH_ALSO}".split():
                key = self.key(symbol)
                self.spellings[key] = symbol
                self.table[key] = chart.composed(key) or {}

    def _declare(self, line: SegmentDeclaration) -> None:
        stated = self._stated_on(line)
        for symbol in line.symbols:
            key, like = self.key(symbol), self.key(line.like or symbol)
            self.table[key] = _specified({**self._inherited(line, symbol), **stated})
            self.spellings[key] = unicodedata.normalize("NFC", symbol)
            self._columns.update(self.table[key])
            self.aliases.pop(key, None)
            if like != key and not stated and like not in self.aliases:
                self.aliases[key] = like
            elif like != key or stated or not self.phonetic:
                self.redefined.add(key)

    def _stated_on(self, line: SegmentDeclaration) -> Stated:
        return dict(chain.from_iterable(map(self._stated_by, line.features.terms))) if line.features else {}

    def _new_stated(self, term: Value | Variable | Member) -> tuple[tuple[str, int | None], ...]:
        if not isinstance(term, Value):
            return ()
        name = long_name(term.feature)
        if self.phonetic and term.low and name in BUNDLES:
            return tuple(BUNDLES[name].items())
        return ((name, None if term == unspecified(term.feature) else term.low),)

    def _inherited(self, line: SegmentDeclaration, symbol: str) -> Features:
        """The features that a declared symbol has before its line changes any."""
        if self.name == "custom" and not line.like and self.key(symbol) not in self.table:
            return {}
        features = self._base_features(self.key(line.like or symbol))
        if features is None and (line.like or not line.features):
            hint = f"Give its features, as in `segment {symbol} [+syllabic]` or `segment {symbol} = a [+long]`."
            raise WugsmithError(unknown(line.like or symbol, self.name).cause, hint=hint)
        return features or {}

    def _listed_phonemes(self, grammar: Grammar) -> list[str]:
        keys = []
        for line in grammar.every(Phonemes):
            for symbol in line.symbols:
                key = self.key(symbol)
                if self.base_features(key) is None:
                    raise unknown(symbol, self.name).placed(line.place)
                keys.append(key)
        return keys


def _specified(features: Stated) -> dict[str, int]:
    return {name: value for name, value in features.items() if value is not None}


def _letter_features(text: str) -> Features:
    return {"syllabic": _looks_syllabic(text)} if text[0].isalpha() else {}


def _looks_syllabic(symbol: str) -> int:
    letter = unicodedata.normalize("NFD", symbol.lstrip(STRESSES) or symbol)[0].lower()
    return PLUS if letter in _VOWEL_LETTERS and symbol[0].lower() not in _GLIDE_LETTERS else MINUS
