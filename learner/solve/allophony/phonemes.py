"""Groups of sounds taken as one phoneme each: which sound is the phoneme, and the rules that give the others."""

from collections.abc import Container, Iterable, Sequence
from math import ceil, log2
from typing import NamedTuple

from wugsmith.engine.sounds.features import values
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.solve.allophony.distribution import variety
from wugsmith.learner.solve.allophony.evidence import condition_bits, explained_bits
from wugsmith.learner.solve.allophony.restating import Derivations, restated
from wugsmith.learner.solve.allophony.sounds import Group, Sound, WordList
from wugsmith.learner.solve.induction import Induced, rules_between

# What is added to the cost of the rules, in which a feature is 1, when choosing the phoneme. They are hand-set.
DIACRITIC_COST = 4.0
JOINED_GAIN = 4.0  # taken off for each two rules that turn out to be one
MARKED_COST = 0.4
RESTRICTED_COST = 0.75  # for a phoneme that has fewer different neighbours than one of its allophones
_MARKED = tuple(
    map(values, ("-sonorant +voice", "-sonorant +delayed-release", "+syllabic -tense", "-syllabic -anterior"))
)
_SAMPLE = 20  # words for each sound
_MOST_ROUNDS = 4
_MOST_RESTATED = 3  # rules for each phoneme; more are junk, and not worth the time
_WEIGHT = 4  # times that each word is given: the search would rather leave one or two wrong than pay for a rule
_HEAVY_WEIGHT = 16  # for a second try, since a slight difference such as t against t̚ is a slight error
_FEW_LEFT = 3  # words, which are worth that try


class Phoneme(NamedTuple):
    sound: Sound
    allophones: Group  # the others

    @property
    def sounds(self) -> Group:
        return (self.sound, *self.allophones)


class Account(NamedTuple):
    """Phonemes, and the rules that give their allophones."""

    phonemes: tuple[Phoneme, ...]
    induced: Induced
    exceptions: tuple[int, ...]  # the words that the rules get wrong
    explained: float  # bits
    cost: float  # of the rules and the choice of phonemes

    @property
    def margin(self) -> float:
        """The bits that the rules save."""
        return self.explained - condition_bits(self.induced.rules)


def best_account(words: WordList, groups: Sequence[Group]) -> Account:
    """Of the choices of phonemes that treat the groups alike."""
    largest = max(groups, key=len)
    choices = dict.fromkeys(tuple(_like(words, group, model) for group in groups) for model in largest)
    found = [account(words, phonemes) for phonemes in choices]
    return min(found, key=lambda one: (len(one.exceptions), one.cost, -_frequency(words, one.phonemes)))


def _like(words: WordList, group: Group, model: Sound) -> Phoneme:
    """The group, with the sound that is most like the model as its phoneme."""
    varying = frozenset().union(*(words.difference(group[0], sound) for sound in group))
    chosen = min(group, key=lambda sound: (len(words.difference(sound, model) & varying), words.distance(sound, model)))
    return Phoneme(chosen, tuple(sound for sound in group if sound != chosen))


def account(words: WordList, phonemes: Sequence[Phoneme]) -> Account:
    """Rules are sought in a sample of the words, which grows by some of those that they get wrong."""
    groups = [phoneme.sounds for phoneme in phonemes]
    sample = {*rows_with(words, groups, _SAMPLE), *rows_with(words, [tuple(words.tokens)], 1)}
    found = [_from_sample(words, phonemes, sorted(sample))]
    while len(found) < _MOST_ROUNDS and _is_promising(words, found[-1], sample):
        sample.update(_spread(found[-1].exceptions, _SAMPLE))
        found.append(_from_sample(words, phonemes, sorted(sample)))
    exception_bits = log2(len(words.words))
    return max(found, key=lambda one: one.margin - exception_bits * len(one.exceptions))


def _from_sample(words: WordList, phonemes: Sequence[Phoneme], rows: Sequence[int]) -> Account:
    underlying = phonemic(words, phonemes, words.words)
    given, wanted = ([forms[row] for row in rows] for forms in (underlying, words.words))
    induced = rules_between(words.engine, given * _WEIGHT, wanted * _WEIGHT)
    if 0 < len(induced.underived) <= _FEW_LEFT * _WEIGHT and len(induced.rules) <= len(phonemes):
        induced = rules_between(words.engine, given * _HEAVY_WEIGHT, wanted * _HEAVY_WEIGHT)
    derivations = Derivations(words, induced.phonemes, underlying)
    if len(induced.rules) <= _MOST_RESTATED * len(phonemes):
        rules = restated(derivations, induced.rules)
        induced = induced._replace(rules=rules, cost=induced.cost - JOINED_GAIN * (len(induced.rules) - len(rules)))
    explained = _explained(words, phonemes, range(len(words.words)))
    oddness = sum(_oddness(words, phoneme) for phoneme in phonemes) / len(phonemes)
    return Account(tuple(phonemes), induced, derivations.underived(induced.rules), explained, induced.cost + oddness)


def _is_promising(words: WordList, found: Account, sample: set[int]) -> bool:
    """Whether the rules are simple for the sample, and fail only outside it."""
    is_simple = condition_bits(found.induced.rules) < _explained(words, found.phonemes, sample)
    return is_simple and bool(found.exceptions) and sample.isdisjoint(found.exceptions)


def _explained(words: WordList, phonemes: Iterable[Phoneme], rows: Container[int]) -> float:
    return sum(
        explained_bits([sum(token.word in rows for token in words.tokens[sound]) for sound in phoneme.sounds])
        for phoneme in phonemes
    )


def _spread(rows: Sequence[int], most: int) -> Sequence[int]:
    return rows[:: ceil(len(rows) / most)]


def phonemic(words: WordList, phonemes: Iterable[Phoneme], surface: Sequence[Word]) -> list[Word]:
    """The words with each allophone replaced by its phoneme."""
    phoneme_of = {allophone: phoneme.sound for phoneme in phonemes for allophone in phoneme.allophones}

    def underlying(segment: str) -> str:
        for any_length in (True, False):
            if (sound := words.sound(segment, any_length)) in phoneme_of:
                segment = words.replaced(segment, phoneme_of[sound])
        return segment

    replacements = {segment: underlying(segment) for segment in {segment for word in surface for segment in word}}
    return [tuple(replacements[segment] for segment in word) for word in surface]


def rows_with(words: WordList, groups: Iterable[Group], most: int | None = None) -> set[int]:
    """The words that have the sounds: for each sound at most so many, spread over the list."""
    by_sound = ([token.word for token in words.tokens[sound]] for group in groups for sound in group)
    return {row for rows in by_sound for row in _spread(rows, most or len(rows))}


def _oddness(words: WordList, phoneme: Phoneme) -> float:
    """How far the phoneme is from the unmarked sound, and from the elsewhere case."""
    inventory, text = words.inventory, phoneme.sound.text
    features = inventory.features(text).items()
    diacritics = inventory.anatomy.spelling(inventory.key(text)).marks
    cost = DIACRITIC_COST * len(diacritics) + MARKED_COST * sum(marked.items() <= features for marked in _MARKED)
    if not is_elsewhere_case(words, phoneme):
        cost += RESTRICTED_COST
    return cost


def is_elsewhere_case(words: WordList, phoneme: Phoneme) -> bool:
    return all(variety(words, phoneme.sound) > variety(words, allophone) for allophone in phoneme.allophones)


def _frequency(words: WordList, phonemes: Iterable[Phoneme]) -> int:
    return sum(len(words.tokens[phoneme.sound]) for phoneme in phonemes)
