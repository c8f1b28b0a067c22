"""`wugsmith check`."""

from typing import Annotated

import typer

import wugsmith
from wugsmith.cli.output import (
    ColumnsOption,
    EncodingOption,
    FormatOption,
    GrammarArgument,
    InputOption,
    OutputOption,
    emit,
    say,
)
from wugsmith.dsl.sources import source_files
from wugsmith.tables.reader import read_table

AllOption = Annotated[bool, typer.Option("--all", help="Try every entry in every cell, however many there are.")]
MOST_MESSAGES = 50  # after these, a finding gets one line


def command(
    grammar: GrammarArgument,
    order: Annotated[bool, typer.Option("--order", help="Show how the rules' order matters instead.")] = False,
    input: InputOption = None,
    every: AllOption = False,
    output: OutputOption = None,
    format: FormatOption = None,
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Find the rules, marks and classes that do no work; or, with --order, the rules that feed and bleed each other.

    The words of -i FILE are tried as well as the lexicon.

    \b
    Examples:
      wugsmith check past.rules
      wugsmith check yawelmani --order
      wugsmith check my.rules --order -i words.txt
    """
    loaded = wugsmith.load(grammar)
    words = read_table(input, columns, encoding) if input else ()
    sources = [*source_files(loaded), input]
    if order:
        table = wugsmith.orderings(loaded, words, exhaustive=every)
        emit(table, output, format or (None if output else "table"), sources)
        for note in table.notes:
            say(note)
        return
    findings = wugsmith.check(loaded, words, exhaustive=every)
    if output or format:
        rows = [(str(one.place), "note" if one.note else "problem", one.kind, one.cause) for one in findings]
        emit(wugsmith.Results(["place", "level", "kind", "message"], rows), output, format, sources)
    else:
        for number, one in enumerate(findings):
            print(one if number < MOST_MESSAGES else str(one).partition("\n")[0])
    problems = sum(not one.note for one in findings)
    say(f"{grammar}: {f'{problems:,}' if problems else 'no'} problem{'s' * (problems != 1)}")
    raise typer.Exit(bool(problems))
