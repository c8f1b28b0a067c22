"""What a rewrite says about the boundaries in and around its target, as the flags of an edit."""

from functools import lru_cache
from typing import NamedTuple

from wugsmith.engine.batch.edits import (
    AFTER,
    BEFORE,
    CLOSES,
    DIVIDES,
    ENDS_FOOT,
    JOINS,
    OPENS,
    STARTS_FOOT,
    STARTS_WORD,
    WITHIN,
)
from wugsmith.engine.grammar import Environment
from wugsmith.engine.patterns import MOST_PATTERNS, Boundary, Capture, Copy, Element, Null, Pattern


class _Dots(NamedTuple):
    """For each dot of a pattern, how many sounds stand before it and after it."""

    before: list[int]
    after: list[int]


def erased_pluses(target: Pattern, change: Pattern) -> int:
    """Where the rewrite erases morpheme boundaries. What is inserted after one takes that boundary with it."""
    if not target:
        return BEFORE if change[:1] == (Boundary.MORPHEME,) else 0
    erased = WITHIN if Boundary.MORPHEME in target else 0
    if target[0] is Boundary.MORPHEME:
        erased |= BEFORE
    if target[-1] is Boundary.MORPHEME:
        erased |= AFTER
    return erased


def effect_on_dots(target: Pattern, change: Pattern, environments: tuple[Environment, ...]) -> int:
    """A dot that only frames the target, as in `d . -> t`, stays."""
    old, new = _dots(target), _dots(change)
    if not target:
        side = DIVIDES if new.before else _side_of_insertion(environments)
        starts_word = any(left and left[-1] in (Boundary.WORD, Boundary.PHRASE) for left, _ in environments)
        return side | STARTS_WORD if starts_word else side
    if old.before == new.before or old.after == new.after:
        return 0
    is_about_dots = bool(new.before) or undotted(target) == undotted(change)
    has_sounds = any(not isinstance(element, Boundary | Null) for element in target)
    effect = JOINS if is_about_dots else 0
    if any(before and after for before, after in zip(old.before, old.after, strict=True)):
        effect |= WITHIN
    if is_about_dots or not has_sounds:
        effect |= (BEFORE if 0 in old.before else 0) | (AFTER if 0 in old.after else 0)
    if len(new.before) > len(old.before):
        effect |= DIVIDES
    return effect


def undotted(pattern: Pattern) -> list[Element]:
    """The pattern's sounds, with each numbered one under its number, as is its copy."""
    sounds = (element for element in pattern if element is not Boundary.SYLLABLE and element is not Null.NULL)
    return [Copy(sound.number) if isinstance(sound, Capture) else sound for sound in sounds]


def _side_of_insertion(environments: tuple[Environment, ...]) -> int:
    if any(left[-1:] == (Boundary.SYLLABLE,) for left, _ in environments):
        return OPENS
    if any(right[:1] == (Boundary.SYLLABLE,) for _, right in environments):
        return CLOSES
    if any(left[-1:] == (Boundary.FOOT_START,) for left, _ in environments):
        return STARTS_FOOT
    if any(right[:1] == (Boundary.FOOT_END,) for _, right in environments):
        return ENDS_FOOT
    return 0


@lru_cache(MOST_PATTERNS)
def _dots(pattern: Pattern) -> _Dots:
    before, sounds = [], 0
    for element in pattern:
        if element is Boundary.SYLLABLE:
            before.append(sounds)
        elif not isinstance(element, Boundary | Null):
            sounds += 1
    return _Dots(before, [sounds - count for count in before])
