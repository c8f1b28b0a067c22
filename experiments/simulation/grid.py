"""The runs of a simulation: each learner, with each combination of options, under each seed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.learner_options import grammars_among, learner_options, options_for
from wugsmith.experiments.simulation.runs import Run, fingerprint, name_of_run
from wugsmith.experiments.simulation.watching import Study
from wugsmith.learner.dunbar.options import Basic
from wugsmith.learner.registry import LEARNERS, find_learner
from wugsmith.tables.results import Value

CHILDREN = [name for name in LEARNERS if name.startswith("dunbar-")]
MOST_RUNS = 100_000


class Setting(NamedTuple):
    learner: str
    options: Basic
    name: str  # the learner and the options that vary


class Grid(NamedTuple):
    settings: list[Setting]
    varied: list[str]  # the options that differ among the settings
    seeds: range

    def grammars(self) -> list[Grammar]:
        return [grammar for setting in self.settings for grammar in grammars_among(setting.options)]

    def runs(self, study: Study) -> list[Run]:
        shared = fingerprint(study)
        runs = []
        for setting, seed in product(self.settings, self.seeds):
            options = replace(setting.options, seed=seed)
            runs.append(Run(setting.learner, options, setting.name, name_of_run(setting.learner, options, shared)))
        return runs


def make_grid(learner_names: str | Sequence[str], options: dict[str, Any], seeds: range) -> Grid:
    """An option is one value or several. Each learner takes the options that it has."""
    learners = _listed("learner", learner_names)
    for learner in learners:
        find_learner(learner)
        if learner not in CHILDREN:
            hint = f"Choose from {', '.join(CHILDREN)}."
            raise WugsmithError(f"{learner} doesn't learn a word at a time, so it can't be watched", hint=hint)
    values = {name: _listed(name, given) for name, given in options.items()}
    varied = [name for name in values if len(values[name]) > 1]
    settings: dict[str, Setting] = {}
    for learner in learners:
        names = options_for(learner, learners, values)
        for combination in product(*(values[name] for name in names)):
            chosen = learner_options(learner, dict(zip(names, combination, strict=True)))
            label = " ".join([learner, *(f"{name}={option_value(chosen, name)}" for name in names if name in varied)])
            if settings.setdefault(label, Setting(learner, chosen, label)).options != chosen:
                raise WugsmithError(f"two settings have the name {label}", hint="Give each grammar its own file.")
            if len(settings) * len(seeds) > MOST_RUNS:
                raise WugsmithError(f"this grid has over {MOST_RUNS:,} runs", hint="Take fewer seeds or values.")
    return Grid(list(settings.values()), varied, seeds)


def option_value(options: Basic, name: str) -> Value:
    """An option as a table shows it; None if this learner lacks it."""
    value = getattr(options, name, None)
    if isinstance(value, Grammar):
        return value.source
    return str(value).upper() if isinstance(value, bool) else value


def _listed(name: str, given: Any) -> list[Any]:
    values = list(given) if isinstance(given, Iterable) and not isinstance(given, str | Grammar) else [given]
    if not values:
        raise WugsmithError(f"{name} has no values")
    return [value.item() if hasattr(value, "item") else value for value in values]  # NumPy's numbers become Python's
