"""Which entries a word is derived as, and the marks, tags, listed stems and listed forms that they bring."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from wugsmith.engine.batch import styles
from wugsmith.engine.batch.arrays import Ints, Mask, marked, offsets, owners, ranges, where
from wugsmith.engine.batch.stars import look_up_prints, starred_like, unstarred
from wugsmith.engine.batch.words import Words
from wugsmith.engine.grammar import Entry, Grammar, Mark, Scope
from wugsmith.engine.tags import serves, tags, tags_of_stem
from wugsmith.engine.traits import Traits

if TYPE_CHECKING:
    from wugsmith.engine.typed_phrases import Phrasing

T = TypeVar("T")
Marking = frozenset[tuple[str, bool]]  # the marks that hold: each one's name, and whether it is plus
NO_ENTRY = -1  # as an index it finds the last item, so a table by entry ends with the value for no entry
_UNMARKED = _UNTAGGED = 0  # the number of the empty marking, and of the empty set of tags
_FINGERPRINT_BITS = 64
_SIEVE_BITS = 20  # a megabyte, in which a lexicon of thousands leaves most places empty


def marking(marks: Sequence[Mark]) -> Marking:
    return frozenset((mark.name, mark.plus) for mark in marks if mark.holds)


class CellColumn(NamedTuple):
    names: list[str | None]
    numbers: Ints  # for each reading, an index into those


class Members(NamedTuple):
    """The members of compounds, in order."""

    row: Ints  # the word or the reading that each is in
    entry: Ints


@dataclass
class Readings:
    """A row for each way to take each input word: as one of its entries, or as none."""

    words: Words
    word: Ints  # the input word
    entry: Ints
    marking: Ints  # an index into `markings`
    markings: list[Marking]
    listed: Mask  # no rule touches the row: it holds a listed form, or a blank line
    tagging: Ints  # an index into `taggings`
    taggings: list[tuple[str, ...]]  # a stem's own tags, as they are written
    phrasing: "Phrasing | None" = None  # if the words are those of phrases
    enters: Ints | None = None  # if the grammar has stages, the number of the one at which the row comes in
    cells: CellColumn | None = None  # if some words were typed as glosses, and so have cells of their own
    compound: Mask | None = None  # the row's marks are those of all its members, each of which heeds only its own
    members: Members | None = None  # if any row is a compound
    stems: list[tuple[str, ...]] | None = None  # for a gloss, the gloss of each of the row's stems

    def take(self, rows: Ints) -> "Readings":
        """Of readings whose members have yet to be found."""
        columns = {name: getattr(self, name)[rows] for name in ("word", "entry", "marking", "listed", "tagging")}
        return replace(
            self,
            words=self.words.take(rows),
            phrasing=self.phrasing and self.phrasing.take(rows),
            enters=None if self.enters is None else self.enters.take(rows),
            cells=self.cells and self.cells._replace(numbers=self.cells.numbers.take(rows)),
            **columns,
        )

    def cell_of_each(self, cells: Sequence[str | None] | None) -> CellColumn:
        """From the cell that was asked for with each word."""
        if self.cells:
            return self.cells
        names: dict[str | None, int] = {}
        numbers = np.array([names.setdefault(cell, len(names)) for cell in cells or [None]])
        return CellColumn(list(names), numbers.take(self.word, mode="clip"))  # with no cells, there is one

    def tagged(self) -> dict[str, Mask]:
        """The rows with each tag that any stem has."""
        holders: dict[str, list[int]] = {}
        for index in where(marked(len(self.taggings), self.tagging)).tolist() if any(self.taggings) else ():
            for tag in tags_of_stem(self.taggings[index]):
                holders.setdefault(tag, []).append(index)
        return {tag: marked(len(self.taggings), np.array(own)).take(self.tagging) for tag, own in holders.items()}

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
    def __init__(self, grammar: Grammar, read: Callable[[str], Words]) -> None:
        """`read` takes a word a line, as the grammar's input is written."""
        self.grammar, self._read, self.entries = grammar, read, grammar.entries
        numbers: dict[Marking, int] = {frozenset(): _UNMARKED}
        distinct_marks = dict.fromkeys(entry.marks for entry in self.entries)
        by_marks = {marks: numbers.setdefault(marking(marks), len(numbers)) for marks in distinct_marks}
        self.marking = np.array([*(by_marks[entry.marks] for entry in self.entries), _UNMARKED])
        self.markings = list(numbers)
        by_tags: dict[tuple[str, ...], int] = {(): _UNTAGGED}
        self.tagging = np.array([*(by_tags.setdefault(entry.tags, len(by_tags)) for entry in self.entries), _UNTAGGED])
        self.taggings = list(by_tags)
        self.has_stems = np.array([*(bool(entry.stems) for entry in self.entries), False])
        self.has_listed = np.array([*(bool(entry.listed) for entry in self.entries), False])
        is_loan = np.array([*(bool(entry.stage) for entry in self.entries), False])
        self.is_irregular = self.has_stems | self.has_listed | is_loan
        self.bears_on_compounds = len(self.markings) > 1 or len(self.taggings) > 1 or bool(self.is_irregular.any())

    def read(self, texts: Iterable[str]) -> Words:
        return self._read("".join(text.replace("\n", " ") + "\n" for text in texts))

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
        return look_up_prints(self.stems)

    @cached_property
    def _unstressed_prints(self) -> Ints:
        return look_up_prints(self.stems, stress=False)

    @cached_property
    def _divided_prints(self) -> Ints:
        return unstarred(self.stems).fingerprints(stress=False)

    @cached_property
    def _analysed(self) -> Mask:
        """The entries whose stems have boundaries, which a word needn't be typed with."""
        return np.array(
            ["+" in entry.stem or (self.grammar.has_cycles and "[" in entry.stem) for entry in self.entries]
        )

    @cached_property
    def _index(self) -> _Index:
        return _Index(self._prints)

    @cached_property
    def _unstressed_index(self) -> _Index:
        return _Index(self._unstressed_prints)

    def strays(self, words: Words, lemmas: Sequence[str | None]) -> list[int]:
        """The words that are given as a listed lemma, and have none of its stems. A blank stands for any stem."""
        stems, unstressed_stems = self._prints.tolist(), self._unstressed_prints.tolist()
        prints = look_up_prints(words).tolist()
        unstressed = look_up_prints(words, stress=False).tolist()

        def is_stem(row: int, entry: int) -> bool:
            return prints[row] in (stems[entry], unstressed_stems[entry]) or unstressed[row] == stems[entry]

        strays = []
        for row in where(~_blank(words)).tolist():
            entries = self.named(lemmas[row] or "")
            if entries and not any(is_stem(row, entry) for entry in entries):
                strays.append(row)
        return strays

    def of_stems(self, words: Words) -> tuple[Ints, Ints]:
        """A word and an entry for each entry that has the word as its stem, and `NO_ENTRY` for a word with none."""
        if not self.entries:
            return np.arange(len(words)), np.full(len(words), NO_ENTRY)
        return self._entries(words, look_up_prints(words), None)

    def homophones(self, words: Words) -> dict[int, list[Entry]]:
        """The entries that have each word as their stem, for the words that have any."""
        word, entry = self.of_stems(words)
        found: dict[int, list[Entry]] = {}
        for row in where(entry != NO_ENTRY).tolist():
            found.setdefault(int(word[row]), []).append(self.entries[entry[row]])
        return found

    def readings(
        self,
        words: Words,
        lemmas: Sequence[str | None] | None,
        cells: Sequence[str | None] | None,
        typed: Mapping[int, Traits],
    ) -> Readings:
        """A word that is `typed` with marks has no entry, but keeps its entry's tags unless it is typed with some."""
        word, entry = np.arange(len(words)), np.full(len(words), NO_ENTRY)
        if self.entries:
            prints = look_up_prints(words)
            word, entry = self._entries(words, prints, lemmas)
        marks = {row: marking(own.marks) for row, own in typed.items() if own.marks is not None}
        own_tags = {row: own.tags for row, own in typed.items() if own.tags is not None}
        if own_tags and self.entries:
            word, entry = self._homonyms_meant(word, entry, own_tags)
        tagging, taggings = _overridden(self.tagging.take(entry), self.taggings, word, own_tags)
        if marks:
            self_marked = marked(len(words), np.array(list(marks))).take(word)
            kept = where(~self_marked | _first_of_each(word * len(taggings) + tagging))
            word, entry, tagging = word[kept], np.where(self_marked, NO_ENTRY, entry)[kept], tagging[kept]
        as_typed = words
        if self.entries:
            words = self._as_stems(words, prints, word, entry)
        numbers, markings = _overridden(self.marking.take(entry), self.markings, word, marks)
        blank = _blank(words) & (entry == NO_ENTRY)
        readings = Readings(words, word, entry, numbers, markings, blank, tagging, taggings)
        if self.has_stems.take(entry).any():
            readings = self._with_stems(readings, cells)
        if readings.words is not as_typed and words.alphabet.star.ever():
            readings.words = starred_like(as_typed.take(word), readings.words, ~_blank(as_typed).take(word))
        return self._with_listed(readings, cells) if self.has_listed.take(entry).any() else readings

    def _homonyms_meant(self, word: Ints, entry: Ints, own_tags: Mapping[int, tuple[str, ...]]) -> tuple[Ints, Ints]:
        """Of a word's entries, those that have the tags that it is typed with, if any do."""
        fits = np.zeros(len(word), bool)
        for row in where(entry != NO_ENTRY).tolist():
            if typed := own_tags.get(int(word[row])):
                fits[row] = {*typed} <= {*self.entries[entry[row]].tags}
        return _preferring(fits, word, entry)

    def _entries(self, words: Words, prints: Ints, lemmas: Sequence[str | None] | None) -> tuple[Ints, Ints]:
        """Each reading's word and entry. A word finds an entry by its lemma, or else by its stem."""
        runs = self._stem_runs(words, prints)
        if lemmas and any(lemmas):
            named = np.array([bool(lemma) for lemma in lemmas])
            runs = runs.replaced(named, self._named_runs(lemmas, prints))
        word, entry = runs.rows()
        return self._divided_alike(words, word, entry) if words.alphabet.tracks_changes else (word, entry)

    def _divided_alike(self, words: Words, word: Ints, entry: Ints) -> tuple[Ints, Ints]:
        """Of a word's entries, those with its very boundaries, if any have them. A @derived rule tells them apart."""
        is_alike = self._divided_prints.take(entry) == unstarred(words).fingerprints(stress=False).take(word)
        return _preferring(is_alike & (entry != NO_ENTRY), word, entry)

    def _stem_runs(self, words: Words, prints: Ints) -> _Runs:
        """Stress counts only if both the word and the stem have it."""
        runs = self._index.find(prints)
        if not words.alphabet.stressed.ever():
            return runs
        unstressed = look_up_prints(words, stress=False)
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
            differ &= self._prints.take(stored) != look_up_prints(words, stress=False).take(typed)
        rows = rows[differ | self._analysed.take(stored)]
        return _replaced(words, word, rows, self.stems, entry.take(rows))

    def _with_stems(self, readings: Readings, cells: Sequence[str | None] | None) -> Readings:
        rows = where(self.has_stems.take(readings.entry))
        columns = (column.take(rows).tolist() for column in (readings.word, readings.entry, readings.tagging))
        stems = {}
        for row, word, entry, tagging in zip(rows.tolist(), *columns, strict=True):
            stem = listed_stem(self.entries[entry], cells[word] if cells else None, readings.taggings[tagging])
            if stem is not None:
                stems[row] = stem
        source, changed = np.arange(len(readings.word)), np.array(list(stems), np.intp)
        words = _replaced(readings.words, source, changed, self.read(stems.values()), np.arange(len(stems)))
        return replace(readings, words=words)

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
        listed_rows |= readings.listed.take(source)
        tagging = readings.tagging.take(source)
        return Readings(words, word, entry, numbers, readings.markings, listed_rows, tagging, readings.taggings)


def listed_stem(entry: Entry, cell: str | None, own_tags: tuple[str, ...] | None = None) -> str | None:
    """The first stem that an entry lists for this cell, if any. `own_tags` take the place of the entry's."""
    own_tags = entry.tags if own_tags is None else own_tags
    return next((stem for stem, conditions in entry.stems if _fits(conditions, cell, own_tags)), None)


@lru_cache(1 << 16)
def _fits(conditions: tuple[str, ...], cell: str | None, own_tags: tuple[str, ...]) -> bool:
    return serves(Scope(tags=conditions), cell, stem_tags=tags_of_stem(own_tags))


def listed_forms(entry: Entry, cell: str | None) -> list[str]:
    """The forms that an entry lists for this cell, or else for every cell."""
    for_cell = [listed.form for listed in entry.listed if listed.cell and cell and tags(listed.cell) == tags(cell)]
    return for_cell or [listed.form for listed in entry.listed if not listed.cell]


def _overridden(numbers: Ints, values: list[T], word: Ints, by_word: Mapping[int, T]) -> tuple[Ints, list[T]]:
    """Each reading's index into some values, and those values, when some words have values of their own."""
    if not by_word:
        return numbers, values
    added = {value: number for number, value in enumerate(dict.fromkeys(by_word.values()), len(values))}
    own = np.zeros(word[-1] + 1, np.intp)  # `values` always has the empty value, so 0 is no added one's number
    own[list(by_word)] = [added[value] for value in by_word.values()]
    return np.where(own.take(word) > 0, own.take(word), numbers), [*values, *added]


def _preferring(fits: Mask, word: Ints, entry: Ints) -> tuple[Ints, Ints]:
    """The readings that fit, and all those of a word that has none that does."""
    kept = fits | ~np.isin(word, word[fits])
    return word[kept], entry[kept]


def _first_of_each(keys: Ints) -> Mask:
    return marked(len(keys), np.unique(keys, return_index=True)[1])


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
    inherited |= np.where(shows_dots, styles.CASES | styles.LENGTH_MARK, 0)
    style[rows] |= mixed.style.take(rows) & inherited.astype(styles.STYLE)
    return Words(words.alphabet, mixed.codes, style)
