"""The lint that derives the lexicon: rules and marks that do no work in it.

Each rule and each mark is tried only until some word shows it at work, so a sound grammar needs few derivations.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TypeVar

import numpy as np

from wugsmith.engine.analysis.case_runs import RecordedRun, Run, as_entries, batches
from wugsmith.engine.analysis.cases import Case, Paradigm, at_most, carriers, entry_words, in_cells, tested_cases
from wugsmith.engine.analysis.lint.findings import Finding, idle_mark, in_order, place_of
from wugsmith.engine.analysis.lint.static import lint
from wugsmith.engine.batch.arrays import marked, where
from wugsmith.engine.derivation import BATCH, Engine
from wugsmith.engine.errors import Place
from wugsmith.engine.grammar import Entry, Grammar, Mark
from wugsmith.engine.lexicon import listed_forms
from wugsmith.engine.trace import Status

Q = TypeVar("Q", bound=Hashable)
_SHOWN = 5  # words named in a message
_IDLE_RULE = ("impossible", "vacuous", "shadowed", "unused-mark")  # the kinds of lint that one word can refute


def usage(grammar: Grammar, words: Sequence[Case] = (), most: int | None = None) -> list[Finding]:
    """The lint, and then rules that match or change no entry, marks with no effect, and entries that can't be derived.

    `words` count as entries. What `most` derivations in the known cells can't settle is only counted.
    """
    census = _Census(grammar, words, most)
    idle_rules = list(census.idle_rules())
    findings = [one for one in lint(grammar, words) if one.kind not in _IDLE_RULE or one.place not in census.at_work]
    if not words and not grammar.entries:  # a few tests are no lexicon
        return findings
    findings += [*census.faults(), *idle_rules, *census.idle_marks()]
    if census.unsettled:
        cause = (
            f"{census.unsettled:,} of the rules and marks were not seen at work in the words and cells that were tried"
        )
        hint = "A `cells` line would say which cells to try." if census.paradigm.guessed else "--all tries every entry."
        findings.append(Finding(cause, None, hint, "unsettled", note=True))
    return in_order(grammar, findings)


def settle(
    questions: dict[Q, Iterator[Case]], answered: Callable[[dict[Q, list[Case]]], Iterable[Q]], most: int | None
) -> dict[Q, bool]:
    """Try each question's cases, a share of a batch at a time. Gives those left open, and whether all were tried."""
    left: dict[Q, bool] = {}
    spent = 0
    while questions and (most is None or spent < most):
        share = max(BATCH // len(questions), 1)
        drawn = {question: list(islice(cases, share)) for question, cases in questions.items()}
        spent += sum(map(len, drawn.values()))
        done = set(answered(drawn))
        left |= {question: True for question, cases in drawn.items() if len(cases) < share and question not in done}
        questions = {one: cases for one, cases in questions.items() if one not in done and one not in left}
    spare = {cases for cases in set(questions.values()) if next(cases, None)}
    return left | {question: cases not in spare for question, cases in questions.items()}


class _Census:
    def __init__(self, grammar: Grammar, words: Sequence[Case], most: int | None) -> None:
        self.grammar, self.engine, self.most = grammar, Engine.of(grammar), most
        self.rules, self.paradigm, self.carriers = grammar.schedule, Paradigm(grammar), carriers(grammar)
        self.others = [*words, *tested_cases(grammar)]
        self.words = [*self.others, *entry_words(grammar.entries)]
        self.at_work: set[Place] = set()  # the lines of the rules that some word shows at work
        self.matched: set[int] = set()  # rules that applied, if only vacuously
        self.rivals: dict[int, Counter[int]] = {}  # the rules that took a rule's words first
        self.bleeders: dict[int, int] = {}
        self.unsettled = 0

    def faults(self) -> Iterator[Finding]:
        cases, _ = at_most(in_cells(self.words, self.paradigm.cells), self.most and BATCH)
        for batch in batches(cases):
            for fault in Run(self.engine, batch).faults.values():
                yield Finding(fault.cause, fault.place, fault.hint, "fault")

    def idle_rules(self) -> Iterator[Finding]:
        questions = {}
        carried = {mark.name for case in self.others for mark in case.marks or () if mark.plus}
        supplies: dict[Hashable, Iterator[Case]] = {}  # every rule sees the whole batch, so like rules draw from one
        for number, (block, rule, _) in enumerate(self.rules):
            marked_words = entry_words(self.carriers.get((rule.mark, True), ())) if rule.mark else None
            words = self.words if marked_words is None else [*marked_words, *self.others]
            if marked_words != [] or rule.mark in carried:
                key = rule.mark, block.scope, rule.scope
                if key not in supplies:
                    supplies[key] = in_cells(words, self.paradigm.served(block, rule))
                questions[number] = supplies[key]
        for batch in batches(self.others):  # as they are given, since their cells may not be the paradigm's
            for number in self._working(batch, questions.keys()):
                questions.pop(number, None)
        first_best = next((one.group for one in self.rules if one.block.mode == "best"), len(self.grammar.blocks))
        left = settle(questions, lambda drawn: self._working(chain(*drawn.values()), drawn.keys()), self.most)
        for number, certain in left.items():
            # After a @best block, a rule may serve only the losing candidates of a wug test.
            wugs_only = self.rules[number].group > first_best
            if not wugs_only and (verdict := self._verdict(number)):
                rule, (kind, cause, hint) = self.rules[number].rule, verdict
                yield from self._hedged(Finding(f"{rule.label} {cause}", rule.place, hint, kind), certain)

    def _working(self, cases: Iterable[Case], asked: Collection[int]) -> set[int]:
        """The rules that these cases show at work. Of the others, it notes why they did nothing."""
        history = RecordedRun(self.engine, list(dict.fromkeys(cases)), asked)
        events = history.record.events
        disjunctive = np.array([one.disjunctive for one in self.rules], bool)
        groups = np.array([one.group for one in self.rules], np.intp).take(events.position)
        self.matched |= {
            *events.position.tolist(),
            *(one for one in asked if len(history.record.having(one, Status.VACUOUS))),
        }
        working = set(events.position[events.changed | disjunctive.take(events.position)].tolist())
        failing = {fault.place for fault in history.faults.values() if fault.place}
        working.update(number for number in asked if self.rules[number].rule.place in failing)
        self.at_work.update(place for number in working if (place := self.rules[number].rule.place))
        for number in set(asked) - working:
            if len(lost := history.record.having(number, Status.PREEMPTED)):
                if self.rules[number].block.mode == "best":  # an outscored rule still proposes its candidate
                    working.add(number)
                    continue
                beaten = marked(len(history.readings.word), lost).take(events.reading)
                rivals = events.position[beaten & (groups == self.rules[number].group)]
                self.rivals.setdefault(number, Counter()).update(rivals.tolist())
            elif number not in self.matched and number not in self.bleeders and not self.rules[number].rule.affix:
                rows = where((events.position < number) & history.record.eligible(number).take(events.reading))[
                    -BATCH // 8 :
                ]
                once = rows[self.engine.matches(self.rules[number].rule, events.before.take(rows))]
                if len(once):
                    self.bleeders[number] = int(events.position[once[-1]])
        return working

    def _verdict(self, number: int) -> tuple[str, str, str] | None:
        rule = self.rules[number].rule
        if number in self.rivals:
            rivals = [self.rules[rival].rule for rival, _ in self.rivals[number].most_common()]
            if any(rival.mark not in (None, rule.mark) for rival in rivals) and not rule.mark:
                return None  # a default, in a lexicon that lists the exceptions to it
            cause = (
                f"is shadowed: in every entry that it matches, {' or '.join(r.label for r in rivals[:3])} comes first"
            )
            return "shadowed", cause, "Put the narrower rule first, or remove it."
        if number in self.matched:
            return "vacuous", "changes no entry", "Each entry that it matches is already what it would write."
        if number in self.bleeders:
            cause = f"matches no entry: {self.rules[self.bleeders[number]].rule.label} has changed them by its turn"
            return "shadowed", cause, "Reorder the two rules, or remove this one."
        which = f" that is marked [+{rule.mark}]" if rule.mark else ""
        return "unmatched", f"matches no entry{which}", "Mend the rule, or add an entry or a test that needs it."

    def idle_marks(self) -> Iterator[Finding]:
        users: dict[Mark, list[int]] = {}
        for number, (_, rule, _) in enumerate(self.rules):
            for mark in (Mark(rule.mark or ""), Mark(rule.name, False)):
                users.setdefault(mark, []).append(number)
        cells: dict[Mark, list[str | None]] = {}
        given: dict[str | None, list[str | None]] = {}  # the cells that tests and words ask of each lemma
        for case in as_entries(self.engine, self.others):
            given.setdefault(case.lemma, []).append(case.cell)
        questions: dict[tuple[int, Mark], Iterator[Case]] = {}
        for index, entry in enumerate(self.grammar.entries):
            for mark in (mark for mark in entry.marks if mark in users):
                if mark not in cells:
                    served = (self.paradigm.served(*self.rules[number][:2]) for number in users[mark])
                    cells[mark] = list(dict.fromkeys(chain(*served)))
                questions[index, mark] = _ruled(entry, [*given.get(entry.lemma, ()), *cells[mark]])
        busy: set[tuple[int, Mark]] = set()  # the mark changes the derivation, whatever becomes of the output

        def effective(drawn: dict[tuple[int, Mark], list[Case]]) -> Iterator[tuple[int, Mark]]:
            asked = [(question, case) for question, cases in drawn.items() for case in cases]
            without = [one._replace(marks=tuple(m for m in one.marks or () if m != mark)) for (_, mark), one in asked]
            history = RecordedRun(self.engine, [*(case for _, case in asked), *without])
            events = history.record.events
            work = events.changed | np.array([one.disjunctive for one in self.rules], bool).take(events.position)
            paths = np.bincount(events.reading[work], np.sqrt(events.position[work] + 2), 2 * len(asked)).reshape(2, -1)
            busy.update(asked[row][0] for row in where(paths[0] != paths[1]).tolist())
            outputs = history.digests.reshape(2, -1)
            return (asked[row][0] for row in where(outputs[0] != outputs[1]).tolist())

        redundant: dict[Mark, list[Entry]] = {}
        for (index, mark), certain in settle(questions, effective, self.most).items():
            entry = self.grammar.entries[index]
            if (index, mark) in busy:
                if certain and not self.paradigm.guessed:
                    redundant.setdefault(mark, []).append(entry)
            else:
                why = "its rule doesn't apply to this stem" if mark.plus else "the rule wouldn't apply to it anyway"
                listed = not any(_ruled(entry, cells[mark]))
                yield from self._hedged(idle_mark(entry, mark, "its forms are listed" if listed else why), certain)
        for mark, entries in redundant.items():
            text, names = "-+"[mark.plus] + mark.name, ", ".join(entry.lemma for entry in entries[:_SHOWN])
            more = f" and {len(entries) - _SHOWN:,} more" * (len(entries) > _SHOWN)
            cause = f"{names}{more} would come out the same without [{text}], by other rules"
            yield Finding(cause, place_of(entries[0], mark), "", "redundant-mark", note=True)

    def _hedged(self, finding: Finding, certain: bool) -> Iterator[Finding]:
        """What isn't certain is only counted: it would be a false alarm as often as not."""
        if certain and not self.paradigm.guessed:
            yield finding
        else:
            self.unsettled += 1


def _ruled(entry: Entry, cells: list[str | None]) -> Iterator[Case]:
    """The entry in those cells that it doesn't list a form for."""
    return (Case(entry.stem, None, cell, entry.marks) for cell in cells if not listed_forms(entry, cell))
