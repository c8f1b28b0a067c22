"""Replacing a file whole or not at all. Callers go through `dsl/saving.py`, which also guards grammars."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.files import FilePath, reason_for, split_sheet
from wugsmith.tables.tidy_exit import tidy_exit


@contextmanager
def replacing(path: FilePath, last_check: Callable[[], None]) -> Iterator[BinaryIO]:
    """A draft that takes the place of `path` if the block ends well and `last_check` raises nothing."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device can't be replaced
            with open(path, "wb") as file:
                yield file
            return
        target = os.path.realpath(path)
        with _draft_beside(target) as draft:
            with open(draft, "xb") as file:
                if os.path.exists(target):
                    os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
                yield file
                file.flush()
                os.fsync(file.fileno())
            last_check()
            os.replace(draft, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WugsmithError(f"can't write {path}: {reason_for(error)}", hint="The file is as it was.") from None


@contextmanager
def _draft_beside(target: str) -> Iterator[str]:
    """The name for a file that is gone after the block, even if the process is told to stop."""
    draft = os.path.join(os.path.dirname(target), f".wugsmith-{os.urandom(6).hex()}")
    with tidy_exit():
        try:
            yield draft
        finally:
            with suppress(OSError):
                os.remove(draft)


def check_writable(path: FilePath, inputs: Iterable[FilePath | None] = ()) -> None:
    """Refuse a path at which no file can be written, or that is one of `inputs`."""
    folder = os.path.dirname(path) or "."
    if not os.path.isdir(folder):
        raise WugsmithError(f"can't write {path}: there is no folder {folder}")
    if os.path.isdir(path):
        raise WugsmithError(f"can't write {path}: it is a folder")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise WugsmithError(f"can't write {path}: it is read-only")
    if os.path.isfile(path) and any(_reads(source, path) for source in inputs if source):
        raise WugsmithError(f"{path} is an input, so it can't be the output too", hint="Choose another name.")


def _reads(source: FilePath, path: FilePath) -> bool:
    """Whether reading `source` reads `path`. A CLDF metadata file stands for its table too."""
    source_file, _sheet = split_sheet(source)
    files = [source_file]
    if source_file.lower().endswith(".json"):
        from wugsmith.tables.cldf import form_table

        with suppress(WugsmithError, OSError):
            files.append(form_table(source_file).file)
    try:
        return any(os.path.samestat(_status(file), os.stat(path)) for file in files)
    except OSError:  # a bundled name is no path
        return False


def _status(file: str) -> os.stat_result:
    return os.fstat(0) if file == "-" else os.stat(file)
