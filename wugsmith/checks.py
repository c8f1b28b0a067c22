"""What a grammar does: its lint, the ordering of its rules, and the stems behind a form."""

import os
from collections.abc import Sequence
from typing import Any

from wugsmith.dsl.printer import Printer
from wugsmith.dsl.saving import write_golden
from wugsmith.dsl.testing.golden import _changes, _derive, _wanted
from wugsmith.dsl.testing.lines import failed_tests
from wugsmith.dsl.testing.verdicts import CHANGE, Verdict
from wugsmith.engine.analysis.cases import budget, written
from wugsmith.engine.analysis.diff.changed_lines import Change, Comparison
from wugsmith.engine.analysis.diff.changed_words import differences
from wugsmith.engine.analysis.lint.findings import Finding
from wugsmith.engine.analysis.parsing.parser import Bound, Parser
from wugsmith.engine.cells import check_cell
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar, Rule
from wugsmith.engine.lemmas import lemmas_as_words
from wugsmith.engine.patterns import Matrix, Segment, walk
from wugsmith.engine.typed import typed_word
from wugsmith.experiments.analyses.answers import Answers
from wugsmith.experiments.analyses.cases import check_cases, read_cases
from wugsmith.experiments.analyses.differences import Diff, _line, _what
from wugsmith.experiments.analyses.orderings import Orderings, order_cases
from wugsmith.experiments.analyses.segments import Description, _element, _language, _segments
from wugsmith.files import GrammarLike, load
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.tables.golden import golden_path, read_golden
from wugsmith.tables.results import Results, Value


def check(grammar: GrammarLike, words: Any = (), *, exhaustive: bool = False) -> list[Finding]:
    """The rules, marks and classes that do no work. Each finding is a `WugsmithError` with a `kind`, or only a `note`.

    `words`, a list or a table, are tried as well as the lexicon. `exhaustive` lifts the limit on derivations.
    """
    grammar = load(grammar)
    return check_cases(grammar, read_cases([grammar], words), exhaustive)


def orderings(grammar: GrammarLike, words: Any = (), *, exhaustive: bool = False) -> Orderings:
    """The pairs of rules that feed, bleed, counterfeed, counterbleed or pre-empt, each with a word that shows it.

    An ordering is crucial if that word comes out otherwise with the two rules reversed.
    """
    grammar = load(grammar)
    return order_cases(grammar, read_cases([grammar], words), exhaustive)


def parse(
    grammar: GrammarLike,
    forms: Any,
    *,
    cell: str | None = None,
    guess: bool | None = None,
    top: int | None = 10,
    marks: int = Bound().marks,
    beam: int = Bound().beam,
    exhaustive: bool = False,
) -> Answers:
    """The entries and cells behind a form, a list of forms or a table's `form` column.

    A form that no entry gives has its `top` possible stems instead, with no lemma and at most `marks` marks; `guess`
    asks for those always or never. Every answer has been derived forward. A form with none has a row with no stem.
    """
    engine = Engine.of(grammar := load(grammar))
    if cell:
        check_cell(grammar, cell)
    if marks < 0 or beam < 1 or (top is not None and top < 1):
        raise WugsmithError("marks can't be negative, and beam and top must be at least 1")
    texts = _forms(engine, forms)
    distinct = list(dict.fromkeys(texts))
    words, parser, bound = engine.split(distinct), Parser(grammar, cell), Bound(marks, beam=beam)
    most = None if exhaustive else budget(grammar)
    known, complete = parser.entries(words, most)
    notes = (
        []
        if complete
        else ["The lexicon is large, so only the entries most like each form were tried; --all tries all."]
    )
    answers, guessed = {}, False
    for text, word, found in zip(distinct, words, known, strict=True):
        found = parser.dotted_as(text, found)
        if guess or (guess is None and not found):
            stems = parser.dotted_as(text, parser.stems(word, bound, most, found))
            if top and len(stems) > top:
                notes.append(f"{text} has {len(stems) - top:,} more possible stems; --top 0 lists them all.")
            found, guessed = found + stems[:top], True
        answers[text] = found
    if guessed:
        notes.append(
            f"Stems were sought with at most {bound.marks} marks and {bound.sites} sites for a rule, "
            f"keeping {bound.beam:,} guesses at each rule."
        )
    rows: list[list[Value]] = []
    for text in texts:
        for entry, stem, own_marks, its_cell in answers[text]:
            rows.append(
                [text, entry.lemma if entry else None, stem, written(own_marks) if own_marks else None, its_cell]
            )
        rows += [] if answers[text] else [[text, None, None, None, None]]
    return Answers(["form", "lemma", "stem", "marks", "cell"], rows, notes)


def _forms(engine: Engine, forms: Any) -> list[str]:
    forms = [forms] if isinstance(forms, str) else forms
    if isinstance(forms, list | tuple) and all(isinstance(form, str) for form in forms):
        texts = [typed_word(form)[0] for form in forms]
        if "" in texts:
            raise WugsmithError("a form is empty", hint="Give the surface forms to parse.")
        return texts
    from wugsmith.tables.reader import read_table

    table = read_table(forms)
    column = "stem" if len(table.header) == 1 and "stem" in table else "form"  # a plain word list has only `stem`
    texts = [text.replace("\n", " ") for text in table.words(column)]
    for row, fault in engine.read(texts).faults().items():
        raise table.locate(fault, row, column)
    return list(filter(None, texts))


def run_tests(grammar: GrammarLike, *, update: bool = False, words: Sequence[str] = ()) -> Verdict:
    """Run a grammar's `test` lines, and compare its forms with those of the golden file beside it.

    That file has every lemma in every cell, and any other words put there. `update` rewrites it, adding `words`.
    """
    name, grammar = grammar, load(grammar)
    saved = os.path.isfile(grammar.source)
    if update and not (saved and (isinstance(name, Grammar) or os.path.isfile(name))):
        hint = "Save the grammar in a file of your own; `wugsmith grammars NAME` copies a bundled one."
        raise WugsmithError("only a grammar in a file of your own can have its golden file updated", hint=hint)
    if words and not update:
        raise WugsmithError("words are added to a golden file only when it is updated", hint="Add --update.")
    source = grammar.source if isinstance(name, Grammar) else os.fspath(name)
    failures, path = failed_tests(grammar), golden_path(grammar.source)
    old = read_golden(path) if saved else None
    if old is None and not update:
        return Verdict(source, len(grammar.tests), failures)

    engine, added = Engine.of(grammar), [words] if isinstance(words, str) else words
    for fault in lemmas_as_words(engine.lexicon, added).values():
        raise fault
    new, faults = _derive(engine, _wanted(grammar, old or [], added))
    changes = Results(CHANGE, [] if old is None or faults else list(_changes(engine, old, new)))
    if update and not faults:
        write_golden(path, new)
    golden = None if old is None and faults else os.path.basename(path)
    return Verdict(source, len(grammar.tests), failures + faults, golden, len(new), changes, update and not faults)


def diff(old: GrammarLike, new: GrammarLike, words: Any = (), *, exhaustive: bool = False) -> Diff:
    """The rules, order and marks that differ, layout and names aside; then the outputs that change, and by which rule.

    `words`, a list or a table, are tried as well as the two lexicons. `exhaustive` lifts the limit on derivations.
    """
    old, new = load(old), load(new)
    cases, comparison = read_cases([old, new], words), Comparison(old, new)
    found, complete = differences(comparison, cases, None if exhaustive else budget(new))
    before, after = Printer(old), Printer(new)
    own = set(map(id, new.rules))

    def name(rule: Rule) -> str:
        return rule.name or (after if id(rule) in own else before).rule(rule)

    def row(change: Change) -> list[str | None]:
        what = _what(change.new, after) if change.new else _what(change.old, before)
        if change.kind == "moved":
            return [change.kind, what, None, f"after {name(change.after)}" if change.after else "first"]
        return [change.kind, what, _line(change.old, before), _line(change.new, after)]

    rows = [
        [one.case.word, one.case.cell, one.old, one.new, ", ".join(map(name, one.responsible)) or "(the entry)"]
        for one in found
    ]
    notes = [] if complete else [f"Only {budget(new):,} derivations were compared; --all compares every one."]
    if comparison.changes and not (cases or old.entries or new.entries):
        notes.append("Neither grammar has a lexicon, so a few words were made up from their rules.")
    return Diff(
        Results(["change", "what", "old", "new"], list(map(row, comparison.changes))),
        Results(["word", "cell", "old", "new", "responsible"], rows),
        notes,
    )


def features(
    query: str | Sequence[str], grammar: GrammarLike | None = None, *, among: str | Sequence[str] | None = None
) -> Description:
    """Describe a segment, several segments, or those of a matrix or a class.

    The language's segments are `among`, or else the grammar's `phonemes`, or else its whole inventory.
    """
    engine = Engine.of(Grammar() if grammar is None else load(grammar))
    inventory, text = engine.inventory, query.strip() if isinstance(query, str) else " ".join(query)
    language = _segments(engine, among) if among else _language(engine)
    if not language:
        raise WugsmithError("this inventory has no list of segments", hint='Give one, as in --among "p t k a i u".')
    misspelt = inventory.phonetic and text.isascii() and text.isalpha() and text[0].isupper() and len(text) > 2
    if text.startswith(("[", "{")) or text in inventory.classes or misspelt:
        element = _element(engine, text)
        literals = [inventory.canonical(one.text) for one in walk((element,)) if isinstance(one, Segment)]
        segments = engine.members(element, dict.fromkeys([*language, *literals]))
    elif not (segments := _segments(engine, text)):
        raise WugsmithError("there is nothing to describe", hint="Give segments, as in p t k, or a matrix.")
    if not segments:
        return Description(())
    classes, printer = NaturalClasses(engine, [*language, *segments]), Printer(engine.grammar)
    closure = classes.closure(segments)
    smallest = printer.element(classes.describe(closure)) if len(closure) > 1 else ""
    others = tuple(one for one in language if one in closure and one not in segments)
    return Description(tuple(segments), printer.element(Matrix(classes.shared(segments))), smallest, others)
