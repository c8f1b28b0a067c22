"""What a cell of a table is, apart from its text: a number, a formula, a gap, or a mark that could be either."""

_DASHES = "-‐‑‒–—―−－"
_PARALEX_GAPS = ("#DEF#", "#MISSING#")  # a defective form, and an unknown one
GAPS = frozenset({*(dash * length for dash in _DASHES for length in (1, 2, 3)), *_PARALEX_GAPS})

# R, databases and people write these for a missing value, but each could be a word: NA is [ŋɑ] in X-SAMPA.
MAYBE_GAPS = frozenset({"NA", "N/A", "n/a", "<NA>", "NaN", "NULL", "?", "??", "???"})
SPREADSHEET_ERRORS = frozenset(
    {"#NAME?", "#REF!", "#VALUE!", "#N/A", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!", "#SPILL!", "#CALC!"}
)


class Typed(str):
    """The text of a cell whose workbook or data frame says whether it is a number. It goes out as it came in."""

    value: str | int | float

    @classmethod
    def of(cls, text: str, value: str | int | float) -> "Typed":
        cell = cls(text)
        cell.value = value
        return cell


class Formula(str):
    """A workbook's formula that was never calculated. It can be carried along, but not read."""
