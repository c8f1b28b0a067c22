"""Dunbar's learners beside the thesis's figures, and beside the time that the Java learner takes.

    python benchmarks/dunbar.py DATA [--java JAVA] [--only unmarked marked duplicates speed] [--seeds 5]

DATA holds english/ and mgl-files/. JAVA is the command-line Java learner's folder, as for albright_hayes.py.
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import median

from albright_hayes import prepare, run_java
from timing import WUGSMITH, header, measure, row

import wugsmith
from wugsmith.dsl.reader import read_grammar
from wugsmith.engine.wording import counted
from wugsmith.experiments.corpus import read_corpus
from wugsmith.experiments.replication import thesis
from wugsmith.learner.dunbar.learner import Learner
from wugsmith.learner.dunbar.learning import missed
from wugsmith.learner.dunbar.options import DL, EL, ML, Basic, Naive
from wugsmith.learner.dunbar.writing import grammar_of

PHONOLOGY = read_grammar("""
    inventory english
    epenthesis: ∅ -> ə / {t, d} + _ d #
    devoicing: d -> t / [-voice] _ #
""")
DECIMALS = (1, 1, 0, 2, 2, 2)  # of the columns from Training on
RUNS = {  # the table, the options, the epochs after which to look
    "unmarked": {"basic": ("past-2173", Basic, {}, [10]), "naive": ("past-2173", Naive, {}, [10])},
    "marked": {
        "ML": ("past-2173", ML, {}, [55]),
        "ML, one suffix": ("past-2173-one-suffix", ML, {}, [55]),
        "EL": ("past-2173", EL, {"phonology": PHONOLOGY}, [55]),
    },
    "duplicates": {
        "DL": ("past-2173", DL, {}, [1, 55]),
        "DL `--frequency-power 0.3`": ("past-2173", DL, {"frequency_power": 0.3}, [1]),
    },
}


def fit(grammar, path):
    """Pearson's r for the weak forms, the strong forms and their difference, on the stems that the thesis used."""
    ratings = thesis.read_ratings(path, None)
    return list(thesis.fit(wugsmith.wug(grammar, ratings, scorer="nsfc")["score"], ratings).values())


def spread(values, digits):
    return f"{median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def accuracy(english, runs, seeds):
    header("Learner", "Epochs", "Training, %", "Unseen weak, %", "Rules", "r, weak", "r, strong", "r, difference")
    unseen = read_corpus(english / "past-unseen-weak.tsv", "english")
    for name, (table, kind, options, stops) in runs.items():
        corpus = read_corpus(english / f"{table}.tsv", "english")
        surface = table == "past-2173" and issubclass(kind, ML)
        results = {stop: [] for stop in stops}
        for seed in range(seeds):
            child = Learner(corpus, kind(seed=seed, **options))
            for stop in stops:
                child.train(stop * child.epoch - child.trials)
                grammar = grammar_of(child)
                right = [100 - 100 * len(missed(grammar, data.pairs)) / len(data.pairs) for data in (corpus, unseen)]
                fits = fit(grammar, english / "wug-ratings.tsv") if surface else []
                results[stop].append([*right, len(grammar.rules), *fits])
        for stop, found in results.items():
            training, unseen_weak, rules, *fits = map(spread, zip(*found, strict=True), DECIMALS)
            row(name, stop, training, unseen_weak if table == "past-2173" else "", rules, *(fits or ["", "", ""]))


def speed(data, java):
    table = data / "english/past-2173.tsv"
    header("Whole process", "Seconds", "MB")
    with tempfile.TemporaryDirectory() as folder:
        if java:
            prepare(data / "mgl-files/full2181.in", "mac-roman", False, Path(folder))
            row("Java learner, full2181.in", *run_java(java, Path(folder)))
        for learner, epochs in [("ml", 55), ("dl", 55), ("ml", 1), ("dl", 1)]:
            options = ["--learner", f"dunbar-{learner}", "--inventory", "english", "--epochs", str(epochs)]
            cost = measure([WUGSMITH, "learn", table, *options, "-o", Path(folder, "x.rules"), "--force"])
            row(f"dunbar-{learner}, {counted(epochs, 'epoch')}", *cost)
    print()
    header("Training alone, seconds", "ML", "DL", "DL / ML")
    children = [Learner(read_corpus(table, "english"), kind()) for kind in (ML, DL)]
    for name, epochs in [("The first epoch", 1), ("Each of the next 54", 54)]:
        seconds = []
        for child in children:
            start = time.perf_counter()
            child.train(epochs * child.epoch)
            seconds.append((time.perf_counter() - start) / epochs)
        ml, dl = seconds
        row(name, f"{ml:.3f}", f"{dl:.3f}", dl / ml)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--java", type=Path)
    parser.add_argument("--only", nargs="+", choices=[*RUNS, "speed"], default=[*RUNS, "speed"])
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    for part in arguments.only:
        if part == "speed":
            speed(arguments.data.resolve(), arguments.java.resolve() if arguments.java else None)
        else:
            accuracy(arguments.data / "english", RUNS[part], arguments.seeds)
        print()
