"""Dunbar's (2008, section 2.2) test of the free-rider effect: does a verb gain from the frequency of its class?"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple, TypeAlias

import numpy as np

from wugsmith.engine.errors import WugsmithError
from wugsmith.learner.variational import simulate_classes

Classes: TypeAlias = Mapping[str, Sequence[str]]  # each verb's rules


FEWEST_VERBS = 4  # one more than the regression has terms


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
    frequencies = [frequency for frequency, usage in children if frequency is not None and usage is not None]
    if not frequencies:
        frequencies = [frequency for frequency, _ in children if frequency is not None]
    if not frequencies:
        return None
    return Verb(fmean(frequencies), fmean(usages) if usages else None)


def regress(verbs: Mapping[str, Verb], classes: Classes, floor: float) -> Fit:
    """(21). A frequency of zero has no logarithm: it counts as `floor`, or its verb is left out if that is zero."""
    from statsmodels.regression.linear_model import OLS

    rows, alone = [], 0
    for name, class_frequencies in _class_frequencies(verbs, classes).items():
        frequency, usage = verbs[name]
        if not all(class_frequencies):
            alone += 1
        if floor or (frequency and all(class_frequencies)):
            log_class = sum(np.log(total or floor) for total in class_frequencies)
            rows.append((usage, np.log(frequency or floor), log_class))
    if len(rows) < FEWEST_VERBS:
        raise WugsmithError(f"the regression needs four verbs with a usage and a class, and has {len(rows)}")
    usages, log_frequencies, log_classes = np.array(rows, float).T
    if np.ptp(usages) == 0:
        raise WugsmithError(f"every verb has the same usage, {usages[0]:g}, so there is nothing to explain")
    predictors = np.column_stack([np.ones(len(rows)), log_frequencies, log_classes])
    if np.linalg.matrix_rank(predictors) < predictors.shape[1]:
        raise WugsmithError("verb frequency and class frequency don't vary independently, so they can't be told apart")
    least_usage = usages[usages > 0].min() / 2  # what a usage of zero counts as
    fit = OLS(np.log(np.maximum(usages, least_usage)), predictors).fit()
    terms = np.column_stack([fit.params, fit.pvalues]).ravel().tolist()
    return Fit._make([len(rows), alone, float(fit.f_pvalue), *terms, float(fit.rsquared)])


def _class_frequencies(verbs: Mapping[str, Verb], classes: Classes) -> dict[str, list[float]]:
    """For each verb with a usage and a class, and each of its rules, the frequency of the rule's other verbs."""
    totals: dict[str, float] = defaultdict(float)
    heard: dict[str, set[str]] = defaultdict(set)
    for name, verb in verbs.items():
        for rule in classes.get(name, ()):
            totals[rule] += verb.frequency
            if verb.frequency:
                heard[rule].add(name)
    return {
        name: [totals[rule] - verb.frequency if heard[rule] - {name} else 0 for rule in classes[name]]
        for name, verb in verbs.items()
        if verb.usage is not None and classes.get(name)
    }


def as_yang_predicts(verbs: Mapping[str, Verb], classes: Classes, trials: int, seed: int) -> dict[str, Verb]:
    """The same verbs, with the mean usage of a hundred learners of Yang's model (20) in place of the children's."""
    frequencies = {name: verb.frequency for name, verb in verbs.items() if classes.get(name)}
    beliefs = simulate_classes(frequencies, {name: classes[name] for name in frequencies}, trials=trials, seed=seed)
    usages = dict(zip(beliefs.verbs, beliefs.correct_usage.mean(axis=0).tolist(), strict=True))
    return {name: verb._replace(usage=None if verb.usage is None else usages.get(name)) for name, verb in verbs.items()}
