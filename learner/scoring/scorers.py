"""The scorers by name, and a wug test with any of them."""

from collections.abc import Callable, Mapping, Sequence
from pkgutil import resolve_name
from typing import TypeAlias

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import Grammar, Scorer
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.examples import read_examples
from wugsmith.learner.scoring.candidates import Candidate, Settings, Trial, Wug, sound, unstressed
from wugsmith.learner.scoring.walk import derivable
from wugsmith.learner.scoring.witnesses import call_witnesses

Scoring: TypeAlias = Callable[[Engine, str | None, Sequence[Trial], Settings], None]
SCORE_DIGITS = 12  # scores that agree to so many places are tied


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
        for candidate in candidates:
            _cite_training_words(candidate)


def _cite_training_words(candidate: Candidate) -> None:
    """Albright and Hayes's grammars have no lexicon to derive. Their words survive only beside each rule."""
    for rule in candidate.rules:
        if rule.hits and rule.confidence is not None and rule.comment:
            support, exceptions = read_examples(rule.comment)
            candidate.support, candidate.exceptions = tuple(support), tuple(exceptions)
            return


# Each as `module:name` in this folder, so that only the one in use is imported.
SCORERS = {
    "cues": "cues:cues",
    "nsfc": "scorers:nsfc",
    "confidence": "scorers:confidence",
    "analogy": "analogy:analogy",
}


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
    engine: Engine, asked: Mapping[Wug, Sequence[Word]], scorer: str, settings: Settings
) -> dict[Wug, list[Candidate] | WugsmithError]:
    """For each stem, its candidates, best first, or its fault. The forms asked about are always among them."""
    judged = dict(zip(asked, derivable(engine, list(asked), every_marking=scorer == "nsfc"), strict=True))
    derived = {wug: found for wug, found in judged.items() if isinstance(found, list)}
    stems = engine.split([wug.stem for wug in derived])
    by_cell: dict[str | None, list[Trial]] = {}
    for (wug, candidates), stem in zip(derived.items(), stems, strict=True):
        for form in asked[wug]:
            if find(candidates, form) is None:
                candidates.append(Candidate(form, engine.join(form)))
        by_cell.setdefault(wug.cell, []).append(Trial(stem, candidates))
    score: Scoring = resolve_name(f"wugsmith.learner.scoring.{SCORERS[scorer]}")
    for cell, trials in by_cell.items():
        score(engine, cell, trials, settings)
        for _, candidates in trials:
            _share_out(candidates)
            candidates.sort(key=_rank)
    return judged


def find(candidates: Sequence[Candidate], form: Word) -> Candidate | None:
    """The candidate that is this form. A form typed without stress is the first that differs only in stress."""
    wanted = sound(form)
    found = next((candidate for candidate in candidates if sound(candidate.form) == wanted), None)
    if found is None and form == unstressed(form):
        return next((candidate for candidate in candidates if sound(candidate.form, stress=False) == wanted), None)
    return found


def _rank(candidate: Candidate) -> tuple[float, bool, int, str]:
    """The best score first; among equals the unmarked form, and then the shortest derivation."""
    return -round(candidate.score, SCORE_DIGITS), not candidate.unmarked, len(candidate.rules), candidate.text


def _share_out(candidates: Sequence[Candidate]) -> None:
    """Footnote 2 of Hayes's handout. A form that the grammar doesn't derive is weighed as if it were one more."""
    total = sum(candidate.strength for candidate in candidates if candidate.markings)
    for candidate in candidates:
        among = total if candidate.markings else total + candidate.strength
        candidate.share = candidate.strength / among if among else 0.0
