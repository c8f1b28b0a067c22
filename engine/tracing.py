"""Derivations, recorded by watching a batch go through the cascade."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from wugsmith.engine.batch.arrays import Ints, marked
from wugsmith.engine.cascade import Turn
from wugsmith.engine.lexicon import NO_ENTRY, Readings
from wugsmith.engine.trace import Derivation, Status, Step

if TYPE_CHECKING:
    from wugsmith.engine.derivation import Engine


class Tracer:
    def __init__(self, engine: "Engine", readings: Readings, cells: Sequence[str | None] | None) -> None:
        self.engine = engine
        underlying = engine.spell(readings.words, boundaries=True)
        self.forms: list[tuple[str, ...]] = list(zip(underlying))
        self.opening: Turn | None = None  # the present block's first turn
        self.derivations = []
        for row, (word, number) in enumerate(zip(readings.word.tolist(), readings.entry.tolist(), strict=True)):
            entry = None if number == NO_ENTRY else engine.grammar.entries[number]
            marks = tuple("-+"[plus] + name for name, plus in sorted(readings.markings[readings.marking[row]]))
            listed = bool(entry and readings.listed[row])
            stem = entry.stem if entry and listed else underlying[row]
            self.derivations.append(Derivation(word, entry, cells[word] if cells else None, marks, stem, listed))

    def watch(self, turn: Turn) -> None:
        outcome, count = turn.outcome, len(self.derivations)
        if turn.pending is None or not self.opening:
            self.opening = turn
        after = turn.reading if outcome.source is None else turn.reading.take(outcome.source)
        forms = (
            self.forms if outcome.words is turn.before else self.grouped(self.engine.spell(outcome.words, True), after)
        )
        everyone = np.ones(len(turn.reading), bool)
        served, licensed, pending = (everyone if m is None else m for m in (turn.served, turn.licensed, turn.pending))
        skipped = served & ~(licensed & pending)
        if skipped.any():  # the rules of a disjunctive block all compete for the block's input
            matching = self.opening.reading[self.engine.matches(turn.rule, self.opening.before)]
            skipped &= marked(count, matching).take(turn.reading)
        statuses: dict[int, Status] = dict.fromkeys(turn.reading[served].tolist(), "no match")
        statuses |= dict.fromkeys(turn.reading[skipped].tolist(), "pre-empted")
        for row in turn.reading[skipped & ~licensed].tolist():
            statuses[row] = "exception" if f"-{turn.rule.name}" in self.derivations[row].marks else "unmarked"
        statuses |= dict.fromkeys(after[outcome.applied].tolist(), "applied")
        for row, status in statuses.items():
            step = Step(turn.block, turn.rule, status, forms[row], forms[row] != self.forms[row])
            self.derivations[row].steps.append(step)
        self.forms = forms

    def grouped(self, forms: list[str], readings: Ints) -> list[tuple[str, ...]]:
        """Each derivation's variants."""
        if len(forms) == len(self.derivations):
            return list(zip(forms))
        groups: list[dict[str, None]] = [{} for _ in self.derivations]
        for form, reading in zip(forms, readings.tolist(), strict=True):
            groups[reading][form] = None
        return list(map(tuple, groups))
