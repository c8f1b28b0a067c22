"""What a rule looks at on either side of its target."""

from enum import Enum
from typing import assert_never

from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import Pattern, Repeat


class Side(Enum):
    LEFT = "left"
    RIGHT = "right"


def contexts(rule: Rule, side: Side) -> list[Pattern]:
    """What the rule's environments ask for on one side, from the focus outwards."""
    match side:
        case Side.LEFT:
            return [left[::-1] for left, _ in rule.environments if left]
        case Side.RIGHT:
            return [right for _, right in rule.environments if right]
        case _:
            assert_never(side)


def reaches_far(rule: Rule, side: Side) -> bool:
    """Whether the rule looks past its neighbours on that side, as `V C0 _` does."""
    patterns = contexts(rule, side)
    if rule.tier:
        return bool(patterns)
    return any(isinstance(element, Repeat) for pattern in patterns for element in pattern)
