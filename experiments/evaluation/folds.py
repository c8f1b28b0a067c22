"""Cross-validation, split by lemma so that no word of a test paradigm is ever learned from."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.wording import counted
from wugsmith.learner.common.corpus import Corpus


def split(corpus: Corpus, count: int, seed: int) -> list[int]:
    """The fold that each pair is tested in. It doesn't depend on the order of the pairs."""
    lemmas = sorted({pair.lemma for pair in corpus.pairs})
    if count < 2 or count > len(lemmas):
        hint = "Cross-validation takes at least two folds, and a lemma for each."
        raise WugsmithError(f"can't split {counted(len(lemmas), 'lemma')} into {count} folds", hint=hint)
    Random(seed).shuffle(lemmas)
    fold = {lemma: index % count for index, lemma in enumerate(lemmas)}
    return [fold[pair.lemma] for pair in corpus.pairs]


def held_out(
    corpus: Corpus, folds: list[int], learn: Callable[[Corpus], Grammar]
) -> Iterator[tuple[Grammar, list[int]]]:
    """For each fold, a grammar learned from the others, and the rows to test it on."""
    for tested in range(max(folds) + 1):
        training = tuple(pair for pair, fold in zip(corpus.pairs, folds, strict=True) if fold != tested)
        yield learn(replace(corpus, pairs=training)), [row for row, fold in enumerate(folds) if fold == tested]
