"""From a word as typed to each of its readings: a cell, its marks and tags, and an underlying form."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, pairwise, product
from typing import NamedTuple

from wugsmith.dsl.export.foma import compounds
from wugsmith.dsl.export.foma.regex import sequence, symbol, union
from wugsmith.dsl.export.foma.symbols import Symbols, texts_of
from wugsmith.engine.batch.codes import MORPHEME
from wugsmith.engine.grammar import Entry, Grammar, Mark
from wugsmith.engine.lexicon import Marking, listed_forms, listed_stem, marking
from wugsmith.engine.tags import tags_of_stem
from wugsmith.engine.traits import Traits

LISTED = '"<listed>"'  # in place of marks, on a form that no rule touches
_NO_CELL, NO_MARKS = '"<no cell>"', '"<no marks>"'

_LOOK_UP = """\
# A word is each entry with its segments. Failing that, stress counts only if both have it.
define Entries(Relation, Kept, Replaced) [Cell 0:Marks ?*]
  .o. [[[Cell Marks Relation] .o. Kept].u | [[Cell Marks Relation] .o. Replaced]];
define Alike(Kept, Replaced) Entries([Key .o. Key.i], Kept, Replaced);
define StressLeftOff(Kept, Replaced) [Cell 0:Marks [Key .o. [Key .o. Unstress].i]] .o. [Kept | Replaced];
define StressAdded(Kept, Replaced) Entries([Key .o. Unstress .o. Key.i], Kept, Replaced);"""
_LIKENESSES = ("Alike", "StressLeftOff", "StressAdded")  # of a word to a stem, the closest first


class Brackets(NamedTuple):
    """What a stem's own marks and tags come to."""

    marking: Marking
    tags: frozenset[str]

    @classmethod
    def of(cls, stem: Entry | Traits) -> "Brackets":
        return cls(marking(stem.marks or ()), tags_of_stem(stem.tags or ()))


class Readings:
    def __init__(self, symbols: Symbols, cells: Sequence[str | None]) -> None:
        self.symbols, self.grammar = symbols, symbols.engine.grammar
        self._words = _as_symbols(symbols, list(dict.fromkeys(texts_of(self.grammar.entries))))
        self.cells = {cell: symbol(f"@{cell}") if cell else _NO_CELL for cell in cells}
        self.brackets = {Brackets.of(Traits()): NO_MARKS}
        # Marks alone would keep an entry's tags, and finding those takes a copy of the lexicon for each mark.
        untagged = () if any(entry.tags for entry in self.grammar.entries) else None
        for marks, own_tags in product(_mark_lists(self.grammar), _tag_lists(self.grammar)):
            traits = Traits(marks or None, own_tags or untagged)
            self.brackets.setdefault(Brackets.of(traits), symbol(str(traits)))

    def tags(self) -> Iterator[str]:
        yield f"define Cell {union(self.cells.values())};"
        yield f"define Marks {union([*self.brackets.values(), LISTED])};"

    def definitions(self) -> Iterator[str]:
        """Define `Read`. As for `apply`, brackets follow the word. So does the cell, unless there is only one."""
        symbols = self.symbols
        yield f'define Typed [{symbols.any_of(filter(symbols.typable, symbols.segments))}+] / "+";'
        several = len(self.cells) > 1
        cells = union(f"0:{tag} ?* {tag}:0" if cell and several else f"0:{tag} ?*" for cell, tag in self.cells.items())
        if has_entries := bool(self.grammar.entries):
            yield from self._keys()
            yield _LOOK_UP
            yield from self._look_ups()
        else:
            yield f"define Readings Cell 0:{NO_MARKS} Typed;"
        with_no_entry = (tag for own, tag in self.brackets.items() if own.marking or (own.tags and not has_entries))
        marked = union(f"0:{tag} Typed {tag}:0" for tag in with_no_entry)
        yield f"define Read {cells} .o. [Readings | Cell {marked}]"
        yield '  .o. ["+" -> 0 || _ "+"] .o. [Cell Marks 0:"<start>" ?* 0:"<end>"];'

    def _look_ups(self) -> Iterator[str]:
        """Define `Readings`, for the words that are typed with no marks.

        Typed tags take the place of an entry's. Of homonyms, they pick those that have them, if any do.
        """
        entries = self.grammar.entries
        yield from self._entries("Every", entries)
        yield from self._novel_words()
        yield f"define Readings {_look_up(['Every'], NO_MARKS, 'Novel')};"
        for own_tags in filter(None, _tag_lists(self.grammar)):
            tag = self.brackets[Brackets.of(Traits(tags=own_tags))]
            meant = [entry for entry in entries if {*own_tags} <= {*entry.tags}]
            for name, some in (("Meant", meant), ("Every", entries)):
                yield from self._entries(name, [replace(entry, tags=own_tags) for entry in some])
            yield f"define Readings Readings | {_look_up(['Meant', 'Every'], tag, '[Cell Typed]')} {tag}:0;"

    def _novel_words(self) -> Iterator[str]:
        """Define `Novel`: the words, each after its cell, that are plain stems if they are no entries."""
        if not compounds.caveat(self.grammar):
            yield "define Novel Cell Typed;"
            return
        entries = self.grammar.entries
        members = union(self._words[entry.stem] for entry in entries if compounds.has_traits(entry))
        left_out = [f"Cell WithMember({members})"]
        for cell, tag in self.cells.items():
            if heads := [self._words[entry.stem] for entry in entries if compounds.is_listed_in(entry, cell)]:
                left_out.append(f"{tag} WithHead({union(heads)})")
        yield compounds.DEFINITIONS
        yield f"define Novel [Cell Typed] - {union(left_out)};"

    def _entries(self, name: str, entries: Sequence[Entry]) -> Iterator[str]:
        """`…Kept` has the entries that a word stands for as typed; `…Replaced`, those with boundaries or lists."""
        kept: dict[str, list[str]] = {}
        replaced = []
        for entry in entries:
            stem, marks = self._words[entry.stem], self.brackets[Brackets.of(entry)]
            for cell, tag in self.cells.items() if entry.listed or entry.stems else [(None, "Cell")]:
                if forms := listed_forms(entry, cell):
                    listed = union(self._words[form] for form in forms)
                    replaced.append(f"{tag} [[{marks} {stem}] .x. [{LISTED} {listed}]]")
                elif (other := listed_stem(entry, cell)) is not None:
                    replaced.append(f"{tag} {marks} [[{stem}] .x. [{self._words[other]}]]")
                elif "+" in entry.stem:
                    replaced.append(f"{tag} {marks} {stem}")
                else:
                    kept.setdefault(f"{tag} {marks}", []).append(stem)
        yield f"define {name}Kept {union(f'{tags} {union(stems)}' for tags, stems in kept.items())};"
        yield f"define {name}Replaced {union(replaced)};"

    def _keys(self) -> Iterator[str]:
        """`Key` gives every spelling of a segment as the first one, and `Unstress` takes its stress off."""
        symbols, inventory = self.symbols, self.symbols.inventory
        first = {inventory.identity(segment): segment for segment in reversed(symbols.segments)}
        same = {segment: first[inventory.identity(segment)] for segment in symbols.segments}
        bare = {
            segment: first.get(inventory.identity(symbols.stressed(segment, "")), segment)
            for segment in symbols.segments
        }
        yield f'define Key [{self._mapping(same)} | "+":0]*;'
        yield f"define Unstress [{self._mapping(bare)}]*;"

    def _mapping(self, images: dict[str, str]) -> str:
        moved = {old: new for old, new in images.items() if old != new}
        pairs = union(f"{self.symbols.symbol(old)}:{self.symbols.symbol(new)}" for old, new in moved.items())
        return f"[{pairs} .P. Segment]" if moved else "Segment"


def _as_symbols(symbols: Symbols, texts: list[str]) -> dict[str, str]:
    """Each text as a sequence of foma's symbols, with its `+`s."""
    words, symbol_of = symbols.engine.read(texts), cache(symbols.symbol)
    gaps = ['"+"' if code & MORPHEME else "" for code in words.codes.tolist()]
    rows = zip(texts, symbols.engine.segments(words, as_typed=True), pairwise(words.edges.tolist()), strict=True)
    return {
        text: sequence(chain.from_iterable(zip(gaps[start + 1 : end + 1], [*map(symbol_of, word), ""], strict=True)))
        for text, word, (start, end) in rows
    }


def _look_up(lexicons: list[str], unlisted: str, novel: str) -> str:
    """A word as its closest entries, in the first lexicon that has any; or a `novel` one with these brackets."""
    tries = [f"{likeness}({name}Kept, {name}Replaced)" for likeness in _LIKENESSES for name in lexicons]
    return f"[[Cell Typed] .o. [{' .P. '.join(tries)} .P. [{novel} .o. [Cell 0:{unlisted} ?*]]]]"


def _mark_lists(grammar: Grammar) -> list[tuple[Mark, ...]]:
    """None, those of the entries and the tests, and each rule's mark alone; as they would be typed."""
    lists = [(), *(entry.marks for entry in grammar.entries), *(test.marks for test in grammar.tests)]
    lists += [(Mark(rule.mark),) for rule in grammar.rules if rule.mark]
    holding = (dict.fromkeys(Mark(mark.name, mark.plus) for mark in marks if mark.holds) for marks in lists)
    return list(dict.fromkeys(map(tuple, holding)))


def _tag_lists(grammar: Grammar) -> list[tuple[str, ...]]:
    """None, and those of the entries and the tests."""
    return list(dict.fromkeys([(), *(entry.tags for entry in grammar.entries), *(test.tags for test in grammar.tests)]))
