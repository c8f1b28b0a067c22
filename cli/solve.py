"""`wugsmith solve`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

import wugsmith
from wugsmith.cli.flags import EncodingOption, checked_output, file_of
from wugsmith.cli.output import emit, progress_bar, say
from wugsmith.dsl.file_kinds import Kind
from wugsmith.dsl.printer import print_grammar
from wugsmith.dsl.saving import check_output, write_whole
from wugsmith.dsl.sources import source_files
from wugsmith.engine.wording import counted

if TYPE_CHECKING:
    from wugsmith.experiments.solving.answers import Answer


def command(
    table: Annotated[
        str, typer.Argument(metavar="TABLE", help="Paradigms, with a row a lemma and a column a cell; or a word list.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="The .rules file to write. By default, print it."),
    ] = None,
    compare: Annotated[
        list[str] | None,
        typer.Option(metavar="SOUNDS", help='In a word list, sounds that may be allophones, as "l r". Repeatable.'),
    ] = None,
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="GRAMMAR", help="Keep this grammar's rules, affixes and stems; find the rest."),
    ] = None,
    alternatives: Annotated[
        int, typer.Option(metavar="N", min=0, help="Show this many runners-up, with their costs.", show_default=False)
    ] = 0,
    fill: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            callback=checked_output,
            help="Write the table with its gaps filled: .tsv, .csv or .xlsx. With -, print it instead of the grammar.",
        ),
    ] = None,
    inventory: Annotated[
        str | None, typer.Option(metavar="NAME", help="ipa, english, letters or a feature table. By default, ipa.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the output file, with any edits made to it.")] = False,
    header: Annotated[
        bool | None,
        typer.Option("--header/--no-header", help="Whether the first row names the columns. By default, by its look."),
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(
            metavar="NAMES", help="Name the columns in order (gloss,sg,pl), or pick from a header (lemma=Noun)."
        ),
    ] = None,
    encoding: EncodingOption = None,
) -> None:
    """Find underlying forms and ordered rules, from surface forms alone.

    \b
    Examples:
      wugsmith solve nouns.tsv -o nouns.rules --alternatives 2
      wugsmith solve words.txt --compare "l r"
      wugsmith solve new-nouns.tsv --from nouns.rules --fill -
    """
    from wugsmith.experiments.provenance import Source
    from wugsmith.experiments.solving.answers import Request, answers

    output = file_of(output)
    given = wugsmith.load(start) if start else None
    inputs = [table, inventory, *(source_files(given) if given else ())]
    _check(output, file_of(fill), inputs, force)
    request = Request(
        Source(table, inventory, columns, encoding), header, given, compare or (), alternatives, fill is not None
    )
    with progress_bar("Solving") as progress:
        best, *runners_up = answers(request, progress, say)
    filled = best.filled() if fill else None
    _check(output, file_of(fill), inputs, force)  # they may have been made in the meantime
    if output:
        write_whole(output, print_grammar(best.grammar))
        say(f"Wrote {output}: {_size(best)}.")
    elif file_of(fill) or not fill:
        sys.stdout.write(print_grammar(best.grammar))
    if filled is not None:
        emit(filled, fill, inputs=inputs)
        if file_of(fill):
            say(f"Wrote {fill}: {counted(sum(map(bool, filled['filled'])), 'row')} had gaps.")
    _show(runners_up, best)


def _check(output: Path | None, fill: Path | None, inputs: Sequence[str | None], force: bool) -> None:
    if output and fill and os.path.realpath(output) == os.path.realpath(fill):
        raise typer.BadParameter("it names the same file as -o", param_hint="--fill")
    if output:
        check_output(output, inputs, Kind.GRAMMAR, force=force)
    if fill:
        check_output(fill, inputs)


def _size(answer: "Answer") -> str:
    rules, entries = answer.grammar.rules, answer.grammar.entries
    affixes = sum(rule.affix is not None for rule in rules)
    stems = counted(len(entries), "stem")
    if not affixes:
        return f"{counted(len(rules), 'rule')} and {stems}"
    return f"{counted(len(rules) - affixes, 'rule')}, {counted(affixes, 'affix', 'affixes')} and {stems}"


def _show(runners_up: Sequence["Answer"], best: "Answer") -> None:
    for rank, answer in enumerate(runners_up, 2):
        say(f"Analysis {rank} costs {answer.cost:.1f}, against {best.cost:.1f}:\n{indent(answer.summary, '  ')}")
