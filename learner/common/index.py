"""Which of many contexts a more general one covers. A set of rows is an integer with a bit for each."""

from collections.abc import Sequence
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask
from wugsmith.learner.common.generalisation import Context, Side, Slot
from wugsmith.learner.common.natural_classes import NaturalClass


class Index:
    """Contexts in rows. They may be the sites in words, or other rules' contexts."""

    def __init__(self, contexts: Sequence[Context]) -> None:
        self.size = len(contexts)
        self._left = _Columns([context.left for context in contexts])
        self._right = _Columns([context.right for context in contexts])

    def covered(self, context: Context) -> int:
        """The rows that are at least as specific as the context."""
        rows = (1 << self.size) - 1
        for within in map(self._left.within, enumerate(context.left)):
            rows &= within
        for within in map(self._right.within, enumerate(context.right)):
            rows &= within
        return rows


class _Column(NamedTuple):
    rows: dict[Slot, int]  # of each slot
    classes: list[NaturalClass]  # among those slots


class _Columns:
    """One side of the contexts: for each depth and slot, the rows that have that slot there."""

    def __init__(self, sides: list[Side]) -> None:
        self._sides, self._column = sides, cache(self._find_column)
        self.within = cache(self._find_within)

    def _find_column(self, depth: int) -> _Column:
        rows: dict[Slot, int] = {}
        for row, side in enumerate(self._sides):
            if depth < len(side):
                rows[side[depth]] = rows.get(side[depth], 0) | 1 << row
        return _Column(rows, [slot for slot in rows if isinstance(slot, frozenset)])

    def _find_within(self, place: tuple[int, Slot]) -> int:
        """The rows whose slot at this depth admits nothing that the given one doesn't."""
        depth, slot = place
        rows, classes = self._column(depth)
        wanted = slot if isinstance(slot, frozenset) else frozenset([slot])
        narrower = [*rows.keys() & wanted, *filter(wanted.issuperset, classes)]
        return reduce(or_, map(rows.__getitem__, narrower), 0)


def bits(mask: Mask) -> int:
    """The set of the rows that are true."""
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def rows_of(rows: int) -> Ints:
    """The numbers of the rows in a set."""
    packed = np.frombuffer(rows.to_bytes((rows.bit_length() + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, bitorder="little").view(bool).nonzero()[0]
