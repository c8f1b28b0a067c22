"""The engine's front door: a grammar, compiled as far as it has been used."""

import threading
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from wugsmith.engine.batch import styles
from wugsmith.engine.batch.alphabet import EDGE, SHIFT, Alphabet
from wugsmith.engine.batch.arrays import Ints, Mask, firsts, where
from wugsmith.engine.batch.reading import Reader
from wugsmith.engine.batch.words import Words
from wugsmith.engine.batch.writing import Writer
from wugsmith.engine.cascade import Licence, Turn, run_blocks
from wugsmith.engine.cells import cell_faults
from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.grammar import Grammar, Mark, Rule, SegmentDeclaration, Syllables
from wugsmith.engine.lemmas import stray_faults
from wugsmith.engine.lexicon import Lexicon, Readings, bare, check_mark, typed_word
from wugsmith.engine.patterns import Element
from wugsmith.engine.pipeline import pipelined
from wugsmith.engine.rules.application import Application, Crowded
from wugsmith.engine.rules.matching import Matcher
from wugsmith.engine.rules.syllables import Syllabifier
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.symbols import SPACES, column_of
from wugsmith.engine.trace import Derivation
from wugsmith.engine.tracing import Tracer

Word: TypeAlias = tuple[str, ...]
Labels: TypeAlias = Sequence[str | None] | None  # a lemma or a cell for each word
VARIANT, _COMMA = " ~ ", " , "  # between the variants of a word; spaced dictionaries also use the comma
BATCH = 60_000  # words at a time
LARGE = 200_000  # characters in a batch that is worth handing to another thread
WORD = "<word>"  # the file in the place of a fault in a word, whose line is the word's position
_recent = threading.local()  # an engine grows as it works, so threads don't share one


@dataclass
class Outputs:
    """A line for each word, with several outputs joined by ` ~ `. A word with a fault has an empty line."""

    text: str
    faults: dict[int, WugsmithError]
    count: int

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")[:-1]

    @cached_property
    def forms(self) -> list[tuple[str, ...]]:
        lines = self.lines
        forms: list[tuple[str, ...]] = (
            [tuple(line.split(VARIANT)) for line in lines] if VARIANT in self.text else list(zip(lines))
        )
        for row in self.faults:
            forms[row] = ()
        return forms


class Engine:
    """A `checked` engine takes a user's cells and lemmas, and finds her slips. A learner's drafts need no check."""

    def __init__(
        self, grammar: Grammar, licence: Callable[[Grammar, Readings], Licence] = Licence, *, checked: bool = False
    ) -> None:
        self.checked = checked
        self.grammar, self.licence, self.inventory = grammar, licence, Inventory(grammar)
        self.alphabet = Alphabet(self.inventory)
        self.reader = Reader(self.alphabet, grammar.rules)
        self.writer, self.matcher = Writer(self.alphabet), Matcher(self.alphabet)
        templates = grammar.every(Syllables)
        self.syllabify = Syllabifier(self.matcher, templates[-1].template) if templates else None
        self._compiled: dict[int, Application] = {}

    @staticmethod
    def of(grammar: Grammar) -> "Engine":
        """A checked engine for the grammar: the same one as last time, if that was lately."""
        recent = _recent.__dict__.setdefault("engines", deque(maxlen=4))
        engine = next((engine for engine in recent if engine.grammar is grammar), None)
        if engine is None:
            recent.append(engine := Engine(grammar, checked=True))
        return engine

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.grammar, self.reader)

    # Whole derivations

    def apply(self, texts: Sequence[str], lemmas: Labels = None, cells: Labels = None) -> Outputs:
        """Derive words. A lemma picks a word's entry; without one, the word is each entry with that stem."""
        return self._in_batches(texts, lemmas, cells, BATCH)

    def _in_batches(self, texts: Sequence[str], lemmas: Labels, cells: Labels, size: int) -> Outputs:
        spans = [slice(start, start + size) for start in range(0, len(texts), size)]
        batches = ((_lines(texts[span]), lemmas and lemmas[span], cells and cells[span]) for span in spans)
        parts = list(self.stream(batches) if size == BATCH else (self.apply_lines(*batch) for batch in batches))
        faults = {
            span.start + row: renumbered(fault, span.start + row + 1)
            for span, outputs in zip(spans, parts, strict=True)
            for row, fault in outputs.faults.items()
        }
        return Outputs("".join(outputs.text for outputs in parts), faults, len(texts))

    def stream(self, batches: Iterable[tuple[str, Labels, Labels]]) -> Iterator[Outputs]:
        """`apply_lines` for each batch in turn."""
        shareable = self.licence is Licence  # random draws must stay in order

        def worker(engine: Engine) -> Callable[[tuple[str, Labels, Labels]], Outputs]:
            return lambda batch: engine.apply_lines(*batch)

        return pipelined(
            worker(self),
            lambda: worker(Engine(self.grammar, checked=self.checked)),
            batches,
            lambda batch: shareable and len(batch[0]) > LARGE,
        )

    def apply_lines(self, text: str, lemmas: Labels = None, cells: Labels = None) -> Outputs:
        """`apply` for one batch of text with a word on each line."""
        readings, faults = self.readings(text, lemmas, cells)
        try:
            words, reading = self.run(readings, cells)
        except Crowded:
            texts = text.split("\n")[:-1]
            if len(texts) == 1:
                raise
            return self._in_batches(texts, lemmas, cells, max(len(texts) // 4, 1))
        word = readings.word.take(reading)
        failed = words.faults()
        if failed or faults:
            typed = text.split("\n")
            faults = {int(word[row]): fault for row, fault in failed.items()} | faults
            faults = {row: located(fault, typed[row], row) for row, fault in sorted(faults.items())}
        written = self.writer.write(words)
        later = where(~firsts(word)).tolist()
        if later or faults:
            lines = written.split("\n")
            variants: dict[int, dict[str, None]] = {}
            for row, owner in zip(later, word.take(later).tolist(), strict=True):
                variants.setdefault(owner, {lines[row - 1]: None})[lines[row]] = None
            lines = [lines[row] for row in where(firsts(word)).tolist()]
            variants |= {row: {} for row in faults}
            for row, forms in variants.items():
                lines[row] = VARIANT.join(forms)
            written = _lines(lines)
        return Outputs(written, faults, int(word[-1]) + 1 if len(word) else 0)

    def readings(self, text: str, lemmas: Labels, cells: Labels) -> tuple[Readings, dict[int, WugsmithError]]:
        """Each word as each of its entries, and the words with a slip in a mark, a cell or a lemma."""
        if self.inventory.name != "letters" and (VARIANT in text or _COMMA in text):
            return self._variant_readings(text, lemmas, cells)
        marks: dict[int, tuple[Mark, ...]] = {}
        faults: dict[int, WugsmithError] = {}
        padded = self.inventory.name == "letters" and any(
            space in text and (text[0] == space or f"\n{space}" in text or f"{space}\n" in text)
            for space in " " + SPACES
        )
        if "[" in text or "/" in text or "⟨" in text or padded:
            typed = list(map(typed_word, text.split("\n")[:-1]))
            text = _lines([word for word, _ in typed])
            marks = {row: own for row, (_, own) in enumerate(typed) if own is not None}
        for row, own in marks.items():
            try:
                for mark in own:
                    check_mark(self.grammar, mark.name)
            except WugsmithError as error:
                faults[row] = error
        words = self.reader.read(text)
        if self.checked and lemmas and self.grammar.entries:
            faults |= stray_faults(self.lexicon, words, text.split("\n"), lemmas, self._surface_forms)
        if self.checked and cells and (refused := cell_faults(self.grammar, cells)):
            faults |= {row: refused[cell] for row, cell in enumerate(cells) if cell in refused}
        return self.lexicon.readings(words, lemmas, cells, marks), faults

    def _variant_readings(self, text: str, lemmas: Labels, cells: Labels) -> tuple[Readings, dict[int, WugsmithError]]:
        """A line may have several variants of its word, as an output does."""
        lines = [bare(line.strip()).replace(_COMMA, VARIANT).split(VARIANT) for line in text.split("\n")[:-1]]
        line_of = [row for row, variants in enumerate(lines) for _ in variants]
        lemmas, cells = (labels and [labels[row] for row in line_of] for labels in (lemmas, cells))
        readings, faults = self.readings(_lines([word.strip() for line in lines for word in line]), lemmas, cells)
        readings.word = np.array(line_of).take(readings.word)
        return readings, {line_of[row]: fault for row, fault in faults.items()}

    def _surface_forms(self, lemmas: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Each lemma with each of its forms, in every cell."""
        for cell in [None, *self.grammar.cells]:
            outputs = self.apply([""] * len(lemmas), lemmas, [cell] * len(lemmas))
            for lemma, forms in zip(lemmas, outputs.forms, strict=True):
                yield from ((lemma, form) for form in forms)

    def run(self, readings: Readings, cells: Labels, watch: Callable[[Turn], None] | None = None) -> tuple[Words, Ints]:
        """The surface forms, and the reading that each belongs to."""
        words, reading = run_blocks(self.licence(self.grammar, readings), self.compiled, cells, watch)
        return self.syllabify(words) if self.syllabify and words.styled(styles.SHOWS_SYLLABLES) else words, reading

    def trace(self, texts: Sequence[str], lemmas: Labels = None, cells: Labels = None) -> list[Derivation]:
        """A derivation for each entry of each word, with a step for each rule that serves its cell."""
        readings, faults = self.readings(_lines(texts), lemmas, cells)
        tracer = Tracer(self, readings, cells)
        words, reading = self.run(readings, cells, tracer.watch)
        faults = {int(readings.word[reading[row]]): fault for row, fault in words.faults().items()} | faults
        for derivation, surface in zip(tracer.derivations, tracer.grouped(self.spell(words), reading), strict=True):
            fault = faults.get(derivation.word)
            derivation.fault = fault and located(fault, texts[derivation.word], derivation.word)
            derivation.surface = () if fault else surface
        return tracer.derivations

    # One rule at a time, marks and cells aside. The rule needn't be the grammar's.

    def compiled(self, rule: Rule) -> Application:
        if id(rule) not in self._compiled:  # the application keeps the rule alive, and so its id unique
            self._compiled[id(rule)] = Application(self.matcher, rule, self.syllabify)
        return self._compiled[id(rule)]

    def matches(self, rule: Rule, words: Words) -> Mask:
        return self.compiled(rule).matches(words)

    def rewrite(self, rule: Rule, words: Words, rows: Mask | None = None) -> tuple[Words, Ints, Mask]:
        """The new words, the row that each comes from, and whether the rule applied to it."""
        outcome = self.compiled(rule).apply(words, rows)
        return outcome.words, np.arange(len(words)) if outcome.source is None else outcome.source, outcome.applied

    def proposals(self, rule: Rule, words: Words) -> tuple[Words, Ints]:
        return self.compiled(rule).proposals(words)

    # Text and segments

    def read(self, words: Sequence[str | Word]) -> Words:
        """A batch, from texts or from segments. A word with a fault stays in it: see `Words.faults`."""
        if all(isinstance(word, str) for word in words):
            return self.reader.read(_lines(words))  # type: ignore[arg-type]
        codes = [EDGE, *(code for word in words for code in (*map(self.alphabet.code, word), EDGE))]
        return Words(self.alphabet, np.array(codes, self.alphabet.dtype), np.zeros(len(words), styles.STYLE))

    def spell(self, words: Words, boundaries: bool = False) -> list[str]:
        return self.writer.write(words, boundaries).split("\n")[:-1]

    def segments(self, words: Words, as_typed: bool = False) -> list[Word]:
        """Each word's segments, in one spelling unless `as_typed`."""
        symbols = zip(self.alphabet.segments, self.alphabet.texts, strict=True)
        names = [self.inventory.canonical(segment) if segment and not as_typed else text for segment, text in symbols]
        flat, edges = np.array(names, object).take(words.codes >> SHIFT).tolist(), words.edges.tolist()
        return [tuple(flat[start + 1 : end]) for start, end in zip(edges, edges[1:], strict=False)]

    def split(self, texts: Sequence[str]) -> list[Word]:
        """Each text's segments. The error for a bad one has the text's position, from 1, as its line."""
        words = self.read(texts)
        for row, fault in words.faults().items():
            raise located(fault, texts[row], row)
        return self.segments(words)

    def join(self, word: Word) -> str:
        """Text that splits back into these segments: unspaced, unless that would run two of them together."""
        fuses = self.inventory.name != "letters" and any(map(self.inventory.fuses, word, word[1:]))
        return " ".join(word) if fuses else self.inventory.joined(word)

    def members(self, element: Element, segments: Iterable[str]) -> list[str]:
        return [segment for segment in segments if self.inventory.matches(element, segment)]

    def declarations(self, texts: Sequence[str]) -> tuple[SegmentDeclaration, ...]:
        """The `segment` line, if one is needed, by which these words read the same unspaced and keep their spelling."""
        inventory, words = self.inventory, self.read(texts)
        spellings: dict[str, str] = {}
        counts = np.bincount(words.codes >> SHIFT)
        for symbol in (-counts).argsort(kind="stable")[: np.count_nonzero(counts)].tolist():
            if (segment := self.alphabet.segments[symbol]) and inventory.phonetic:
                base = unicodedata.normalize("NFC", inventory.phone(segment).base)
                core = base if len(chart.parts(inventory.key(base))) > 1 else base[:1]
                spellings.setdefault(inventory.key(core), core)
        needed = sorted(typed for key, typed in spellings.items() if typed != inventory.spelling(key))
        return (SegmentDeclaration(tuple(needed)),) if needed else ()


def located(fault: WugsmithError, text: str, row: int) -> WugsmithError:
    """A fault with its word: a rule's fault stays at the rule, and any other points into the word."""
    if fault.place:
        return WugsmithError(f"deriving {text.strip()[:60]}: {fault.cause}", fault.place, fault.hint)
    return fault.placed(Place(WORD, row + 1, column_of(fault, text), text))


def renumbered(fault: WugsmithError, line: int) -> WugsmithError:
    """A word's fault at another position among the words."""
    place = fault.place
    if not place or place.file != WORD:
        return fault
    return WugsmithError(fault.cause, place._replace(line=line), fault.hint)


def _lines(texts: Sequence[str]) -> str:
    text = "\n".join([*texts, ""])
    if text.count("\n") != len(texts):
        broken = next(one for one in texts if "\n" in one)
        raise WugsmithError(f"the word {broken!r} has a line break in it", hint="Give each word on its own.")
    return text
