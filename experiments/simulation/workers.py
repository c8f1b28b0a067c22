"""Run many independent jobs, on this machine's cores or on a dask cluster."""

import gc
import os
import re
import signal
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from functools import partial
from itertools import islice
from threading import Thread
from time import monotonic, sleep
from typing import Any, TypeAlias

from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.collector import seldom_collected
from wugsmith.tables.optional_libraries import require
from wugsmith.tables.tidy_exit import tidy_exit

Job: TypeAlias = Callable[[], Any]
Pool: TypeAlias = Callable[[Iterable[Job]], Iterator[tuple[int, Any]]]

LARGE_JOB_SECONDS = 1  # after a longer job, garbage is collected
PATIENCE = 5  # seconds to wait for a scheduler
WATCH_SECONDS = 0.5  # how often a worker looks whether its parent is still there


def check_count(name: str, value: object, least: int = 1) -> None:
    if not isinstance(value, int) or value < least:
        raise WugsmithError(f"{name} must be a whole number, {least} or more, not {value!r}")


@contextmanager
def workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[Pool]:
    """A function that runs jobs, at most `jobs` at a time, and yields each one's position and result as it ends."""
    if jobs is not None:
        check_count("jobs", jobs)
    if scheduler is None:
        with tidy_exit():
            yield partial(_on_cores, jobs)
    else:
        with tidy_exit(), _connect(scheduler) as client:
            if not client.nthreads():
                hint = f"Start some with `dask worker {scheduler}`, where wugsmith is installed."
                raise WugsmithError(f"the scheduler at {scheduler} has no workers", hint=hint)
            yield partial(_on_cluster, client, jobs)


@seldom_collected()
def _numbered(position: int, job: Job) -> tuple[int, Any]:
    start, result = monotonic(), job()
    if monotonic() - start > LARGE_JOB_SECONDS:
        gc.collect()  # a large learner is full of cycles, and a long sweep would pile them up
    return position, result


def _start_worker(parent: int) -> None:
    """The parent answers Ctrl-C for its workers, and none outlives it, however it ends."""

    def watch() -> None:
        while os.getppid() == parent:
            sleep(WATCH_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


def _on_cores(jobs: int | None, work: Iterable[Job]) -> Iterator[tuple[int, Any]]:
    from joblib import Parallel, cpu_count, delayed

    start = {"initializer": _start_worker, "initargs": (os.getpid(),)}
    cores = min(jobs or cpu_count(), cpu_count())
    parallel = Parallel(cores, backend="loky", return_as="generator_unordered", batch_size=1, **start)
    warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning, "joblib")  # that a stop cancels them is no news
    try:
        yield from parallel(delayed(_numbered)(*numbered) for numbered in enumerate(work))
    except BrokenExecutor:
        hint = "It may have run out of memory: try fewer --jobs."
        raise WugsmithError("a worker process was killed", hint=hint) from None


def _connect(address: str) -> Any:
    hint = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
    if not re.fullmatch(r"(\w+://)?[^/\s]+:\d+/?", address):
        raise WugsmithError(f"a scheduler's address is a host and a port, not {address!r}", hint=hint)
    try:
        return require("distributed", "cluster").Client(address.rstrip("/"), timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError, OverflowError):
        raise WugsmithError(f"can't reach a dask scheduler at {address}", hint=hint) from None


def _on_cluster(client: Any, jobs: int | None, work: Iterable[Job]) -> Iterator[tuple[int, Any]]:
    """Not through joblib, which would keep the work here if the cluster had one thread. Each job carries the data, so
    only enough are sent to keep the workers busy."""
    distributed = require("distributed", "cluster")
    futures = (client.submit(_numbered, *numbered, pure=False) for numbered in enumerate(work))
    try:
        running = distributed.as_completed(loop=client.loop)
        running.update(list(islice(futures, jobs or 2 * sum(client.nthreads().values()))))
        for future in running:
            yield future.result()
            running.update(list(islice(futures, 1)))
    except (CancelledError, OSError, RuntimeError, ImportError, distributed.KilledWorker) as error:
        hint = "Check that it is up, and that every worker has this version of wugsmith."
        raise WugsmithError(f"the cluster failed: {error}", hint=hint) from None
