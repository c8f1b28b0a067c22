"""`parse` for a grammar that builds its cells from tags, and so may have too many to list."""

from collections.abc import Sequence
from functools import cached_property

from wugsmith.engine.analysis.cases import Case, Paradigm
from wugsmith.engine.analysis.parsing.parser import Parse, Parser
from wugsmith.engine.analysis.parsing.slot_search import SlotSearch, TooManyCells
from wugsmith.engine.analysis.parsing.stem_search import StemSearch
from wugsmith.engine.cells import cell_faults
from wugsmith.engine.derivation import Engine, Word
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.tags import cell_conditions, tags


def builds_cells(grammar: Grammar) -> bool:
    return Paradigm(grammar).guessed and not grammar.has_cut_tags


def parser_for(engine: Engine, cell: str | None) -> Parser:
    grammar = engine.grammar
    if cell or not cell_conditions(grammar) or grammar.has_cut_tags:
        return Parser(grammar, cell, engine)
    return (SlotParser if builds_cells(grammar) else ListedFirstParser)(grammar, None, engine)


class SlotParser(Parser):
    """Where the search of the slots gives up, it tries the least cell that each `@tags=` asks for."""

    @cached_property
    def slots(self) -> SlotSearch:
        return SlotSearch(self.engine)

    def entries(self, forms: Sequence[Word], most: int | None = None) -> tuple[list[list[Parse]], bool]:
        entries = self.grammar.entries
        candidates = {(number, listed.cell) for number, entry in enumerate(entries) for listed in entry.listed}
        try:
            candidates |= self.slots.entries(map("".join, forms))
        except TooManyCells:
            found, _ = super().entries(forms, most)
            return found, False
        cases = list({Case(entries[number].stem, entries[number].lemma, cell) for number, cell in candidates})
        confirmed = self._confirmed(cases, forms)
        cells = {cell for own in confirmed for _, cell in own}
        refused = cell_faults(self.grammar, cells)
        ranks = {cell: self.slots.rank(tags(cell or "")) for cell in cells}
        in_order = (sorted(own, key=lambda one: (one.entry, ranks[one.cell], one.cell or "")) for own in confirmed)
        return [[self._parse(*one) for one in own if one.cell not in refused] for own in in_order], True

    def _stem_search(self, form: Word) -> StemSearch:
        try:
            cells = self.slots.cells("".join(form))
        except TooManyCells:
            return super()._stem_search(form)
        refused = cell_faults(self.grammar, cells)
        return self._search.within([cell for cell in cells if cell not in refused])


class ListedFirstParser(Parser):
    """Tags also combine beyond a `cells` line, so the slots are searched for a form that no listed cell gives."""

    @cached_property
    def _by_slots(self) -> SlotParser:
        return SlotParser(self.grammar, None, self.engine)

    def entries(self, forms: Sequence[Word], most: int | None = None) -> tuple[list[list[Parse]], bool]:
        found, complete = super().entries(forms, most)
        missing = [number for number, own in enumerate(found) if not own]
        if missing and self.grammar.entries:
            beyond, _ = self._by_slots.entries([forms[number] for number in missing], most)
            for number, own in zip(missing, beyond, strict=True):
                found[number] = [parse for parse in own if parse.cell]
        return found, complete
