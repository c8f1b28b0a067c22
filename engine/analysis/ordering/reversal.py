"""Derivations with two rules the other way round, many different pairs in one batch.

One grammar holds every rule in its own place, and a copy of it in each place that it moves to. A licence then
gives each word the copies of its own trial in place of the originals.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wugsmith.engine.analysis.case_runs import Run, digests, read
from wugsmith.engine.batch.arrays import Mask, firsts, marked, where
from wugsmith.engine.cascade import Licence, Rows, run_blocks
from wugsmith.engine.grammar import Block, Grammar, Placed, Rule, Statement
from wugsmith.engine.lexicon import Readings

_BATCH = 2048  # each copy is a pass over the batch, so batches are small


class Move(NamedTuple):
    rules: range  # the rules that move
    to: int  # before this rule
    off: range  # the rules that are left out of their own place


def reversed_outputs(run: Run, trials: Sequence[tuple[int, int, int]]) -> list[str | None]:
    """For each earlier rule, later rule and case: the output with the two reversed, or None if that can be the same.

    Rules that aren't neighbours can be reversed by moving either, and it takes both ways to show a crucial ordering.
    """
    rules = run.engine.grammar.schedule
    spans: dict[int, range] = {}
    for number, one in enumerate(rules):
        spans[one.group] = range(spans.get(one.group, range(number, 0)).start, number + 1)
    turns = [spans[one.group] if one.disjunctive else range(n, n + 1) for n, one in enumerate(rules)]
    ways = {pair: _moves(turns, *pair) for pair in {trial[:2] for trial in trials}}
    wanted = list(dict.fromkeys((move, case) for earlier, later, case in trials for move in ways[earlier, later]))
    wanted.sort(key=lambda one: (one[0].to, one[0].rules.start))
    outputs: dict[tuple[Move, int], str | None] = {}
    for start in range(0, len(wanted), _BATCH):
        batch = wanted[start : start + _BATCH]
        outputs.update(zip(batch, _derived(run, rules, batch), strict=True))
    results = ([outputs[move, case] for move in ways[earlier, later]] for earlier, later, case in trials)
    return [None if None in forms else forms[0] for forms in results]


def _moves(turns: list[range], earlier: int, later: int) -> list[Move]:
    """A disjunctive block moves whole, and only if a lone rule can't move past it instead."""
    first, second = turns[earlier], turns[later]
    if first == second:
        return [Move(range(later, later + 1), first.start, first)]
    moves = [Move(second, first.start, second), Move(first, second.stop, first)]
    return [move for move in moves if len(move.rules) == 1] or moves


def _derived(run: Run, rules: list[Placed], trials: list[tuple[Move, int]]) -> list[str | None]:
    engine, numbers = run.engine, [case for _, case in trials]
    cases = [run.cases[number] for number in numbers]
    licence = _Moved(rules, read(engine, cases), [move for move, _ in trials])
    words, reading = run_blocks(
        licence, lambda rule: engine.compiled(licence.originals.get(id(rule), rule)), [case.cell for case in cases]
    )
    owner = licence.readings.word.take(reading)
    differs = digests(engine, words, owner, len(cases)) != run.digests.take(numbers)
    forms, faults, starts = engine.spell(words), set(owner.take(list(words.faults())).tolist()), where(firsts(owner))
    spans = zip(starts.tolist(), [*starts[1:].tolist(), len(owner)], strict=True)
    return [
        None if not differs[trial] else "(no output)" if trial in faults else " ~ ".join(dict.fromkeys(forms[a:b]))
        for trial, (a, b) in enumerate(spans)
    ]


class _Moved(Licence):
    def __init__(self, rules: list[Placed], readings: Readings, moves: list[Move]) -> None:
        trials: dict[Move, list[int]] = defaultdict(list)
        for trial, move in enumerate(moves):
            trials[move].append(trial)
        self.originals: dict[int, Rule] = {}
        self.open: dict[int, Mask] = {}  # by the id of a rule or a copy: the readings that it may take
        arrivals: dict[int, list[Statement]] = defaultdict(list)
        for move, own in trials.items():
            rows = marked(len(moves), np.array(own)).take(readings.word)
            copies = [replace(rules[number].rule) for number in move.rules]
            arrivals[move.to] += [rules[move.rules.start].block, *copies]
            for number, copy in zip(move.rules, copies, strict=True):
                self.originals[id(copy)], self.open[id(copy)] = rules[number].rule, rows
            for key in (id(rules[number].rule) for number in move.off):
                self.open[key] = self.open.get(key, np.True_) & ~rows
        statements: list[Statement] = [Block()]
        for number, (block, rule, group) in enumerate(rules):
            opens = number in arrivals or not number or rules[number - 1].group != group
            statements += [*arrivals.get(number, ()), *([block] if opens else ()), rule]
        super().__init__(Grammar((*statements, *arrivals[len(rules)])), readings)

    def allows(self, rule: Rule) -> Rows:
        rows, own = super().allows(rule), self.open.get(id(rule))
        return rows if own is None or rows is False else own if rows is None else rows & own
