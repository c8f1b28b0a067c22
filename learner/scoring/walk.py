"""Derive stems under many markings at once: Dunbar's (2008) nonce-stem feature counting, his (49).

The sets of markings double at each rule that matches, but only their number matters. So markings that have
led to the same form are merged into one state, and the work grows with the number of forms.

The engine's cascade takes one marking for each word, and one winner in a `@best` block. So the engine only matches and
applies each rule, the order is kept here, and a grammar with anything beyond `SUPPORTED` is refused.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, firsts, marked, tabulate, where
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.faults import located
from wugsmith.engine.grammar import Block, Entry, Rule, Scope, Statement, confidence, in_force, run_order
from wugsmith.engine.tags import serves
from wugsmith.learner.scoring.candidates import Candidate, Wug
from wugsmith.learner.scoring.markings import IMPOSSIBLE, EveryMarking, Markings, MarkingsInUse
from wugsmith.learner.scoring.states import NO_STEP, States
from wugsmith.learner.subset import PLAIN_ENTRY, PLAIN_RULE, SITES, Options, confine

MOST_FORMS = 20_000  # of one stem
BATCH = 1000  # stems
SUPPORTED = {
    Block: Options({"name", "scope"}, {"mode": ("in-turn", "first-match", "best")}),
    Rule: Options({*PLAIN_RULE, "optional", "scope"}, {"sites": SITES, "affix": (None, "prefix", "suffix")}),
    Entry: PLAIN_ENTRY,
}


class _Turn(NamedTuple):
    rule: Rule
    served: Mask  # the wugs whose cell the rule serves


class _Choices(NamedTuple):
    """The states that may undergo a rule, and the marking of each if it does and if it doesn't."""

    rows: Ints
    if_applied: Ints
    if_passed: Ints


class _Step(NamedTuple):
    """A link in a derivation. Derivations share the steps that they have in common."""

    previous: int
    rule: Rule


def derivable(engine: Engine, wugs: Sequence[Wug], every_marking: bool) -> list[list[Candidate] | WugsmithError]:
    """Each stem's forms under every marking, or else under those that are in use; or the fault that stops it."""
    confine(engine.grammar.every(Statement), SUPPORTED, "a wug test", "`apply` derives a stem under given marks.")
    walk = _Walk(engine, every_marking)
    return [found for start in range(0, len(wugs), BATCH) for found in walk.candidates(wugs[start : start + BATCH])]


class _Walk:
    def __init__(self, engine: Engine, every_marking: bool) -> None:
        self.engine, self.grammar, self.every_marking = engine, engine.grammar, every_marking
        self.markings: Markings = EveryMarking(self.grammar) if every_marking else MarkingsInUse(self.grammar)
        self.steps: list[_Step] = []

    def candidates(self, wugs: Sequence[Wug]) -> list[list[Candidate] | WugsmithError]:
        @cache
        def served(scope: Scope) -> Mask:
            return np.array([serves(scope, wug.cell, self.grammar.has_cut_tags) for wug in wugs])

        states = States.initial(self.engine.read([wug.stem for wug in wugs]), self.markings.initial)
        for block, rules in self.grammar.blocks:
            turns = [_Turn(rule, served(block.scope) & served(rule.scope)) for rule in run_order(block, rules)]
            turns = [turn for turn in turns if in_force(turn.rule) and turn.served.any()]
            if turns and block.mode == "best":
                states = self._best_block(states, turns)
            elif turns:
                states = self._ordered_block(states, turns, disjunctive=block.mode == "first-match")
        states.table["marking"] = 0  # no rule is left to heed it
        return self._gathered(States.merged([states]).best_first(), wugs)

    def _ordered_block(self, states: States, turns: list[_Turn], disjunctive: bool) -> States:
        for turn in turns:
            states = self._branched(states, turn, disjunctive)
        if self.every_marking and any(_is_default_or_null_affix(turn.rule) for turn in turns):
            states = _affixed_if_possible(states)
        states.table["done"] = states.table["affixed"] = False
        return states

    def _branched(self, states: States, turn: _Turn, disjunctive: bool) -> States:
        """Each state that meets a rule undergoes it, passes it by, or does both, as its marking allows."""
        rule, choices = turn.rule, self._choices(states, turn)
        if not len(choices.rows):
            return states
        chosen = states.take(choices.rows)
        words, source, applied = self.engine.rewrite(rule, chosen.words)
        undergoers = self._stepped(States(words, chosen.table.take(source)), rule, choices.if_applied.take(source))
        if disjunctive:
            undergoers.table["done"] = applied  # an optional rule leaves a variant to the rules below
        states.table["marking"][choices.rows] = choices.if_passed
        if not rule.mark:  # it takes a mark to escape
            states.table["marks"][choices.rows] += 1
        others = states.take(where(states.table["marking"] != IMPOSSIBLE))
        return _bounded(States.merged([others, undergoers]), rule)

    def _best_block(self, states: States, turns: list[_Turn]) -> States:
        """Every rule proposes a form at each of its sites. A word that gets no proposal passes through."""
        proposals, passes = [], np.ones(len(states.table), bool)
        for turn in turns:
            choices = self._choices(states, turn)
            if len(choices.rows):
                proposals.append(self._proposed(states, turn.rule, choices))
                passes[choices.rows] = False
        return _bounded(States.merged([states.take(where(passes)), *proposals]), turns[0].rule)

    def _proposed(self, states: States, rule: Rule, choices: _Choices) -> States:
        words, source = self.engine.proposals(rule, states.words.take(choices.rows))
        table = states.table.take(choices.rows.take(source))
        proposed = self._stepped(States(words, table), rule, choices.if_applied.take(source))
        so_far = proposed.table["confidence"]
        proposed.table["confidence"] = np.where(so_far, so_far, 1) * confidence(rule)
        proposed.table["affixed"] = False
        return proposed

    def _choices(self, states: States, turn: _Turn) -> _Choices:
        table, rule = states.table, turn.rule
        rows = where(turn.served.take(table["wug"]) & ~table["done"] & self.engine.matches(rule, states.words))
        if not len(rows):
            return _Choices(rows, rows, rows)
        before = table["marking"].take(rows)
        if_applied = tabulate(lambda number: self.markings.after(number, rule, applies=True), before)
        if_passed = tabulate(lambda number: self.markings.after(number, rule, applies=False), before)
        allowed = if_applied != IMPOSSIBLE
        return _Choices(rows[allowed], if_applied[allowed], if_passed[allowed])

    def _stepped(self, states: States, rule: Rule, markings: Ints) -> States:
        """States that have just undergone a rule, with that added to their past."""
        table = states.table
        previous, index = np.unique(table["last_step"], return_inverse=True)
        table["last_step"], table["marking"] = len(self.steps) + index, markings
        self.steps += [_Step(step, rule) for step in previous.tolist()]
        table["steps"] += 1
        if rule.mark:
            table["marks"] += 1
        if rule.affix:
            table["affixed"] = True
        return states

    def _gathered(self, states: States, wugs: Sequence[Wug]) -> list[list[Candidate] | WugsmithError]:
        """The candidates of each wug, from finished states that come best first."""
        faults = states.words.faults()
        found: list[dict[str, Candidate]] = [{} for _ in wugs]
        errors: dict[int, WugsmithError] = {}
        best_unmarked: dict[int, float] = {}  # each wug's best confidence without marks
        rules = cache(self._rules_up_to)
        forms, texts = self.engine.segments(states.words), self.engine.spell(states.words)
        rows = states.table[["wug", "share", "confidence", "last_step", "marks"]].tolist()
        for row, (wug, share, score, last_step, marks) in enumerate(rows):
            if row in faults:
                errors.setdefault(wug, located(faults[row], wugs[wug].stem, wug))
                continue
            unmarked = not marks and best_unmarked.setdefault(wug, score) == score
            candidate = Candidate(forms[row], texts[row], rules(last_step), confidence=score, unmarked=unmarked)
            found[wug].setdefault(candidate.text, candidate).markings += share
        return [errors.get(wug) or list(candidates.values()) for wug, candidates in enumerate(found)]

    def _rules_up_to(self, step: int) -> tuple[Rule, ...]:
        rules = []
        while step != NO_STEP:
            step, rule = self.steps[step]
            rules.append(rule)
        return tuple(reversed(rules))


def _is_default_or_null_affix(rule: Rule) -> bool:
    return rule.affix is not None and (not rule.mark or not rule.change)


def _affixed_if_possible(states: States) -> States:
    """Step 4 of (49): a state without an affix is dropped, unless no state of its wug has one."""
    wug, affixed = states.table["wug"], states.table["affixed"]
    affixable = marked(wug.max(initial=0) + 1, wug[affixed])
    return states.take(where(affixed | ~affixable.take(wug)))


def _bounded(states: States, rule: Rule) -> States:
    """A wug with too many forms keeps a single state, with a fault."""
    wug = states.table["wug"]
    excess = np.bincount(wug).take(wug) > MOST_FORMS
    if not excess.any():
        return states
    hint = "Give the marked rules narrower contexts, or put them in a @first-match block."
    error = WugsmithError(f"its markings give over {MOST_FORMS:,} forms", rule.place, hint)
    kept = where(~excess | firsts(wug))
    states = states.take(kept)
    return States(states.words.failing(excess.take(kept), error), states.table)
