"""The table that a command or an API call gives back."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.tables.columns import holds_measures, holds_names
from wugsmith.tables.html_templates import render
from wugsmith.tables.values import Typed

Value: TypeAlias = str | int | float | None

_SHOWN_ROWS = 60
_LONGEST_LABEL = 48  # characters, in aligned text
_PLAIN_NUMBER = re.compile(r"(-?(0|[1-9][0-9]{0,11})(\.[0-9]+)?)?")  # not 007, nan or 1e5, which may be names
_EXACT_NUMBER = re.compile(r"((?!-0$)-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?)?")  # nor 1.10, which would come back as 1.1
_EXACT_LENGTH = 15  # the digits that a float, and so a spreadsheet, is sure to keep


class Cell(NamedTuple):
    """A value as the template of a table takes it."""

    text: str
    numeric: bool  # its whole column is
    share: float | None = None  # drawn as a bar


@dataclass(frozen=True, repr=False)
class Results:
    """Rows under a header. `results["form"]` is a column, and each row comes as a dict."""

    header: Sequence[str]
    rows: Sequence[Sequence[Value]]
    labels: int | None = field(default=None, kw_only=True, compare=False)  # a column that aligned text may shorten

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[dict[str, Value]]:
        return (dict(zip(self.header, row, strict=True)) for row in self.rows)

    def __getitem__(self, name: str) -> list[Any]:
        if name not in self.header:
            hint = did_you_mean(str(name), self.header, f"The columns are {', '.join(self.header)}.")
            raise WugsmithError(f"there is no column {name}", hint=hint)
        index = self.header.index(name)
        return [row[index] for row in self.rows]

    def to_pandas(self) -> Any:
        """The same table as a pandas DataFrame."""
        from wugsmith.tables.optional_libraries import require

        return require("pandas", "pandas").DataFrame(self.typed_rows(), columns=list(self.header))

    def typed_rows(self) -> list[tuple[Value, ...]]:
        """The rows, with numbers for the text that stands for them."""
        columns = map(_typed, self.header, zip(*self.rows, strict=True))
        return list(zip(*columns, strict=True))

    def numeric(self) -> list[bool]:
        """For each column, whether it holds only numbers."""
        return [_looks_numeric([row[index] for row in self.rows]) for index in range(len(self.header))]

    def aligned(self) -> list[str]:
        """The header and the rows as lines of equal columns, for reading."""
        from rich.cells import cell_len

        texts = [[" ".join(shown(value, 3).splitlines()) for value in row] for row in (self.header, *self.rows)]
        if self.labels is not None:
            for row in texts:
                row[self.labels] = _shortened(row[self.labels])
        widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
        numeric = self.numeric()

        def padded(text: str, width: int, right: bool) -> str:
            padding = " " * (width - cell_len(text))
            return padding + text if right else text + padding

        return ["  ".join(map(padded, row, widths, numeric)).rstrip() for row in texts]

    def __repr__(self) -> str:
        return "\n".join(
            Results(self.header, self.rows[:_SHOWN_ROWS], labels=self.labels).aligned() + self._remainder()
        )

    def _repr_html_(self) -> str:
        return tables_html(self)

    def as_cells(self, most: int) -> list[list[Cell]]:
        """The header, and then up to `most` rows."""
        rows = self.rows[:most]
        numeric = Results(self.header, rows).numeric() if rows else [False] * len(self.header)
        return [list(map(_cell, self.header, row, numeric)) for row in (self.header, *rows)]

    def _remainder(self) -> list[str]:
        return [f"... {len(self):,} rows in all"] if len(self) > _SHOWN_ROWS else []


def tables_html(table: Results, notes: Sequence[object] = (), folded: Mapping[str, Results] | None = None) -> str:
    """For a notebook: a table, its notes, and any other tables folded away under their names."""
    return render("tables/results.html", table=table, notes=notes, folded=folded or {}, most=_SHOWN_ROWS)


def _shortened(label: str) -> str:
    """It loses its middle, since rules often differ only at the end."""
    half = _LONGEST_LABEL // 2 - 1
    return label if len(label) <= _LONGEST_LABEL else f"{label[:half]}…{label[-half:]}"


def _cell(column: str, value: Value, numeric: bool) -> Cell:
    share = value if column == "share" and isinstance(value, float) else None
    return Cell(shown(value, 3), numeric, share)


def _looks_numeric(column: Sequence[Value]) -> bool:
    texts = [cell for cell in column if isinstance(cell, str)]
    return not texts or (any(texts) and all(map(_PLAIN_NUMBER.fullmatch, texts)))


def _typed(name: str, column: Sequence[Value]) -> Sequence[Value]:
    """A cell that came with a type keeps it. A text file's column becomes numbers only if that loses nothing."""
    if any(isinstance(cell, Typed) for cell in column):
        values = [cell.value if isinstance(cell, Typed) else cell for cell in column]
        has_text = any(value and isinstance(value, str) for value in values)
        return values if has_text else [None if value == "" else value for value in values]
    texts = [cell for cell in column if isinstance(cell, str)]
    if len(texts) < len(column) or not any(texts) or holds_names(name):
        return column
    if holds_measures(name):
        convertible = all(map(_PLAIN_NUMBER.fullmatch, texts))
    else:
        convertible = all(len(text) <= _EXACT_LENGTH and _EXACT_NUMBER.fullmatch(text) for text in texts)
    return list(map(_number, texts)) if convertible else column


def _number(text: str) -> int | float | None:
    if not text:
        return None
    return float(text) if "." in text else int(text)


def shown(value: Value, digits: int = 6) -> str:
    """A value as text. A fraction gets `digits` decimals, or that many figures if it would look like zero."""
    if not isinstance(value, float):
        return "" if value is None else str(value)
    if math.isnan(value):
        return ""
    return f"{value:.{digits}g}" if 0 < abs(value) < 0.001 else f"{value:.{digits}f}"
