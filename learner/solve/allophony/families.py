"""Parallel pairs of sounds, such as p b, t d and k ɡ, gathered where one rule serves them all."""

from collections.abc import Sequence
from typing import NamedTuple

from wugsmith.learner.solve.allophony.distribution import minimal_pairs, near_minimal_pairs
from wugsmith.learner.solve.allophony.phonemes import Account, best_account
from wugsmith.learner.solve.allophony.sounds import Group, SoundPair, WordList, pairs_within


class Family(NamedTuple):
    pairs: tuple[SoundPair, ...]
    account: Account


def pairs_of(words: WordList, group: Group) -> list[SoundPair]:
    """`p b t d` and `p t b d` are two parallel pairs. In any other group, each sound is compared with each."""
    half, odd = divmod(len(group), 2)
    if odd or half == 1:
        return pairs_within(words, group)

    def overlap(pairs: list[SoundPair]) -> tuple[int, int, int]:
        return (
            sum(len(minimal_pairs(words, pair)) for pair in pairs),
            sum(len(near_minimal_pairs(words, pair)) for pair in pairs),
            sum(words.distance(*pair) for pair in pairs),
        )

    readings = list(zip(group[::2], group[1::2], strict=True)), list(zip(group[:half], group[half:], strict=True))
    parallel = [pairs for pairs in readings if are_parallel(words, pairs)]
    return min(parallel, key=overlap) if parallel else pairs_within(words, group)


def are_parallel(words: WordList, pairs: Sequence[SoundPair]) -> bool:
    """Whether the pairs share no sound, and one feature tells the sounds of each apart."""
    sounds = {sound.text for pair in pairs for sound in pair}
    differences = (words.difference(*pair) for pair in pairs)
    return len(sounds) == 2 * len(pairs) and bool(frozenset.intersection(*differences))


def family(words: WordList, pairs: Sequence[SoundPair]) -> Family:
    return Family(tuple(pairs), best_account(words, pairs))


def families(words: WordList, pairs: Sequence[SoundPair], least_margin: float) -> list[Family]:
    """Each pair in one family. Only a pair that has at least this margin alone gathers others."""
    pending = sorted((family(words, [pair]) for pair in pairs), key=_strength, reverse=True)
    found = []
    while pending:
        grown, *pending = pending
        if not grown.account.exceptions and grown.account.margin >= least_margin:
            for other in pending:
                grown = _joined(words, grown, other)
            pending = [other for other in pending if other.pairs[0] not in grown.pairs]
        found.append(grown)
    return found


def _strength(one: Family) -> tuple[bool, float]:
    return not one.account.exceptions, one.account.margin


def _joined(words: WordList, one: Family, other: Family) -> Family:
    """Both, if the first's rules stretch to the other, or they do better together than apart; or else the first."""
    pairs = one.pairs + other.pairs
    if other.account.exceptions or not are_parallel(words, pairs):
        return one
    both = family(words, pairs)
    apart = one.account.margin
    if len(both.account.induced.rules) > len(one.account.induced.rules):
        apart += max(other.account.margin, 0)
    return both if not both.account.exceptions and both.account.margin > apart else one
