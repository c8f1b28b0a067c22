"""Many seeded learners over a grid of options."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wugsmith.dsl.saving import check_output, write_table, write_whole
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.corpus import read_corpus, to_stderr
from wugsmith.experiments.simulation.runs import TABLES, Run, fingerprint, is_whole, name_of_run, raise_child, unpack
from wugsmith.experiments.simulation.watching import Key, Record, Study
from wugsmith.experiments.simulation.workers import check_count, workers
from wugsmith.experiments.training import learner_options
from wugsmith.learner.common.corpus import Corpus, Pair, Progress
from wugsmith.learner.dunbar.options import Basic
from wugsmith.learner.registry import LEARNERS, find_learner
from wugsmith.tables.columns import Columns
from wugsmith.tables.files import FilePath
from wugsmith.tables.java_files import is_java_file
from wugsmith.tables.pairs import read_pairs
from wugsmith.tables.reader import read_table
from wugsmith.tables.results import Results, Value

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CHILDREN = [name for name in LEARNERS if name.startswith("dunbar-")]
TABLE_NAMES = ("runs", *TABLES)
MOST_RUNS = 100_000
README = b"Each finished run of `wugsmith simulate`, and its last grammar. A run kept here isn't redone.\n"
_WEAK = {"weak": True, "regular": True, "strong": False, "irregular": False}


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

    def records(self, setting: str | None = None) -> Iterator[tuple[Run, Record]]:
        for run, packed in zip(self.runs, self.packed, strict=True):
            if setting in (None, run.setting):
                yield run, unpack(packed)[0]

    def batches(self, name: str) -> Iterator[Results]:
        """A table a child at a time, since a large grid's would not fit in memory."""
        if name not in TABLE_NAMES:
            hint = did_you_mean(str(name), TABLE_NAMES, f"The tables are {', '.join(TABLE_NAMES)}.")
            raise WugsmithError(f"a simulation has no table {name}", hint=hint)
        if name == "runs":
            options = list({name: None for run in self.runs for name in vars(run.options) if name != "seed"})
            rows = [(*_label(run, options), f"runs/{run.name}.rules") for run in self.runs]
            yield Results(("setting", "learner", *options, "seed", "grammar"), rows)
            return
        header, rows_of = TABLES[name]
        for run, record in self.records():
            label = _label(run, self.varied)
            yield Results(
                ("setting", "learner", *self.varied, "seed", *header), [(*label, *row) for row in rows_of(record)]
            )

    def plots(self) -> Iterator[tuple[str, "Figure"]]:
        """Each plot's name and matplotlib figure: curves, beliefs, usage and errors, six settings to a figure."""
        from wugsmith.experiments.simulation.plots import plots

        return plots(self)


def simulate(
    table: Any,
    learner: str | Sequence[str] = "dunbar-ml",
    *,
    output: FilePath | None = None,
    seeds: int = 10,
    seed: int = 0,
    probes: int = 5,
    checkpoints: int = 12,
    every: int | None = None,
    at: int | Sequence[int] = (),
    unseen: Any = None,
    plots: str | None = "png",
    jobs: int | None = None,
    scheduler: str | None = None,
    inventory: FilePath | None = None,
    columns: Columns = None,
    encoding: str | None = None,
    progress: Progress = lambda share: None,
    tell: Callable[[str], None] = to_stderr,
    **options: Any,
) -> Simulation:
    """Train `seeds` children, seeded from `seed` up, for each learner and each combination of `options`.

    An option is one value or a list. Each word, and each in the table `unseen`, is asked for `probes` times at each
    checkpoint. With an `output` folder, each child is saved as it ends and is never trained twice, and the tables and
    plots are written there. `jobs` limits the cores used, and `scheduler` is the address of a dask cluster.
    """
    for name, count in {"seeds": seeds, "probes": probes, "checkpoints": checkpoints, "every": every}.items():
        check_count(name, 1 if count is None and name == "every" else count)
    at = tuple(at) if isinstance(at, Iterable) else (at,)
    for name, count in [("seed", seed), *(("at", trials) for trials in at)]:
        check_count(name, count, least=0)
    if plots not in (None, "png", "pdf", "svg"):
        raise WugsmithError(f"plots are png, pdf or svg, not {plots}")
    settings, varied = _grid(_listed("learner", learner), options, seeds)
    given = [value for _, one, _ in settings for value in vars(one).values() if isinstance(value, Grammar)]
    source = read_table(table, columns, encoding) if isinstance(table, str) and table == "-" else table
    corpus = read_corpus(source, inventory, columns, encoding, given=given, tell=tell)
    weak = weak_by_class(corpus, source, columns, encoding)
    novel = () if unseen is None else read_unseen(unseen, corpus, columns, encoding, tell)
    study = Study(corpus, weak, novel, probes, checkpoints, every, at)
    shared = fingerprint(study)
    runs = [
        Run(name, seeded, setting, name_of_run(name, seeded, shared))
        for name, chosen, setting in settings
        for seeded in (replace(chosen, seed=one) for one in range(seed, seed + seeds))
    ]

    with workers(jobs, scheduler) as pool:
        inputs = [one for one in (table, unseen, inventory) if isinstance(one, str | os.PathLike)]
        folder = None if output is None else _open_folder(Path(output), inputs)
        done = _saved(folder, runs) if folder else {}
        if done:
            tell(f"Found {len(done):,} of the {len(runs):,} runs already finished.")
        waiting = [run for run in runs if run.name not in done]
        for position, packed in pool(partial(raise_child, study, run.options) for run in waiting):
            done[waiting[position].name] = packed
            if folder:
                write_whole(folder / "runs" / f"{waiting[position].name}.json.gz", packed)
            progress(len(done) / len(runs))
    simulation = Simulation(runs, varied, [done[run.name] for run in runs])
    if folder:
        _write(simulation, folder, plots, tell)
    return simulation


def weak_by_class(corpus: Corpus, table: Any, columns: Columns = None, encoding: str | None = None) -> dict[Key, bool]:
    """The words that the `class` column of the corpus's table calls regular or weak, and irregular or strong."""
    if is_java_file(table):
        return {}
    names = [(name or "").lower() for name in read_pairs(table, columns, encoding).optional("class")]
    return {pair[:4]: _WEAK[name] for pair, name in zip(corpus.pairs, names, strict=True) if name in _WEAK}


def read_unseen(
    table: Any, corpus: Corpus, columns: Columns, encoding: str | None, tell: Callable[[str], None]
) -> tuple[Pair, ...]:
    """Pairs to test on, less any whose stem is in the corpus with the same form or lemma."""
    rows = read_pairs(table, columns, encoding)
    pairs = read_corpus(rows, given=[Grammar(corpus.declarations)], tell=tell).pairs
    if any(pair.cell for pair in corpus.pairs):  # a table of one cell is read without it
        pairs = tuple(pair._replace(cell=cell) for pair, cell in zip(pairs, rows.column("cell"), strict=True))
    heard = {(pair.stem, pair.form) for pair in corpus.pairs} | {(pair.stem, pair.lemma) for pair in corpus.pairs}
    novel = tuple(pair for pair in pairs if not {(pair.stem, pair.form), (pair.stem, pair.lemma)} & heard)
    if len(novel) < len(pairs):
        tell(f"Left out {len(pairs) - len(novel):,} of the unseen words, which are in the training data.")
    return novel


def _listed(name: str, value: Any) -> list[Any]:
    values = list(value) if isinstance(value, Iterable) and not isinstance(value, str | Grammar) else [value]
    if not values:
        raise WugsmithError(f"{name} has no values")
    return [one.item() if hasattr(one, "item") else one for one in values]  # NumPy's numbers become Python's


def _grid(learners: list[str], options: dict[str, Any], seeds: int) -> tuple[list[tuple[str, Basic, str]], list[str]]:
    """Each setting's learner, options and name, and the options that vary. A learner takes the options that it has."""
    own = {}
    for learner in learners:
        own[learner] = {option.name for option in fields(find_learner(learner).options_class())}
        if learner not in CHILDREN:
            hint = f"Choose from {', '.join(CHILDREN)}."
            raise WugsmithError(f"{learner} doesn't learn a word at a time, so it can't be watched", hint=hint)
    values = {name: _listed(name, value) for name, value in options.items()}
    varied = [name for name, listed in values.items() if len(listed) > 1]
    settings: dict[str, tuple[str, Basic, str]] = {}
    for learner in learners:
        names = [name for name in values if name in own[learner] or not any(name in one for one in own.values())]
        for combination in product(*(values[name] for name in names)):
            chosen = learner_options(learner, dict(zip(names, combination, strict=True)))
            setting = " ".join([learner, *(f"{name}={_shown(chosen, name)}" for name in names if name in varied)])
            if settings.setdefault(setting, (learner, chosen, setting))[1] != chosen:
                raise WugsmithError(f"two settings have the name {setting}", hint="Give each grammar its own file.")
            if len(settings) * seeds > MOST_RUNS:
                raise WugsmithError(f"this grid has over {MOST_RUNS:,} runs", hint="Take fewer seeds or values.")
    return list(settings.values()), varied


def _shown(options: Basic, name: str) -> Value:
    value = getattr(options, name, None)
    return value.source if isinstance(value, Grammar) else str(value).upper() if isinstance(value, bool) else value


def _label(run: Run, options: Sequence[str]) -> tuple[Value, ...]:
    return run.setting, run.learner, *(_shown(run.options, name) for name in options), run.options.seed


def _open_folder(folder: Path, inputs: list[Any]) -> Path:
    """Make the folder, unless that would put someone's own files at risk."""
    mark = folder / "runs" / "README"
    try:
        taken = [path for path in folder.glob("*") if path.stem.rstrip("-0123456789") in TABLE_NAMES and path.is_file()]
        ours = mark.exists() and mark.read_bytes() == README
        if mark.exists():
            taken.append(mark)
        if taken and not ours:
            hint = "No simulation wrote it. Choose another folder."
            raise WugsmithError(f"{min(taken)} is in the way", hint=hint)
        mark.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WugsmithError(f"can't make the folder {folder}: {(error.strerror or '').lower()}") from None
    for name in TABLE_NAMES:
        check_output(folder / f"{name}.tsv", inputs)
    write_whole(mark, README)
    return folder


def _saved(folder: Path, runs: list[Run]) -> dict[str, bytes]:
    paths = {run.name: folder / "runs" / f"{run.name}.json.gz" for run in runs}
    return {name: packed for name, path in paths.items() if path.is_file() and is_whole(packed := path.read_bytes())}


def _write(simulation: Simulation, folder: Path, plots: str | None, tell: Callable[[str], None]) -> None:
    for run, packed in zip(simulation.runs, simulation.packed, strict=True):
        if not (path := folder / "runs" / f"{run.name}.rules").exists():  # it may have been edited
            write_whole(path, unpack(packed)[1])
    for name in TABLE_NAMES:
        write_table(folder / f"{name}.tsv", simulation.batches(name))
    if plots:
        from wugsmith.experiments.simulation.plots import save_plots

        save_plots(simulation, folder, plots, tell)
