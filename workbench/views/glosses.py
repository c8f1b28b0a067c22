"""The first words, glossed."""

from wugsmith.dsl.export.interlinear import glossed_examples
from wugsmith.tables.html_templates import render
from wugsmith.workbench.views.subject import Subject

_MOST_GLOSSED = 48


def draw(subject: Subject) -> str:
    cases = [word.as_case(subject.engine) for word in subject.derivable[:_MOST_GLOSSED]]
    examples = glossed_examples(subject.grammar, cases, skips_faults=True)
    return render("workbench.views/glosses.html", examples=examples, shown=len(cases), total=len(subject.derivable))
