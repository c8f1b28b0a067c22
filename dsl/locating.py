"""The file that a grammar's name stands for: the user's own, or a bundled one."""

import os

from wugsmith import grammars
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.tables.files import FilePath

BUNDLED = os.path.realpath(os.path.dirname(grammars.__file__))


def locate(name: FilePath, folder: str = "") -> str:
    """The path of a grammar: the file of that name, or else the bundled grammar."""
    path = os.path.join(folder, name)
    bundled = os.path.join(BUNDLED, os.fspath(name).removesuffix(".rules") + ".rules")
    if name == "-" or os.path.isfile(path) or os.path.dirname(name):
        return path
    if os.path.isfile(bundled) and (folder or not os.fspath(name).endswith(".rules")):
        return bundled
    if not os.path.exists(path):
        library = [file.removesuffix(".rules") for file in os.listdir(BUNDLED) if file.endswith(".rules")]
        near = [*library, *os.listdir(folder or ".")]
        hint = did_you_mean(os.fspath(name), near, "`wugsmith grammars` lists the bundled ones.")
        raise WugsmithError(f"there is no file or bundled grammar {name}", hint=hint)
    return path
