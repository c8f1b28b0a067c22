"""A batch of words to text, in the style in which each word was typed."""

import unicodedata
from typing import Literal

import numpy as np

from wugsmith.engine.batch import styles
from wugsmith.engine.batch.alphabet import Alphabet
from wugsmith.engine.batch.arrays import Ints, Mask, following, preceding, tabulate, where
from wugsmith.engine.batch.codes import (
    FIXED,
    FLAGS,
    FOOT_END,
    FOOT_FLAGS,
    FOOT_START,
    MORPHEME,
    NOTHING,
    ROW_EDGE,
    SHIFT,
    SYLLABLE,
    TONE_HERE,
    any_has,
    is_row_edge,
)
from wugsmith.engine.batch.words import Words
from wugsmith.engine.sounds.orthography import is_letter, length_as_macron

_SPACE = FIXED  # once the marks have been moved, that flag is spent, and says that a space goes before
_SIGNS = {FOOT_END: ")", SYLLABLE: ".", MORPHEME: "+", FOOT_START: "("}


class Writer:
    def __init__(self, alphabet: Alphabet, one_g: bool = False) -> None:
        """With `one_g`, the segment is written alike however it was typed, so that no stage seems to change it."""
        self.alphabet, self._one_g = alphabet, one_g
        self._tables: dict[tuple[int, int], Ints] = {}
        self._macron = alphabet.mapping(self._with_macron)

    def write(self, words: Words, boundaries: bool = False, opens: Mask | None = None) -> str:
        """A word a line, or a line for each word that `opens` a phrase. A `+` is written only if asked for."""
        words = self.with_macrons(words)
        if opens is not None or words.style.any() or any_has(words.codes, FLAGS) or self.alphabet.lettered.ever():
            codes = self._laid_out(words, boundaries)[1:]
            if opens is not None:
                codes = self._run_together(words, codes, opens)
            flag_bits = int(np.bitwise_or.reduce(codes) & FLAGS).bit_length()
            keys = codes >> SHIFT << flag_bits | codes & FLAGS
        else:
            flag_bits, keys = 0, words.codes[1:] >> SHIFT
        table = self._table(flag_bits)
        points = table.take(keys).view(np.uint32)
        if table.itemsize > points.itemsize:
            points = points.take(where(points != 0))
        text = str(points.view(f"U{len(points)}").item()) if len(points) else ""
        return unicodedata.normalize("NFC", text) if words.styled(styles.SPELT) else text

    def with_macrons(self, words: Words) -> Words:
        """Under `macron length`, long vowels have macrons, except in a word that was typed with the length mark."""
        if not self.alphabet.inventory.macron_is_length:
            return words
        at = where(self.alphabet.vowel(words.codes) & ~words.in_style(styles.LENGTH_MARK))
        return words.rewritten(at, self._macron(words.codes.take(at)))

    def _with_macron(self, vowel: str) -> str:
        phone = self.alphabet.inventory.phone(vowel)
        return vowel if is_letter(vowel) else str(phone._replace(base=length_as_macron(phone.base)))

    def lines(self, words: Words, boundaries: bool = False) -> list[str]:
        return self.write(words, boundaries).split("\n")[:-1]

    def _run_together(self, words: Words, codes: Ints, opens: Mask) -> Ints:
        """With a space, or in spaced text a #, between the words of a phrase. A word with nothing left gets none."""
        edges, phrase, is_said = where(is_row_edge(codes)), opens.cumsum(), words.sizes > 1
        said = where(is_said)
        divided = said[:-1][phrase.take(said[:-1]) == phrase.take(said[1:])]
        is_spaced = words.style.take(divided) & styles.SPACED > 0
        ends = np.where(np.append(opens[1:], True), ROW_EDGE, NOTHING)
        ends[divided] = np.where(is_spaced, self.alphabet.mark(" # "), self.alphabet.mark(" "))
        codes[edges] = codes.take(edges) & FLAGS | ends
        return codes

    def _table(self, flag_bits: int) -> Ints:
        """Each symbol's text with each choice of flags, padded to one width, so that one look-up writes a batch."""
        key = len(self.alphabet.texts), flag_bits
        if key not in self._tables:
            texts = [_with_signs(text, flags) for text in self._texts() for flags in range(1 << flag_bits)]
            self._tables = {key: np.array(texts)}
        return self._tables[key]

    def _texts(self) -> list[str]:
        alphabet = self.alphabet
        if not self._one_g:
            return alphabet.texts
        symbols = zip(alphabet.segments, alphabet.texts, strict=True)
        with_one_g = alphabet.inventory.with_one_g
        return [with_one_g(text) if segment and not is_letter(segment) else text for segment, text in symbols]

    def _laid_out(self, words: Words, boundaries: bool) -> Ints:
        """The codes, with only the flags that are to be written, and with marks where the word's style has them."""
        by_row: Ints = np.where(words.style & styles.DOTTED, SYLLABLE, 0)
        by_row |= np.where(words.style & styles.SPACED, _SPACE, 0)
        by_row |= MORPHEME if boundaries else 0
        if words.styled(styles.FEET):
            by_row |= np.where(words.style & styles.FEET, FOOT_FLAGS, 0)
        shown = np.insert(by_row.astype(np.int32).repeat(words.sizes), 0, 0)
        shown[words.edges[:-1] + 1] &= MORPHEME | FOOT_FLAGS
        shown[words.edges] &= MORPHEME | FOOT_FLAGS
        codes: Ints = words.codes & ~FLAGS | (words.codes | _SPACE) & shown
        moved = []
        if self.alphabet.lettered.ever():
            moved.append(self._tones(words, codes))
        if words.styled(styles.ONSET_STRESS):
            moved.append(self._stress(words, codes))
        if not moved:
            return codes
        at, marks = map(np.concatenate, zip(*moved, strict=True))
        return np.insert(codes, at, marks)

    def _stress(self, words: Words, codes: Ints) -> tuple[Ints, Ints]:
        """Take each stress mark off its vowel if it is known where the onset starts, and say where it goes."""
        typed = words.codes
        host = where(self.alphabet.stressed(typed) & words.in_style(styles.ONSET_STRESS))
        starts = typed & SYLLABLE > 0
        starts[words.edges[:-1] + 1] = True
        at, behind = preceding(starts, host + 1), preceding(self.alphabet.vowel(typed) | is_row_edge(typed), host)
        at = np.where((at <= behind) & (behind == host - 2), host - 1, at)  # a lone consonant is an onset
        moves = at > behind
        at, host = at[moves], host[moves]
        marks = self._taken_off(codes, host, "stress") | codes.take(at) & FLAGS  # it follows any space or boundary
        codes[at] &= ~FLAGS
        marks[words.style.take(words.rows(at)) & styles.UNDOTTED_STRESS > 0] &= ~SYLLABLE
        return at, marks

    def _tones(self, words: Words, codes: Ints) -> tuple[Ints, Ints]:
        """Take tone letters off their vowels, and put them where they were typed, or else where their syllables end."""
        typed = words.codes
        host = self.alphabet.lettered.positions(typed)
        style = words.style.take(words.rows(host))
        ahead = following(self.alphabet.vowel(typed) | self.alphabet.toned(typed) | is_row_edge(typed), host)
        by_syllable = style & styles.VOWEL_TONE == 0

        def first(flag: int) -> tuple[Mask, Ints]:
            gap = following((typed & flag > 0) | is_row_edge(typed), host)
            return (gap <= ahead) & (typed.take(gap) & flag > 0), gap

        choices = [
            first(TONE_HERE),
            (~by_syllable, host + 1),
            (is_row_edge(typed.take(ahead)), ahead),
            first(SYLLABLE),
            first(MORPHEME),
            (style & styles.SYLLABLE_TONE > 0, np.maximum(ahead - 1, host + 1)),  # one consonant is the next onset
        ]
        at = np.select([holds for holds, _ in choices], [gap for _, gap in choices], host + 1)
        return at, self._taken_off(codes, host, "tone") | np.where(style & styles.SPACED_TONE, _SPACE, 0)

    def _taken_off(self, codes: Ints, host: Ints, part: Literal["stress", "tone"]) -> Ints:
        """Strip these segments of their stress or their tone letters, and give those as marks."""
        alphabet = self.alphabet

        def split(symbol: int) -> tuple[int, int]:
            phone = alphabet.inventory.phone(alphabet.segments[symbol] or "")
            if part == "stress":
                return alphabet.mark(phone.stress), alphabet.code(str(phone._replace(stress="")))
            rest = phone._replace(tone=phone.tone.removesuffix(phone.tone_letters))
            return alphabet.mark(phone.tone_letters), alphabet.code(str(rest))

        symbols = codes.take(host) >> SHIFT
        codes[host] = codes.take(host) & FLAGS | tabulate(lambda symbol: split(symbol)[1], symbols)
        return tabulate(lambda symbol: split(symbol)[0], symbols)


def _with_signs(text: str, flags: int) -> str:
    """A symbol, after whatever is written in the gap before it. A foot's bracket does for a dot."""
    if flags & FOOT_FLAGS:
        flags &= ~SYLLABLE
    signs = [sign for flag, sign in _SIGNS.items() if flags & flag]
    return " ".join(["", *signs, text]) if flags & _SPACE else "".join([*signs, text])
