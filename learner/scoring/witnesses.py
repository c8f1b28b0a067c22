"""The real words that speak for a rule, and against it."""

from collections.abc import Iterable, Sequence

import numpy as np

from wugsmith.engine.batch.arrays import Mask, marked, where
from wugsmith.engine.cascade import Turn
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Rule
from wugsmith.learner.common.examples import read_examples
from wugsmith.learner.scoring.candidates import Candidate
from wugsmith.learner.scoring.markings import morphology

SHOWN = 6


def few(words: Iterable[str]) -> tuple[str, ...]:
    """The first few, and how many more there are."""
    names = tuple(dict.fromkeys(words))
    return names if len(names) <= SHOWN + 1 else (*names[:SHOWN], f"{len(names) - SHOWN:,} more")


def call_witnesses(engine: Engine, cell: str | None, candidates: Sequence[Candidate]) -> None:
    """Give each candidate the entries that undergo its rules, and those that meet its rarest rule and escape it."""
    grammar = engine.grammar
    morphological = set(map(id, morphology(grammar)))
    asked: dict[tuple[int, ...], list[Candidate]] = {}
    for candidate in candidates:
        if key := tuple(id(rule) for rule in candidate.rules if id(rule) in morphological or rule.mark):
            asked.setdefault(key, []).append(candidate)
    lemmas, undergo, escape = _histories(engine, cell, {rule for key in asked for rule in key})
    for key, alike in asked.items():
        rarest = min(key, key=lambda rule: undergo[rule].sum())
        groups = (np.logical_and.reduce([undergo[rule] for rule in key]), escape[rarest])
        support, exceptions = (few(lemmas[row] for row in where(group).tolist()) for group in groups)
        for candidate in alike:
            candidate.support, candidate.exceptions = _recorded(candidate.rules) or (support, exceptions)


def _recorded(rules: Sequence[Rule]) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """The words that a learner wrote beside a rule of a `@best` block."""
    for rule in rules:
        if rule.hits and rule.confidence is not None and rule.comment:
            support, exceptions = read_examples(rule.comment)
            return tuple(support), tuple(exceptions)
    return None


def _histories(engine: Engine, cell: str | None, rules: set[int]) -> tuple[list[str], dict[int, Mask], dict[int, Mask]]:
    """The lexicon, commonest first, and for each rule (by its id) the entries that undergo it and that escape it."""
    entries = sorted(engine.grammar.entries, key=lambda entry: -(entry.frequency or 0))
    stems = {entry.lemma: entry.stem for entry in entries}
    lemmas, cells = list(stems), [cell] * len(stems)
    readings, _ = engine.readings("".join(f"{stem}\n" for stem in stems.values()), lemmas, cells)
    count = len(readings.word)
    undergo, escape = (dict.fromkeys(rules, np.zeros(count, bool)) for _ in range(2))

    def watch(turn: Turn) -> None:
        if (rule := id(running := engine.grammar.schedule[turn.position].rule)) in rules:
            source, applied = turn.outcome.source, turn.outcome.applied
            undergo[rule] = marked(count, (turn.reading if source is None else turn.reading.take(source))[applied])
            met = marked(count, turn.reading[engine.matches(running, turn.before)])
            escape[rule] = met & ~undergo[rule] & ~readings.listed

    if entries:
        engine.run(readings, cells, watch)
    return [lemmas[word] for word in readings.word.tolist()], undergo, escape
