"""A table of people's ratings or productions, by item and by participant."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wugsmith.experiments.evaluation import participants
from wugsmith.experiments.evaluation.correlation import Floats
from wugsmith.tables.table import Table

_PARTICIPANT = ("participant", "subject", "speaker", "consultant", "participant id", "subject id")


@dataclass
class Experiment:
    """A table of judgements. Its items are its rows or, with a participant column, its distinct forms."""

    table: Table

    @cached_property
    def participant(self) -> str | None:
        return next((name for name in _PARTICIPANT if name in self.table), None)

    @cached_property
    def item_of_row(self) -> list[int]:
        table = self.table
        forms = list(zip(table.words("stem"), table.words("form"), table.optional("cell"), strict=True))
        if not self.participant:
            return list(range(len(forms)))
        numbers = {form: number for number, form in enumerate(dict.fromkeys(forms))}
        return [numbers[form] for form in forms]

    @cached_property
    def items(self) -> Table:
        _, first_rows = np.unique(self.item_of_row, return_index=True)
        return only_rows(self.table, first_rows.tolist())

    @cached_property
    def stems(self) -> list[Hashable]:
        return list(zip(self.items.words("stem"), self.items.optional("cell"), strict=True))

    def by_person(self, name: str) -> tuple[list[str], Floats]:
        """The participants, and a row of each one's mean value for each item."""
        table = self.table
        people = table.column(self.participant) if self.participant else [""] * len(table)
        names = {person: index for index, person in enumerate(dict.fromkeys(people))}
        values = np.array(table.numbers(name), float)
        sums, counts = np.zeros((2, len(names), len(self.items)))
        at = [names[person] for person in people], self.item_of_row
        np.add.at(sums, at, np.nan_to_num(values))
        np.add.at(counts, at, ~np.isnan(values))
        return list(names), sums / np.where(counts, counts, np.nan)

    def mean(self, name: str) -> Floats:
        _, values = self.by_person(name)
        return participants.means(values)


def only_rows(table: Table, rows: Sequence[int]) -> Table:
    return replace(table, rows=[table.rows[row] for row in rows], lines=[table.lines[row] for row in rows])
