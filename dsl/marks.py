"""Marks on a class, as in `ˈVː` and `Cʰ`. Each is short for a matrix, and means what it does on a literal segment."""

import re
import unicodedata
from collections.abc import Collection

from wugsmith.dsl.mistakes import mistake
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


def mark_values(inventory: Inventory, before: str, after: str, on_vowel: bool) -> tuple[Value, ...]:
    """The terms that marks on either side of a class stand for."""
    stated: dict[str, int] = {}
    for mark in before:
        if mark in STRESSES:
            stated["stress"] = PLUS
            if mark != PRIMARY or "stress" in inventory.suprasegmentals:  # a table's own may be of one kind
                stated["primary"] = int(mark == PRIMARY)
        elif mark in PREFIXES:
            stated[mark + HOLDER] = PLUS
    after = unicodedata.normalize("NFD", after).replace(":", LONG).translate(str.maketrans(TWINS))
    for mark in _TONE.sub("", after):
        if mark not in DIACRITICS:
            raise mistake(f"U+{ord(mark):04X} can't go on a class or a copy", 1, "Use a matrix, as in [V, +long].")
        stated["long" if mark == LONG else "nasal" if mark == NASAL and on_vowel else feature_of(mark)] = PLUS
    if tone := "".join(_TONE.findall(after)):
        phone = Phone("", tone=tone)
        stated |= {feature_of(phone.tone_letters): PLUS} if phone.tone_letters else {"tone": phone.pitch}
    return tuple(Value(name, value, value) for name, value in stated.items())


def shedding(inventory: Inventory, target: Pattern, change: Pattern, typed: Collection[Element]) -> Pattern:
    """The change, with the marks spelt out that a class drops by lacking them, as in `ˈVː -> ˈV` and `Cʰ -> C h`.

    `typed` are the elements of the change that were typed as a class with marks. Stress and tone are the syllable's,
    so they are dropped only by a change that adds nothing, or that writes them elsewhere.
    """
    if not any(is_marked(uncaptured(element)) for element in target):
        return change
    pairs = {j: uncaptured(target[i]) for j, i in sources(inventory, target, change).items()}
    same = {j: old for j, old in pairs.items() if head(old) == head(change[j])}
    written = {_kind(inventory, term) for element in change for term in _values(element)}
    sounds = [j for j, element in enumerate(change) if not isinstance(element, Boundary | Null)]
    adds_nothing = all(j in same and set(_values(change[j])) <= set(_values(same[j])) for j in sounds)
    adds_nothing &= len(sounds) <= len(target)
    shed = list(change)
    for j, old in same.items():
        new = change[j]
        if is_marked(old) and (isinstance(new, Class | Set) or new in typed):
            lost = dict.fromkeys(_kind(inventory, term) for term in _values(old))
            kept = {_kind(inventory, term) for term in _values(new)}
            kept |= set() if adds_nothing else {"stress", "tone"} - written
            if dropped := [Value(name, MINUS, MINUS) for name in lost if name not in kept]:
                shed[j] = Matrix((*(new.terms if isinstance(new, Matrix) else [Member(new)]), *dropped))  # type: ignore[arg-type]
    return tuple(shed)


def _values(element: Element) -> list[Value]:
    return [term for term in element.terms if isinstance(term, Value)] if isinstance(element, Matrix) else []


def _kind(inventory: Inventory, term: Value) -> str:
    return suprasegmental_of(inventory, term) or long_name(term.feature)


def typed_marks(inventory: Inventory, matrix: Matrix) -> tuple[str, str] | None:
    """The marks before and after a class that give this matrix, if it has a kind of stress or a diacritic in it."""
    values = _values(matrix)
    named = head(matrix)
    if not isinstance(named, Class | Set) or not is_marked(matrix):
        return None
    if not any(term.feature == "primary" or mark_of(term.feature) for term in values):
        return None
    marks = [_mark(term) for term in values]
    before = "".join(mark[0] for mark in marks if mark and (mark[0] in STRESSES or mark.endswith(HOLDER)))
    after = "".join(mark for mark in marks if mark and mark[0] not in STRESSES and not mark.endswith(HOLDER))
    return (before, after) if mark_values(inventory, before, after, named == Class("V")) == tuple(values) else None


def unshed(inventory: Inventory, target: Pattern, change: Pattern) -> Pattern | None:
    """The change as it would be typed with marks; None if only its matrices can say what it means."""
    bare = tuple(map(_without_minuses, change))
    is_typed = any(isinstance(one, Matrix) and typed_marks(inventory, one) for one in map(uncaptured, target))
    for typed in (bare, change) if is_typed else (change,):
        with_marks = [one for one in typed if isinstance(one, Matrix) and typed_marks(inventory, one)]
        if shedding(inventory, target, typed, with_marks) == change:
            return typed
    return None


def _without_minuses(element: Element) -> Element:
    if not isinstance(element, Matrix) or not isinstance(head(element), Class | Set):
        return element
    terms = [one for one in element.terms if not isinstance(one, Value) or is_mark(one)]
    return Matrix(tuple(terms)) if len(terms) > 1 else head(element)


def _mark(term: Value) -> str:
    if term.feature == "primary":
        return PRIMARY if term.low else SECONDARY
    if term.feature == "tone":
        return Phone("").pitched(term.low).tone
    return mark_of(term.feature) or {"long": LONG, "nasal": NASAL}.get(term.feature, "")
