"""The way that tables, progress and messages reach the user, and that a table is taken in."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from wugsmith.cli.flags import file_of

if TYPE_CHECKING:
    from wugsmith.tables.files import FilePath
    from wugsmith.tables.formats import Format
    from wugsmith.tables.results import Results
    from wugsmith.tables.table import Table


def input_table(file: str, columns: str | None, encoding: str | None) -> "Table":
    from wugsmith.tables.reader import read_table

    return read_table(file, columns, encoding)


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
    if path := file_of(output):
        return write_table(path, batches, format, inputs)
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
