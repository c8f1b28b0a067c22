"""What a grammar does, as fragments of HTML, for the workbench and for the report.

A view is the module of its name, whose `draw` fills the template of that name. It is imported when it is first drawn.
"""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from wugsmith.dsl.export.boxes import FEW_RULES
from wugsmith.dsl.export.figures import has_figures
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.prosody.uses import WITHIN_ONE_RULE, first_use
from wugsmith.tables.html_templates import render
from wugsmith.workbench.views.derivations import derivation
from wugsmith.workbench.views.edits import changes
from wugsmith.workbench.views.subject import Subject
from wugsmith.workbench.views.words import words_table

__all__ = ["STYLE_SHEETS", "Subject", "View", "changes", "derivation", "drawn", "offered", "undergoers", "words_table"]

STYLE_SHEETS = ("tables/tables.css", "dsl.export/rules.css", "workbench.views/views.css")


class View(NamedTuple):
    name: str
    title: str
    has_content: Callable[[Subject], bool]  # which derives nothing


def _has_words(subject: Subject) -> bool:
    return bool(subject.grammar.entries or subject.grammar.tests or any(subject.tables))


def _has_rules(subject: Subject) -> bool:
    return bool(subject.grammar.rules)


def _has_order(subject: Subject) -> bool:
    return len(subject.grammar.schedule) > 1


def _has_features(subject: Subject) -> bool:
    return _has_words(subject) and subject.engine.inventory.name != "letters"


def _has_choices(subject: Subject) -> bool:
    """Whether a new stem may have several candidates."""
    return any(rule.mark or rule.optional or block.mode == "best" for block, rule, _ in subject.grammar.schedule)


def _has_wugs(subject: Subject) -> bool:
    """A wug test can't follow phrases or cycles, and has no point for a long cascade of sound changes."""
    grammar = subject.grammar
    has_stems = any(subject.tables) or any(test.word for test in grammar.tests)
    may_inflect = 0 < len(grammar.rules) <= FEW_RULES or any(rule.affix for rule in grammar.rules)
    return (_has_choices(subject) or (has_stems and may_inflect)) and not first_use(grammar, WITHIN_ONE_RULE)


def _has_glosses(subject: Subject) -> bool:
    affixes = [(block, rule) for block, rule, _ in subject.grammar.schedule if rule.adds_morpheme]
    return _has_words(subject) and any(rule.gloss or rule.scope.tags or block.scope.tags for block, rule in affixes)


def _has_prosody(subject: Subject) -> bool:
    return _has_words(subject) and has_figures(subject.engine)


def _has_plots(subject: Subject) -> bool:
    """Where no word can escape a rule, every reliability is 1."""
    grammar = subject.grammar
    has_exceptions = any(rule.mark or block.disjunctive for block, rule, _ in grammar.schedule) or any(
        entry.marks for entry in grammar.entries
    )
    has_hits = any(rule.hits for rule in grammar.rules)
    return bool(subject.experiments) or has_hits or (has_exceptions and _has_words(subject))


_VIEWS = (
    View("words", "Words", lambda _: True),
    View("rules", "Rules", _has_rules),
    View("ordering", "Ordering", _has_order),
    View("features", "Features", _has_features),
    View("wugs", "Wugs", _has_wugs),
    View("glosses", "Glosses", _has_glosses),
    View("prosody", "Prosody", _has_prosody),
    View("plots", "Plots", _has_plots),
    View("errors", "Errors", lambda subject: _has_rules(subject) or _has_words(subject)),
)


def offered(subject: Subject) -> list[View]:
    """The views that have something to show."""
    return [view for view in _VIEWS if view.has_content(subject)]


def drawn(name: str, subject: Subject) -> str:
    if name not in (view.name for view in _VIEWS):
        raise WugsmithError(f"there is no view {name}")
    return render("workbench.views/view.html", name=name, content=import_module(f"{__name__}.{name}").draw(subject))


def undergoers(subject: Subject, line: int) -> list[str]:
    """The keys of the words that the rule on a line changes; for an `include` line, any of its rules."""
    positions = subject.rule_names.on_line(line)
    return list(dict.fromkeys(word.key for position in positions for word in subject.usage.changed.get(position, ())))
