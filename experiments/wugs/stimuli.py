"""Choose the stems for a wug experiment."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from wugsmith.engine.analysis.transcription import read_stems, spellings
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.corpus import split_column
from wugsmith.experiments.notes import Tell
from wugsmith.experiments.wugs.scoring import cells_to_test, stem_column
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.attestation import real_words
from wugsmith.learner.scoring.candidates import Candidate, Settings, Wug
from wugsmith.learner.scoring.scorers import choose_scorer, judge
from wugsmith.learner.scoring.stimuli import crossed, disagreement, novel_stems, reliability, varied
from wugsmith.tables.reader import read_table
from wugsmith.tables.requests import Names, raise_first
from wugsmith.tables.results import Results, Value
from wugsmith.tables.stem_tags import Tags, chosen_tags
from wugsmith.tables.table import Table

POOL = 3000  # the fewest stems to choose among
POOL_PER_STIMULUS = 5
MOST_STIMULI = 2000


class _Model(NamedTuple):
    """A grammar, and the cell that it is tested in, with the tags that it gives each stem."""

    engine: Engine
    cell: str | None
    tags: Tags


class _Contrast(NamedTuple):
    """How two grammars treat one stem."""

    outputs_differ: bool
    disagreement: float  # between their production shares
    output: str
    other_output: str


def choose_stimuli(
    grammars: Sequence[Grammar],
    count: int,
    among: Any,
    avoid: Any,
    cell: str | None,
    tags: Names,
    seed: int,
    tell: Tell,
) -> Results:
    """Stems crossed by one grammar's islands, or those on which two grammars disagree."""
    has_lexicon = any(grammar.entries for grammar in grammars)
    if not has_lexicon and (among is None or len(grammars) == 1):
        raise WugsmithError("stimuli are made from a lexicon, and the grammar has none")
    models = [_model(grammar, cell, tags) for grammar in grammars]
    source = next((model for model in models if model.engine.grammar.entries), models[0])
    unwanted = {} if avoid is None else _stems_in(source.engine, read_table(avoid))
    if among is None:
        stems = novel_stems(source.engine, source.cell, max(POOL, POOL_PER_STIMULUS * count), seed, unwanted)
        texts = _as_typed(source, stems)
    else:
        offered = _stems_in(source.engine, read_table(among))
        texts = {stem: text for stem, text in offered.items() if stem not in unwanted}
    results = _crossed(models[0], texts, count) if len(models) == 1 else _opposed(models, texts, count)
    if len(results) < count:
        tell(f"Only {len(results):,} of the {len(texts):,} stems tried fit the design, and you asked for {count:,}.")
    return results


def _model(grammar: Grammar, cell: str | None, tags: Names) -> _Model:
    (tested,) = cells_to_test(grammar, cell)
    return _Model(Engine.of(grammar), tested, chosen_tags(grammar, tags))


def _stems_in(engine: Engine, table: Table) -> dict[Word, str]:
    """Each in segments, with the text that a stimulus has for it."""
    if not engine.grammar.reads_spelling:
        return {stem: engine.join(stem) for stem in split_column(engine, table, "stem")}
    column = stem_column(engine, table)
    raise_first(fault for row, fault in column.faults.items() if column.texts[row])
    return {stem: text for stem, text in zip(column.words, column.texts, strict=True) if stem}


def _as_typed(model: _Model, stems: list[Word]) -> dict[Word, str]:
    """In a spelling, a stem is left out unless it can be written so as to read back, and unlike any real form."""
    engine = model.engine
    if not engine.grammar.reads_spelling:
        return {stem: engine.join(stem) for stem in stems}
    spelt = spellings(engine, stems, model.cell)
    real = set(spellings(engine, [word.form for word in real_words(engine, model.cell)], model.cell))
    read_back = engine.segments(read_stems(engine, spelt))
    return {
        stem: text
        for stem, text, read in zip(stems, spelt, read_back, strict=True)
        if read == stem and text not in real
    }


def _scored(model: _Model, texts: dict[Word, str], scorer: str) -> dict[Word, list[Candidate]]:
    """A stem that the grammar can't derive makes no stimulus. It is an error only if it can derive none."""
    wugs = {stem: Wug(text, model.cell, model.tags) for stem, text in texts.items()}
    judged = judge(model.engine, dict.fromkeys(wugs.values(), ()), scorer, Settings())
    scored = {stem: found for stem, wug in wugs.items() if isinstance(found := judged[wug], list)}
    if not scored:
        raise_first(found for found in judged.values() if isinstance(found, WugsmithError))
    return scored


def _crossed(model: _Model, texts: dict[Word, str], count: int) -> Results:
    rows: list[list[Value]] = [
        [texts[stem], condition, regular.text, reliability(regular), irregular.text, reliability(irregular)]
        for condition, stimuli in crossed(_scored(model, texts, "cues"), count).items()
        for stem, regular, irregular in stimuli
    ]
    return Results(["stem", "island", "regular", "regular_island", "irregular", "irregular_island"], rows)


def _opposed(models: Sequence[_Model], texts: dict[Word, str], count: int) -> Results:
    """Stems whose outputs differ come first, and then those whose production shares differ most."""
    first, second = (_scored(model, texts, choose_scorer(model.engine.grammar)) for model in models)
    contrasts = {stem: _contrast(first[stem], second[stem]) for stem in first if stem in second}
    ranked = [stem for stem, contrast in contrasts.items() if contrast.outputs_differ or contrast.disagreement]
    ranked.sort(key=lambda stem: (contrasts[stem].outputs_differ, contrasts[stem].disagreement), reverse=True)
    differing = [stem for stem in ranked if contrasts[stem].outputs_differ]
    best = differing if len(differing) >= count else ranked[:count]
    rows: list[list[Value]] = []
    for position in varied(best, count):
        contrast = contrasts[best[position]]
        rows.append([texts[best[position]], contrast.output, contrast.other_output, contrast.disagreement])
    return Results(["stem", "output", "other_output", "disagreement"], rows)


def _contrast(candidates: list[Candidate], others: list[Candidate]) -> _Contrast:
    output, other = (max(found, key=lambda candidate: candidate.unmarked) for found in (candidates, others))
    apart = round(disagreement(candidates, others), 9)  # so that rounding errors break no ties
    return _Contrast(output.identity != other.identity, apart, output.text, other.text)
