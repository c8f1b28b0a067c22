"""Choose the stems for a wug experiment."""

from collections.abc import Callable, Sequence
from typing import Any

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.corpus import split_column, to_stderr
from wugsmith.experiments.wugs.scoring import cells_to_test
from wugsmith.files import GrammarLike, load
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.candidates import Candidate, Settings, Wug, sound
from wugsmith.learner.scoring.scorers import choose_scorer, judge
from wugsmith.learner.scoring.stimuli import crossed, disagreement, novel_stems, reliability, varied
from wugsmith.tables.reader import read_table
from wugsmith.tables.results import Results, Value

POOL, MOST = 3000, 2000  # stems to choose among, and to choose


def design(
    grammar: GrammarLike,
    count: int,
    *,
    against: GrammarLike | None = None,
    among: Any = None,
    avoid: Any = None,
    cell: str | None = None,
    seed: int = 0,
    tell: Callable[[str], None] = to_stderr,
) -> Results:
    """`count` novel stems, crossed by islands of reliability, or else those on which `against` disagrees most.

    They are made from the lexicon's sounds, or taken from the table or list `among`. None is a word in `avoid`.
    """
    if not 0 < count <= MOST:
        raise WugsmithError(f"a design has from 1 to {MOST:,} stems")
    engines = [Engine.of(load(one)) for one in (grammar, against) if one is not None]
    source = next((engine for engine in engines if engine.grammar.entries), engines[0])
    if not source.grammar.entries and (among is None or against is None):
        raise WugsmithError("stimuli are made from a lexicon, and the grammar has none")
    cells = [cells_to_test(engine.grammar, cell)[0] for engine in engines]
    unwanted = [] if avoid is None else split_column(source, read_table(avoid), "stem")
    if among is None:
        stems = novel_stems(source, cells[engines.index(source)], max(POOL, 5 * count), seed, unwanted)
    else:
        stems = [
            stem for stem in dict.fromkeys(split_column(source, read_table(among), "stem")) if stem not in unwanted
        ]
    texts = dict(zip(stems, map(source.join, stems), strict=True))
    results = (_crossed if against is None else _opposed)(engines, cells, texts, count)
    if len(results) < count:
        tell(f"Only {len(results):,} of the {len(stems):,} stems tried fit the design, and you asked for {count:,}.")
    return results


def _scored(engine: Engine, cell: str | None, texts: dict[Word, str], scorer: str) -> dict[Word, list[Candidate]]:
    """A stem that the grammar can't derive makes no stimulus, unless it can derive none."""
    judged = judge(engine, {Wug(text, cell): () for text in texts.values()}, scorer, Settings())
    scored = {stem: found for stem, text in texts.items() if isinstance(found := judged[Wug(text, cell)], list)}
    for fault in (found for found in judged.values() if not scored and isinstance(found, WugsmithError)):
        raise fault
    return scored


def _crossed(engines: Sequence[Engine], cells: Sequence[str | None], texts: dict[Word, str], count: int) -> Results:
    rows: list[list[Value]] = [
        [texts[stem], condition, regular.text, reliability(regular), irregular.text, reliability(irregular)]
        for condition, stimuli in crossed(_scored(engines[0], cells[0], texts, "cues"), count).items()
        for stem, regular, irregular in stimuli
    ]
    return Results(["stem", "island", "regular", "regular_island", "irregular", "irregular_island"], rows)


def _opposed(engines: Sequence[Engine], cells: Sequence[str | None], texts: dict[Word, str], count: int) -> Results:
    """Stems whose outputs differ come first, and then those whose production shares differ most."""
    one, other = (
        _scored(engine, cell, texts, choose_scorer(engine.grammar)) for engine, cell in zip(engines, cells, strict=True)
    )
    rows: dict[Word, tuple[bool, float, str, str]] = {}
    for stem in (stem for stem in one if stem in other):
        first, second = (max(found[stem], key=lambda one: one.unmarked) for found in (one, other))
        apart = round(disagreement(one[stem], other[stem]), 9)
        if (differ := sound(first.form) != sound(second.form)) or apart:
            rows[stem] = differ, apart, first.text, second.text
    ranked = sorted(rows, key=lambda stem: rows[stem][:2], reverse=True)
    differing = [stem for stem in ranked if rows[stem][0]]
    ranked = differing if len(differing) >= count else ranked[:count]
    chosen = [ranked[row] for row in varied(ranked, count)]
    return Results(
        ["stem", "output", "other_output", "disagreement"],
        [[texts[stem], *rows[stem][2:], rows[stem][1]] for stem in chosen],
    )
