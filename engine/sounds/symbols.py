"""Symbols that aren't what they seem, and what to say about one that is unknown."""

import unicodedata

from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.sounds.diacritics import DIACRITICS, TWINS

# In a transcription, these can mean only one thing.
READ_AS = {":": "ː", "꞉": "ː", "ε": "ɛ", "ǝ": "ə", "ә": "ə", "γ": "ɣ", "φ": "ɸ", "α": "ɑ", "ɩ": "ɪ", "ι": "ɪ"}
READ_AS |= {"ɷ": "ʊ", "ᴜ": "ʊ"}
READ_AS |= dict(zip("аеорсух", "aeopcyx", strict=True)) | {"ο": "o"}  # Cyrillic and Greek twins of Latin letters
SPACES = "\t\u00a0\u2002\u2003\u2007\u2009\u200a\u202f"
INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
GLYPH_CHOICES = "\u200c\u200d\ufe00\ufe0e\ufe0f"  # invisible too, but in spelling they matter

# What was probably meant by a symbol that the IPA lacks.
_PROBABLY = {
    **dict.fromkeys("'’‘`´′", "ˈ (stress) or ʼ (ejective)"),
    **{",": "ˌ (secondary stress)", "?": "ʔ", "!": "ǃ (a click)", "|": "ǀ (a click)", "∫": "ʃ"},
    **{"-": "+ (a morpheme boundary)", "=": "+ (a morpheme boundary)", "·": ". (a syllable edge) or ˑ (half long)"},
    **{"ł": "ɫ or ɬ", "ß": "β", "δ": "ð", "η": "ŋ", "λ": "ʎ", "ı": "ɪ or ɯ"},
    **{"Λ": "ʌ", "^": "ʌ", "@": "ə", "Ø": "ø", "∅": "ø", "υ": "ʊ or ʋ", "∂": "ð", "þ": "θ", "~": "a tilde, as in ã"},
    **dict(zip("AEINOSTUZD", "ɑɛɪŋɔʃθʊʒð", strict=True)),  # as in SAMPA
}
_MOST_POINTS = 8  # code points that a message lists
_SYNTAX = ",=%@/[]'\"‘“"  # on a `segment` line
_STRAY = "A diacritic follows a segment or a class. To add or drop one by rule, write V -> Vː or Cʰ -> C."
_ADVICE = {
    "\\": "An editor turns a backslash and a name into a symbol only when you pick it, with Enter or Tab.",
    **dict.fromkeys("012456789", "For a tone, raise the digits, as in ma⁵¹. For spelling, use `inventory letters`."),
    **dict.fromkeys("ᵢⱼ", "To name a segment, number it: `C=1 -> ∅ / _ $1`."),
    **dict.fromkeys("[]", "Marks and tags follow the word: stɪŋ[+backing]. For cycles, add `block NAME @cyclic`."),
    "3": "Did you mean ɜ or ʒ? For a tone, raise the digits, as in ma³⁵.",
    **dict.fromkeys("‖_", "Give each word on a line of its own, or add the line `phrases` and use spaces."),
    **dict.fromkeys("()", "For a sound that may be left out, give the word twice: with it and without."),
    "/": "Give one form at a time, or put ~ between spaces to divide variants.",
    "#": "Type a word without its edges. For several words at a time, add the line `phrases`.",
    "σ": "In a rule σ is a whole syllable, given a line such as `syllables (C)V(C)`. A syllable's edge is a dot.",
}
_AMERICANIST = {"š": "ʃ", "ž": "ʒ", "č": "t͡ʃ", "ǰ": "d͡ʒ"}


def named(symbol: str) -> str:
    """`☃ (U+2603, snowman)`, so that look-alikes and invisible characters can be told apart."""
    details = [" ".join(f"U+{ord(letter):04X}" for letter in symbol[:_MOST_POINTS])]
    name = unicodedata.name(symbol, "") if len(symbol) == 1 else ""
    if name:
        details.append(name.lower())
    description = f"({', '.join(details)})"
    return f"{symbol} {description}".lstrip() if symbol.isprintable() else description


class UnknownSymbol(WugsmithError):
    """Text that is no segment of the inventory. Where a `segment` line would mend it, the hint is `advice` and that."""

    def __init__(
        self, cause: str, place: Place | None = None, hint: str = "", *, symbol: str = "", advice: str | None = None
    ) -> None:
        super().__init__(cause, place, hint)
        self.symbol = symbol
        self.declarable = advice is not None
        self.advice = hint if advice is None else advice  # what holds even where there is no grammar to declare it in


def column_of(error: WugsmithError, text: str) -> int:
    """Where in a word the symbol stands that an error is about; otherwise its start."""
    if not isinstance(error, UnknownSymbol):
        return 1
    return max(unicodedata.normalize("NFC", text).find(error.symbol[:1]), 0) + 1


def not_one_segment(token: str) -> UnknownSymbol:
    token = unicodedata.normalize("NFC", token)
    hint = "In spaced text each token is one segment: space out every segment, or none."
    hint += " If spaces divide words, add the line `phrases` to the grammar."
    return UnknownSymbol(f"{named(token)} is not one segment", hint=hint, symbol=token)


def unknown(symbol: str, inventory: str, like: str = "") -> UnknownSymbol:
    """`like` is the symbol's letter, if only a diacritic is unknown."""
    symbol = unicodedata.normalize("NFC", symbol)
    cause = f"unknown symbol {named(symbol)}"
    if (hint := _hint_without_declaring(symbol, inventory)) is not None:
        return UnknownSymbol(cause, hint=hint, symbol=symbol)
    meant = _AMERICANIST.get(symbol) or _PROBABLY.get(symbol)
    advice = f"Did you mean {meant}? " if meant else ""
    if symbol in _AMERICANIST:
        declaring = f"Declare it, as in `segment {symbol} = {meant}`."
    else:
        line = f"segment {symbol} = {like}" if like else f"segment {_quoted(symbol)} [+syllabic]"
        declaring = f"Declare it, as in `{line}`, or use `inventory letters` for spelling."
    return UnknownSymbol(cause, hint=advice + declaring, symbol=symbol, advice=advice)


def _hint_without_declaring(symbol: str, inventory: str) -> str | None:
    """What to say of a symbol that nobody would want as a segment."""
    if not symbol.isprintable():
        return "It is invisible: retype the word."
    if inventory == "letters":
        return ""
    if symbol in _ADVICE:
        return _ADVICE[symbol]
    if symbol[0] in DIACRITICS or symbol[0] in TWINS or unicodedata.category(symbol[0]) == "Mn":
        return _STRAY
    if symbol in _PROBABLY and not symbol.isalpha():
        return f"Did you mean {_PROBABLY[symbol]}?"
    return None


def _quoted(symbol: str) -> str:
    if symbol[0] not in _SYNTAX:
        return symbol
    escaped = symbol.replace('"', '""')
    return f'"{escaped}"'
