"""The words on view, in order, and the cells in which each is derived."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from wugsmith.engine.analysis.cases import Paradigm
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Entry, Grammar
from wugsmith.engine.tags import tags
from wugsmith.workbench.views.mentions import NO_CELL, Expectation, Mention, Word, tested

Origin: TypeAlias = Literal["given", "tested", "lexicon"]

MOST_FORMS = 20_000  # unless it takes more for every word to have one
_SMALL_PARADIGM = 12  # cells. In a larger one, a word that a table puts in some cells has only those


@dataclass(slots=True)
class Row:
    """A word in no cell yet."""

    word: Word
    origin: Origin
    entries: Sequence[Entry]  # those that it stands for
    inflects: bool = False  # it is wanted in the whole paradigm ...
    asked: tuple[str, ...] = ()  # ... and in these cells, whatever the room
    forms: Sequence[Word] = ()  # the word in each cell that it is derived in


class Expected(NamedTuple):
    word: Word
    expectation: Expectation


@dataclass
class WordList:
    paradigm: list[str]
    notes: list[str]
    rows: list[Row] = field(default_factory=list)
    expected: list[Expected] = field(default_factory=list)
    slips: dict[Word, WugsmithError] = field(default_factory=dict)
    cut: list[Row] = field(default_factory=list)  # the rows that had no room for their paradigms

    @cached_property
    def words(self) -> list[Word]:
        return [word for row in self.rows for word in row.forms]

    def left_out(self, cells: Iterable[str]) -> Iterator[Word]:
        """The words that there was no room for in these cells, a row at a time."""
        wanted = set(cells)
        for row in self.cut:
            missing = wanted - {word.cell for word in row.forms}
            yield from (row.word.in_cell(cell) for cell in self.paradigm if cell in missing)


def word_list(engine: Engine, given: Sequence[Mention], cell: str | None, notes: list[str]) -> WordList:
    """The user's words, then those of the tests, and then the rest of the lexicon."""
    paradigm = [cell] if cell else [name for name in Paradigm(engine.grammar).cells if name] or [NO_CELL]
    tests = list(tested(engine))
    listing = _Listing(engine.grammar, [*given, *tests], WordList(paradigm, notes))
    for mention in given:
        listing.add(mention, "given", inflects=_is_stem(mention, paradigm))
    for mention in tests:
        listing.add(mention, "tested", inflects=bool(mention.word.cell) or not mention.word.text)
    listing.add_lexicon()
    _give_cells(listing.words)
    return listing.words


def _is_stem(mention: Mention, paradigm: Sequence[str]) -> bool:
    """Whether a table's word is to be inflected. One that is typed with its affixes, as in `lod+i`, is not."""
    if mention.word.cell:
        return len(paradigm) <= _SMALL_PARADIGM
    return not mention.expectations and "+" not in mention.word.text


class _Listing:
    """Gives each word one row, however it is named."""

    def __init__(self, grammar: Grammar, mentions: Sequence[Mention], words: WordList) -> None:
        self.words = words
        self._rows: dict[Word, Row] = {}
        self._spellings = {tags(cell): cell for cell in words.paradigm}
        self._by_lemma: dict[str, list[Entry]] = {}
        self._by_stem: dict[str, list[Entry]] = {}  # only for the stems that are mentioned
        typed = {_unspaced(mention.word.text) for mention in mentions}
        for entry in grammar.entries:
            self._by_lemma.setdefault(entry.lemma, []).append(entry)
            if (stem := _unspaced(entry.stem)) in typed:
                self._by_stem.setdefault(stem, []).append(entry)

    def add(self, mention: Mention, origin: Origin, inflects: bool) -> None:
        row = self._row(mention.word.in_cell(NO_CELL), origin)
        word = row.word.in_cell(self._spellings.get(tags(mention.word.cell), mention.word.cell))
        row.inflects |= inflects
        if word.cell not in row.asked and (word.cell or mention.expectations or mention.slip or not inflects):
            row.asked += (word.cell,)
        self.words.expected += (Expected(word, expectation) for expectation in mention.expectations)
        if mention.slip:
            row.inflects, self.words.slips[word] = False, mention.slip

    def add_lexicon(self) -> None:
        for lemma, entries in self._by_lemma.items():
            word = Word("", lemma)
            if word not in self._rows:
                self.words.rows.append(Row(word, "lexicon", entries, inflects=True))
            elif self._rows[word].asked == (NO_CELL,):
                self._rows[word].inflects = True

    def _row(self, word: Word, origin: Origin) -> Row:
        entries = self._entries(word)
        is_its_lemma = bool(entries) and entries == self._by_lemma[entries[0].lemma]
        known_as = Word("", entries[0].lemma) if is_its_lemma else word
        if known_as not in self._rows:
            self._rows[known_as] = Row(word, origin, entries)
            self.words.rows.append(self._rows[known_as])
        return self._rows[known_as]

    def _entries(self, word: Word) -> list[Entry]:
        if not word.text:
            return self._by_lemma.get(word.lemma, [])
        return [entry for entry in self._by_stem.get(_unspaced(word.text), ()) if word.lemma in ("", entry.lemma)]


def _unspaced(stem: str) -> str:
    return stem.replace(" ", "")


def _give_cells(words: WordList) -> None:
    """Whole paradigms while there is room. After that a word has the cells that were asked for, or else the first."""
    room = MOST_FORMS - len(words.rows)
    for row in words.rows:
        cells: Iterable[str] = row.asked or words.paradigm[:1]
        if row.inflects and len(words.paradigm) - 1 <= max(room, 0):
            cells = dict.fromkeys([*words.paradigm, *row.asked]) if row.asked else words.paradigm
            room -= len(words.paradigm) - 1
        elif row.inflects:
            words.cut.append(row)
        row.forms = [row.word.in_cell(cell) for cell in cells]
