"""`wugsmith test`."""

import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

import wugsmith
from wugsmith.cli.output import say
from wugsmith.dsl.locating import locate
from wugsmith.dsl.reader import read_leniently
from wugsmith.dsl.sources import source_files
from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.files import read_text
from wugsmith.tables.golden import golden_path
from wugsmith.tables.reader import read_table
from wugsmith.tables.table import Table

POLL_SECONDS = 0.2


def command(
    grammars: Annotated[
        list[str], typer.Argument(metavar="GRAMMAR...", help=".rules files, folders of them, or bundled names.")
    ],
    update: Annotated[bool, typer.Option("--update", help="Write the golden files from the present forms.")] = False,
    input: Annotated[
        str | None, typer.Option("--input", "-i", metavar="FILE", help="With --update: words to add to a golden file.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="List every changed form, not the first 40.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Run again whenever a file is saved, until Ctrl-C.")] = False,
) -> None:
    """Run each grammar's `test` lines, and compare its forms with those of the golden file beside it.

    \b
    Examples:
      wugsmith test past.rules
      wugsmith test past.rules --update -i wugs.txt
      wugsmith test --watch grammars/
    """
    if watch and (update or "-" in grammars):
        raise typer.BadParameter("it goes with neither --update nor standard input", param_hint="--watch")
    if input and not update:
        raise typer.BadParameter("words are added only with --update", param_hint="--input")
    words = read_table(input) if input else ()
    if watch:
        return _watch(grammars, every)
    raise typer.Exit(not _run(_unfolded(grammars), update, words, every))


def _unfolded(names: Iterable[str]) -> list[str]:
    """With each folder replaced by the grammars in it, unless it has none and a bundled grammar has its name."""
    grammars = []
    for name in names:
        inside = sorted(map(str, Path(name).rglob("*.rules"))) if os.path.isdir(name) else []
        grammars += inside or [name]
    return grammars


def _run(grammars: list[str], update: bool, words: Table | tuple[()], every: bool) -> bool:
    passed = True
    for grammar in grammars:
        try:
            verdict = wugsmith.run_tests(grammar, update=update, words=words)
        except WugsmithError as error:
            say(error)
            passed = False
            continue
        for failure in verdict.failures:
            say(failure)
        print(verdict.summary(None) if every else verdict.summary(), flush=True)
        if verdict.changes and not update:
            say("If the new forms are right, run again with --update.")
        passed &= bool(verdict)
    return passed


def _watch(names: list[str], every: bool) -> None:
    with suppress(KeyboardInterrupt):
        while True:
            grammars = _unfolded(names)
            files = [file for grammar in grammars for file in _files(grammar)]
            stamps = _stamps(files)
            if sys.stdout.isatty():
                print("\x1b[2J\x1b[H", end="")  # clear the screen
            _run(grammars, False, (), every)
            say("Watching for changes. Ctrl-C stops.")
            while _stamps(files) == stamps and _unfolded(names) == grammars:
                time.sleep(POLL_SECONDS)


def _files(grammar: str) -> list[str]:
    """The files that a grammar's tests depend on, as far as it can be read. Its folder shows a missing one arrive."""
    try:
        path = locate(grammar)
        parsed, errors = read_leniently(read_text(path), path)
    except WugsmithError:
        return [grammar]
    files = [path, golden_path(path), *source_files(parsed)]
    if errors:
        files += [os.path.dirname(path) or ".", *(error.place.file for error in errors if error.place)]
    return files


def _stamps(files: list[str]) -> dict[str, tuple[int, int]]:
    stamps = {}
    for file in files:
        with suppress(OSError):
            status = os.stat(file)
            stamps[file] = status.st_mtime_ns, status.st_size
    return stamps
