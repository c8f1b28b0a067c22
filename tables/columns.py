"""Find a table's delimiter and header, and tell which column is which."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.rows import Row

Columns: TypeAlias = str | Sequence[str] | None

PARALEX_FORMS = ("phon form", "orth form")
# Each role, and the headers that fill it, the best first.
ROLES = {
    "stem": ("stem", "stems", "underlying", "underlying form", "underlying representation", "input", "inputs"),
    "form": (
        *("form", "forms", "surface", "surface form", "surface representation", "inflected", "inflected form"),
        *PARALEX_FORMS,
    ),
    "lemma": ("lemma", "lemmas", "lexeme", "lexeme id", "lemma id"),
    "cell": ("cell", "cell id", "msd"),
    "frequency": ("frequency", "freq", "token frequency"),
    "class": ("class",),
    "rating": ("rating", "ratings", "mean rating"),
    "word": ("word", "words"),
    "gloss": ("gloss",),
    "language": ("language id",),
}
# These fill a role only for want of a better header, and don't mark a row as the header.
_STAND_INS = {"stem": ("word", "words", "ur"), "form": ("output", "outputs", "sr"), "cell": ("tags", "features")}
_UR_AND_SR = {"ur", "sr"}  # each could be a word, but together they are a header
_MEASURES = {*ROLES["frequency"], *ROLES["rating"], "production"}
_IDENTIFIERS = ("id", "code")
NOTES = {"note", "notes", "comment", "comments", "remark", "remarks", "example", "examples", "description"}
OPENING_ROWS = 30  # how far down a header is looked for

_DELIMITERS = "\t,;|"
_ROLE_OF = {name: role for role, names in ROLES.items() for name in names}
_UNIMORPH_TAGS = re.compile(r"[A-Z0-9][A-Za-z0-9.+/(){},:_|*!-]*(;[^\s;]*)*")
_TAG_BUNDLE = re.compile(r'(?<=[\t,|])"?[A-Z][A-Z0-9.]*(;[A-Z0-9][^\s;,|]*)+')
_MARKS = re.compile(r"\[[+−-][^][\t]*\]")


class Naming(NamedTuple):
    """What `--columns` says: `stem,form` names columns in order, and `stem=sg,form=pl` picks them from a header."""

    names: list[str]
    picks: dict[str, str]

    @classmethod
    def of(cls, columns: Columns) -> "Naming":
        items = [item.strip() for item in (columns.split(",") if isinstance(columns, str) else columns or ())]
        picks = {key(role): name.strip() for role, sign, name in (item.partition("=") for item in items) if sign}
        if unknown := [role for role in picks if role not in ROLES]:
            hint = f"It can pick one as {', '.join(ROLES)}."
            raise WugsmithError(f"--columns can't pick a column as {unknown[0]}", hint=hint)
        return cls([item for item in items if "=" not in item], picks)

    def recognised(self, cells: Iterable[str]) -> int:
        """How many different columns a row would name, were it the header."""
        given = {key(name) for name in (*self.names, *self.picks.values()) if name}
        names = set(map(key, cells))
        if names >= _UR_AND_SR:
            given |= _UR_AND_SR
        return len({_ROLE_OF.get(name, name) for name in names if name in _ROLE_OF or name in given})


class Layout(NamedTuple):
    header: list[str]
    start: int = 0  # how many rows stand above the data
    guessed: bool = False  # from the look of the rows, where nothing names the columns


@lru_cache(maxsize=1024)
def key(name: str) -> str:
    """A column's name without case, stray spaces or invisible characters."""
    visible = "".join(letter for letter in name if unicodedata.category(letter) != "Cf")
    return " ".join(unicodedata.normalize("NFC", visible).casefold().replace("_", " ").split())


def holds_measures(header: str) -> bool:
    return key(header) in _MEASURES


def holds_names(header: str) -> bool:
    """Whether a column holds words or labels, however much they look like numbers."""
    name = key(header)
    is_role = name in _ROLE_OF or any(name in names for names in _STAND_INS.values())
    return (is_role and name not in _MEASURES) or name.rpartition(" ")[2] in _IDENTIFIERS


def width(cells: Sequence[str]) -> int:
    """The number of cells, less the padding at the end."""
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def find_delimiter(text: str, naming: Naming) -> str | None:
    """The delimiter that splits the first lines best, or None if each is one word."""
    lines = [line for line in text[:50_000].split("\n", 10 * OPENING_ROWS)[:-1] if line.strip(_DELIMITERS + " ")]
    lines = [_MARKS.sub("", line) for line in lines[:OPENING_ROWS] or [text[:50_000]]]  # marks have commas
    lines = [_TAG_BUNDLE.sub("V", line) for line in lines]  # and tags semicolons

    def fit(delimiter: str) -> tuple[int, int]:
        rows = [[cell.strip(' "') for cell in line.split(delimiter)] for line in lines if delimiter in line]
        untabbed = (cells for cells in rows if not any("\t" in cell.strip() for cell in cells))
        names = max(map(naming.recognised, untabbed), default=0)  # a gloss such as `shape, form` is no header
        split = sum(delimiter != "\t" or sum(map(bool, cells)) > 1 for cells in rows)
        usual = 2 * split > len(lines)
        return names if usual or names > 1 else 0, split if usual else 0

    best = max(_DELIMITERS, key=fit)
    return best if any(fit(best)) else None


def find_layout(opening: Sequence[Row], naming: Naming, lone: Sequence[str] = ("stem",)) -> Layout | None:
    """The header among a table's first rows, or the names that stand for one. None if there are neither.

    A single column has a header only if that is one of the roles in `lone`. Otherwise it is a list of words.
    """
    rows = [cells for _, cells in opening]
    filled = [sum(map(bool, cells)) for cells in rows]
    titles = next((index for index, count in enumerate(filled) if count > 2), 0)
    if not naming.names and (header := _unimorph_header(rows[titles:])) and max(filled[:titles], default=1) == 1:
        return Layout(header, titles, guessed=True)
    if max(filled, default=1) == 1 and len(naming.names) < 2 and len({*map(width, rows)}) <= 1:
        for index, cells in enumerate(rows):
            name = key("".join(cells))
            if _ROLE_OF.get(name) in lone or name in map(key, (*naming.names, *naming.picks.values())):
                return Layout(naming.names or cells, index + 1)
            if " " not in name:  # so it is no title
                break
        return Layout(naming.names or [*[""] * (width(rows[0]) - 1 if rows else 0), "stem"])
    # Below the first row that is as wide as the data, a lone `form` or `class` is just an English word.
    usual = max(2, sorted(filled)[len(filled) // 2]) if rows else 0
    first = next((index for index, count in enumerate(filled) if count >= usual), 0)
    known = [naming.recognised(cells) for cells in rows]
    headers = [index for index, count in enumerate(known) if count > 1 or (count and index <= first)]
    if headers:
        best = max(headers, key=lambda index: (known[index], filled[index], -index))
        if not naming.names or known[best] >= min(2, len(naming.names)):
            return Layout(naming.names, best + 1) if naming.names else _header(rows, best, naming)
    return Layout(naming.names) if naming.names else None


def _header(rows: Sequence[list[str]], index: int, naming: Naming) -> Layout:
    """A paradigm's header may have two tiers, as when `sg` and `pl` each span a `nom` and an `acc`."""
    header = rows[index]
    names = [name for name in header if name]
    if len(set(names)) == len(names):
        return Layout(header, index + 1)
    for top in (index, index - 1):
        if 0 <= top < len(rows) - 1:
            tiers = list(zip_longest(rows[top], rows[top + 1], fillvalue=""))
            joined = [";".join(dict.fromkeys(filter(None, tier))) for tier in tiers]
            distinct = len({name for name in joined if name}) == sum(map(bool, joined))
            if distinct and naming.recognised(joined) == naming.recognised(header):
                return Layout(joined, top + 2)
    return Layout(header, index + 1)


def _unimorph_header(rows: Sequence[list[str]]) -> list[str] | None:
    """A UniMorph file has lemma, form and tags such as V;PST, and no header. Some put the tags second."""
    for header in (["stem", "form", "cell"], ["stem", "cell", "form"]):
        tags = [cells[header.index("cell")] if len(cells) > 2 else "" for cells in rows]
        tagged = all(map(_UNIMORPH_TAGS.fullmatch, tags)) and any(";" in bundle for bundle in tags)
        if tagged and Naming([], {}).recognised(rows[0]) < 2:
            return header
    return None


def find_roles(header: Sequence[str], picks: dict[str, str]) -> dict[str, int]:
    """The index of each column by its name, and of each role that a column fills."""
    indices = {key(name): index for index, name in enumerate(header) if name}
    picked = {role: indices[key(name)] for role, name in picks.items() if key(name) in indices}
    free = {name: index for name, index in indices.items() if index not in picked.values()}
    choices = (*_STAND_INS.items(), *ROLES.items())
    roles = {role: free[name] for role, names in choices for name in reversed(names) if name in free}
    if "lemma" in free and "form" in roles | picked:  # as in UniMorph, where the lemma is the stem
        roles.setdefault("stem", free["lemma"])
    if "stem" in picks:
        roles.pop("stem", None)
    return {name: index for name, index in indices.items() if name not in ROLES} | roles | picked
