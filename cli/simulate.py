"""`wugsmith simulate`. It has the flags of Dunbar's learners, each of which takes a list."""

import inspect
from collections.abc import Callable
from dataclasses import Field, fields
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_type_hints

import typer

import wugsmith
from wugsmith.cli.flags import ColumnsOption, EncodingOption, JobsOption, SchedulerOption, add_flags, flag_values
from wugsmith.cli.output import progress_bar, say
from wugsmith.engine.wording import counted
from wugsmith.experiments.learner_options import flag_of
from wugsmith.learner.dunbar.options import DL, EL

_OPTIONS = {
    option.name: option for kind in (DL, EL) for option in fields(kind) if option.name not in ("seed", "beliefs")
}
_TYPES = get_type_hints(DL) | get_type_hints(EL)


def command(
    table: Annotated[str, typer.Argument(metavar="TABLE", help="Word pairs, or english-verbs.")] = "english-verbs",
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where the runs, tables and plots go.")
    ] = Path("simulation"),
    learner: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMES", help="dunbar-basic, dunbar-naive, dunbar-ml (the default), dunbar-dl, dunbar-el."
        ),
    ] = None,
    seeds: Annotated[int, typer.Option(metavar="N", help="How many children each setting has.")] = 10,
    seed: Annotated[int, typer.Option(metavar="N", help="The first child's seed.")] = 0,
    probes: Annotated[int, typer.Option(metavar="N", help="How often each word is asked for at a checkpoint.")] = 5,
    checkpoints: Annotated[int, typer.Option(metavar="N", help="How many checkpoints, even on a log scale.")] = 12,
    every: Annotated[int | None, typer.Option(metavar="N", help="Instead, a checkpoint every N words heard.")] = None,
    at: Annotated[list[str] | None, typer.Option(metavar="N,N", help="Instead, after so many words heard.")] = None,
    unseen: Annotated[str | None, typer.Option(metavar="TABLE", help="Pairs to ask for, and not train on.")] = None,
    plots: Annotated[Literal["png", "pdf", "svg", "none"], typer.Option(help="The plots' format.")] = "png",
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    inventory: Annotated[str | None, typer.Option(metavar="NAME", help="As for learn.")] = None,
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
    **options: list[str] | None,
) -> None:
    """Train many seeded learners over a grid of options, and write tidy tables and plots of how they learn.

    Give a learner's option several values, with commas between them, to try each. After an interruption, the same
    command goes on from the runs that had finished.

    \b
    Examples:
      wugsmith simulate english-verbs -o sweep --epochs 5
      wugsmith simulate verbs.tsv -o sweep --learner dunbar-ml,dunbar-dl --inclusion-rate 0.02,0.05,0.1
      wugsmith simulate verbs.tsv -o sweep --seeds 100 --scheduler tcp://127.0.0.1:8786
    """

    grid: dict[str, Any] = {
        name: flag_values(texts, _reader(name), flag_of(_OPTIONS[name])) for name, texts in options.items() if texts
    }
    with progress_bar("Simulating") as progress:
        simulation = wugsmith.simulate(
            table,
            flag_values(learner or ["dunbar-ml"], str, "--learner"),
            output=output,
            seeds=seeds,
            seed=seed,
            probes=probes,
            checkpoints=checkpoints,
            every=every,
            at=flag_values(at or [], int, "--at"),
            unseen=unseen,
            plots=None if plots == "none" else plots,
            jobs=jobs,
            scheduler=scheduler,
            inventory=inventory,
            columns=columns,
            encoding=encoding,
            progress=progress,
            tell=say,
            **grid,
        )
    say(f"Wrote the tables of {counted(len(simulation.runs), 'run')} to {output}.")


def _reader(name: str) -> Callable[[str], Any]:
    return next((kind for kind in (int, float) if kind in (_TYPES[name], *get_args(_TYPES[name]))), str)


def _flag(option: Field[Any]) -> inspect.Parameter:
    details = typer.Option(flag_of(option), metavar="VALUES", help=option.metadata["help"])
    annotation = Annotated[list[str] | None, details]
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


add_flags(command, map(_flag, _OPTIONS.values()))
