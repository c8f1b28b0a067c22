import os
import signal
import subprocess
import sys

import pytest

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.workers import Forked, Threaded

forks = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def shout(text):
    if text == "bad":
        raise WugsmithError("a bad batch")
    if text == "fatal":
        os.kill(os.getpid(), signal.SIGKILL)
    return text.upper()


@pytest.mark.parametrize("kind", [Threaded, pytest.param(Forked, marks=forks)])
def test_results_and_errors_come_in_order(kind):
    worker, long = kind(lambda: shout), "ʃa𐌰\udcff\n" * 500_000
    for batch in (long, "bad", long, "b"):
        worker.submit(batch)
    assert worker.result() == long.upper()
    with pytest.raises(WugsmithError, match="a bad batch"):
        worker.result()
    assert [worker.result(), worker.result()] == [long.upper(), "B"]
    worker.stop()


@forks
def test_a_killed_worker_is_an_error():
    worker = Forked(lambda: shout)
    worker.submit("fatal")
    worker.submit("a")
    with pytest.raises(WugsmithError, match="a worker was killed"):
        worker.result()
    worker.stop()


def test_a_long_list_keeps_its_order_and_the_lines_of_its_faults(tmp_path):
    (tmp_path / "g.rules").write_text("a -> ə / t _\n", encoding="utf-8")
    words = [f"{'ptk'[line % 3]}a{'m' * (line % 7)}" for line in range(400_000)]
    words[300_000] = "t☃"
    (tmp_path / "words.txt").write_text("\n".join(words), encoding="utf-8")
    command = [sys.executable, "-m", "wugsmith", "apply", "g.rules", "-i", "words.txt"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    words[300_000] = ""
    assert done.stdout == "\n".join([*words, ""]).replace("ta", "tə")
    assert done.stderr.startswith("words.txt:300001:2: unknown symbol ☃")
