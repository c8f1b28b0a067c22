"""A sheet's rows under their header, if they have one, and all of one width."""

from collections.abc import Collection, Sequence
from statistics import mode
from typing import NamedTuple

from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.wording import counted
from wugsmith.tables.columns import Naming, key
from wugsmith.tables.layout import OPENING_ROWS, find_layout
from wugsmith.tables.lined_up import COMMENT_MARKS, RULING
from wugsmith.tables.paradigms.forms import is_quoted
from wugsmith.tables.paradigms.headings import Holds, holds, is_term, is_unlike_a_form, names_a_role
from wugsmith.tables.paradigms.likeness import are_alike, letters
from wugsmith.tables.reader import Sheet
from wugsmith.tables.rows import Row, cell_at, filled, width
from wugsmith.tables.table import Table

_UNIMORPH = (["stem", "form", "cell"], ["stem", "cell", "form"])


class _Top(NamedTuple):
    header: list[str]  # empty if there is none
    start: int  # how many rows stand above the data


def grid_of(sheet: Sheet, naming: Naming, has_header: bool | None, cells: Collection[str]) -> Table:
    """A table whose headings are empty where nothing names a column. `cells` are headings to expect."""
    rows = [(line, texts) for line, texts in sheet.rows if _is_content(texts)]
    notes = []
    if sheet.delimiter == "\t" and _is_padded_with_tabs(rows):
        rows = [(line, [text for text in texts if text]) for line, texts in rows]
        notes.append("Read each run of tabs as one, since that gives every row as many cells.")
    expected = {key(name) for name in (*naming.names, *naming.picks.values(), *cells)}
    if sheet.header is None:
        header, start = _top(sheet, rows, naming, has_header, expected)
    else:
        header, start = _given_header(sheet.header), 0
    body = [(line, texts) for line, texts in rows[start:] if texts != header]
    if not body:
        raise WugsmithError(f"{sheet.name} has no forms", hint="Give a row to each lemma, and a column to each cell.")
    names = naming.names or _with_glosses(header, body)
    count = len(names) or _usual_width(sheet, body)
    _check_widths(sheet, body, _padded(names, count))
    titles = start - 1 if header else start
    if titles > 0:
        notes.append(f"Left out {counted(titles, 'row')} above the table.")
    return Table(
        _padded(names, count),
        [_padded(texts, count) for _, texts in body],
        sheet.name,
        [line for line, _ in body],
        delimiter=sheet.delimiter or "\t",
        header_line=rows[max(start - 1, 0)][0],
        notes=tuple(notes),
    )


def _is_content(texts: list[str]) -> bool:
    """Not a comment, nor a line that is ruled across the table."""
    is_comment = filled(texts) == 1 and texts[0].startswith(COMMENT_MARKS)
    return not is_comment and any(text.strip(RULING) for text in texts)


def _is_padded_with_tabs(rows: list[Row]) -> bool:
    """Whether the rows are of several lengths, but only by their empty cells."""
    lengths, counts = {len(texts) for _, texts in rows}, {filled(texts) for _, texts in rows}
    return len(lengths) > 1 and len(counts) == 1 and all(texts[0] and texts[-1] for _, texts in rows)


def _with_glosses(header: list[str], rows: list[Row]) -> list[str]:
    """A header often leaves out a column of quoted glosses."""
    longer = [texts for _, texts in rows if width(texts) == len(header) + 1]
    if header and longer and all(is_quoted(texts[len(header)]) for texts in longer):
        return [*header, "gloss"]
    if header and longer and all(is_quoted(texts[0]) for texts in longer):
        return ["gloss", *header]
    return header


def _given_header(names: list[str]) -> list[str]:
    """A data frame without names numbers its columns."""
    return [] if names == [str(number) for number in range(len(names))] else names


def _top(sheet: Sheet, rows: list[Row], naming: Naming, has_header: bool | None, expected: set[str]) -> _Top:
    opening = [texts for _, texts in rows[:OPENING_ROWS]]
    if not opening:
        return _Top([], 0)
    layout = find_layout(rows[:OPENING_ROWS], naming)
    if layout and layout.guessed and layout.header in _UNIMORPH and not has_header:
        return _Top(["lemma", *layout.header[1:]], layout.start)
    start = _titles(opening)
    first, below = opening[start], opening[start + 1 :]
    if has_header is None:
        has_header = _is_header(first, below, expected)
    if has_header is None and not naming.names:
        hint = "If it names the columns, give --header. If not, give --no-header."
        cause = "the first row could be a header, or a paradigm whose forms have little in common"
        raise WugsmithError(cause, _place(sheet, rows[start]), hint)
    return _Top(first, start + 1) if has_header else _Top([], start)


def _titles(rows: list[list[str]]) -> int:
    """How many rows stand above the header or the first paradigm."""
    usual = sorted(map(filled, rows))[len(rows) // 2]
    for index, texts in enumerate(rows):
        if filled(texts) > 1 and any(holds(text) in (Holds.LEMMAS, Holds.GLOSSES) for text in texts):
            return index
        if filled(texts) >= usual and not _is_title(texts):
            break
    titles = next((index for index, texts in enumerate(rows) if not _is_title(texts)), 0)
    return titles if usual > 1 or not any(map(_is_title, rows[titles:])) else 0


def _is_title(texts: list[str]) -> bool:
    text = "".join(texts)
    return filled(texts) == 1 and text[0].isupper() and not names_a_role(text)


def _is_header(first: list[str], below: list[list[str]], expected: set[str]) -> bool | None:
    """None if there is no telling."""
    texts = [text for text in first if text]
    terms = [text for text in texts if not is_quoted(text) and (key(text) in expected or is_term(text))]
    if (len(terms) > 1 and len(terms) * 2 > len(texts)) or (len(texts) == 1 and names_a_role(texts[0])):
        return True
    if any(key(text) in expected or holds(text) in (Holds.LEMMAS, Holds.GLOSSES) for text in texts if len(text) > 1):
        return True
    if any(map(is_quoted, texts)) and any(is_quoted(text) for row in below for text in row):
        return False
    if any(_stands_out(text, [cell_at(row, index) for row in below]) for index, text in enumerate(first)):
        return sum(map(is_unlike_a_form, texts)) > 1 or not are_alike(texts) or None
    has_paradigms = sum(map(are_alike, below)) * 2 > sum(map(_has_words, below))
    if are_alike(texts) or not has_paradigms or not _has_words(texts):
        return False
    return any(map(is_term, texts)) or None


def _has_words(texts: list[str]) -> bool:
    """Two or more, so that they can be compared."""
    return len(list(filter(letters, texts))) > 1


def _stands_out(text: str, column: Sequence[str]) -> bool:
    return is_unlike_a_form(text) and sum(map(is_unlike_a_form, column)) * 2 < len(column)


def _usual_width(sheet: Sheet, rows: list[Row]) -> int:
    lengths = [len(texts) for _, texts in rows]
    return max(lengths) if sheet.padded else mode(lengths)


def _check_widths(sheet: Sheet, rows: list[Row], header: list[str]) -> None:
    """A row may end early only where that leaves no doubt which of its forms is missing."""
    needed = width([name if holds(name) in (None, Holds.FORMS) else "" for name in header]) or len(header)
    for line, texts in rows:
        if width(texts) > len(header):
            count, hint = width(texts), "Give each cell one form, and each column a name."
        elif len(texts) < needed and not sheet.padded:
            count, hint = len(texts), "Write - for each form that is missing."
        else:
            continue
        cause = f"this row has {counted(count, 'cell')}, but the table has {counted(len(header), 'column')}"
        raise WugsmithError(cause, _place(sheet, (line, texts)), hint)


def _padded(texts: Sequence[str], count: int) -> list[str]:
    return [cell_at(texts, index) for index in range(count)]


def _place(sheet: Sheet, row: Row) -> Place:
    line, texts = row
    return Place(sheet.name, line, 1, (sheet.delimiter or "\t").join(texts))
