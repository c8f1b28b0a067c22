"""wugsmith's own scorer: a weighted mean of a few cues, each from 0 to 1 and each worked out from the lexicon."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from math import exp, isfinite, sqrt
from operator import mul
from typing import NamedTuple, cast

from wugsmith.engine.analysis.case_runs import batches
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.candidates import Candidate, Cells, Cues, Settings, Trial, few
from wugsmith.learner.scoring.changes import Alternation, Analysis
from wugsmith.learner.scoring.counts import Ends, Vowels
from wugsmith.learner.scoring.islands import PREFIX, Island, Islands, Question
from wugsmith.learner.scoring.lexicon import Lexicon, against_lexicon
from wugsmith.learner.scoring.rhymes import UNATTESTED, Likeness, Rhymes, Shares
from wugsmith.learner.scoring.tendencies import Observation, Tendencies, traits_of

# benchmarks/ratings.py fits weights that are within .003 of equal ones.
WEIGHTS = {
    "island": 0.125,
    "tendency": 0.125,
    "competition": 0.125,
    "analogy": 0.125,
    "vowel": 0.125,
    "schema": 0.125,
    "economy": 0.125,
    "faithfulness": 0.125,
    "grammar": 0.0,  # it depends on how the rules are cut, so it is only for a small lexicon
}
SHARPNESS = 6  # the log odds of producing one form and not another, for a lead of 1 in the score
FEW_ROOTS = 10  # in a lexicon so small, half the weight goes over to the rules
MARKED_FORM = 0.25  # the cue `grammar`, for a form that the rules give only with marks
WORTH_WORDS = 0.5  # `economy` and `faithfulness` name words only for a stem that seems more inflected than this
BATCH = 100  # stems that are compared with every root at once


class _Item(NamedTuple):
    candidate: Candidate
    form: Word
    analysis: Analysis
    question: Question
    kind: int  # of its edits, among the roots'


class _Stem(NamedTuple):
    """A wug, and what the lexicon says of it whatever its form."""

    word: Word
    items: list[_Item]
    likeness: Likeness  # with a single row
    chances: dict[Hashable, float]  # of each set of edits
    vowel: dict[Hashable, float]  # likewise
    analogy: Shares
    rhyming: Shares
    variation: Shares
    inflectedness: float
    rivals: dict[Question, float]  # the strength of each change that could apply


def cues(engine: Engine, cells: Cells, trials: Sequence[Trial], settings: Settings) -> None:
    weights = checked(WEIGHTS if settings.weights is None else settings.weights)
    groups = list(against_lexicon(engine, cells, trials))
    for lexicon, group in groups:
        _Evidence(lexicon, group, settings.explain).weigh(weights, settings)
    if not groups:
        for trial in trials:
            _leave_to_the_rules(trial.candidates)


def _leave_to_the_rules(candidates: Sequence[Candidate]) -> None:
    """In a cell with no attested word, `grammar` has all the weight."""
    for candidate in candidates:
        candidate.score = _grammaticality(candidate)
        nothing: dict[str, float] = dict.fromkeys(WEIGHTS, 0)
        candidate.cues = Cues(nothing | {"grammar": candidate.score}, nothing | {"grammar": 1}, {})
        candidate.strength = _odds(candidate)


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
        self.items: dict[tuple[Word, frozenset[str]], list[_Item]] = {}  # by stem and tags
        for stem, tags, candidates in trials:
            heard = lexicon.heard(stem)
            self.items.setdefault((heard, tags), []).extend([self._item(heard, one) for one in candidates])
        islands, prefixes = Islands(lexicon), lexicon.analyse.prefixes
        self.rivals = {stem: islands.possible(stem) for stem, _ in self.items}
        self.prefixes = [(), *prefixes] if prefixes else []
        self.islands = islands.best(
            chain(
                (item.question for items in self.items.values() for item in items),
                chain.from_iterable(self.rivals.values()),
                (Question(PREFIX, prefix, stem, 0) for stem in self.rivals for prefix in self.prefixes),
            )
        )
        voters = list(zip(self.rhymes.words, self.rhymes.votes.tolist(), strict=True))
        tendencies = Tendencies(
            [
                Observation(traits_of(lexicon, word.stem, word.tags), word.analysis.change.edits, vote)
                for word, vote in voters
            ]
        )
        self.chances = cache(tendencies.of)
        self.vowels, self.ends = Vowels(lexicon, voters), Ends(lexicon, self.rhymes.words)
        self.precedents = lexicon.changes
        self.unchanged = few(word.lemma for word in lexicon.words if word.stem == word.form)

    def _item(self, stem: Word, candidate: Candidate) -> _Item:
        form = self.lexicon.heard(candidate.form)
        analysis = self.lexicon.analyse(stem, form)
        question = Question(analysis.change.target, analysis.change, stem, analysis.start)
        return _Item(candidate, form, analysis, question, self.rhymes.kind(analysis.change.edits))

    def weigh(self, weights: Mapping[str, float], settings: Settings) -> None:
        """Fill in every candidate."""
        trust = len(self.rhymes.roots) / (len(self.rhymes.roots) + FEW_ROOTS)
        weights = {cue: trust * weight for cue, weight in weights.items()}
        weights["grammar"] += 1 - trust
        by_length = sorted(self.items, key=lambda key: len(key[0]))  # stems of one length are aligned together
        for done, batch in enumerate(batches(by_length, BATCH)):
            words, tags = zip(*batch, strict=True)
            likeness = self.rhymes.likeness(words, tags)
            stems = list(self._stems(words, tags, likeness))
            for stem in stems:
                for item in stem.items:
                    self._weigh_item(stem, item, weights)
                _share_out(stem)
            if settings.words:
                self._cite(stems, likeness)
            settings.progress(done * BATCH / len(self.items))

    def _stems(self, words: Sequence[Word], tags: Sequence[frozenset[str]], likeness: Likeness) -> Iterator[_Stem]:
        rhymes = self.rhymes
        shares = rhymes.analogies(words), *rhymes.shares(likeness)
        for word, own_tags, alike, analogy, rhyming, variation in zip(words, tags, likeness, *shares, strict=True):
            yield _Stem(
                word,
                self.items[word, own_tags],
                alike[None],
                self.chances(traits_of(self.lexicon, word, own_tags)),
                self.vowels.shares(word),
                analogy,
                rhyming,
                variation,
                self.ends.inflectedness(word),
                {one: _strength(self.islands[one], rhyming[self._kind(one)]) for one in self.rivals[word]},
            )

    def _kind(self, question: Question) -> int:
        return self.rhymes.kind(cast("Alternation", question.outcome).edits)

    def _weigh_item(self, stem: _Stem, item: _Item, weights: Mapping[str, float]) -> None:
        candidate, rivals = item.candidate, stem.rivals.copy()
        rivals.pop(item.question, None)
        values = self._values(stem, item, sum(rivals.values()))
        candidate.cues = Cues(values, weights, self._words(stem, item, values, rivals) if self.explain else {})
        candidate.score = sum(map(mul, values.values(), map(weights.__getitem__, values)))
        candidate.precedents = self.precedents.get(item.analysis.change, 0)

    def _cite(self, stems: Sequence[_Stem], likeness: Likeness) -> None:
        neighbours = self.rhymes.nearest(
            likeness, [(row, item.kind) for row, stem in enumerate(stems) for item in stem.items]
        )
        for row, stem in enumerate(stems):
            for item in stem.items:
                item.candidate.support, item.candidate.exceptions = neighbours[row, item.kind]

    def _values(self, stem: _Stem, item: _Item, rivalry: float) -> dict[str, float]:
        edits, island = item.analysis.change.edits, self.islands[item.question]
        fit = self._prefix_fit(stem, item.analysis.prefix) if self.prefixes else 1
        strength, kinship = _strength(island, stem.rhyming[item.kind]) * fit, _kinship(stem.word, item)
        return {
            "island": island.confidence * fit,
            "tendency": sqrt(stem.chances.get(edits, 0)) * fit,
            "competition": strength / (strength + rivalry) if strength else 0.0,
            "analogy": sqrt(stem.analogy[item.kind]) * fit,
            "vowel": sqrt(stem.vowel.get(edits, 0)) * fit,
            "schema": self.ends.typicality(item.form) * kinship,
            "economy": _economy(stem, item) * kinship,
            "faithfulness": stem.inflectedness if item.form == stem.word else 0.0,
            "grammar": _grammaticality(item.candidate),
        }

    def _prefix_fit(self, stem: _Stem, prefix: Word) -> float:
        """1 for the prefix that the rules give this stem; for another, its reliability as a share of the best one's."""
        if any(item.candidate.unmarked and item.analysis.prefix == prefix for item in stem.items):
            return 1
        by_prefix = {one: self.islands[Question(PREFIX, one, stem.word, 0)].confidence for one in self.prefixes}
        return by_prefix[prefix] / (max(by_prefix.values()) or 1)

    def _words(
        self, stem: _Stem, item: _Item, values: Mapping[str, float], rivals: Mapping[Question, float]
    ) -> dict[str, str]:
        """The real words behind each cue that has any."""
        words = {
            "island": self.islands[item.question].words,
            "tendency": self._undergoers(stem, item.kind),
            "schema": ", ".join(few(self.ends.of_forms.get(item.form[-1:], ()))),
        }
        if rivals:
            strongest = max(rivals, key=rivals.__getitem__)
            words["competition"] = f"against {self._undergoers(stem, self._kind(strongest))}"
        if len(item.form) > len(stem.word) and stem.inflectedness > WORTH_WORDS:
            words["economy"] = ", ".join(few(self.ends.of_forms[stem.word[-1:]]))
        if values["faithfulness"] > WORTH_WORDS:
            words["faithfulness"] = ", ".join(self.unchanged)
        return words

    def _undergoers(self, stem: _Stem, kind: int) -> str:
        (neighbours,) = self.rhymes.nearest(stem.likeness, [(0, kind)]).values()
        return ", ".join(neighbours.undergoers)


def _share_out(stem: _Stem) -> None:
    """As far as the words like a stem vary, people match their proportions. For the rest they go by the scores."""
    odds = [_odds(item.candidate) for item in stem.items]
    derived = dict.fromkeys([item.kind for item in stem.items], 0.0)  # the odds, by their kind
    for item, own in zip(stem.items, odds, strict=True):
        if item.candidate.markings:
            derived[item.kind] += own
    unvarying = max((1 - sum(stem.variation)) / (sum(derived.values()) or 1), 0)
    for item, own in zip(stem.items, odds, strict=True):
        item.candidate.strength = own * (unvarying + stem.variation[item.kind] / (derived[item.kind] or own or 1))


def _strength(island: Island, share: float) -> float:
    """How well a change competes for a stem: the mean of its island and of the root of its share by analogy."""
    return (island.confidence + sqrt(share)) / 2


def _economy(stem: _Stem, item: _Item) -> float:
    """Low for a form that adds to a stem which seems inflected already."""
    lengthened = len(item.form) - len(item.analysis.prefix) > len(stem.word)
    return 1 - stem.inflectedness if lengthened else 1.0


def _kinship(stem: Word, item: _Item) -> float:
    """A change that no real word undergoes must leave half the stem, or the form is hardly that stem's."""
    if item.kind != UNATTESTED:
        return 1.0
    replaced = sum(len(old) for old, _ in item.analysis.change.edits)
    return min(2 - 2 * replaced / len(stem), 1)


def _odds(candidate: Candidate) -> float:
    """A form with no cue at all in its favour is no answer."""
    return exp(SHARPNESS * candidate.score) if candidate.score else 0.0


def _grammaticality(candidate: Candidate) -> float:
    if candidate.unmarked:
        return 1.0
    return MARKED_FORM if candidate.markings else 0.0
