"""The words that tables and `test` lines name, and the forms that they expect of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from os.path import basename
from typing import NamedTuple

from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar, Test
from wugsmith.engine.lemmas import lemmas_as_words
from wugsmith.engine.traits import traits_of
from wugsmith.engine.wording import VARIANT
from wugsmith.experiments.evaluation.cascade.outcomes import stage_columns
from wugsmith.tables.columns import Columns
from wugsmith.tables.pairs import read_pairs, used_columns
from wugsmith.tables.requests import one_line_words, word_column
from wugsmith.tables.stem_tags import Tagging, with_tags
from wugsmith.tables.table import Table
from wugsmith.tables.tag_columns import row_tags

NO_CELL = SURFACE = ""  # as a cell, and as a stage
_KEY_DIVIDER = "\n"  # which no word has


class Word(NamedTuple):
    """What is derived. An entry goes by its lemma alone, so it is the same word after an edit to its stem."""

    text: str  # as typed, with any marks and tags
    lemma: str = ""
    cell: str = NO_CELL

    @property
    def key(self) -> str:
        return _KEY_DIVIDER.join(self)

    @classmethod
    def of_key(cls, key: str) -> "Word":
        return cls(*key.split(_KEY_DIVIDER, len(cls._fields) - 1))

    @property
    def name(self) -> str:
        return self.lemma or self.text

    def in_cell(self, cell: str) -> "Word":
        return self if cell == self.cell else Word(self.text, self.lemma, cell)

    def as_case(self, engine: Engine) -> Case:
        return Case.typed(self.text, self.lemma or None, self.cell or None, engine.only_tags)


class Expectation(NamedTuple):
    forms: tuple[str, ...]
    stage: str = SURFACE
    test: Test | None = None  # a test wants just these forms, and a table wants its form among the outputs
    table: str = ""
    word_class: str | None = None  # from the table's `class` column


class Mention(NamedTuple):
    word: Word
    expectations: Sequence[Expectation] = ()
    slip: WugsmithError | None = None


class _Column(NamedTuple):
    """Of expected forms."""

    heading: str
    cell: str = NO_CELL
    stage: str = SURFACE


def tested(engine: Engine) -> Iterator[Mention]:
    for test in engine.grammar.tests:
        stem, traits = test.word or "", str(traits_of(test))
        if traits and (entries := engine.lexicon.named(test.lemma or "")):
            stem = engine.grammar.entries[entries[0]].stem
        word = Word(stem + traits, test.lemma or "", test.cell or NO_CELL)
        yield Mention(word, [Expectation(test.forms, test.stage or SURFACE, test)], _slip(engine, word))


def tabled(engine: Engine, table: Table, columns: Columns, cell: str, notes: list[str]) -> list[Mention]:
    """A mention for each row, and for each form in a column of a cell. How the table was read goes into `notes`."""
    table = _with_lemmas(engine, table)
    if _lacks_stems(table):
        table = read_pairs(table, columns)
    expected = _expected_columns(engine.grammar, table)
    used = {*used_columns(table), *(table.index(column.heading) for column in expected)}
    notes += table.notes or table.unused_note(used)
    rows = list(stems(engine, table, cell, notes))
    forms = {column: one_line_words(table, column.heading) for column in expected}
    name, classes = basename(table.source).strip("<>"), table.optional("class")
    mentions = []
    for row, (word, _, slip) in enumerate(rows):
        own = [
            Mention(
                word.in_cell(column.cell or word.cell),
                [Expectation((form,), column.stage, None, name, classes[row])],
                slip,
            )
            for column in expected
            for form in filter(None, forms[column][row].split(VARIANT))
        ]
        mentions += own or [rows[row]]
    return [mention for mention in mentions if mention.word.name]


def stems(engine: Engine, table: Table, cell: str, notes: list[str]) -> Iterator[Mention]:
    """Each row's word. A lemma that is typed as a word stands for its entry."""
    texts = one_line_words(table, "stem") if word_column(table) == "stem" else [""] * len(table)
    tags, unknown_tags = row_tags(engine.grammar, table, Tagging((), notes.append))
    named = lemmas_as_words(engine.lexicon, texts)
    for row, (text, lemma, own_cell) in enumerate(
        zip(texts, table.optional("lemma"), table.optional("cell"), strict=True)
    ):
        if row in named and lemma in (None, text):
            word = Word("", text, own_cell or cell)
        else:
            word = Word(text and with_tags(text, tags[row]), (lemma or "").replace("\n", " "), own_cell or cell)
        yield Mention(word, (), table.faults.get(row) or unknown_tags.get(row) or _slip(engine, word))


def _with_lemmas(engine: Engine, table: Table) -> Table:
    """A problem has only surface forms, and its entries go by their glosses."""
    is_problem = "gloss" in table and not any(role in table for role in ("stem", "lemma", "form"))
    if is_problem and any(engine.lexicon.named(gloss or "") for gloss in table.optional("gloss")):
        return replace(table, roles=table.roles | {"lemma": table.index("gloss")})
    return table


def _lacks_stems(table: Table) -> bool:
    """Whether one cell of its paradigms has to serve as the stem."""
    stem = table.roles.get("stem")
    if stem is None:
        return "lemma" not in table or "form" in table
    return stem == table.roles.get("form")


def _expected_columns(grammar: Grammar, table: Table) -> list[_Column]:
    stem = table.roles.get("stem")
    columns = [_Column(stage, stage=stage) for stage in stage_columns(grammar, table)]
    columns += (_Column(cell, cell) for cell in grammar.cells if cell in table and table.index(cell) != stem)
    if "form" in table and table.index("form") not in (table.index(column.heading) for column in columns):
        columns.append(_Column("form"))
    return columns


def _slip(engine: Engine, word: Word) -> WugsmithError | None:
    if word.lemma and not word.text and not engine.lexicon.named(word.lemma):
        return WugsmithError(f"the lexicon has no lemma {word.lemma}")
    return None
