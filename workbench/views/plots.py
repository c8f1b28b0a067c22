"""Reliability against scope, and people's ratings against scores."""

from collections import Counter
from os.path import basename
from typing import NamedTuple

from wugsmith.engine.trace import Status
from wugsmith.learner.scoring.scorers import choose_scorer
from wugsmith.studies import evaluate
from wugsmith.tables.html_templates import render
from wugsmith.tables.scatter import Point, Scatter, scatter
from wugsmith.tables.table import Table
from wugsmith.workbench.views.subject import Subject
from wugsmith.workbench.views.usage import records

_MOST_NAMED = 30  # points of a plot, where there is room
_ESCAPES = (Status.UNMARKED, Status.EXCEPTION, Status.PREEMPTED)
_RELIABILITY = (
    "A point for each rule: its @hits, or else the words here that it changes, "
    "out of those and the ones that meet its description but escape it."
)


class Figure(NamedTuple):
    title: str
    plot: Scatter | None  # None if it would have no points
    caption: str


def draw(subject: Subject) -> str:
    figures = [_ratings(subject, table) for table in subject.experiments]
    if points := _reliabilities(subject):
        plot = scatter(list(points.values()), "scope (words)", "reliability", shares=True)
        named = [point._replace(label=str(subject.rule_names.at(position))) for position, point in points.items()]
        widest = sorted(named, key=lambda point: -point.x)[:_MOST_NAMED]
        figures.append(Figure("Reliability", plot.naming(widest, if_room=True), _RELIABILITY))
    return render("workbench.views/plots.html", figures=figures)


def _reliabilities(subject: Subject) -> dict[int, Point]:
    """By position. A word that a rule leaves as it was is no evidence for the rule, nor against it."""
    schedule = subject.grammar.schedule
    uncounted = {position for position, placed in enumerate(schedule) if not placed.rule.hits}
    changed, escaped = Counter[int](), Counter[int]()
    for _, record in records(subject.engine, subject.derivable if uncounted else (), uncounted):
        for position in uncounted:
            changed[position] += len(record.having(position, Status.APPLIED))
            escaped[position] += len(record.having(position, *_ESCAPES))
    points = {}
    for position, (block, rule, _) in enumerate(schedule):
        hits, scope = rule.hits or (changed[position], changed[position] + escaped[position])
        if scope:
            label = f"{subject.rule_names.at(position)}: {hits:,} of {scope:,}"
            points[position] = Point(scope, hits / scope, label, block.name)
    return points


def _ratings(subject: Subject, table: Table) -> Figure:
    fit = evaluate(subject.grammar, table, scorer=choose_scorer(subject.grammar, subject.scorer), cell=subject.cell)
    panel = next(iter(fit.panels), None)
    correlations = [
        f"{row['class']} {row['pearson']:.2f} (n = {row['n']})"
        for row in fit
        if panel and row["measure"] == panel.measure and row["pearson"] is not None
    ]
    sentences = ["A point for each form."]
    if panel and panel.plot.line:
        sentences.append("The line fits them best, and those farthest from it are named.")
    if correlations:
        sentences.append(f"Pearson's r: {', '.join(correlations)}.")
    sentences += fit.notes
    sentences += (f"Line {fault.place.line}: {fault.cause}." for fault in fit.faults if fault.place)
    return Figure(basename(table.source).strip("<>"), panel.plot if panel else None, " ".join(sentences))
