"""Every file is written here: whole or not at all, and never over an input or, by mistake, over a grammar.

Only the parser can tell a grammar by its content, which is why this is not among the tables.
"""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, BinaryIO

from wugsmith.dsl.file_kinds import Kind, kind_by_name, kind_of_content, kind_of_file
from wugsmith.engine.errors import WugsmithError
from wugsmith.tables import golden
from wugsmith.tables.files import FilePath, read_bytes, reason_for
from wugsmith.tables.replacing import check_writable, replacing

if TYPE_CHECKING:
    from wugsmith.tables.formats import Format
    from wugsmith.tables.results import Results

_WORKBOOK = ".xlsx"
_FOR_WORD = "Word opens what `export --to html -o NAME.html` writes, and takes tables pasted from an .xlsx file."
_UNWRITTEN = {  # endings that promise more than text, and what to do instead
    **dict.fromkeys([".docx", ".doc", ".odt", ".rtf"], _FOR_WORD),
    **dict.fromkeys([".pptx", ".ppt", ".odp", ".pages", ".epub", ".png", ".jpg", ".jpeg"], "Choose another ending."),
    **dict.fromkeys([".xls", ".ods", ".numbers"], "Workbooks are written only as xlsx. End the name in .xlsx."),
    ".pdf": "Print an .html page from a browser, or typeset what `export --to latex --document -o NAME.tex` writes.",
}


def write_whole(
    path: FilePath, content: str | bytes, inputs: Iterable[FilePath | None] = (), *, was: bytes | None = None
) -> None:
    """Replace a file in one step. Text is written as UTF-8.

    `was` is what the file must still hold, if the content is an edit of that.
    """
    data = content.encode() if isinstance(content, str) else content
    draft = writing(path, inputs, kind_of_content(data)) if was is None else _editing(path, inputs, was)
    if isinstance(content, str) and was is None:
        _check_text_name(path)
    with draft as file:
        file.write(data)


def write_new(path: FilePath, content: str) -> None:
    """Write a file of any kind, unless something has its name."""

    def check_free() -> None:
        if os.path.lexists(path):
            raise WugsmithError(f"{path} exists, so it is left alone", hint="Choose another name.")

    check_free()
    check_writable(path)
    with replacing(path, check_free) as file:
        file.write(content.encode())


def write_table(
    path: FilePath, batches: "Iterable[Results]", format: "Format | None" = None, inputs: Iterable[FilePath | None] = ()
) -> None:
    """Write batches that share a header to one file, in the format that its name implies unless one is given."""
    from wugsmith.tables.writer import format_of, write_batches

    format = format or format_of(path)
    if format == "xlsx":
        _check_ending(path)
    else:
        _check_text_name(path)
    with writing(path, inputs) as file:
        write_batches(file, batches, format)


def write_golden(path: str, rows: Iterable[golden.Row]) -> None:
    write_whole(path, golden.golden_text(rows))


def writing(
    path: FilePath, inputs: Iterable[FilePath | None] = (), kind: Kind = Kind.OTHER
) -> AbstractContextManager[BinaryIO]:
    """A draft that takes the place of `path` when the block ends well. Until then the old file stands."""
    check_writable(path, inputs)
    _check_kind(path, kind)
    return replacing(path, lambda: _check_kind(path, kind))  # a grammar may be saved there in the meantime


def _editing(path: FilePath, inputs: Iterable[FilePath | None], was: bytes) -> AbstractContextManager[BinaryIO]:
    def check_unchanged() -> None:
        if read_bytes(path) != was:
            raise WugsmithError(f"{path} was changed in the meantime, so it is left alone", hint="Run this again.")

    check_writable(path, inputs)
    return replacing(path, check_unchanged)


def check_output(
    path: FilePath, inputs: Iterable[FilePath | None] = (), kind: Kind = Kind.OTHER, *, force: bool = True
) -> None:
    """Refuse a bad path before long work starts. Without `force`, refuse any file with something in it."""
    check_writable(path, inputs)
    _check_kind(path, kind)
    if kind is Kind.OTHER:
        _check_ending(path)
    else:
        _check_text_name(path)
    if not force and os.path.isfile(path) and os.path.getsize(path):
        hint = "Choose another name, or replace it with --force (in Python, force=True)."
        raise WugsmithError(f"{path} exists, and may hold hand edits", hint=hint)


def _check_text_name(path: FilePath) -> None:
    """Refuse to write text under a name that promises a document or a workbook, which its program wouldn't open."""
    _check_ending(path)
    if _ending(path) == _WORKBOOK:
        hint = "Choose another ending. Only tables are written as workbooks, and with no --format but xlsx."
        raise WugsmithError(f"{path} is a name for a workbook, but this output is text", hint=hint)


def _check_ending(path: FilePath) -> None:
    if hint := _UNWRITTEN.get(ending := _ending(path)):
        raise WugsmithError(f"can't write {path}: this output is no {ending} file", hint=hint)


def _ending(path: FilePath) -> str:
    return os.path.splitext(path)[1].lower()


def _check_kind(path: FilePath, kind: Kind) -> None:
    """A grammar, a golden file or a feature table gives way only to its like."""
    name, exists = os.fspath(path), os.path.isfile(path)
    try:
        held = kind_by_name(name) or (kind_of_file(name) if exists else Kind.OTHER)
    except OSError as error:
        raise WugsmithError(f"can't tell what {path} holds: {reason_for(error)}", hint="Choose another name.") from None
    if held in (kind, Kind.OTHER):
        return
    if exists:
        raise WugsmithError(f"{path} is {held}, and only {held} may replace it", hint="Choose another name.")
    raise WugsmithError(f"{path} is a name for {held}, which this is not", hint="Choose a name with another ending.")
