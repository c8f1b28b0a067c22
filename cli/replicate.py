"""`wugsmith replicate`."""

from typing import Annotated

import typer

import wugsmith
from wugsmith.cli.flags import (
    EncodingOption,
    FormatOption,
    JobsOption,
    OutputOption,
    SchedulerOption,
    file_of,
    flag_values,
)
from wugsmith.cli.output import emit, progress_bar, say
from wugsmith.dsl.saving import check_output
from wugsmith.tables.writer import format_of


def _table(text: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="TABLE", help=text)  # type: ignore[no-any-return]


def command(
    tables: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NUMBERS",
            help="Only these: the thesis's 2.1, 3.1 to 3.3 and 4.1 to 4.6, and the handout's 21, 27, 50, 60 and 61.",
        ),
    ] = None,
    data: Annotated[str, _table("English verbs, with their pasts and frequencies.")] = "english-verbs",
    unseen: Annotated[str | None, _table("Weak verbs to test on. By default, the rarer ones of the data.")] = None,
    ratings: Annotated[str | None, _table("Wug forms with a class and people's rating, for 4.3 to 4.5.")] = None,
    handout_data: Annotated[str | None, _table("Other verbs for the handout, such as its own full2181.in.")] = None,
    italian: Annotated[str | None, _table("First persons singular and infinitives, for (50).")] = None,
    spanish: Annotated[str | None, _table("First persons plural and singular, for (50).")] = None,
    strong_share: Annotated[float, typer.Option(metavar="X", help="Of the verbs in chapter 3's small sets.")] = 0.5,
    seeds: Annotated[int, typer.Option(metavar="N", help="How many times each stochastic learner is run.")] = 10,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    output: OutputOption = None,
    format: FormatOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Rerun the experiments of Dunbar (2008) and of Albright and Hayes's handout, and set our figures beside theirs.

    All of it takes a few minutes. The messages say what stands in for data that isn't public.

    \b
    Examples:
      wugsmith replicate -o replication.xlsx
      wugsmith replicate --tables 3.1,3.2,3.3 --seeds 50
      wugsmith replicate --tables 4.3,4.4 --data verbs.tsv --ratings ratings.tsv
    """

    inputs = [data, unseen, ratings, handout_data, italian, spanish]
    if path := file_of(output):
        check_output(path, inputs)
        format = format or format_of(path)
    elif format == "xlsx":
        emit([], output, format)  # which refuses it, before the work is done
    notes: list[str] = []
    with progress_bar("Replicating") as progress:
        results = wugsmith.replicate(
            flag_values(tables or [], str, "--tables"),
            data=data,
            unseen=unseen,
            ratings=ratings,
            handout_data=handout_data,
            italian=italian,
            spanish=spanish,
            strong_share=strong_share,
            seeds=seeds,
            jobs=jobs,
            scheduler=scheduler,
            encoding=encoding,
            progress=progress,
            tell=notes.append,
        )
    emit(results, output, format, inputs)
    for note in notes:
        say(note)
