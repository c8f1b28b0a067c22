"""What stands in for Dunbar's sets of verbs, none of which is public."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.corpus import read_corpus
from wugsmith.experiments.notes import Tell
from wugsmith.experiments.simulation.watching import Key, Study
from wugsmith.experiments.simulation.words import read_unseen, weak_by_class
from wugsmith.learner.common.corpus import Corpus, Pair
from wugsmith.learner.dunbar.signals import split_suffix
from wugsmith.tables.columns import AS_HEADED

VERBS, TOKENS = 2173, 28_946  # in the thesis's corpus
MIXED_2, MIXED_5, MEANT, WEAK_1 = 28, 82, 4, 20  # verbs in the sets of chapter 3; Mixed 6 adds those like meant
LONGEST_SUFFIX = 3  # segments
_VOICELESS = {"p", "t", "k", "f", "θ", "s", "ʃ", "tʃ"}


@dataclass(frozen=True)
class Verbs:
    """English verbs, the most frequent first, and weak verbs that are not among the first 2,173."""

    corpus: Corpus
    unseen: tuple[Pair, ...]
    weak: frozenset[Pair]
    unseen_source: str

    @classmethod
    def read(cls, data: Any, unseen: Any, encoding: str | None, tell: Tell) -> "Verbs":
        corpus, weak = _english(data, encoding, tell)
        training = replace(corpus, pairs=corpus.pairs[:VERBS])
        if unseen is not None:
            return cls(corpus, read_unseen(unseen, training, AS_HEADED, encoding, tell), weak, "--unseen")
        stems = {pair.stem for pair in training.pairs}
        rest = tuple(pair for pair in corpus.pairs if pair in weak and pair.stem not in stems)
        if len(rest) >= WEAK_1:
            return cls(corpus, rest, weak, "the rest of the data")
        bundled, regular = _english("english-verbs", None, tell)
        rest = tuple(pair for pair in bundled.pairs if pair in regular and pair.stem not in stems)
        return cls(corpus, rest, weak, "the bundled verbs, since the data has none to spare")

    def large(self) -> Study:
        """The corpus of chapter 4. As there, every verb is heard at least once an epoch."""
        pairs = self.corpus.pairs[:VERBS]
        scale = self.tokens / sum(pair.frequency for pair in pairs)
        return self._study(pairs, self.unseen, lambda pair: max(1, round(pair.frequency * scale)), probes=1)

    @property
    def tokens(self) -> int:
        return round(TOKENS * min(1, len(self.corpus.pairs) / VERBS))

    def mixed(self, seed: int, strong_share: float) -> dict[str, Study]:
        """The small sets of chapter 3, drawn afresh for each seed, with every weak allomorph."""
        draw, pairs = Random(seed), self.corpus.pairs[:VERBS]
        weak = [pair for pair in pairs if pair in self.weak]
        meant = [pair for pair in pairs if pair not in self.weak and _has_t_after_voice(pair)]
        strong = [pair for pair in pairs if pair not in self.weak and pair not in meant]
        few, many = (round(size * strong_share) for size in (MIXED_2, MIXED_5))
        if len(weak) < MIXED_5 - many or len(strong) < many or not meant:
            cause = f"Tables 3.1 to 3.3 need {MIXED_5 - many} weak verbs, {many} strong ones, and one like meant"
            raise WugsmithError(cause, hint="Give more verbs, or leave those out with --tables.")
        for group in (weak, meant, strong):
            draw.shuffle(group)
        of_each_allomorph = {pair.form[len(pair.stem) :]: pair for pair in weak}
        weak = list(dict.fromkeys([*of_each_allomorph.values(), *weak]))
        sets = {"Mixed 2": weak[: MIXED_2 - few] + strong[:few], "Mixed 5": weak[: MIXED_5 - many] + strong[:many]}
        sets["Mixed 6"] = sets["Mixed 5"] + meant[:MEANT]
        unseen = draw.sample(self.unseen, min(WEAK_1, len(self.unseen)))
        return {name: self._study(chosen, unseen, lambda pair: 1, probes=5) for name, chosen in sets.items()}

    def _study(
        self, pairs: Sequence[Pair], unseen: Sequence[Pair], frequency: Callable[[Pair], int], probes: int
    ) -> Study:
        corpus = replace(self.corpus, pairs=tuple(pair._replace(frequency=frequency(pair)) for pair in pairs))
        return Study(corpus, {Key.of(pair): pair in self.weak for pair in pairs}, tuple(unseen), probes)


def as_table(pairs: Sequence[Pair]) -> dict[str, list[str]]:
    return {
        "lemma": [pair.lemma for pair in pairs],
        "stem": [" ".join(pair.stem) for pair in pairs],
        "form": [" ".join(pair.form) for pair in pairs],
    }


def _english(table: Any, encoding: str | None, tell: Tell) -> tuple[Corpus, frozenset[Pair]]:
    corpus = read_corpus(table, "english", encoding=encoding, takes_inventory=False, tell=tell)
    if any(pair.cell for pair in corpus.pairs):
        raise WugsmithError("the data has several cells", hint="The experiments are on English past tenses alone.")
    classes = weak_by_class(corpus, table, encoding=encoding)
    pairs = tuple(pair._replace(place=None) for pair in sorted(corpus.pairs, key=lambda pair: -pair.frequency))
    weak = frozenset(pair for pair in pairs if classes.get(Key.of(pair), _looks_weak(pair)))
    if len(weak) in (0, len(set(pairs))):
        raise WugsmithError("the data needs both weak and strong verbs", hint="The experiments are on English pasts.")
    return replace(corpus, pairs=pairs), weak


def _looks_weak(pair: Pair) -> bool:
    suffix = "".join(pair.form[len(pair.stem) :])
    return (
        pair.form[: len(pair.stem)] == pair.stem and suffix in ("d", "t", "əd", "ɪd") and not _has_t_after_voice(pair)
    )


def _has_t_after_voice(pair: Pair) -> bool:
    """Whether the learner finds a suffix -t where the weak suffix would be voiced, as in meant."""
    base, suffix = split_suffix(pair.stem, pair.form, LONGEST_SUFFIX)
    return suffix == ("t",) and base[-1] not in _VOICELESS
