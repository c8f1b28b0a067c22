"""Train every child of a grid that hasn't been trained yet."""

from functools import partial
from pathlib import Path

from wugsmith.experiments.notes import Tell
from wugsmith.experiments.simulation.folder import save_run, saved_runs
from wugsmith.experiments.simulation.grid import Grid
from wugsmith.experiments.simulation.runs import train_child
from wugsmith.experiments.simulation.simulations import Simulation
from wugsmith.experiments.simulation.watching import Study
from wugsmith.experiments.simulation.workers import Pool
from wugsmith.learner.common.corpus import Progress


def sweep(study: Study, grid: Grid, pool: Pool, folder: Path | None, progress: Progress, tell: Tell) -> Simulation:
    runs = grid.runs(study)
    done = saved_runs(folder, runs) if folder else {}
    if done:
        tell(f"Found {len(done):,} of the {len(runs):,} runs already finished.")
    waiting = [run for run in runs if run.name not in done]
    for position, packed in pool(partial(train_child, study, run.options) for run in waiting):
        run = waiting[position]
        done[run.name] = packed
        if folder:
            save_run(folder, run, packed)
        progress(len(done) / len(runs))
    return Simulation(runs, grid.varied, [done[run.name] for run in runs])
