"""What `evaluate` gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.results import Results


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

        return tables_html(self, self.notes, {name: one for name, one in self.tables.items() if name != "summary"})


def counted(lines: Sequence[int], what: str) -> str:
    """`3 rows have no rating (lines 4, 9, 12)`."""
    many = len(lines) != 1
    listed = ", ".join(map(str, lines[:20])) + ", ..." * (len(lines) > 20)
    return f"{len(lines):,} row{'s' * many} {what} (line{'s' * many} {listed})."


def groups(classes: Sequence[str | None]) -> dict[str, list[int]]:
    """The rows of each class, and then of `all`."""
    found: dict[str, list[int]] = {}
    for row, name in enumerate(classes if any(classes) else ()):
        found.setdefault({None: "(none)", "all": "(all)"}.get(name) or str(name), []).append(row)
    return found | {"all": list(range(len(classes)))}
