"""Pyodide and the wheels: pinned by hash, fetched through the user's package settings, and cached."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from base64 import b64decode
from collections.abc import Callable, Sequence
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.request import urlopen

from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.notes import Tell
from wugsmith.tables.cache_folder import cache_folder

# These two are as in workbench/page/package-lock.json.
PYODIDE_VERSION = "314.0.8"
PYODIDE_SHA512 = "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
PYTHON_VERSION = "3.14"  # Pyodide's
PLATFORMS = ("pyemscripten_2026_0_wasm32", "manylinux2014_x86_64")
WHEELS = Path(__file__).with_name("wheels.txt")
PATIENCE = 60  # seconds for which a registry may say nothing
_QUOTED_LINES = 4  # of a failed program's errors: the rest is a stack trace


class DownloadError(WugsmithError):
    """Something could not be had at all."""


class Pin(NamedTuple):
    name: str
    algorithm: str
    digest: bytes

    @property
    def cached(self) -> Path:
        return Path(cache_folder(), "downloads", f"{self.name}-{self.digest.hex()[:16]}")

    def fits(self, file: Path) -> bool:
        return file.is_file() and hashlib.new(self.algorithm, file.read_bytes()).digest() == self.digest


def pyodide_archive(tell: Tell) -> Path:
    """npm's package, a gzipped tar."""
    pin = Pin(f"pyodide-{PYODIDE_VERSION}", "sha512", b64decode(PYODIDE_SHA512))
    return _obtained("Pyodide", [pin], _download_pyodide, tell)[0]


def wheels(tell: Tell) -> list[Path]:
    lines = re.findall(r"^(\S+)==(\S+) --hash=sha256:(\w+)$", WHEELS.read_text(encoding="utf-8"), re.MULTILINE)
    pins = [Pin(f"{name}-{version}", "sha256", bytes.fromhex(digest)) for name, version, digest in lines]
    return _obtained("Python's libraries", pins, _download_wheels, tell)


def _obtained(what: str, pins: Sequence[Pin], download: Callable[[Path], None], tell: Tell) -> list[Path]:
    """Only a file with the right hash enters the cache, or leaves it."""
    if missing := [pin for pin in pins if not pin.fits(pin.cached)]:
        tell(f"Downloading {what}.")
        cache = missing[0].cached.parent
        cache.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache) as scratch:
            download(Path(scratch))
            for pin in missing:
                _only_fitting(pin, Path(scratch)).replace(pin.cached)
    return [pin.cached for pin in pins]


def _only_fitting(pin: Pin, folder: Path) -> Path:
    for file in folder.iterdir():
        if pin.fits(file):
            return file
    hint = "It was damaged on its way, or the registry has another file by that name."
    raise WugsmithError(f"the download of {pin.name} has the wrong hash, so it is not used", hint=hint)


def _download_wheels(folder: Path) -> None:
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-input", "--retries=1", "--no-deps"]
    target = [f"--python-version={PYTHON_VERSION}", *(f"--platform={platform}" for platform in PLATFORMS)]
    pinned = ["--only-binary=:all:", "--require-hashes", f"--requirement={WHEELS}"]
    _run("pip", [*pip, *target, *pinned, f"--dest={folder}"])


def _download_pyodide(folder: Path) -> None:
    """npm knows all its settings, such as passwords and proxies. Without it, only the registry's is read."""
    if npm := shutil.which("npm"):
        options = ["--ignore-scripts", "--loglevel=error", "--fetch-retries=1"]  # or it tries for over a minute
        _run("npm", [npm, "pack", f"pyodide@{PYODIDE_VERSION}", *options, f"--pack-destination={folder}"])
        return
    address = f"{_npm_registry().rstrip('/')}/pyodide/-/pyodide-{PYODIDE_VERSION}.tgz"
    try:
        with urlopen(address, timeout=PATIENCE) as response:
            (folder / "pyodide.tgz").write_bytes(response.read())
    except (OSError, HTTPException, ValueError) as error:
        hint = "Check the connection, or name another registry in NPM_CONFIG_REGISTRY."
        raise DownloadError(f"can't download {address}: {error}", hint=hint) from None


def _npm_registry() -> str:
    settings = {name.lower(): value for name, value in os.environ.items()}
    if registry := settings.get("npm_config_registry"):
        return registry
    npmrc = Path(settings.get("npm_config_userconfig") or Path.home() / ".npmrc")
    text = npmrc.read_text(encoding="utf-8", errors="replace") if npmrc.is_file() else ""
    registries: list[str] = re.findall(r"""^\s*registry\s*=\s*["']?([^\s"']+)""", text, re.MULTILINE)
    if not registries:
        hint = "Set NPM_CONFIG_REGISTRY to the address of npm's registry or a mirror of it, or else install npm."
        raise DownloadError("can't download Pyodide: it is an npm package, and no registry is set", hint=hint)
    return registries[-1]


def _run(program: str, command: Sequence[str]) -> None:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if done.returncode:
        errors = done.stderr.strip().splitlines()[:_QUOTED_LINES]
        hint = "\n  ".join([f"Check the connection, and {program}'s settings. It said:", *errors])
        raise DownloadError(f"{program} could not download what the site needs", hint=hint)
