"""wugsmith's own scorer: a weighted mean of a few cues, each from 0 to 1 and each worked out from the lexicon."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from math import isfinite, log1p, sqrt
from typing import NamedTuple, cast

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.candidates import Candidate, Reason, Settings, Trial
from wugsmith.learner.scoring.changes import Analysis, Change
from wugsmith.learner.scoring.islands import PREFIX, Islands, Question
from wugsmith.learner.scoring.lexicon import Lexicon, against_lexicon
from wugsmith.learner.scoring.rhymes import Likeness, Rhymes
from wugsmith.learner.scoring.tendencies import Tendencies
from wugsmith.learner.scoring.witnesses import few

# As benchmarks/ratings.py fits them.
WEIGHTS = {
    "island": 0.16,
    "tendency": 0.16,
    "competition": 0.15,
    "schema": 0.13,
    "economy": 0.18,
    "faithfulness": 0.18,
    "grammar": 0.04,
}
FEW_ROOTS = 10  # in a lexicon so small, half the weight goes over to the rules
HABIT = 3  # people produce the unmarked form so many times as often as its squared score would have it


class _Item(NamedTuple):
    candidate: Candidate
    form: Word
    analysis: Analysis
    question: Question
    product: Word  # what the stem's rhyme has become


def cues(engine: Engine, cell: str | None, trials: Sequence[Trial], settings: Settings) -> None:
    weights = checked(WEIGHTS if settings.weights is None else settings.weights)
    for lexicon, group in against_lexicon(engine, cell, trials):
        _Evidence(lexicon, group, settings.explain).weigh(weights, settings)


def checked(weights: Mapping[str, float]) -> dict[str, float]:
    """A weight for every cue, with a sum of 1. A cue that isn't named has none."""
    for name in weights:
        if name not in WEIGHTS:
            hint = did_you_mean(name, WEIGHTS, f"The cues are {', '.join(WEIGHTS)}.")
            raise WugsmithError(f"there is no cue {name}", hint=hint)
    total = sum(weights.values())
    if min(weights.values(), default=0) < 0 or not total or not isfinite(total):
        raise WugsmithError("weights can't be below zero, and one at least must be above it")
    return {name: weights.get(name, 0) / total for name in WEIGHTS}


class _Evidence:
    """All that the lexicon has to say on some stems. It is gathered for them all at once, which is far quicker."""

    def __init__(self, lexicon: Lexicon, trials: Sequence[Trial], explain: bool) -> None:
        self.lexicon, self.rhymes, self.explain = lexicon, Rhymes(lexicon), explain
        self.items: dict[Word, list[_Item]] = {}
        for stem, candidates in trials:
            self.items.setdefault(heard := lexicon.heard(stem), []).extend(self._item(heard, one) for one in candidates)
        islands, prefixes = Islands(lexicon), lexicon.analyse.prefixes
        self.rivals = {stem: islands.possible(stem) for stem in self.items}
        self.prefixes = [(), *prefixes] if prefixes else []
        every = [item for some in self.items.values() for item in some]
        self.islands = islands.best(
            chain(
                (item.question for item in every),
                chain.from_iterable(self.rivals.values()),
                (Question(PREFIX, prefix, stem, 0) for stem in self.items for prefix in self.prefixes),
            )
        )
        self.schemas = self.rhymes.schemas((item.product for item in every), explain)
        self.tendencies = Tendencies(self.rhymes.roots)
        self.precedents = Counter(word.analysis.change for word in lexicon.words)
        self.stem_ends = Counter(word.stem[-1:] for word in lexicon.words)
        self.form_ends: dict[Word, list[str]] = {}
        for word in lexicon.words:
            self.form_ends.setdefault(word.form[-1:], []).append(word.lemma)
        self.unchanged = few(word.lemma for word in lexicon.words if word.stem == word.form)

    def _item(self, stem: Word, candidate: Candidate) -> _Item:
        _, change, start = analysis = self.lexicon.analyse(stem, form := self.lexicon.heard(candidate.form))
        product = self.rhymes.root(stem, form, analysis).product
        return _Item(candidate, form, analysis, Question(change.target, change, stem, start), product)

    def weigh(self, weights: Mapping[str, float], settings: Settings) -> None:
        trust = len(self.rhymes.lemmas) / (len(self.rhymes.lemmas) + FEW_ROOTS)
        weights = {cue: trust * weight + (1 - trust) * (cue == "grammar") for cue, weight in weights.items()}
        for done, (stem, likeness) in enumerate(self.rhymes.likeness(self.items)):
            shares, chances = self.rhymes.shares(likeness), self.tendencies.of(*self.rhymes.syllable(stem))
            questions = [*self.rivals[stem], *(item.question for item in self.items[stem])]
            strengths = {
                one: (self.islands[one].confidence + sqrt(shares.get(_edits(one), 0))) / 2 for one in questions
            }
            for item in self.items[stem]:
                rivals = {one: strengths[one] for one in self.rivals[stem] if one != item.question}
                chance = chances.get(_edits(item.question), 0)
                values = self._values(stem, item, chance, strengths[item.question], sum(rivals.values()))
                candidate = item.candidate
                words = self._words(stem, item, values, likeness, rivals) if self.explain else {}
                candidate.reasons = {
                    cue: Reason(value, value * weights[cue], words.get(cue, "")) for cue, value in values.items()
                }
                candidate.score = sum(reason.points for reason in candidate.reasons.values())
                candidate.strength = candidate.score**2 * (HABIT if candidate.unmarked else 1)
                candidate.precedents = self.precedents[item.analysis.change]
                if settings.words:
                    candidate.support = self.rhymes.nearest(likeness, _edits(item.question))
                    candidate.exceptions = self.rhymes.nearest(likeness, _edits(item.question), undergo=False)
            settings.progress(done / len(self.items))

    def _values(self, stem: Word, item: _Item, chance: float, strength: float, rivalry: float) -> dict[str, float]:
        fit = self._prefix_fit(stem, item.analysis.prefix) if self.prefixes else 1
        lengthened = len(item.form) - len(item.analysis.prefix) > len(stem)
        inflected = self._inflected(stem)
        edits = item.analysis.change.edits
        # A change that no real word undergoes must leave half the stem, or the form is hardly that stem's.
        kept = 1 if edits in self.rhymes.kinds else min(2 - 2 * sum(len(old) for old, _ in edits) / len(stem), 1)
        return {
            "island": self.islands[item.question].confidence * fit,
            "tendency": chance,
            "competition": strength * fit / (strength * fit + rivalry) if strength * fit else 0.0,
            "schema": log1p(self.schemas[item.product][0]) / log1p(len(self.rhymes.roots)),
            "economy": (1 - lengthened * inflected) * kept,
            "faithfulness": (item.form == stem) * inflected,
            "grammar": 1.0 if item.candidate.unmarked else 0.25 * bool(item.candidate.markings),
        }

    def _prefix_fit(self, stem: Word, prefix: Word) -> float:
        """1 for the prefix that the rules give this stem; for another, its reliability as a share of the best one's."""
        if any(item.candidate.unmarked and item.analysis.prefix == prefix for item in self.items[stem]):
            return 1
        by_prefix = {one: self.islands[Question(PREFIX, one, stem, 0)].confidence for one in self.prefixes}
        return by_prefix[prefix] / (max(by_prefix.values()) or 1)

    def _inflected(self, stem: Word) -> float:
        """How much a stem ends like a form already: of the real words with its last segment, the share of forms."""
        as_form = len(self.form_ends.get(stem[-1:], ()))
        return as_form / (as_form + self.stem_ends[stem[-1:]] + 1)

    def _words(
        self, stem: Word, item: _Item, values: Mapping[str, float], likeness: Likeness, rivals: Mapping[Question, float]
    ) -> dict[str, str]:
        lengthened = len(item.form) > len(stem)
        rival = max(rivals, key=rivals.__getitem__, default=None)
        return {
            "island": self.islands[item.question].words,
            "tendency": ", ".join(self.rhymes.nearest(likeness, _edits(item.question))),
            "competition": f"against {', '.join(self.rhymes.nearest(likeness, _edits(rival)))}" if rival else "",
            "schema": ", ".join(self.schemas[item.product][1]),
            "economy": ", ".join(few(self.form_ends[stem[-1:]])) if lengthened and self._inflected(stem) > 0.5 else "",
            "faithfulness": ", ".join(self.unchanged) if values["faithfulness"] > 0.5 else "",
        }


def _edits(question: Question) -> Hashable:
    return cast(Change, question.outcome).edits
