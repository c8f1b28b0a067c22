"""What a grammar does: its lint, the ordering of its rules, and the stems behind a form."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wugsmith.dsl.printer import Printer
from wugsmith.tables.results import Results, Value
from wugsmith.engine.analysis.cases import Case, Paradigm, at_most, budget, entry_words, in_cells, tested_words, written
from wugsmith.engine.analysis.examples import made_up
from wugsmith.engine.analysis.lint import Finding
from wugsmith.engine.analysis.ordering import Ordering
from wugsmith.engine.analysis.ordering import orderings as find_orderings
from wugsmith.engine.analysis.parsing import Bound, Parser
from wugsmith.engine.analysis.usage import usage
from wugsmith.engine.cells import cell_faults, check_cell
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.lexicon import check_mark, typed_word
from wugsmith.storing import GrammarLike, load


@dataclass(frozen=True, repr=False)
class Answers(Results):
    """A table, and what its reader should know of how far the search went."""

    notes: Sequence[str] = ()

    def _repr_html_(self) -> str:
        from wugsmith.dsl.export.html import tables_html

        return tables_html(self, self.notes)


@dataclass(frozen=True, repr=False)
class Orderings(Answers):
    pairs: Sequence[Ordering] = ()


def check(grammar: GrammarLike, words: Any = (), *, exhaustive: bool = False) -> list[Finding]:
    """The rules, marks and classes that do no work. Each finding is a `WugsmithError` with a `kind`, or only a `note`.

    `words`, a list or a table, are tried as well as the lexicon. `exhaustive` lifts the limit on derivations.
    """
    grammar = load(grammar)
    return check_cases(grammar, read_cases([grammar], words), exhaustive)


def check_cases(grammar: Grammar, cases: Sequence[Case], exhaustive: bool = False) -> list[Finding]:
    return usage(grammar, cases, None if exhaustive else budget(grammar))


def orderings(grammar: GrammarLike, words: Any = (), *, exhaustive: bool = False) -> Orderings:
    """The pairs of rules that feed, bleed, counterfeed, counterbleed or pre-empt, each with a word that shows it.

    An ordering is crucial if that word comes out otherwise with the two rules reversed.
    """
    grammar = load(grammar)
    return order_cases(grammar, read_cases([grammar], words), exhaustive)


def order_cases(grammar: Grammar, given: Sequence[Case], exhaustive: bool = False) -> Orderings:
    notes = []
    marked = entry_words(entry for entry in grammar.entries if entry.marks)
    stems = list(dict.fromkeys([*marked, *given, *entry_words(grammar.entries), *tested_words(grammar)]))
    if not given and not grammar.entries:
        stems += made_up(grammar)
        notes.append("The grammar has no lexicon, so words were made up from its rules.")
    most = None if exhaustive else max(budget(grammar) // 8, 2000)  # each word meets each rule many times
    cases, complete = at_most(in_cells(stems, Paradigm(grammar).cells), most)
    if not complete:
        notes.append(f"Only {len(cases):,} derivations were tried, the marked entries first; --all tries every one.")
    pairs, printer = find_orderings(grammar, cases), Printer(grammar)
    rows = [
        [
            *(rule.name or printer.rule(rule) for rule in (one.earlier, one.later)),
            *(one.relation, "yes" if one.crucial else "no", str(one.case), one.output, one.otherwise),
        ]
        for one in pairs
    ]
    return Orderings(["earlier", "later", "relation", "crucial", "word", "output", "if reversed"], rows, notes, pairs)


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


def read_cases(grammars: Sequence[Grammar], words: Any) -> list[Case]:
    """A word, a list of words or a table, each of which one of the grammars must be able to read."""
    if isinstance(words, list | tuple) and not words:
        return []
    from wugsmith.tables.reader import read_table

    table = read_table([words] if isinstance(words, str) else words)
    texts = [text.replace("\n", " ") for text in table.words("stem")]
    cases = list(map(Case.typed, texts, table.optional("lemma"), table.optional("cell")))
    faults = [_faults(grammar, cases) for grammar in grammars]
    for row in sorted(set.intersection(*map(set, faults))):
        raise table.locate(faults[-1][row], row, "stem")
    return [case for case in cases if case.stem]


def _faults(grammar: Grammar, cases: Sequence[Case]) -> dict[int, WugsmithError]:
    faults = Engine.of(grammar).read([case.stem for case in cases]).faults()
    refused = cell_faults(grammar, (case.cell for case in cases))
    for (cell, marks), row in {case[2:]: row for row, case in reversed(list(enumerate(cases)))}.items():
        try:
            for mark in marks or ():
                check_mark(grammar, mark.name)
            if cell in refused:
                raise refused[cell]
        except WugsmithError as error:
            faults.setdefault(row, error)
    return faults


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
