"""Long cascades a word at a time and under an editor, and inventories of thousands of segments.

    python benchmarks/large_grammars.py [FOLDER]

FOLDER is as for diasim.py. Beside that cascade we draw one at random, with feature changes over the built-in chart.
"""

import csv
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import combinations, islice
from pathlib import Path

from timing import WUGSMITH, header, measure, row

import wugsmith
from wugsmith.dsl.reader import read_grammar
from wugsmith.engine.derivation import Engine
from wugsmith.engine.sounds.letters import letters

SEED, RUNS = 20, 5
RULES, WORDS, SHOWN_WORDS = 700, 1400, 50
CONSONANTS, VOWELS = "p t k b d ɡ f s x v z m n l r j w".split(), "i e a o u".split()
CHANGES = [
    "[-sonorant, -voice] -> [+voice]",
    "[-sonorant, +voice] -> [-voice]",
    "{p, k, b, ɡ} -> [+continuant]",
    "{f, x, v, ɣ} -> [-continuant]",
    "[V, -low, -high] -> [+high]",
    "[V, +high] -> [-high]",
    "[V, -low, +back] -> [-back, -round]",
    "V -> [+nasal]",
    "V -> [-nasal]",
    "V -> [+long]",
    "V -> [-long]",
]
CLASSES = "[+nasal] [+labial] [C,+coronal] [C,+dorsal] [V,+high] [V,+low] [V,+round] [-sonorant,+continuant]".split()

SIZES, FEATURES = (1500, 3000, 6000), 32
MARKS = ["", *"ʰʷʲˠˤʼː\u0303\u0325\u0330\u0324"]
SMALL_GRAMMAR = "t -> d / a _ a\n"


def seconds(call: Callable[[], object]) -> float:
    """Of processor time. A word with a fault takes time like any other."""
    start = time.process_time()
    with suppress(wugsmith.WugsmithError):
        call()
    return time.process_time() - start


def whole_process(*arguments: str | Path) -> float:
    return statistics.median(measure([WUGSMITH, "apply", *arguments], exits=(0, 1)).seconds for _ in range(RUNS))


def drawn_cascade(rng: random.Random) -> str:
    def rule() -> str:
        sounds = rng.choice([CONSONANTS, VOWELS])
        change = rng.choice([rng.choice(CHANGES), " -> ".join(rng.sample(sounds, 2))])
        left, right = (rng.choice(rng.choice([CLASSES, CONSONANTS + VOWELS + ["#"]])) for _ in range(2))
        return f"{change} / {left} _ {rng.choice(['', '', 'C0 '])}{right}\n"

    return "".join(rule() for _ in range(RULES))


def drawn_word(rng: random.Random) -> str:
    shape = [kind for _ in range(rng.randint(2, 4)) for kind in (CONSONANTS, VOWELS, [*CONSONANTS, *[""] * 30])]
    return " ".join(filter(None, map(rng.choice, shape)))


def time_cascade(name: str, path: Path, words: list[str], scratch: Path) -> None:
    """Each word is new to the grammar. Each edit adds a line near the top, and so moves every rule."""
    (scratch / "words.txt").write_text("\n".join(words), encoding="utf-8")
    grammar, (top, rest) = wugsmith.load(path), path.read_text(encoding="utf-8").split("\n", 1)

    def edit(count: int) -> None:
        text = "\n".join([top, *["p -> b / _ #"] * count, rest])
        Engine.of(read_grammar(text, str(path))).record(words[:SHOWN_WORDS], explained=())

    one_word = [1000 * seconds(partial(wugsmith.apply, grammar, word)) for word in dict.fromkeys(words)]
    edits = [1000 * seconds(partial(edit, count)) for count in range(1, RUNS + 1)]
    whole = whole_process(path, "-i", scratch / "words.txt")
    row(name, whole, statistics.median(one_word), statistics.mean(one_word), statistics.median(edits))


def inventories(size: int, rng: random.Random, scratch: Path) -> dict[str, str]:
    """The same symbols, declared in three ways."""
    plain = [letter for letter in letters() if len(letter) == 1]
    marked = (letter + first + second for first, second in combinations(MARKS, 2) for letter in plain)
    names = ["syllabic", *(f"f{number}" for number in range(1, FEATURES))]
    values = {symbol: rng.choices("+-", k=FEATURES) for symbol in [*plain, *islice(marked, size - len(plain))]}
    with open(scratch / "features.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["segment", *names], *([symbol, *own] for symbol, own in values.items())])
    lines = (f"segment {symbol} [{', '.join(map(str.__add__, own, names))}]\n" for symbol, own in values.items())
    return {
        f"a table of {FEATURES} features": 'inventory "features.csv"\n',
        "one `segment` line": f"segment {' '.join(values)}\n",
        "a `segment` line each": "".join(f"segment {symbol}\n" for symbol in values),
        f"a `segment` line each, with {FEATURES} features": "inventory custom\n" + "".join(lines),
    }


def time_inventories(rng: random.Random, scratch: Path) -> None:
    def one_word(declarations: str) -> float:
        (scratch / "inventory.rules").write_text(declarations + SMALL_GRAMMAR, encoding="utf-8")
        return whole_process(scratch / "inventory.rules", "pata")

    times: dict[str, list[float]] = {}
    for size in SIZES:
        for name, declarations in inventories(size, rng, scratch).items():
            times.setdefault(name, []).append(one_word(declarations))
    small = one_word("")
    header("One word, whole process", *(f"Seconds with {size:,}" for size in SIZES), f"Times {small:.2f} s with none")
    for name, own in times.items():
        row(name, *own, own[-1] / small)


def main(folder: Path | None = None) -> None:
    rng = random.Random(SEED)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        header("Cascade", "All words, s", "One word, median ms", "Mean ms", f"An edit, on {SHOWN_WORDS} words, ms")
        if folder:
            with open(folder / "words.tsv", encoding="utf-8", newline="") as file:
                stems = [word["stem"] for word in csv.DictReader(file, delimiter="\t")]
            time_cascade("Latin to French", folder / "french.rules", stems, scratch)
        (scratch / "drawn.rules").write_text(drawn_cascade(rng), encoding="utf-8")
        time_cascade(f"{RULES} drawn rules", scratch / "drawn.rules", [drawn_word(rng) for _ in range(WORDS)], scratch)
        print()
        time_inventories(rng, scratch)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
