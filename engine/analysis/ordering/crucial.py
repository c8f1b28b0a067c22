"""How rules interact in a set of words (Kiparsky's four relations), and which of their orderings are crucial."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from wugsmith.engine.analysis.case_runs import RecordedRun
from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.analysis.ordering.reversal import reversed_outputs
from wugsmith.engine.batch.arrays import Ints, firsts, marked, where
from wugsmith.engine.batch.words import Words
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar, Rule
from wugsmith.engine.record import Events
from wugsmith.engine.trace import Status

Relation: TypeAlias = Literal["feeding", "bleeding", "counterfeeding", "counterbleeding", "pre-emption", "precedence"]
_FIRST_TRY = 4  # most crucial orderings show in their first few words


class Ordering(NamedTuple):
    """Two rules in their order. In the two counter- relations it is the later rule that would feed or bleed."""

    earlier: Rule
    later: Rule
    relation: Relation
    crucial: bool  # some word comes out otherwise in the other order
    case: Case  # a word that shows the relation
    output: str
    otherwise: str | None  # this word's output in the other order, if that differs
    cases: int  # how many show it


def orderings(grammar: Grammar, cases: Sequence[Case]) -> list[Ordering]:
    """Each relation that the cases show between two rules. Mere `precedence` is listed only if it is crucial."""
    engine, rules = Engine.of(grammar), grammar.schedule
    history = RecordedRun(engine, cases, {n for n, one in enumerate(rules) if one.block.mode == "first-match"})
    sound = ~marked(len(cases), np.array(list(history.faults), np.intp))
    plainness = np.bincount(history.case, history.words.sizes + 100)  # a short word with one output shows most
    shown: dict[tuple[int, int, Relation], list[int]] = {}
    for earlier, later, relation, readings in _Interactions(history).all():
        rows = np.unique(history.readings.word.take(readings))
        if len(rows := rows[sound.take(rows)]):
            shown[earlier, later, relation] = rows[plainness.take(rows).argsort(kind="stable")].tolist()
    proofs: dict[tuple[int, int, Relation], tuple[int, str]] = {}
    for part in (slice(_FIRST_TRY), slice(_FIRST_TRY, None)):
        trials = [(key, case) for key, found in shown.items() if key not in proofs for case in found[part]]
        outputs = reversed_outputs(history, [(*key[:2], case) for key, case in trials])
        for (key, case), output in zip(trials, outputs, strict=True):
            if output is not None:
                proofs.setdefault(key, (case, output))
    crucial, explained = {key[:2] for key in proofs}, {key[:2] for key in proofs if key[2] != "precedence"}
    listed = []
    for key, found in sorted(shown.items()):
        case, otherwise = proofs.get(key, (found[0], None))
        if key[2] != "precedence" or (key in proofs and key[:2] not in explained):
            pair = rules[key[0]].rule, rules[key[1]].rule
            listed.append(
                Ordering(*pair, key[2], key[:2] in crucial, cases[case], history.forms[case], otherwise, len(found))
            )
    return listed


class _Interactions:
    """A rule feeds or bleeds another if it raises or lowers the number of sites at which that one changes the word."""

    def __init__(self, history: RecordedRun) -> None:
        self.history, self.engine, self.rules = history, history.engine, history.engine.grammar.schedule
        self.events = history.record.events.take(where(history.record.events.changed))
        self.count = len(history.readings.word)
        # The rules of a disjunctive block take one turn between them.
        starts = [
            not one.disjunctive or not n or self.rules[n - 1].group != one.group for n, one in enumerate(self.rules)
        ]
        self.turn = np.cumsum(starts)

    def all(self) -> Iterator[tuple[int, int, Relation, Ints]]:
        """The earlier rule, the later one, their relation, and the readings that show it."""
        swapped = [self._swapped(number) for number in range(len(self.rules))]
        moved = Events(
            np.concatenate([np.zeros(0, np.intp), *(one.position for one, _ in swapped)]),
            np.concatenate([np.zeros(0, np.intp), *(one.reading for one, _ in swapped)]),
            Words.concatenate([self.engine.read([]), *(one.before for one, _ in swapped)]),
            Words.concatenate([self.engine.read([]), *(one.after for one, _ in swapped)]),
            np.concatenate([np.zeros(0, bool), *(one.changed for one, _ in swapped)]),
        )
        laters = np.repeat(np.arange(len(swapped)), [len(one.position) for one, _ in swapped])
        in_order = np.concatenate([np.zeros(0, np.uint64), *(prints for _, prints in swapped)])
        for number in range(len(self.rules)):
            yield from self._effects_on(number)
            if len(rows := where(moved.position == number)):
                yield from self._undergone(number, moved.take(rows), laters.take(rows), in_order.take(rows))
        yield from self._rivalries()

    def _effects_on(self, number: int) -> Iterator[tuple[int, int, Relation, Ints]]:
        """What each other rule's change does to this rule's sites."""
        events = self.events
        rows = where(
            self.history.record.eligible(number).take(events.reading)
            & (self.turn[events.position] != self.turn[number])
        )
        if not len(rows):
            return
        gain = self._sites(number, events.after.take(rows)) - self._sites(number, events.before.take(rows))
        other, reading = events.position.take(rows), events.reading.take(rows)
        applied = marked(self.count, events.reading[events.position == number]).take(reading)
        outranked = marked(self.count, self.history.record.having(number, Status.PREEMPTED)).take(reading)
        relations: dict[Relation, Ints] = {
            "feeding": (other < number) & (gain > 0) & applied,
            "bleeding": (other < number) & (gain < 0) & ~outranked,
            "counterfeeding": (other > number) & (gain > 0),
        }
        for relation, holds in relations.items():
            for rule, readings in _grouped(other[holds], reading[holds]):
                yield min(rule, number), max(rule, number), relation, readings

    def _swapped(self, number: int) -> tuple[Events, Ints]:
        """The earlier changes to the words that this rule changed, with this rule applied in their place;
        and the fingerprint of each with this rule applied straight after it."""
        events = self.events
        own = marked(self.count, events.reading[events.position == number])
        earlier = events.take(where(own.take(events.reading) & (self.turn[events.position] < self.turn[number])))
        if not len(earlier.position):
            return earlier, np.zeros(0, np.uint64)
        in_order = self.engine.compiler.states(self._applied(number, earlier.after))
        return earlier._replace(after=self._applied(number, earlier.before)), in_order

    def _undergone(
        self, number: int, swapped: Events, laters: Ints, in_order: Ints
    ) -> Iterator[tuple[int, int, Relation, Ints]]:
        lost = self._sites(number, swapped.after) < self._sites(number, swapped.before)
        differs = self.engine.compiler.states(self._applied(number, swapped.after)) != in_order
        relations: dict[Relation, Ints] = {"counterbleeding": lost, "precedence": differs & ~lost}
        for relation, holds in relations.items():
            for later, readings in _grouped(laters[holds], swapped.reading[holds]):
                yield number, later, relation, readings

    def _rivalries(self) -> Iterator[tuple[int, int, Relation, Ints]]:
        events = self.history.record.events
        for number in range(len(self.rules)):
            if not len(lost := self.history.record.having(number, Status.PREEMPTED)):
                continue
            won = marked(self.count, lost).take(events.reading) & (self.turn[events.position] == self.turn[number])
            for winner, readings in _grouped(events.position[won], events.reading[won]):
                yield winner, number, "pre-emption", readings

    def _sites(self, number: int, words: Words) -> Ints:
        candidates, source = self.engine.proposals(self.rules[number].rule, words)
        if not len(source):
            return np.zeros(len(words), np.intp)
        changes = self.engine.compiler.states(candidates) != self.engine.compiler.states(words.take(source))
        return np.bincount(source[changes], minlength=len(words))

    def _applied(self, number: int, words: Words) -> Words:
        """An optional rule applies wherever it can, which is its last variant."""
        outputs, source, _ = self.engine.rewrite(self.rules[number].rule, words)
        return outputs if len(source) == len(words) else outputs.take(where(firsts(source[::-1])[::-1]))


def _grouped(keys: Ints, values: Ints) -> Iterator[tuple[int, Ints]]:
    """`keys` come sorted."""
    starts = where(firsts(keys))
    return zip(keys.take(starts).tolist(), np.split(values, starts[1:]), strict=False)
