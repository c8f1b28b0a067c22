"""Derivations as a textbook's table: a column a word, and a line a rule."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from wugsmith.dsl.export.boxes import FEW_RULES
from wugsmith.dsl.printer import Printer
from wugsmith.engine.grammar import Grammar, Placed, Rule
from wugsmith.engine.trace import Derivation, Status, Step
from wugsmith.engine.wording import VARIANT
from wugsmith.tables.html_templates import render
from wugsmith.tables.results import Results

MOST_RULES = 40  # a longer table leaves out the rules that match no word
_FRAME_ROWS = 3  # of a derivation, besides those of its rules


class Cell(NamedTuple):
    text: str
    idle: bool = False  # nothing happened to the word here


class Line(NamedTuple):
    label: str
    cells: Sequence[Cell]  # one for each word
    position: int | None = None  # of its rule, in the grammar's schedule
    cycle: int = 0  # from 1, for a rule of a cyclic block
    is_heading: bool = False  # of a block, so its cells are blank


BLANK = Cell("")
NOTHING = Cell("—", idle=True)


@dataclass(frozen=True, repr=False)
class Trace(Results):
    """The table, and the derivations behind it."""

    derivations: Sequence[Derivation] = ()
    lines: Sequence[Line] = ()
    phrase_starts: Sequence[int] = ()  # the columns that open a phrase after the first

    def aligned(self) -> list[str]:
        header, rows = list(self.header), [list(row) for row in self.rows]
        for column in reversed(self.phrase_starts):
            header.insert(column, "|")
            for row in rows:
                row.insert(column, "|")
        return Results(header, rows, labels=0).aligned()

    def __repr__(self) -> str:
        return "\n".join(self.aligned())

    def _repr_html_(self) -> str:
        return render("dsl.export/trace.html", headings=self.header, lines=self.lines)


def derivation_table(grammar: Grammar, derivations: Sequence[Derivation]) -> Trace:
    steps = [step for derivation in derivations for step in derivation.steps]
    shown = serving = {step.position for step in steps}
    if len(serving) > MOST_RULES:
        shown = {step.position for step in steps if step.status is not Status.NO_MATCH}
    printer = Printer(grammar)
    labels = {position: rule_label(printer, grammar.schedule[position].rule) for position in shown}
    lines = derivation_lines(derivations, labels, len(serving) - len(shown), grammar.schedule)
    lines = with_stages(lines, grammar, derivations)
    rows = [[line.label, *(cell.text for cell in line.cells)] for line in lines]
    return Trace(["", *map(_heading, derivations)], rows, derivations, lines, _phrase_starts(grammar, derivations))


def _phrase_starts(grammar: Grammar, derivations: Sequence[Derivation]) -> list[int]:
    """None are needed if each phrase has one column."""
    phrases = [derivation.word for derivation in derivations]
    if not grammar.has_phrases or len(set(phrases)) == len(phrases):
        return []
    return [column for column, (last, this) in enumerate(pairwise(phrases), 2) if last != this]


def with_stages(lines: Sequence[Line], grammar: Grammar, derivations: Sequence[Derivation]) -> list[Line]:
    """Each stage stands below the last rule that has a line above it."""
    lines = list(lines)
    top = 1 + any(map(marks_text, derivations)) + any(derivation.listed for derivation in derivations)
    for stages in reversed(list(zip(*(derivation.stages for derivation in derivations), strict=True))):
        passed = grammar.stages[stages[0].name]
        rules = ((at, line.position) for at, line in enumerate(lines, 1) if line.position is not None)
        below = max((at for at, position in rules if grammar.schedule[position].group < passed), default=top)
        lines.insert(below, Line(f"stage {stages[0].name}", [_bracketed(stage.forms) for stage in stages]))
    return lines


def derivation_lines(
    derivations: Sequence[Derivation],
    labels: Mapping[int, str],
    rules_left_out: int = 0,
    schedule: Sequence[Placed] = (),
) -> list[Line]:
    """From the underlying forms to the surface. A rule has a line if it has a step, and a label for its position.

    Given the `schedule`, each block that has a name or cycles has a heading, and so does each cycle.
    """
    lines = [Line("underlying", [Cell(f"/{derivation.underlying}/") for derivation in derivations])]
    if any(map(marks_text, derivations)):
        lines.append(Line("marks", [Cell(marks_text(derivation)) for derivation in derivations]))
    if any(derivation.listed for derivation in derivations):
        lines.append(Line("listed form", [_listed(derivation) for derivation in derivations]))
    lines += _block_lines(derivations, labels, schedule) if schedule else _rule_lines(derivations, labels)
    if rules_left_out:
        lines.append(Line(f"{rules_left_out:,} other rules", [NOTHING] * len(derivations)))
    lines.append(Line("surface", [_bracketed(derivation.surface) for derivation in derivations]))
    return lines


def bears_on(cells: Sequence[Cell], line_count: int) -> bool:
    """Whether print keeps a line for these words. A long table leaves out the rules that do nothing."""
    shows_idle = line_count <= FEW_RULES + _FRAME_ROWS
    return any(cell.text and (shows_idle or not cell.idle) for cell in cells)


def rule_label(printer: Printer, rule: Rule) -> str:
    return rule.name or printer.rule(rule)


def marks_text(derivation: Derivation) -> str:
    """The stem's own tags and marks, as they are typed."""
    terms = [*derivation.tags, *derivation.marks]
    return f"[{', '.join(terms)}]" if terms else ""


def _block_lines(
    derivations: Sequence[Derivation], labels: Mapping[int, str], schedule: Sequence[Placed]
) -> Iterator[Line]:
    for _, positions in groupby(sorted(labels), lambda position: schedule[position].group):
        own = {position: labels[position] for position in positions}
        block, _, group = schedule[min(own)]
        if block.name:
            yield Line(f"block {block.name}", [BLANK] * len(derivations), is_heading=True)
        if block.domain != "cyclic":
            yield from _rule_lines(derivations, own)
            continue
        cycles = [
            {cycle.number: cycle.forms for cycle in derivation.cycles if schedule[cycle.position].group == group}
            for derivation in derivations
        ]
        for number in sorted(set().union(*cycles)):
            yield Line(f"cycle {number}", [_bracketed(forms.get(number, ())) for forms in cycles])
            yield from _rule_lines(derivations, own, number)


def _rule_lines(derivations: Sequence[Derivation], labels: Mapping[int, str], cycle: int = 0) -> list[Line]:
    """A cell is blank if the rule doesn't serve that word's cell of the paradigm."""
    cells: dict[int, list[Cell]] = {}
    for column, derivation in enumerate(derivations):
        for step in derivation.steps:
            if step.position in labels and step.cycle == cycle:
                if step.position not in cells:
                    cells[step.position] = [BLANK] * len(derivations)
                cells[step.position][column] = _result(step)
    return [Line(labels[position], cells[position], position, cycle) for position in sorted(cells)]


def _result(step: Step) -> Cell:
    return Cell(step.result, idle=not step.changed)


def _listed(derivation: Derivation) -> Cell:
    return Cell(VARIANT.join(derivation.surface)) if derivation.listed else NOTHING


def _bracketed(forms: Sequence[str]) -> Cell:
    return Cell(VARIANT.join([f"[{form}]" for form in forms]))


def _heading(derivation: Derivation) -> str:
    word = derivation.entry.lemma if derivation.entry else derivation.underlying
    return " ".join(filter(None, [word, derivation.cell]))
