"""Derivations with two rules the other way round, many different pairs in one batch.

One grammar holds every rule in its own place, and a copy of it in each place that it moves to. A licence then
gives each word the copies of its own trial in place of the originals.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from wugsmith.engine.analysis.case_runs import Run, batches, read
from wugsmith.engine.analysis.gifts import uncuttable_blocks
from wugsmith.engine.analysis.rule_parts import round_of_each
from wugsmith.engine.analysis.transcription import reading_history
from wugsmith.engine.batch.arrays import Mask, marked
from wugsmith.engine.cascade import Licence, Rows, run_blocks
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar, Placed, Rule, Statement
from wugsmith.engine.lexicon import Readings
from wugsmith.engine.record import Variants
from wugsmith.engine.rules.application import Application
from wugsmith.engine.variants import both, first_blocks

_BATCH = 2048  # trials; each copy is a pass over the batch, so batches are small


class Trial(NamedTuple):
    """Two rules, by position, and a case of the run to derive with them reversed."""

    earlier: int
    later: int
    case: int


class _Move(NamedTuple):
    rules: range  # the positions of the rules that move
    to: int  # before this position
    off: range  # the rules that are left out of their own place
    within: int | None = None  # the block that they stay in; None if they make one of their own


class _Slot(NamedTuple):
    """A place in the schedule that holds both the rules and their copies."""

    origin: int  # the rule's position in the real schedule
    readings: Mask | None  # those that it may take here; None is all
    is_copy: bool
    block: Hashable  # equal for neighbours that are in one block


def reversed_outputs(run: Run, trials: Sequence[Trial]) -> list[str | None]:
    """For each trial, the output with the two rules reversed, or None if that can be the same.

    Rules that aren't neighbours can be reversed by moving either, and it takes both ways to show a crucial ordering.
    """
    mover = _Mover(run.engine.grammar)
    pairs = {(trial.earlier, trial.later) for trial in trials}
    moves = {(earlier, later): mover.moves(earlier, later) for earlier, later in pairs}
    wanted = dict.fromkeys((move, case) for earlier, later, case in trials for move in moves[earlier, later])
    outputs: dict[tuple[_Move, int], str | None] = {}
    for batch in batches(sorted(wanted, key=_destination), _BATCH):
        outputs.update(zip(batch, _changed_outputs(run, batch), strict=True))
    by_trial = ([outputs[move, case] for move in moves[earlier, later]] for earlier, later, case in trials)
    return [None if None in forms else forms[0] for forms in by_trial]


def _destination(moved_case: tuple[_Move, int]) -> tuple[int, int]:
    """Sorted by this, a batch needs few copies."""
    move, _ = moved_case
    return move.to, move.rules.start


class _Mover:
    def __init__(self, grammar: Grammar) -> None:
        self.schedule, self.rounds = grammar.schedule, round_of_each(grammar.schedule)
        self.uncuttable = uncuttable_blocks(grammar)

    def moves(self, earlier: int, later: int) -> list[_Move]:
        """The ways to reverse two rules. A block that can't be cut moves whole, and only if no lone rule can."""
        block, _, group = self.schedule[earlier]
        first, second = range(earlier, earlier + 1), range(later, later + 1)
        if group != self.schedule[later].group:
            moves = _past_each_other(self._piece(earlier), self._piece(later))
            return [move for move in moves if len(move.rules) == 1] or moves
        if block.disjunctive:  # rivals: the later one takes the word
            return [_Move(second, to=self.rounds[earlier].start, off=self.rounds[earlier])]
        return _past_each_other(first, second, within=group)

    def _piece(self, position: int) -> range:
        """The rules that must move with this one, if it leaves its block."""
        group = self.schedule[position].group
        if group not in self.uncuttable:
            return self.rounds[position]
        positions = [other for other, placed in enumerate(self.schedule) if placed.group == group]
        return range(positions[0], positions[-1] + 1)


def _past_each_other(first: range, second: range, within: int | None = None) -> list[_Move]:
    return [_Move(second, first.start, second, within), _Move(first, second.stop, first, within)]


def _changed_outputs(run: Run, moved_cases: Sequence[tuple[_Move, int]]) -> list[str | None]:
    """Each case's output after its move, or None if that is the output that it had."""
    engine, numbers = run.engine, [case for _, case in moved_cases]
    cases = [run.cases[number] for number in numbers]
    licence = _MovedRules(engine.grammar, read(engine, cases), [move for move, _ in moved_cases])
    cells = [case.cell for case in cases]
    surface = run_blocks(licence, partial(licence.compiled, engine), cells, history=reading_history(engine))
    if licence.readings.phrasing is not None:
        surface.phrases()
    moved = Run(engine, cases, (licence.readings, Variants(engine.compiler.pronounced(surface.words), surface.reading)))
    outputs = ["(no output)" if row in moved.faults else forms for row, forms in enumerate(moved.forms)]
    differs = (moved.digests != run.digests.take(numbers)).tolist()
    return [output if is_new else None for output, is_new in zip(outputs, differs, strict=True)]


class _MovedRules(Licence):
    def __init__(self, grammar: Grammar, readings: Readings, moves: list[_Move]) -> None:
        """`moves` has one for each word of the readings."""
        self.originals = schedule = grammar.schedule
        self.first_blocks = None if readings.enters is None else first_blocks(grammar, readings.enters)
        self.slots = list(_slots(schedule, _readings_by_move(readings, moves)))
        statements: list[Statement] = []
        for _, (first, *others) in groupby(self.slots, lambda slot: slot.block):
            statements.append(schedule[first.origin].block)
            for slot in (first, *others):
                rule = schedule[slot.origin].rule
                statements.append(replace(rule) if slot.is_copy else rule)
        super().__init__(Grammar(tuple(statements)), replace(readings, enters=None))

    def compiled(self, engine: Engine, rule: Rule) -> Application:
        """A copy uses its original's, unless the two are rivals in a simultaneous block, which must tell them apart."""
        slot = self._slot(rule)
        block, original, group = self.originals[slot.origin]
        if slot.is_copy and slot.block == group and block.mode == "simultaneous":
            return copy(engine.compiled(original))
        return engine.compiled(original)

    def allows(self, rule: Rule, given_its_mark: bool = False) -> Rows:
        """Wherever a rule is moved to, a loan undergoes it only if it did before."""
        slot = self._slot(rule)
        entered = None if self.first_blocks is None else self.first_blocks <= self.originals[slot.origin].group
        return both(both(super().allows(rule, given_its_mark), slot.readings), entered)

    def _slot(self, rule: Rule) -> _Slot:
        position = self.grammar.position(rule)
        assert position is not None
        return self.slots[position]


def _readings_by_move(readings: Readings, moves: list[_Move]) -> dict[_Move, Mask]:
    words: dict[_Move, list[int]] = defaultdict(list)
    for word, move in enumerate(moves):
        words[move].append(word)
    return {move: marked(len(moves), np.array(moved)).take(readings.word) for move, moved in words.items()}


def _slots(schedule: list[Placed], readings_by_move: dict[_Move, Mask]) -> Iterator[_Slot]:
    arrivals: dict[int, list[_Slot]] = defaultdict(list)
    staying: dict[int, Mask] = {}
    for move, readings in readings_by_move.items():
        block = move if move.within is None else move.within
        arrivals[move.to] += (_Slot(origin, readings, is_copy=True, block=block) for origin in move.rules)
        for position in move.off:
            staying[position] = staying[position] & ~readings if position in staying else ~readings
    previous = None
    for position, placed in enumerate(schedule):
        yield from _between(arrivals.get(position, []), previous, placed.group)
        yield _Slot(position, staying.get(position), is_copy=False, block=placed.group)
        previous = placed.group
    yield from _between(arrivals.get(len(schedule), []), previous, None)


def _between(arrivals: list[_Slot], before: int | None, after: int | None) -> list[_Slot]:
    """The copies that arrive between rules of these two blocks, each next to any block that it stays in."""
    return sorted(arrivals, key=lambda slot: (slot.block != before, slot.block == after))
