"""A table that comes from a bounded search."""

from collections.abc import Sequence
from dataclasses import dataclass

from wugsmith.tables.results import Results


@dataclass(frozen=True, repr=False)
class Answers(Results):
    """A table, and what its reader should know of how far the search went."""

    notes: Sequence[str] = ()

    def _repr_html_(self) -> str:
        from wugsmith.tables.results import tables_html

        return tables_html(self, self.notes)
