"""A spelt grammar's words in segments and back, for the tools that reason about sounds."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from wugsmith.engine.batch.words import Words
from wugsmith.engine.cascade import History, Licence, run_blocks
from wugsmith.engine.derivation import Engine, Word
from wugsmith.engine.grammar import Entry, Grammar, Placed, Statement
from wugsmith.engine.lexicon import Lexicon, Readings
from wugsmith.engine.traits import Traits

_READING = range(1)  # of the blocks: `@from-spelling` is the first


class _SomeBlocks(Licence):
    def __init__(self, grammar: Grammar, readings: Readings, groups: Container[int]) -> None:
        super().__init__(grammar, readings)
        self.groups = groups

    def schedule(self) -> list[Placed]:
        return [placed for placed in self.grammar.schedule if placed.group in self.groups]


def unspelt(grammar: Grammar) -> Grammar:
    """Without its `@to-spelling` blocks, so that its forms come out in segments. Its rules are the very same."""
    if not any(block.spelling == "to" for block, _ in grammar.blocks):
        return grammar
    return replace(grammar, statements=_without_spelling(grammar, "to"))


def pronouncing(engine: Engine) -> Engine:
    """One whose surface forms are segments."""
    return Engine.of(unspelt(engine.grammar)) if engine.grammar.is_spelt() else engine


def past_reading(engine: Engine) -> Engine:
    """One that takes its stems in segments. Its entries have no listed stems, and serve only to guide a guess."""
    grammar = engine.grammar
    if not grammar.reads_spelling:
        return engine
    stems = zip(grammar.entries, entry_stems(engine, grammar.entries), strict=True)
    entries = {id(entry): replace(entry, stem=engine.join(stem), stems=()) for entry, stem in stems}
    statements = tuple(entries.get(id(line), line) for line in _without_spelling(grammar, "from"))
    return Engine.of(replace(grammar, statements=statements))


def _without_spelling(grammar: Grammar, direction: str) -> tuple[Statement, ...]:
    dropped = {id(line) for block, rules in grammar.blocks if block.spelling == direction for line in (block, *rules)}
    return tuple(line for line in grammar.statements if id(line) not in dropped)


def final_writing(grammar: Grammar) -> range:
    """The blocks that spell the surface forms. Any other `@to-spelling` block spells only a stage."""
    start = end = len(grammar.blocks)
    while start and grammar.blocks[start - 1][0].spelling == "to":
        start -= 1
        if start in grammar.stages.values():
            break
    return range(start, end)


def reading_history(engine: Engine) -> History:
    """For a run of the whole grammar, from words as they are typed."""
    return History(as_segments=engine.spelling.as_segments if engine.grammar.reads_spelling else None)


def transcribed(engine: Engine, readings: Readings, cells: Sequence[str | None] | None = None) -> Words:
    """Each reading as the first rule after `@from-spelling` is given it."""
    if not engine.grammar.reads_spelling:
        return readings.words
    licence = _SomeBlocks(engine.grammar, readings, _READING)
    return run_blocks(licence, engine.compiled, cells, history=reading_history(engine)).words


def read_stems(engine: Engine, texts: Sequence[str], traits: Mapping[int, Traits] | None = None) -> Words:
    """Stems as they are typed, in segments. One that can't be read has a fault."""
    if not engine.grammar.reads_spelling or not texts:
        return engine.read(texts)
    return transcribed(engine, _as_novel(engine, engine.lexicon.read(texts), traits or {}))


def entry_stems(engine: Engine, entries: Sequence[Entry]) -> list[Word]:
    """In segments, which a loan's is in already."""
    texts = [entry.stem for entry in entries]
    if not engine.grammar.reads_spelling:
        return engine.split(texts)
    traits = {row: Traits(entry.marks, entry.tags) for row, entry in enumerate(entries)}
    as_spelt, as_loans = engine.segments(read_stems(engine, texts, traits)), engine.segments(engine.read(texts))
    return [loan if entry.stage else spelt for entry, spelt, loan in zip(entries, as_spelt, as_loans, strict=True)]


def spellings(engine: Engine, forms: Sequence[Word], cell: str | None = None) -> list[str]:
    """Surface forms as the grammar would spell them."""
    if not forms:
        return []
    licence = _SomeBlocks(engine.grammar, _as_novel(engine, engine.read(forms), {}), final_writing(engine.grammar))
    words = run_blocks(licence, engine.compiled, [cell] * len(forms)).words
    return engine.spell(engine.spelling.as_letters(words))


def _as_novel(engine: Engine, words: Words, traits: Mapping[int, Traits]) -> Readings:
    """A reading for each word, whatever entries it looks like."""
    return Lexicon(Grammar(), engine.reader.read).readings(words, None, None, traits)
