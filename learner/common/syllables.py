"""A `syllables` line that puts dots in derived forms where the data has them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Syllables
from wugsmith.engine.patterns import Class, Element, Matrix, Member, Repeat, Segment, Set, segments
from wugsmith.learner.common.corpus import Word

_CONSONANT, _VOWEL = Class("C"), Class("V")


def syllable_template(texts: Sequence[str], engine: Engine) -> Syllables:
    """Onsets and nuclei are what these dotted words keep together more often than they divide."""
    is_vowel = engine.inventory.is_vowel
    onsets: Counter[Word] = Counter()
    nuclei: Counter[Word] = Counter()
    for syllables in _syllabified(texts, engine):
        for before, syllable in zip([(), *syllables], syllables, strict=False):
            coda = _consonants(before[::-1], engine)[::-1]
            onset = _consonants(syllable, engine)
            cluster = coda + onset
            for size in range(1, len(cluster) + 1) if before else ():
                onsets[cluster[-size:]] += 1 if size <= len(onset) else -1
            nucleus = tuple(takewhile(is_vowel, syllable[len(onset) :]))
            nuclei[nucleus] += 1
            if before and not cluster:
                nuclei[before[-1:] + nucleus[:1]] -= 1
    codas = [Member(Segment(one[0]), negated=True) for one in sorted(-onsets) if len(one) == 1]
    single = Matrix((Member(_CONSONANT), *codas)) if codas else _CONSONANT
    template = Repeat((_any_of(single, onsets),), 0, 1), _any_of(_VOWEL, nuclei), Repeat((_CONSONANT,))
    return Syllables(template, comment="as the data has its dots")


def _syllabified(texts: Sequence[str], engine: Engine) -> Iterator[list[Word]]:
    """Each word's syllables, without stress or tone."""
    divided = [[piece.strip() for piece in text.split(".")] for text in texts]
    words = engine.read([piece for pieces in divided for piece in pieces])
    syllables, faults, phone = iter(enumerate(engine.segments(words))), words.faults(), engine.inventory.phone
    for pieces in divided:
        own = dict(next(syllables) for _ in pieces)
        if faults.keys().isdisjoint(own):
            yield [tuple(str(phone(one)._replace(stress="", tone="")) for one in syllable) for syllable in own.values()]


def _consonants(word: Word, engine: Engine) -> Word:
    """Those at the start."""
    return tuple(takewhile(lambda segment: not engine.inventory.is_vowel(segment), word))


def _any_of(single: Element, votes: Counter[Word]) -> Element:
    sequences = [segments(*sequence) for sequence in sorted(+votes) if len(sequence) > 1]
    return Set(((single,), *sequences)) if sequences else single
