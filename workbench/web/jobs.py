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
from wugsmith.learners import learn, solve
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


def run_job(folder: str, job: str, send: Send) -> None:
    """Sends any progress and notes, and then a reply with the grammar's text."""
    opened, told = Folder(os.path.realpath(folder)), 0.0

    def progress(share: float) -> None:
        nonlocal told
        if share >= told + PROGRESS_STEP:
            told = share
            send(json.dumps({"progress": share}))

    def tell(note: str) -> None:
        send(json.dumps({"note": note}))

    send(reply(opened, lambda: _grammar(opened, Job(**json.loads(job)), progress, tell)))


def _grammar(folder: Folder, job: Job, progress: Progress, tell: Tell) -> str:
    inventory = job.inventory or None
    with Draft(folder, words=job.words).reading():
        if job.learner:
            found = learn(WORDS, job.learner, inventory=inventory, progress=progress, tell=tell)
        else:
            found = solve(WORDS, compare=job.compare or (), inventory=inventory, progress=progress, tell=tell)
    return print_grammar(found)


if __name__ == "__main__":
    run_job(sys.argv[1], sys.stdin.buffer.read().decode(), partial(print, flush=True))
