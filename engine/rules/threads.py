"""Partial matches of a pattern, all carried forward together."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeAlias

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, firsts, where

UNBOUND = -1
_LENGTH_BITS = 32


class TooManyThreads(Exception):
    """The batch is too much to match at once."""


class Threads:
    """A row a partial match, and a column for each thing it knows: `at`, its cursor; its span; what it has bound.

    A column is an array plus a constant, so that positions a fixed distance apart share one array.
    """

    __slots__ = ("columns", "forked")

    def __init__(self, columns: dict[Hashable, tuple[Ints, int]], forked: bool = False) -> None:
        self.columns = columns
        self.forked = forked  # rows may be out of order, and several may have the same start

    def __len__(self) -> int:
        return len(self.columns["at"][0])

    def __contains__(self, key: Hashable) -> bool:
        return key in self.columns

    def plus(self, key: Hashable, more: int = 0) -> Ints:
        array, constant = self.columns.get(key) or (np.full(len(self), UNBOUND), 0)
        return array + (constant + more) if constant + more else array

    __getitem__ = plus

    def set(self, key: Hashable, array: Ints) -> "Threads":
        return Threads({**self.columns, key: (array, 0)}, self.forked)

    def copy(self, key: Hashable, source: Hashable, more: int = 0) -> "Threads":
        array, constant = self.columns[source]
        columns = self.columns.copy()
        columns[key] = array, constant + more
        return Threads(columns, self.forked)

    def drop(self, key: Hashable) -> "Threads":
        return Threads({other: column for other, column in self.columns.items() if other != key}, self.forked)

    def take(self, rows: Ints) -> "Threads":
        taken: dict[int, Ints] = {}
        for array, _ in self.columns.values():
            if id(array) not in taken:
                taken[id(array)] = array.take(rows)
        return Threads({key: (taken[id(array)], more) for key, (array, more) in self.columns.items()}, self.forked)

    def keep(self, mask: Mask) -> "Threads":
        rows = where(mask)
        return self if len(rows) == len(mask) else self.take(rows)

    def distinct(self) -> "Threads":
        """Without repeated rows, which is what keeps matching polynomial."""
        arrays = list({id(array): array for array, _ in self.columns.values()}.values())
        order = np.lexsort(arrays)
        new = np.logical_or.reduce([firsts(array.take(order)) for array in arrays])
        return self if new.all() else self.take(np.sort(order[new]))

    def in_order(self) -> "Threads":
        """One row for each span: leftmost first, and then longest."""
        if not self.forked:
            return self
        start, length = self["start"], self["end"] - self["start"]
        keys = (start.astype(np.int64, copy=False) << _LENGTH_BITS) - length  # a position has 32 bits in a browser
        order = keys.argsort(kind="stable")
        return Threads(self.take(order[firsts(keys.take(order))]).columns)

    @staticmethod
    def join(parts: Sequence["Threads"]) -> "Threads":
        if len(parts) > 1:
            parts = [part for part in parts if len(part)] or parts[:1]
        if len(parts) == 1:
            return parts[0]
        keys = dict.fromkeys(key for part in parts for key in part.columns)
        joined: dict[Hashable, Ints] = {}  # columns that are a fixed distance apart throughout still share an array
        columns = {}
        for key in keys:
            own = [part.columns.get(key, (None, 0)) for part in parts]
            base = own[0][1]
            shape = tuple((id(array), constant - base) for array, constant in own)
            if shape not in joined:
                joined[shape] = np.concatenate([part.plus(key, -base) for part in parts])
            columns[key] = joined[shape], base
        return Threads(columns, forked=True)


Step: TypeAlias = Callable[[Ints, Threads], Threads]


def run(steps: Sequence[Step], codes: Ints, threads: Threads) -> Threads:
    for step in steps:
        if not threads.columns["at"][0].size:  # as `len(threads)`, whose call is a tenth of a step on one word
            break
        threads = step(codes, threads)
    return threads
