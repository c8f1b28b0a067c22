"""Compounds of entries. An index of the stems proposes members from left to right, and the engine confirms them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wugsmith.engine.analysis.case_runs import Run, batches
from wugsmith.engine.analysis.cases import Case, at_most
from wugsmith.engine.analysis.parsing.parser import Parse, Parser, matching
from wugsmith.engine.analysis.parsing.slot_parser import SlotParser
from wugsmith.engine.analysis.parsing.slot_search import SlotSearch, TooManyCells
from wugsmith.engine.analysis.rule_parts import all_elements
from wugsmith.engine.cells import cell_faults
from wugsmith.engine.derivation import Word
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.lexicon import NO_ENTRY
from wugsmith.engine.patterns import Boundary, walk

MOST_MEMBERS = 4
_MOST_TRIED = 5000  # compounds for one form, unless all are asked for


class Compounds(NamedTuple):
    found: list[Parse]
    complete: bool  # every candidate was tried


class _Candidate(NamedTuple):
    entries: tuple[int, ...]
    cell: str | None


def speaks_of_boundaries(grammar: Grammar) -> bool:
    """Whether a rule or a test has a +."""
    in_rules = any(Boundary.MORPHEME in walk(all_elements(rule)) for rule in grammar.rules)
    return in_rules or any("+" in (test.word or "") for test in grammar.tests)


class CompoundParser:
    def __init__(self, parser: Parser) -> None:
        self.engine, self.entries = parser.engine, parser.grammar.entries
        self._slots = parser.slots if isinstance(parser, SlotParser) else SlotSearch(self.engine)
        self._listed_cells = None if isinstance(parser, SlotParser) else parser.cells

    def compounds(self, form: Word, exhaustive: bool) -> Compounds:
        """Those with the fewest members first."""
        try:
            candidates, complete = at_most(self._candidates(form), None if exhaustive else _MOST_TRIED)
        except TooManyCells:
            return Compounds([], complete=False)
        found = [one for batch in batches(list(dict.fromkeys(candidates))) for one in self._confirmed(batch, form)]
        refused = cell_faults(self.engine.grammar, {one.cell for one in found})
        return Compounds([self._parse(one) for one in found if one.cell not in refused], complete)

    def _candidates(self, form: Word) -> Iterator[_Candidate]:
        for entries, cells in self._slots.compounds("".join(form), MOST_MEMBERS):
            if not any("+" in self.entries[entry].stem for entry in entries):  # it would be taken apart further
                in_order = self._listed_cells or sorted(cells, key=lambda cell: (len(cell or ""), cell))
                yield from (_Candidate(entries, cell) for cell in in_order)

    def _confirmed(self, candidates: Sequence[_Candidate], form: Word) -> list[_Candidate]:
        """Homonyms are typed alike, so the engine is asked which of them it took. If none has marks, any will do."""
        run = Run(self.engine, [Case(self._stem(one), cell=one.cell) for one in candidates])
        members, right = run.readings.members, set()
        for _, row in matching(run, [form]):
            reading, case = run.reading[row], int(run.case[row])
            is_meant = members is None or tuple(members.entry[members.row == reading]) == candidates[case].entries
            if is_meant and run.readings.entry[reading] == NO_ENTRY:
                right.add(case)
        return [candidates[case] for case in sorted(right)]

    def _stem(self, candidate: _Candidate) -> str:
        stems = [self.entries[entry].stem for entry in candidate.entries]
        return (" + " if any(" " in stem for stem in stems) else "+").join(stems)

    def _parse(self, candidate: _Candidate) -> Parse:
        members = tuple(self.entries[entry] for entry in candidate.entries)
        return Parse(None, self._stem(candidate), (), candidate.cell, members=members)
