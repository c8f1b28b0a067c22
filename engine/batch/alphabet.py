"""The numbers that stand for segments in a batch, and tables indexed by them."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import Flag, auto
from functools import cache, reduce
from hashlib import blake2b
from itertools import compress
from operator import and_
from typing import Any, NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, tabulate, where
from wugsmith.engine.batch.codes import NARROW_SYMBOLS, SHIFT, among, symbols_of
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.patterns import Element, Matrix, Segment, Value
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.orthography import is_letter, shown
from wugsmith.engine.sounds.suprasegmentals import FLOATING_TONES, STAR

NO_MORPHEME = 0
WORD_DIVIDER = "#"  # between two words of a phrase
_FEW_CODES = 1000  # for so many, a look-up is the quickest way to find any symbols


class Past(Flag):
    """What a segment remembers for the @derived rules."""

    NONE = 0
    CHANGED = auto()
    CHANGED_EARLIER = auto()  # on a cycle that is over
    ENCLOSED = auto()  # the gap before it lay within a cycle that is over


class Member(NamedTuple):
    """What a member of a compound brings to the choice of rules. Its affixes share it."""

    marks: frozenset[tuple[str, bool]]
    tags: frozenset[str]
    cell: str | None  # only where stems have tags, which are asked for together with the cell's


class Morpheme(NamedTuple):
    """What a segment remembers of where it came from."""

    member: Member | None = None  # in a compound
    stem: int = 0  # for a gloss, which of its word's stems it is, from 0 ...
    affix: int | None = None  # ... unless the rule at this position of the schedule added it


class Table:
    """A property of segments, as an array that grows with the alphabet."""

    def __init__(
        self,
        alphabet: "Alphabet",
        of: Callable[[str], Any],
        other: Any = False,
        dtype: Any = bool,
        keys: list[str] | None = None,
        also: Sequence[int] = (),
    ) -> None:
        """`other` is the value for a symbol that is no segment.

        With `keys`, only the spellings of those segments can have the property. The symbols in `also`, a list that
        grows with the alphabet, have it whatever they are.
        """
        self.alphabet, self.of, self.other, self.dtype, self.keys = alphabet, of, other, dtype, keys
        self.also, self.array = also, np.zeros(0, dtype)
        self.holders: list[int] = []  # the symbols that have the property

    def __call__(self, codes: Ints) -> Ints:
        self._catch_up()
        return self.array.take(codes >> SHIFT)

    def positions(self, codes: Ints) -> Ints:
        """Where the property holds."""
        return where(self.holds(symbols_of(codes, len(self.alphabet.texts))))

    def holds(self, symbols: Ints) -> Mask:
        """Whether each of these symbols has the property."""
        self._catch_up()
        if len(symbols) <= _FEW_CODES:
            return self.array.take(symbols).astype(bool, copy=False)
        return among(symbols, self.holders, len(self.array))

    def count(self) -> int:
        """How many of the symbols met so far have the property."""
        self._catch_up()
        return len(self.holders)

    def ever(self) -> bool:
        """Whether any segment met so far has the property."""
        self._catch_up()
        return bool(self.holders)

    def _catch_up(self) -> None:
        if (known := len(self.array)) < len(self.alphabet.segments):
            values = self._values_from(known)
            self.holders += (values.nonzero()[0] + known).tolist()
            self.array = np.concatenate([self.array, values])

    def _values_from(self, known: int) -> Ints:
        """For the symbols from this one on."""
        segments = self.alphabet.segments
        new: Iterable[int] = range(known, len(segments))
        if self.keys is not None:
            new = (symbol for key in self.keys for symbol in self.alphabet.spellings.get(key, ()) if symbol >= known)
        values = np.full(len(segments) - known, self.other, self.dtype)
        for symbol in new:
            if (segment := segments[symbol]) is not None:
                values[symbol - known] = self.of(segment)
        for symbol in self.also:
            if symbol >= known:
                values[symbol - known] = True
        return values


class _MatrixTable(Table):
    """The segments that match a matrix. Each of its values has a table, which the matrices of a long cascade share."""

    def __init__(self, alphabet: "Alphabet", matrix: Matrix, values: Sequence[Table]) -> None:
        super().__init__(alphabet, lambda segment: alphabet.inventory.matches(matrix, segment))
        self.values, self.has_other_terms = values, len(values) < len(matrix.terms)

    def _values_from(self, known: int) -> Ints:
        for table in self.values:
            table._catch_up()
        holds: Ints = reduce(and_, (table.array[known:] for table in self.values)).copy()
        if self.has_other_terms:
            holds[holds] = [self.of(segment or "") for segment in compress(self.alphabet.segments[known:], holds)]
        return holds


class Alphabet:
    """Numbers each spelling of a segment as it turns up.

    A fault is a symbol too. It matches nothing, so it rides to the end of its word's derivation, where it is reported.
    So is a divider, which is a cycle's bracket or the edge between two words of a phrase: a sign that no rule can name.
    If the alphabet `tracks_changes`, for @derived rules, a segment with a `Past` has a symbol of its own.
    So has a segment of each `Morpheme`, in a compound or for a gloss. Such twins match as the segment does.
    """

    def __init__(self, inventory: Inventory, tracks_changes: bool = False, glosses: bool = False) -> None:
        self.inventory, self.tracks_changes = inventory, tracks_changes
        self.dividers: list[int] = []
        self.past_of = [Past.NONE, Past.NONE]  # by symbol
        self._changed: list[int] = []
        self._enclosed: list[int] = []
        self.is_changed = Table(self, lambda segment: False, also=self._changed)
        self.is_enclosed = Table(self, lambda segment: False, also=self._enclosed)
        self.morphemes: list[Morpheme | None] = [None]
        self.morpheme_of = [NO_MORPHEME, NO_MORPHEME]  # by symbol, an index into those
        self.glosses = glosses  # an affix is a morpheme of its own
        self.morpheme_number = cache(self._new_morpheme)
        self.segments: list[str | None] = [None, None]
        self.texts = ["", "\n"]  # a hole, and the edge of a row
        self.faults: dict[int, WugsmithError] = {}
        self.spellings: dict[str, list[int]] = {}  # the symbols of each segment, by its key
        self._codes: dict[Hashable, int] = {}
        self.members = cache(self._members)
        self._with_value = cache(lambda term: Table(self, lambda segment: inventory.has_value(segment, term)))
        self.vowel = Table(self, inventory.is_vowel)
        self.stressed = Table(self, lambda segment: bool(inventory.phone(segment).stress))
        self.restressed = self.mapping(self._restressed)
        self.toned = Table(self, lambda segment: bool(inventory.phone(segment).tone))
        self.retoned = self.mapping(self._retoned)
        self.lettered = Table(self, lambda segment: bool(inventory.phone(segment).tone_letters))
        self.pitches = Table(self, lambda segment: inventory.phone(segment).pitch, 0, np.int64)
        self.sign = Table(self, inventory.is_sign, also=self.dividers)
        self.star = Table(self, lambda segment: shown(segment) == STAR and inventory.is_sign(segment))
        self.floating = Table(self, lambda segment: segment in FLOATING_TONES and inventory.is_sign(segment))
        self.hashes = Table(self, self._full_hash, 1, np.uint64)
        self.unstressed_hashes = Table(self, self._unstressed_hash, 1, np.uint64)
        self.base_hashes = Table(self, lambda segment: _hash(inventory.identity(segment).key), 1, np.uint64)

    @property
    def dtype(self) -> type[np.signedinteger[Any]]:
        """The narrowest integers that hold every code so far."""
        return np.int16 if len(self.segments) < NARROW_SYMBOLS else np.int32

    def code(self, segment: str) -> int:
        if segment not in self._codes:
            try:
                self.inventory.features(segment)
                symbol = self._add(segment, segment, shown(segment)) >> SHIFT
                self._list(symbol, segment)
            except WugsmithError as error:
                self._codes[segment] = self.fault(error, segment)
        return self._codes[segment]

    def mark(self, text: str) -> int:
        """The code of a stress or tone mark that stands alone."""
        return self._add(("mark", text), None, text)

    def divider(self, text: str) -> int:
        code = self._add(("divider", text), None, text)
        if code >> SHIFT not in self.dividers:
            self.dividers.append(code >> SHIFT)
        return code

    def as_changed(self, symbol: int) -> int:
        """The code of the same segment, once a rule has changed it."""
        return self.with_past(symbol, Past.CHANGED)

    def with_past(self, symbol: int, past: Past) -> int:
        if (segment := self.segments[symbol]) is None:
            return symbol << SHIFT
        return self._twin(segment, past, self.morpheme_of[symbol])

    def in_morpheme(self, symbol: int, morpheme: int) -> int:
        """The code of the same segment in another morpheme, which is given by its number."""
        if (segment := self.segments[symbol]) is None:
            return symbol << SHIFT
        return self._twin(segment, self.past_of[symbol], morpheme)

    def in_place_of(self, symbol: int, segment: str) -> int:
        """The code of a segment that is in this symbol's morpheme, and has its past."""
        code = self.code(segment)
        if self.segments[code >> SHIFT] is None:
            return code
        return self._twin(segment, self.past_of[symbol], self.morpheme_of[symbol])

    @property
    def has_morphemes(self) -> bool:
        return len(self.morphemes) > 1

    def morpheme_numbers(self, codes: Ints) -> Ints:
        return np.array(self.morpheme_of, np.int32).take(codes >> SHIFT)

    def _new_morpheme(self, morpheme: Morpheme) -> int:
        self.morphemes.append(morpheme)
        return len(self.morphemes) - 1

    def _twin(self, segment: str, past: Past, morpheme: int) -> int:
        if not past and morpheme == NO_MORPHEME:
            return self.code(segment)
        key = segment, past, morpheme
        if key not in self._codes:
            symbol = self._add(key, segment, shown(segment)) >> SHIFT
            self.morpheme_of[symbol], self.past_of[symbol] = morpheme, past
            self._list(symbol, segment)
            if Past.CHANGED in past:
                self._changed.append(symbol)
            if Past.ENCLOSED in past:
                self._enclosed.append(symbol)
        return self._codes[key]

    def _list(self, symbol: int, segment: str) -> None:
        """A letter is listed as the segment that it looks like too, since a class of segments may name it."""
        for text in (segment, shown(segment)) if is_letter(segment) else (segment,):
            self.spellings.setdefault(self.inventory.identity(text).key, []).append(symbol)

    def fault(self, error: WugsmithError, text: str = "\ufffd") -> int:
        code = self._add((error.cause, error.place, text), None, text)
        self.faults[code >> SHIFT] = error
        return code

    def mapping(self, function: Callable[..., str]) -> Callable[..., Ints]:
        """Lift a function of a segment, and of any small numbers, to arrays of codes and numbers."""

        @cache
        def image(symbol: int, *numbers: int) -> int:
            segment = self.segments[symbol]
            try:
                return symbol << SHIFT if segment is None else self.in_place_of(symbol, function(segment, *numbers))
            except WugsmithError as error:
                return self.fault(error)

        return lambda codes, *numbers: tabulate(image, codes >> SHIFT, *numbers)

    def _full_hash(self, segment: str) -> int:
        identity, own = tuple(self.inventory.identity(segment)), self.inventory.phone(segment).own
        return _hash((*identity, own) if own else identity)

    def _unstressed_hash(self, segment: str) -> int:
        key, _, tone = self.inventory.identity(segment)
        return _hash((key, "", tone))

    def _retoned(self, vowel: str, donor: int) -> str:
        phone, tone = self.inventory.phone(vowel), self.inventory.phone(self.segments[donor] or "").tone
        return vowel if phone.tone == tone else str(phone._replace(tone=tone))

    def _restressed(self, segment: str, like: int) -> str:
        phone, stress = self.inventory.phone(segment), self.inventory.phone(self.segments[like] or "").stress
        return segment if phone.stress == stress else str(phone._replace(stress=stress))

    def _members(self, element: Element) -> Table:
        if isinstance(element, Matrix) and (values := [term for term in element.terms if isinstance(term, Value)]):
            return _MatrixTable(self, element, list(map(self._with_value, values)))
        members = [member[0] for member in self.inventory.listed(element) or [(element,)] if member]
        keys = [self.inventory.identity(member.text).key for member in members if isinstance(member, Segment)]
        is_literal = len(keys) == len(members)
        return Table(self, lambda segment: self.inventory.matches(element, segment), keys=keys if is_literal else None)

    def _add(self, key: Hashable, segment: str | None, text: str) -> int:
        if key not in self._codes:
            self._codes[key] = len(self.segments) << SHIFT
            self.segments.append(segment)
            self.texts.append(text)
            self.morpheme_of.append(NO_MORPHEME)
            self.past_of.append(Past.NONE)
        return self._codes[key]


def _hash(identity: object) -> int:
    return int.from_bytes(blake2b(repr(identity).encode(), digest_size=8).digest())
