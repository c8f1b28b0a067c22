"""Islands of reliability: contexts in which a change is more reliable than it is at large."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wugsmith.engine.cascade import in_force
from wugsmith.engine.cells import serves
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Block, Entry, Environment, Grammar, Include, Lexicon, Rule, Test, flattened
from wugsmith.engine.patterns import STRETCH, Capture, Element, Repeat, Segment, walk
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.learner.common.changes import CONSONANT
from wugsmith.learner.common.corpus import Pair
from wugsmith.learner.common.examples import write_examples
from wugsmith.learner.common.generalisation import AT_EDGE
from wugsmith.learner.common.reliability import lower_limit

_CLUSTER = Repeat((CONSONANT,))
_EXAMPLES = 5


class Group(NamedTuple):
    """The rules of one change in one `@best` block."""

    block: Block
    change: Rule  # with no context
    rules: list[Rule]


def groups(block: Block, rules: Sequence[Rule], inventory: Inventory) -> Iterator[Group]:
    changes: dict[Rule, list[Rule]] = {}
    for rule in rules:
        changes.setdefault(context_free(rule, inventory), []).append(rule)
    return (Group(block, *item) for item in changes.items())


def context_free(rule: Rule, inventory: Inventory) -> Rule:
    """A rule's change alone. An edge right beside the target is part of it, and a stretch that it copies is not."""

    def widened(element: Element) -> Element:
        if not isinstance(element, Capture):
            return element
        inner = list(walk((element.element,)))
        vowel = STRETCH in inner or any(isinstance(one, Segment) and inventory.is_vowel(one.text) for one in inner)
        return Capture(STRETCH if vowel else _CLUSTER, element.number)

    left, right = rule.environments[0] if len(rule.environments) == 1 else Environment()
    two_parts = right == AT_EDGE and sum(isinstance(element, Capture) for element in rule.target) == 1
    target = tuple(map(widened, rule.target)) if two_parts else rule.target
    at_start = left == AT_EDGE and (Capture(STRETCH, 1) in target if two_parts else right != AT_EDGE)
    edges = Environment(AT_EDGE * at_start, AT_EDGE * (right == AT_EDGE))
    return Rule(
        target, rule.change, (edges,) if any(edges) and not rule.affix else (), affix=rule.affix, scope=rule.scope
    )


class Tally:
    """Counts the hits of rules among some pairs, by deriving each through the blocks that follow the rule's own."""

    def __init__(self, grammar: Grammar, block: Block, pairs: Sequence[Pair], level: float) -> None:
        self.level, self.pairs = level, [pair for pair in pairs if not pair.cell or serves(block.scope, pair.cell)]
        self.pairs.sort(key=lambda pair: -pair.frequency)
        number = next(number for number, (one, _) in enumerate(grammar.blocks) if one is block)
        for earlier, _ in grammar.blocks[:number]:
            if any(serves(earlier.scope, cell) for cell in {pair.cell for pair in self.pairs}):
                hint = "Rules are counted on the stems as they stand, so their block must come first."
                raise WugsmithError("other rules apply before this block", block.place, hint)
        ruled = Block | Rule | Lexicon | Entry | Test
        kept = [line for line in flattened(grammar.statements) if not isinstance(line, ruled | Include)]
        later = [line for one, rules in grammar.blocks[number + 1 :] for line in (one, *rules)]
        self.engine = Engine(Grammar((*kept, *later)))
        self.stems = self.engine.read([pair.stem for pair in self.pairs])
        self.forms = self.engine.read([pair.form for pair in self.pairs]).fingerprints(boundaries=False)

    def recounted(self, group: Group) -> Group:
        """The group counted afresh, with its context-free rate as a rule that never applies."""
        rules = [*filter(in_force, group.rules), replace(group.change, exists=0)]
        return group._replace(rules=list(map(self.counted, rules)))

    def counted(self, rule: Rule) -> Rule:
        """The rule with its hits, its unimpugned confidence and its example words."""
        candidates, rows = self.engine.proposals(rule, self.stems)
        cells = [self.pairs[row].cell for row in rows.tolist()]
        words, origin = self.engine.run(self.engine.lexicon.readings(candidates, None, cells, {}), cells)
        right = words.fingerprints(boundaries=False) == self.forms[rows[origin]]
        hits = np.unique(rows[origin][right])
        misses = np.setdiff1d(rows, hits)
        support, exceptions = (
            [self.pairs[row].lemma for row in some[: _EXAMPLES + 1].tolist()] for some in (hits, misses)
        )
        counts = len(hits), len(hits) + len(misses)
        confidence = float(lower_limit(*counts, self.level))
        return replace(rule, hits=counts, confidence=confidence, comment=write_examples(support, exceptions, _EXAMPLES))
