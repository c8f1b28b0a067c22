"""How rules interact in a run: Kiparsky's four relations, pre-emption, and mere precedence.

A rule feeds or bleeds another if it raises or lowers the number of sites at which that one changes the word, by
its change or by its gifts. What did happen is read from the record; a rule is applied here only to ask what it would
have done at another point.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from wugsmith.engine.analysis.case_runs import RecordedRun
from wugsmith.engine.analysis.ordering.licensing import Licensing
from wugsmith.engine.analysis.ordering.neighbours import Neighbours, Surrounded
from wugsmith.engine.analysis.ordering.ties import ties
from wugsmith.engine.analysis.rule_parts import all_elements, round_of_each
from wugsmith.engine.batch.arrays import Ints, Mask, firsts, lasts, where
from wugsmith.engine.batch.phrases import barring, joined
from wugsmith.engine.batch.styles import INNER_CYCLE
from wugsmith.engine.batch.words import Words
from wugsmith.engine.cascade import applied
from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import Boundary

Relation: TypeAlias = Literal["feeding", "bleeding", "counterfeeding", "counterbleeding", "pre-emption", "precedence"]


class Interaction(NamedTuple):
    """Two rules, by position."""

    earlier: int
    later: int
    relation: Relation

    @property
    def pair(self) -> tuple[int, int]:
        return self.earlier, self.later


Shown: TypeAlias = Iterator[tuple[Interaction, Ints]]  # each with the readings that show it


class _Swaps(NamedTuple):
    """A row for each change to a word, and each later rule that also changed that word."""

    change: Ints  # a row of the changes
    later: Ints  # the later rule's position
    later_first: Words  # the word with the later rule applied in place of the change
    in_order: Ints  # a hash of the word with the later rule applied straight after the change


def interactions(run: RecordedRun) -> Shown:
    positions = [position for position, placed in enumerate(run.record.grammar.schedule) if not placed.block.spelling]
    if not positions:
        return
    changes = _Changes(run)
    swaps = changes.swaps()
    for position in positions:
        yield from changes.effects_on(position)
        yield from changes.dependence_on_going_first(position, swaps)
        yield from changes.preemptions_of(position)
    for winner, loser, readings in ties(run):
        yield Interaction(winner, loser, "pre-emption"), readings


class _Changes:
    """The events of a run that changed a word or gave it something: any other feeds and bleeds nothing."""

    def __init__(self, run: RecordedRun) -> None:
        self.run, self.engine, self.schedule = run, run.engine, run.record.grammar.schedule
        events, spells = run.record.events, np.array([bool(placed.block.spelling) for placed in self.schedule])
        self.events = events.take(where(events.changed & ~spells.take(events.position)))
        self.licensing = Licensing(run)
        self.round_of_rule = np.array([positions.start for positions in round_of_each(self.schedule)], np.intp)
        self.round_of_event = self.round_of_rule.take(self.events.position)

    def effects_on(self, position: int) -> Shown:
        """What each other rule's change does to this rule's sites."""
        events = self.events
        eligible = self._in_reach(position, self.run.record.eligible(position)).take(events.reading)
        admits, bars = self.licensing.effects(position, events.position, events.reading)
        rows = where((eligible | admits | bars) & (self.round_of_event != self.round_of_rule[position]))
        if not len(rows):
            return
        sites_before = np.where(admits.take(rows), 0, self._sites(position, events.before.take(rows), rows))
        gain = np.where(bars.take(rows), 0, self._sites(position, events.after.take(rows), rows)) - sites_before
        other, reading = events.position.take(rows), events.reading.take(rows)
        changed = self._changed_by(position).take(reading)
        preempted = self.run.among(self.run.preempted(position)).take(reading)
        is_doubtful = (gain != 0) & ~self._visible_to(position).take(rows)
        gain[is_doubtful] = 0
        relations: dict[Relation, Mask] = {
            "precedence": is_doubtful,
            "feeding": (other < position) & (gain > 0) & changed,
            "bleeding": (other < position) & (gain < 0) & ~preempted,
            "counterfeeding": (other > position) & (gain > 0),
        }
        for relation, holds in relations.items():
            for cause, readings in _grouped(other[holds], reading[holds]):
                yield Interaction(min(cause, position), max(cause, position), relation), readings

    def preemptions_of(self, position: int) -> Shown:
        """The rules that took a word from this one, in a @first-match block."""
        if self.schedule[position].block.mode != "first-match":
            return
        events = self.run.record.events
        rivals = where((events.position >= self.round_of_rule[position]) & (events.position < position))
        winner, reading = events.position.take(rivals), events.reading.take(rivals)
        lost = self.run.among(self.run.preempted(position)).take(reading)
        admits, bars = self.licensing.effects(position, winner, reading)
        if bars.any():  # the record judges a loser by what the winner has given, and the word's turn was before that
            lost[bars] = self.engine.matches(self.schedule[position].rule, events.before.take(rivals[bars]))
        for other, readings in _grouped(winner[lost & ~admits], reading[lost & ~admits]):
            yield Interaction(other, position, "pre-emption"), readings

    def swaps(self) -> _Swaps:
        parts = [self._swaps_with(position) for position in range(len(self.schedule))]
        return _Swaps(
            np.concatenate([part.change for part in parts]),
            np.concatenate([part.later for part in parts]),
            Words.concatenate([part.later_first for part in parts]),
            np.concatenate([part.in_order for part in parts]),
        )

    def _swaps_with(self, later: int) -> _Swaps:
        events = self.events
        is_earlier = self.round_of_event < self.round_of_rule[later]
        rows = where(self._changed_by(later).take(events.reading) & is_earlier & self._visible_to(later))
        before, laters = events.before.take(rows), np.full(len(rows), later)
        if not len(rows):
            return _Swaps(rows, laters, before, np.zeros(0, np.uint64))
        in_order = self.engine.compiler.states(self._applied(later, events.after.take(rows), rows))
        return _Swaps(rows, laters, self._applied(later, before, rows), in_order)

    def dependence_on_going_first(self, position: int, swaps: _Swaps) -> Shown:
        """The later rules that would have taken this rule's sites, or else led it to another result."""
        rows = where(self.events.position.take(swaps.change) == position)
        if not len(rows):
            return
        change, later, later_first = swaps.change.take(rows), swaps.later.take(rows), swaps.later_first.take(rows)
        sites_before = self._sites(position, self.events.before.take(change), change)
        lost = self._sites(position, later_first, change) < sites_before
        for other in np.unique(later).tolist():
            if self._is_phrasal(position) and self._is_phrasal(other):  # it may change the word next door
                own = change[later == other]
                phrases = self._in_phrases(other, self._neighbours.around(self.events.before.take(own), own))
                lost[later == other] = self._sites_in_phrases(position, phrases) < sites_before[later == other]
        lost |= self.licensing.effects(position, later, self.events.reading.take(change)).bars
        differs = self.engine.compiler.states(self._applied(position, later_first, change)) != swaps.in_order.take(rows)
        relations: dict[Relation, Mask] = {"counterbleeding": lost, "precedence": differs & ~lost}
        for relation, holds in relations.items():
            for other, readings in _grouped(later[holds], self.events.reading.take(change[holds])):
                yield Interaction(position, other, relation), readings

    def _changed_by(self, position: int) -> Mask:
        """Over the readings."""
        return self._in_reach(position, self.run.among(self.events.reading[self.events.position == position]))

    def _in_reach(self, position: int, readings: Mask) -> Mask:
        """These readings and, for a phrasal rule, those of the words beside them."""
        case = self.run.readings.word
        return np.isin(case, case[readings]) if self._is_phrasal(position) else readings

    def _is_phrasal(self, position: int) -> bool:
        return self.schedule[position].block.domain == "phrase"

    def _visible_to(self, position: int) -> Mask:
        """The changes that a rule can be judged on. Outside its block, an inner cycle's edges are no word's."""
        _, rule, group = self.schedule[position]
        is_whole = self.events.before.style & INNER_CYCLE == 0
        if is_whole.all() or not (rule.step or rule.affix or self._names_an_edge(rule)):
            return np.ones(len(is_whole), bool)
        own_block = [other for other, placed in enumerate(self.schedule) if placed.group == group]
        visible: Mask = is_whole | np.isin(self.events.position, own_block)
        return visible

    def _names_an_edge(self, rule: Rule) -> bool:
        return not {Boundary.WORD, Boundary.PHRASE}.isdisjoint(self.engine.inventory.expanded(all_elements(rule)))

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self.run, self.events)

    def _sites(self, position: int, words: Words, changes: Ints) -> Ints:
        """The number of sites at which the rule would change each word, were it the word of one of the changes.

        One site is enough to classify it. A phrasal rule's are counted in the whole phrase.
        """
        if self._is_phrasal(position):
            return self._sites_in_phrases(position, self._neighbours.around(words, changes))
        if self.schedule[position].rule.step:
            return self._sites_of_step(words, self._applied(position, words, changes))
        return self._sites_of_rewrite(self.schedule[position].rule, words)

    def _sites_in_phrases(self, position: int, phrases: Surrounded) -> Ints:
        rule = self.schedule[position].rule
        if rule.step:
            by_word = self._sites_of_step(phrases.words, self._in_phrases(position, phrases).words)
            return np.add.reduceat(by_word, where(phrases.opens))
        eligible = self.run.record.eligible(position).take(phrases.reading)
        return self._sites_of_rewrite(rule, barring(joined(phrases.words, phrases.opens), phrases.words, eligible))

    def _sites_of_rewrite(self, rule: Rule, words: Words) -> Ints:
        candidates, source = self.engine.proposals(rule, words)
        if not len(source):
            return np.zeros(len(words), np.intp)
        if rule.gives:  # so even a vacuous site counts
            return np.bincount(np.unique(source) if rule.only_classifies else source, minlength=len(words))
        changes = self.engine.compiler.states(candidates) != self.engine.compiler.states(words.take(source))
        return np.bincount(source[changes], minlength=len(words))

    def _sites_of_step(self, before: Words, after: Words) -> Ints:
        """The vowels that `feet` stresses or `associate` links, and at least one in a word that it changes."""
        changed = self.engine.compiler.states(before) != self.engine.compiler.states(after)
        sites: Ints = np.where(changed, np.maximum(_accents(after) - _accents(before), 1), 0)
        return sites

    def _applied(self, position: int, words: Words, changes: Ints) -> Words:
        """An optional rule applies wherever it can, which is its last variant."""
        if self._is_phrasal(position):
            phrases = self._in_phrases(position, self._neighbours.around(words, changes))
            return phrases.words.take(phrases.own)
        outputs, source, _ = self.engine.rewrite(self.schedule[position].rule, words)
        return outputs if len(source) == len(words) else outputs.take(where(lasts(source)))

    def _in_phrases(self, position: int, phrases: Surrounded) -> Surrounded:
        application = self.engine.compiled(self.schedule[position].rule)
        eligible = self.run.record.eligible(position).take(phrases.reading)
        outcome = applied(application, phrases.words, phrases.opens, eligible, once=False, families=None)
        last_variant = np.zeros(len(phrases.words), np.intp)
        np.maximum.at(last_variant, outcome.through(np.arange(len(phrases.words))), np.arange(len(outcome.words)))
        return phrases._replace(words=outcome.words.take(last_variant))


def _accents(words: Words) -> Ints:
    """How many stresses and linked tones each word has."""
    at = np.append(words.alphabet.stressed.positions(words.codes), words.alphabet.toned.positions(words.codes))
    return np.bincount(words.rows(at), minlength=len(words))


def _grouped(keys: Ints, values: Ints) -> Iterator[tuple[int, Ints]]:
    """Each key with its values. `keys` come sorted."""
    starts = where(firsts(keys))
    return zip(keys.take(starts).tolist(), np.split(values, starts[1:]), strict=False)
