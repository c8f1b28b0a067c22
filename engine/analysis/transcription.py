"""A spelt grammar's words in segments, for the tools that reason about sounds."""

from collections.abc import Sequence
from dataclasses import replace

from wugsmith.engine.batch.words import Words
from wugsmith.engine.cascade import History, Licence, run_blocks
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar, Placed
from wugsmith.engine.lexicon import Readings


class _OneBlock(Licence):
    def __init__(self, grammar: Grammar, readings: Readings, group: int) -> None:
        super().__init__(grammar, readings)
        self.group = group

    def schedule(self) -> list[Placed]:
        return [placed for placed in self.grammar.schedule if placed.group == self.group]


def unspelt(grammar: Grammar) -> Grammar:
    """Without its `@to-spelling` blocks, so that its forms come out in segments. Its rules are the very same."""
    writing = {id(line) for block, rules in grammar.blocks if block.spelling == "to" for line in (block, *rules)}
    if not writing:
        return grammar
    return replace(grammar, statements=tuple(line for line in grammar.statements if id(line) not in writing))


def reading_history(engine: Engine) -> History:
    """For a run of the whole grammar, from words as they are typed."""
    return History(as_segments=engine.spelling.as_segments if engine.grammar.reads_spelling else None)


def transcribed(engine: Engine, readings: Readings, cells: Sequence[str | None] | None = None) -> Words:
    """Each reading as the first rule after `@from-spelling` is given it."""
    if not engine.grammar.reads_spelling:
        return readings.words
    licence = _OneBlock(engine.grammar, readings, group=0)
    return run_blocks(licence, engine.compiled, cells, history=reading_history(engine)).words
