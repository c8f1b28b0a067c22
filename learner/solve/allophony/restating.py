"""Rules of allophony as a phonologist states them: one for a process, with the phonemes as its target.

The search prefers the widest target that does no harm, so it writes `[] -> [-continuant] / _ a` for `ð -> d / _ a`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TypeAlias

from wugsmith.engine.batch.words import Words
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Environment, Grammar, Phonemes, Rule
from wugsmith.engine.patterns import (
    ANY,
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
    one_of,
    walk,
)
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.learner.solve.allophony.evidence import prosodic_terms
from wugsmith.learner.solve.allophony.sounds import Sound, WordList, is_familiar

Rules: TypeAlias = tuple[Rule, ...]
Shifts: TypeAlias = list[tuple[str, str]]  # the sounds that a rule changes, each with what it becomes
_MOST_TERMS = 3  # of a target
_MANNER = frozenset({"syllabic", "sonorant", "continuant", "nasal", "voice", "strident", "approximant"})


class Derivations:
    """Tries rules on the underlying forms of all the words."""

    def __init__(self, words: WordList, phonemes: Sequence[str], underlying: Sequence[Word]) -> None:
        self.words = words
        self.engine = Engine(Grammar((*words.engine.grammar.statements, Phonemes(tuple(phonemes)))))
        self.underlying = self.engine.read(underlying)
        sounds = {words.sound(segment, False).text for word in underlying for segment in word}
        self.classes = NaturalClasses(self.engine, sounds, is_familiar)

    def _run(self, rules: Rules) -> Words:
        batch = self.underlying
        for rule in rules:
            batch, _, _ = self.engine.rewrite(rule, batch)
        return batch

    def underived(self, rules: Rules) -> tuple[int, ...]:
        batch = self._run(rules)
        faults, forms = batch.faults(), self.engine.segments(batch)
        return tuple(row for row, word in enumerate(self.words.words) if row in faults or forms[row] != word)

    def shifts(self, rules: Rules, at: int) -> Shifts:
        batches = self._run(rules[:at]), self._run(rules[: at + 1])
        faults, (before, after) = batches[-1].faults(), map(self.engine.segments, batches)
        aligned = (zip(before[row], after[row], strict=False) for row in range(len(before)) if row not in faults)
        changed = {(old, new) for word in aligned for old, new in word if old != new}
        return sorted({(self.words.sound(old, False).text, self.words.sound(new, False).text) for old, new in changed})


def restated(derivations: Derivations, rules: Rules) -> Rules:
    """Each step is kept only if the engine still derives the same words."""
    underived = derivations.underived(rules)

    def first_right(trials: Iterator[Rules]) -> Rules | None:
        return next((trial for trial in trials if derivations.underived(trial) == underived), None)

    for at in range(len(rules)):
        trials = _retargeted(derivations, rules[at], derivations.shifts(rules, at))
        rules = first_right(_with_each(rules, at, trials)) or rules
    while joined := first_right(_joined(derivations, rules)):
        rules = joined
    for at in range(len(rules)):
        while shorter := first_right(_with_each(rules, at, _shortened(rules[at]))):
            rules = shorter
    return rules


def _with_each(rules: Rules, at: int, rivals: Iterator[Rule]) -> Iterator[Rules]:
    return ((*rules[:at], rival, *rules[at + 1 :]) for rival in rivals)


def _retargeted(derivations: Derivations, rule: Rule, shifts: Shifts) -> Iterator[Rule]:
    """The rule with other targets, the best first: one sound, a natural class, a list."""
    if not shifts or len(rule.target) != 1 or _has_copy(rule):
        return
    olds, news = zip(*shifts, strict=True)
    rule, prosody = _without_variables(derivations.engine, rule, news), prosodic_terms(rule.target)
    if len(shifts) == 1 and not _has_variable(rule):
        yield replace(rule, target=(_narrowed(Segment(*olds), prosody),), change=(Segment(*news),))
    is_listed = not isinstance(rule.change[0], Matrix)
    change = _common_change(derivations.words, shifts) if is_listed else rule.change
    for natural in _classes_with(derivations.classes, set(olds)) if change else ():
        if not isinstance(natural, Matrix) or len(natural.terms) <= _MOST_TERMS:
            yield replace(rule, target=(_narrowed(natural, prosody),), change=change)
    if is_listed and len(set(olds)) == len(olds) and not prosody:
        yield replace(rule, target=(one_of(*olds),), change=(one_of(*news),))


def _common_change(words: WordList, shifts: Shifts) -> Pattern:
    """The values that every shift brings about; nothing if there are none."""

    def gained(old: str, new: str) -> set[Value]:
        values = ((name, words.inventory.value(new, name)) for name in words.difference(Sound(old), Sound(new)))
        return {Value(name, value, value) for name, value in values if value is not None}

    common = set.intersection(*(gained(*shift) for shift in shifts)) if shifts else set()
    return (Matrix(tuple(sorted(common))),) if common else ()


def _has_copy(rule: Rule) -> bool:
    return any(isinstance(element, Copy) for pattern in rule.patterns() for element in walk(pattern))


def _has_variable(rule: Rule) -> bool:
    matrices = (element for pattern in rule.patterns() for element in walk(pattern) if isinstance(element, Matrix))
    return any(isinstance(term, Variable) for matrix in matrices for term in matrix.terms)


def _classes_with(classes: NaturalClasses, sounds: set[str]) -> list[Element]:
    """All the sounds of their manner, whatever their place; and then the smallest class that has them."""
    if not sounds <= set(classes.segments):
        return []
    if len(sounds) == 1:
        return [classes.describe(sounds)]
    manner = Matrix(tuple(value for value in classes.shared(sounds) if value.feature in _MANNER))
    wide = classes.engine.members(manner, classes.segments)
    return [classes.describe(members) for members in (wide, classes.closure(sounds))]


def _narrowed(target: Element, terms: Sequence[Value]) -> Element:
    if isinstance(target, Matrix):
        return Matrix((*target.terms, *terms))
    return Matrix((Member(target), *terms)) if terms and isinstance(target, Segment | Class | Set) else target


def _without_variables(engine: Engine, rule: Rule, news: Sequence[str]) -> Rule:
    """`[αvoice]` is `[-voice]` if the rule only ever devoices."""

    def settled(term: Value | Variable | Member) -> Value | Variable | Member:
        if not isinstance(term, Variable) or term.opposite or term.feature not in engine.inventory.names:
            return term
        value, *others = {engine.inventory.value(new, term.feature) for new in news}
        return term if others or value is None else Value(term.feature, value, value)

    def plain(pattern: Pattern) -> Pattern:
        return tuple(Matrix(tuple(map(settled, one.terms))) if isinstance(one, Matrix) else one for one in pattern)

    environments = tuple(Environment(plain(left), plain(right)) for left, right in rule.environments)
    return replace(rule, change=plain(rule.change), environments=environments)


def _joined(derivations: Derivations, rules: Rules) -> Iterator[Rules]:
    for first, second in combinations(range(len(rules)), 2):
        rest = rules[:second] + rules[second + 1 :]
        yield from _with_each(rest, first, _unions(derivations, rules, first, second))


def _unions(derivations: Derivations, rules: Rules, first: int, second: int) -> Iterator[Rule]:
    """Two rules as one, with the environments of both. If the second only undoes the first, it is an exception."""
    one, other = rules[first], rules[second]
    if any(_has_copy(rule) or _has_variable(rule) for rule in (one, other)):
        return
    ones, others = derivations.shifts(rules, first), derivations.shifts(rules, second)
    if {(new, old) for old, new in others} <= set(ones):
        yield replace(one, exceptions=one.exceptions + other.environments)
    elif _common_change(derivations.words, shifts := sorted({*ones, *others})):
        for model in (one, other):
            both = replace(model, environments=tuple(dict.fromkeys(one.environments + other.environments)))
            yield from _retargeted(derivations, both, shifts)
            yield both


def _shortened(rule: Rule) -> Iterator[Rule]:
    """A narrower target may leave an environment idle, or part of one."""
    if _has_copy(rule) or _has_variable(rule):
        return
    for at, (left, right) in enumerate(rule.environments):
        if others := rule.environments[:at] + rule.environments[at + 1 :]:
            yield replace(rule, environments=others)
        rivals = [Environment(cut[::-1], right) for cut in _cuts(left[::-1])]
        rivals += [Environment(left, cut) for cut in _cuts(right)]
        for rival in filter(any, rivals):
            yield replace(rule, environments=(*rule.environments[:at], rival, *rule.environments[at + 1 :]))


def _cuts(outwards: Pattern) -> list[Pattern]:
    """One side of a context, less some of its far end, or with C or V for a neighbour that may be anything."""
    cuts = [outwards[:size] for size in range(len(outwards)) if not size or not isinstance(outwards[size - 1], Repeat)]
    if outwards[:1] == (ANY,):
        cuts += [(Class(name), *outwards[1:]) for name in "CV"]
    return cuts
