"""Write results as TSV, CSV, aligned text or a workbook."""

import csv
import io
import math
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import BinaryIO, assert_never, cast

from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.files import BYTE_ORDER_MARK, FilePath
from wugsmith.tables.formats import Format, TextFormat
from wugsmith.tables.results import Results, Value, shown
from wugsmith.tables.rows import quoted_cell

# Excel's limits
_SHEET_ROWS = 1_048_576
_SHEET_COLUMNS = 16_384
_SHEET_CELL = 32_767  # characters
_SHEET_INTEGER = 10**15  # from here on it loses digits

_FORMATS: dict[str, Format] = {".xlsx": "xlsx", ".csv": "csv"}
_NEEDS_QUOTES = re.compile(r'[\t\n\r]|\A"')


def format_of(path: FilePath) -> Format:
    suffix = os.path.splitext(path)[1].lower()
    return _FORMATS.get(suffix, "tsv")


def write_batches(file: BinaryIO, batches: Iterable[Results], format: Format) -> None:
    """Write batches that share a header to an open file."""
    if format == "xlsx":
        _write_workbook(file, batches)
        return
    if format == "csv":
        file.write(BYTE_ORDER_MARK.encode())  # without it Excel garbles IPA
    file.writelines(text.encode() for text in table_text(batches, format))


def table_text(batches: Iterable[Results], format: TextFormat, headed: bool = True) -> Iterator[str]:
    """The text of each batch; the first with the header, if `headed`."""
    for number, batch in enumerate(batches):
        with_header = headed and number == 0
        match format:
            case "table":
                lines = batch.aligned() if with_header else batch.aligned()[1:]
                yield "".join(f"{line}\n" for line in lines)
            case "tsv":
                yield _tsv(_text_rows(batch, with_header))
            case "csv":
                yield _csv(_text_rows(batch, with_header))
            case _:
                assert_never(format)


def _text_rows(batch: Results, with_header: bool) -> Sequence[Sequence[str]]:
    rows = [batch.header, *batch.rows] if with_header else batch.rows
    if set(map(type, chain.from_iterable(rows))) <= {str}:  # the usual case, and far quicker
        return cast(Sequence[Sequence[str]], rows)
    return [list(map(shown, row)) for row in rows]


def _tsv(rows: Sequence[Sequence[str]]) -> str:
    everything = "".join(chain.from_iterable(rows))
    if any(mark in everything for mark in '\t\n\r"'):
        rows = [[quoted_cell(cell) if _NEEDS_QUOTES.search(cell) else cell for cell in row] for row in rows]
    return "\n".join([*map("\t".join, rows), ""])


def _csv(rows: Sequence[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _write_workbook(file: BinaryIO, batches: Iterable[Results]) -> None:
    from xlsxwriter import Workbook

    packed = io.BytesIO()
    book = Workbook(packed, {"in_memory": True})
    sheet = book.add_worksheet()
    as_text, bold = book.add_format({"num_format": "@"}), book.add_format({"num_format": "@", "bold": True})

    results = _joined(batches)
    for line, row in enumerate([results.header, *results.typed_rows()]):
        for column, value in enumerate(row):
            text = shown(value)
            if len(text) > _SHEET_CELL:
                raise _too_large()
            if _fits_number(value):
                sheet.write_number(line, column, value)
            elif text:
                sheet.write_string(line, column, text, as_text if line else bold)
    sheet.freeze_panes(1, 0)
    sheet.autofit()
    book.close()
    file.write(packed.getbuffer())


def _joined(batches: Iterable[Results]) -> Results:
    """One table, so that a column is text or numbers all the way down."""
    header: Sequence[str] = ()
    rows: list[Sequence[Value]] = []
    for batch in batches:
        header = batch.header
        rows += batch.rows
        if len(rows) >= _SHEET_ROWS or len(header) > _SHEET_COLUMNS:
            raise _too_large()
    return Results(header, rows)


def _fits_number(value: Value) -> bool:
    if isinstance(value, int):
        return abs(value) < _SHEET_INTEGER
    return isinstance(value, float) and math.isfinite(value)


def _too_large() -> WugsmithError:
    size = f"{_SHEET_ROWS:,} rows, {_SHEET_COLUMNS:,} columns, and {_SHEET_CELL:,} characters in a cell"
    return WugsmithError(f"a sheet holds only {size}", hint="Write a .tsv file instead.")
