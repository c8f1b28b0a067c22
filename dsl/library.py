"""The bundled grammars: listing them, and copying one out to edit."""

import os
from pathlib import Path

from wugsmith.dsl.file_kinds import kind_of_content
from wugsmith.dsl.locating import BUNDLED
from wugsmith.dsl.reader import load_grammar
from wugsmith.dsl.saving import check_output, write_whole
from wugsmith.dsl.sources import source_files
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.tables.files import FilePath, read_bytes
from wugsmith.tables.golden import golden_path
from wugsmith.tables.results import Results

LIBRARY = Path(BUNDLED)
VERBS, NOTICE = "english-verbs", "english-verbs-NOTICE.md"


def catalogue() -> Results:
    """The name of each bundled grammar and table, and what it shows."""
    about = {VERBS: "A table of English verbs, with their pasts and frequencies, to learn from."}
    for golden in LIBRARY.glob("*.golden"):  # a file that is only there to be included has none
        with golden.with_suffix(".rules").open(encoding="utf-8") as file:
            about[golden.stem] = file.readline().strip("% \n")
    return Results(("name", "about"), sorted(about.items()))


def copy_out(name: str, path: FilePath, force: bool) -> list[str]:
    """Write the copies, or none of them if one would replace something else. Gives their paths."""
    name = name.removesuffix(".rules").removesuffix(".tsv")
    names = catalogue()["name"]
    if name not in names:
        hint = did_you_mean(name, names, "`wugsmith grammars` lists them.")
        raise WugsmithError(f"there is no bundled grammar {name}", hint=hint)
    copies = _copies(name, path)
    for copy, content in copies.items():
        same = os.path.isfile(copy) and read_bytes(copy) == content
        check_output(copy, kind=kind_of_content(content), force=force or same)
    for copy, content in copies.items():
        write_whole(copy, content)
    return list(map(str, copies))


def _copies(name: str, path: FilePath) -> dict[Path, bytes]:
    """Each file to write, and its content."""
    source = LIBRARY / f"{name}.{'tsv' if name == VERBS else 'rules'}"
    is_folder = os.path.isdir(path) or os.fspath(path).endswith(("/", os.sep))
    target = Path(path, source.name) if is_folder else Path(path)
    copies = {target: source.read_bytes()}
    needed = []
    if name != VERBS:
        copies[Path(golden_path(str(target)))] = source.with_suffix(".golden").read_bytes()
        needed = [Path(file) for file in source_files(load_grammar(source)) if Path(file) != source]
    if name == VERBS or NOTICE.encode() in copies[target]:
        needed.append(LIBRARY / NOTICE)
    for file in needed:
        if target.with_name(file.name) == target:
            raise WugsmithError(f"{name} needs a file {file.name} beside it", hint="Give the copy another name.")
        copies[target.with_name(file.name)] = file.read_bytes()
    return copies
