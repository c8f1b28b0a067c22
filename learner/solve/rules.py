"""A rule as the search holds it: a change, and a class in each of a few slots."""

from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from wugsmith.engine.batch.arrays import Ints, leftmost_longest
from wugsmith.learner.solve import costs
from wugsmith.learner.solve.changes import GONE, STAYS, Change, Kind
from wugsmith.learner.solve.tape import COMPARISONS, Slot, Tape

Conditions: TypeAlias = tuple[tuple[Slot, int], ...]  # slots, in order, each with its class

# One side of a context is written in one of these ways, so it can't have slots of two of them.
_LEFT_SHAPES = (
    {Slot.LEFT, Slot.SECOND_LEFT, Slot.PLUS_LEFT, Slot.SAME_LEFT, Slot.HOMORGANIC_LEFT},
    {
        Slot.VOWEL_LEFT,
        Slot.SECOND_VOWEL_LEFT,
        Slot.PLUS_SINCE_VOWEL,
        Slot.CONSONANT_SINCE_VOWEL,
        Slot.HEIGHT_OF_VOWEL_LEFT,
        Slot.PLUS_EARLIER,
    },
    {Slot.ACCENT_LEFT},
    {Slot.BACK_VOWEL_LEFT},
    {Slot.PENULT},
)
_RIGHT_SHAPES = (
    {Slot.RIGHT, Slot.SECOND_RIGHT, Slot.PLUS_RIGHT, Slot.SAME_RIGHT, Slot.HOMORGANIC_RIGHT},
    {Slot.VOWEL_RIGHT, Slot.SECOND_VOWEL_RIGHT, Slot.PLUS_BEFORE_VOWEL, Slot.CONSONANT_BEFORE_VOWEL},
    {Slot.ACCENT_RIGHT},
    {Slot.PENULT},
)
# Nor can a rule have two slots of any of these.
_RIVALS = (
    {Slot.PLUS_SINCE_VOWEL, Slot.CONSONANT_SINCE_VOWEL, Slot.PLUS_EARLIER},
    {Slot.SECOND_VOWEL_LEFT, Slot.PLUS_EARLIER},
    {Slot.PLUS_BEFORE_VOWEL, Slot.CONSONANT_BEFORE_VOWEL},
    {Slot.LEFT, Slot.SAME_LEFT},
    {Slot.RIGHT, Slot.SAME_RIGHT},
    set(COMPARISONS),
)
_SKIPPED = {Slot.SECOND_LEFT: {Slot.LEFT, Slot.SAME_LEFT}, Slot.SECOND_RIGHT: {Slot.RIGHT, Slot.SAME_RIGHT}}
_MOST_PASSES = 8  # of an iterative rule


class FoundRule(NamedTuple):
    change: Change
    conditions: Conditions
    iterative: bool = False

    @property
    def cost(self) -> float:
        return _cost(self)

    def apply(self, tape: Tape) -> Tape:
        for _ in range(_MOST_PASSES if self.iterative else 1):
            before, tape = tape, self._once(tape)
            if tape is before:
                break
        return tape

    def _once(self, tape: Tape) -> Tape:
        change = self.change
        sites = meeting(tape, change, self.conditions, tape.sites(change.width))
        images = images_at(tape, change, sites)
        acts = images != STAYS
        if change.kind is Kind.SUBSTITUTION:
            acts &= images != tape.codes.take(sites)
        sites, images = sites[acts], images[acts]
        if not len(sites):
            return tape
        if change.kind is Kind.INSERTION:
            follows_plus = any(slot is Slot.PLUS_LEFT for slot, _ in self.conditions)
            gaps = tape.at.take(sites) if follows_plus else tape.at.take(sites - 1) + 1
            return tape.goal.tape(np.insert(tape.raw, gaps, images).tobytes())
        raw = tape.raw.copy()
        if change.kind is Kind.METATHESIS:
            apart = leftmost_longest(sites, sites + 2)
            sites, images = sites.take(apart), images.take(apart)
            raw[tape.at.take(sites + 1)] = tape.codes.take(sites)
        raw[tape.at.take(sites)] = images
        if change.kind is Kind.DELETION:
            raw = np.delete(raw, tape.at.take(sites[images == GONE]))
        return tape.goal.tape(raw.tobytes())


def meeting(tape: Tape, change: Change, conditions: Conditions, sites: Ints) -> Ints:
    for slot, number in conditions:
        sites = sites[change.classes.members[number].take(tape.slot(slot, change.width).take(sites))]
    return sites


def images_at(tape: Tape, change: Change, sites: Ints) -> Ints:
    targets = tape.codes.take(sites)
    if change.source is None:
        return change.images[:, 0].take(targets)
    images: Ints = change.images[targets, tape.slot(change.source, change.width).take(sites)]
    return images


def open_slots(change: Change, conditions: Conditions) -> tuple[Slot, ...]:
    """The slots that a further condition could have."""
    return _open_slots(change, frozenset(slot for slot, _ in conditions))


@lru_cache(1 << 14)
def _open_slots(change: Change, filled: frozenset[Slot]) -> tuple[Slot, ...]:
    used = set(filled) if change.source is None else {change.source, *filled}
    return tuple(slot for slot in change.slots if slot not in filled and _go_together({*used, slot}, change))


def _go_together(slots: set[Slot], change: Change) -> bool:
    if change.kind is Kind.INSERTION and Slot.HOMORGANIC_LEFT in slots:
        slots = slots | {Slot.RIGHT}
    for shapes in (_LEFT_SHAPES, _RIGHT_SHAPES):
        if sum(not slots.isdisjoint(shape) for shape in shapes) > 1:
            return False
    return all(len(rivals & slots) <= 1 for rivals in _RIVALS)


@lru_cache(1 << 14)
def _cost(rule: FoundRule) -> float:
    change = rule.change
    cost = costs.RULE + change.base_cost + sum(change.prices.item(condition) for condition in rule.conditions)
    if change.width:
        cost += costs.ANY_TARGET
    filled = {change.source, *(slot for slot, _ in rule.conditions)}
    cost += costs.ANY_NEIGHBOUR * sum(far in filled and filled.isdisjoint(near) for far, near in _SKIPPED.items())
    if change.source is None and all(_is_plain_target(change, *condition) for condition in rule.conditions):
        cost += costs.UNCONDITIONED
    if rule.iterative and change.source is None:
        cost += costs.ITERATION
    return round(cost, 3)


def _is_plain_target(change: Change, slot: Slot, number: int) -> bool:
    """Stress or tone on the target is a context of a kind."""
    return slot is Slot.TARGET and not change.classes.is_prosodic[number]
