"""Large inputs on two cores. NumPy lets go of the interpreter's lock while it works, so threads are enough."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

if TYPE_CHECKING:
    from concurrent.futures import Future

Batch = TypeVar("Batch")
Result = TypeVar("Result")
WORKERS = min(os.cpu_count() or 1, 2)  # more would mostly wait for the lock
HAS_THREADS = sys.platform != "emscripten"  # Python in a browser can start none
_LARGE_BLOCK = 30_000_000  # bytes, just under the 32 MiB up to which glibc's malloc adapts to what is freed


class _Worker(Generic[Batch, Result]):
    """A thread, and the function that only it calls."""

    def __init__(self, function: Callable[[Batch], Result]) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._function, self._thread = function, ThreadPoolExecutor(1)

    def submit(self, batch: Batch) -> "Future[Result]":
        return self._thread.submit(self._function, batch)

    def stop(self) -> None:
        self._thread.shutdown(cancel_futures=True)


def pipelined(
    function: Callable[[Batch], Result],
    new_function: Callable[[], Callable[[Batch], Result]],
    batches: Iterable[Batch | None],
    is_large: Callable[[Batch], bool],
) -> Iterator[Result]:
    """Each batch's result, in order. A small batch goes to `function` and is answered before the next is asked for.

    So is every batch before a None, which is a pause in the input.
    `new_function` makes the like of `function` for one more thread to call.
    """
    workers: list[_Worker[Batch, Result]] = []
    waiting: deque[Future[Result]] = deque()
    coming, turns = iter(batches), cycle(range(WORKERS))
    try:
        while True:
            try:
                batch = next(coming)
            except StopIteration:
                break
            except Exception:  # what was read before a fault in the input still comes out
                yield from _results(waiting)
                raise
            if batch is None:
                yield from _results(waiting)
            elif HAS_THREADS and is_large(batch):
                workers = workers or _started(new_function)
                waiting.append(workers[next(turns)].submit(batch))
                yield from _results(waiting, leaving=WORKERS)
            else:
                yield from _results(waiting)
                yield function(batch)
        yield from _results(waiting)
    finally:
        for worker in workers:
            worker.stop()


def _started(new_function: Callable[[], Callable[[Batch], Result]]) -> list[_Worker[Batch, Result]]:
    np.empty(_LARGE_BLOCK, np.uint8)  # having freed this, malloc keeps our arrays' pages for reuse
    return [_Worker(new_function()) for _ in range(WORKERS)]


def _results(waiting: "deque[Future[Result]]", leaving: int = 0) -> Iterator[Result]:
    while len(waiting) > leaving:
        yield waiting.popleft().result()
