"""The members of a compound, found in the lexicon. Their segments remember them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.alphabet import NO_MORPHEME, Member, Morpheme
from wugsmith.engine.batch.arrays import Ints, Mask, firsts, marked, owners, ranks, tabulate, where
from wugsmith.engine.batch.pieces import cut, inner_boundaries, joined, labelled, piece_counts
from wugsmith.engine.batch.words import Words
from wugsmith.engine.batch.writing import Writer
from wugsmith.engine.grammar import Entry
from wugsmith.engine.lexicon import NO_ENTRY, CellColumn, Lexicon, Marking, Members, Readings
from wugsmith.engine.morphemes.irregular_members import with_head_stems, with_member_faults
from wugsmith.engine.prosody.phrases import combined
from wugsmith.engine.tags import tags_of_stem


class _Stems(NamedTuple):
    """A row for each stem of each reading, in order."""

    words: Words
    reading: Ints
    entry: Ints
    place: Ints  # in its word, from 0


def with_members(readings: Readings, lexicon: Lexicon, divisible: Mask, cells: Sequence[str | None] | None) -> Readings:
    """Take the `divisible` readings apart at each +. Homonyms among the members make a reading for each choice.

    A word is a compound if some member has marks or tags. For a gloss, the segments of every word are labelled.
    A reading's own marks and tags go to the members that have its entry: if it has none, to the novel ones.
    """
    words = readings.words
    if not divisible.any() and not words.alphabet.glosses:
        return readings
    cuts = inner_boundaries(words)
    cuts = cuts[divisible.take(words.rows(cuts))]
    stems = _looked_up(cut(words, cuts), piece_counts(words, cuts), readings, lexicon, divisible)
    marking, tagging = _traits(stems.entry, stems.reading, readings, lexicon)
    is_special = (marking > 0) | (tagging > 0) | lexicon.is_irregular.take(stems.entry)
    is_compound = marked(len(words), stems.reading[is_special]) & divisible
    if not is_compound.any() and not words.alphabet.glosses:
        return readings
    stems, opens = _each_choice(stems, readings.word)
    source, row = stems.reading[opens], opens.cumsum() - 1
    if len(source) > len(words):
        readings, is_compound = readings.take(source), is_compound.take(source)
    members, cell_column = Members(row, stems.entry), readings.cell_of_each(cells)
    numbers = _morphemes(stems, row, is_compound.take(row), readings, lexicon, cell_column)
    pieces = with_head_stems(stems.words, members, is_compound, lexicon, cell_column)
    readings = replace(readings, words=joined(labelled(pieces, numbers), opens), members=members)
    readings.words = with_member_faults(readings, members, is_compound, lexicon, cell_column)
    if words.alphabet.glosses:
        readings.stems = _glosses(stems, row, lexicon)
    return _with_pooled_marks(readings, lexicon, members, is_compound)


def members_of(lexicon: Lexicon, words: Words) -> Members:
    """The entries of each word's stretches between boundaries. A word that is one stretch has no members."""
    cuts = inner_boundaries(words)
    counts = piece_counts(words, cuts)
    piece, entry = lexicon.of_stems(cut(words, cuts))
    row = owners(counts).take(piece)
    is_member = counts.take(row) > 1
    return Members(row[is_member], entry[is_member])


def _traits(entry: Ints, row: Ints, readings: Readings, lexicon: Lexicon) -> tuple[Ints, Ints]:
    """Each member's marking and tagging, as the readings number them."""
    is_own = entry == readings.entry.take(row)
    return (
        np.where(is_own, readings.marking.take(row), lexicon.marking.take(entry)),
        np.where(is_own, readings.tagging.take(row), lexicon.tagging.take(entry)),
    )


def _looked_up(pieces: Words, counts: Ints, readings: Readings, lexicon: Lexicon, divisible: Mask) -> _Stems:
    reading = owners(counts)
    piece, entry = lexicon.of_stems(pieces)
    is_whole = ~divisible.take(reading.take(piece))
    kept = where(~is_whole | firsts(piece))
    piece, entry = piece.take(kept), np.where(is_whole, readings.entry.take(reading.take(piece)), entry).take(kept)
    words = pieces if len(piece) == len(pieces) else pieces.take(piece)
    return _Stems(words, reading.take(piece), entry, ranks(counts).take(piece))


def _each_choice(stems: _Stems, word: Ints) -> tuple[_Stems, Mask]:
    """Each reading once for each choice among its members' entries, and the stems that open one."""
    words, source = combined(stems.words, stems.reading, stems.place, word.take(stems.reading))
    columns = (stems.reading, stems.entry, stems.place)
    stems = _Stems(words, *(column if source is None else column.take(source) for column in columns))
    return stems, stems.place == 0


def _morphemes(
    stems: _Stems, row: Ints, in_compound: Mask, readings: Readings, lexicon: Lexicon, cells: CellColumn
) -> Ints:
    alphabet, has_tags = stems.words.alphabet, bool(lexicon.grammar.stem_tags)

    def number(is_member: int, marking: int, tagging: int, cell: int, place: int) -> int:
        own_cell = cells.names[cell] or "" if has_tags else None
        member = Member(readings.markings[marking], tags_of_stem(readings.taggings[tagging]), own_cell)
        if alphabet.glosses:
            return alphabet.morpheme_number(Morpheme(member if is_member else None, place))
        return alphabet.morpheme_number(Morpheme(member)) if is_member else NO_MORPHEME

    traits = _traits(stems.entry, row, readings, lexicon)
    return tabulate(number, in_compound, *traits, cells.numbers.take(row), stems.place)


def stem_gloss(entry: Entry) -> str:
    return (entry.gloss or entry.lemma).replace(" ", ".")


def _glosses(stems: _Stems, row: Ints, lexicon: Lexicon) -> list[tuple[str, ...]]:
    """A stem that is no entry stands for itself."""
    glosses: list[tuple[str, ...]] = [()] * (int(row[-1]) + 1)
    texts = Writer(stems.words.alphabet).lines(stems.words.undivided())
    for reading, number, text in zip(row.tolist(), stems.entry.tolist(), texts, strict=True):
        entry = None if number == NO_ENTRY else lexicon.entries[number]
        glosses[reading] += (stem_gloss(entry) if entry else text.replace(" ", ""),)
    return glosses


def _with_pooled_marks(readings: Readings, lexicon: Lexicon, members: Members, is_compound: Mask) -> Readings:
    """A compound as a whole has every mark of its members, for the cascade and the trace to see."""
    markings = list(readings.markings)

    @cache
    def pooled(first: int, second: int) -> int:
        union: Marking = markings[first] | markings[second]
        if union not in markings:
            markings.append(union)
        return markings.index(union)

    row, marking = members.row, readings.marking.copy()
    own, _ = _traits(members.entry, row, readings, lexicon)
    waiting = where(is_compound.take(row) & (own > 0))
    while len(waiting):
        is_next = firsts(row.take(waiting))
        stem, waiting = waiting[is_next], waiting[~is_next]
        marking[row.take(stem)] = tabulate(pooled, marking.take(row.take(stem)), own.take(stem))
    return replace(readings, marking=marking, markings=markings, compound=is_compound)
