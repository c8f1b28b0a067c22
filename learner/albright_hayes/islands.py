"""Islands of reliability: contexts in which a change is more reliable than it is at large."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import (
    Block,
    Entry,
    Environment,
    Grammar,
    Include,
    Lexicon,
    Rule,
    Test,
    flattened,
    in_force,
)
from wugsmith.engine.patterns import STRETCH, Capture, Element, Segment, walk
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.tags import serves
from wugsmith.learner.albright_hayes.templates import CLUSTER
from wugsmith.learner.common.corpus import Pair
from wugsmith.learner.common.examples import write_examples
from wugsmith.learner.common.generalisation import AT_EDGE
from wugsmith.learner.common.reliability import USUAL_LEVEL, lower_limit

_EXAMPLES = 5  # supporting words beside a rule, and as many exceptions
_RULES_AND_WORDS = Block | Rule | Lexicon | Entry | Test | Include


class Group(NamedTuple):
    """The rules of one change in one `@best` block."""

    block: Block
    change: Rule  # with no context
    rules: list[Rule]


def groups(block: Block, rules: Sequence[Rule], inventory: Inventory) -> Iterator[Group]:
    changes: dict[Rule, list[Rule]] = {}
    for rule in rules:
        changes.setdefault(context_free(rule, inventory), []).append(rule)
    return (Group(block, change, members) for change, members in changes.items())


def context_free(rule: Rule, inventory: Inventory) -> Rule:
    """A rule's change alone. An edge right beside the target is part of it, and a stretch that it copies is not."""
    left, right = rule.environments[0] if len(rule.environments) == 1 else Environment()
    target = rule.target
    at_start, at_end = left == AT_EDGE, right == AT_EDGE
    has_two_parts = at_end and sum(isinstance(element, Capture) for element in target) == 1
    if has_two_parts:
        target = tuple(_widened(element, inventory) for element in target)
        at_start = at_start and Capture(STRETCH, 1) in target
    elif at_end:
        at_start = False
    environments: tuple[Environment, ...] = ()
    if (at_start or at_end) and not rule.affix:
        environments = (Environment(AT_EDGE if at_start else (), AT_EDGE if at_end else ()),)
    return Rule(target, rule.change, environments, affix=rule.affix, scope=rule.scope)


def _widened(element: Element, inventory: Inventory) -> Element:
    """A copied stretch as any stretch at all if it may hold a vowel, and otherwise as any consonants."""
    if not isinstance(element, Capture):
        return element
    parts = list(walk((element.element,)))
    has_vowel = any(isinstance(part, Segment) and inventory.is_vowel(part.text) for part in parts)
    return Capture(STRETCH if has_vowel or STRETCH in parts else CLUSTER, element.number)


class Tally:
    """Counts the hits of rules among some pairs, by deriving each through the blocks that follow the rule's own."""

    def __init__(self, grammar: Grammar, block: Block, pairs: Sequence[Pair], level: float = USUAL_LEVEL) -> None:
        self.level = level
        self.pairs = [pair for pair in pairs if not pair.cell or serves(block.scope, pair.cell)]
        self.pairs.sort(key=lambda pair: -pair.frequency)
        self.engine = Engine(_after(block, grammar, {pair.cell for pair in self.pairs}))
        self.stems = self.engine.read([pair.stem_text(self.engine) for pair in self.pairs])
        self.forms = self.engine.read([pair.form for pair in self.pairs]).fingerprints(boundaries=False)

    def recounted(self, group: Group) -> Group:
        """The group counted afresh, with its context-free rate as a rule that never applies."""
        rules = [*filter(in_force, group.rules), replace(group.change, exists=0)]
        return group._replace(rules=list(map(self.counted, rules)))

    def counted(self, rule: Rule) -> Rule:
        """The rule with its hits, its unimpugned confidence and its example words."""
        hits, misses = self.outcomes(rule)
        scope = len(hits) + len(misses)
        support, exceptions = ([pair.lemma for pair in pairs[: _EXAMPLES + 1]] for pairs in (hits, misses))
        return replace(
            rule,
            hits=(len(hits), scope),
            confidence=float(lower_limit(len(hits), scope, self.level)),
            comment=write_examples(support, exceptions, _EXAMPLES),
        )

    def outcomes(self, rule: Rule) -> tuple[list[Pair], list[Pair]]:
        """The pairs that a rule gets right at some site, and the others that it applies to, commonest first."""
        candidates, rows = self.engine.proposals(rule, self.stems)
        cells = [self.pairs[row].cell for row in rows.tolist()]
        words, origin = self.engine.run(self.engine.lexicon.readings(candidates, None, cells, {}), cells)
        right = words.fingerprints(boundaries=False) == self.forms[rows[origin]]
        hits = np.unique(rows[origin][right])
        misses = np.setdiff1d(rows, hits)
        return [self.pairs[row] for row in hits.tolist()], [self.pairs[row] for row in misses.tolist()]


def _after(block: Block, grammar: Grammar, cells: set[str | None]) -> Grammar:
    """The grammar's declarations, and the blocks after this one. No earlier block may serve these cells."""
    number = next(number for number, (other, _) in enumerate(grammar.blocks) if other is block)
    for earlier, _ in grammar.blocks[:number]:
        if any(serves(earlier.scope, cell) for cell in cells):
            hint = "Rules are counted on the stems as they stand, so their block must come first."
            raise WugsmithError("other rules apply before this block", block.place, hint)
    lines = [line for line in flattened(grammar.statements) if not isinstance(line, _RULES_AND_WORDS)]
    for later, rules in grammar.blocks[number + 1 :]:
        lines += [later, *rules]
    return Grammar(tuple(lines))
