"""`wugsmith apply` against foma's flookup, whole process, with the outputs compared.

    python benchmarks/engine.py CASCADE.py [WORDS] [--seed N]

CASCADE.py has a list of rules, `RULES`, and `write(folder, rules, count, consonants, vowels, seed)`, which writes
cascade.rules, cascade.foma and words.txt. Beside its own cascade we draw four at random, from the seed.
"""

import argparse
import random
import runpy
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import WUGSMITH, header, measure, row

RUNS, START_UP_RUNS = 3, 21
RULES = 20  # in a drawn cascade
INSERTIONS, DELETIONS, RIGHT_CONTEXTS = 0.15, 0.15, 0.7  # shares of the rules
WHOLE_CLASSES = 0.4  # the share of contexts that are any consonant or any vowel
# Consonants, vowels, and the share of left contexts that have a star.
DRAWN = {
    "drawn, plain": ("p t k b d ɡ f s x v z m n l r w j", "i e a o u y ə", 0.0),
    "drawn, with pʰ and aː": ("p t k pʰ tʰ kʰ kʷ b d s sʲ m n l r j", "i e a o u iː aː uː", 0.0),
    "drawn, with stars on the left": ("p t k b d ɡ s ʃ z m n ŋ l r j", "i e a o u ɛ ɔ", 0.5),
    "drawn, with pʰ, aː and stars": ("p t k pʰ tʰ kʰ kʷ b d s sʲ m n l r j", "i e a o u iː aː uː", 0.5),
}


def drawn_rules(
    rng: random.Random, consonants: str, vowels: str, stars: float
) -> list[tuple[str, str, list[str], list[str]]]:
    def members(kind: str, count: int) -> str:
        return " ".join(rng.sample(kind.split(), count))

    def context() -> str:
        kind = rng.choice([consonants, vowels])
        return kind if rng.random() < WHOLE_CLASSES else members(kind, rng.randint(1, 4))

    rules = []
    for _ in range(RULES):
        kind, count, shape = rng.choice([consonants, vowels]), rng.randint(1, 3), rng.random()
        inserts, deletes = shape < INSERTIONS, INSERTIONS <= shape < INSERTIONS + DELETIONS
        target = "" if inserts else members(kind, count)
        change = members(kind, 1 if inserts else count)
        left = [members(vowels, 3), "*" + consonants] if rng.random() < stars else [context()]
        right = [rng.choice(["#", context(), context()])] if shape < RIGHT_CONTEXTS else []
        rules.append((target, "" if deletes else change, left, right))
    return rules


def compare(name: str, folder: Path) -> None:
    """Three rows: the words in a file, the same in a pipe, and ten times as many."""
    subprocess.run(["foma", "-f", "cascade.foma"], cwd=folder, check=True, capture_output=True)
    words, ours, theirs = folder / "words.txt", folder / "ours.txt", folder / "theirs.txt"
    flookup, apply = ["flookup", "-i", "-x", "cascade.bin"], [WUGSMITH, "apply", "cascade.rules", "-i"]

    def side_by_side(label: str, their_command: list[str], our_command: list[str]) -> None:
        foma = measure(their_command, folder, words, theirs, RUNS)
        we = measure(our_command, folder, None, ours, RUNS)
        equal = "yes" if ours.read_bytes().replace(b"\n", b"\n\n") == theirs.read_bytes() else "NO"
        row(label, foma.seconds, we.seconds, foma.seconds / we.seconds, round(we.megabytes), equal)

    side_by_side(name, flookup, [*apply, words.name])
    side_by_side(f"{name}, piped", piped(words, flookup), piped(words, [*apply, "-"]))
    words.write_bytes(words.read_bytes() * 10)
    side_by_side(f"{name}, ten times the words", flookup, [*apply, words.name])


def piped(words: Path, command: list[str]) -> list[str]:
    return ["sh", "-c", f"cat {words.name} | {shlex.join(command)}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cascade")
    parser.add_argument("words", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--seed", type=int, default=2, help="of the first drawn cascade; the others take the next")
    asked = parser.parse_args()
    cascade = runpy.run_path(asked.cascade)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        header("Cascade", "flookup (s)", "wugsmith (s)", "Times as fast", "wugsmith (MB)", "Equal output")
        cascade["write"](folder, cascade["RULES"], asked.words)
        compare("given", folder)
        for seed, (name, (consonants, vowels, stars)) in enumerate(DRAWN.items(), asked.seed):
            rules = drawn_rules(random.Random(seed), consonants, vowels, stars)
            cascade["write"](folder, rules, asked.words, consonants, vowels, seed)
            compare(name, folder)

        print()
        header("Start-up", "Seconds", "Times the imports")
        floor = measure([sys.executable, "-c", "import numpy, lark, typer"], runs=START_UP_RUNS).seconds
        row('`python -c "import numpy, lark, typer"`', floor, 1.0)
        for name, grammar in (("20 rules", "cascade.rules"), ("`english-past`", "english-past")):
            seconds = measure([WUGSMITH, "apply", grammar, "splin"], folder, runs=START_UP_RUNS).seconds
            row(f"one word, {name}", seconds, seconds / floor)


if __name__ == "__main__":
    main()
