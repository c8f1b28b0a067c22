"""What `simulate` gives back: the children's records, as tidy tables and plots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.experiments.simulation.grid import option_value
from wugsmith.experiments.simulation.runs import Run, unpack
from wugsmith.experiments.simulation.tidy import TABLES
from wugsmith.experiments.simulation.watching import Record
from wugsmith.tables.results import Results, Value

if TYPE_CHECKING:
    from matplotlib.figure import Figure
TABLE_NAMES = ("runs", *TABLES)
ROWS_A_BATCH = 5000


@dataclass(frozen=True, repr=False)
class Simulation:
    """Simulated children. `simulation["curves"]` is a tidy table, as are runs, errors, usage, beliefs and children."""

    runs: Sequence[Run]
    varied: Sequence[str]  # the options that differ among the settings
    packed: Sequence[bytes]

    def __getitem__(self, name: str) -> Results:
        batches = list(self.batches(name))
        return Results(batches[0].header, [row for batch in batches for row in batch.rows])

    def __repr__(self) -> str:
        return f"<Simulation of {len(self.runs):,} children; its tables are {', '.join(TABLE_NAMES)}>"

    def settings(self) -> dict[str, Iterator[tuple[Run, Record]]]:
        """Each setting's children, which are unpacked one at a time."""
        return {run.setting: self.records(run.setting) for run in self.runs}

    def records(self, setting: str | None = None) -> Iterator[tuple[Run, Record]]:
        for run, packed in zip(self.runs, self.packed, strict=True):
            if setting in (None, run.setting):
                record, _ = unpack(packed)
                yield run, record

    def batches(self, name: str) -> Iterator[Results]:
        """A table in parts, since a large grid's would not fit in memory."""
        if name not in TABLE_NAMES:
            hint = did_you_mean(str(name), TABLE_NAMES, f"The tables are {', '.join(TABLE_NAMES)}.")
            raise WugsmithError(f"a simulation has no table {name}", hint=hint)
        if name == "runs":
            options = list(
                dict.fromkeys(option for run in self.runs for option in vars(run.options) if option != "seed")
            )
            rows = [(*_label(run, options), f"runs/{run.name}.rules") for run in self.runs]
            yield Results(("setting", "learner", *options, "seed", "grammar"), rows)
            return
        for run, record in self.records():
            yield from self.batches_of_child(name, run, record)

    def batches_of_child(self, name: str, run: Run, record: Record) -> Iterator[Results]:
        columns, rows_of = TABLES[name]
        header, label = ("setting", "learner", *self.varied, "seed", *columns), _label(run, self.varied)
        rows = ((*label, *row) for row in rows_of(record))
        yield Results(header, list(islice(rows, ROWS_A_BATCH)))  # even if empty, since it has the header
        while batch := list(islice(rows, ROWS_A_BATCH)):
            yield Results(header, batch)

    def plots(self) -> Iterator[tuple[str, "Figure"]]:
        """Each plot's name and matplotlib figure: curves, beliefs, usage and errors, six settings to a figure."""
        from wugsmith.experiments.simulation.plots import plots

        return plots(self.settings())


def _label(run: Run, options: Sequence[str]) -> tuple[Value, ...]:
    return run.setting, run.learner, *(option_value(run.options, name) for name in options), run.options.seed
