"""The table of how many words each rule changes."""

from collections.abc import Mapping, Sequence

from wugsmith.dsl.export.derivations import rule_label
from wugsmith.dsl.printer import Printer
from wugsmith.engine.analysis.case_runs import batches
from wugsmith.engine.analysis.cases import Case, Paradigm, entry_words, in_cells, tested_words
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.traits import Traits
from wugsmith.engine.wording import counted
from wugsmith.experiments.analyses.answers import Answers
from wugsmith.tables.results import Value

HEADER = ["rule", "line", "words", "example"]


def count_changes(grammar: Grammar, given: Sequence[Case]) -> Answers:
    """A word counts once, in however many cells and places the rule changes it."""
    words = list(dict.fromkeys(given or entry_words(grammar.entries) or tested_words(grammar)))
    if not words:
        raise WugsmithError("there are no words to count", hint="Give some with -i FILE, or add a lexicon.")
    changed: dict[int, set[Case]] = {}  # by position, for the rules that had a turn
    faults: dict[Case, WugsmithError] = {}
    for cases in batches(list(in_cells(words, Paradigm(grammar).cells))):
        texts = [f"{case.stem}{Traits(case.marks, case.tags)}" for case in cases]
        lemmas, cells = [case.lemma for case in cases], [case.cell for case in cases]
        record = Engine.of(grammar).record(texts, lemmas, cells, explained=())
        lexemes = [case._replace(cell=None) for case in cases]
        faults |= {lexemes[row]: fault for row, fault in record.faults.items()}
        for turn in record.turns:
            changed.setdefault(turn.position, set())
        events = record.events
        rows = record.readings.word.take(events.reading[events.changed])
        for position, row in zip(events.position[events.changed].tolist(), rows.tolist(), strict=True):
            changed[position].add(lexemes[row])
    notes = [f"Of {counted(len({word._replace(cell=None) for word in words}), 'word')}."]
    if faults:
        word, fault = next(iter(faults.items()))
        failed = f"{counted(len(faults), 'word')} could not be derived to the end"
        notes.append(f"{failed}, such as {word}: {fault.cause}. {fault.hint}".strip())
    return Answers(HEADER, _rows(grammar, changed), notes)


def _rows(grammar: Grammar, changed: Mapping[int, set[Case]]) -> list[list[Value]]:
    """The record doesn't follow a block that spells an earlier stage, so its rules have no count."""
    printer = Printer(grammar)
    rows: list[list[Value]] = []
    for position, (_, rule, _) in enumerate(grammar.schedule):
        words = changed.get(position, set())
        example = min((word.word for word in words), key=lambda text: (len(text), text), default=None)
        line = rule.place.line if rule.place else None
        rows.append([rule_label(printer, rule), line, len(words) if position in changed else None, example])
    return rows
