"""The workbench as a static site, which runs wugsmith in the browser and asks no other host for anything."""

import os
import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.notes import Tell
from wugsmith.tables.files import reason_for
from wugsmith.workbench.web.folder import Folder
from wugsmith.workbench.web.shell import ASSETS, page_html
from wugsmith.workbench.web.site.destination import check_replaceable, write_files, write_site
from wugsmith.workbench.web.site.downloads import pyodide_archive, wheels
from wugsmith.workbench.web.site.packs import Files, under
from wugsmith.workbench.web.site.runtime import runtime_files
from wugsmith.workbench.web.site.teaching import teachers_files

MEGABYTE = 1_000_000
_SERVED = (".css", ".js", ".md", ".woff2")


def export_site(directory: str, folder: str | None, first: str | None, tell: Tell) -> None:
    """The site opens on `first`, a file in `folder`. With no `first`, it has all the folder's grammars and tables."""
    try:
        check_replaceable(directory)
        teachers = {} if folder is None else teachers_files(Folder(os.path.realpath(folder)), first)
        site = {
            "index.html": _index(teachers, first),
            **under("assets", _assets()),
            **under("python", runtime_files(pyodide_archive(tell), wheels(tell), teachers)),
        }
        write_site(directory, site)
    except OSError as error:
        cause = f"can't export to {directory}: {reason_for(error)}"
        raise WugsmithError(f"{cause}: {error.filename}" if error.filename else cause) from None
    megabytes = sum(map(len, site.values())) / MEGABYTE
    trial = shlex.join(["python", "-m", "http.server", "-d", directory])
    tell(f"Wrote {directory} ({megabytes:.0f} MB). Put it on any web host, or try it with `{trial}`.")
    tell(
        f"Its visitors can read these files of yours: {', '.join(teachers)}" if teachers else "It has no file of yours."
    )


def _index(teachers: Files, first: str | None) -> bytes:
    """It is drawn from copies, so it can show nothing that the site lacks."""
    with TemporaryDirectory() as folder:
        write_files(Path(folder), teachers)
        return page_html(folder, first, in_browser=True).encode()


def _assets() -> Files:
    return {file.name: file.read_bytes() for file in sorted(Path(ASSETS).iterdir()) if file.suffix in _SERVED}
