"""The search for the cheapest analysis: from several starts, climb by changing the underlying forms and relearning."""

from wugsmith.learner.common.corpus import Progress
from wugsmith.learner.solve import moves
from wugsmith.learner.solve.analyses import Analysis, Table
from wugsmith.learner.solve.induction import Inducer
from wugsmith.learner.solve.notation import written_rule
from wugsmith.learner.solve.problem import Problem, Solution
from wugsmith.learner.solve.rules import FoundRule
from wugsmith.learner.solve.sounds import Sounds
from wugsmith.learner.solve.tape import Work

BUDGET = 300_000_000  # of work: about ... on one core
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

    firsts = sorted(dict.fromkeys(note(table.settled(start)) for start in moves.starts(table)), key=costs.__getitem__)
    for first in firsts[:2]:
        best = note(table.settled(first, thorough=True))
        improved = best not in tried
        while improved and table.work.done < BUDGET:
            improved = False
            tried.add(best)
            for neighbour in moves.neighbours(table, best):
                premises = neighbour._replace(rules=())
                if premises in tried or neighbour == best or table.work.done > BUDGET:
                    continue
                tried.add(premises)
                rival = note(table.settled(neighbour))
                if costs[rival] < costs[best] + _NEAR and rival[:2] != best[:2]:
                    rival = note(table.settled(rival, thorough=True))
                if costs[rival] < costs[best] - 0.01:
                    best, improved = rival, rival not in tried
                    break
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
