"""One child of a simulation: its name, its saved record, and its rows in each tidy table."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np

from wugsmith.dsl.printer import print_grammar
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.simulation.responses import RESPONSES, Response
from wugsmith.experiments.simulation.watching import Item, Record, Study, watch
from wugsmith.learner.dunbar.learner import Learner, Row
from wugsmith.learner.dunbar.options import Basic
from wugsmith.learner.dunbar.writing import grammar_of
from wugsmith.tables.results import Value

Rows = Iterator[Sequence[Value]]

GROUPS = {"all": ("weak", "strong"), "weak": ("weak",), "strong": ("strong",), "unseen": ("unseen",)}


@dataclass(frozen=True)
class Run:
    learner: str
    options: Basic
    setting: str  # the learner and the options that vary, as plots name them
    name: str  # the same for the same data, options and probes, whatever else is in the grid


def fingerprint(study: Study) -> str:
    """All that a child's record depends on, besides its options."""
    pairs = [pair[:5] for pair in study.corpus.pairs], [pair[:5] for pair in study.unseen], list(study.weak.items())
    schedule = study.probes, study.checkpoints, study.every, study.at
    return _digest([version("wugsmith"), Grammar(study.corpus.declarations), pairs, schedule])


def name_of_run(learner: str, options: Basic, study_fingerprint: str) -> str:
    return f"{learner}-{_digest([study_fingerprint, vars(options) | {'seed': None}])}-seed-{options.seed}"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=print_grammar).encode()).hexdigest()[:12]


def raise_child(study: Study, options: Basic) -> bytes:
    """Train and probe one child. Its record and grammar come packed, as they are sent, kept and saved."""
    child = Learner(study.corpus, options)
    record = watch(child, study, study.schedule(child.epoch * options.epochs))
    fields = record._asdict() | {"counts": record.counts.ravel().tolist(), "grammar": print_grammar(grammar_of(child))}
    return gzip.compress(json.dumps(fields).encode(), compresslevel=6, mtime=0)


def is_whole(packed: bytes) -> bool:
    try:
        return bool(gzip.decompress(packed))
    except (OSError, EOFError, zlib.error):
        return False


def unpack(packed: bytes) -> tuple[Record, str]:
    """A child's record, and the text of its last grammar."""
    fields: dict[str, Any] = json.loads(gzip.decompress(packed))
    grammar = fields.pop("grammar")
    fields["items"] = [Item(*item) for item in fields["items"]]
    fields["beliefs"] = [[Row(*row) for row in rows] for rows in fields["beliefs"]]
    fields["counts"] = np.reshape(fields["counts"], (len(fields["trials"]), -1, len(Response)))
    return Record(**fields), grammar


def overregularisation(counts: Any) -> tuple[Any, Any]:
    """Correct answers and attempts, as Marcus et al. (1992) count them: a bare stem is no attempt."""
    correct = counts[..., Response.CORRECT]
    return correct, correct + counts[..., Response.REGULARISED] + counts[..., Response.DOUBLY_MARKED]


def _errors(record: Record) -> Rows:
    for group, kinds in GROUPS.items():
        types, tokens = record.shares(*kinds), record.shares(*kinds, tokens=True)
        for checkpoint, trials in enumerate(record.trials if types is not None else ()):
            for index, response in enumerate(RESPONSES):
                shares = (None if one is None else float(one[checkpoint, index]) for one in (types, tokens))
                yield trials, trials / record.epoch, group, response, *shares


def _curves(record: Record) -> Rows:
    return ((*row[:3], *row[4:]) for row in _errors(record) if row[3] == RESPONSES[Response.CORRECT])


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
