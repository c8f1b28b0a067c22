"""Time a whole process and take its peak memory."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from os import devnull
from pathlib import Path
from statistics import median
from typing import NamedTuple

WUGSMITH = str(Path(sys.executable).with_name("wugsmith"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(
    command: Sequence[str | Path],
    cwd: Path | None = None,
    stdin: Path | None = None,
    stdout: Path | None = None,
    runs: int = 1,
    exits: Sequence[int] = (0,),
) -> Cost:
    """The median of `runs`. GNU time gives the memory: a child of this process would count this process's own."""
    costs = []
    for _ in range(runs):
        with ExitStack() as files:
            peak = files.enter_context(tempfile.NamedTemporaryFile("r"))
            start = time.perf_counter()
            done = subprocess.run(
                ["time", "--format=%M", f"--output={peak.name}", *command],
                cwd=cwd,
                stdin=files.enter_context(open(stdin or devnull, "rb")),
                stdout=files.enter_context(open(stdout or devnull, "wb")),
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
            )
            seconds = time.perf_counter() - start
            if done.returncode not in exits:
                sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
            costs.append(Cost(seconds, int(peak.read().split()[-1]) / 1024))
    return Cost(median(cost.seconds for cost in costs), median(cost.megabytes for cost in costs))


def row(*cells: object) -> None:
    """Print one row of a Markdown table."""
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def header(*names: str) -> None:
    row(*names)
    row(*["---"] * len(names))
