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
    outputs = deriver.texts([(match.entry, match.pair.cell) for match in disputes])
    conflicts = [
        f"{match.pair.label}: the data has {match.pair.form_text(deriver.engine)}, "
        f"but your entry{_line(match.entry)} gives {variants(forms)}"
        for match, forms in zip(disputes, outputs, strict=True)
    ]
    pairs = dict(enumerate(corpus.pairs))
    disputed = tuple(pairs.pop(match.row) for match in disputes)
    stems: dict[tuple[str, Word], str] = {}
    for row, pair, entry, stem in found:
        if stem != pair.stem:
            typed = pair.stem_text(deriver.engine)
            line = f"{pair.label}: the data has /{typed}/, but your entry{_line(entry)} has /{entry.stem}/"
            stems.setdefault((pair.lemma, pair.stem), line)
            if row in pairs:
                pairs[row] = pair._replace(stem=stem, typed_stem=entry.stem)
    notes = [
        *listing("These rows conflict with your entries. The entries are kept, and the rows left out", conflicts, None),
        *listing("These stems conflict with your entries. Yours are used", list(stems.values()), None),
    ]
    return replace(corpus, pairs=tuple(pairs.values()), disputed=disputed), notes


def matches(pairs: Sequence[Pair], entries: Sequence[Entry], engine: Engine) -> list[Match]:
    """A row's entries have its lemma or, where the data has no lemmas, its stem."""
    by_lemma: dict[str, list[tuple[Entry, Word]]] = defaultdict(list)
    by_stem: dict[Word, list[tuple[Entry, Word]]] = defaultdict(list)
    for entry, stem in zip(entries, engine.split([entry.stem for entry in entries]), strict=True):
        by_lemma[entry.lemma].append((entry, stem))
        by_stem[stem].append((entry, stem))
    attested = {(pair.lemma, pair.stem) for pair in pairs}
    found = []
    for row, pair in enumerate(pairs):
        named = by_lemma[pair.lemma]
        own = [(entry, stem) for entry, stem in named if stem == pair.stem]
        own = own or [(entry, stem) for entry, stem in named if (pair.lemma, stem) not in attested]
        if not named and pair.nameless:
            own = by_stem[pair.stem]
        found += [Match(row, pair, entry, stem) for entry, stem in own]
    return found


def _disputes(
    found: Sequence[Match], deriver: Deriver, contradicts: Callable[[list[Word], list[Word], Word], bool]
) -> list[Match]:
    """The rows that no entry derives, where an entry lists another form, or its stem or marks lead away from theirs.

    A stem that brings some form of its word closer is an underlying form, which further rules may yet bear out.
    """
    written = deriver.derive([(match.entry, match.pair.cell) for match in found])
    unmarked = deriver.derive([(_unmarked(match.entry, match.entry.stem), match.pair.cell) for match in found])
    plain = deriver.derive([(_unmarked(one.entry, one.pair.stem_text(deriver.engine)), one.pair.cell) for one in found])
    agreed = {match.row for match, forms in zip(found, written, strict=True) if match.pair.form in forms}
    underlying = {
        match.entry
        for match, own, other in zip(found, unmarked, plain, strict=True)
        if own != other and nearest(own, match.pair.form) < nearest(other, match.pair.form)
    }
    disputes: dict[int, Match] = {}
    for number, match in enumerate(found):
        baseline = unmarked[number] if match.entry in underlying else plain[number]
        if match.row not in agreed and (
            listed_forms(match.entry, match.pair.cell) or contradicts(baseline, written[number], match.pair.form)
        ):
            disputes.setdefault(match.row, match)
    return list(disputes.values())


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
