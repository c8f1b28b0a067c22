"""Dunbar's learners as `wugsmith learn` runs them."""

from collections.abc import Iterator

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar
from wugsmith.learner.common.corpus import Corpus, Learned, Pair, Progress
from wugsmith.learner.dunbar.learner import Learner
from wugsmith.learner.dunbar.options import Basic
from wugsmith.learner.dunbar.phonology import split_variants
from wugsmith.learner.dunbar.writing import grammar_of

PROGRESS_EVERY = 10_000  # trials


def learn(corpus: Corpus, options: Basic, progress: Progress) -> Learned:
    child = Learner(corpus, options)
    trials = child.epoch * options.epochs
    while child.trials < trials:
        child.train(min(PROGRESS_EVERY, trials - child.trials))
        progress(child.trials / trials)
    grammar = grammar_of(child)
    return Learned(grammar, tuple(_notes(child, grammar)))


def missed(grammar: Grammar, pairs: tuple[Pair, ...]) -> list[Pair]:
    """The pairs whose form the grammar doesn't derive."""
    engine = Engine(grammar)
    stems = [pair.stem_text(engine) for pair in pairs]
    outputs = engine.apply(stems, [pair.lemma for pair in pairs], [pair.cell for pair in pairs])
    derived = split_variants(engine, outputs.forms)
    return [pair for pair, forms in zip(pairs, derived, strict=True) if pair.form not in forms]


def _notes(child: Learner, grammar: Grammar) -> Iterator[str]:
    pairs, options = child.corpus.pairs, child.options
    total = sum(pair.frequency for pair in pairs)
    if options.tokens is None and not round(total) <= child.epoch <= 2 * total:
        yield f"The frequencies add up to {total:,.10g}, and were scaled to {child.epoch:,} tokens an epoch."
    unheard = [lexeme.lemma for lexeme in child.lexemes if lexeme.pairs and not lexeme.clock.now]
    if unheard and child.trials:
        yield f"Too rare to be heard even once: {len(unheard):,} of the words, such as {unheard[0]}."
    if wrong := [*missed(grammar, pairs), *child.corpus.disputed]:
        rows = len(pairs) + len(child.corpus.disputed)
        yield f"The grammar misses {len(wrong):,} of the {rows:,} pairs, such as {wrong[0].lemma}."
