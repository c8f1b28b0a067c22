"""Which entries a word is derived as, and the marks and listed forms that they bring."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wugsmith.engine.batch import styles
from wugsmith.engine.batch.arrays import Ints, Mask, marked, offsets, ranges, where
from wugsmith.engine.batch.reading import Reader
from wugsmith.engine.batch.words import Words
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import LIKELY, Entry, Grammar, Mark
from wugsmith.engine.tags import tags

Marking = frozenset[tuple[str, bool]]  # the marks that hold: each one's name, and whether it is plus
NO_ENTRY = -1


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
        for index in where(marked(len(self.markings), self.marking)).tolist() if len(self.markings) > 1 else ():
            for mark in self.markings[index]:
                carriers.setdefault(mark, []).append(index)
        return carriers

    def carrying(self, name: str, plus: bool) -> Mask | None:
        """The rows with a mark; None if no row has it."""
        carriers = self._carriers.get((name, plus))
        return marked(len(self.markings), np.array(carriers)).take(self.marking) if carriers else None


class Index:
    """Entries by the fingerprint of their stem."""

    def __init__(self, fingerprints: Ints) -> None:
        self.entries = fingerprints.argsort(kind="stable")
        self.keys = fingerprints.take(self.entries)
        self.sieve = marked(1 << 20, self.keys >> np.uint64(44))  # spares most words the search

    def find(self, fingerprints: Ints) -> tuple[Ints, Ints]:
        """Where each word's run of entries starts, and its length."""
        first, count = np.zeros((2, len(fingerprints)), np.intp)
        maybe = where(self.sieve.take((fingerprints >> np.uint64(44)).astype(np.intp)))
        first[maybe] = self.keys.searchsorted(fingerprints[maybe])
        count[maybe] = self.keys.searchsorted(fingerprints[maybe], "right") - first[maybe]
        return first, count


class Lexicon:
    def __init__(self, grammar: Grammar, reader: Reader) -> None:
        self.grammar, self.reader, self.entries = grammar, reader, grammar.entries
        numbers: dict[Marking, int] = {frozenset(): 0}
        by_marks = {
            marks: numbers.setdefault(marking(marks), len(numbers)) for marks in {e.marks: 0 for e in self.entries}
        }
        self.marking = np.array([*(by_marks[entry.marks] for entry in self.entries), 0])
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
    def _indexes(self) -> tuple[Index, Index]:
        return Index(self._prints), Index(self._unstressed_prints)

    def strays(self, words: Words, lemmas: Sequence[str | None]) -> list[int]:
        """The words that are given as a listed lemma, and have none of its stems. A blank stands for any stem."""
        stems = list(zip(self._prints.tolist(), self._unstressed_prints.tolist(), strict=True))
        prints = words.fingerprints(boundaries=False).tolist()
        unstressed = words.fingerprints(boundaries=False, stress=False).tolist()
        strays = []
        for row in where(words.sizes > 1).tolist():
            own = [stems[entry] for entry in self.named(lemmas[row] or "")]
            if own and not any(prints[row] in stem or unstressed[row] == stem[0] for stem in own):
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
        blank = (words.sizes == 1) & (entry == NO_ENTRY)
        readings = Readings(words, word, entry, numbers, markings, blank)
        return self._with_listed(readings, cells) if self.has_listed.take(entry).any() else readings

    def _entries(self, words: Words, lemmas: Sequence[str | None] | None, in_place: Mask) -> tuple[Ints, Ints, Words]:
        """A word finds an entry by its lemma, or else by its stem; stress counts only if both have it."""
        prints = words.fingerprints(boundaries=False)
        exact, unstressed = self._indexes
        first, count = exact.find(prints)
        pool = exact.entries
        if words.alphabet.stressed.ever():
            for index, keys in ((unstressed, prints), (exact, words.fingerprints(boundaries=False, stress=False))):
                start, more = index.find(keys)
                first, count = np.where(count, first, start + len(pool)), np.where(count, count, more)
                pool = np.append(pool, index.entries)
        named = np.array([bool(lemma) for lemma in lemmas]) if lemmas else np.zeros(len(words), bool)
        if lemmas and named.any():
            found = [self.named(lemma) for lemma in lemmas if lemma]
            for row, (at, doublets) in enumerate(zip(where(named).tolist(), found, strict=True)):
                if len(doublets) > 1:
                    found[row] = [one for one in doublets if self._prints[one] == prints[at]] or doublets
            count[named] = list(map(len, found))
            first[named] = len(pool) + offsets(count[named])
            pool = np.append(pool, np.array([one for doublets in found for one in doublets], np.intp))
        count[in_place] = 0
        word = np.arange(len(words)).repeat(np.maximum(count, 1))
        entry = np.append(pool, NO_ENTRY).take(ranges(np.where(count, first, len(pool)), np.maximum(count, 1)))
        rows = where(entry != NO_ENTRY)
        typed, stored = word.take(rows), entry.take(rows)
        differ = self._prints.take(stored) != prints.take(typed)
        if differ.any():  # a word that adds stress to its entry keeps it
            differ &= self._prints.take(stored) != words.fingerprints(boundaries=False, stress=False).take(typed)
        rows = rows[differ | self._analysed.take(stored)]
        return word, entry, _replaced(words, word, rows, self.stems, entry.take(rows))

    def _with_listed(self, readings: Readings, cells: Sequence[str | None] | None) -> Readings:
        counts, forms = np.zeros(len(readings.word), np.intp), []
        for row in where(self.has_listed.take(readings.entry)).tolist():
            listed = listed_forms(self.entries[readings.entry[row]], cells[readings.word[row]] if cells else None)
            counts[row] = len(listed)
            forms += listed
        source = np.arange(len(counts)).repeat(np.maximum(counts, 1))
        listed_rows = counts.take(source) > 0
        written = self.read(forms)
        words = _replaced(readings.words, source, where(listed_rows), written, np.arange(len(forms)), are_forms=True)
        word, entry, numbers = (column.take(source) for column in (readings.word, readings.entry, readings.marking))
        return Readings(words, word, entry, numbers, readings.markings, listed_rows | readings.listed.take(source))


def listed_forms(entry: Entry, cell: str | None) -> list[str]:
    """The forms that an entry lists for this cell, or else for every cell."""
    own = [one.form for one in entry.listed if one.cell and cell and tags(one.cell) == tags(cell)]
    return own or [one.form for one in entry.listed if not one.cell]


def _replaced(words: Words, source: Ints, rows: Ints, others: Words, chosen: Ints, are_forms: bool = False) -> Words:
    """The `source` rows of `words`, but with `chosen` rows of `others` at `rows`, written in the same style."""
    if len(source) == len(words) and not len(rows):
        return words
    picks = source.copy()
    picks[rows] = len(words) + np.arange(len(rows))
    mixed = Words.concatenate([words, others.take(chosen)]).take(picks)
    style = words.style.take(source)
    shows_dots = (words.sizes.take(source.take(rows)) == 1) | are_forms  # unless the word was typed without them
    own = styles.ONSET_STRESS | styles.TONE_STYLES | np.where(shows_dots, styles.DOT_STYLES, 0)
    style[rows] |= mixed.style.take(rows) & own.astype(styles.STYLE)
    return Words(words.alphabet, mixed.codes, style)
