"""Whole processes, under a full disk, an interrupt, a closed pipe and poor terminals."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="signals and limits")
WUGSMITH = [sys.executable, "-m", "wugsmith"]
# Each command that writes a file, and the file.
WRITERS = {
    "fmt": (["fmt", "g.rules"], "g.rules"),
    "learn": (["learn", "v.tsv", "--learner", "dunbar-basic", "--force", "-o", "old.rules"], "old.rules"),
    "test": (["test", "g.rules", "--update"], "g.golden"),
    "report": (["report", "g.rules", "-o", "old.html"], "old.html"),
    "tsv": (["apply", "g.rules", "-i", "v.tsv", "-o", "old.tsv"], "old.tsv"),
    "xlsx": (["apply", "g.rules", "-i", "v.tsv", "-o", "old.xlsx"], "old.xlsx"),
}


@pytest.fixture
def folder(cli):
    """The files of an empty folder, by name."""
    Path("g.rules").write_text("ɪ->ʌ/_ŋ\nlexicon\nsting /stɪŋ/\nfling /flɪŋ/\n", encoding="utf-8")
    Path("v.tsv").write_text("stem\tform\nstɪŋ\tstʌŋ\n", encoding="utf-8")
    assert cli("test", "g.rules", "--update").code == 0
    Path("g.rules").write_text(Path("g.rules").read_text(encoding="utf-8") + "ring /rɪŋ/\n", encoding="utf-8")
    for _, name in WRITERS.values():
        if not Path(name).exists():
            Path(name).write_text("old\n")
    return lambda: {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("arguments, name", WRITERS.values(), ids=WRITERS)
def test_a_full_disk_leaves_the_old_file(cli, folder, arguments, name):
    import resource

    before, limits = folder(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))  # a write fails after ten bytes
    try:
        run = cli(*arguments)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert run.code == 1 and f"can't write {name}" in run.err
    assert folder() == before
    assert cli(*arguments).code == 0 and folder()[name] != before[name]


@pytest.mark.parametrize("arguments, name", WRITERS.values(), ids=WRITERS)
def test_an_interrupt_leaves_the_old_file(cli, folder, monkeypatch, arguments, name):
    before = folder()
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGINT))  # all is written, but not in place
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert cli(*arguments).code == 130
    finally:
        signal.signal(signal.SIGINT, handler)
    assert folder() == before


READERS = ["apply g.rules -i v.tsv", "wug g.rules -i v.tsv", "eval g.rules v.tsv", "learn v.tsv --from g.rules --force"]


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize("name", ["g.rules", "v.tsv"])
def test_no_output_overwrites_an_input(cli, folder, command, name):
    before, run = folder(), cli(*command.split(), "-o", name)
    assert run.code == 1 and ("is an input" in run.err or "is a grammar" in run.err)
    assert folder() == before


@pytest.mark.parametrize("format", [[], ["--format", "tsv"]], ids=["words", "table"])
def test_a_closed_pipe_ends_quietly(folder, format):
    Path("w.txt").write_text("stɪŋ\n" * 100_000, encoding="utf-8")
    command = [*WUGSMITH, "apply", "g.rules", "-i", "w.txt", *format]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    "setting",
    [{"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, {"PYTHONIOENCODING": "cp1252"}],
    ids=["C locale", "Windows code page"],
)
def test_ipa_is_read_and_printed_as_utf8_anywhere(folder, setting):
    command = [*WUGSMITH, "apply", "g.rules", "sɪŋ".encode(), "ʃ'".encode()]
    run = subprocess.run(command, env=os.environ | setting, capture_output=True, encoding="utf-8")
    assert run.stdout == "sʌŋ\n\n"
    assert "ʃ'" in run.stderr and "Did you mean ˈ" in run.stderr
