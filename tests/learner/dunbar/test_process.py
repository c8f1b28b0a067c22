"""The learner skips trials and defers the anti-entropic force. Neither may change the process of the thesis."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from random import Random

import numpy as np
import pytest

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar, Rule
from wugsmith.engine.patterns import segments
from wugsmith.experiments.corpus import read_corpus
from wugsmith.learner.common.generalisation import Context
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.learner.dunbar.beliefs import Belief, Clock, Lesson
from wugsmith.learner.dunbar.components import generality
from wugsmith.learner.dunbar.learner import Learner
from wugsmith.learner.dunbar.notation import combined, environments
from wugsmith.learner.dunbar.options import DL, ML
from wugsmith.learner.dunbar.signals import evidence, existence, first_difference, split_suffix
from wugsmith.learner.dunbar.writing import grammar_of


def nudged(belief, rng, lesson, good):
    """(39), word for word."""
    step = lesson.rate
    if good is None:
        if (rng.random() < belief) == (rng.random() < belief):
            return belief
        good, step = rng.random() < belief, lesson.force
    return round(min(1, max(0, belief + (step if good else -step))), 9)


def test_deferred_moves_have_the_distribution_of_one_chance_a_trial():
    lesson, trials, count = Lesson(force=0.1), 12, 20_000
    chain = np.zeros((11, 11))
    for tenths, belief in enumerate(np.linspace(0, 1, 11)):
        differ = 2 * belief * (1 - belief)
        chain[tenths, tenths] = 1 - differ
        if differ:
            chain[tenths, [tenths - 1, tenths + 1]] = differ * (1 - belief), differ * belief
    expected = count * np.linalg.matrix_power(chain, trials)[3]
    draw, found = Random(0).random, np.zeros(11)
    for _ in range(count):
        belief = Belief(0.3, lesson, clock := Clock(), draw)  # made during the first trial
        for clock.now in (1, 2, 7, trials + 1):  # noqa: B020
            belief.catch_up(draw)
        found[round(belief.value * 10)] += 1
    assert ((found - expected) ** 2 / expected).sum() < 29.6  # chi-squared, 10 degrees of freedom, p = .001


@pytest.mark.parametrize("options", [ML(), DL(existence_force=0.01)], ids=["ML", "DL"])
def test_skipping_settled_trials_changes_no_run(corpus, options):
    heard = Counter()

    class Counting(Learner):
        def hear(self, verb):
            heard[type(self)] += 1
            super().hear(verb)

    class Tireless(Counting):
        def hear(self, verb):
            super().hear(verb)
            verb.relies = -1

    quick, tireless = Counting(corpus, options), Tireless(corpus, options)
    for child in (quick, tireless):
        child.train(8000)
    assert heard[Counting] < 0.8 * heard[Tireless] == 0.8 * 8000
    assert quick.beliefs() == tireless.beliefs()
    assert grammar_of(quick) == grammar_of(tireless)


@dataclass(eq=False)
class Posited:
    change: tuple  # is it a suffix, its target, its result
    context: Context
    lessons: dict = field(default_factory=dict)  # ("morpholexical", None), ("inclusion", lemma), ... -> belief

    def precedence(self):
        places, fillers = generality(self.context)
        return places - len(self.change[1]), fillers, len(self.change[2])


class Literal:
    """(86) as a plain loop: every grammoid is chosen, and every belief is updated, on every trial."""

    def __init__(self, corpus, options):
        self.corpus, self.options, self.duplicates = corpus, options, isinstance(options, DL)
        self.engine = Engine(Grammar(corpus.declarations))
        self.classes = NaturalClasses(self.engine, [one for pair in corpus.pairs for one in pair.stem + pair.form])
        self.output = cache(self.output)

    def output(self, change, context, word):
        suffix, target, result = change
        where, affix = environments(context, self.classes), "suffix" if suffix else None
        rule = Rule(segments(*target), segments(*result), where, affix=affix, sites="all" if suffix else "rightmost")
        words, _, applied = self.engine.rewrite(rule, self.engine.read([word]))
        return self.engine.segments(words)[0] if applied[0] else None

    def lesson(self, name, suffix):
        part, options = "suffix" if suffix else "change", vars(self.options)
        if name == "exists":
            rate = options.get(f"{part}_existence_rate", 0)
            return Lesson(rate, options.get("existence_force", 0), options.get("existence_prior", 1))
        prefix = part if name == "morpholexical" else name
        return Lesson(options[f"{name}_rate"], options[f"{prefix}_force"], options[f"{prefix}_prior"])

    def run(self, seed, epochs):
        self.rng, self.rules, self.ordered = Random(seed), [], []
        tokens = [pair for pair in self.corpus.pairs for _ in range(int(pair.frequency))]
        for _ in range(epochs):
            for pair in self.rng.sample(tokens, len(tokens)):
                self.trial(pair)
        return [
            (*key, value) for rule in self.rules if rule.lessons["exists", None] for key, value in rule.lessons.items()
        ]

    def trial(self, pair):
        rng, lemma = self.rng, pair.lemma
        present = [(rule, key) for rule in self.rules for key in rule.lessons if key[1] in (None, lemma)]
        chosen = {(rule, key[0]): rng.random() < rule.lessons[key] for rule, key in present}
        word, steps = pair.stem, {False: [], True: []}
        for suffix in (False, True):
            for rule in self.ordered:
                if rule.change[0] == suffix and chosen[rule, "exists"]:
                    if (output := self.output(rule.change, rule.context, word)) is None:
                        continue
                    marked = chosen[rule, "morpholexical"]
                    applies = chosen.get((rule, "inclusion"), False) if marked else not chosen.get((rule, "exception"))
                    steps[suffix].append((rule, marked, applies))
                    if applies and suffix:
                        break
                    word = output if applies else word

        base, ending = split_suffix(pair.stem, pair.form, 3)
        errors = {}
        if found := first_difference(word, base):
            errors[False] = (False, found.target, found.change), Context.of(found.before, found.after)
        if not any(applied and rule.change[2] == ending for rule, _, applied in steps[True]):
            errors[True] = (True, (), ending), Context(base[::-1])

        signals = []
        for suffix in (False, True):
            change, context = errors.get(suffix, (None, None))
            signals += [
                (rule, ("exists", None), True) for rule in (self.update_rules(change, context) if change else [])
            ]
            signals += [(rule, ("exists", None), good) for rule, good in existence(steps[suffix], change)]
            for rule, marked, good, mark in evidence(steps[suffix], change):
                signals += [(rule, ("morpholexical", None), good)]
                signals += [(rule, ("inclusion" if marked else "exception", lemma), mark)]
        informed = {(rule, key) for rule, key, _ in signals}
        for rule, key, good in signals + [(*one, None) for one in present if one not in informed]:
            lesson = self.lesson(key[0], rule.change[0])
            if key in rule.lessons:
                rule.lessons[key] = nudged(rule.lessons[key], rng, lesson, good)
            elif good:
                rule.lessons[key] = lesson.prior
        for rule in self.rules:
            if rule not in self.ordered and rule.lessons["exists", None]:
                later = (index for index, other in enumerate(self.ordered) if other.precedence() > rule.precedence())
                self.ordered.insert(next(later, len(self.ordered)), rule)

    def update_rules(self, change, context):
        """(43) or (44). Returns the rules whose existence is to be rewarded."""
        kin = [rule for rule in self.rules if rule.change == change]
        if kin and not self.duplicates:
            if (wider := combined(kin[0].context, context, self.classes)) != kin[0].context:
                kin[0].context = wider
                self.ordered.remove(kin[0])
            return []
        drawn = [rule for rule in kin if self.rng.random() < rule.lessons["exists", None]]
        contexts = [context, *(combined(rule.context, context, self.classes) for rule in drawn)]
        if (widest := max(contexts, key=generality)) not in [rule.context for rule in kin]:
            priors = {(name, None): self.lesson(name, change[0]).prior for name in ("exists", "morpholexical")}
            self.rules.append(Posited(change, widest, priors))
        return [rule for rule in kin if rule.context in contexts]


FORCES = {"change_force": 0.02, "suffix_force": 0.02, "inclusion_force": 0.05, "exception_force": 0.05}


@pytest.mark.parametrize(
    "kind, settings",
    [(ML, FORCES), (DL, FORCES | {"existence_force": 0.01, "suffix_existence_rate": 0.3})],
    ids=["ML", "DL"],
)
def test_the_learner_ends_where_the_literal_loop_does(kind, settings):
    """Over many seeds, each word's beliefs of each kind, and the doubt left in them, have the same means."""
    rows = [("pleɪ", "pleɪd", 3), ("sɪn", "sɪnd", 2), ("sɪŋ", "sæŋ", 2), ("swɪm", "swæm", 1), ("kɪs", "kɪst", 1)]
    corpus = read_corpus([dict(zip(("stem", "form", "frequency"), row, strict=True)) for row in rows], "english")
    literal, seeds, epochs = Literal(corpus, kind(**settings)), 80, 15

    def quick(seed):
        child = Learner(corpus, kind(seed=seed, **settings))
        child.train(epochs * child.epoch)
        return [(row.lesson, row.lemma, row.belief) for row in child.beliefs()]

    def summary(beliefs):
        totals = Counter()
        for lesson, lemma, belief in beliefs:
            totals.update({(lesson, lemma, "sum"): belief, (lesson, lemma, "doubt"): belief * (1 - belief)})
        return totals

    samples = [[summary(run(seed)) for seed in range(seeds)] for run in (quick, lambda seed: literal.run(seed, epochs))]
    keys = list({key: None for sample in samples for totals in sample for key in totals})
    ours, theirs = (np.array([[totals[key] for key in keys] for totals in sample]) for sample in samples)
    errors = np.sqrt((ours.var(axis=0) + theirs.var(axis=0)) / seeds)
    assert (errors > 0.005).sum() >= 5
    assert (abs(ours.mean(axis=0) - theirs.mean(axis=0)) <= 3.5 * errors + 1e-9).all()
