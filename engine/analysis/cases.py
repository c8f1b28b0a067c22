"""The words that an analysis derives: entries in cells, test words, and the user's own."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple, TypeVar

from wugsmith.engine.grammar import Block, Cells, Entry, Grammar, Mark, Rule, Scope
from wugsmith.engine.lexicon import marking
from wugsmith.engine.tags import serves, split_tags, tags
from wugsmith.engine.typed import typed_word

T = TypeVar("T")


class Case(NamedTuple):
    """A word to derive. With `marks` it is a stem that has just those; otherwise it is its entries."""

    stem: str
    lemma: str | None = None
    cell: str | None = None
    marks: tuple[Mark, ...] | None = None

    @classmethod
    def typed(cls, text: str, lemma: str | None = None, cell: str | None = None) -> "Case":
        stem, marks = typed_word(text)
        return cls(stem, lemma, cell, marks)

    @property
    def word(self) -> str:
        """The lemma, or else the stem as `apply` takes it."""
        return self.lemma or self.stem + (written(self.marks) if self.marks else "")

    def __str__(self) -> str:
        return f"{self.word} ({self.cell})" if self.cell else self.word


def written(marks: Iterable[Mark]) -> str:
    return f"[{', '.join('-+'[mark.plus] + mark.name for mark in marks)}]"


class Paradigm:
    """A grammar's cells. Without a `cells` line, they are the named ones and the least that each `@tags=` asks for."""

    def __init__(self, *grammars: Grammar) -> None:
        names: list[str | None] = []
        self.guessed = False
        for grammar in grammars:
            scoped: list[Block | Rule] = [] if grammar.every(Cells) else [*grammar.every(Block), *grammar.rules]
            conditions = dict.fromkeys(condition for one in scoped for condition in one.scope.tags)
            least = [";".join(tag for tag in split_tags(one) if not tag.startswith("!")) for one in conditions]
            names += [*([] if conditions or grammar.every(Cells) else [None]), *grammar.cells, *least]
            self.guessed |= bool(conditions)
        self.cells = [name or None for name in {tags(name or ""): name for name in reversed(names)}.values()][::-1]
        cut = any(grammar.has_cut_tags for grammar in grammars)
        self._served = cache(lambda scope: {cell for cell in self.cells if serves(scope, cell, cut)})

    def served(self, block: Block, rule: Rule) -> list[str | None]:
        both = self._served(block.scope) & self._served(rule.scope)
        return [cell for cell in self.cells if cell in both]


def implies(narrow: Scope, wide: Scope, cut: bool) -> bool:
    """Whether `wide` serves every cell that `narrow` does. `cut` is their grammar's `has_cut_tags`."""
    if narrow.cells:
        return all(serves(wide, cell, cut) for cell in narrow.cells if serves(narrow, cell, cut))
    asked = [set(split_tags(one)) for one in wide.tags]
    within = (any(one <= set(split_tags(condition)) for one in asked) for condition in narrow.tags or ("",))
    return not wide.cells and (not wide.tags or all(within))


def carriers(grammar: Grammar) -> dict[tuple[str, bool], list[Entry]]:
    """The entries that have each mark."""
    found: dict[tuple[str, bool], list[Entry]] = {}
    for entry in grammar.entries:
        for mark in marking(entry.marks) if entry.marks else ():
            found.setdefault(mark, []).append(entry)
    return found


def entry_words(entries: Iterable[Entry]) -> list[Case]:
    """Doublets with one stem are one word."""
    return list(dict.fromkeys(Case(entry.stem, entry.lemma) for entry in entries))


def tested_words(grammar: Grammar) -> list[Case]:
    return [Case(test.word, None, test.cell, test.marks or None) for test in grammar.tests if test.word]


def tested_cases(grammar: Grammar) -> list[Case]:
    """What the `test` lines derive, those that name a lemma too."""
    cells: dict[str, list[str | None]] = {}
    for test in grammar.tests:
        if test.lemma:
            cells.setdefault(test.lemma, []).append(test.cell)
    named = (Case(entry.stem, entry.lemma, cell) for entry in grammar.entries for cell in cells.get(entry.lemma, ()))
    return list(dict.fromkeys([*tested_words(grammar), *named]))


def in_cells(words: Sequence[Case], cells: Sequence[str | None]) -> Iterator[Case]:
    """Each word that has no cell yet, in each cell. Every word comes once before any comes twice."""
    for turn in range(len(cells)):
        for index, (stem, lemma, cell, marks) in enumerate(words):
            if not (cell and turn):
                yield Case(stem, lemma, cell or cells[(index + turn) % len(cells)], marks)


def budget(grammar: Grammar) -> int:
    """How many derivations an analysis makes, unless the user asks for all: the more rules, the fewer."""
    return min(max(30_000 // max(len(grammar.rules), 1), 5), 200) * 1000


def at_most(items: Iterable[T], most: int | None) -> tuple[list[T], bool]:
    """The first items, and whether they are all."""
    taken = list(islice(items, most and most + 1))
    return taken[:most], most is None or len(taken) <= most
