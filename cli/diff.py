"""`wugsmith diff`."""

import sys
from typing import Annotated

import typer

import wugsmith
from wugsmith.cli.flags import AllOption, ColumnsOption, EncodingOption, FormatOption, InputOption, OutputOption
from wugsmith.cli.output import emit, say
from wugsmith.dsl.sources import source_files
from wugsmith.experiments.analyses.differences import load_as
from wugsmith.tables.reader import read_table

_COLOURS = {"  - ": "red", "  + ": "green"}


def command(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A .rules file, or the name of a bundled grammar.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Another.")],
    input: InputOption = None,
    original: Annotated[
        str | None, typer.Option("--as", metavar="FILE", help="OLD and NEW are versions of this file (for git).")
    ] = None,
    every: AllOption = False,
    output: OutputOption = None,
    format: FormatOption = None,
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Show the rules, order and marks that differ, and then the words whose output changes. Exit 1 if any do.

    The words of -i FILE are tried as well as the lexicons. With -o or --format, only the table of words is written.

    \b
    Examples:
      wugsmith diff english-past my-past.rules
      wugsmith diff old.rules new.rules -i wugs.txt -o changed.tsv
      git config difftool.wugsmith.cmd 'wugsmith diff "$LOCAL" "$REMOTE" --as "$MERGED"'
    """
    before, after = (load_as(name, original) if original else wugsmith.load(name) for name in (old, new))
    found = wugsmith.diff(before, after, read_table(input, columns, encoding) if input else (), exhaustive=every)
    if output or format:
        emit(found.words, output, format, [old, new, input, *source_files(before), *source_files(after)])
    elif found:
        if original:
            print(f"{original}:")
        for line in repr(found).split("\n"):
            print(_coloured(line) if sys.stdout.isatty() else line)
    for note in found.notes:
        say(note)
    raise typer.Exit(bool(found))


def _coloured(line: str) -> str:
    for start, colour in _COLOURS.items():
        if line.startswith(start):
            return typer.style(line, fg=colour)
    return line
