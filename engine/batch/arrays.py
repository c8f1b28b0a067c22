"""The few array idioms that the engine is built on."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

Ints: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Mask: TypeAlias = np.ndarray[Any, np.dtype[np.bool_]]

_LONG_MASK = 10_000
_SPARSE = 10  # NumPy is slow to search a mask that is at most one part in so many true


def where(mask: Mask) -> Ints:
    """The true positions. A long mask that starts sparse is packed into bytes, and the zeros are passed over."""
    if len(mask) <= _LONG_MASK or np.count_nonzero(mask[:_LONG_MASK]) > _LONG_MASK // _SPARSE:
        return mask.nonzero()[0]
    packed = np.packbits(mask)
    used = (packed != 0).nonzero()[0]
    bits = np.unpackbits(packed.take(used)).view(bool).nonzero()[0]
    true: Ints = (used << 3).take(bits >> 3)
    true |= bits & 7
    return true


def any_of(values: Ints | Mask) -> bool:
    """As `values.any()`, which on a short array takes several times as long. A long cascade is all short arrays."""
    return bool(np.count_nonzero(values))


def offsets(lengths: Ints) -> Ints:
    """Where each run starts, when runs of these lengths are laid end to end."""
    starts: Ints = lengths.cumsum() - lengths
    return starts


def counts_before(mask: Mask) -> Ints:
    """How many are true before each position, and before the end."""
    return np.append(0, mask.cumsum())


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Every index of every run."""
    if not any_of(lengths > 1):
        return starts if np.count_nonzero(lengths) == len(lengths) else starts.take(where(lengths > 0))
    firsts = (starts - offsets(lengths)).repeat(lengths)
    indexes: Ints = firsts + np.arange(len(firsts))
    return indexes


def owners(lengths: Ints) -> Ints:
    """For each item of runs of these lengths, its run."""
    return np.arange(len(lengths)).repeat(lengths)


def ranks(lengths: Ints) -> Ints:
    """For each item of runs of these lengths, its place in its run."""
    return ranges(np.zeros_like(lengths), lengths)


def firsts(keys: Ints) -> Mask:
    """The first of each run of equal keys."""
    first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=first[1:])
    return first


def marked(size: int, indices: Ints) -> Mask:
    mask = np.zeros(size, bool)
    mask[indices] = True
    return mask


def within(size: int, starts: Ints, ends: Ints) -> Mask:
    """The positions inside some spans, which are in order and apart."""
    bounds = np.empty(2 * len(starts) + 2, np.intp)
    bounds[0], bounds[1:-1:2], bounds[2:-1:2], bounds[-1] = 0, starts, ends, size
    is_span = np.zeros(len(bounds) - 1, bool)
    is_span[1::2] = True
    return is_span.repeat(np.diff(bounds))


def following(mask: Mask, at: Ints) -> Ints:
    """The first true position after each of these. There must be one."""
    true = where(mask)
    return true.take(true.searchsorted(at, "right"))


def preceding(mask: Mask, at: Ints) -> Ints:
    """The last true position before each of these. There must be one."""
    true = where(mask)
    return true.take(true.searchsorted(at) - 1)


def lasts(keys: Ints) -> Mask:
    """The last of each run of equal keys."""
    return firsts(keys[::-1])[::-1]


def mixed(hashes: Ints) -> Ints:
    """Scrambled, so that a sum of them isn't linear in what they hash. The constants are SplitMix64's."""
    scrambled: Ints = (hashes ^ hashes >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
    return scrambled


def tabulate(function: Callable[..., int], *columns: Ints) -> Ints:
    """Map a function over columns of small natural numbers, calling it once for each distinct row."""
    if len(columns[0]) == 1:
        return np.array([function(*[int(column[0]) for column in columns])], np.intp)
    rows: list[tuple[int, ...]] = [()]
    keys = columns[0].astype(np.intp, copy=False)  # each row's number so far, below `size`
    present, size = np.zeros(1, np.intp), 1  # the numbers that occur, one for each of `rows`
    for index, column in enumerate(columns):
        width = int(column.max(initial=0)) + 1
        if index:
            keys = _spread(size, present, np.arange(len(rows))).take(keys) * width + column
        size = len(rows) * width
        present = where(marked(size, keys))
        rows = [(*rows[key // width], key % width) for key in present.tolist()]
    return _spread(size, present, np.array([function(*row) for row in rows], np.intp)).take(keys)


def _spread(size: int, indices: Ints, values: Ints) -> Ints:
    table = np.zeros(size, np.intp)
    table[indices] = values
    return table


def leftmost_longest(starts: Ints, ends: Ints) -> Ints:
    """Which spans to keep so that none overlap. They come sorted by start, and longest first."""
    first = where(firsts(starts))
    starts, ends = starts.take(first), ends.take(first)
    # A span that no earlier one reaches is kept. From each that precedes an overlap, hop to the next that is clear.
    kept = np.ones(len(first) + 1, bool)
    kept[1:-1] = starts[1:] >= np.maximum.accumulate(ends)[:-1]
    latest = where(kept[:-1] & ~kept[1:])
    while len(latest):
        latest = starts.searchsorted(np.maximum(ends.take(latest), starts.take(latest) + 1))
        latest = latest[~kept.take(latest)]
        kept[latest] = True
    return first[kept[:-1]]
