"""A batch of cases put through the engine, and the record of what each rule did to them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar
from zlib import crc32

import numpy as np

from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.batch.alphabet import FIXED, FLAGS, SYLLABLE, is_edge
from wugsmith.engine.batch.arrays import Ints, Mask, firsts, marked, where
from wugsmith.engine.batch.styles import DOTTED, SHOWS_SYLLABLES, SPACED
from wugsmith.engine.batch.words import Words
from wugsmith.engine.cascade import Turn, in_force, run_order
from wugsmith.engine.derivation import BATCH, Engine, located
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Block, Grammar, Rule
from wugsmith.engine.lexicon import NO_ENTRY, Readings

T = TypeVar("T")


class Placed(NamedTuple):
    """A rule in its block. `group` counts the blocks, since two may look alike."""

    block: Block
    rule: Rule
    group: int

    @property
    def disjunctive(self) -> bool:
        return self.block.mode != "in-turn"


def running(grammar: Grammar) -> list[Placed]:
    """The rules in force, in the order in which they run. An analysis numbers rules by their position here."""
    return [
        Placed(block, rule, group)
        for group, (block, rules) in enumerate(grammar.blocks)
        for rule in run_order(block, rules)
        if in_force(rule)
    ]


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
    return np.where(words.style & DOTTED, _flagged(words, SYLLABLE), np.uint64(0))


def states(engine: Engine, words: Words) -> Ints:
    """A hash of all that a rule can change in a word: segments, boundaries, syllable edges, and whether they show."""
    prints = words.fingerprints()
    if engine.syllabify or words.styled(SHOWS_SYLLABLES):
        words = _syllabified(engine, words)
        prints += _flagged(words, SYLLABLE) + mixed(_flagged(words, FIXED)) + (words.style & DOTTED)
    return prints


def appearances(engine: Engine, words: Words, boundaries: bool) -> Ints:
    """A hash of each word as it is written: with its dots, and with stress and tone where its syllables put them."""
    prints, rows = words.fingerprints(boundaries), where(words.style & SHOWS_SYLLABLES > 0)
    if len(rows):
        shown = _syllabified(engine, words.take(rows))
        plain = Words(shown.alphabet, shown.codes & ~FLAGS, shown.style & SPACED)
        texts = zip(engine.spell(shown), engine.spell(plain), strict=True)
        prints[rows] += np.array([0 if text == bare else crc32(text.encode()) for text, bare in texts], np.uint64)
    return prints


def _syllabified(engine: Engine, words: Words) -> Words:
    return engine.syllabify(words) if engine.syllabify and len(words) else words


def _flagged(words: Words, flag: int) -> Ints:
    """A hash of the gaps inside each word that have the flag."""
    hashes = np.zeros(len(words), np.uint64)
    gaps = where((words.codes & flag > 0) & ~is_edge(words.codes))
    rows = words.rows(gaps)
    before = gaps - words.edges.take(rows) - 1  # the segments before each
    np.add.at(hashes, rows, mixed(mixed(before.astype(np.uint64))))
    return hashes


def digests(engine: Engine, words: Words, owners: Ints, count: int) -> Ints:
    """One number for each owner's set of surface forms."""
    prints = appearances(engine, words, boundaries=False)
    order = np.lexsort((prints, owners))
    distinct = order[firsts(owners.take(order)) | firsts(prints.take(order))]
    sums = np.zeros(count, np.uint64)
    np.add.at(sums, owners.take(distinct), mixed(prints.take(distinct)))
    return sums


def mixed(prints: Ints) -> Ints:
    """Fingerprints are linear in their segments, so they are scrambled before they are summed."""
    return (prints ^ prints >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)  # type: ignore[no-any-return]


class Run:
    """The surface forms of some cases: a row of `words` for each, with its reading and its case."""

    def __init__(self, engine: Engine, cases: Sequence[Case], watch: Callable[[Turn], None] | None = None) -> None:
        self.engine, self.cases, self.readings = engine, cases, read(engine, cases)
        self.words, self.reading = engine.run(self.readings, [case.cell for case in cases], watch)
        self.case = self.readings.word.take(self.reading)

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


class Events(NamedTuple):
    """A row for each time that a rule applied to a word, in the order of the rules."""

    rule: Ints
    reading: Ints
    before: Words
    after: Words
    changed: Mask

    def take(self, rows: Ints) -> "Events":
        return Events(
            self.rule[rows], self.reading[rows], self.before.take(rows), self.after.take(rows), self.changed[rows]
        )


class History(Run):
    """A run that keeps its events. For the rules in `watched` it also finds the readings that they lost to a rival."""

    def __init__(self, engine: Engine, cases: Sequence[Case], watched: Collection[int] = ()) -> None:
        self.preempted: dict[int, Ints] = {}
        self.met: set[int] = set()  # the watched optional rules that match: where they change nothing, they don't apply
        self._eligible: list[Ints] = []
        self._watched, none, nothing = watched, np.zeros(0, np.intp), engine.read([])
        self._parts = [(none, none, nothing, nothing)]
        super().__init__(engine, cases, self.record)
        rules, readings, befores, afters = zip(*self._parts, strict=True)
        before, after = Words.concatenate(befores), Words.concatenate(afters)
        changed = states(engine, before) != states(engine, after)
        self.events = Events(np.concatenate(rules), np.concatenate(readings), before, after, changed)

    def eligible(self, number: int) -> Mask:
        """The readings whose cell and marks allow a rule."""
        return np.unpackbits(self._eligible[number], count=len(self.readings.word)).view(bool)

    def record(self, turn: Turn) -> None:
        number, outcome = len(self._eligible), turn.outcome
        allowed = np.ones(len(turn.reading), bool)
        for mask in (turn.served, turn.licensed):
            allowed = allowed if mask is None else allowed & mask
        self._eligible.append(np.packbits(marked(len(self.readings.word), turn.reading[allowed])))
        if len(rows := where(outcome.applied)):
            source = rows if outcome.source is None else outcome.source.take(rows)
            words = turn.before.take(source), outcome.words.take(rows)
            self._parts.append((np.full(len(rows), number), turn.reading.take(source), *words))
        if turn.rule.optional and number in self._watched:
            tried = allowed if turn.pending is None else allowed & turn.pending
            if (self.engine.matches(turn.rule, turn.before) & tried).any():
                self.met.add(number)
        if turn.pending is None:
            self.entering = turn  # a rule that lost is tried on the words as its block found them
        elif number in self._watched and (lost := allowed & ~turn.pending).any():
            words_in, reading = self.entering.before, self.entering.reading
            losers = marked(len(self.readings.word), turn.reading[lost]).take(reading)
            would = self.engine.compiled(turn.rule).apply(words_in, losers, once=True).applied
            if would.any():
                self.preempted[number] = reading[would]
