"""A simulation's folder: each run is saved as it ends, and then come the tables and plots."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

from wugsmith.dsl.saving import check_output, write_table, write_whole, writing
from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.notes import Tell
from wugsmith.experiments.simulation.runs import Run, is_whole, unpack
from wugsmith.experiments.simulation.simulations import TABLE_NAMES, Simulation
from wugsmith.experiments.simulation.tidy import TABLES
from wugsmith.tables.writer import table_text

README = b"Each finished run of `wugsmith simulate`, and its last grammar. A run kept here isn't redone.\n"


def open_folder(folder: Path, inputs: list[Any]) -> Path:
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


def _record_path(folder: Path, run: Run) -> Path:
    return folder / "runs" / f"{run.name}.json.gz"


def save_run(folder: Path, run: Run, packed: bytes) -> None:
    write_whole(_record_path(folder, run), packed)


def saved_runs(folder: Path, runs: list[Run]) -> dict[str, bytes]:
    paths = {run.name: _record_path(folder, run) for run in runs}
    return {name: packed for name, path in paths.items() if path.is_file() and is_whole(packed := path.read_bytes())}


def write_results(simulation: Simulation, folder: Path, plots: str | None, tell: Tell) -> None:
    write_table(folder / "runs.tsv", simulation.batches("runs"))
    with ExitStack() as stack:  # all the tables at once, so that each child is unpacked once
        files = {name: stack.enter_context(writing(folder / f"{name}.tsv")) for name in TABLES}
        for number, (run, packed) in enumerate(zip(simulation.runs, simulation.packed, strict=True)):
            record, grammar = unpack(packed)
            if not (path := folder / "runs" / f"{run.name}.rules").exists():  # it may have been edited
                write_whole(path, grammar)
            for name, file in files.items():
                texts = table_text(simulation.batches_of_child(name, run, record), "tsv", headed=number == 0)
                file.writelines(text.encode() for text in texts)
    if plots:
        from wugsmith.experiments.simulation.plots import save_plots

        save_plots(simulation.settings(), folder, plots, tell)
