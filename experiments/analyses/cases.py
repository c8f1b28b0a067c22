"""The user's words, as cases for an analysis to try."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from wugsmith.engine.analysis.case_runs import read
from wugsmith.engine.analysis.cases import Case, budget
from wugsmith.engine.analysis.lint.findings import Finding
from wugsmith.engine.analysis.lint.usage import usage
from wugsmith.engine.analysis.transcription import transcribed
from wugsmith.engine.cells import cell_faults
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.traits import Traits, check_traits
from wugsmith.tables.requests import one_line_words

if TYPE_CHECKING:
    from wugsmith.tables.table import Table


def read_cases(grammars: Sequence[Grammar], words: Any) -> list[Case]:
    """A word, a list of words or a table, each of which one of the grammars must be able to read."""
    if isinstance(words, list | tuple) and not words:
        return []
    from wugsmith.tables.reader import read_table

    table = read_table([words] if isinstance(words, str) else words)
    cases = typed_cases(grammars[-1], table)
    faults = [_faults(grammar, cases) for grammar in grammars]
    if unreadable := set.intersection(*map(set, faults)):
        row = min(unreadable)
        raise table.locate(faults[-1][row], row, "stem")
    return [case for case in cases if case.stem]


def typed_cases(grammar: Grammar, table: "Table") -> list[Case]:
    """A case for each row, unchecked."""
    typed = partial(Case.typed, only_tags=Engine.of(grammar).only_tags)
    return list(map(typed, one_line_words(table, "stem"), table.optional("lemma"), table.optional("cell")))


def _faults(grammar: Grammar, cases: Sequence[Case]) -> dict[int, WugsmithError]:
    engine = Engine.of(grammar)
    readings = read(engine, [Case(case.stem, case.lemma if grammar.has_phrases else None) for case in cases])
    unread = transcribed(engine, readings, [case.cell for case in cases]).faults()
    faults = {int(readings.word[row]): fault for row, fault in unread.items()}
    refused = cell_faults(grammar, (case.cell for case in cases))
    first_rows: dict[tuple[str | None, Traits], int] = {}
    for row, case in enumerate(cases):
        first_rows.setdefault((case.cell, Traits(case.marks, case.tags)), row)
    for (cell, traits), row in first_rows.items():
        try:
            check_traits(grammar, traits.resolved(grammar))
            if cell in refused:
                raise refused[cell]
        except WugsmithError as error:
            faults.setdefault(row, error)
    return faults


def check_cases(grammar: Grammar, cases: Sequence[Case], exhaustive: bool = False) -> list[Finding]:
    return usage(grammar, cases, None if exhaustive else budget(grammar))
