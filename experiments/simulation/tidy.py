"""A child's record as rows of the tidy tables."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from wugsmith.experiments.simulation.responses import RESPONSES, Response
from wugsmith.experiments.simulation.watching import Item, Record
from wugsmith.learner.dunbar.learner import Row
from wugsmith.tables.results import Value

Rows = Iterator[Sequence[Value]]

GROUPS = {"all": ("weak", "strong"), "weak": ("weak",), "strong": ("strong",), "unseen": ("unseen",)}


def overregularisation(counts: Any) -> tuple[Any, Any]:
    """Correct answers and attempts, as Marcus et al. (1992) count them: a bare stem is no attempt."""
    correct = counts[..., Response.CORRECT]
    return correct, correct + counts[..., Response.REGULARISED] + counts[..., Response.DOUBLY_MARKED]


def _errors(record: Record) -> Rows:
    for group, kinds in GROUPS.items():
        types, tokens = record.shares(*kinds), record.shares(*kinds, tokens=True)
        if types is None:
            continue
        for checkpoint, trials in enumerate(record.trials):
            for response in Response:
                of_types = float(types[checkpoint, response])
                of_tokens = None if tokens is None else float(tokens[checkpoint, response])
                yield trials, trials / record.epoch, group, RESPONSES[response], of_types, of_tokens


def _curves(record: Record) -> Rows:
    for trials, epochs, group, response, of_types, of_tokens in _errors(record):
        if response == RESPONSES[Response.CORRECT]:
            yield trials, epochs, group, of_types, of_tokens


def _usage(record: Record) -> Rows:
    for trials, counts, mistakes in zip(record.trials, record.counts, record.mistakes, strict=True):
        correct, attempts = (column.tolist() for column in overregularisation(counts))
        for row, (item, answers) in enumerate(zip(record.items, counts.tolist(), strict=True)):
            yield trials, *item, *answers, correct[row] / attempts[row] if attempts[row] else None, mistakes[row]


def _beliefs(record: Record) -> Rows:
    return ((trials, *row) for trials, rows in zip(record.trials, record.beliefs, strict=True) for row in rows)


def _children(record: Record) -> Rows:
    """Each strong word over the whole of learning, as a child's corpus would show it."""
    correct, attempts = (column.tolist() for column in overregularisation(record.counts.sum(axis=0)))
    for row, item in enumerate(record.items):
        if item.kind == "strong":
            yield item.lemma, item.cell, item.form, item.frequency, item.pattern, correct[row], attempts[row]


TABLES: dict[str, tuple[tuple[str, ...], Callable[[Record], Rows]]] = {
    "curves": (("trials", "epochs_done", "words", "accuracy", "token_accuracy"), _curves),
    "errors": (("trials", "epochs_done", "words", "response", "share", "token_share"), _errors),
    "usage": (("trials", *Item._fields, *RESPONSES, "usage", "mistake"), _usage),
    "beliefs": (("trials", *Row._fields), _beliefs),
    "children": (("lemma", "cell", "form", "frequency", "class", "correct", "attempts"), _children),
}
