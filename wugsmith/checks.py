"""What a grammar does: its tests, its lint, its orderings, its differences from another, and its classes.

Each function imports its own analysis, so that a command pays for no other.
"""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.files import GrammarLike, load
from wugsmith.tables.requests import listed

if TYPE_CHECKING:
    from wugsmith.dsl.testing.verdicts import Verdict
    from wugsmith.engine.analysis.lint.findings import Finding
    from wugsmith.experiments.analyses.answers import Answers
    from wugsmith.experiments.analyses.differences import Diff
    from wugsmith.experiments.analyses.orderings import Orderings
    from wugsmith.experiments.analyses.segments import Description


def check(grammar: GrammarLike, words: Any = (), *, exhaustive: bool = False) -> list["Finding"]:
    """The rules, marks and classes that do no work. Each finding is a `WugsmithError` with a `kind`, or only a `note`.

    `words`, a list or a table, are tried as well as the lexicon. `exhaustive` lifts the limit on derivations.
    """

    from wugsmith.experiments.analyses.cases import check_cases, read_cases

    grammar = load(grammar)
    return check_cases(grammar, read_cases([grammar], words), exhaustive)


def orderings(grammar: GrammarLike, words: Any = (), *, exhaustive: bool = False) -> "Orderings":
    """The pairs of rules that feed, bleed, counterfeed, counterbleed or pre-empt, each with a word that shows it.

    An ordering is crucial if that word comes out otherwise with the two rules reversed.
    """

    from wugsmith.experiments.analyses.cases import read_cases
    from wugsmith.experiments.analyses.orderings import order_cases

    grammar = load(grammar)
    return order_cases(grammar, read_cases([grammar], words), exhaustive)


def rule_counts(grammar: GrammarLike, words: Any = ()) -> "Answers":
    """How many of the `words`, a list or a table, each rule changes. With none, how many of the lexicon's."""
    from wugsmith.experiments.analyses.counts import count_changes
    from wugsmith.tables.reader import read_table

    grammar = load(grammar)
    if isinstance(words, list | tuple) and not words:
        return count_changes(grammar)
    return count_changes(grammar, read_table([words] if isinstance(words, str) else words))


def run_tests(grammar: GrammarLike, *, update: bool = False, words: Any = ()) -> "Verdict":
    """Run a grammar's `test` lines, and compare its forms with those of the golden file beside it.

    That file has every lemma in every cell, and any other words put there. `update` rewrites it, adding `words`:
    a list, or a table with its lemmas and cells.
    """
    from wugsmith.dsl.testing.golden import verdict_on
    from wugsmith.tables.reader import read_table

    loaded = load(grammar)
    source = loaded.source if isinstance(grammar, Grammar) else os.fspath(grammar)
    if update and not (os.path.isfile(loaded.source) and os.path.isfile(source)):
        hint = "Save the grammar in a file of your own; `wugsmith grammars NAME` copies a bundled one."
        raise WugsmithError("only a grammar in a file of your own can have its golden file updated", hint=hint)
    has_words = not isinstance(words, list | tuple) or bool(words)
    if has_words and not update:
        raise WugsmithError("words are added to a golden file only when it is updated", hint="Add --update.")
    table = read_table([words] if isinstance(words, str) else words) if has_words else None
    return verdict_on(loaded, source, update, table)


def diff(old: GrammarLike, new: GrammarLike, words: Any = (), *, exhaustive: bool = False) -> "Diff":
    """The rules, order and marks that differ, layout and names aside; then the outputs that change, and by which rule.

    `words`, a list or a table, are tried as well as the two lexicons. `exhaustive` lifts the limit on derivations.
    """
    from wugsmith.experiments.analyses.cases import read_cases
    from wugsmith.experiments.analyses.differences import compare

    old, new = load(old), load(new)
    return compare(old, new, read_cases([old, new], words), exhaustive)


def features(
    query: str | Sequence[str], grammar: GrammarLike | None = None, *, among: str | Sequence[str] | None = None
) -> "Description":
    """Describe a segment, several segments, or those of a matrix or a class.

    The language's segments are `among`, or else the grammar's `phonemes`, or else its whole inventory.
    """
    from wugsmith.experiments.analyses.segments import describe

    text = query.strip() if isinstance(query, str) else " ".join(query)
    return describe(Grammar() if grammar is None else load(grammar), text, among)
