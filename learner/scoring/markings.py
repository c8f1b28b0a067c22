"""The sets of marks that a wug stem is tried with, and which rules each lets it undergo."""

from collections import Counter
from typing import Protocol

from wugsmith.engine.grammar import Block, Environment, Grammar, Rule, Scope
from wugsmith.engine.lexicon import Marking, marking
from wugsmith.engine.patterns import Boundary, Pattern, Segment, Set

IMPOSSIBLE = -1  # in place of a marking's number


class Markings(Protocol):
    """What is known of a stem's marks goes by number. At 0, nothing is."""

    def after(self, number: int, rule: Rule, applies: bool) -> int:
        """What is known if a rule that matches applies, or if it doesn't; or else `IMPOSSIBLE`."""

    def count(self, number: int) -> int:
        """How many markings this stands for."""

    def fewest_marks(self, number: int) -> int:
        """The fewest that any of those starts with."""


class MarkingsInUse:
    """A stem may have any marking that is in use. Each rule that it meets parts those that allow it from the rest."""

    def __init__(self, grammar: Grammar) -> None:
        self._groups = [tuple(markings_in_use(grammar))]
        self._numbers = {self._groups[0]: 0}

    def after(self, number: int, rule: Rule, applies: bool) -> int:
        group = tuple(marks for marks in self._groups[number] if _licenses(marks, rule) == applies)
        if group and group not in self._numbers:
            self._numbers[group] = len(self._groups)
            self._groups.append(group)
        return self._numbers.get(group, IMPOSSIBLE)

    def count(self, number: int) -> int:
        return len(self._groups[number])

    def fewest_marks(self, number: int) -> int:
        return min(map(len, self._groups[number]))


def _licenses(marks: Marking, rule: Rule) -> bool:
    return (not rule.mark or (rule.mark, True) in marks) and (rule.name, False) not in marks


class EveryMarking:
    """A stem starts with no marks, and takes them as it meets rules. Only marks that rules share need remembering."""

    def __init__(self, grammar: Grammar) -> None:
        self._markings: list[Marking] = [frozenset()]
        self._numbers: dict[Marking, int] = {}
        self._rules_with_mark = Counter(rule.mark for rule in grammar.rules)
        self._earned = earned_marks(grammar)
        self._excludable = {rule.name for rule in morphology(grammar) if rule.name and not rule.gives}
        self._excludable -= {rule.name for rule in _citation_rules(grammar)}
        self._excludable |= {name for marks in markings_in_use(grammar) for name, plus in marks if not plus}

    def after(self, number: int, rule: Rule, applies: bool) -> int:
        if not rule.mark:
            return number if applies or rule.name in self._excludable else IMPOSSIBLE
        if rule.mark in self._earned:
            return IMPOSSIBLE if applies else number
        marks = self._markings[number]
        if (rule.mark, not applies) in marks:
            return IMPOSSIBLE
        if self._rules_with_mark[rule.mark] == 1:
            return number
        return self._number(marks | {(rule.mark, applies)})

    def count(self, number: int) -> int:
        return 1

    def fewest_marks(self, number: int) -> int:
        return 0

    def _number(self, marks: Marking) -> int:
        if marks not in self._numbers:
            self._numbers[marks] = len(self._markings)
            self._markings.append(marks)
        return self._numbers[marks]


def markings_in_use(grammar: Grammar) -> list[Marking]:
    """No marks, the marks of each entry, and alone each mark that no entry has yet and no rule gives."""
    written = dict.fromkeys([(), *(entry.marks for entry in grammar.entries)])
    carried = [marking(marks) for marks in written]
    known = frozenset((name, True) for name in earned_marks(grammar)).union(*carried)
    new = [frozenset([(rule.mark, True)]) for rule in grammar.rules if rule.mark and (rule.mark, True) not in known]
    return list(dict.fromkeys([*carried, *new]))


def earned_marks(grammar: Grammar) -> set[str]:
    """The marks that only rules give. A stem can't have one without undergoing such a rule."""
    given = {name for rule in grammar.rules for name in rule.given_marks if name != rule.mark}
    if not given:
        return given
    return given - {name for entry in grammar.entries for name, plus in marking(entry.marks) if plus}


def citation_endings(grammar: Grammar) -> set[str]:
    """What the grammar takes off its stems to find their roots, such as Spanish -ar, -er and -ir."""
    endings = (ending for rule in _citation_rules(grammar) for ending in _alternatives(rule.target))
    return {"".join(element.text for element in ending if isinstance(element, Segment)) for ending in endings}


def _citation_rules(grammar: Grammar) -> list[Rule]:
    """Those that take an ending off every stem, in every cell, in the first block that changes anything."""
    if not any(rule.affix for rule in grammar.rules):
        return []
    on_sounds = ((block, rules) for block, rules in grammar.blocks if not block.spelling)
    changing = ((block, rules) for block, rules in on_sounds if not all(rule.only_classifies for rule in rules))
    block, rules = next(changing, (Block(), []))
    if block.scope != Scope() or any(rule.affix for rule in rules):
        return []
    general = (rule for rule in rules if rule.scope == Scope() and not rule.mark and rule.morpholexical is None)
    return list(filter(_drops_an_ending, general))


def _drops_an_ending(rule: Rule) -> bool:
    is_literal = all(isinstance(element, Segment) for ending in _alternatives(rule.target) for element in ending)
    return is_literal and not rule.change and rule.environments == (Environment(right=(Boundary.WORD,)),)


def _alternatives(pattern: Pattern) -> tuple[Pattern, ...]:
    return pattern[0].members if len(pattern) == 1 and isinstance(pattern[0], Set) else (pattern,)


def morphology(grammar: Grammar) -> list[Rule]:
    """The rules down to the last affix or `@best` block, and the rest of a disjunctive block; without either, all.

    Those below are phonology.
    """
    rules = [(block, rule) for block, rules in grammar.blocks for rule in rules]
    morphological = [at for at, (block, rule) in enumerate(rules) if rule.affix or block.mode == "best"]
    if not morphological:
        return [rule for _, rule in rules]
    end = morphological[-1] + 1
    last_block, _ = rules[end - 1]
    rivals = [rule for block, rule in rules[end:] if block is last_block and block.disjunctive]
    return [rule for _, rule in rules[:end]] + rivals
