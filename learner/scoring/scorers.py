"""The scorers by name, and a wug test with any of them."""

from collections.abc import Callable, Mapping, Sequence
from pkgutil import resolve_name
from typing import TypeAlias

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import Grammar, Scorer
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.candidates import Candidate, Settings, Trial, Wug, sound, unstressed
from wugsmith.learner.scoring.markings import derivable
from wugsmith.learner.scoring.witnesses import call_witnesses

Scoring: TypeAlias = Callable[[Engine, str | None, Sequence[Trial], Settings], None]


def nsfc(engine: Engine, cell: str | None, trials: Sequence[Trial], settings: Settings) -> None:
    _by_rule(engine, cell, trials, settings, lambda candidate: candidate.markings)


def confidence(engine: Engine, cell: str | None, trials: Sequence[Trial], settings: Settings) -> None:
    _by_rule(engine, cell, trials, settings, lambda candidate: candidate.confidence)


def _by_rule(
    engine: Engine, cell: str | None, trials: Sequence[Trial], settings: Settings, score: Callable[[Candidate], float]
) -> None:
    candidates = [candidate for trial in trials for candidate in trial.candidates]
    for candidate in candidates:
        candidate.score = candidate.strength = score(candidate)
    if settings.words:
        call_witnesses(engine, cell, candidates)


SCORERS = {
    "cues": "cues:cues",
    "nsfc": "scorers:nsfc",
    "confidence": "scorers:confidence",
    "analogy": "analogy:analogy",
}


def usable_scorers(grammar: Grammar) -> list[str]:
    """The scorers that have something to go on, the default first."""
    best = any(block.mode == "best" for block, _ in grammar.blocks)
    return ["confidence"] * best + ["cues", "analogy"] * bool(grammar.entries) + ["nsfc"]


def choose_scorer(grammar: Grammar, name: str | None = None) -> str:
    """The scorer that was asked for, or else the one that the file names, or else the default."""
    usable = usable_scorers(grammar)
    line = Scorer(name) if name else [Scorer(usable[0]), *grammar.every(Scorer)][-1]
    if line.name not in SCORERS:
        hint = did_you_mean(line.name, SCORERS, f"The scorers are {', '.join(SCORERS)}.")
        raise WugsmithError(f"there is no scorer {line.name}", line.place, hint)
    if line.name not in usable:
        need = "a @best block" if line.name == "confidence" else "a lexicon"
        hint = f"This grammar can be scored by {' or '.join(usable)}."
        raise WugsmithError(f"the scorer {line.name} needs a grammar with {need}", line.place, hint)
    return line.name


def judge(
    engine: Engine, asked: Mapping[Wug, Sequence[Word]], scorer: str, settings: Settings
) -> dict[Wug, list[Candidate] | WugsmithError]:
    """For each stem, its candidates, best first, or its fault. The forms asked about are always among them."""
    judged = dict(zip(asked, derivable(engine, list(asked), every_marking=scorer == "nsfc"), strict=True))
    sound_stems = {wug: found for wug, found in judged.items() if isinstance(found, list)}
    by_cell: dict[str | None, list[Trial]] = {}
    for (wug, candidates), stem in zip(
        sound_stems.items(), engine.split([wug.stem for wug in sound_stems]), strict=True
    ):
        for form in asked[wug]:
            if find(candidates, form) is None:
                candidates.append(Candidate(form, engine.join(form)))
        by_cell.setdefault(wug.cell, []).append(Trial(stem, candidates))
    score: Scoring = resolve_name(f"wugsmith.learner.scoring.{SCORERS[scorer]}")
    for cell, trials in by_cell.items():
        score(engine, cell, trials, settings)
        for _, candidates in trials:
            _share_out(candidates)
            candidates.sort(key=lambda one: (-round(one.score, 12), not one.unmarked, len(one.rules), one.text))
    return judged


def find(candidates: Sequence[Candidate], form: Word) -> Candidate | None:
    """The candidate that is this form. A form typed without stress is the first that differs only in stress."""
    wanted = sound(form)
    found = next((candidate for candidate in candidates if sound(candidate.form) == wanted), None)
    if found is None and form == unstressed(form):
        return next((candidate for candidate in candidates if sound(candidate.form, stress=False) == wanted), None)
    return found


def _share_out(candidates: Sequence[Candidate]) -> None:
    """Footnote 2 of Hayes's handout. A form that the grammar doesn't derive is weighed as if it were one more."""
    total = sum(candidate.strength for candidate in candidates if candidate.markings)
    for candidate in candidates:
        among = total if candidate.markings else total + candidate.strength
        candidate.share = candidate.strength / among if among else 0.0
