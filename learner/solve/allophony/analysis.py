"""A list of words as phonemic stems and rules of allophony, with a report on the sounds that were compared."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from textwrap import wrap

from wugsmith.engine.analysis.case_runs import RecordedRun
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Comment, Grammar
from wugsmith.learner.common.corpus import Learned
from wugsmith.learner.common.examples import write_examples
from wugsmith.learner.solve.allophony import report
from wugsmith.learner.solve.allophony.families import pairs_of
from wugsmith.learner.solve.allophony.phonemes import Account, phonemic
from wugsmith.learner.solve.allophony.proposals import proposed
from wugsmith.learner.solve.allophony.sounds import SoundPair, WordList, compared_group
from wugsmith.learner.solve.allophony.verdicts import judged
from wugsmith.learner.solve.problem import Problem, Solution
from wugsmith.learner.solve.writing.directions import with_directions
from wugsmith.learner.solve.writing.draft import Draft, drafted
from wugsmith.learner.solve.writing.exceptions import exceptions_in, notes_on, with_exceptions
from wugsmith.learner.solve.writing.forms import Form, cases_of, forms_of
from wugsmith.learner.solve.writing.layout import WIDTH, laid_out
from wugsmith.learner.solve.writing.naming import with_names
from wugsmith.learner.solve.writing.phonemes import without_idle_phonemes
from wugsmith.learner.solve.writing.spelling import spelling_of

_EXAMPLES = 3  # words beside a rule


def solve_allophony(problem: Problem, compared: Sequence[Sequence[str]]) -> Learned:
    """`compared` has groups of sounds as they were typed. With none, the likely pairs are sought."""
    forms = forms_of(problem)
    words = WordList(Engine(Grammar(problem.declarations)), [one.word for one in forms], [one.text for one in forms])
    if compared:
        analysis = judged(words, _pairs(words, compared))
        notes = report.comparisons(words, analysis)
    else:
        analysis = proposed(words)
        notes = report.proposals(words, analysis)
    solution = _solution(problem, words, analysis.account)
    draft = with_names(drafted(problem, solution, spelling_of(problem)), forms)
    draft = without_idle_phonemes(with_directions(draft, forms), forms)
    exceptions = exceptions_in(draft, forms)
    draft = with_exceptions(draft, exceptions)
    first, *rest = laid_out(_with_examples(draft, forms)).statements
    grammar = Grammar((*_comments(notes), replace(first, gap=True), *rest))
    return Learned(grammar, (*notes, *report.rules_found(draft.found), *notes_on(draft, exceptions)))


def _pairs(words: WordList, compared: Sequence[Sequence[str]]) -> list[SoundPair]:
    """Each once, whichever way round it was typed."""
    pairs: dict[frozenset[object], SoundPair] = {}
    for typed in compared:
        for pair in pairs_of(words, compared_group(words, typed)):
            pairs.setdefault(frozenset(pair), pair)
    return list(pairs.values())


def _solution(problem: Problem, words: WordList, whole: Account | None) -> Solution:
    """The user's own rules come first, so that a found rule which repeats one is left nothing to do."""
    own = tuple(rule for rule in (problem.given or Grammar()).rules if not rule.affix)
    surface = [paradigm.forms[0] or () for paradigm in problem.paradigms]
    return Solution(
        phonemes=whole.induced.phonemes if whole else (),
        prefixes=((),),
        suffixes=((),),
        stems=tuple(phonemic(words, whole.phonemes if whole else (), surface)),
        rivals=((),) * len(surface),
        rules=own + (whole.induced.rules if whole else ()),
        cost=whole.cost if whole else 0.0,
    )


def _with_examples(draft: Draft, forms: Sequence[Form]) -> Draft:
    engine = Engine(laid_out(draft))
    run = RecordedRun(engine, cases_of(draft, forms))
    events = run.record.events
    for rule in draft.found:
        readings = events.reading[events.changed & (events.position == engine.grammar.position(rule))]
        texts = dict.fromkeys(forms[case].text for case in run.record.readings.word[readings].tolist())
        draft = draft.with_rule(rule, replace(rule, comment=write_examples(list(texts), (), _EXAMPLES)))
    return draft


def _comments(notes: Sequence[str]) -> Iterator[Comment]:
    """A paragraph for each note."""
    hanging = 2 * report.INDENT
    for note in notes:
        wrapped = (wrap(line, WIDTH, subsequent_indent=hanging, break_on_hyphens=False) for line in note.splitlines())
        for number, text in enumerate(text for texts in wrapped for text in texts):
            yield Comment(text, gap=number == 0)
