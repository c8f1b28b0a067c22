"""The table of how many words each rule changes."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence

import numpy as np

from wugsmith.dsl.export.derivations import rule_label
from wugsmith.dsl.printer import Printer
from wugsmith.engine.analysis.case_runs import batches
from wugsmith.engine.analysis.cases import Case, Paradigm, entry_words, in_cells, tested_words
from wugsmith.engine.batch.arrays import Mask
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.wording import counted
from wugsmith.experiments.analyses.answers import Answers
from wugsmith.experiments.analyses.cases import typed_cases
from wugsmith.tables.results import Value
from wugsmith.tables.table import Table

HEADER = ["rule", "line", "words", "example"]
CASES_A_RECORD = 10_000  # a record keeps each word before and after each rule that changes it


def count_changes(grammar: Grammar, table: Table | None = None) -> Answers:
    """A word counts once, in however many cells and places the rule changes it."""
    typed = [] if table is None else typed_cases(grammar, table)
    given = [case for case in typed if case.stem]
    words = list(dict.fromkeys(given or entry_words(grammar.entries) or tested_words(grammar)))
    if not words:
        raise WugsmithError("there are no words to count", hint="Give some with -i FILE, or add a lexicon.")
    lexemes = sorted(dict.fromkeys(word._replace(cell=None) for word in words), key=_shortest_first)
    number = {lexeme: number for number, lexeme in enumerate(lexemes)}
    changed: dict[int, Mask] = defaultdict(lambda: np.zeros(len(lexemes), bool))  # for each rule that had a turn
    faults: dict[Case, WugsmithError] = {}
    for cases in batches(list(in_cells(words, Paradigm(grammar).cells)), CASES_A_RECORD):
        lemmas, cells = [case.lemma for case in cases], [case.cell for case in cases]
        record = Engine.of(grammar).record([case.text for case in cases], lemmas, cells, explained=())
        numbers = np.array([number[case._replace(cell=None)] for case in cases])
        faults |= {lexemes[numbers[row]]: fault for row, fault in record.faults.items()}
        events = record.events
        positions = events.position[events.changed]
        undergoers = numbers.take(record.readings.word.take(events.reading[events.changed]))
        for position in {turn.position for turn in record.turns}:
            changed[position][undergoers[positions == position]] = True
    notes = [f"Of {counted(len(lexemes), 'word')}."]
    if faults:
        places = _places(grammar, table, typed, faults)
        word = next(iter(places or faults))
        fault, where = faults[word], f" ({places[word]})" if places.get(word) else ""
        failed = f"{counted(len(faults), 'word')} could not be derived to the end"
        notes.append(f"{failed}, such as {word}{where}: {fault.cause}. {fault.hint}".strip())
    return Answers(HEADER, _rows(grammar, lexemes, changed), notes, labels=0)


def _shortest_first(lexeme: Case) -> tuple[int, str]:
    text = lexeme.word
    return len(text), text


def _places(
    grammar: Grammar, table: Table | None, typed: Sequence[Case], words: Container[Case]
) -> dict[Case, Place | None]:
    """Where each of these words first stands, in the table or else in the lexicon."""
    placed: list[tuple[Case, Place | None]]
    if table is not None:
        lexemes = (case._replace(cell=None) for case in typed)
        placed = [(word, table.place(row, "stem")) for row, word in enumerate(lexemes) if word in words]
    else:
        placed = [(word, entry.place) for entry in grammar.entries for word in entry_words([entry]) if word in words]
    places: dict[Case, Place | None] = {}
    for word, place in placed:
        places.setdefault(word, place)
    return places


def _rows(grammar: Grammar, lexemes: Sequence[Case], changed: Mapping[int, Mask]) -> list[list[Value]]:
    """The record doesn't follow a block that spells an earlier stage, so its rules have no count."""
    printer = Printer(grammar)
    rows: list[list[Value]] = []
    for position, (_, rule, _) in enumerate(grammar.schedule):
        mask = changed.get(position)
        count = None if mask is None else int(mask.sum())
        example = lexemes[int(mask.argmax())].word if mask is not None and count else None
        rows.append([rule_label(printer, rule), rule.place.line if rule.place else None, count, example])
    return rows
