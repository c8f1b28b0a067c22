"""A change with a context, as a rule of the notation."""

from collections.abc import Callable
from typing import Any, Literal

from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import STRETCH, Capture, Copy, Element, Pattern, Repeat, Set, segments
from wugsmith.learner.common.changes import CONSONANT, Change, Gap, Position
from wugsmith.learner.common.generalisation import AT_EDGE, Context

CLUSTER = Repeat((CONSONANT,))


class Template:
    """Writes one change in any environment. `literal` spells the target's segments."""

    def __init__(self, change: Change, literal: Callable[[str], Element]) -> None:
        self.target = target = change.target
        self._old = tuple(map(literal, target.old))
        self._ending = tuple(map(literal, target.ending))
        self._new = segments(*change.new)
        if target.has_two_parts:
            self._new += (Copy(1), *segments(*change.ending))
        left = AT_EDGE if target.position is Position.START else ()
        right = AT_EDGE if target.position is Position.END else ()
        self.anywhere = Context(left, right)
        self.context_free = self.rule(Environment(left, right))

    def rule(self, environment: Environment, **details: Any) -> Rule:
        """`details` are further fields of the rule."""
        left, right = environment
        old = self._old
        affix: Literal["prefix", "suffix"] | None = None
        if self.target.has_two_parts:
            old, right = (*old, self._between_parts(right), *self._ending), AT_EDGE
        elif not old and self.target.position is Position.END:
            affix, right = "suffix", ()
        elif not old and self.target.position is Position.START:
            affix, left = "prefix", ()
        environments = (Environment(left, right),) if left or right else ()
        return Rule(old, self._new, environments, affix=affix, **details)

    def _between_parts(self, right: Pattern) -> Capture:
        """The stretch that is copied. It starts with the right context, whose edge is where the ending starts."""
        if right[-1:] == AT_EDGE:
            stretch = right[:-1]
        else:
            stretch = (*right, STRETCH if self.target.gap is Gap.ANYTHING else CLUSTER)
        return Capture(stretch[0] if len(stretch) == 1 else Set((stretch,)), 1)
