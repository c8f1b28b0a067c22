"""Yang's (2002) variational learning, as Dunbar (2008) states it in sections 1.3 and 2.2 and appendix A.

Many learners run side by side, one to a row.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wugsmith.engine.errors import WugsmithError

Floats: TypeAlias = NDArray[np.float64]


def reward_penalty(beliefs: ArrayLike, chosen: ArrayLike, fit: ArrayLike, rate: float) -> Floats:
    """(9), linear reward-penalty: the beliefs in rival grammoids (the last axis) after one was chosen and tried."""
    before = np.asarray(beliefs, dtype=float)
    rivals = before.shape[-1]
    taken = np.arange(rivals) == np.expand_dims(chosen, -1)
    rewarded, penalised = taken, ~taken / (rivals - 1)  # all belief to the chosen one, or evenly to the others
    goal = np.where(np.expand_dims(fit, -1), rewarded, penalised)
    return np.asarray(before + rate * (goal - before))


def limit(penalties: Sequence[float]) -> Floats:
    """(11) and (12): where the mean beliefs end, given each grammoid's chance of failing on an input."""
    chances = _rivals(penalties)
    flawless = chances == 0
    if flawless.sum() > 1:
        raise WugsmithError("several grammoids are never penalised, so the beliefs have no single limit")
    weights = flawless if flawless.any() else 1 / chances
    return np.asarray(weights / weights.sum())


def expected_belief(penalty: float, rate: float, trials: ArrayLike, prior: float = 0.5) -> Floats:
    """(60): the mean belief in a grammoid that never fails, when its one rival fails with probability `penalty`."""
    _check_shares(penalty=penalty, rate=rate, prior=prior)
    return np.asarray(1 - (1 - rate * penalty) ** np.asarray(trials) * (1 - prior))


def simulate_lesson(
    penalties: Sequence[float], *, trials: int, rate: float = 0.05, learners: int = 1000, seed: int = 0
) -> Floats:
    """The beliefs of each learner (rows) in each grammoid (columns), from an even start, after so many inputs."""
    chances = _rivals(penalties)
    _check_shares(rate=rate)
    _check_run(trials, learners, seed)
    rng = np.random.default_rng(seed)
    beliefs = np.full((learners, len(chances)), 1 / len(chances))
    for _ in range(trials):
        chosen = (beliefs.cumsum(axis=1)[:, :-1] <= rng.random((learners, 1))).sum(axis=1)
        beliefs = reward_penalty(beliefs, chosen, rng.random(learners) >= chances[chosen], rate)
    return beliefs


class ClassBeliefs(NamedTuple):
    """What learners of rule classes believe. The first axis of each array is the learner."""

    verbs: tuple[str, ...]
    rules: tuple[Hashable, ...]
    marked: Floats  # learner, verb, rule; NaN where the verb doesn't take the rule
    exists: Floats  # learner, rule

    @property
    def correct_usage(self) -> Floats:
        """For each learner and verb, the chance of choosing every mark and every rule that the verb needs."""
        return np.asarray(np.nanprod(self.marked * self.exists[:, None, :], axis=2))


def simulate_classes(
    frequencies: Mapping[str, float],
    classes: Mapping[str, Sequence[Hashable]],
    *,
    trials: int,
    rate: float = 0.05,
    prior: float = 0.5,
    learners: int = 100,
    seed: int = 0,
) -> ClassBeliefs:
    """(20): learn each verb's marks, and the existence of its rules, from verbs drawn by frequency.

    `classes` gives the morpholexical rules that each verb takes; a verb that it lacks is weak. As in appendix A, a verb
    comes out right only if all its marks and rules are chosen, and it bears on the lessons of no other rule.
    """
    _check_shares(rate=rate, prior=prior)
    _check_run(trials, learners, seed)
    _check_verbs(frequencies, classes)
    weights = np.array(list(frequencies.values()), dtype=float)
    verbs = tuple(frequencies)
    rules = tuple(dict.fromkeys(rule for taken in classes.values() for rule in taken))
    takes = np.array([[rule in classes.get(verb, ()) for rule in rules] for verb in verbs], dtype=bool)
    marked = np.full((learners, *takes.shape), prior, dtype=float)
    exists = np.full((learners, len(rules)), prior, dtype=float)
    rng, everyone, bounds = np.random.default_rng(seed), np.arange(learners), weights.cumsum()
    for _ in range(trials):
        heard = np.searchsorted(bounds, rng.random(learners) * bounds[-1], side="right")
        beliefs = np.stack([marked[everyone, heard], exists])
        chosen = rng.random(beliefs.shape) < beliefs
        fit = (chosen | ~takes[heard]).all(axis=(0, 2))
        against_and_for = np.stack([1 - beliefs, beliefs], axis=-1)
        after = reward_penalty(against_and_for, chosen, fit[:, None], rate)[..., 1]
        marked[everyone, heard], exists = np.where(takes[heard], after, beliefs)
    return ClassBeliefs(verbs, rules, np.where(takes, marked, np.nan), exists)


def _rivals(penalties: Sequence[float]) -> Floats:
    if len(penalties) < 2:
        raise WugsmithError("a lesson needs two grammoids or more, each with its penalty probability")
    for penalty in penalties:
        _check_shares(penalty=penalty)
    return np.array(penalties, dtype=float)


def _check_verbs(frequencies: Mapping[str, float], classes: Mapping[str, Sequence[Hashable]]) -> None:
    for verb, frequency in frequencies.items():
        if not 0 <= frequency < np.inf:
            raise WugsmithError(f"the frequency of {verb} must be 0 or more, not {frequency}")
    for verb in classes:
        if verb not in frequencies:
            raise WugsmithError(f"{verb} has a class and no frequency")
    if not any(frequencies.values()):
        raise WugsmithError("no verb has a frequency above 0")


def _check_shares(**shares: float) -> None:
    for name, share in shares.items():
        if not 0 <= share <= 1:
            raise WugsmithError(f"{name} must lie from 0 to 1, not {share}")


def _check_run(trials: int, learners: int, seed: int) -> None:
    for name, count, least in (("trials", trials, 0), ("learners", learners, 1), ("seed", seed, 0)):
        if count < least:
            raise WugsmithError(f"{name} must be {least} or more, not {count}")
