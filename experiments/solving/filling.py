"""The table again, with each gap filled by the engine."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.deriver import Deriver
from wugsmith.learner.common.notes import variants
from wugsmith.learner.solve.problem import Paradigm, Problem
from wugsmith.tables.results import Results

_Filling: TypeAlias = tuple[str, ...]  # a form for each of a row's gaps
_OR = " or "


def filled_table(problem: Problem, grammar: Grammar, rivals: Sequence[Sequence[Word]]) -> Results:
    """The column `filled` names the cells that were gaps. `rivals` are other stems to try, by paradigm.

    Where stems that fit a row would fill a gap differently, it has each form, the grammar's own first, and the column
    `undecided` has those stems. The user's own entries, and exceptions, have no rivals.
    """
    engine, without_lexicon = Engine.of(grammar), Deriver(grammar.statements).engine
    entries = {entry.lemma: entry for entry in reversed(grammar.entries)}
    own = {entry.lemma for entry in problem.given.entries} if problem.given else set()
    stems = dict(zip(entries, engine.split([entry.stem for entry in entries.values()]), strict=True))
    words = [*stems.values(), *(form for paradigm in problem.paradigms for form in paradigm.forms if form)]
    segments = sorted({segment for word in words for segment in word})
    rows = []
    for paradigm, proposed in zip(problem.paradigms, rivals, strict=True):
        entry = entries[paradigm.lemma]
        gaps = [cell for cell, form in zip(problem.cells, paradigm.forms, strict=True) if form is None]
        forms = engine.apply([""] * len(gaps), [entry.lemma] * len(gaps), gaps).forms if gaps else []
        fillings = {tuple(map(variants, forms)): entry.stem}  # each with the first stem to give it
        if gaps and entry.lemma not in own and not (entry.marks or entry.listed):
            tried = [*proposed, *_neighbours(stems[entry.lemma], segments)]
            fitting = _fitting(without_lexicon, tried, problem.cells, paradigm)
            for stem, filling in zip(fitting, _fillings(without_lexicon, fitting, gaps), strict=True):
                fillings.setdefault(filling, stem)
        rows.append(_row(problem.cells, paradigm, gaps, fillings))
    return Results(["lemma", *problem.cells, "filled", "undecided"], rows)


def _neighbours(stem: Word, segments: Sequence[str]) -> Iterator[Word]:
    """With one segment changed, or with one more or less at an end. A gap may hide just the form that would tell."""
    for segment in segments:
        yield from ((*stem[:index], segment, *stem[index + 1 :]) for index in range(len(stem)))
    yield from filter(None, (stem[:-1], stem[1:]))
    for segment in segments:
        yield from ((*stem, segment), (segment, *stem))


def _fitting(engine: Engine, stems: Sequence[Word], cells: Sequence[str], paradigm: Paradigm) -> list[str]:
    """The stems that give all the forms of a row."""
    texts = [engine.join(stem) for stem in dict.fromkeys(stems)]
    for cell, form in zip(cells, paradigm.forms, strict=True):
        if form and texts:
            outputs = [next(iter(forms), "") for forms in engine.apply(texts, None, [cell] * len(texts)).forms]
            derived = engine.segments(engine.read(outputs))
            texts = [text for text, output in zip(texts, derived, strict=True) if output == form]
    return texts


def _fillings(engine: Engine, stems: Sequence[str], gaps: Sequence[str]) -> list[_Filling]:
    if not stems:
        return []
    by_gap = [map(variants, engine.apply(stems, None, [cell] * len(stems)).forms) for cell in gaps]
    return list(zip(*by_gap, strict=True))


def _row(cells: Sequence[str], paradigm: Paradigm, gaps: Sequence[str], stems: dict[_Filling, str]) -> tuple[str, ...]:
    filled = {cell: _OR.join(dict.fromkeys(filling[index] for filling in stems)) for index, cell in enumerate(gaps)}
    forms = [filled.get(cell, typed) for cell, typed in zip(cells, paradigm.typed, strict=True)]
    undecided = _OR.join(f"/{stem}/" for stem in stems.values()) if len(stems) > 1 else ""
    return (paradigm.lemma, *forms, ", ".join(gaps), undecided)
