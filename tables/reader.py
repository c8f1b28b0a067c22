"""The one reader of tables and word lists, for every command."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from wugsmith import grammars
from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.tables.columns import (
    AS_HEADED,
    PARALEX_FORMS,
    ROLES,
    Columns,
    Naming,
    find_option_columns,
    find_roles,
    find_tag_columns,
    key,
)
from wugsmith.tables.files import (
    UTF8,
    WORKBOOK_SUFFIXES,
    FilePath,
    chunks_and_pauses,
    name_of,
    read_chunks,
    split_sheet,
)
from wugsmith.tables.layout import OPENING_ROWS, Layout, find_delimiter, find_layout
from wugsmith.tables.lined_up import lined_up_rows, without_glosses
from wugsmith.tables.objects import object_rows
from wugsmith.tables.rows import Row, cell_at, delimited_rows, filled, width
from wugsmith.tables.table import Table

MOST_ROWS = 2_000_000  # of a table that is held whole; a streamed one has no limit
MOST_COLUMNS = 16_384
BATCH_ROWS = 20_000
OTHER_SHEETS = (".xls", ".ods", ".numbers")
_TABLES = (".csv", ".tsv", ".json", *WORKBOOK_SUFFIXES, *OTHER_SHEETS)
_BUNDLED = os.path.dirname(grammars.__file__)
_WORD_ROLES = ("stem", "word", "lemma", "form")


class Sheet(NamedTuple):
    """A table's rows, before its header is known."""

    rows: Iterator[Row]
    name: str = "<table>"
    delimiter: str = ""  # none, in a workbook or a Python object
    header: list[str] | None = None  # where it isn't among the rows
    lone: Sequence[str] = _WORD_ROLES  # the roles that may head a table of one column
    padded: bool = False  # whether a short row ends in empty cells, as in a workbook, and so lacks none


def read_table(source: Any, columns: Columns = AS_HEADED, encoding: str | None = UTF8) -> Table:
    """A whole table from a path ("-" is standard input), a data frame, a dict of columns, or a list of rows.

    A plain list of words is a table with the one column `stem`.
    """
    if isinstance(source, Table):
        return source
    table = next(stream_table(source, columns, encoding, MOST_ROWS + 1))
    if len(table) > MOST_ROWS:
        raise WugsmithError(f"the table has over {MOST_ROWS:,} rows", table.place(MOST_ROWS), "Split it.")
    for fault in table.faults.values():
        raise fault
    return table


def stream_table(
    source: Any, columns: Columns = None, encoding: str | None = None, size: int = BATCH_ROWS
) -> Iterator[Table]:
    """A table in one or more batches of rows under one header. The caller reports each batch's `faults`."""
    naming = Naming.of(columns)
    return _batches(_open(source, naming, encoding), naming, size)


def stream_input(path: FilePath, columns: Columns = None, encoding: str | None = None) -> Iterator[str | Table]:
    """A plain word list as runs of lines (see `chunks_and_pauses`), or else a table as batches of rows."""
    if columns or bundled_table(path) or split_sheet(path)[0].lower().endswith(_TABLES):
        return stream_table(path, columns, encoding)
    chunks, naming = chunks_and_pauses(path, encoding), Naming.of(None)
    first = next(filter(None, chunks), "")
    whole = chain([first], chunks) if first else chunks
    if find_delimiter(first, naming):
        return _batches(_text(filter(None, whole), name_of(path), naming), naming, BATCH_ROWS)
    return whole


def read_sheet(source: Any, naming: Naming, encoding: str | None) -> Sheet:
    """The rows of any table, for a reader with its own idea of a header. Spaces may divide a text's columns."""
    return _open(source, naming, encoding, lined_up=True)


def bundled_table(name: Any) -> str | None:
    """The path of the table that comes with the package under this name, unless a file has the name."""
    if not isinstance(name, str) or not re.fullmatch(r"[a-z-]+", name) or os.path.exists(name):
        return None
    path = os.path.join(_BUNDLED, f"{name}.tsv")
    return path if os.path.isfile(path) else None


def is_bundled(table: Table) -> bool:
    return os.path.dirname(table.source) == _BUNDLED


def _open(source: Any, naming: Naming, encoding: str | None, lined_up: bool = False) -> Sheet:
    if not isinstance(source, str | os.PathLike):
        header, rows = object_rows(source)
        return Sheet(rows, header=header, lone=())
    path, sheet = split_sheet(bundled_table(source) or source)
    if path.lower().endswith(OTHER_SHEETS):
        raise WugsmithError(f"can't read {path}: only xlsx workbooks are read", hint="Save it as .xlsx or as CSV.")
    if path.lower().endswith(WORKBOOK_SUFFIXES):
        return Sheet(_sheet(path, sheet, naming), name_of(source), padded=True)
    if path.lower().endswith(".json"):
        from wugsmith.tables.cldf import form_table

        file, delimiter, rows = form_table(path)
        _, header = next(rows)
        return Sheet(rows, file, delimiter, header)
    return _text(read_chunks(path, encoding), name_of(path), naming, lined_up)


def _text(chunks: Iterator[str], name: str, naming: Naming, lined_up: bool = False) -> Sheet:
    opening = ""
    while opening.count("\n") < OPENING_ROWS and (chunk := next(chunks, "")):
        opening += chunk
    opening = re.sub(r'\A"?sep=."?(?=\n)', "", opening)  # a line meant for Excel
    found = find_delimiter(without_glosses(opening) if lined_up else opening, naming)
    if lined_up and not found:
        return Sheet(iter(lined_up_rows(opening + "".join(chunks))), name, " ")
    delimiter = found or "\t"
    rows = delimited_rows(chain([opening], chunks), delimiter, name)
    return Sheet(rows, name, delimiter, lone=_WORD_ROLES if name.lower().endswith(_TABLES) else ("stem",))


def _sheet(path: str, name: str, naming: Naming) -> Iterator[Row]:
    """The named sheet, or else the only one that holds a table."""
    from wugsmith.tables.workbook import named_sheet, sheets

    if name:
        return named_sheet(path, name)
    book = sheets(path)
    openings = {title: opening for title, rows in book.items() if (opening := list(islice(rows, OPENING_ROWS)))}
    headed = [title for title, rows in openings.items() if (found := find_layout(rows, naming)) and found.start]
    titles = headed or list(openings)
    if len(titles) > 1:
        cause = f"{path} has tables on several sheets: {', '.join(titles)}"
        raise WugsmithError(cause, hint=f"Name one, as in '{path}#{titles[0]}'.")
    return chain(openings[titles[0]], book[titles[0]]) if titles else iter(())


def _layout(source: Sheet, opening: list[Row], naming: Naming) -> Layout:
    if source.header is not None:
        return Layout(naming.names or source.header)
    if layout := find_layout(opening, naming, source.lone):
        return layout
    if not source.lone:  # tuples in a list
        longest = max(len(cells) for _, cells in opening)
        return Layout(["stem", "form", "cell"][:longest], guessed=True)
    line, cells = next(((line, cells) for line, cells in opening if filled(cells) > 1), opening[-1])
    hint = "Add a header such as stem, form."
    if naming.offered:
        hint += (
            " Or name the columns in order (--columns stem,form), "
            f"or pick from a header of your own (--columns stem={next(filter(None, cells))})."
        )
    place = Place(source.name, line, 1, (source.delimiter or "\t").join(cells))
    raise WugsmithError("no row names a stem or form column", place, hint)


def _batches(source: Sheet, naming: Naming, size: int) -> Iterator[Table]:
    opening = list(islice(source.rows, OPENING_ROWS))
    layout = _layout(source, opening, naming)
    rows: Iterator[Row] = chain(opening[layout.start :], source.rows)
    if layout.start and width(layout.header) > 1:  # files that were joined end to end repeat it
        rows = _without(layout.header, rows)
    batch = list(islice(rows, size))
    header = _header(layout.header, batch, _most_columns(source, layout, opening))
    header_line, _ = opening[layout.start - 1] if layout.start else (1, [])
    empty = Table(
        header, [], source.name, delimiter=source.delimiter or "\t", header_line=header_line, guessed=layout.guessed
    )
    empty = replace(
        empty,
        roles=_roles(empty, naming, batch),
        tag_columns=find_tag_columns(header, naming),
        option_columns=find_option_columns(header, naming),
        takes_columns=naming.offered,
    )
    yield _with_rows(empty, batch)
    while batch := list(islice(rows, size)):
        yield _with_rows(empty, batch)


def _without(header: list[str], rows: Iterator[Row]) -> Iterator[Row]:
    for row in rows:
        _, cells = row
        if cells != header:
            yield row


def _most_columns(source: Sheet, layout: Layout, opening: list[Row]) -> int:
    """In delimited text, a cell beyond the header and its padding was split by mistake."""
    if not source.delimiter or layout.guessed:
        return MOST_COLUMNS
    if source.header is not None or not opening:
        return len(layout.header)
    _, top_row = opening[max(layout.start - 1, 0)]
    return max(len(layout.header), len(top_row))


def _header(names: list[str], batch: list[Row], most_columns: int) -> list[str]:
    """The named columns, and as many after them as are in use."""
    named = width(names)
    used = max((width(cells) for _, cells in batch if any(cells[named:])), default=named)
    return _padded(names, max(named, min(used, most_columns)))


def _padded(cells: list[str], count: int) -> list[str]:
    return cells[:count] + [""] * (count - len(cells))


def _with_rows(empty: Table, batch: list[Row]) -> Table:
    """Each row is fitted to the header. One that is too wide is a fault, and keeps the excess in its last cell."""
    count = len(empty.header)
    rows, lines = [cells for _, cells in batch], [line for line, _ in batch]
    faults = {}
    for row, cells in enumerate(rows):
        if len(cells) != count:
            if any(cells[count:]):
                faults[row] = _too_wide(empty, lines[row], cells)
                cells = [*cells[: count - 1], empty.delimiter.join(cells[count - 1 : width(cells)])]
            rows[row] = _padded(cells, count)
    table = replace(empty, rows=rows, lines=lines)
    if "stem" in table and count > 1:  # a plain list has nothing but words
        faults = table.doubts("stem") | faults
    return replace(table, faults=dict(sorted(faults.items())))


def _roles(table: Table, naming: Naming, batch: list[Row]) -> dict[str, int]:
    if len(table.header) > MOST_COLUMNS:
        raise WugsmithError(f"the table has over {MOST_COLUMNS:,} columns", table.heading())
    roles = find_roles(table.header, naming)
    keys = [key(name) for name in table.header]
    for role, index in roles.items():
        if role in ROLES and keys.count(keys[index]) > 1:
            raise WugsmithError(f"the table has two {keys[index]} columns", table.heading(), "Rename one of them.")
    is_wordlist = {"parameter id", "form"} <= roles.keys()  # CLDF
    for role, name in naming.picks.items():
        may_pick_rows = role in ("stem", "language") if is_wordlist else role == "stem" and "cell" in roles
        if not may_pick_rows:
            table.check_heading(name)
    for name in naming.listed:
        table.check_heading(name)
    if is_wordlist:
        if "form" not in naming.picks and _segments_will_do(keys, batch):
            roles["form"] = roles["segments"]
        if "stem" not in keys and key(naming.picks.get("stem", "")) not in keys:
            roles["stem"] = roles["form"]
    elif {"lemma", "cell", "form"} <= roles.keys() and keys[roles["form"]] in PARALEX_FORMS and "rating" not in roles:
        roles.setdefault("stem", roles["form"])
    return roles


def _segments_will_do(keys: list[str], batch: list[Row]) -> bool:
    """Whether a wordlist has the segments of every form, and any stems that it has are spaced likewise."""

    def column(name: str) -> list[str]:
        return [cell_at(cells, keys.index(name)) for _, cells in batch] if name in keys else []

    stems, forms, segments = column("stem"), column("form"), column("segments")
    if not segments or any(form and not spaced for form, spaced in zip(forms, segments, strict=False)):
        return False
    return not stems or any(" " in stem for stem in stems)


def _too_wide(table: Table, line: int, cells: list[str]) -> WugsmithError:
    count, join = len(table.header), table.delimiter.join
    place = Place(table.source, line, len(join(cells[:count])) + 2, join(cells))
    hint = "Give the extra column a name, or put quotes around a cell that holds the delimiter."
    return WugsmithError(f"this row has {width(cells)} cells, but the table has {count} columns", place, hint)
