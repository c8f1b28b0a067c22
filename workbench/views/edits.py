"""What an edit did to the words, and which rules are responsible."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wugsmith.engine.wording import VARIANT
from wugsmith.tables.html_templates import render
from wugsmith.workbench.views.mentions import Word
from wugsmith.workbench.views.rule_names import RuleName
from wugsmith.workbench.views.subject import Subject

_MOST_LISTED = 100  # words, each of which is derived twice more to find its rule


class Change(NamedTuple):
    word: Word
    stage: str  # the last at which the word differs
    old: str
    new: str
    fault: str  # why it can no longer be derived
    now_right: bool | None  # None unless that changed too


def changes(before: Subject, after: Subject) -> str:
    """Words that became wrong come first, and then those that became right. Blank if no word changed."""
    found = sorted(_changes(before, after), key=lambda change: [False, True, None].index(change.now_right))
    if not found:
        return ""
    listed = found[:_MOST_LISTED]
    content = render(
        "workbench.views/changes.html",
        changes=list(zip(listed, _responsible(before, after, [change.word for change in listed]), strict=True)),
        count=len(found),
        mended=sum(change.now_right is True for change in found),
        broken=sum(change.now_right is False for change in found),
        cite=after.cite,
    )
    return render("workbench.views/view.html", name="changes", content=content)


def _changes(before: Subject, after: Subject) -> Iterator[Change]:
    old, new = before.outputs, after.outputs
    stages = {  # a later stage takes an earlier one's place
        word: stage
        for stage, forms in new.forms.items()
        for word, form in forms.items()
        if (was := old.forms.get(stage, {}).get(word, form)) != form
        and set(was.split(VARIANT)) != set(form.split(VARIANT))
    }
    was_right, is_right = _rightness(before), _rightness(after)
    for word, stage in stages.items():
        right = is_right.get((word, stage))
        now_right = None if right == was_right.get((word, stage)) else right
        fault = new.faults[word].cause if word in new.faults else ""
        yield Change(word, stage, old.forms[stage][word], new.forms[stage][word], fault, now_right)


def _rightness(subject: Subject) -> dict[tuple[Word, str], bool]:
    """Of each word at each stage where something is expected."""
    right: dict[tuple[Word, str], bool] = {}
    for verdict in subject.verdicts:
        form = verdict.word, verdict.expectation.stage
        right[form] = right.get(form, True) and verdict.right
    return right


def _responsible(before: Subject, after: Subject, words: Sequence[Word]) -> list[list[RuleName] | None]:
    """For each word, its rules: none if its entry differs, and None if it has a fault in either version."""
    from wugsmith.engine.analysis.case_runs import RecordedRun
    from wugsmith.engine.analysis.diff.blame import changed_marks, paths, responsible
    from wugsmith.engine.analysis.diff.changed_lines import Comparison

    derivable = [word for word in words if word not in before.outputs.faults and word not in after.outputs.faults]
    if not derivable:
        return [None] * len(words)
    comparison = Comparison(before.grammar, after.grammar)
    old, new = (
        paths(RecordedRun(one.engine, [word.as_case(one.engine) for word in derivable])) for one in (before, after)
    )
    kept = set(map(id, after.grammar.rules))
    names = {}
    for word, old_path, new_path in zip(derivable, old, new, strict=True):
        rules = responsible(comparison, old_path, new_path, changed_marks(comparison, word.lemma, word.lemma))
        names[word] = [
            after.rule_names.of(rule)
            if id(rule) in kept
            else RuleName(before.rule_names.of(rule).label, "removed", None)
            for rule in rules
        ]
    return list(map(names.get, words))
