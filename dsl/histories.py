"""Derivations of a long list: a word at a time, with only the rules that changed it."""

from collections.abc import Iterator, Sequence

from wugsmith.dsl.printer import Printer
from wugsmith.engine.derivation import Engine
from wugsmith.engine.faults import renumbered
from wugsmith.engine.trace import Derivation
from wugsmith.engine.wording import VARIANT
from wugsmith.tables.requests import Request
from wugsmith.tables.results import Results

HEADER = ("word", "step", "form")
_AT_A_TIME = 2000  # words whose records are held at once


def history_tables(engine: Engine, request: Request) -> Iterator[Results]:
    printer = Printer(engine.grammar)
    labels = [rule.name or printer.rule(rule) for _, rule, _ in engine.grammar.schedule]
    for start in range(0, len(request.texts), _AT_A_TIME):
        span = slice(start, start + _AT_A_TIME)
        lemmas, cells = (column[span] if column else None for column in (request.lemmas, request.cells))
        record = engine.record(request.texts[span], lemmas, cells, explained=())
        for row, fault in record.faults.items():
            raise renumbered(fault, start + row + 1)
        derivations = record.derivations(unmatched=False)
        rows = [row for one in derivations if one.underlying for row in _rows(engine, one, labels)]
        yield Results(HEADER, rows, labels=HEADER.index("step"))


def _rows(engine: Engine, derivation: Derivation, labels: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    grammar = engine.grammar
    word = " ".join(
        filter(None, [derivation.entry.lemma if derivation.entry else derivation.underlying, derivation.cell])
    )
    # Each under the number of the block that it is in, or that it stands above. The sort keeps their order.
    stages = [
        (grammar.stages[name], f"stage {name}", VARIANT.join(forms)) for name, forms in derivation.stages if forms
    ]
    changes = [step for step in derivation.steps if step.changed]
    steps = [(grammar.schedule[step.position].group, labels[step.position], step.result) for step in changes]
    yield word, "underlying", f"/{derivation.underlying}/"
    yield from ((word, label, form) for _, label, form in sorted([*stages, *steps], key=lambda row: row[0]))
    yield word, "surface", VARIANT.join(derivation.surface)
