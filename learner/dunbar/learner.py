"""The learner of (86): hear a word, predict its form, and correct the rules and the beliefs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache, partial
from itertools import repeat
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np

from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import segments
from wugsmith.engine.tags import tags
from wugsmith.learner.common.corpus import Corpus, Pair, Word
from wugsmith.learner.common.generalisation import Context
from wugsmith.learner.dunbar.beliefs import Belief
from wugsmith.learner.dunbar.certainties import UNSETTLED
from wugsmith.learner.dunbar.components import UNRANKED, Component, Hypothesis, StructuralChange, generality
from wugsmith.learner.dunbar.derivation import attached, derive, inflect_often
from wugsmith.learner.dunbar.lexicon import MarkedLexeme, epoch_length, epoch_order
from wugsmith.learner.dunbar.mind import Mind
from wugsmith.learner.dunbar.notation import combined, environments, sides
from wugsmith.learner.dunbar.options import DL, ML, Basic, Naive
from wugsmith.learner.dunbar.phonology import Inflection, Prediction
from wugsmith.learner.dunbar.signals import Step, evidence, existence, first_difference

REMEMBERED_CONTEXTS = 1 << 16  # pairs of contexts whose generalisation is cached

Key: TypeAlias = tuple[Word, Word, str, frozenset[str]]  # a pair's stem, form, lemma and tags


class Error(NamedTuple):
    """A rule error signal: the change that was wanted, in the whole context of one word."""

    change: StructuralChange
    context: Context


@dataclass(eq=False, slots=True)
class Verb:
    """A lexeme in one cell, and what the learner should make of it."""

    lexeme: MarkedLexeme
    changes: Component
    suffixes: Component
    base: Word  # what the internal changes should give
    suffix_error: Error  # the error if any other suffix attaches
    errors: dict[Word, Error | None] = field(default_factory=dict)  # for each base that has been predicted
    relies: int = UNSETTLED  # the flags of the certainties under which hearing it changes nothing


class Row(NamedTuple):
    """One belief, as it is reported."""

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
        self._suffixation = cache(lambda suffixes, suffix: suffixes.change((), segments(*suffix)))
        self.verbs = [self._verb(lexeme, pair) for lexeme, pair in heard]
        self.epoch = options.tokens or epoch_length([pair.frequency for pair in pairs])
        self.weights = [pair.frequency**options.frequency_power if pair.frequency else 0.0 for pair in pairs]
        for morphology in self.morphology.values():
            verbs = [verb for verb in self.verbs if verb.changes is morphology.changes]
            for component in morphology:
                component.meet([word for verb in verbs for word in (verb.lexeme.stem, verb.base)])
        self._learns_marks, self._keeps_duplicates = isinstance(options, ML), isinstance(options, DL)
        self._shuffler, self._prober = np.random.default_rng(options.seed), Random(f"{options.seed} probes")
        self._combined = lru_cache(REMEMBERED_CONTEXTS)(partial(combined, classes=self.classes))
        self._heard: set[Verb] = set()  # since the rules last changed
        self._waiting: list[int] = []  # the rest of this epoch
        self._relies = 0  # the flags of the certainties that the present trial has met

    @property
    def trials(self) -> int:
        return self.clock.now

    @cached_property
    def _lexeme_of(self) -> dict[Key, MarkedLexeme]:
        return {_key(pair): lexeme for lexeme in self.lexemes for pair in lexeme.pairs}

    def train(self, trials: int) -> None:
        clock, certainties = self.clock, self.certainties
        end = clock.now + trials
        while clock.now < end:
            waiting = self._waiting or epoch_order(self.weights, self.epoch, self._shuffler)
            self._waiting = waiting[end - clock.now :]
            for verb in map(self.verbs.__getitem__, waiting[: end - clock.now]):
                if verb.relies & certainties.doubts:
                    self.hear(verb)
                verb.lexeme.clock.now += 1
                clock.now += 1

    def hear(self, verb: Verb) -> None:
        """One trial."""
        self._relies, lexeme = 0, verb.lexeme
        base, change_steps = derive(verb.changes, lexeme.stem, lexeme.marks, self._choose)
        _, suffix_steps = derive(verb.suffixes, base, lexeme.marks, self._choose)
        suffix = attached(suffix_steps)
        right_suffix = suffix is not None and suffix.change is verb.suffix_error.change
        self._correct(verb.changes, lexeme, change_steps, None if base == verb.base else self._change_error(verb, base))
        self._correct(verb.suffixes, lexeme, suffix_steps, None if right_suffix else verb.suffix_error)
        verb.relies = self._relies
        self._heard.add(verb)

    def analysis(self, pair: Pair) -> Prediction:
        """The base and suffix that the learner finds in an attested form."""
        return self._analyses.get(_key(pair)) or self.phonology.analyse([pair], self.options.longest_suffix)[0]

    def probe(self, pairs: Sequence[Pair] | None = None, times: int = 1) -> list[list[Prediction]]:
        """What the child says for each word, so many times, choosing its grammoids afresh each time."""
        pairs = self.corpus.pairs if pairs is None else pairs
        values, draw, choice = self.snapshot(), self._prober.random, self._prober.choice
        self._meet_stems(pairs)
        runs: list[tuple[int, Inflection, int]] = []  # a row, an answer, and how many times running it was given
        for row, pair in enumerate(pairs):
            lexeme = self._lexeme_of.get(_key(pair)) or MarkedLexeme(pair.lemma, pair.stem)
            for inflection, length in inflect_often(self.morphology_of(pair.cell), lexeme, values, draw, times):
                runs.append((row, inflection, length))
        surfaces = self.phonology.surface([(inflection, pairs[row].cell) for row, inflection, _ in runs])
        said: list[list[Prediction]] = [[] for _ in pairs]
        for (row, (base, suffix), length), forms in zip(runs, surfaces, strict=True):
            variants = [Prediction(form, base, suffix) for form in forms or [()]]
            said[row] += map(choice, repeat(variants, length))
        return said

    def beliefs(self) -> list[Row]:
        """Every belief about a rule that may exist."""
        values = self.snapshot()
        rows = []
        for rule in self.every_rule():
            if values[rule.exists]:
                rows.append(Row("morpholexical", rule.rule.name, None, values[rule.morpholexical]))
                rows.append(Row("exists", rule.rule.name, None, values[rule.exists]))
        for lexeme in self.lexemes:
            for lesson, marks in (("exception", lexeme.marks.exceptions), ("inclusion", lexeme.marks.inclusions)):
                for rule, belief in marks.items():
                    if values[rule.exists]:
                        rows.append(Row(lesson, rule.rule.name, lexeme.lemma, values[belief]))
        return rows

    def _meet_stems(self, pairs: Sequence[Pair]) -> None:
        for cell in {pair.cell for pair in pairs}:
            for component in self.morphology_of(cell):
                component.meet([pair.stem for pair in pairs if pair.cell == cell])

    def _verb(self, lexeme: MarkedLexeme, pair: Pair) -> Verb:
        changes, suffixes = self.morphology_of(pair.cell)
        form, base, suffix = self.analysis(pair)
        error = Error(self._suffixation(suffixes, suffix or ()), Context(base[::-1]))
        return Verb(lexeme, changes, suffixes, form if isinstance(self.options, Naive) else base, error)

    def _change_error(self, verb: Verb, base: Word) -> Error | None:
        if base not in verb.errors and (found := first_difference(base, verb.base)):
            change = verb.changes.change(*sides(found.target, found.change, self.classes))
            verb.errors[base] = Error(change, Context.of(found.before, found.after))
        return verb.errors[base]

    def _choose(self, belief: Belief) -> bool:
        """Choose a grammoid by the belief in it, and note what the choice relied on."""
        if belief.due <= belief.clock.now:
            belief.catch_up(self.draw)
            if belief.value in (0, 1):
                self.certainties.update(belief)
        if not belief.value:
            self._relies |= belief.false_flag
            return False
        if belief.value == 1:
            self._relies |= belief.true_flag
            return True
        self._relies |= UNSETTLED
        return self.draw() < belief.value

    def _shift(self, belief: Belief, good: bool) -> None:
        if belief.value != good:
            belief.shift(good, self.draw)
            self._relies |= UNSETTLED
            self.certainties.update(belief)

    def _correct(
        self, component: Component, lexeme: MarkedLexeme, steps: list[Step[Hypothesis]], error: Error | None
    ) -> None:
        wanted = error.change if error else None
        if error and self._keeps_duplicates:
            self._duplicate(component, error)
        elif error:
            self._generalise(component, error, steps)
        if self._keeps_duplicates:
            for rule, good in existence(steps, wanted):
                self._shift(rule.exists, good)
        if self._learns_marks:
            for rule, plus, is_morpholexical, is_marked in evidence(steps, wanted):
                self._shift(rule.morpholexical, is_morpholexical)
                marks = lexeme.marks.inclusions if plus else lexeme.marks.exceptions
                if mark := marks.get(rule):
                    self._shift(mark, is_marked)
                elif is_marked:
                    lesson = self.mark_lesson(plus)
                    marks[rule] = Belief(lesson.prior, lesson, lexeme.clock, self.draw)
                    self._relies |= UNSETTLED

    def _generalise(self, component: Component, error: Error, steps: list[Step[Hypothesis]]) -> None:
        """(43): widen the rule that has the error's change, or else add one."""
        widened = {rule: self._combined(rule.context, error.context) for rule in error.change.rules if rule.context}
        if any(rule.context == context for rule, context in widened.items()):
            return
        if widened:
            rule = min(widened, key=lambda rule: generality(widened[rule]))
            context = widened[rule]
            component.widen(rule, replace(rule.rule, environments=environments(context, self.classes)), context)
            self._unsettle()
        elif not any(rule.change is error.change for rule, _, _ in steps):
            self._posit(component, error.change, error.context)

    def _duplicate(self, component: Component, error: Error) -> None:
        """(44): combine the error with the rules that are chosen, reward what is known, and add the most general."""
        known = error.change.by_context
        chosen = [context for context, rule in known.items() if rule.rank != UNRANKED and self._choose(rule.exists)]
        contexts = dict.fromkeys([error.context, *(self._combined(context, error.context) for context in chosen)])
        for rule in (known[context] for context in contexts if context in known):
            self._shift(rule.exists, True)
            self._admit(component, rule)
        widest = max(contexts, key=generality)
        if widest not in known:
            self._posit(component, error.change, widest)

    def _posit(self, component: Component, change: StructuralChange, context: Context) -> None:
        rule = Rule(change.target, change.result, environments(context, self.classes), sites=self.options.site)
        if component.suffixing:
            rule = replace(rule, affix="suffix", sites="all")
        hypothesis = self.hypothesis(component, rule, context, component.morpholexical.prior, component.existence.prior)
        self._admit(component, hypothesis)
        self._unsettle()

    def _admit(self, component: Component, rule: Hypothesis) -> None:
        """A rule takes no part in derivations until there has been some belief in it."""
        if rule.rank == UNRANKED and rule.exists.value > 0:
            component.admit(rule)
            self._unsettle()

    def _unsettle(self) -> None:
        """The rules have changed, so every verb must be heard again."""
        self._relies |= UNSETTLED
        while self._heard:
            self._heard.pop().relies = UNSETTLED


def _key(pair: Pair) -> Key:
    return pair.stem, pair.form, pair.lemma, tags(pair.cell or "")
