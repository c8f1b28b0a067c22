"""What `evaluate` gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.wording import counted
from wugsmith.tables.results import Results

MOST_LINES = 20  # that a note lists
_RENAMED = {None: "(none)", "all": "(all)"}  # classes whose own name won't do


def rows_note(lines: Sequence[int], what: str) -> str:
    """`3 rows have no rating (lines 4, 9, 12)`."""
    numbers = [str(line) for line in lines[:MOST_LINES]]
    if len(lines) > MOST_LINES:
        numbers.append("...")
    return f"{counted(len(lines), 'row')} {what} ({'line' if len(lines) == 1 else 'lines'} {', '.join(numbers)})."


@dataclass(frozen=True, repr=False)
class Evaluation(Results):
    """The summary table. `tables` holds it and the others by name; `faults` has an error for each bad row."""

    tables: Mapping[str, Results] = field(default_factory=dict)
    notes: Sequence[str] = ()
    faults: Sequence[WugsmithError] = ()

    @classmethod
    def of(cls, tables: Mapping[str, Results], notes: Sequence[str], faults: Sequence[WugsmithError]) -> "Evaluation":
        return cls(tables["summary"].header, tables["summary"].rows, tables, notes, faults)

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *self.notes])

    def _repr_html_(self) -> str:
        from wugsmith.tables.results import tables_html

        return tables_html(self, self.notes, {name: table for name, table in self.tables.items() if name != "summary"})


def groups(classes: Sequence[str | None]) -> dict[str, list[int]]:
    """The rows of each class, and then of `all`."""
    found: dict[str, list[int]] = {}
    if any(classes):
        for row, name in enumerate(classes):
            found.setdefault(_RENAMED.get(name, str(name)), []).append(row)
    return found | {"all": list(range(len(classes)))}
