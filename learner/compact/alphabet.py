"""Words as strings with one character for each segment, so that they slice, hash and compare quickly."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from wugsmith.engine.patterns import Class
from wugsmith.engine.sounds.suprasegmentals import STRESSES
from wugsmith.learner.common.corpus import EDGE, Word

if TYPE_CHECKING:
    from wugsmith.engine.derivation import Engine

# The first characters are not segments. The very first is what a failed match reads.
PLUS, CONSONANT, VOWEL, COPY, STRESS, DESTRESS = "\2\3\4\5\6\7"
_RESERVED = ("\0", EDGE, PLUS, CONSONANT, VOWEL, COPY, STRESS, DESTRESS)


class Alphabet:
    def __init__(self, engine: "Engine", words: Iterable[Word]) -> None:
        found = {segment for word in words for segment in word}
        self.written = found
        self.segments = [*_RESERVED, *sorted(found | set(map(_unstressed, found)))]
        self.codes = {segment: chr(n) for n, segment in enumerate(self.segments) if n >= len(_RESERVED)}
        self.vowels, self.consonants = (
            {self.codes[segment] for segment in engine.members(Class(name), list(self.codes))} for name in "VC"
        )
        self._bare = {ord(code): self.codes[_unstressed(segment)] for segment, code in self.codes.items()}
        self._shape = {ord(code): CONSONANT for code in self.consonants} | {ord(code): VOWEL for code in self.vowels}

    def add(self, segment: str, like: str) -> str:
        """Make room for a new segment, a vowel or a consonant as `like` is, and give its code."""
        code = self.codes[segment] = chr(len(self.segments))
        self.segments.append(segment)
        (self.vowels if like in self.vowels else self.consonants).add(code)
        self._shape[ord(code)] = self.shape(like)
        return code

    def drop(self, code: str) -> None:
        del self.codes[self.segments[ord(code)]]
        self.vowels.discard(code)
        self.consonants.discard(code)

    def encode(self, word: Iterable[str]) -> str:
        return "".join(map(self.codes.__getitem__, word))

    def decode(self, text: Iterable[str]) -> Word:
        return tuple(self.segments[ord(code)] for code in text)

    def spell(self, text: str) -> str:
        return "".join(self.decode(text))

    def bare(self, text: str) -> str:
        """Without stress."""
        return text.translate(self._bare)

    def shape(self, text: str) -> str:
        """With CONSONANT and VOWEL in place of each."""
        return text.translate(self._shape)


def _unstressed(segment: str) -> str:
    return segment.lstrip(STRESSES) or segment
