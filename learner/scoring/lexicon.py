"""The real words that a wug is measured against: the stems of a grammar's entries, and the forms that it derives."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.learner.scoring.candidates import Trial, unstressed
from wugsmith.learner.scoring.changes import Analyser, Analysis

ONSET = 2  # consonants that count as a syllable's onset


class Attested(NamedTuple):
    lemma: str
    stem: Word
    form: Word
    analysis: Analysis


def derived_pairs(engine: Engine, cell: str | None) -> list[tuple[str, Word, Word]]:
    """Each entry's lemma, stem and form in a cell: the commonest first, and then the shortest."""
    entries = sorted(engine.grammar.entries, key=lambda entry: (-(entry.frequency or 0), len(entry.stem), entry.lemma))
    lemmas, texts = zip(*dict.fromkeys((entry.lemma, entry.stem) for entry in entries), strict=True)
    outputs = engine.apply(texts, lemmas, [cell] * len(texts))
    for row, fault in outputs.faults.items():
        raise WugsmithError(f"the entry {lemmas[row]} can't vouch for a wug: {fault.cause}", fault.place, fault.hint)
    forms = iter(engine.split([text for some in outputs.forms for text in some]))
    rows = zip(lemmas, engine.split(texts), outputs.forms, strict=True)
    return [(lemma, stem, next(forms)) for lemma, stem, some in rows for _ in some]


class Lexicon:
    """Without `stress`, its words lose theirs, to be fair to a wug that was typed with none."""

    def __init__(self, engine: Engine, pairs: list[tuple[str, Word, Word]], stress: bool) -> None:
        self.engine, self.stress = engine, stress
        if not stress:
            pairs = [(lemma, unstressed(stem), unstressed(form)) for lemma, stem, form in pairs]
        self.analyse = Analyser(pair[1:] for pair in pairs)
        self.words = [Attested(*pair, self.analyse(*pair[1:])) for pair in pairs]
        self.classes = NaturalClasses(engine, {segment for pair in pairs for word in pair[1:] for segment in word})
        self.vowels = frozenset(filter(engine.inventory.is_vowel, self.classes.segments))
        self._nearest = cache(self._find_nearest)
        endings = Counter(stem[at:] for _, stem, _ in pairs for at in range(1, len(stem)))
        self._endings = {ending for ending, count in endings.items() if count > max(len(pairs) / 2, 10)}
        self.rhyme = cache(self._find_rhyme)

    def _find_rhyme(self, stem: Word) -> int:
        """Where the root's last vowel is. An ending that most stems share, like German -en, is not the root's."""
        end = next((at for at in range(1, len(stem)) if stem[at:] in self._endings), len(stem))
        return next((at for at in reversed(range(end)) if stem[at] in self.vowels), max(end - 2, 0))

    def onset(self, stem: Word, before: int) -> int:
        """Where the consonants start that stand just before a place in a stem."""
        at = before
        while at > max(before - ONSET, 0) and stem[at - 1] not in self.vowels:
            at -= 1
        return at

    def heard(self, word: Word) -> Word:
        """The word with each segment that the lexicon lacks as the nearest that it has."""
        word = word if self.stress else unstressed(word)
        return tuple(segment if segment in self.classes.bundles else self._nearest(segment) for segment in word)

    def _find_nearest(self, segment: str) -> str:
        features = self.engine.inventory.features
        own = set(features(segment).items())
        return min(self.classes.segments, key=lambda other: len(own ^ set(features(other).items())))


def against_lexicon(engine: Engine, cell: str | None, trials: Sequence[Trial]) -> Iterator[tuple[Lexicon, list[Trial]]]:
    """The trials whose stems have stress, and those whose stems have none, each with the lexicon to match."""
    pairs = derived_pairs(engine, cell)
    stressed = any(stem != unstressed(stem) for _, stem, _ in pairs)  # if not, any stress is the forms' own
    groups: dict[bool, list[Trial]] = {}
    for trial in trials:
        groups.setdefault(not stressed or trial.stem != unstressed(trial.stem), []).append(trial)
    return ((Lexicon(engine, pairs, stress), group) for stress, group in groups.items())
