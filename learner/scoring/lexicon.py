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
ENDING_SHARE, ENDING_WORDS = 0.5, 10  # an ending that is not the root's has more than this share of stems, and count


class Derived(NamedTuple):
    lemma: str
    stem: Word
    form: Word


class Attested(NamedTuple):
    lemma: str
    stem: Word
    form: Word
    analysis: Analysis


def derived_pairs(engine: Engine, cell: str | None) -> list[Derived]:
    """Each entry's lemma, stem and form in a cell: the commonest first, and then the shortest."""
    entries = sorted(engine.grammar.entries, key=lambda entry: (-(entry.frequency or 0), len(entry.stem), entry.lemma))
    lemmas, texts = zip(*dict.fromkeys((entry.lemma, entry.stem) for entry in entries), strict=True)
    outputs = engine.apply(texts, lemmas, [cell] * len(texts))
    for row, fault in outputs.faults.items():
        raise WugsmithError(f"the entry {lemmas[row]} can't vouch for a wug: {fault.cause}", fault.place, fault.hint)
    forms = iter(engine.split([text for variants in outputs.forms for text in variants]))
    rows = zip(lemmas, engine.split(texts), outputs.forms, strict=True)
    return [Derived(lemma, stem, next(forms)) for lemma, stem, variants in rows for _ in variants]


class Lexicon:
    """Without `stress`, its words lose theirs, to be fair to a wug that was typed with none."""

    def __init__(self, engine: Engine, pairs: list[Derived], stress: bool) -> None:
        self.engine, self.stress = engine, stress
        if not stress:
            pairs = [Derived(lemma, unstressed(stem), unstressed(form)) for lemma, stem, form in pairs]
        self.analyse = Analyser((pair.stem, pair.form) for pair in pairs)
        self.words = [Attested(lemma, stem, form, self.analyse(stem, form)) for lemma, stem, form in pairs]
        self.classes = NaturalClasses(engine, {segment for pair in pairs for segment in pair.stem + pair.form})
        self.vowels = frozenset(filter(engine.inventory.is_vowel, self.classes.segments))
        self._nearest = cache(self._find_nearest)
        endings = Counter(stem[at:] for _, stem, _ in pairs for at in range(1, len(stem)))
        threshold = max(ENDING_SHARE * len(pairs), ENDING_WORDS)
        self._endings = {ending for ending, count in endings.items() if count > threshold}
        self.rhyme = cache(self._find_rhyme)

    def _find_rhyme(self, stem: Word) -> int:
        """Where the root's last vowel is. An ending that most stems share, like German -en, is not the root's."""
        end = next((at for at in range(1, len(stem)) if stem[at:] in self._endings), len(stem))
        last_two = max(end - 2, 0)  # stand in for the rhyme of a root without a vowel
        return next((at for at in reversed(range(end)) if stem[at] in self.vowels), last_two)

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
        values = set(features(segment).items())
        return min(self.classes.segments, key=lambda other: len(values ^ set(features(other).items())))


def against_lexicon(engine: Engine, cell: str | None, trials: Sequence[Trial]) -> Iterator[tuple[Lexicon, list[Trial]]]:
    """The trials whose stems have stress, and those whose stems have none, each with the lexicon to match."""
    pairs = derived_pairs(engine, cell)
    stems_have_stress = any(pair.stem != unstressed(pair.stem) for pair in pairs)
    groups: dict[bool, list[Trial]] = {}
    for trial in trials:
        # Where no real stem has stress, any stress is the forms' own, and a wug is not expected to have it.
        keeps_stress = not stems_have_stress or trial.stem != unstressed(trial.stem)
        groups.setdefault(keeps_stress, []).append(trial)
    return ((Lexicon(engine, pairs, stress), group) for stress, group in groups.items())
