"""`wugsmith free-rider`."""

from typing import Annotated

import typer

import wugsmith
from wugsmith.cli.flags import ColumnsOption, EncodingOption, FormatOption, OutputOption
from wugsmith.cli.output import emit, say


def command(
    table: Annotated[
        str | None,
        typer.Argument(
            metavar="[TABLE]",
            help="lemma, frequency and usage (or correct and attempts), a row for each child; or a simulation's "
            "folder. By default, the nine children of Dunbar (2008).",
        ),
    ] = None,
    classes: Annotated[
        str | None,
        typer.Option(
            metavar="TABLE",
            help="lemma, and a column for each classification; or `thesis` for Dunbar's eight. By default, the "
            "table's own class column, or else those eight.",
        ),
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="NAMES", help="Only these columns of classes.")] = None,
    attempts: Annotated[int, typer.Option(metavar="N", help="The fewest attempts from which a usage counts.")] = 10,
    floor: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help="What a frequency of zero counts as; 0 leaves its verb out. By default, half the least frequency.",
        ),
    ] = None,
    yang: Annotated[
        int | None, typer.Option(metavar="TRIALS", min=1, help="Take the usage from Yang's model after so many verbs.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The seed of Yang's learners.")] = 0,
    output: OutputOption = None,
    format: FormatOption = None,
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Test whether children get a verb right more often when the rest of its class is frequent.

    \b
    Examples:
      wugsmith free-rider
      wugsmith free-rider children.csv --classes classes.csv
      wugsmith free-rider sweep --classes thesis --by yang
    """

    results = wugsmith.free_rider(
        table,
        classes,
        by=[name.strip() for name in by.split(",")] if by else (),
        attempts=attempts,
        floor=floor,
        yang=yang,
        seed=seed,
        columns=columns,
        encoding=encoding,
        tell=say,
    )
    emit(results, output, format, [table, classes, f"{table}/children.tsv" if table else None])
