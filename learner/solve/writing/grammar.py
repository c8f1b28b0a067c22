"""The file for a solution: an ordinary grammar, confirmed by the engine, with its reasons in comments."""

from collections.abc import Sequence
from dataclasses import replace

from wugsmith.engine.derivation import Engine
from wugsmith.learner.common.corpus import Learned
from wugsmith.learner.solve.problem import Problem, Solution
from wugsmith.learner.solve.writing.directions import with_directions
from wugsmith.learner.solve.writing.draft import drafted
from wugsmith.learner.solve.writing.exceptions import exceptions_in, notes_on, with_exceptions
from wugsmith.learner.solve.writing.forms import forms_of
from wugsmith.learner.solve.writing.layout import laid_out
from wugsmith.learner.solve.writing.naming import with_names
from wugsmith.learner.solve.writing.phonemes import without_idle_phonemes
from wugsmith.learner.solve.writing.reasons import explained
from wugsmith.learner.solve.writing.runners_up import RuleText, runners_up_told
from wugsmith.learner.solve.writing.spelling import spelling_of


def written(
    problem: Problem, solution: Solution, runners_up: Sequence[Solution] = (), rule_text: RuleText | None = None
) -> Learned:
    """Without `rule_text`, the rules of a runner-up go by their names."""
    forms = forms_of(problem)
    draft = with_names(drafted(problem, solution, spelling_of(problem)), forms)
    draft = without_idle_phonemes(with_directions(draft, forms), forms)
    exceptions = exceptions_in(draft, forms)
    draft = with_exceptions(draft, exceptions)
    notes = notes_on(draft, exceptions)
    engine = Engine.of(laid_out(draft))
    right = [form for form in forms if form not in exceptions.underived]
    draft, explanations = explained(engine, draft, right, solution.rivals)
    ending = runners_up_told(draft.spell, problem, forms, [solution, *runners_up], rule_text)
    return Learned(laid_out(draft, replace(explanations, ending=ending)), tuple(notes))
