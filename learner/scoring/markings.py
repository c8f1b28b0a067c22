"""Derive stems under many markings at once: Dunbar's (2008) nonce-stem feature counting, his (49).

The sets of markings double at each rule that matches, but only their number matters. So markings that have
led to the same form are merged into one state with a count, and the work grows with the number of forms.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from wugsmith.engine.batch.arrays import Ints, Mask, firsts, marked, tabulate, where
from wugsmith.engine.batch.words import Words
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.faults import located
from wugsmith.engine.grammar import Block, Grammar, Rule, Scope, confidence, in_force, run_order
from wugsmith.engine.lexicon import Marking, marking
from wugsmith.engine.tags import serves
from wugsmith.learner.scoring.candidates import Candidate, Wug

MOST_FORMS = 20_000  # of one stem
BATCH = 1000  # stems
NEVER = -1
_STATE = np.dtype(
    [
        ("wug", np.intp),
        ("marking", np.intp),  # the marks that later rules must heed
        ("count", float),
        ("confidence", float),
        ("marks", np.intp),  # how many it took
        ("steps", np.intp),
        ("step", np.intp),  # the last of its derivation
        ("done", bool),  # a rule of this disjunctive block has applied
        ("affixed", bool),  # in this block
    ]
)


@dataclass
class _States:
    words: Words
    of: NDArray[np.void]

    def take(self, rows: Ints) -> "_States":
        return _States(self.words.take(rows), self.of.take(rows))

    @staticmethod
    def merged(parts: Sequence["_States"]) -> "_States":
        """States that differ only in their past become one, which keeps the most confident and least marked past."""
        words, of = Words.concatenate([part.words for part in parts]), np.concatenate([part.of for part in parts])
        keys = [words.fingerprints(), of["marking"], of["done"], of["affixed"], of["wug"]]
        order = np.lexsort([of["steps"], of["marks"], -of["confidence"], *keys])
        starts = where(np.logical_or.reduce([firsts(key.take(order)) for key in keys]))
        states = _States(words, of).take(order.take(starts))
        counts = np.add.reduceat(of["count"].take(order), starts) if len(order) else 0
        states.of["count"] = counts / np.bincount(of["wug"], of["count"]).take(states.of["wug"])
        return states


def derivable(engine: Engine, wugs: Sequence[Wug], every_marking: bool) -> list[list[Candidate] | WugsmithError]:
    """Each stem's forms under every marking, or else under those that are in use; or the fault that stops it."""
    walk = _Walk(engine, every_marking)
    return [found for start in range(0, len(wugs), BATCH) for found in walk.candidates(wugs[start : start + BATCH])]


def markings_in_use(grammar: Grammar) -> list[Marking]:
    """No marks, the marks of each entry, and alone each mark that no entry has yet."""
    carried = dict.fromkeys(map(marking, dict.fromkeys([(), *(entry.marks for entry in grammar.entries)])))
    known = frozenset().union(*carried)
    new = (frozenset([(rule.mark, True)]) for rule in grammar.rules if rule.mark and (rule.mark, True) not in known)
    return list(dict.fromkeys([*carried, *new]))


def morphology(grammar: Grammar) -> list[Rule]:
    """The rules down to the last affix or `@best` block. Those below are phonology."""
    rules = [(block, rule) for block, rules in grammar.blocks for rule in rules]
    last = max((at for at, (block, rule) in enumerate(rules) if rule.affix or block.mode == "best"), default=len(rules))
    rest = [rule for block, rule in rules[last + 1 :] if block is rules[last][0] and block.mode != "in-turn"]
    return [rule for _, rule in rules[: last + 1]] + rest


class _Walk:
    def __init__(self, engine: Engine, every_marking: bool) -> None:
        self.engine, self.grammar, self.free = engine, engine.grammar, every_marking
        used = markings_in_use(self.grammar)
        self.markings = [frozenset()] if self.free else used
        self.starts = len(self.markings)
        self.number = cache(self._number)
        self.excludable = {rule.name for rule in morphology(self.grammar) if rule.name}
        self.excludable |= {name for marks in used for name, plus in marks if not plus}
        self.users = Counter(rule.mark for rule in self.grammar.rules)
        self.steps: list[tuple[int, Rule]] = []  # each with the one before it

    def candidates(self, wugs: Sequence[Wug]) -> list[list[Candidate] | WugsmithError]:
        of = np.zeros(len(wugs) * self.starts, _STATE)
        of["wug"], of["marking"] = np.divmod(np.arange(len(of)), self.starts)
        of["count"], of["step"] = 1, NEVER
        of["marks"] = np.array(list(map(len, self.markings))).take(of["marking"])
        states = _States(self.engine.read([wug.stem for wug in wugs]).take(of["wug"]), of)

        @cache
        def served(scope: Scope) -> Mask:
            return np.array([serves(scope, wug.cell, self.engine.grammar.has_cut_tags) for wug in wugs])

        for block, rules in self.grammar.blocks:
            turns = [(rule, served(block.scope) & served(rule.scope)) for rule in run_order(block, rules)]
            if turns := [(rule, serving) for rule, serving in turns if in_force(rule) and serving.any()]:
                states = self._best(states, turns) if block.mode == "best" else self._block(states, block, turns)
        states.of["marking"] = 0
        return self._gathered(_States.merged([states]), wugs)

    def _block(self, states: _States, block: Block, turns: list[tuple[Rule, Mask]]) -> _States:
        for rule, serving in turns:
            rows, taking, passing = self._choices(states, rule, serving)
            if len(rows):
                chosen = states.take(rows)
                words, source, _ = self.engine.rewrite(rule, chosen.words)
                taken = self._stepped(_States(words, chosen.of.take(source)), rule, taking.take(source))
                taken.of["done"] = block.mode == "first-match"
                states.of["marking"][rows] = passing
                states.of["marks"][rows] += not rule.mark
                states = self._bounded([states.take(where(states.of["marking"] != NEVER)), taken], rule)
        if self.free and any(rule.affix and not (rule.mark and rule.change) for rule, _ in turns):
            # Step 4 of (49). A block with a default or a null affix must give a word one, if it can.
            wug, affixed = states.of["wug"], states.of["affixed"]
            states = states.take(where(affixed | ~marked(len(turns[0][1]), wug[affixed]).take(wug)))
        states.of["done"] = states.of["affixed"] = False
        return states

    def _best(self, states: _States, turns: list[tuple[Rule, Mask]]) -> _States:
        """Every rule proposes a form at each of its sites. A word that gets no proposal passes through."""
        parts, passes = [], np.ones(len(states.of), bool)
        for rule, serving in turns:
            rows, taking, _ = self._choices(states, rule, serving)
            if len(rows):
                words, source = self.engine.proposals(rule, states.words.take(rows))
                part = self._stepped(_States(words, states.of.take(rows.take(source))), rule, taking.take(source))
                part.of["confidence"] = np.where(part.of["confidence"], part.of["confidence"], 1) * confidence(rule)
                part.of["affixed"] = False
                parts.append(part)
                passes[rows] = False
        return self._bounded([states.take(where(passes)), *parts], turns[0][0])

    def _choices(self, states: _States, rule: Rule, serving: Mask) -> tuple[Ints, Ints, Ints]:
        """The states that may undergo a rule, and the marking of each if it does and if it doesn't."""
        rows = where(serving.take(states.of["wug"]) & ~states.of["done"] & self.engine.matches(rule, states.words))
        if not len(rows):
            return rows, rows, rows
        before = states.of["marking"].take(rows)
        taking = tabulate(lambda number: self._marking_after(number, rule, True), before)
        passing = tabulate(lambda number: self._marking_after(number, rule, False), before)
        allowed = taking != NEVER
        return rows[allowed], taking[allowed], passing[allowed]

    def _marking_after(self, number: int, rule: Rule, applies: bool) -> int:
        marks = self.markings[number]
        if not self.free:
            allowed = (rule.name, False) not in marks and (not rule.mark or (rule.mark, True) in marks)
            return number if allowed == applies else NEVER
        if not rule.mark:
            return number if applies or rule.name in self.excludable else NEVER
        if (rule.mark, not applies) in marks:
            return NEVER
        return self.number(marks | {(rule.mark, applies)}) if self.users[rule.mark] > 1 else number

    def _number(self, marks: Marking) -> int:
        self.markings.append(marks)
        return len(self.markings) - 1

    def _stepped(self, states: _States, rule: Rule, markings: Ints) -> _States:
        of = states.of
        previous, index = np.unique(of["step"], return_inverse=True)
        of["step"], of["marking"] = len(self.steps) + index, markings
        self.steps += [(step, rule) for step in previous.tolist()]
        of["marks"] += bool(rule.mark)
        of["steps"] += 1
        of["affixed"] |= bool(rule.affix)
        return states

    def _bounded(self, parts: list[_States], rule: Rule) -> _States:
        states = _States.merged(parts)
        wug = states.of["wug"]
        excess = np.bincount(wug).take(wug) > MOST_FORMS
        if not excess.any():
            return states
        hint = "Give the marked rules narrower contexts, or put them in a @first-match block."
        error = WugsmithError(f"its markings give over {MOST_FORMS:,} forms", rule.place, hint)
        kept = where(~excess | firsts(wug))
        return replace(states := states.take(kept), words=states.words.failing(excess.take(kept), error))

    def _gathered(self, states: _States, wugs: Sequence[Wug]) -> list[list[Candidate] | WugsmithError]:
        states = states.take(np.lexsort([states.of["steps"], states.of["marks"], -states.of["confidence"]]))
        faults = states.words.faults()
        found: list[dict[str, Candidate]] = [{} for _ in wugs]
        errors: dict[int, WugsmithError] = {}
        defaults: dict[int, float] = {}  # the best confidence without marks
        rules = cache(self._rules)
        columns = (states.of[name].tolist() for name in ("wug", "count", "confidence", "step", "marks"))
        rows = zip(self.engine.segments(states.words), self.engine.spell(states.words), *columns, strict=True)
        for row, (form, text, wug, count, best, step, marks) in enumerate(rows):
            if row in faults:
                errors.setdefault(wug, located(faults[row], wugs[wug].stem, wug))
            else:
                unmarked = not marks and defaults.setdefault(wug, best) == best
                candidate = Candidate(form, text, rules(step), confidence=best, unmarked=unmarked)
                found[wug].setdefault(text, candidate).markings += count
        return [errors.get(wug) or list(forms.values()) for wug, forms in enumerate(found)]

    def _rules(self, step: int) -> tuple[Rule, ...]:
        rules = []
        while step != NEVER:
            step, rule = self.steps[step]
            rules.append(rule)
        return tuple(reversed(rules))
