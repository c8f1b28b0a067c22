"""The learner of (86): hear a word, predict its form, and correct the rules and the beliefs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from random import Random
from typing import NamedTuple

import numpy as np

from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import segments
from wugsmith.learner.common.corpus import Corpus, Pair, Word
from wugsmith.learner.common.generalisation import Context
from wugsmith.learner.dunbar.beliefs import Belief
from wugsmith.learner.dunbar.components import Change, Component, Hypothesis, generality
from wugsmith.learner.dunbar.given import Prediction
from wugsmith.learner.dunbar.lexicon import Lexeme, epoch_length, epoch_order
from wugsmith.learner.dunbar.mind import Mind, derive
from wugsmith.learner.dunbar.notation import combined, environments, sides
from wugsmith.learner.dunbar.options import DL, ML, Basic, Naive
from wugsmith.learner.dunbar.signals import Step, evidence, existence, first_difference

UNSETTLED = 1  # a flag that is always among the doubts


class Error(NamedTuple):
    """A rule error signal: the change that was wanted, in the whole context of one word."""

    change: Change
    context: Context


@dataclass(eq=False, slots=True)
class Verb:
    lexeme: Lexeme
    changes: Component
    suffixes: Component
    base: Word  # what the internal changes should give
    suffix: Error  # the error if any other suffix attaches
    errors: dict[Word, Error | None] = field(default_factory=dict)  # for each base that has been predicted
    relies: int = UNSETTLED  # the flags of the certainties under which hearing it changes nothing


class Row(NamedTuple):
    lesson: str  # morpholexical, exists, inclusion or exception
    rule: str
    lemma: str | None
    belief: float


class Learner(Mind):
    """A child, to be trained in steps and probed between them.

    A trial that meets only certainties and changes nothing will do the same until one of those certainties is lost,
    so we skip it until then. It draws no random number, and so skipping it changes no run.
    """

    def __init__(self, corpus: Corpus, options: Basic) -> None:
        super().__init__(corpus, options)
        heard = [(lexeme, pair) for lexeme in self.lexemes for pair in lexeme.pairs]
        pairs = [pair for _, pair in heard]
        self._analyses = dict(zip(map(_key, pairs), self.phonology.analyse(pairs, options.longest_suffix), strict=True))
        self.verbs = [self._verb(lexeme, pair) for lexeme, pair in heard]
        self.epoch = options.tokens or epoch_length([pair.frequency for pair in pairs])
        self.weights = [pair.frequency and pair.frequency**options.frequency_power for pair in pairs]
        for changes, suffixes in self.components.values():
            verbs = [verb for verb in self.verbs if verb.changes is changes]
            changes.meet([word for verb in verbs for word in (verb.lexeme.stem, verb.base)])
            suffixes.meet([word for verb in verbs for word in (verb.lexeme.stem, verb.base)])
        self._marking, self._duplicates = isinstance(options, ML), isinstance(options, DL)
        self._shuffler, self._prober = np.random.default_rng(options.seed), Random(f"{options.seed} probes")
        self._combined = lru_cache(1 << 16)(partial(combined, classes=self.classes))
        self._heard: set[Verb] = set()  # since the rules last changed
        self._waiting: list[int] = []  # the rest of this epoch
        self._doubts, self._relies = -1, 0  # a flag is up unless its belief is sure
        for rule in self.every_rule():
            self._note_rule(rule)

    @property
    def trials(self) -> int:
        return self.clock.now

    def train(self, trials: int) -> None:
        clock, end = self.clock, self.clock.now + trials
        while clock.now < end:
            waiting = self._waiting or epoch_order(self.weights, self.epoch, self._shuffler)
            self._waiting = waiting[end - clock.now :]
            for verb in map(self.verbs.__getitem__, waiting[: end - clock.now]):
                if verb.relies & self._doubts:
                    self.hear(verb)
                verb.lexeme.clock.now += 1
                clock.now += 1

    def hear(self, verb: Verb) -> None:
        self._relies, lexeme = 0, verb.lexeme
        base, changes = derive(verb.changes, lexeme.stem, lexeme.marks, self._choose)
        _, suffixes = derive(verb.suffixes, base, lexeme.marks, self._choose)
        suffixed = suffixes and suffixes[-1][2] and suffixes[-1][0].change is verb.suffix.change
        self._correct(verb.changes, lexeme, changes, None if base == verb.base else self._change_error(verb, base))
        self._correct(verb.suffixes, lexeme, suffixes, None if suffixed else verb.suffix)
        verb.relies = self._relies
        self._heard.add(verb)

    def analysis(self, pair: Pair) -> Prediction:
        """The base and suffix that the learner finds in an attested form."""
        return self._analyses.get(_key(pair)) or self.phonology.analyse([pair], self.options.longest_suffix)[0]

    def probe(self, pairs: Sequence[Pair] | None = None, times: int = 1) -> list[list[Prediction]]:
        """What the child says for each word, so many times, choosing its grammoids afresh each time."""
        pairs = self.corpus.pairs if pairs is None else pairs
        known = {_key(pair): lexeme for lexeme in self.lexemes for pair in lexeme.pairs}
        values, draw = self.snapshot(), self._prober.random
        for cell in {pair.cell for pair in pairs}:
            if cell not in self.components:
                hint = did_you_mean(cell or "", filter(None, self.components))
                raise WugsmithError(f"the learner has heard nothing of the cell {cell}", hint=hint)
            for component in self.components[cell]:
                component.meet([pair.stem for pair in pairs if pair.cell == cell])
        said = [
            [(pair.cell, *self.inflect(lexeme, pair.cell, lambda one: draw() < values[one])[:2]) for _ in range(times)]
            for pair in pairs
            for lexeme in [known.get(_key(pair)) or Lexeme(pair.lemma, pair.stem)]
        ]
        distinct = list(dict.fromkeys(one for row in said for one in row))
        surface = self.phonology.surface([one[1:] for one in distinct], [one[0] for one in distinct])
        forms = dict(zip(distinct, surface, strict=True))
        return [[Prediction(self._prober.choice(forms[one] or [()]), *one[1:]) for one in row] for row in said]

    def beliefs(self) -> list[Row]:
        """Every belief about a rule that may exist."""
        values = self.snapshot()
        rows = [
            Row(lesson, rule.rule.name, None, values[belief])
            for rule in self.every_rule()
            if values[rule.exists]
            for lesson, belief in (("morpholexical", rule.morpholexical), ("exists", rule.exists))
        ]
        return rows + [
            Row(lesson, rule.rule.name, lexeme.lemma, values[belief])
            for lexeme in self.lexemes
            for lesson, marks in zip(("exception", "inclusion"), lexeme.marks, strict=True)
            for rule, belief in marks.items()
            if values[rule.exists]
        ]

    def _verb(self, lexeme: Lexeme, pair: Pair) -> Verb:
        changes, suffixes = self.components[pair.cell]
        form, base, suffix = self.analysis(pair)
        error = Error(suffixes.change((), segments(*suffix or ())), Context(base[::-1]))
        return Verb(lexeme, changes, suffixes, form if isinstance(self.options, Naive) else base, error)

    def _change_error(self, verb: Verb, base: Word) -> Error | None:
        if base not in verb.errors and (found := first_difference(base, verb.base)):
            change = verb.changes.change(*sides(found.target, found.change, self.classes))
            verb.errors[base] = Error(change, Context.of(found.before, found.after))
        return verb.errors[base]

    def _choose(self, belief: Belief) -> bool:
        if belief.due <= belief.clock.now:
            belief.catch_up(self.draw)
            if belief.value in (0, 1):
                self._note(belief)
        if not belief.value:
            self._relies |= belief.yes << 1
            return False
        if belief.value == 1:
            self._relies |= belief.yes
            return True
        self._relies |= UNSETTLED
        return self.draw() < belief.value

    def _note(self, belief: Belief) -> None:
        self._doubts |= belief.yes * 3
        if belief.value in (0, 1):
            self._doubts ^= belief.yes if belief.value else belief.yes << 1

    def _note_rule(self, rule: Hypothesis) -> None:
        self._note(rule.morpholexical)
        self._note(rule.exists)

    def _shift(self, belief: Belief, good: bool) -> None:
        if belief.value != good:
            belief.shift(good, self.draw)
            self._relies |= UNSETTLED
            self._note(belief)

    def _correct(
        self, component: Component, lexeme: Lexeme, steps: list[Step[Hypothesis]], error: Error | None
    ) -> None:
        wanted = error.change if error else None
        if error:
            (self._duplicate if self._duplicates else self._generalise)(component, error, steps)
        if self._duplicates:
            for rule, good in existence(steps, wanted):
                self._shift(rule.exists, good)
        if self._marking:
            for rule, included, morpholexical, marked in evidence(steps, wanted):
                self._shift(rule.morpholexical, morpholexical)
                if mark := lexeme.marks[included].get(rule):
                    self._shift(mark, marked)
                elif marked:
                    lesson = self.mark_lessons[included]
                    lexeme.marks[included][rule] = Belief(lesson.prior, lesson, lexeme.clock, self.draw)
                    self._relies |= UNSETTLED

    def _generalise(self, component: Component, error: Error, steps: list[Step[Hypothesis]]) -> None:
        """(43): widen the rule that has the error's change, or else add one."""
        widened = {one: self._combined(one.context, error.context) for one in error.change.rules if one.context}
        if any(rule.context == context for rule, context in widened.items()):
            return
        if widened:
            rule, context = min(widened.items(), key=lambda item: generality(item[1]))
            component.widen(rule, replace(rule.rule, environments=environments(context, self.classes)), context)
            self._unsettle()
        elif not any(rule.change is error.change for rule, _, _ in steps):
            self._posit(component, error.change, error.context)

    def _duplicate(self, component: Component, error: Error, steps: list[Step[Hypothesis]]) -> None:
        """(44): combine the error with the rules that are chosen, reward what is known, and add the most general."""
        known = error.change.by_context
        chosen = [context for context, rule in known.items() if rule.rank >= 0 and self._choose(rule.exists)]
        contexts = dict.fromkeys([error.context, *(self._combined(one, error.context) for one in chosen)])
        for rule in (known[context] for context in contexts if context in known):
            self._shift(rule.exists, True)
            self._admit(component, rule)
        widest = max(contexts, key=generality)
        if widest not in known:
            self._posit(component, error.change, widest)

    def _posit(self, component: Component, change: Change, context: Context) -> None:
        rule = Rule(change.target, change.result, environments(context, self.classes), sites=self.options.site)
        if any(component is suffixes for _, suffixes in self.components.values()):
            rule = replace(rule, affix="suffix", sites="all")
        hypothesis = self.hypothesis(component, rule, context, component.morpholexical.prior, component.existence.prior)
        self._note_rule(hypothesis)
        self._admit(component, hypothesis)
        self._unsettle()

    def _admit(self, component: Component, rule: Hypothesis) -> None:
        """A rule takes no part in derivations until there has been some belief in it."""
        if rule.rank < 0 < rule.exists.value:
            component.admit(rule)
            self._unsettle()

    def _unsettle(self) -> None:
        self._relies |= UNSETTLED
        while self._heard:
            self._heard.pop().relies = UNSETTLED


def _key(pair: Pair) -> tuple[Word, Word, str, str | None]:
    return pair[:4]
