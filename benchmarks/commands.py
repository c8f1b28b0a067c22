"""Every command and its API call, at three sizes: a job's largest input, a tenth of it and a hundredth.

    python benchmarks/commands.py [--seed N] [--scale X] [--runs N] [WORD...]

With words, only the jobs whose names have one of them. A cell has the seconds of the command, as a whole process, and
then of the call alone, in a new process that has imported the package. The two take turns, and each figure is a
median, or a single run if the command takes over 5 s. Growth is the call's time on the largest input over its time on
a tenth, so 10 is linear. MB is the command's largest process. The servers are in `editor.py` and `workbench.py`.
"""

import argparse
import shlex
import shutil
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

from command_inputs import Input
from command_jobs import JOBS, Job
from timing import WUGSMITH, header, measure, row

DIVISORS = (100, 10, 1)  # of a job's largest size
LONG_SECONDS = 5  # a command that takes longer is run once
CALL = """\
import time
from pathlib import Path
from wugsmith import *
def words(): return Path("words.txt").read_text("utf-8").splitlines()
start = time.perf_counter()
{}
print(time.perf_counter() - start)
"""


class Times(NamedTuple):
    command: float
    call: float
    megabytes: float


def empty(folder: Path) -> None:
    """Or a simulation would find its runs already finished."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()


def run_both(job: Job, folder: Path) -> Times:
    """Time the command and then the call."""
    words, printed = folder / "words.txt", folder / "printed"
    typed = shlex.join(words.read_text("utf-8").splitlines()) if "WORDS" in job.command else ""
    arguments = shlex.split(job.command.replace("WORDS", typed))
    empty(folder / "out")
    cost = measure([WUGSMITH, *arguments], folder, stdin=words if "-" in arguments else None, exits=job.exits)
    empty(folder / "out")
    measure([sys.executable, "-c", CALL.format(job.call)], folder, stdout=printed)
    return Times(cost.seconds, float(printed.read_text("utf-8").split()[-1]), cost.megabytes)


def medians(job: Job, folder: Path, runs: int) -> Times:
    times = [run_both(job, folder)]
    if times[0].command <= LONG_SECONDS:
        times += [run_both(job, folder) for _ in range(runs - 1)]
    return Times(*map(median, zip(*times, strict=True)))


def time_job(job: Job, folder_of: Callable[[Input, int], Path], scale: float, runs: int) -> None:
    largest = round(job.size * scale)
    sizes = [max(1, largest // divisor) for divisor in DIVISORS] if largest else [0]
    times = [medians(job, folder_of(job.input, size), runs) for size in sizes]
    cells = [f"{one.command:.2f} / {one.call:.2f}" for one in times]
    if largest:
        growth = f"{times[-1].call / times[-2].call:.1f}"
        row(job.name, f"{largest:,} {job.input.unit}", *cells, growth, round(times[-1].megabytes))
    else:
        row(job.name, "", "", "", *cells, "", round(times[-1].megabytes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--seed", type=int, default=0, help="another seed gives other inputs")
    parser.add_argument("--scale", type=float, default=1, help="multiply every size by this")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    start, failures = time.perf_counter(), []
    with TemporaryDirectory() as scratch:

        @cache
        def folder_of(kind: Input, size: int) -> Path:
            folder = Path(mkdtemp(dir=scratch))
            kind.write(folder, Random(f"{options.seed} {size}"), size)
            return folder

        header("Job", "Largest input", "A hundredth", "A tenth", "Largest", "Growth", "MB")
        for job in JOBS:
            if not options.words or any(word in job.name for word in options.words):
                try:
                    time_job(job, folder_of, options.scale, options.runs)
                except SystemExit as failure:  # the other jobs are still worth timing
                    row(job.name, "FAILED")
                    failures.append(str(failure))
    print(f"\nSeed {options.seed}; {time.perf_counter() - start:.0f} s in all.")
    sys.exit("\n".join(failures) or 0)


if __name__ == "__main__":
    main()
