"""Minimal generalisation (Pinker and Prince 1988; Albright and Hayes 2002; Dunbar 2008).

Two contexts keep the segments that they share next to the change. The first pair that differs becomes its
smallest natural class, and whatever lies beyond it is let go.
"""

from typing import NamedTuple, TypeAlias

from wugsmith.engine.grammar import Environment
from wugsmith.engine.patterns import Boundary, Element, Pattern
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.natural_classes import NaturalClass, NaturalClasses

Slot: TypeAlias = str | NaturalClass | Boundary
Side: TypeAlias = tuple[Slot, ...]  # read outwards from the change: segments, perhaps a class, perhaps the edge

AT_EDGE = (Boundary.WORD,)  # a side, or a pattern, that holds only the edge of the word


class Context(NamedTuple):
    left: Side = ()
    right: Side = ()

    @classmethod
    def of(cls, before: Word, after: Word) -> "Context":
        """The context of one word's change: all that stands before it and after it, up to the edges."""
        return cls(before[::-1] + AT_EDGE, after + AT_EDGE)


def generalise(one: Context, other: Context, classes: NaturalClasses, edges: bool = False) -> Context:
    """The narrowest context that covers both. It equals `one` if that covers `other` already.

    Dunbar stops at the class. With `edges`, as for Albright and Hayes, the word's edge is kept beyond the class if
    both contexts have it there, and segments that share no feature are let go.
    """
    return Context(*(generalise_side(mine, theirs, classes, edges) for mine, theirs in zip(one, other, strict=True)))


def generalise_side(one: Side, other: Side, classes: NaturalClasses, edges: bool = False) -> Side:
    for index, (mine, theirs) in enumerate(zip(one, other, strict=False)):
        if mine == theirs:
            continue
        if isinstance(mine, Boundary) or isinstance(theirs, Boundary):
            return one[:index]
        members = classes.joined(segments_of(mine), segments_of(theirs))
        if edges and len(members) == len(classes.segments):
            return one[:index]
        at_edge = edges and one[index + 1 :] == other[index + 1 :] == (Boundary.WORD,)
        return (*one[:index], members, Boundary.WORD) if at_edge else (*one[:index], members)
    return min(one, other, key=len)


def environment(context: Context, classes: NaturalClasses) -> Environment:
    """The context as a rule states it."""
    return Environment(pattern(context.left, classes)[::-1], pattern(context.right, classes))


def pattern(slots: Side, classes: NaturalClasses) -> Pattern:
    return tuple(_element(slot, classes) for slot in slots)


def _element(slot: Slot, classes: NaturalClasses) -> Element:
    if isinstance(slot, str):
        return classes.literal(slot)
    return slot if isinstance(slot, Boundary) else classes.describe(slot)


def segments_of(slot: str | NaturalClass) -> NaturalClass:
    return frozenset([slot]) if isinstance(slot, str) else slot
