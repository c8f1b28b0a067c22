"""The marks that do no work on their entries: each entry is derived with the mark and without it."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from wugsmith.engine.analysis.case_runs import RecordedRun, as_entries
from wugsmith.engine.analysis.cases import Case, written
from wugsmith.engine.analysis.gifts import Gifts, as_gift, gifts_of
from wugsmith.engine.analysis.lint.findings import Finding, idle_mark, place_of
from wugsmith.engine.analysis.lint.member_marks import MarkedEntry, idle_in_compounds, without
from wugsmith.engine.analysis.lint.trials import Corpus, Suspicion, settle
from wugsmith.engine.batch.arrays import Ints, where
from wugsmith.engine.grammar import Entry, Mark, Placed
from wugsmith.engine.lexicon import listed_forms, listed_stem

_LEMMAS_NAMED = 5  # in a message


def idle_marks(corpus: Corpus) -> tuple[list[Suspicion], list[Finding]]:
    """The marks that change no derivation; and notes on those that change one, and yet not its output."""
    cells = _cells_by_mark(corpus)
    rerouted: set[MarkedEntry] = set()  # the mark changes which rules apply, whatever becomes of the output

    def change_output(drawn: dict[MarkedEntry, list[Case]]) -> Iterable[MarkedEntry]:
        asked = [question for question, cases in drawn.items() for _ in cases]
        with_mark = list(chain(*drawn.values()))
        without_mark = [without(case, question.mark) for question, case in zip(asked, with_mark, strict=True)]
        run = RecordedRun(corpus.engine, with_mark + without_mark)
        rerouted.update(asked[row] for row in _took_other_rules(run, len(asked)).tolist())
        differing = where(run.digests[: len(asked)] != run.digests[len(asked) :]).tolist()
        classified = _classified(run)
        return (
            *(asked[row] for row in differing),
            *(question for row, question in enumerate(asked, len(asked)) if (row, question.mark) in classified),
        )

    suspicions, gifts = [], gifts_of(corpus.grammar.rules)
    redundant: dict[Mark, list[Entry]] = {}
    unsettled = settle(_cases_by_entry(corpus, cells), change_output, corpus.most)
    for question, exhausted in idle_in_compounds(corpus, unsettled, cells).items():
        entry, mark = corpus.grammar.entries[question.entry], question.mark
        if question not in rerouted:
            why = _why_idle(entry, mark, cells[mark], gifts)
            suspicions.append(Suspicion(idle_mark(entry, mark, why), exhausted))
        elif exhausted and not corpus.paradigm.guessed:
            redundant.setdefault(mark, []).append(entry)
    return suspicions, [_redundancy(mark, entries) for mark, entries in redundant.items()]


def _cells_by_mark(corpus: Corpus) -> dict[Mark, list[str | None]]:
    """For each of the entries' marks that some rule heeds, the cells that those rules serve.

    A mark that a phrasal rule heeds is left out: its entry alone can't show it at work.
    """
    carried = {mark for entry in corpus.grammar.entries for mark in entry.marks}
    heeding: dict[Mark, list[Placed]] = {}
    for placed in corpus.grammar.schedule:
        for mark in carried & {Mark(placed.rule.mark or ""), Mark(placed.rule.name, plus=False)}:
            heeding.setdefault(mark, []).append(placed)
    return {
        mark: list(dict.fromkeys(chain(*map(corpus.paradigm.served, rules))))
        for mark, rules in heeding.items()
        if all(placed.block.domain != "phrase" for placed in rules)
    }


def _classified(run: RecordedRun) -> set[tuple[int, Mark]]:
    """Each case with each mark that a rule which only classifies gave it. An entry keeps such a mark for wug tests."""
    events, schedule = run.record.events.take(where(run.giving)), run.record.grammar.schedule
    givers = (schedule[position].rule for position in events.position.tolist())
    gifts = zip(run.readings.word.take(events.reading).tolist(), givers, strict=True)
    return {(case, Mark(name)) for case, rule in gifts if rule.only_classifies for name in rule.given_marks}


def _cases_by_entry(corpus: Corpus, cells: dict[Mark, list[str | None]]) -> dict[MarkedEntry, Iterator[Case]]:
    given: dict[str | None, list[str | None]] = {}  # the cells that tests and words ask of each lemma
    for case in as_entries(corpus.engine, corpus.given):
        given.setdefault(case.lemma, []).append(case.cell)
    return {
        MarkedEntry(number, mark): _unlisted(entry, [*given.get(entry.lemma, ()), *cells[mark]])
        for number, entry in enumerate(corpus.grammar.entries)
        for mark in entry.marks
        if mark in cells
    }


def _unlisted(entry: Entry, cells: list[str | None]) -> Iterator[Case]:
    """The entry in those cells that it doesn't list a form for."""
    for cell in cells:
        if not listed_forms(entry, cell):
            stem = listed_stem(entry, cell)
            yield Case(entry.stem if stem is None else stem, entry.lemma, cell, entry.marks, entry.tags)


def _took_other_rules(run: RecordedRun, half: int) -> Ints:
    """The cases of a run's first half that some rule worked on more or less often than on their twins in its second."""
    events, rule_count = run.record.events, len(run.record.grammar.schedule)
    case, position = run.readings.word.take(events.reading[run.effective]), events.position[run.effective]
    meetings, meeting_of_event = np.unique(case % half * rule_count + position, return_inverse=True)
    surplus = np.bincount(meeting_of_event, weights=np.where(case < half, 1, -1))
    return np.unique(meetings[surplus != 0] // rule_count)


def _why_idle(entry: Entry, mark: Mark, cells: list[str | None], gifts: Gifts) -> str:
    if not any(_unlisted(entry, cells)):
        return "its forms are listed"
    if mark.plus and as_gift(mark.name) in gifts:
        return "a rule gives it that mark anyway, or its rule doesn't apply to this stem"
    return "its rule doesn't apply to this stem" if mark.plus else "the rule wouldn't apply to it anyway"


def _redundancy(mark: Mark, entries: list[Entry]) -> Finding:
    lemmas = ", ".join(entry.lemma for entry in entries[:_LEMMAS_NAMED])
    if len(entries) > _LEMMAS_NAMED:
        lemmas += f" and {len(entries) - _LEMMAS_NAMED:,} more"
    cause = f"{lemmas} would come out the same without {written([mark])}, by other rules"
    return Finding(cause, place_of(entries[0], mark), "", "redundant-mark", note=True)
