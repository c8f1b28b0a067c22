"""`wugsmith wug`."""

from typing import Annotated, Literal

import typer

import wugsmith
from wugsmith.cli.flags import (
    CellOption,
    ColumnsOption,
    EncodingOption,
    FormatOption,
    FromCellOption,
    GrammarArgument,
    InputOption,
    OutputOption,
    TagsOption,
    WeightsOption,
    file_of,
)
from wugsmith.cli.output import emit, progress_bar, say
from wugsmith.dsl.saving import write_whole
from wugsmith.dsl.sources import source_files
from wugsmith.tables.java_files import read_stems

SumOption = Annotated[
    Literal["short", "long"] | None,
    typer.Option(
        "--sum", help="Write the columns of the Java learner's .sum file. With -o X.sum, short is the default."
    ),
]


def command(
    grammar: GrammarArgument,
    stems: Annotated[list[str] | None, typer.Argument(metavar="[STEM]...", help="Novel stems.")] = None,
    input: InputOption = None,
    scorer: Annotated[
        str | None, typer.Option(metavar="NAME", help="cues, nsfc, confidence or analogy; by default, the file's own.")
    ] = None,
    cell: CellOption = None,
    from_cell: FromCellOption = None,
    tags: TagsOption = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show each cue's share, and the words behind it.")] = False,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the best N candidates of a stem.")] = None,
    weights: WeightsOption = None,
    design: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Make N stimuli; or choose them from the stems given.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="GRAMMAR", help="With --design: the stems on which this one disagrees most.")
    ] = None,
    avoid: Annotated[str | None, typer.Option(metavar="FILE", help="With --design: more real words to avoid.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="With --design: another seed gives other stems.")] = 0,
    layout: SumOption = None,
    output: OutputOption = None,
    format: FormatOption = None,
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
) -> None:
    """List the candidates for novel stems, best first; or score the forms in a table that has a form column.

    \b
    Examples:
      wugsmith wug english-past splˈɪŋ ɡlˈid
      wugsmith wug past.rules splˈɪŋ --scorer nsfc
      wugsmith wug past.rules splˈɪŋ --explain
      wugsmith wug nouns.rules dɑp --from SG --cell PL
      wugsmith wug past.rules -i items.tsv -o scores.xlsx
      wugsmith wug verbs.rules -i verbs.in -o verbs.sum
      wugsmith wug past.rules --design 40
      wugsmith wug past.rules --design 20 --against edited.rules
    """
    if (stems and input) or not (stems or input or design):
        raise typer.BadParameter("give some stems, or -i FILE, or --design N")
    if (against or avoid) and not design:
        raise typer.BadParameter("--against and --avoid go with --design N")
    if design and (scorer or from_cell or explain or top or weights or layout):
        raise typer.BadParameter("--design takes no --scorer, --from, --explain, --top, --weights or --sum")
    loaded, other = wugsmith.load(grammar), wugsmith.load(against) if against else None
    inputs = [*source_files(loaded), *(source_files(other) if other else ()), input, weights, avoid]
    table = read_stems(input or {"stem": stems}, columns, encoding) if stems or input else None
    if design:
        stimuli = wugsmith.design(
            loaded, design, against=other, among=table, avoid=avoid, cell=cell, tags=tags, seed=seed, tell=say
        )
        return emit(stimuli, output, format, inputs)
    with progress_bar("Scoring") as progress:
        test = wugsmith.wug(
            loaded,
            table,
            scorer=scorer,
            cell=cell,
            from_cell=from_cell,
            tags=tags,
            explain=explain,
            top=top,
            weights=weights,
            progress=progress,
            strict=False,
            tell=say,
        )
    if not layout and output and output.suffix.lower() == ".sum":
        layout = "short"
    if not layout:
        emit(test, output, format, inputs)
    elif path := file_of(output):
        write_whole(path, wugsmith.sum_file(loaded, test, layout), inputs)
    else:
        print(wugsmith.sum_file(loaded, test, layout), end="")
    for fault in test.faults:
        say(fault)
    raise typer.Exit(bool(test.faults))
