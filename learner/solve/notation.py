"""A found rule, in the notation."""

from typing import NamedTuple, assert_never

from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import (
    ANY,
    ANY_TONE,
    PLUS,
    STRETCH,
    Boundary,
    Capture,
    Class,
    Copy,
    Element,
    Matrix,
    Member,
    Pattern,
    Repeat,
    Segment,
    Set,
    Value,
    Variable,
)
from wugsmith.learner.solve.changes import Change, Kind
from wugsmith.learner.solve.classes import CODA, C, V
from wugsmith.learner.solve.rules import FoundRule
from wugsmith.learner.solve.sounds import BACK_VOWEL
from wugsmith.learner.solve.tape import Slot

_CONSONANTS, _CLUSTER = Repeat((C,)), Repeat((C,), least=1)
_PENULT = (
    Environment((), (_CONSONANTS, V, _CONSONANTS, Boundary.WORD)),
    Environment((Boundary.WORD, _CONSONANTS), (_CONSONANTS, Boundary.WORD)),
)
_VARIABLES = "αβγ"
_LIKENESSES = {
    Slot.HOMORGANIC_LEFT: ((Slot.TARGET, Slot.LEFT), "place"),
    Slot.HOMORGANIC_RIGHT: ((Slot.TARGET, Slot.RIGHT), "place"),
    Slot.HEIGHT_OF_VOWEL_LEFT: ((Slot.TARGET, Slot.VOWEL_LEFT), "high"),
}
_STRESSED, _TONED = Matrix((Member(V), Value("stress", PLUS, PLUS))), Matrix((ANY_TONE,))


class _Side(NamedTuple):
    """The slots of one side of a context."""

    first: Slot
    second: Slot
    plus: Slot
    same: Slot
    vowel: Slot
    second_vowel: Slot
    plus_among_consonants: Slot
    accent: Slot
    consonant: Slot


_LEFT = _Side(
    *(Slot.LEFT, Slot.SECOND_LEFT, Slot.PLUS_LEFT, Slot.SAME_LEFT),
    *(Slot.VOWEL_LEFT, Slot.SECOND_VOWEL_LEFT, Slot.PLUS_SINCE_VOWEL, Slot.ACCENT_LEFT, Slot.CONSONANT_SINCE_VOWEL),
)
_RIGHT = _Side(
    *(Slot.RIGHT, Slot.SECOND_RIGHT, Slot.PLUS_RIGHT, Slot.SAME_RIGHT),
    *(
        Slot.VOWEL_RIGHT,
        Slot.SECOND_VOWEL_RIGHT,
        Slot.PLUS_BEFORE_VOWEL,
        Slot.ACCENT_RIGHT,
        Slot.CONSONANT_BEFORE_VOWEL,
    ),
)


def written_rule(rule: FoundRule) -> Rule:
    change = rule.change
    filled = {slot: change.classes.elements[number] for slot, number in rule.conditions}
    _share_variables(filled, change)
    variables = tuple(map(Variable, _VARIABLES, change.agreeing))
    if change.source is not None:
        source = filled.get(change.source, change.source_class)
        filled[change.source] = _with_terms(source, variables) if variables else Capture(source, 1)
    target: Pattern = (filled.get(Slot.TARGET, ANY),) if change.width else ()
    if _LEFT.same in filled or _RIGHT.same in filled:
        target = (Capture(target[0], 1),)
    accent = _accent(change)
    left, right = _outwards(_LEFT, filled, accent)[::-1], _outwards(_RIGHT, filled, accent)
    if Slot.BACK_VOWEL_LEFT in filled:
        left = BACK_VOWEL, STRETCH
    if change.kind is Kind.METATHESIS:
        target, right = (Capture(target[0], 1), Capture(_uncaptured(right[0]), 2)), right[1:]
    environments: tuple[Environment, ...] = (Environment(left, right),) if left or right else ()
    if Slot.PLUS_EARLIER in filled:  # the boundary is after the source vowel, or before it
        lefts = (*left, Boundary.MORPHEME, _CONSONANTS), (Boundary.MORPHEME, STRETCH, *left)
        environments = tuple(Environment(left, right) for left in lefts)
    if Slot.PENULT in filled:
        environments = _PENULT
    return Rule(target, _written_change(change, variables), environments, repeat=rule.iterative)


def _share_variables(filled: dict[Slot, Element], change: Change) -> None:
    """Put a variable on each two segments that must be alike."""
    defaults = {Slot.VOWEL_LEFT: V, change.source: change.source_class}
    for comparison, (slots, feature) in _LIKENESSES.items():
        if comparison in filled:
            variable = Variable(_VARIABLES[len(change.agreeing)], feature)
            for slot in slots if change.width else (Slot.LEFT, Slot.RIGHT):
                element = filled.get(slot, defaults.get(slot, ANY))
                filled[slot] = _with_terms(C if element == CODA else element, (variable,))


def _written_change(change: Change, variables: tuple[Variable, ...]) -> Pattern:
    match change.kind:
        case Kind.DELETION:
            return ()
        case Kind.METATHESIS:
            return Copy(2), Copy(1)
        case Kind.SUBSTITUTION | Kind.INSERTION:
            if change.literal is not None:
                literal = Segment(change.classes.sounds.text(change.literal))
                return (_with_terms(literal, variables) if variables else literal,)
            return (Matrix((*change.values, *variables)),) if change.values or variables else (Copy(1),)
        case _:
            assert_never(change.kind)


def _outwards(side: _Side, filled: dict[Slot, Element], accent: Element) -> Pattern:
    """One side of the context, from the target outwards."""
    if side.accent in filled:
        return STRETCH, accent
    pattern: list[Element] = []
    if filled.keys() & {side.vowel, side.second_vowel, side.plus_among_consonants}:
        if side.plus_among_consonants in filled:
            pattern += [_CONSONANTS, Boundary.MORPHEME]
        if side.vowel in filled or side.second_vowel in filled:
            pattern += [_CLUSTER if side.consonant in filled else _CONSONANTS, filled.get(side.vowel, V)]
        if side.second_vowel in filled:
            pattern += [_CONSONANTS, filled[side.second_vowel]]
        return tuple(pattern)
    if side.consonant in filled:
        return (C,)
    if side.plus in filled:
        pattern.append(Boundary.MORPHEME)
    if side.same in filled:
        pattern.append(Copy(1))
    elif side.first in filled or side.second in filled:
        first = filled.get(side.first, ANY)
        pattern.append(C if first == CODA and side.second in filled else first)
    if side.second in filled:
        pattern.append(filled[side.second])
    return tuple(pattern)


def _accent(change: Change) -> Element:
    sounds = change.classes.sounds
    kinds = [kind for kind in (_STRESSED, _TONED) if sounds.members(kind).any()]
    return kinds[0] if len(kinds) == 1 else Set(tuple((kind,) for kind in kinds))


def _with_terms(element: Element, terms: tuple[Variable, ...]) -> Matrix:
    if isinstance(element, Matrix):
        return Matrix((*element.terms, *terms))
    assert isinstance(element, Segment | Class)
    return Matrix((Member(element), *terms))


def _uncaptured(element: Element) -> Element:
    return element.element if isinstance(element, Capture) else element
