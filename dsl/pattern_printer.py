"""Patterns to text that reads back as the same patterns."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import assert_never

from wugsmith.dsl.class_diacritics import typed_marks
from wugsmith.dsl.letter_runs import SIGMA, class_finder, feature_word, slipped_name, syllable_sign
from wugsmith.dsl.quoting import quoted
from wugsmith.engine.patterns import (
    ANY_TONE,
    MINUS,
    MOST_PATTERNS,
    PLUS,
    STRETCH,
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
    head,
    unspecified,
)
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.features import BUNDLES, LONG_NAMES, TONES, long_name
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.joiner import Joiner
from wugsmith.engine.sounds.orthography import is_letter, shown
from wugsmith.engine.sounds.suprasegmentals import STRESSES, WORD_ACCENTS
from wugsmith.engine.wording import sign

_SYNTAX = re.compile(r"""[\s{}()\[\],;:|/_#+.…*$=@%'"‘“∅Ø→⟶>\-−–0-9₀-₉]|[A-Z][a-z][A-Za-z]""")
_TONE_NAMES = {pitch: name for name, pitch in TONES.items()}
_LIKE_A_VARIABLE = re.compile("[α-ν].")


class PatternPrinter:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.joiner = Joiner(inventory)
        self.classes = class_finder(inventory.classes)
        self.sigma = syllable_sign(inventory)
        self.pattern, self.element = lru_cache(MOST_PATTERNS)(self._pattern), lru_cache(MOST_PATTERNS)(self._element)

    def bracketed(self, element: Element) -> str:
        """As `element`, but a matrix stays one even if marks on a class could say it."""
        return self._matrix(element) if isinstance(element, Matrix) else self.element(element)

    def _pattern(self, pattern: Pattern) -> str:
        parts: list[str] = []
        for is_literal, elements in groupby(pattern, lambda element: isinstance(element, Segment)):
            if is_literal:
                parts += self._literals([element.text for element in elements if isinstance(element, Segment)])
            else:
                parts += map(self.element, elements)
        return " ".join(parts) or "∅"

    def _literals(self, segments: list[str]) -> list[str]:
        """Segments run together, with a break wherever two would be read as one."""
        if is_letter(segments[0]):
            return [self._literal("".join(map(shown, segments)))]
        runs = [segments[:1]]
        for previous, segment in pairwise(segments):
            if self.joiner.fuses(previous, segment):
                runs.append([])
            runs[-1].append(segment)
        return [self._literal(self.joiner.joined(run)) for run in runs]

    def _literal(self, text: str) -> str:
        if _SYNTAX.search(text) or self._looks_named(text) or self._looks_stray(text):
            return quoted(text, '"' if "'" in text else "'")
        return text

    def _looks_named(self, text: str) -> bool:
        """Whether the letters would be taken for a class, or for a slip for one."""
        if self.classes.search(unicodedata.normalize("NFD", text)) or slipped_name(text, self.inventory.classes):
            return True
        return self.inventory.phonetic and feature_word(text) is not None

    def _looks_stray(self, text: str) -> bool:
        if is_combining(text[0]):
            return True
        return self.inventory.name != "letters" and (text[0] in WORD_ACCENTS or chart.is_stray(text))

    def _element(self, element: Element) -> str:
        match element:
            case Segment(text):
                return self._literal(shown(text))
            case Class(name):
                return name
            case Boundary() | Null():
                return str(element.value)
            case Matrix():
                if marks := typed_marks(self.inventory, element):
                    return marks.before + self.element(head(element)) + marks.after
                return self._matrix(element)
            case Set(members):
                return f"{{{', '.join(map(self.pattern, members))}}}"
            case Copy(number, change):
                return f"${number}{self._matrix(change) if change else ''}"
            case Capture(inner, number):
                return f"{self.element(inner)}={number}"
            case Repeat():
                return self._repeat(element)
            case Syllable():
                return self._syllable(element)
            case _:
                assert_never(element)

    def _syllable(self, syllable: Syllable) -> str:
        terms = syllable.nucleus.terms
        if syllable.heavy is None and not terms:
            return self.sigma
        marks = typed_marks(self.inventory, Matrix((Member(Class("V")), *terms)))
        if syllable.heavy is None and self.sigma == SIGMA and marks and set(marks.before) <= set(STRESSES):
            return marks.before + self.sigma + marks.after
        weight = [] if syllable.heavy is None else [self._weight(syllable.heavy)]
        return f"[{', '.join([self.sigma, *weight, *map(self._term, terms)])}]"

    def _weight(self, heavy: bool) -> str:
        """In the word that is no feature of the grammar's own."""
        return sign(not heavy) + "light" if "heavy" in self.inventory.names else sign(heavy) + "heavy"

    def _repeat(self, repeat: Repeat) -> str:
        if repeat == STRETCH:
            return "..."
        text = self.pattern(repeat.pattern)
        if (repeat.least, repeat.most) == (0, 1):
            return f"({text})"
        lone = repeat.pattern[0] if len(repeat.pattern) == 1 else None
        if not isinstance(lone, Segment | Class | Matrix | Set | Syllable):
            text = f"({text})"
        if (repeat.least, repeat.most) == (0, None):
            return f"{text}0" if isinstance(lone, Class) or lone == Syllable() else f"{text}*"
        if repeat.least == repeat.most:
            return f"{text}{{{repeat.least}}}"
        return f"{text}{{{repeat.least},{repeat.most or ''}}}"

    def _matrix(self, matrix: Matrix) -> str:
        return f"[{', '.join(map(self._term, matrix.terms))}]"

    def _term(self, term: Value | Variable | Member) -> str:
        match term:
            case Value():
                return self._value(term)
            case Variable(name, feature, opposite):
                return f"-{name}{feature}" if opposite else f"{name}{feature}"
            case Member(member, negated):
                return f"-{self._member(member)}" if negated else self._member(member)
            case _:
                assert_never(term)

    def _member(self, member: Segment | Class | Set) -> str:
        """In a matrix, a segment is quoted if it would be read as a feature or a variable."""
        text = self.element(member)
        if member != Segment(text):
            return text
        name = long_name(text)
        if name in self.inventory.names or name in LONG_NAMES or _LIKE_A_VARIABLE.match(text):
            return quoted(text, "'")
        return text

    def _value(self, term: Value) -> str:
        name, low, high = term
        feature = long_name(name)
        if term == unspecified(name):
            return f"0{name}"
        if feature == "tone" and (term == ANY_TONE or high == MINUS):
            return sign(low) + name
        if low != high:
            return f"{name}={low}..{high}"
        if low in (MINUS, PLUS) and feature not in self.inventory.scalar:
            is_bundle = feature in BUNDLES and feature not in self.inventory.names
            return name if is_bundle and low == PLUS else sign(low) + name
        return f"{name}={_TONE_NAMES.get(low, low)}" if feature == "tone" else f"{name}={low}"


@cache
def is_combining(letter: str) -> bool:
    return unicodedata.category(letter).startswith("M")
