"""The sounds of a list of words: its segments without their stress, their tone and, as a rule, their length."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.patterns import MINUS, PLUS, Value
from wugsmith.engine.sounds.diacritics import LONG
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.natural_classes import FAMILIAR

# These only repeat what other features say, so they would make one difference count twice.
_IMPLIED = frozenset({"approximant", "central", "labiodental", "reduced", "rhotic"})


class Sound(NamedTuple):
    text: str
    any_length: bool = True  # false where length is the difference, so that `a` is the short vowel alone


class Token(NamedTuple):
    """Where a sound occurs."""

    word: int
    position: int


Group: TypeAlias = tuple[Sound, ...]
SoundPair: TypeAlias = tuple[Sound, Sound]


class WordList:
    """Distinct words, and where each sound is in them. `texts` has them as they were typed."""

    def __init__(self, engine: Engine, words: Sequence[Word], texts: Sequence[str]) -> None:
        self.engine, self.inventory = engine, engine.inventory
        typed = dict(zip(words, texts, strict=True))
        self.words, self.texts = tuple(typed), tuple(typed.values())
        self.sound = cache(self._sound)
        self.replaced = cache(self._replaced)
        self.difference = cache(self._difference)
        self.tokens: dict[Sound, list[Token]] = {}
        for row, word in enumerate(self.words):
            for position, segment in enumerate(word):
                if not self.inventory.is_sign(segment):
                    for any_length in (True, False):
                        self.tokens.setdefault(self.sound(segment, any_length), []).append(Token(row, position))
        self.sounds = sorted(sound for sound in self.tokens if sound.any_length)

    def _sound(self, segment: str, any_length: bool = True) -> Sound:
        key = self.inventory.identity(segment).key
        if any_length and self.is_long(segment):
            key = self.inventory.anatomy.without(key, LONG)
        return Sound(self.inventory.canonical(self.inventory.spelling(key)), any_length)

    def is_long(self, segment: str) -> bool:
        return bool(self.inventory.value(segment, "long"))

    def _replaced(self, segment: str, sound: Sound) -> str:
        """The sound, with the segment's stress and tone, and with its length unless that is the difference."""
        phone = self.inventory.phone(segment)._replace(base=self.inventory.phone(sound.text).base)
        if sound.any_length and self.is_long(segment):
            phone = phone._replace(base=phone.base + LONG)
        return self.inventory.canonical(str(phone))

    def _difference(self, one: Sound, other: Sound) -> frozenset[str]:
        """The features for which the sounds have opposite values."""
        value = self.inventory.value
        names = {*self.inventory.features(one.text), *self.inventory.features(other.text)}
        values = {name: {value(one.text, name), value(other.text, name)} for name in names}
        opposed = frozenset(name for name, both in values.items() if len(both - {None}) == 2)
        return opposed - _IMPLIED or opposed

    def distance(self, one: Sound, other: Sound) -> int:
        return len(self.difference(one, other))


def is_familiar(value: Value) -> bool:
    """Whether a class that is named by this value would be known at sight. Oral stops go by `-sonorant`."""
    is_binary = value.low == value.high and value.low in (PLUS, MINUS)
    return is_binary and value.feature in (*FAMILIAR, "spread-glottis") and value != Value("nasal", MINUS, MINUS)


def compared_group(words: WordList, typed: Sequence[str]) -> Group:
    """The sounds that the user named, each of which some word must have."""
    any_length = len({words.is_long(segment) for segment in typed}) == 1
    group = tuple(dict.fromkeys(words.sound(segment, any_length) for segment in typed))
    if len(group) < 2:
        hint = 'Name two or more, as in "l r". Sounds are compared whatever their stress and tone.'
        raise WugsmithError(f'"{" ".join(typed)}" is not two different sounds', hint=hint)
    for sound in group:
        if sound not in words.tokens:
            raise WugsmithError(f"no word has the sound {sound.text}", hint=_hint(words, sound, group))
    return group


def _hint(words: WordList, missing: Sound, group: Group) -> str:
    letters = words.inventory.key(missing.text)
    if any(letters == first + second for word in words.words for first, second in zip(word, word[1:], strict=False)):
        return f"The words have {letters} as two segments. Write it {missing.text} there, or space their segments."
    others = [sound for sound in words.sounds if sound not in group]
    if not others:
        return _listed(words.sounds)
    nearest = min(others, key=lambda sound: (sound.text[0] != missing.text[0], words.distance(sound, missing)))
    return f"Did you mean {nearest.text}? {_listed(words.sounds)}"


def _listed(sounds: Iterable[Sound]) -> str:
    return f"The words have {' '.join(sound.text for sound in sounds)}."


def pairs_within(words: WordList, group: Iterable[Sound]) -> list[SoundPair]:
    """The closest first."""
    return sorted(combinations(group, 2), key=lambda pair: words.distance(*pair))
