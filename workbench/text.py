"""An editor's text, and the two ways to count in it.

An editor ends a line only at LF, CR or CRLF, and counts columns in the code units of some encoding. The reader of
grammars also ends one at U+2028, and counts composed characters, less the invisible ones.
"""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from enum import Enum
from typing import assert_never

from wugsmith.engine.sounds.symbols import INVISIBLE

_EDITOR_LINE_END = re.compile("\r\n?|\n")
_LINE_SEPARATOR = "\u2028"
_WITHOUT_INVISIBLES = dict.fromkeys(map(ord, INVISIBLE))


class Units(Enum):
    """What an editor counts columns in. JavaScript's strings, and so most editors, count in UTF-16."""

    UTF8 = "utf-8"
    UTF16 = "utf-16"
    UTF32 = "utf-32"

    def length(self, text: str) -> int:
        match self:
            case Units.UTF8:
                return len(text.encode("utf-8", "surrogatepass"))
            case Units.UTF16:
                return len(text.encode("utf-16-le", "surrogatepass")) // 2
            case Units.UTF32:
                return len(text)
            case _:
                assert_never(self)

    def characters_within(self, text: str, length: int) -> int:
        """How many of a text's characters lie within its first `length` units."""
        return bisect_right(range(len(text) + 1), length, key=lambda end: self.length(text[:end])) - 1


@dataclass(frozen=True, order=True)
class Position:
    """A place as the editor counts, from 0."""

    line: int
    character: int


@dataclass(frozen=True)
class Span:
    start: Position
    end: Position


@dataclass(frozen=True)
class Edit:
    """New text in place of a span."""

    span: Span
    text: str


@dataclass(frozen=True)
class Line:
    """A line as the reader divides the text."""

    start: Position
    typed: str
    read: str

    def typed_column(self, column: int) -> int:
        """Where a column of the line as it is read lies in the line as it was typed."""
        if self.typed == self.read:
            return column
        ends = range(len(self.typed) + 1)
        return bisect_right(ends, column, key=lambda end: len(as_read(self.typed[:end]))) - 1


def as_read(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_WITHOUT_INVISIBLES))


def split_lines(text: str, units: Units) -> list[Line]:
    lines = []
    for number, editor_line in enumerate(_EDITOR_LINE_END.split(text)):
        character = 0
        for typed in editor_line.split(_LINE_SEPARATOR):
            lines.append(Line(Position(number, character), typed, as_read(typed)))
            character += units.length(typed + _LINE_SEPARATOR)
    return lines


def edited(text: str, edit: Edit, units: Units) -> str:
    """The text after an edit. A position past the end of a line or of the text is that end."""
    lines = _EDITOR_LINE_END.split(text)
    starts = [0, *(line_end.end() for line_end in _EDITOR_LINE_END.finditer(text))]

    def offset(position: Position) -> int:
        if position.line >= len(lines):
            return len(text)
        return starts[position.line] + units.characters_within(lines[position.line], position.character)

    return text[: offset(edit.span.start)] + edit.text + text[offset(edit.span.end) :]
