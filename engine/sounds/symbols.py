"""Symbols that aren't what they seem, and what to say about one that is unknown."""

import re
import unicodedata

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.sounds.diacritics import DIACRITICS, TWINS

# In a transcription, these can mean only one thing.
READ_AS = {":": "ː", "꞉": "ː", "ε": "ɛ", "ǝ": "ə", "ә": "ə", "γ": "ɣ", "φ": "ɸ", "α": "ɑ", "ɩ": "ɪ", "ι": "ɪ", "ɷ": "ʊ"}
READ_AS |= {"ᴜ": "ʊ"}
READ_AS |= dict(zip("аеорсух", "aeopcyx", strict=True)) | {"ο": "o"}  # Cyrillic and Greek twins of Latin letters
SPACES = "\t\u00a0\u2002\u2003\u2007\u2009\u200a\u202f"
INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
GLYPH_CHOICES = "\u200c\u200d\ufe00\ufe0e\ufe0f"  # invisible too, but in spelling they matter

_PROBABLY = {
    **dict.fromkeys("'’‘`´′", "ˈ (stress) or ʼ (ejective)"),
    **{",": "ˌ (secondary stress)", "?": "ʔ", "!": "ǃ (a click)", "|": "ǀ (a click)", "∫": "ʃ"},
    **{"-": "+ (a morpheme boundary)", "=": "+ (a morpheme boundary)", "·": ". (a syllable edge) or ˑ (half long)"},
    **{"ł": "ɫ or ɬ", "ß": "β", "δ": "ð", "η": "ŋ", "λ": "ʎ", "ı": "ɪ or ɯ"},
    **{"Λ": "ʌ", "^": "ʌ", "@": "ə", "Ø": "ø", "∅": "ø", "υ": "ʊ or ʋ", "∂": "ð", "þ": "θ", "~": "a tilde, as in ã"},
    **dict(zip("AEINOSTUZD", "ɑɛɪŋɔʃθʊʒð", strict=True)),
}
_SYNTAX = ",=%@/[]'\"‘“"  # on a `segment` line
_STRAY = "A diacritic follows a segment or a class. To add or drop one by rule, write V -> Vː or Cʰ -> C."
_ADVICE = {
    **dict.fromkeys("012456789", "For a tone, raise the digits, as in ma⁵¹. For spelling, use `inventory letters`."),
    **dict.fromkeys("ᵢⱼ", "To name a segment, number it: `C=1 -> ∅ / _ $1`."),
    **dict.fromkeys("[]", "Marks have signs, and follow the word: stɪŋ[+backing]."),
    "3": "Did you mean ɜ or ʒ? For a tone, raise the digits, as in ma³⁵.",
    **dict.fromkeys("‖_", "Rules see one word at a time: give each word on a line of its own."),
    **dict.fromkeys("()", "For a sound that may be left out, give the word twice: with it and without."),
    "/": "Give one form at a time, or put ~ between spaces to divide variants.",
    "#": "Type a word without its edges, and one word at a time.",
    "σ": "A syllable edge is a dot, and a `syllables (C)V(C)` line finds the syllables.",
}
_AMERICANIST = {"š": "ʃ", "ž": "ʒ", "č": "t͡ʃ", "ǰ": "d͡ʒ"}


def named(symbol: str) -> str:
    points = " ".join(f"U+{ord(letter):04X}" for letter in symbol[:8])
    name = unicodedata.name(symbol, "") if len(symbol) == 1 else ""
    return f"{symbol if symbol.isprintable() else ''} ({points}{', ' + name.lower() if name else ''})".lstrip()


def column_of(error: WugsmithError, text: str) -> int:
    """Where in a word the symbol stands that an error names."""
    point = re.search(r"U\+([0-9A-F]+)", error.cause)
    return max(unicodedata.normalize("NFC", text).find(chr(int(point[1], 16))), 0) + 1 if point else 1


def not_one_segment(token: str) -> WugsmithError:
    hint = "In spaced text each token is one segment: space out every segment, or none."
    return WugsmithError(f"{named(unicodedata.normalize('NFC', token))} is not one segment", hint=hint)


def unknown(symbol: str, inventory: str, like: str = "") -> WugsmithError:
    """`like` is the symbol's letter, if only a diacritic is unknown."""
    symbol = unicodedata.normalize("NFC", symbol)
    declaration = f"segment {symbol} = {like}" if like else f"segment {_quoted(symbol)} [+syllabic]"
    hint = f"Declare it, as in `{declaration}`, or use `inventory letters` for spelling."
    if not symbol.isprintable():
        hint = "It is invisible: retype the word."
    elif inventory == "letters":
        hint = ""
    elif symbol in _AMERICANIST:
        hint = f"Did you mean {_AMERICANIST[symbol]}? Declare it, as in `segment {symbol} = {_AMERICANIST[symbol]}`."
    elif symbol in _ADVICE:
        hint = _ADVICE[symbol]
    elif symbol[0] in DIACRITICS or symbol[0] in TWINS or unicodedata.category(symbol[0]) == "Mn":
        hint = _STRAY
    elif symbol in _PROBABLY:
        hint = f"Did you mean {_PROBABLY[symbol]}? {hint if symbol.isalpha() else ''}".strip()
    return WugsmithError(f"unknown symbol {named(symbol)}", hint=hint)


def _quoted(symbol: str) -> str:
    return '"' + symbol.replace('"', '""') + '"' if symbol[0] in _SYNTAX else symbol
