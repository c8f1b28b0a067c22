"""A table's delimiter and header, found from its first rows."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from wugsmith.tables.columns import ROLE_OF, Naming, key
from wugsmith.tables.rows import Row, filled, width

OPENING_ROWS = 30  # how far down a header is looked for
_OPENING_LINES = 10 * OPENING_ROWS  # in which those rows are sought, since some lines are blank
_OPENING_CHARACTERS = 50_000
_DELIMITERS = "\t,;|"
_UNIMORPH_TAGS = re.compile(r"[A-Z0-9][A-Za-z0-9.+/(){},:_|*!-]*(;[^\s;]*)*")
_TAG_BUNDLE = re.compile(r'(?<=[\t,|])"?[A-Z][A-Z0-9.]*(;[A-Z0-9][^\s;,|]*)+')
_MARKS = re.compile(r"\[[+−-][^][\t]*\]")


class Layout(NamedTuple):
    header: list[str]
    start: int = 0  # how many rows stand above the data
    guessed: bool = False  # from the look of the rows, where nothing names the columns


class _Fit(NamedTuple):
    """How well a delimiter splits the first lines. A header counts for more than any number of lines."""

    named_columns: int
    split_lines: int


def find_delimiter(text: str, naming: Naming) -> str | None:
    """The delimiter that splits the first lines best, or None if each is one word."""
    opening = text[:_OPENING_CHARACTERS]
    *whole_lines, _rest = opening.split("\n", _OPENING_LINES)
    lines = [line for line in whole_lines if line.strip(_DELIMITERS + " ")][:OPENING_ROWS] or [opening]
    lines = [_TAG_BUNDLE.sub("V", _MARKS.sub("", line)) for line in lines]  # marks have commas, and tags semicolons
    fits = {delimiter: _fit(delimiter, lines, naming) for delimiter in _DELIMITERS}
    best = max(fits, key=fits.__getitem__)
    return None if fits[best] == _Fit(0, 0) else best


def _fit(delimiter: str, lines: list[str], naming: Naming) -> _Fit:
    rows = [[cell.strip(' "') for cell in line.split(delimiter)] for line in lines if delimiter in line]
    untabbed = (cells for cells in rows if not any("\t" in cell.strip() for cell in cells))
    named = max(map(naming.recognised, untabbed), default=0)  # a gloss such as `shape, form` is no header
    split = sum(filled(cells) > 1 for cells in rows) if delimiter == "\t" else len(rows)
    if split > len(lines) / 2:
        return _Fit(named, split)
    return _Fit(named if named > 1 else 0, 0)


def find_layout(opening: Sequence[Row], naming: Naming, lone: Sequence[str] = ("stem",)) -> Layout | None:
    """The header among a table's first rows, or the names that stand for one. None if there are neither.

    A single column has a header only if that is one of the roles in `lone`. Otherwise it is a list of words.
    """
    rows = [cells for _, cells in opening]
    if not naming.names and (layout := _unimorph_layout(rows)):
        return layout
    one_column = max(map(filled, rows), default=1) == 1 and len(set(map(width, rows))) <= 1
    if one_column and len(naming.names) < 2:
        return _list_layout(rows, naming, lone)
    index = _header_index(rows, naming)
    if not naming.names:
        return None if index is None else _with_tiers(rows, index, naming)
    if index is not None and naming.recognised(rows[index]) >= min(2, len(naming.names)):
        return Layout(naming.names, index + 1)
    return Layout(naming.names)


def _unimorph_layout(rows: list[list[str]]) -> Layout | None:
    """A UniMorph file has lemma, form and tags such as V;PST, and no header. Some put the tags second."""
    start = next((index for index, cells in enumerate(rows) if filled(cells) > 2), 0)
    titles, body = rows[:start], rows[start:]
    if max(map(filled, titles), default=1) != 1:
        return None
    for header in (["stem", "form", "cell"], ["stem", "cell", "form"]):
        tags = [cells[header.index("cell")] if len(cells) >= len(header) else "" for cells in body]
        tagged = all(map(_UNIMORPH_TAGS.fullmatch, tags)) and any(";" in bundle for bundle in tags)
        if tagged and Naming([], {}).recognised(body[0]) < 2:
            return Layout(header, start, guessed=True)
    return None


def _list_layout(rows: list[list[str]], naming: Naming, lone: Sequence[str]) -> Layout:
    """One column of words, perhaps under titles and a header."""
    given = {key(name) for name in (*naming.names, *naming.picks.values())}
    for index, cells in enumerate(rows):
        name = key("".join(cells))
        if ROLE_OF.get(name) in lone or name in given:
            return Layout(naming.names or cells, index + 1)
        if " " not in name:  # so it is no title
            break
    empty_columns = width(rows[0]) - 1 if rows else 0
    return Layout(naming.names or [""] * empty_columns + ["stem"])


def _header_index(rows: list[list[str]], naming: Naming) -> int | None:
    """The row that names the most columns; of several, the fullest and then the first."""
    if not rows:
        return None
    counts = list(map(filled, rows))
    usual = max(2, sorted(counts)[len(counts) // 2])
    # Below the first row that is as wide as the data, a lone `form` or `class` is just an English word.
    first_full = next((index for index, count in enumerate(counts) if count >= usual), 0)
    named = list(map(naming.recognised, rows))
    headers = [index for index, count in enumerate(named) if count > 1 or (count == 1 and index <= first_full)]
    return max(headers, key=lambda index: (named[index], counts[index]), default=None)


def _with_tiers(rows: list[list[str]], index: int, naming: Naming) -> Layout:
    """A paradigm's header may have two tiers, as when `sg` and `pl` each span a `nom` and an `acc`."""
    header = rows[index]
    if not _are_distinct(header):
        for top in (index, index - 1):
            if 0 <= top < len(rows) - 1:
                columns = zip_longest(rows[top], rows[top + 1], fillvalue="")
                joined = [";".join(dict.fromkeys(filter(None, tiers))) for tiers in columns]
                if _are_distinct(joined) and naming.recognised(joined) == naming.recognised(header):
                    return Layout(joined, top + 2)
    return Layout(header, index + 1)


def _are_distinct(header: list[str]) -> bool:
    names = [name for name in header if name]
    return len(set(names)) == len(names)
