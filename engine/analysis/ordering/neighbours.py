"""The phrase around a word at each of its changes, since a phrasal rule's sites depend on it."""

from typing import NamedTuple

import numpy as np

from wugsmith.engine.analysis.case_runs import RecordedRun
from wugsmith.engine.analysis.transcription import transcribed
from wugsmith.engine.batch.arrays import Ints, Mask
from wugsmith.engine.batch.styles import INNER_CYCLE
from wugsmith.engine.batch.words import Words
from wugsmith.engine.record import Events


class Surrounded(NamedTuple):
    """Some words, each in a phrase of its own. All but `own` have a row for each word of those phrases."""

    words: Words
    reading: Ints
    opens: Mask
    own: Ints  # the rows of the words themselves


class _Neighbour(NamedTuple):
    reading: int
    form: int  # a row of the pool


class Neighbours:
    """Of a neighbour's readings and variants, only the latest to change counts."""

    def __init__(self, run: RecordedRun, events: Events) -> None:
        readings = run.readings
        inputs = transcribed(run.engine, readings, run.record.cells)
        self._pool = Words.concatenate([inputs, events.after])
        case = readings.word.tolist()
        place = readings.phrasing.place.tolist() if readings.phrasing else [0] * len(case)
        now: dict[int, dict[int, _Neighbour]] = {}  # each case's words, by their place
        for reading in range(len(case)):
            now.setdefault(case[reading], {}).setdefault(place[reading], _Neighbour(reading, reading))
        self._phrases: list[list[_Neighbour]] = []  # for each event
        self._places = [place[reading] for reading in events.reading.tolist()]
        for event, reading in enumerate(events.reading.tolist()):
            phrase, changed = now[case[reading]], _Neighbour(reading, len(case) + event)
            self._phrases.append(list({**phrase, place[reading]: changed}.values()))
            if not events.after.style[event] & INNER_CYCLE:
                phrase[place[reading]] = changed

    def around(self, words: Words, events: Ints) -> Surrounded:
        """Each word in the place of the one that an event changed."""
        rows: list[_Neighbour] = []
        first, own = [], []
        for index, event in enumerate(events.tolist()):
            first.append(len(rows))
            own.append(len(rows) + self._places[event])
            rows += self._phrases[event]
            rows[own[-1]] = rows[own[-1]]._replace(form=len(self._pool) + index)
        reading, form = np.array(rows).T
        opens = np.isin(np.arange(len(rows)), first)
        return Surrounded(Words.concatenate([self._pool, words]).take(form), reading, opens, np.array(own))
