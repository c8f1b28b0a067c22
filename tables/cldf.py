"""The table of forms in a CLDF wordlist (Forkel et al. 2018), as its metadata file describes it."""

import csv
import io
import json
import os
import warnings
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from csvw import Column, Dialect, Table, TableGroup
from csvw.dsv import UnicodeReaderWithLineNumber

from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.tables.files import read_chunks, read_text
from wugsmith.tables.rows import BLANKS, Row

_TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
# Columns are known by their terms in the ontology. These are the names that they have by default.
_NAMES = {
    f"{_TERMS}id": "ID",
    f"{_TERMS}languageReference": "Language_ID",
    f"{_TERMS}parameterReference": "Parameter_ID",
    f"{_TERMS}form": "Form",
    f"{_TERMS}segments": "Segments",
    f"{_TERMS}stem": "Stem",
}
_LINE_ENDS = {"\r\n", "\n", "\r"}


class FormTable(NamedTuple):
    file: str
    delimiter: str
    rows: Iterator[Row]  # the first is the header, under the default names


class _Description(NamedTuple):
    table: Table
    dialect: Dialect
    states_comments: bool  # whether the dialect has a commentPrefix, if only a null one

    @property
    def columns(self) -> list[Column]:
        return [column for column in self.table.tableSchema.columns if not column.virtual]

    def is_comment(self, line: str, cells: list[str]) -> bool:
        """CSVW's two documents disagree on whether # is the default. So unless it is stated, a whole row is a row."""
        if self.states_comments:
            return bool(self.dialect.commentPrefix) and line.startswith(self.dialect.commentPrefix)
        return line.startswith("#") and len(cells) < len(self.columns)


def form_table(path: str) -> FormTable:
    description = _description(path)
    dialect = description.dialect
    one_character = len(dialect.delimiter) == 1 and (dialect.quoteChar is None or len(dialect.quoteChar) == 1)
    if not one_character or not _LINE_ENDS.issuperset(dialect.line_terminators):
        hint = "The delimiter and the quote must each be one character, and rows must end at line ends."
        raise WugsmithError(f"{path} has a CSV dialect that can't be read", hint=hint)
    file = _beside(path, str(description.table.url))
    return FormTable(file, dialect.delimiter, _rows(file, description))


def _description(path: str) -> _Description:
    """csvw would download a schema or a dialect that is given by its address, so it is handed them in place."""
    try:
        group = _json(path)
        table = next(table for table in group["tables"] if table.get("dc:conformsTo") == f"{_TERMS}FormTable")
        for part in ("dialect", "tableSchema"):
            inherited = group.pop(part, {})
            value = table.get(part) or inherited
            table[part] = _json(_beside(path, value)) if isinstance(value, str) else value
        with warnings.catch_warnings(action="ignore"):  # CSVW has an invalid property take its default
            described = TableGroup.fromvalue(group | {"tables": [table]}).tables[0]
        if described.url is None:
            raise KeyError("url")
        return _Description(described, described.dialect, "commentPrefix" in table["dialect"])
    except (StopIteration, LookupError, TypeError, AttributeError, RecursionError):
        hint = "A JSON table must be the metadata file of a CLDF wordlist."
        raise WugsmithError(f"{path} describes no CLDF FormTable", hint=hint) from None
    except (ValueError, AssertionError) as error:
        raise WugsmithError(f"{path} is not valid CLDF metadata: {error}") from None


def _json(path: str) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise WugsmithError(f"this is not JSON: {error.msg}", Place(path, error.lineno, error.colno)) from None


def _beside(path: str, link: str) -> str:
    if urlsplit(link).netloc:
        hint = "Save that file in the same folder, and put its name in place of the address."
        raise WugsmithError(f"{path} refers to {link}, and nothing is downloaded", hint=hint)
    return os.path.join(os.path.dirname(path), unquote(link))


def _rows(file: str, description: _Description) -> Iterator[Row]:
    dialect, declared = description.dialect, description.columns
    records = _records(file, description)
    headers = list(islice(records, dialect.headerRowCount if dialect.header else 0))
    line, titles = headers[0] if headers else (1, [column.header for column in declared])
    if headers and not any(column.has_title(title) for column in declared for title in titles):
        hint = "Its dialect must state the delimiter, any skipRows above the header, or that there is no header."
        place = Place(file, line, 1, dialect.delimiter.join(titles))
        raise WugsmithError("this row names none of the columns in the metadata file", place, hint)
    columns = _columns(titles, declared)
    names = [_NAMES.get(str(column.propertyUrl), column.header) for column in columns]
    yield line, names
    for line, cells in records:
        if any(cells):
            cells += [""] * (len(columns) - len(cells))
            values = [_value(text, column, name) for text, column, name in zip(cells, columns, names, strict=False)]
            yield line, values + cells[len(columns) :]


def _records(file: str, description: _Description) -> Iterator[Row]:
    """The rows below any skipped ones, less comments. csvw alone would take a quoted "#1" for a comment too."""
    dialect = description.dialect
    lines = list(chain.from_iterable(map(io.StringIO, read_chunks(file, dialect.python_encoding))))
    every_row = dialect.updated(commentPrefix=None, skipRows=0, skipBlankRows=False)
    line = 1
    try:
        with UnicodeReaderWithLineNumber(lines, dialect=every_row) as reader:
            for number, (last_line, cells) in enumerate(reader):
                if cells and number >= dialect.skipRows and not description.is_comment(lines[line - 1], cells):
                    yield line, [cell.strip(BLANKS) for cell in cells]
                line = last_line + 1
    except (csv.Error, ValueError) as error:
        hint = "Check its quotes against the dialect in the metadata file."
        raise WugsmithError(f"this row can't be read: {error}", Place(file, line), hint) from None


def _columns(titles: list[str], declared: list[Column]) -> list[Column]:
    """The description of each of the file's columns: by its title, or else by its position. Others are kept too."""
    titled = [next((column for column in declared if column.has_title(title)), None) for title in titles]
    taken = {column.header for column in titled if column}
    columns = []
    for index, (title, column) in enumerate(zip(titles, titled, strict=True)):
        if not column and len(titles) == len(declared) and declared[index].header not in taken:
            column = declared[index]
        columns.append(column or Column(name=title))
    return columns


def _value(text: str, column: Column, name: str) -> str:
    """A cell stays text whatever its datatype, so that it is carried along as it was written."""
    text = text or _default(column)
    if text in column.inherit_null():
        return ""
    return text.replace(column.inherit("separator") or " ", " ") if name == "Segments" else text


def _default(description: Any) -> str:
    """A column inherits this from its schema, table or group, which csvw overlooks."""
    while description and not description.default:
        description = description._parent
    return str(description.default) if description else ""
