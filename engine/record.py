"""The one record of a run. The trace, the analyses, the report, hover and wug witnesses are all read from it.

It is a list of turns, each of which names its rule by position in the grammar's schedule, so a rule may have several.
Words are kept as batches and not as text, so whatever a batch carries is in the record too.
"""

from collections.abc import Container, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, marked, where
from wugsmith.engine.batch.words import Words
from wugsmith.engine.batch.writing import Writer
from wugsmith.engine.cascade import Turn, applied
from wugsmith.engine.compiler import Compiler
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar, Rule
from wugsmith.engine.lexicon import NO_ENTRY, Readings
from wugsmith.engine.trace import AtStage, Cycle, Derivation, Status, Step
from wugsmith.engine.wording import sign

_NONE = np.zeros(0, np.intp)
_UNLICENSED = frozenset({Status.UNMARKED, Status.EXCEPTION})
# Why a rule that matches may leave no event. An optional rule leaves none where it is vacuous.
REASONS = _UNLICENSED | {Status.PREEMPTED, Status.VACUOUS}


class Variants(NamedTuple):
    """Some words, and the reading that each is a variant of."""

    words: Words
    reading: Ints

    def take(self, rows: Ints) -> "Variants":
        return Variants(self.words.take(rows), self.reading.take(rows))


class Events(NamedTuple):
    """A row for each time that a rule applied to a variant of a word, in the order of the turns."""

    position: Ints
    reading: Ints
    before: Words
    after: Words
    changed: Mask  # the word's form changed, or it was given a tag or a mark

    def take(self, rows: Ints) -> "Events":
        before, after = self.before.take(rows), self.after.take(rows)
        return Events(self.position.take(rows), self.reading.take(rows), before, after, self.changed.take(rows))


@dataclass
class RecordedTurn:
    position: int
    served: Ints  # a bit for each reading whose cell and tags the rule serves ...
    eligible: Ints  # ... and for each of those whose marks allow it
    events: range  # its rows among the record's events
    variants: Variants | None = None  # all that each word it applied to then has, if any word has several
    idle: dict[Status, Ints] = field(default_factory=dict)  # if explained: readings that it matches, and leaves alone
    cycle: int = 0  # from 1, in a cyclic block, whose events hold only what lies within the cycle
    entering: Variants | None = None  # on a cycle's first turn, what lies within it


class Recorder:
    """Watches a batch go through the cascade. Where an `explained` rule does nothing, it tries the `reasons`."""

    def __init__(
        self, grammar: Grammar, compiler: Compiler, readings: Readings, explained: Container[int], reasons: Set[Status]
    ) -> None:
        self.grammar, self.compiler, self.readings = grammar, compiler, readings
        self.explained, self.reasons = explained, reasons
        self.count = len(readings.word)
        self.turns: list[RecordedTurn] = []
        nothing = readings.words.take(_NONE)
        self._positions, self._readings, self._befores, self._afters = [_NONE], [_NONE], [nothing], [nothing]
        self._block_input = Variants(readings.words, np.arange(self.count))
        self._block_opens: Mask | None = None  # which of those open a phrase, in a phrase's block

    def watch(self, turn: Turn) -> None:
        if turn.has_own_input:
            self._block_input, self._block_opens = Variants(turn.before, turn.reading), turn.opens
        served, licensed = self._readings_of(turn, turn.served), self._readings_of(turn, turn.licensed)
        first = self.turns[-1].events.stop if self.turns else 0
        rows = where(turn.outcome.applied)
        recorded = RecordedTurn(
            turn.position, np.packbits(served), np.packbits(served & licensed), range(first, first + len(rows))
        )
        recorded.cycle = turn.cycle
        if turn.in_cycle is not None and self._opens_block(turn.position):
            recorded.entering = Variants(turn.before, turn.reading).take(where(turn.in_cycle))
        if len(rows):
            recorded.variants = self._add_events(turn, rows)
        if turn.position in self.explained:
            recorded.idle = self._explanations(turn, served, licensed)
        self.turns.append(recorded)

    def events(self) -> Events:
        before, after = Words.concatenate(self._befores), Words.concatenate(self._afters)
        position = np.concatenate(self._positions)
        gives = np.array([bool(placed.rule.gives) for placed in self.grammar.schedule], bool)
        changed = (self.compiler.states(before) != self.compiler.states(after)) | gives.take(position)
        return Events(position, np.concatenate(self._readings), before, after, changed)

    def _opens_block(self, position: int) -> bool:
        schedule = self.grammar.schedule
        return position == 0 or schedule[position - 1].group != schedule[position].group

    def _readings_of(self, turn: Turn, rows: Mask | None) -> Mask:
        return np.ones(self.count, bool) if rows is None else marked(self.count, turn.reading[rows])

    def _add_events(self, turn: Turn, rows: Ints) -> Variants | None:
        outcome = turn.outcome
        source = outcome.through(np.arange(len(turn.before)))
        after = Variants(outcome.words, turn.reading.take(source))
        self._positions.append(np.full(len(rows), turn.position))
        self._readings.append(after.reading.take(rows))
        self._befores.append(turn.before.take(source.take(rows)))
        self._afters.append(after.words.take(rows))
        if len(after.reading) == self.count:
            return None
        return after.take(where(marked(self.count, after.reading.take(rows)).take(after.reading)))

    def _explanations(self, turn: Turn, served: Mask, licensed: Mask) -> dict[Status, Ints]:
        rule = self.grammar.schedule[turn.position].rule
        excuses = self._excuses(turn, licensed)
        idle = {}
        if excuses:  # the rules of a disjunctive or simultaneous block all compete for the block's input
            excused = served & np.logical_or.reduce(list(excuses.values()))
            would_match = self._matching(turn.position, self._block_input, self._block_opens, excused)
            idle = {status: where(would_match & readings) for status, readings in excuses.items()}
        if rule.optional and Status.VACUOUS in self.reasons:  # where it would change nothing, it makes no variant
            tried = served & licensed & self._readings_of(turn, turn.pending)
            before = Variants(turn.before, turn.reading)
            idle[Status.VACUOUS] = where(self._matching(turn.position, before, turn.opens, tried))
        if self.readings.compound is not None and self.reasons & _UNLICENSED:
            for status, readings in self._barred_members(turn.position, served & self.readings.compound).items():
                idle[status] = np.union1d(idle.pop(status, _NONE), readings)
        return idle

    def _barred_members(self, position: int, compounds: Mask) -> dict[Status, Ints]:
        """The compounds that a rule would match, but for the marks of the member that holds its target."""
        from wugsmith.engine.rules.compounds import with_mark, without_exceptions

        rule, (words, reading) = self.grammar.schedule[position].rule, self._block_input
        all_marked = with_mark(words, rule)
        as_is, if_marked, if_free = (
            self._matching(position, Variants(supposed, reading), self._block_opens, compounds)
            for supposed in (words, all_marked, without_exceptions(all_marked, rule))
        )
        return {Status.UNMARKED: where(if_marked & ~as_is), Status.EXCEPTION: where(if_free & ~if_marked)}

    def _excuses(self, turn: Turn, licensed: Mask) -> dict[Status, Mask]:
        """The readings that the rule was not tried on, under each reason that is asked for."""
        excuses = {}
        if turn.pending is not None:
            excuses[Status.PREEMPTED] = licensed & self._readings_of(turn, ~turn.pending)
        if self.reasons & _UNLICENSED:
            excepted = self.readings.carrying(self.grammar.schedule[turn.position].rule.name, plus=False)
            if excepted is None:
                excepted = np.zeros(self.count, bool)
            excuses[Status.UNMARKED] = ~licensed & ~excepted
            excuses[Status.EXCEPTION] = ~licensed & excepted
        return {status: readings for status, readings in excuses.items() if status in self.reasons}

    def _matching(self, position: int, variants: Variants, opens: Mask | None, readings: Mask) -> Mask:
        """Those of the readings that have a variant which meets the rule's description."""
        if not readings.any():
            return readings
        application = self.compiler.compiled(self.grammar.schedule[position].rule)
        outcome = applied(application, variants.words, opens, readings.take(variants.reading), once=True, families=None)
        return readings & marked(self.count, variants.reading[outcome.applied])


class Record:
    """A word has a reading for each of its entries, and a reading has a variant for each choice of optional rules."""

    def __init__(
        self,
        recorder: Recorder,
        writer: Writer,
        cells: Sequence[str | None] | None,
        surface: Variants,
        stages: dict[str, Variants],
        faults: dict[int, WugsmithError],
    ) -> None:
        self.grammar, self.readings, self.turns = recorder.grammar, recorder.readings, recorder.turns
        self.events = recorder.events()
        self.cells, self.surface = cells, surface
        self.stages = stages  # the words as they are written at each stage; blank before they enter
        self.faults = faults  # by word
        self._writer, self._compiler, self._count = writer, recorder.compiler, recorder.count

    def eligible(self, position: int) -> Mask:
        """The readings whose cell, tags and marks allow a rule."""
        return np.logical_or.reduce([self._unpacked(turn.eligible) for turn in self._turns_of[position]])  # type: ignore[no-any-return]

    def having(self, position: int, *statuses: Status) -> Ints:
        """The readings for which a rule's turn ended so. Only an explained rule tells why it did nothing."""
        found = np.zeros(self._count, bool)
        for turn in self._turns_of[position]:
            for status, readings in self._by_status(turn, unmatched=Status.NO_MATCH in statuses):
                if status in statuses:
                    found |= readings
        return where(found)

    def derivations(self, unmatched: bool = True, structure: bool = False) -> list[Derivation]:
        """One for each reading, with a step for each rule that serves its cell: unless `unmatched`, that matches.

        With `structure`, the steps' forms show their syllables and feet, if the grammar has a template.
        """
        underlying = self._writer.lines(self.readings.words, boundaries=True)
        derivations = list(self._beginnings(underlying))
        forms: list[tuple[str, ...]] = list(zip(underlying))
        structure = structure and self._compiler.syllabify is not None
        afters = self._writer.lines(self.events.after, boundaries=True)
        for turn in self.turns:
            block, rule, _ = self.grammar.schedule[turn.position]
            shown_at = rule if structure and not block.spelling else None
            if turn.entering:
                for reading, variants in self._forms(turn.entering, shown_at).items():
                    forms[reading] = variants
                    derivations[reading].cycles.append(Cycle(turn.position, turn.cycle, variants))
            for reading, variants in self._forms_after(turn, afters, shown_at).items():
                forms[reading] = variants
            for status, readings in self._by_status(turn, unmatched):
                for reading in where(readings).tolist():
                    step = Step(turn.position, block, rule, status, forms[reading], turn.cycle)
                    derivations[reading].steps.append(step)
        for reading, variants in _grouped(self._writer.lines(self.surface.words), self.surface.reading).items():
            derivations[reading].surface = () if derivations[reading].fault else variants
        for name, (words, readings) in self.stages.items():
            for reading, variants in _grouped(self._writer.lines(words), readings).items():
                derivations[reading].stages.append(AtStage(name, tuple(filter(None, variants))))
        return derivations

    def _beginnings(self, underlying: list[str]) -> Iterator[Derivation]:
        readings = self.readings
        marks = [tuple(sign(plus) + name for name, plus in sorted(marking)) for marking in readings.markings]
        cells = readings.cell_of_each(self.cells)
        columns = (readings.word, readings.entry, readings.marking, readings.tagging, readings.listed, cells.numbers)
        rows = zip(underlying, *(column.tolist() for column in columns), strict=True)
        for form, word, number, marking, tagging, is_listed, cell_number in rows:
            entry = None if number == NO_ENTRY else self.grammar.entries[number]
            listed = entry is not None and is_listed
            stem = entry.stem if entry and listed else form
            cell = cells.names[cell_number]
            own_tags, fault = readings.taggings[tagging], self.faults.get(word)
            yield Derivation(word, entry, cell, marks[marking], stem, listed, fault=fault, tags=own_tags)

    def _forms_after(self, turn: RecordedTurn, afters: list[str], shown_at: Rule | None) -> dict[int, tuple[str, ...]]:
        if turn.variants:
            return self._forms(turn.variants, shown_at)
        rows = slice(turn.events.start, turn.events.stop)
        if shown_at and turn.events:
            return self._forms(Variants(self.events.after.take(turn.events), self.events.reading[rows]), shown_at)
        return _grouped(afters[rows], self.events.reading[rows])

    def _forms(self, variants: Variants, shown_at: Rule | None) -> dict[int, tuple[str, ...]]:
        """With the syllables and feet that they have at a rule, if one is given."""
        words = self._compiler.with_structure(variants.words, shown_at) if shown_at else variants.words
        return _grouped(self._writer.lines(words, boundaries=True), variants.reading)

    def _by_status(self, turn: RecordedTurn, unmatched: bool) -> Iterator[tuple[Status, Mask]]:
        """Each reading that the rule serves, under one status. With several variants, the first of these counts."""
        rows = slice(turn.events.start, turn.events.stop)
        touched, changed = self.events.reading[rows], self.events.changed[rows]
        claims = [(Status.APPLIED, touched[changed]), (Status.VACUOUS, touched), *turn.idle.items()]
        left = self._unpacked(turn.served)
        for status, readings in claims:
            if len(readings):
                claimed = left & marked(self._count, readings)
                left &= ~claimed
                yield status, claimed
        if unmatched:
            yield Status.NO_MATCH, left

    @cached_property
    def _turns_of(self) -> list[list[RecordedTurn]]:
        turns: list[list[RecordedTurn]] = [[] for _ in self.grammar.schedule]
        for turn in self.turns:
            turns[turn.position].append(turn)
        return turns

    def _unpacked(self, bits: Ints) -> Mask:
        return np.unpackbits(bits, count=self._count).view(bool)


def _grouped(forms: Sequence[str], readings: Ints) -> dict[int, tuple[str, ...]]:
    """Each reading's distinct forms, in order."""
    groups: dict[int, dict[str, None]] = {}
    for form, reading in zip(forms, readings.tolist(), strict=True):
        groups.setdefault(reading, {})[form] = None
    return {reading: tuple(group) for reading, group in groups.items()}
