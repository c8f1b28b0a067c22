"""A user's feature table: a row a segment, and a column a feature."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.grammar import SegmentDeclaration
from wugsmith.engine.patterns import MINUS, PLUS, Matrix, Value
from wugsmith.engine.sounds.features import long_name
from wugsmith.tables.columns import NOTES
from wugsmith.tables.files import WORKBOOK_SUFFIXES, FilePath, name_of, read_text, split_sheet
from wugsmith.tables.rows import Row, cell_at, cell_start, delimited_rows, width
from wugsmith.tables.values import Formula

FEATURE_NAME = re.compile(r"[^\W\d][\w.-]*")

_SIGNS = {"+": PLUS, "-": MINUS, "−": MINUS, "–": MINUS}
_SIGNED_ONES = {"1": PLUS, "+1": PLUS, "-1": MINUS}
_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,9}")
_ZERO_DECIMALS = re.compile(r"[.,]0+$")
_SEGMENT_HEADINGS = ("segment", "segments", "seg", "ipa", "symbol", "phoneme", "phone")
_NOT_FEATURES = {*NOTES, "id", "name", "unicode", "glyphid", "segmentclass"}  # the last two are PHOIBLE's
_UNSPECIFIED = {"", "NA", "N/A", "n/a", "NaN"}
_CONTOUR = re.compile(r"[-+0](, ?[-+0])+")  # PHOIBLE gives a value for each phase of mb or ai
_ALTERNATIVE = "|"  # PHOIBLE's table of components has a row of nothing else, for the bar in t|d
_MOST_RECENT = 4  # tables that are kept, since an editor has a grammar read again at each change
_HINT = (
    "Use + or -, a whole number for a scalar, and 0 or nothing for unspecified. "
    "If the column is no feature, head it notes."
)


class _Line(NamedTuple):
    file: str
    number: int
    cells: tuple[str, ...]

    def place(self, column: int) -> Place:
        return Place(self.file, self.number, cell_start(self.cells, column), "\t".join(self.cells))


def read_feature_table(path: FilePath, encoding: str | None = None) -> tuple[SegmentDeclaration, ...]:
    """In a column of signs, or of 1, -1 and 0, a 0 is unspecified. In any other column of numbers it is a value."""
    file = name_of(path)
    lines = [_Line(file, number, tuple(cells)) for number, cells in _rows(path, encoding)]
    lines = [line for line in lines if any(line.cells[1:]) and line.cells[-1] != _ALTERNATIVE]
    if len(lines) < 2:
        hint = "Put the features' names in the first row, and a segment at the start of each other row."
        raise WugsmithError("this is not a feature table", Place(file), hint)
    return _declarations(tuple(lines))


@lru_cache(_MOST_RECENT)
def _declarations(lines: tuple[_Line, ...]) -> tuple[SegmentDeclaration, ...]:
    header, *body = lines
    names = _names(header, body)
    segment_column = next((column for column, name in enumerate(names) if name.lower() in _SEGMENT_HEADINGS), 0)
    columns: list[list[Value | None]] = []
    for column, cells in enumerate(zip_longest(*(line.cells for line in body), fillvalue="")):
        name = cell_at(names, column)
        holds_row_names = column == 0 and not name
        if column == segment_column or holds_row_names or name.lower() in _NOT_FEATURES:
            continue
        first_lines = _first_lines(cells, body)
        texts = {cell: _text(line, column) for cell, line in first_lines.items()}
        is_repeated = long_name(name) in map(long_name, names[:column])
        if any(texts.values()) and (is_repeated or not FEATURE_NAME.fullmatch(name)):
            cause = f"this column needs a name of its own, not {name!r}"
            raise WugsmithError(cause, header.place(column), "Name each feature once, starting with a letter.")
        signed = _is_signed(texts.values())
        terms = {cell: _term(texts[cell], name, signed, line.place(column)) for cell, line in first_lines.items()}
        columns.append([terms[cell] for cell in cells])
    return tuple(
        SegmentDeclaration((symbol,), None, Matrix(tuple(filter(None, stated))), place=line.place(segment_column))
        for symbol, line, *stated in zip(_symbols(body, segment_column), body, *columns, strict=True)
    )


def _first_lines(cells: Sequence[str], body: list[_Line]) -> dict[str, _Line]:
    """Each distinct cell of a column, in order, with the first line that has it."""
    first = dict(zip(reversed(cells), reversed(body), strict=True))
    return {cell: first[cell] for cell in dict.fromkeys(cells)}


def _term(text: str, feature: str, signed: bool, place: Place) -> Value | None:
    try:
        value = _value(text, feature, signed)
    except WugsmithError as error:
        raise error.placed(place) from None
    return None if value is None else Value(feature, value, value)


def _names(header: _Line, body: list[_Line]) -> list[str]:
    names = ["-".join(unicodedata.normalize("NFC", name).split()) for name in header.cells]
    names = names[: width(names)]
    heads_first_column = names[0].lower() in ("", *_SEGMENT_HEADINGS)
    if not heads_first_column and all(any(line.cells[len(names) :]) for line in body):
        return ["", *names]  # R leaves out the heading of the row names
    return names


def _text(line: _Line, column: int) -> str:
    cell = cell_at(line.cells, column)
    if isinstance(cell, Formula):
        hint = "Open the workbook in a spreadsheet, recalculate it and save it."
        raise WugsmithError(f"the formula {cell} was never calculated", line.place(column), hint)
    return _ZERO_DECIMALS.sub("", cell).replace("−1", "-1")


def _is_signed(texts: Iterable[str]) -> bool:
    distinct = set(texts) - _UNSPECIFIED
    if any(text in _SIGNS or _CONTOUR.fullmatch(text) for text in distinct):
        return True
    return "-1" in distinct and distinct <= {*_SIGNED_ONES, "0"}


def _value(text: str, feature: str, signed: bool) -> int | None:
    if _CONTOUR.fullmatch(text):
        text = _level(text, feature)
    if text in _UNSPECIFIED or (signed and text == "0"):
        return None
    if text in _SIGNS:
        return _SIGNS[text]
    if signed and text in _SIGNED_ONES:
        return _SIGNED_ONES[text]
    if not signed and _WHOLE_NUMBER.fullmatch(text):
        return int(text)
    raise WugsmithError(f"{text} is not a value of {feature}", hint=_HINT)


def _symbols(body: list[_Line], column: int) -> list[str]:
    seen: dict[str, int] = {}
    hint = "Start each row with a segment of its own."
    for line in body:
        symbol = unicodedata.normalize("NFC", cell_at(line.cells, column))
        if symbol in seen:
            raise WugsmithError(f"{symbol} is already on line {seen[symbol]}", line.place(column), hint)
        if len(symbol.split()) != 1:
            raise WugsmithError("this row has no one segment", line.place(column), hint)
        seen[symbol] = line.number
    return list(seen)


def _level(contour: str, feature: str) -> str:
    """A segment whose phases disagree is neither + nor -, except that one syllabic phase makes it a nucleus."""
    phases = {phase.strip() for phase in contour.split(",")} - {"0"}
    if long_name(feature) == "syllabic" and "+" in phases:
        return "+"
    return phases.pop() if len(phases) == 1 else "0"


def _rows(path: FilePath, encoding: str | None) -> list[Row]:
    file, sheet = split_sheet(path)
    if file.lower().endswith(WORKBOOK_SUFFIXES):
        from wugsmith.tables.workbook import named_sheet, sheets

        return list(named_sheet(file, sheet) if sheet else next(iter(sheets(file).values()), ()))
    text = read_text(path, encoding)
    lines = text.split("\n")
    delimiter = max("\t;,", key=lambda mark: sum(mark in line for line in lines))  # a cell may hold many commas
    return list(delimited_rows([text], delimiter, name_of(path)))
