"""Rules and grammars in HTML: what the templates are given, and a notebook's view of each."""

from collections.abc import Sequence
from os.path import basename
from typing import NamedTuple, assert_never

from wugsmith.dsl.export.boxes import (
    FOCUS,
    Box,
    Layout,
    Row,
    Scripted,
    Stack,
    Text,
    block_conditions,
    conditions,
    stage_headings,
)
from wugsmith.dsl.printer import Printer
from wugsmith.engine.grammar import ClassDeclaration, Grammar, Rule
from wugsmith.tables.html_templates import render

_SHOWN_RULES = 60  # in a notebook
_SHOWN_ENTRIES = 10
_BRACKET_STYLES = {"[]": "matrix", "{}": "set", "()": "option"}
_SIGN_STYLES = {",": "comma", "-": "hyphen", FOCUS.text: "focus"}


class Span(NamedTuple):
    """Some text or some further spans, with their classes in rules.css."""

    style: str = ""
    text: str = ""
    parts: "Sequence[Span]" = ()


class Line(NamedTuple):
    """A rule or a class, typeset."""

    name: str
    formula: Span
    conditions: Sequence[str]
    comment: str
    position: int | None = None  # in the grammar's schedule, of a rule that is in force
    rule: Rule | None = None


class Section(NamedTuple):
    """A block's rules; or a stage, which has none."""

    name: str
    conditions: Sequence[str]
    lines: list[Line]


class Listing(NamedTuple):
    classes: list[Line]
    sections: list[Section]
    rules_left_out: int


def rule_html(rule: Rule) -> str:
    return render("dsl.export/rule.html", line=_rule_line(Printer(Grammar()), rule))


def grammar_html(grammar: Grammar) -> str:
    printer = Printer(grammar)
    entries = [printer.statement(entry) for entry in grammar.entries[:_SHOWN_ENTRIES]]
    return render(
        "dsl.export/grammar.html",
        name=basename(grammar.source),
        size=grammar.size,
        listing=listing(grammar, _SHOWN_RULES),
        entries=entries,
        entries_left_out=len(grammar.entries) - len(entries),
    )


def listing(grammar: Grammar, most: int | None = None) -> Listing:
    """The classes, and each block's rules, up to `most` rules in all."""
    printer = Printer(grammar)
    limit = len(grammar.rules) if most is None else min(most, len(grammar.rules))
    classes = [_class_line(printer, declaration) for declaration in grammar.every(ClassDeclaration)]
    classes += (
        Line(name, _row_span(row), (), line.comment) for line, name, row in Layout(printer).declarations(grammar)
    )
    sections, room = [], limit
    for passed, (block, rules) in enumerate(grammar.blocks):
        if room:
            sections += _stages(grammar, passed)
        if lines := [_rule_line(printer, rule, grammar.position(rule)) for rule in rules[:room]]:
            sections.append(Section(block.name, block_conditions(block), lines))
            room -= len(lines)
    if limit == len(grammar.rules):
        sections += _stages(grammar, len(grammar.blocks))
    return Listing(classes, sections, len(grammar.rules) - limit)


def _stages(grammar: Grammar, blocks_passed: int) -> list[Section]:
    return [Section(name, said, []) for name, said in stage_headings(grammar, blocks_passed)]


def _rule_line(printer: Printer, rule: Rule, position: int | None = None) -> Line:
    formula = _row_span(Layout(printer).rule(rule))
    return Line(rule.name, formula, conditions(printer, rule), rule.comment, position, rule)


def _class_line(printer: Printer, declaration: ClassDeclaration) -> Line:
    members = Layout(printer).element(declaration.element)
    return Line(declaration.name, _row_span([members]), (), declaration.comment)


def _row_span(row: Row) -> Span:
    return Span("row", parts=[_span(box) for box in row])


def _span(box: Box) -> Span:
    match box:
        case Text(kind, text):
            return Span(_SIGN_STYLES.get(text, kind) if kind == "sign" else kind, text)
        case Stack(brackets, rows):
            inside = [_row_span(row) for row in rows] or [Span(text="\N{NO-BREAK SPACE}")]
            return Span(f"stack {_BRACKET_STYLES[brackets]}", parts=[Span(parts=inside)])
        case Scripted(base, below, above):
            scripts = Span("scripts", parts=[Span(text=above), Span(text=below)])
            return Span("scripted", parts=[_span(base), scripts])
        case _:
            assert_never(box)
