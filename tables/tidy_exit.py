"""Stopping in good order on `kill`, or when the terminal closes."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

# Looked up by name, since Windows has no SIGHUP.
_STOPPING = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
_SHELL_OFFSET = 128  # a shell reports an end by a signal as this plus its number


@contextmanager
def tidy_exit() -> Iterator[None]:
    """In the block, a signal that would end the process at once raises SystemExit, so that `finally` clauses run.

    A signal that is ignored, as under `nohup`, or that the caller handles, is left as it is.
    """
    on_main_thread = threading.current_thread() is threading.main_thread()  # no other may set a handler
    taken = [number for number in _STOPPING if on_main_thread and signal.getsignal(number) == signal.SIG_DFL]
    stopping = False

    def stop(number: int, frame: FrameType | None) -> None:
        nonlocal stopping
        if not stopping:  # a second signal must not cut the tidying short
            stopping = True
            raise SystemExit(_SHELL_OFFSET + number)

    try:
        for number in taken:
            signal.signal(number, stop)
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
