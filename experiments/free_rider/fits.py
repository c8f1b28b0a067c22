"""The free-rider regression for each classification, and in a simulation for each setting."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.free_rider.children import classifications, verbs_by_setting
from wugsmith.experiments.free_rider.regression import Fit, as_yang_predicts, regress
from wugsmith.experiments.notes import Tell, unheard
from wugsmith.tables.results import Results, Value
from wugsmith.tables.table import Table

THESIS_FLOOR = 1e-7  # the thesis doesn't give it; this is the power of ten that brings back its Table 2.1
FEWEST_ATTEMPTS = 10  # from which a usage counts, as in the thesis


class Method(NamedTuple):
    floor: float  # what a frequency of zero counts as
    attempts: int = FEWEST_ATTEMPTS
    yang: int | None = None  # trials of Yang's model, whose usage then replaces the children's
    seed: int = 0


def half_least_frequency(data: Table) -> float:
    return min(filter(None, data.numbers("frequency")), default=0) / 2


def fit_table(
    data: Table, classes: Any, by: Sequence[str], method: Method, encoding: str | None = None, tell: Tell = unheard
) -> Results:
    """A regression that can't be fitted has an empty row, unless none can."""
    settings = verbs_by_setting(data, method.attempts, tell)
    schemes = classifications(data, classes, by, encoding)
    rows: list[Sequence[Value]] = []
    faults = []
    for (setting, verbs), (name, scheme) in product(settings.items(), schemes.items()):
        label = [setting, name] if "setting" in data else [name]
        chosen = scheme.get(setting) or scheme[None]
        if unclassed := [lemma for lemma, verb in verbs.items() if verb.usage is not None and not chosen.get(lemma)]:
            tell(f"{name}: left out {len(unclassed):,} verbs that have no class, such as {unclassed[0]}.")
        try:
            fitted = verbs if method.yang is None else as_yang_predicts(verbs, chosen, method.yang, method.seed)
            rows.append([*label, *regress(fitted, chosen, method.floor)])
        except WugsmithError as error:
            faults.append(WugsmithError(f"{', '.join(map(str, label))}: {error.cause}"))
            rows.append([*label, *[None] * len(Fit._fields)])
    if len(faults) == len(rows):
        raise faults[0]
    for fault in faults:
        tell(str(fault))
    if method.floor:
        tell(f"A frequency of zero counts as {method.floor:g}.")
    else:
        tell("Verbs with a frequency of zero were left out.")
    if method.yang is None and any(verb.usage == 0 for verbs in settings.values() for verb in verbs.values()):
        tell("A usage of zero counts as half the least of the others.")
    labels = ["setting", "classification"] if "setting" in data else ["classification"]
    return Results([*labels, *Fit._fields], rows)
