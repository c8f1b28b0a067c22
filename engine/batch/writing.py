"""A batch of words to text, in the style in which each word was typed."""

import numpy as np

from wugsmith.engine.batch import styles
from wugsmith.engine.batch.alphabet import FLAGS, MORPHEME, SHIFT, SYLLABLE, TONE_HERE, Alphabet, is_edge
from wugsmith.engine.batch.arrays import Ints, Mask, following, preceding, tabulate, where
from wugsmith.engine.batch.words import Words

_SPACE = 4  # once the marks have been moved, this flag says that a space goes before


class Writer:
    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self._tables: dict[tuple[int, int], Ints] = {}

    def write(self, words: Words, boundaries: bool = False) -> str:
        """A word a line. Morpheme boundaries are left out unless asked for."""
        codes = words.codes
        if words.style.any() or np.bitwise_or.reduce(codes) & FLAGS or self.alphabet.lettered.ever():
            codes = self._laid_out(words, boundaries)
        # Each code's text is padded to one width, so that a single look-up writes the batch.
        variants = 1 << SHIFT if codes is not words.codes else 1
        symbols = len(self.alphabet.texts)
        if (symbols, variants) not in self._tables:
            texts = [self._text(code) if code & FLAGS < variants else "" for code in range(symbols << SHIFT)]
            self._tables = {(symbols, variants): np.array(texts)}
        table = self._tables[symbols, variants]
        points = table.take(codes[1:]).view(np.uint32)
        points = points if table.itemsize == 4 else points.take(where(points != 0))
        return str(points.view(f"U{len(points)}").item()) if len(points) else ""

    def lines(self, words: Words, boundaries: bool = False) -> list[str]:
        return self.write(words, boundaries).split("\n")[:-1]

    def _text(self, code: int) -> str:
        signs = "." * bool(code & SYLLABLE) + "+" * bool(code & MORPHEME)
        text = self.alphabet.texts[code >> SHIFT]
        return " ".join(["", *signs, text]) if code & _SPACE else signs + text

    def _laid_out(self, words: Words, boundaries: bool) -> Ints:
        """The codes, with only the flags that are to be written, and with marks where the word's style has them."""
        shown: Ints = np.where(words.style & styles.DOTTED, SYLLABLE, 0)
        shown |= np.where(words.style & styles.SPACED, _SPACE, 0)
        shown = np.append(0, (shown | boundaries * MORPHEME).repeat(words.sizes))
        shown[words.edges[:-1] + 1] &= MORPHEME
        shown[words.edges] &= MORPHEME
        codes: Ints = words.codes & ~FLAGS | (words.codes | _SPACE) & shown
        moved = [self._tones(words, codes)] if self.alphabet.lettered.ever() else []
        moved += [self._stress(words, codes)] if words.styled(styles.ONSET_STRESS) else []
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
        at, behind = preceding(starts, host + 1), preceding(self.alphabet.vowel(typed) | is_edge(typed), host)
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
        ahead = following(self.alphabet.vowel(typed) | self.alphabet.toned(typed) | is_edge(typed), host)
        by_syllable = style & styles.VOWEL_TONE == 0

        def first(flag: int) -> tuple[Mask, Ints]:
            gap = following((typed & flag > 0) | is_edge(typed), host)
            return (gap <= ahead) & (typed.take(gap) & flag > 0), gap

        choices = [
            first(TONE_HERE),
            (~by_syllable, host + 1),
            (is_edge(typed.take(ahead)), ahead),
            first(SYLLABLE),
            first(MORPHEME),
            (style & styles.SYLLABLE_TONE > 0, np.maximum(ahead - 1, host + 1)),  # one consonant is the next onset
        ]
        at = np.select([holds for holds, _ in choices], [gap for _, gap in choices], host + 1)
        return at, self._taken_off(codes, host, "tone") | np.where(style & styles.SPACED_TONE, _SPACE, 0)

    def _taken_off(self, codes: Ints, host: Ints, part: str) -> Ints:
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
