"""The folder that a site is written to. It replaces only an earlier export, as that was written."""

import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import mkdtemp

from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.confinement import lies_under
from wugsmith.tables.tidy_exit import tidy_exit
from wugsmith.workbench.web.folder import version_of
from wugsmith.workbench.web.site.packs import Files

MANIFEST = "wugsmith-site.json"  # the version of each file that was written
_LITTER = (".DS_Store", "Thumbs.db")  # what file managers leave wherever they look


def check_replaceable(directory: str) -> None:
    target = Path(os.path.realpath(directory))
    if not target.parent.is_dir():
        raise WugsmithError(f"can't write {directory}: there is no folder {target.parent}")
    if not target.exists():
        return
    if not target.is_dir():
        raise WugsmithError(f"can't write a site to {directory}: it is a file")
    if stranger := next(_strangers(target), None):
        cause = f"{directory} holds {stranger}, which is not as an export wrote it"
        raise WugsmithError(cause, hint="Name a new or empty folder. Nothing was changed.")
    if lies_under(os.getcwd(), str(target)):
        raise WugsmithError(f"can't replace {directory} from inside it", hint="Run the command from another folder.")


def write_site(directory: str, site: Files) -> None:
    """Whole or not at all: it is written beside its place, and then moved in."""
    target = Path(os.path.realpath(directory))
    manifest = json.dumps({path: version_of(content) for path, content in site.items()}, indent=1)
    with tidy_exit():
        scratch = Path(mkdtemp(prefix=".wugsmith-", dir=target.parent))
        new, old = scratch / "new", scratch / "old"
        try:
            write_files(new, {**site, MANIFEST: manifest.encode()})
            check_replaceable(directory)
            if target.exists():
                shutil.copymode(target, new)
                target.rename(old)
            new.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
            shutil.rmtree(scratch)


def write_files(folder: Path, files: Files) -> None:
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def _strangers(target: Path) -> Iterator[str]:
    """What was added or changed since the export, or everything if there was none."""
    versions = _versions(target)
    folders = {folder.as_posix() for path in versions for folder in Path(path).parents}
    for entry in target.rglob("*"):
        path = entry.relative_to(target).as_posix()
        if entry.is_symlink():
            is_ours = False
        elif entry.is_dir():
            is_ours = path in folders
        elif path == MANIFEST:
            is_ours = bool(versions)
        else:
            is_ours = entry.name in _LITTER or (path in versions and versions[path] == version_of(entry.read_bytes()))
        if not is_ours:
            yield path


def _versions(target: Path) -> dict[str, str]:
    try:
        versions = json.loads((target / MANIFEST).read_bytes())
    except (OSError, ValueError):
        return {}
    return versions if isinstance(versions, dict) else {}
