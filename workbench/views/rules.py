"""The rules, typeset, each with the words that it changes."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from wugsmith.dsl.export.html import listing
from wugsmith.engine.analysis.cases import Paradigm, budget
from wugsmith.tables.html_templates import render
from wugsmith.workbench.views.mentions import Word
from wugsmith.workbench.views.subject import Subject
from wugsmith.workbench.views.usage import records, usage

_EXAMPLES = 5  # words beside a rule
_FEWEST_TRIED = 50_000  # of the forms that the words view has no room for


class Examples(NamedTuple):
    words: list[Word]
    total: int  # of the forms in the words view


def draw(subject: Subject) -> str:
    changed = subject.usage.changed
    further, tried_all = _among_the_rest(subject)
    examples = {position: Examples(_first_few(words), 0) for position, words in further.items()}
    examples |= {position: Examples(_first_few(words), len(words)) for position, words in changed.items()}
    return render(
        "workbench.views/rules.html",
        grammar=subject.grammar,
        listing=listing(subject.grammar),
        names=subject.rule_names,
        examples=examples,
        vacuous=subject.usage.vacuous,
        has_words=bool(subject.derivable),
        tried_all=tried_all,
        cite=subject.cite,
    )


def _among_the_rest(subject: Subject) -> tuple[dict[int, list[Word]], bool]:
    """Words for the rules that change none on view, from the forms that had no room; and whether all were tried."""
    grammar, words = subject.grammar, subject.word_list
    idle = [placed for position, placed in enumerate(grammar.schedule) if position not in subject.usage.changed]
    if not idle or not words.cut:
        return {}, True
    paradigm, marks = Paradigm(grammar), {placed.rule.mark for placed in idle}
    cells = {cell for placed in idle for cell in paradigm.served(placed) if cell}
    marked = {entry.lemma for entry in grammar.entries if any(mark.name in marks for mark in entry.marks)}
    rest = chain(
        (word for word in words.left_out(cells) if word.lemma in marked),
        (word for word in words.left_out(cells) if word.lemma not in marked),
    )
    found = usage(records(subject.engine, islice(rest, max(budget(grammar), _FEWEST_TRIED))))
    return found.changed, next(rest, None) is None


def _first_few(words: Sequence[Word]) -> list[Word]:
    """Each in one cell only."""
    firsts: dict[str, Word] = {}
    for word in words:
        firsts.setdefault(word.name, word)
        if len(firsts) == _EXAMPLES:
            break
    return list(firsts.values())
