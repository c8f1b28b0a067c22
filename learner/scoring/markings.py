"""The sets of marks that a wug stem is tried with, and which rules each lets it undergo."""

from collections import Counter
from typing import Protocol

from wugsmith.engine.grammar import Grammar, Rule
from wugsmith.engine.lexicon import Marking, marking

IMPOSSIBLE = -1  # in place of a marking's number


class Markings(Protocol):
    """Markings go by number. The first numbers are those of `initial`."""

    initial: list[Marking]

    def after(self, number: int, rule: Rule, applies: bool) -> int:
        """What a marking becomes if a rule that matches applies, or if it doesn't; or else `IMPOSSIBLE`."""


class MarkingsInUse:
    """A stem starts with each marking that is in use, and that settles every rule."""

    def __init__(self, grammar: Grammar) -> None:
        self.initial = markings_in_use(grammar)

    def after(self, number: int, rule: Rule, applies: bool) -> int:
        marks = self.initial[number]
        excepted = (rule.name, False) in marks
        included = not rule.mark or (rule.mark, True) in marks
        licensed = included and not excepted
        return number if licensed == applies else IMPOSSIBLE


class EveryMarking:
    """A stem starts with no marks, and takes them as it meets rules. Only marks that rules share need remembering."""

    def __init__(self, grammar: Grammar) -> None:
        self.initial: list[Marking] = [frozenset()]
        self._markings = list(self.initial)
        self._numbers: dict[Marking, int] = {}
        self._rules_with_mark = Counter(rule.mark for rule in grammar.rules)
        self._excludable = {rule.name for rule in morphology(grammar) if rule.name}
        self._excludable |= {name for marks in markings_in_use(grammar) for name, plus in marks if not plus}

    def after(self, number: int, rule: Rule, applies: bool) -> int:
        if not rule.mark:
            return number if applies or rule.name in self._excludable else IMPOSSIBLE
        marks = self._markings[number]
        if (rule.mark, not applies) in marks:
            return IMPOSSIBLE
        if self._rules_with_mark[rule.mark] == 1:
            return number
        return self._number(marks | {(rule.mark, applies)})

    def _number(self, marks: Marking) -> int:
        if marks not in self._numbers:
            self._numbers[marks] = len(self._markings)
            self._markings.append(marks)
        return self._numbers[marks]


def markings_in_use(grammar: Grammar) -> list[Marking]:
    """No marks, the marks of each entry, and alone each mark that no entry has yet."""
    written = dict.fromkeys([(), *(entry.marks for entry in grammar.entries)])
    carried = [marking(marks) for marks in written]
    known = frozenset().union(*carried)
    new = [frozenset([(rule.mark, True)]) for rule in grammar.rules if rule.mark and (rule.mark, True) not in known]
    return list(dict.fromkeys([*carried, *new]))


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
    rivals = [rule for block, rule in rules[end:] if block is last_block and block.mode != "in-turn"]
    return [rule for _, rule in rules[:end]] + rivals
