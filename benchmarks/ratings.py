"""Fit to people, and how `wug` scales: python benchmarks/ratings.py DATA [--timings]

DATA holds english/past.tsv, english/wug-ratings.tsv, german/participles.tsv and german/wug-ratings.tsv.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timing import measure

import wugsmith
from wugsmith.engine.derivation import Engine
from wugsmith.experiments.evaluation.correlation import bootstrap, contrasts
from wugsmith.experiments.evaluation.fitting import Study, fit_weights, held_out
from wugsmith.learner.scoring.cues import WEIGHTS
from wugsmith.learner.scoring.stimuli import novel_stems
from wugsmith.tables.reader import read_table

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
    english, german = studies = list(map(study, grammars, tables))
    classes = np.array(tables[0].column("class"))
    weak, strong = contrasts(classes.tolist(), english.stems, "regular")

    def figure(scores, ratings, stems):
        r, low, high = bootstrap(scores, ratings, list(stems))[0]
        return f"{r:.3f} ({low:.2f} to {high:.2f})"

    def row(name, in_english, in_german=None):
        both, stems = np.array([in_english, english.ratings]), np.array(english.stems)
        cells = [figure(*both[:, classes == kind], stems[classes == kind]) for kind in ("regular", "irregular")]
        cells.append(figure(*both, stems))
        cells.append(figure(*(both[:, weak] - both[:, strong]), stems[weak]))
        cells.append("" if in_german is None else figure(np.array(in_german), german.ratings, german.stems))
        print(f"| {name} | {' | '.join(cells)} |")

    print(
        "| Scores | English regulars | Irregulars | Pooled | Regular less irregular | German |\n" + "| --- " * 6 + "|"
    )
    row("`cues`, each stem left out of the fit", *held_out(studies))
    row(
        "`cues`, the other language's weights",
        english.values @ fit_weights([german]),
        german.values @ fit_weights([english]),
    )
    row("`cues`, as shipped (fitted to these items)", *(one.values @ list(WEIGHTS.values()) for one in studies))
    for scorer in ("analogy", "nsfc"):
        row(
            f"`{scorer}`", *(wugsmith.wug(*pair, scorer=scorer)["score"] for pair in zip(grammars, tables, strict=True))
        )
    for column in ("published_rules", "published_analogy"):
        row(f"The {column.replace('_', ' ')}", tables[0].numbers(column))

    print("\n| Cue | Both | English | German | Without it: regulars | Irregulars | German |\n" + "| --- " * 7 + "|")
    fits = [fit_weights(some) for some in (studies, [english], [german])]
    for at, cue in enumerate(WEIGHTS):
        scores = held_out([one._replace(values=np.delete(one.values, at, axis=1)) for one in studies])
        pairs = [(scores[0][classes == kind], english.ratings[classes == kind]) for kind in ("regular", "irregular")]
        rs = [np.corrcoef(*pair)[0, 1] for pair in (*pairs, (scores[1], german.ratings))]
        print(f"| {cue} | {' | '.join(f'{value:.3f}' for value in [*(fit[at] for fit in fits), *rs])} |")


def study(grammar, table):
    candidates = [candidate for _, candidate in wugsmith.wug(grammar, table).items]
    values = np.array([[reason.value for reason in one.reasons.values()] for one in candidates])
    return Study(values, np.array(table.numbers("rating")), table.words("stem"))


def timings(data):
    grammar = wugsmith.learn(data / "english" / "past.tsv", tell=lambda note: None)
    engine = Engine(grammar)
    stems = [engine.join(stem) for stem in novel_stems(engine, None, 1000, seed=0)]
    program = Path(sys.executable).with_name("wugsmith")
    print("| Scorer | 1 stem | 1,000 stems | Ratio | Memory for 1,000 |\n" + "| --- " * 5 + "|")
    with TemporaryDirectory() as folder:
        wugsmith.write(grammar, Path(folder, "past.rules"))
        for name, some in (("one", stems[:1]), ("many", stems)):
            Path(folder, name).write_text("".join(f"{stem}\n" for stem in some), encoding="utf-8")
        for scorer in ("cues", "analogy", "nsfc"):
            command = [str(program), "wug", "past.rules", "--scorer", scorer, "-o", "scores.tsv", "-i"]
            one, many = (measure([*command, name], cwd=folder) for name in ("one", "many"))
            times = f"{one.seconds:.2f} s | {many.seconds:.2f} s | {many.seconds / one.seconds:.1f}"
            print(f"| {scorer} | {times} | {many.megabytes:.0f} MB |")


if __name__ == "__main__":
    main()
