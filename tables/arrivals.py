"""A file's bytes as they arrive: in large blocks while they pour in, and at once when they are typed."""

import io
import time
from collections.abc import Iterator
from contextlib import suppress

from wugsmith.engine.workers import widen

_BURST = 4096  # bytes at once, which suggest that more will follow
_PATIENCE = 0.02  # seconds that the rest of a block is then waited for


def arrivals(file: io.BufferedReader, size: int) -> Iterator[bytes | None]:
    """Blocks of at most this size, and None before any read that may have to wait."""
    if not file.seekable():
        widen(file.fileno())
    while block := file.read1(size):
        deadline = time.monotonic() + (_PATIENCE if len(block) >= _BURST else 0)
        while (is_ready := _is_ready(file, deadline)) and len(block) < size:
            if not (more := file.read1(size - len(block))):
                yield block
                return  # a terminal tells of its end only once
            block += more
        yield block
        if not is_ready:
            yield None


def _is_ready(file: io.BufferedReader, deadline: float) -> bool:
    if file.seekable():
        return True
    from select import select

    with suppress(OSError, ValueError):  # Windows can't tell
        return any(select([file], [], [], max(deadline - time.monotonic(), 0)))
    return False
