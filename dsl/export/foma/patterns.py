"""Patterns as regular expressions, with their variables and copies given each possible value in turn."""

from collections.abc import Iterable, Iterator
from itertools import product
from math import prod
from typing import TypeAlias

from wugsmith.dsl.export.foma.regex import Unexportable, sequence, union
from wugsmith.dsl.export.foma.symbols import Symbols
from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import (
    Boundary,
    Capture,
    Class,
    Copy,
    Element,
    Matrix,
    Null,
    Pattern,
    Repeat,
    Set,
    Variable,
    walk,
)
from wugsmith.engine.rules.matching import opposed
from wugsmith.engine.sounds.features import Setting

Name: TypeAlias = str | int  # a variable, or the number of a capture
Binding: TypeAlias = dict[Name, Setting | str]
MOST_BINDINGS = 5000
FEWER_SEGMENTS = "List the language's segments on a `phonemes` line, or narrow the rule."


def names(*patterns: Pattern) -> list[Name]:
    """The variables that the patterns mention, and the captures that they copy."""
    found: list[Name] = []
    for element in walk(sum(patterns, ())):
        found += [term.name for term in variables(element)]
        found += [element.number] if isinstance(element, Copy) else []
    return list(dict.fromkeys(found))


def variables(element: Element) -> list[Variable]:
    return [term for term in element.terms if isinstance(term, Variable)] if isinstance(element, Matrix) else []


def binds(element: Element, name: Name) -> bool:
    """Whether the element gives the name a value whenever it matches."""
    if isinstance(element, Capture):
        return element.number == name or binds(element.element, name)
    return any(term.name == name for term in variables(element))


class Patterns:
    """The patterns of one rule."""

    def __init__(self, symbols: Symbols, rule: Rule) -> None:
        self.symbols, self.inventory = symbols, symbols.inventory
        self.visible = symbols.members(rule.tier) if rule.tier else symbols.segments
        elements = [one for pattern in rule.patterns() if pattern is not rule.change for one in walk(pattern)]
        self.captures = {one.number: one.element for one in elements if isinstance(one, Capture)}
        self.variables = [term for one in elements for term in variables(one)]

    def regex(self, pattern: Pattern, binding: Binding, edge: str) -> str:
        """`edge` is the one that # stands for: start or end."""
        return sequence(self._regex(element, binding, edge) for element in pattern)

    def _regex(self, element: Element, binding: Binding, edge: str) -> str:
        if (segments := self.segments(element, binding)) is not None:
            return self.symbols.any_of(segments)
        match element:
            case Boundary():
                return f'"<{edge if element is Boundary.WORD else element.value}?>"'
            case Repeat(inner, least, most):
                body = f"[{self.regex(inner, binding, edge)}]"
                rest = [f"{body}*"] if most is None else [f"({body})"] * (most - least)
                return sequence([body] * least + rest)
            case Set(members):
                return union(self.regex(member, binding, edge) for member in members)
            case Class(name):
                return self._regex(self.inventory.classes[name], binding, edge)
            case Capture(inner):
                return self._regex(inner, binding, edge)
        return ""

    def segments(self, element: Element, binding: Binding) -> list[str] | None:
        """The segments that an element matches; None unless it always matches exactly one."""
        match element:
            case Capture(inner, number):
                found = self.segments(inner, binding)
                return found and [one for one in found if binding.get(number, one) == one]
            case Copy(number):
                found = self.segments(self.captures[number], {})
                originals = [binding[number]] if number in binding else found or []
                bases = {self.inventory.identity(one)[0] for one in originals}
                return found and [one for one in self.visible if self.inventory.identity(one)[0] in bases]
            case Set(members) if names((element,)) and self.inventory.is_single(element):
                found = [one for (member,) in members for one in self.segments(member, binding) or ()]
                return list(dict.fromkeys(found))
        if not self.inventory.is_single(element):
            return None
        bound = [term for term in variables(element) if term.name in binding]
        found = self.symbols.engine.members(element, self.visible)
        return [one for one in found if all(self.setting(term, one) == binding[term.name] for term in bound)]

    def setting(self, variable: Variable, segment: str) -> Setting:
        setting = self.inventory.setting(segment, variable.feature)
        return opposed(setting) if variable.opposite else setting

    def bindings(self, wanted: Iterable[Name], given: Binding) -> Iterator[Binding]:
        """Each way to add values for the wanted names."""
        values = {name: list(self.witnesses(name)) for name in wanted if name not in given}
        if prod(map(len, values.values())) > MOST_BINDINGS:
            raise Unexportable(f"has variables and copies with over {MOST_BINDINGS:,} values", FEWER_SEGMENTS)
        return ({**given, **dict(zip(values, chosen, strict=True))} for chosen in product(*values.values()))

    def witnesses(self, name: Name) -> dict[Setting | str, tuple[Element, str]]:
        """Each value that a name can take, with an element and a segment that give it that value."""
        if isinstance(name, int):
            segments = self.segments(self.captures[name], {})
            if segments is None:
                hint = "A copy of any length has no finite-state form. Number single segments, as in C=1 V=2."
                raise Unexportable(f"compares or copies ${name}, which isn't one segment", hint)
            return {one: (Capture(Matrix(), name), one) for one in segments}
        terms = [term for term in self.variables if term.name == name]
        return {
            self.setting(term, one): (Matrix((term,)), one)
            for term in terms
            for one in self.segments(Matrix((term,)), {}) or ()
        }

    def reachable(self, pattern: Pattern) -> set[str]:
        """Every segment that some part of the pattern matches."""
        found: set[str] = set()
        for element in pattern:
            if (segments := self.segments(element, {})) is not None:
                found.update(segments)
            elif not isinstance(element, Boundary | Null):
                found.update(*map(self.reachable, self.parts(element)))
        return found

    def parts(self, element: Element) -> tuple[Pattern, ...]:
        """The patterns directly inside an element that isn't one segment."""
        match element:
            case Set(members):
                return members
            case Repeat(inner):
                return (inner,)
            case Capture(inner):
                return ((inner,),)
            case Class(name):
                return ((self.inventory.classes[name],),)
        return ()

    def settled(self, outwards: Pattern) -> bool:
        """Whether the last element's place is certain: no star or option before it could take the next segment."""
        elements = [one for one in outwards if not isinstance(one, Boundary | Null)]
        loose: set[str] = set()
        for element in elements:
            segments = self.segments(element, {})
            if segments is None:
                loose |= self.reachable((element,))
            elif loose.intersection(segments):
                return False
            else:
                loose = set()
        return True
