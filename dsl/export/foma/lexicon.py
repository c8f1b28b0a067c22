"""From a word as typed to each of its readings: a cell, a marking and an underlying form."""

from collections.abc import Iterator, Sequence

from wugsmith.dsl.export.foma.regex import sequence, symbol, union
from wugsmith.dsl.export.foma.symbols import Symbols
from wugsmith.engine.batch.codes import MORPHEME
from wugsmith.engine.grammar import Block, Grammar, Mark, Rule
from wugsmith.engine.lexicon import Marking, listed_forms, marking
from wugsmith.engine.tags import serves
from wugsmith.engine.wording import sign

LISTED = '"<listed>"'  # in place of marks, on a form that no rule touches
_NO_CELL, _NO_MARKS = '"<no cell>"', '"<no marks>"'

_LOOK_UP = """\
# A word is each entry with its segments. Failing that, stress counts only if both have it.
define Like(Relation) Cell Marks Relation;
define Entries(Relation) [Cell 0:Marks ?*] .o. [[Like(Relation) .o. Kept].u | [Like(Relation) .o. Replaced]];
define LookUp Entries([Key .o. Key.i])
  .P. [[Cell 0:Marks [Key .o. [Key .o. Unstress].i]] .o. [Kept | Replaced]]
  .P. Entries([Key .o. Unstress .o. Key.i])
  .P. [Cell 0:"<no marks>" [Segment | "+"]*];"""


class Readings:
    def __init__(self, symbols: Symbols, cells: Sequence[str | None]) -> None:
        self.symbols, self.grammar = symbols, symbols.engine.grammar
        self.cells = {cell: symbol(f"@{cell}") if cell else _NO_CELL for cell in cells}
        self.markings: dict[Marking, str] = {frozenset(): _NO_MARKS}
        for marks in _mark_lists(self.grammar):
            self.markings.setdefault(marking(marks), _marks_tag(marks))

    def tags(self) -> Iterator[str]:
        yield f"define Cell {union(self.cells.values())};"
        yield f"define Marks {union([*self.markings.values(), LISTED])};"

    def licence(self, block: Block, rule: Rule) -> str | None:
        """The words that a rule may apply to; None if there are none."""
        cut, scopes = self.grammar.has_cut_tags, (block.scope, rule.scope)
        cells = [tag for cell, tag in self.cells.items() if all(serves(scope, cell, cut) for scope in scopes)]
        marks = [
            tag
            for held, tag in self.markings.items()
            if (rule.name, False) not in held and (not rule.mark or (rule.mark, True) in held)
        ]
        if not cells or not marks:
            return None
        licensed_cells = "Cell" if len(cells) == len(self.cells) else union(cells)
        licensed_marks = f"[Marks - {LISTED}]" if len(marks) == len(self.markings) else union(marks)
        return f"[{licensed_cells} {licensed_marks} ?*]"

    def definitions(self) -> Iterator[str]:
        """Define `Read`. As for `apply`, marks follow the word. So does the cell, unless there is only one."""
        symbols = self.symbols
        yield f'define Typed [{symbols.any_of(filter(symbols.typable, symbols.segments))}+] / "+";'
        several = len(self.cells) > 1
        cells = union(f"0:{tag} ?* {tag}:0" if cell and several else f"0:{tag} ?*" for cell, tag in self.cells.items())
        marked = union(f"0:{tag} Typed {tag}:0" for held, tag in self.markings.items() if held)
        if self.grammar.entries:
            yield from self._entries()
            yield from self._keys()
            yield _LOOK_UP
        else:
            yield f"define LookUp Cell 0:{_NO_MARKS} ?*;"
        yield (
            f"define Read {cells} .o. [[[Cell Typed] .o. LookUp] | Cell {marked}]\n"
            '  .o. ["+" -> 0 || _ "+"] .o. [Cell Marks 0:"<start>" ?* 0:"<end>"];'
        )

    def _entries(self) -> Iterator[str]:
        """`Kept` has the entries that a word stands for as typed; `Replaced`, those with boundaries or listed forms."""
        kept: dict[str, list[str]] = {}
        replaced = []
        for entry in self.grammar.entries:
            stem, marks = self._word(entry.stem), self.markings[marking(entry.marks)]
            for cell, tag in self.cells.items() if entry.listed else [(None, "Cell")]:
                if forms := listed_forms(entry, cell):
                    replaced.append(f"{tag} [[{marks} {stem}] .x. [{LISTED} {union(map(self._word, forms))}]]")
                elif "+" in entry.stem:
                    replaced.append(f"{tag} {marks} {stem}")
                else:
                    kept.setdefault(f"{tag} {marks}", []).append(stem)
        yield f"define Kept {union(f'{tags} {union(stems)}' for tags, stems in kept.items())};"
        yield f"define Replaced {union(replaced)};"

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

    def _word(self, text: str) -> str:
        engine = self.symbols.engine
        words = engine.read([text])
        segments = [self.symbols.symbol(segment) for segment in engine.segments(words, as_typed=True)[0]]
        gaps = ['"+"' if code & MORPHEME else "" for code in words.codes[1:].tolist()]
        return sequence(part for pair in zip(gaps, [*segments, ""], strict=True) for part in pair)


def _mark_lists(grammar: Grammar) -> Iterator[tuple[Mark, ...]]:
    """Those of the entries and the tests, and each rule's mark alone."""
    yield from (entry.marks for entry in grammar.entries)
    yield from (test.marks for test in grammar.tests)
    yield from ((Mark(rule.mark),) for rule in grammar.rules if rule.mark)


def _marks_tag(marks: tuple[Mark, ...]) -> str:
    held = marking(marks)
    terms = dict.fromkeys(sign(mark.plus) + mark.name for mark in marks if (mark.name, mark.plus) in held)
    return symbol(f"[{', '.join(terms)}]")
