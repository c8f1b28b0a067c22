"""What differs between two grammars, and what that does to the words."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wugsmith.dsl.printer import Printer
from wugsmith.engine.grammar import Block, ClassDeclaration, Entry, Grammar, Rule, Statement
from wugsmith.tables.results import Results


@dataclass(frozen=True, repr=False)
class Diff:
    """The lines that differ, and the words whose output does. It is true if there are any of either."""

    changes: Results  # change, what, old, new
    words: Results  # word, cell, old, new, responsible
    notes: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.changes or self.words)

    def __repr__(self) -> str:
        lines = []
        for change, what, old, new in self.changes.rows:
            sides = [f"  {sign} {text}" for sign, text in (("-", old), ("+", new)) if text]
            lines += [f"{change} {what}: now {new}"] if change == "moved" else [f"{change} {what}", *sides]
        words = self.words
        if not any(words["cell"]):
            words = Results([*words.header[:1], *words.header[2:]], [[row[0], *row[2:]] for row in words.rows])
        if self:
            lines += [""] * bool(lines) + [self._summary(), *(words.aligned() if words else ())]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from wugsmith.tables.results import tables_html

        return tables_html(self.changes, [self._summary().rstrip(":"), *self.notes], {"words": self.words})

    def _summary(self) -> str:
        count = len(self.words)
        return f"{count:,} outputs change:" if count > 1 else "1 output changes:" if count else "No output changes."


def load_as(path: str, original: str) -> Grammar:
    """A copy of a grammar file, such as git makes, with its includes looked for beside the original."""
    from wugsmith.dsl.reader import read_grammar
    from wugsmith.tables.files import read_text

    return read_grammar("" if path in (os.devnull, "/dev/null") else read_text(path), original)


def _what(line: Statement | None, printer: Printer) -> str:
    match line:
        case Rule():
            return f"rule {line.name or printer.rule(line)}"
        case Entry():
            return f"entry {line.lemma}"
        case Block() | ClassDeclaration():
            return f"{'block' if isinstance(line, Block) else 'class'} {line.name}".strip()
    return printer.statement(line).split()[0] if line else ""


def _line(line: Statement | None, printer: Printer) -> str | None:
    """A statement without its comment and its padding."""
    return re.sub(r"  +", " ", printer.statement(replace(line, comment=""))) if line else None
