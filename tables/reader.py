"""The one reader of tables and word lists, for every command."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from itertools import chain, islice
from typing import Any, NamedTuple

from wugsmith.engine.errors import Place, WugsmithError, did_you_mean
from wugsmith.tables.columns import (
    OPENING_ROWS,
    PARALEX_FORMS,
    ROLES,
    Columns,
    Layout,
    Naming,
    find_delimiter,
    find_layout,
    find_roles,
    key,
    width,
)
from wugsmith.tables.files import FilePath, name_of, read_chunks, split_sheet
from wugsmith.tables.rows import Row, delimited_rows, object_rows
from wugsmith.tables.table import Table as Table

MOST_ROWS = 2_000_000  # of a table that is held whole; a streamed one has no limit
MOST_COLUMNS = 16_384
BATCH_ROWS = 20_000
_WORKBOOKS, _OTHER_SHEETS = (".xlsx", ".xlsm"), (".xls", ".ods", ".numbers")
_TABLES = (".csv", ".tsv", ".json", *_WORKBOOKS, *_OTHER_SHEETS)
_WORD_ROLES = ("stem", "word", "lemma", "form")


class _Source(NamedTuple):
    rows: Iterator[Row]
    name: str = "<table>"
    delimiter: str = ""  # none, in a workbook or a Python object
    header: list[str] | None = None  # where it isn't among the rows
    lone: Sequence[str] = _WORD_ROLES


def read_table(source: Any, columns: Columns = None, encoding: str | None = None) -> Table:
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
    """A plain word list as runs of lines (see `read_chunks`), or else a table as batches of rows."""
    if columns or bundled_table(path) or split_sheet(path)[0].lower().endswith(_TABLES):
        return stream_table(path, columns, encoding)
    chunks, naming = read_chunks(path, encoding), Naming.of(None)
    first = next(chunks, "")
    whole = chain([first] if first else [], chunks)
    return _batches(_text(whole, name_of(path), naming), naming, BATCH_ROWS) if find_delimiter(first, naming) else whole


def bundled_table(name: Any) -> str | None:
    """The path of the table that comes with the package under this name, unless a file has the name."""
    if not isinstance(name, str) or not re.fullmatch(r"[a-z-]+", name) or os.path.exists(name):
        return None
    path = files("wugsmith.grammars") / f"{name}.tsv"
    return str(path) if path.is_file() else None


def is_bundled(table: Table) -> bool:
    return os.path.dirname(table.source) == str(files("wugsmith.grammars"))


def _open(source: Any, naming: Naming, encoding: str | None) -> _Source:
    if not isinstance(source, str | os.PathLike):
        header, rows = object_rows(source)
        return _Source(rows, header=header, lone=())
    path, sheet = split_sheet(bundled_table(source) or source)
    if path.lower().endswith(_OTHER_SHEETS):
        raise WugsmithError(f"can't read {path}: only xlsx workbooks are read", hint="Save it as .xlsx or as CSV.")
    if path.lower().endswith(_WORKBOOKS):
        return _Source(_sheet(path, sheet, naming), name_of(source))
    if path.lower().endswith(".json"):
        from wugsmith.tables.cldf import form_table

        file, delimiter, rows = form_table(path)
        _, header = next(rows)
        return _Source(rows, file, delimiter, header)
    return _text(read_chunks(path, encoding), name_of(path), naming)


def _text(chunks: Iterator[str], name: str, naming: Naming) -> _Source:
    opening = ""
    while opening.count("\n") < OPENING_ROWS and (chunk := next(chunks, "")):
        opening += chunk
    opening = re.sub(r'\A"?sep=."?(?=\n)', "", opening)  # a line meant for Excel
    delimiter = find_delimiter(opening, naming)
    rows = delimited_rows(chain([opening], chunks), delimiter or "\t", name)
    return _Source(rows, name, delimiter or "\t", lone=_WORD_ROLES if name.lower().endswith(_TABLES) else ("stem",))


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


def _layout(source: _Source, opening: list[Row], naming: Naming) -> Layout:
    if source.header is not None:
        return Layout(naming.names or source.header)
    if layout := find_layout(opening, naming, source.lone):
        return layout
    if not source.lone:  # tuples in a list
        return Layout(["stem", "form", "cell"][: max(len(cells) for _, cells in opening)], guessed=True)
    line, cells = next(row for row in opening if sum(map(bool, row[1])) > 1 or row is opening[-1])
    hint = (
        "Add a header such as stem, form. Or name the columns in order (--columns stem,form), "
        f"or pick from a header of your own (--columns stem={next(filter(None, cells))})."
    )
    place = Place(source.name, line, 1, (source.delimiter or "\t").join(cells))
    raise WugsmithError("no row names a stem or form column", place, hint)


def _batches(source: _Source, naming: Naming, size: int) -> Iterator[Table]:
    opening = list(islice(source.rows, OPENING_ROWS))
    names, start, guessed = _layout(source, opening, naming)
    rows: Iterator[Row] = chain(opening[start:], source.rows)
    if start and width(names) > 1:  # files that were joined end to end repeat it
        rows = (row for row in rows if row[1] != names)
    batch = list(islice(rows, size))
    # A column without a name is kept if it is in use. A cell beyond the header's padding was split by mistake.
    if not source.delimiter or guessed:
        room = MOST_COLUMNS
    elif source.header is not None or not opening:
        room = len(names)
    else:
        room = max(len(names), len(opening[max(start - 1, 0)][1]))
    named = width(names)
    count = max([named, *(min(width(cells), room) for _, cells in batch if any(cells[named:]))])
    header = (names + [""] * count)[:count]
    line = opening[start - 1][0] if start else 1
    empty = Table(header, [], source.name, delimiter=source.delimiter or "\t", header_line=line, guessed=guessed)
    empty = _with_roles(empty, naming, batch)
    while True:
        faults = {}
        for row, (line, cells) in enumerate(batch):
            if len(cells) != count:
                if any(cells[count:]):
                    faults[row] = _too_wide(empty, line, cells)
                    cells[count - 1 :] = [empty.delimiter.join(cells[count - 1 : width(cells)])]
                cells[:] = cells[:count] + [""] * (count - len(cells))
        table = replace(empty, rows=[cells for _, cells in batch], lines=[line for line, _ in batch])
        if "stem" in table and count > 1:  # a plain list has nothing but words
            faults = table.doubts("stem") | faults
        yield replace(table, faults=dict(sorted(faults.items())))
        if not (batch := list(islice(rows, size))):
            return


def _with_roles(table: Table, naming: Naming, batch: list[Row]) -> Table:
    if len(table.header) > MOST_COLUMNS:
        raise WugsmithError(f"the table has over {MOST_COLUMNS:,} columns", table.heading())
    roles = find_roles(table.header, naming.picks)
    keys = [key(name) for name in table.header]
    if twice := [keys[index] for role, index in roles.items() if role in ROLES and keys.count(keys[index]) > 1]:
        raise WugsmithError(f"the table has two {twice[0]} columns", table.heading(), "Rename one of them.")
    wordlist = {"parameter id", "form"} <= roles.keys()  # CLDF
    for role, name in naming.picks.items():
        of_rows = (role == "stem" and ("cell" in roles or wordlist)) or (role == "language" and wordlist)
        if key(name) not in keys and not of_rows:
            hint = did_you_mean(name, table.header, f"Its columns are {', '.join(table.header)}.")
            raise WugsmithError(f"the table has no column {name}", table.heading(), hint)
    if wordlist:
        stems, forms, segments = (
            ["".join(cells[keys.index(name) :][:1]) for _, cells in batch] if name in keys else []
            for name in ("stem", "form", "segments")
        )
        whole = segments and all(spaced or not form for form, spaced in zip(forms, segments, strict=False))
        if whole and "form" not in naming.picks and (not stems or any(" " in stem for stem in stems)):
            roles["form"] = roles["segments"]
        if "stem" not in keys and key(naming.picks.get("stem", "")) not in keys:
            roles["stem"] = roles["form"]
    elif {"lemma", "cell", "form"} <= roles.keys() and keys[roles["form"]] in PARALEX_FORMS and "rating" not in roles:
        roles.setdefault("stem", roles["form"])
    return replace(table, roles=roles)


def _too_wide(table: Table, line: int, cells: list[str]) -> WugsmithError:
    count, join = len(table.header), table.delimiter.join
    place = Place(table.source, line, len(join(cells[:count])) + 2, join(cells))
    hint = "Give the extra column a name, or put quotes around a cell that holds the delimiter."
    return WugsmithError(f"this row has {width(cells)} cells, but the table has {count} columns", place, hint)
