"""A grammar to text, in the one canonical layout.

Columns are padded to fixed widths and not to their neighbours, so that adding a line changes no other.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from wugsmith.dsl.marks import typed_marks, unshed
from wugsmith.dsl.quoting import label, quoted
from wugsmith.dsl.runs import class_finder, feature_word, slipped_name
from wugsmith.engine import grammar as model
from wugsmith.engine.grammar import Environment, Grammar, Mark, Rule, Scope, Statement
from wugsmith.engine.patterns import (
    ANY_TONE,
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
    Segment,
    Set,
    Value,
    Variable,
    head,
    unspecified,
)
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.features import BUNDLES, LONG_NAMES, TONES, long_name
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.suprasegmentals import WORD_ACCENTS

_SYNTAX = re.compile(r"""[\s{}()\[\],;:|/_#+.…*$=@%'"‘“∅Ø→⟶>\-−–0-9₀-₉]|[A-Z][a-z][A-Za-z]""")
_TONE_NAMES = {pitch: name for name, pitch in TONES.items()}
_NAME_WIDTH, _RULE_WIDTH, _LEMMA_WIDTH, _STEM_WIDTH = 16, 32, 14, 16


def print_grammar(grammar: Grammar) -> str:
    return "".join(f"{line}\n" for line in Printer(grammar).lines(grammar.statements))


class Printer:
    """Keep one of these to print many rules of one grammar."""

    def __init__(self, grammar: Grammar) -> None:
        self.inventory = Inventory(grammar)
        self.classes = class_finder(self.inventory.classes)
        self.pattern, self.element = cache(self._pattern), cache(self._element)

    def lines(self, statements: tuple[Statement, ...]) -> Iterator[str]:
        """A comment is indented like the statement under it, and a blank line goes above each section."""
        indents, gaps, inside = [], [statement.gap for statement in statements], False
        for index, statement in enumerate(statements):
            opens = isinstance(statement, model.Block | model.Lexicon)
            inside = inside or opens
            indents.append(inside and isinstance(statement, Rule | model.Entry))
            top = index
            while not isinstance(statement, model.Comment) and top and isinstance(statements[top - 1], model.Comment):
                if gaps[top]:
                    break
                top -= 1
                indents[top] = indents[index]
            if opens or (isinstance(statement, model.Test) and top and not isinstance(statements[top - 1], model.Test)):
                gaps[top] = True
        for index, statement in enumerate(statements):
            if gaps[index] and index:
                yield ""
            yield ("  " * indents[index] + self.statement(statement)).rstrip()

    def statement(self, statement: Statement) -> str:
        text = self._bare(statement).rstrip()
        return f"{text}  {_comment(statement.comment)}" if statement.comment else text

    def _bare(self, line: Statement) -> str:
        match line:
            case model.Entry():
                listed = [f"{label(one.cell) if one.cell else ''}={quoted(one.form, '/')}" for one in line.listed]
                rest = [_marks(line.marks), *listed, *_numbers(frequency=line.frequency)]
                stem = _padded(quoted(line.stem, "/"), _STEM_WIDTH)
                return _padded(label(line.lemma), _LEMMA_WIDTH) + stem + " ".join(filter(None, rest))
            case Rule():
                name = _padded(f"{line.name}:", _NAME_WIDTH) if line.name else ""
                return name + _padded(self.rule(line) + " ", _RULE_WIDTH) + " ".join(self.options(line))
            case model.Comment(text):
                return _comment(text)
            case model.Block(name, mode, scope):
                return " ".join(
                    filter(None, ["block", name and label(name), f"@{mode}" * (mode != "in-turn"), *_scope(scope)])
                )
            case model.Test():
                subject = label(line.lemma) if line.lemma else quoted(line.word or "", "/") + _marks(line.marks)
                forms = " ~ ".join(
                    form if re.fullmatch(r"[^/@%~∅Ø]+", form) else quoted(form, "/") for form in line.forms
                )
                return " ".join(["test", subject, "=>", forms, *_scope(Scope((line.cell,) if line.cell else ()))])
            case model.SegmentDeclaration(symbols, like, features):
                more = [f"= {label(like)}" if like else "", self.element(features) if features else ""]
                return " ".join(filter(None, ["segment", *map(label, symbols), *more]))
            case model.InventoryDeclaration(name, table):
                return f"inventory {name if table is None else quoted(name)}"
            case model.ClassDeclaration(name, element):
                return f"class {name} = {self.element(element)}"
            case model.Syllables(template):
                return "syllables " + re.sub(r"(?<=[)CV]) (?=[(CV]\W|[CV]$|\()", "", self.pattern(template))
            case model.Phonemes(names) | model.Cells(names):
                return " ".join([type(line).__name__.lower(), *map(label, names)])
            case model.Include(path):
                return f"include {quoted(path)}"
            case model.Scorer(name):
                return f"scorer {name}"
        return "lexicon"

    def rule(self, rule: Rule) -> str:
        change = self.change(rule)
        rewrite = {"suffix": f"-{change}", "prefix": f"{change}-"}.get(rule.affix or "")
        parts = [rewrite or f"{self.pattern(rule.target)} -> {change}"]
        for slash, environments in (("/", rule.environments), ("//", rule.exceptions)):
            parts += [slash, " | ".join(map(self.environment, environments))] if environments else []
        return " ".join(parts)

    def change(self, rule: Rule) -> str:
        typed = unshed(self.inventory, rule.target, rule.change)
        if typed is not None:
            return self.pattern(typed)
        return " ".join(self._matrix(one) if isinstance(one, Matrix) else self.element(one) for one in rule.change)

    def options(self, rule: Rule) -> list[str]:
        options = [
            "" if not rule.mark else "@marked" if rule.mark == rule.name else f"@marked={label(rule.mark)}",
            f"@{rule.sites}" * (rule.sites != "all"),
            "@repeat" * rule.repeat,
            "@optional" * rule.optional,
            f"@tier={self.element(rule.tier)}" if rule.tier else "",
            *_scope(rule.scope),
            f"@hits={rule.hits[0]}/{rule.hits[1]}" if rule.hits else "",
            *_numbers(confidence=rule.confidence, morpholexical=rule.morpholexical, exists=rule.exists),
        ]
        return list(filter(None, options))

    def environment(self, environment: Environment) -> str:
        left, right = (self.pattern(side) if side else "" for side in environment)
        return f"{left} _ {right}".strip()

    def _pattern(self, pattern: Pattern) -> str:
        parts: list[str] = []
        for literal, elements in groupby(pattern, lambda element: isinstance(element, Segment)):
            if not literal:
                parts += map(self.element, elements)
                continue
            texts = [element.text for element in elements if isinstance(element, Segment)]
            cuts = [index for index in range(1, len(texts)) if self.inventory.fuses(texts[index - 1], texts[index])]
            parts += (
                self._literal(self.inventory.joined(texts[a:b]))
                for a, b in zip([0, *cuts], [*cuts, len(texts)], strict=True)
            )
        return " ".join(parts) or "∅"

    def _literal(self, text: str) -> str:
        if _SYNTAX.search(text) or self._looks_named(text) or self._looks_stray(text):
            return quoted(text, '"' if "'" in text else "'")
        return text

    def _looks_named(self, text: str) -> bool:
        """Whether the letters would be taken for a class, or for a slip for one."""
        if self.classes.search(unicodedata.normalize("NFD", text)) or slipped_name(text, self.inventory.classes):
            return True
        return self.inventory.phonetic and feature_word(text) is not None

    def _looks_stray(self, text: str) -> bool:
        if _is_mark(text[0]):
            return True
        return self.inventory.name != "letters" and (text[0] in WORD_ACCENTS or chart.is_stray(text))

    def _element(self, element: Element) -> str:
        match element:
            case Segment(text):
                return self._literal(text)
            case Class(name):
                return name
            case Boundary() | Null():
                return str(element.value)
            case Matrix():
                marks = typed_marks(self.inventory, element)
                return self.element(head(element)).join(marks) if marks else self._matrix(element)
            case Set(members):
                return f"{{{', '.join(map(self.pattern, members))}}}"
            case Copy(number, change):
                return f"${number}{self._matrix(change) if change else ''}"
            case Capture(inner, number):
                return f"{self.element(inner)}={number}"
        if element == STRETCH:
            return "..."
        inner_text, counts = self.pattern(element.pattern), (element.least, element.most)
        alone = len(element.pattern) == 1 and isinstance(element.pattern[0], Segment | Class | Matrix | Set)
        if counts == (0, 1):
            return f"({inner_text})"
        star = "0" if alone and isinstance(element.pattern[0], Class) else "*"
        count = f"{{{element.least}}}" if element.least == element.most else f"{{{element.least},{element.most or ''}}}"
        return (inner_text if alone else f"({inner_text})") + (star if counts == (0, None) else count)

    def _matrix(self, matrix: Matrix) -> str:
        return f"[{', '.join(map(self._term, matrix.terms))}]"

    def _term(self, term: Value | Variable | Member) -> str:
        if isinstance(term, Variable):
            return "-" * term.opposite + term.name + term.feature
        if isinstance(term, Member):
            text = self.element(term.of)
            if isinstance(term.of, Segment) and text == term.of.text:
                name = long_name(text)
                clash = name in self.inventory.names or name in LONG_NAMES or re.match("[α-ν].", text)
                text = quoted(text, "'") if clash else text
            return "-" * term.negated + text
        name, low, high = term
        if term == unspecified(name):
            return f"0{name}"
        if long_name(name) == "tone" and (term == ANY_TONE or high == 0):
            return "-+"[low] + name
        if low == high and low in (0, 1) and long_name(name) not in self.inventory.scalar:
            bare = low and long_name(name) in BUNDLES and long_name(name) not in self.inventory.names
            return name if bare else "-+"[low] + name
        if long_name(name) == "tone" and low == high:
            return f"{name}={_TONE_NAMES.get(low, low)}"
        return f"{name}={low}" if low == high else f"{name}={low}..{high}"


def _is_mark(letter: str) -> bool:
    return unicodedata.category(letter)[0] == "M"


def _padded(text: str, width: int) -> str:
    return text + " " * max(width - len(text) + (0 if text.isascii() else sum(map(_is_mark, text))), 1)


def _comment(text: str) -> str:
    text = " ".join(text.splitlines())
    return f"%{text}" if text.startswith("%") else f"% {text}".rstrip()


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _numbers(**values: float | None) -> list[str]:
    return [f"@{name}={_number(value)}" for name, value in values.items() if value is not None]


def _marks(marks: tuple[Mark, ...]) -> str:
    terms = ("-+"[plus] + name + ("" if belief is None else f"={_number(belief)}") for name, plus, belief in marks)
    return f"[{', '.join(terms)}]" if marks else ""


def _scope(scope: Scope) -> list[str]:
    given = {"cell": "|".join(scope.cells), "tags": "|".join(scope.tags)}
    return [
        f"@{name}={text if re.fullmatch(r'[-.0-9A-Za-z]+', text) else quoted(text)}"
        for name, text in given.items()
        if text
    ]
