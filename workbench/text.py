"""An editor's text, and the two ways to count in it.

The protocol ends a line only at LF, CR or CRLF, and counts columns in the units that the editor chose. The reader of
grammars also ends one at U+2028, and counts composed characters, less the invisible ones.
"""

import re
import unicodedata
from bisect import bisect_right
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec

from wugsmith.engine.sounds.symbols import INVISIBLE

_PROTOCOL_LINE_END = re.compile("\r\n?|\n")
_LINE_SEPARATOR = "\u2028"
_UNSEEN = dict.fromkeys(map(ord, INVISIBLE))


def as_read(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_UNSEEN))


class Line(NamedTuple):
    """A line as the reader divides the text."""

    start: tuple[int, int]  # the protocol's line and column
    typed: str
    read: str

    def typed_column(self, column: int) -> int:
        if self.typed == self.read:
            return column
        ends = range(len(self.typed) + 1)
        return bisect_right(ends, column, key=lambda end: len(as_read(self.typed[:end]))) - 1


def split_lines(text: str, codec: PositionCodec) -> list[Line]:
    lines = []
    for number, whole in enumerate(_PROTOCOL_LINE_END.split(text)):
        *broken, last = whole.split(_LINE_SEPARATOR)
        column = 0
        for typed in broken:
            lines.append(Line((number, column), typed, as_read(typed)))
            column += codec.client_num_units(typed + _LINE_SEPARATOR)
        lines.append(Line((number, column), last, as_read(last)))
    return lines


def characters_in(line: str, units: int, codec: PositionCodec) -> int:
    """How many of a line's characters lie within so many of the editor's units."""
    return bisect_right(range(len(line) + 1), units, key=lambda end: codec.client_num_units(line[:end])) - 1


def edited(text: str, span: types.Range, new: str, codec: PositionCodec) -> str:
    """The text with `new` in place of `span`. A position past the end of a line or of the text is that end."""
    lines = _PROTOCOL_LINE_END.split(text)
    starts = [0, *(end.end() for end in _PROTOCOL_LINE_END.finditer(text))]

    def offset(position: types.Position) -> int:
        if position.line >= len(lines):
            return len(text)
        return starts[position.line] + characters_in(lines[position.line], position.character, codec)

    return text[: offset(span.start)] + new + text[offset(span.end) :]
