"""A wug test on the user's words and the tests' stems, as far as they aren't entries."""

from itertools import groupby

from wugsmith.engine.traits import Traits
from wugsmith.experiments.wugs.results import shown_rules, wug_test
from wugsmith.learner.scoring.scorers import choose_scorer
from wugsmith.tables.html_templates import render
from wugsmith.tables.reader import read_table
from wugsmith.workbench.views.mentions import Word
from wugsmith.workbench.views.subject import Subject

_MOST_WUGS = 60  # stems, each in one cell
_MOST_CANDIDATES = 6
_TURNS = 1200  # stems times rules, where each marking is tried


def draw(subject: Subject) -> str:
    scorer, wugs = choose_scorer(subject.grammar, subject.scorer), _wugs(subject)
    tried, tests, faults = wugs[: _room(subject, scorer)], [], []
    if tried:
        table = read_table({"stem": [wug.text for wug in tried], "cell": [wug.cell for wug in tried]})
        results = wug_test(subject.grammar, table, scorer, top=_MOST_CANDIDATES, strict=False)
        scored = [
            (row, shown_rules(candidate))
            for row, (_, candidate) in zip(results, results.items, strict=True)
            if candidate
        ]
        tests = [(wug, list(own)) for wug, own in groupby(scored, lambda one: (one[0]["stem"], one[0]["cell"]))]
        faults = list(results.faults)
    return render(
        "workbench.views/wugs.html",
        tests=tests,
        name=subject.rule_names.of,
        faults=faults,
        scorer=scorer,
        untried=len(wugs) - len(tried),
    )


def _room(subject: Subject, scorer: str) -> int:
    """`nsfc` tries a stem with and without each rule, so a long grammar may give it thousands of forms."""
    if scorer != "nsfc":
        return _MOST_WUGS
    return min(_TURNS // max(len(subject.grammar.rules), 1) + 1, _MOST_WUGS)


def _wugs(subject: Subject) -> list[Word]:
    """In the cells that were asked for, or else in all. Each marking is tried, so their own marks go."""
    wugs: dict[Word, None] = {}
    for row in subject.word_list.rows:
        if row.word.text and not row.entries:
            case = row.word.as_case(subject.engine)
            tags = Traits(None, case.tags).resolved(subject.grammar).tags
            stem = f"{case.stem}{Traits(None, tags or None)}"
            wanted = (word for word in row.forms if not row.asked or word.cell in row.asked)
            wugs |= {Word(stem, "", word.cell): None for word in wanted if word not in subject.outputs.faults}
    return list(wugs)
