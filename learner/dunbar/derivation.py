"""One word's way through the learner's rules, with each grammoid chosen as it is met.

The engine matches and applies each rule, but the order is kept here: a trial is one word, and the next trial's grammar
depends on it, so there is no batch to run. `given.py` confines the rules to those that this order is right for.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

from wugsmith.learner.common.corpus import Word
from wugsmith.learner.dunbar.beliefs import Belief, Draw
from wugsmith.learner.dunbar.components import Component, Hypothesis, Morphology
from wugsmith.learner.dunbar.lexicon import MarkedLexeme, Marks
from wugsmith.learner.dunbar.phonology import Inflection
from wugsmith.learner.dunbar.signals import Step

Choose: TypeAlias = Callable[[Belief], bool]  # whether a belief is taken to hold on this occasion


def inflect(morphology: Morphology, lexeme: MarkedLexeme, choose: Choose) -> tuple[Inflection, list[Step[Hypothesis]]]:
    """Take a stem through the internal changes, and then the suffixes."""
    base, change_steps = derive(morphology.changes, lexeme.stem, lexeme.marks, choose)
    _, suffix_steps = derive(morphology.suffixes, base, lexeme.marks, choose)
    rule = attached(suffix_steps)
    return Inflection(base, rule.change.segments if rule else None), change_steps + suffix_steps


def inflect_often(
    morphology: Morphology, lexeme: MarkedLexeme, values: Mapping[Belief, float], draw: Draw, times: int
) -> Iterator[tuple[Inflection, int]]:
    """Inflect a stem so many times, with a draw for each choice. Gives each answer, and how many times running.

    Draws that repeat the latest choices need no new derivation.
    """
    choices: list[tuple[float, bool]] = []  # of the latest derivation: the strength of a belief, and whether it held
    drawn: list[float] = []  # not yet used, the next one last

    def choose(belief: Belief) -> bool:
        value = values[belief]
        holds = (drawn.pop() if drawn else draw()) < value
        choices.append((value, holds))
        return holds

    def repeats() -> bool:
        for value, held in choices:
            drawn.append(number := draw())
            if (number < value) != held:
                drawn.reverse()
                return False
        drawn.clear()
        return True

    while times > 0:
        choices.clear()
        inflection, _ = inflect(morphology, lexeme, choose)
        length = 1
        while length < times and repeats():
            length += 1
        times -= length
        yield inflection, length


def derive(component: Component, word: Word, marks: Marks, choose: Choose) -> tuple[Word, list[Step[Hypothesis]]]:
    """Take a word through one component. A suffix is not added to it: see `attached`."""
    steps: list[Step[Hypothesis]] = []
    waiting = component.matching(word)
    while rule := _first_to_apply(waiting, marks, choose, steps):
        if not component.suffixing:
            word = component.output(rule, word)
        if component.disjunctive:
            break
        waiting = [later for later in component.matching(word) if later.rank > rule.rank]
    return word, steps


def attached(suffix_steps: Sequence[Step[Hypothesis]]) -> Hypothesis | None:
    """The rule whose suffix attached, if one did. It ends the steps."""
    if not suffix_steps:
        return None
    rule, _, applied = suffix_steps[-1]
    return rule if applied else None


def _first_to_apply(
    rules: Sequence[Hypothesis], marks: Marks, choose: Choose, steps: list[Step[Hypothesis]]
) -> Hypothesis | None:
    """Try rules that match until one applies, and add a step for each that is taken to exist."""
    for rule in rules:
        if not choose(rule.exists):
            continue
        morpholexical = choose(rule.morpholexical)
        if morpholexical:
            inclusion = marks.inclusions.get(rule)
            applies = inclusion is not None and choose(inclusion)
        else:
            exception = marks.exceptions.get(rule)
            applies = exception is None or not choose(exception)
        steps.append((rule, morpholexical, applies))
        if applies:
            return rule
    return None
