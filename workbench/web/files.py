"""Opening and saving: the folder's files, the library's, and one that is dropped on the page."""

import os
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass

from wugsmith.dsl.locating import BUNDLED, locate
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import InventoryDeclaration
from wugsmith.tables.columns import Naming
from wugsmith.tables.confinement import lies_under
from wugsmith.tables.files import WORKBOOK_SUFFIXES, read_saved, read_text
from wugsmith.tables.reader import OTHER_SHEETS, bundled_table, read_sheet
from wugsmith.tables.results import Results
from wugsmith.tables.rows import cell_at
from wugsmith.tables.writer import table_text
from wugsmith.workbench.web.drafts import Draft
from wugsmith.workbench.web.folder import GRAMMAR_SUFFIX, TABLE_SUFFIXES, version_of

LARGEST_BESIDE = 500_000  # bytes


@dataclass(frozen=True)
class Listing:
    files: list[str]
    library: dict[str, str]  # what each shows, by name


@dataclass(frozen=True)
class Opened:
    """A table has no grammar, and only a grammar in the folder has a version."""

    name: str
    grammar: str | None = None
    words: str = ""
    version: str | None = None


def listing(draft: Draft) -> Listing:
    from wugsmith.dsl.library import catalogue

    return Listing(draft.folder.names(), {str(name): str(about) for name, about in catalogue().rows})


def open_file(draft: Draft, name: str) -> Opened:
    """A grammar comes with the table of the same name beside it."""
    path = draft.folder.path(name)
    if not _is_grammar(name):
        return Opened(name, words=_as_typed(path))
    saved = read_saved(path)
    return Opened(name, saved.text, _words_beside(path), version_of(saved.content))


def open_bundled(draft: Draft, name: str) -> Opened:
    path = bundled_table(name) or locate(name, BUNDLED)
    return _copy_of(os.path.basename(path), path)


def open_dropped(draft: Draft, name: str, base64: str) -> Opened:
    with draft.folder.confining({name: b64decode(base64)}):
        return _copy_of(name, name)


def version(draft: Draft, name: str) -> str | None:
    return draft.folder.version(name)


def included_versions(draft: Draft) -> list[str | None]:
    """Of the folder's files that the grammar reads: those that it includes, and a feature table."""
    _, *included = draft.document.family
    paths = [member.path for member in included]
    for line in draft.document.grammar.every(InventoryDeclaration):
        if line.table is not None and line.place:
            paths.append(os.path.join(os.path.dirname(line.place.file), line.name))
    return [draft.folder.version(path) for path in paths if lies_under(path, draft.folder.root)]


def save(draft: Draft, version: str | None) -> str:
    return draft.folder.save(draft.name, draft.grammar, version)


def _is_grammar(name: str) -> bool:
    return name.lower().endswith(GRAMMAR_SUFFIX)


def _words_beside(grammar: str) -> str:
    """Nobody asked for this table, so one that is large or unreadable is passed over."""
    for suffix in TABLE_SUFFIXES:
        table = os.path.splitext(grammar)[0] + suffix
        if os.path.isfile(table) and os.path.getsize(table) <= LARGEST_BESIDE:
            with suppress(WugsmithError):
                return _as_typed(table)
    return ""


def _copy_of(name: str, path: str) -> Opened:
    return Opened(name, read_text(path)) if _is_grammar(name) else Opened(name, words=_as_typed(path))


def _as_typed(path: str) -> str:
    """A table as text to edit. A workbook's cells are divided by tabs."""
    if not path.lower().endswith((*WORKBOOK_SUFFIXES, *OTHER_SHEETS)):
        return read_text(path)
    rows = [cells for _, cells in read_sheet(path, Naming.of(None), None).rows]
    width = max(map(len, rows), default=0)
    top, *rest = [[cell_at(cells, index) for index in range(width)] for cells in rows or [[]]]
    return "".join(table_text([Results(top, rest)], "tsv"))
