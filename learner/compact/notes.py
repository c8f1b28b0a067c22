"""What `learn` tells the user: how the forms are accounted for, and which rows look wrong."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Entry
from wugsmith.engine.lexicon import listed_forms, listed_stem
from wugsmith.engine.wording import abridged, counted
from wugsmith.learner.common.alignment import is_slip
from wugsmith.learner.common.corpus import Pair, Word
from wugsmith.learner.common.deriver import Deriver
from wugsmith.learner.common.lexemes import Lexeme
from wugsmith.learner.common.notes import SHOWN, listing
from wugsmith.learner.common.sound_changes import sound_changes
from wugsmith.learner.compact.lexicon import words_of

_BY_RULE, _BY_MARK, _LISTED = "by rule", "by mark", "listed"
_SHORTEST_MISTYPED = 3  # segments; a shorter word is one slip from too many others


def notes(
    deriver: Deriver,
    entries: Sequence[Entry],
    lexemes: Sequence[Lexeme],
    disputed: Sequence[Pair],
    suspects: Sequence[int],
) -> list[str]:
    """`suspects` are the numbers of the words that do what no others do."""
    words = words_of(entries, lexemes)
    special = _special_words(deriver, words)
    ways: dict[tuple[str, str | None, Word], str] = {}
    missed = {_key(pair): pair for pair in disputed}
    for row, (entry, pair) in enumerate(words):
        if way := _way(entry, pair, special.get(row)):
            ways.setdefault(_key(pair), way)
        else:
            missed[_key(pair)] = pair
    total, counts = len(ways.keys() | missed.keys()), Counter(ways.values())
    shares = ", ".join(f"{counts[way]:,} {way} ({counts[way] / total:.1%})" for way in (_BY_RULE, _BY_MARK, _LISTED))
    share = "all" if len(ways) == total else f"{len(ways):,} of the"
    unexplained = [
        f"{pair.label}: {pair.form_text(deriver.engine)}"
        for key, pair in missed.items()
        if key not in ways and pair not in disputed
    ]
    return [
        f"The grammar derives {share} {counted(total, 'form')}: {shares}.",
        *listing("These forms are not derived", unexplained),
        *_doublets(lexemes, deriver.engine),
        *_typing_errors(words, special, suspects, deriver.engine),
    ]


def _key(pair: Pair) -> tuple[str, str | None, Word]:
    return pair.lemma, pair.cell, pair.form


class _Special(NamedTuple):
    """A word whose entry has marks or lists something."""

    is_derived: bool
    regular: tuple[str, ...]  # its forms without those
    segments: list[Word]  # of the same


def _special_words(deriver: Deriver, words: Sequence[tuple[Entry, Pair]]) -> dict[int, _Special]:
    special = {row: word for row, word in enumerate(words) if word[0].marks or word[0].listed or word[0].stems}
    own = [(entry, pair.cell) for entry, pair in special.values()]
    texts = deriver.texts([*own, *((Entry(entry.lemma, entry.stem, tags=entry.tags), cell) for entry, cell in own)])
    forms = deriver.segments(texts)
    return {
        row: _Special(_is_among(pair, forms[number]), texts[len(own) + number], forms[len(own) + number])
        for number, (row, (_, pair)) in enumerate(special.items())
    }


def _is_among(pair: Pair, forms: Sequence[Word]) -> bool:
    return "".join(pair.form) in map("".join, forms)


def _way(entry: Entry, pair: Pair, special: _Special | None) -> str | None:
    """How a word is derived, if it is. One that needs a listed stem counts as listed."""
    if special is None:
        return _BY_RULE
    if not special.is_derived:
        return None
    if listed_forms(entry, pair.cell):
        return _LISTED
    if _is_among(pair, special.segments):
        return _BY_RULE
    return _LISTED if listed_stem(entry, pair.cell) else _BY_MARK


def _doublets(lexemes: Sequence[Lexeme], engine: Engine) -> list[str]:
    rivals: dict[tuple[str, Word, str | None], dict[Word, Pair]] = {}
    for pair in (pair for lexeme in lexemes for pair in lexeme.pairs.values()):
        rivals.setdefault((pair.lemma, pair.stem, pair.cell), {})[pair.form] = pair
    doublets = [list(forms.values()) for forms in rivals.values() if len(forms) > 1]
    heading = "Rows that contradict each other became doublets, with an entry for each form"
    if len(doublets) > SHOWN:  # so many are no slips
        return [f"{heading}: {abridged(list(dict.fromkeys(own[0].lemma for own in doublets)))}."]
    lines = [f"{own[-1].label}: {' ~ '.join(pair.form_text(engine) for pair in own)}" for own in doublets]
    return listing(heading, lines)


def _typing_errors(
    words: Sequence[tuple[Entry, Pair]], special: Mapping[int, _Special], suspects: Sequence[int], engine: Engine
) -> list[str]:
    """Forms that are one slip away from the regular form, where no other word has that slip."""
    slips = {}
    for row, (_, _, regular) in special.items():
        form = words[row][1].form
        if regular and len(regular[0]) >= _SHORTEST_MISTYPED and is_slip(regular[0], form):
            slips[row] = tuple((change.old, change.new) for change in sound_changes(regular[0], form))
    counts = Counter(slips.values())
    lines = [
        f"{words[row][1].label}: {words[row][1].form_text(engine)}, where the rules give {special[row].regular[0]}"
        for row in suspects
        if row in slips and counts[slips[row]] == 1
    ]
    return listing("These rows may be typing errors, and are kept as they are", lines)
