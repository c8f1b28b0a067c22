"""Statements that parse but can't mean anything."""

from functools import cache, lru_cache
from itertools import chain
from typing import assert_never

from wugsmith.dsl.letter_runs import BUILT_IN_CLASSES
from wugsmith.dsl.mistakes import fault
from wugsmith.dsl.prosody_checks import Provided, check_declared_pattern, check_prosody
from wugsmith.engine import limits
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Block, ClassDeclaration, Environment, Rule, Statement
from wugsmith.engine.patterns import (
    ANY,
    FOOT_EDGES,
    MOST_PATTERNS,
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
    variables_in,
    walk,
)
from wugsmith.engine.rules.correspondence import branches, sources
from wugsmith.engine.sounds.changes import stated_values
from wugsmith.engine.sounds.features import long_name
from wugsmith.engine.sounds.inventory import Inventory

_LONGEST_SEGMENT = 2  # letters, as in ts
_MOST_BRANCHES = limits.ELEMENTS // 10  # ways in which the sets of one rule's target map to those of its change


class Checker:
    def __init__(self, inventory: Inventory, provided: Provided) -> None:
        self.inventory, self.provided = inventory, provided
        self._element_size = cache(self._new_element_size)

    def size(self, pattern: Pattern, depth: int = 0) -> int:
        """How many elements a pattern has with its counts and classes written out. Too many are an error."""
        if depth > limits.NESTING:
            hint = "A class can't be defined by itself. Write several simpler rules."
            raise WugsmithError(f"brackets and classes go over {limits.NESTING} deep", hint=hint)
        total = 0
        for element in pattern:
            total += self._element_size(element, depth)
        if total > limits.ELEMENTS:
            raise WugsmithError(f"the pattern has over {limits.ELEMENTS:,} elements", hint="Write several rules.")
        return total

    def _new_element_size(self, element: Element, depth: int) -> int:
        match element:
            case Segment() | Boundary() | Null() | Copy():
                return 1
            case Syllable(nucleus):
                return self.size((nucleus,), depth)
            case Class(name):
                return self.size((self.inventory.classes[name],), depth + 1)
            case Set(members):
                sizes = [self.size(member, depth + 1) for member in members]
                return 1 if all(size == 1 for size in sizes) else sum(sizes)
            case Repeat(inner, least, most):
                times = most or least + 2  # a star counts as two more
                return self.size(inner, depth + 1) * times
            case Capture(captured):
                return self.size((captured,), depth + 1)
            case Matrix(terms):
                return max(self.size(tuple(term.of for term in terms if isinstance(term, Member)), depth), 1)
            case _:
                assert_never(element)

    def declaration(self, statement: Statement, pattern: Pattern) -> None:
        """A class, a syllable template or a heavy rhyme."""
        self.size(pattern)
        check_declared_pattern(self.inventory, statement, pattern, self.provided)
        if any(map(_binds, pattern)):
            raise fault(statement, "variables and copies belong in rules", "", "Move them into the rule.")
        if (
            isinstance(statement, ClassDeclaration)
            and statement.name in BUILT_IN_CLASSES
            and not self.inventory.is_single(statement.element)
        ):
            hint = "Give a set of segments or a matrix."
            raise fault(statement, f"{statement.name} must match one segment", "=", hint)

    def rule(self, rule: Rule, block: Block) -> None:
        self._check_name(rule)
        for pattern in rule.patterns():
            self.size(pattern)
        check_prosody(self.inventory, rule, block, self.provided)
        for element in walk(rule.change):
            self._check_written(rule, element)
        self._check_correspondence(rule)
        for left, right in rule.environments + rule.exceptions:
            edge = Boundary.PHRASE if block.domain == "phrase" else Boundary.WORD
            _check_side(rule, left[::-1], "prefix", edge)
            _check_side(rule, right, "suffix", edge)
        for environment in rule.environments or [Environment()]:
            matched = rule.target + environment.left + environment.right
            self._check_bindings(rule, matched, rule.change)
            for left, right in rule.exceptions:
                self._check_bindings(rule, matched + left + right, ())
        self._check_options(rule, block)

    def _check_name(self, rule: Rule) -> None:
        """`a:t -> e` may be a rule named a, or one on a long a."""
        looks_like_segments = len(rule.name) <= _LONGEST_SEGMENT and rule.name.isalpha() and self.inventory.phonetic
        if looks_like_segments and rule.place and f"{rule.name}: " not in rule.place.text:
            hint = "For length, type ː (U+02D0). After a rule's name, put a space."
            raise fault(rule, f"{rule.name}: could be a rule's name or a long segment", ":", hint)

    def _check_options(self, rule: Rule, block: Block) -> None:
        if rule.tier and (not self.inventory.is_single(rule.tier) or _variables((rule.tier,))):
            raise fault(rule, "a tier is a set of segments", "@tier", "Write @tier=V or @tier={s, ʃ}.")
        if rule.optional and rule.repeat:
            hint = "Use @optional with @ltr or @rtl."
            raise fault(rule, "a rule can't be both @optional and @repeat", "@repeat", hint)
        if block.mode == "best" and (rule.optional or rule.repeat):
            hint = "Each site already proposes a candidate of its own."
            raise fault(rule, "a rule in a @best block can't be @optional or @repeat", "@", hint)
        if rule.gloss and (rule.target or rule.step):
            hint = "Give it to an affix, or to an infix such as `∅ -> um / # C _`."
            raise fault(rule, "only a rule that adds a morpheme has a gloss", "@gloss", hint)
        if block.mode == "simultaneous":
            _check_simultaneous(rule)

    def _check_written(self, rule: Rule, element: Element) -> None:
        """One element of the change."""
        match element:
            case Repeat() | Capture():
                hint = "For variation, use @optional. A digit is a count: to move segments, write `C=1 C=2 -> $2 $1`."
                raise fault(rule, "a change can't have optional, repeated or numbered parts", "", hint)
            case Boundary():
                if element is Boundary.WORD and element not in rule.target:
                    hint = "Comments start with %. Edges belong in the environment, after a /."
                    raise fault(rule, "a rule can't write #", " #", hint)
                if element in (Boundary.PHRASE, *FOOT_EDGES) and element not in rule.target:
                    hint = "Such edges belong in the environment, after a /."
                    raise fault(rule, f"a rule can't write {element.value}", element.value, hint)
            case Syllable(_, heavy):
                if heavy is not None:
                    hint = "Change what makes it so, as in σ -> [+long]."
                    raise fault(rule, "a change can't set a syllable's weight", "heavy", hint)
            case Matrix():
                self._check_written_matrix(rule, element)
            case Segment() | Class() | Set() | Copy() | Null():
                pass
            case _:
                assert_never(element)

    def _check_written_matrix(self, rule: Rule, matrix: Matrix) -> None:
        stated: dict[str, int] = {}
        for term in matrix.terms:
            if isinstance(term, Value):
                stated_values(self.inventory, term)  # refuses a value that can't be written
                if stated.setdefault(long_name(term.feature), term.low) != term.low:
                    raise fault(rule, f"the change gives {term.feature} two values", term.feature, "Keep one.")
            elif isinstance(term, Member) and term.negated:
                raise fault(rule, "a change must say what to write, not what not to", "-", "Give feature values.")

    def _check_correspondence(self, rule: Rule) -> None:
        if all(isinstance(element, Segment | Boundary) for element in rule.change):
            return
        for count, (target, change) in enumerate(branches(self.inventory, rule.target, rule.change)):
            if count > _MOST_BRANCHES:
                raise WugsmithError("the rule's sets map in too many ways", hint="Write a rule for each set.")
            sourced = sources(self.inventory, target, change)
            if any(element == ANY and index not in sourced for index, element in enumerate(change)):
                raise fault(rule, "[] has nothing to copy", "[]", "Name the segment to insert.")
            if any(self.inventory.is_syllables(new) and index not in sourced for index, new in enumerate(change)):
                hint = "Name the segments to insert, or copy a numbered syllable, as in `∅ -> $1 / # _ σ=1`."
                raise fault(rule, "σ in the change stands for no syllable of the target", "", hint)

    def _check_bindings(self, rule: Rule, matched: Pattern, change: Pattern) -> None:
        """What is matched must give each copy and each variable its value."""
        if not any(map(_binds, matched + change)):
            return
        _check_copies(rule, matched, change)
        groups: dict[str, tuple[str, ...]] = {}
        for name, feature, _ in _variables(matched):
            groups.setdefault(name, self.inventory.group(feature))
        for name, feature, _ in _variables(matched + change):
            if name not in groups:
                hint = f"Give it a value in the target or in every environment, as in [{name}{feature}]."
                raise fault(rule, f"{rule.label} never binds the variable {name}", name, hint)
            group, bound = self.inventory.group(feature), groups[name]
            if group != bound and (len(group) > 1 or len(bound) > 1):
                cause = f"{name} can't stand for both {long_name(feature)} and other features"
                raise fault(rule, cause, name, "Use a second variable, such as β.")


def _check_simultaneous(rule: Rule) -> None:
    hint = "The rules of such a block all rewrite its input once. Put this one in a block of its own."
    if rule.affix:
        raise fault(rule, "a @simultaneous block can't have an affix", "", hint)
    refused = {
        "@ltr": rule.sites == "ltr",
        "@rtl": rule.sites == "rtl",
        "@repeat": rule.repeat,
        "@optional": rule.optional,
        "@tier": rule.tier is not None,
        "@keep-tone": rule.keep_tone,
    }
    for option, is_used in refused.items():
        if is_used:
            raise fault(rule, f"a rule in a @simultaneous block can't have {option}", option, hint)


def _check_side(rule: Rule, outwards: Pattern, affix: str, edge: Boundary) -> None:
    """One side of an environment, from the focus: nothing lies beyond a word's edge, or beyond that side's affix."""
    if rule.affix == affix:
        if any(map(_needs_a_segment, outwards)):
            hint = "A suffix looks left, as in `-d / V _`, and a prefix right, as in `ɡə- / _ C`."
            raise fault(rule, f"nothing stands on that side of a {affix}", "_", hint)
    elif edge in outwards and any(map(_needs_a_segment, outwards[outwards.index(edge) :])):
        if edge is Boundary.PHRASE:
            raise fault(rule, "nothing stands beyond the phrase's edge ##", "##", "Between two words, write #.")
        hint = "Rules see one word at a time, except in a `block NAME @phrase`. Comments start with %."
        raise fault(rule, "nothing stands beyond the word edge #", "#", hint)


def _needs_a_segment(element: Element) -> bool:
    """Whether that is plain without looking inside the element."""
    match element:
        case Segment() | Class() | Matrix() | Syllable():
            return True
        case Set() | Repeat() | Capture() | Copy() | Boundary() | Null():
            return False
        case _:
            assert_never(element)


def _check_copies(rule: Rule, matched: Pattern, change: Pattern) -> None:
    captures = [element for element in walk(matched) if isinstance(element, Capture)]
    numbers = [capture.number for capture in captures]
    for capture in captures:
        if any(isinstance(element, Copy) for element in walk((capture.element,))):
            raise fault(rule, "a numbered element can't hold a copy", "$", "Put the copy outside it.")
        if numbers.count(capture.number) > 1 and not any(isinstance(element, Set) for element in walk(matched)):
            hint = f"To match the same segment again, write ${capture.number}."
            raise fault(rule, f"two elements are numbered {capture.number}", f"={capture.number}", hint)
    for copy in walk(matched + change):
        if isinstance(copy, Copy) and copy.number not in numbers:
            hint = f"Number the element to copy, as in C={copy.number}."
            raise fault(rule, f"${copy.number} copies nothing", f"${copy.number}", hint)


@lru_cache(MOST_PATTERNS)
def _binds(element: Element) -> bool:
    """Whether it has a variable, a number or a copy in it."""
    return bool(variables_in(element)) or any(isinstance(part, Capture | Copy) for part in walk((element,)))


def _variables(pattern: Pattern) -> list[Variable]:
    return list(chain.from_iterable(map(variables_in, pattern)))
