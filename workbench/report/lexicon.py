"""The lexicon's rows and derivations, packed for the page's script, and each rule's examples among them.

Thousands of derivations have the same few lines, but for their forms. So the page holds each distinct line once, with
a blank for the form. A derivation is a layout, which is a list of those lines, and the forms that fill its blanks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wugsmith.dsl.export.derivations import BLANK, MOST_RULES, Line, derivation_lines, marks_text, rule_label
from wugsmith.dsl.printer import Printer
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.trace import Derivation, Status
from wugsmith.engine.wording import VARIANT
from wugsmith.workbench.report.survey import UNDERGONE, Course, Row, Survey

_EXAMPLES = 6  # words beside a rule


class PackedRow(NamedTuple):
    """The script takes these fields in this order."""

    word: str
    marks: str
    cell: str
    form: str
    layout: int
    blanks: list[str]  # the first is the underlying form


class Examples(NamedTuple):
    """The words that a rule changes."""

    rows: dict[str, int]  # the first few, each with its first row
    total: int  # rows
    line: int  # every derivation in which the rule changes the word has this line


@dataclass(frozen=True)
class Lexicon:
    rows: list[PackedRow]
    layouts: list[list[int]]
    lines: list[Line]
    examples: dict[int, Examples]  # by the rule's position
    complete: bool
    has_cells: bool


def packed_lexicon(grammar: Grammar, survey: Survey) -> Lexicon:
    layouts = _Layouts(grammar)
    rows = [_packed(row, layouts) for row in survey.rows]
    examples = {
        position: Examples(_first_words(survey.rows, numbers), len(numbers), layouts.line_of_change(position))
        for position, numbers in enumerate(survey.changed)
        if numbers
    }
    has_cells = any(row.cell for row in rows)
    return Lexicon(rows, layouts.layouts, list(layouts.lines), examples, survey.complete, has_cells)


class _Layouts:
    """Numbers the distinct lines and layouts as it meets them."""

    def __init__(self, grammar: Grammar) -> None:
        printer = Printer(grammar)
        self._labels = [rule_label(printer, placed.rule) for placed in grammar.schedule]
        self.lines: dict[Line, int] = {}
        self.layouts: list[list[int]] = []
        self._numbers: dict[tuple[bool, bool, Course], int] = {}

    def number(self, row: Row) -> int:
        key = bool(row.derivation.marks), row.derivation.listed, row.course
        if key not in self._numbers:
            self._numbers[key] = len(self.layouts)
            lines = derivation_lines([row.derivation], self._shown(row.course))
            self.layouts.append([self.lines.setdefault(_blanked(line), len(self.lines)) for line in lines])
        return self._numbers[key]

    def line_of_change(self, position: int) -> int:
        return self.lines[Line(self._labels[position], (BLANK,), position)]

    def _shown(self, course: Course) -> dict[int, str]:
        """The labels of the rules to show. In a long grammar, hundreds of rules may match a word and skip it."""
        is_short = len(self._labels) <= MOST_RULES
        return {position: self._labels[position] for position, status in course if is_short or status in UNDERGONE}


def _blanked(line: Line) -> Line:
    return line._replace(cells=tuple(cell if cell.idle else BLANK for cell in line.cells))


def _packed(row: Row, layouts: _Layouts) -> PackedRow:
    derivation = row.derivation
    changes = {position: "" for position, status in row.course if status is Status.APPLIED}  # other steps have no form
    forms = [cell.text for line in derivation_lines([derivation], changes) for cell in line.cells]
    cell = derivation.cell or ""
    return PackedRow(row.word, marks_text(derivation), cell, _form(derivation), layouts.number(row), forms)


def _form(derivation: Derivation) -> str:
    return f"(error: {derivation.fault.cause})" if derivation.fault else VARIANT.join(derivation.surface)


def _first_words(rows: Sequence[Row], numbers: Sequence[int]) -> dict[str, int]:
    firsts: dict[str, int] = {}
    for number in numbers:
        firsts.setdefault(rows[number].word, number)
        if len(firsts) == _EXAMPLES:
            break
    return firsts
