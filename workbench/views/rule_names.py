"""What the views call a rule, and the line that it links to."""

from collections.abc import Iterator
from functools import cache, cached_property
from os.path import basename
from typing import NamedTuple

from wugsmith.dsl.export.derivations import rule_label
from wugsmith.dsl.printer import Printer
from wugsmith.engine.errors import Place
from wugsmith.engine.grammar import Grammar, Include, Rule, Statement, flattened


class RuleName(NamedTuple):
    """Two rules without names may read alike, so those go by their places too."""

    label: str
    where: str  # blank for a rule with a name
    line: int | None  # in the grammar's own file: the rule's, or that of the `include` that brings it

    def __str__(self) -> str:
        return f"{self.label} ({self.where})" if self.where else self.label


class RuleNames:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.at = cache(self._at)
        self._lines = {id(rule): line for rule, line in _rules_and_lines(grammar)}

    @cached_property
    def _printer(self) -> Printer:
        return Printer(self.grammar)

    def of(self, rule: Rule) -> RuleName:
        where = "" if rule.name else self.where(rule.place)
        return RuleName(rule_label(self._printer, rule), where, self._lines.get(id(rule)))

    def _at(self, position: int) -> RuleName:
        return self.of(self.grammar.schedule[position].rule)

    def on_line(self, line: int) -> list[int]:
        """Their positions in the schedule."""
        return [at for at, placed in enumerate(self.grammar.schedule) if self._lines[id(placed.rule)] == line]

    def own_line(self, place: Place | None) -> int | None:
        return place.line if place and place.file == self.grammar.source else None

    def where(self, place: Place | None) -> str:
        """Another file goes by its name alone, since a report will travel."""
        if place is None:
            return ""
        return f"line {place.line}" if self.own_line(place) else f"{basename(place.file)}:{place.line}"


def _rules_and_lines(grammar: Grammar) -> Iterator[tuple[Statement, int | None]]:
    for statement in grammar.statements:
        if isinstance(statement, Rule | Include):
            line = statement.place.line if statement.place else None
            yield from ((rule, line) for rule in flattened((statement,)))
