"""Learning and solving, which run in a process or worker of their own so that they can be stopped."""

import json
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from wugsmith.dsl.printer import print_grammar
from wugsmith.experiments.notes import Tell
from wugsmith.learner.common.corpus import Progress
from wugsmith.learners import learn, solutions
from wugsmith.tables.writer import table_text
from wugsmith.workbench.web.drafts import WORDS, Draft
from wugsmith.workbench.web.folder import Folder
from wugsmith.workbench.web.replies import reply

Send: TypeAlias = Callable[[str], None]
PROGRESS_STEP = 0.01  # the least share of the work that is news


@dataclass(frozen=True)
class Job:
    words: str
    learner: str = ""  # none, to solve
    compare: str = ""
    inventory: str = ""


@dataclass(frozen=True)
class Found:
    grammar: str
    words: str  # the table, in a shape that the grammar can be checked against


def run_job(folder: str, job: str, send: Send) -> None:
    """Sends any progress and notes, and then a reply with what was found."""
    opened, told = Folder(os.path.realpath(folder)), 0.0

    def progress(share: float) -> None:
        nonlocal told
        if share >= told + PROGRESS_STEP:
            told = share
            send(json.dumps({"progress": share}))

    def tell(note: str) -> None:
        send(json.dumps({"note": note}))

    send(reply(opened, lambda: _found(opened, Job(**json.loads(job)), progress, tell)))


def _found(folder: Folder, job: Job, progress: Progress, tell: Tell) -> Found:
    inventory = job.inventory or None
    with Draft(folder, words=job.words).reading():
        if job.learner:
            grammar = learn(WORDS, job.learner, inventory=inventory, progress=progress, tell=tell)
            return Found(print_grammar(grammar), job.words)
        [best] = solutions(WORDS, compare=job.compare or (), inventory=inventory, progress=progress, tell=tell)
        return Found(print_grammar(best.grammar), "".join(table_text([best.attested()], "csv")))


if __name__ == "__main__":
    run_job(sys.argv[1], sys.stdin.buffer.read().decode(), partial(print, flush=True))
