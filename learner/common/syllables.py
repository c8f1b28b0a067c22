"""A `syllables` line that puts dots in derived forms where the data has them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Syllables
from wugsmith.engine.patterns import Class, Element, Matrix, Member, Repeat, Segment, Set, segments
from wugsmith.learner.common.changes import CONSONANT
from wugsmith.learner.common.corpus import Word

_VOWEL = Class("V")


def syllable_template(texts: Sequence[str], engine: Engine) -> Syllables:
    """Onsets and nuclei are what these dotted words keep together more often than they divide."""
    onsets: Counter[Word] = Counter()  # how much more often a sequence is kept together than divided
    nuclei: Counter[Word] = Counter()
    for syllables in _syllabified(texts, engine):
        for before, syllable in pairwise([(), *syllables]):
            onset = _consonants(syllable, engine)
            nucleus = tuple(takewhile(engine.inventory.is_vowel, syllable[len(onset) :]))
            nuclei[nucleus] += 1
            if not before:
                continue
            cluster = _consonants(before[::-1], engine)[::-1] + onset
            for size in range(1, len(cluster) + 1):
                onsets[cluster[-size:]] += 1 if size <= len(onset) else -1
            if not cluster:  # a hiatus
                nuclei[before[-1:] + nucleus[:1]] -= 1
    optional_onset = Repeat((_any_of(_single_onset(onsets), onsets),), 0, 1)
    template = optional_onset, _any_of(_VOWEL, nuclei), Repeat((CONSONANT,))
    return Syllables(template, comment="as the data has its dots")


def _single_onset(onsets: Counter[Word]) -> Element:
    """Any consonant but those that mostly stay in the coda, as ŋ may."""
    codas = sorted(sequence[0] for sequence, votes in onsets.items() if votes < 0 and len(sequence) == 1)
    if not codas:
        return CONSONANT
    return Matrix((Member(CONSONANT), *(Member(Segment(coda), negated=True) for coda in codas)))


def _syllabified(texts: Sequence[str], engine: Engine) -> Iterator[list[Word]]:
    """Each word's syllables, without stress or tone. A word is left out if one of them can't be read alone."""
    divided = [[piece.strip() for piece in text.split(".")] for text in texts]
    batch = engine.read([piece for pieces in divided for piece in pieces])
    syllables, faults = engine.segments(batch), batch.faults()
    start = 0
    for pieces in divided:
        rows = range(start, start + len(pieces))
        start = rows.stop
        if faults.keys().isdisjoint(rows):
            yield [_bare(syllables[row], engine) for row in rows]


def _bare(word: Word, engine: Engine) -> Word:
    return tuple(str(engine.inventory.phone(segment).bare) for segment in word)


def _consonants(word: Word, engine: Engine) -> Word:
    """Those at the start."""
    return tuple(takewhile(lambda segment: not engine.inventory.is_vowel(segment), word))


def _any_of(single: Element, votes: Counter[Word]) -> Element:
    sequences = [segments(*sequence) for sequence in sorted(votes) if votes[sequence] > 0 and len(sequence) > 1]
    return Set(((single,), *sequences)) if sequences else single
