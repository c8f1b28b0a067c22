"""The HTML of each section of the page. A section with nothing to show is empty."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from itertools import takewhile
from os.path import basename

from wugsmith.dsl.export.html import notes_html, rules_html, table_html
from wugsmith.dsl.printer import Printer
from wugsmith.dsl.testing.lines import failed_tests
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Comment, Grammar, Rule
from wugsmith.experiments.analyses.cases import check_cases
from wugsmith.experiments.analyses.orderings import order_cases
from wugsmith.tables.results import Results
from wugsmith.workbench.report.drawing import Arc, Point, arcs, scatter
from wugsmith.workbench.report.evidence import Evidence
from wugsmith.workbench.report.survey import Survey

_EXAMPLES = 6  # words beside a rule
_NODES = 25  # rules in the graph
_LISTED = 500  # rows of a table, or messages


def about(grammar: Grammar) -> str:
    """The comment at the head of the file, and the grammar's size."""
    head = takewhile(lambda line: isinstance(line, Comment), grammar.statements)
    comment = "<br>".join(escape(line.text) for line in head if isinstance(line, Comment))
    return f'<p>{comment}</p><p class="aside">{grammar.size}</p>'


def rules(grammar: Grammar, survey: Survey) -> str:
    numbers = {id(one.rule): number for number, one in enumerate(grammar.schedule)}

    def words(rule: Rule) -> str:
        rows = survey.hits.get(number := numbers.get(id(rule), -1), [])
        firsts = {survey.rows[row].word: row for row in reversed(rows[: 50 * _EXAMPLES])}
        links = [
            f'<a href="#lexicon" data-row="{row}"><bdi>{escape(survey.rows[row].word)}</bdi></a>'
            for row in sorted(firsts.values())[:_EXAMPLES]
        ]
        links += [f'<a href="#lexicon" data-rule="{number}">all {len(rows):,}</a>'] * (len(rows) > len(links))
        none = '<span class="aside">no word here</span>' * bool(survey.rows)
        comment = f'<div class="aside">{escape(rule.comment)}</div>' * bool(rule.comment)
        return f'<div class="words">{", ".join(links) or none}</div>{comment}'

    return rules_html(grammar, words) if grammar.rules else ""


def lexicon(survey: Survey) -> str:
    if not survey.rows:
        return ""
    partial = [] if survey.complete else ["Each word is shown in some of its cells only; --cell picks one for all."]
    return (
        '<p><input id="search" type="search" aria-label="Search" placeholder="Search words, forms, marks and cells">'
        ' <button id="filter" hidden></button> <span id="count" class="aside" aria-live="polite"></span></p>'
        '<table id="entries"><thead><tr><th>word</th><th>stem</th><th>marks</th><th class="cell">cell</th><th>form</th>'
        '</tr></thead><tbody></tbody></table><button id="more" hidden>Show more</button>'
        "<noscript>The lexicon needs JavaScript.</noscript>" + notes_html(partial)
    )


def ordering(grammar: Grammar, evidence: Evidence) -> str:
    found, printer = order_cases(grammar, evidence.words), Printer(grammar)
    if not found.pairs:
        return notes_html(["No two rules interact in these words.", *found.notes]) * (len(grammar.rules) > 1)
    weights = Counter[int]()
    for pair in found.pairs:
        weights.update({id(pair.earlier): pair.cases, id(pair.later): pair.cases})
    busiest = {key for key, _ in weights.most_common(_NODES)}
    nodes = [one.rule for one in grammar.schedule if id(one.rule) in busiest]
    at = {id(rule): position for position, rule in enumerate(nodes)}
    links = [
        Arc(
            at[id(one.earlier)],
            at[id(one.later)],
            one.relation,
            one.crucial,
            f"{row[0]}, {row[1]}: {one.relation} in {one.case}",
        )
        for one, row in zip(found.pairs, found.rows, strict=True)
        if {id(one.earlier), id(one.later)} <= busiest
    ]
    notes = ["An arrow runs from the earlier rule to the later, and is dashed if their order is not crucial."]
    notes += [f"The graph has the {_NODES} busiest of {len(weights):,} rules."] * (len(weights) > _NODES)
    graph = arcs([rule.name or printer.rule(rule) for rule in nodes], links) if links else ""
    table = f"<details><summary>The {len(found):,} relations, each with a word</summary>{_table(found)}</details>"
    return f"<figure>{graph}</figure>{notes_html([*notes, *found.notes])}{table}"


def errors(grammar: Grammar, evidence: Evidence) -> str:
    parts = []
    for source, accuracy in evidence.accuracies:
        summary = Results(accuracy.header[1:], [row[1:] for row in accuracy.rows])
        parts += [f"<h3>{escape(basename(source))}</h3>", _table(summary), notes_html(accuracy.notes)]
        if wrong := accuracy.tables["wrong"]:
            parts += ["<p>The rows whose form the grammar doesn't give:</p>", _table(wrong)]
    problems: dict[str, Sequence[WugsmithError]] = {
        "Words that can't be derived": evidence.faults,
        "Failing tests": failed_tests(grammar),
        "Lint": check_cases(grammar, evidence.words),
    }
    parts += (f"<h3>{title}</h3>{_messages(found)}" for title, found in problems.items() if found)
    clean = ["Every test line passes."] * (bool(grammar.tests) and not problems["Failing tests"])
    return "".join(parts) + notes_html(clean + ["The lint finds nothing."] * (not problems["Lint"]))


def plots(grammar: Grammar, evidence: Evidence, survey: Survey) -> str:
    printer, points, figures = Printer(grammar), [], []
    for number, (block, rule, _) in enumerate(grammar.schedule):
        count = len(survey.hits.get(number, ()))
        hits, scope = rule.hits or (count, count + survey.skips.get(number, 0))
        if scope:
            points.append(
                Point(scope, hits / scope, f"{rule.name or printer.rule(rule)}: {hits:,} of {scope:,}", block.name)
            )
    if points:
        counted = "A rule's @hits, or else the words here that undergo it, out of those that meet its description."
        figures.append(
            (scatter(points, "scope (words)", "reliability", shares=True), f"A point for each rule. {counted}")
        )
    for source, scorer, rated, fit in evidence.ratings:
        rows = [row for row in fit if row["measure"] == "rating" and row["pearson"] is not None]
        fits = ", ".join(f"{row['class']} {row['pearson']:.2f} (n = {row['n']})" for row in rows)
        caption = " ".join(
            [f"A point for each form in {basename(source)}.", f"Pearson's r: {fits}." * bool(fits), *fit.notes]
        )
        figures.append((scatter(rated, f"score ({scorer})", "mean rating") if rated else "", caption))
    return "".join(
        f'<figure>{svg}<figcaption class="aside">{escape(text)}</figcaption></figure>' for svg, text in figures
    )


def _table(table: Results) -> str:
    return f'<div class="wide">{table_html(table, most=_LISTED)}</div>'


def _messages(found: Sequence[WugsmithError]) -> str:
    """Files go by their names alone, since the page will travel."""
    texts = dict.fromkeys(
        str(one).replace(one.place.file, basename(one.place.file), 1) if one.place else str(one) for one in found
    )
    more = [f"… {len(texts):,} in all"] * (len(texts) > _LISTED)
    listed = "".join(f"<pre>{escape(text)}</pre>" for text in list(texts)[:_LISTED])
    return f'<div class="wide">{listed}</div>{notes_html(more)}'
