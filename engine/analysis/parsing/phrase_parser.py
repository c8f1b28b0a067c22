"""From a phrase back to its words: each is parsed as it may have been before sandhi, and the whole is derived again."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple, TypeAlias

from wugsmith.engine.analysis.case_runs import Run, batches
from wugsmith.engine.analysis.cases import Case, at_most
from wugsmith.engine.analysis.parsing.obstacles import obstacle_to_phrases
from wugsmith.engine.analysis.parsing.parser import Parse, matching
from wugsmith.engine.analysis.parsing.slot_parser import SlotParser, parser_for
from wugsmith.engine.analysis.parsing.stem_search import Bound, StemSearch
from wugsmith.engine.batch.arrays import where
from wugsmith.engine.batch.reading import one_a_line
from wugsmith.engine.cascade import Licence, Rows
from wugsmith.engine.derivation import Engine, Word
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Rule
from wugsmith.engine.record import Variants
from wugsmith.engine.traits import Traits

Analysis: TypeAlias = tuple[Parse, ...]  # one for each word
_MOST_GUESSED = 20  # forms before sandhi that a word's stems are sought for


class Analyses(NamedTuple):
    found: list[Analysis]
    guessed: bool  # stems were sought beyond the lexicon
    complete: bool  # every combination of the words' parses was tried


def is_in_several_cells(analysis: Analysis) -> bool:
    return len({parse.cell for parse in analysis}) > 1


class _WithoutSandhi(Licence):
    def allows(self, rule: Rule, given_its_mark: bool = False) -> Rows:
        position = self.grammar.position(rule)
        if position is not None and self.grammar.schedule[position].block.domain == "phrase":
            return False
        return super().allows(rule, given_its_mark)


class PhraseParser:
    def __init__(self, engine: Engine, cell: str | None, bound: Bound, most: int | None) -> None:
        if obstacle := obstacle_to_phrases(engine):
            raise WugsmithError(f"`parse` can't undo {obstacle.construct}", obstacle.place, "Parse single words.")
        self.engine, self.bound, self.most = engine, bound, most
        self.words = parser_for(Engine(engine.grammar, _WithoutSandhi), cell)
        self.search = StemSearch(engine, self.words.cells)

    def analyses(self, phrase: Sequence[Word], guess: bool | None) -> Analyses:
        """Unless `guess` says otherwise, stems are sought only if the entries give no analysis."""
        earlier = [self.search.before_sandhi(word, self.bound) for word in phrase]
        known = [list(chain(*self.words.entries(forms, self.most)[0])) for forms in earlier]
        found, complete = self._confirmed(phrase, known)
        if guess is False or (found and not guess):
            return Analyses(found, guessed=False, complete=complete)
        choices = [entries + self._stems(forms, entries) for forms, entries in zip(earlier, known, strict=True)]
        found, complete = self._confirmed(phrase, choices)
        found.sort(key=lambda analysis: sum(parse.entry is None for parse in analysis))
        return Analyses(found, True, complete and all(len(forms) <= _MOST_GUESSED for forms in earlier))

    def _stems(self, forms: list[Word], entries: list[Parse]) -> list[Parse]:
        tried = forms if self.most is None else forms[:_MOST_GUESSED]
        return [parse for form in tried for parse in self.words.stems(form, self.bound, self.most, entries)]

    def _confirmed(self, phrase: Sequence[Word], choices: list[list[Parse]]) -> tuple[list[Analysis], bool]:
        """With all the words in one cell, and then in several. Listed cells are mixed only if no one of them does."""
        choices = [list(dict.fromkeys(parses)) for parses in choices]
        by_cell = (
            product(*([parse for parse in parses if parse.cell == cell] for parses in choices))
            for cell in dict.fromkeys([*self.words.cells, *(parse.cell for parse in choices[0])])
        )
        found, complete = self._among(phrase, chain.from_iterable(by_cell))
        if found and not isinstance(self.words, SlotParser):
            return found, complete
        if len({parse.cell for parse in chain(*choices)}) < 2:
            return found, complete
        mixed, all_tried = self._among(phrase, filter(is_in_several_cells, product(*choices)))
        return found + mixed, complete and all_tried

    def _among(self, phrase: Sequence[Word], candidates: Iterable[Analysis]) -> tuple[list[Analysis], bool]:
        analyses, complete = at_most(candidates, self.most)
        return [analysis for batch in batches(analyses) for analysis in self._giving(phrase, batch)], complete

    def _giving(self, phrase: Sequence[Word], analyses: Sequence[Analysis]) -> Iterator[Analysis]:
        texts, cells = list(map(self._typed, analyses)), [parse.cell for parse in chain(*analyses)]
        readings, _ = self.engine.readings(one_a_line(texts), None, None, word_cells=cells)
        run = Run(self.engine, list(map(Case, texts)), (readings, Variants(*self.engine.run(readings, None))))
        matches = set(matching(run, phrase))
        right = (
            int(run.case[first])
            for first in where(run.place == 0).tolist()
            if all((place, first + place) in matches for place in range(len(phrase)))
        )
        return (analyses[case] for case in dict.fromkeys(right))

    def _typed(self, analysis: Analysis) -> str:
        """Each word with its marks, which set it apart from its homophones; but those would hide a listed form."""
        words = []
        for entry, stem, marks, _, tags, _ in analysis:
            words.append(stem if entry and (entry.listed or entry.stems) else f"{stem}{Traits(marks, tags)}")
        is_spaced = self.engine.inventory.name != "letters" and any(" " in parse.stem for parse in analysis)
        return (" # " if is_spaced else " ").join(words)
