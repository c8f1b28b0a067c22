"""Dunbar's (2008, section 2.2) test of the free-rider effect: does a verb gain from the frequency of its class?"""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple, TypeAlias

import numpy as np

from wugsmith.engine.errors import WugsmithError
from wugsmith.learner.variational import simulate_classes

Classes: TypeAlias = Mapping[str, Sequence[str]]  # each verb's rules


class Verb(NamedTuple):
    frequency: float
    usage: float | None  # the correct usage rate, where it is known


class Fit(NamedTuple):
    """log usage = intercept + frequency · log f + class_frequency · log F, and the p-value of each term."""

    verbs: int
    alone: int  # verbs with a rule that no other verb was heard to take
    model_p: float
    intercept: float
    intercept_p: float
    frequency: float
    frequency_p: float
    class_frequency: float
    class_frequency_p: float
    r_squared: float


def average(children: Sequence[tuple[float | None, float | None]]) -> Verb | None:
    """(25) and (26), from each child's frequency and usage: means over the children with a usage, or else over all."""
    usages = [usage for _, usage in children if usage is not None]
    counted = [(frequency, usage) for frequency, usage in children if frequency is not None]
    frequencies = [frequency for frequency, usage in counted if usage is not None] or [one for one, _ in counted]
    return Verb(fmean(frequencies), fmean(usages) if usages else None) if frequencies else None


def regress(verbs: Mapping[str, Verb], classes: Classes, floor: float) -> Fit:
    """(21). A frequency of zero has no logarithm: it counts as `floor`, or its verb is left out if that is zero."""
    from statsmodels.regression.linear_model import OLS

    members: dict[str, list[str]] = {}
    for name in verbs:
        for rule in classes.get(name, ()):
            members.setdefault(rule, []).append(name)
    totals = {rule: sum(verbs[name].frequency for name in names) for rule, names in members.items()}
    heard = Counter(rule for rule, names in members.items() for name in names if verbs[name].frequency)
    rows, alone = [], 0
    for name, (frequency, usage) in verbs.items():
        if usage is not None and classes.get(name):
            others = [totals[rule] - frequency if heard[rule] > bool(frequency) else 0 for rule in classes[name]]
            alone += not all(others)
            if floor or (frequency and all(others)):
                rows.append((usage, np.log(frequency or floor), sum(np.log(one or floor) for one in others)))
    if len(rows) < 4:
        raise WugsmithError(f"the regression needs four verbs with a usage and a class, and has {len(rows)}")
    usages, own, shared = np.transpose(rows)
    if np.ptp(usages) == 0:
        raise WugsmithError(f"every verb has the same usage, {usages[0]:g}, so there is nothing to explain")
    predictors = np.column_stack([np.ones(len(rows)), own, shared])
    if np.linalg.matrix_rank(predictors) < 3:
        raise WugsmithError("verb frequency and class frequency don't vary independently, so they can't be told apart")
    fit = OLS(np.log(np.maximum(usages, usages[usages > 0].min() / 2)), predictors).fit()
    terms = np.column_stack([fit.params, fit.pvalues]).ravel().tolist()
    return Fit._make([len(rows), alone, float(fit.f_pvalue), *terms, float(fit.rsquared)])


def as_yang_predicts(verbs: Mapping[str, Verb], classes: Classes, trials: int, seed: int) -> dict[str, Verb]:
    """The same verbs, with the mean usage of a hundred learners of Yang's model (20) in place of the children's."""
    frequencies = {name: verb.frequency for name, verb in verbs.items() if classes.get(name)}
    beliefs = simulate_classes(frequencies, {name: classes[name] for name in frequencies}, trials=trials, seed=seed)
    usages = dict(zip(beliefs.verbs, beliefs.correct_usage.mean(axis=0).tolist(), strict=True))
    return {name: verb._replace(usage=None if verb.usage is None else usages.get(name)) for name, verb in verbs.items()}
