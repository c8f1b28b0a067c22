"""`wugsmith parse`."""

from typing import Annotated

import typer

import wugsmith
from wugsmith.cli.flags import (
    AllOption,
    ColumnsOption,
    EncodingOption,
    FormatOption,
    GrammarArgument,
    InputOption,
    OutputOption,
)
from wugsmith.cli.output import emit, say
from wugsmith.dsl.sources import source_files
from wugsmith.parses import DEFAULT_BOUND
from wugsmith.tables.reader import read_table


def command(
    grammar: GrammarArgument,
    forms: Annotated[list[str] | None, typer.Argument(metavar="[FORM]...", help="Surface forms.")] = None,
    input: InputOption = None,
    cell: Annotated[str | None, typer.Option(metavar="NAME", help="Look in this cell only.")] = None,
    guess: Annotated[
        bool | None, typer.Option("--guess/--no-guess", help="Seek new stems even for a known form, or never.")
    ] = None,
    top: Annotated[int, typer.Option(min=0, help="Possible stems to list for a form; 0 for all.")] = 10,
    marks: Annotated[int, typer.Option(min=0, help="The most marks on a possible stem.")] = DEFAULT_BOUND.marks,
    beam: Annotated[int, typer.Option(min=1, help="Guesses to keep from one rule to the next.")] = DEFAULT_BOUND.beam,
    every: AllOption = False,
    output: OutputOption = None,
    format: FormatOption = None,
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Find the entries and cells that give a surface form; failing those, the stems that could.

    Every answer is confirmed by deriving it. Exit 1 if some form has none.

    \b
    Examples:
      wugsmith parse english-past sˈæŋ
      wugsmith parse english-past splˈʌŋ --top 5
      wugsmith parse turkish -i forms.txt --no-guess
    """
    if bool(forms) == bool(input):
        raise typer.BadParameter("give some forms or -i FILE, and not both")
    loaded = wugsmith.load(grammar)
    given = read_table(input, columns, encoding) if input else forms
    found = wugsmith.parse(
        loaded, given, cell=cell, guess=guess, top=top or None, marks=marks, beam=beam, exhaustive=every
    )
    emit(found, output, format or (None if output or input else "table"), [*source_files(loaded), input])
    failed = dict.fromkeys(row["form"] for row in found if row["stem"] is None)
    for note in [*(f"Nothing was found that gives {form}." for form in failed), *found.notes]:
        say(note)
    raise typer.Exit(bool(failed))
