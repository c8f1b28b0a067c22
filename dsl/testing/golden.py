"""A grammar held to its golden file, and that file brought up to date."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wugsmith.dsl.saving import write_golden
from wugsmith.dsl.testing.lines import as_variants, engine_until, failed_tests, same_forms
from wugsmith.dsl.testing.verdicts import CHANGE, Verdict
from wugsmith.engine.cells import cell_faults
from wugsmith.engine.derivation import Engine, Showing
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.faults import WORD
from wugsmith.engine.grammar import Cells, Grammar
from wugsmith.engine.tags import tags
from wugsmith.engine.wording import VARIANT
from wugsmith.tables.golden import Row, golden_path, read_golden
from wugsmith.tables.requests import raise_first, table_request, word_column
from wugsmith.tables.results import Results
from wugsmith.tables.table import Table

ABSENT = "(absent)"


class _Word(NamedTuple):
    """A word of the lexicon is known by its lemma alone, and any other by its stem."""

    lemma: str
    stem: str
    cell: str
    stage: str


def verdict_on(grammar: Grammar, source: str, update: bool, words: Table | None) -> Verdict:
    """Run the `test` lines and compare with the golden file. `update` rewrites that, adding `words`."""
    failures, path = failed_tests(grammar), golden_path(grammar.source)
    old = read_golden(path) if os.path.isfile(grammar.source) else None
    if old is None and not update:
        return Verdict(source, len(grammar.tests), failures)
    engine = Engine.of(grammar)
    added = [] if words is None else _rows_for(engine, words)
    new, faults = _derive(engine, _wanted(grammar, [row._replace(stage="") for row in old or []], added))
    changes = Results(CHANGE, [] if old is None or faults else list(_changes(engine, old, new)))
    updated = update and not faults
    if updated:
        write_golden(path, new)
    golden = os.path.basename(path) if updated or old is not None else None
    return Verdict(source, len(grammar.tests), failures + faults, golden, len(new), changes, updated)


def _rows_for(engine: Engine, table: Table) -> list[Row]:
    """A table's words and cells. The file knows a word by its lemma only if the lexicon does."""
    grammar = engine.grammar
    request, slips = table_request(engine, table, None, every_cell=True, new_lemmas=True)
    cells = table.optional("cell")
    refused = cell_faults(grammar, cells) | _undeclared(grammar, cells)
    slips |= {row: refused[cell].placed(table.place(row, "cell")) for row, cell in enumerate(cells) if cell in refused}
    if not slips:
        slips = {
            row: table.locate(fault, row, word_column(table)) for row, fault in engine.apply(*request).faults.items()
        }
    raise_first(slips[row] for row in sorted(slips))
    return [
        Row(lemma if lemma and engine.lexicon.named(lemma) else "", " ".join(stem.split()), cell or "")
        for stem, lemma, cell in zip(request.texts, table.optional("lemma"), cells, strict=True)
    ]


def _undeclared(grammar: Grammar, cells: Iterable[str | None]) -> dict[str | None, WugsmithError]:
    """A `cells` line says which cells the file has."""
    declared = set(map(tags, grammar.cells))
    others = [cell for cell in set(cells) if cell and tags(cell) not in declared] if grammar.every(Cells) else []
    hints = {cell: did_you_mean(cell, grammar.cells, "Add it there.") for cell in others}
    return {cell: WugsmithError(f"the `cells` line has no {cell}", hint=hint) for cell, hint in hints.items()}


def _cells(grammar: Grammar, rows: Sequence[Row]) -> list[str]:
    """The grammar's, and without a `cells` line any others that it can build for these rows."""
    named = [row.cell for row in rows]
    if not grammar.cells:
        return list(dict.fromkeys([*named, *(test.cell or "" for test in grammar.tests)])) or [""]
    refused = cell_faults(grammar, named) | _undeclared(grammar, named)
    by_tags = {tags(cell): cell for cell in named if cell and cell not in refused}
    return [*grammar.cells, *(cell for own, cell in by_tags.items() if own not in map(tags, grammar.cells))]


def _wanted(grammar: Grammar, old: Sequence[Row], added: Sequence[Row]) -> list[Row]:
    """What the golden file should hold, less the forms. A grammar with nothing else starts from its test words."""
    lexicon = [Row(entry.lemma, entry.stem, place=entry.place) for entry in grammar.entries]
    others = [row for row in (*old, *added) if row.stem and not row.lemma]
    stems = lexicon + others or [Row("", test.word, place=test.place) for test in grammar.tests if test.word]
    if not stems and not old:
        hint = "Give the grammar a lexicon, or add a word list with `test --update -i FILE`."
        raise WugsmithError(f"{grammar.source} has no words for a golden file", hint=hint)
    cells = _cells(grammar, [*old, *(row for row in added if row.cell)])
    distinct = {(row.lemma, row.stem): row for row in stems}.values()
    return [row._replace(cell=cell) for row in distinct for cell in cells]


def _derive(engine: Engine, wanted: Sequence[Row]) -> tuple[list[Row], list[WugsmithError]]:
    engine = Engine.of(engine.grammar, Showing(stages=bool(engine.grammar.stages)))
    outputs = engine.apply([row.stem for row in wanted], [row.lemma for row in wanted], [row.cell for row in wanted])
    faults = {}
    for number, fault in outputs.faults.items():
        if wanted[number].place and fault.place and fault.place.file == WORD:
            fault = WugsmithError(fault.cause, wanted[number].place, fault.hint)
        faults[fault.cause] = fault
    rows = []
    for number, row in enumerate(wanted):
        for stage, lines in outputs.columns.items():
            rows += [row._replace(form=form, stage=stage) for form in lines[number].split(VARIANT) if form]
        rows += [row._replace(form=form) for form in outputs.forms[number]]
    return rows, list(faults.values())


def _changes(engine: Engine, old: Iterable[Row], new: Iterable[Row]) -> Iterable[tuple[str, ...]]:
    """A lemma is the same word whatever its stem, so a reanalysis that keeps the forms is no change."""
    before, after = _by_word(old), _by_word(new)
    engines = {stage: engine_until(engine.grammar, stage) for stage in engine.grammar.stages}
    for word in after | before:
        was, now = before.get(word, []), after.get(word, [])
        if not same_forms(engines.get(word.stage, engine), was, now):
            name = " in ".join(filter(None, [word.lemma or f"/{word.stem}/", word.stage]))
            yield name, word.cell, as_variants(was) or ABSENT, as_variants(now) or ABSENT


def _by_word(rows: Iterable[Row]) -> dict[_Word, list[str]]:
    forms: dict[_Word, list[str]] = {}
    for row in rows:
        forms.setdefault(_Word(row.lemma, "" if row.lemma else row.stem, row.cell, row.stage), []).append(row.form)
    return forms
