"""Large inputs on two cores."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import cycle
from typing import TypeAlias

import numpy as np

from wugsmith.engine.workers import Batch, Forked, Result, Threaded, can_fork

Worker: TypeAlias = Threaded[Batch, Result] | Forked[Batch, Result]
WORKERS = min(os.cpu_count() or 1, 2)  # more would mostly wait for their input
HAS_THREADS = sys.platform != "emscripten"  # Python in a browser can start none
_LARGE_BLOCK = 30_000_000  # bytes, just under the 32 MiB up to which glibc's malloc adapts to what is freed


def pipelined(
    function: Callable[[Batch], Result],
    new_function: Callable[[], Callable[[Batch], Result]],
    batches: Iterable[Batch | None],
    is_large: Callable[[Batch], bool],
    shares_memory: bool = False,
) -> Iterator[Result]:
    """Each batch's result, in order. A small batch goes to `function` and is answered before the next is asked for.

    So is every batch before a None, which is a pause in the input.
    `new_function` makes the like of `function` for one more worker to call. With `shares_memory`, that is a thread.
    """
    workers: list[Worker[Batch, Result]] = []
    busy: deque[Worker[Batch, Result]] = deque()
    coming, turns = iter(batches), cycle(range(WORKERS))
    try:
        while True:
            try:
                batch = next(coming)
            except StopIteration:
                break
            except Exception:  # what was read before a fault in the input still comes out
                yield from _results(busy)
                raise
            if batch is None:
                yield from _results(busy)
            elif HAS_THREADS and is_large(batch):
                workers = workers or _started(new_function, shares_memory)
                worker = workers[next(turns)]
                worker.submit(batch)
                busy.append(worker)
                yield from _results(busy, leaving=WORKERS)
            else:
                yield from _results(busy)
                yield function(batch)
        yield from _results(busy)
    finally:
        for worker in workers:
            worker.stop()


def _started(new_function: Callable[[], Callable[[Batch], Result]], shares_memory: bool) -> list[Worker[Batch, Result]]:
    np.empty(_LARGE_BLOCK, np.uint8)  # having freed this, malloc keeps our arrays' pages for reuse
    if can_fork() and not shares_memory:
        with suppress(OSError):  # the system may allow no more processes
            return [Forked(new_function) for _ in range(WORKERS)]
    return [Threaded(new_function) for _ in range(WORKERS)]


def _results(busy: deque[Worker[Batch, Result]], leaving: int = 0) -> Iterator[Result]:
    while len(busy) > leaving:
        yield busy.popleft().result()
