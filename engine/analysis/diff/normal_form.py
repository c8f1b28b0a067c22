"""What a rule says, apart from how it is typed: the names of classes and variables, and the order within a matrix."""

from collections.abc import Hashable
from functools import cache
from itertools import combinations
from typing import Literal, NamedTuple
from unicodedata import normalize

from wugsmith.engine.analysis.rule_effects import RuleEffects, features_set
from wugsmith.engine.analysis.segment_search import PROSODIC_FEATURES, features_of
from wugsmith.engine.grammar import Environment, Rule, Scope
from wugsmith.engine.patterns import (
    Boundary,
    Capture,
    Class,
    Copy,
    Element,
    Matrix,
    Member,
    Pattern,
    Repeat,
    Segment,
    Set,
    Value,
    Variable,
    head,
    walk,
)
from wugsmith.engine.rules.correspondence import sources, uncaptured
from wugsmith.engine.sounds.features import long_name
from wugsmith.engine.tags import tags


class _Role(NamedTuple):
    """Where in its rule an element stands, which decides how much of its shape is part of its meaning."""

    part: Literal["target", "change", "context"]
    names: tuple[str | int, ...] = ()
    mapped: bool = False  # its sets pair off with others, member by member


def spelling(text: str) -> str:
    """Text as it looks: composed and decomposed Unicode are the same, and so are `g` and `ɡ`."""
    return normalize("NFD", text).replace("ɡ", "g")


def scope_meaning(scope: Scope) -> Hashable:
    return tuple(frozenset(map(tags, names)) for names in scope)


class NormalForms:
    """Order and shape are kept wherever the engine might go by them: two equal meanings must work alike."""

    def __init__(self, effects: RuleEffects) -> None:
        self.effects, self.extensions, self.inventory = effects, effects.extensions, effects.inventory
        self.element = cache(self._element)

    def rewrite(self, rule: Rule) -> Hashable:
        """The target, the change, and which element of the one stands for which of the other."""
        origins = sources(self.inventory, rule.target, rule.change)
        copied = {new for new, old in origins.items() if rule.change[new] == uncaptured(rule.target[old])}
        others = tuple(element for at, element in enumerate(rule.change) if at not in copied)
        mapped = any(self.inventory.listed(element) for element in walk(others))
        target, change = (_Role(part, _names(rule), mapped) for part in ("target", "change"))
        alike = {new for new, old in origins.items() if head(rule.change[new]) == head(uncaptured(rule.target[old]))}
        links = frozenset(origins.items()), frozenset(copied), frozenset(alike)
        return rule.affix, self.pattern(rule.target, target), self.pattern(rule.change, change), links

    def context(self, rule: Rule) -> Hashable:
        """The first environment to match binds copies and variables, and places an insertion by a boundary."""
        role = _Role("context", _names(rule))
        environments, exceptions = (
            [(self.pattern(left, role), self.pattern(right, role)) for left, right in part]
            for part in (rule.environments or [Environment()], rule.exceptions)
        )
        beside = {(_boundary(left[-1:]), _boundary(right[:1])) for left, right in rule.environments}
        ordered = role.names or (not rule.target and len(beside) > 1)
        return tuple(environments) if ordered else frozenset(environments), frozenset(exceptions)

    def options(self, rule: Rule) -> Hashable:
        """All but the mark and the numbers."""
        tier = rule.tier and self.element(rule.tier, _Role("context"))
        return rule.sites, rule.repeat, rule.optional, tier, scope_meaning(rule.scope), self.effects.view(rule)

    def definition(self, name: str, ordered: bool) -> Hashable:
        """A class, with all that could matter in any rule if `ordered`, and otherwise for what it matches."""
        role = _Role("change", mapped=True) if ordered else _Role("context")
        return self.element(self.inventory.classes[name], role)

    def pattern(self, pattern: Pattern, role: _Role) -> Hashable:
        return tuple(self.element(element, role) for element in pattern)

    def _element(self, element: Element, role: _Role) -> Hashable:
        match element:
            case Segment(text):
                return self.inventory.identity(text), spelling(text) if role.part == "change" else None
            case Class(name):
                meaning = self.element(self.inventory.classes[name], role)
                return meaning if self._transparent(element, role) else ("class", meaning)
            case Set(members):
                if all(self._transparent(one, role) for one in walk((element,)) if isinstance(one, Class)):
                    members = tuple(self.inventory.listed(element) or ())
                meanings = [self.pattern(member, role) for member in members]
                return "set", tuple(meanings) if self._ordered(element, role) else frozenset(meanings)
            case Matrix(terms):
                parts = [part for term in terms for part in self._term(term, element, role)]
                if role.part == "change" and self._overrides(element):
                    return "matrix", tuple(parts)
                listed = role.part != "context" and self.inventory.listed(head(element))  # these may be mapped
                return "matrix", frozenset(parts), self.element(head(element), role) if listed else None
            case Repeat(inner, least, most):
                return self.pattern(inner, role), least, most
            case Capture(inner, number):
                return "capture", self.element(inner, role), role.names.index(number)
            case Copy(number, change):
                return "copy", role.names.index(number), change and self.element(change, role)
        return element

    def _term(self, term: Value | Variable | Member, matrix: Matrix, role: _Role) -> list[Hashable]:
        """`[V, +high]` is `[+syllabic, +high]`. But a class is more lenient about a feature that the matrix states."""
        if isinstance(term, Member):
            inner = self.inventory.classes[term.of.name] if isinstance(term.of, Class) else None
            if isinstance(inner, Matrix) and not term.negated and self._transparent(term.of, role):
                rest = Matrix(tuple(one for one in matrix.terms if one != term))
                own, others = (features_of(self.inventory, (one,)) for one in (inner, rest))
                if own == {"syllabic"} and not own & others and not any(isinstance(one, Member) for one in inner.terms):
                    return [part for one in inner.terms for part in self._term(one, inner, role)]
            return [(self.element(term.of, role), term.negated)]
        if isinstance(term, Variable):
            return [("variable", role.names.index(term.name), long_name(term.feature), term.opposite)]
        return [(long_name(term.feature), term.low, term.high)]

    def _transparent(self, element: Element, role: _Role) -> bool:
        """Whether a class works as its definition would in its place.

        In a change it may stand for what it matched. And stress, tone, length or a boundary that it holds is not one
        that the rule itself mentions.
        """
        if any(isinstance(one, Boundary) for one in self.inventory.expanded((element,))):
            return False
        if role.part == "context":
            return True
        if role.part == "change" and not self.inventory.listed(element):
            return False
        return not features_of(self.inventory, (element,)) & {*PROSODIC_FEATURES, "long"}

    def _ordered(self, element: Set, role: _Role) -> bool:
        """Whether it can matter which member is tried first."""
        members = self.inventory.listed(element) or []
        if role.mapped or (role.names and (not self.inventory.is_single(element) or _named((element,)))):
            return True
        if role.part != "target" or all(isinstance(one, Segment) for member in members for one in member):
            return False
        # The member that matched decides what a written segment takes over, such as length.
        singles = [member[0] for member in members if len(member) == 1 and self.inventory.is_single(member[0])]
        return any(self.extensions.overlap(one, other) for one, other in combinations(singles, 2))

    def _overrides(self, change: Matrix) -> bool:
        """Whether a later term of a change can undo an earlier one."""
        stated: list[str] = []
        for term in change.terms:
            if not isinstance(term, Member):
                stated += features_set(self.inventory, term)
        members = [term for term in change.terms if isinstance(term, Member)]
        return len(members) > 1 or len(stated) > len(set(stated))


def _boundary(neighbour: Pattern) -> Pattern:
    """The `+` or `.` that stands next to the focus, if one does."""
    return neighbour if neighbour in ((Boundary.MORPHEME,), (Boundary.SYLLABLE,)) else ()


def _names(rule: Rule) -> tuple[str | int, ...]:
    return _named(sum(rule.patterns(), ()))


def _named(pattern: Pattern) -> tuple[str | int, ...]:
    """The variables and copies, in the order in which they first appear."""
    found: dict[str | int, None] = {}
    for element in walk(pattern):
        if isinstance(element, Capture | Copy):
            found[element.number] = None
        elif isinstance(element, Matrix):
            found |= dict.fromkeys(term.name for term in element.terms if isinstance(term, Variable))
    return tuple(found)
