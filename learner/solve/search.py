"""The search for a table's cheapest analyses. A long table is solved on a sample, which grows by what it gets wrong."""

from collections import Counter
from collections.abc import Callable, Sequence

from wugsmith.engine.grammar import Rule
from wugsmith.learner.common.corpus import Progress
from wugsmith.learner.solve import costs, moves
from wugsmith.learner.solve.analyses import Analysis, Table
from wugsmith.learner.solve.climbing import Climb
from wugsmith.learner.solve.given import Given, GivenRule, given_in, words_of
from wugsmith.learner.solve.induction import Inducer
from wugsmith.learner.solve.morphemes import Row
from wugsmith.learner.solve.notation import written_rule
from wugsmith.learner.solve.problem import Problem, Solution
from wugsmith.learner.solve.rules import FoundRule
from wugsmith.learner.solve.sounds import Sounds
from wugsmith.learner.solve.tape import Step, Work

# In work, of which one core does some 25 million a second.
ENOUGH, MOST = 100_000_000, 800_000_000
_A_ROUND = 100_000_000  # for each further sample of a long table

_SHORT_TABLE = 80  # paradigms
_FIRST_SAMPLE, _MORE_A_ROUND, _MOST_ROUNDS = 40, 12, 5
_FEW_PARADIGMS = 8  # in a table of fewer, a rule may well have one witness


def search(problem: Problem, progress: Progress | None = None, count: int = 1) -> list[Solution]:
    """The best solution found, and up to `count` - 1 runners-up, which have other underlying forms."""
    forms = [form for paradigm in problem.paradigms for form in paradigm.forms if form]
    sounds = Sounds(problem.declarations, [*forms, *(words_of(problem.given) if problem.given else ())])
    given, work = given_in(problem, sounds), Work(MOST)
    rows = _rows(problem, sounds, given)
    whole = Table(Inducer(sounds), rows, range(len(rows)), given, work)

    def tell() -> None:
        if progress:
            progress(work.done / (work.done + ENOUGH / 2))  # most searches end near ENOUGH, and a few far past it

    if len(rows) <= _SHORT_TABLE:
        found = Climb(whole, ENOUGH, MOST, tell).ranked(moves.starts(whole))[:count]
    else:
        found = _from_samples(whole, count, tell)
    return [_solution(whole, _without_junk(whole, analysis)) for analysis in found]


def _rows(problem: Problem, sounds: Sounds, given: Given) -> list[Row]:
    rows = []
    for row, paradigm in enumerate(problem.paradigms):
        forms = enumerate(paradigm.forms)
        rows.append(
            tuple(sounds.form(form) if form and (row, cell) not in given.listed else None for cell, form in forms)
        )
    return rows


def _from_samples(whole: Table, count: int, tell: Callable[[], None]) -> list[Analysis]:
    work, numbers = whole.work, _varied(whole, range(len(whole.rows)), _FIRST_SAMPLE)
    sample = whole.part(numbers)
    found = Climb(sample, ENOUGH, MOST // 2, tell).ranked(moves.starts(sample))
    best = whole.extended(found[0], numbers)
    for _ in range(_MOST_ROUNDS):
        wrong = [row for row in whole.wrong_rows(best) if row not in numbers]
        if not wrong or work.is_spent:
            break
        numbers = [*numbers, *_varied(whole, wrong, _MORE_A_ROUND)]
        start = best._replace(stems=tuple(best.stems[row] for row in numbers))
        found = Climb(whole.part(numbers), 0, work.done + _A_ROUND, tell).ranked([start])
        rival = whole.extended(found[0], numbers)
        if whole.cost(rival) >= whole.cost(best):
            break
        best = rival
    return [best, *(whole.extended(analysis, numbers) for analysis in found[1:count])]


def _varied(table: Table, rows: Sequence[int], count: int) -> list[int]:
    """Half of them those with the commonest ways for forms to differ, one for each; the rest evenly spread."""
    operations = table.sounds.aligner.operations
    kinds = {}
    for row in rows:
        forms = [form for form in table.rows[row] if form]
        kinds[row] = tuple((old, new) for form in forms for _, old, new in operations(forms[0], form))
    first_with = {kind: row for row, kind in reversed(kinds.items())}
    typical = [first_with[kind] for kind, _ in Counter(kinds.values()).most_common(count // 2)]
    spread = rows[:: max(len(rows) // count, 1)]
    return list(dict.fromkeys([*typical, *spread]))[:count]


def _without_junk(table: Table, analysis: Analysis) -> Analysis:
    """An elaborate rule that only one paradigm needs gives way to an exception."""
    if len(table.rows) < _FEW_PARADIGMS:
        return analysis
    for rule in analysis.rules:
        without = analysis._replace(rules=tuple(other for other in analysis.rules if other != rule))
        if rule.cost > costs.ELABORATE and len(table.wrong_rows(without)) <= len(table.wrong_rows(analysis)) + 1:
            analysis = table.with_best_stems(without)
    return analysis


def _solution(table: Table, analysis: Analysis) -> Solution:
    word = table.sounds.word
    return Solution(
        phonemes=table.sounds.phonemes,
        prefixes=tuple(map(word, analysis.affixes.prefixes)),
        suffixes=tuple(map(word, analysis.affixes.suffixes)),
        stems=tuple(map(word, analysis.stems)),
        rivals=tuple(tuple(map(word, stems)) for stems in table.rivals(analysis)),
        rules=tuple(map(_in_notation, analysis.rules)),
        cost=round(table.cost(analysis), 1),
    )


def _in_notation(step: Step) -> Rule:
    assert isinstance(step, FoundRule | GivenRule)
    return written_rule(step) if isinstance(step, FoundRule) else step.rule
