"""Rows of text from delimited files and Python objects, before anything is known about their columns."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, time
from itertools import chain
from numbers import Integral
from typing import Any, TypeAlias

from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.tables.values import Typed

Row: TypeAlias = tuple[int, list[str]]  # the line on which it starts, and its cells

BLANKS = " \t\n\r\v\f\x1a\xa0\u2002\u2003\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"

# Excel quotes a cell of a TSV file when it must, but other programs leave a quote as it is: X-SAMPA's stress is one.
_QUOTE_FIRST = re.compile(r'(?<![^\t\n])(?:("(?:(?:[^"\t]|"")*+|(?:[^"\n]|"")*+)"(?![^\t\n]))|"[^\t\n]*)')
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
        if "limit" in str(error):
            cause = f"a cell in this row is over {csv.field_size_limit():,} characters long"
            raise WugsmithError(cause, Place(name, line), "Is a closing quote missing?") from None
        hint = 'A cell that starts with " must end with one, and any quote inside it is doubled.'
        raise WugsmithError(
            "a quote in this row is not closed at the end of its cell", Place(name, line), hint
        ) from None


def _quotes_escaped(chunks: Iterable[str]) -> Iterator[str]:
    def escaped(text: str) -> str:
        return _QUOTE_FIRST.sub(lambda cell: cell[1] or '"' + cell[0].replace('"', '""') + '"', text)

    held = ""
    for chunk in chunks:
        text, held = held + chunk, ""
        if '"' in text:
            if cell := _STILL_OPEN.search(text):
                text, held = text[: cell.start()], text[cell.start() :]
                start = text.rfind("\n") + 1
                text, held = text[:start], text[start:] + held
            text = escaped(text)
        yield text
    yield escaped(held)


def object_rows(data: Any) -> tuple[list[str] | None, Iterator[Row]]:
    """The header, if it has one, and the rows of a data frame, a dict of columns, or a list of dicts, rows or words."""
    if hasattr(data, "iloc") and not hasattr(data, "columns"):  # a pandas Series
        data = data.to_frame("stem")
    if hasattr(data, "iloc"):
        frame = data.reset_index() if any(name and name not in data.columns for name in data.index.names) else data
        values = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
        return [str(name) for name in frame.columns], numbered(values, keep_empty=True)
    if isinstance(data, Mapping):
        if any(isinstance(column, str) for column in data.values()):
            return ["stem", "form"], numbered(data.items())
        if len({len(column) for column in data.values()}) > 1:
            raise WugsmithError("the columns are not all of one length")
        return [str(name) for name in data], numbered(zip(*data.values(), strict=True), keep_empty=True)
    if not isinstance(data, Iterable):
        raise WugsmithError(f"{data!r} is not a table", hint="Give a path, a data frame or a list of rows.")
    items = list(data)
    if items and all(isinstance(item, Mapping) for item in items):
        names = list(dict.fromkeys(name for item in items for name in item))
        return [str(name) for name in names], numbered([item.get(name) for name in names] for item in items)
    return None, numbered(item if isinstance(item, list | tuple) else [item] for item in items)


def numbered(rows: Iterable[Iterable[Any]], keep_empty: bool = False) -> Iterator[Row]:
    for line, values in enumerate(rows, 1):
        cells = [cell_text(value) for value in values]
        if keep_empty or any(cells):
            yield line, cells


def cell_text(value: Any) -> str:
    """The text of a value from a workbook or from Python."""
    if value is None or isinstance(value, Typed):
        return value or ""
    if isinstance(value, str):
        text = str(value).strip(BLANKS)
        return Typed.of(text, text) if text[-1:].isdigit() else text
    if isinstance(value, bool):  # a spreadsheet takes the words true and false for these
        return str(value).lower()
    if isinstance(value, float):
        return "" if math.isnan(value) else Typed.of(f"{value:.15g}", float(value))
    if isinstance(value, Integral):
        return Typed.of(str(value), int(value))
    if isinstance(value, datetime) and value.time() == time.min:  # a spreadsheet's date has a time too
        return value.date().isoformat()
    return str(value).strip(BLANKS)
