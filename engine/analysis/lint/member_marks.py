"""A mark that does nothing to its entry alone may yet work where the entry is a member of a compound."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from wugsmith.engine.analysis.case_runs import Run, read_compounds
from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.analysis.language import Language
from wugsmith.engine.analysis.lint.trials import Corpus, settle
from wugsmith.engine.analysis.rule_parts import all_elements
from wugsmith.engine.batch.arrays import where
from wugsmith.engine.grammar import Mark
from wugsmith.engine.lexicon import listed_forms
from wugsmith.engine.morphemes.members import members_of
from wugsmith.engine.patterns import Boundary, walk
from wugsmith.engine.record import Variants


class MarkedEntry(NamedTuple):
    entry: int
    mark: Mark


def idle_in_compounds(
    corpus: Corpus, suspects: dict[MarkedEntry, bool], cells: dict[Mark, list[str | None]]
) -> dict[MarkedEntry, bool]:
    """Those of the suspects whose mark changes no compound either. `cells` are those in which each mark is heeded."""
    if not suspects:
        return suspects
    engine, entries = corpus.engine, corpus.grammar.entries

    def change_output(drawn: dict[MarkedEntry, list[Case]]) -> Iterable[MarkedEntry]:
        asked = [(question, case) for question, cases in drawn.items() for case in cases]
        with_mark = [case._replace(marks=entries[one.entry].marks, tags=entries[one.entry].tags) for one, case in asked]
        cases = [*with_mark, *(without(case, one.mark) for case, (one, _) in zip(with_mark, asked, strict=True))]
        readings = read_compounds(engine, cases, [one.entry for one, _ in asked] * 2)
        run = Run(engine, cases, (readings, Variants(*engine.run(readings, [case.cell for case in cases]))))
        return (asked[row][0] for row in where(run.digests[: len(asked)] != run.digests[len(asked) :]).tolist())

    given, stems = _given_compounds(corpus), _partners(corpus)
    segments = [] if corpus.grammar.reads_spelling else list(Language(engine).attested)

    def compounds(suspect: MarkedEntry) -> Iterator[Case]:
        if listed_forms(entries[suspect.entry], None):  # it can head no compound, so none is made up for it
            return iter(given.get(suspect.entry, ()))
        partners = [*stems, *segments] if _heeded_at_boundary(corpus, suspect.mark) else stems
        possible = _beside(entries[suspect.entry].stem, partners, cells[suspect.mark])
        return chain(given.get(suspect.entry, ()), possible)

    idle = settle({suspect: compounds(suspect) for suspect in suspects}, change_output, corpus.most)
    return {suspect: exhausted for suspect, exhausted in suspects.items() if suspect in idle}


def without(case: Case, mark: Mark) -> Case:
    return case._replace(marks=tuple(other for other in case.marks or () if other != mark))


def _given_compounds(corpus: Corpus) -> dict[int, list[Case]]:
    """The tests' and the user's, by the entry of each member."""
    cases = [case for case in corpus.given if "+" in case.stem and case == Case(case.stem, cell=case.cell)]
    found: dict[int, list[Case]] = {}
    if cases:
        members = members_of(corpus.engine.lexicon, corpus.engine.lexicon.read(case.stem for case in cases))
        for row, entry in zip(members.row.tolist(), members.entry.tolist(), strict=True):
            found.setdefault(entry, []).append(cases[row])
    return found


def _partners(corpus: Corpus) -> list[str]:
    """A stem for each segment that begins one, and for each that ends one."""
    by_edge: dict[tuple[str, tuple[str, ...]], str] = {}
    stems = corpus.engine.segments(corpus.engine.lexicon.stems)
    for entry, segments in zip(corpus.grammar.entries, stems, strict=True):
        by_edge.setdefault(("first", segments[:1]), entry.stem)
        by_edge.setdefault(("last", segments[-1:]), entry.stem)
    return list(dict.fromkeys(by_edge.values()))


def _heeded_at_boundary(corpus: Corpus, mark: Mark) -> bool:
    """Whether a rule that heeds the mark names +. It may then be waiting for a member that isn't listed yet."""
    heeding = (rule for rule in corpus.grammar.rules if mark.name == (rule.mark if mark.plus else rule.name))
    return any(Boundary.MORPHEME in walk(all_elements(rule)) for rule in heeding)


def _beside(stem: str, partners: Sequence[str], cells: Sequence[str | None]) -> Iterator[Case]:
    for cell in cells:
        for partner in partners:
            yield from (Case(f"{partner}+{stem}", cell=cell), Case(f"{stem}+{partner}", cell=cell))
