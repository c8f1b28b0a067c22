"""Rows of text from delimited files, before anything is known about their columns."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeAlias

from wugsmith.engine.errors import Place, WugsmithError

# The line on which a row starts, and its cells. A plain tuple, since a table may have millions.
Row: TypeAlias = tuple[int, list[str]]

BLANKS = " \t\n\r\v\f\x1a\xa0\u2002\u2003\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"

# Excel quotes a cell of a TSV file when it must, but other programs leave a quote as it is: X-SAMPA's stress is one.
_QUOTE_FIRST = re.compile(r'(?<![^\t\n])(?:(?P<quoted>"(?:(?:[^"\t]|"")*+|(?:[^"\n]|"")*+)"(?![^\t\n]))|"[^\t\n]*)')
_STILL_OPEN = re.compile(r'(?<![^\t\n])"(?:[^"\t]|""){0,10000}+\Z')


def delimited_rows(chunks: Iterable[str], delimiter: str, name: str) -> Iterator[Row]:
    """The rows that aren't empty. Quoting is that of RFC 4180."""
    lines = chain.from_iterable(map(io.StringIO, _quotes_escaped(chunks) if delimiter == "\t" else chunks))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            cells = [cell.strip(BLANKS) for cell in cells]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):  # csv has one kind of error, and no fields
            cause = f"a cell in this row is over {csv.field_size_limit():,} characters long"
            raise WugsmithError(cause, Place(name, line), "Is a closing quote missing?") from None
        hint = 'A cell that starts with " must end with one, and any quote inside it is doubled.'
        raise WugsmithError(
            "a quote in this row is not closed at the end of its cell", Place(name, line), hint
        ) from None


def _quotes_escaped(chunks: Iterable[str]) -> Iterator[str]:
    """TSV in which every cell that starts with a quote is properly quoted."""
    held = ""  # from the start of a row whose quote may be closed in the next chunk
    for chunk in chunks:
        text, held = held + chunk, ""
        if '"' in text:
            if open_cell := _STILL_OPEN.search(text):
                row_start = text.rfind("\n", 0, open_cell.start()) + 1
                text, held = text[:row_start], text[row_start:]
            text = _QUOTE_FIRST.sub(_properly_quoted, text)
        yield text
    yield _QUOTE_FIRST.sub(_properly_quoted, held)


def _properly_quoted(cell: re.Match[str]) -> str:
    return cell["quoted"] or quoted_cell(cell[0])


def quoted_cell(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def filled(cells: Iterable[str]) -> int:
    """The number of cells that hold something."""
    return sum(map(bool, cells))


def cell_at(cells: Sequence[str], index: int) -> str:
    """A short row is taken to end in empty cells."""
    return cells[index] if index < len(cells) else ""


def cell_start(cells: Sequence[str], index: int) -> int:
    """The column in which a cell starts, with one delimiter after each cell before it."""
    return 1 + sum(map(len, cells[:index])) + index


def width(cells: Sequence[str]) -> int:
    """The number of cells, less the padding at the end."""
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)
