"""The teacher's files that go into a site. They will be public, so nothing goes in that she may not expect."""

import io
import os
import re
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from wugsmith.dsl.file_kinds import Kind, named_files
from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.confinement import lies_under
from wugsmith.tables.files import WORKBOOK_SUFFIXES, read_bytes
from wugsmith.workbench.web.folder import GRAMMAR_SUFFIX, TABLE_SUFFIXES, Folder
from wugsmith.workbench.web.site.packs import Files

_SAVED_IN = re.compile(rb"<\w+:absPath\b[^>]*/>")  # Excel's note of the folder that a workbook was saved in


def teachers_files(folder: Folder, first: str | None) -> Files:
    """One file with its table, or else all the folder's grammars and tables; and whatever those include."""
    names = folder.names() if first is None else _with_table(folder, first)
    for name in names:
        _check_public(folder, name, name)
    grammars = [name for name in names if name.lower().endswith(GRAMMAR_SUFFIX)]
    while grammars:
        grammar = grammars.pop()
        for kind, name in _parts(folder, grammar):
            if name not in names:
                names.append(name)
                if kind is Kind.GRAMMAR:
                    grammars.append(name)
    return {name: _content(folder.path(name)) for name in sorted(names)}


def _with_table(folder: Folder, name: str) -> list[str]:
    """A name that is no file's may be a bundled grammar's."""
    stem, suffix = os.path.splitext(name)
    if not os.path.isfile(folder.path(name)):
        if suffix:
            raise WugsmithError(f"there is no file {name}")
        return []
    if suffix.lower() != GRAMMAR_SUFFIX:
        return [name]
    tables = [stem + suffix for suffix in TABLE_SUFFIXES if os.path.isfile(os.path.join(folder.root, stem + suffix))]
    return [name, *tables[:1]]


def _parts(folder: Folder, grammar: str) -> list[tuple[Kind, str]]:
    """A grammar needn't be right, since mending it may be the exercise. What is not there may be bundled."""
    parts = []
    for kind, written in named_files(folder.path(grammar)):
        if os.path.isabs(written):
            raise WugsmithError(f"{grammar} names {written} by its full path", hint="Give its path from the grammar.")
        path = os.path.join(os.path.dirname(folder.path(grammar)), written)
        if os.path.isfile(path):
            _check_public(folder, folder.name(path), f"{written}, which {grammar} needs,")
            parts.append((kind, folder.name(path)))
    return parts


def _check_public(folder: Folder, name: str, called: str) -> None:
    path = os.path.join(folder.root, name)
    if not lies_under(path, folder.root) or name.startswith("../"):
        raise WugsmithError(f"{called} is outside the folder", hint="Copy it there, or export a folder that holds it.")
    steps = Path(name).parts + Path(folder.name(os.path.realpath(path))).parts
    if any(step.startswith(".") for step in steps):
        raise WugsmithError(f"{called} is a hidden file, so it can't go into a site", hint="Rename it.")


def _content(path: str) -> bytes:
    content = read_bytes(path)
    if not path.lower().endswith(WORKBOOK_SUFFIXES):
        return content
    try:
        return _without_saved_path(content)
    except BadZipFile:
        raise WugsmithError(f"{os.path.basename(path)} is not an xlsx workbook") from None


def _without_saved_path(workbook: bytes) -> bytes:
    copy = io.BytesIO()
    with ZipFile(io.BytesIO(workbook)) as original, ZipFile(copy, "w") as cleaned:
        for part in original.infolist():
            cleaned.writestr(part, _SAVED_IN.sub(b"", original.read(part)), ZIP_DEFLATED)
    return copy.getvalue()
