"""Rows of text from Python objects: data frames, dicts and lists."""

import math
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, time
from numbers import Integral
from typing import Any, NamedTuple

from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.rows import BLANKS, Row
from wugsmith.tables.values import Typed


class ObjectRows(NamedTuple):
    header: list[str] | None  # None if the object names no columns
    rows: Iterator[Row]


def object_rows(data: Any) -> ObjectRows:
    """The rows of a data frame, a dict of columns or of pairs, or a list of dicts, rows or words."""
    if hasattr(data, "iloc"):
        return _of_pandas(data)
    if isinstance(data, Mapping):
        return _of_mapping(data)
    if isinstance(data, Iterable):
        return _of_list(list(data))
    raise WugsmithError(f"{data!r} is not a table", hint="Give a path, a data frame or a list of rows.")


def _of_pandas(data: Any) -> ObjectRows:
    frame = data if hasattr(data, "columns") else data.to_frame("stem")  # a Series has none
    if any(name and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    values = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    return ObjectRows([str(name) for name in frame.columns], _numbered(values, keep_empty=True))


def _of_mapping(data: Mapping[Any, Any]) -> ObjectRows:
    if any(isinstance(value, str) for value in data.values()):
        return ObjectRows(["stem", "form"], _numbered(data.items()))
    if len({len(column) for column in data.values()}) > 1:
        raise WugsmithError("the columns are not all of one length")
    return ObjectRows([str(name) for name in data], _numbered(zip(*data.values(), strict=True), keep_empty=True))


def _of_list(items: list[Any]) -> ObjectRows:
    if items and all(isinstance(item, Mapping) for item in items):
        names = list(dict.fromkeys(name for item in items for name in item))
        rows = ([item.get(name) for name in names] for item in items)
        return ObjectRows([str(name) for name in names], _numbered(rows))
    return ObjectRows(None, _numbered(item if isinstance(item, list | tuple) else [item] for item in items))


def _numbered(rows: Iterable[Iterable[Any]], keep_empty: bool = False) -> Iterator[Row]:
    for line, values in enumerate(rows, 1):
        cells = [cell_text(value) for value in values]
        if keep_empty or any(cells):
            yield line, cells


def cell_text(value: Any) -> str:
    """The text of a value from a workbook or from Python."""
    if value is None:
        return ""
    if isinstance(value, Typed):
        return value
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
