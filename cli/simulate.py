"""`wugsmith simulate`. It has the flags of Dunbar's learners, each of which takes a list."""

import inspect
import logging
from collections.abc import Callable
from dataclasses import Field, fields
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_type_hints

import typer

from wugsmith.cli.output import ColumnsOption, EncodingOption, progress_bar, say
from wugsmith.experiments.training import flag_of
from wugsmith.learner.dunbar.options import DL, EL


def _quietly(address: str | None) -> str | None:
    """dask logs a lost connection with tracebacks, and we report it ourselves."""
    if address:
        logging.disable(logging.CRITICAL)
    return address


JobsOption = Annotated[
    int | None, typer.Option("--jobs", "-j", metavar="N", help="The most runs at a time. By default, one a core.")
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", callback=_quietly, help="Run on this dask cluster.")
]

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
    from wugsmith.experiments.simulation.simulations import simulate

    grid: dict[str, Any] = {
        name: listed(texts, _reader(name), flag_of(_OPTIONS[name])) for name, texts in options.items() if texts
    }
    with progress_bar("Simulating") as progress:
        simulation = simulate(
            table,
            listed(learner or ["dunbar-ml"], str, "--learner"),
            output=output,
            seeds=seeds,
            seed=seed,
            probes=probes,
            checkpoints=checkpoints,
            every=every,
            at=listed(at or [], int, "--at"),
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
    say(f"Wrote the tables of {len(simulation.runs):,} run{'s' * (len(simulation.runs) != 1)} to {output}.")


def listed(texts: list[str], read: Callable[[str], Any], flag: str) -> list[Any]:
    """The values of a flag that may be repeated, or hold commas."""
    values = []
    for text in ",".join(texts).split(",") if texts else ():
        try:
            values.append(read(text.strip()))
        except ValueError:
            raise typer.BadParameter(f"{text!r} is not a{' whole' * (read is int)} number", param_hint=flag) from None
    return values


def _reader(name: str) -> Callable[[str], Any]:
    return next((kind for kind in (int, float) if kind in (_TYPES[name], *get_args(_TYPES[name]))), str)


def _flag(option: Field[Any]) -> inspect.Parameter:
    details = typer.Option(flag_of(option), metavar="VALUES", help=option.metadata["help"])
    annotation = Annotated[list[str] | None, details]
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


*_common, _ = inspect.signature(command).parameters.values()
command.__signature__ = inspect.Signature([*_common, *map(_flag, _OPTIONS.values())])  # type: ignore[attr-defined]
command.__annotations__ = {name: one.annotation for name, one in inspect.signature(command).parameters.items()}
