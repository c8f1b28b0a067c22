"""Which column of a table is which, by its name and by what `--columns` says."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from wugsmith.engine.errors import WugsmithError

Columns: TypeAlias = str | Sequence[str] | None
AS_HEADED: Columns = ()  # for a table that no --columns governs; None is one whose columns the user left unnamed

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
# Those of an experiment. They are English words too, so they don't mark a header either.
_EXPERIMENT_ROLES = {
    "participant": ("participant", "subject", "speaker", "consultant", "participant id", "subject id"),
    "production": ("production",),
    "choice": ("choice", "choices", "chosen"),
    "response": ("response", "responses", "answer"),
}
# What is known of a stem before its forms are. Not `class`, which often labels the answer: regular or irregular.
_TAG_COLUMNS = {
    *("gender", "pos", "part of speech", "animacy", "transitivity"),
    *("declension", "conjugation", "noun class", "inflection class"),
}
_NO_TAGS = "none"
_OPTION = re.compile(r"option ?[0-9a-h]")  # option1, option_a
_UR_AND_SR = {"ur", "sr"}  # each could be a word, but together they are a header
_MEASURES = {*ROLES["frequency"], *ROLES["rating"], "production"}
_IDENTIFIERS = ("id", "code")
NOTES = {"note", "notes", "comment", "comments", "remark", "remarks", "example", "examples", "description"}

ROLE_OF = {name: role for role, names in ROLES.items() for name in names}


class Naming(NamedTuple):
    """What `--columns` says: `stem,form` names columns in order, and `stem=sg,form=pl` picks them from a header."""

    names: list[str]
    picks: dict[str, str]
    tags: Sequence[str] = ()  # `tags=origin,register` picks several, as does `options=left,right`
    options: Sequence[str] = ()
    offered: bool = True  # whether the user has a --columns for this table

    @classmethod
    def of(cls, columns: Columns) -> "Naming":
        names: list[str] = []
        picks = {}
        several: dict[str, list[str]] = {"tags": [], "options": []}
        open_list = names
        for item in columns.split(",") if isinstance(columns, str) else columns or ():
            if "=" not in item:
                open_list.append(item.strip())
                continue
            role, _, name = item.partition("=")
            open_list = several.get(key(role), names)
            if key(role) in several:
                open_list.append(name.strip())
            elif key(role) in ROLES | _EXPERIMENT_ROLES:
                picks[key(role)] = name.strip()
            else:
                hint = f"It can pick one as {', '.join([*ROLES, *_EXPERIMENT_ROLES, *several])}."
                raise WugsmithError(f"--columns can't pick a column as {key(role)}", hint=hint)
        return cls(names, picks, several["tags"], several["options"], columns != AS_HEADED)

    @property
    def listed(self) -> list[str]:
        """The columns that are picked as tags or as options."""
        return [name for name in (*self.tags, *self.options) if key(name) != _NO_TAGS]

    def recognised(self, cells: Iterable[str]) -> int:
        """How many different columns a row would name, were it the header."""
        given = {key(name) for name in (*self.names, *self.picks.values()) if name}
        names = set(map(key, cells))
        if names >= _UR_AND_SR:
            given |= _UR_AND_SR
        return len({ROLE_OF.get(name, name) for name in names if name in ROLE_OF or name in given})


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
    is_role = name in ROLE_OF or any(name in names for names in _STAND_INS.values())
    return (is_role and name not in _MEASURES) or name.rpartition(" ")[2] in _IDENTIFIERS


def find_roles(header: Sequence[str], naming: Naming) -> dict[str, int]:
    """The index of each column by its name, and of each role that a column fills."""
    picks, listed = naming.picks, set(map(key, naming.listed))
    indices = {key(name): index for index, name in enumerate(header) if name}
    picked = {role: indices[key(name)] for role, name in picks.items() if key(name) in indices}
    free = {name: index for name, index in indices.items() if index not in picked.values()}
    stand_ins = {role: tuple(name for name in names if name not in listed) for role, names in _STAND_INS.items()}
    roles = {}
    for role, names in (*stand_ins.items(), *(ROLES | _EXPERIMENT_ROLES).items()):  # a proper name overrides a stand-in
        if best := next((name for name in names if name in free), None):
            roles[role] = free[best]
    if "lemma" in free and "form" in roles | picked:  # as in UniMorph, where the lemma is the stem
        roles.setdefault("stem", free["lemma"])
    if "stem" in picks:
        roles.pop("stem", None)
    return {name: index for name, index in indices.items() if name not in ROLES | _EXPERIMENT_ROLES} | roles | picked


def find_tag_columns(header: Sequence[str], naming: Naming) -> tuple[int, ...]:
    """Those that `--columns` picks and, unless it says `tags=none`, the usual ones that it gives no other role."""
    chosen = set(map(key, naming.tags))
    if _NO_TAGS not in chosen:
        chosen |= _TAG_COLUMNS - set(map(key, naming.picks.values()))
    return tuple(index for index, name in enumerate(header) if key(name) in chosen)


def find_option_columns(header: Sequence[str], naming: Naming) -> tuple[int, ...]:
    """The forms that a trial of a forced choice offered."""
    if chosen := set(map(key, naming.options)):
        return tuple(index for index, name in enumerate(header) if key(name) in chosen)
    return tuple(index for index, name in enumerate(header) if _OPTION.fullmatch(key(name)))
