"""The site's folder `python`: Pyodide, and the files that `workbench/page/src/worker/start.ts` gives it."""

import io
import os
import re
import subprocess
import sys
import tarfile
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from wugsmith.workbench.web.site.downloads import PYTHON_VERSION
from wugsmith.workbench.web.site.packs import Files, packed, under

# Places in Pyodide's file system.
STANDARD_LIBRARY = f"/lib/python{PYTHON_VERSION}"
PACKAGES = f"{STANDARD_LIBRARY}/site-packages"
CACHE = "/home/pyodide/.cache"
FOLDER = "/grammars"

# Not every host knows that .mjs is a script.
_PYODIDE_FILES = {
    "pyodide.js": "pyodide.mjs",
    "pyodide.asm.js": "pyodide.asm.mjs",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide-lock.json": "pyodide-lock.json",
}
_UNUSED_IN_WHEELS = re.compile(r"/tests/|^numpy/(f2py|_core/include|_core/lib)/|\.(pyi|pyc|pxd|c)$|-linux-gnu\.so$")
_LICENCE = re.compile(r"\.dist-info/(licenses/|LICEN[CS]E)")
_UNUSED_OF_OURS = re.compile(r"^wugsmith/(cli|workbench/(lsp|web/site|assets/(page|worker)\.js))")
_PACKAGE = Path(str(files("wugsmith")))


def runtime_files(pyodide: Path, wheels: Sequence[Path], teachers: Files) -> Files:
    """The standard library is unpacked with the rest, since Python compiles a module in a zip twice."""
    with tarfile.open(pyodide) as archive:
        served = {name: _member(archive, original) for name, original in _PYODIDE_FILES.items()}
        standard = _unzipped(_member(archive, "python_stdlib.zip"))
    libraries = {
        path: content
        for wheel in wheels
        for path, content in _unzipped(wheel.read_bytes()).items()
        if not _UNUSED_IN_WHEELS.search(path)
    }
    licences = {path.replace(".dist-info", ""): text for path, text in libraries.items() if _LICENCE.search(path)}
    return {
        **served,
        "python_stdlib.zip": _empty_zip(),
        "libraries.pack": packed(under(STANDARD_LIBRARY, standard) | under(PACKAGES, libraries)),
        "wugsmith.pack": packed(under(PACKAGES, _own_files()) | under(CACHE, _cache(wheels)) | under(FOLDER, teachers)),
        "NOTICE.md": Path(__file__).with_name("NOTICE.md").read_bytes(),
        **under("licences", licences),
    }


def _member(archive: tarfile.TarFile, name: str) -> bytes:
    file = archive.extractfile(f"package/{name}")
    assert file, "the archive is pinned"
    return file.read()


def _unzipped(content: bytes) -> Files:
    with ZipFile(io.BytesIO(content)) as archive:
        return {member.filename: archive.read(member) for member in archive.infolist() if not member.is_dir()}


def _empty_zip() -> bytes:
    content = io.BytesIO()
    ZipFile(content, "w").close()
    return content.getvalue()


def _own_files() -> Files:
    found = {file.relative_to(_PACKAGE.parent).as_posix(): file for file in _package_files(_PACKAGE)}
    return {path: file.read_bytes() for path, file in found.items() if not _UNUSED_OF_OURS.match(path)}


def _package_files(folder: Path) -> Iterator[Path]:
    """In a checkout, a package may be a link, and may hold folders that are no part of it."""
    for entry in sorted(folder.glob("[!.]*")):
        if entry.is_file():
            yield entry
        elif entry.name == "templates" or (entry / "__init__.py").is_file():
            yield from _package_files(entry)


def _cache(wheels: Sequence[Path]) -> Files:
    """The parser's tables, made by the site's own version of Lark."""
    lark = [str(wheel) for wheel in wheels if wheel.name.startswith("lark-")]
    program = "from wugsmith.dsl.lark_tables import notation_parser; notation_parser()"
    with TemporaryDirectory() as cache:
        settings = {"XDG_CACHE_HOME": cache, "PYTHONPATH": os.pathsep.join([*lark, str(_PACKAGE.parent)])}
        subprocess.run([sys.executable, "-P", "-c", program], env=os.environ | settings, check=True)
        return {file.relative_to(cache).as_posix(): file.read_bytes() for file in Path(cache).glob("*/*")}
