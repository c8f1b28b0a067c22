"""Stress marks and tone letters, typed on their own, are put on their vowels. Where each stood is a syllable edge."""

from collections.abc import Callable

import numpy as np

from wugsmith.engine.batch import styles
from wugsmith.engine.batch.alphabet import Alphabet
from wugsmith.engine.batch.arrays import Ints, Mask, firsts, following, marked, preceding, where
from wugsmith.engine.batch.codes import FIXED, FLAGS, SHIFT, SYLLABLE, TONE_HERE, closed, is_row_edge
from wugsmith.engine.batch.words import Words
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.sounds.suprasegmentals import STRESSES, TONE_BARS, TONE_DIGITS, TONE_LETTERS, WORD_ACCENTS

_STRAY_STRESS = WugsmithError(
    "a stress mark has no vowel",
    hint="Type each stress mark before a vowel of its own, or before that vowel's syllable.",
)
_STRAY_TONE = WugsmithError(
    "a tone mark has no vowel", hint="Type each tone mark after a vowel of its own, or after that vowel's syllable."
)


class Docker:
    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self._stressed = alphabet.mapping(lambda vowel, mark: alphabet.texts[mark] + vowel)
        self._toned = alphabet.mapping(lambda vowel, mark: vowel + alphabet.texts[mark])

    def __call__(self, words: Words) -> Words:
        words = words.with_codes(closed(words.codes).astype(np.int32))
        for marks, dock in ((TONE_LETTERS, self._dock_tones), (STRESSES, self._dock_stress)):
            if len(at := self._loose(words.codes, tuple(marks))):
                dock(words, at)
                words = words.with_codes(closed(words.codes))
        return words.with_codes(words.codes.astype(self.alphabet.dtype))

    def _loose(self, codes: Ints, marks: tuple[str, ...]) -> Ints:
        symbols = zip(self.alphabet.texts, self.alphabet.segments, strict=True)
        return where(
            np.array([not segment and text.startswith(marks) for text, segment in symbols]).take(codes >> SHIFT)
        )

    def _vowels(self, codes: Ints) -> Mask:
        """What couldn't be read may be a vowel."""
        vowels = self.alphabet.vowel(codes)
        if self.alphabet.faults:
            vowels |= np.isin(codes >> SHIFT, list(self.alphabet.faults))
        return vowels

    def _dock_stress(self, words: Words, at: Ints) -> None:
        """A mark is the next vowel's. In a word that has them before onsets, each is a syllable edge too."""
        codes, rows, vowel = words.codes, words.rows(at), self._vowels(words.codes)
        host = following(vowel | is_row_edge(codes), at)
        docks = firsts(host) & ~is_row_edge(codes.take(host))
        after_dot = codes.take(at) & SYLLABLE > 0
        after_onset = ~(vowel | is_row_edge(codes)).take(at - 1) & ~after_dot
        at_onsets = marked(len(words), rows[host > at + 1])
        at_onsets |= (words.style & styles.DOTTED > 0) & ~marked(len(words), rows[after_onset])
        words.style[rows] &= ~styles.STYLE(styles.ONSET_STRESS)
        words.style[at_onsets] |= styles.ONSET_STRESS
        words.style[rows[~after_dot & ~is_row_edge(codes.take(at - 1))]] |= styles.UNDOTTED_STRESS
        self._put(codes, at[docks], host[docks], self._stressed)
        codes[at[docks & at_onsets.take(rows)]] |= SYLLABLE
        self._refuse(codes, at[~docks], _STRAY_STRESS)

    def _dock_tones(self, words: Words, at: Ints) -> None:
        """A tone is that of the last vowel of its syllable or, in a syllable with none, of the last consonant."""
        codes, at = words.codes, self._besides_accents(words, at)
        rows, vowel = words.rows(at), self._vowels(codes)
        ends_syllable = is_row_edge(codes) | marked(len(codes), at)
        ends_syllable[:-1] |= (codes[1:] & SYLLABLE > 0) & ~ends_syllable[1:]
        floor, host = preceding(ends_syllable, at), preceding(vowel | is_row_edge(codes), at)
        host = np.where(host > floor, host, at - 1)
        is_sound = np.array([segment is not None for segment in self.alphabet.segments]).take(codes.take(host) >> SHIFT)
        docks = (is_sound | vowel.take(host)) & ~self.alphabet.sign(codes.take(host))

        after_coda = marked(len(words), rows[docks & (host < at - 1)])
        next_is_coda = ~(vowel | is_row_edge(codes)).take(at + 1) & (codes.take(at + 1) & FLAGS == 0)
        last = is_row_edge(codes.take(following(vowel | is_row_edge(codes) | marked(len(codes), at), at)))
        before_coda = marked(len(words), rows[next_is_coda & last & ~self.alphabet.sign(codes.take(at + 1))])
        of_syllable = after_coda | ~before_coda
        words.style[rows] |= np.where(of_syllable, styles.SYLLABLE_TONE, styles.VOWEL_TONE).astype(styles.STYLE)[rows]
        self._note_scale(words)

        self._put(codes, at[docks], host[docks], self._toned)
        certain = after_coda.take(rows) | vowel.take(at + 1)  # or else the tone may stand before a coda: pa⁵¹nta³
        edge = np.where(of_syllable.take(rows), SYLLABLE | np.where(certain, FIXED, 0), 0)
        codes[at[docks]] |= TONE_HERE | edge[docks]
        self._refuse(codes, at[~docks], _STRAY_TONE)

    def _besides_accents(self, words: Words, at: Ints) -> Ints:
        """Make signs of the word accents, ¹ and ², in a word that starts with one. The rest are tones."""
        codes = words.codes
        accents = {self.alphabet.mark(accent): self.alphabet.code(accent) for accent in WORD_ACCENTS}
        is_accent = np.isin(codes.take(at) & ~FLAGS, list(accents))
        stress = marked(len(codes), self._loose(codes, tuple(STRESSES)))
        first = is_row_edge(codes.take(preceding(~stress, at)))
        is_accent &= marked(len(words), words.rows(at[is_accent & first])).take(words.rows(at))
        for mark, sign in accents.items():
            here = at[is_accent & (codes.take(at) & ~FLAGS == mark)]
            codes[here] = codes.take(here) & FLAGS | sign
        return at[~is_accent]

    def _note_scale(self, words: Words) -> None:
        digits, bars = (words.rows(self._loose(words.codes, tuple(scale))) for scale in (TONE_DIGITS, TONE_BARS))
        accented = marked(len(words), words.rows(self.alphabet.toned.positions(words.codes)))
        for style, this_scale, other_scale in ((styles.DIGITS, digits, bars), (styles.BARS, bars, digits)):
            words.style[marked(len(words), this_scale) & ~marked(len(words), other_scale) & ~accented] |= style

    def _put(self, codes: Ints, at: Ints, host: Ints, dock: Callable[..., Ints]) -> None:
        codes[host] = codes.take(host) & FLAGS | dock(codes.take(host), codes.take(at) >> SHIFT)
        codes[at] &= FLAGS

    def _refuse(self, codes: Ints, at: Ints, error: WugsmithError) -> None:
        if len(at):
            codes[at] = self.alphabet.fault(error)
