"""The folder that was opened: the only place where the page's files are listed, read and saved."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from wugsmith.dsl.locating import BUNDLED
from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.confinement import Confinement, confined, lies_under, outside
from wugsmith.tables.files import read_bytes, read_saved

GRAMMAR_SUFFIX = ".rules"
TABLE_SUFFIXES = (".tsv", ".csv", ".txt", ".xlsx")
MOST_LISTED = 1_000  # files
DEEPEST = 3  # levels of folders that are listed


@dataclass(frozen=True)
class Folder:
    """A file's name is its path from here, with forward slashes."""

    root: str  # a real path

    def path(self, name: str) -> str:
        path = os.path.normpath(os.path.join(self.root, name))
        if not lies_under(path, self.root):
            raise outside(name)
        return path

    def name(self, path: str) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def without_root(self, message: str) -> str:
        return message.replace(os.path.join(self.root, ""), "")

    def confining(self, held: Mapping[str, bytes]) -> AbstractContextManager[None]:
        """In the block, nothing is read but this folder, the library and what is `held`."""
        return confined(Confinement((self.root, BUNDLED), held))

    def names(self) -> list[str]:
        """The grammars and tables."""
        return list(islice(self._walk(), MOST_LISTED))

    def _walk(self) -> Iterator[str]:
        for folder, inner, files in os.walk(self.root):
            is_deepest = len(Path(folder).relative_to(self.root).parts) >= DEEPEST
            inner[:] = [] if is_deepest else sorted(name for name in inner if not name.startswith("."))
            for file in sorted(files):
                path = os.path.join(folder, file)
                is_ours = file.lower().endswith((GRAMMAR_SUFFIX, *TABLE_SUFFIXES)) and not file.startswith(".")
                if is_ours and os.path.isfile(path) and lies_under(path, self.root):
                    yield self.name(path)

    def version(self, name: str) -> str | None:
        """What tells a file's content from any other, or None if there is no such file."""
        path = self.path(name)
        return version_of(read_bytes(path)) if os.path.isfile(path) else None

    def save(self, name: str, text: str, version: str | None) -> str:
        """Write a grammar over the given version of its file, or as a new file if none. Gives the new version."""
        from wugsmith.dsl.saving import write_new, write_whole

        path = self.path(name)
        if not os.path.realpath(path).lower().endswith(GRAMMAR_SUFFIX):
            raise WugsmithError(f"{name} is not a name for a grammar", hint=f"End it in {GRAMMAR_SUFFIX}.")
        if version is None:
            write_new(path, text)
            return version_of(text.encode())
        saved = read_saved(path)
        if version_of(saved.content) != version:
            raise WugsmithError(f"{name} was changed by another program, so it is left alone")
        content = saved.encoded(text)
        write_whole(path, content, was=saved.content)
        return version_of(content)


def version_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
