"""A grammar and the user's tables, with what several views need of them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from wugsmith.engine.analysis.case_runs import as_entries
from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.derivation import Engine, Showing
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.evaluation.observations import is_experiment
from wugsmith.tables.columns import Columns
from wugsmith.tables.reader import read_table
from wugsmith.tables.table import Table
from wugsmith.workbench.views.mentions import NO_CELL, Mention, Word, stems, tabled
from wugsmith.workbench.views.outputs import Outputs, Verdict, outputs, verdicts
from wugsmith.workbench.views.rule_names import RuleNames
from wugsmith.workbench.views.usage import Usage, records, usage
from wugsmith.workbench.views.word_list import WordList, word_list


class Subject:
    """Nothing is read or derived until a view asks, and then only once. `cell` is for the words that have none."""

    def __init__(
        self,
        grammar: Grammar,
        tables: Sequence[Any] = (),
        cell: str | None = None,
        scorer: str | None = None,
        columns: Columns = None,
        encoding: str | None = None,
    ) -> None:
        self.grammar, self.cell, self.scorer = grammar, cell, scorer
        self._sources, self._columns, self._encoding = tables, columns, encoding
        self.cited: dict[Word, None] = {}  # the words whose derivations the views drawn so far link to

    def cite(self, word: Word) -> str:
        """The key by which a view links to a word's derivation."""
        self.cited[word] = None
        return word.key

    @cached_property
    def engine(self) -> Engine:
        return Engine.of(self.grammar, Showing(stages=bool(self.grammar.stages)))

    @cached_property
    def rule_names(self) -> RuleNames:
        return RuleNames(self.grammar)

    @cached_property
    def tables(self) -> list[Table]:
        return [read_table(source, self._columns, self._encoding) for source in self._sources]

    @cached_property
    def experiments(self) -> list[Table]:
        """The tables of ratings, choices or responses."""
        return list(filter(is_experiment, self.tables))

    @cached_property
    def word_list(self) -> WordList:
        given: list[Mention] = []
        notes: list[str] = []
        for table in filter(None, self.tables):
            try:
                given += self._mentions(table, notes)
            except WugsmithError as error:
                notes.append(f"A table was left out: {error.cause}. {error.hint}")
        return word_list(self.engine, given, self.cell, notes)

    def _mentions(self, table: Table, notes: list[str]) -> list[Mention]:
        """The forms that people judged are not expected of the grammar."""
        if is_experiment(table):
            return [mention for mention in stems(self.engine, table, self.cell or NO_CELL, notes) if mention.word.name]
        return tabled(self.engine, table, self._columns, self.cell or NO_CELL, notes)

    @cached_property
    def outputs(self) -> Outputs:
        return outputs(self.engine, self.word_list)

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return verdicts(self.engine, self.word_list.expected, self.outputs)

    @cached_property
    def derivable(self) -> list[Word]:
        return [word for word in self.word_list.words if word not in self.outputs.faults]

    @cached_property
    def given_cases(self) -> list[Case]:
        """The user's words, for an analysis. It finds the entries and the tests' words itself."""
        given = (word for row in self.word_list.rows if row.origin == "given" for word in row.forms)
        return as_entries(self.engine, [word.as_case(self.engine) for word in given if word not in self.outputs.faults])

    @cached_property
    def usage(self) -> Usage:
        return usage(records(self.engine, self.derivable))
