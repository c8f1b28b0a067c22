"""A grammar's rules, derivations and paradigms for a paper."""

import os
import re
from collections.abc import Sequence

from wugsmith.dsl.export import latex as tex
from wugsmith.dsl.export.derivations import derivation_table
from wugsmith.dsl.printer import Printer
from wugsmith.dsl.testing.lines import unlisted_lemma
from wugsmith.engine.analysis.cases import Case, written
from wugsmith.engine.cells import check_cell
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import Grammar, Rule
from wugsmith.files import GrammarLike, load
from wugsmith.forms import paradigms
from wugsmith.learner.common.names import Names
from wugsmith.tables.requests import word_request
from wugsmith.tables.results import Results

PARTS = ("rules", "derivations", "paradigms")
_EXAMPLES = 6  # derivations, when no word is given
_MOST_ENTRIES = 200  # in a paradigm table that wasn't asked for
_MOST_CELLS = 12  # that a word is derived in, when none is named


def latex(
    grammar: GrammarLike,
    words: Names = (),
    *,
    lemma: Names = None,
    cell: str | None = None,
    parts: Names = None,
    rules: Names = None,
    document: bool = False,
) -> str:
    """LaTeX fragments, or a whole `document`, with these `parts`: `rules`, `derivations` and `paradigms`.

    By default: the rules; the derivations of the words or lemmas, or else of the first `test` lines; and, if there are
    a few cells, the paradigms of the words or of a short lexicon. `rules` names the only rules to set.
    """
    grammar, texts, lemmas, names = load(grammar), _listed(words), _listed(lemma), _listed(rules)
    if cell:
        check_cell(grammar, cell)
    given = bool(texts or lemmas)
    tabular = 1 < len(grammar.cells) <= _MOST_CELLS and (given or 0 < len(grammar.entries) <= _MOST_ENTRIES)
    usual = PARTS[:1] if names and not given else PARTS if tabular else PARTS[:2]
    sections = {}
    for part in _listed(parts) or usual:
        if part not in PARTS:
            raise WugsmithError(f"there is no part {part}", hint=f"The parts are {', '.join(PARTS)}.")
        if part == "rules":
            text = tex.rules_latex(grammar, [_rule(grammar, name) for name in names] or None)
        elif part == "derivations":
            text = _derivations(grammar, _given(grammar, texts, lemmas, cell) if given else _examples(grammar, cell))
        else:
            text = tex.table_latex(paradigms(grammar, texts, lemma=lemmas, cells=cell))
        if text:
            sections[part.capitalize()] = text
        elif parts:
            raise WugsmithError(f"there are no {part} to set", hint="Give some words." * (part != "rules"))
    if document:
        return tex.document(os.path.basename(grammar.source).removesuffix(".rules"), sections)
    return "\n".join(
        [f"% For xelatex or lualatex, with a font that has the IPA, and {tex.PACKAGES}", *sections.values()]
    )


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def _rule(grammar: Grammar, name: str) -> Rule:
    named = {rule.name: rule for rule in grammar.rules if rule.name}
    if name not in named:
        raise WugsmithError(f"the grammar has no rule {name}", hint=did_you_mean(name, named))
    return named[name]


def _given(grammar: Grammar, texts: Sequence[str], lemmas: Sequence[str], cell: str | None) -> list[Case]:
    if not cell and len(grammar.cells) > _MOST_CELLS:
        raise WugsmithError("the grammar has many cells, and none was chosen", hint="Name one with --cell.")
    stems, named, _ = word_request(Engine.of(grammar), texts, lemmas)
    cells: Sequence[str | None] = [cell] if cell or not grammar.cells else grammar.cells
    return [Case(stem, named[at] if named else None, one) for at, stem in enumerate(stems) for one in cells]


def _examples(grammar: Grammar, cell: str | None) -> list[Case]:
    stems = {entry.lemma: entry.stem for entry in reversed(grammar.entries)}
    for test in grammar.tests:
        if test.lemma is not None and test.lemma not in stems:
            raise unlisted_lemma(Engine.of(grammar), test)
    tests = [
        Case(
            stems.get(test.lemma or "") or (test.word or "") + (written(test.marks) if test.marks else ""),
            test.lemma,
            cell or test.cell,
        )
        for test in grammar.tests
    ]
    first = cell or next(iter(grammar.cells), None)
    return list(dict.fromkeys(tests or (Case(one.stem, one.lemma, first) for one in grammar.entries)))[:_EXAMPLES]


def _derivations(grammar: Grammar, cases: list[Case]) -> str:
    if not cases:
        return ""
    stems, lemmas, cells, _ = zip(*cases, strict=True)
    derivations, printer = Engine.of(grammar).trace(stems, lemmas, cells), Printer(grammar)
    for fault in filter(None, (one.fault for one in derivations)):
        raise fault
    table = derivation_table(grammar, derivations)
    rows = [[re.sub(r"^— \((?!marked).*", "—", str(text)) for text in row] for row in table.rows]  # exceptions stay
    unnamed = {printer.rule(rule): rule for rule in grammar.rules if not rule.name}
    labels = {row[0]: tex.rule_latex(printer, unnamed[row[0]]) for row in rows if row[0] in unnamed}
    return tex.table_latex(Results(table.header, rows), labels, derivation=True)
