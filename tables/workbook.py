"""The sheets of an xlsx workbook as rows of text, as a spreadsheet would show them."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.tables.files import FilePath, reading
from wugsmith.tables.objects import cell_text
from wugsmith.tables.rows import Row, cell_at, filled
from wugsmith.tables.values import Formula

LARGEST_WORKBOOK = 1_000_000_000  # bytes, unpacked
_STRING, _ROW, _FORMULA, _VALUE, _MERGE, _CALCULATION = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("si", "row", "f", "v", "mergeCell", "calcPr")
)


class _Merge(NamedTuple):
    """A range of merged cells, counted from 1. Its value is in the top left one."""

    left: int
    top: int
    right: int
    bottom: int


class _Reader(ExcelReader):  # type: ignore[misc]
    def read_strings(self) -> None:
        """Keep the escapes whole. openpyxl undoes half of them, after which a typed `_x0041_` would become `A`."""
        if part := self.package.find(SHARED_STRINGS):
            for _, element in iterparse(self.archive.open(part.PartName[1:])):
                if element.tag == _STRING:
                    self.shared_strings.append(Text.from_tree(element).content)
                    element.clear()


def sheets(path: FilePath) -> dict[str, Iterator[Row]]:
    """The visible sheets, with the values that their formulas last had. Each merged cell has its range's value."""
    with reading(path) as file:
        data = io.BytesIO(file.read())
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that it skips
    with _unless_damaged(path):
        reader = _Reader(data, read_only=True, data_only=True)
    if sum(part.file_size for part in reader.archive.infolist()) > LARGEST_WORKBOOK:
        raise WugsmithError(f"{path} unpacks to over {LARGEST_WORKBOOK:,} bytes", hint="Save its sheet as CSV.")
    with _unless_damaged(path):
        reader.read()

    def rows(sheet: Any) -> Iterator[Row]:
        with _unless_damaged(path):
            merges, formulas = _survey(sheet, _awaits_calculation(reader))
            yield from _spread(_rows(sheet, formulas), merges)

    return {sheet.title: rows(sheet) for sheet in reader.wb.worksheets if sheet.sheet_state == "visible"}


@contextmanager
def _unless_damaged(path: FilePath) -> Iterator[None]:
    try:
        yield
    except Exception:  # openpyxl lets the errors of its zip and XML readers through
        hint = "Save it again as .xlsx or as CSV."
        raise WugsmithError(f"{path} is not an xlsx workbook, or is damaged", hint=hint) from None


def named_sheet(path: FilePath, name: str) -> Iterator[Row]:
    book = sheets(path)
    if name not in book:
        hint = did_you_mean(name, book, f"Its sheets are {', '.join(book)}.")
        raise WugsmithError(f"{path} has no sheet {name}", hint=hint)
    return book[name]


def _awaits_calculation(reader: _Reader) -> bool:
    """Whether the program that wrote the workbook left its formulas for a spreadsheet to work out."""
    settings = fromstring(reader.archive.read(reader.parser.workbook_part_name)).find(_CALCULATION)
    return settings is not None and settings.get("fullCalcOnLoad") in ("1", "true")


def _survey(sheet: Any, awaits_calculation: bool) -> tuple[list[_Merge], dict[int, dict[int, Formula]]]:
    """What openpyxl's streaming reader passes over: merged ranges, and uncalculated formulas by row and column."""
    merges = []
    formulas: dict[int, dict[int, Formula]] = {}
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            if element.tag == _MERGE:
                merges.append(_Merge(*range_boundaries(element.get("ref"))))
            elif element.tag == _ROW:
                for cell in element:
                    if _is_uncalculated(cell, awaits_calculation):
                        line, column = coordinate_to_tuple(cell.get("r"))
                        formulas.setdefault(line, {})[column] = Formula(f"={cell.findtext(_FORMULA)}")
                element.clear()
    return merges, formulas


def _is_uncalculated(cell: Element, awaits_calculation: bool) -> bool:
    """Programs that can't calculate store no result, or a zero in its place."""
    if cell.find(_FORMULA) is None:
        return False
    result = cell.findtext(_VALUE)
    if not result:
        return cell.get("t") != "str" or result is None or awaits_calculation  # a result may be the empty text
    return result == "0" and awaits_calculation


def _rows(sheet: Any, formulas: dict[int, dict[int, Formula]]) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record a size that is too small
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [cell_text(_unescaped(value) if isinstance(value, str) else value) for value in values]
        for column, formula in formulas.get(line, {}).items():
            cells[column - 1] = formula
        if any(cells):
            yield line, cells


def _unescaped(text: str) -> str:
    """`_x000D_` is a carriage return, which ends a line. A letter beyond U+FFFF is escaped as two halves."""
    if "_x" not in text:
        return text
    whole: str = unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return whole.replace("\r\n", "\n").replace("\r", "\n")


def _spread(rows: Iterator[Row], merges: list[_Merge]) -> Iterator[Row]:
    """Give each cell of a merged range the range's value."""
    starting: dict[int, list[_Merge]] = {}
    for merge in merges:
        starting.setdefault(merge.top, []).append(merge)
    values: dict[_Merge, str] = {}  # of the ranges that reach this row
    for number, (line, cells) in enumerate(rows):
        values = {merge: value for merge, value in values.items() if merge.bottom >= line}
        for merge in starting.get(line, ()):
            value = cell_at(cells, merge.left - 1)
            alone = not values and filled(cells) == 1
            if value and not (alone and (number == 0 or _reads_as_heading(value))):  # a title stays in one cell
                values[merge] = value
        for merge, value in values.items():
            cells += [""] * (merge.right - len(cells))
            cells[merge.left - 1 : merge.right] = [value] * (merge.right - merge.left + 1)
        yield line, cells


def _reads_as_heading(text: str) -> bool:
    """A title or a section's heading is merged across its row for the look, and is no form of anything."""
    return text[0].isupper() or any(len(word) > 3 for word in text.split()[1:])
