"""Stress and tone, which ride on a segment and outlive changes to it, and the signs that stand between segments."""

import re
import unicodedata
from typing import NamedTuple

PRIMARY, SECONDARY = "ˈ", "ˌ"
STRESSES = PRIMARY + SECONDARY
TONELESS = 0  # as a pitch
TONE_MARKS = {"\u030b": 5, "\u0301": 4, "\u0304": 3, "\u0300": 2, "\u030f": 1, "\u0302": 42, "\u030c": 24}
TONE_MARKS |= {"\u1dc4": 34, "\u1dc5": 23, "\u1dc6": 32, "\u1dc7": 43, "\u1dc8": 242, "\u1dc9": 424}
TONE_BARS, TONE_DIGITS = "˩˨˧˦˥", "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LEVELS = {letter: level for scale in (TONE_BARS, "꜖꜕꜔꜓꜒") for level, letter in enumerate(scale, 1)}
_LEVELS |= {digit: level for level, digit in enumerate(TONE_DIGITS)}
TONE_LETTERS = "".join(_LEVELS)
_LEVELS_OF_BARS = range(1, len(TONE_BARS) + 1)
_LONGEST_CONTOUR = 9  # levels

SANDHI = "⁻"  # in ²¹⁴⁻³⁵ the tone is the first, and the second is what sandhi makes of it

FLOATING_TONES = {"Ⓗ": 4, "Ⓜ": 3, "Ⓛ": 2}  # with their pitches
FLOATING_TWINS = {"$H": "Ⓗ", "$M": "Ⓜ", "$L": "Ⓛ"}  # on the keyboard
OWN_FEATURE = "[+"  # starts each feature of one's own that a rule has put on a segment, as in a[+tonic]

# Rules look past these unless they name them: downstep, upstep, linking, intonation, the stand-in for a letter,
# the asterisk of a reconstruction, and floating tones.
STAR = "*"  # before a reconstruction
SIGNS = "ꜜꜛ↓↑‿↗↘◌" + STAR + "".join(FLOATING_TONES)
WORD_ACCENTS = ("¹", "²")  # signs too, in a word that starts with one

_TONE_LETTERS = re.compile(f"[{TONE_LETTERS}].*")  # with any phonation among them, as in ˧ˀ˥
_TONE_MARK = re.compile(f"[{''.join(TONE_MARKS)}]")
_FIRST_LETTER = re.compile("[\u02b0-\u02ff\u1d2c-\u1d6a\u1d9b-\u1dbfⁿ]*.[\u0300-\u035b]*")  # after any raised ones
_MARK_OF = {pitch: mark for mark, pitch in TONE_MARKS.items()}


def pitch_of(tone: str) -> int:
    """Accents or tone letters in Chao's numbers, such as 51 for a high fall."""
    before_sandhi, _, _ = tone.partition(SANDHI)
    levels = [_LEVELS[letter] for letter in before_sandhi if letter in _LEVELS]
    digits = "".join(map(str, levels or [TONE_MARKS[mark] for mark in tone]))
    return int(digits[:_LONGEST_CONTOUR]) if digits else TONELESS


class Phone(NamedTuple):
    """A segment taken apart. The parts are spelt as they were typed."""

    base: str
    stress: str = ""
    tone: str = ""
    own: str = ""  # see OWN_FEATURE

    @classmethod
    def of(cls, text: str) -> "Phone":
        text = unicodedata.normalize("NFD", text)
        stress = text[0] if len(text) > 1 and text[0] in STRESSES else ""
        text = text.removeprefix(stress)
        first, rest = text[:1], text[1:]  # the first character is never a tone
        found = _TONE_LETTERS.search(rest)
        letters = found[0] if found else ""
        rest = rest.removesuffix(letters)
        accents = "".join(_TONE_MARK.findall(rest))
        return cls(first + _TONE_MARK.sub("", rest), stress, accents + letters)

    @property
    def tone_letters(self) -> str:
        """The tone, if it is written after the segment and not over it."""
        return self.tone.lstrip("".join(TONE_MARKS))

    @property
    def pitch(self) -> int:
        return pitch_of(self.tone)

    @property
    def bare(self) -> "Phone":
        """Without stress or tone."""
        return Phone(self.base)

    def pitched(self, pitch: int, like: str = "") -> "Phone":
        """With another tone, written the way that its own is, or else the way that the tone `like` is."""
        model = self.tone_letters or like
        if not pitch or (pitch in _MARK_OF and not model):
            return self._replace(tone=_MARK_OF.get(pitch, ""))
        levels = [int(digit) for digit in str(pitch)]
        if (model and model[0] in TONE_DIGITS) or not all(level in _LEVELS_OF_BARS for level in levels):
            return self._replace(tone="".join(TONE_DIGITS[level] for level in levels))
        return self._replace(tone="".join(TONE_BARS[level - 1] for level in levels))

    def followed_by(self, pitch: int, like: str = "") -> "Phone":
        """With another tone after its own, as a contour. Two equal levels in a row are one."""
        own, more = str(self.pitch or ""), str(pitch)
        levels = own + more.removeprefix(own[-1:])
        return self.pitched(int(levels[:_LONGEST_CONTOUR]), like)

    def __str__(self) -> str:
        letters = self.tone_letters
        marks = self.tone.removesuffix(letters)
        text = _FIRST_LETTER.sub(lambda letter: letter[0] + marks, self.base, count=1) if marks else self.base
        return unicodedata.normalize("NFC", self.stress + text + letters) + self.own
