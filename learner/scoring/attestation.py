"""The words that count as evidence: each entry's forms in the cells in which it was seen, and no others."""

from collections.abc import Sequence
from typing import NamedTuple

from wugsmith.engine.analysis.case_runs import Run, batches
from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.analysis.transcription import entry_stems, pronouncing
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Entry
from wugsmith.engine.tags import tags, tags_of_stem
from wugsmith.learner.common.corpus import Word


class RealWord(NamedTuple):
    lemma: str
    stem: Word  # or the form in the cell that a wug is given in
    form: Word
    tags: frozenset[str]
    share: float  # of the word's tokens; under 1 if it has another form too


def is_seen(entry: Entry, cell: str | None) -> bool:
    return entry.seen is None or cell is None or tags(cell) in map(tags, entry.seen)


def real_words(engine: Engine, cell: str | None, given_in: str | None = None) -> list[RealWord]:
    """The forms that are attested in a cell: the commonest first, and then the shortest.

    With `given_in`, a word must be attested in that cell too, and its form there stands for its stem.
    """
    entries = engine.grammar.entries
    seen = [number for number, entry in enumerate(entries) if is_seen(entry, cell) and is_seen(entry, given_in)]
    seen.sort(key=lambda number: _precedence(entries[number]))
    forms = _forms(engine, seen, cell)
    if given_in:
        stems = {number: variants[0] for number, variants in _forms(engine, seen, given_in).items()}
    else:
        stems = dict(zip(seen, entry_stems(engine, [entries[number] for number in seen]), strict=True))
    tokens: dict[tuple[str, Word, tuple[str, ...]], dict[Word, float]] = {}
    for number in seen:
        entry = entries[number]
        doublets = tokens.setdefault((entry.lemma, stems[number], entry.tags), {})
        for form in forms[number]:
            doublets[form] = doublets.get(form, 0) + (entry.frequency or 1) / len(forms[number])
    return [
        RealWord(lemma, stem, form, tags_of_stem(own_tags), count / sum(doublets.values()))
        for (lemma, stem, own_tags), doublets in tokens.items()
        for form, count in doublets.items()
    ]


def _precedence(entry: Entry) -> tuple[float, int, str]:
    return -(entry.frequency or 0), len(entry.stem), entry.lemma


def _forms(engine: Engine, numbers: Sequence[int], cell: str | None) -> dict[int, list[Word]]:
    """The forms of the entries with these numbers. A doublet is derived apart from its twin."""
    engine = pronouncing(engine)
    entries = map(engine.grammar.entries.__getitem__, numbers)
    words = dict.fromkeys((entry.stem, entry.lemma) for entry in entries)
    forms: dict[int, list[Word]] = {}
    for batch in batches([Case(stem, lemma, cell) for stem, lemma in words]):
        run = Run(engine, batch)
        for case, fault in run.faults.items():
            cause = f"the entry {batch[case].lemma} can't vouch for a wug: {fault.cause}"
            raise WugsmithError(cause, fault.place, fault.hint)
        owners = run.readings.entry.take(run.reading).tolist()
        for number, form in zip(owners, engine.split(engine.spell(run.words)), strict=True):
            forms.setdefault(number, []).append(form)
    return forms
