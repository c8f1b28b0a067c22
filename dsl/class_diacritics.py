"""Marks on a class, as in `ˈVː` and `Cʰ`. Each is short for a matrix, and means what it does on a literal segment."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from wugsmith.dsl.mistakes import mistake
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.patterns import (
    MINUS,
    PLUS,
    Boundary,
    Class,
    Element,
    Matrix,
    Member,
    Null,
    Pattern,
    Segment,
    Set,
    Value,
    head,
)
from wugsmith.engine.rules.correspondence import is_mark, is_marked, sources, uncaptured
from wugsmith.engine.rules.mentions import suprasegmental_of
from wugsmith.engine.sounds.diacritics import DIACRITICS, HOLDER, LONG, NASAL, PREFIXES, TWINS, feature_of, mark_of
from wugsmith.engine.sounds.features import long_name
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.suprasegmentals import PRIMARY, SECONDARY, STRESSES, TONE_LETTERS, TONE_MARKS, Phone

_TONE = re.compile(f"[{''.join(TONE_MARKS)}]+|[{TONE_LETTERS}].*")


class Marks(NamedTuple):
    before: str
    after: str


def mark_values(inventory: Inventory, before: str, after: str, on_vowel: bool) -> tuple[Value, ...]:
    """The terms that marks on either side of a class stand for."""
    stated = _stated_before(inventory, before) | _stated_after(after, on_vowel)
    return tuple(Value(name, value, value) for name, value in stated.items())


def _stated_before(inventory: Inventory, marks: str) -> dict[str, int]:
    stated = {}
    for mark in marks:
        if mark in STRESSES:
            stated["stress"] = PLUS
            if mark != PRIMARY or "stress" in inventory.suprasegmentals:  # a table's own may be of one kind
                stated["primary"] = PLUS if mark == PRIMARY else MINUS
        elif mark in PREFIXES:
            stated[mark + HOLDER] = PLUS
    return stated


def _stated_after(marks: str, on_vowel: bool) -> dict[str, int]:
    stated = {}
    marks = unicodedata.normalize("NFD", marks).replace(":", LONG).translate(str.maketrans(TWINS))
    for mark in _TONE.sub("", marks):
        if mark not in DIACRITICS:
            raise mistake(f"U+{ord(mark):04X} can't go on a class or a copy", 1, "Use a matrix, as in [V, +long].")
        if mark == LONG:
            stated["long"] = PLUS
        elif mark == NASAL and on_vowel:
            stated["nasal"] = PLUS
        else:
            stated[feature_of(mark)] = PLUS
    if tone := "".join(_TONE.findall(marks)):
        phone = Phone("", tone=tone)
        if phone.tone_letters:
            stated[feature_of(phone.tone_letters)] = PLUS
        else:
            stated["tone"] = phone.pitch
    return stated


def shedding(inventory: Inventory, target: Pattern, change: Pattern, typed: Iterable[Element]) -> Pattern:
    """The change, with the marks spelt out that a class drops by lacking them, as in `ˈVː -> ˈV` and `Cʰ -> C h`.

    `typed` are the elements of the change that were typed as a class with marks. Stress and tone are the syllable's,
    so they are dropped only by a change that adds nothing, or that writes them elsewhere.
    """
    if not any(is_marked(uncaptured(element)) for element in target):
        return change
    originals, typed = _originals(inventory, target, change), set(typed)
    protected: set[str] = set()
    if not _adds_nothing(target, change, originals):
        protected = {"stress", "tone"}.difference(*(_kinds(inventory, element) for element in change))
    shed = list(change)
    for index, old in originals.items():
        new = change[index]
        if is_marked(old) and (isinstance(new, Class | Set) or new in typed):
            kept = protected.union(_kinds(inventory, new))
            shed[index] = _with_minuses(new, [kind for kind in _kinds(inventory, old) if kind not in kept])
    return tuple(shed)


def _originals(inventory: Inventory, target: Pattern, change: Pattern) -> dict[int, Element]:
    """By its index in the change, the target's element for each one that repeats its class."""
    paired = {index: uncaptured(target[source]) for index, source in sources(inventory, target, change).items()}
    return {index: old for index, old in paired.items() if head(old) == head(change[index])}


def _adds_nothing(target: Pattern, change: Pattern, originals: dict[int, Element]) -> bool:
    sounds = [index for index, element in enumerate(change) if not isinstance(element, Boundary | Null)]
    return len(sounds) <= len(target) and all(
        index in originals and set(_values(change[index])) <= set(_values(originals[index])) for index in sounds
    )


def _with_minuses(element: Element, features: list[str]) -> Element:
    if not features:
        return element
    minuses = tuple(Value(feature, MINUS, MINUS) for feature in features)
    if isinstance(element, Matrix):
        return Matrix(element.terms + minuses)
    assert isinstance(element, Segment | Class | Set)  # it has the head of a marked matrix
    return Matrix((Member(element), *minuses))


def _values(element: Element) -> list[Value]:
    return [term for term in element.terms if isinstance(term, Value)] if isinstance(element, Matrix) else []


def _kinds(inventory: Inventory, element: Element) -> list[str]:
    """The features that an element states, with every feature of stress or of tone as one."""
    kinds = (suprasegmental_of(inventory, term) or long_name(term.feature) for term in _values(element))
    return list(dict.fromkeys(kinds))


def typed_marks(inventory: Inventory, matrix: Matrix) -> Marks | None:
    """The marks before and after a class that give this matrix, if it has a kind of stress or a diacritic in it."""
    values = _values(matrix)
    named = head(matrix)
    if not isinstance(named, Class | Set) or not is_marked(matrix):
        return None
    if not any(term.feature == "primary" or mark_of(term.feature) for term in values):
        return None
    before = after = ""
    for mark in filter(None, map(_mark, values)):
        if mark[0] in STRESSES or mark.endswith(HOLDER):
            before += mark[0]
        else:
            after += mark
    reads_back = mark_values(inventory, before, after, on_vowel=named == Class("V")) == tuple(values)
    return Marks(before, after) if reads_back else None


def unshed(inventory: Inventory, target: Pattern, change: Pattern) -> Pattern | None:
    """The change as it would be typed with marks; None if only its matrices can say what it means."""

    def with_marks(pattern: Iterable[Element]) -> list[Element]:
        return [element for element in pattern if isinstance(element, Matrix) and typed_marks(inventory, element)]

    candidates = [change]
    if with_marks(map(uncaptured, target)):
        candidates.insert(0, tuple(map(_without_minuses, change)))
    for typed in candidates:
        with suppress(WugsmithError):  # `Cʲ -> V` would be refused, so it is no way to type `Cʲ -> [V, -nasal]`
            if shedding(inventory, target, typed, with_marks(typed)) == change:
                return typed
    return None


def _without_minuses(element: Element) -> Element:
    if not isinstance(element, Matrix) or not isinstance(head(element), Class | Set):
        return element
    terms = [term for term in element.terms if not isinstance(term, Value) or is_mark(term)]
    return Matrix(tuple(terms)) if len(terms) > 1 else head(element)


def _mark(term: Value) -> str:
    if term.feature == "primary":
        return PRIMARY if term.low else SECONDARY
    if term.feature == "tone":
        return Phone("").pitched(term.low).tone
    return mark_of(term.feature) or {"long": LONG, "nasal": NASAL}.get(term.feature, "")
