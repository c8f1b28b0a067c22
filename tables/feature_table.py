"""A user's feature table: a row a segment, and a column a feature."""

import re
import unicodedata

from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.grammar import SegmentDeclaration
from wugsmith.engine.patterns import MINUS, PLUS, Matrix, Value
from wugsmith.engine.sounds.features import long_name
from wugsmith.tables.columns import NOTES
from wugsmith.tables.files import FilePath, name_of, read_text, split_sheet
from wugsmith.tables.rows import Row, delimited_rows
from wugsmith.tables.values import Formula

_SIGNS = {"+": PLUS, "-": MINUS, "−": MINUS, "–": MINUS}
_SEGMENT_HEADINGS = ("", "segment", "segments", "seg", "ipa", "symbol", "phoneme", "phone")
_NOT_FEATURES = {*NOTES, "id", "name", "unicode", "glyphid", "segmentclass"}  # the last two are PHOIBLE's
_UNSPECIFIED = {"", "NA", "N/A", "n/a", "NaN"}
_CONTOUR = re.compile(r"[-+0](, ?[-+0])+")  # PHOIBLE gives a value for each phase of mb or ai
_ALTERNATIVE = "|"  # PHOIBLE's table of components has a row of nothing else, for the bar in t|d
_HINT = (
    "Use + or -, a whole number for a scalar, and 0 or nothing for unspecified. "
    "If the column is no feature, head it notes."
)


def read_feature_table(path: FilePath, encoding: str | None = None) -> tuple[SegmentDeclaration, ...]:
    """In a column of signs, or of 1, -1 and 0, a 0 is unspecified. In any other column of numbers it is a value."""
    rows = [(line, cells) for line, cells in _rows(path, encoding) if any(cells[1:]) and cells[-1] != _ALTERNATIVE]
    if len(rows) < 2:
        hint = "Put the features' names in the first row, and a segment at the start of each other row."
        raise WugsmithError("this is not a feature table", Place(name_of(path)), hint)

    def place(row: Row, column: int) -> Place:
        return Place(name_of(path), row[0], sum(map(len, row[1][:column])) + column + 1, "\t".join(row[1]))

    header, *body = rows
    names = ["-".join(unicodedata.normalize("NFC", name).split()) for name in header[1]]
    while not names[-1]:
        names.pop()
    if names[0].lower() not in _SEGMENT_HEADINGS and all(any(cells[len(names) :]) for _, cells in body):
        names.insert(0, "")  # R leaves out the heading of the row names
    first = next((index for index, name in enumerate(names) if name.lower() in _SEGMENT_HEADINGS[1:]), 0)
    terms: list[list[Value]] = [[] for _ in body]
    for column in range(max(len(cells) for _, cells in body)):
        name = names[column] if column < len(names) else ""
        if column == first or name.lower() in _NOT_FEATURES or not (column or name):
            continue
        texts = [re.sub(r"[.,]0+$", "", _cell(row, column)).replace("−1", "-1") for row in body]
        for row in body:
            if isinstance(formula := _cell(row, column), Formula):
                hint = "Open the workbook in a spreadsheet, recalculate it and save it."
                raise WugsmithError(f"the formula {formula} was never calculated", place(row, column), hint)
        if any(texts) and (
            not re.fullmatch(r"[^\W\d][\w.-]*", name) or long_name(name) in map(long_name, names[:column])
        ):
            cause = f"this column needs a name of its own, not {name!r}"
            raise WugsmithError(cause, place(header, column), "Name each feature once, starting with a letter.")
        distinct = set(texts) - _UNSPECIFIED
        signed = any(text in _SIGNS or _CONTOUR.fullmatch(text) for text in distinct)
        signed = signed or ("-1" in distinct and distinct <= {"1", "+1", "-1", "0"})
        texts = [_level(text, name) if _CONTOUR.fullmatch(text) else text for text in texts]
        for row, text, found in zip(body, texts, terms, strict=True):
            if text in _UNSPECIFIED or (signed and text == "0"):
                continue
            if text not in _SIGNS and not re.fullmatch(r"[-+]?1" if signed else r"[-+]?[0-9]{1,9}", text):
                raise WugsmithError(f"{text} is not a value of {name}", place(row, column), _HINT)
            value = _SIGNS[text] if text in _SIGNS else max(int(text), MINUS) if signed else int(text)
            found.append(Value(name, value, value))
    seen: dict[str, int] = {}
    for row in body:
        symbol = unicodedata.normalize("NFC", _cell(row, first))
        if len(symbol.split()) != 1 or seen.setdefault(symbol, row[0]) != row[0]:
            cause = f"{symbol} is already on line {seen[symbol]}" if symbol in seen else "this row has no one segment"
            raise WugsmithError(cause, place(row, first), "Start each row with a segment of its own.")
    return tuple(
        SegmentDeclaration((symbol,), None, Matrix(tuple(found)), place=place(row, first))
        for symbol, row, found in zip(seen, body, terms, strict=True)
    )


def _level(contour: str, feature: str) -> str:
    """A segment whose phases disagree is neither + nor -, except that one syllabic phase makes it a nucleus."""
    phases = {phase.strip() for phase in contour.split(",")} - {"0"}
    if long_name(feature) == "syllabic" and "+" in phases:
        return "+"
    return phases.pop() if len(phases) == 1 else "0"


def _cell(row: Row, column: int) -> str:
    return row[1][column] if column < len(row[1]) else ""


def _rows(path: FilePath, encoding: str | None) -> list[Row]:
    file, sheet = split_sheet(path)
    if file.lower().endswith((".xlsx", ".xlsm")):
        from wugsmith.tables.workbook import named_sheet, sheets

        return list(named_sheet(file, sheet) if sheet else next(iter(sheets(file).values()), ()))
    text = read_text(path, encoding)
    lines = text.split("\n")
    delimiter = max("\t;,", key=lambda mark: sum(mark in line for line in lines))  # a cell may hold many commas
    return list(delimited_rows([text], delimiter, name_of(path)))
