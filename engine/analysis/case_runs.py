"""A batch of cases put through the engine."""

from collections.abc import Container, Iterator, Sequence, Set
from functools import cached_property
from typing import TypeVar

import numpy as np

from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.analysis.digests import digests
from wugsmith.engine.analysis.rule_parts import competes
from wugsmith.engine.batch.arrays import Ints, Mask, marked
from wugsmith.engine.batch.reading import one_a_line
from wugsmith.engine.derivation import BATCH, Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.faults import located
from wugsmith.engine.lexicon import NO_ENTRY, Readings
from wugsmith.engine.record import Record, Variants
from wugsmith.engine.trace import Status
from wugsmith.engine.traits import Traits
from wugsmith.engine.typed_phrases import words_of
from wugsmith.engine.wording import VARIANT

T = TypeVar("T")
_LICENSED_REASONS = frozenset({Status.PREEMPTED, Status.VACUOUS})  # no analysis asks about words that marks keep out


def batches(items: Sequence[T], size: int = BATCH) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def read(engine: Engine, cases: Sequence[Case]) -> Readings:
    stems, lemmas, cells, marks, tags = zip(*cases, strict=True) if cases else ((), (), (), (), ())
    grammar = engine.grammar
    if cases and (grammar.has_phrases or grammar.reads_spelling or grammar.stages):
        texts = [case.text for case in cases]
        readings, _ = engine.readings(one_a_line(texts), lemmas, cells)
        return readings
    own = enumerate(zip(marks, tags, strict=True))
    typed = {row: Traits(*traits).resolved(engine.grammar) for row, traits in own if traits != (None, None)}
    return engine.with_members(engine.lexicon.readings(engine.read(stems), lemmas, cells, typed), lemmas, cells, typed)


def read_compounds(engine: Engine, cases: Sequence[Case], bearers: Sequence[int]) -> Readings:
    """Each case's marks and tags are only for the members that are its bearer: an entry, or `NO_ENTRY`."""
    from wugsmith.engine.morphemes.members import with_members

    readings = read(engine, cases)
    readings.entry = np.array(bearers, np.intp).take(readings.word)
    return with_members(readings, engine.lexicon, np.ones(len(readings.word), bool), [case.cell for case in cases])


def words_in(engine: Engine, text: str) -> list[str]:
    return words_of(text, engine.inventory.name == "letters") if engine.grammar.has_phrases else [text]


def phrases_among(readings: Readings) -> set[int]:
    """The cases that have several words."""
    return set(readings.word[readings.phrasing.place > 0].tolist()) if readings.phrasing else set()


def as_entries(engine: Engine, cases: Sequence[Case]) -> list[Case]:
    """The cases, each once, with a word that is an entry under that entry's lemma and spelling."""
    readings, entries = read(engine, cases), engine.grammar.entries
    named = []
    phrases = phrases_among(readings)
    for word, number in zip(readings.word.tolist(), readings.entry.tolist(), strict=True):
        case = cases[word]
        entry = None if number == NO_ENTRY or word in phrases else entries[number]
        named.append(case._replace(stem=entry.stem, lemma=entry.lemma) if entry else case)
    return list(dict.fromkeys(named))


class Run:
    """The surface forms of some cases: a row of `words` for each word of each, with its `reading` and its `case`."""

    def __init__(self, engine: Engine, cases: Sequence[Case], derived: tuple[Readings, Variants] | None = None) -> None:
        """Derives the cases, unless it is given their readings and surface forms."""
        if derived is None:
            readings = read(engine, cases)
            derived = readings, Variants(*engine.run(readings, [case.cell for case in cases]))
        self.engine, self.cases = engine, cases
        self.readings, (self.words, self.reading) = derived
        self.case = self.readings.word.take(self.reading)
        phrasing = self.readings.phrasing
        self.place = phrasing.place.take(self.reading) if phrasing else np.zeros_like(self.case)  # in its phrase

    @cached_property
    def digests(self) -> Ints:
        return digests(self.engine, self.words, self.case, self.place, len(self.cases))

    @cached_property
    def faults(self) -> dict[int, WugsmithError]:
        return {int(self.case[row]): self._located(fault, row) for row, fault in self.words.faults().items()}

    def _located(self, fault: WugsmithError, row: int) -> WugsmithError:
        """A letter that can't be read in an entry is a fault of its line."""
        case, entry = int(self.case[row]), self.readings.entry[self.reading[row]]
        place = None if fault.place or entry == NO_ENTRY else self.engine.grammar.entries[entry].place
        return fault.moved(place) if place else located(fault, self.cases[case].word, case)

    @cached_property
    def forms(self) -> list[str]:
        """Each case's outputs, as `apply` writes them."""
        variants: list[dict[str, None]] = [{} for _ in self.cases]
        for case, form in zip(self.case[self.place == 0].tolist(), self._spelt(), strict=True):
            variants[case][form] = None
        return ["" if case in self.faults else VARIANT.join(forms) for case, forms in enumerate(variants)]

    def _spelt(self) -> list[str]:
        """Each word, or each phrase."""
        if self.readings.phrasing is None:
            return self.engine.spell(self.words)
        return self.engine.writer.write(self.words, opens=self.place == 0).split("\n")[:-1]


class RecordedRun(Run):
    """A run that keeps its record. For the rules at the `explained` positions, it finds why they did nothing."""

    def __init__(
        self,
        engine: Engine,
        cases: Sequence[Case],
        explained: Container[int] | None = (),
        reasons: Set[Status] = _LICENSED_REASONS,
    ) -> None:
        names, cells = [case.word for case in cases], [case.cell for case in cases]
        self.record: Record = engine.recorded(read(engine, cases), names, cells, explained, reasons=reasons)
        super().__init__(engine, cases, (self.record.readings, self.record.surface))
        self._preempted: dict[int, Ints] = {}

    @cached_property
    def effective(self) -> Mask:
        """The events that made a difference. Where rules compete even a vacuous one does: it stops the others."""
        events = self.record.events
        competing = np.array([competes(placed) for placed in self.record.grammar.schedule], bool)
        effective: Mask = events.changed | competing.take(events.position)
        return effective

    @cached_property
    def giving(self) -> Mask:
        """The events in which a word was given a tag or a mark."""
        gives = np.array([bool(placed.rule.gives) for placed in self.record.grammar.schedule], bool)
        return gives.take(self.record.events.position)

    def preempted(self, position: int) -> Ints:
        """The readings that a rule lost to another of its block."""
        if not competes(self.record.grammar.schedule[position]):
            return np.zeros(0, np.intp)
        if position not in self._preempted:
            self._preempted[position] = self.record.having(position, Status.PREEMPTED)
        return self._preempted[position]

    def preempting(self, position: int) -> Ints:
        """The rows of the events in which another rule of its block applied to a word that this rule lost."""
        events, lost = self.record.events, self.preempted(position)
        if not len(lost):
            return lost
        same_block = self._block_of_event == self.record.grammar.schedule[position].group
        return np.flatnonzero(self.among(lost).take(events.reading) & same_block)

    def among(self, readings: Ints) -> Mask:
        """These readings, as a mask over all."""
        return marked(len(self.readings.word), readings)

    @cached_property
    def _block_of_event(self) -> Ints:
        groups = np.array([placed.group for placed in self.record.grammar.schedule], np.intp)
        return groups.take(self.record.events.position)
