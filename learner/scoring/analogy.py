"""The analogical model that Albright and Hayes (2003) set against their rules: Nosofsky's generalised context model.

A form scores the summed similarity of its stem to the real stems that undergo the same change, as a share of its
similarity to all real stems.
"""

from collections.abc import Hashable, Sequence

import numpy as np

from wugsmith.engine.derivation import Engine
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.candidates import Candidate, Cells, Settings, Trial
from wugsmith.learner.scoring.changes import Analysis
from wugsmith.learner.scoring.lexicon import Lexicon, against_lexicon
from wugsmith.learner.scoring.similarity import nearest_words

SENSITIVITY = 0.4  # similarity falls by a factor of e over this distance; Albright and Hayes's value


def analogy(engine: Engine, cells: Cells, trials: Sequence[Trial], settings: Settings) -> None:
    for lexicon, group in against_lexicon(engine, cells, trials):
        _score(lexicon, group, settings)


def _score(lexicon: Lexicon, trials: Sequence[Trial], settings: Settings) -> None:
    numbers: dict[Hashable, int] = {}
    kinds = np.array([numbers.setdefault(_kind(word.analysis), len(numbers)) for word in lexicon.words])
    unattested = len(numbers)  # the number of any kind of change that no real word undergoes
    lemmas = [word.lemma for word in lexicon.words]
    weights = np.array([word.share for word in lexicon.words])
    by_stem: dict[Word, list[Candidate]] = {}
    for stem, _, candidates in trials:
        by_stem.setdefault(lexicon.heard(stem), []).extend(candidates)
    real_stems = lexicon.neighbourhood([word.stem for word in lexicon.words])
    for done, (stem, distances) in enumerate(real_stems.distances(by_stem)):
        similarity = np.exp((distances.min() - distances) / SENSITIVITY)
        shares = np.bincount(kinds, similarity * weights, minlength=unattested + 1) / (similarity @ weights)
        for candidate in by_stem[stem]:
            kind = numbers.get(_kind(lexicon.analyse(stem, lexicon.heard(candidate.form))), unattested)
            candidate.score = candidate.strength = float(shares[kind])
            if settings.words:
                sides = (nearest_words(similarity[None], among)[0] for among in (kinds == kind, kinds != kind))
                candidate.support, candidate.exceptions = (
                    tuple(dict.fromkeys(lemmas[row] for row in rows)) for rows in sides
                )
        settings.progress(done / len(by_stem))


def _kind(analysis: Analysis) -> Hashable:
    return analysis.prefix, analysis.change.edits
