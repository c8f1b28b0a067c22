"""A grammar to text, in the one canonical layout.

Columns are padded to fixed widths and not to their neighbours, so that adding a line changes no other.
"""

import re
from collections.abc import Iterator
from typing import assert_never

from wugsmith.dsl.class_diacritics import unshed
from wugsmith.dsl.pattern_printer import PatternPrinter, is_combining
from wugsmith.dsl.quoting import label, quoted
from wugsmith.dsl.statements import known
from wugsmith.engine import grammar as model
from wugsmith.engine.grammar import Environment, Grammar, Mark, Rule, Scope, Statement
from wugsmith.engine.sounds.inventory import Inventory, remembered
from wugsmith.engine.wording import sign

_NAME_WIDTH, _RULE_WIDTH, _LEMMA_WIDTH, _STEM_WIDTH = 16, 32, 14, 16  # characters
_SPACE_IN_TEMPLATE = re.compile(r"(?<=[)CV]) (?=[(CV]\W|[CV]$|\()")  # `(C) V (C)` is written `(C)V(C)`
_PLAIN_FORM = re.compile(r"[^/@%~∅Ø]+")
_PLAIN_VALUE = re.compile(r"\+?[-.0-9A-Za-z]+")


def print_grammar(grammar: Grammar) -> str:
    return "".join(f"{line}\n" for line in Printer(grammar).lines(grammar.statements))


class Printer:
    """Keep one of these to print many rules of one grammar."""

    def __init__(self, grammar: Grammar) -> None:
        self.inventory = Inventory.of(grammar)
        self._patterns = _pattern_printer(self.inventory)
        self.joiner = self._patterns.joiner
        self.pattern, self.element = self._patterns.pattern, self._patterns.element

    def lines(self, statements: tuple[Statement, ...]) -> Iterator[str]:
        """A comment is indented like the statement under it, and a blank line goes above each section."""
        previous: Statement | None = None
        in_section = False
        for group in _with_their_comments(statements):
            statement = group[-1]
            opens_section = isinstance(statement, model.Block | model.Lexicon)
            opens_tests = isinstance(statement, model.Test) and not isinstance(previous, model.Test)
            if previous is not None and (group[0].gap or opens_section or opens_tests):
                yield ""
            in_section = (in_section or opens_section) and not isinstance(statement, model.Stage)
            indent = "  " if in_section and isinstance(statement, Rule | model.Entry) else ""
            for line in group:
                yield (indent + self.statement(line)).rstrip()
            previous = statement

    def statement(self, statement: Statement) -> str:
        text = self._without_comment(statement).rstrip()
        return f"{text}  {_comment(statement.comment)}" if statement.comment else text

    def _without_comment(self, statement: Statement) -> str:
        match line := known(statement):
            case model.Entry():
                return _entry(line)
            case Rule():
                name = _padded(f"{line.name}:", _NAME_WIDTH) if line.name else ""
                return name + _padded(self.rule(line) + " ", _RULE_WIDTH) + " ".join(self.options(line))
            case model.Comment(text):
                return _comment(text)
            case model.Block():
                return _block(line)
            case model.Lexicon():
                return "lexicon"
            case model.Test():
                return _test(line)
            case model.SegmentDeclaration():
                return self._segment(line)
            case model.InventoryDeclaration(name, table):
                return f"inventory {name if table is None else quoted(name)}"
            case model.ClassDeclaration(name, element):
                return f"class {name} = {self.element(element)}"
            case model.Syllables(template):
                return "syllables " + _SPACE_IN_TEMPLATE.sub("", self.pattern(template))
            case model.Heavy(rhymes):
                return "heavy " + " | ".join(map(self.pattern, rhymes))
            case model.FeatureDeclaration(names):
                return " ".join(["feature", *names])
            case model.Phrases():
                return "phrases"
            case model.Macron():
                return "macron length"
            case model.Stage(name):
                return f"stage {quoted(name)}"
            case model.Phonemes(symbols):
                return " ".join(["phonemes", *map(label, symbols)])
            case model.Cells(names):
                return " ".join(["cells", *map(label, names)])
            case model.Include(path):
                return f"include {quoted(path)}"
            case model.Scorer(name):
                return f"scorer {name}"
            case _:
                assert_never(line)

    def _segment(self, declaration: model.SegmentDeclaration) -> str:
        parts = ["segment", *map(label, declaration.symbols)]
        if declaration.like:
            parts += ["=", label(declaration.like)]
        if declaration.features:
            parts.append(self.element(declaration.features))
        return " ".join(parts)

    def rule(self, rule: Rule) -> str:
        text = _step(rule.step) if rule.step else self._rewrite(rule)
        if rule.environments:
            text += " / " + " | ".join(map(self.environment, rule.environments))
        if rule.exceptions:
            text += " // " + " | ".join(map(self.environment, rule.exceptions))
        return text

    def _rewrite(self, rule: Rule) -> str:
        match rule.affix:
            case "suffix":
                return f"-{self.change(rule)}"
            case "prefix":
                return f"{self.change(rule)}-"
            case None:
                return f"{self.pattern(rule.target)} -> {self.change(rule)}"
            case _:
                assert_never(rule.affix)

    def change(self, rule: Rule) -> str:
        typed = unshed(self.inventory, rule.target, rule.change)
        if typed is not None:
            return self.pattern(typed)
        return " ".join(map(self._patterns.bracketed, rule.change))

    def options(self, rule: Rule) -> list[str]:
        options = []
        if rule.mark:
            options.append("@marked" if rule.mark == rule.name else f"@marked={label(rule.mark)}")
        if rule.sites != "all":
            options.append(f"@{rule.sites}")
        if rule.repeat:
            options.append("@repeat")
        if rule.optional:
            options.append("@optional")
        if rule.tier:
            options.append(f"@tier={self.element(rule.tier)}")
        options += prosodic_options(rule)
        options += _scope(rule.scope)
        options += _texts(gloss=rule.gloss)
        if rule.gives:
            options.append(_option("gives", ";".join(rule.gives)))
        if rule.hits:
            hits, scope = rule.hits
            options.append(f"@hits={hits}/{scope}")
        return options + _numbers(confidence=rule.confidence, morpholexical=rule.morpholexical, exists=rule.exists)

    def environment(self, environment: Environment) -> str:
        left, right = (self.pattern(side) if side else "" for side in environment)
        return f"{left} _ {right}".strip()


@remembered
def _pattern_printer(inventory: Inventory) -> PatternPrinter:
    return PatternPrinter(inventory)


def _with_their_comments(statements: tuple[Statement, ...]) -> Iterator[list[Statement]]:
    """Each statement after the comment lines that stand right above it. Other comment lines form groups alone."""
    group: list[Statement] = []
    for statement in statements:
        if group and (statement.gap or not isinstance(group[-1], model.Comment)):
            yield group
            group = []
        group.append(statement)
    if group:
        yield group


def _step(step: model.Feet | model.Associate) -> str:
    return f"feet {step.foot}" if isinstance(step, model.Feet) else "associate"


def prosodic_options(rule: Rule) -> Iterator[str]:
    if isinstance(rule.step, model.Feet):
        yield from _foot_options(rule.step)
    flags = {"@derived": rule.derived, "@keep-tone": rule.keep_tone, "@cycle": rule.cycle}
    yield from (flag for flag, is_set in flags.items() if is_set)


def _foot_options(feet: model.Feet) -> Iterator[str]:
    if feet.main:
        yield f"@main={feet.main}"
    if feet.extrametrical:
        yield "@extrametrical=" + ("σ" if feet.extrametrical == "syllable" else "C")
    if feet.degenerate:
        yield "@degenerate"
    if feet.keep:
        yield "@keep"


def _block(block: model.Block) -> str:
    parts = ["block"]
    if block.name:
        parts.append(label(block.name))
    if block.domain != "word":
        parts.append(f"@{block.domain}")
    if block.spelling:
        parts.append(f"@{block.spelling}-spelling")
    elif block.mode != "in-turn":
        parts.append(f"@{block.mode}")
    return " ".join(parts + _scope(block.scope))


def _entry(entry: model.Entry) -> str:
    details = [_marks(entry.marks)] if entry.marks else []
    details += [f"{_plain_or_quoted('|'.join(tags))}:{quoted(stem, '/')}" for stem, tags in entry.stems]
    details += [f"{label(cell) if cell else ''}={quoted(form, '/')}" for form, cell in entry.listed]
    if entry.tags:
        details.append(_option("tags", ";".join(entry.tags)))
    details += _texts(gloss=entry.gloss, stage=entry.stage)
    details += _numbers(frequency=entry.frequency)
    if entry.seen is not None:
        details.append(_option("seen", "|".join(entry.seen)))
    return _padded(label(entry.lemma), _LEMMA_WIDTH) + _padded(quoted(entry.stem, "/"), _STEM_WIDTH) + " ".join(details)


def _test(test: model.Test) -> str:
    subject = label(test.lemma) if test.lemma else quoted(test.word or "", "/") + _marks(test.marks, test.tags)
    forms = " ~ ".join(form if _PLAIN_FORM.fullmatch(form) else quoted(form, "/") for form in test.forms)
    return " ".join([f"test {subject} => {forms}", *_texts(cell=test.cell, stage=test.stage)])


def _padded(text: str, width: int) -> str:
    """With at least one space after it."""
    shown = len(text) if text.isascii() else len(text) - sum(map(is_combining, text))
    return text + " " * max(width - shown, 1)


def _comment(text: str) -> str:
    text = " ".join(text.splitlines())
    return f"%{text}" if text.startswith("%") else f"% {text}".rstrip()


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _numbers(**values: float | None) -> list[str]:
    return [f"@{name}={_number(value)}" for name, value in values.items() if value is not None]


def _texts(**values: str | None) -> list[str]:
    return [_option(name, value) for name, value in values.items() if value]


def _marks(marks: tuple[Mark, ...], tags: tuple[str, ...] = ()) -> str:
    return f"[{', '.join([*tags, *map(_mark, marks)])}]" if marks or tags else ""


def _mark(mark: Mark) -> str:
    text = sign(mark.plus) + mark.name
    return text if mark.belief is None else f"{text}={_number(mark.belief)}"


def _scope(scope: Scope) -> list[str]:
    given = {"cell": "|".join(scope.cells), "tags": "|".join(scope.tags)}
    return [_option(name, value) for name, value in given.items() if value]


def _option(name: str, value: str) -> str:
    return f"@{name}={_plain_or_quoted(value)}"


def _plain_or_quoted(value: str) -> str:
    return value if _PLAIN_VALUE.fullmatch(value) else quoted(value)
