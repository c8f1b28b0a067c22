"""Every derivation that the page can open, and each rule's words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from wugsmith.dsl.export.boxes import FEW_RULES
from wugsmith.dsl.export.derivations import MOST_RULES
from wugsmith.dsl.printer import Printer
from wugsmith.engine.analysis.cases import Case, Paradigm, at_most, entry_words, in_cells, tested_words
from wugsmith.engine.analysis.runs import History, as_entries, batches
from wugsmith.engine.batch.arrays import Ints, marked
from wugsmith.engine.cascade import Turn
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.lexicon import NO_ENTRY
from wugsmith.engine.trace import Status, Step

MOST_ROWS = 20_000  # unless it takes more for every word to have one


class Row(NamedTuple):
    """One entry, or one word of a table, in one cell."""

    word: str
    stem: str
    marks: str
    cell: str
    form: str
    listed: bool
    steps: list[tuple[int, str]]  # a rule's number, and what a derivation table shows for it


@dataclass
class Survey:
    """Rules go by their number in running order."""

    grammar: Grammar
    complete: bool  # every word is there in every cell
    rows: list[Row] = field(default_factory=list)
    hits: dict[int, list[int]] = field(default_factory=dict)  # the rows that a rule applies to
    skips: dict[int, int] = field(default_factory=dict)  # how many others meet its description

    def data(self) -> dict[str, Any]:
        """What the page's script needs. A short grammar's derivations list every rule."""
        printer, rules = Printer(self.grammar), self.grammar.schedule
        names = [one.rule.name or printer.rule(one.rule) for one in rules] if self.rows else []
        return {"rules": names, "everyRule": len(rules) <= FEW_RULES, "rows": self.rows}


def survey(grammar: Grammar, words: Sequence[Case], cell: str | None) -> Survey:
    engine = Engine.of(grammar)
    cells: list[str | None] = [cell] if cell else [*filter(None, Paradigm(grammar).cells)] or [None]
    lemmas = {word.lemma for word in words if word.cell}  # a table has chosen their cells
    entries = [word for word in entry_words(grammar.entries) if word.lemma not in lemmas]
    listed = list(dict.fromkeys([*entries, *words, *as_entries(engine, tested_words(grammar))]))
    cases, complete = at_most(in_cells(listed, cells), max(MOST_ROWS, len(listed)))
    place = {word._replace(cell=None): at for at, word in reversed(list(enumerate(listed)))}
    order = {name: at for at, name in enumerate(cells)}
    cases = sorted(
        set(cases), key=lambda one: (place[one._replace(cell=None)], order.get(one.cell, -1), one.cell or "")
    )
    found = Survey(grammar, complete)
    for batch in batches(cases):
        _add(found, _Witness(engine, batch))
    return found


class _Witness(History):
    """A history that also finds the words that meet a rule's description, and yet don't undergo it."""

    def __init__(self, engine: Engine, cases: Sequence[Case]) -> None:
        self.skipped: list[Ints] = []
        super().__init__(engine, cases)

    def record(self, turn: Turn) -> None:
        super().record(turn)
        count, start = len(self.readings.word), self.entering
        served = turn.reading if turn.served is None else turn.reading[turn.served]
        after = turn.reading if turn.outcome.source is None else turn.reading.take(turn.outcome.source)
        idle = (marked(count, served) & ~marked(count, after[turn.outcome.applied])).take(start.reading)
        if turn.block.mode == "best" and turn.rule.hits or (turn.licensed is None and turn.pending is None):
            idle[:] = False  # its scope is written in the file, or it has skipped nothing
        would = self.engine.compiled(turn.rule).apply(start.before, idle, once=True).applied if idle.any() else idle
        self.skipped.append(np.unique(start.reading[would]))


def _add(found: Survey, run: _Witness) -> None:
    engine, readings, rules, first = run.engine, run.readings, found.grammar.schedule, len(found.rows)
    forms: list[dict[str, None]] = [{} for _ in readings.word]
    for reading, form in zip(run.reading.tolist(), engine.spell(run.words), strict=True):
        forms[reading][form] = None
    markings = [", ".join("-+"[plus] + name for name, plus in sorted(marks)) for marks in readings.markings]
    columns = (one.tolist() for one in (readings.word, readings.entry, readings.marking, readings.listed))
    for word, entry, marks, listed, outputs in zip(*columns, forms, strict=True):
        case, own = run.cases[word], None if entry == NO_ENTRY else found.grammar.entries[entry]
        form = f"(error: {run.faults[word].cause})" if word in run.faults else " ~ ".join(outputs)
        name, stem = (own.lemma, own.stem) if own else (case.lemma or case.stem, case.stem)
        found.rows.append(Row(name, stem, markings[marks], case.cell or "", form, listed, []))

    def note(number: int, reading: int, status: Status, after: tuple[str, ...] = (), changed: bool = False) -> None:
        found.rows[first + reading].steps.append((number, Step(*rules[number][:2], status, after, changed).result))

    events, applied = run.events, dict[tuple[int, int], list[int]]()
    for row, key in enumerate(zip(events.rule.tolist(), events.reading.tolist(), strict=True)):
        applied.setdefault(key, []).append(row)
    afters, befores = engine.spell(events.after, True), engine.spell(events.before, True)
    for (number, reading), rows in applied.items():
        kept = [befores[row] for row in rows] if rules[number].rule.optional else []
        after = tuple(dict.fromkeys([*kept, *(afters[row] for row in rows)]))
        note(number, reading, "applied", after, bool(events.changed[rows].any()))
        found.hits.setdefault(number, []).append(first + reading)
    for number, skipped in enumerate(run.skipped):
        found.skips[number] = found.skips.get(number, 0) + len(skipped)
        eligible, barred = run.eligible(number), (rules[number].rule.name, False)
        for reading in skipped.tolist() if len(rules) <= MOST_RULES else ():
            excepted = barred in readings.markings[readings.marking[reading]]
            note(number, reading, "pre-empted" if eligible[reading] else "exception" if excepted else "unmarked")
