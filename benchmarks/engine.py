"""`wugsmith apply` against foma's flookup, whole process, with the outputs compared.

    python benchmarks/engine.py CASCADE.py [WORDS]

CASCADE.py has a list of rules, `RULES`, and `write(folder, rules, count, consonants, vowels, seed)`, which writes
cascade.rules, cascade.foma and words.txt. Beside its own cascade we draw three at random.
"""

import random
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import WUGSMITH, header, measure, row

RULES = 20  # in a drawn cascade
INSERTIONS, DELETIONS, RIGHT_CONTEXTS = 0.15, 0.15, 0.7  # shares of the rules
WHOLE_CLASSES = 0.4  # the share of contexts that are any consonant or any vowel
# Consonants, vowels, and the share of left contexts that have a star.
DRAWN = {
    "drawn, plain": ("p t k b d ɡ f s x v z m n l r w j", "i e a o u y ə", 0.0),
    "drawn, with pʰ and aː": ("p t k pʰ tʰ kʰ kʷ b d s sʲ m n l r j", "i e a o u iː aː uː", 0.0),
    "drawn, with stars on the left": ("p t k b d ɡ s ʃ z m n ŋ l r j", "i e a o u ɛ ɔ", 0.5),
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
    subprocess.run(["foma", "-f", "cascade.foma"], cwd=folder, check=True, capture_output=True)
    words, ours, theirs = folder / "words.txt", folder / "ours.txt", folder / "theirs.txt"
    foma = measure(["flookup", "-i", "-x", "cascade.bin"], folder, words, theirs, runs=3)
    we = measure([WUGSMITH, "apply", "cascade.rules", "-i", words], folder, None, ours, runs=3)
    equal = ours.read_bytes().replace(b"\n", b"\n\n") == theirs.read_bytes()
    row(
        name,
        foma.seconds,
        we.seconds,
        f"{foma.seconds / we.seconds:.1f}",
        round(we.megabytes),
        "yes" if equal else "NO",
    )


def main() -> None:
    cascade, count = runpy.run_path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        header("Cascade", "flookup (s)", "wugsmith (s)", "Times as fast", "wugsmith (MB)", "Equal output")
        cascade["write"](folder, cascade["RULES"], count)
        compare("given", folder)
        (folder / "words.txt").write_bytes((folder / "words.txt").read_bytes() * 10)
        compare("given, ten times the words", folder)
        for seed, (name, (consonants, vowels, stars)) in enumerate(DRAWN.items(), 2):
            rules = drawn_rules(random.Random(seed), consonants, vowels, stars)
            cascade["write"](folder, rules, count, consonants, vowels, seed)
            compare(name, folder)

        print()
        header("Start-up", "Seconds", "Times the imports")
        floor = measure([sys.executable, "-c", "import numpy, lark, typer"], runs=15).seconds
        row('`python -c "import numpy, lark, typer"`', floor, "1.0")
        for name, grammar in (("20 rules", "cascade.rules"), ("`english-past`", "english-past")):
            seconds = measure([WUGSMITH, "apply", grammar, "splin"], folder, runs=15).seconds
            row(f"one word, {name}", seconds, f"{seconds / floor:.1f}")


if __name__ == "__main__":
    main()
