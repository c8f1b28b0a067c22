"""Where a rule's matches could start, going by the elements at a fixed distance from its target."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, where
from wugsmith.engine.batch.codes import MORPHEME, ROW_EDGE, SHIFT, has
from wugsmith.engine.batch.styles import PHRASE
from wugsmith.engine.batch.words import Words
from wugsmith.engine.grammar import Environment
from wugsmith.engine.patterns import Boundary, Element, Matrix, Null, Pattern, Segment
from wugsmith.engine.rules.correspondence import uncaptured
from wugsmith.engine.rules.matching import Matcher

# Guesses at how many kinds of segment an element is as common as.
_LITERAL, _MORPHEME_EDGE, _WORD_EDGE, _CLASS, _ANY_SEGMENT = 1, 3, 4, 15, 99
_SAMPLE = 20_000  # codes, which tell how many starts a batch has. A shorter batch is left to the matcher.
_START_COST = 150  # the matcher takes as long over one start as comparing so many codes with a symbol does


class Anchor(NamedTuple):
    """An element at a fixed distance from the start of the target."""

    commonness: int
    offset: int
    element: Element


def anchors_of(matcher: Matcher, target: Pattern, environment: Environment) -> list[Anchor]:
    """The rarest first."""
    return sorted(_anchors(matcher, target, environment), key=attrgetter("commonness"))


def starts(anchors: Sequence[Anchor], words: Words, rows: Mask | None) -> tuple[Ints, int]:
    """The gaps at which a match could start, as a column of threads: an array, and a constant to add.

    Each has the first anchor, unless that is a # and the words are phrases.
    """
    if words.alphabet.dividers and words.styled(PHRASE):
        anchors = [anchor for anchor in anchors if anchor.element is not Boundary.WORD]
    if not anchors:
        return np.arange(1, len(words.codes)) if rows is None else words.gaps(where(rows)), 0
    _, offset, element = anchors[0]
    if rows is None:
        found = where(_narrowed(anchors, words))
    elif element is Boundary.WORD:
        found = (words.edges[:-1] if offset < 0 else words.edges[1:])[rows]
    else:
        gaps = words.gaps(where(rows))
        chosen = words.with_codes(words.codes.take(gaps))  # only its codes are looked at
        found = gaps.take(where(_narrowed(anchors, chosen)))
    if not len(found) or (not offset and element is not Boundary.WORD):
        return found, 0
    first, last = found.searchsorted((offset + 1, offset + len(words.codes)))
    return found[first:last], -offset


def _narrowed(anchors: Sequence[Anchor], words: Words) -> Mask:
    """Where the first anchor is, together with each other that is quicker to look for than to leave to the matcher."""
    found = _found(anchors[0].element, words)
    for _, offset, element in anchors[1:] if len(found) > _SAMPLE else ():
        symbols = 1 if isinstance(element, Boundary) else words.alphabet.members(element).count()
        if symbols * _SAMPLE < _START_COST * np.count_nonzero(found[:_SAMPLE]):
            distance = offset - anchors[0].offset
            here, there = found[max(-distance, 0) :], _found(element, words)[max(distance, 0) :]
            here[: len(there)] &= there[: len(here)]
    return found


def _found(element: Element, words: Words) -> Mask:
    if element is Boundary.MORPHEME:
        return has(words.codes, MORPHEME)
    if element is Boundary.WORD:
        edges: Mask = words.symbols == ROW_EDGE >> SHIFT
        return edges
    return words.alphabet.members(element).holds(words.symbols)


def _anchors(matcher: Matcher, target: Pattern, environment: Environment) -> Iterator[Anchor]:
    for pattern, forward in ((target + environment.right, True), (environment.left[::-1], False)):
        offset = 0 if forward else -1
        for index, element in enumerate(pattern):
            width = matcher.width(element)
            if width is None:
                break
            if element is Boundary.WORD:
                opens_target = forward and target and index == 0
                yield Anchor(_WORD_EDGE, -1 if opens_target else offset, element)
            elif element is Boundary.MORPHEME:
                yield Anchor(_MORPHEME_EDGE, offset if forward else offset + 1, element)
            elif width:
                sound = uncaptured(element)
                yield Anchor(_commonness(matcher, sound), offset, sound)
            offset += width if forward else -width


def _commonness(matcher: Matcher, element: Element) -> int:
    if isinstance(element, Segment | Null):
        return _LITERAL
    if isinstance(element, Matrix):
        return _CLASS - 1 - len(element.terms) if element.terms else _ANY_SEGMENT
    listed = matcher.inventory.listed(element)
    return len(listed) if listed else _CLASS
