"""The files of Albright and Hayes's Java learner: pairs (`.in`), features (`.fea`), illicit sequences (`.ill`)."""

import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from wugsmith.engine.errors import Place, WugsmithError, did_you_mean
from wugsmith.engine.grammar import InventoryDeclaration, SegmentDeclaration
from wugsmith.engine.patterns import Matrix, Value
from wugsmith.engine.sounds.features import long_name
from wugsmith.tables.columns import Columns
from wugsmith.tables.files import FilePath, name_of, read_text
from wugsmith.tables.reader import Table, read_table
from wugsmith.tables.rows import Row, delimited_rows

TITLE = "Phonological Learner File"
CATEGORIES, PAIRS, WUGS, ILLICIT = "Morphological categories:", "Input forms:", "Test forms:", "Illicit sequences:"
END = "end"
_HEADINGS = {heading.casefold(): heading for heading in (CATEGORIES, PAIRS, WUGS, ILLICIT)}
_NUMBER = re.compile(r"[-+]?[0-9.]+")
_UNSPECIFIED = -1


class JavaFile(NamedTuple):
    pairs: Table
    wugs: Table  # the test forms
    illicit: list[Table]  # the file's own section and the `.ill` file beside it, as far as they exist
    features: InventoryDeclaration | None  # from the `.fea` file beside it
    notes: tuple[str, ...]  # on the features


def is_java_file(source: Any) -> bool:
    return isinstance(source, str | os.PathLike) and os.fspath(source).lower().endswith(".in")


def read_java_file(path: FilePath, encoding: str | None = None) -> JavaFile:
    name, sections = name_of(path), _sections(path, encoding)
    categories = sections.get(CATEGORIES, [])
    if sum(len(fields) for _, fields in categories) > 2:
        hint = "A file pairs two, such as Present and Past. For more, give a table with a `cell` column."
        raise WugsmithError("there are more than two categories", _place(name, categories[0]), hint)
    pairs = []
    for line, fields in sections[PAIRS]:
        if len(fields) < 2 or _NUMBER.fullmatch(fields[1]):
            hint = f"Give a stem, its form and perhaps a frequency. Test stems go under `{WUGS}`."
            raise WugsmithError("this input has no second form", _place(name, (line, fields)), hint)
        counted = len(fields) > 2 and _NUMBER.fullmatch(fields[2])
        pairs.append((line, [*fields[:2], fields[2] if counted else ""]))
    illicit = [_words(name, sections[ILLICIT])] if ILLICIT in sections else []
    illicit += [read_illicit(beside, encoding)] if (beside := _beside(path, ".ill")) else []
    table = _table(name, ["stem", "form", "frequency"], pairs)
    wugs = _words(name, sections.get(WUGS, []))
    if beside := _beside(path, ".fea"):
        return JavaFile(table, wugs, illicit, *_by_letter(read_features(beside, encoding)))
    return JavaFile(table, wugs, illicit, None, (f"Found no .fea file beside {name}.",))


def read_stems(source: Any, columns: Columns = None, encoding: str | None = None) -> Table:
    """The test forms of a `.in` file, or any other table."""
    if not is_java_file(source):
        table = read_table(source, columns, encoding)
        if "form" in table and table.roles.get("stem") == table.index("form"):  # a wordlist's forms are the stems
            return replace(table, roles={role: index for role, index in table.roles.items() if role != "form"})
        table.check_words("form")
        return table
    if not (wugs := read_java_file(source, encoding).wugs).rows:
        raise WugsmithError(f"{wugs.source} has no test forms", hint=f"List them under the line `{WUGS}`.")
    return wugs


def read_illicit(source: FilePath | Sequence[str], encoding: str | None = None) -> Table:
    """A list of sequences, or a file with one a line, perhaps under the Java learner's heading and above `end`."""
    if not isinstance(source, str | os.PathLike):
        return _table("<illicit>", ["stem"], [(line, [text]) for line, text in enumerate(source, 1)])
    lines = enumerate(read_text(source, encoding).split("\n"), 1)
    rows = [(line, [text]) for line, padded in lines if (text := padded.strip(" \t,;"))]
    rows = rows[1:] if rows and rows[0][1][0].casefold() == ILLICIT.casefold() else rows
    return _table(name_of(source), ["stem"], rows[:-1] if rows and rows[-1][1] == [END] else rows)


def read_features(path: FilePath, encoding: str | None = None) -> InventoryDeclaration:
    """Two rows of names, long and short, then a code, a symbol and numbers for each segment. -1 is unspecified."""
    name, rows = name_of(path), _rows(path, encoding)
    if len(rows) < 3 or _NUMBER.fullmatch(_fields(rows[1][1])[0]):
        hint = "It has the features' names, then their abbreviations, then a row for each segment."
        raise WugsmithError("this is not a feature file of the Java learner", Place(name, min(len(rows), 2) or 1), hint)
    headings, abbreviations = ([unicodedata.normalize("NFC", cell) for cell in cells] for _, cells in rows[:2])
    short, long = _fields(abbreviations), ["-".join(cell.split()) for cell in headings if cell][2:]
    names = next((names for names in (long, short) if len(names) == len(short) and _are_names(names)), None)
    if names is None:
        hint = "Name each feature once, starting with a letter."
        raise WugsmithError("these are not the names of features", _place(name, rows[1]), hint)
    declared: dict[str, SegmentDeclaration] = {}
    for line, cells in rows[2:]:
        fields = _fields(cells)
        place = _place(name, (line, fields))
        if len(fields) != 2 + len(names):
            cause = f"this row has {max(len(fields) - 2, 0)} values for {len(names)} features"
            raise WugsmithError(cause, place, "Give a code, the symbol, and a number for each feature.")
        terms = []
        for index, (feature, text) in enumerate(zip(names, fields[2:], strict=True), 2):
            if not re.fullmatch("-1|[0-9]{1,9}", text):
                column, hint = len("\t".join(fields[:index])) + 2, "Use a whole number, and -1 for unspecified."
                raise WugsmithError(f"{text} is not a value of {feature}", place.at(column), hint)
            terms += [Value(feature, int(text), int(text))] if int(text) != _UNSPECIFIED else []
        symbol = unicodedata.normalize("NFC", fields[1])
        segment = SegmentDeclaration((symbol,), None, Matrix(tuple(terms)), place=place)
        if (first := declared.setdefault(symbol, segment)) != segment and first.place:
            raise WugsmithError(f"{symbol} has other values on line {first.place.line}", place, "Keep one of the rows.")
    return InventoryDeclaration(name, tuple(declared.values()))


def _by_letter(features: InventoryDeclaration) -> tuple[InventoryDeclaration, tuple[str, ...]]:
    """The table as the Java learner reads it, and so as its published scores depend on it.

    Each character is a segment, with the first row that starts with it. A symbol stays whole only if it must.
    """
    rows = {row.symbols[0]: row for row in features.table or ()}
    letters = {symbol[0] for symbol in rows}
    table: dict[str, SegmentDeclaration] = {}
    for symbol, row in rows.items():
        segment = symbol[0] if letters.issuperset(symbol) else symbol
        table.setdefault(segment, row)
    parted = [symbol for symbol in rows if symbol not in table]
    borrowed = [
        f", and {one} has the features of {row.symbols[0]}" for one, row in table.items() if rows.get(one, row) != row
    ]
    notes = (
        f"As in the Java learner, each character is a segment: {symbol} is not one{''.join(borrowed)}. "
        f"To read such symbols whole, give --inventory {features.name}"
        for symbol in parted[:1]
    )
    declared = tuple(replace(row, symbols=(segment,)) for segment, row in table.items())
    return replace(features, table=declared), tuple(notes)


def _sections(path: FilePath, encoding: str | None) -> dict[str, list[Row]]:
    name, rows = name_of(path), [(line, _fields(cells)) for line, cells in _rows(path, encoding)]
    if not rows or " ".join(rows[0][1]).casefold() != TITLE.casefold():
        hint = f"Such a file starts with the line `{TITLE}`. Name an ordinary table .tsv or .csv."
        raise WugsmithError("this is not an input file of the Java learner", _place(name, (rows or [(1, [])])[0]), hint)
    sections: dict[str, list[Row]] = {}
    current: list[Row] = []  # at first the author, the dates and the notes
    for row in rows[1:-1]:
        text = " ".join(row[1])
        heading = _HEADINGS.get(text.casefold())
        if heading in sections:
            raise WugsmithError(f"`{heading}` comes twice", _place(name, row), "Join the two sections.")
        if heading:
            current = sections[heading] = []
        elif sections and " " in text and text.endswith(":") and (hint := did_you_mean(text, _HEADINGS.values())):
            raise WugsmithError(f"there is no section `{text}`", _place(name, row), hint)
        elif sections and text == END and current is not sections.get(WUGS):
            raise WugsmithError(f"the file goes on after `{END}`", _place(name, row), "Make it the last line.")
        else:
            current.append(row)
    if PAIRS not in sections:
        hint = f"Put the line `{PAIRS}` above the pairs."
        after = [*sections.get(CATEGORIES, [])[1:], *rows[-1:]]
        raise WugsmithError(f"there is no `{PAIRS}` section", _place(name, after[0]), hint)
    if rows[-1][1] != [END]:
        hint = f"If nothing is missing, add the line `{END}`."
        raise WugsmithError(f"the file stops here, without `{END}`", _place(name, rows[-1]), hint)
    return sections


def _rows(path: FilePath, encoding: str | None) -> list[Row]:
    """Cells are parted by tabs, or by Excel's commas or semicolons, which show on the first line."""
    text = read_text(path, encoding)
    first = text.lstrip().partition("\n")[0]
    delimiter = next((mark for mark in "\t,;" if mark in first), "\t")
    return list(delimited_rows([text], delimiter, name_of(path)))


def _fields(cells: list[str]) -> list[str]:
    return " ".join(cells).split()


def _words(name: str, rows: list[Row]) -> Table:
    for row in rows:
        if len(row[1]) > 1:
            raise WugsmithError("this line has more than one form", _place(name, row), "Give each a line of its own.")
    return _table(name, ["stem"], rows)


def _table(name: str, header: list[str], rows: list[Row]) -> Table:
    roles = {role: index for index, role in enumerate(header)}
    return Table(header, [cells for _, cells in rows], name, [line for line, _ in rows], roles)


def _are_names(names: list[str]) -> bool:
    return len(set(map(long_name, names))) == len(names) and all(re.fullmatch(r"[^\W\d][\w.-]*", one) for one in names)


def _beside(path: FilePath, suffix: str) -> str | None:
    stem = os.path.splitext(path)[0]
    return next(filter(os.path.isfile, (stem + suffix, stem + suffix.upper())), None)


def _place(name: str, row: Row) -> Place:
    return Place(name, row[0], 1, "\t".join(row[1]).rstrip("\t"))
