"""Hold a grammar to its `test` lines and its golden file."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from wugsmith.dsl.testing.lines import as_variants, same_forms
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.faults import WORD
from wugsmith.engine.grammar import Grammar
from wugsmith.tables.golden import Row

Key: TypeAlias = tuple[str, str, str]  # a lemma, or else a stem; and a cell
ABSENT = "(absent)"


def _wanted(grammar: Grammar, old: Sequence[Row], words: Sequence[str]) -> list[Row]:
    """What the golden file should hold, less the forms. A grammar with nothing else starts from its test words."""
    lexicon = [Row(entry.lemma, entry.stem, place=entry.place) for entry in grammar.entries]
    others = [*(row for row in old if not row.lemma), *(Row("", " ".join(word.split())) for word in words if word)]
    stems = lexicon + others or [Row("", test.word, place=test.place) for test in grammar.tests if test.word]
    if not stems and not old:
        hint = "Give the grammar a lexicon, or add a word list with --update -i FILE."
        raise WugsmithError(f"{grammar.source} has no words for a golden file", hint=hint)
    cells = grammar.cells or [*(row.cell for row in old), *(test.cell or "" for test in grammar.tests)] or [""]
    cells = list(dict.fromkeys(cells))
    distinct = {(row.lemma, row.stem): row for row in stems}.values()
    return [row._replace(cell=cell) for row in distinct for cell in cells]


def _derive(engine: Engine, wanted: Sequence[Row]) -> tuple[list[Row], list[WugsmithError]]:
    outputs = engine.apply([row.stem for row in wanted], [row.lemma for row in wanted], [row.cell for row in wanted])
    faults = {}
    for number, fault in outputs.faults.items():
        if wanted[number].place and fault.place and fault.place.file == WORD:
            fault = WugsmithError(fault.cause, wanted[number].place, fault.hint)
        faults[fault.cause] = fault
    rows = [row._replace(form=form) for row, forms in zip(wanted, outputs.forms, strict=True) for form in forms]
    return rows, list(faults.values())


def _changes(engine: Engine, old: Iterable[Row], new: Iterable[Row]) -> Iterable[tuple[str, ...]]:
    """A lemma is the same word whatever its stem, so a reanalysis that keeps the forms is no change."""
    before, after = _by_word(old), _by_word(new)
    for key in after | before:
        was, now = before.get(key, []), after.get(key, [])
        if not same_forms(engine, was, now):
            yield key[0] or f"/{key[1]}/", key[2], as_variants(was) or ABSENT, as_variants(now) or ABSENT


def _by_word(rows: Iterable[Row]) -> dict[Key, list[str]]:
    forms: dict[Key, list[str]] = {}
    for row in rows:
        forms.setdefault((row.lemma, "" if row.lemma else row.stem, row.cell), []).append(row.form)
    return forms
