"""What is wrong with a grammar: the forms that it misses, the words that it can't derive, and its lint."""

from collections.abc import Sequence

from wugsmith.experiments.analyses.cases import check_cases
from wugsmith.experiments.evaluation.summary import groups
from wugsmith.tables.html_templates import render
from wugsmith.tables.results import Results, Value
from wugsmith.workbench.views.outputs import Verdict
from wugsmith.workbench.views.subject import Subject


def draw(subject: Subject) -> str:
    faults = subject.outputs.faults
    return render(
        "workbench.views/errors.html",
        accuracy=_accuracy(subject.verdicts),
        wrong=[verdict for verdict in subject.verdicts if not verdict.right and verdict.word not in faults],
        faults=list({(word.name, fault.cause): (word, fault) for word, fault in faults.items()}.values()),
        lint=check_cases(subject.grammar, subject.given_cases),
        names=subject.rule_names,
        cite=subject.cite,
    )


def _accuracy(verdicts: Sequence[Verdict]) -> Results:
    """Of each table at each stage and in each class, and of the tests."""
    sources: dict[tuple[str, str], list[Verdict]] = {}
    for verdict in verdicts:
        expectation = verdict.expectation
        source = ("test lines", "") if expectation.test else (expectation.table, expectation.stage)
        sources.setdefault(source, []).append(verdict)
    rows: list[list[Value]] = []
    for source, own in sources.items():
        classes = groups([verdict.expectation.word_class for verdict in own])
        for name, members in classes.items():
            right = sum(own[member].right for member in members)
            label = ", ".join(filter(None, [*source, name if len(classes) > 1 else ""]))
            rows.append([label, len(members), right, f"{100 * right / len(members):.1f}"])
    return Results(["expected by", "forms", "right", "%"], rows)
