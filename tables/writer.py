"""Write results as TSV, CSV, aligned text or a workbook."""

import csv
import io
import math
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import BinaryIO, Literal, TypeAlias, cast

from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.files import BYTE_ORDER_MARK, FilePath
from wugsmith.tables.results import Results, Value, shown

Format: TypeAlias = Literal["table", "tsv", "csv", "xlsx"]

_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_CELL, _SHEET_INTEGER = 1_048_576, 16_384, 32_767, 10**15  # Excel's limits
_NEEDS_QUOTES = re.compile(r'[\t\n\r]|\A"')


def format_of(path: FilePath) -> Format:
    suffix = os.path.splitext(path)[1].lower()
    if suffix in (".xls", ".ods"):
        raise WugsmithError(f"can't write {path}: only xlsx workbooks are written", hint="End the name in .xlsx.")
    return "xlsx" if suffix == ".xlsx" else "csv" if suffix == ".csv" else "tsv"


def write_batches(file: BinaryIO, batches: Iterable[Results], format: Format) -> None:
    """Write batches that share a header to an open file."""
    if format == "xlsx":
        _write_workbook(file, batches)
        return
    if format == "csv":
        file.write(BYTE_ORDER_MARK.encode())  # without it Excel garbles IPA
    file.writelines(text.encode() for text in table_text(batches, format))


def table_text(batches: Iterable[Results], format: Format) -> Iterator[str]:
    """The text of each batch, the first with the header."""
    for number, batch in enumerate(batches):
        if format == "table":
            yield "".join(f"{line}\n" for line in batch.aligned()[bool(number) :])
            continue
        rows = batch.rows if number else [batch.header, *batch.rows]
        if not set(map(type, chain.from_iterable(rows))) <= {str}:
            rows = [list(map(shown, row)) for row in rows]
        yield (_tsv if format == "tsv" else _csv)(cast(Sequence[Sequence[str]], rows))


def _tsv(rows: Sequence[Sequence[str]]) -> str:
    def quoted(cell: str) -> str:
        return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell

    if any(map("".join(chain.from_iterable(rows)).__contains__, '\t\n\r"')):
        rows = [list(map(quoted, row)) for row in rows]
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
