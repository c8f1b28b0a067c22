"""A table that has been read: its columns as words or numbers, and the place of each cell."""

import math
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from wugsmith.engine.errors import Place, WugsmithError, did_you_mean
from wugsmith.engine.typed_words import bare
from wugsmith.tables.columns import key
from wugsmith.tables.numbers import NUMBER, numbers
from wugsmith.tables.results import Results, Value
from wugsmith.tables.rows import cell_start
from wugsmith.tables.values import GAPS, MAYBE_GAPS, SPREADSHEET_ERRORS, Formula, Typed


@dataclass(frozen=True)
class Table:
    """Rows of text as the user wrote them, less stray spaces. A column is asked for by role or by name, in any case."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]  # each as long as the header
    source: str = "<table>"
    lines: Sequence[int] = ()  # the line on which each row starts
    roles: dict[str, int] = field(default_factory=dict)
    delimiter: str = "\t"
    header_line: int = 1
    faults: dict[int, WugsmithError] = field(default_factory=dict)  # the bad rows of a streamed table
    notes: tuple[str, ...] = ()  # what the user should know of how it was read
    guessed: bool = False  # whether it has no header, so that its columns were named by their look
    tag_columns: Sequence[int] = ()  # those that say something of the stem, such as its gender
    option_columns: Sequence[int] = ()  # those with the forms that a trial offered
    takes_columns: bool = True  # whether the user has a --columns for it

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, name: str) -> bool:
        return key(name) in self.roles

    def index(self, name: str) -> int:
        if name not in self:
            raise self.missing(name)
        return self.roles[key(name)]

    def missing(self, name: str) -> WugsmithError:
        """The error for a column that the table lacks."""
        names = [heading for heading in self.header if heading]
        near = next(iter(get_close_matches(name, names)), "NAME")
        remedy = self.advice(f"Rename one, or pick it with --columns {name}={near}.", f"Head one {name}.")
        hint = f"Its columns are {', '.join(names)}. {remedy}"
        return WugsmithError(f"the table has no {name} column", self.heading(), hint)

    def advice(self, with_columns: str, without: str) -> str:
        """A hint advises --columns only where there is one."""
        return with_columns if self.takes_columns else without

    def check_heading(self, name: str) -> None:
        """Refuse a name from `--columns` that no column has."""
        if key(name) not in map(key, self.header):
            hint = did_you_mean(name, self.header, f"Its columns are {', '.join(self.header)}.")
            raise WugsmithError(f"the table has no column {name}", self.heading(), hint)

    def heading(self) -> Place:
        return Place(self.source, self.header_line, 1, self.delimiter.join(self.header))

    def cells(self, index: int) -> list[str]:
        """The cells of a column that is to be read, and not just carried along."""
        cells = [row[index] for row in self.rows]
        if Formula in set(map(type, cells)):
            row = next(row for row, cell in enumerate(cells) if isinstance(cell, Formula))
            hint = (
                "Open the workbook in a spreadsheet, recalculate it and save it. "
                "If this is a word, format its cell as text and type it again."
            )
            raise WugsmithError(f"the formula {cells[row]} was never calculated", self.place_at(row, index), hint)
        return cells

    def column(self, name: str) -> list[str]:
        """A column's text, composed. It is an error if there is no such column."""
        return [unicodedata.normalize("NFC", str(cell)).replace("\xa0", " ") for cell in self.cells(self.index(name))]

    def optional(self, name: str) -> list[str | None]:
        """A column such as `lemma` or `cell`, with None for an empty cell or a gap, and throughout if it is absent."""
        if name not in self:
            return [None] * len(self)
        return [text if text and text not in GAPS else None for text in self.column(name)]

    def words(self, name: str) -> list[str]:
        """A column of transcriptions, without the slashes or brackets around them. A gap is empty."""
        return ["" if cell in GAPS else bare(str(cell)) for cell in self.cells(self.index(name))]

    def gaps(self, name: str) -> set[int]:
        """The rows that mark a gap in a column, as against leaving it empty."""
        return {row for row, cell in enumerate(self.cells(self.index(name))) if cell in GAPS}

    def doubts(self, name: str) -> dict[int, WugsmithError]:
        """An error for each row whose cell in a column of words may not be a word at all."""
        errors = {}
        for row, text in enumerate(self.cells(self.index(name))):
            if text in SPREADSHEET_ERRORS:
                hint = "A spreadsheet takes -d or =ka for a formula. Format the column as text and type it again."
                errors[row] = WugsmithError(f"{text} is a spreadsheet's error, not a word", self.place(row, name), hint)
            elif text in MAYBE_GAPS:
                hint = f"For a gap, write - in place of each {text}. For a word, write [{text}]."
                cause = f"{text} is ambiguous: it could be a gap or a word"
                errors[row] = WugsmithError(cause, self.place(row, name), hint)
        return errors

    def check_words(self, *names: str) -> None:
        """Raise the first of the `doubts` about those of these columns that the table has."""
        for name in filter(self.__contains__, names):
            for error in self.doubts(name).values():
                raise error

    def numbers(self, name: str) -> list[float | None]:
        """A column of numbers, with None for an empty cell."""
        cells = self.cells(self.index(name))
        given = {
            row: float(cell.value)
            for row, cell in enumerate(cells)
            if isinstance(cell, Typed) and not isinstance(cell.value, str) and math.isfinite(cell.value)
        }
        texts = ["" if row in given else cell for row, cell in enumerate(cells)]
        read = numbers(texts, lambda row: self.place(row, name), counts=key(name) == "frequency")
        return [given.get(row, number) for row, number in enumerate(read)]

    def holds_words(self, index: int) -> bool:
        """Whether a column has more than numbers and the marks for a missing one."""
        texts = (row[index] for row in self.rows if row[index] not in MAYBE_GAPS)
        return any(letter.isalpha() for text in texts if not NUMBER.fullmatch(text) for letter in text)

    def unused(self, used: Collection[int]) -> list[int]:
        """The other columns, as far as they hold anything."""
        others = (index for index in range(len(self.header)) if index not in used)
        return [index for index in others if any(row[index] for row in self.rows)]

    def unused_note(self, used: Collection[int]) -> list[str]:
        """The note, if one is due, that names the columns that play no part."""
        names = [self.header[index] or f"column {index + 1}" for index in self.unused(used)]
        return [f"Columns not used: {', '.join(names)}."] if names else []

    def place(self, row: int, name: str | None = None) -> Place:
        """Where a row is, or its cell in the column `name`."""
        return self.place_at(row, self.index(name) if name else 0)

    def place_at(self, row: int, index: int) -> Place:
        cells = self.rows[row]
        return Place(
            self.source, self.lines[row], cell_start(cells, index), self.delimiter.join(cells).replace("\n", " ")
        )

    def locate(self, error: WugsmithError, row: int, name: str) -> WugsmithError:
        """An error about one word, moved to that word's cell."""
        place = self.place(row, name)
        if error.place and (start := place.text.find(error.place.text, place.column - 1)) >= 0:
            place = place.at(start + error.place.column)
        return WugsmithError(error.cause, place, error.hint)

    def plus(self, **columns: Sequence[Value]) -> Results:
        """Every row and column, and new columns after them. An old column of the same name becomes `old_NAME`."""
        header = list(self.header)
        for index, name in enumerate(header):
            if name in columns:
                while header[index] in columns or header[index] in self.header:
                    header[index] = f"old_{header[index]}"
        rows = [(*row, *added) for row, *added in zip(self.rows, *columns.values(), strict=True)]
        return Results([*header, *columns], rows)
