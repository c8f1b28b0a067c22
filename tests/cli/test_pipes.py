"""`apply -i -` as a co-process."""

import os
import subprocess
import sys
import threading

import pytest

from wugsmith.tables.arrivals import arrivals

GIVING_UP = 60  # seconds, after which a process that hasn't answered is ended


@pytest.mark.parametrize("last_round", [1, 200_000], ids=["words", "enough for two threads"])
def test_each_round_is_answered_while_the_input_stays_open(tmp_path, last_round):
    (tmp_path / "g.rules").write_text("a -> e\n")
    command = [sys.executable, "-m", "wugsmith", "apply", "g.rules", "-i", "-"]
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    with subprocess.Popen(command, cwd=tmp_path, env=buffered, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        watchdog = threading.Timer(GIVING_UP, child.kill)
        watchdog.start()
        try:
            for words in (b"a\n", b"pata\n", b"taka\n" * last_round):
                threading.Thread(target=os.write, args=(child.stdin.fileno(), words)).start()
                assert child.stdout.read(len(words)) == words.replace(b"a", b"e")
        finally:
            watchdog.cancel()
    assert child.returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="there a pipe can't be asked whether it has more")
def test_a_pause_comes_only_when_the_pipe_is_empty():
    outlet, inlet = os.pipe()
    os.write(inlet, b"pata\n" * 5)
    with open(outlet, "rb") as pipe:
        blocks = arrivals(pipe, 10)
        assert [next(blocks) for _ in range(4)] == [b"pata\npata\n", b"pata\npata\n", b"pata\n", None]
        os.write(inlet, b"ka")
        os.close(inlet)
        assert list(blocks) == [b"ka"]
