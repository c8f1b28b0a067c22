"""Which item of an old list is which of a new one, and which have stayed in order."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

T = TypeVar("T")


def paired(old: Sequence[T], new: Sequence[T], *keys: Callable[[T], Hashable]) -> dict[int, int]:
    """Old indexes, mapped to new ones with the same key. Each key is tried on what the last left over.

    An empty key pairs with nothing.
    """
    pairs: dict[int, int] = {}
    for key in keys:
        taken = set(pairs.values())
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, item in enumerate(new):
            if index not in taken:
                waiting[key(item)].append(index)
        if not waiting:
            break
        for index, item in enumerate(old):
            if index not in pairs and (sought := key(item)) and waiting.get(sought):
                pairs[index] = waiting[sought].popleft()
    return dict(sorted(pairs.items()))


def longest_rise(numbers: Sequence[int]) -> set[int]:
    """The most numbers that are already in order: a longest increasing subsequence, by patience sorting."""
    tails: list[int] = []  # for each length, the least number that ends a rise of that length
    previous: dict[int, int | None] = {}
    for number in numbers:
        length = bisect_left(tails, number)
        previous[number] = tails[length - 1] if length else None
        tails[length : length + 1] = [number]
    rise = set()
    last = tails[-1] if tails else None
    while last is not None:
        rise.add(last)
        last = previous[last]
    return rise
