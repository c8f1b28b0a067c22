"""One child of a simulation: its name, its training and its saved record."""

import gzip
import hashlib
import json
import zlib
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np

from wugsmith.dsl.printer import print_grammar
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.corpus import content_of
from wugsmith.experiments.simulation.responses import Response
from wugsmith.experiments.simulation.watching import Item, Record, Study, watch
from wugsmith.learner.dunbar.learner import Learner, Row
from wugsmith.learner.dunbar.options import Basic
from wugsmith.learner.dunbar.writing import grammar_of


@dataclass(frozen=True)
class Run:
    learner: str
    options: Basic
    setting: str  # the learner and the options that vary, as plots name them
    name: str  # the same for the same data, options and probes, whatever else is in the grid


def fingerprint(study: Study) -> str:
    """All that a child's record depends on, besides its options."""
    pairs = list(map(content_of, study.corpus.pairs)), list(map(content_of, study.unseen)), list(study.weak.items())
    schedule = study.probes, study.checkpoints, study.every, study.at
    return _digest([version("wugsmith"), Grammar(study.corpus.declarations), pairs, schedule])


def name_of_run(learner: str, options: Basic, study_fingerprint: str) -> str:
    return f"{learner}-{_digest([study_fingerprint, vars(options) | {'seed': None}])}-seed-{options.seed}"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=print_grammar).encode()).hexdigest()[:12]


def train_child(study: Study, options: Basic) -> bytes:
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
