"""A function that answers batches in turn, on another thread or in a forked process."""

import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO, Generic, NoReturn, TypeVar

from wugsmith.engine.errors import WugsmithError

Batch = TypeVar("Batch")
Result = TypeVar("Result")
_PIPE_BYTES = 1 << 20  # the most that Linux lets a pipe hold
_LONG_TEXT = 10_000  # characters
_WIDE = "utf-16-le", "surrogatepass"


def can_fork() -> bool:
    """A fork is safe only in a process with one thread, and only Linux tells."""
    threads = "/proc/self/task"
    return sys.platform == "linux" and os.path.isdir(threads) and len(os.listdir(threads)) == 1


class Threaded(Generic[Batch, Result]):
    """NumPy lets go of the interpreter's lock while it works, but must then wait to have it back."""

    def __init__(self, new_function: Callable[[], Callable[[Batch], Result]]) -> None:
        from concurrent.futures import Future, ThreadPoolExecutor

        self._function, self._thread = new_function(), ThreadPoolExecutor(1)
        self._futures: deque[Future[Result]] = deque()

    def submit(self, batch: Batch) -> None:
        self._futures.append(self._thread.submit(self._function, batch))

    def result(self) -> Result:
        return self._futures.popleft().result()

    def stop(self) -> None:
        self._thread.shutdown(cancel_futures=True)


class Forked(Generic[Batch, Result]):
    """It ends with its pipe, and so with this process. `multiprocessing` would cost half of what it gains."""

    def __init__(self, new_function: Callable[[], Callable[[Batch], Result]]) -> None:
        (batches, self._batches), (self._replies, replies) = _pipe(), _pipe()
        self._received: deque[Result | Exception] = deque()
        self._is_busy = False
        self._process = os.fork()
        if not self._process:
            self._serve(new_function, batches, replies)
        batches.close()
        replies.close()

    def submit(self, batch: Batch) -> None:
        """The last reply is taken first, or each side could wait for the other to read."""
        self._receive()
        with suppress(BrokenPipeError):  # the lack of a reply will tell
            _send(self._batches, batch)
        self._is_busy = True

    def result(self) -> Result:
        if not self._received:
            self._receive()
        if isinstance(reply := self._received.popleft(), Exception):
            raise reply
        return reply

    def stop(self) -> None:
        with suppress(OSError), self._batches, self._replies:
            os.kill(self._process, signal.SIGKILL)
            os.waitpid(self._process, 0)

    def _receive(self) -> None:
        if self._is_busy:
            self._is_busy = False
            try:
                self._received.append(_Unpickler(self._replies).load())
            except (EOFError, pickle.UnpicklingError):
                self._received.append(WugsmithError("a worker was killed", hint="It may have run out of memory."))

    def _serve(
        self, new_function: Callable[[], Callable[[Batch], Result]], batches: BinaryIO, replies: BinaryIO
    ) -> NoReturn:
        try:
            self._batches.close()
            self._replies.close()
            function = new_function()
            while True:
                batch = _Unpickler(batches).load()
                try:
                    _send(replies, function(batch))
                except Exception as error:
                    _send(replies, error)
        finally:
            os._exit(0)  # the buffers and the drafts that it inherited are not its own to finish


class _Pickler(pickle.Pickler):
    """A long text goes in UTF-16, which is several times as quick to write and to read as pickle's UTF-8."""

    def persistent_id(self, value: object) -> bytes | None:
        return value.encode(*_WIDE) if type(value) is str and len(value) > _LONG_TEXT else None


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, data: bytes) -> str:
        return data.decode(*_WIDE)


def _send(pipe: BinaryIO, value: object) -> None:
    _Pickler(pipe, pickle.HIGHEST_PROTOCOL).dump(value)
    pipe.flush()


def _pipe() -> tuple[BinaryIO, BinaryIO]:
    reading, writing = os.pipe()
    widen(writing)
    return open(reading, "rb"), open(writing, "wb")


def widen(pipe: int) -> None:
    """A pipe's usual 64 KiB would keep its sender waiting. Only Linux can do this, and only to a pipe."""
    with suppress(ImportError, OSError):
        from fcntl import F_SETPIPE_SZ, fcntl

        fcntl(pipe, F_SETPIPE_SZ, _PIPE_BYTES)
