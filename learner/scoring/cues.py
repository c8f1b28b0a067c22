"""wugsmith's own scorer: a weighted mean of a few cues, each from 0 to 1 and each worked out from the lexicon."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from math import isfinite, log1p, sqrt
from typing import NamedTuple, cast

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.candidates import Candidate, Reason, Settings, Trial, few
from wugsmith.learner.scoring.changes import Alternation, Analysis
from wugsmith.learner.scoring.islands import PREFIX, Islands, Question
from wugsmith.learner.scoring.lexicon import Lexicon, against_lexicon
from wugsmith.learner.scoring.rhymes import Likeness, Rhymes
from wugsmith.learner.scoring.tendencies import Tendencies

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
MARKED_FORM = 0.25  # the cue `grammar`, for a form that the rules give only with marks
WORTH_WORDS = 0.5  # `economy` and `faithfulness` name words only for a stem that seems more inflected than this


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
            heard = lexicon.heard(stem)
            self.items.setdefault(heard, []).extend(self._item(heard, candidate) for candidate in candidates)
        islands, prefixes = Islands(lexicon), lexicon.analyse.prefixes
        self.rivals = {stem: islands.possible(stem) for stem in self.items}
        self.prefixes = [(), *prefixes] if prefixes else []
        every = [item for items in self.items.values() for item in items]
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
        form = self.lexicon.heard(candidate.form)
        analysis = self.lexicon.analyse(stem, form)
        question = Question(analysis.change.target, analysis.change, stem, analysis.start)
        return _Item(candidate, form, analysis, question, self.rhymes.root(stem, form, analysis).product)

    def weigh(self, weights: Mapping[str, float], settings: Settings) -> None:
        """Fill in every candidate."""
        trust = len(self.rhymes.lemmas) / (len(self.rhymes.lemmas) + FEW_ROOTS)
        weights = {cue: trust * weight for cue, weight in weights.items()}
        weights["grammar"] += 1 - trust
        for done, (stem, likeness) in enumerate(self.rhymes.likeness(self.items)):
            self._weigh_stem(stem, likeness, weights, settings.words)
            settings.progress(done / len(self.items))

    def _weigh_stem(self, stem: Word, likeness: Likeness, weights: Mapping[str, float], name_words: bool) -> None:
        chances = self.tendencies.of(*self.rhymes.syllable(stem))
        strengths = self._strengths(stem, likeness)
        for item in self.items[stem]:
            candidate, edits = item.candidate, item.analysis.change.edits
            rivals = {rival: strengths[rival] for rival in self.rivals[stem] if rival != item.question}
            values = self._values(stem, item, chances.get(edits, 0), strengths[item.question], sum(rivals.values()))
            words = self._words(stem, item, values, likeness, rivals) if self.explain else {}
            candidate.reasons = {
                cue: Reason(value, value * weights[cue], words.get(cue, "")) for cue, value in values.items()
            }
            candidate.score = sum(reason.points for reason in candidate.reasons.values())
            candidate.strength = candidate.score**2 * (HABIT if candidate.unmarked else 1)
            candidate.precedents = self.precedents[item.analysis.change]
            if name_words:
                candidate.support = self.rhymes.nearest(likeness, edits)
                candidate.exceptions = self.rhymes.nearest(likeness, edits, undergo=False)

    def _strengths(self, stem: Word, likeness: Likeness) -> dict[Question, float]:
        """How well each change competes for a stem: the mean of its island and of the root of its share by analogy."""
        shares = self.rhymes.shares(likeness)
        questions = [*self.rivals[stem], *(item.question for item in self.items[stem])]
        return {
            question: (self.islands[question].confidence + sqrt(shares.get(_edits(question), 0))) / 2
            for question in questions
        }

    def _values(self, stem: Word, item: _Item, chance: float, strength: float, rivalry: float) -> dict[str, float]:
        fit = self._prefix_fit(stem, item.analysis.prefix) if self.prefixes else 1
        strength *= fit
        return {
            "island": self.islands[item.question].confidence * fit,
            "tendency": chance,
            "competition": strength / (strength + rivalry) if strength else 0.0,
            "schema": log1p(self.schemas[item.product].similarity) / log1p(len(self.rhymes.roots)),
            "economy": self._economy(stem, item),
            "faithfulness": self._inflected(stem) if item.form == stem else 0.0,
            "grammar": _grammaticality(item.candidate),
        }

    def _economy(self, stem: Word, item: _Item) -> float:
        """Low for a form that adds to a stem which seems inflected already, or that leaves little of the stem."""
        lengthened = len(item.form) - len(item.analysis.prefix) > len(stem)
        economy = 1 - self._inflected(stem) if lengthened else 1.0
        edits = item.analysis.change.edits
        if edits in self.rhymes.kinds:
            return economy
        # A change that no real word undergoes must leave half the stem, or the form is hardly that stem's.
        replaced = sum(len(old) for old, _ in edits)
        return economy * min(2 - 2 * replaced / len(stem), 1)

    def _prefix_fit(self, stem: Word, prefix: Word) -> float:
        """1 for the prefix that the rules give this stem; for another, its reliability as a share of the best one's."""
        if any(item.candidate.unmarked and item.analysis.prefix == prefix for item in self.items[stem]):
            return 1
        by_prefix = {rival: self.islands[Question(PREFIX, rival, stem, 0)].confidence for rival in self.prefixes}
        return by_prefix[prefix] / (max(by_prefix.values()) or 1)

    def _inflected(self, stem: Word) -> float:
        """How much a stem ends like a form already: of the real words with its last segment, the share of forms."""
        as_form = len(self.form_ends.get(stem[-1:], ()))
        return as_form / (as_form + self.stem_ends[stem[-1:]] + 1)

    def _words(
        self, stem: Word, item: _Item, values: Mapping[str, float], likeness: Likeness, rivals: Mapping[Question, float]
    ) -> dict[str, str]:
        """The real words behind each cue that has any."""
        words = {
            "island": self.islands[item.question].words,
            "tendency": ", ".join(self.rhymes.nearest(likeness, item.analysis.change.edits)),
            "schema": ", ".join(self.schemas[item.product].nearest),
        }
        if rivals:
            strongest = max(rivals, key=rivals.__getitem__)
            words["competition"] = f"against {', '.join(self.rhymes.nearest(likeness, _edits(strongest)))}"
        if len(item.form) > len(stem) and self._inflected(stem) > WORTH_WORDS:
            words["economy"] = ", ".join(few(self.form_ends[stem[-1:]]))
        if values["faithfulness"] > WORTH_WORDS:
            words["faithfulness"] = ", ".join(self.unchanged)
        return words


def _grammaticality(candidate: Candidate) -> float:
    if candidate.unmarked:
        return 1.0
    return MARKED_FORM if candidate.markings else 0.0


def _edits(question: Question) -> Hashable:
    return cast(Alternation, question.outcome).edits
