"""The stages of a history, and where each word enters it."""

from collections.abc import Sequence

import numpy as np

from wugsmith.engine.batch.arrays import Ints, where
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.lexicon import NO_ENTRY, Lexicon, Readings

BEGINNING = -1  # in place of a stage's number: the top of the grammar


def check_stage(grammar: Grammar, name: str) -> None:
    if name in grammar.stages:
        return
    listing = f"The stages are {', '.join(grammar.stages)}."
    otherwise = listing if grammar.stages else f'Add the line `stage "{name}"` where its changes are complete.'
    raise WugsmithError(f"the grammar has no stage {name}", hint=did_you_mean(name, grammar.stages, otherwise))


def stage_number(grammar: Grammar, name: str | None) -> int:
    return BEGINNING if name is None else list(grammar.stages).index(name)


def check_span(grammar: Grammar, since: str | None, until: str | None) -> None:
    for name in (since, until):
        if name is not None:
            check_stage(grammar, name)
    if until is not None and stage_number(grammar, until) < stage_number(grammar, since):
        raise WugsmithError(f"{until} is earlier than {since}", hint="Rules run only forwards: swap the two.")


def entry_stages(grammar: Grammar) -> Ints:
    """The number of the stage at which each entry comes in, and last that for a word with no entry."""
    return np.array([*(stage_number(grammar, entry.stage) for entry in grammar.entries), BEGINNING])


def entries_behind(lexicon: Lexicon, readings: Readings, lemmas: Sequence[str | None] | None) -> Ints:
    """Each reading's entry. A word that is typed with marks has none, but with a lemma it is still that word."""
    entries = readings.entry.copy()
    if not lemmas:
        return entries
    named = {row: lexicon.named(lemmas[readings.word[row]] or "") for row in where(entries == NO_ENTRY).tolist()}
    rows = [row for row, own in named.items() if own]
    homophones = lexicon.homophones(readings.words.take(np.array(rows, np.intp))) if rows else {}
    for index, row in enumerate(rows):
        with_its_stem = (number for number in named[row] if lexicon.entries[number] in homophones.get(index, ()))
        entries[row] = next(with_its_stem, named[row][0])
    return entries


def entering(own: Ints, since: int, word: Ints, lemmas: Sequence[str | None] | None) -> Ints:
    """Each reading's stage. A typed word is a form of `since`, but a lemma's stem is a form of its entry's `own`."""
    is_named = np.array([bool(lemma) for lemma in lemmas]).take(word) if lemmas else False
    return np.where(is_named, own, np.maximum(own, since))
