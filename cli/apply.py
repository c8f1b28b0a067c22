"""`wugsmith apply`."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

import wugsmith
from wugsmith.cli.flags import (
    ColumnsOption,
    EncodingOption,
    FormatOption,
    GrammarArgument,
    InputOption,
    OutputOption,
    TagsOption,
)
from wugsmith.cli.output import emit, input_table, say
from wugsmith.dsl.sources import source_files
from wugsmith.tables.requests import command_line_words
from wugsmith.tables.streams import Batch

if TYPE_CHECKING:
    from wugsmith.tables.formats import Format
    from wugsmith.tables.results import Results

CELLS_NAMED = 8  # in the reminder that no cell was chosen
WIDEST_TRACE = 12  # rows of a file that are traced side by side; more go a word at a time
MOST_MESSAGES = 100  # after these, a bad word gets one line


def command(
    grammar: GrammarArgument,
    words: Annotated[list[str] | None, typer.Argument(metavar="[WORD]...", help="Underlying forms.")] = None,
    input: InputOption = None,
    lemma: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Derive this entry, or derive the words as this entry.")
    ] = None,
    cell: Annotated[str | None, typer.Option(metavar="NAME", help="The paradigm cell to derive.")] = None,
    tags: TagsOption = None,
    new_lemmas: Annotated[
        bool, typer.Option("--new-lemmas", help="An unlisted lemma is a new word, even if it sounds like a listed one.")
    ] = False,
    trace: Annotated[bool, typer.Option("--trace", help="Show the derivation table.")] = False,
    paradigm: Annotated[bool, typer.Option("--paradigm", help="Every cell of the words, or of the lexicon.")] = False,
    syllables: Annotated[bool, typer.Option("--syllables", help="Show syllables and feet.")] = False,
    stages: Annotated[bool, typer.Option("--stages", help="A column for each stage.")] = False,
    since: Annotated[str | None, typer.Option(metavar="STAGE", help="The words are forms of this stage.")] = None,
    until: Annotated[str | None, typer.Option(metavar="STAGE", help="Stop at this stage.")] = None,
    gloss: Annotated[bool, typer.Option("--gloss", help="Interlinear text: morphemes over their glosses.")] = False,
    sample: Annotated[bool, typer.Option("--sample", help="Draw from a learner's beliefs for each word.")] = False,
    seed: Annotated[int | None, typer.Option(min=0, help="Make --sample repeatable.")] = None,
    output: OutputOption = None,
    format: FormatOption = None,
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Derive surface forms: a line for each word, with several outputs joined by ~.

    \b
    Examples:
      wugsmith apply english-past wˈʌɡ 'splˈɪŋ[+backing, +zero]'
      wugsmith apply english-past --lemma keep --lemma need --trace
      wugsmith apply turkish --paradigm
      wugsmith apply my.rules -i words.txt --stages
      wugsmith apply my.rules -i verbs.tsv --format tsv
    """
    if input and (words or lemma):
        raise typer.BadParameter("give words or a file, not both", param_hint="--input")
    if not (words or lemma or input or paradigm):
        raise typer.BadParameter("give some words, a --lemma, -i FILE or --paradigm")
    if [trace, paradigm, sample].count(True) > 1:
        raise typer.BadParameter("choose one of --trace, --paradigm and --sample")
    if (stages or gloss) and (trace or paradigm):
        raise typer.BadParameter("--stages and --gloss go with neither --trace nor --paradigm")
    loaded = wugsmith.load(grammar, None if input else encoding)
    words, lemma = command_line_words(loaded, words or [], lemma or [], cell)
    if loaded.cells and not (cell or input or paradigm or gloss) and sys.stderr.isatty():
        say(f"With no --cell, only the rules for every cell apply. Cells: {', '.join(loaded.cells[:CELLS_NAMED])}")
    sources = [*source_files(loaded), input]
    if trace or paradigm:
        asked = input_table(input, columns, encoding) if input else words
        asking: dict[str, Any] = {"tags": tags, "new_lemmas": new_lemmas, "since": since, "until": until, "tell": say}
        trace_format = format or (None if output else "table")
        if paradigm:
            paradigms = wugsmith.paradigms(loaded, asked, lemma=lemma, cells=cell, syllables=syllables, **asking)
            emit(paradigms, output, format, sources)
        elif input and len(asked) > WIDEST_TRACE:
            emit(wugsmith.histories(loaded, asked, cell=cell, **asking), output, trace_format, sources)
        else:
            emit(wugsmith.trace(loaded, asked, lemma=lemma, cell=cell, **asking), output, trace_format, sources)
        return
    batches = wugsmith.stream(
        loaded,
        words,
        file=input,
        tabular=bool(output or format),
        lemma=lemma,
        cell=cell,
        tags=tags,
        new_lemmas=new_lemmas,
        sample=sample,
        seed=seed,
        syllables=syllables,
        since=since,
        until=until,
        stages=stages,
        gloss=gloss,
        columns=columns,
        encoding=encoding,
        tell=say,
    )
    faults = _FaultLog()
    outputs = faults.outputs(batches)
    if gloss and not (stages or output or format):
        outputs = _interlinear(outputs)
    _write(outputs, output, format, sources)
    raise typer.Exit(bool(faults.count))


def _interlinear(tables: Iterator["str | Results"]) -> Iterator[str]:
    from wugsmith.tables.interlinear import interlinear_text

    return interlinear_text(cast("Iterator[Results]", tables))


def _write(
    outputs: Iterator["str | Results"], output: Path | None, format: "Format | None", sources: list[str | None]
) -> None:
    first = next(outputs, "")
    every = chain([first], outputs)
    if isinstance(first, str):
        for lines in every:
            sys.stdout.write(str(lines))
            sys.stdout.flush()  # the sender may be waiting for it
    else:
        emit(cast("Iterator[Results]", every), output, format, sources)


class _FaultLog:
    """Tells the user of each batch's bad words once its output is written, and counts them."""

    def __init__(self) -> None:
        self.count = 0

    def outputs(self, batches: Iterable[Batch]) -> Iterator["str | Results"]:
        for batch in batches:
            yield batch.output
            for fault in batch.faults:
                self.count += 1
                say(fault if self.count <= MOST_MESSAGES else f"{fault.place}: {fault.cause}")
