"""Python's collector of cycles, kept from searching a large grammar again and again while it is being built."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

NEW_OBJECTS = 300_000  # between two searches. A thousand rules at work are nearly so many, and they all stay


@contextmanager
def seldom_collected() -> Iterator[None]:
    """Raise the collector's threshold for a while. It is left alone if it is that high already, or is turned off."""
    threshold, *_ = gc.get_threshold()
    if not 0 < threshold < NEW_OBJECTS:  # so of several calls at once, only the first puts it back
        yield
        return
    gc.set_threshold(NEW_OBJECTS)
    try:
        yield
    finally:
        gc.set_threshold(threshold)
