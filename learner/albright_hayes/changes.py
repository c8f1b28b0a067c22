"""Microrules: a pair factored into its change and its context. And a change with a context, as a rule."""

from collections.abc import Callable
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple

from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import STRETCH, Capture, Copy, Element, Pattern, Repeat, Set, segments
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.learner.common.alignment import shared_ends
from wugsmith.learner.common.changes import CONSONANT, Change, Gap, Position, Target, is_cluster
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.generalisation import AT_EDGE, Context


class Cuts(NamedTuple):
    """A word cut into what precedes the change, the change, the stretch that follows it, and the ending."""

    start: int
    end: int
    stop: int


def factor(stem: Word, form: Word, inventory: Inventory) -> tuple[Cuts, Cuts]:
    """Cut a pair at its change: as far right as it will go, unless it can be read as a prefix.

    If a syllable's worth survives in the middle of the change, as in `maxən ~ ɡəmaxt`, the change comes in two parts.
    """
    start, end = shared_ends(stem, form)
    if start and end and (backwards := shared_ends(stem[::-1], form[::-1]))[1] == 0:
        start, end = 0, backwards[0]
    old, new = stem[start : len(stem) - end], form[start : len(form) - end]
    if min(len(old), len(new)) >= 2:
        here, there, size = SequenceMatcher(None, old, new, autojunk=False).find_longest_match()
        inside = (here or there) and (here + size < len(old) or there + size < len(new))
        if inside and size >= 2 and any(map(inventory.is_vowel, old[here : here + size])):
            here, there = start + here, start + there
            return Cuts(start, here, here + size), Cuts(start, there, there + size)
    return Cuts(start, len(stem) - end, len(stem)), Cuts(start, len(form) - end, len(form))


def change_of(stem: Word, form: Word, old: Cuts, new: Cuts, inventory: Inventory) -> Change:
    ending, new_ending = stem[old.stop :], form[new.stop :]
    gap = Gap.NO_ENDING
    if ending or new_ending:
        gap = Gap.CONSONANTS if is_cluster(stem[old.end : old.stop], inventory) else Gap.ANYTHING
    if not gap and old.end == len(stem):
        position = Position.END
    else:
        position = Position.INSIDE if old.start or gap is Gap.CONSONANTS else Position.START
    return Change(Target(stem[old.start : old.end], position, gap, ending), form[new.start : new.end], new_ending)


class Template:
    """Writes one change in any environment. `literal` spells the target's segments."""

    def __init__(self, change: Change, literal: Callable[[str], Element]) -> None:
        self.target = target = change.target
        self._old, self._ending = tuple(map(literal, target.old)), tuple(map(literal, target.ending))
        self._new = segments(*change.new)
        if target.gap:
            self._new += (Copy(1), *segments(*change.ending))
        left, right = AT_EDGE * (target.position is Position.START), AT_EDGE * (target.position is Position.END)
        self.anywhere, self.context_free = Context(left, right), self.rule(Environment(left, right))

    def rule(self, environment: Environment, **details: Any) -> Rule:
        left, right = environment
        old = self._old
        affix: Literal["prefix", "suffix"] | None = None
        if self.target.gap:
            rest = (STRETCH if self.target.gap is Gap.ANYTHING else Repeat((CONSONANT,)),)
            stretch: Pattern = right[:-1] if right[-1:] == AT_EDGE else right + rest
            old, right = (
                (*old, Capture(stretch[0] if len(stretch) == 1 else Set((stretch,)), 1), *self._ending),
                AT_EDGE,
            )
        elif not old and self.target.position is Position.END:
            affix, right = "suffix", ()
        elif not old and self.target.position is Position.START:
            affix, left = "prefix", ()
        return Rule(old, self._new, (Environment(left, right),) if left or right else (), affix=affix, **details)
