"""Why correlations on strong forms differ from Dunbar's (2008) Table 4.3: the features, and one spurious rule.

python benchmarks/nsfc_fit.py VERBS RATINGS [SEEDS]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import header, row

import wugsmith
from wugsmith.engine.grammar import Entry, Lexicon, Rule
from wugsmith.experiments.evaluation.correlation import bootstrap
from wugsmith.experiments.replication.thesis import PHONOLOGY, fit, read_ratings
from wugsmith.experiments.replication.verbs import TOKENS, Verbs, as_table
from wugsmith.tables.reader import read_table

# Appendix E: for each feature, the segments that are specified for it, and those that are plus.
VOWELS, CONSONANTS = "ɑʌæɛeɪiuʊoɔ", "ŋnmjlrwkghčǰʃʒtdszθðpbfv"
CHART = {
    "anterior": (CONSONANTS, "nmjltdszθðpbfv"),
    "back": (VOWELS, "ɑʌuʊoɔ"),
    "consonantal": (VOWELS + CONSONANTS, CONSONANTS.replace("j", "").replace("w", "")),
    "continuant": (VOWELS + CONSONANTS, VOWELS + "ŋnmjlrwhʃʒszθðfv"),
    "coronal": (CONSONANTS, "njlrčǰʃʒtdszθð"),
    "dorsal": (CONSONANTS, "ŋwkgh"),
    "high": (VOWELS, "ɪiuʊ"),
    "labial": (CONSONANTS, "mwpbfv"),
    "lateral": (CONSONANTS, "l"),
    "low": (VOWELS, "ɑæɔ"),
    "nasal": (VOWELS + CONSONANTS, "ŋnm"),
    "round": (VOWELS, "uʊoɔ"),
    "sonorant": (VOWELS + CONSONANTS, VOWELS + "ŋnmjlrw"),
    "strident": (CONSONANTS, "čǰʃʒsz"),
    "syllabic": (VOWELS + CONSONANTS, VOWELS),
    "tense": (VOWELS, "ɑʌæeiuoɔ"),
    "voice": (VOWELS + CONSONANTS, VOWELS + "ŋnmjlrwgǰʒdzðbv"),
}
SPELLINGS = {"aɪ": "ɑ j", "aʊ": "ɑ w", "ɔɪ": "ɔ j", "eɪ": "e", "oʊ": "o", "ɚ": "ʌ r", "ɝ": "ʌ r", "ə": "ɪ", "ɹ": "r"}
SPELLINGS |= {"tʃ": "č", "dʒ": "ǰ", "ɡ": "g"}


def respelt(table):
    """The chart has no stress, schwa or diphthongs."""

    def word(text):
        unstressed = (segment.lstrip("ˈˌ") for segment in text.split())
        return " ".join(SPELLINGS.get(segment, segment) for segment in unstressed)

    return table | {name: list(map(word, table[name])) for name in ("stem", "form")}


def chart(folder):
    lines = [["segment", *CHART]]
    lines += [[segment, *(value(segment, *feature) for feature in CHART.values())] for segment in VOWELS + CONSONANTS]
    path = Path(folder, "chart.tsv")
    path.write_text("".join("\t".join(line) + "\n" for line in lines), encoding="utf-8")
    return path


def value(segment, specified, plus):
    if segment in plus:
        return "+"
    return "-" if segment in specified else ""


def without(grammar, name):
    """The rules less one. NSFC has no use for the lexicon, whose marks would name it."""
    lines = (line for line in grammar.statements if not isinstance(line, Entry | Lexicon))
    return wugsmith.Grammar(tuple(line for line in lines if not (isinstance(line, Rule) and line.name == name)))


def measure(name, verbs, ratings, phonology, inventory, seed):
    options = {"phonology": phonology} if name == "EL" else {}
    learner = f"dunbar-{name.lower()}"
    grammar = wugsmith.learn(verbs, learner, inventory=inventory, tokens=TOKENS, seed=seed, tell=str, **options)
    table = read_table(ratings)
    scores = np.array(wugsmith.wug(grammar, table, scorer="nsfc")["score"])
    strong = np.array(ratings["class"]) != "regular"
    human, stems = np.array(table.numbers("rating")), np.array(ratings["stem"])
    interval, _spearman = bootstrap(scores[strong], human[strong], stems[strong].tolist())
    derived = fit((scores > 0).tolist(), table)["strong"]
    mended = fit(wugsmith.wug(without(grammar, "ɛ-to-i"), table, scorer="nsfc")["score"], table)["strong"]
    return [interval.value, interval.low, interval.high, mended, derived]


def main(data, rated, seeds=5):
    pairs = Verbs.read(data, None, None, str).large().corpus.pairs
    verbs = as_table(pairs) | {"frequency": [pair.frequency for pair in pairs]}
    table = read_ratings(rated, None)
    ratings = {name: table.column(name) for name in ("stem", "form", "class", "rating")}
    header("Learner", "Features", "Strong", "Its 95% interval", "Without ɛ → i", "Derived or not")
    with tempfile.TemporaryDirectory() as folder:
        path = chart(folder)
        his = PHONOLOGY.replace("english", f'"{path}"').replace("ə", "ɪ")
        conditions = {
            "ours": (verbs, ratings, wugsmith.read(PHONOLOGY), "english"),
            "appendix E": (respelt(verbs), respelt(ratings), wugsmith.read(his), path),
        }
        for name in ("ML", "EL"):
            for features, condition in conditions.items():
                runs = [measure(name, *condition, seed) for seed in range(int(seeds))]
                strong, low, high, mended, derived = np.mean(runs, axis=0)
                row(name, features, strong, f"{low:.2f} to {high:.2f}", mended, derived)


if __name__ == "__main__":
    main(*sys.argv[1:])
