"""The words and their outputs: a column for each cell, or for each stage.

There may be thousands, so the rows go as data, and the page's script copies the view's templates for those in sight.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wugsmith.engine.grammar import Entry
from wugsmith.engine.traits import Traits
from wugsmith.engine.wording import VARIANT
from wugsmith.tables.html_templates import render
from wugsmith.tables.results import Results
from wugsmith.workbench.views.mentions import NO_CELL, SURFACE, Word
from wugsmith.workbench.views.outputs import Verdict
from wugsmith.workbench.views.subject import Subject
from wugsmith.workbench.views.word_list import MOST_FORMS, Origin, Row

_PAGE_WIDTH = 80  # characters that fit across a sheet of paper, beside the words themselves
_COLUMN_GAP = 3  # characters


class Form(NamedTuple):
    """The script takes the fields of this and of a `Line` in their order."""

    key: str
    text: str
    fault: str = ""
    right: bool | None = None  # None if nothing is expected
    missed: str = ""  # the forms that were expected in vain


class Line(NamedTuple):
    origin: Origin
    name: str
    stem: str
    cell: str  # if the columns aren't the cells
    forms: Sequence[Form | None]


class Grid(NamedTuple):
    headings: list[str]
    lines: list[Line]

    @property
    def has_stems(self) -> bool:
        return any(line.stem for line in self.lines)

    @property
    def has_cells(self) -> bool:
        return any(line.cell for line in self.lines)


def draw(subject: Subject) -> str:
    grid = _grid(subject)
    return render(
        "workbench.views/words.html",
        grid=grid,
        is_wide=len(grid.headings) > 1 and _width(grid) > _PAGE_WIDTH,
        expected=len(subject.verdicts),
        right=sum(verdict.right for verdict in subject.verdicts),
        wrong=sum(not one.right and one.word not in subject.outputs.faults for one in subject.verdicts),
        faults=len(subject.outputs.faults),
        notes=subject.word_list.notes,
        cut=len(subject.word_list.cut),
        most_forms=MOST_FORMS,
    )


def words_table(subject: Subject) -> Results:
    """After each column in which some expected form was missed comes one with those forms."""
    grid = _grid(subject)
    columns = [("word", [line.name for line in grid.lines])]
    if grid.has_stems:
        columns.append(("underlying", [line.stem for line in grid.lines]))
    if grid.has_cells:
        columns.append(("cell", [line.cell for line in grid.lines]))
    for number, heading in enumerate(grid.headings):
        forms = [line.forms[number] or Form("", "") for line in grid.lines]
        columns.append((heading, [f"(error: {form.fault})" if form.fault else form.text for form in forms]))
        if any(form.missed for form in forms):
            columns.append((f"{heading} expected", [form.missed for form in forms]))
    return Results([heading for heading, _ in columns], list(zip(*(texts for _, texts in columns), strict=True)))


def _grid(subject: Subject) -> Grid:
    """Cells are the columns if any word has them all, and the stages don't need the room."""
    words = subject.word_list
    if subject.grammar.stages or not any(row.inflects for row in words.rows):
        return _by_stage(subject)
    forms = _forms(subject, [SURFACE])
    cells = list(dict.fromkeys([*words.paradigm, *(cell for row in words.rows for cell in row.asked)]))
    columns = [[forms.get(row.word.in_cell(cell)) for row in words.rows] for cell in cells]
    lines = [
        Line(row.origin, *_name_and_stem(row), NO_CELL, own)
        for row, own in zip(words.rows, zip(*columns, strict=True), strict=True)
    ]
    return Grid([cell or ("no cell" if len(cells) > 1 else "output") for cell in cells], lines)


def _by_stage(subject: Subject) -> Grid:
    """A stage that no rule follows is the surface."""
    grammar = subject.grammar
    stages = {stage: [stage] for stage in grammar.stages}
    last = next(reversed(grammar.stages), SURFACE)
    stages.setdefault(last if grammar.stages.get(last) == len(grammar.blocks) else SURFACE, []).append(SURFACE)
    columns = [_forms(subject, same) for same in stages.values()]
    lines = [
        Line(row.origin, *_name_and_stem(row), word.cell, _once([forms[word] for forms in columns]))
        for row in subject.word_list.rows
        for word in row.forms
    ]
    return Grid([stage or "output" for stage in stages], lines)


def _once(forms: Sequence[Form]) -> list[Form]:
    """A fault is the same at every stage, so only the first tells it."""
    return [*forms[:1], *(form._replace(fault="") if form.fault else form for form in forms[1:])]


def _forms(subject: Subject, stages: Sequence[str]) -> dict[Word, Form]:
    """At some stages that are all one."""
    forms = {word: Form(word.key, text) for word, text in subject.outputs.forms[stages[0]].items()}
    for word, fault in subject.outputs.faults.items():
        forms[word] = Form(word.key, "", fault.cause)
    judged: dict[Word, list[Verdict]] = {}
    for verdict in subject.verdicts:
        if verdict.expectation.stage in stages:
            judged.setdefault(verdict.word, []).append(verdict)
    for word, verdicts in judged.items():
        missed = VARIANT.join(dict.fromkeys(verdict.expected for verdict in verdicts if not verdict.right))
        forms[word] = forms[word]._replace(text=verdicts[-1].output, right=not missed, missed=missed)
    return forms


def _name_and_stem(row: Row) -> tuple[str, str]:
    if row.entries:
        lemmas = row.word.lemma or ", ".join(dict.fromkeys(entry.lemma for entry in row.entries))
        return lemmas, VARIANT.join(map(_underlying, row.entries))
    return row.word.name, f"/{row.word.text}/" if row.word.lemma and row.word.text else ""


def _underlying(entry: Entry) -> str:
    if not entry.marks and not entry.tags:
        return f"/{entry.stem}/"
    holding = tuple(mark for mark in entry.marks if mark.holds)
    return f"/{entry.stem}/ {Traits(holding or None, entry.tags or None)}".rstrip()


def _width(grid: Grid) -> int:
    """Of the columns of forms, in characters."""

    def lengths(number: int) -> Iterator[int]:
        yield len(grid.headings[number])
        yield from (len(form.text) for line in grid.lines if (form := line.forms[number]))

    return sum(max(lengths(number)) + _COLUMN_GAP for number in range(len(grid.headings)))
