"""Words in a spelling: read as letters, made segments after `@from-spelling`, and letters after `@to-spelling`."""

import unicodedata
from collections.abc import Iterator

import numpy as np

from wugsmith.engine.batch import styles
from wugsmith.engine.batch.alphabet import Alphabet, Table
from wugsmith.engine.batch.arrays import Ints, firsts, marked, tabulate, where
from wugsmith.engine.batch.codes import FLAGS, ROW_EDGE, SHIFT
from wugsmith.engine.batch.pieces import in_morphemes_of
from wugsmith.engine.batch.reading import Reader, one_a_line
from wugsmith.engine.batch.words import Words
from wugsmith.engine.batch.writing import Writer
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar, InventoryDeclaration
from wugsmith.engine.history.stages import BEGINNING
from wugsmith.engine.patterns import Segment, walk
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.orthography import in_plain_type, is_letter, letter, shown
from wugsmith.engine.sounds.symbols import UnknownSymbol, named

_DOTLESS = "ı"  # a spelling that has it pairs it with I, and i with İ
_BOUNDARIES = "-=#"  # more likely than letters
_UNSPELT = styles.SPACED | styles.DOT_STYLES | styles.ONSET_STRESS | styles.SPACED_TONE | styles.FEET


class Spelling:
    def __init__(self, grammar: Grammar, reader: Reader, writer: Writer) -> None:
        self.alphabet, self._segments, self._writer = reader.alphabet, reader, writer
        graphemes = Alphabet(Inventory(Grammar((InventoryDeclaration("letters"),))))
        self._graphemes = Reader(graphemes, (), grammar.has_cycles)
        named_letters = set(_letters_in(grammar))
        self._has_dotless = _DOTLESS in named_letters
        self._caseless = named_letters | set(self.alphabet.inventory.spellings.values())  # such capitals are sounds
        self._is_capital = Table(graphemes, lambda text: self._lower(text) != text)
        self._is_small = Table(graphemes, str.islower)
        self._has_case = Table(self.alphabet, lambda segment: segment.lower() != segment.upper())
        self._spelt = self.alphabet.mapping(self._as_letters)
        self._capital = self.alphabet.mapping(self._upper)

    def read(self, text: str) -> Words:
        """As `Reader.read`, but each letter is a symbol. Capitals become small, and the word's style has its case."""
        typed = self._graphemes.read(text)
        codes = typed.codes & FLAGS | tabulate(self._letter_code, typed.codes >> SHIFT)
        return Words(self.alphabet, codes.astype(self.alphabet.dtype), self._cases(typed))

    def in_small_letters(self, text: str) -> str:
        return unicodedata.normalize("NFC", self._writer.lines(self.read(one_a_line([text])))[0])

    def in_case_of(self, model: str, text: str) -> str:
        """With the capitals that it would have if it had been derived from the model."""
        words, cases = self.read(one_a_line([text])), self.read(one_a_line([model])).style
        return self._writer.lines(self.as_letters(Words(self.alphabet, words.codes, cases)))[0]

    def _letter_code(self, symbol: int) -> int:
        graphemes = self._graphemes.alphabet
        text = graphemes.texts[symbol]
        if symbol in graphemes.faults:
            return self.alphabet.fault(graphemes.faults[symbol], text)
        if symbol in graphemes.dividers:
            return self.alphabet.divider(text)
        return ROW_EDGE if graphemes.segments[symbol] is None else self.alphabet.code(letter(self._lower(text)))

    def _cases(self, typed: Words) -> Ints:
        is_capital = self._is_capital(typed.codes)
        style = np.zeros(len(typed), styles.STYLE)
        if is_capital.any():
            cased = where(is_capital | self._is_small(typed.codes))
            row, is_capital = typed.rows(cased), is_capital.take(cased)
            style[row[firsts(row) & is_capital]] = styles.CAPITALISED
            is_long = np.bincount(row, minlength=len(typed)) > 1
            style[is_long & ~marked(len(typed), row[~is_capital])] = styles.CAPITALS
        return style

    def _lower(self, text: str) -> str:
        if text in self._caseless:
            return text
        return (text.replace("I", _DOTLESS) if self._has_dotless else text).replace("İ", "i").lower()

    def _upper(self, segment: str) -> str:
        text = shown(segment)
        return letter((text.replace("i", "İ") if self._has_dotless else text).upper())

    def as_segments(self, words: Words, enters: Ints | None = None) -> Words:
        """With the letters that no rule has read taken as a transcription, together with what rules have written.

        `enters` has the stage at which each row comes in.
        """
        if not len(words):
            return words
        read = self._segments.read(self._writer.write(words, boundaries=True))
        unread = read.faults().items()
        faults = {row: _unread(fault, enters is not None and enters[row] != BEGINNING) for row, fault in unread}
        faults |= words.faults()
        first = read.edges.take(list(faults)) + 1
        read = read.rewritten(first, np.array([self.alphabet.fault(fault) for fault in faults.values()], np.intp))
        read.style = read.style | words.style
        return in_morphemes_of(words, read) if self.alphabet.has_morphemes else read

    def as_letters(self, words: Words) -> Words:
        """With the segments that no rule has spelt as they are, less stress and dots, and in the word's case."""
        words = self._writer.with_macrons(words)
        words = words.rewritten(np.arange(len(words.codes)), self._spelt(words.codes))
        if words.styled(styles.CASES):
            at = self._has_case.positions(words.codes)
            row = words.rows(at)
            style = words.style.take(row)
            at = at[(style & styles.CAPITALS > 0) | (firsts(row) & (style & styles.CAPITALISED > 0))]
            words = words.rewritten(at, self._capital(words.codes.take(at)))
        return Words(self.alphabet, words.codes, words.style & ~styles.STYLE(_UNSPELT) | styles.SPELT)

    def _as_letters(self, segment: str) -> str:
        if is_letter(segment):
            return segment
        phone = self.alphabet.inventory.phone(segment)._replace(stress="")
        return str(phone) if phone.tone_letters else letter(in_plain_type(str(phone)))  # the writer places those


def _letters_in(grammar: Grammar) -> Iterator[str]:
    """Those that the spelling rules read, and the small ones that they write."""
    for block, rules in grammar.blocks:
        for element in walk(sum((pattern for rule in rules if block.spelling for pattern in rule.patterns()), ())):
            text = element.text if isinstance(element, Segment) else ""
            if is_letter(text) and (block.spelling == "from" or text.islower()):
                yield shown(text)


def _unread(fault: WugsmithError, enters_later: bool) -> WugsmithError:
    if not isinstance(fault, UnknownSymbol) or not (symbol := fault.symbol):
        return fault
    if len(symbol) > 1 and symbol.isalpha():  # a token between spaces
        return fault
    if symbol in _BOUNDARIES:
        cause, hint = fault.cause, f"{fault.hint} If it is a letter, give it a @from-spelling rule."
    elif enters_later:
        cause = f"{named(symbol)} is no segment, and the word enters after the @from-spelling block"
        hint = "Write it in segments: --since takes segments, and loans are segments too."
    else:
        cause = f"no spelling rule reads the letter {named(symbol)}"
        hint = f"Add a rule to the @from-spelling block, as in `'{symbol}' -> k`, or `-> ∅` if it is silent."
    return UnknownSymbol(cause, hint=hint, symbol=symbol)
