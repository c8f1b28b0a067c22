"""What each rule does to the words. Rules go by their position in the grammar's schedule."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from wugsmith.engine.derivation import Engine
from wugsmith.engine.record import Record
from wugsmith.workbench.views.mentions import Word
from wugsmith.workbench.views.outputs import request

_BATCH = 5000  # words in one record, which holds each of them twice for every rule that applies


class Usage(NamedTuple):
    changed: dict[int, list[Word]]
    vacuous: set[int]  # the rules that apply to some word and leave it as it was


def records(
    engine: Engine, words: Iterable[Word], explained: Container[int] = ()
) -> Iterator[tuple[Sequence[Word], Record]]:
    remaining = iter(words)
    while batch := list(islice(remaining, _BATCH)):
        yield batch, engine.record(*request(batch), explained)


def usage(recorded: Iterable[tuple[Sequence[Word], Record]]) -> Usage:
    changed: dict[int, dict[Word, None]] = {}
    vacuous: set[int] = set()
    for words, record in recorded:
        events = record.events
        rows = record.readings.word.take(events.reading[events.changed])
        for position, row in zip(events.position[events.changed].tolist(), rows.tolist(), strict=True):
            changed.setdefault(position, {})[words[row]] = None
        vacuous.update(events.position[~events.changed].tolist())
    return Usage({position: list(own) for position, own in changed.items()}, vacuous)
