"""The words that two grammars derive differently, and the rule at which each pair of derivations parts."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from wugsmith.engine.analysis.case_runs import RecordedRun, Run, appearances, batches
from wugsmith.engine.analysis.cases import Case, Paradigm, at_most, in_cells, tested_cases
from wugsmith.engine.analysis.diff.changed_lines import Comparison, Side
from wugsmith.engine.analysis.diff.normal_form import spelling
from wugsmith.engine.analysis.made_up_words import made_up
from wugsmith.engine.batch.arrays import firsts, mixed, where
from wugsmith.engine.derivation import BATCH
from wugsmith.engine.grammar import Entry, Rule
from wugsmith.engine.lexicon import marking

_MADE_UP = 3  # words shown for each rule


class Difference(NamedTuple):
    """A word's two outputs. With no rule responsible, it is the entry's stem or its listed form that differs."""

    case: Case
    old: str
    new: str
    responsible: tuple[Rule, ...]


class _Step(NamedTuple):
    rule: Rule | None
    state: int  # a digest of the word's forms after the rule


def differences(
    comparison: Comparison, words: Sequence[Case] = (), most: int | None = None
) -> tuple[list[Difference], bool]:
    """The differences in the lexicons, the tests and `words`, and whether every case was tried.

    With nothing else to try, it gives a few made-up words for each rule responsible.
    """
    blame = _Blame(comparison)
    cases, complete = at_most(blame.cases(words), most)
    found = [difference for batch in batches(cases) for difference in blame.differences(batch)]
    grammars = comparison.old.grammar, comparison.new.grammar
    if not words and not any(grammar.entries for grammar in grammars):
        tested = {case._replace(cell=None) for case in cases}
        invented = dict.fromkeys(blame.latterly(word) for grammar in grammars for word in made_up(grammar))
        untested = [word for word in invented if word not in tested]
        by_rule: dict[tuple[Rule, ...], list[Difference]] = {}
        for difference in blame.differences(at_most(in_cells(untested, blame.cells), BATCH)[0]):
            by_rule.setdefault(difference.responsible, []).append(difference)
        found += [difference for group in by_rule.values() for difference in group[:_MADE_UP]]
    if None not in blame.paradigm.cells:  # a word outside the paradigm is shown only if it differs nowhere inside
        inflected = {one.case._replace(cell=None) for one in found if one.case.cell}
        found = [one for one in found if one.case not in inflected]
    lines = {
        entry.lemma: line
        for line, entry in enumerate([*comparison.old.grammar.entries, *comparison.new.grammar.entries])
    }
    return sorted(found, key=lambda one: lines.get(one.case.lemma or "", -1)), complete


class _Blame:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.old, self.new = comparison, comparison.old, comparison.new
        self.paradigm = Paradigm(self.new.grammar, self.old.grammar)
        self.cells = list(dict.fromkeys([*self.paradigm.cells, None]))
        self.twins = {id(self.old.rules[a].rule): self.new.rules[b].rule for a, b in comparison.rules.items()}
        # A name is translated only if the other grammar lacks it, so a wrong guess at a renaming hides no word.
        old, new = self.old.grammar, self.new.grammar
        pairs = [(old.entries[a], new.entries[b]) for a, b in comparison.entries.items()]
        self.former = {b.lemma: a.lemma for a, b in pairs if b.lemma not in self.old.lemmas}
        self.latter = {a.lemma: b.lemma for a, b in pairs if a.lemma not in self.new.lemmas}
        renamed = [(before, name, plus) for (before, plus), name in comparison.names.items()]
        self.old_marks = {(name, plus): before for before, name, plus in renamed if name not in old.marks}
        self.new_marks = {(before, plus): name for before, name, plus in renamed if before not in new.marks}
        self.old_stems = {
            (new.entries[b].lemma, new.entries[b].stem): old.entries[a].stem
            for a, b in comparison.entries.items()
            if self.old.stems[a] != self.new.stems[b]
        }

    def cases(self, words: Sequence[Case]) -> Iterator[Case]:
        """Every known word in every cell, in the new grammar's names. Those nearest to a change come first."""
        comparison, old, new = self.comparison, self.old.grammar, self.new.grammar
        gone = [entry for number, entry in enumerate(old.entries) if number not in comparison.entries]
        lexicon = list(dict.fromkeys(self.latterly(Case(entry.stem, entry.lemma)) for entry in [*new.entries, *gone]))
        touched = {line.lemma for change in comparison.entry_changes for line in change[1:3] if isinstance(line, Entry)}
        reached = set(self.cells if comparison.declarations else ())
        for side in (self.old, self.new):
            for block, rule, _ in (one for one in side.rules if id(one.rule) in comparison.suspects):
                if rule.mark:
                    touched |= {entry.lemma for entry in side.carriers.get((rule.mark, True), ())}
                else:
                    reached.update(self.paradigm.served(block, rule))
        near = [word for word in lexicon if word.lemma in touched or self.former.get(word.lemma or "") in touched]
        given = map(self.latterly, [*words, *tested_cases(new), *self._old_tests()])
        first = dict.fromkeys(in_cells(list(dict.fromkeys(given)), self.cells))
        chosen = set(near)
        far = [word for word in lexicon if word not in chosen]
        rest = chain(
            in_cells(near, self.cells),
            in_cells(far, [cell for cell in self.cells if cell in reached]),
            in_cells(far, [cell for cell in self.cells if cell not in reached]),
        )
        return chain(first, (case for case in rest if case not in first))

    def _old_tests(self) -> Iterator[Case]:
        """With the stems that their lemmas have now."""
        old, new = self.old.grammar.entries, self.new.grammar.entries
        stems = {(old[a].lemma, old[a].stem): new[b].stem for a, b in self.comparison.entries.items()}
        for case in tested_cases(self.old.grammar):
            yield case._replace(stem=stems.get((case.lemma or "", case.stem), case.stem))

    def differences(self, cases: Sequence[Case]) -> Iterator[Difference]:
        formerly = [self._formerly(case) for case in cases]
        before, after = _outputs(self.old, formerly), _outputs(self.new, cases)
        rows = [row for row in range(len(cases)) if not _same(before[row], after[row])]
        if not rows:
            return
        old = RecordedRun(self.old.engine, [formerly[row] for row in rows])
        new = RecordedRun(self.new.engine, [cases[row] for row in rows])
        for row, (old_path, new_path) in enumerate(zip(_paths(old), _paths(new), strict=True)):
            case = new.cases[row]
            yield Difference(case, _shown(old, row), _shown(new, row), self._responsible(old_path, new_path, case))

    def _formerly(self, case: Case) -> Case:
        stem = self.old_stems.get((case.lemma or "", case.stem), case.stem)
        return _renamed(case._replace(stem=stem), self.former, self.old_marks)

    def latterly(self, case: Case) -> Case:
        return _renamed(case, self.latter, self.new_marks)

    def _responsible(self, old: list[_Step], new: list[_Step], case: Case) -> tuple[Rule, ...]:
        """Of the rules that come next after the last form that the derivations share, those that differ."""
        reached = {step.state: at for at, step in enumerate(old)}
        shared = [(reached[step.state], at) for at, step in enumerate(new) if step.state in reached]
        if not shared:
            return ()
        steps = [*new[shared[-1][1] + 1 :][:1], *old[shared[-1][0] + 1 :][:1]]
        rules = list(
            {id(twin): twin for s in steps if s.rule and (twin := self.twins.get(id(s.rule), s.rule))}.values()
        )
        names = self._remarked(case)
        guilty = [r for r in rules if id(r) in self.comparison.suspects or {(r.mark, True), (r.name, False)} & names]
        return tuple(guilty or rules)

    def _remarked(self, case: Case) -> set[tuple[str, bool]]:
        """The marks that the word has in only one of the grammars."""
        held = []
        for side, lemma in ((self.old, self.former.get(case.lemma or "", case.lemma)), (self.new, case.lemma)):
            entries = (side.grammar.entries[n] for n in side.engine.lexicon.by_lemma.get(lemma or "", ()))
            held.append({mark for entry in entries for mark in marking(entry.marks)})
        return {(self.comparison.names.get(mark, mark[0]), mark[1]) for mark in held[0]} ^ held[1]


def _renamed(case: Case, lemmas: dict[str, str], names: dict[tuple[str, bool], str]) -> Case:
    marks = case.marks and tuple(mark._replace(name=names.get(mark[:2], mark.name)) for mark in case.marks)
    return Case(case.stem, case.lemma and lemmas.get(case.lemma, case.lemma), case.cell, marks)


def _outputs(side: Side, cases: Sequence[Case]) -> list[str | None]:
    """Each case's outputs as `apply` writes them, or None for an error."""
    run = Run(side.engine, cases)
    return [None if row in run.faults else forms for row, forms in enumerate(run.forms)]


def _same(old: str | None, new: str | None) -> bool:
    """The order of variants doesn't count."""
    if old is None or new is None or old == new:
        return old == new
    return set(spelling(old).split(" ~ ")) == set(spelling(new).split(" ~ "))


def _shown(run: Run, row: int) -> str:
    return f"(error: {run.faults[row].cause})" if row in run.faults else run.forms[row]


def _paths(history: RecordedRun) -> list[list[_Step]]:
    """Each case's underlying state, and its state after each rule that changed it."""
    engine, readings, events = history.engine, history.readings, history.record.events
    rules = engine.grammar.schedule
    states = np.zeros(len(history.cases), np.uint64)
    np.add.at(states, readings.word, mixed(appearances(engine, readings.words, boundaries=True)))
    paths = [[_Step(None, state)] for state in states.tolist()]
    rows = where(events.changed)
    case, rule = readings.word.take(events.reading.take(rows)), events.position.take(rows)
    before, after = (appearances(engine, words, boundaries=True) for words in (events.before, events.after))
    change = (mixed(after) - mixed(before)).take(rows)
    starts = where(firsts(case) | firsts(rule))
    totals = np.add.reduceat(change, starts).tolist() if len(starts) else []
    for owner, number, total in zip(case.take(starts).tolist(), rule.take(starts).tolist(), totals, strict=True):
        paths[owner].append(_Step(rules[number].rule, (paths[owner][-1].state + total) % 2**64))
    return paths
