"""Wug tests: the candidates for novel stems, and scores for given forms."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from wugsmith.engine.analysis.transcription import read_stems
from wugsmith.engine.batch.reading import one_a_line
from wugsmith.engine.batch.words import Words
from wugsmith.engine.cells import cell_faults, check_cell
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.faults import located
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.tags import cell_conditions, tags
from wugsmith.engine.traits import Traits, check_traits
from wugsmith.engine.typed_words import typed_word
from wugsmith.experiments.notes import Tell
from wugsmith.experiments.wugs.strange_letters import strange_letter_notes
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.candidates import Asked, Candidate, Settings, Wug
from wugsmith.learner.scoring.pronunciations import unpronounceable
from wugsmith.learner.scoring.scorers import find, judge
from wugsmith.tables.files import FilePath
from wugsmith.tables.reader import read_table
from wugsmith.tables.requests import Names, lemmas_as_stems, one_line_words
from wugsmith.tables.stem_tags import Tagging, Tags, chosen_tags
from wugsmith.tables.table import Table
from wugsmith.tables.tag_columns import row_tags

Weights: TypeAlias = Mapping[str, float] | FilePath | None
Faults: TypeAlias = dict[int, WugsmithError]  # by row
MOST_CELLS = 24  # that are all tested when none is named


class Scored(NamedTuple):
    """The stem behind a row of scores, and its candidate, which is None in a row with a fault."""

    wug: Wug
    candidate: Candidate | None


class Scores(NamedTuple):
    rows: list[int]  # the row of the table that each item comes from
    items: list[Scored]
    faults: Faults


class Asking(NamedTuple):
    """The cell and the tags for the rows that have none of their own."""

    cell: str | None
    tagging: Tagging
    from_cell: str | None = None  # if the wugs are no stems, but surface forms in this cell

    @classmethod
    def of(cls, grammar: Grammar, cell: str | None, tags: Names, from_cell: str | None, tell: Tell) -> "Asking":
        if from_cell:
            check_cell(grammar, from_cell)
        return cls(cell, Tagging(chosen_tags(grammar, tags), tell), from_cell)


class AskedForms(NamedTuple):
    """The stem and the form of each row."""

    wugs: list[Wug]
    forms: Sequence[Asked]
    faults: Faults


class StemColumn(NamedTuple):
    texts: list[str]  # without their brackets
    tags: list[Tags]
    faults: Faults


class WordColumn(NamedTuple):
    texts: list[str]
    words: list[Word]
    faults: Faults  # for the words that are missing or can't be read


def _asked_forms(engine: Engine, table: Table, asking: Asking) -> AskedForms:
    stems, cells, bad_cells = _stems_and_cells(engine, table, asking, most=1)
    texts = one_line_words(table, "form")
    forms = _read(engine, table, "form", texts, _read_forms(engine, texts))
    faults = forms.faults | stems.faults | bad_cells
    _note_strange_letters(engine, table, [stems.texts, forms.texts], faults, asking.tagging.tell)
    rows = zip(stems.texts, cells, stems.tags, strict=True)
    wugs = [Wug(stem, cell, tags, asking.from_cell) for stem, (cell,), tags in rows]
    return AskedForms(wugs, texts if engine.grammar.is_spelt() else forms.words, faults)


def score_forms(engine: Engine, table: Table, asking: Asking, scorer: str, settings: Settings) -> Scores:
    """Each row's form as a candidate for its stem."""
    wugs, forms, faults = _asked_forms(engine, table, asking)
    asked: dict[Wug, list[Asked]] = {}
    for row, wug in enumerate(wugs):
        if row not in faults:
            asked.setdefault(wug, []).append(forms[row])
    judged = judge(engine, asked, scorer, settings)
    items = []
    for row, wug in enumerate(wugs):
        candidates = [] if row in faults else judged[wug]
        if isinstance(candidates, WugsmithError):
            faults[row], candidates = _at_stem(candidates, table, row), []
        form = forms[row]
        items.append(Scored(wug, candidate := find(candidates, form)))
        if candidate is None and row not in faults and isinstance(form, str):
            faults[row] = table.locate(unpronounceable(engine, form), row, "form")
    return Scores(list(range(len(table))), items, faults)


def score_stems(
    engine: Engine, table: Table, asking: Asking, scorer: str, settings: Settings, top: int | None
) -> Scores:
    """The `top` candidates for each row's stem, in each of its cells."""
    mistaken = lemmas_as_stems(engine.lexicon, table)
    stems, cells, bad_cells = _stems_and_cells(engine, table, asking, MOST_CELLS)
    faults = stems.faults | mistaken | bad_cells
    _note_strange_letters(engine, table, [stems.texts], faults, asking.tagging.tell)
    wugs = [
        (row, Wug(stem, name, stems.tags[row], asking.from_cell))
        for row, stem in enumerate(stems.texts)
        for name in cells[row]
    ]
    judged = judge(engine, {wug: () for row, wug in wugs if row not in faults}, scorer, settings)
    rows, items = [], []
    for row, wug in wugs:
        candidates = [] if row in faults else judged[wug]
        if isinstance(candidates, WugsmithError):
            faults[row], candidates = _at_stem(candidates, table, row), []
        best: Sequence[Candidate | None] = candidates[:top] or [None]
        for candidate in best:
            rows.append(row)
            items.append(Scored(wug, candidate))
    return Scores(rows, items, faults)


def _note_strange_letters(engine: Engine, table: Table, columns: list[list[str]], faults: Faults, tell: Tell) -> None:
    words = [(table.lines[row], word) for column in columns for row, word in enumerate(column) if row not in faults]
    for note in strange_letter_notes(engine, words):
        tell(note)


def _at_stem(fault: WugsmithError, table: Table, row: int) -> WugsmithError:
    return fault if fault.place else table.locate(fault, row, "stem")


def _stems_and_cells(
    engine: Engine, table: Table, asking: Asking, most: int
) -> tuple[StemColumn, list[Sequence[str | None]], Faults]:
    """A gloss, such as `qala-PL-LOC`, stands for a stem and its cell."""
    texts, named = one_line_words(table, "stem"), list(table.optional("cell"))
    glossed: dict[int, str] = {}
    for row, text in enumerate(texts if engine.may_have_glosses("\n".join(texts)) else ()):
        if gloss := engine.gloss_reader.asked(typed_word(text, engine.only_tags)[0]):
            glossed[row] = gloss.text or engine.grammar.entries[engine.lexicon.named(gloss.lemma or "")[0]].stem
            named[row] = gloss.cell or named[row]
    cells, faults = _cells(engine.grammar, table, named, asking, most)
    return tagged_stems(engine, table, asking.tagging, bool(asking.from_cell), glossed), cells, faults


def tagged_stems(
    engine: Engine, table: Table, tagging: Tagging, are_forms: bool = False, glossed: Mapping[int, str] | None = None
) -> StemColumn:
    """A stem's tags are those in its brackets, and those of its row. Surface forms may stand in for stems.

    `glossed` has the stems of the rows that are typed as glosses.
    """
    typed = one_line_words(table, "stem")
    texts, (tags, faults) = list(typed), row_tags(engine.grammar, table, tagging)
    for row, text in enumerate(typed):
        word, traits = typed_word(text, engine.only_tags)
        if traits:
            try:
                texts[row], tags[row] = word, (*_wug_tags(engine.grammar, traits), *tags[row])
            except WugsmithError as error:
                faults[row] = table.locate(located(error, text, row), row, "stem")
    for row, stem in (glossed or {}).items():
        texts[row] = stem
    batch = _read_forms(engine, texts) if are_forms else read_stems(engine, texts)
    return StemColumn(texts, tags, _read(engine, table, "stem", texts, batch).faults | faults)


def _wug_tags(grammar: Grammar, typed: Traits) -> Tags:
    traits = typed.resolved(grammar)
    if traits.marks:
        raise WugsmithError("a wug stem takes no marks, since each marking is tried", hint="`apply` takes them.")
    check_traits(grammar, traits)
    return traits.tags or ()


def read_words(engine: Engine, table: Table, name: str) -> WordColumn:
    texts = one_line_words(table, name)
    return _read(engine, table, name, texts, engine.read(texts))


def stem_column(engine: Engine, table: Table) -> WordColumn:
    """Its words are in segments, even if the grammar reads a spelling."""
    texts = one_line_words(table, "stem")
    return _read(engine, table, "stem", texts, read_stems(engine, texts))


def _read_forms(engine: Engine, texts: list[str]) -> Words:
    """As `apply` writes them: in letters or in segments."""
    return engine.spelling.read(one_a_line(texts)) if engine.grammar.is_spelt() else engine.read(texts)


def _read(engine: Engine, table: Table, name: str, texts: list[str], batch: Words) -> WordColumn:
    faults = {row: table.locate(located(fault, texts[row], row), row, name) for row, fault in batch.faults().items()}
    words = engine.segments(batch)
    for row, word in enumerate(words):
        if not word:
            faults.setdefault(row, WugsmithError(f"this row has no {name}", table.place(row, name)))
    return WordColumn(texts, words, faults)


def read_weights(weights: Weights, scorer: str) -> Mapping[str, float] | None:
    if weights is not None and scorer != "cues":
        raise WugsmithError(f"the scorer {scorer} has no weights", hint="They are for --scorer cues.")
    if not isinstance(weights, str | os.PathLike):
        return weights
    table = read_table(weights, "cue,weight,before")
    values = table.numbers("weight")
    if None in values:
        raise WugsmithError("this cue has no weight", table.place(values.index(None), "weight"))
    return {name: value or 0.0 for name, value in zip(table.column("cue"), values, strict=True)}


def cells_to_test(grammar: Grammar, cell: str | None, most: int = 1, given: str | None = None) -> Sequence[str | None]:
    """The cell that was named, or else all the grammar's but the `given` one, if they are no more than `most`."""
    if cell:
        check_cell(grammar, cell)
        return [cell]
    cells = [name for name in grammar.cells if not given or tags(name) != tags(given)]
    if len(cells) > most or (cell_conditions(grammar) and not grammar.cells):
        example = f", such as {cells[0]}," if cells else ""
        hint = f"Name one{example} with --cell or in a column called cell."
        raise WugsmithError("the grammar has several cells, and none was chosen", hint=hint)
    return cells or [given]


def _cells(
    grammar: Grammar, table: Table, named: Sequence[str | None], asking: Asking, most: int
) -> tuple[list[Sequence[str | None]], Faults]:
    """The cells to test each row in: its own, or else those of `cells_to_test`."""
    cell, refused = asking.cell, cell_faults(grammar, named)
    default: Sequence[str | None] = [None]
    if cell or None in named:
        try:
            default = cells_to_test(grammar, cell, most, asking.from_cell)
        except WugsmithError as error:
            if cell or not any(named):
                raise
            refused[None] = error
    column = "cell" if "cell" in table else "stem"
    faults = {row: refused[name].placed(table.place(row, column)) for row, name in enumerate(named) if name in refused}
    return [[name] if name else default for name in named], faults
