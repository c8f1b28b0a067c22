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
from wugsmith.tables.feature_table import FEATURE_NAME
from wugsmith.tables.files import FilePath, name_of, read_text
from wugsmith.tables.reader import read_table
from wugsmith.tables.rows import cell_at, cell_start, delimited_rows
from wugsmith.tables.table import Table

TITLE = "Phonological Learner File"
CATEGORIES, PAIRS, WUGS, ILLICIT = "Morphological categories:", "Input forms:", "Test forms:", "Illicit sequences:"
END = "end"
_HEADINGS = {heading.casefold(): heading for heading in (CATEGORIES, PAIRS, WUGS, ILLICIT)}
_NUMBER = re.compile(r"[-+]?[0-9.]+")
_UNSPECIFIED = -1
_LEADING_FIELDS = 2  # a code and a symbol stand before the features of a segment


class _Line(NamedTuple):
    number: int
    fields: list[str]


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
    pairs = _table(name, ["stem", "form", "frequency"], [_pair(name, line) for line in sections[PAIRS]])
    illicit = []
    if ILLICIT in sections:
        illicit.append(_words(name, sections[ILLICIT]))
    if illicit_file := _beside(path, ".ill"):
        illicit.append(read_illicit(illicit_file, encoding))
    wugs = _words(name, sections.get(WUGS, []))
    if feature_file := _beside(path, ".fea"):
        features, notes = _by_letter(read_features(feature_file, encoding))
        return JavaFile(pairs, wugs, illicit, features, notes)
    return JavaFile(pairs, wugs, illicit, None, (f"Found no .fea file beside {name}.",))


def _pair(name: str, line: _Line) -> _Line:
    """A stem, its form, and its frequency or nothing."""
    stem, form, frequency = (cell_at(line.fields, index) for index in range(3))
    if not form or _NUMBER.fullmatch(form):
        hint = f"Give a stem, its form and perhaps a frequency. Test stems go under `{WUGS}`."
        raise WugsmithError("this input has no second form", _place(name, line), hint)
    return _Line(line.number, [stem, form, frequency if _NUMBER.fullmatch(frequency) else ""])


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
        return _table("<illicit>", ["stem"], [_Line(number, [text]) for number, text in enumerate(source, 1)])
    texts = (text.strip(" \t,;") for text in read_text(source, encoding).split("\n"))
    lines = [_Line(number, [text]) for number, text in enumerate(texts, 1) if text]
    if lines and _is_just(lines[0], ILLICIT):
        del lines[0]
    if lines and lines[-1].fields == [END]:
        del lines[-1]
    return _table(name_of(source), ["stem"], lines)


def read_features(path: FilePath, encoding: str | None = None) -> InventoryDeclaration:
    """Two rows of names, long and short, then a code, a symbol and numbers for each segment. -1 is unspecified."""
    name, lines = name_of(path), _lines(path, encoding)
    if len(lines) < 3 or _NUMBER.fullmatch(_split(lines[1]).fields[0]):
        hint = "It has the features' names, then their abbreviations, then a row for each segment."
        place = Place(name, 2 if len(lines) > 1 else 1)
        raise WugsmithError("this is not a feature file of the Java learner", place, hint)
    headings, abbreviations, *body = lines
    features = _feature_names(name, headings, abbreviations)
    declared: dict[str, SegmentDeclaration] = {}
    for line in map(_split, body):
        segment = _segment(line.fields, features, _place(name, line))
        (symbol,) = segment.symbols
        first = declared.setdefault(symbol, segment)
        if first != segment and first.place:
            cause = f"{symbol} has other values on line {first.place.line}"
            raise WugsmithError(cause, segment.place, "Keep one of the rows.")
    return InventoryDeclaration(name, tuple(declared.values()))


def _feature_names(name: str, headings: _Line, abbreviations: _Line) -> list[str]:
    """The long names if they will do, or else the short ones."""
    long = ["-".join(cell.split()) for cell in headings.fields if cell][_LEADING_FIELDS:]
    short = _split(abbreviations).fields
    for typed in (long, short):
        names = [unicodedata.normalize("NFC", feature) for feature in typed]
        distinct = len(set(map(long_name, names))) == len(names)
        if len(names) == len(short) and distinct and all(map(FEATURE_NAME.fullmatch, names)):
            return names
    hint = "Name each feature once, starting with a letter."
    raise WugsmithError("these are not the names of features", _place(name, abbreviations), hint)


def _segment(fields: list[str], features: list[str], place: Place) -> SegmentDeclaration:
    values = fields[_LEADING_FIELDS:]
    if len(fields) != _LEADING_FIELDS + len(features):
        cause = f"this row has {len(values)} values for {len(features)} features"
        raise WugsmithError(cause, place, "Give a code, the symbol, and a number for each feature.")
    terms = []
    for index, (feature, text) in enumerate(zip(features, values, strict=True), _LEADING_FIELDS):
        if not re.fullmatch("-1|[0-9]{1,9}", text):
            hint = "Use a whole number, and -1 for unspecified."
            raise WugsmithError(f"{text} is not a value of {feature}", place.at(cell_start(fields, index)), hint)
        if int(text) != _UNSPECIFIED:
            terms.append(Value(feature, int(text), int(text)))
    _code, symbol = fields[:_LEADING_FIELDS]
    return SegmentDeclaration((unicodedata.normalize("NFC", symbol),), None, Matrix(tuple(terms)), place=place)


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
    declared = tuple(replace(row, symbols=(segment,)) for segment, row in table.items())
    by_letter = replace(features, table=declared)
    parted = [symbol for symbol in rows if symbol not in table]
    if not parted:
        return by_letter, ()
    note = f"As in the Java learner, each character is a segment: {parted[0]} is not one"
    for segment, row in table.items():
        if segment in rows and rows[segment] != row:
            note += f", and {segment} has the features of {row.symbols[0]}"
    return by_letter, (f"{note}. To read such symbols whole, give --inventory {features.name}",)


def _sections(path: FilePath, encoding: str | None) -> dict[str, list[_Line]]:
    name, lines = name_of(path), list(map(_split, _lines(path, encoding)))
    if not lines or not _is_just(lines[0], TITLE):
        hint = f"Such a file starts with the line `{TITLE}`. Name an ordinary table .tsv or .csv."
        place = _place(name, lines[0]) if lines else Place(name)
        raise WugsmithError("this is not an input file of the Java learner", place, hint)
    sections: dict[str, list[_Line]] = {}
    current: list[_Line] = []  # at first the author, the dates and the notes
    for line in lines[1:-1]:
        text = " ".join(line.fields)
        heading = _HEADINGS.get(text.casefold())
        if heading in sections:
            raise WugsmithError(f"`{heading}` comes twice", _place(name, line), "Join the two sections.")
        if heading:
            current = sections[heading] = []
        elif sections and " " in text and text.endswith(":") and (hint := did_you_mean(text, _HEADINGS.values())):
            raise WugsmithError(f"there is no section `{text}`", _place(name, line), hint)
        elif sections and text == END and current is not sections.get(WUGS):
            raise WugsmithError(f"the file goes on after `{END}`", _place(name, line), "Make it the last line.")
        else:
            current.append(line)
    if PAIRS not in sections:
        hint = f"Put the line `{PAIRS}` above the pairs."
        after = [*sections.get(CATEGORIES, [])[1:], *lines[-1:]]
        raise WugsmithError(f"there is no `{PAIRS}` section", _place(name, after[0]), hint)
    if lines[-1].fields != [END]:
        hint = f"If nothing is missing, add the line `{END}`."
        raise WugsmithError(f"the file stops here, without `{END}`", _place(name, lines[-1]), hint)
    return sections


def _lines(path: FilePath, encoding: str | None) -> list[_Line]:
    """Cells are parted by tabs, or by Excel's commas or semicolons, which show on the first line."""
    text = read_text(path, encoding)
    first = text.lstrip().partition("\n")[0]
    delimiter = next((mark for mark in "\t,;" if mark in first), "\t")
    return [_Line(*row) for row in delimited_rows([text], delimiter, name_of(path))]


def _split(line: _Line) -> _Line:
    """Spaces part fields too."""
    return _Line(line.number, " ".join(line.fields).split())


def _is_just(line: _Line, heading: str) -> bool:
    return " ".join(line.fields).casefold() == heading.casefold()


def _words(name: str, lines: list[_Line]) -> Table:
    for line in lines:
        if len(line.fields) > 1:
            raise WugsmithError("this line has more than one form", _place(name, line), "Give each a line of its own.")
    return _table(name, ["stem"], lines)


def _table(name: str, header: list[str], lines: list[_Line]) -> Table:
    roles = {role: index for index, role in enumerate(header)}
    return Table(header, [line.fields for line in lines], name, [line.number for line in lines], roles)


def _beside(path: FilePath, suffix: str) -> str | None:
    stem = os.path.splitext(path)[0]
    return next(filter(os.path.isfile, (stem + suffix, stem + suffix.upper())), None)


def _place(name: str, line: _Line) -> Place:
    return Place(name, line.number, 1, "\t".join(line.fields).rstrip("\t"))
