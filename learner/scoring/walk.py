"""Derive stems under many markings at once: Dunbar's (2008) nonce-stem feature counting, his (49).

The sets of markings double at each rule that matches, but only their number matters. So markings that have
led to the same form are merged into one state, and the work grows with the number of forms.

The engine's cascade takes one marking for each word, and one winner in a `@best` block. So the engine only matches and
applies each rule, the order is kept here, and a grammar with anything beyond `SUPPORTED` is refused.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import NamedTuple, assert_never

import numpy as np

from wugsmith.engine.analysis.case_runs import batches
from wugsmith.engine.analysis.transcription import final_writing
from wugsmith.engine.batch.arrays import Ints, Mask, firsts, tabulate, where
from wugsmith.engine.batch.words import Words
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.faults import located
from wugsmith.engine.grammar import Block, Entry, Macron, Rule, Stage, Statement, confidence, in_force, run_order
from wugsmith.engine.prosody.uses import WITHIN_ONE_RULE, refuse_prosody
from wugsmith.engine.rules.proposals import proposals
from wugsmith.learner.scoring.candidates import Candidate, Wug
from wugsmith.learner.scoring.compounds import compound_candidates, compounds_among
from wugsmith.learner.scoring.contests import Contest
from wugsmith.learner.scoring.holdings import Holdings
from wugsmith.learner.scoring.markings import IMPOSSIBLE, EveryMarking, Markings, MarkingsInUse
from wugsmith.learner.scoring.states import NO_STEP, States, Table
from wugsmith.learner.subset import PLAIN_ENTRY, PLAIN_RULE, SITES, Options, confine

MOST_FORMS = 20_000  # of one stem
BATCH = 1000  # stems
UNMARKED_BATCH = 5000  # stems, where no marks or optional rules multiply them
PROPOSERS = 256  # rules of a `@best` block, whose proposals are merged at once
SUPPORTED = {
    Block: Options({"name", "scope", "spelling"}, {"mode": ("in-turn", "simultaneous", "first-match", "best")}),
    Rule: Options(
        {*PLAIN_RULE, "optional", "scope", "gives", "step", "keep_tone"},
        {"sites": SITES, "affix": (None, "prefix", "suffix")},
    ),
    Entry: Options({*PLAIN_ENTRY.free, "tags", "stems", "seen", "stage"}),
    Macron: None,
    Stage: None,
}


class _Choices(NamedTuple):
    """The states that may undergo a rule, and the marking of each if it does and if it doesn't."""

    rows: Ints
    if_applied: Ints
    if_passed: Ints
    needs_mark: Mask  # to undergo it; the others need one to escape it


class _Step(NamedTuple):
    """A link in a derivation. Derivations share the steps that they have in common."""

    previous: int
    rule: Rule


def derivable(engine: Engine, wugs: Sequence[Wug], every_marking: bool) -> list[list[Candidate] | WugsmithError]:
    """Each stem's forms under every marking, or else under those that are in use; or the fault that stops it."""
    refuse_prosody(engine.grammar, "a wug test", followed=WITHIN_ONE_RULE)
    confine(engine.grammar.every(Statement), SUPPORTED, "a wug test", "`apply` derives a stem under given marks.")
    markings: Markings = EveryMarking(engine.grammar) if every_marking else MarkingsInUse(engine.grammar)
    compounds = set(compounds_among(engine, wugs))
    simple = [wug for wug in wugs if wug not in compounds]
    multiplies = every_marking or any(rule.mark or rule.optional for rule in engine.grammar.rules)
    size = BATCH if multiplies else UNMARKED_BATCH
    walked = (found for batch in batches(simple, size) for found in _Walk(engine, batch, markings).candidates())
    return [compound_candidates(engine, wug) if wug in compounds else next(walked) for wug in wugs]


class _Walk:
    def __init__(self, engine: Engine, wugs: Sequence[Wug], markings: Markings) -> None:
        self.engine, self.wugs, self.markings = engine, wugs, markings
        self.takes_marks = isinstance(markings, EveryMarking)  # whether a stem takes them as it meets rules
        self.holdings = Holdings(engine.grammar, wugs)
        self.steps: list[_Step] = []

    def candidates(self) -> list[list[Candidate] | WugsmithError]:
        stems = self.engine.lexicon.read(wug.stem for wug in self.wugs)
        states = States.initial(stems, self.holdings.initial)
        blocks = self.engine.grammar.blocks
        states = self._through(states, [(block, rules) for block, rules in blocks if block.spelling != "to"])
        spoken = None
        if writing := final_writing(self.engine.grammar):
            spoken, states.table["spoken"] = self.engine.compiler.pronounced(states.words), np.arange(len(states.table))
            states = self._through(states, blocks[writing.start :])
        states.words = self.engine.as_shown(states.words)
        states.table["share"] *= tabulate(self.markings.count, states.table["marking"])
        states.table["marks"] += tabulate(self.markings.fewest_marks, states.table["marking"])
        for name in ("marking", "holding", "opening"):  # no rule is left to heed them
            states.table[name] = 0
        return self._gathered(self._merged(states).best_first(), spoken)

    def _through(self, states: States, blocks: Sequence[tuple[Block, list[Rule]]]) -> States:
        for block, written in blocks:
            in_order = filter(in_force, run_order(block, written))
            if rules := [rule for rule in in_order if self.holdings.may_serve(block.scope, rule.scope)]:
                states.table["opening"] = states.table["holding"]
                states = self._block(states, block, rules)
            if block.spelling == "from":
                states.words = self.engine.spelling.as_segments(states.words)
        return states

    def _block(self, states: States, block: Block, rules: list[Rule]) -> States:
        match block.mode:
            case "in-turn" | "first-match":
                return self._ordered_block(states, block, rules)
            case "simultaneous":
                return self._simultaneous_block(states, block, rules)
            case "best":
                return self._best_block(states, block, rules)
            case _:
                assert_never(block.mode)

    def _ordered_block(self, states: States, block: Block, rules: list[Rule]) -> States:
        for rule in rules:
            choices = self._choices(states.table, block, rule, self.engine.matches(rule, states.words))
            if len(choices.rows):
                chosen = _undergoing(states, choices)
                words, source, applied = self.engine.rewrite(rule, chosen.words)
                undergoers = States(words, chosen.table.take(source))
                self._step(undergoers.table, rule, np.arange(len(words)))
                self._give(undergoers.table, rule, where(applied))
                if block.disjunctive:
                    undergoers.table["done"] = applied  # an optional rule leaves a variant to the rules below
                states = self._branched(states, choices, undergoers, rule)
        states = self._merged(states)
        if self.takes_marks and any(map(_is_default_or_null_affix, rules)):
            states = _affixed_if_possible(states)
        states.table["done"] = states.table["affixed"] = False
        return states

    def _simultaneous_block(self, states: States, block: Block, rules: list[Rule]) -> States:
        contest = Contest(self.engine, states.words, states.table["wug"])
        states.table["field"] = contest.initial
        for rule in rules:
            choices = self._choices(states.table, block, rule, contest.call(rule, states.table["field"]))
            if len(choices.rows):
                entering = _undergoing(states, choices)
                entering.table["field"] = contest.entered(entering.table["field"])
                states = self._branched(states, choices, entering, rule)
        words, applications = contest.settled(states.table["field"])
        faults = states.words.faults()  # of wugs with too many forms
        for error in dict.fromkeys(faults.values()):
            words = words.failing(np.array([faults.get(row) is error for row in range(len(words))]), error)
        states = States(words, states.table)
        for rule, applied in applications:
            if rule.mark or not block.spelling:  # the mere spelling of a word explains nothing
                self._step(states.table, rule, where(applied))
            self._give(states.table, rule, where(applied))
        states.table["field"] = 0
        return self._merged(states)

    def _best_block(self, states: States, block: Block, rules: list[Rule]) -> States:
        """Every rule proposes a form at each of its sites. A word that gets no proposal passes through."""
        proposed, passing = [], States(states.words, states.table.copy())
        for _, alike in groupby(rules, lambda rule: (rule.name, rule.mark, rule.scope, rule.gives)):
            first, *others = alike
            choices = self._choices(states.table, block, first, np.ones(len(states.table), bool))
            chosen, matches = _undergoing(states, choices), np.zeros(len(states.table), bool)
            self._give(chosen.table, first, np.arange(len(choices.rows)))
            chosen.table["affixed"] = False
            for some in batches([first, *others], PROPOSERS) if len(choices.rows) else ():
                candidates, source = self._proposals(chosen, some)
                proposed.append(candidates)
                matches[choices.rows.take(source)] = True
            met = self._choices(passing.table, block, first, matches & (passing.table["marking"] != IMPOSSIBLE))
            passing.table["marking"][met.rows] = IMPOSSIBLE if self.takes_marks else met.if_passed
        passing = passing.take(where(passing.table["marking"] != IMPOSSIBLE))
        return _bounded(self._merged(States.joined([passing, *proposed])), rules[0])

    def _proposals(self, chosen: States, rules: Sequence[Rule]) -> tuple[States, Ints]:
        """The best way to each form that some rules propose, and the rows that any of them applies to."""
        confidences = np.array(list(map(confidence, rules)))
        best_first = (-confidences).argsort(kind="stable")
        found = proposals([self.engine.compiled(rules[number]) for number in best_first], chosen.words)
        proposer = best_first.take(found.proposer)
        order = proposer.argsort(kind="stable")  # a tie goes to the earlier rule
        source, proposer = found.source.take(order), proposer.take(order)
        proposed = States(found.words.take(order), chosen.table.take(source))
        table = proposed.table
        table["share"] *= found.votes.take(order)
        table["confidence"] = np.where(table["confidence"], table["confidence"], 1) * confidences.take(proposer)
        table["last_step"] = tabulate(
            lambda number, last: self._next_step(last, rules[number]), proposer, table["last_step"]
        )
        table["steps"] += 1
        return proposed.merged(self.engine.compiler.states(proposed.words)), source

    def _choices(self, table: Table, block: Block, rule: Rule, matches: Mask) -> _Choices:
        rows = where(matches & ~table["done"])
        if not len(rows):
            return _Choices(rows, rows, rows, matches[:0])
        opening, holding = table["opening"][rows], table["holding"][rows]
        rows = rows[self.holdings.served(block.scope, opening) & self.holdings.served(rule.scope, holding)]
        before, is_given = table["marking"][rows], self.holdings.have_mark(rule, table["holding"][rows])
        as_marked = replace(rule, mark=None) if is_given.any() else rule  # what it is to a stem that has its mark

        def after(applies: bool) -> Ints:
            return tabulate(
                lambda number, given: self.markings.after(number, as_marked if given else rule, applies),
                before,
                is_given,
            )

        choices = _Choices(rows, after(applies=True), after(applies=False), ~is_given & bool(rule.mark))
        possible = where(choices.if_applied != IMPOSSIBLE)
        return _Choices(*(column.take(possible) for column in choices))

    def _branched(self, states: States, choices: _Choices, undergoers: States, rule: Rule) -> States:
        """Each state that meets a rule undergoes it, passes it by, or does both, as its marking allows."""
        states.table["marking"][choices.rows] = choices.if_passed
        if self.takes_marks:  # or else its exception is among those that it starts with
            states.table["marks"][choices.rows[~choices.needs_mark]] += 1
        others = states.take(where(states.table["marking"] != IMPOSSIBLE))
        branches = States.joined([others, undergoers])
        return _bounded(self._merged(branches), rule) if len(branches.table) > len(states.table) else branches

    def _merged(self, states: States) -> States:
        return states.merged(self.engine.compiler.states(states.words)).in_proportion()

    def _step(self, table: Table, rule: Rule, rows: Ints) -> None:
        """Add a rule to the past of these states."""
        table["last_step"][rows] = tabulate(lambda last: self._next_step(last, rule), table["last_step"][rows])
        table["steps"][rows] += 1
        if rule.affix:
            table["affixed"][rows] = True

    def _next_step(self, previous: int, rule: Rule) -> int:
        self.steps.append(_Step(previous, rule))
        return len(self.steps)

    def _give(self, table: Table, rule: Rule, rows: Ints) -> None:
        if rule.gives:
            table["holding"][rows] = self.holdings.after(rule, table["holding"][rows])

    def _gathered(self, states: States, spoken: Words | None) -> list[list[Candidate] | WugsmithError]:
        """The candidates of each wug, from finished states that come best first. Those that are spelt alike are one."""
        wugs, is_spelt = self.wugs, spoken is not None
        faults = states.words.faults()
        found: list[dict[str, Candidate]] = [{} for _ in wugs]
        errors: dict[int, WugsmithError] = {}
        best_unmarked: dict[int, float] = {}  # each wug's best confidence without marks
        rules = cache(self._rules_up_to)
        in_segments = states.words if spoken is None else spoken.take(states.table["spoken"])
        forms, texts = self.engine.segments(in_segments), self.engine.spell(states.words)
        rows = states.table[["wug", "share", "confidence", "last_step", "marks"]].tolist()
        for row, (wug, share, score, last_step, marks) in enumerate(rows):
            if row in faults:
                errors.setdefault(wug, located(faults[row], wugs[wug].stem, wug))
                continue
            unmarked = not marks and best_unmarked.setdefault(wug, score) == score
            candidate = Candidate(
                forms[row], texts[row], rules(last_step), confidence=score, unmarked=unmarked, is_spelt=is_spelt
            )
            found[wug].setdefault(candidate.text, candidate).markings += share
        return [errors.get(wug) or list(candidates.values()) for wug, candidates in enumerate(found)]

    def _rules_up_to(self, step: int) -> tuple[Rule, ...]:
        rules = []
        while step != NO_STEP:
            step, rule = self.steps[step - 1]
            rules.append(rule)
        return tuple(reversed(rules))


def _undergoing(states: States, choices: _Choices) -> States:
    """The states that may undergo a rule, with the markings that it takes."""
    chosen = states.take(choices.rows)
    chosen.table["marking"] = choices.if_applied
    chosen.table["marks"][choices.needs_mark] += 1
    return chosen


def _is_default_or_null_affix(rule: Rule) -> bool:
    return rule.affix is not None and (not rule.mark or not rule.change)


def _affixed_if_possible(states: States) -> States:
    """Step 4 of (49): a state without an affix is dropped, unless no state of its wug, with its tags, has one."""
    table = states.table
    kind = table["wug"] * (table["opening"].max(initial=0) + 1) + table["opening"]
    return states.take(where(table["affixed"] | ~np.isin(kind, kind[table["affixed"]])))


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
