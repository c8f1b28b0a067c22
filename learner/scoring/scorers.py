"""The scorers by name, and a wug test with any of them."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from pkgutil import resolve_name
from typing import TypeAlias

from wugsmith.engine.analysis.transcription import read_stems
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import Grammar, Scorer
from wugsmith.engine.tags import tags_of_stem
from wugsmith.engine.traits import Traits
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.examples import read_examples
from wugsmith.learner.scoring.candidates import (
    Asked,
    Candidate,
    Cells,
    Settings,
    Trial,
    Wug,
    as_read,
    is_heard_as,
    sound,
)
from wugsmith.learner.scoring.pronunciations import Pronouncer, Unpronounceable
from wugsmith.learner.scoring.walk import derivable
from wugsmith.learner.scoring.witnesses import call_witnesses

Scoring: TypeAlias = Callable[[Engine, Cells, Sequence[Trial], Settings], None]
Pronouncers: TypeAlias = Callable[[str | None], Pronouncer]  # by cell
SCORE_DIGITS = 12  # scores that agree to so many places are tied


def nsfc(engine: Engine, cells: Cells, trials: Sequence[Trial], settings: Settings) -> None:
    _by_rule(engine, cells, trials, settings, lambda candidate: candidate.markings)


def confidence(engine: Engine, cells: Cells, trials: Sequence[Trial], settings: Settings) -> None:
    _by_rule(engine, cells, trials, settings, lambda candidate: candidate.confidence)


def _by_rule(
    engine: Engine, cells: Cells, trials: Sequence[Trial], settings: Settings, score: Callable[[Candidate], float]
) -> None:
    candidates = [candidate for trial in trials for candidate in trial.candidates]
    for candidate in candidates:
        candidate.score = candidate.strength = score(candidate)
    if settings.words:
        call_witnesses(engine, cells.asked, candidates)
        examples = cache(_examples)
        for candidate in candidates:
            for rule in candidate.rules:
                if rule.hits and rule.confidence is not None and rule.comment:
                    candidate.support, candidate.exceptions = examples(rule.comment)
                    break


def _examples(comment: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Albright and Hayes's grammars have no lexicon to derive. Their words survive only beside each rule."""
    support, exceptions = read_examples(comment)
    return tuple(support), tuple(exceptions)


# Each as `module:name` in this folder, so that only the one in use is imported.
SCORERS = {
    "cues": "cues:cues",
    "nsfc": "scorers:nsfc",
    "confidence": "scorers:confidence",
    "analogy": "analogy:analogy",
}
BASELINE = "baseline"  # for `eval` to set beside them; no grammar may choose it
_SCORINGS = SCORERS | {BASELINE: "baseline:baseline"}


def usable_scorers(grammar: Grammar) -> list[str]:
    """The scorers that have something to go on, the default first."""
    usable = []
    if any(block.mode == "best" for block, _ in grammar.blocks):
        usable.append("confidence")
    if grammar.entries:
        usable += ["cues", "analogy"]
    return [*usable, "nsfc"]


def choose_scorer(grammar: Grammar, name: str | None = None) -> str:
    """The scorer that was asked for, or else the one that the file names, or else the default."""
    usable = usable_scorers(grammar)
    if name:
        line = Scorer(name)
    elif lines := grammar.every(Scorer):
        line = lines[-1]
    else:
        line = Scorer(usable[0])
    if line.name not in SCORERS:
        hint = did_you_mean(line.name, SCORERS, f"The scorers are {', '.join(SCORERS)}.")
        raise WugsmithError(f"there is no scorer {line.name}", line.place, hint)
    if line.name not in usable:
        need = "a @best block" if line.name == "confidence" else "a lexicon"
        hint = f"This grammar can be scored by {' or '.join(usable)}."
        raise WugsmithError(f"the scorer {line.name} needs a grammar with {need}", line.place, hint)
    return line.name


def judge(
    engine: Engine, asked: Mapping[Wug, Sequence[Asked]], scorer: str, settings: Settings
) -> dict[Wug, list[Candidate] | WugsmithError]:
    """For each stem, its candidates, best first, or its fault. The forms asked about are among them.

    The exception is a spelt form that can't be pronounced.
    """
    pronouncer = cache(partial(Pronouncer, engine))
    judged = _candidates(engine, list(asked), pronouncer, every_marking=scorer == "nsfc")
    derived = {wug: found for wug, found in judged.items() if isinstance(found, list)}
    stems = _in_segments(engine, list(derived), pronouncer)
    by_cells: dict[Cells, list[Trial]] = {}
    for (wug, candidates), stem in zip(derived.items(), stems, strict=True):
        for form in asked[wug]:
            if find(candidates, form) is None:
                candidates += _underived(engine, form, wug, pronouncer)
        by_cells.setdefault(wug.cells, []).append(Trial(stem, tags_of_stem(wug.tags), candidates))
    score: Scoring = resolve_name(f"wugsmith.learner.scoring.{_SCORINGS[scorer]}")
    for cells, trials in by_cells.items():
        score(engine, cells, trials, settings)
        for _, _, candidates in trials:
            _share_out(candidates)
            candidates.sort(key=_rank)
    return judged


def _in_segments(engine: Engine, wugs: Sequence[Wug], pronouncer: Pronouncers) -> list[Word]:
    """What each wug's candidates are measured from: its stem, or the surface form that it was given as."""
    traits = {row: Traits(tags=wug.tags) for row, wug in enumerate(wugs) if wug.tags}
    stems = engine.segments(read_stems(engine, [wug.stem for wug in wugs], traits))
    return [_heard(engine, wug, pronouncer)[0] if wug.given_in else stem for wug, stem in zip(wugs, stems, strict=True)]


def _heard(engine: Engine, wug: Wug, pronouncer: Pronouncers) -> list[Word]:
    """The ways to say a wug that is given as a surface form, the likeliest first."""
    return pronouncer(wug.given_in)(wug.stem) if engine.grammar.is_spelt() else engine.split([wug.stem])


def _underived(engine: Engine, form: Asked, wug: Wug, pronouncer: Pronouncers) -> list[Candidate]:
    if not isinstance(form, str):
        return [Candidate(form, engine.join(form))]
    try:
        return [Candidate(pronouncer(wug.cell)(form)[0], form, is_spelt=True)]
    except Unpronounceable:
        return []


def _candidates(
    engine: Engine, wugs: Sequence[Wug], pronouncer: Pronouncers, every_marking: bool
) -> dict[Wug, list[Candidate] | WugsmithError]:
    stems, surface_forms = [wug for wug in wugs if not wug.given_in], [wug for wug in wugs if wug.given_in]
    found = dict(zip(stems, derivable(engine, stems, every_marking), strict=True))
    if surface_forms:
        from wugsmith.learner.scoring.underlying import derivable_from_surface

        heard = {}
        for wug in surface_forms:
            try:
                heard[wug] = _heard(engine, wug, pronouncer)
            except Unpronounceable as fault:
                found[wug] = fault
        found |= zip(heard, derivable_from_surface(engine, heard), strict=True)
    return found


def find(candidates: Sequence[Candidate], form: Asked) -> Candidate | None:
    """The candidate that is this form. A form typed without stress is the first that differs only in stress."""
    if isinstance(form, str):
        return next((candidate for candidate in candidates if candidate.identity == as_read(form)), None)
    wanted = sound(form)
    found = next((candidate for candidate in candidates if sound(candidate.form) == wanted), None)
    return found or next((candidate for candidate in candidates if is_heard_as(candidate.form, form)), None)


def _rank(candidate: Candidate) -> tuple[float, float, bool, int, str]:
    """The likeliest answer first; among equals the best score, the unmarked form, and the shortest derivation."""
    strength, score = _rounded(candidate.strength), _rounded(candidate.score)
    return -strength, -score, not candidate.unmarked, len(candidate.rules), candidate.text


@lru_cache(1 << 12)
def _rounded(score: float) -> float:
    """The candidates of one rule share a score, and rounding is slow."""
    return round(score, SCORE_DIGITS)


def _share_out(candidates: Sequence[Candidate]) -> None:
    """Footnote 2 of Hayes's handout, among the forms that the grammar derives and those that were asked about."""
    total = sum(candidate.strength for candidate in candidates)
    for candidate in candidates:
        candidate.share = candidate.strength / total if total else 0.0
