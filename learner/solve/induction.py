"""Ordered rules that take given underlying forms to the surface."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from math import inf
from typing import NamedTuple, TypeAlias

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Entry, Rule
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.solve.changes import Change, Kind
from wugsmith.learner.solve.classes import Classes
from wugsmith.learner.solve.contexts import ContextSearch, Scored
from wugsmith.learner.solve.evidence import leads
from wugsmith.learner.solve.notation import written_rule
from wugsmith.learner.solve.possible_changes import Changes
from wugsmith.learner.solve.rules import FoundRule
from wugsmith.learner.solve.sounds import Sounds
from wugsmith.learner.solve.tape import Goal, Slot, Step, Tape, Work

Rules: TypeAlias = tuple[Step, ...]

_MOST_CHANGES = 16  # whose contexts are sought at one stage
_RULES_A_CHANGE = 2
_MOST_TRIED = 8  # proposals that are run through the whole cascade
_RIVALRY = 0.5  # a change is looked into if it could gain this share of what the best so far does
_UNDERESTIMATE = 2.0  # a proposal may be worth this much more than it seems at its own stage
_STILL_GOOD = 0.8  # a runner-up is added with no new search if it keeps this share of its gain
_CHEAPEST_RULE = 4.5  # roughly
_LEAST_GAIN = 0.0005


class Induced(NamedTuple):
    phonemes: tuple[str, ...]
    rules: tuple[Rule, ...]
    cost: float
    underived: tuple[int, ...]  # the words that still come out wrong


class Inducer:
    """Each method takes the underlying tape and some rules, and gives rules that cost no more."""

    def __init__(self, sounds: Sounds) -> None:
        self.changes = Changes(Classes(sounds))

    def grown(self, tape: Tape, rules: Rules, thorough: bool = False, limit: float = inf) -> Rules:
        """With rules added, each where it does most good, until none pays for itself or they reach the `limit`."""
        while tape.through(rules).error and sum(rule.cost for rule in rules) + _CHEAPEST_RULE < limit:
            proposals = self._proposals(tape, rules, [len(rules), 0])
            more = _with_best(tape, rules, proposals)
            if more == rules and thorough:
                more = _with_best(tape, rules, self._proposals(tape, rules, range(1, len(rules))))
            if more == rules:
                break
            rules = pruned(tape, more)
        return rules

    def revised(self, tape: Tape, rules: Rules, trusted: Collection[Step] = ()) -> Rules:
        """With each rule, and each two of a kind, learnt afresh in the light of the others, unless they are trusted."""
        while True:
            before = rules = simplified(tape, rules)
            for dropped in _droppings(before):
                if tape.goal.work.is_spent:
                    return rules
                if not set(dropped) <= set(rules) or set(dropped) <= set(trusted):
                    continue
                rest = tuple(rule for rule in rules if rule not in dropped)
                stage = min(map(rules.index, dropped))
                bans = [frozenset[Change]()]
                if not trusted:  # greed would bring the same changes back
                    bans.append(frozenset(rule.change for rule in dropped))
                for banned in bans:
                    rival = _with_best(tape, rest, self._proposals(tape, rest, [stage], banned))
                    rival = self.grown(tape, rival, limit=cost(tape, rules) + _CHEAPEST_RULE)
                    if cost(tape, rival) < cost(tape, rules) - _LEAST_GAIN:
                        rules = rival
            rules = self.grown(tape, rules, thorough=True)
            if rules == before:
                return rules
            trusted = before if trusted else ()

    def _proposals(
        self, tape: Tape, rules: Rules, stages: Sequence[int], banned: frozenset[Change] = frozenset()
    ) -> list[FoundRule]:
        last = tape.through(rules)
        scored: dict[FoundRule, float] = {}
        for stage in dict.fromkeys(tape.through(rules[:count]) for count in stages):
            key = last.codes.tobytes(), banned
            if key not in stage.memo:
                stage.memo[key] = self._proposals_at(stage, last, banned)
            for worth, rule in stage.memo[key]:
                scored[rule] = max(worth, scored.get(rule, worth))
        best = sorted(scored, key=lambda rule: -scored[rule])[:_MOST_TRIED]
        return [variant for rule in best for variant in _variants(rule)]

    def _proposals_at(self, stage: Tape, last: Tape, banned: frozenset[Change]) -> list[Scored]:
        found: list[Scored] = []
        floor = -_UNDERESTIMATE
        allowed = [lead for lead in leads(stage, last, self.changes) if lead.change not in banned]
        for lead in allowed[:_MOST_CHANGES]:
            if lead.ceiling <= floor:
                break
            found += ContextSearch(stage, lead.change, lead.sites, lead.gains).best(_RULES_A_CHANGE, floor)
            floor = max([floor, *(_RIVALRY * worth - _UNDERESTIMATE for worth, _ in found)])
        return found


def cost(tape: Tape, rules: Rules) -> float:
    return sum(rule.cost for rule in rules) + tape.through(rules).error


def pruned(tape: Tape, rules: Rules) -> Rules:
    """Without the found rules that don't pay for themselves."""
    while True:
        fewer = [rules[:at] + rules[at + 1 :] for at, rule in enumerate(rules) if isinstance(rule, FoundRule)]
        best = min(fewer, key=partial(cost, tape), default=rules)
        if cost(tape, best) >= cost(tape, rules):
            return rules
        rules = best


def simplified(tape: Tape, rules: Rules) -> Rules:
    """With rules moved, and conditions dropped, wherever that costs less."""
    rules = pruned(tape, rules)
    for rule in rules:
        if isinstance(rule, FoundRule):
            rest = tuple(other for other in rules if other != rule)
            rivals = [rule, *_wider(rule)] if tape.through(rules).error else _wider(rule)
            rules = min([rules, *(_placed(tape, rest, rival) for rival in rivals)], key=partial(cost, tape))
    return pruned(tape, rules)


def rules_between(engine: Engine, underlying: Sequence[Word], surface: Sequence[Word]) -> Induced:
    """The cheapest rules found that take each underlying word to its surface form, in the engine's inventory."""
    declarations = [line for line in engine.grammar.statements if not isinstance(line, Rule | Entry)]
    sounds = Sounds(declarations, [*underlying, *surface])
    goal = Goal(sounds, list(map(sounds.form, surface)), [(row, 0) for row in range(len(surface))], Work())
    tape, inducer = Tape.of(goal, list(map(sounds.form, underlying))), Inducer(sounds)
    rules = inducer.revised(tape, inducer.grown(tape, ()))
    underived = tuple(row for row, error in enumerate(tape.through(rules).errors) if error)
    written = tuple(written_rule(rule) for rule in rules if isinstance(rule, FoundRule))
    return Induced(sounds.phonemes, written, round(cost(tape, rules), 2), underived)


def _with_best(tape: Tape, rules: Rules, proposals: Sequence[FoundRule]) -> Rules:
    """With the proposal that gains most, and any others whose gains it leaves much as they were."""
    before = cost(tape, rules)
    gains = {rule: before - cost(tape, _placed(tape, rules, rule)) for rule in proposals if rule not in rules}
    for rule in sorted(gains, key=lambda rule: -gains[rule]):
        if gains[rule] < _LEAST_GAIN:
            break
        more = _placed(tape, rules, rule)
        if cost(tape, rules) - cost(tape, more) >= _STILL_GOOD * gains[rule]:
            rules = more
    return rules


def _placed(tape: Tape, rules: Rules, rule: FoundRule) -> Rules:
    """With the rule where it does best: as late as it can be, in a tie."""
    best, least = (*rules, rule), tape.through((*rules, rule)).error
    for at in reversed(range(len(rules))):
        if not least:
            break
        stage = tape.through(rules[:at])
        error = stage.through((rule, *rules[at:])).error
        if error < least:
            best, least = (*rules[:at], rule, *rules[at:]), error
    return best


def _variants(rule: FoundRule) -> list[FoundRule]:
    """Agreement runs through a word. Any other change at a distance may."""
    if rule.change.kind is not Kind.SUBSTITUTION:
        return [rule]
    if rule.change.agreeing:
        return [rule._replace(iterative=True)]
    if any(slot in (Slot.VOWEL_LEFT, Slot.VOWEL_RIGHT) for slot, _ in rule.conditions):
        return [rule, rule._replace(iterative=True)]
    return [rule]


def _wider(rule: FoundRule) -> list[FoundRule]:
    conditions = rule.conditions
    return [
        rule._replace(conditions=conditions[:at] + conditions[at + 1 :])
        for at, (slot, _) in enumerate(conditions)
        if slot is not Slot.TARGET
    ]


def _droppings(rules: Rules) -> Iterator[tuple[FoundRule, ...]]:
    found = [rule for rule in rules if isinstance(rule, FoundRule)]
    yield from ((rule,) for rule in found)
    for at, rule in enumerate(found):
        for other in found[at + 1 :]:
            if (rule.change.kind, rule.change.of_vowels) == (other.change.kind, other.change.of_vowels):
                yield rule, other
