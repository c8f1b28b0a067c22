"""Limits on what may be read, for a grammar that came from a web page and could name any file."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from wugsmith.engine.errors import WugsmithError


class Confinement(NamedTuple):
    folders: Sequence[str]  # real paths
    held: Mapping[str, bytes]  # by name: what is read in place of a file, which need not exist


_current: ContextVar[Confinement | None] = ContextVar("confinement", default=None)


@contextmanager
def confined(confinement: Confinement) -> Iterator[None]:
    token = _current.set(confinement)
    try:
        yield
    finally:
        _current.reset(token)


def held_content(path: str) -> bytes | None:
    confinement = _current.get()
    return confinement.held.get(os.path.normpath(path)) if confinement else None


def check_readable(path: str) -> None:
    """Standard input is outside every folder."""
    confinement = _current.get()
    if confinement and (path == "-" or not any(lies_under(path, folder) for folder in confinement.folders)):
        raise outside(path)


def lies_under(path: str, folder: str) -> bool:
    """Whether a path leads, through any links, into a folder that is given by its real path."""
    return os.path.join(os.path.realpath(path), "").startswith(os.path.join(folder, ""))


def outside(path: str) -> WugsmithError:
    hint = "Copy it there, or start the workbench on a folder that holds both."
    return WugsmithError(f"{os.path.basename(path)} is outside the folder that was opened", hint=hint)
