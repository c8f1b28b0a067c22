"""The export, with small local files in place of the registries."""

import gzip
import hashlib
import io
import json
import os
import re
import tarfile
from base64 import b64encode
from pathlib import Path
from zipfile import ZipFile

import pytest

from wugsmith import WugsmithError
from wugsmith.workbench.web.site import downloads, export_site, runtime

RULE = "a -> e / _ i\n"
PYODIDE = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm pyodide-lock.json python_stdlib.zip".split()
OWN_FILES = runtime._own_files


def zipped(files):
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def tree(folder):
    return {file.as_posix(): file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def unpacked(pack, folder):
    content = io.BytesIO(gzip.decompress(Path("site/python", pack).read_bytes()))
    files = {path: content.read(size) for path, size in json.loads(content.readline()).items()}
    return {path.removeprefix(folder): file for path, file in files.items() if path.startswith(folder)}


def export(folder=None, first=None, to="site"):
    notes = []
    export_site(to, folder, first, notes.append)
    return notes


def published():
    return unpacked("wugsmith.pack", "/grammars/")


@pytest.fixture
def registries(tmp_path, monkeypatch, hosting):
    """Settings that lead only to a folder of wheels and a registry on loopback, for a user with no npm."""
    monkeypatch.chdir(tmp_path)
    write({f"package/{name}": zipped({"os.py": ""}) for name in PYODIDE})
    tarball = Path(f"npm/pyodide/-/pyodide-{downloads.PYODIDE_VERSION}.tgz")
    tarball.parent.mkdir(parents=True)
    with tarfile.open(tarball, "w:gz") as archive:
        archive.add("package")
    wheel = zipped(
        {
            "tiny/__init__.py": "",
            "tiny/tests/test_it.py": "",
            "tiny-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n",
            "tiny-1.dist-info/WHEEL": "Wheel-Version: 1.0\n",
            "tiny-1.dist-info/licenses/LICENSE": "Free.",
        }
    )
    pin = f"tiny==1 --hash=sha256:{hashlib.sha256(wheel).hexdigest()}\n"
    write({"wheels/tiny-1-py3-none-any.whl": wheel, "wheels.txt": pin})
    monkeypatch.setattr(downloads, "WHEELS", tmp_path / "wheels.txt")
    monkeypatch.setattr(downloads, "PYODIDE_SHA512", b64encode(hashlib.sha512(tarball.read_bytes()).digest()))
    monkeypatch.setattr(runtime, "_own_files", dict)  # these two are slow, and a real site's tests need them
    monkeypatch.setattr(runtime, "_cache", lambda wheels: {})
    for name in [name for name in os.environ if name.lower().startswith("npm_config_")]:
        monkeypatch.delenv(name)
    settings = {"HOME": ".", "PATH": "none", "XDG_CACHE_HOME": "cache", "PIP_FIND_LINKS": "wheels"}
    for name, path in settings.items():
        monkeypatch.setenv(name, str(tmp_path / path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with hosting(tmp_path / "npm") as address:
        write({".npmrc": f"fund=false\nregistry = {address}\n"})
        yield tarball, address


@pytest.fixture
def cached(registries):
    """The wheel is in the cache already, since pip is slow to start."""
    wheel = Path("wheels/tiny-1-py3-none-any.whl").read_bytes()
    write({downloads.Pin("tiny-1", "sha256", hashlib.sha256(wheel).digest()).cached: wheel})
    return registries


def test_downloads_are_made_once_and_keep_their_licences(registries):
    assert export()[:2] == ["Downloading Pyodide.", "Downloading Python's libraries."]
    assert Path("site/python/licences/tiny-1/licenses/LICENSE").read_text() == "Free."
    assert list(unpacked("libraries.pack", f"{runtime.PACKAGES}/tiny/")) == ["__init__.py"]
    assert published() == {}
    first = tree("site")
    assert export()[0].startswith("Wrote site")
    assert tree("site") == first


def test_a_damaged_cache_is_filled_again(cached):
    downloads.pyodide_archive(print).write_bytes(b"damaged")
    assert export()[0] == "Downloading Pyodide."


def test_a_wrong_hash_is_refused(cached):
    cached[0].write_bytes(b"something else")
    with pytest.raises(WugsmithError, match="pyodide-.* has the wrong hash"):
        export()
    assert not Path("site").exists()


def test_a_wheel_with_a_wrong_hash_is_refused(registries):
    write({"wheels/tiny-1-py3-none-any.whl": zipped({})})
    with pytest.raises(WugsmithError, match="(?s)pip could not download.*Expected sha256"):
        export()


def test_a_failed_download_names_the_registry_that_was_set(cached, monkeypatch):
    monkeypatch.setenv("NPM_CONFIG_REGISTRY", f"{cached[1]}empty")
    with pytest.raises(WugsmithError, match=f"can't download {cached[1]}empty/pyodide.*404"):
        export()


def test_with_neither_npm_nor_a_registry_the_error_says_what_to_set(cached):
    Path(".npmrc").unlink()
    with pytest.raises(WugsmithError, match="NPM_CONFIG_REGISTRY"):
        export()


def test_pyodide_is_the_one_that_the_worker_is_checked_against():
    lock = json.loads((Path(__file__).parents[3] / "workbench/page/package-lock.json").read_text())
    pyodide = lock["packages"]["node_modules/pyodide"]
    assert pyodide["version"] == downloads.PYODIDE_VERSION
    assert pyodide["integrity"] == f"sha512-{downloads.PYODIDE_SHA512}"


def test_the_package_goes_in_without_what_a_browser_has_no_use_for():
    paths = OWN_FILES()
    assert {"wugsmith/dsl/notation.lark", "wugsmith/workbench/web/templates/page.html"} <= set(paths)
    assert [path for path in paths if re.search("pycache|node_modules|/cli/|vscode", path)] == []


def test_a_file_goes_in_with_what_it_needs(cached, tmp_path):
    grammar = 'include "parts/b.rules"\ninclude "polish"\na mistake to mend\n'
    write({"my/a.rules": grammar, "my/a.txt": "pai\n", "my/parts/b.rules": 'include "c.inc"\n', "my/parts/c.inc": RULE})
    write({"my/answers.rules": RULE, "my/marks.csv": "name,mark\n"})
    assert export("my", "a.rules")[-1].endswith(": a.rules, a.txt, parts/b.rules, parts/c.inc")
    assert list(published()) == ["a.rules", "a.txt", "parts/b.rules", "parts/c.inc"]
    assert str(tmp_path) not in Path("site/index.html").read_text(encoding="utf-8")


def test_a_folder_gives_only_its_own_grammars_and_tables(cached):
    write({f"my/{name}": RULE for name in ["a.rules", "b/c.tsv", ".d.rules", ".git/e.txt", "f.docx"]})
    write({"private.txt": "private"})
    Path("my/link.txt").symlink_to("../private.txt")
    export("my")
    export("my", to="my/site")
    export("my")
    assert list(published()) == ["a.rules", "b/c.tsv"]


def test_a_workbook_loses_the_path_that_it_was_saved_at(cached):
    write({"my/a.xlsx": zipped({"xl/workbook.xml": '<w><x15ac:absPath url="C:/Users/me/"/></w>'})})
    export("my")
    assert ZipFile(io.BytesIO(published()["a.xlsx"])).read("xl/workbook.xml") == b"<w></w>"


@pytest.mark.parametrize(
    ("included", "cause"),
    [("../b.rules", "outside the folder"), (".b.rules", "hidden file"), ("{}/my/b.rules", "by its full path")],
)
def test_a_grammar_that_needs_a_private_file_is_refused(cached, tmp_path, included, cause):
    write({"my/a.rules": f'include "{included.format(tmp_path)}"\n'})
    write(dict.fromkeys(["b.rules", "my/.b.rules", "my/b.rules"], RULE))
    with pytest.raises(WugsmithError, match=cause):
        export("my", "a.rules")


def test_a_missing_file_is_refused(cached):
    with pytest.raises(WugsmithError, match="there is no file a.rules"):
        export(".", "a.rules")


@pytest.mark.parametrize("exported", [False, True])
@pytest.mark.parametrize("name", ["index.html", "assets/mine.css", ".git/HEAD", "wugsmith-site.json"])
def test_a_folder_with_other_things_is_left_alone(cached, exported, name):
    if exported:
        export()
    write({f"site/{name}": "mine"})
    before = tree("site")
    with pytest.raises(WugsmithError, match="not as an export wrote it"):
        export()
    assert tree("site") == before


def test_an_export_that_fails_leaves_the_last_one(cached, monkeypatch):
    export()
    write({"my/a.rules": RULE})
    before, rename = tree("."), Path.rename

    def failing(path, target):
        if path.name == "new":
            raise OSError(28, "No space left on device")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(WugsmithError, match="can't export to site: no space left"):
        export("my")
    assert tree(".") == before
