"""A batch of cases put through the engine."""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from typing import TypeVar
from zlib import crc32

import numpy as np

from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.batch.arrays import Ints, firsts, mixed, where
from wugsmith.engine.batch.codes import FLAGS, SYLLABLE
from wugsmith.engine.batch.styles import DOTTED, SHOWS_SYLLABLES, SPACED
from wugsmith.engine.batch.words import Words
from wugsmith.engine.derivation import BATCH, Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.faults import located
from wugsmith.engine.lexicon import NO_ENTRY, Readings
from wugsmith.engine.record import Record

T = TypeVar("T")


def batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))


def read(engine: Engine, cases: Sequence[Case]) -> Readings:
    stems, lemmas, cells, marks = zip(*cases, strict=True) if cases else ((), (), (), ())
    in_place = {row: own for row, own in enumerate(marks) if own is not None}
    return engine.lexicon.readings(engine.read(stems), lemmas, cells, in_place)


def as_entries(engine: Engine, cases: Sequence[Case]) -> list[Case]:
    """The cases, each once, with a word that is an entry under that entry's lemma and spelling."""
    readings, entries = read(engine, cases), engine.grammar.entries
    pairs = ((cases[word], entry) for word, entry in zip(readings.word.tolist(), readings.entry.tolist(), strict=True))
    named = (case if n == NO_ENTRY else Case(entries[n].stem, entries[n].lemma, case.cell) for case, n in pairs)
    return list(dict.fromkeys(named))


def dots(words: Words) -> Ints:
    """A hash of each dotted word's syllable edges; 0 for any other word."""
    return np.where(words.style & DOTTED, words.flag_prints(SYLLABLE), np.uint64(0))


def appearances(engine: Engine, words: Words, boundaries: bool) -> Ints:
    """A hash of each word as it is written: with its dots, and with stress and tone where its syllables put them."""
    prints, rows = words.fingerprints(boundaries), where(words.style & SHOWS_SYLLABLES > 0)
    if len(rows):
        shown = engine.compiler.syllabified(words.take(rows))
        plain = Words(shown.alphabet, shown.codes & ~FLAGS, shown.style & SPACED)
        texts = zip(engine.spell(shown), engine.spell(plain), strict=True)
        prints[rows] += np.array([0 if text == bare else crc32(text.encode()) for text, bare in texts], np.uint64)
    return prints


def digests(engine: Engine, words: Words, owners: Ints, count: int) -> Ints:
    """One number for each owner's set of surface forms."""
    prints = appearances(engine, words, boundaries=False)
    order = np.lexsort((prints, owners))
    distinct = order[firsts(owners.take(order)) | firsts(prints.take(order))]
    sums = np.zeros(count, np.uint64)
    np.add.at(sums, owners.take(distinct), mixed(prints.take(distinct)))
    return sums


class Run:
    """The surface forms of some cases: a row of `words` for each, with its reading and its case."""

    def __init__(self, engine: Engine, cases: Sequence[Case]) -> None:
        self.engine, self.cases, self.readings = engine, cases, read(engine, cases)
        self.words, self.reading = self._derive([case.cell for case in cases])
        self.case = self.readings.word.take(self.reading)

    def _derive(self, cells: Sequence[str | None]) -> tuple[Words, Ints]:
        return self.engine.run(self.readings, cells)

    @cached_property
    def digests(self) -> Ints:
        return digests(self.engine, self.words, self.case, len(self.cases))

    @cached_property
    def faults(self) -> dict[int, WugsmithError]:
        found = {int(self.case[row]): fault for row, fault in self.words.faults().items()}
        return {case: located(fault, self.cases[case].word, case) for case, fault in found.items()}

    @cached_property
    def forms(self) -> list[str]:
        """Each case's outputs, as `apply` writes them."""
        variants: list[dict[str, None]] = [{} for _ in self.cases]
        for case, form in zip(self.case.tolist(), self.engine.spell(self.words), strict=True):
            variants[case][form] = None
        return ["" if case in self.faults else " ~ ".join(forms) for case, forms in enumerate(variants)]


class RecordedRun(Run):
    """A run that keeps its record. For the rules at the `explained` positions, it finds why they did nothing."""

    record: Record

    def __init__(self, engine: Engine, cases: Sequence[Case], explained: Container[int] | None = ()) -> None:
        self._explained = explained
        super().__init__(engine, cases)

    def _derive(self, cells: Sequence[str | None]) -> tuple[Words, Ints]:
        names = [case.word for case in self.cases]
        self.record = self.engine.recorded(self.readings, names, cells, self._explained)
        return self.record.surface
