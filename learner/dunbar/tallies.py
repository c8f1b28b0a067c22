"""What a learned rule's comment says: how many training words it takes, as the engine derives them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Entry, Grammar, Statement
from wugsmith.engine.trace import Status
from wugsmith.learner.common.corpus import Pair
from wugsmith.learner.dunbar.lexicon import MarkedLexeme

EXAMPLES = 3  # words named for a rule
NO_WORD = "takes no word"


class _Heard(NamedTuple):
    pair: Pair
    key: str


def tallies(
    lines: Sequence[Statement], lexemes: Sequence[MarkedLexeme], entries: Mapping[MarkedLexeme, Entry]
) -> dict[int, str]:
    """For each rule in force, by position: the words that it takes, of those that reach it and match, with examples."""
    keys = {lexeme: str(number) for number, lexeme in enumerate(lexemes)}  # as lemmas, to keep doublets apart
    engine = Engine(Grammar((*lines, *(replace(entry, lemma=keys[lexeme]) for lexeme, entry in entries.items()))))
    heard = [_Heard(pair, keys[lexeme]) for lexeme in lexemes for pair in lexeme.pairs]
    pairs, lemmas = zip(*sorted(heard, key=lambda word: -word.pair.frequency), strict=True)
    record = engine.record([pair.stem_text(engine) for pair in pairs], lemmas, [pair.cell for pair in pairs])

    found = {}
    taken_in_block = np.full(len(record.readings.word), -1)  # the last disjunctive block that took each reading
    for position, placed in enumerate(engine.grammar.schedule):
        taken = record.having(position, Status.APPLIED, Status.VACUOUS)
        spared = record.having(position, Status.UNMARKED, Status.EXCEPTION)
        reaching = len(taken) + np.count_nonzero(taken_in_block[spared] != placed.group)
        if placed.disjunctive:
            taken_in_block[taken] = placed.group
        examples = [pairs[word] for word in record.readings.word[taken[:EXAMPLES]].tolist()]
        found[position] = _worded(len(taken), int(reaching), examples, engine)
    return found


def _worded(taken: int, reaching: int, examples: Sequence[Pair], engine: Engine) -> str:
    if not reaching:
        return NO_WORD
    if not taken:
        return f"takes 0 of {reaching}"
    return f"takes {taken} of {reaching}: " + ", ".join(f"{pair.lemma} {pair.form_text(engine)}" for pair in examples)
