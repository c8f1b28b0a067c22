"""`wug` beside a one-word `apply` of the same grammar, whole process, by medians: python benchmarks/wug_speed.py"""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from timing import WUGSMITH, header, measure, row

import wugsmith
from wugsmith.engine.derivation import Engine
from wugsmith.learner.scoring.stimuli import novel_stems

GRAMMAR, STEM = "english-past", "splˈɪŋ"
MANY = 1000  # stems
RUNS = 7


def in_turn(commands):
    """The median time of each command, and its peak memory. They take turns, so that any noise falls on all alike."""
    rounds = [[measure(command) for command in commands] for _ in range(RUNS)]
    return [[median(values) for values in zip(*costs, strict=True)] for costs in zip(*rounds, strict=True)]


def timings(stems_file):
    engine = Engine(wugsmith.load(GRAMMAR))
    stems_file.write_text(
        "".join(f"{engine.join(stem)}\n" for stem in novel_stems(engine, None, MANY, seed=0)), "utf-8"
    )
    header("Scorer", "`apply`, s", "1 stem, s", "Times `apply`", f"{MANY:,} stems, s", "Times `apply`", "MB")
    for name, flags in (("cues, the default", []), *((name, ["--scorer", name]) for name in ("analogy", "nsfc"))):
        wug = [WUGSMITH, "wug", GRAMMAR, *flags]
        commands = [WUGSMITH, "apply", GRAMMAR, STEM], [*wug, STEM], [*wug, "-i", stems_file]
        (apply, _), (one, _), (many, megabytes) = in_turn(commands)
        row(name, apply, one, one / apply, many, many / apply, round(megabytes))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        timings(Path(folder, "stems.txt"))
