"""Surface forms for an input of any size, a batch at a time. A bad word keeps its place, and the rest go on."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.faults import WORD
from wugsmith.engine.lemmas import LONG_LIST, lemmas_as_words
from wugsmith.engine.outputs import Outputs
from wugsmith.tables.requests import Request
from wugsmith.tables.stem_tags import Tagging, Tags, with_tags

if TYPE_CHECKING:  # a word on the command line is derived without the table reader, which is slow to import
    from wugsmith.tables.results import Results
    from wugsmith.tables.table import Table


class Batch(NamedTuple):
    """The outputs of a word list as lines of text, or a table's rows with the column `output`."""

    output: "str | Results"
    faults: list[WugsmithError]


def word_batches(engine: Engine, request: Request) -> Iterator[Batch]:
    yield _lines(engine.apply(*request), WORD, 0)


def input_batches(
    engine: Engine, parts: Iterator["str | Table"], file: str, cell: str | None, tagging: Tagging, new_lemmas: bool
) -> Iterator[Batch]:
    """The `parts` of one input are either all text, with a word a line, or all tables."""
    first = next(parts, "")
    if isinstance(first, str):
        _refuse_lemmas(engine, first, file)
        texts = (_tagged_lines(str(text), tagging.default) for text in chain([first], parts))
        yield from _list_batches(engine, texts, file, cell)
        return
    from wugsmith.tables.outputs import apply_table

    for table in chain([first], parts):
        assert not isinstance(table, str)
        yield Batch(*apply_table(engine, table, cell, tagging, new_lemmas))


def _tagged_lines(text: str, tags: Tags) -> str:
    return "\n".join(with_tags(line, tags) for line in text.split("\n")) if tags and text else text


def _refuse_lemmas(engine: Engine, text: str, file: str) -> None:
    """Refuse a word list by its first lines, if it is a list of lemmas."""
    lines = text.split("\n", LONG_LIST + 1)[:-1]
    for row, fault in lemmas_as_words(engine.lexicon, lines).items():
        raise fault.placed(Place(file, row + 1, 1, lines[row]))


def _list_batches(engine: Engine, texts: Iterable[str], file: str, cell: str | None) -> Iterator[Batch]:
    requests = ((text, None, [cell] * text.count("\n") if cell else None) if text else None for text in texts)
    lines_before = 0
    for outputs in engine.stream(requests):
        yield _lines(outputs, file, lines_before)
        lines_before += outputs.count


def _lines(outputs: Outputs, file: str, lines_before: int) -> Batch:
    return Batch(outputs.text, [_at_line(fault, file, lines_before + row + 1) for row, fault in outputs.faults.items()])


def _at_line(fault: WugsmithError, file: str, line: int) -> WugsmithError:
    """A word's fault moves to its line of the input. A rule's stays at the rule, and names that line."""
    if fault.place and fault.place.file == WORD:
        return WugsmithError(fault.cause, fault.place._replace(file=file, line=line), fault.hint)
    if file == WORD:
        return fault
    return WugsmithError(f"{fault.cause} ({file}:{line})", fault.place, fault.hint)
