"""A grammar's blocks, run in order over a batch of readings. This is the only place that runs them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple, TypeAlias

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, marked
from wugsmith.engine.batch.words import Words
from wugsmith.engine.grammar import Block, Grammar, Placed, Rule
from wugsmith.engine.lexicon import Readings
from wugsmith.engine.rules import simultaneous
from wugsmith.engine.rules.application import Application, Outcome
from wugsmith.engine.rules.sieve import Sieve
from wugsmith.engine.variants import Batch, both, either
from wugsmith.engine.variants import Rows as Rows


class Turn(NamedTuple):
    """One rule's turn. The masks are over the rows of `before`, and None is every row.

    In a simultaneous block, `before` and the outcome have the changes of the block's earlier rules too.
    """

    position: int  # of the rule, in the schedule
    before: Words
    reading: Ints  # the reading that each row of `before` belongs to
    served: Mask | None  # the rule serves the row's cell and tags, and the row isn't a listed form
    licensed: Mask | None  # the row's marks allow the rule
    pending: Mask | None  # no other rule of its block has taken the row, or all its sites in the row, from it
    outcome: Outcome
    has_own_input: bool  # it doesn't compete for the input of the rule before
    cycle: int = 0  # from 1, in a cyclic block; `before` and the outcome then hold only what lies within that cycle
    in_cycle: Mask | None = None  # there, the rows of `before` that undergo that cycle
    opens: Mask | None = None  # in a phrase's block, the rows of `before` that open a phrase


Watcher: TypeAlias = Callable[[Turn], None]


class Licence:
    """Which rules a batch's stems may undergo. This one goes by their marks, and takes beliefs at their most likely."""

    def __init__(self, grammar: Grammar, readings: Readings) -> None:
        self.grammar, self.readings = grammar, readings

    def schedule(self) -> list[Placed]:
        return self.grammar.schedule

    def allows(self, rule: Rule, given_its_mark: bool = False) -> Rows:
        """The readings that may undergo a rule: as they are, or if an earlier rule has given them its mark."""
        exceptions = self.readings.carrying(rule.name, plus=False)
        if exceptions is not None and self.readings.compound is not None:
            exceptions &= ~self.readings.compound  # each member is asked as the rule applies
        unexcepted = None if exceptions is None or not exceptions.any() else ~exceptions
        if not rule.mark or given_its_mark:
            return unexcepted
        carriers = self.readings.carrying(rule.mark, plus=True)
        return False if carriers is None else both(carriers, unexcepted)


class History(NamedTuple):
    """How far a run goes, and what is done on the way. The default is the whole of a grammar that reads segments."""

    until: str | None = None  # a stage
    at_stage: Callable[[str, Batch], None] | None = None  # is shown the batch at each stage, spelt if that stage is
    as_segments: Callable[[Words, Ints | None], Words] | None = None  # what follows a @from-spelling block


WHOLE = History()


def run_blocks(
    licence: Licence,
    compiled: Callable[[Rule], Application],
    cells: Sequence[str | None] | None,
    watch: Watcher | None = None,
    history: History = WHOLE,
    sieve: Sieve | None = None,
) -> Batch:
    """The batch after the last block. `watch` is shown every rule's turn, idle or not, unless a `sieve` drops it."""
    grammar, schedule = licence.grammar, licence.schedule()
    if history.until is not None:
        schedule = [one for one in schedule if one.group < grammar.stages[history.until]]
    blocks = {one.group: one.block for one in schedule}
    last_cyclic = max((group for group, block in blocks.items() if block.domain == "cyclic"), default=None)
    stages = _Stages(grammar, history)
    batch = shown = Batch(grammar, licence.readings, cells)
    groups = [one.group for one in schedule]
    for group, positions in groupby(range(len(schedule)), key=groups.__getitem__):
        block, rules = blocks[group], {position: schedule[position].rule for position in positions}
        if stages.show(shown, passed=group) or block.spelling != "to":
            shown = batch
        if block.spelling == "to" and shown is batch:  # a spelling is a way to show the words, and doesn't change them
            shown = batch.fork()
        is_aside = block.spelling == "to" and not stages.is_in_last(group)
        cascade = _Cascade(shown, group, licence, compiled, None if is_aside else watch, sieve)
        if block.domain == "cyclic":
            cascade.run_cycles(block, rules, keeps_brackets=group != last_cyclic)
        else:
            cascade.run(block, rules)
        if block.spelling == "from" and history.as_segments:
            enters = licence.readings.enters
            batch.words = history.as_segments(batch.words, None if enters is None else enters.take(batch.reading))
    stages.show(shown, passed=len(grammar.blocks))
    return shown


class _Stages:
    """Those that a run has yet to reach."""

    def __init__(self, grammar: Grammar, history: History) -> None:
        names = list(grammar.stages)
        self.ahead = names if history.until is None else names[: names.index(history.until) + 1]
        self.grammar, self.history = grammar, history

    def show(self, batch: Batch, passed: int) -> bool:
        """Show the batch at each stage that so many blocks have brought it to, and say whether there was one."""
        reached = [name for name in self.ahead if self.grammar.stages[name] <= passed]
        self.ahead = self.ahead[len(reached) :]
        if self.history.at_stage:
            for name in reached:
                self.history.at_stage(name, batch)
        return bool(reached)

    def is_in_last(self, group: int) -> bool:
        """Whether no stage stands between this block and the last of the run."""
        until = self.history.until
        end = len(self.grammar.blocks) if until is None else self.grammar.stages[until]
        return not any(group < passed < end for passed in self.grammar.stages.values())


def applied(
    application: Application, words: Words, opens: Mask | None, rows: Mask | None, once: bool, families: Ints | None
) -> Outcome:
    """A rule's outcome for words on their own, or for the phrases that some of them open."""
    if opens is None or not len(words):
        return application.apply(words, rows, once, families)
    from wugsmith.engine.prosody.phrases import InPhrases

    return InPhrases(words, opens).apply(application, rows, once, families)


class _Call(NamedTuple):
    """A rule whose turn has come, with the masks of its `Turn`."""

    position: int
    application: Application
    served: Mask | None
    licensed: Mask | None
    rows: Mask | None  # those that it is tried on


class _Cascade:
    def __init__(
        self,
        batch: Batch,
        group: int,
        licence: Licence,
        compiled: Callable[[Rule], Application],
        watch: Watcher | None,
        sieve: Sieve | None,
    ) -> None:
        """For one block, which is given by its number."""
        self.batch, self.group, self.licence, self.compiled, self.watch = batch, group, licence, compiled, watch
        self.sieve = sieve

    def run(self, block: Block, rules: dict[int, Rule], cycle: int = 0) -> None:
        """`rules` are by position."""
        batch = self.batch
        batch.open_block(block, self.group)
        if batch.cycles is not None and cycle > batch.cycles.min():
            batch.in_block = both(batch.in_block, batch.cycles >= cycle)
        if not self.watch and batch.in_block is False:
            return
        if block.mode == "simultaneous":
            self._at_once(block, rules, cycle)
        else:
            self._one_by_one(block, rules, cycle)

    def run_cycles(self, block: Block, rules: dict[int, Rule], keeps_brackets: bool) -> None:
        """Once for each pair of brackets, in the order in which they close, and then for the whole word."""
        from wugsmith.engine.prosody import cycles
        from wugsmith.engine.rules.derived import after_cycle, after_last_cycle

        batch = self.batch
        is_strict = any(rule.derived for rule in rules.values())
        batch.cycles = cycles.counts(batch.words)
        last = int(batch.cycles.max(initial=0))
        for cycle in range(1, last):
            batch.words, batch.outside = cycles.cut(batch.words, cycle - 1 if keeps_brackets else 0, keeps_brackets)
            self.run(block, rules, cycle)
            inner = after_cycle(batch.words) if is_strict else batch.words
            batch.words, batch.outside = cycles.put_back(inner, batch.outside), None
        if last:
            self.run(block, rules, last)
        if is_strict and last > 1:
            batch.words = after_last_cycle(batch.words)
        batch.cycles = None

    def _hopeful(self, positions: Iterable[int]) -> Iterable[int]:
        return self.sieve.hopeful(positions, lambda: self.batch.words) if self.sieve else positions

    def _opens(self, block: Block) -> Mask | None:
        return self.batch.phrases() if block.domain == "phrase" and len(self.batch.words) else None

    def _in_domain(self, turn: Turn, cycle: int, opens: Mask | None) -> Turn:
        if not cycle:
            return turn._replace(opens=opens)
        in_block = self.batch.mask(self.batch.in_block)
        return turn._replace(cycle=cycle, in_cycle=np.ones(len(turn.before), bool) if in_block is None else in_block)

    def _one_by_one(self, block: Block, rules: dict[int, Rule], cycle: int) -> None:
        batch = self.batch
        for position in self._hopeful(rules):
            rule, opens = rules[position], self._opens(block)
            if not (call := self._call(position, rule)):
                continue
            outcome = applied(call.application, batch.words, opens, call.rows, block.mode == "best", batch.reading)
            if self.watch:
                masks, has_own_input = (call.served, call.licensed, batch.pending), batch.pending is None
                turn = Turn(position, batch.words, batch.reading, *masks, outcome, has_own_input)
                self.watch(self._in_domain(turn, cycle, opens))
            batch.advance(rule, outcome, block)
            if not self.watch and batch.pending is not None and not batch.pending.any():
                break

    def _at_once(self, block: Block, rules: dict[int, Rule], cycle: int) -> None:
        batch, opens = self.batch, self._opens(block)
        calls = [call for position in self._hopeful(rules) if (call := self._call(position, rules[position]))]
        entrants = [simultaneous.Entrant(call.application, call.rows) for call in calls]
        edited: Callable[[Sequence[simultaneous.Share]], Words]
        if opens is None:
            shares, edited = simultaneous.shares(batch.words, entrants), partial(simultaneous.edited, batch.words)
        else:
            from wugsmith.engine.prosody.phrases import InPhrases

            phrases = InPhrases(batch.words, opens)
            shares, edited = phrases.shares(entrants), phrases.edited
        if self.watch:
            for turn in self._turns(calls, shares, edited):
                self.watch(self._in_domain(turn, cycle, opens))
        batch.words = edited(shares)
        for call, share in zip(calls, shares, strict=True):
            if call.application.rule.gives:
                batch.give(call.application.rule, marked(len(batch.words), share.applied))

    def _turns(
        self,
        calls: list[_Call],
        shares: list[simultaneous.Share],
        edited: Callable[[Sequence[simultaneous.Share]], Words],
    ) -> Iterator[Turn]:
        """A simultaneous block's changes, put in a rule at a time."""
        before = self.batch.words
        for count, (call, share) in enumerate(zip(calls, shares, strict=True), 1):
            after = before if share.edits is None else edited(shares[:count])
            won = marked(len(before), share.applied)
            pending = won | ~marked(len(before), share.matched)
            masks, outcome = (call.served, call.licensed, pending), Outcome(after, None, won.copy)
            yield Turn(call.position, before, self.batch.reading, *masks, outcome, has_own_input=count == 1)
            before = after

    def _call(self, position: int, rule: Rule) -> _Call | None:
        """None if the rule has no rows, and nobody is watching."""
        batch = self.batch
        served = both(batch.in_block, batch.served(rule.scope))
        if not self.watch and served is False:
            return None
        licensed = self._licensed(rule)
        rows = both(both(served, licensed), batch.pending)
        if not self.watch and (rows is False or (rows is not None and not rows.any())):
            return None
        return _Call(position, self.compiled(rule), batch.mask(served), batch.mask(licensed), batch.mask(rows))

    def _licensed(self, rule: Rule) -> Rows:
        batch = self.batch
        by_own_marks = batch.rows(self.licence.allows(rule))
        if not rule.mark or rule.mark not in batch.marks:
            return by_own_marks
        by_given_mark = batch.rows(self.licence.allows(rule, given_its_mark=True))
        given = batch.marks[rule.mark]
        return either(both(by_given_mark, given), both(by_own_marks, ~given))
