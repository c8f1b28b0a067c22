"""The pairs of sounds that are likely to be allophones, where the user names none."""

from collections.abc import Iterator
from math import log2

from wugsmith.engine.sounds.diacritics import LONG
from wugsmith.learner.solve.allophony.distribution import differ_further_off, near_minimal_pairs
from wugsmith.learner.solve.allophony.evidence import explained_bits
from wugsmith.learner.solve.allophony.families import Family, families
from wugsmith.learner.solve.allophony.sounds import Sound, SoundPair, WordList, pairs_within
from wugsmith.learner.solve.allophony.verdicts import SAFE_MARGIN, Analysis, Finding, Verdict, adopted

_MOST_DISTANCE = 4  # features, as between t and ɾ, or k and t͡ʃ
_DISTANCE_BITS = 2.0  # what each feature after the first takes from a pair's likelihood
_LEAST_PROMISE = 3.0  # bits, below which a pair is too rare to try
_MOST_TRIED = 10  # pairs
_MOST_HINTS = 5  # pairs that are shown though they are not convincing
_ARTICULATORS = frozenset({"labial", "coronal", "dorsal"})


def proposed(words: WordList) -> Analysis:
    """The likeliest first. The more pairs there are to try, the better one must be to convince."""
    close = [pair for pair in (*pairs_within(words, words.sounds), *_by_length(words)) if _is_close(words, pair)]
    candidates = [pair for pair in close if _may_be_complementary(words, pair)]
    tried = sorted(_nearest(words, candidates), key=lambda pair: -_promise(words, pair))[:_MOST_TRIED]
    exact = [family for family in families(words, tried, SAFE_MARGIN) if not family.account.exceptions]
    convincing = SAFE_MARGIN + log2(max(len(candidates), 1))
    ranked = sorted(exact, key=lambda family: -_likelihood(words, family))
    findings = [
        Finding(pairs, Verdict.COMPLEMENTARY if likelihood >= convincing else Verdict.UNDECIDED, best)
        for pairs, best in _unrivalled(ranked)
        if (likelihood := _likelihood(words, Family(pairs, best))) > 0
    ]
    settled, whole = adopted(words, findings)
    applied = [finding for finding in settled if finding.verdict is Verdict.COMPLEMENTARY]
    hints = [finding for finding in settled if finding.verdict is Verdict.UNDECIDED]
    return Analysis((*applied, *hints[:_MOST_HINTS]), whole)


def _by_length(words: WordList) -> list[SoundPair]:
    canonical = words.inventory.canonical
    pairs = ((Sound(sound.text, False), Sound(canonical(sound.text + LONG), False)) for sound in words.sounds)
    return [(short, long) for short, long in pairs if short in words.tokens and long in words.tokens]


def _is_close(words: WordList, pair: SoundPair) -> bool:
    """Sounds that differ in nothing but their articulator, as p and t do, are close only if they are nasals."""
    difference = words.difference(*pair)
    if "syllabic" in difference or not 0 < len(difference) <= _MOST_DISTANCE:
        return False
    is_nasal = all(words.inventory.value(sound.text, "nasal") for sound in pair)
    return is_nasal or not {"labial"} < difference & _ARTICULATORS


def _may_be_complementary(words: WordList, pair: SoundPair) -> bool:
    """What is quick to tell before any rule is sought. Only a vowel is taken to depend on more than its neighbours."""
    if _promise(words, pair) < _LEAST_PROMISE:
        return False
    if words.inventory.is_vowel(pair[0].text) and differ_further_off(words, pair):
        return True
    return not near_minimal_pairs(words, pair)


def _promise(words: WordList, pair: SoundPair) -> float:
    """The likelihood that the pair would have if its rule cost nothing."""
    explained = explained_bits([len(words.tokens[sound]) for sound in pair])
    return explained - _DISTANCE_BITS * (words.distance(*pair) - 1)


def _nearest(words: WordList, pairs: list[SoundPair]) -> list[SoundPair]:
    """Without d ɣ, where d has ð and ɣ has ɡ. But t t͡ʃ stays where both are closer to t͡s: all may be one phoneme."""

    def closer(sound: Sound, pair: SoundPair) -> set[Sound]:
        rivals = (rival for rival in pairs if sound in rival and words.distance(*rival) < words.distance(*pair))
        return {partner for rival in rivals for partner in rival} - {sound}

    def has_better_partners(pair: SoundPair) -> bool:
        ones, others = (closer(sound, pair) for sound in pair)
        return bool(ones and others) and ones.isdisjoint(others)

    return [pair for pair in pairs if not has_better_partners(pair)]


def _likelihood(words: WordList, family: Family) -> float:
    """In bits."""
    return family.account.margin - _DISTANCE_BITS * (min(words.distance(*pair) for pair in family.pairs) - 1)


def _unrivalled(ranked: list[Family]) -> Iterator[Family]:
    """If β is b between vowels, it is complementary with d too. Only its best partner counts."""
    taken: set[Sound] = set()
    for family in ranked:
        phonemes = family.account.phonemes
        if taken.isdisjoint(sound for phoneme in phonemes for sound in phoneme.sounds):
            taken.update(allophone for phoneme in phonemes for allophone in phoneme.allophones)
            yield family
