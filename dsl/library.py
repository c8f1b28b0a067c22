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
from wugsmith.tables.results import Results

LIBRARY = Path(BUNDLED)
VERBS, NOTICE = "english-verbs", "english-verbs-NOTICE.md"


def bundled() -> Results:
    """The name of each bundled grammar and table, and what it shows."""
    about = {VERBS: "A table of English verbs, with their pasts and frequencies, to learn from."}
    for golden in LIBRARY.glob("*.golden"):  # a file that is only there to be included has none
        with golden.with_suffix(".rules").open(encoding="utf-8") as file:
            about[golden.stem] = file.readline().strip("% \n")
    return Results(("name", "about"), sorted(about.items()))


def copy_bundled(name: str, path: FilePath = ".", *, force: bool = False) -> list[str]:
    """Copy a bundled grammar to a file or into a folder, with its golden file and all that it needs.

    Gives the files' paths. Unless `force` is given, nothing is written if one of them exists and differs.
    """
    name, names = name.removesuffix(".rules").removesuffix(".tsv"), bundled()["name"]
    if name not in names:
        hint = did_you_mean(name, names, "`wugsmith grammars` lists them.")
        raise WugsmithError(f"there is no bundled grammar {name}", hint=hint)
    source = LIBRARY / f"{name}.{'tsv' if name == VERBS else 'rules'}"
    folder = os.path.isdir(path) or os.fspath(path).endswith(("/", os.sep))
    target = Path(path, source.name) if folder else Path(path)
    copies = {target: source.read_bytes()}
    if name != VERBS:
        copies[Path(f"{str(target).removesuffix('.rules')}.golden")] = source.with_suffix(".golden").read_bytes()
    needs = [Path(file) for file in source_files(load_grammar(source)) if Path(file) != source] if name != VERBS else []
    if name == VERBS or NOTICE.encode() in copies[target]:
        needs.append(LIBRARY / NOTICE)
    for file in needs:
        if target.with_name(file.name) == target:
            raise WugsmithError(f"{name} needs a file {file.name} beside it", hint="Give the copy another name.")
        copies[target.with_name(file.name)] = file.read_bytes()
    for copy, content in copies.items():
        same = os.path.isfile(copy) and read_bytes(copy) == content
        check_output(copy, kind=kind_of_content(content), force=force or same)
    for copy, content in copies.items():
        write_whole(copy, content)
    return list(map(str, copies))
