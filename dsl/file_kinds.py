"""Whether a file is a grammar or one of a grammar's parts, by its name and by what it holds."""

import glob
import os
import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import islice

import webencodings

from wugsmith.engine.errors import WugsmithError
from wugsmith.tables import golden


class Kind(StrEnum):
    GRAMMAR = "a grammar"
    GOLDEN = "a golden file"
    FEATURES = "a feature table"
    OTHER = "other output"


HEAD_BYTES, HEAD_LINES = 1_000_000, 50  # how much is looked at; comments don't count as lines
_SUFFIXES = {".rules": Kind.GRAMMAR, ".golden": Kind.GOLDEN}
_COLUMN_NAMES = re.compile(r"[\w\s,.#-]+")
_SIGN = re.compile("[-+−–]")
_FEATURE_VALUE = re.compile(r"[-+−–]?\d*")
_NAMING = re.compile(
    r"""^\s*(?P<keyword>include|inventory)\s*(?:["'“‘](?P<quoted>.+?)["'”’]\s*(?:%|$)|(?P<bare>[^\s%]+))"""
)


def kind_by_name(path: str) -> Kind | None:
    """The kind that a path's suffix promises, in any case and through any link."""
    for name in (path, os.path.realpath(path)):
        for suffix, kind in _SUFFIXES.items():
            if name.lower().endswith(suffix):
                return kind
    return None


def kind_of_file(path: str) -> Kind:
    """What an existing file is to its owner, whatever its name."""
    with open(path, "rb") as file:
        head = file.read(HEAD_BYTES)
    return _kind_by_use(path) or (kind_of_content(head) if head.strip() else Kind.OTHER)


def kind_of_content(content: bytes) -> Kind:
    uncommented = (line for line in _lines(content[:HEAD_BYTES]) if line.strip() and not line.lstrip().startswith("%"))
    lines = list(islice(uncommented, HEAD_LINES))
    if lines and tuple(lines[0].split("\t")) in (golden.HEADER, golden.STAGED_HEADER):
        return Kind.GOLDEN
    if _is_grammar(lines):
        return Kind.GRAMMAR
    return Kind.FEATURES if _is_feature_table(lines) else Kind.OTHER


def _lines(content: bytes) -> list[str]:
    decoded, _ = webencodings.decode(content, "utf-8", "replace")
    text: str = decoded.replace("\0", "")  # UTF-16 without its mark is half zeros
    return text.replace("\r", "\n").replace("\u2028", "\n").split("\n")


def _is_grammar(lines: list[str]) -> bool:
    """A grammar may have mistakes, so half of its lines must be statements. A table of rules starts with a header."""
    from wugsmith.dsl.parser import in_lexicon_after, parse_line

    statements, in_lexicon = 0, False
    for number, line in enumerate(lines):
        try:
            draft = parse_line(line, in_lexicon).draft
        except WugsmithError:
            if number == 0 and _COLUMN_NAMES.fullmatch(line):
                return False
            continue
        statements += 1
        in_lexicon = in_lexicon_after(draft, in_lexicon)
    return 2 * statements >= len(lines)


def _is_feature_table(lines: list[str]) -> bool:
    """One column has the segments, and every other has only signs and whole numbers."""
    delimiter = max("\t,;", key=lines[0].count)
    rows = [[cell.strip(' "') for cell in line.split(delimiter)] for line in lines[1:]]
    worded = {column for row in rows for column, cell in enumerate(row) if not _FEATURE_VALUE.fullmatch(cell)}
    return len(worded) == 1 and any(_SIGN.fullmatch(cell) for row in rows for cell in row)


def _kind_by_use(path: str) -> Kind | None:
    """What a grammar beside the file, above it or in the working folder takes it for, if one names it."""
    own_folder = os.path.dirname(os.path.realpath(path))
    for folder in dict.fromkeys([own_folder, os.path.dirname(own_folder), os.getcwd()]):
        for grammar in filter(os.path.isfile, glob.glob(os.path.join(glob.escape(folder), "*.rules"))):
            for kind, name in named_files(grammar):
                named = os.path.join(folder, name)
                if os.path.isfile(named) and os.path.samefile(named, path):
                    return kind
    return None


def named_files(grammar: str) -> Iterator[tuple[Kind, str]]:
    """The file of each `include` and `inventory` line, and what it is. A workbook's name loses its sheet."""
    try:
        with open(grammar, "rb") as file:
            lines = _lines(file.read())
    except OSError:
        return
    for line in lines:
        if found := _NAMING.match(line):
            kind = Kind.GRAMMAR if found["keyword"] == "include" else Kind.FEATURES
            yield kind, re.sub(r"(?i)(?<=\.xlsx)#.*", "", found["quoted"] or found["bare"])
