"""Wugs that are heard as a surface form: the stems that could lie behind one, and what each gives in another cell."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, product
from typing import TypeAlias

from wugsmith.engine.analysis.case_runs import Run, batches
from wugsmith.engine.analysis.cases import Case, budget
from wugsmith.engine.analysis.parsing.parser import Parser
from wugsmith.engine.analysis.parsing.stem_search import Bound
from wugsmith.engine.analysis.transcription import past_reading, pronouncing
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Mark
from wugsmith.engine.sounds.orthography import shown
from wugsmith.engine.traits import Traits
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.candidates import Candidate, Wug, as_read, is_heard_as, sound
from wugsmith.learner.scoring.markings import markings_in_use
from wugsmith.learner.scoring.walk import derivable

Analysis: TypeAlias = Case  # a stem with its marks and tags, in the cell that is asked for
MOST_STEMS = 50  # behind one form; the parser gives the plainest first
MOST_PRONUNCIATIONS = 8  # of one spelt form
WUGS_A_BATCH = 50  # whose guesses are derived together


def derivable_from_surface(
    engine: Engine, heard: Mapping[Wug, Sequence[Word]]
) -> list[list[Candidate] | WugsmithError]:
    """The forms that each wug may have in its cell, given how it may sound in another; or its fault."""
    engine = past_reading(engine)
    in_segments = pronouncing(engine)
    parser = cache(lambda cell: Parser(in_segments.grammar, cell, in_segments))
    grammar = in_segments.grammar
    markings = [tuple(Mark(name, plus) for name, plus in sorted(marks)) for marks in markings_in_use(grammar)]
    # A participant hears no gender, so a wug that was given no tags may have those of any entry.
    tag_sets = sorted({tuple(sorted(entry.tags)) for entry in grammar.entries}) or [()]

    def guesses(wug: Wug) -> Iterator[tuple[Case, Word]]:
        """Each stem that the parser finds for a form, with each marking in use and each set of tags."""
        for form in heard[wug][:MOST_PRONUNCIATIONS]:
            parses = parser(wug.given_in).stems(form, Bound(), budget(grammar))
            stems = list(dict.fromkeys(parse.stem for parse in parses))[:MOST_STEMS]
            for stem, marks, tags in product(stems, markings, [wug.tags] if wug.tags else tag_sets):
                yield Case(stem, None, wug.given_in, marks, tags), form

    analyses: list[list[Analysis]] = []
    for wugs in batches(list(heard), WUGS_A_BATCH):
        tried = [list(guesses(wug)) for wug in wugs]
        given = _outputs(in_segments, (case for own in tried for case, _ in own))
        analyses += (
            [case._replace(cell=wug.cell) for case, form in own if any(is_heard_as(one, form) for one in given[case])]
            for wug, own in zip(wugs, tried, strict=True)
        )
    stems = list(dict.fromkeys(_as_wug(analysis) for own in analyses for analysis in own))
    by_stem = dict(zip(stems, derivable(engine, stems, every_marking=False), strict=True))
    forms = _outputs(engine, chain.from_iterable(analyses))
    return [_candidates(engine, wug, own, forms, by_stem) for wug, own in zip(heard, analyses, strict=True)]


def _as_wug(analysis: Analysis) -> Wug:
    return Wug(analysis.stem, analysis.cell, analysis.tags or ())


def _outputs(engine: Engine, cases: Iterable[Case]) -> dict[Case, list[Word]]:
    """The variants of each case; none if it has a fault."""
    outputs: dict[Case, list[Word]] = {case: [] for case in cases}
    for batch in batches(list(outputs)):
        run = Run(engine, batch)
        for case, form in zip(run.case.tolist(), engine.segments(run.words), strict=True):
            if case not in run.faults:
                outputs[batch[case]].append(form)
    return outputs


def _candidates(
    engine: Engine,
    wug: Wug,
    analyses: Sequence[Analysis],
    forms: Mapping[Analysis, Sequence[Word]],
    by_stem: dict[Wug, list[Candidate] | WugsmithError],
) -> list[Candidate] | WugsmithError:
    """One for each form that some analysis gives, with the derivation of the one that has the fewest marks."""
    behind: dict[str, list[Analysis]] = {}
    plainest_first = sorted(analyses, key=lambda analysis: len(analysis.marks or ()))
    outputs = [(analysis, form) for analysis in plainest_first for form in forms[analysis]]
    for analysis, form in outputs:
        identity = as_read("".join(map(shown, form))) if engine.grammar.is_spelt() else sound(form)
        behind.setdefault(identity, []).append(analysis)
    candidates = []
    for identity, own in behind.items():
        found = by_stem[_as_wug(own[0])]
        if isinstance(found, WugsmithError):
            return found
        stems = tuple(dict.fromkeys(_written(analysis, wug) for analysis in own))
        candidates += [
            replace(candidate, markings=len(own) / len(outputs), unmarked=not own[0].marks, underlying=stems)
            for candidate in found
            if candidate.identity == identity
        ][:1]
    for candidate in candidates:
        if candidate.is_spelt:
            candidate.text = engine.spelling.in_case_of(wug.stem, candidate.text)
    hint = "`parse` shows the stems and cells that a form may have."
    return candidates or WugsmithError(f"no stem gives {wug.stem} in the cell {wug.given_in}", hint=hint)


def _written(analysis: Analysis, wug: Wug) -> str:
    """The stem, with any tags that were guessed."""
    guessed = None if wug.tags else analysis.tags or None
    return f"{analysis.stem}{Traits(tags=guessed)}"
