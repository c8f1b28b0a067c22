"""Spaced text as dictionaries and word lists really print it, put so that each token is one segment."""

import re
from collections.abc import Callable, Container

from wugsmith.engine.sounds.diacritics import ASPIRATED, DIACRITICS, NASALS, PREFIXES, STOPS, TWINS
from wugsmith.engine.sounds.letters import readable_letters
from wugsmith.engine.sounds.suprasegmentals import SANDHI, SIGNS, TONE_LETTERS, TONE_MARKS

_COMBINING = "\u0300-\u036f"
_APOSTROPHES = "'’"
_LONGEST_VOWEL = 8  # characters, with its diacritics


class Respacer:
    def __init__(self, declared: Container[str]) -> None:
        """The `declared` characters are segments in their own right."""

        def among(letters: str) -> str:
            return "[" + re.escape("".join(letter for letter in letters if letter not in declared)) + "\0]"

        letters = readable_letters().items()
        vowel = among("".join(key for key, features in letters if features["syllabic"]))
        consonant = among("g" + "".join(key for key, features in letters if len(key) == 1 and not features["syllabic"]))
        mark, tone = among("".join([*DIACRITICS, *TWINS, *TONE_MARKS, ":", SANDHI])), among(TONE_LETTERS)
        within_tone = among(f"{TONE_LETTERS}{SANDHI}⁽")
        prefix = f"{among(''.join(PREFIXES))}+[{_COMBINING}]?(?:{vowel}|{consonant})"
        self.reading = re.compile(r"(?<![^ \n])[^ \n/]+/(?=[^ \n/])")  # CLTS's u/w: written u, and read w
        self.lone = re.compile(rf"[^/]+/.{mark}*")  # a word of one such token
        self.mends: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
            (re.compile(rf" (?={mark})(?!{prefix})(?<=[^ \n+] )"), ""),  # q ˖
            (re.compile(rf" (?={tone})(?<={within_tone} )"), ""),  # ² ⁴
            (re.compile(rf"(?<={consonant}) ?{among(_APOSTROPHES)}(?=[ \n]|{mark})"), "ʼ"),  # k’ a
            (
                re.compile(rf"({among(NASALS + STOPS + ASPIRATED)}[{_COMBINING}]?) (?={consonant})"),
                self._passed,
            ),  # aⁿ d, oʰ k
        ]
        self.no_consonant = re.compile(rf"(?:{vowel}[{_COMBINING}ːˑ]*|[\n{SIGNS}]|\A)\Z")

    def __call__(self, text: str) -> str:
        if "/" in text:
            text = "\n".join(map(self._as_read, text.split("\n")))
        for pattern, mended in self.mends:
            text = pattern.sub(mended, text)
        return text

    def _as_read(self, line: str) -> str:
        is_tokens = " " in line or self.lone.fullmatch(line)
        return self.reading.sub("", line) if is_tokens else line

    def _passed(self, found: re.Match[str]) -> str:
        """A raised letter that follows no consonant is the next one's."""
        before = found.string[max(found.start() - _LONGEST_VOWEL, 0) : found.start()]
        return f" {found[1]}" if self.no_consonant.search(before) else found[0]
