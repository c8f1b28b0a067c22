"""The engine's front door: a grammar, compiled as far as it has been used."""

import threading
import unicodedata
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence, Set
from functools import cached_property
from itertools import starmap
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from wugsmith.engine import variants
from wugsmith.engine.batch import styles
from wugsmith.engine.batch.arrays import Ints, Mask
from wugsmith.engine.batch.codes import MORPHEME, SHIFT, any_has
from wugsmith.engine.batch.reading import Reader, one_a_line
from wugsmith.engine.batch.words import Words
from wugsmith.engine.batch.writing import Writer
from wugsmith.engine.cascade import History, Licence, Watcher, run_blocks
from wugsmith.engine.cells import cell_faults
from wugsmith.engine.compiler import Compiler
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.faults import located
from wugsmith.engine.grammar import Grammar, Rule, SegmentDeclaration
from wugsmith.engine.lemmas import stray_faults
from wugsmith.engine.lexicon import NO_ENTRY, Lexicon, Readings
from wugsmith.engine.outputs import Outputs, Surface
from wugsmith.engine.patterns import Element
from wugsmith.engine.rules.application import Crowded
from wugsmith.engine.rules.sieve import Sieve
from wugsmith.engine.rules.syllables import ADD_SYLLABLES
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.joiner import Joiner
from wugsmith.engine.traits import check_traits, known_tags, names_outside_cycles
from wugsmith.engine.two_cores import pipelined
from wugsmith.engine.typed_words import TypedLines, typed_lines, typed_phrases

if TYPE_CHECKING:
    from wugsmith.engine.history.spelling import Spelling
    from wugsmith.engine.morphemes.glossed_input import GlossReader
    from wugsmith.engine.record import Record
    from wugsmith.engine.trace import Derivation, Status

Word: TypeAlias = tuple[str, ...]
Labels: TypeAlias = Sequence[str | None] | None  # a lemma or a cell for each word
Batch: TypeAlias = tuple[str, Labels, Labels]  # a word a line, with lemmas and cells
Faults: TypeAlias = dict[int, WugsmithError]  # by word
BATCH = 60_000  # words at a time
LARGE = 200_000  # characters in a batch that is worth handing to a worker
_PARTS = 4  # what a batch is cut into when it has too many variants ...
_LARGE_LEXICON = 10_000  # ... or when two threads work beside more entries than this, to spare memory
_MOST_RECENT = 4  # engines that each thread keeps
_recent = threading.local()  # an engine grows as it works, so threads don't share one


class Showing(NamedTuple):
    """What is asked of a derivation besides its surface forms."""

    syllables: bool = False  # the forms show their syllables and feet
    since: str | None = None  # the stage at which the words enter
    until: str | None = None  # the stage at which they are taken out
    stages: bool = False  # the outputs have a column for each stage from the one to the other
    gloss: bool = False  # the outputs have the columns `morphemes` and `gloss`


PLAIN = Showing()


class Engine:
    """A `checked` engine takes a user's words: it finds her slips, reads her glosses, and takes her compounds apart.

    A learner's drafts need none of that, and in their words a + is only a boundary.
    """

    def __init__(
        self,
        grammar: Grammar,
        licence: Callable[[Grammar, Readings], Licence] = Licence,
        *,
        checked: bool = False,
        showing: Showing = PLAIN,
        earlier: Iterable["Engine"] = (),
    ) -> None:
        """It goes on from what an `earlier` one of this thread has compiled, if that has a version of its grammar."""
        _check_showing(grammar, showing)
        self.grammar, self.licence, self.checked, self.showing = grammar, licence, checked, showing
        self.compiler: Compiler = Compiler(grammar, showing.gloss, (engine.compiler for engine in earlier))
        self.alphabet, self.inventory = self.compiler.alphabet, self.compiler.alphabet.inventory
        self.joiner = Joiner(self.inventory)
        self.reader = Reader(self.alphabet, grammar.rules, grammar.has_cycles)
        self.writer = Writer(self.alphabet, one_g=bool(grammar.stages) or grammar.has_spelling)
        self.matcher, self.syllabify = self.compiler.matcher, self.compiler.syllabify
        self.compiled = self.compiler.compiled

    @staticmethod
    def of(grammar: Grammar, showing: Showing = PLAIN) -> "Engine":
        """A checked engine for the grammar: the same one as last time, if that was lately."""
        recent = vars(_recent).setdefault("engines", deque(maxlen=_MOST_RECENT))
        engine = next((engine for engine in recent if engine.grammar is grammar and engine.showing == showing), None)
        if engine is None:
            engine = Engine(grammar, checked=True, showing=showing, earlier=reversed(recent))
            recent.append(engine)
        return engine

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.grammar, self._read_input)

    @cached_property
    def spelling(self) -> "Spelling":
        from wugsmith.engine.history.spelling import Spelling

        return Spelling(self.grammar, self.reader, self.writer)

    @cached_property
    def gloss_reader(self) -> "GlossReader":
        from wugsmith.engine.morphemes.glossed_input import GlossReader

        return GlossReader(self.grammar, self.inventory.name == "letters")

    @cached_property
    def _sieve(self) -> Sieve:
        return Sieve(self.alphabet, self.grammar.schedule)

    def _read_input(self, text: str) -> Words:
        return self.spelling.read(text) if self.grammar.reads_spelling else self.reader.read(text)

    @cached_property
    def only_tags(self) -> frozenset[str] | None:
        """For `typed_word`. In spelling a bracket may be a letter, unless the grammar's stems have tags."""
        if self.grammar.has_cycles:
            return names_outside_cycles(self.grammar)
        return known_tags(self.grammar) if self.inventory.name == "letters" and not self.grammar.stem_tags else None

    # Whole derivations

    def apply(self, texts: Sequence[str], lemmas: Labels = None, cells: Labels = None) -> Outputs:
        """Derive words. A lemma picks a word's entry; without one, the word is each entry with that stem."""
        batches = _batches(texts, lemmas, cells, BATCH)
        outputs = self.stream(batches) if len(texts) > BATCH else starmap(self.apply_lines, batches)
        return Outputs.concatenate(list(outputs))

    def stream(self, batches: Iterable[Batch | None]) -> Iterator[Outputs]:
        """`apply_lines` for each batch in turn. None is a pause, before which every batch is answered."""

        has_large_lexicon = len(self.grammar.entries) > _LARGE_LEXICON

        def worker(engine: Engine) -> Callable[[Batch], Outputs]:
            return lambda batch: engine.apply_lines(*batch)

        def is_large(batch: Batch) -> bool:
            text, _, _ = batch
            return self.licence is Licence and len(text) > LARGE  # another licence's random draws must stay in order

        def another() -> Callable[[Batch], Outputs]:
            engine = Engine(self.grammar, checked=self.checked, showing=self.showing)
            return engine._in_parts if has_large_lexicon else worker(engine)

        return pipelined(worker(self), another, batches, is_large, shares_memory=has_large_lexicon)

    def apply_lines(self, text: str, lemmas: Labels = None, cells: Labels = None) -> Outputs:
        """`apply` for one batch of text with a word on each line."""
        readings, slips = self.readings(text, lemmas, cells)
        try:
            surface, stages = self._surfaces(readings, cells, self.showing.stages)
        except Crowded:
            if text.count("\n") == 1:
                raise
            return self._in_parts((text, lemmas, cells))
        faults = _by_word(surface.words, readings.word.take(surface.reading)) | slips
        if faults:
            faults = _located(faults, text.split("\n"))
        outputs = self._outputs(surface, readings, faults)
        for name, stage in stages.items():  # a fault leaves the stages before it as they were
            so_far = _by_word(stage.words, readings.word.take(stage.reading)) | slips
            outputs.columns[name] = self._outputs(stage, readings, so_far).lines
        if self.showing.gloss:
            from wugsmith.engine.morphemes.glosses import gloss_columns

            outputs.columns |= gloss_columns(self.grammar, self.writer, readings, cells, surface, faults)
        return outputs

    def _in_parts(self, batch: Batch) -> Outputs:
        return Outputs.concatenate([self.apply_lines(*part) for part in _parts(*batch)])

    def _outputs(self, surface: Surface, readings: Readings, faults: Faults) -> Outputs:
        words, reading, opens = surface
        word = readings.word.take(reading if opens is None else reading[opens])
        outputs = Outputs.of_variants(self.writer.write(words, opens=opens), word, faults)
        return outputs if readings.enters is None else outputs.without_blank_variants()

    def record(
        self, texts: Sequence[str], lemmas: Labels = None, cells: Labels = None, explained: Container[int] | None = None
    ) -> "Record":
        """Derive words, and keep what each rule did.

        Finding why a rule did nothing costs another match. `explained` has the positions to do it for; None is all.
        """
        readings, slips = self.readings(one_a_line(texts), lemmas, cells)
        return self.recorded(readings, texts, cells, explained, slips)

    def recorded(
        self,
        readings: Readings,
        texts: Sequence[str],
        cells: Labels,
        explained: Container[int] | None = None,
        slips: Faults | None = None,
        reasons: Set["Status"] | None = None,
    ) -> "Record":
        """`record` for words that have been read. A fault calls its word by its text. Fewer `reasons` cost less."""
        from wugsmith.engine.record import REASONS, Record, Recorder, Variants

        reasons = REASONS if reasons is None else reasons
        explained = range(len(self.grammar.schedule)) if explained is None else explained
        recorder = Recorder(self.grammar, self.compiler, readings, explained, reasons)
        final, stages = self._surfaces(readings, cells, True, recorder.watch)
        surface = Variants(final.words, final.reading)
        at_stages = {name: Variants(stage.words, stage.reading) for name, stage in stages.items()}
        faults = _by_word(surface.words, readings.word.take(surface.reading)) | (slips or {})
        return Record(recorder, self.writer, cells, surface, at_stages, _located(faults, texts))

    def trace(
        self, texts: Sequence[str], lemmas: Labels = None, cells: Labels = None, structure: bool = False
    ) -> list["Derivation"]:
        """A derivation for each entry of each word, with a step for each rule that serves its cell.

        With `structure`, the steps show syllables and feet.
        """
        return self.record(texts, lemmas, cells).derivations(structure=structure)

    def readings(self, text: str, lemmas: Labels, cells: Labels, word_cells: Labels = None) -> tuple[Readings, Faults]:
        """Each word as each of its entries, and the words with a slip in a mark, a tag, a cell or a lemma.

        `word_cells` has a cell for each word of each phrase, in place of one for each line.
        """
        typed = self._typed(text, lemmas)
        lemmas, own_cells = typed.for_each_word(lemmas), word_cells or typed.for_each_word(cells)
        has_glosses = self.checked and self.may_have_glosses(typed.text)
        if has_glosses:
            typed, lemmas, own_cells = self.gloss_reader.expanded(typed, lemmas, own_cells)
        words = self._read_input(typed.text)
        if typed.phrasing is not None:
            words = words.with_style(typed.phrasing.is_spaced, styles.SPACED)
        slips: Faults = {}
        traits = {row: own.resolved(self.grammar) for row, own in typed.traits.items()}
        for row, own in traits.items():
            try:
                check_traits(self.grammar, own)
            except WugsmithError as error:
                slips[row] = error
        if self.checked and lemmas and self.grammar.entries:
            slips |= stray_faults(self.lexicon, words, typed.text.split("\n"), lemmas, self._surface_forms)
        if self.checked and own_cells and (refused := cell_faults(self.grammar, own_cells)):
            if has_glosses:
                refused |= self.gloss_reader.phrase_faults(refused.keys() - set(cells or ()))
            slips |= {row: refused[cell] for row, cell in enumerate(own_cells) if cell in refused}
        readings = self.lexicon.readings(words, lemmas, own_cells, traits)
        if typed.phrasing is not None:
            readings.phrasing = typed.phrasing.take(readings.word)
        if has_glosses or word_cells:
            readings.cells = readings.cell_of_each(own_cells)
        if self.grammar.stages:
            readings.enters = self._entering(readings, lemmas)
        readings = self.with_members(readings, lemmas, own_cells, traits)
        if typed.line is not None:
            readings.word = typed.line.take(readings.word)
            slips = {int(typed.line[row]): slip for row, slip in slips.items()}
        if typed.phrasing is not None and self.inventory.name != "letters":
            from wugsmith.engine.typed_phrases import edge_faults

            slips |= edge_faults(text)
        return readings, slips

    def may_have_glosses(self, text: str) -> bool:
        """A gloss has a hyphen, or a dot after a lemma."""
        if not (self.grammar.cells or self.grammar.conditions):
            return False
        if "-" in text or "=" in text:
            return True
        return bool(self.grammar.entries) and "." in text and self.gloss_reader.has_dotted_tag(text)

    def _entering(self, readings: Readings, lemmas: Labels) -> Ints:
        from wugsmith.engine.history.stages import entering, entries_behind, entry_stages, stage_number

        own = entry_stages(self.grammar).take(entries_behind(self.lexicon, readings, lemmas))
        return entering(own, stage_number(self.grammar, self.showing.since), readings.word, lemmas)

    def with_members(self, readings: Readings, lemmas: Labels, cells: Labels, with_traits: Iterable[int]) -> Readings:
        """An entry is one stem whatever boundaries it has, and so is a word with a lemma, marks or tags of its own."""
        may_divide = self.checked and self.lexicon.bears_on_compounds and any_has(readings.words.codes, MORPHEME)
        if not may_divide and not self.showing.gloss:
            return readings
        from wugsmith.engine.morphemes.members import with_members

        whole = [*(row for row, lemma in enumerate(lemmas or ()) if lemma), *with_traits]
        is_whole = (readings.entry != NO_ENTRY) | np.isin(readings.word, whole)
        return with_members(readings, self.lexicon, ~is_whole, cells) if len(readings.word) else readings

    def _typed(self, text: str, lemmas: Labels) -> TypedLines:
        is_spelling = self.inventory.name == "letters"
        if self.grammar.has_phrases:
            return typed_phrases(text, is_spelling, self.only_tags, lemmas)
        return typed_lines(text, is_spelling, self.only_tags)

    def _surface_forms(self, lemmas: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Each lemma with each of its forms, in every cell."""
        for cell in [None, *self.grammar.cells]:
            outputs = self.apply([""] * len(lemmas), lemmas, [cell] * len(lemmas))
            for lemma, forms in zip(lemmas, outputs.forms, strict=True):
                yield from ((lemma, form) for form in forms)

    def run(self, readings: Readings, cells: Labels, watch: Watcher | None = None) -> tuple[Words, Ints]:
        """The surface forms, and the reading that each belongs to. Each word of a phrase has its own row."""
        surface, _ = self._surfaces(readings, cells, False, watch)
        return surface.words, surface.reading

    def _surfaces(
        self, readings: Readings, cells: Labels, at_stages: bool, watch: Watcher | None = None
    ) -> tuple[Surface, dict[str, Surface]]:
        """The words at the end, and if asked at each stage from `since` on."""
        stages: dict[str, Surface] = {}

        def at_stage(name: str, batch: variants.Batch) -> None:
            if stages or self.showing.since in (None, name):
                stages[name] = self._surface(batch.fork(), readings, name)

        as_segments = self.spelling.as_segments if self.grammar.reads_spelling else None
        history = History(self.showing.until, at_stage if at_stages else None, as_segments)
        may_skip = not watch and self.licence is Licence  # another licence may reorder rules, or draw for each
        sieve = self._sieve if may_skip and Sieve.suits(readings.words) else None
        batch = run_blocks(self.licence(self.grammar, readings), self.compiled, cells, watch, history, sieve)
        return self._surface(batch, readings, self.showing.until), stages

    def _surface(self, batch: variants.Batch, readings: Readings, stage: str | None) -> Surface:
        """As it is written at a stage, or at the end. A word that enters later is blank."""
        opens = batch.phrases() if readings.phrasing is not None and len(batch.words) else None
        words = batch.words
        if stage is not None and readings.enters is not None:
            is_later = readings.enters.take(batch.reading) > list(self.grammar.stages).index(stage)
            words = words.blanked(is_later)
        return Surface(self.as_shown(words, stage), batch.reading, opens)

    def as_shown(self, words: Words, stage: str | None = None) -> Words:
        """Derived words, ready to be written."""
        words = self.compiler.pronounced(words)
        if self.grammar.is_spelt(stage):
            return self.spelling.as_letters(words)
        if self.showing.syllables:
            return self.compiler.with_structure(words, self.grammar.last_rule(stage))
        if words.styled(styles.SHOWS_SYLLABLES):
            return self.compiler.syllabified(words, self.grammar.last_rule(stage))
        return words

    # One rule at a time, marks and cells aside. The rule needn't be the grammar's.

    def matches(self, rule: Rule, words: Words) -> Mask:
        return self.compiled(rule).matches(words)

    def rewrite(self, rule: Rule, words: Words, rows: Mask | None = None) -> tuple[Words, Ints, Mask]:
        """The new words, the row that each comes from, and whether the rule applied to it."""
        outcome = self.compiled(rule).apply(words, rows)
        return outcome.words, outcome.through(np.arange(len(words))), outcome.applied

    def proposals(self, rule: Rule, words: Words) -> tuple[Words, Ints]:
        return self.compiled(rule).proposals(words)

    # Text and segments

    def read(self, words: Sequence[str | Word]) -> Words:
        """A batch, from texts or from segments. A word with a fault stays in it: see `Words.faults`."""
        if all(isinstance(word, str) for word in words):
            return self.reader.read(one_a_line(words))  # type: ignore[arg-type]
        return Words.of_segments(self.alphabet, words)

    def spell(self, words: Words, boundaries: bool = False) -> list[str]:
        return self.writer.lines(words, boundaries)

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
        fuses = self.inventory.name != "letters" and any(map(self.joiner.fuses, word, word[1:]))
        return " ".join(word) if fuses else self.joiner.joined(word)

    def members(self, element: Element, segments: Iterable[str]) -> list[str]:
        return [segment for segment in segments if self.inventory.matches(element, segment)]

    def declarations(self, texts: Sequence[str]) -> tuple[SegmentDeclaration, ...]:
        """The `segment` line, if one is needed, by which these words read the same unspaced and keep their spelling."""
        inventory, words = self.inventory, self.read(texts)
        spellings: dict[str, str] = {}
        for segment in words.commonest_first() if inventory.phonetic else ():
            base = unicodedata.normalize("NFC", inventory.phone(segment).base)
            core = base if len(chart.parts(inventory.key(base))) > 1 else base[:1]
            spellings.setdefault(inventory.key(core), core)
        needed = sorted(typed for key, typed in spellings.items() if typed != inventory.spelling(key))
        return (SegmentDeclaration(tuple(needed)),) if needed else ()


def _check_showing(grammar: Grammar, showing: Showing) -> None:
    if showing.syllables and not grammar.syllabification().template:
        raise WugsmithError("the grammar has no syllables to show", hint=ADD_SYLLABLES)
    if showing.stages and not grammar.stages:
        raise WugsmithError("the grammar has no stages", hint='Name each with a line such as `stage "Old Spanish"`.')
    if showing.since is not None or showing.until is not None:
        from wugsmith.engine.history.stages import check_span

        check_span(grammar, showing.since, showing.until)


def _batches(texts: Sequence[str], lemmas: Labels, cells: Labels, size: int) -> Iterator[Batch]:
    for start in range(0, len(texts), size):
        span = slice(start, start + size)
        yield one_a_line(texts[span]), lemmas[span] if lemmas else None, cells[span] if cells else None


def _parts(text: str, lemmas: Labels, cells: Labels) -> Iterator[Batch]:
    size, start, row = len(text) // _PARTS, 0, 0
    while start < len(text):
        end = max(text.rfind("\n", start, start + size), text.index("\n", start)) + 1
        span = slice(row, row + text.count("\n", start, end))
        yield text[start:end], lemmas[span] if lemmas else None, cells[span] if cells else None
        start, row = end, span.stop


def _by_word(words: Words, word: Ints) -> Faults:
    return {int(word[row]): fault for row, fault in words.faults().items()}


def _located(faults: Faults, texts: Sequence[str]) -> Faults:
    return {row: located(fault, texts[row], row) for row, fault in sorted(faults.items())}
