"""Every derivation that the page can open, and each rule's words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wugsmith.dsl.export.boxes import FEW_RULES
from wugsmith.dsl.printer import Printer
from wugsmith.engine.analysis.cases import Case, Paradigm, at_most, entry_words, in_cells, tested_words
from wugsmith.engine.analysis.runs import RecordedRun, as_entries, batches
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.trace import Status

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
        _add(found, RecordedRun(engine, batch, range(len(grammar.schedule))))
    return found


def _add(found: Survey, run: RecordedRun) -> None:
    for derivation in run.record.derivations(unmatched=False):
        case, entry, fault = run.cases[derivation.word], derivation.entry, derivation.fault
        form = f"(error: {fault.cause})" if fault else " ~ ".join(derivation.surface)
        name, stem = (entry.lemma, entry.stem) if entry else (case.lemma or case.stem, case.stem)
        steps = [(step.position, step.result) for step in derivation.steps]
        for step in derivation.steps:
            if step.status in (Status.APPLIED, Status.VACUOUS):
                found.hits.setdefault(step.position, []).append(len(found.rows))
            else:
                found.skips[step.position] = found.skips.get(step.position, 0) + 1
        found.rows.append(Row(name, stem, ", ".join(derivation.marks), case.cell or "", form, derivation.listed, steps))
