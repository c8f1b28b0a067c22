"""Where sounds occur: their environments, and the pairs of words that show two of them in the same one."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import islice, product
from typing import NamedTuple, TypeAlias

from wugsmith.learner.common.alignment import distance
from wugsmith.learner.common.corpus import EDGE, Word
from wugsmith.learner.solve.allophony.sounds import Sound, SoundPair, Token, WordList

WordPair: TypeAlias = tuple[int, int]
_MOST_COMPARED = 50  # pairs of words with one environment, of which the most alike is shown
_REACH = 2  # segments after a vowel that show whether its syllable is closed


class Neighbours(NamedTuple):
    """An environment: any of the sounds on the left, with any on the right. Either may be the edge alone."""

    left: frozenset[str]
    right: frozenset[str]


def environments(words: WordList, sound: Sound) -> list[Neighbours]:
    """One for each kind of position, such as between vowels, or between a consonant and the edge."""
    by_kind: dict[tuple[int, int], list[Word]] = {}
    for token in words.tokens[sound]:
        left, right = _neighbours(words, token)
        by_kind.setdefault((_kind(words, left), _kind(words, right)), []).append((left, right))
    return [Neighbours(*map(frozenset, zip(*found, strict=True))) for _, found in sorted(by_kind.items())]


def _neighbours(words: WordList, token: Token) -> tuple[str, str]:
    left, right = (EDGE if segment == EDGE else words.sound(segment).text for segment in _window(words, token))
    return left, right


def _window(words: WordList, token: Token) -> tuple[str, str]:
    """The segments on either side, signs such as downstep aside."""
    word, is_sign = words.words[token.word], words.inventory.is_sign
    sides = word[: token.position][::-1], word[token.position + 1 :]
    left, right = (next((segment for segment in side if not is_sign(segment)), EDGE) for side in sides)
    return left, right


def _kind(words: WordList, neighbour: str) -> int:
    """The edge, a vowel or a consonant, in the order in which they are shown."""
    if neighbour == EDGE:
        return 0
    return 1 if words.inventory.is_vowel(neighbour) else 2


def minimal_pairs(words: WordList, pair: SoundPair) -> list[WordPair]:
    """Words that differ in just these sounds. Stress, tone and length must match, since they can condition a rule."""
    one, other = pair

    def frame(token: Token) -> Word:
        word = words.words[token.word]
        return (*word[: token.position], EDGE, words.replaced(word[token.position], one), *word[token.position + 1 :])

    return [(ones[0], others[0]) for ones, others in _sharing(words, (one, other), frame)]


def near_minimal_pairs(words: WordList, pair: SoundPair) -> list[WordPair]:
    """For each pair of neighbours that both sounds stand between, two words that show it. The most alike are first."""

    def unlikeness(rows: WordPair) -> tuple[int, int]:
        one, other = (words.words[row] for row in rows)
        return distance(one, other), len(one) + len(other)

    shared = _sharing(words, pair, lambda token: _window(words, token))
    nearest = [min(islice(product(*rows), _MOST_COMPARED), key=unlikeness) for rows in shared]
    return sorted(dict.fromkeys(rows for rows in nearest if rows[0] != rows[1]), key=unlikeness)


def differ_further_off(words: WordList, pair: SoundPair) -> bool:
    """Whether the next vowel, the last vowel or the shape of the syllable tells the sounds apart, with their accent."""
    is_vowel = words.inventory.is_vowel

    def surroundings(token: Token, view: Callable[[Word, Word], Hashable]) -> Hashable:
        word, at = words.words[token.word], token.position
        return view(word[:at], word[at + 1 :]), words.replaced(word[at], pair[0])

    views: tuple[Callable[[Word, Word], Hashable], ...] = (
        lambda left, _: next(filter(is_vowel, reversed(left)), EDGE),
        lambda _, right: next(filter(is_vowel, right), EDGE),
        lambda _, right: tuple(map(is_vowel, right[:_REACH])),
    )
    return any(not any(_sharing(words, pair, partial(surroundings, view=view))) for view in views)


def _sharing(
    words: WordList, pair: SoundPair, frame: Callable[[Token], Hashable]
) -> Iterator[tuple[list[int], list[int]]]:
    """For each frame that both sounds occur in, the words that have each of them there."""
    ones: dict[Hashable, list[int]] = {}
    others: dict[Hashable, list[int]] = {}
    for sound, found in zip(pair, (ones, others), strict=True):
        for token in words.tokens[sound]:
            found.setdefault(frame(token), []).append(token.word)
    return ((rows, others[shared]) for shared, rows in ones.items() if shared in others)


def variety(words: WordList, sound: Sound) -> int:
    """How many different neighbours the sound has. The elsewhere case has the most."""
    return sum(
        len(set(side)) for side in zip(*(_neighbours(words, token) for token in words.tokens[sound]), strict=True)
    )
