"""The albright-hayes learner beside the authors' Java program, and beside people.

    python benchmarks/albright_hayes.py DATA JAVA [--only java scaling ratings islands] [--quick]

DATA holds english/, italian/, spanish/ and mgl-files/. JAVA is the command-line Java learner's folder, with
bin/mingenlearn.jar and extern/snakeyaml-*.jar. Its run on the 4,253 verbs takes minutes; --quick leaves that out.
"""

import argparse
import csv
import os
import random
import tempfile
from collections import Counter
from pathlib import Path
from statistics import correlation

from timing import WUGSMITH, header, measure, row

import wugsmith

AGREE = 0.01  # the most that two scores may differ by and count as the same
RUNS = 5  # of each of our commands, for a median
SMALL, LARGE = 4_000, 40_000  # pairs
FILES = [("full2181", "mac-roman", False), ("CELEXFull_unicode", "utf-8", True)]  # name, encoding, doppelgängers
ILLICIT = [f"{segment} d" for segment in (*"ptkfsʃθd", "tʃ")] + [f"{segment} t" for segment in (*"tbdgvzʒð", "dʒ")]
SETTINGS = [
    ("the defaults", {}),
    ("`--confidence 0.75`", {"confidence": 0.75}),
    ("`--upper-confidence 0.75`", {"upper_confidence": 0.75}),
    ("`--no-impugnment`", {"impugnment": False}),
    ("`--no-find-phonology`", {"find_phonology": False}),
    ("`--illicit`, with the list of the 2003 study", {"illicit": ILLICIT}),
    ("`--doppelgangers`", {"doppelgangers": True}),
    ("`--no-privative`", {"privative": False}),
    ("`--by-token`", {"by_token": True}),
    ("`--learner pinker-prince`", {"learner": "pinker-prince"}),
]
ISLANDS = [
    ("italian/1sg-infinitive.tsv", ["[o, -stress] -> ˈare / min _ #"], "ɡwarmˈino"),
    (
        "spanish/1pl-1sg.tsv",
        ["e {k C0}=1 ˈamos -> ˈe $1 o / _ #", "e k=1 ˈamos -> ˈe $1 o / _ #", "e r=1 ˈamos -> jˈe $1 o / _ #"],
        "lekˈamos lerˈamos",
    ),
]


def read_rows(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def prepare(source, encoding, doppelgangers, folder):
    """The Java learner reads only tabs, and needs a .ill file. Its extra reports are switched off."""
    lines = source.read_text(encoding).splitlines()
    (folder / "x.in").write_text("".join(line.rstrip(",").replace(",", "\t") + "\n" for line in lines), "utf-8")
    (folder / "x.fea").write_text(source.with_suffix(".fea").read_text(encoding), "utf-8")
    (folder / "x.ill").write_text("end\n")
    reports = [f"save{name}File" for name in ("Con", "C75", "C90", "RawRel", "Hits", "Weighted")]
    settings = dict.fromkeys(["intermediateWugTests", "wugtimeLearning", *reports], False)
    settings |= dict.fromkeys(["useFeatures", "phonologyOn", "useImpugnment"], True)
    settings |= {"useDoppelgaengers": doppelgangers, "inputDirectory": "./", "inputFilename": "x.in"}
    (folder / "x.yaml").write_text("".join(f"{name}: {str(value).lower()}\n" for name, value in settings.items()))


def unimpugned(rule):
    """Whether a rule with exceptions was never held against a narrower one."""
    return float(rule["i75"]) == 100 and rule["typefreq"] != rule["scope"]


def best_rules(path):
    """The row of a .sum file with the highest score, for each stem and form."""
    worst_first = sorted(read_rows(path), key=lambda rule: float(rule["overall"]))
    return {(rule["mcat1"], rule["mcat2"]): rule for rule in worst_first}


def compare(theirs, ours):
    """Every score of either program, by kind of agreement. A form that one doesn't give scores 0 there."""
    java, python = best_rules(theirs), best_rules(ours)
    tried = {(rule["mcat1"], rule["Change"]) for rule in read_rows(theirs)}
    kinds, largest = Counter(), Counter()
    for item in java.keys() | python.keys():
        first, second = (max(float(side[item]["overall"]), 0) if item in side else 0 for side in (java, python))
        if abs(first - second) <= AGREE:
            kind = f"within {AGREE}"
        elif item not in java and (python[item]["mcat1"], python[item]["Change"]) in tried:
            kind = "a second site of a change"
        elif item in java and first > second and unimpugned(java[item]):
            kind = "a rule that Java leaves unimpugned"
        else:
            kind = "another best rule"
        kinds[kind] += 1
        largest[kind] = max(largest[kind], abs(first - second))
    return [(kind, count, largest[kind]) for kind, count in kinds.most_common()]


def run_java(java, folder):
    """The cost of the Java learner, on the files that `prepare` left in the folder."""
    jars = os.pathsep.join(map(str, [*java.glob("bin/*.jar"), *java.glob("extern/*.jar")]))
    return measure(["java", "-Dfile.encoding=UTF-8", "-cp", jars, "LearnerCommandline", "x.yaml"], folder)


def against_java(data, java, folder, quick):
    costs, agreement = [], []
    for name, encoding, doppelgangers in FILES[: 1 if quick else None]:
        source = data / "mgl-files" / f"{name}.in"
        prepare(source, encoding, doppelgangers, folder)
        theirs = run_java(java, folder)
        learn = [WUGSMITH, "learn", source, "--learner", "albright-hayes", "--encoding", encoding, "--force"]
        if doppelgangers:
            learn.append("--doppelgangers")
        ours = measure([*learn, "-o", "x.rules"], folder, runs=RUNS)
        wug = [WUGSMITH, "wug", "x.rules", "-i", source, "--encoding", encoding, "--sum", "long", "-o", "ours.sum"]
        scoring = measure(wug, folder, runs=RUNS)
        both = ours.seconds + scoring.seconds
        costs.append((name, *theirs, *ours, *scoring, both, theirs.seconds / both))
        agreement += [(name, *kind) for kind in compare(folder / "x.sum", folder / "ours.sum")]
    header("File", "Java, s", "MB", "`learn`, s", "MB", "`wug` on its test forms, s", "MB", "Both, s", "Times as fast")
    for cells in costs:
        row(*cells)
    print()
    header("File", "Scores", "How many", "Largest difference")
    for *cells, difference in agreement:
        row(*cells, f"{difference:.3f}")


def scaling(data, folder):
    lines = ["stem\tform\n", *(f"{stem}\t{form}\n" for stem, form in blended_verbs(data, LARGE).items())]
    header("Options", f"{SMALL:,} pairs, s", "MB", f"{LARGE:,} pairs, s", "MB", "Times as long")

    def cost(size, flags):
        (folder / "pairs.tsv").write_text("".join(lines[: size + 1]), "utf-8")
        return measure([WUGSMITH, "learn", "pairs.tsv", "--learner", "albright-hayes", *flags], folder, runs=2)

    for flags in ([], ["--doppelgangers"]):
        small, large = cost(SMALL, flags), cost(LARGE, flags)
        row(" ".join(flags) or "the defaults", *small, *large, large.seconds / small.seconds)


def blended_verbs(data, count):
    """New verbs: one real verb up to its stressed vowel, and another's stem and form from there on."""
    onsets, endings = [], []
    for verb in read_rows(data / "english/past.tsv"):
        onset, stress, stem_ending = verb["stem"].partition("ˈ")
        form_onset, _, form_ending = verb["form"].partition("ˈ")
        if stress and onset == form_onset:
            onsets.append(onset)
            endings.append((stem_ending, form_ending))
    draw, pairs = random.Random(1), {}
    while len(pairs) < count:
        onset, (stem_ending, form_ending) = draw.choice(onsets), draw.choice(endings)
        pairs[f"{onset}ˈ{stem_ending}"] = f"{onset}ˈ{form_ending}"
    return pairs


def ratings(data):
    items = read_rows(data / "english/wug-ratings.tsv")

    def fits(scores):
        for column in ("rating", "published_rules"):
            for kind in ("regular", "irregular"):
                core = [n for n, item in enumerate(items) if (item["set"], item["class"]) == ("core", kind)]
                yield f"{correlation([scores[n] for n in core], [float(items[n][column]) for n in core]):.3f}"

    header("Settings", "Ratings: regular", "irregular", "Published model: regular", "irregular")
    row("the published model", *fits([float(item["published_rules"]) for item in items]))
    for name, options in SETTINGS:
        options = {"learner": "albright-hayes"} | options
        grammar = wugsmith.learn(data / "english/past.tsv", tell=lambda note: None, **options)
        row(name, *fits(wugsmith.wug(grammar, items)["score"]))


def islands(data):
    """The handout's islands counted on our data, and the best island of each change that its wug stems lie in."""
    header("Stem", "Rule", "Hits", "Confidence", "Context-free rate")
    for table, rules, stems in ISLANDS:
        grammar = wugsmith.learn(data / table, "albright-hayes", confidence=0.75)
        found = {"": wugsmith.islands(grammar, data=data / table, rules=rules)}
        found |= {stem: wugsmith.islands(grammar, stem=stem, top=1) for stem in stems.split()}
        for stem, results in found.items():
            for island in results:
                figures = (f"{island[name]:.3f}" for name in ("confidence", "context_free"))
                row(stem, f"`{island['rule']}`", f"{island['hits']}/{island['scope']}", *figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("java", type=lambda path: Path(path).resolve(), nargs="?")
    parser.add_argument("--only", nargs="+", choices=["java", "scaling", "ratings", "islands"])
    parser.add_argument("--quick", action="store_true")
    given = parser.parse_args()
    if not given.java and "java" in (given.only or ["java"]):
        parser.error("name the Java learner's folder, or choose other parts with --only")
    with tempfile.TemporaryDirectory() as folder:
        parts = {
            "java": lambda: against_java(given.data, given.java, Path(folder), given.quick),
            "scaling": lambda: scaling(given.data, Path(folder)),
            "ratings": lambda: ratings(given.data),
            "islands": lambda: islands(given.data),
        }
        for name in given.only or parts:
            parts[name]()
            print()


if __name__ == "__main__":
    main()
