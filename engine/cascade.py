"""A grammar's blocks, run in order over a batch of readings. This is the only place that runs them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, firsts, where
from wugsmith.engine.batch.words import Words
from wugsmith.engine.grammar import Grammar, Placed, Rule, Scope
from wugsmith.engine.lexicon import Readings
from wugsmith.engine.rules.application import Application, Outcome
from wugsmith.engine.tags import serves

_FEW = 32  # variants of a word that aren't worth searching for duplicates
Rows: TypeAlias = Mask | None | Literal[False]  # some readings, all of them, or none


class Turn(NamedTuple):
    """One rule's turn. The masks are over the rows of `before`, and None is every row."""

    position: int  # of the rule, in the schedule
    before: Words
    reading: Ints  # the reading that each row of `before` belongs to
    served: Mask | None  # the rule serves the row's cell, and the row isn't a listed form
    licensed: Mask | None  # the row's marks allow the rule
    pending: Mask | None  # no earlier rule of a disjunctive block has taken the row
    outcome: Outcome


Watcher: TypeAlias = Callable[[Turn], None]


class Licence:
    """Which rules a batch's stems may undergo. This one goes by their marks, and takes beliefs at their most likely."""

    def __init__(self, grammar: Grammar, readings: Readings) -> None:
        self.grammar, self.readings = grammar, readings

    def schedule(self) -> list[Placed]:
        return self.grammar.schedule

    def allows(self, rule: Rule) -> Rows:
        exceptions = self.readings.carrying(rule.name, plus=False)
        unexcepted = None if exceptions is None else ~exceptions
        if not rule.mark:
            return unexcepted
        carriers = self.readings.carrying(rule.mark, plus=True)
        return False if carriers is None else _both(carriers, unexcepted)


@dataclass
class _Variants:
    """The batch as it stands: a row for each variant of each reading."""

    words: Words
    reading: Ints
    pending: Mask | None = None  # in a disjunctive block, the rows that no rule has taken yet

    def rows(self, readings: Rows) -> Mask | None:
        """The variants of these readings."""
        if readings is False:
            return np.zeros(len(self.reading), bool)
        if readings is None or len(readings) == len(self.reading):
            return readings
        return readings.take(self.reading)

    def advance(self, outcome: Outcome, disjunctive: bool) -> None:
        self.words = outcome.words
        if outcome.source is not None:
            self._keep(outcome.source)
        if disjunctive:
            self.pending = _both(self.pending, ~outcome.applied)
        if outcome.source is not None and np.bincount(self.reading).max() > _FEW:
            distinct = self._distinct()
            self.words = self.words.take(distinct)
            self._keep(distinct)

    def _keep(self, rows: Ints) -> None:
        self.reading = self.reading.take(rows)
        self.pending = None if self.pending is None else self.pending.take(rows)

    def _distinct(self) -> Ints:
        keys = [self.words.fingerprints(dots=True).view(np.int64), self.reading]
        if self.pending is not None:
            keys.append(self.pending)
        order = np.lexsort(keys)
        is_new = np.logical_or.reduce([firsts(key.take(order)) for key in keys])
        return np.sort(order[where(is_new)])


def run_blocks(
    licence: Licence,
    compiled: Callable[[Rule], Application],
    cells: Sequence[str | None] | None,
    watch: Watcher | None = None,
) -> tuple[Words, Ints]:
    """The surface forms, and the reading that each belongs to. `watch` is shown every rule's turn, idle or not."""
    served = _served(licence.grammar, licence.readings, cells)
    batch = _Variants(licence.readings.words, np.arange(len(licence.readings.word)))

    def take_turn(position: int, placed: Placed) -> None:
        block, rule, _ = placed
        if not watch and (served(block.scope) is False or served(rule.scope) is False):
            return
        allowed = licence.allows(rule)
        if not watch and allowed is False:
            return
        serving, licensed = _both(batch.rows(served(block.scope)), batch.rows(served(rule.scope))), batch.rows(allowed)
        rows = _both(_both(serving, licensed), batch.pending)
        if not watch and rows is not None and not rows.any():
            return
        outcome = compiled(rule).apply(batch.words, rows, once=block.mode == "best", families=batch.reading)
        if watch:
            watch(Turn(position, batch.words, batch.reading, serving, licensed, batch.pending, outcome))
        batch.advance(outcome, placed.disjunctive)

    for _, block_rules in groupby(enumerate(licence.schedule()), key=lambda numbered: numbered[1].group):
        batch.pending = None
        for position, placed in block_rules:
            take_turn(position, placed)
            if not watch and batch.pending is not None and not batch.pending.any():
                break
    return batch.words, batch.reading


def _served(grammar: Grammar, readings: Readings, cells: Sequence[str | None] | None) -> Callable[[Scope], Rows]:
    """For a scope, the readings that it serves. A listed form is served by none."""
    numbers: dict[str | None, int] = {}
    cell_of_word = np.array([numbers.setdefault(cell, len(numbers)) for cell in cells or [None]])
    unlisted = ~readings.listed if readings.listed.any() else None

    @cache
    def served(scope: Scope) -> Rows:
        by_cell = np.array([serves(scope, cell, grammar.has_cut_tags) for cell in numbers])
        if by_cell.all():
            return unlisted
        if not by_cell.any():
            return False
        return _both(by_cell.take(cell_of_word).take(readings.word), unlisted)

    return served


def _both(first: Mask | None, second: Mask | None) -> Mask | None:
    if first is None:
        return second
    return first if second is None else first & second
