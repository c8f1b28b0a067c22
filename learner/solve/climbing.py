"""From several starts, climb by changing the underlying forms and relearning the rules."""

from collections.abc import Callable, Iterable
from math import inf

from wugsmith.learner.solve import moves
from wugsmith.learner.solve.analyses import Analysis, Table
from wugsmith.learner.solve.induction import Rules

_NEAR = 4.0  # a move that comes this close after quick learning has its new rules revised
_START_MARGIN = 20.0  # learning from a start is given up when it must end this far behind an earlier one
_DETOUR = 12.0  # with work to spare, the climb goes on from analyses that are this far behind the best
_LEAST_GAIN = 0.01


class Climb:
    """Past `enough` work no new climb begins, and past `most` the one in hand ends too."""

    def __init__(self, table: Table, enough: int, most: int, tell: Callable[[], None]) -> None:
        self.table, self.enough, self.most, self.tell = table, enough, most, tell
        self.costs: dict[Analysis, float] = {}
        self._tried: set[Analysis] = set()
        self._revised: set[Analysis] = set()  # these two have premises alone
        self._climbed: set[Analysis] = set()

    def ranked(self, starts: Iterable[Analysis]) -> list[Analysis]:
        """The best analysis found for each choice of underlying forms, cheapest first."""
        firsts = [self._noted(self.table.settled(start, limit=self._least + _START_MARGIN)) for start in starts]
        for number, first in enumerate(sorted(firsts, key=self.costs.__getitem__)):
            if number == 0 or self.table.work.done < self.enough:
                self._climb(first)
        while self.table.work.done < self.enough:
            near = (analysis for analysis in self._best() if self.costs[analysis] < self._least + _DETOUR)
            detour = next((analysis for analysis in near if analysis.premises not in self._climbed), None)
            if detour is None:
                break
            self._climb(detour)
        self._noted(self.table.settled(self._best()[0], trusted=()))
        return self._best()

    @property
    def _least(self) -> float:
        return min(self.costs.values(), default=inf)

    def _best(self) -> list[Analysis]:
        best: dict[Analysis, Analysis] = {}
        for analysis in sorted(self.costs, key=self.costs.__getitem__):
            best.setdefault(analysis.premises, analysis)
        return list(best.values())

    def _climb(self, analysis: Analysis) -> None:
        """Pass after pass over the moves, with every rule revised before each, until one gains nothing."""
        while analysis.premises not in self._climbed and self.table.work.done < self.most:
            self._climbed.add(analysis.premises)
            start = self._noted(self.table.settled(analysis, trusted=()))
            self._climbed.add(start.premises)
            analysis = self._after_a_pass(start)

    def _after_a_pass(self, best: Analysis) -> Analysis:
        made: set[moves.Move] = set()
        waiting = moves.moves(self.table, best)
        while waiting and self.table.work.done < self.most:
            move = waiting.pop(0)
            made.add(move)
            neighbour = moves.made(self.table, best, move)
            if neighbour == best or neighbour in self._tried:
                continue
            self._tried.add(neighbour)
            rival = self._settled(neighbour, self.costs[best] + _NEAR, best.rules)
            if self.costs[rival] < self.costs[best] - _LEAST_GAIN:
                best = rival
                waiting = [move for move in moves.moves(self.table, best) if move not in made]
        return best

    def _settled(self, analysis: Analysis, bar: float, trusted: Rules) -> Analysis:
        quick = self._noted(self.table.settled(analysis, limit=bar))
        if self.costs[quick] >= bar or quick.premises in self._revised or quick.premises in self._climbed:
            return quick
        self._revised.add(quick.premises)
        return self._noted(self.table.settled(quick, trusted))

    def _noted(self, analysis: Analysis) -> Analysis:
        self.costs[analysis] = self.table.cost(analysis)
        self.tell()
        return analysis
