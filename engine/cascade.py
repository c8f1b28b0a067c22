"""A grammar's blocks, run in order over a batch of readings."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, firsts, where
from wugsmith.engine.batch.words import Words
from wugsmith.engine.grammar import Block, Grammar, Rule, Scope
from wugsmith.engine.lexicon import Readings
from wugsmith.engine.rules.application import Application, Outcome
from wugsmith.engine.tags import serves

_FEW = 32  # variants of a word that aren't worth searching for duplicates
Rows: TypeAlias = Mask | None | Literal[False]  # some readings, all of them, or none


class Turn(NamedTuple):
    """One rule's turn. The masks are over the rows of `before`, and None is every row."""

    block: Block
    rule: Rule
    before: Words
    reading: Ints  # the reading that each row of `before` belongs to
    served: Mask | None  # the rule serves the row's cell, and the row isn't a listed form
    licensed: Mask | None  # the row's marks allow the rule
    pending: Mask | None  # no earlier rule of a disjunctive block has taken the row
    outcome: Outcome


def confidence(rule: Rule) -> float:
    """What a rule scores in a `@best` block: its confidence, or else its share of hits."""
    if rule.confidence is not None:
        return rule.confidence
    return rule.hits[0] / rule.hits[1] if rule.hits and rule.hits[1] else 0.0


def in_force(rule: Rule) -> bool:
    return rule.exists is None or rule.exists > 0.5


def run_order(block: Block, rules: Sequence[Rule]) -> Sequence[Rule]:
    return sorted(rules, key=confidence, reverse=True) if block.mode == "best" else rules


class Licence:
    """Which rules a batch's stems may undergo. This one goes by their marks, and takes beliefs at their most likely."""

    def __init__(self, grammar: Grammar, readings: Readings) -> None:
        self.grammar, self.readings = grammar, readings

    def exists(self, rule: Rule) -> bool:
        return in_force(rule)

    def allows(self, rule: Rule) -> Rows:
        exceptions = self.readings.carrying(rule.name, False)
        carriers = self.readings.carrying(rule.mark, True) if rule.mark else None
        return False if rule.mark and carriers is None else _both(carriers, None if exceptions is None else ~exceptions)


def run_blocks(
    licence: Licence,
    compiled: Callable[[Rule], Application],
    cells: Sequence[str | None] | None,
    watch: Callable[[Turn], None] | None = None,
) -> tuple[Words, Ints]:
    """The surface forms, and the reading that each belongs to. `watch` is shown every rule's turn."""
    readings = licence.readings
    served = _served(licence.grammar, readings, cells)
    words, reading = readings.words, np.arange(len(readings.word))

    def spread(rows: Rows) -> Mask | None:
        if rows is False:
            return np.zeros(len(reading), bool)
        return rows if rows is None or len(rows) == len(reading) else rows.take(reading)

    for block, rules in licence.grammar.blocks:
        pending: Mask | None = None
        for rule in (
            filter(licence.exists, run_order(block, rules)) if watch or served(block.scope) is not False else ()
        ):
            if not watch and served(rule.scope) is False:
                continue
            allowed = licence.allows(rule)
            if not watch and allowed is False:
                continue
            serving, licensed = _both(spread(served(block.scope)), spread(served(rule.scope))), spread(allowed)
            rows = _both(_both(serving, licensed), pending)
            if not watch and rows is not None and not rows.any():
                continue
            outcome = compiled(rule).apply(words, rows, block.mode == "best", reading)
            if watch:
                watch(Turn(block, rule, words, reading, serving, licensed, pending, outcome))
            words = outcome.words
            if outcome.source is not None:
                reading, pending = (
                    reading.take(outcome.source),
                    None if pending is None else pending.take(outcome.source),
                )
            if block.mode != "in-turn":
                pending = _both(pending, ~outcome.applied)
            if outcome.source is not None and np.bincount(reading).max() > _FEW:
                kept = _distinct(words, reading, pending)
                words, reading, pending = words.take(kept), reading[kept], None if pending is None else pending[kept]
            if not watch and pending is not None and not pending.any():
                break
    return words, reading


def _served(grammar: Grammar, readings: Readings, cells: Sequence[str | None] | None) -> Callable[[Scope], Rows]:
    numbers: dict[str | None, int] = {}
    cell = np.array([numbers.setdefault(cell, len(numbers)) for cell in cells or [None]])
    ruled = ~readings.listed if readings.listed.any() else None

    @cache
    def served(scope: Scope) -> Rows:
        table = np.array([serves(scope, name, grammar.has_cut_tags) for name in numbers])
        if table.all():
            return ruled
        return _both(table.take(cell).take(readings.word), ruled) if table.any() else False

    return served


def _both(one: Mask | None, other: Mask | None) -> Mask | None:
    return other if one is None else one if other is None else one & other


def _distinct(words: Words, reading: Ints, pending: Mask | None) -> Ints:
    keys = np.stack([words.fingerprints().view(np.int64), reading, reading if pending is None else pending])
    order = np.lexsort(keys)
    return np.sort(order[where(np.logical_or.reduce([firsts(key.take(order)) for key in keys]))])
