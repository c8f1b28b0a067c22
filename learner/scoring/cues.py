"""wugsmith's own scorer: a weighted mean of a few cues, each from 0 to 1 and each worked out from the lexicon."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from math import exp, isfinite, sqrt
from typing import NamedTuple, cast

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.candidates import Candidate, Cells, Reason, Settings, Trial, few
from wugsmith.learner.scoring.changes import Alternation, Analysis
from wugsmith.learner.scoring.counts import Ends, Vowels
from wugsmith.learner.scoring.islands import PREFIX, Islands, Question
from wugsmith.learner.scoring.lexicon import Lexicon, against_lexicon
from wugsmith.learner.scoring.rhymes import Likeness, Rhymes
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


class _Item(NamedTuple):
    candidate: Candidate
    form: Word
    analysis: Analysis
    question: Question


class _Stem(NamedTuple):
    """A wug, and what the lexicon says of it whatever its form."""

    word: Word
    items: list[_Item]
    likeness: Likeness
    chances: dict[Hashable, float]  # of each set of edits
    strengths: dict[Question, float]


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
        candidate.reasons = dict.fromkeys(WEIGHTS, Reason(0, 0)) | {"grammar": Reason(candidate.score, candidate.score)}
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
        self.items: dict[Word, dict[frozenset[str], list[_Item]]] = {}  # by stem, and by its tags
        for stem, tags, candidates in trials:
            heard = lexicon.heard(stem)
            self.items.setdefault(heard, {}).setdefault(tags, []).extend(self._item(heard, one) for one in candidates)
        islands, prefixes = Islands(lexicon), lexicon.analyse.prefixes
        self.rivals = {stem: islands.possible(stem) for stem in self.items}
        self.prefixes = [(), *prefixes] if prefixes else []
        every = [item for by_tags in self.items.values() for items in by_tags.values() for item in items]
        self.islands = islands.best(
            chain(
                (item.question for item in every),
                chain.from_iterable(self.rivals.values()),
                (Question(PREFIX, prefix, stem, 0) for stem in self.items for prefix in self.prefixes),
            )
        )
        self.analogies = self.rhymes.analogies(self.items)
        voters = list(zip(self.rhymes.words, self.rhymes.votes.tolist(), strict=True))
        self.tendencies = Tendencies(
            [
                Observation(traits_of(lexicon, word.stem, word.tags), word.analysis.change.edits, vote)
                for word, vote in voters
            ]
        )
        self.vowels, self.ends = Vowels(lexicon, voters), Ends(lexicon, self.rhymes.words)
        self.precedents = Counter(word.analysis.change for word in lexicon.words)
        self.unchanged = few(word.lemma for word in lexicon.words if word.stem == word.form)

    def _item(self, stem: Word, candidate: Candidate) -> _Item:
        form = self.lexicon.heard(candidate.form)
        analysis = self.lexicon.analyse(stem, form)
        question = Question(analysis.change.target, analysis.change, stem, analysis.start)
        return _Item(candidate, form, analysis, question)

    def weigh(self, weights: Mapping[str, float], settings: Settings) -> None:
        """Fill in every candidate."""
        trust = len(self.rhymes.roots) / (len(self.rhymes.roots) + FEW_ROOTS)
        weights = {cue: trust * weight for cue, weight in weights.items()}
        weights["grammar"] += 1 - trust
        for done, (word, in_sound) in enumerate(self.rhymes.likeness(self.items)):
            for tags, items in self.items[word].items():
                likeness = in_sound * self.rhymes.tagged(tags)
                chances = self.tendencies.of(traits_of(self.lexicon, word, tags))
                stem = _Stem(word, items, likeness, chances, self._strengths(word, items, likeness))
                for item in items:
                    self._weigh_item(stem, item, weights)
                self._share_out(stem)
                if settings.words:
                    self._cite(stem)
            settings.progress(done / len(self.items))

    def _weigh_item(self, stem: _Stem, item: _Item, weights: Mapping[str, float]) -> None:
        candidate = item.candidate
        rivals = {rival: stem.strengths[rival] for rival in self.rivals[stem.word] if rival != item.question}
        values = self._values(stem, item, sum(rivals.values()))
        words = self._words(stem, item, values, rivals) if self.explain else {}
        candidate.reasons = {
            cue: Reason(value, value * weights[cue], words.get(cue, "")) for cue, value in values.items()
        }
        candidate.score = sum(reason.points for reason in candidate.reasons.values())
        candidate.precedents = self.precedents[item.analysis.change]

    def _cite(self, stem: _Stem) -> None:
        neighbours = self.rhymes.nearest(stem.likeness, [item.analysis.change.edits for item in stem.items])
        for item, (undergoers, others) in zip(stem.items, neighbours, strict=True):
            item.candidate.support, item.candidate.exceptions = undergoers, others

    def _share_out(self, stem: _Stem) -> None:
        """As far as the words like a stem vary, people match their proportions. For the rest they go by the scores."""
        variation = self.rhymes.variation(stem.likeness)
        odds = [_odds(item.candidate) for item in stem.items]
        derived = dict.fromkeys((item.analysis.change.edits for item in stem.items), 0.0)  # the odds, by their edits
        for item, own in zip(stem.items, odds, strict=True):
            if item.candidate.markings:
                derived[item.analysis.change.edits] += own
        unvarying = (1 - sum(variation.values())) / (sum(derived.values()) or 1)
        for item, own in zip(stem.items, odds, strict=True):
            edits = item.analysis.change.edits
            item.candidate.strength = own * (max(unvarying, 0) + variation.get(edits, 0) / (derived[edits] or own or 1))

    def _strengths(self, stem: Word, items: Sequence[_Item], likeness: Likeness) -> dict[Question, float]:
        """How well each change competes for a stem: the mean of its island and of the root of its share by analogy."""
        shares = self.rhymes.shares(likeness)
        questions = [*self.rivals[stem], *(item.question for item in items)]
        return {
            question: (self.islands[question].confidence + sqrt(shares.get(_edits(question), 0))) / 2
            for question in questions
        }

    def _values(self, stem: _Stem, item: _Item, rivalry: float) -> dict[str, float]:
        edits = item.analysis.change.edits
        fit = self._prefix_fit(stem, item.analysis.prefix) if self.prefixes else 1
        strength, kinship = stem.strengths[item.question] * fit, self._kinship(stem.word, item)
        return {
            "island": self.islands[item.question].confidence * fit,
            "tendency": sqrt(stem.chances.get(edits, 0)) * fit,
            "competition": strength / (strength + rivalry) if strength else 0.0,
            "analogy": sqrt(self.analogies[stem.word].get(edits, 0)) * fit,
            "vowel": sqrt(self.vowels.share(stem.word, edits)) * fit,
            "schema": self.ends.typicality(item.form) * kinship,
            "economy": self._economy(stem.word, item) * kinship,
            "faithfulness": self.ends.inflectedness(stem.word) if item.form == stem.word else 0.0,
            "grammar": _grammaticality(item.candidate),
        }

    def _economy(self, stem: Word, item: _Item) -> float:
        """Low for a form that adds to a stem which seems inflected already."""
        lengthened = len(item.form) - len(item.analysis.prefix) > len(stem)
        return 1 - self.ends.inflectedness(stem) if lengthened else 1.0

    def _kinship(self, stem: Word, item: _Item) -> float:
        """A change that no real word undergoes must leave half the stem, or the form is hardly that stem's."""
        edits = item.analysis.change.edits
        if edits in self.rhymes.kinds:
            return 1.0
        replaced = sum(len(old) for old, _ in edits)
        return min(2 - 2 * replaced / len(stem), 1)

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
            "tendency": self._undergoers(stem, item.analysis.change.edits),
            "schema": ", ".join(few(self.ends.of_forms.get(item.form[-1:], ()))),
        }
        if rivals:
            strongest = max(rivals, key=rivals.__getitem__)
            words["competition"] = f"against {self._undergoers(stem, _edits(strongest))}"
        if len(item.form) > len(stem.word) and self.ends.inflectedness(stem.word) > WORTH_WORDS:
            words["economy"] = ", ".join(few(self.ends.of_forms[stem.word[-1:]]))
        if values["faithfulness"] > WORTH_WORDS:
            words["faithfulness"] = ", ".join(self.unchanged)
        return words

    def _undergoers(self, stem: _Stem, edits: Hashable) -> str:
        (neighbours,) = self.rhymes.nearest(stem.likeness, [edits])
        return ", ".join(neighbours.undergoers)


def _odds(candidate: Candidate) -> float:
    """A form with no cue at all in its favour is no answer."""
    return exp(SHARPNESS * candidate.score) if candidate.score else 0.0


def _grammaticality(candidate: Candidate) -> float:
    if candidate.unmarked:
        return 1.0
    return MARKED_FORM if candidate.markings else 0.0


def _edits(question: Question) -> Hashable:
    return cast(Alternation, question.outcome).edits
