"""The learner's two sets of ordered rules, and what the engine has said about them."""

from bisect import insort
from dataclasses import dataclass, field
from functools import cache
from math import prod
from operator import attrgetter
from typing import NamedTuple

from wugsmith.engine.batch.arrays import where
from wugsmith.engine.batch.words import Words
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Block, Rule
from wugsmith.engine.patterns import Pattern, Segment
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.generalisation import Context
from wugsmith.learner.dunbar.beliefs import Belief, Lesson

UNRANKED = -1


class Generality(NamedTuple):
    """A context is more general if it has fewer places, and then if more segments can fill them."""

    brevity: int  # the number of places, negated
    fillers: int


@dataclass(eq=False, slots=True)
class StructuralChange:
    """What a rule does, wherever it does it. Each is made once, and knows the rules that make it."""

    target: Pattern
    result: Pattern
    segments: Word  # those that the result spells out: all of a suffix
    rules: list["Hypothesis"] = field(default_factory=list)
    by_context: dict[Context, "Hypothesis"] = field(default_factory=dict)  # as they were posited


@dataclass(eq=False, slots=True)
class Hypothesis:
    """A rule as the learner holds it."""

    rule: Rule
    change: StructuralChange
    context: Context | None  # None for a hand-written environment that minimal generalisation cannot widen
    morpholexical: Belief
    exists: Belief
    rank: int = UNRANKED  # its place in the component's order, once it has one
    precedence: tuple[int, ...] = ()  # the lower, the more specific


def generality(context: Context | None) -> Generality:
    slots = (*context.left, *context.right) if context else ()
    return Generality(-len(slots), prod(len(slot) for slot in slots if isinstance(slot, frozenset)))


class Component:
    """The internal changes or the suffixes of one cell. The engine is asked once about each rule and word."""

    def __init__(self, engine: Engine, block: Block, suffixing: bool, morpholexical: Lesson, existence: Lesson) -> None:
        self.engine, self.block, self.suffixing = engine, block, suffixing
        self.morpholexical, self.existence = morpholexical, existence
        self.disjunctive = block.mode == "first-match"
        self.rules: list[Hypothesis] = []
        self._changes: dict[tuple[Pattern, Pattern], StructuralChange] = {}
        self._matching: dict[Word, list[Hypothesis]] = {}
        self._outputs: dict[tuple[Hypothesis, Word], Word] = {}
        self._batches: list[Words] = []  # the words of `_matching`, in its order
        self._may_start = cache(self._starts)

    def change(self, target: Pattern, result: Pattern) -> StructuralChange:
        if (target, result) not in self._changes:
            segments = tuple(element.text for element in result if isinstance(element, Segment))
            self._changes[target, result] = StructuralChange(target, result, segments)
        return self._changes[target, result]

    def meet(self, words: list[Word]) -> None:
        """Find the rules that match each of these words."""
        new = {word: list[Hypothesis]() for word in words if word not in self._matching}
        if not new:
            return
        batch, lists = self.engine.read(list(new)), list(new.values())
        present = set().union(*new)
        for hypothesis in self.rules:
            change = hypothesis.change
            if not change.target or any(self._may_start(change, segment) for segment in present):
                for row in self._rows_matched(hypothesis, batch):
                    lists[row].append(hypothesis)
        self._matching |= new
        self._batches.append(batch)

    def matching(self, word: Word) -> list[Hypothesis]:
        """The rules whose structural description the word meets, in order."""
        if word not in self._matching:
            self.meet([word])
        return self._matching[word]

    def output(self, hypothesis: Hypothesis, word: Word) -> Word:
        if (hypothesis, word) not in self._outputs:
            batch, _, _ = self.engine.rewrite(hypothesis.rule, self.engine.read([word]))
            for fault in batch.faults().values():
                raise fault
            self._outputs[hypothesis, word] = self.engine.segments(batch)[0]
        return self._outputs[hypothesis, word]

    def admit(self, hypothesis: Hypothesis, last: bool = False) -> None:
        """Put a rule before the first that is more general, or else last."""
        brevity, fillers = generality(hypothesis.context)
        hypothesis.precedence = brevity - len(hypothesis.change.target), fillers, len(hypothesis.change.result)
        later = (index for index, other in enumerate(self.rules) if other.precedence > hypothesis.precedence)
        self.rules.insert(len(self.rules) if last else next(later, len(self.rules)), hypothesis)
        for rank, other in enumerate(self.rules):
            other.rank = rank
        for rules in self._lists_matched(hypothesis):
            insort(rules, hypothesis, key=attrgetter("rank"))

    def widen(self, hypothesis: Hypothesis, rule: Rule, context: Context) -> None:
        for rules in self._lists_matched(hypothesis):
            rules.remove(hypothesis)
        self.rules.remove(hypothesis)
        self._outputs = {
            (other, word): output for (other, word), output in self._outputs.items() if other is not hypothesis
        }
        hypothesis.rule, hypothesis.context = rule, context
        self.admit(hypothesis)

    def _starts(self, change: StructuralChange, segment: str) -> bool:
        """Whether a target could start with the segment. Most words have no such segment, and need no closer look."""
        inventory, first = self.engine.inventory, change.target[0]
        return not inventory.is_single(first) or inventory.matches(first, segment)

    def _lists_matched(self, hypothesis: Hypothesis) -> list[list[Hypothesis]]:
        """The lists in `_matching` of the words that a rule matches."""
        if not self._batches:
            return []
        if len(self._batches) > 1:
            self._batches = [Words.concatenate(self._batches)]
        lists = list(self._matching.values())
        return [lists[row] for row in self._rows_matched(hypothesis, self._batches[0])]

    def _rows_matched(self, hypothesis: Hypothesis, batch: Words) -> list[int]:
        rows: list[int] = where(self.engine.matches(hypothesis.rule, batch)).tolist()
        return rows


class Morphology(NamedTuple):
    """The two components of one cell, in the order in which they apply."""

    changes: Component
    suffixes: Component
