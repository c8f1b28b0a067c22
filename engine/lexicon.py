"""Which entries a word is derived as, and the marks and listed forms that they bring."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch import styles
from wugsmith.engine.batch.arrays import Ints, Mask, marked, offsets, owners, ranges, where
from wugsmith.engine.batch.reading import Reader
from wugsmith.engine.batch.words import Words
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import LIKELY, Entry, Grammar, Mark
from wugsmith.engine.tags import tags

Marking = frozenset[tuple[str, bool]]  # the marks that hold: each one's name, and whether it is plus
NO_ENTRY = -1  # as an index it finds the last item, so a table by entry ends with the value for no entry
_UNMARKED = 0  # the number of the empty marking
_FINGERPRINT_BITS = 64
_SIEVE_BITS = 20  # a megabyte, in which a lexicon of thousands leaves most places empty


def marking(marks: Sequence[Mark]) -> Marking:
    return frozenset((mark.name, mark.plus) for mark in marks if mark.belief is None or mark.belief > LIKELY)


def check_mark(grammar: Grammar, name: str) -> None:
    if name not in grammar.marks:
        hint = did_you_mean(name, grammar.marks, "A mark is a rule's name, or the one in its @marked=.")
        raise WugsmithError(f"no rule knows the mark {name}", hint=hint)


@dataclass
class Readings:
    """A row for each way to take each input word: as one of its entries, or as none."""

    words: Words
    word: Ints  # the input word
    entry: Ints
    marking: Ints  # an index into `markings`
    markings: list[Marking]
    listed: Mask  # no rule touches the row: it holds a listed form, or a blank line

    @cached_property
    def _carriers(self) -> dict[tuple[str, bool], list[int]]:
        carriers: dict[tuple[str, bool], list[int]] = {}
        for index in where(marked(len(self.markings), self.marking)).tolist():
            for mark in self.markings[index]:
                carriers.setdefault(mark, []).append(index)
        return carriers

    def carrying(self, name: str, plus: bool) -> Mask | None:
        """The rows with a mark; None if no row has it."""
        carriers = self._carriers.get((name, plus))
        return marked(len(self.markings), np.array(carriers)).take(self.marking) if carriers else None


class _Runs(NamedTuple):
    """Each word's entries, as a run of the `pool`."""

    pool: Ints
    first: Ints
    length: Ints

    def replaced(self, words: Mask, others: "_Runs") -> "_Runs":
        """With the other runs for these words."""
        first = np.where(words, others.first + len(self.pool), self.first)
        return _Runs(np.append(self.pool, others.pool), first, np.where(words, others.length, self.length))

    def otherwise(self, others: "_Runs") -> "_Runs":
        return self.replaced(self.length == 0, others)

    def rows(self) -> tuple[Ints, Ints]:
        """A word and an entry for each reading. A word with no entry still has one reading."""
        lengths = np.maximum(self.length, 1)
        first = np.where(self.length > 0, self.first, len(self.pool))
        return owners(lengths), np.append(self.pool, NO_ENTRY).take(ranges(first, lengths))


class _Index:
    """Entries by the fingerprint of their stem."""

    def __init__(self, fingerprints: Ints) -> None:
        self.entries = fingerprints.argsort(kind="stable")
        self.keys = fingerprints.take(self.entries)
        self.sieve = marked(1 << _SIEVE_BITS, _sieve_places(self.keys))  # spares most words the search

    def find(self, fingerprints: Ints) -> _Runs:
        first, length = np.zeros((2, len(fingerprints)), np.intp)
        maybe = where(self.sieve.take(_sieve_places(fingerprints)))
        first[maybe] = self.keys.searchsorted(fingerprints[maybe])
        length[maybe] = self.keys.searchsorted(fingerprints[maybe], "right") - first[maybe]
        return _Runs(self.entries, first, length)


def _sieve_places(fingerprints: Ints) -> Ints:
    return (fingerprints >> np.uint64(_FINGERPRINT_BITS - _SIEVE_BITS)).astype(np.intp)


class Lexicon:
    def __init__(self, grammar: Grammar, reader: Reader) -> None:
        self.grammar, self.reader, self.entries = grammar, reader, grammar.entries
        numbers: dict[Marking, int] = {frozenset(): _UNMARKED}
        distinct_marks = dict.fromkeys(entry.marks for entry in self.entries)
        by_marks = {marks: numbers.setdefault(marking(marks), len(numbers)) for marks in distinct_marks}
        self.marking = np.array([*(by_marks[entry.marks] for entry in self.entries), _UNMARKED])
        self.markings = list(numbers)
        self.has_listed = np.array([*(bool(entry.listed) for entry in self.entries), False])

    def read(self, texts: Iterable[str]) -> Words:
        return self.reader.read("".join(text.replace("\n", " ") + "\n" for text in texts))

    @cached_property
    def stems(self) -> Words:
        return self.read(entry.stem for entry in self.entries)

    @cached_property
    def by_lemma(self) -> dict[str, list[int]]:
        lemmas: dict[str, list[int]] = {}
        for index, entry in enumerate(self.entries):
            lemmas.setdefault(entry.lemma, []).append(index)
        return lemmas

    def named(self, lemma: str) -> list[int]:
        """A lemma's entries, whether it was typed composed or decomposed."""
        return self.by_lemma.get(lemma) or self.by_lemma.get(unicodedata.normalize("NFC", lemma), [])

    @cached_property
    def _prints(self) -> Ints:
        return self.stems.fingerprints(boundaries=False)

    @cached_property
    def _unstressed_prints(self) -> Ints:
        return self.stems.fingerprints(boundaries=False, stress=False)

    @cached_property
    def _analysed(self) -> Mask:
        """The entries whose stems have boundaries, which a word needn't be typed with."""
        return np.array(["+" in entry.stem for entry in self.entries])

    @cached_property
    def _index(self) -> _Index:
        return _Index(self._prints)

    @cached_property
    def _unstressed_index(self) -> _Index:
        return _Index(self._unstressed_prints)

    def strays(self, words: Words, lemmas: Sequence[str | None]) -> list[int]:
        """The words that are given as a listed lemma, and have none of its stems. A blank stands for any stem."""
        stems, unstressed_stems = self._prints.tolist(), self._unstressed_prints.tolist()
        prints = words.fingerprints(boundaries=False).tolist()
        unstressed = words.fingerprints(boundaries=False, stress=False).tolist()

        def is_stem(row: int, entry: int) -> bool:
            return prints[row] in (stems[entry], unstressed_stems[entry]) or unstressed[row] == stems[entry]

        strays = []
        for row in where(~_blank(words)).tolist():
            entries = self.named(lemmas[row] or "")
            if entries and not any(is_stem(row, entry) for entry in entries):
                strays.append(row)
        return strays

    def homophones(self, words: Words) -> dict[int, list[Entry]]:
        """The entries that have each word as their stem, for the words that have any."""
        word, entry, _ = self._entries(words, None, np.zeros(len(words), bool))
        found: dict[int, list[Entry]] = {}
        for row in where(entry != NO_ENTRY).tolist():
            found.setdefault(int(word[row]), []).append(self.entries[entry[row]])
        return found

    def readings(
        self,
        words: Words,
        lemmas: Sequence[str | None] | None,
        cells: Sequence[str | None] | None,
        marks: Mapping[int, Sequence[Mark]],
    ) -> Readings:
        word, entry = np.arange(len(words)), np.full(len(words), NO_ENTRY)
        if self.entries:
            word, entry, words = self._entries(words, lemmas, marked(len(words), np.array(list(marks), np.intp)))
        markings, numbers = self.markings, self.marking.take(entry)
        if marks:
            numbers[word.searchsorted(list(marks))] = len(markings) + np.arange(len(marks))
            markings = [*markings, *map(marking, marks.values())]
        blank = _blank(words) & (entry == NO_ENTRY)
        readings = Readings(words, word, entry, numbers, markings, blank)
        return self._with_listed(readings, cells) if self.has_listed.take(entry).any() else readings

    def _entries(
        self, words: Words, lemmas: Sequence[str | None] | None, self_marked: Mask
    ) -> tuple[Ints, Ints, Words]:
        """Each reading's word, entry and stem. A word finds an entry by its lemma, or else by its stem.

        One that is typed with marks of its own has no entry.
        """
        prints = words.fingerprints(boundaries=False)
        runs = self._stem_runs(words, prints)
        if lemmas and any(lemmas):
            named = np.array([bool(lemma) for lemma in lemmas])
            runs = runs.replaced(named, self._named_runs(lemmas, prints))
        word, entry = runs._replace(length=np.where(self_marked, 0, runs.length)).rows()
        return word, entry, self._as_stems(words, prints, word, entry)

    def _stem_runs(self, words: Words, prints: Ints) -> _Runs:
        """Stress counts only if both the word and the stem have it."""
        runs = self._index.find(prints)
        if not words.alphabet.stressed.ever():
            return runs
        unstressed = words.fingerprints(boundaries=False, stress=False)
        return runs.otherwise(self._unstressed_index.find(prints)).otherwise(self._index.find(unstressed))

    def _named_runs(self, lemmas: Sequence[str | None], prints: Ints) -> _Runs:
        """Of a lemma's several entries, a word takes those with its stem, if there are any."""
        found = [self.named(lemma) if lemma else [] for lemma in lemmas]
        for row, doublets in enumerate(found):
            if len(doublets) > 1:
                found[row] = [entry for entry in doublets if self._prints[entry] == prints[row]] or doublets
        lengths = np.fromiter(map(len, found), np.intp)
        return _Runs(np.fromiter(chain.from_iterable(found), np.intp), offsets(lengths), lengths)

    def _as_stems(self, words: Words, prints: Ints, word: Ints, entry: Ints) -> Words:
        """Each reading's word, or its entry's stem if that differs or has boundaries."""
        rows = where(entry != NO_ENTRY)
        typed, stored = word.take(rows), entry.take(rows)
        differ = self._prints.take(stored) != prints.take(typed)
        if differ.any():  # a word that adds stress to its entry keeps it
            differ &= self._prints.take(stored) != words.fingerprints(boundaries=False, stress=False).take(typed)
        rows = rows[differ | self._analysed.take(stored)]
        return _replaced(words, word, rows, self.stems, entry.take(rows))

    def _with_listed(self, readings: Readings, cells: Sequence[str | None] | None) -> Readings:
        counts, forms = np.zeros(len(readings.word), np.intp), []
        for row in where(self.has_listed.take(readings.entry)).tolist():
            listed = listed_forms(self.entries[readings.entry[row]], cells[readings.word[row]] if cells else None)
            counts[row] = len(listed)
            forms += listed
        source = owners(np.maximum(counts, 1))
        listed_rows = counts.take(source) > 0
        written = self.read(forms)
        words = _replaced(readings.words, source, where(listed_rows), written, np.arange(len(forms)), are_forms=True)
        word, entry, numbers = (column.take(source) for column in (readings.word, readings.entry, readings.marking))
        return Readings(words, word, entry, numbers, readings.markings, listed_rows | readings.listed.take(source))


def listed_forms(entry: Entry, cell: str | None) -> list[str]:
    """The forms that an entry lists for this cell, or else for every cell."""
    for_cell = [listed.form for listed in entry.listed if listed.cell and cell and tags(listed.cell) == tags(cell)]
    return for_cell or [listed.form for listed in entry.listed if not listed.cell]


def _blank(words: Words) -> Mask:
    blank: Mask = words.sizes == 1  # the row's edge alone
    return blank


def _replaced(words: Words, source: Ints, rows: Ints, others: Words, chosen: Ints, are_forms: bool = False) -> Words:
    """The `source` rows of `words`, but with `chosen` rows of `others` at `rows`, written in the same style."""
    if len(source) == len(words) and not len(rows):
        return words
    picks = source.copy()
    picks[rows] = len(words) + np.arange(len(rows))
    mixed = Words.concatenate([words, others.take(chosen)]).take(picks)
    style = words.style.take(source)
    shows_dots = _blank(words).take(source.take(rows)) | are_forms  # unless the word was typed without them
    inherited = styles.ONSET_STRESS | styles.TONE_STYLES | np.where(shows_dots, styles.DOT_STYLES, 0)
    style[rows] |= mixed.style.take(rows) & inherited.astype(styles.STYLE)
    return Words(words.alphabet, mixed.codes, style)
