"""A rule laid out as in print, for any medium: a row of text, stacks in brackets, and subscripts."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias, assert_never

from wugsmith.dsl.class_diacritics import typed_marks, unshed
from wugsmith.dsl.pattern_printer import is_combining
from wugsmith.dsl.printer import Printer
from wugsmith.engine.grammar import (
    Block,
    ClassDeclaration,
    Environment,
    Feet,
    Grammar,
    Heavy,
    Rule,
    Scope,
    Statement,
    Syllables,
)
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
    Syllable,
    Value,
    Variable,
    head,
)
from wugsmith.engine.sounds.orthography import shown

FEW_RULES = 12  # a derivation by more rules than these leaves out those that do nothing
_TALLEST = 4  # members of a set that are stacked; more go on one line
_TALLEST_MATRIX = 6  # features that get a line each
_FOOTINGS = {"trochee": "build syllabic trochees", "moraic-trochee": "build moraic trochees", "iamb": "build iambs"}
_DIRECTIONS = {"ltr": "left to right", "rtl": "right to left"}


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


class Heading(NamedTuple):
    """Of a block's rules; or a stage, which has none."""

    name: str
    conditions: Sequence[str] = ()

    @property
    def title(self) -> str:
        return self.name or "block"


Box: TypeAlias = Text | Stack | Scripted
Row: TypeAlias = Sequence[Box]
ARROW = Text("sign", "→")
SLASH = Text("sign", "/")
FOCUS = Text("sign", "_")
NULL = Text("sign", "∅")
COMMA = Text("sign", ",")
SYLLABLE = Text("sign", "σ")
HYPHEN = Text("sign", "-")


class Layout:
    def __init__(self, printer: Printer) -> None:
        self.printer = printer

    def rule(self, rule: Rule) -> Row:
        if rule.step:
            return [Text("name", _FOOTINGS[rule.step.foot] if isinstance(rule.step, Feet) else "associate tones")]
        row = list(self._rewrite(rule))
        if rule.environments:
            row += [SLASH, *self._environments(rule.environments)]
        if rule.exceptions:
            row += [Text("name", "except"), SLASH, *self._environments(rule.exceptions)]
        return row

    def declarations(self, grammar: Grammar) -> Iterator[tuple[Syllables | Heavy, str, Row]]:
        """The templates and the heavy rhymes, each with its name."""
        for line in grammar.every(Statement):
            if isinstance(line, Syllables):
                yield line, "syllable", self.pattern(line.template)
            elif isinstance(line, Heavy):
                yield line, "heavy rhyme", _listed(list(map(self.pattern, line.rhymes)))

    def _rewrite(self, rule: Rule) -> Row:
        typed = unshed(self.printer.inventory, rule.target, rule.change)
        change = self.pattern(typed) if typed is not None else list(map(self._bracketed, rule.change))
        segments = [element.text for element in rule.change if isinstance(element, Segment)]
        literal = _visible("".join(segments)) if segments and len(segments) == len(rule.change) else ""
        match rule.affix:
            case "suffix":
                return [Text("segments", f"-{literal}")] if literal else [HYPHEN, *change]
            case "prefix":
                return [Text("segments", f"{literal}-")] if literal else [*change, HYPHEN]
            case None:
                return [*self.pattern(rule.target), ARROW, *change]
            case _:
                assert_never(rule.affix)

    def _environments(self, environments: Sequence[Environment]) -> Row:
        rows = list(map(self._environment, environments))
        return rows[0] if len(rows) == 1 else [Stack("{}", rows)]

    def pattern(self, pattern: Pattern) -> Row:
        return list(self._boxes(pattern)) or [NULL]

    def _environment(self, environment: Environment) -> Row:
        return [*self._boxes(environment.left), FOCUS, *self._boxes(environment.right)]

    def _boxes(self, pattern: Pattern) -> Iterator[Box]:
        for literal, elements in groupby(pattern, lambda element: isinstance(element, Segment)):
            if literal:
                texts = [element.text for element in elements if isinstance(element, Segment)]
                apart = any(map(self.printer.joiner.fuses, texts, texts[1:]))
                yield Text("segments", (" " if apart else "").join(map(_visible, texts)))
            else:
                yield from map(self.element, elements)

    def element(self, element: Element) -> Box:
        match element:
            case Segment(text):
                return Text("segments", _visible(text))
            case Class(name):
                return Text("name", name)
            case Boundary.FOOT_START | Boundary.FOOT_END:
                return Scripted(Text("sign", "(" if element is Boundary.FOOT_START else ")"), "Ft")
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
            case Repeat():
                return self._repeat(element)
            case Syllable(nucleus, heavy):
                weight = [] if heavy is None else [Text("feature", "+heavy" if heavy else "−heavy")]
                terms = [*weight, *map(self._term, nucleus.terms)]
                return Stack("[]", [[box] for box in (SYLLABLE, *terms)]) if terms else SYLLABLE
            case _:
                assert_never(element)

    def _bracketed(self, element: Element) -> Box:
        if not isinstance(element, Matrix):
            return self.element(element)
        terms = [[self._term(term)] for term in element.terms]
        per_row = max(math.ceil(len(terms) / _TALLEST_MATRIX), 1)
        return Stack("[]", [_listed(terms[start : start + per_row]) for start in range(0, len(terms), per_row)])

    def _repeat(self, element: Repeat) -> Box:
        if element == STRETCH:
            return Text("sign", "…")
        row = self.pattern(element.pattern)
        if (element.least, element.most) == (0, 1):
            return Stack("()", [row])
        alone = len(element.pattern) == 1 and not isinstance(row[0], Scripted)
        return Scripted(row[0] if alone else Stack("()", [row]), str(element.least), str(element.most or ""))

    def _term(self, term: Value | Variable | Member) -> Box:
        match term:
            case Member(member, negated):
                box = (
                    Text("segments", self.printer.element(member)) if isinstance(member, Set) else self.element(member)
                )
                return box._replace(text=f"−{box.text}") if negated and isinstance(box, Text) else box
            case Value() | Variable():
                text = self.printer.element(Matrix((term,)))[1:-1]
                return Text("feature", "−" + text[1:] if text.startswith("-") else text)
            case _:
                assert_never(term)


def are_spaced(previous: Box, box: Box) -> bool:
    return box != COMMA and HYPHEN not in (previous, box)


def outline(grammar: Grammar) -> Iterator[Heading | Rule]:
    """The rules under their blocks' headings and the stages. A plain block needs none first or after a stage."""
    is_preceded = bool(grammar.every(ClassDeclaration) or grammar.every(Syllables) or grammar.every(Heavy))
    for passed, (block, rules) in enumerate(grammar.blocks):
        yield from (stages := stage_headings(grammar, passed))
        if ((passed or is_preceded) and not stages) or block.name or block_conditions(block):
            yield Heading(block.name, block_conditions(block))
        yield from rules
    yield from stage_headings(grammar, len(grammar.blocks))


def stage_headings(grammar: Grammar, blocks_passed: int) -> list[Heading]:
    return [Heading(f"stage {name}") for name, passed in grammar.stages.items() if passed == blocks_passed]


def conditions(printer: Printer, rule: Rule) -> list[str]:
    """A rule's options, in words."""
    said = []
    if rule.mark:
        said.append(f"stems marked [+{rule.mark}]")
    if rule.sites != "all":
        said.append(_DIRECTIONS.get(rule.sites, rule.sites))
    if rule.repeat:
        said.append("repeated")
    if rule.optional:
        said.append("optional")
    if rule.tier:
        said.append(f"on the tier {printer.element(rule.tier)}")
    said += _prosodic_conditions(rule)
    said += _scope_conditions(rule.scope)
    if rule.gives:
        said.append(f"gives [{', '.join(rule.gives)}]")
    if rule.gloss:
        said.append(f"glossed {rule.gloss}")
    if rule.hits:
        hits, scope = rule.hits
        said.append(f"{hits}/{scope}")
    beliefs = {"confidence": rule.confidence, "morpholexical": rule.morpholexical, "exists": rule.exists}
    return said + [f"{name} {value:.3g}" for name, value in beliefs.items() if value is not None]


def _prosodic_conditions(rule: Rule) -> list[str]:
    holds = {"in derived environments": rule.derived, "tone is kept": rule.keep_tone, "opens a cycle": rule.cycle}
    if isinstance(feet := rule.step, Feet):
        holds |= {
            f"main stress on the {feet.main} foot": feet.main is not None,
            f"final {feet.extrametrical} extrametrical": feet.extrametrical is not None,
            "degenerate feet allowed": feet.degenerate,
            "earlier feet kept": feet.keep,
        }
    return [condition for condition, is_so in holds.items() if is_so]


def block_conditions(block: Block) -> list[str]:
    scope = _scope_conditions(block.scope)
    if block.domain != "word":
        scope.insert(0, "cyclic" if block.domain == "cyclic" else "in the phrase")
    if block.spelling:
        scope.insert(0, "reads the spelling" if block.spelling == "from" else "writes the spelling")
    match block.mode:
        case "in-turn":
            return scope
        case "simultaneous":
            return ["all rules at once", *scope]
        case "first-match":
            return ["the first rule that matches", *scope]
        case "best":
            return ["the most confident rule", *scope]
        case _:
            assert_never(block.mode)


def _scope_conditions(scope: Scope) -> list[str]:
    return [" or ".join(alternatives) for alternatives in scope if alternatives]


def _listed(rows: Sequence[Row]) -> Row:
    """The rows on one line, with commas between."""
    line = list(rows[0])
    for row in rows[1:]:
        line += [COMMA, *row]
    return line


def _visible(segment: str) -> str:
    """A space, and a mark that has no letter to sit on."""
    return "◌" + segment if is_combining(segment[0]) else shown(segment).replace(" ", "␣")
