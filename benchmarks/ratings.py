"""Fit to people, and how `wug` scales: python benchmarks/ratings.py DATA [--timings]

DATA holds english/past.tsv, english/wug-ratings.tsv, german/participles.tsv and german/wug-ratings.tsv.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timing import WUGSMITH, header, measure, row

import wugsmith
from wugsmith.engine.derivation import Engine
from wugsmith.experiments.evaluation.correlation import bootstrap, contrasts, pearson
from wugsmith.experiments.evaluation.fitting import Study, fit_weights, held_out
from wugsmith.learner.scoring.cues import WEIGHTS
from wugsmith.learner.scoring.stimuli import novel_stems
from wugsmith.tables.reader import read_table

KINDS = ("regular", "irregular")
LEXICONS = {"english": "past.tsv", "german": "participles.tsv"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--timings", action="store_true", help="time 1 stem and 1,000, instead")
    arguments = parser.parse_args()
    if arguments.timings:
        return timings(arguments.data)
    grammars = [wugsmith.learn(arguments.data / name / file, tell=lambda note: None) for name, file in LEXICONS.items()]
    tables = [read_table(arguments.data / name / "wug-ratings.tsv") for name in LEXICONS]
    english, german = map(study, grammars, tables)
    compare_scorers(grammars, tables, english, german)
    print()
    compare_cues(english, german, np.array(tables[0].column("class")))


def figure(scores, ratings, stems):
    r, _rho = bootstrap(scores, ratings, list(stems))
    return f"{r.value:.3f} ({r.low:.2f} to {r.high:.2f})"


def compare_scorers(grammars, tables, english, german):
    english_table, _ = tables
    classes, stems = np.array(english_table.column("class")), np.array(english.stems)
    weak, strong = contrasts(classes.tolist(), english.stems, "regular")

    def report(name, in_english, in_german=None):
        both = np.array([in_english, english.ratings])
        by_class = [figure(*both[:, classes == kind], stems[classes == kind]) for kind in KINDS]
        difference = figure(*(both[:, weak] - both[:, strong]), stems[weak])
        german_fit = "" if in_german is None else figure(np.array(in_german), german.ratings, german.stems)
        row(name, *by_class, figure(*both, stems), difference, german_fit)

    header("Scores", "English regulars", "Irregulars", "Pooled", "Regular less irregular", "German")
    report("`cues`, each stem left out of the fit", *held_out([english, german]))
    report(
        "`cues`, the other language's weights",
        english.values @ fit_weights([german]),
        german.values @ fit_weights([english]),
    )
    shipped = list(WEIGHTS.values())
    report("`cues`, as shipped (fitted to these items)", english.values @ shipped, german.values @ shipped)
    for scorer in ("analogy", "nsfc"):
        tests = [wugsmith.wug(grammar, table, scorer=scorer) for grammar, table in zip(grammars, tables, strict=True)]
        report(f"`{scorer}`", *(test["score"] for test in tests))
    for column in ("published_rules", "published_analogy"):
        report(f"The {column.replace('_', ' ')}", english_table.numbers(column))


def compare_cues(english, german, classes):
    """Each cue's fitted weight, and the correlations without it."""
    header("Cue", "Both", "English", "German", "Without it: regulars", "Irregulars", "German")
    fits = [fit_weights(studies) for studies in ([english, german], [english], [german])]
    for column, cue in enumerate(WEIGHTS):
        without = [whole._replace(values=np.delete(whole.values, column, axis=1)) for whole in (english, german)]
        in_english, in_german = held_out(without)
        correlations = [pearson(in_english[classes == kind], english.ratings[classes == kind]) for kind in KINDS]
        correlations.append(pearson(in_german, german.ratings))
        weights = [fit[column] for fit in fits]
        row(cue, *(f"{value:.3f}" for value in weights + correlations))


def study(grammar, table):
    candidates = [candidate for _, candidate in wugsmith.wug(grammar, table).items]
    values = np.array([[reason.value for reason in candidate.reasons.values()] for candidate in candidates])
    return Study(values, np.array(table.numbers("rating")), table.words("stem"))


def timings(data):
    grammar = wugsmith.learn(data / "english" / "past.tsv", tell=lambda note: None)
    engine = Engine(grammar)
    stems = [engine.join(stem) for stem in novel_stems(engine, None, 1000, seed=0)]
    header("Scorer", "1 stem", "1,000 stems", "Ratio", "Memory for 1,000")
    with TemporaryDirectory() as folder:
        wugsmith.write(grammar, Path(folder, "past.rules"))
        for name, asked in (("one", stems[:1]), ("many", stems)):
            Path(folder, name).write_text("".join(f"{stem}\n" for stem in asked), encoding="utf-8")
        for scorer in ("cues", "analogy", "nsfc"):
            command = [WUGSMITH, "wug", "past.rules", "--scorer", scorer, "-o", "scores.tsv", "-i"]
            one, many = (measure([*command, name], cwd=folder) for name in ("one", "many"))
            times = f"{one.seconds:.2f} s", f"{many.seconds:.2f} s", f"{many.seconds / one.seconds:.1f}"
            row(scorer, *times, f"{many.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
