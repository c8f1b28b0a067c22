"""A change, told apart from its context: what it replaces, where in the word, and with what."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from wugsmith.engine.patterns import Class
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.learner.common.corpus import Word

CONSONANT = Class("C")


class Position(IntEnum):
    END = 0
    START = 1
    INSIDE = 2


class Gap(IntEnum):
    """What stands between a change and an ending that changes with it."""

    NO_ENDING = 0
    CONSONANTS = 1
    ANYTHING = 2


class Target(NamedTuple):
    """What a change replaces. Changes with one target are rivals."""

    old: Word
    position: Position
    gap: Gap = Gap.NO_ENDING
    ending: Word = ()

    def places(self, stem: Word, inventory: Inventory) -> Iterator[tuple[int, int, int]]:
        """Each site in a stem, from the left: where the target starts and ends, and where the ending starts."""
        size, stop = len(self.old), len(stem) - len(self.ending)
        if stop < size or stem[stop:] != self.ending:
            return
        first = stop - size if self.position is Position.END else 0
        for start in range(first, 1 if self.position is Position.START else stop - size + 1):
            end = start + size
            if stem[start:end] == self.old and (
                self.gap is not Gap.CONSONANTS or is_cluster(stem[end:stop], inventory)
            ):
                yield start, end, stop


class Change(NamedTuple):
    target: Target
    new: Word
    ending: Word = ()


def is_cluster(stretch: Word, inventory: Inventory) -> bool:
    return all(inventory.matches(CONSONANT, segment) for segment in stretch)
