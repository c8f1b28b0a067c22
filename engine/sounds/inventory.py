"""The classes that a grammar's segments fall into, and whether a segment is in one."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache, wraps
from itertools import chain, repeat
from typing import Any, TypeVar, assert_never, cast

from wugsmith.engine.grammar import (
    ClassDeclaration,
    FeatureDeclaration,
    Grammar,
    InventoryDeclaration,
    Macron,
    Phonemes,
    SegmentDeclaration,
)
from wugsmith.engine.patterns import (
    MINUS,
    MOST_PATTERNS,
    PLUS,
    Boundary,
    Capture,
    Class,
    Copy,
    Element,
    Matrix,
    Member,
    Null,
    Pattern,
    Repeat,
    Segment,
    Set,
    Syllable,
    Value,
    Variable,
    unspecified,
    walk,
)
from wugsmith.engine.sounds.diacritics import MARKS, mark_of
from wugsmith.engine.sounds.features import long_name
from wugsmith.engine.sounds.orthography import is_letter, shown
from wugsmith.engine.sounds.segments import Segments
from wugsmith.engine.sounds.suprasegmentals import TONE_BARS, TONELESS

INVENTORIES = ("ipa", "english", "letters", "custom")
_VOWEL = Class("V")
_DECLARATIONS = (InventoryDeclaration, Macron, SegmentDeclaration, FeatureDeclaration, Phonemes, ClassDeclaration)
_MOST_RECENT = 16  # inventories that are kept. Reading one grammar makes up to four.
_MOST_ANSWERS = 1 << 15  # that each keeps for `remembered` functions

F = TypeVar("F", bound=Callable[..., Any])


class Inventory(Segments):
    """A grammar's segments, with its classes."""

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self.classes = _classes(grammar)
        self.is_vowel = cache(self._is_vowel)
        self.is_single = lru_cache(MOST_PATTERNS)(self._is_single)
        self.is_syllables = lru_cache(MOST_PATTERNS)(self._is_syllables)
        self._expansion = lru_cache(MOST_PATTERNS)(self._new_expansion)
        self.has_value = cache(self._has_value)
        self._answer = lru_cache(_MOST_ANSWERS)(lambda function, *arguments: function(self, *arguments))

    @staticmethod
    def of(grammar: Grammar) -> "Inventory":
        """The same one for grammars that declare the same, so what it has worked out serves them all."""
        return _declared(Grammar(tuple(line for kind in _DECLARATIONS for line in grammar.every(kind))))

    def _is_vowel(self, segment: str) -> bool:
        return self.matches(_VOWEL, segment)

    # What an element is made of

    def _is_single(self, element: Element) -> bool:
        """Whether the element always matches exactly one segment."""
        match element:
            case Segment() | Matrix():
                return True
            case Class(name):
                return self.is_single(self.classes[name])
            case Set(members):
                return all(len(member) == 1 and self.is_single(member[0]) for member in members)
            case Repeat() | Capture() | Copy() | Syllable() | Boundary() | Null():
                return False
            case _:
                assert_never(element)

    def _is_syllables(self, element: Element) -> bool:
        """Whether all that the element matches is whole syllables."""
        match element:
            case Syllable():
                return True
            case Class(name):
                return self.is_syllables(self.classes[name])
            case Capture(inner):
                return self.is_syllables(inner)
            case Set(members):
                return self._are_syllables(sum(members, ()))
            case Repeat(pattern):
                return self._are_syllables(pattern)
            case Segment() | Matrix() | Copy() | Boundary() | Null():
                return False
            case _:
                assert_never(element)

    def _are_syllables(self, pattern: Pattern) -> bool:
        sounds = [element for element in pattern if not isinstance(element, Boundary)]
        return bool(sounds) and all(map(self.is_syllables, sounds))

    def listed(self, element: Element) -> list[Pattern] | None:
        """The members of a set, or of a class declared as one, in order; None for any other element."""
        match element:
            case Class(name):
                return self.listed(self.classes[name])
            case Set(members):
                flattened: list[Pattern] = []
                for member in members:
                    nested = self.listed(member[0]) if len(member) == 1 else None
                    flattened += nested or [member]
                return flattened
            case Segment() | Matrix() | Repeat() | Capture() | Copy() | Syllable() | Boundary() | Null():
                return None
            case _:
                assert_never(element)

    def expanded(self, pattern: Pattern, but: tuple[str, ...] = ()) -> Iterator[Element]:
        """Every element of a pattern, and of the classes that it names."""
        return chain.from_iterable(map(self._expansion, pattern, repeat(but)))

    def _new_expansion(self, outer: Element, but: tuple[str, ...]) -> Pattern:
        found: list[Element] = []
        for element in walk((outer,)):
            found.append(element)
            if isinstance(element, Class) and element.name not in but:
                found += self._expansion(self.classes[element.name], but)
        return tuple(found)

    # What it matches

    def matches(self, element: Element, segment: str) -> bool:
        """Whether a one-segment element matches, its variables aside."""
        match element:
            case Segment(text):
                return self._matches_literal(text, segment)
            case Class(name):
                return self.matches(self.classes[name], segment)
            case Set(members):
                return any(len(member) == 1 and self.matches(member[0], segment) for member in members)
            case Matrix(terms):
                return all(map(self._holds, terms, repeat(segment), repeat(element)))
            case Repeat() | Capture() | Copy() | Syllable() | Boundary() | Null():
                return False
            case _:
                assert_never(element)

    def _matches_literal(self, literal: str, segment: str) -> bool:
        """A literal that has no stress, or no tone, matches with any. One matches a letter that looks like it."""
        if is_letter(segment) and not is_letter(literal):
            return self.identity(literal) == self.identity(shown(segment))
        asked, found = self.identity(literal), self.identity(segment)
        return asked.key == found.key and asked.stress in ("", found.stress) and asked.pitch in (TONELESS, found.pitch)

    def _holds(self, term: Value | Variable | Member, segment: str, matrix: Matrix) -> bool:
        match term:
            case Value():
                return self.has_value(segment, term)
            case Variable():
                return self.has_setting(segment, term.feature)
            case Member():
                if term.negated:
                    return not self.matches(term.of, segment)
                return self.matches(term.of, segment) or self._matches_bare(term.of, segment, matrix)
            case _:
                assert_never(term)

    def _has_value(self, segment: str, term: Value) -> bool:
        name = long_name(term.feature)
        value = self.value(segment, name)
        if value is not None:
            return term.low <= value <= term.high  # which the empty range of an unspecified one never is
        if term == unspecified(term.feature):
            return True
        bundle = self.bundle(name)
        return bundle is not None and self.has_bundle(segment, name, bundle) == bool(term.low)

    def _matches_bare(self, element: Element, segment: str, matrix: Matrix) -> bool:
        """The class of `[Stop, +◌ʰ]` or `[V, +long]` needn't list its members with the diacritic that is asked for."""
        key = self._without_asked_marks(self.identity(segment).key, matrix)
        if key is None:
            return False
        bare = self.phone(segment)._replace(base=key)
        if not self.takes_accent(key):  # t̩̀ keeps its tone as t˨, since t̀ is no segment
            bare = bare.pitched(bare.pitch, like=TONE_BARS)
        return self.matches(element, str(bare))

    def _without_asked_marks(self, key: str, matrix: Matrix) -> str | None:
        """The segment less the diacritics that the matrix asks for; None if that is no other segment."""
        spelling = self.anatomy.spelling(key)
        if not spelling.marks:
            return None
        asked = {long_name(term.feature): term.low for term in matrix.terms if isinstance(term, Value)}
        bare = spelling.less(mark for mark in spelling.marks if MARKS[mark].adds.items() <= asked.items()).key
        for name, value in asked.items():
            if value and (mark := mark_of(name)) and mark in MARKS:
                bare = self.anatomy.without(bare, mark)
        return bare if bare != spelling.key and self.base_features(bare) is not None else None


def remembered(function: F) -> F:
    """For a function of an inventory and more. The inventory keeps the answers, so they don't keep it alive."""

    @wraps(function)
    def recall(inventory: Inventory, *arguments: Any) -> Any:
        return inventory._answer(function, *arguments)

    return cast(F, recall)


@lru_cache(_MOST_RECENT)
def _declared(declarations: Grammar) -> Inventory:
    return Inventory(declarations)


def _classes(grammar: Grammar) -> dict[str, Element]:
    """The declared classes, with `C` and `V`. Where the grammar lists its vowels, `C` is every other segment."""
    declared = {line.name: line.element for line in grammar.every(ClassDeclaration)}
    built_in: dict[str, Element] = {
        "C": Matrix((Value("syllabic", MINUS, MINUS),)),
        "V": Matrix((Value("syllabic", PLUS, PLUS),)),
    }
    if "V" in declared and not any(isinstance(element, Class) for element in walk((declared["V"],))):
        built_in["C"] = Matrix((Value("syllabic", MINUS, PLUS), Member(_VOWEL, negated=True)))
    return built_in | declared
