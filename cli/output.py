"""What the commands share: their options, and the way that tables, progress and messages reach the user."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from wugsmith.tables.files import FilePath
    from wugsmith.tables.results import Results
    from wugsmith.tables.writer import Format


def checked_output(output: Path | None) -> Path | None:
    """The callback of an -o that gives anything but a grammar: a bad path is refused before any work is done."""
    if output and str(output) != "-":
        from wugsmith.dsl.saving import check_output

        check_output(output)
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
    Literal["table", "tsv", "csv", "xlsx"] | None,
    typer.Option("--format", help="By default: aligned columns on a terminal, TSV in a pipe, or as -o's name implies."),
]
ColumnsOption = Annotated[
    str | None,
    typer.Option(
        "--columns",
        metavar="NAMES",
        help="Name the columns of a table without a header (stem,form,cell), or pick from one (stem=sg,form=pl).",
    ),
]
EncodingOption = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="The input's encoding, if not UTF-8 or Excel's UTF-16.")
]


def emit(
    results: "Results | Iterable[Results]",
    output: Path | None = None,
    format: "Format | None" = None,
    inputs: "Iterable[FilePath | None]" = (),
) -> None:
    """Send a table, or batches of one, to the file `output` or else to standard output."""
    from wugsmith.dsl.saving import write_table
    from wugsmith.tables.results import Results
    from wugsmith.tables.writer import table_text

    batches = [results] if isinstance(results, Results) else results
    if output and str(output) != "-":
        return write_table(output, batches, format, inputs)
    if format == "xlsx":
        raise typer.BadParameter("a workbook needs a file: add -o NAME.xlsx", param_hint="--format")
    format = format or ("table" if sys.stdout.isatty() else "tsv")
    for number, text in enumerate(table_text(batches, format)):
        if format == "table" and not number and sys.stdout.isatty():
            header, _, rows = text.partition("\n")
            text = f"{typer.style(header, bold=True)}\n{rows}"
        sys.stdout.write(text)


def say(message: object) -> None:
    """Tell the user something on standard error, after the data written so far."""
    sys.stdout.flush()
    print(message, file=sys.stderr)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """A function to tell the share of the work that is done. The bar shows only on a terminal, and then goes."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    from wugsmith.tables.tidy_exit import tidy_exit

    with tidy_exit(), Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(label), total=1)
        yield lambda share: bar.update(task, completed=share)
