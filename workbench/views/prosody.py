"""The first words' feet and tones."""

from wugsmith.dsl.export.figures import figures
from wugsmith.tables.html_templates import render
from wugsmith.workbench.views.subject import Subject

_MOST_DRAWN = 48


def draw(subject: Subject) -> str:
    cases = [word.as_case(subject.engine) for word in subject.derivable[:_MOST_DRAWN]]
    drawings = figures(subject.engine, cases)
    return render("workbench.views/prosody.html", figures=drawings, shown=len(cases), total=len(subject.derivable))
