"""How a spelt form may be pronounced. `@to-spelling` runs one way only, so each guess is confirmed by spelling it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, product

from wugsmith.engine.analysis.language import Language
from wugsmith.engine.analysis.transcription import past_reading, read_stems, spellings
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.faults import located
from wugsmith.engine.sounds.orthography import is_letter
from wugsmith.learner.common.corpus import EDGE, Word
from wugsmith.learner.scoring.attestation import real_words
from wugsmith.learner.scoring.candidates import unstressed

BEAM = 100  # guesses that are kept at each letter


class Unpronounceable(WugsmithError):
    """A spelt form has a letter that stands for no sound."""


class Pronouncer:
    """For the surface forms of one cell."""

    def __init__(self, engine: Engine, cell: str | None) -> None:
        self.engine, self.cell = engine, cell
        self._language = Language(past_reading(engine))
        forms = [word.form for word in real_words(engine, cell)]
        self._bigrams = {pair for form in forms for pair in pairwise((EDGE, *unstressed(form), EDGE))}
        named = [segment for segment in self._language.attested if not is_letter(segment)]
        segments = dict.fromkeys([*(segment for form in forms for segment in form), *named])
        trigrams = dict.fromkeys(form[at : at + 3] for form in forms for at in range(len(form) - 2))
        self._values = self._sound_values([*zip(segments), *product(segments, repeat=2), *trigrams])

    def __call__(self, text: str) -> list[Word]:
        """Those most like the real forms first. If no sounds are spelt just so, the text is read as a stem would be."""
        letters = self.engine.spelling.in_small_letters(text)
        guesses = self._guesses(letters)
        spelt = spellings(self.engine, guesses, self.cell)
        if confirmed := [guess for guess, spelling in zip(guesses, spelt, strict=True) if spelling == letters]:
            return confirmed
        words = read_stems(self.engine, [letters])
        if words.faults():
            raise unpronounceable(self.engine, text)
        return self.engine.segments(words)

    def _sound_values(self, stretches: list[Word]) -> dict[str, list[Word]]:
        """What each letter, or run of letters, stands for in some of these stretches of segments."""
        spelt = dict(zip(stretches, spellings(self.engine, stretches, self.cell), strict=True))
        values: dict[str, dict[Word, None]] = defaultdict(dict)
        for stretch, letters in spelt.items():
            if len(stretch) > 1 and letters.startswith(first := spelt[stretch[:1]]):
                stretch, letters = stretch[1:], letters.removeprefix(first)
            if len(stretch) > 1 and letters.endswith(last := spelt[stretch[-1:]]):
                stretch, letters = stretch[:-1], letters.removesuffix(last)
            if letters:
                values[letters][stretch] = None
        return {letters: _stressed_only_if_spelt(own) for letters, own in values.items()}

    def _guesses(self, letters: str) -> list[Word]:
        guesses: list[list[Word]] = [[()]]  # for each number of letters from the start
        for end in range(1, len(letters) + 1):
            longer = (
                guess + value
                for start in range(end)
                for value in self._values_of(letters[start:end])
                for guess in guesses[start]
            )
            guesses.append(sorted(dict.fromkeys(longer), key=self._oddness)[:BEAM])
        return sorted(guesses[-1], key=lambda guess: self._oddness((*guess, EDGE)))

    def _values_of(self, letters: str) -> Iterator[Word]:
        """A letter that no real word has may be a segment, written as it is."""
        if letters in self._values:
            yield from self._values[letters]
        elif len(letters) == 1:
            yield from zip(self._language.segments_among([letters]))

    def _oddness(self, guess: Word) -> tuple[int, int]:
        return sum(pair not in self._bigrams for pair in pairwise((EDGE, *unstressed(guess)))), len(guess)


def unpronounceable(engine: Engine, text: str) -> Unpronounceable:
    """The fault of a form that `Pronouncer` can make nothing of."""
    fault = read_stems(engine, [engine.spelling.in_small_letters(text)]).faults()[0]
    hint = fault.hint if engine.grammar.reads_spelling else "Spell it as the @to-spelling block would."
    return Unpronounceable(located(fault, text, 0).cause, None, hint)


def _stressed_only_if_spelt(values: Iterable[Word]) -> list[Word]:
    """Letters that also stand for unstressed sounds say nothing of stress."""
    values = list(values)
    return [value for value in values if value == unstressed(value) or unstressed(value) not in values]
