"""Statements that parse but can't mean anything."""

from collections.abc import Iterator
from functools import cache

from wugsmith.dsl.mistakes import fault
from wugsmith.engine import limits
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Block, ClassDeclaration, Environment, Rule, Statement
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
    walk,
)
from wugsmith.engine.rules.correspondence import branches, sources
from wugsmith.engine.sounds.changes import stated_values
from wugsmith.engine.sounds.features import long_name
from wugsmith.engine.sounds.inventory import Inventory

_LONGEST_SEGMENT = 2  # letters, as in ts


class Checker:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self._class_size = cache(lambda name, depth: self.size((inventory.classes[name],), depth + 1))

    def size(self, pattern: Pattern, depth: int = 0) -> int:
        """How many elements a pattern has with its counts and classes written out."""
        if depth > limits.NESTING:
            hint = "A class can't be defined by itself. Write several simpler rules."
            raise WugsmithError(f"brackets and classes go over {limits.NESTING} deep", hint=hint)
        total = 0
        for element in pattern:
            match element:
                case Class(name):
                    total += self._class_size(name, depth)
                case Set(members):
                    sizes = [self.size(member, depth + 1) for member in members]
                    total += sum(sizes) if any(size != 1 for size in sizes) else 1
                case Repeat(inner, least, most):
                    total += self.size(inner, depth + 1) * max(most or least + 2, 1)
                case Capture(inner):
                    total += self.size((inner,), depth + 1)
                case Matrix(terms):
                    total += max(self.size(tuple(t.of for t in terms if isinstance(t, Member)), depth), 1)
                case _:
                    total += 1
        if total > limits.ELEMENTS:
            raise WugsmithError(f"the pattern has over {limits.ELEMENTS:,} elements", hint="Write several rules.")
        return total

    def declaration(self, statement: Statement, pattern: Pattern) -> None:
        """A class or a syllable template."""
        self.size(pattern)
        if _variables(pattern) or any(isinstance(one, Capture | Copy) for one in walk(pattern)):
            raise fault(statement, "variables and copies belong in rules", "", "Move them into the rule.")
        if (
            isinstance(statement, ClassDeclaration)
            and statement.name in "CV"
            and not self.inventory.is_single(pattern[0])
        ):
            raise fault(
                statement, f"{statement.name} must match one segment", "=", "Give a set of segments or a matrix."
            )

    def rule(self, rule: Rule, block: Block) -> None:
        self._name(rule)
        for pattern in rule.patterns():
            self.size(pattern)
        self._change(rule)
        for environment in rule.environments + rule.exceptions:
            self._edges(rule, environment)
        for environment in rule.environments or [Environment()]:
            self._bindings(rule, rule.target + environment.left + environment.right, rule.change)
            for left, right in rule.exceptions:
                self._bindings(rule, rule.target + environment.left + environment.right + left + right, ())
        if rule.tier and (not self.inventory.is_single(rule.tier) or _variables((rule.tier,))):
            raise fault(rule, "a tier is a set of segments", "@tier", "Write @tier=V or @tier={s, ʃ}.")
        if rule.optional and rule.repeat:
            raise fault(
                rule, "a rule can't be both @optional and @repeat", "@repeat", "Use @optional with @ltr or @rtl."
            )
        if block.mode == "best" and (rule.optional or rule.repeat):
            hint = "Each site already proposes a candidate of its own."
            raise fault(rule, "a rule in a @best block can't be @optional or @repeat", "@", hint)

    def _name(self, rule: Rule) -> None:
        """`a:t -> e` may be a rule named a, or one on a long a."""
        looks_like_segments = len(rule.name) <= _LONGEST_SEGMENT and rule.name.isalpha() and self.inventory.phonetic
        if looks_like_segments and rule.place and f"{rule.name}: " not in rule.place.text:
            hint = "For length, type ː (U+02D0). After a rule's name, put a space."
            raise fault(rule, f"{rule.name}: could be a rule's name or a long segment", ":", hint)

    def _change(self, rule: Rule) -> None:
        for element in walk(rule.change):
            if isinstance(element, Repeat | Capture):
                hint = "For variation, use @optional. A digit is a count: to move segments, write `C=1 C=2 -> $2 $1`."
                raise fault(rule, "a change can't have optional, repeated or numbered parts", "", hint)
            if element is Boundary.WORD and element not in rule.target:
                hint = "Comments start with %. Edges belong in the environment, after a /."
                raise fault(rule, "a rule can't write #", " #", hint)
            stated: dict[str, int] = {}
            for term in element.terms if isinstance(element, Matrix) else ():
                if isinstance(term, Value):
                    stated_values(self.inventory, term)
                    if stated.setdefault(long_name(term.feature), term.low) != term.low:
                        raise fault(rule, f"the change gives {term.feature} two values", term.feature, "Keep one.")
                elif isinstance(term, Member) and term.negated:
                    raise fault(rule, "a change must say what to write, not what not to", "-", "Give feature values.")
        if not all(isinstance(element, Segment | Boundary) for element in rule.change):
            for count, (target, change) in enumerate(branches(self.inventory, rule.target, rule.change)):
                if count > limits.ELEMENTS // 10:
                    raise WugsmithError("the rule's sets map in too many ways", hint="Write a rule for each set.")
                found = sources(self.inventory, target, change)
                if any(one == Matrix() and index not in found for index, one in enumerate(change)):
                    raise fault(rule, "[] has nothing to copy", "[]", "Name the segment to insert.")

    def _edges(self, rule: Rule, environment: Environment) -> None:
        """Nothing lies beyond a word's edge, or beyond its affix."""
        for side, affix in ((environment.left[::-1], "prefix"), (environment.right, "suffix")):
            edge = 0 if rule.affix == affix else side.index(Boundary.WORD) if Boundary.WORD in side else len(side)
            if any(isinstance(element, Segment | Class | Matrix) for element in side[edge:]):
                if rule.affix == affix:
                    hint = "A suffix looks left, as in `-d / V _`, and a prefix right, as in `ɡə- / _ C`."
                    raise fault(rule, f"nothing stands on that side of a {affix}", "_", hint)
                hint = "Rules see one word at a time, and comments start with %."
                raise fault(rule, "nothing stands beyond the word edge #", "#", hint)

    def _bindings(self, rule: Rule, matched: Pattern, change: Pattern) -> None:
        captures = [one for one in walk(matched) if isinstance(one, Capture)]
        numbers = [capture.number for capture in captures]
        for capture in captures:
            if any(isinstance(one, Copy) for one in walk((capture.element,))):
                raise fault(rule, "a numbered element can't hold a copy", "$", "Put the copy outside it.")
            if numbers.count(capture.number) > 1 and not any(isinstance(one, Set) for one in walk(matched)):
                cause = f"two elements are numbered {capture.number}"
                raise fault(
                    rule, cause, f"={capture.number}", f"To match the same segment again, write ${capture.number}."
                )
        for copy in walk(matched + change):
            if isinstance(copy, Copy) and copy.number not in numbers:
                hint = f"Number the element to copy, as in C={copy.number}."
                raise fault(rule, f"${copy.number} copies nothing", f"${copy.number}", hint)
        groups: dict[str, tuple[str, ...]] = {}
        for variable in _variables(matched):
            groups.setdefault(variable.name, self.inventory.group(variable.feature))
        for variable in _variables(matched + change):
            if variable.name not in groups:
                hint = (
                    f"Give it a value in the target or in every environment, as in [{variable.name}{variable.feature}]."
                )
                raise fault(rule, f"{rule.label} never binds the variable {variable.name}", variable.name, hint)
            group = self.inventory.group(variable.feature)
            if group != groups[variable.name] and len(group + groups[variable.name]) > 2:
                cause = f"{variable.name} can't stand for both {long_name(variable.feature)} and other features"
                raise fault(rule, cause, variable.name, "Use a second variable, such as β.")


def _variables(pattern: Pattern) -> list[Variable]:
    return [term for term in _terms(pattern) if isinstance(term, Variable)]


def _terms(pattern: tuple[Element, ...]) -> Iterator[object]:
    return (term for element in walk(pattern) if isinstance(element, Matrix) for term in element.terms)
