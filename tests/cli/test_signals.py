"""A process that is told to stop leaves the old file, no draft and no worker."""

import os
import signal
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="signals")
WUGSMITH = [sys.executable, "-m", "wugsmith"]
PATIENCE = 60  # seconds


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def start_writing(folder, prefix=()):
    """`apply`, with its draft begun and its input still open."""
    (folder / "out.tsv").write_text("old\n")
    command = [*prefix, *WUGSMITH, "apply", "polish", "-i", "-", "-o", "out.tsv"]
    process = subprocess.Popen(
        command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    process.stdin.write(b"stem\n" + b"lud\n" * 200_000)
    process.stdin.flush()
    wait_until(lambda: len(os.listdir(folder)) == 2)
    return process


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_the_old_file_stands_and_the_draft_is_gone(tmp_path, name):
    with start_writing(tmp_path) as process:
        process.send_signal(signal.Signals[name])
        assert process.wait(PATIENCE) == 128 + signal.Signals[name]
        assert process.stderr.read() == b""
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.tsv": "old\n"}


def test_under_nohup_the_work_goes_on(tmp_path):
    with start_writing(tmp_path, ["nohup"]) as process:
        process.send_signal(signal.SIGHUP)
        process.communicate(timeout=PATIENCE)
    assert process.returncode == 0 and (tmp_path / "out.tsv").read_text().count("lut") == 200_000


def test_a_program_that_uses_the_api_leaves_no_draft(tmp_path):
    program = """
import os, signal, wugsmith
wugsmith.write(wugsmith.read("a -> e"), "g.rules")
assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
os.fsync = lambda _: signal.raise_signal(signal.SIGTERM)
wugsmith.write(wugsmith.read("a -> i"), "g.rules", force=True)
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == 128 + signal.SIGTERM
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"g.rules": "a -> e\n"}


@pytest.mark.may_skip
@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="one core has no workers")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_no_worker_outlives_a_simulation(tmp_path, name):
    (tmp_path / "v.tsv").write_text("stem\tform\nstɪŋ\tstʌŋ\nkɪk\tkɪkt\n", encoding="utf-8")
    command = [*WUGSMITH, "simulate", "v.tsv", "--seeds", "5000", "--jobs", "2", "--plots", "none"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        wait_until(lambda: any(tmp_path.glob("simulation/runs/*.gz")))
        process.send_signal(signal.Signals[name])
        process.communicate(timeout=PATIENCE)  # it ends only when every child has closed the pipe
    if name == "SIGTERM":
        assert process.returncode == 128 + signal.SIGTERM and not list(tmp_path.rglob(".wugsmith-*"))
