"""`wugsmith report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import wugsmith
from wugsmith.cli.flags import ColumnsOption, EncodingOption, GrammarArgument, file_of


def command(
    grammar: GrammarArgument,
    tables: Annotated[
        list[str] | None, typer.Argument(metavar="[TABLE]...", help="Words, attested forms or ratings.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="The page to write, such as report.html.")
    ] = None,
    scorer: Annotated[str | None, typer.Option(metavar="NAME", help="The scorer to plot against ratings.")] = None,
    cell: Annotated[str | None, typer.Option(metavar="NAME", help="The cell of words that have none.")] = None,
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Write one self-contained web page: typeset rules, derivations, ordering, errors and plots.

    \b
    Examples:
      wugsmith report english-past -o past.html
      wugsmith report learned.rules verbs.tsv ratings.tsv -o report.html
    """
    if output is None and sys.stdout.isatty():
        raise typer.BadParameter("name the page, as in -o report.html", param_hint="--output")
    path = file_of(output)
    page = wugsmith.report(
        grammar, *tables or (), output=path, scorer=scorer, cell=cell, columns=columns, encoding=encoding
    )
    if not path:
        sys.stdout.write(page)
