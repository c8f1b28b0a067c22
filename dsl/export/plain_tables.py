"""A grammar's rules, derivations, paradigms and glosses as tables of plain text, for a word processor."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple, assert_never

from wugsmith.dsl.export.boxes import (
    Box,
    Heading,
    Layout,
    Row,
    Scripted,
    Stack,
    Text,
    are_spaced,
    conditions,
    outline,
)
from wugsmith.dsl.export.choice import (
    Choice,
    chosen_cases,
    chosen_paradigms,
    chosen_rules,
    derivations_in_print,
    sections,
)
from wugsmith.dsl.export.derivations import bears_on
from wugsmith.dsl.export.interlinear import glossed_examples
from wugsmith.dsl.printer import Printer
from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.grammar import ClassDeclaration, Grammar, Rule
from wugsmith.tables.html_templates import render
from wugsmith.tables.results import shown

PARTS = ("rules", "derivations", "paradigms", "glosses")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MARKUP = re.compile(r"[\\`*_\[\]<>|~^$&#@]")  # of CommonMark, GitHub or Pandoc, within a line


class Table(NamedTuple):
    head: Sequence[str]
    rows: Sequence[Sequence[str]]


def tables_html(grammar: Grammar, choice: Choice) -> str:
    title = os.path.basename(grammar.source).removesuffix(".rules")
    return render("dsl.export/plain_tables.html", title=title, sections=_sections(grammar, choice)) + "\n"


def tables_markdown(grammar: Grammar, choice: Choice) -> str:
    paragraphs = []
    for heading, tables in _sections(grammar, choice).items():
        paragraphs += [f"## {heading}\n", *map(_markdown, tables)]
    return "\n".join(paragraphs)


def _markdown(table: Table) -> str:
    head, *rows = (list(map(_escaped, row)) for row in (table.head, *table.rows))
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---"] * len(head), *rows))


def _escaped(text: str) -> str:
    one_line = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    return _MARKUP.sub(r"\\\g<0>", one_line)


def _sections(grammar: Grammar, choice: Choice) -> dict[str, list[Table]]:
    return sections(grammar, choice, PARTS, partial(_tables, grammar, choice))


def _tables(grammar: Grammar, choice: Choice, part: str) -> list[Table]:
    match part:
        case "rules":
            rows = list(_rule_rows(grammar, chosen_rules(grammar, choice)))
            return [Table(("name", "rule", "conditions"), rows)] if rows else []
        case "derivations":
            cases = chosen_cases(grammar, choice)
            return [_derivations(grammar, cases)] if cases else []
        case "paradigms":
            table = chosen_paradigms(grammar, choice)
            return [Table(table.header, [list(map(shown, row)) for row in table.rows])] if table.rows else []
        case _:
            examples = glossed_examples(grammar, chosen_cases(grammar, choice))
            return [Table([word.morphemes for word in words], [[word.gloss for word in words]]) for words in examples]


def _derivations(grammar: Grammar, cases: Sequence[Case]) -> Table:
    head, lines = derivations_in_print(grammar, cases)
    kept = [line for line in lines if bears_on(line.cells, len(lines))]
    return Table(head, [[line.label, *(cell.text for cell in line.cells)] for line in kept])


def _rule_rows(grammar: Grammar, rules: Sequence[Rule] | None) -> Iterator[tuple[str, str, str]]:
    layout = Layout(Printer(grammar))
    if rules is None:
        for declaration in grammar.every(ClassDeclaration):
            yield declaration.name, f"= {_box(layout.element(declaration.element))}", ""
        yield from ((name, f"= {_row(row)}", "") for _, name, row in layout.declarations(grammar))
    for item in rules or outline(grammar):
        if isinstance(item, Heading):
            yield item.title, "", "; ".join(item.conditions)
        else:
            yield item.name, _row(layout.rule(item)), "; ".join(conditions(layout.printer, item))


def _row(row: Row) -> str:
    rest = (f" {_box(box)}" if are_spaced(previous, box) else _box(box) for previous, box in pairwise(row))
    return "".join([*map(_box, row[:1]), *rest])


def _box(box: Box) -> str:
    """On one line, since a word processor has no stacks. Captures and copies are as they are typed."""
    match box:
        case Text("name", number) if number.isdigit():  # a copy
            return f"${number}"
        case Scripted(base, number) if number.startswith("="):  # a capture, whose subscript would read as a count
            return _box(base) + number
        case Text(_, text):
            return text
        case Stack(brackets, rows):
            return f"{brackets[0]}{', '.join(map(_row, rows))}{brackets[1]}"
        case Scripted(base, below, above):
            return _box(base) + below.translate(_SUBSCRIPTS) + above.translate(_SUPERSCRIPTS)
        case _:
            assert_never(box)
