"""The learner's most likely grammar, written for a person to read."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from wugsmith.engine.grammar import Entry, Grammar, Lexicon, Mark, Rule, Scorer, Statement
from wugsmith.learner.common.corpus import Pair
from wugsmith.learner.dunbar.beliefs import Belief
from wugsmith.learner.dunbar.comments import remark, with_comments
from wugsmith.learner.dunbar.components import Hypothesis
from wugsmith.learner.dunbar.lexicon import Lexeme
from wugsmith.learner.dunbar.mind import Mind
from wugsmith.learner.dunbar.options import ML

Marking: TypeAlias = dict[tuple[Hypothesis, bool], float]  # the belief in each inclusion (True) and exception
EXAMPLES = 3


class Route(NamedTuple):
    """A word's most likely derivation: the rules that it meets, whether each applies, and whether it has no rival."""

    pair: Pair
    applied: dict[Hypothesis, bool]
    certain: bool


def grammar_of(mind: Mind) -> Grammar:
    """A belief is written only if it is uncertain, and a rule or a mark only if it could ever tell on a form."""
    digits = 3 if isinstance(mind.options, ML) and mind.options.beliefs else None
    values = {belief: float(round(value, digits)) for belief, value in mind.snapshot().items()}
    routes = {lexeme: [_route(mind, lexeme, pair, values) for pair in lexeme.pairs] for lexeme in mind.lexemes}
    marks = {lexeme: _marks(mind, lexeme, routes[lexeme], values) for lexeme in mind.lexemes}
    included = {rule for found in marks.values() for rule, plus in found if plus}
    tallies = _tallies(mind, (route for found in routes.values() for route in found))
    shared = _shared_marks(mind, marks, values)
    scorers = [line for grammar in mind.given.grammars for line in grammar.every(Scorer)]

    lines: list[Statement] = [*mind.given.declarations, scorers[0] if scorers else Scorer("nsfc")]
    for component in (component for pair in mind.components.values() for component in pair):
        rules = [
            _rule(rule, values, tallies[rule], shared)
            for rule in component.rules
            if values[rule.exists] and (values[rule.morpholexical] < 1 or rule in included or rule.rule.place)
        ]
        lines += [replace(component.block, gap=True), *rules] if rules else []
    lines += mind.given.phonology
    entries = _entries(mind, marks, shared)
    lines += [Lexicon(gap=True), *entries] if entries else []
    known = Grammar(tuple(lines)).marks
    lines += [replace(test, marks=_renamed(mind, test.marks, known)) for test in mind.given.tests]
    return Grammar(tuple(with_comments(lines, mind.given.grammars)))


def _shared_marks(mind: Mind, marks: dict[Lexeme, Marking], values: dict[Belief, float]) -> dict[Hypothesis, str]:
    """The user's `@marked=strong` stays, unless training has made its rules differ in the stems that they take."""
    groups: dict[str, list[Hypothesis]] = defaultdict(list)
    for rule in mind.every_rule():
        if rule.rule.mark and values[rule.exists]:
            groups[rule.rule.mark].append(rule)
    return {
        rule: mark
        for mark, rules in groups.items()
        if all(values[rule.morpholexical] > 0.5 for rule in rules)
        if all(len({own.get((rule, True)) for rule in rules}) == 1 for own in marks.values())
        for rule in rules
    }


def _renamed(mind: Mind, marks: tuple[Mark, ...], known: Container[str]) -> tuple[Mark, ...]:
    """A test's marks, with a shared one that is gone replaced by the names of its rules."""
    renamed: list[Mark] = []
    for mark in marks:
        names = [mark.name] if mark.name in known else [one.rule.name for one in mind.named_by(mark)]
        renamed += [mark._replace(name=name) for name in names if name in known]
    return tuple(renamed)


def _uncertain(value: float) -> float | None:
    return value if 0 < value < 1 else None


def _rule(hypothesis: Hypothesis, values: dict[Belief, float], tally: str, shared: dict[Hypothesis, str]) -> Rule:
    rule, morpholexical = hypothesis.rule, values[hypothesis.morpholexical]
    return replace(
        rule,
        mark=shared.get(hypothesis, rule.name) if morpholexical > 0.5 else None,
        morpholexical=_uncertain(morpholexical),
        exists=_uncertain(values[hypothesis.exists]),
        comment="; ".join(filter(None, [remark(rule), tally])),
    )


def _marks(mind: Mind, lexeme: Lexeme, routes: list[Route], values: dict[Belief, float]) -> Marking:
    """An inclusion tells if the rule may be morpholexical; an exception, if it may not be and the stem may reach it."""
    known = len(routes) == len(mind.components) and all(route.certain for route in routes)
    found = {
        (rule, plus): values[belief]
        for plus in (True, False)
        for rule, belief in lexeme.marks[plus].items()
        if values[belief] and values[rule.exists]
        if values[rule.morpholexical] != (not plus) or not lexeme.pairs  # an entry that was never heard stays whole
        if plus or not known or any(rule in route.applied for route in routes)
    }
    # In the notation an exception blocks a marked rule too, which is not what the learner believes.
    served = {rule for (rule, plus), value in found.items() if plus and min(value, values[rule.morpholexical]) > 0.5}
    return {(rule, plus): value for (rule, plus), value in found.items() if plus or rule not in served or value <= 0.5}


def _entries(mind: Mind, marks: dict[Lexeme, Marking], shared: dict[Hypothesis, str]) -> list[Entry]:
    """The user's entries in their order; then those with marks, and those that could be mistaken for them."""
    order = {rule: index for index, rule in enumerate(mind.every_rule())}
    positions = {id(entry): index for index, entry in enumerate(mind.given.entries)}
    phonology = Grammar(tuple(mind.given.phonology)).marks
    listed = [lexeme for lexeme in mind.lexemes if marks[lexeme] or lexeme.entry]
    lemmas, stems = {lexeme.lemma for lexeme in listed}, {lexeme.stem for lexeme in listed}
    lemmas |= {lexeme.lemma for lexeme in mind.lexemes if lexeme.stem in stems}
    entries = []
    for lexeme in sorted(
        mind.lexemes, key=lambda lexeme: (positions.get(id(lexeme.entry), len(positions)), lexeme.lemma, lexeme.stem)
    ):
        if lexeme.lemma in lemmas:
            entry = lexeme.entry or Entry(lexeme.lemma, lexeme.pairs[0].stem_text(mind.engine))
            found = sorted(marks[lexeme].items(), key=lambda item: (order[item[0][0]], not item[0][1]))
            own = [
                Mark(shared.get(rule, rule.rule.name) if plus else rule.rule.name, plus, _uncertain(value))
                for (rule, plus), value in found
            ]
            own += [mark for mark in entry.marks if mark.name in phonology]
            entries.append(entry if set(own) == set(entry.marks) else replace(entry, marks=tuple(dict.fromkeys(own))))
    return entries


def _route(mind: Mind, lexeme: Lexeme, pair: Pair, values: dict[Belief, float]) -> Route:
    consulted = set()

    def likely(belief: Belief) -> bool:
        consulted.add(values[belief])
        return values[belief] > 0.5

    steps = mind.inflect(lexeme, pair.cell, likely)[2]
    return Route(pair, {rule: applied for rule, _, applied in steps}, consulted <= {0, 1})


def _tallies(mind: Mind, routes: Iterable[Route]) -> dict[Hypothesis, str]:
    """For each rule: the words that it takes, of those that reach it and match, and the most frequent of them."""
    met: dict[Hypothesis, list[Route]] = defaultdict(list)
    for route in sorted(routes, key=lambda route: -route.pair.frequency):
        for rule in route.applied:
            met[rule].append(route)
    tallies: dict[Hypothesis, str] = defaultdict(lambda: "takes no word")
    for rule, found in met.items():
        taken = [route.pair for route in found if route.applied[rule]]
        examples = ", ".join(f"{pair.lemma} {pair.form_text(mind.engine)}" for pair in taken[:EXAMPLES])
        tallies[rule] = f"takes {len(taken)} of {len(found)}" + f": {examples}" * bool(examples)
    return tallies
