"""The search for the cheapest analysis: from several starts, climb by changing the underlying forms and relearning."""

import os

from wugsmith.learner.common.corpus import Progress
from wugsmith.learner.solve import moves
from wugsmith.learner.solve.analyses import Analysis, Table
from wugsmith.learner.solve.induction import Inducer
from wugsmith.learner.solve.notation import written_rule
from wugsmith.learner.solve.problem import Problem, Solution
from wugsmith.learner.solve.rules import FoundRule
from wugsmith.learner.solve.sounds import Sounds
from wugsmith.learner.solve.tape import Work

DEBUG=os.environ.get('DEBUG')
ENOUGH = 80_000_000
BUDGET = 900_000_000  # of work: about ... on one core
_NEAR = 4.0  # a move that comes this close to the best after quick learning is given the thorough kind


def search(problem: Problem, progress: Progress | None = None, count: int = 1) -> list[Solution]:
    """The best solution found, and up to `count` - 1 runners-up."""
    forms = [form for paradigm in problem.paradigms for form in paradigm.forms if form]
    sounds = Sounds(problem.declarations, forms)
    rows = [tuple(sounds.form(form) if form else None for form in paradigm.forms) for paradigm in problem.paradigms]
    table = Table(Inducer(sounds), rows, range(len(rows)), Work())
    found = _climbed(table, progress)
    return [_solution(table, analysis) for analysis in found[:count]]


def _climbed(table: Table, progress: Progress | None) -> list[Analysis]:
    costs: dict[Analysis, float] = {}
    tried: set[Analysis] = set()

    def note(analysis: Analysis) -> Analysis:
        costs[analysis] = table.cost(analysis)
        if progress:
            progress(min(table.work.done / BUDGET, 1))
        return analysis

    def settled(analysis: Analysis, bar: float, trusted=()) -> Analysis:
        quick = note(table.settled(analysis, limit=bar + _NEAR))
        if costs[quick] < bar + _NEAR and quick[:2] not in revised:
            revised.add(quick[:2])
            return note(table.settled(quick, trusted))
        return quick

    revised = set()
    firsts = []
    for start in moves.starts(table):
        firsts.append(note(table.settled(start, limit=min(costs.values(), default=1e9) + 20)))
    firsts = sorted(dict.fromkeys(firsts), key=costs.__getitem__)
    if DEBUG: print([costs[f] for f in firsts], table.work.done//10**6)
    for number, best in enumerate(firsts):
        if number and table.work.done > ENOUGH:
            break
        best = settled(best, costs[best])
        if best in tried: continue
        failed = set()
        improved = False
        while table.work.done < BUDGET:
            tried.add(best)
            for move in moves.moves(table, best):
                if move in failed or table.work.done > BUDGET: continue
                failed.add(move)
                neighbour = moves.made(table, best, move)
                if neighbour in tried:
                    continue
                tried.add(neighbour)
                rival = settled(neighbour, costs[best], best.rules)
                if costs[rival] < costs[best] - 0.01:
                    if DEBUG: print(number, costs[best], '->', costs[rival], move, table.work.done//10**6)
                    best, improved = rival, True
                    break
            else:
                if not improved: break
                best = note(table.settled(best, ()))
                failed, improved = set(), False
    return sorted(costs, key=costs.__getitem__)


def _solution(table: Table, analysis: Analysis) -> Solution:
    word = table.sounds.word
    rivals = [
        tuple(word(rival) for rival, price in prices.items() if rival != stem and not price.error)
        for stem, prices in zip(analysis.stems, table.stem_prices(analysis), strict=True)
    ]
    return Solution(
        phonemes=table.sounds.phonemes,
        prefixes=tuple(map(word, analysis.affixes.prefixes)),
        suffixes=tuple(map(word, analysis.affixes.suffixes)),
        stems=tuple(map(word, analysis.stems)),
        rivals=tuple(rivals),
        rules=tuple(written_rule(rule) for rule in analysis.rules if isinstance(rule, FoundRule)),
        cost=round(table.cost(analysis), 1),
    )
