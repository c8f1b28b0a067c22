"""Derivations under way, as columns. One state stands for all the markings that have led a stem to the same form."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from wugsmith.engine.batch.arrays import Ints, firsts, where
from wugsmith.engine.batch.words import Words

Table: TypeAlias = NDArray[np.void]
NO_STEP = 0  # steps are numbered from 1
_COLUMNS = np.dtype(
    [
        # What the rest of a derivation depends on, with the form
        ("wug", np.intp),
        ("marking", np.intp),  # the marks that later rules must heed
        ("holding", np.intp),  # its cell, its tags, and the marks that it has been given ...
        ("opening", np.intp),  # ... and all that as this block began
        ("field", np.intp),  # the rules that compete for it in this simultaneous block
        ("spoken", np.intp),  # once it is being spelt, which of the forms in segments it is
        ("done", bool),  # a rule of this disjunctive block has applied
        ("affixed", bool),  # in this block
        # The share of the wug's markings that have led here
        ("share", float),
        # The best derivation that has led here
        ("confidence", float),  # the product over its rules in `@best` blocks; 0 before the first
        ("marks", np.intp),  # how many it took
        ("steps", np.intp),
        ("last_step", np.intp),
    ]
)
_FUTURE = ("marking", "holding", "opening", "field", "spoken", "done", "affixed")


@dataclass
class States:
    words: Words
    table: Table  # a row for each word

    @staticmethod
    def initial(stems: Words, holdings: Ints) -> "States":
        table = np.zeros(len(stems), _COLUMNS)
        table["wug"], table["holding"] = np.arange(len(stems)), holdings
        table["share"], table["last_step"] = 1, NO_STEP
        return States(stems, table)

    @staticmethod
    def joined(parts: Sequence["States"]) -> "States":
        as_bytes = np.concatenate([part.table.view(np.uint8) for part in parts])  # quicker than column by column
        return States(Words.concatenate([part.words for part in parts]), as_bytes.view(_COLUMNS))

    def merged(self, prints: Ints) -> "States":
        """States that differ only in their past become one, which keeps the best past. `prints` hash their words."""
        table = self.table
        telling = [table[name] for name in _FUTURE if table[name].any()]  # most grammars leave most of them at 0
        future = [prints, *telling, table["wug"]]
        order = np.lexsort([*_merit(table), *future])
        starts = where(np.logical_or.reduce([firsts(key.take(order)) for key in future]))
        states = self.take(order.take(starts))
        states.table["share"] = np.add.reduceat(table["share"].take(order), starts)
        return states

    def in_proportion(self) -> "States":
        """Make each wug's shares add up to 1, since the number of markings can be too large for a float."""
        wug = self.table["wug"]
        self.table["share"] /= np.bincount(wug, self.table["share"]).take(wug)
        return self

    def take(self, rows: Ints) -> "States":
        return States(self.words.take(rows), self.table.take(rows))

    def best_first(self) -> "States":
        return self.take(np.lexsort(_merit(self.table)))


def _merit(table: Table) -> list[NDArray[np.generic]]:
    """Keys for `lexsort`, which starts from the last: the most confident, then the least marked, then the shortest."""
    return [table["steps"], table["marks"], -table["confidence"]]
