"""The flags that commands share, and flags that are made from a learner's options."""

import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from wugsmith.tables.formats import Format


def file_of(output: Path | None) -> Path | None:
    """The file that -o names; None for standard output, which is also written `-`."""
    return None if str(output) == "-" else output


def checked_output(output: Path | None) -> Path | None:
    """The callback of an -o that gives anything but a grammar: a bad path is refused before any work is done."""
    if path := file_of(output):
        from wugsmith.dsl.saving import check_output

        check_output(path)
    return output


GrammarArgument = Annotated[
    str, typer.Argument(metavar="GRAMMAR", help="A .rules file, or the name of a bundled grammar.", show_default=False)
]
InputOption = Annotated[
    str | None, typer.Option("--input", "-i", metavar="FILE", help="A word list or a table; - is standard input.")
]
OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", callback=checked_output, help="Write to this file: .tsv, .csv or .xlsx."
    ),
]
FormatOption = Annotated[
    Format | None,
    typer.Option("--format", help="By default: aligned columns on a terminal, TSV in a pipe, or as -o's name implies."),
]
ColumnsOption = Annotated[
    str | None,
    typer.Option(
        "--columns",
        metavar="NAMES",
        help="Name the columns of a table without a header (stem,form,cell), or pick from one (stem=sg,tags=origin).",
    ),
]
EncodingOption = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="The input's encoding, if not UTF-8 or Excel's UTF-16.")
]


AllOption = Annotated[bool, typer.Option("--all", help="Try every entry in every cell, however many there are.")]

CellOption = Annotated[str | None, typer.Option(metavar="NAME", help="The paradigm cell, for rows that name none.")]
FromCellOption = Annotated[
    str | None, typer.Option("--from", metavar="CELL", help="The wugs are surface forms in this cell, and not stems.")
]
TagsOption = Annotated[
    list[str] | None,
    typer.Option(metavar="TAGS", help="Tags to add to each stem, such as FEM or FEM,ANIM, unless a column gives some."),
]
WeightsOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Weights for the scorer cues, as `eval --fit -o FILE` writes them.")
]


def _quietly(address: str | None) -> str | None:
    """dask logs a lost connection with tracebacks, and we report it ourselves."""
    if address:
        import logging

        logging.disable(logging.CRITICAL)
    return address


JobsOption = Annotated[
    int | None, typer.Option("--jobs", "-j", metavar="N", help="The most runs at a time. By default, one a core.")
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", callback=_quietly, help="Run on this dask cluster.")
]


def flag_values(texts: list[str], read: Callable[[str], Any], flag: str) -> list[Any]:
    """The values of a flag that may be repeated, or hold commas."""
    values = []
    for text in ",".join(texts).split(",") if texts else ():
        try:
            values.append(read(text.strip()))
        except ValueError:
            expected = "a whole number" if read is int else "a number"
            raise typer.BadParameter(f"{text!r} is not {expected}", param_hint=flag) from None
    return values


def add_flags(command: Callable[..., None], flags: Iterable[inspect.Parameter]) -> None:
    """Put flags in the place of a command's `**options`, in the signature that typer reads."""
    *fixed, _options = inspect.signature(command).parameters.values()
    parameters = [*fixed, *flags]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
