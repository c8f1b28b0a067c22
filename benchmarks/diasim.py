"""Latin to French: Marr and Mortensen's DiaCLEF cascade, against their DiaSim. Whole processes, forms compared.

    python benchmarks/diasim.py FOLDER [DIASIM]

FOLDER has `french.rules`, the cascade in our notation, with its feature table, and `words.tsv`, with the columns
`stem`, one for each stage, and `form`. DIASIM is a checkout of github.com/clmarr/DiaSim, with its classes in `bin`.
With it, the two are timed in turn on the same stems, and the forms are held to its output and not to the table's.
DiaSim gives its stages only among its other files, so its time includes writing each word's derivation.
"""

import csv
import statistics
import sys
import tempfile
import unicodedata
from pathlib import Path

from timing import WUGSMITH, Cost, header, measure, row

MOST_WRONG = 1  # one word meets a feature change with two equally near outputs
ROUNDS = 3
OUR_RUNS = 3  # in each round

Table = list[list[str]]  # a row a word: its stem, its form at each stage, and its last form


def read(path: Path, delimiter: str = "\t") -> Table:
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter, quoting=csv.QUOTE_NONE))


def bare(form: str) -> str:
    return unicodedata.normalize("NFD", form).replace(" ", "").strip("#")


def compare(stages: list[str], theirs: Table, ours: Table) -> int:
    """How many words differ at some stage."""
    header("Stage", "Words as in DiaSim")
    wrong = set()
    for column, stage in enumerate(stages, 1):
        pairs = enumerate(zip(theirs, ours, strict=True))
        misses = {at for at, (their, our) in pairs if bare(their[column]) != bare(our[column])}
        row(stage, len(ours) - len(misses))
        wrong |= misses
    row("every stage", f"{len(ours) - len(wrong)} of {len(ours)}")
    print(f"\nDifferent: {', '.join(ours[at][0] for at in sorted(wrong)[:5])}\n")
    return len(wrong)


def report(costs: dict[str, list[Cost]]) -> None:
    seconds = {name: statistics.median(cost.seconds for cost in own) for name, own in costs.items()}
    header("Whole process", "Median seconds", "MB", "Times ours")
    for name, own in costs.items():
        row(name, seconds[name], round(max(cost.megabytes for cost in own)), seconds[name] / seconds["wugsmith"])


def main(folder: Path, diasim: Path | None = None) -> None:
    _, *theirs = read(folder / "words.tsv")
    with tempfile.TemporaryDirectory() as scratch:
        stems, output, run = (Path(scratch, name) for name in ("stems.txt", "output.tsv", "run"))
        stems.write_text("".join(f"{word[0]}\n" for word in theirs), encoding="utf-8")
        apply = [WUGSMITH, "apply", folder / "french.rules", "-i", stems, "--stages"]
        java = ["java", "-Dfile.encoding=UTF-8", "-cp", "bin", "DiachronicSimulator"]
        costs: dict[str, list[Cost]] = {"wugsmith": []}
        for _ in range(ROUNDS):
            costs["wugsmith"] += [measure(apply, stdout=output, exits=(0, 1)) for _ in range(OUR_RUNS)]
            if not output.stat().st_size:  # the word with a fault makes the status 1, but so does a failure
                sys.exit("wugsmith derived nothing")
            if diasim:
                cost = measure([*java, "-lex", stems, "-rules", "DiaCLEF", "-out", run], cwd=diasim)
                costs.setdefault("DiaSim", []).append(cost)
        if diasim:
            theirs = [word[1:] for word in read(run / "run_stagewise_output_graph.csv", "|")[1:]]
        (_, *stages), *ours = read(output)
    wrong = compare(stages, theirs, ours)
    report(costs)
    sys.exit(wrong > MOST_WRONG)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
