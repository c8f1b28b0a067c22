"""Where a class, a rule, a mark, a lemma or a cell is declared and used, and renaming it."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from glob import escape, glob
from typing import NamedTuple

from lsprotocol import types

from wugsmith.dsl.locating import BUNDLED
from wugsmith.dsl.tokens import Token, tokens
from wugsmith.engine.errors import WugsmithError
from wugsmith.workbench.document import Document
from wugsmith.workbench.text import as_read

# The kinds of token that name one thing, and how it may be spelt. A rule's name is also its mark.
_SORTS = {"rule": "mark", "mark": "mark", "class": "class", "lemma": "lemma", "cell": "cell"}
_SPELLING = {
    "mark": (r"""[^\W_][^\s:%@/\[\]{}(),=|#+'"]*""", "letters, digits and hyphens"),
    "class": (r"[^\W\d_]+", "letters alone"),
    "lemma": (r"""[^\s,=%@/\[\]'"‘“][^\s,=%@/\[\]]*""", "no spaces, commas, slashes or brackets"),
    "cell": (r"""[^\s,=%@/\[\]|'"‘“]+""", "no spaces, commas, slashes or brackets"),
}


class Use(NamedTuple):
    document: Document
    line: int
    token: Token

    @property
    def location(self) -> types.Location:
        return types.Location(self.document.uri, self.document.range(self.line, self.token.start, self.token.end))


def name_at(document: Document, position: types.Position) -> Use | None:
    line, column = document.cursor(position)
    return next(
        (Use(document, line, token) for token in document.tokens_at(line, column) if token.kind in _SORTS), None
    )


def definitions(document: Document, position: types.Position) -> list[types.Location]:
    if included := document.includes.get(document.cursor(position)[0]):
        return [types.Location(included.uri, included.range(0, 0, 0))]
    name = name_at(document, position)
    found = uses(name) if name else []
    declared = [use for use in found if use.token.declares]
    return [use.location for use in declared or [use for use in found[:1] if use.token.kind == "cell"]]


def uses(name: Use) -> list[Use]:
    """Every use of a name in its file, in the files beside it that include it, and in all that these include."""
    return list(_uses(_relatives(name.document), _SORTS[name.token.kind], name.token.name))


def rename(name: Use, new: str) -> types.WorkspaceEdit:
    """The edits, unless they would change what the grammar means."""
    new = as_read(new)
    sort, old, relatives = _SORTS[name.token.kind], name.token.name, _relatives(name.document)
    if not re.fullmatch(_SPELLING[sort][0], new):
        raise WugsmithError(f"{new} can't name a {sort}: use {_SPELLING[sort][1]}")
    if sort == "class" and {old, new} & {"C", "V"}:
        raise WugsmithError("C and V are built in, and keep their names")
    if new != old and (taken := next(iter(_uses(relatives, sort, new)), None)):
        raise WugsmithError(
            f"{new} is already in use, on line {taken.line + 1} of {os.path.basename(taken.document.path)}"
        )
    changes: dict[str, list[types.TextEdit]] = {}
    for use in _uses(relatives, sort, old):
        if use.document is not name.document and os.path.dirname(use.document.path) == BUNDLED:
            raise WugsmithError(f"{old} belongs to the bundled grammar {os.path.basename(use.document.path)}")
        line = use.document.lines[use.line]
        renamed = as_read(line[: use.token.start] + new + line[use.token.end :])
        if sort == "class" and Token("class", use.token.start, new) not in (
            token._replace(declares=False) for token in tokens(renamed, (*name.document.classes, new))
        ):
            raise WugsmithError(f"{new} would not be read as a class on line {use.line + 1}: start it with a capital")
        changes.setdefault(use.document.uri, []).append(types.TextEdit(use.location.range, new))
    return types.WorkspaceEdit(changes=changes)


def _relatives(document: Document) -> list[Document]:
    relatives = {member.file: member for member in document.family}
    for path in sorted(glob(os.path.join(escape(os.path.dirname(document.path)), "*.rules"))):
        with suppress(WugsmithError):
            family = document.open(path).family
            if any(member.file == document.file for member in family):
                relatives |= {member.file: member for member in family if member.file not in relatives}
    return list(relatives.values())


def _uses(documents: list[Document], sort: str, name: str) -> Iterable[Use]:
    known = [one for document in documents for one in document.classes]
    if sort == "class":
        known.append(name)  # so that letters which a new name would capture are found
    classes = tuple(dict.fromkeys(known))
    for document in documents:
        for number, line in enumerate(document.lines):
            for token in tokens(line, classes) if name in line else ():
                if _SORTS.get(token.kind) == sort and token.name == name:
                    yield Use(document, number, token)
