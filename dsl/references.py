"""What can be checked only in a whole grammar: rule names, marks, tags, cells, and the words of entries and tests."""

from collections.abc import Callable, Container, Iterator
from functools import cache, partial

from wugsmith.dsl.mistakes import fault
from wugsmith.dsl.testing.forms import bare_words, without_feet
from wugsmith.engine.cells import check_declared
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Block, Cells, Entry, Grammar, Rule, Statement, Test
from wugsmith.engine.sounds.symbols import UnknownSymbol, column_of
from wugsmith.engine.traits import check_mark, check_tag


def broken_references(grammar: Grammar, engine: Engine, marks: Container[str | None]) -> Iterator[WugsmithError]:
    """`marks` has those of the rules with mistakes too, so that one mistake makes one message."""
    yield from _repeated_names(grammar)
    stems: list[Entry | Test] = [*grammar.entries, *grammar.tests]
    for stem in stems:
        for mark in stem.marks:
            if mark.name not in marks:
                yield from _refer(partial(check_mark, grammar), mark.name, stem)
    for rule in grammar.rules:
        for name in rule.given_marks:
            if name not in marks:
                yield from _refer(partial(check_mark, grammar), name, rule)
    for test in grammar.tests:
        for name in test.tags:
            if name not in marks:
                yield from _refer(partial(check_tag, grammar), name, test)
    if grammar.every(Cells):
        check_once = cache(partial(check_declared, grammar))  # a lexicon names each cell many times
        for cell, statement in _cells(grammar):
            yield from _refer(check_once, cell, statement)
    if grammar.stages or any(block.spelling for block in grammar.every(Block)):
        from wugsmith.dsl.history_checks import misplaced

        yield from misplaced(grammar)
    for stem in stems:
        if stem.stage is not None:
            from wugsmith.engine.history.stages import check_stage

            yield from _refer(partial(check_stage, grammar), stem.stage, stem)
    yield from _unreadable_words(grammar, engine)


def _repeated_names(grammar: Grammar) -> Iterator[WugsmithError]:
    named: dict[str, Rule] = {}
    for rule in grammar.rules:
        first = named.setdefault(rule.name, rule)
        if rule.name and first.place != rule.place:  # a file may be included twice
            hint = "Rename one; rules can share a mark with @marked=name."
            yield fault(rule, f"there is already a rule {rule.name}, at {first.place}", "", hint)


def _unreadable_words(grammar: Grammar, engine: Engine) -> Iterator[WugsmithError]:
    words = list(_words(grammar))
    for row, error in engine.read([text for text, _ in words]).faults().items():
        text, statement = words[row]
        hint = error.hint
        if grammar.has_spelling and isinstance(statement, Entry) and isinstance(error, UnknownSymbol):
            is_borrowed_or_listed = statement.stage or any(text == listed.form for listed in statement.listed)
            if is_borrowed_or_listed and error.declarable:
                hint = f"{error.advice}Loans and listed forms are written in segments, not in letters."
        yield fault(statement, error.cause, text[column_of(error, text) - 1 :], hint)


def _refer(check: Callable[[str], None], name: str, statement: Statement) -> Iterator[WugsmithError]:
    try:
        check(name)
    except WugsmithError as error:
        yield fault(statement, error.cause, name, error.hint)


def _cells(grammar: Grammar) -> Iterator[tuple[str, Statement]]:
    scoped: list[Block | Rule] = [*grammar.every(Block), *grammar.rules]
    yield from ((cell, statement) for statement in scoped for cell in statement.scope.cells)
    yield from ((listed.cell, entry) for entry in grammar.entries for listed in entry.listed if listed.cell)
    yield from ((cell, entry) for entry in grammar.entries for cell in entry.seen or ())
    yield from ((test.cell, test) for test in grammar.tests if test.cell)


def _words(grammar: Grammar) -> Iterator[tuple[str, Statement]]:
    """Those that are segments. A spelling can be judged only by deriving it."""
    inherited = [] if grammar.reads_spelling else grammar.entries
    stored = [*inherited, *(entry for entry in grammar.entries if entry.stage and grammar.reads_spelling)]
    yield from ((entry.stem, entry) for entry in stored)
    yield from ((listed.stem, entry) for entry in stored for listed in entry.stems)
    yield from ((listed.form, entry) for entry in grammar.entries for listed in entry.listed)
    for test in grammar.tests:
        is_spelt = grammar.is_spelt(test.stage if test.stage in grammar.stages else None)
        texts = [] if is_spelt else [without_feet(grammar, form) for form in test.forms]
        for text in texts if grammar.reads_spelling else [test.word or "", *texts]:
            yield from ((word, test) for word in bare_words(grammar, text, test.lemma))
