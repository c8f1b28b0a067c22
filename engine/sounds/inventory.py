"""A grammar's segments, their features, and the classes that they fall into."""

import re
import unicodedata
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cache, cached_property

from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import ClassDeclaration, Grammar, InventoryDeclaration, Phonemes, SegmentDeclaration
from wugsmith.engine.patterns import (
    MINUS,
    PLUS,
    Class,
    Element,
    Matrix,
    Member,
    Pattern,
    Segment,
    Set,
    Value,
    Variable,
    unspecified,
    walk,
)
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.anatomy import Anatomy
from wugsmith.engine.sounds.diacritics import DIACRITICS, MARKS, PREFIXES, decorated, mark_of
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
from wugsmith.engine.sounds.letters import ENGLISH, ENGLISH_ALSO, TIES, letters
from wugsmith.engine.sounds.places import ARTICULATION, Articulation
from wugsmith.engine.sounds.suprasegmentals import (
    PRIMARY,
    SIGNS,
    STRESSES,
    TONE_LETTERS,
    TONE_MARKS,
    WORD_ACCENTS,
    Phone,
)
from wugsmith.engine.sounds.symbols import not_one_segment, unknown

INVENTORIES = ("ipa", "english", "letters", "custom")
_VOWEL_LETTERS = "aeiouyæøœıəɛɔɨʉɪʊɑɒɐʌɯɤɜʏаеиоуыэюяіїєәөүұαεηιουω"


class Inventory:
    """Segments are given as text, with any stress or tone; `key` is the same for every spelling of one."""

    def __init__(self, grammar: Grammar) -> None:
        lines = grammar.every(InventoryDeclaration)
        line = lines[0] if lines else InventoryDeclaration("ipa")
        self.name = line.name if line.table is None else "custom"
        self.spellings: dict[str, str] = {}  # of the declared segments
        self.table: dict[str, Features] = {}
        self.aliases: dict[str, str] = {}  # declared segments that are others under a new symbol
        self.redefined: set[str] = set()  # declared segments whose features are the user's and not the chart's
        self._tabled = {"long"}  # the features that the table has
        self.anatomy = Anatomy(self)
        self.classes: dict[str, Element] = {
            "C": Matrix((Value("syllabic", MINUS, MINUS),)),
            "V": Matrix((Value("syllabic", PLUS, PLUS),)),
        }
        self.phone, self.features, self.identity = cache(self._phone), cache(self._features), cache(self._identity)
        self.is_vowel, self.fuses, self.canonical = cache(self._is_vowel), cache(self._fuses), cache(self._canonical)
        if self.name == "ipa":
            self.table |= letters()
        elif self.name == "english":
            for symbol in f"{ENGLISH} {ENGLISH_ALSO}".split():
                self.spellings[self.key(symbol)] = symbol
                self.table[self.key(symbol)] = chart.composed(self.key(symbol)) or {}
        for declaration in (*(line.table or ()), *grammar.every(SegmentDeclaration)):
            try:
                self._declare(declaration)
            except WugsmithError as error:
                raise error.placed(declaration.place) from None
        self.base_features = cache(self.base_features)  # type: ignore[method-assign]
        if self.name == "custom" and not any("syllabic" in features for features in self.table.values()):
            self.table = {key: {**features, "syllabic": _looks_syllabic(key)} for key, features in self.table.items()}
        own = {line.name: line.element for line in grammar.every(ClassDeclaration)}
        if "V" in own and not any(isinstance(element, Class) for element in walk((own["V"],))):
            self.classes["C"] = Matrix((Value("syllabic", MINUS, PLUS), Member(Class("V"), negated=True)))
        self.classes |= own
        chosen = [symbol for line in grammar.every(Phonemes) for symbol in line.symbols]
        for listing in grammar.every(Phonemes):
            for symbol in listing.symbols:
                if self.base_features(self.key(symbol)) is None:
                    raise unknown(symbol, self.name).placed(listing.place)
        spare = ENGLISH_ALSO.split() if self.name == "english" else []
        self.has_phonemes = bool(chosen)
        self.phonemes = list(map(self.key, chosen)) or [key for key in self.table if key not in spare]

    @property
    def phonetic(self) -> bool:
        """Whether the segments are those of the IPA."""
        return self.name in ("ipa", "english")

    @cached_property
    def names(self) -> list[str]:
        """Every feature's long name."""
        own = dict.fromkeys(name for features in self.table.values() for name in features)
        more = ["syllabic"] if self.name == "letters" else ["syllabic", "long", "stress", "primary", "tone"]
        return list(dict.fromkeys([*own, *more, *sorted(self.privative)]))

    @cached_property
    def suprasegmentals(self) -> list[str]:
        """The features that marks stand for. A user's table with a column for one has segments for it instead."""
        return [name for name in ("stress", "primary", "tone") if not any(row.get(name) for row in self.table.values())]

    @cached_property
    def privative(self) -> frozenset[str]:
        return chart.privative() if self.phonetic else frozenset(() if self.name == "letters" else ("tone",))

    @cached_property
    def scalar(self) -> frozenset[str]:
        rows = self.table.values()
        return frozenset({"tone", *(name for row in rows for name, value in row.items() if value not in (0, 1))})

    @cached_property
    def declared(self) -> list[str]:
        """The symbols that are one segment whatever they look like, the longest first."""
        symbols = set(map(self.normalized, self.spellings.values()))
        if self.name != "letters":
            symbols |= {symbol.replace(one, twin) for symbol in symbols for one, twin in (("g", "ɡ"), ("ɡ", "g"))}
        return sorted(symbols, key=lambda symbol: (-len(symbol), symbol))

    def normalized(self, text: str) -> str:
        return unicodedata.normalize("NFC" if self.name == "letters" else "NFD", text)

    def _fuses(self, first: str, second: str) -> bool:
        """Whether two segments, written together, might be read as something else."""
        if len(self.normalized(first + second)) < len(first + second):
            return True
        if self.name != "letters" and self._passes_mark(first, second):
            return True
        toneless = dict.fromkeys(map(ord, TONE_MARKS))
        one, other = (self.normalized(segment).translate(toneless) for segment in (first, second))
        symbols = (symbol.translate(toneless) for symbol in self.declared)
        return any(
            symbol[:cut].endswith(one[-cut:]) and symbol[cut:].startswith(other[: len(symbol) - cut])
            for symbol in symbols
            for cut in range(1, len(symbol))
        )

    def _passes_mark(self, first: str, second: str) -> bool:
        """Whether a diacritic at the joint would be read with the other segment."""
        if second[0] in PREFIXES and second[0] not in self.spellings:
            return not chart.leads(second[0], self.is_vowel(first), self.is_vowel(second))
        if first[-1] in PREFIXES and first[-1] not in self.spellings and self.key(first) not in self.spellings:
            return chart.leads(first[-1], self.is_vowel(first), self.is_vowel(second))
        return second in WORD_ACCENTS

    def joined(self, segments: Sequence[str]) -> str:
        """Segments written together, with the last syllable's tone letters after its coda: `tan³`."""
        last = max((index for index, segment in enumerate(segments) if self.phone(segment).tone), default=0)
        letters, coda = self.phone(segments[last]).tone_letters if segments else "", segments[last + 1 :]
        if not letters or any(one == "+" or self.is_vowel(one) or self.is_sign(one) for one in coda):
            return "".join(segments)
        return "".join([*segments[:last], segments[last].removesuffix(letters), *coda, letters])

    def key(self, base: str) -> str:
        return unicodedata.normalize("NFC", base) if self.name == "letters" else chart.identity(base)

    def spelling(self, key: str) -> str:
        """How to write a segment so that it reads back as one."""
        core, marks = chart.peel(key)
        if key in self.spellings or self.name == "letters":
            return self.spellings.get(key, key)
        return unicodedata.normalize("NFC", self.spellings[core] + marks if core in self.spellings else chart.tied(key))

    def _canonical(self, segment: str) -> str:
        phone = self.phone(segment)
        return str(phone._replace(base=unicodedata.normalize("NFD", self.spelling(self.key(phone.base)))))

    def value(self, segment: str, feature: str) -> int | None:
        if mark := mark_of(feature):
            key, _, pitch = self.identity(segment)
            return int(self.anatomy.has(key, mark) if mark in MARKS else pitch == Phone("", tone=mark).pitch)
        return self.features(segment).get(feature, MINUS if feature in self.privative else None)

    def setting(self, segment: str, feature: str) -> Setting:
        """What a variable on a feature, or on a group of them, stands for. A consonant's place is its primary one."""
        group, key = self.group(feature), self.identity(segment)[0]
        if not self._is_place(feature):
            return tuple(self.value(segment, name) for name in group)
        features = self.anatomy.primary(key)
        if self.phonetic and features.get("consonantal"):
            return (self.anatomy.place(key),)
        return tuple(features.get(name) for name in group)

    def stated(self, feature: str, setting: Setting) -> Stated:
        """What a variable with this setting asks of a changed segment."""
        group = self.group(feature)
        return dict(zip(group if len(group) == len(setting) else [ARTICULATION], setting, strict=True))

    def _is_place(self, feature: str) -> bool:
        return long_name(feature) == "place" and "place" not in self.names

    def exactly(self, features: Mapping[str, int | None]) -> list[str]:
        """The keys of the language's segments that have just these values."""
        return self._by_features.get(self._distinctive(features), [])

    def declared_as(self, key: str) -> str | None:
        """The symbol that a `segment` line gives this segment, if it gives it just one."""
        symbols = [alias for alias, like in self.aliases.items() if like == key]
        return symbols[0] if len(symbols) == 1 else None

    @cached_property
    def _by_features(self) -> dict[frozenset[tuple[str, int]], list[str]]:
        found: dict[frozenset[tuple[str, int]], list[str]] = {}
        for key in dict.fromkeys(self.phonemes):
            found.setdefault(self._distinctive(self.anatomy.features(key)), []).append(key)
        return found

    def _distinctive(self, features: Mapping[str, int | None]) -> frozenset[tuple[str, int]]:
        """The values that don't go without saying."""
        usual = {*self.privative, *self.suprasegmentals, "long"}
        return frozenset((name, v) for name, v in features.items() if v or (v == 0 and name not in usual))

    def is_sign(self, segment: str) -> bool:
        """Whether this is no sound, but a sign such as ꜜ that rules look past."""
        if self.name == "letters" or segment in self.spellings:
            return False
        return segment[0] in SIGNS or segment in WORD_ACCENTS or chart.is_stray(segment)

    def bundle(self, name: str) -> Features | None:
        """The values that a name such as `velar` stands for; None for a plain feature."""
        name = long_name(name)
        if name in self.names or self._is_mark(name):
            return None
        if name in BUNDLES and all(feature in self.names for feature in BUNDLES[name]):
            return BUNDLES[name]
        spare = [short for short, long in LONG_NAMES.items() if long in self.names]
        known = [*self.names, *(BUNDLES if self.phonetic else ()), *spare]
        hint = did_you_mean(name, known, f"The features are {', '.join(sorted({*self.names} - self.privative))}.")
        raise WugsmithError(f"unknown feature {name}", hint=hint)

    def _is_mark(self, name: str) -> bool:
        """Whether the name is that of a diacritic, or of tone letters, as in `[C, +◌ʰ]`."""
        mark = mark_of(name)
        return bool(mark and self.name != "letters" and (mark in MARKS or mark[0] in TONE_LETTERS))

    def group(self, name: str) -> tuple[str, ...]:
        """The features that a variable on `name` ranges over."""
        name = long_name(name)
        members = () if name in self.names else tuple(one for one in GROUPS.get(name, ()) if one in self.names)
        bundle = None if members else self.bundle(name)
        if bundle and list(bundle.values()) == [PLUS]:
            return tuple(bundle)
        if bundle is not None:
            raise WugsmithError(f"{name} stands for several values", hint=f"Use a feature: {', '.join(bundle)}.")
        return members or (name,)

    def is_single(self, element: Element) -> bool:
        """Whether the element always matches exactly one segment."""
        match element:
            case Class(name):
                return self.is_single(self.classes[name])
            case Set(members):
                return all(len(member) == 1 and self.is_single(member[0]) for member in members)
        return isinstance(element, Segment | Matrix)

    def listed(self, element: Element) -> list[Pattern] | None:
        """The members of a set, or of a class declared as one, in order; None for any other element."""
        if isinstance(element, Class):
            return self.listed(self.classes[element.name])
        if not isinstance(element, Set):
            return None
        return [one for m in element.members for one in (len(m) == 1 and self.listed(m[0])) or [m]]

    def expanded(self, pattern: Pattern, but: Container[str] = ()) -> Iterator[Element]:
        """Every element of a pattern, and of the classes that it names."""
        for element in walk(pattern):
            yield element
            if isinstance(element, Class) and element.name not in but:
                yield from self.expanded((self.classes[element.name],), but)

    def matches(self, element: Element, segment: str) -> bool:
        """Whether a one-segment element matches, its variables aside."""
        match element:
            case Segment(text):
                (key, stress, pitch), have = self.identity(text), self.identity(segment)
                return key == have[0] and stress in ("", have[1]) and pitch in (0, have[2])
            case Class(name):
                return self.matches(self.classes[name], segment)
            case Set(members):
                return any(len(member) == 1 and self.matches(member[0], segment) for member in members)
            case Matrix(terms):
                return all(self._holds(term, segment) or self._holds_bare(term, segment, element) for term in terms)
        return False

    def _holds_bare(self, term: Value | Variable | Member, segment: str, matrix: Matrix) -> bool:
        """The class of `[Stop, +◌ʰ]` or `[V, +long]` needn't list its members with the diacritic that is asked for."""
        if not isinstance(term, Member) or term.negated:
            return False
        phone = self.phone(segment)
        spelling = self.anatomy.spelling(self.key(phone.base))
        if not spelling.marks:
            return False
        asked = {long_name(one.feature): one.low for one in matrix.terms if isinstance(one, Value)}
        named = [mark for name, value in asked.items() if value and (mark := mark_of(name)) and mark in MARKS]
        key = spelling.less(mark for mark in spelling.marks if MARKS[mark].adds.items() <= asked.items()).key
        for mark in named:
            key = self.anatomy.without(key, mark)
        bare = str(phone._replace(base=key))
        return key != spelling.key and self.base_features(key) is not None and self.matches(term.of, bare)

    def _holds(self, term: Value | Variable | Member, segment: str) -> bool:
        if isinstance(term, Member):
            return self.matches(term.of, segment) != term.negated
        if isinstance(term, Variable):
            group = self.group(term.feature)
            if self._is_place(term.feature):  # a glottal has none
                return not self.anatomy.is_glottal(self.identity(segment)[0])
            return len(group) > 1 or self.value(segment, group[0]) is not None
        name = long_name(term.feature)
        value = self.value(segment, name)
        if term == unspecified(term.feature):
            return value is None
        if value is not None:
            return term.low <= value <= term.high
        bundle = self.bundle(name)
        return bundle is not None and self._has_bundle(segment, name, bundle) == bool(term.low)

    def _has_bundle(self, segment: str, name: str, bundle: Features) -> bool:
        if name not in PLACES:
            return all(self.value(segment, feature) == value for feature, value in bundle.items())
        key = self.identity(segment)[0]
        if self.phonetic:
            return Articulation[name.upper()] in self.anatomy.place(key)
        return bundle.items() <= self.anatomy.primary(key).items()

    def _is_vowel(self, segment: str) -> bool:
        return self.matches(Class("V"), segment)

    def _phone(self, segment: str) -> Phone:
        phone = Phone.of(segment)
        if self.name == "letters" or self.key(segment) in self.spellings or (segment and self.is_sign(segment)):
            return Phone(segment)
        if phone.tone and not phone.tone_letters and self.key(segment[len(phone.stress) :]) in self.table:
            return Phone(segment[len(phone.stress) :], phone.stress)
        return phone

    def _identity(self, segment: str) -> tuple[str, str, int]:
        phone = self.phone(segment)
        return self.key(phone.base), phone.stress, phone.pitch

    def _features(self, segment: str) -> Features:
        key, stress, pitch = self.identity(segment)
        if segment and self.is_sign(segment):
            return {}
        features = self.base_features(key)
        if features is None and self.name == "ipa" and any(tie in segment for tie in TIES):
            features = chart.tied_pair(key)
        if features is None:
            raise self._unknown(segment, key)
        sings = features.get("sonorant") or features.get("syllabic") or self.phone(segment).tone_letters
        if pitch not in (0, TONES["M"]) and self.phonetic and not sings:  # ś and č are other alphabets' letters
            raise unknown(segment, self.name)
        if self.name == "letters":
            return features
        stressed = {"stress": PLUS, "primary": int(stress == PRIMARY)} if stress else {}
        return {**self._unmarked, **features, **stressed, **({"tone": pitch} if pitch else {})}

    def _unknown(self, segment: str, key: str) -> WugsmithError:
        """The error names the letter that is at fault, with all its diacritics."""
        pieces = re.findall(r".[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]*", chart.spelling_of(key).core)
        strange = [piece for piece in pieces if self.base_features(piece) is None]
        if len(pieces) > 1 and not strange:
            return not_one_segment(segment)
        symbol = strange[0] if len(pieces) > 1 else self.phone(segment).base
        return unknown(symbol, self.name, like=symbol[0] if self.base_features(symbol[:1]) is not None else "")

    @cached_property
    def _unmarked(self) -> Features:
        """Stress and length exist in a user's table even when it has no column for them."""
        return {name: MINUS for name in ("stress", "long") if not any(name in row for row in self.table.values())}

    def base_features(self, key: str) -> Features | None:
        """The features of a segment without stress or tone; None if there is no such segment."""
        if key in self.table:
            return self.table[key]
        if not key or not key.replace("\u200c", "").replace("\u200d", "").isprintable():
            return None
        if self.name == "letters":
            return {"syllabic": _looks_syllabic(key)} if key[0].isalpha() else {}
        for core, marks in (chart.peel(key), chart.spelling_of(key)):
            if core in self.table and all(self._means_something(mark) for mark in marks):
                return decorated(self.table[core], marks)
        pieces = chart.parts(key)
        if self.name == "ipa" or (self.name == "english" and len(pieces) > 1 and all(map(self.base_features, pieces))):
            return chart.composed(key)
        return None

    @cached_property
    def diacritics(self) -> str:
        """The diacritics that mean something here: with a user's table, those whose features it has."""
        return "".join(filter(self._means_something, DIACRITICS))

    def _means_something(self, mark: str) -> bool:
        return self.phonetic or MARKS[mark].adds.keys() <= self._tabled

    def _declare(self, line: SegmentDeclaration) -> None:
        stated: dict[str, int | None] = {}
        for term in line.features.terms if line.features else ():
            if isinstance(term, Value) and self.phonetic and term.low and long_name(term.feature) in BUNDLES:
                stated |= BUNDLES[long_name(term.feature)]
            elif isinstance(term, Value):
                stated[long_name(term.feature)] = None if term == unspecified(term.feature) else term.low
        for symbol in line.symbols:
            key = self.key(symbol)
            features = self.base_features(self.key(line.like or symbol))
            if self.name == "custom" and not line.like and key not in self.table:
                features = {}
            if features is None and (line.like or not line.features):
                error = unknown(line.like or symbol, self.name)
                hint = f"Give its features, as in `segment {symbol} [+syllabic]` or `segment {symbol} = a [+long]`."
                raise WugsmithError(error.cause, hint=hint)
            self.table[key] = {name: v for name, v in {**(features or {}), **stated}.items() if v is not None}
            self.spellings[key] = unicodedata.normalize("NFC", symbol)
            self._tabled |= self.table[key].keys()
            self.aliases.pop(key, None)
            like = self.key(line.like or symbol)
            if like != key and not stated and like not in self.aliases:
                self.aliases[key] = like
            elif like != key or stated or not self.phonetic:
                self.redefined.add(key)


def _looks_syllabic(symbol: str) -> int:
    letter = unicodedata.normalize("NFD", symbol.lstrip(STRESSES) or symbol)[0].lower()
    return int(letter in _VOWEL_LETTERS and symbol[0].lower() not in "йў")
