"""Whether two sounds contrast, and the phonemes that the pairs which don't add up to."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from wugsmith.learner.solve.allophony.distribution import minimal_pairs, near_minimal_pairs
from wugsmith.learner.solve.allophony.families import Family, families
from wugsmith.learner.solve.allophony.phonemes import Account, Phoneme, account, best_account, rows_with
from wugsmith.learner.solve.allophony.sounds import Group, SoundPair, WordList, pairs_within

# Margins, in bits. The user who names a pair has reasons of her own, so its rule may fall a little short.
LEAST_MARGIN = -3.0
SAFE_MARGIN = 3.0
_LEAST_EXPLAINED = 2.0  # with less, as with one token of each sound, there is nothing for a rule to explain
_LEAST_SEED = -8.0  # for a pair to be tried along with those that are parallel to it
_LEAST_OVERLAP = 2  # environments that two sounds must share to contrast without a minimal pair
_FEW_EXCEPTIONS = 0.05  # as a share of the words that have the sounds


class Verdict(Enum):
    CONTRAST = auto()  # there is a minimal pair
    OVERLAP = auto()  # no minimal pair, but they share environments and no simple rule tells them apart
    COMPLEMENTARY = auto()
    TENTATIVE = auto()  # complementary, on so few words that it may be chance
    UNDECIDED = auto()
    CLASH = auto()  # complementary, but they can't be one phoneme along with those that were found first


class Finding(NamedTuple):
    pairs: tuple[SoundPair, ...]
    verdict: Verdict
    account: Account | None = None  # of these pairs alone


class Analysis(NamedTuple):
    findings: tuple[Finding, ...]
    account: Account | None  # of all the words, unless no sounds are allophones


def judged(words: WordList, pairs: Sequence[SoundPair]) -> Analysis:
    """The pairs that the user asks about, in their order."""
    contrasting = [pair for pair in pairs if minimal_pairs(words, pair)]
    rest = families(words, [pair for pair in pairs if pair not in contrasting], _LEAST_SEED)
    rest.sort(key=lambda family: (words.distance(*family.pairs[0]), -family.account.margin))
    found = [finding for family in rest for finding in _findings(words, family)]
    findings, whole = adopted(words, [*found, *(Finding((pair,), Verdict.CONTRAST) for pair in contrasting)])
    in_order = [one._replace(pairs=tuple(sorted(one.pairs, key=pairs.index))) for one in findings]
    return Analysis(tuple(sorted(in_order, key=lambda finding: pairs.index(finding.pairs[0]))), whole)


def _findings(words: WordList, family: Family) -> list[Finding]:
    pairs, best = family
    if not best.exceptions and best.margin >= LEAST_MARGIN and best.explained >= _LEAST_EXPLAINED:
        return [Finding(pairs, Verdict.COMPLEMENTARY if best.margin >= SAFE_MARGIN else Verdict.TENTATIVE, best)]
    return [Finding((pair,), _without_rule(words, pair, best), best) for pair in pairs]


def _without_rule(words: WordList, pair: SoundPair, best: Account) -> Verdict:
    overlaps = len(near_minimal_pairs(words, pair)) >= _LEAST_OVERLAP
    return Verdict.OVERLAP if overlaps and not is_near_miss(words, best) else Verdict.UNDECIDED


def is_near_miss(words: WordList, best: Account) -> bool:
    """Whether a good rule gets all but a few words, which may be loans or slips."""
    rows = rows_with(words, (phoneme.sounds for phoneme in best.phonemes))
    return best.margin >= SAFE_MARGIN and 0 < len(best.exceptions) <= max(_FEW_EXCEPTIONS * len(rows), 1)


def adopted(words: WordList, findings: Sequence[Finding]) -> Analysis:
    """Each finding of allophony is added in turn, unless that would merge a contrast or leave a word underived."""
    whole: Account | None = None
    settled = []
    for finding in findings:
        if finding.account and finding.verdict in (Verdict.COMPLEMENTARY, Verdict.TENTATIVE):
            wider = _widened(words, whole, finding.account.phonemes) if whole else finding.account
            settled.append(finding if wider else finding._replace(verdict=Verdict.CLASH))
            whole = wider or whole
        else:
            settled.append(finding)
    return Analysis(tuple(settled), whole)


def _widened(words: WordList, whole: Account, new: Sequence[Phoneme]) -> Account | None:
    known = whole.phonemes
    sounds = {sound for phoneme in new for sound in phoneme.sounds}
    touched = [phoneme for phoneme in known if sounds.intersection(phoneme.sounds)]
    if touched:
        groups = _united([phoneme.sounds for phoneme in (*touched, *new)])
        if groups == [phoneme.sounds for phoneme in touched]:
            return whole
        if any(minimal_pairs(words, pair) for group in groups for pair in pairs_within(words, group)):
            return None
        best = best_account(words, groups)
        if best.exceptions or best.margin < LEAST_MARGIN:
            return None
        new = best.phonemes
    phonemes = [*(phoneme for phoneme in known if phoneme not in touched), *new]
    wider = account(words, phonemes)
    return None if wider.exceptions else wider


def _united(groups: Sequence[Group]) -> list[Group]:
    """With any that share a sound made one, in the place of the first."""
    united: list[Group] = []
    for group in groups:
        sharing = [other for other in united if set(other) & set(group)]
        at = united.index(sharing[0]) if sharing else len(united)
        united = [other for other in united if other not in sharing]
        united.insert(at, tuple(dict.fromkeys(sound for some in (*sharing, group) for sound in some)))
    return united
