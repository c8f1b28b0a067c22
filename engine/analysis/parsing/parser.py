"""From a surface form back to entries, or to possible stems. Every answer has been derived forward."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wugsmith.engine.analysis.case_runs import Run, batches
from wugsmith.engine.analysis.cases import Case, Paradigm, at_most, entry_words
from wugsmith.engine.analysis.digests import dots
from wugsmith.engine.analysis.parsing.stem_search import Bound, StemSearch, bigrams
from wugsmith.engine.batch.arrays import Ints, where
from wugsmith.engine.batch.stars import look_up_prints
from wugsmith.engine.derivation import Engine, Word
from wugsmith.engine.grammar import Entry, Grammar, Mark
from wugsmith.engine.history.uses import first_use
from wugsmith.engine.lexicon import NO_ENTRY
from wugsmith.engine.sounds.suprasegmentals import STAR

_GUESS_COST = 8  # a guessed stem counts as this many derivations
_FEWEST_TRIED = 10  # entries for each form, however many forms there are
_PADDING = 3  # added to a stem's length, so that a short stem isn't like every form


class Parse(NamedTuple):
    """An entry, or with no entry a possible stem, and a cell in which it gives the form."""

    entry: Entry | None
    stem: str
    marks: tuple[Mark, ...]
    cell: str | None
    tags: tuple[str, ...] = ()
    members: tuple[Entry, ...] = ()  # of a compound, which has no entry itself

    @property
    def case(self) -> Case:
        """What derives it."""
        if self.entry or self.members:
            return Case(self.stem, self.entry.lemma if self.entry else None, self.cell)
        return Case(self.stem, None, self.cell, self.marks, self.tags)


class _Source(NamedTuple):
    entry: int
    cell: str | None


class Parser:
    def __init__(self, grammar: Grammar, cell: str | None = None, engine: Engine | None = None) -> None:
        self.grammar, self.engine = grammar, engine or Engine.of(grammar)
        self.cells = [cell] if cell else Paradigm(grammar).cells
        self._search = StemSearch(self.engine, self.cells)

    def entries(self, forms: Sequence[Word], most: int | None = None) -> tuple[list[list[Parse]], bool]:
        """The entries behind each form, and whether all were tried. If not, those most like each form were."""
        entries = self.grammar.entries
        # The likeliest are found by comparing segments, so in a spelling all are tried.
        if most is None or first_use(self.grammar) or len(entries) * len(self.cells) <= most:
            return self._entries_among(entries, forms), True
        likeliest = self._likeliest(forms, most // len(self.cells))
        return self._entries_among([entries[number] for number in likeliest], forms), False

    def stems(self, form: Word, bound: Bound, most: int | None = None, known: Sequence[Parse] = ()) -> list[Parse]:
        """Stems besides the `known` ones: those with the fewest marks first, and then those most like the lexicon's."""
        guesses = self._stem_search(form).candidates(form, bound)
        candidates, _ = at_most(guesses, None if most is None else most // _GUESS_COST)
        markings: dict[tuple[str, str | None], list[set[Mark | str]]] = {}  # by which a stem gives the form in a cell
        for word, parse in zip(self.engine.split([parse.stem for parse in known]), known, strict=True):
            markings.setdefault((self.engine.join(word), parse.cell), []).append({*parse.marks, *parse.tags})
        found = []
        for batch in batches(candidates):
            run = Run(self.engine, batch)
            for _, row in matching(run, [form]):
                case = batch[run.case[row]]
                marks, tags = case.marks or (), case.tags or ()
                confirmed = markings.setdefault((case.stem, case.cell), [])
                if not any(fewer <= {*marks, *tags} for fewer in confirmed):
                    confirmed.append({*marks, *tags})
                    found.append(Parse(None, case.stem, marks, case.cell, tags))
        return found

    def dotted_as(self, text: str, parses: list[Parse]) -> list[Parse]:
        """The parses of a form, less those that give it with dots other than the ones that it was typed with."""
        if "." not in text or self.grammar.is_spelt():
            return parses
        (typed,) = dots(self.engine.read([text]))
        if not typed or not parses:
            return parses
        run = Run(self.engine, [parse.case for parse in parses])
        derived = dots(self.engine.read(self.engine.spell(run.words)))
        rows = (row for _, row in matching(run, self.engine.split([text])) if derived[row] in (0, typed))
        return [parses[case] for case in sorted({int(run.case[row]) for row in rows})]

    def _entries_among(self, entries: Sequence[Entry], forms: Sequence[Word]) -> list[list[Parse]]:
        """For each form, in the order of the lexicon and then of the cells."""
        words, order = entry_words(entries), {cell: number for number, cell in enumerate(self.cells)}
        found = self._confirmed([word._replace(cell=cell) for cell in self.cells for word in words], forms)
        in_order = (sorted(own, key=lambda one: (one.entry, order[one.cell])) for own in found)
        return [[self._parse(*one) for one in own] for own in in_order]

    def _confirmed(self, cases: Sequence[Case], forms: Sequence[Word]) -> list[set[_Source]]:
        """For each form, the entries among these cases that give it."""
        found: list[set[_Source]] = [set() for _ in forms]
        for batch in batches(cases):
            run = Run(self.engine, batch)
            for form, row in matching(run, forms):
                entry = int(run.readings.entry[run.reading[row]])
                if entry != NO_ENTRY:
                    found[form].add(_Source(entry, batch[run.case[row]].cell))
        return found

    def _parse(self, entry_number: int, cell: str | None) -> Parse:
        entry = self.grammar.entries[entry_number]
        return Parse(entry, entry.stem, entry.marks, cell, entry.tags)

    def _stem_search(self, form: Word) -> StemSearch:
        """One over the cells that the form may be in."""
        return self._search

    def _likeliest(self, forms: Sequence[Word], count: int) -> list[int]:
        """For each form, the entries with a stem that has most of its bigrams in the form, and those that list it."""
        stems = [(number, stem) for number, own in enumerate(self._search.lexicon_stems) for stem in own]
        stems_with: dict[tuple[str, str], list[int]] = {}
        for index, (_, stem) in enumerate(stems):
            for bigram in self._bigrams(stem):
                stems_with.setdefault(bigram, []).append(index)
        entry, sizes = np.array([(number, len(stem) + _PADDING) for number, stem in stems]).T
        chosen = set(self._listing(forms).tolist())
        for form in forms:
            sharing = [index for bigram in self._bigrams(form) for index in stems_with.get(bigram, ())]
            share = np.bincount(sharing, minlength=len(sizes)) / sizes
            best = (-share).argsort(kind="stable")[: max(count // len(forms), _FEWEST_TRIED)]
            chosen.update(entry.take(best).tolist())
        return sorted(chosen)

    def _bigrams(self, word: Word) -> set[tuple[str, str]]:
        """Stress, tone and length aside."""
        return set(bigrams(tuple(map(self._search.sources.core, word))))

    def _listing(self, forms: Sequence[Word]) -> Ints:
        """The entries that list one of the forms."""
        listed = [(number, form) for number, entry in enumerate(self.grammar.entries) for form, _ in entry.listed]
        prints = look_up_prints(self.engine.read([form for _, form in listed]), stress=False)
        wanted = look_up_prints(self.engine.read(forms), stress=False)
        return np.array([number for number, _ in listed], np.intp)[np.isin(prints, wanted)]


def as_forms(engine: Engine, texts: Sequence[str]) -> list[Word]:
    """Surface forms in segments, or in letters if the grammar writes a spelling."""
    return list(map(_letters, texts)) if engine.grammar.is_spelt() else engine.split(texts)


def _letters(text: str) -> Word:
    return tuple(unicodedata.normalize("NFC", text).strip().replace(STAR, "").replace("+", ""))


def matching(run: Run, forms: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """Each form with each row of the run that it is."""
    return _spelt_alike(run, forms) if run.engine.grammar.is_spelt() else _sounding_alike(run, forms)


def _spelt_alike(run: Run, forms: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """A form may have capitals where the output has none, as at the start of a sentence."""
    forms_by_letters: dict[Word, list[int]] = {}
    for number, form in enumerate(forms):
        text = "".join(form)
        dotless = text.replace("I", "ı").replace("İ", "i")  # as Turkish pairs them
        for reading in {text, text.lower(), text.capitalize(), dotless.lower()}:
            forms_by_letters.setdefault(_letters(reading), []).append(number)
    for row, output in enumerate(run.engine.spell(run.words)):
        if int(run.case[row]) not in run.faults:
            yield from ((form, row) for form in forms_by_letters.get(_letters(output), ()))


def _sounding_alike(run: Run, forms: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """A form typed without stress matches any.

    An output counts as it reads back too, since that is how it reads when it is typed: t and ʃ as a declared tʃ.
    """
    typed, reread = run.engine.read(forms), run.engine.read(run.engine.spell(run.words))
    prints = look_up_prints(typed)
    stressed = prints != look_up_prints(typed, stress=False)
    for stress in set(stressed.tolist()):
        forms_by_print: dict[int, list[int]] = {}
        for form in where(stressed == stress).tolist():
            forms_by_print.setdefault(int(prints[form]), []).append(form)
        wanted = prints[stressed == stress]
        derived = look_up_prints(run.words, stress=stress)
        outputs = np.where(np.isin(derived, wanted), derived, look_up_prints(reread, stress=stress))
        for row in where(np.isin(outputs, wanted)).tolist():
            if int(run.case[row]) not in run.faults:  # an error in one variant leaves the word with no output
                yield from ((form, row) for form in forms_by_print[int(outputs[row])])
