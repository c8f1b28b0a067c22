"""A table solved, and its grammars made ready for the user."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import NamedTuple

from wugsmith.dsl.printer import Printer
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import ClassDeclaration, Comment, Grammar
from wugsmith.engine.wording import counted
from wugsmith.experiments.notes import Tell
from wugsmith.experiments.proofreading import check_readable
from wugsmith.experiments.provenance import Source, checksum, command_lines, source_flags
from wugsmith.experiments.solving.filling import filled_table
from wugsmith.experiments.solving.own_entries import changed_forms, check_derived, check_stems, with_other_entries
from wugsmith.experiments.solving.problems import compared_sounds, read_problem
from wugsmith.experiments.solving.summaries import additions, summary
from wugsmith.learner.common.corpus import Pair, Progress
from wugsmith.learner.solve.problem import Problem, Solution
from wugsmith.tables.paradigms.reader import WORD_LIST
from wugsmith.tables.results import Results


class Request(NamedTuple):
    """What the user asked for."""

    source: Source
    header: bool | None = None
    given: Grammar | None = None
    compare: Sequence[str] = ()
    alternatives: int = 0
    fill: bool = False


@dataclass(frozen=True)
class Answer:
    """One analysis of a table. That of a list of words has no cost, since there is no search among rivals."""

    grammar: Grammar
    summary: str = field(repr=False)
    cost: float | None
    _problem: Problem = field(repr=False)
    _solution: Solution | None = field(repr=False)

    def filled(self) -> Results:
        """The table with its gaps filled. Its column `filled` names them, and `undecided` any stems that disagree."""
        if self._solution is None:
            raise _no_gaps()
        return filled_table(self._problem, self.grammar, self._solution.rivals)

    def attested(self) -> Results:
        """The table as it was read, under the grammar's names for its lemmas and cells."""
        rows = [(row.lemma, *row.typed) for row in self._problem.paradigms]
        return Results(["lemma", *(cell or "form" for cell in self._problem.cells)], rows)


def answers(request: Request, progress: Progress, tell: Tell) -> list[Answer]:
    """The best first."""
    if not isinstance(request.alternatives, Integral):
        raise WugsmithError(f"the number of alternatives must be a whole number, not {request.alternatives!r}")
    if request.alternatives < 0:
        raise WugsmithError("the number of alternatives can't be below zero")
    problem = read_problem(request.source, request.header, request.given, tell)
    if problem.cells == WORD_LIST:
        return [_of_words(request, problem, tell)]
    if request.compare:
        hint = "Leave it out: the alternations show which sounds are related. Or give the forms in one column."
        raise WugsmithError("--compare is for a list of words, and this table has paradigms", hint=hint)
    return _of_paradigms(request, problem, progress, tell)


def _no_gaps() -> WugsmithError:
    return WugsmithError("a list of words has no gaps to fill", hint="Give paradigms, with a column a cell.")


def _of_words(request: Request, problem: Problem, tell: Tell) -> Answer:
    from wugsmith.learner.solve.allophony.analysis import solve_allophony

    if request.fill:
        raise _no_gaps()
    if request.alternatives:
        tell("A list of words has one analysis, so --alternatives makes no difference.")
    grammar, notes = solve_allophony(problem, compared_sounds(problem, request.compare))
    grammar = _finished(grammar, request, problem)
    for note in notes:
        tell(note)
    return Answer(grammar, summary(grammar, grammar), None, problem, None)


def _of_paradigms(request: Request, problem: Problem, progress: Progress, tell: Tell) -> list[Answer]:
    from wugsmith.learner.solve.writing.grammar import written

    solutions = _solutions(problem, progress, 1 + request.alternatives)
    best, *runners_up = solutions
    grammar, notes = written(problem, best, runners_up, rule_text=_printer(problem).rule)
    if problem.given:
        check_derived(problem, problem.given, grammar)
        notes = (*additions(grammar, problem.given), *changed_forms(problem, problem.given, grammar), *notes)
    grammars = [_finished(grammar, request, problem)]
    for rank, solution in enumerate(runners_up, 2):
        grammars.append(_finished(written(problem, solution).grammar, request, problem, rank))
    for note in notes:
        tell(note)
    if len(runners_up) < request.alternatives:
        tell(f"The search found {counted(len(runners_up), 'alternative')}, of the {request.alternatives} asked for.")
    return [
        Answer(grammar, summary(grammar, grammars[0]), solution.cost, problem, solution)
        for grammar, solution in zip(grammars, solutions, strict=True)
    ]


def _solutions(problem: Problem, progress: Progress, count: int) -> list[Solution]:
    """The user's other entries are evidence in the search, and no part of its solutions."""
    from wugsmith.learner.solve.search import search

    if problem.given is None:
        return search(problem, progress, count)
    check_stems(problem, problem.given)
    rows = len(problem.paradigms)
    found = search(with_other_entries(problem, problem.given), progress, count)
    return [replace(solution, stems=solution.stems[:rows], rivals=solution.rivals[:rows]) for solution in found]


def _printer(problem: Problem) -> Printer:
    """One that knows the table's segments and the user's classes."""
    classes = problem.given.every(ClassDeclaration) if problem.given else []
    return Printer(Grammar((*problem.declarations, *classes)))


def _finished(grammar: Grammar, request: Request, problem: Problem, rank: int = 1) -> Grammar:
    """Under its heading, and proofread. The best grammar has the rank 1."""
    first, *rest = grammar.statements
    grammar = Grammar((*map(Comment, _heading(request, problem, rank)), replace(first, gap=True), *rest))
    check_readable(grammar, _pairs(problem, grammar))
    return grammar


def _heading(request: Request, problem: Problem, rank: int) -> list[str]:
    """The data, and the command that would solve it again."""
    rows = [problem.cells, *((paradigm.lemma, paradigm.forms) for paradigm in problem.paradigms)]
    data = counted(len(problem.paradigms), "word" if problem.cells == WORD_LIST else "paradigm")
    flags = [
        *source_flags(request.source, problem.declarations).items(),
        ("--header", request.header),
        ("--from", request.given),
        *(("--compare", group) for group in request.compare),
        ("--alternatives", request.alternatives or None),
    ]
    found = f"Analysis {rank}, solved" if rank > 1 else "Solved"
    return [f"{found} from {data} (checksum {checksum(rows)}) by", *command_lines("solve", request.source.table, flags)]


def _pairs(problem: Problem, grammar: Grammar) -> list[Pair]:
    """Each form, with the stem that the grammar gives its lemma."""
    stems = {entry.lemma: entry.stem for entry in grammar.entries}
    return [
        Pair((), form, row.lemma, cell or None, place=row.place, typed_stem=stems[row.lemma])
        for row in problem.paradigms
        for cell, form in zip(problem.cells, row.forms, strict=True)
        if form and row.lemma in stems
    ]
