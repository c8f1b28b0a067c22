"""Where the entries of the user's grammar and the data disagree, the entries win."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Entry, Grammar
from wugsmith.engine.lexicon import listed_forms
from wugsmith.learner.common.alignment import distance
from wugsmith.learner.common.corpus import Corpus, Pair, Word
from wugsmith.learner.common.deriver import Deriver, nearest
from wugsmith.learner.common.notes import listing, variants


class Match(NamedTuple):
    """A row of the data, and an entry of the user's for its word."""

    row: int
    pair: Pair
    entry: Entry
    stem: Word  # the entry's


def reconciled(corpus: Corpus, grammar: Grammar) -> tuple[Corpus, list[str]]:
    """The corpus with the user's stems, and without the rows that the entries contradict; and notes that name each."""
    deriver = Deriver(grammar.statements)
    found = matches(corpus.pairs, grammar.entries, deriver.engine)
    unfinished = any(mark.belief is not None for entry in grammar.entries for mark in entry.marks)
    disputes = _disputes(found, deriver, _worsens if unfinished else _leads_away)
    restemmed = [match for match in found if match.stem != match.pair.stem]
    pairs = dict(enumerate(corpus.pairs))
    for match in restemmed:
        pairs[match.row] = match.pair._replace(stem=match.stem, typed_stem=match.entry.stem)
    for match in disputes:
        del pairs[match.row]
    notes = [*_note_on_rows(disputes, deriver), *_note_on_stems(restemmed, deriver.engine)]
    return replace(corpus, pairs=tuple(pairs.values()), disputed=tuple(match.pair for match in disputes)), notes


def _note_on_rows(disputes: Sequence[Match], deriver: Deriver) -> list[str]:
    outputs = deriver.texts([(match.entry, match.pair.cell) for match in disputes])
    lines = [
        f"{match.pair.label}: the data has {match.pair.form_text(deriver.engine)}, "
        f"but your entry{_line(match.entry)} gives {variants(forms)}"
        for match, forms in zip(disputes, outputs, strict=True)
    ]
    return listing("These rows conflict with your entries. The entries are kept, and the rows left out", lines, None)


def _note_on_stems(restemmed: Sequence[Match], engine: Engine) -> list[str]:
    lines: dict[tuple[str, Word], str] = {}  # one for each stem, however many rows it has
    for _, pair, entry, _ in restemmed:
        line = f"{pair.label}: the data has /{pair.stem_text(engine)}/, but your entry{_line(entry)} has /{entry.stem}/"
        lines.setdefault((pair.lemma, pair.stem), line)
    return listing("These stems conflict with your entries. Yours are used", list(lines.values()), None)


def matches(pairs: Sequence[Pair], entries: Sequence[Entry], engine: Engine) -> list[Match]:
    """A row's entries have its lemma or, where the data has no lemmas, its stem.

    Of a lemma's entries it takes those with its stem, or else those with a stem that no row of the lemma has.
    """
    by_lemma: dict[str, list[tuple[Entry, Word]]] = defaultdict(list)
    by_stem: dict[Word, list[tuple[Entry, Word]]] = defaultdict(list)
    for entry, stem in zip(entries, engine.split([entry.stem for entry in entries]), strict=True):
        by_lemma[entry.lemma].append((entry, stem))
        by_stem[stem].append((entry, stem))
    attested = {(pair.lemma, pair.stem) for pair in pairs}
    found = []
    for row, pair in enumerate(pairs):
        named = by_lemma[pair.lemma]
        if not named and pair.nameless:
            chosen = by_stem[pair.stem]
        elif any(stem == pair.stem for _, stem in named):
            chosen = [(entry, stem) for entry, stem in named if stem == pair.stem]
        else:
            chosen = [(entry, stem) for entry, stem in named if (pair.lemma, stem) not in attested]
        found += [Match(row, pair, entry, stem) for entry, stem in chosen]
    return found


def _disputes(
    found: Sequence[Match], deriver: Deriver, contradicts: Callable[[list[Word], list[Word], Word], bool]
) -> list[Match]:
    """The rows that no entry derives, where an entry lists another form, or its stem or marks lead away from theirs."""
    written = deriver.derive([(match.entry, match.pair.cell) for match in found])
    agreed = {match.row for match, forms in zip(found, written, strict=True) if match.pair.form in forms}
    disputes: dict[int, Match] = {}
    for match, plain, forms in zip(found, _baselines(found, deriver), written, strict=True):
        if match.row in agreed:
            continue
        if listed_forms(match.entry, match.pair.cell) or contradicts(plain, forms, match.pair.form):
            disputes.setdefault(match.row, match)
    return list(disputes.values())


def _baselines(found: Sequence[Match], deriver: Deriver) -> list[list[Word]]:
    """The forms of each word without the user's marks: from the data's stem, or from the entry's if it is underlying.

    A stem that brings some form of its word closer is an underlying form, which further rules may yet bear out.
    """
    from_entry = deriver.derive([(_unmarked(entry, entry.stem), pair.cell) for _, pair, entry, _ in found])
    from_data = deriver.derive(
        [(_unmarked(entry, pair.stem_text(deriver.engine)), pair.cell) for _, pair, entry, _ in found]
    )
    words = list(zip(found, from_entry, from_data, strict=True))
    underlying = {
        match.entry
        for match, by_entry, by_data in words
        if by_entry != by_data and nearest(by_entry, match.pair.form) < nearest(by_data, match.pair.form)
    }
    return [by_entry if match.entry in underlying else by_data for match, by_entry, by_data in words]


def _unmarked(entry: Entry, stem: str) -> Entry:
    """A mark with a belief is a learner's own, and stays open to evidence."""
    return Entry(entry.lemma, stem, tuple(mark for mark in entry.marks if mark.belief is not None))


def _leads_away(plain: list[Word], written: list[Word], attested: Word) -> bool:
    """Whether the entry makes a change that would have to be undone. *kip* to *kɛp* is on the way to *kɛpt*."""
    if plain == written or not (plain and written):
        return False
    return distance(plain[0], written[0]) + nearest(written, attested) > nearest(plain, attested)


def _worsens(plain: list[Word], written: list[Word], attested: Word) -> bool:
    """A learner that is part-way may be sure of one mark before it has the next, as in *dɛl* for *dɛlt*."""
    return bool(plain and written) and nearest(written, attested) > nearest(plain, attested)


def _line(entry: Entry) -> str:
    return f" at {entry.place.file}:{entry.place.line}" if entry.place else ""
