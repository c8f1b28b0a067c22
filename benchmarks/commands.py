"""Every command and its API call, on 40, 4,000 and 40,000 verbs.

    python benchmarks/commands.py [WORD...]

With words, only the jobs whose names have one of them. The larger tables are the bundled verbs under made-up prefixes.
A command is timed as a whole process, and an API call alone, in a new process that has imported the package.
"""

import math
import random
import subprocess
import sys
import tempfile
from dataclasses import replace
from importlib.resources import files
from itertools import product
from pathlib import Path

from timing import WUGSMITH, header, measure, row

import wugsmith
from wugsmith.engine.grammar import Entry, Grammar, Include, Test

SIZES = (40, 4_000, 40_000)  # verbs
VERBS_A_PREFIX = 4_000
NEED_MANY_VERBS = ("wug --design", "replicate")  # jobs that the smallest size is too small for
MAY_EXIT_1 = ("diff", "check")
LEARN = 'learn(Path("verbs.tsv"), "{}", inventory="english", tell=id{})'
# The command and the call. `verbs.rules` is english-past's rules with a lexicon of the size in question.
JOBS = {
    "apply, 25 words a verb": (
        "apply verbs.rules -i words.txt",
        'apply("verbs.rules", Path("words.txt").read_text().split())',
    ),
    "apply, table": ("apply verbs.rules -i verbs.tsv --format tsv", 'apply("verbs.rules", Path("verbs.tsv"))'),
    "apply --trace, one word": ("apply verbs.rules spin --trace", 'trace("verbs.rules", "spin")'),
    "apply --paradigm": ("apply verbs.rules --paradigm", 'paradigms("verbs.rules")'),
    "fmt": ("fmt --check verbs.rules", 'write(load("verbs.rules"))'),
    "test": ("test verbs.rules --update", 'run_tests("verbs.rules")'),
    "check": ("check verbs.rules", 'check("verbs.rules")'),
    "check --order": ("check verbs.rules --order", 'orderings("verbs.rules")'),
    "diff": ("diff verbs.rules edited.rules", 'diff("verbs.rules", "edited.rules")'),
    "parse, one form": ("parse verbs.rules splˈʌŋ", 'parse("verbs.rules", "splˈʌŋ")'),
    "features": ("features ŋ", 'features("ŋ")'),
    "grammars": ("grammars", "bundled()"),
    **{
        f"learn, {name}": (
            f"learn verbs.tsv --inventory english --learner {name} -o {name}.rules --force{flag}",
            LEARN.format(name, option),
        )
        for name, flag, option in (
            ("compact", "", ""),
            ("albright-hayes", "", ""),
            ("dunbar-ml", " --epochs 5", ", epochs=5"),
        )
    },
    "islands": ("islands albright-hayes.rules", 'islands("albright-hayes.rules")'),
    "wug, one stem": ("wug verbs.rules splˈɪŋ", 'wug("verbs.rules", "splˈɪŋ")'),
    "wug, a stem for four verbs": ("wug verbs.rules -i wugs.txt", 'wug("verbs.rules", Path("wugs.txt"))'),
    "wug --design 8": ("wug verbs.rules --design 8", 'design("verbs.rules", 8, tell=id)'),
    "eval": ("eval verbs.rules verbs.tsv", 'evaluate("verbs.rules", Path("verbs.tsv"))'),
    "simulate, two children": (
        "simulate verbs.tsv --inventory english --seeds 2 --epochs 1 -o {fresh}",
        'simulate(Path("verbs.tsv"), inventory="english", seeds=2, epochs=1)',
    ),
    "free-rider": ("free-rider", "free_rider(tell=id)"),
    "replicate, one table": (
        "replicate --tables 3.2 --seeds 2 --data verbs.tsv",
        'replicate(["3.2"], seeds=2, data="verbs.tsv", tell=id)',
    ),
    "report": ("report verbs.rules -o report.html", 'report("verbs.rules")'),
    "export --to foma": ("export verbs.rules --to foma", 'foma("verbs.rules")'),
    "export --to latex": ("export verbs.rules --to latex", 'latex("verbs.rules")'),
}
CALL = "import time; from pathlib import Path; from wugsmith import *; t = time.time(); {}; print(time.time() - t)"


def prepare(folder: Path, size: int) -> None:
    rng = random.Random(size)
    heading, *verbs = (files("wugsmith.grammars") / "english-verbs.tsv").read_text(encoding="utf-8").splitlines()
    past = wugsmith.load("english-past")
    prefixes = ["", *(f"{onset} ə " for onset in "p b t d k g f v s m".split())]
    rows, entries = [], []
    for number, prefix in enumerate(prefixes[: math.ceil(size / VERBS_A_PREFIX)]):
        chosen = [verb.split("\t") for verb in verbs[: min(size, VERBS_A_PREFIX)]]
        lemmas = {lemma for lemma, *_ in chosen}
        rows += [
            "\t".join([f"{lemma}{number}", prefix + stem, prefix + form, *rest]) for lemma, stem, form, *rest in chosen
        ]
        start = prefix.replace(" ", "")
        for entry in (entry for entry in past.entries if entry.lemma in lemmas):
            listed = tuple(given._replace(form=start + given.form.replace(" ", "")) for given in entry.listed)
            entries.append(
                replace(entry, lemma=f"{entry.lemma}{number}", stem=start + entry.stem.replace(" ", ""), listed=listed)
            )
    rules = [line for line in past.statements if not isinstance(line, Entry | Include | Test)]
    text = wugsmith.write(Grammar((*rules, *entries)))
    syllables = list(map("".join, product("pbtdkgfsmnl", "ˈ", "iɪɛæʌu", "ptkdzmnŋl")))
    novel = [
        rng.choice(["", "ə", "ɹi", "dɪ", "ʌn", "mɪs"]) + rng.choice(["", "s"]) + rng.choice(syllables)
        for _ in range(25 * size)
    ]
    written = {
        "verbs.tsv": "\n".join([heading, *rows]),
        "verbs.rules": text.rstrip("\n"),
        "edited.rules": text.replace("∅ -> ə", "∅ -> ɪ"),
        "words.txt": "\n".join(novel),
        "wugs.txt": "\n".join(novel[: size // 4]),
    }
    for name, content in written.items():
        (folder / name).write_text(content + "\n", encoding="utf-8")


def main() -> None:
    wanted = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(tempfile.mkdtemp(dir=scratch)) for _ in SIZES]
        for folder, size in zip(folders, SIZES, strict=True):
            prepare(folder, size)
        header(
            "Job", *(f"{size:,} verbs: command, call (s)" for size in SIZES), "Growth", "MB at 4,000", "MB at 40,000"
        )
        for name in JOBS:
            if not wanted or any(word in name for word in wanted):
                time_job(name, folders)


def time_job(name: str, folders: list[Path]) -> None:
    command, call = JOBS[name]
    exits = (0, 1) if name.startswith(MAY_EXIT_1) else (0,)
    costs, cells = [], []
    for folder, size in zip(folders, SIZES, strict=True):
        if name.startswith(NEED_MANY_VERBS) and size == min(SIZES):
            cells.append("")
            continue
        arguments = command.format(fresh=tempfile.mkdtemp(dir=folder)).split()
        cost = measure([WUGSMITH, *arguments], folder, exits=exits)
        printed = subprocess.check_output([sys.executable, "-c", CALL.format(call)], cwd=folder, text=True)
        costs.append(cost)
        cells.append(f"{cost.seconds:.2f}, {float(printed.split()[-1]):.2f}")
    *_, medium, large = costs
    row(name, *cells, f"{large.seconds / medium.seconds:.1f}", round(medium.megabytes), round(large.megabytes))


if __name__ == "__main__":
    main()
