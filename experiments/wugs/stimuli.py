"""Choose the stems for a wug experiment."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.corpus import split_column
from wugsmith.experiments.notes import Tell
from wugsmith.experiments.wugs.scoring import cells_to_test
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.candidates import Candidate, Settings, Wug, sound
from wugsmith.learner.scoring.scorers import choose_scorer, judge
from wugsmith.learner.scoring.stimuli import crossed, disagreement, novel_stems, reliability, varied
from wugsmith.tables.reader import read_table
from wugsmith.tables.requests import raise_first
from wugsmith.tables.results import Results, Value

POOL = 3000  # the fewest stems to choose among
POOL_PER_STIMULUS = 5
MOST_STIMULI = 2000


class _Model(NamedTuple):
    """A grammar, and the cell that it is tested in."""

    engine: Engine
    cell: str | None


class _Contrast(NamedTuple):
    """How two grammars treat one stem."""

    outputs_differ: bool
    disagreement: float  # between their production shares
    output: str
    other_output: str


def choose_stimuli(
    grammars: Sequence[Grammar], count: int, among: Any, avoid: Any, cell: str | None, seed: int, tell: Tell
) -> Results:
    """Stems crossed by one grammar's islands, or those on which two grammars disagree."""
    has_lexicon = any(grammar.entries for grammar in grammars)
    if not has_lexicon and (among is None or len(grammars) == 1):
        raise WugsmithError("stimuli are made from a lexicon, and the grammar has none")
    models = [_Model(Engine.of(grammar), *cells_to_test(grammar, cell)) for grammar in grammars]
    source = next((model for model in models if model.engine.grammar.entries), models[0])
    unwanted = [] if avoid is None else split_column(source.engine, read_table(avoid), "stem")
    if among is None:
        stems = novel_stems(source.engine, source.cell, max(POOL, POOL_PER_STIMULUS * count), seed, unwanted)
    else:
        offered = dict.fromkeys(split_column(source.engine, read_table(among), "stem"))
        stems = [stem for stem in offered if stem not in unwanted]
    texts = {stem: source.engine.join(stem) for stem in stems}
    results = _crossed(models[0], texts, count) if len(models) == 1 else _opposed(models, texts, count)
    if len(results) < count:
        tell(f"Only {len(results):,} of the {len(stems):,} stems tried fit the design, and you asked for {count:,}.")
    return results


def _scored(model: _Model, texts: dict[Word, str], scorer: str) -> dict[Word, list[Candidate]]:
    """A stem that the grammar can't derive makes no stimulus. It is an error only if it can derive none."""
    judged = judge(model.engine, {Wug(text, model.cell): () for text in texts.values()}, scorer, Settings())
    scored = {stem: found for stem, text in texts.items() if isinstance(found := judged[Wug(text, model.cell)], list)}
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
    return _Contrast(sound(output.form) != sound(other.form), apart, output.text, other.text)
