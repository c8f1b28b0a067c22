"""A wug test as a table: the user's rows, with their scores and the reasons for them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from wugsmith.dsl.printer import Printer
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar, Rule
from wugsmith.experiments.notes import Tell, unheard
from wugsmith.experiments.wugs.scoring import Asking, Scored, Weights, read_weights, score_forms, score_stems
from wugsmith.learner.common.corpus import Progress
from wugsmith.learner.scoring.candidates import Candidate, Settings
from wugsmith.learner.scoring.scorers import choose_scorer
from wugsmith.tables.requests import Names
from wugsmith.tables.results import Results, Value
from wugsmith.tables.table import Table


@dataclass(frozen=True, repr=False)
class WugTest(Results):
    """A table of scores, with the stem and the candidate behind each row."""

    items: Sequence[Scored] = ()
    faults: Sequence[WugsmithError] = ()

    def _repr_html_(self) -> str:
        from wugsmith.tables.results import tables_html

        return tables_html(self, self.faults)


def wug_test(
    grammar: Grammar,
    table: Table,
    scorer: str | None,
    *,
    cell: str | None = None,
    from_cell: str | None = None,
    tags: Names = None,
    explain: bool = False,
    top: int | None = None,
    weights: Weights = None,
    progress: Progress = unheard,
    strict: bool = True,
    tell: Tell = unheard,
) -> WugTest:
    """Score the table's forms; or, if it has only stems, list their candidates."""
    engine, scorer = Engine.of(grammar), choose_scorer(grammar, scorer)
    listing = "form" not in table
    settings = Settings(listing or explain, explain, read_weights(weights, scorer), progress)
    asking = Asking.of(grammar, cell, tags, from_cell, tell)
    if listing:
        rows, items, faults = score_stems(engine, table, asking, scorer, settings, top)
    else:
        rows, items, faults = score_forms(engine, table, asking, scorer, settings)
    if strict and faults:
        raise faults[min(faults)]
    cells, candidates = [item.wug.cell for item in items], [item.candidate for item in items]
    added: dict[str, Sequence[Value]] = {}
    if listing and "cell" not in table and len(set(cells)) > 1:
        added["cell"] = cells
    added |= _score_columns(grammar, candidates, with_forms=listing, detailed=listing or explain)
    if from_cell:
        added["underlying"] = [", ".join(candidate.underlying) if candidate else None for candidate in candidates]
    if explain:
        added |= _cue_columns(candidates)
    results = Table(table.header, [table.rows[row] for row in rows]).plus(**added)
    return WugTest(results.header, results.rows, items, [faults[row] for row in sorted(faults)])


def _score_columns(
    grammar: Grammar, candidates: Sequence[Candidate | None], with_forms: bool, detailed: bool
) -> dict[str, list[Value]]:
    printer = Printer(grammar)
    derived = {id(candidate.rules): candidate for candidate in candidates if candidate} if detailed else {}
    rules = {id(rule): rule for candidate in derived.values() for rule in candidate.rules}
    texts = {identity: _rule_text(printer, rule) for identity, rule in rules.items()}
    rule_texts = {key: "; ".join(texts[id(rule)] for rule in shown_rules(one)) for key, one in derived.items()}
    values: dict[str, Callable[[Candidate], Value]] = {}
    if with_forms:
        values["form"] = lambda candidate: candidate.text
    values["score"] = lambda candidate: candidate.score
    if detailed:
        listed = cache(", ".join)
        values["share"] = lambda candidate: candidate.share
        values["rule"] = lambda candidate: rule_texts[id(candidate.rules)]
        values["support"] = lambda candidate: listed(candidate.support)
        values["exceptions"] = lambda candidate: listed(candidate.exceptions)
    return {
        name: [value(candidate) if candidate else None for candidate in candidates] for name, value in values.items()
    }


def _cue_columns(candidates: Sequence[Candidate | None]) -> dict[str, list[Value]]:
    """Each cue's points, and then the real words behind each cue that has any."""
    rows = [candidate.reasons if candidate else {} for candidate in candidates]
    points: dict[str, list[Value]] = {}
    words: dict[str, list[Value]] = {}
    for cue in dict.fromkeys(cue for reasons in rows for cue in reasons):
        points[cue] = [reasons[cue].points if reasons else None for reasons in rows]
        words[f"{cue}_words"] = [reasons[cue].words if reasons else None for reasons in rows]
    return points | {name: column for name, column in words.items() if any(column)}


def shown_rules(candidate: Candidate) -> list[Rule]:
    """A rule that only classifies and has no name would show as a bare ∅ -> ∅."""
    return [rule for rule in candidate.rules if rule.name or not rule.only_classifies]


def _rule_text(printer: Printer, rule: Rule) -> str:
    """A rule's name; or the rule itself, where it has none or its context and hits are what matter."""
    if rule.hits and rule.confidence is not None:
        hits, scope = rule.hits
        return f"{printer.rule(rule)} ({hits}/{scope})"
    return rule.name or printer.rule(rule)
