"""`wugsmith apply`."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any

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
from wugsmith.engine.cells import check_cell
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.faults import WORD
from wugsmith.engine.lemmas import LONG_LIST, lemmas_as_words
from wugsmith.engine.outputs import Outputs
from wugsmith.forms import apply_table, engine_for, paradigms_of, trace_of
from wugsmith.tables.files import name_of
from wugsmith.tables.requests import table_request, word_column, word_request

if TYPE_CHECKING:
    from wugsmith.tables.results import Results
    from wugsmith.tables.table import Table

MOST_MESSAGES = 100  # after these, a bad word gets one line


def command(
    grammar: GrammarArgument,
    words: Annotated[list[str] | None, typer.Argument(metavar="[WORD]...", help="Underlying forms.")] = None,
    input: InputOption = None,
    lemma: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Derive this entry, or derive the words as this entry.")
    ] = None,
    cell: Annotated[str | None, typer.Option(metavar="NAME", help="The paradigm cell to derive.")] = None,
    new_lemmas: Annotated[
        bool, typer.Option("--new-lemmas", help="An unlisted lemma is a new word, even if it sounds like a listed one.")
    ] = False,
    trace: Annotated[bool, typer.Option("--trace", help="Show the derivation table.")] = False,
    paradigm: Annotated[bool, typer.Option("--paradigm", help="Every cell of the words, or of the lexicon.")] = False,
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
      wugsmith apply my.rules -i words.txt
      wugsmith apply my.rules -i verbs.tsv --format tsv
    """
    if input and (words or lemma):
        raise typer.BadParameter("give words or a file, not both", param_hint="--input")
    if not (words or lemma or input or paradigm):
        raise typer.BadParameter("give some words, a --lemma, -i FILE or --paradigm")
    if trace + paradigm + sample > 1:
        raise typer.BadParameter("choose one of --trace, --paradigm and --sample")
    engine = engine_for(wugsmith.load(grammar, None if input else encoding), sample, seed)
    if cell:
        check_cell(engine.grammar, cell)
    if words and lemma and _are_more_lemmas(engine, words, lemma):
        words, lemma = [], [*lemma, *words]
    request = word_request(engine, words or [], lemma, cell, new_lemmas=new_lemmas)
    if engine.grammar.cells and not (cell or input or paradigm) and sys.stderr.isatty():
        say(f"With no --cell, only the rules for every cell apply. Cells: {', '.join(engine.grammar.cells[:8])}")
    sources = [*source_files(engine.grammar), input]
    report = _Report()
    if trace or paradigm:
        if input:
            from wugsmith.tables.reader import read_table

            shown = _laid_out(engine, read_table(input, columns, encoding), cell, trace, new_lemmas)
        else:
            shown = trace_of(engine, request) if trace else paradigms_of(engine, request, cell)
        emit(shown, output, format or ("table" if trace and not output else None), sources)
    elif not (input or output or format):
        report.lines(engine.apply(*request), WORD, 0)
    else:
        from wugsmith.tables.reader import stream_input, stream_table

        batches: Iterator[str | Table]
        if input:
            batches = (stream_table if output or format else stream_input)(input, columns, encoding)
        else:
            texts, named = words or [], request.lemmas
            batches = stream_table(({"lemma": named} if named else {}) | ({"stem": texts} if any(texts) else {}))
        first, line = next(batches, ""), 0
        if isinstance(first, str):
            _check_list(engine, first, name_of(input or "-"))
            texts_in = map(str, chain([first], batches))
            for outputs in engine.stream(
                (text, None, [cell] * text.count("\n") if cell else None) for text in texts_in
            ):
                report.lines(outputs, name_of(input or "-"), line)
                line += outputs.count
        else:
            emit(report.tables(engine, chain([first], batches), cell, new_lemmas), output, format, sources)
    raise typer.Exit(bool(report.count))


def _are_more_lemmas(engine: Engine, words: list[str], lemmas: list[str]) -> bool:
    """Whether the words go on from one `--lemma`, as in `--lemma sing ring`."""
    named = lemmas_as_words(engine.lexicon, words)
    return len(lemmas) == 1 and lemmas[0] not in words and len(named) == len(words)


def _check_list(engine: Engine, text: str, file: str) -> None:
    """Refuse a word list by its first lines, if it is a list of lemmas."""
    lines = text.split("\n", LONG_LIST + 1)[:-1]
    for row, fault in lemmas_as_words(engine.lexicon, lines).items():
        raise fault.placed(Place(file, row + 1, 1, lines[row]))


def _laid_out(engine: Engine, table: "Table", cell: str | None, trace: bool, new_lemmas: bool) -> Any:
    """The derivation table or the paradigms of a table's rows."""
    request, slips = table_request(engine, table, cell, every_cell=not trace, new_lemmas=new_lemmas)
    if slips:
        raise slips[min(slips)]
    try:
        return trace_of(engine, request) if trace else paradigms_of(engine, request, cell)
    except WugsmithError as error:
        if error.place and error.place.file == WORD:
            raise table.locate(error, error.place.line - 1, word_column(table)) from None
        raise


class _Report:
    """Outputs go on past a bad word, which keeps its place."""

    def __init__(self) -> None:
        self.count = 0

    def lines(self, outputs: Outputs, file: str, before: int) -> None:
        sys.stdout.write(outputs.text)
        for row, fault in outputs.faults.items():
            place = fault.place
            if place and place.file == WORD:
                self._say(
                    WugsmithError(fault.cause, Place(file, before + row + 1, place.column, place.text), fault.hint)
                )
            else:
                self._say(
                    fault
                    if file == WORD
                    else WugsmithError(f"{fault.cause} ({file}:{before + row + 1})", place, fault.hint)
                )

    def tables(
        self, engine: Engine, tables: Iterable["str | Table"], cell: str | None, new_lemmas: bool
    ) -> Iterator["Results"]:
        for table in tables:
            assert not isinstance(table, str)
            results, faults = apply_table(engine, table, cell, new_lemmas)
            yield results
            for fault in faults:
                self._say(fault)

    def _say(self, fault: WugsmithError) -> None:
        self.count += 1
        say(fault if self.count <= MOST_MESSAGES else f"{fault.place}: {fault.cause}")
