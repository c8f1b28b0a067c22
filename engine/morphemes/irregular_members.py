"""Members of a compound that list stems or forms, or are loans. The last member is the head, which alone inflects."""

from collections.abc import Iterator

import numpy as np

from wugsmith.engine.batch.arrays import Mask, marked, where
from wugsmith.engine.batch.words import Words
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.history.stages import entry_stages
from wugsmith.engine.lexicon import CellColumn, Lexicon, Members, Readings, listed_forms, listed_stem

_OWN_ENTRY = "Give the compound an entry of its own, or type [] after it to derive it as one regular stem."


def with_head_stems(pieces: Words, members: Members, is_compound: Mask, lexicon: Lexicon, cells: CellColumn) -> Words:
    """The members, with each head as the stem that it lists for its cell, if any."""
    stems = {}
    for at in where(_is_head(members, is_compound) & lexicon.has_stems.take(members.entry)).tolist():
        stem = listed_stem(lexicon.entries[members.entry[at]], cells.names[cells.numbers[members.row[at]]])
        if stem is not None:
            stems[at] = f"+{stem}"
    if not stems:
        return pieces
    picks = np.arange(len(pieces))
    picks[list(stems)] = len(pieces) + np.arange(len(stems))
    mixed = Words.concatenate([pieces, lexicon.read(stems.values())]).take(picks)
    return Words(pieces.alphabet, mixed.codes, pieces.style)


def with_member_faults(
    readings: Readings, members: Members, is_compound: Mask, lexicon: Lexicon, cells: CellColumn
) -> Words:
    """Rules run on a whole word, so they can't pass over a head's listed form, or wait for a loan."""
    rows_by_cause: dict[str, list[int]] = {}
    for row, cause in (*_listed_heads(members, is_compound, lexicon, cells), *_loans(readings, members, lexicon)):
        if is_compound[row]:
            rows_by_cause.setdefault(cause, []).append(row)
    words = readings.words
    for cause, rows in rows_by_cause.items():
        words = words.failing(marked(len(words), np.array(rows)), WugsmithError(cause, hint=_OWN_ENTRY))
    return words


def _is_head(members: Members, is_compound: Mask) -> Mask:
    is_last: Mask = np.append(members.row[1:] != members.row[:-1], True)
    return is_last & is_compound.take(members.row)


def _listed_heads(
    members: Members, is_compound: Mask, lexicon: Lexicon, cells: CellColumn
) -> Iterator[tuple[int, str]]:
    for at in where(_is_head(members, is_compound) & lexicon.has_listed.take(members.entry)).tolist():
        row, entry = int(members.row[at]), lexicon.entries[members.entry[at]]
        if forms := listed_forms(entry, cells.names[cells.numbers[row]]):
            yield row, f"its last member, {entry.lemma}, has the listed form {forms[0]}, which no rule may build on"


def _loans(readings: Readings, members: Members, lexicon: Lexicon) -> Iterator[tuple[int, str]]:
    if readings.enters is None:
        return
    is_later = entry_stages(lexicon.grammar).take(members.entry) > readings.enters.take(members.row)
    for at in where(is_later).tolist():
        entry = lexicon.entries[members.entry[at]]
        yield int(members.row[at]), f"its member {entry.lemma} is a loan, which enters only at {entry.stage}"
