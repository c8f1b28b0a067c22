"""Wugs that are compounds. A listed member keeps its marks, and the novel ones are tried with each marking in use."""

from collections.abc import Sequence
from math import prod

from wugsmith.engine.analysis.case_runs import read_compounds
from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.faults import located
from wugsmith.engine.grammar import Mark, confidence
from wugsmith.engine.lexicon import NO_ENTRY
from wugsmith.engine.morphemes.members import members_of
from wugsmith.engine.trace import Derivation, Status
from wugsmith.learner.scoring.candidates import Candidate, Wug
from wugsmith.learner.scoring.markings import markings_in_use


def compounds_among(engine: Engine, wugs: Sequence[Wug]) -> list[Wug]:
    """Those with a listed member, where that can matter. A wug that is an entry is one stem."""
    divided = [wug for wug in wugs if "+" in wug.stem]
    if not divided or not engine.checked:
        return []
    lexicon = engine.lexicon
    if not lexicon.bears_on_compounds and len(markings_in_use(engine.grammar)) == 1:
        return []
    words = lexicon.read(wug.stem for wug in divided)
    members = members_of(lexicon, words)
    rows = set(members.row[members.entry != NO_ENTRY].tolist()) - lexicon.homophones(words).keys()
    return [divided[row] for row in sorted(rows)]


def compound_candidates(engine: Engine, wug: Wug) -> list[Candidate] | WugsmithError:
    """The engine derives it once for each marking, the least marked first."""
    if engine.grammar.is_spelt():
        cause = "a wug test can't spell a compound that has a listed member"
        return located(WugsmithError(cause, hint="`apply` derives it."), wug.stem, 0)
    has_novel_member = NO_ENTRY in members_of(engine.lexicon, engine.lexicon.read([wug.stem])).entry
    markings = sorted(markings_in_use(engine.grammar), key=len) if has_novel_member else [frozenset()]
    cases = [Case(wug.stem, None, wug.cell, tuple(Mark(*mark) for mark in sorted(own)), wug.tags) for own in markings]
    readings = read_compounds(engine, cases, [NO_ENTRY] * len(cases))
    record = engine.recorded(readings, [wug.stem] * len(cases), [wug.cell] * len(cases), explained=())
    words, reading = record.surface
    for fault in words.faults().values():
        return located(fault, wug.stem, 0)
    derivations, found = record.derivations(unmatched=False), dict[str, Candidate]()
    for form, text, row in zip(engine.segments(words), engine.spell(words), reading.tolist(), strict=True):
        is_unmarked = not markings[derivations[row].word]
        found.setdefault(text, _candidate(form, text, derivations[row], is_unmarked)).markings += 1 / len(words)
    return list(found.values())


def _candidate(form: tuple[str, ...], text: str, derivation: Derivation, is_unmarked: bool) -> Candidate:
    steps = [step for step in derivation.steps if step.status in (Status.APPLIED, Status.VACUOUS)]
    confidences = [confidence(step.rule) for step in steps if step.block.mode == "best"]
    rules = tuple(step.rule for step in steps)
    return Candidate(form, text, rules, unmarked=is_unmarked, confidence=prod(confidences) if confidences else 0.0)
