"""The lexicon: what the engine derives for each entry, and the forms that must be listed because it errs."""

from collections.abc import Sequence
from dataclasses import replace

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Entry, ListedForm
from wugsmith.engine.lexicon import listed_forms
from wugsmith.engine.wording import counted
from wugsmith.learner.common.alignment import is_slip
from wugsmith.learner.common.corpus import Pair, Word
from wugsmith.learner.common.deriver import Deriver
from wugsmith.learner.common.lexemes import Lexeme
from wugsmith.learner.common.notes import listing


def words_of(entries: Sequence[Entry], lexemes: Sequence[Lexeme]) -> list[tuple[Entry, Pair]]:
    return [(entry, pair) for entry, lexeme in zip(entries, lexemes, strict=True) for pair in lexeme.pairs.values()]


def exact(engine: Engine, entries: Sequence[Entry], lexemes: Sequence[Lexeme], derived: Sequence[bool]) -> list[Entry]:
    """The entries with each word listed that is not `derived`. A form that is listed already stays."""
    right = iter(derived)
    finished = []
    for entry, lexeme in zip(entries, lexemes, strict=True):
        wrong = [pair for pair in lexeme.pairs.values() if not next(right) and not listed_forms(entry, pair.cell)]
        more = (ListedForm(pair.form_text(engine), pair.cell) for pair in wrong)
        finished.append(replace(entry, listed=(*entry.listed, *more)))
    return finished


def notes(
    deriver: Deriver,
    entries: Sequence[Entry],
    lexemes: Sequence[Lexeme],
    disputed: Sequence[Pair],
    unparalleled: Sequence[tuple[int, str | None]],
) -> list[str]:
    """How the forms are accounted for, and which look mistyped."""
    words = words_of(entries, lexemes)
    special = [(entry, pair) for entry, pair in words if entry.marks or entry.listed]
    right = iter(deriver.right(special))
    regular = iter(deriver.right([(Entry(entry.lemma, entry.stem), pair) for entry, pair in special]))
    ways: dict[tuple[str, str | None, Word], str] = {}
    missed = {(pair.lemma, pair.cell, pair.form): pair for pair in disputed}
    for entry, pair in words:
        derived, unaided = (next(right), next(regular)) if entry.marks or entry.listed else (True, True)
        word = pair.lemma, pair.cell, pair.form
        if derived:
            ways.setdefault(word, "listed" if listed_forms(entry, pair.cell) else "by rule" if unaided else "by mark")
        else:
            missed[word] = pair
    total = len(ways.keys() | missed.keys())
    counts = {way: sum(one == way for one in ways.values()) for way in ("by rule", "by mark", "listed")}
    shares = ", ".join(f"{count:,} {way} ({count / total:.1%})" for way, count in counts.items())
    share = "all" if len(ways) == total else f"{len(ways):,} of the"
    explained = set(disputed)
    unexplained = [
        f"{pair.label}: {pair.form_text(deriver.engine)}"
        for word, pair in missed.items()
        if word not in ways and pair not in explained
    ]
    oddities = [(entries[number], lexemes[number].pairs[cell]) for number, cell in unparalleled]
    return [
        f"The grammar derives {share} {counted(total, 'form')}: {shares}.",
        *listing("These forms are not derived", unexplained),
        *_doublets(lexemes, deriver.engine),
        *_typing_errors(deriver, oddities),
    ]


def _doublets(lexemes: Sequence[Lexeme], engine: Engine) -> list[str]:
    rivals: dict[tuple[str, Word, str | None], dict[Word, Pair]] = {}
    for pair in (pair for lexeme in lexemes for pair in lexeme.pairs.values()):
        rivals.setdefault((pair.lemma, pair.stem, pair.cell), {})[pair.form] = pair
    doublets = [list(forms.values()) for forms in rivals.values() if len(forms) > 1]
    lines = [f"{own[-1].label}: {' ~ '.join(pair.form_text(engine) for pair in own)}" for own in doublets]
    return listing("Rows that contradict each other became doublets, with an entry for each form", lines)


def _typing_errors(deriver: Deriver, words: Sequence[tuple[Entry, Pair]]) -> list[str]:
    """Forms that are one slip away from the regular form, where no other word has that slip."""
    plain = [(Entry(entry.lemma, entry.stem), pair.cell) for entry, pair in words]
    lines = [
        f"{pair.label}: {pair.form_text(deriver.engine)}, where the rules give {texts[0]}"
        for (_, pair), forms, texts in zip(words, deriver.derive(plain), deriver.texts(plain), strict=True)
        if forms and len(forms[0]) > 2 and is_slip(forms[0], pair.form)
    ]
    return listing("These rows may be typing errors, and are kept as they are", lines)
