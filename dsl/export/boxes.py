"""A rule laid out as in print, for any medium: a row of text, stacks in brackets, and subscripts."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias
from unicodedata import category

from wugsmith.dsl.marks import typed_marks, unshed
from wugsmith.dsl.printer import Printer
from wugsmith.engine.grammar import Block, Environment, Rule
from wugsmith.engine.patterns import (
    STRETCH,
    Boundary,
    Capture,
    Class,
    Copy,
    Element,
    Matrix,
    Member,
    Null,
    Pattern,
    Repeat,
    Segment,
    Set,
    Value,
    Variable,
    head,
)

FEW_RULES = 12  # a derivation by more rules than these leaves out those that do nothing
_TALLEST = 4  # members of a set that are stacked; more go on one line
_TALLEST_MATRIX = 6  # features that get a line each


class Text(NamedTuple):
    """Segments, a class's name, a feature with its sign, or a sign of the notation."""

    kind: Literal["segments", "name", "feature", "sign"]
    text: str


class Stack(NamedTuple):
    brackets: Literal["[]", "{}", "()"]
    rows: "Sequence[Row]"


class Scripted(NamedTuple):
    base: "Box"
    below: str
    above: str = ""


Box: TypeAlias = Text | Stack | Scripted
Row: TypeAlias = Sequence[Box]
ARROW, SLASH, FOCUS, NULL, COMMA = (Text("sign", sign) for sign in "→/_∅,")


class Layout:
    def __init__(self, printer: Printer) -> None:
        self.printer = printer

    def rule(self, rule: Rule) -> Row:
        typed = unshed(self.printer.inventory, rule.target, rule.change)
        change = self.pattern(typed) if typed is not None else [self._bracketed(one) for one in rule.change]
        if rule.affix and all(isinstance(one, Segment) for one in rule.change) and len(change) == 1 and rule.change:
            text = _visible("".join(one.text for one in rule.change if isinstance(one, Segment)))
            row: list[Box] = [Text("segments", f"-{text}" if rule.affix == "suffix" else f"{text}-")]
        elif rule.affix:
            row = [Text("sign", "-"), *change] if rule.affix == "suffix" else [*change, Text("sign", "-")]
        else:
            row = [*self.pattern(rule.target), ARROW, *change]
        for signs, environments in (([SLASH], rule.environments), ([Text("name", "except"), SLASH], rule.exceptions)):
            rows = list(map(self._environment, environments))
            row += [*signs, *(rows[0] if len(rows) == 1 else [Stack("{}", rows)])] if rows else []
        return row

    def pattern(self, pattern: Pattern) -> Row:
        return list(self._boxes(pattern)) or [NULL]

    def _environment(self, environment: Environment) -> Row:
        return [*self._boxes(environment.left), FOCUS, *self._boxes(environment.right)]

    def _boxes(self, pattern: Pattern) -> Iterator[Box]:
        for literal, elements in groupby(pattern, lambda element: isinstance(element, Segment)):
            if literal:
                texts = [element.text for element in elements if isinstance(element, Segment)]
                apart = any(map(self.printer.inventory.fuses, texts, texts[1:]))
                yield Text("segments", (" " if apart else "").join(map(_visible, texts)))
            else:
                yield from map(self.element, elements)

    def element(self, element: Element) -> Box:
        match element:
            case Segment(text):
                return Text("segments", _visible(text))
            case Class(name):
                return Text("name", name)
            case Boundary() | Null():
                return Text("sign", element.value)
            case Matrix() if isinstance(head(element), Class) and typed_marks(self.printer.inventory, element):
                return Text("name", self.printer.element(element))
            case Matrix():
                return self._bracketed(element)
            case Set(members):
                rows = list(map(self.pattern, members))
                return Stack("{}", rows if len(rows) <= _TALLEST else [_listed(rows)])
            case Capture(inner, number):
                return Scripted(self.element(inner), f"={number}")
            case Copy(number, change):
                copy = Text("name", str(number))
                return Stack("[]", [[copy], *([self._term(term)] for term in change.terms)]) if change else copy
        return self._repeat(element)

    def _bracketed(self, element: Element) -> Box:
        if not isinstance(element, Matrix):
            return self.element(element)
        boxes, width = list(map(self._term, element.terms)), -(-len(element.terms) // _TALLEST_MATRIX)
        return Stack(
            "[]", [_listed([[box] for box in boxes[at : at + width]]) for at in range(0, len(boxes), width or 1)]
        )

    def _repeat(self, element: Repeat) -> Box:
        if element == STRETCH:
            return Text("sign", "…")
        row = self.pattern(element.pattern)
        if (element.least, element.most) == (0, 1):
            return Stack("()", [row])
        alone = len(element.pattern) == 1 and not isinstance(row[0], Scripted)
        return Scripted(row[0] if alone else Stack("()", [row]), str(element.least), str(element.most or ""))

    def _term(self, term: Value | Variable | Member) -> Box:
        if isinstance(term, Member):
            is_set = isinstance(term.of, Set)
            box = Text("segments", self.printer.element(term.of)) if is_set else self.element(term.of)
            return box._replace(text=f"−{box.text}") if term.negated and isinstance(box, Text) else box
        text = self.printer.element(Matrix((term,)))[1:-1]
        return Text("feature", "−" + text[1:] if text.startswith("-") else text)


def conditions(printer: Printer, rule: Rule) -> list[str]:
    """A rule's options, in words."""
    sites = {"ltr": "left to right", "rtl": "right to left", "all": ""}
    said = [
        f"stems marked [+{rule.mark}]" if rule.mark else "",
        sites.get(rule.sites, rule.sites),
        "repeated" * rule.repeat,
        "optional" * rule.optional,
        f"on the tier {printer.element(rule.tier)}" if rule.tier else "",
        " or ".join(rule.scope.cells),
        " or ".join(rule.scope.tags),
        f"{rule.hits[0]}/{rule.hits[1]}" if rule.hits else "",
        *(
            f"{name} {value:.3g}"
            for name in ("confidence", "morpholexical", "exists")
            if (value := getattr(rule, name)) is not None
        ),
    ]
    return list(filter(None, said))


def block_conditions(block: Block) -> list[str]:
    modes = {"in-turn": "", "first-match": "the first rule that matches", "best": "the most confident rule"}
    return list(filter(None, [modes[block.mode], *map(" or ".join, block.scope)]))


def _listed(rows: Sequence[Row]) -> Row:
    return [box for row in rows for box in (COMMA, *row)][1:]


def _visible(segment: str) -> str:
    """A space, and a mark that has no letter to sit on."""
    return "◌" + segment if category(segment[0]).startswith("M") else segment.replace(" ", "␣")
