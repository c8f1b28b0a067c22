"""The real words that a wug is measured against: their roots, their changes and their sounds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, count
from typing import NamedTuple

from wugsmith.engine.derivation import Engine
from wugsmith.learner.common.alignment import Distances, Neighbourhood
from wugsmith.learner.common.changes import Target
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.learner.scoring.attestation import RealWord, real_words
from wugsmith.learner.scoring.candidates import Cells, Trial, sound, unstressed
from wugsmith.learner.scoring.changes import Analyser, Analysis
from wugsmith.learner.scoring.markings import citation_endings
from wugsmith.learner.scoring.similarity import INDEL, segment_distances

ONSET = 2  # consonants that count as a syllable's onset
ENDING_SHARE, ENDING_WORDS = 0.5, 10  # an ending that is not the root's has more than this share of stems, and count


class Attested(NamedTuple):
    lemma: str
    stem: Word
    form: Word
    tags: frozenset[str]
    share: float  # of the word's tokens
    analysis: Analysis


class Lexicon:
    """Without `stress`, its words lose theirs, to be fair to a wug that was typed with none.

    A part of a larger lexicon keeps its `classes`.
    """

    def __init__(
        self, engine: Engine, words: list[RealWord], stress: bool, classes: NaturalClasses | None = None
    ) -> None:
        self.engine, self.stress = engine, stress
        if not stress:
            words = [word._replace(stem=unstressed(word.stem), form=unstressed(word.form)) for word in words]
        self.analyse = Analyser((word.stem, word.form) for word in words)
        self.words = [Attested(*word, self.analyse(word.stem, word.form)) for word in words]
        self.changes = Counter([word.analysis.change for word in self.words])
        self.classes = classes or NaturalClasses(engine, chain(*[word.stem + word.form for word in words]))
        self.features = {segment: engine.inventory.features(segment) for segment in self.classes.segments}
        self.vowels = frozenset(filter(engine.inventory.is_vowel, self.classes.segments))
        self._endings = self._citation_endings([word.stem for word in words])
        self._ending_sizes = sorted(set(map(len, self._endings)), reverse=True)
        self._nearest = cache(self._find_nearest)
        self.root_end, self.rhyme = cache(self._find_root_end), cache(self._find_rhyme)

    def _citation_endings(self, stems: Sequence[Word]) -> set[Word]:
        """Those that the grammar takes off, and any that most stems share, like German -en."""
        threshold = max(ENDING_SHARE * len(stems), ENDING_WORDS)
        endings: set[Word] = set()
        for size in count(1):
            counts = Counter([stem[-size:] for stem in stems if len(stem) > size])
            common = {ending for ending, having in counts.items() if having > threshold}
            if not common:
                break
            endings |= common
        if dropped := {sound((ending,), stress=False) for ending in citation_endings(self.engine.grammar)}:
            every = {stem[at:] for stem in stems for at in range(1, len(stem))}
            endings |= {self._from_its_vowel(ending) for ending in every if sound(ending, stress=False) in dropped}
        return endings

    def _from_its_vowel(self, ending: Word) -> Word:
        """A grammar may cut off the root's last consonants to choose a class by them. They are still the root's."""
        return ending[next((at for at, segment in enumerate(ending) if segment in self.vowels), 0) :]

    def _find_root_end(self, stem: Word) -> int:
        """Where a stem's citation ending starts."""
        for size in self._ending_sizes:
            if size < len(stem) and stem[-size:] in self._endings:
                return len(stem) - size
        return len(stem)

    def _find_rhyme(self, stem: Word) -> int:
        """Where the root's last vowel is."""
        end = self.root_end(stem)
        for at in range(end - 1, -1, -1):
            if stem[at] in self.vowels:
                return at
        return max(end - 2, 0)  # the last two segments stand in for the rhyme of a root without a vowel

    @cached_property
    def _segment_distances(self) -> Distances:
        return segment_distances(self.classes)

    def neighbourhood(self, words: Sequence[Word]) -> Neighbourhood:
        """Words to measure others against."""
        return Neighbourhood(words, self.classes.segments, self._segment_distances, INDEL)

    def onset(self, stem: Word, before: int) -> int:
        """Where the consonants start that stand just before a place in a stem."""
        at = before
        while at and before - at < ONSET and stem[at - 1] not in self.vowels:
            at -= 1
        return at

    def heard(self, word: Word) -> Word:
        """The word with each segment that the lexicon lacks as the nearest that it has."""
        word = word if self.stress else unstressed(word)
        return tuple(map(self._nearest, word))

    def _find_nearest(self, segment: str) -> str:
        if segment in self.features:
            return segment
        values = set(self.engine.inventory.features(segment).items())
        return min(self.classes.segments, key=lambda other: len(values ^ set(self.features[other].items())))


def against_lexicon(engine: Engine, cells: Cells, trials: Sequence[Trial]) -> Iterator[tuple[Lexicon, list[Trial]]]:
    """The trials whose stems have stress, and those whose stems have none, each with the lexicon to match.

    There are none if no word is attested in the cells.
    """
    words = real_words(engine, cells.asked, cells.given)
    stems_have_stress = any(word.stem != unstressed(word.stem) for word in words)
    groups: dict[bool, list[Trial]] = {}
    for trial in trials:
        # Where no real stem has stress, any stress is the forms' own, and a wug is not expected to have it.
        keeps_stress = not stems_have_stress or trial.stem != unstressed(trial.stem)
        groups.setdefault(keeps_stress, []).append(trial)
    for stress, group in groups.items() if words else ():
        lexicon = Lexicon(engine, words, stress)
        if cells.given:
            yield from _against_the_ambiguous(lexicon, words, group)
        else:
            yield lexicon, group


def _against_the_ambiguous(
    lexicon: Lexicon, words: list[RealWord], trials: Sequence[Trial]
) -> Iterator[tuple[Lexicon, list[Trial]]]:
    """A surface form is measured against the words that are ambiguous in the same way, if there are any.

    Whether [dɑp] hides a /b/ is told by the words in [p]. Those in [n] never alternate, and would swamp them.
    """
    groups: dict[frozenset[Target], list[Trial]] = {}
    for trial in trials:
        forms = (lexicon.heard(candidate.form) for candidate in trial.candidates if candidate.unmarked)
        targets = frozenset(lexicon.analyse(lexicon.heard(trial.stem), form).change.target for form in forms)
        groups.setdefault(targets, []).append(trial)
    inventory = lexicon.engine.inventory
    for targets, group in groups.items():
        alike = [
            word
            for word, attested in zip(words, lexicon.words, strict=True)
            if all(any(target.places(attested.stem, inventory)) for target in targets)
        ]
        is_narrower = 0 < len(alike) < len(words)
        yield Lexicon(lexicon.engine, alike, lexicon.stress, lexicon.classes) if is_narrower else lexicon, group
