"""A second desk, in a process of its own. The lint of a long grammar takes seconds, and results must not wait."""

import json
import sys
from contextlib import suppress
from subprocess import PIPE, Popen

from wugsmith.workbench.web.requests import Desk

_SLOW_FUNCTIONS = ("lint",)


def is_slow(request: str) -> bool:
    return json.loads(request).get("function") in _SLOW_FUNCTIONS


def module_command(module: str, folder: str) -> list[str]:
    """With -P, nothing is imported from the user's folder."""
    return [sys.executable, "-P", "-m", f"{__package__}.{module}", folder]


class Aside:
    """A request and its reply take a line each. The process ends when its input does, and so with this one."""

    def __init__(self, folder: str) -> None:
        self._command = module_command("aside", folder)
        self._process: Popen[str] | None = None

    def answer(self, request: str) -> str:
        if self._process is None or self._process.poll() is not None:
            self._process = Popen(self._command, stdin=PIPE, stdout=PIPE, encoding="ascii")
        assert self._process.stdin and self._process.stdout
        print(json.dumps(json.loads(request)), file=self._process.stdin, flush=True)
        return self._process.stdout.readline()


if __name__ == "__main__":
    desk = Desk(sys.argv[1])
    with suppress(KeyboardInterrupt, BrokenPipeError):
        for line in sys.stdin:
            print(desk.answer(line), flush=True)
