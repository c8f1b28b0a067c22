"""Rules of a simultaneous block that claim the very same site. Nowhere else does their order count."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wugsmith.engine.analysis.case_runs import RecordedRun
from wugsmith.engine.analysis.rule_parts import rounds
from wugsmith.engine.batch.arrays import Ints, firsts, where
from wugsmith.engine.record import Variants


class Tie(NamedTuple):
    """Two rules, by position, and the readings in which the first takes a site from the second."""

    winner: int
    loser: int
    readings: Ints


def ties(run: RecordedRun) -> Iterator[Tie]:
    schedule = run.record.grammar.schedule
    for positions in rounds(schedule):
        block = schedule[positions.start].block
        if block.mode == "simultaneous" and not block.spelling:
            yield from _ties_among(run, positions)


def _ties_among(run: RecordedRun, positions: range) -> Iterator[Tie]:
    inputs = _inputs(run, positions)
    claims = list(_claims(run, positions, inputs)) if len(inputs.reading) else []
    if not claims:
        return
    columns = np.concatenate(claims, axis=1)
    position, end, start = columns[:, np.lexsort(columns)]
    is_first = firsts(start) | firsts(end)
    winner = position[is_first].take(is_first.cumsum() - 1)
    reading = inputs.reading.take(inputs.words.rows(start))
    for first, second in np.unique([winner, position], axis=1).T.tolist():
        if first != second:
            yield Tie(first, second, reading[(winner == first) & (position == second)])


def _claims(run: RecordedRun, positions: range, inputs: Variants) -> Iterator[Ints]:
    """For each rule that has sites, three rows: its position, their ends and their starts."""
    for position in positions:
        rule = run.record.grammar.schedule[position].rule
        eligible = run.record.eligible(position).take(inputs.reading)
        if not rule.only_classifies and (claim := run.engine.compiled(rule).claim(inputs.words, eligible)):
            start, end = claim.view.spans(claim.edits)
            yield np.stack([np.full(len(start), position), end, start])


def _inputs(run: RecordedRun, positions: range) -> Variants:
    """The block's input, for the readings that it applied to: what the first rule to apply to each started from."""
    events = run.record.events
    rows = where((events.position >= positions.start) & (events.position < positions.stop))
    reading, position = events.reading.take(rows), events.position.take(rows)
    first_rule = np.full(len(run.readings.word), positions.stop)
    np.minimum.at(first_rule, reading, position)
    return Variants(events.before, events.reading).take(rows[position == first_rule.take(reading)])
