"""A change, told apart from its context: what it replaces, where in the word, and with what."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from wugsmith.engine.patterns import Class
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.learner.common.corpus import Word

CONSONANT = Class("C")


class Position(IntEnum):
    """Where in the word a change is."""

    END = 0
    START = 1
    INSIDE = 2


class Gap(IntEnum):
    """What stands between a change and an ending that changes with it."""

    NO_ENDING = 0
    CONSONANTS = 1
    ANYTHING = 2


_END, _START, _CONSONANTS = Position.END, Position.START, Gap.CONSONANTS  # an enum's members are slow to look up


class Cuts(NamedTuple):
    """Where in a word a change starts and ends, and where the stretch after it stops and the ending starts."""

    start: int
    end: int
    stop: int


class Target(NamedTuple):
    """What a change replaces. Changes with one target are rivals."""

    old: Word
    position: Position
    gap: Gap = Gap.NO_ENDING
    ending: Word = ()

    @property
    def has_two_parts(self) -> bool:
        """Whether an ending changes with it."""
        return self.gap is not Gap.NO_ENDING

    def places(self, stem: Word, inventory: Inventory) -> Iterator[Cuts]:
        """Each site in a stem, from the left."""
        old, position, gap, ending = self
        size, stop = len(old), len(stem) - len(ending)
        if stop < size or stem[stop:] != ending:
            return
        first = stop - size if position is _END else 0
        last = 0 if position is _START else stop - size
        for start in range(first, last + 1):
            end = start + size
            if stem[start:end] == old and (gap is not _CONSONANTS or is_cluster(stem[end:stop], inventory)):
                yield Cuts(start, end, stop)


class Change(NamedTuple):
    """A target, with what replaces it and what replaces its ending."""

    target: Target
    new: Word
    ending: Word = ()


def is_cluster(stretch: Word, inventory: Inventory) -> bool:
    return all(inventory.matches(CONSONANT, segment) for segment in stretch)
