"""A word's derivation, whose rules link to their lines."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from wugsmith.dsl.export.boxes import FEW_RULES
from wugsmith.dsl.export.derivations import MOST_RULES, derivation_lines, with_stages
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.trace import Derivation, Status, Step
from wugsmith.tables.html_templates import macro
from wugsmith.workbench.views.mentions import Word
from wugsmith.workbench.views.subject import Subject
from wugsmith.workbench.views.usage import records


def derivation(subject: Subject, word: str) -> str:
    """`word` is a key that a view gave out."""
    try:
        [(_, table)] = derivations(subject, [Word.of_key(word)])
    except WugsmithError as error:
        return str(macro("workbench.views/parts.html", "problem")(error))
    return table


def derivations(subject: Subject, words: Sequence[Word]) -> Iterator[tuple[Word, str]]:
    """A short grammar's list every rule, a longer one's those that match, and the longest only those that apply."""
    size = len(subject.grammar.schedule)
    link = macro("workbench.views/parts.html", "rule_link")
    label = cache(lambda position: link(subject.rule_names.at(position)))
    for batch, record in records(subject.engine, words, explained=range(size) if size <= MOST_RULES else ()):
        readings: list[list[Derivation]] = [[] for _ in batch]
        for reading in record.derivations(unmatched=size <= FEW_RULES, structure=True):
            readings[reading.word].append(reading)
        for word, own in zip(batch, readings, strict=True):
            yield word, _table(subject.grammar, own, label, subject.word_list.slips.get(word))


def _table(
    grammar: Grammar, readings: Sequence[Derivation], label: Callable[[int], str], slip: WugsmithError | None
) -> str:
    """A column for each of a word's entries, or for each word of a phrase."""
    is_long = len(grammar.schedule) > MOST_RULES
    steps = (step for reading in readings for step in reading.steps if not is_long or _matters(step))
    labels = {step.position: label(step.position) for step in steps}
    lines = with_stages(derivation_lines(readings, labels, schedule=grammar.schedule), grammar, readings)
    return str(macro("workbench.views/derivation.html", "opened")([] if slip else lines, slip or readings[0].fault))


def _matters(step: Step) -> bool:
    """In a disjunctive block even a vacuous rule does: it stops the others."""
    return step.changed or (step.status is Status.VACUOUS and step.block.disjunctive)
