"""One version of a `.rules` file as an editor holds it: its grammar, its tokens and its positions."""

import os
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from lsprotocol import types
from pygls.workspace import PositionCodec

from wugsmith.dsl.locating import locate
from wugsmith.dsl.reader import read_leniently
from wugsmith.dsl.tokens import Token, declared_classes, tokens
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.workbench.text import Line, as_read, characters_in, split_lines


@dataclass(frozen=True)
class Document:
    """Lines and columns are the reader's. Only `cursor` and `range` know the editor's."""

    uri: str
    path: str
    text: str
    codec: PositionCodec
    open: Callable[[str], "Document"]  # another file by its path, with any unsaved changes

    @cached_property
    def file(self) -> str:
        """The path that is the same through any link."""
        return os.path.realpath(self.path)

    @cached_property
    def layout(self) -> list[Line]:
        return split_lines(self.text, self.codec)

    @cached_property
    def lines(self) -> list[str]:
        return [line.read for line in self.layout]

    @cached_property
    def reading(self) -> tuple[Grammar, list[WugsmithError]]:
        return read_leniently("\n".join(self.lines), self.path)

    @property
    def grammar(self) -> Grammar:
        """The grammar of the lines that are right."""
        return self.reading[0]

    @property
    def engine(self) -> Engine:
        return Engine.of(self.grammar)

    @cached_property
    def includes(self) -> dict[int, "Document"]:
        """The file that each `include` line names, if it can be read."""
        found = {}
        for number, line in enumerate(self.lines):
            for token in tokens(line) if "include" in line else ():
                try:
                    if token.kind == "path":
                        found[number] = self.open(locate(token.name, os.path.dirname(self.path) or "."))
                except WugsmithError:
                    continue
        return found

    @cached_property
    def family(self) -> list["Document"]:
        """This file, and every file that it includes."""
        family = [self]
        for member in family:
            for included in member.includes.values():
                if all(included.file != other.file for other in family):
                    family.append(included)
        return family

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return declared_classes("\n".join(line for member in self.family for line in member.lines if "class" in line))

    def cursor(self, position: types.Position) -> tuple[int, int]:
        """The line and the column at an editor's position."""
        number = bisect_right(self.layout, (position.line, position.character), key=lambda line: line.start) - 1
        (row, units), typed, read = self.layout[number]
        if position.line > row:  # past the end of the text
            return number, len(read)
        return number, len(as_read(typed[: characters_in(typed, position.character - units, self.codec)]))

    def tokens_at(self, number: int, column: int) -> Iterator[Token]:
        """The tokens under the cursor, the innermost first, and then any that end just before it."""
        line = tokens(self.lines[number], self.classes)[::-1]
        yield from (token for token in line if token.start <= column < token.end)
        yield from (token for token in line if token.end == column)

    def range(self, number: int, start: int, end: int) -> types.Range:
        return types.Range(self._position(number, start), self._position(number, end))

    def _position(self, number: int, column: int) -> types.Position:
        line = self.layout[number]
        row, units = line.start
        return types.Position(row, units + self.codec.client_num_units(line.typed[: line.typed_column(column)]))
