"""`wugsmith islands`."""

from typing import Annotated

import typer

import wugsmith
from wugsmith.cli.flags import ColumnsOption, EncodingOption, FormatOption, GrammarArgument, OutputOption
from wugsmith.cli.output import emit, say
from wugsmith.dsl.sources import source_files


def command(
    grammar: GrammarArgument,
    change: Annotated[str | None, typer.Option(metavar="TEXT", help="Only this change: -d, or 'ˈɪ -> ˈʌ'.")] = None,
    stem: Annotated[str | None, typer.Option(metavar="WORD", help="Only the islands that this stem lies in.")] = None,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the best N islands of a change.")] = None,
    data: Annotated[str | None, typer.Option(metavar="TABLE", help="Count the rules afresh on these pairs.")] = None,
    rule: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="With --data: count this rule instead. May be repeated.")
    ] = None,
    confidence: Annotated[float, typer.Option(help="With --data: the level of the lower confidence limit.")] = 0.75,
    output: OutputOption = None,
    format: FormatOption = None,
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
) -> None:
    """List the contexts in which a change is more reliable than its context-free rate.

    \b
    Examples:
      wugsmith islands past.rules --top 3
      wugsmith islands past.rules --change -d --stem blˈeɪf
      wugsmith islands past.rules --data english-verbs --rule '-d / [V, -tense] p _'
    """
    loaded = wugsmith.load(grammar)
    found = wugsmith.islands(
        loaded,
        change=change,
        stem=stem,
        top=top,
        data=data,
        rules=rule or (),
        confidence=confidence,
        columns=columns,
        encoding=encoding,
        tell=say,
    )
    emit(found, output, format, [*source_files(loaded), data])
    if not found.rows:
        say("Found no island.")
