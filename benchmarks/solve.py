"""Whether `solve` recovers a bundled grammar from many paradigms with random stems, and how long it takes.

    python benchmarks/solve.py [--paradigms 2000] [--seed 1] [GRAMMAR ...]

A stem has the shape of one of the grammar's own, with each consonant and vowel drawn from those of its lexicon. The
recovered grammar is then given new underlying stems, and a stem counts if all its forms are the original's.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import wugsmith
from wugsmith.engine.derivation import Engine

NEW_STEMS = 1000


def random_stems(engine: Engine, count: int, seed: int) -> list[str]:
    generator, is_vowel = random.Random(seed), engine.inventory.is_vowel
    models = engine.split([entry.stem for entry in engine.grammar.entries])
    segments = [segment for model in models for segment in model]
    alike = {kind: [segment for segment in segments if is_vowel(segment) == kind] for kind in (True, False)}
    stems: dict[str, None] = {}
    while len(stems) < count:
        longer = [generator.choice(alike[False]), generator.choice(alike[True])] if generator.random() < 0.5 else []
        shape = generator.choice(models)
        stems[engine.join((*longer, *(generator.choice(alike[is_vowel(segment)]) for segment in shape)))] = None
    return list(stems)


def paradigms(grammar: wugsmith.Grammar, stems: list[str], cells: list[str]) -> list[tuple[str, ...]]:
    unlisted = [f"{stem}[]" for stem in stems]
    columns = (Engine(grammar).apply(unlisted, None, [cell] * len(stems)).text.split("\n")[:-1] for cell in cells)
    return list(zip(*columns, strict=True))


def measure(name: str, count: int, seed: int, folder: Path) -> str:
    original = wugsmith.load(name)
    stems = random_stems(Engine(original), count + NEW_STEMS, seed)
    forms = paradigms(original, stems, original.cells)
    rows = [("lemma", *original.cells), *((f"w{number}", *row) for number, row in enumerate(forms[:count]))]
    table, answer = folder / f"{name}.tsv", folder / f"{name}.rules"
    table.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    start = time.perf_counter()
    command = [sys.executable, "-m", "wugsmith", "solve", table, "-o", answer, "--force"]
    subprocess.run(command, check=True, capture_output=True)
    seconds = time.perf_counter() - start
    found = wugsmith.load(answer)
    derived = paradigms(found, stems[count:], original.cells)
    same = sum(new == old for new, old in zip(derived, forms[count:], strict=True))
    rules = sum(not rule.affix for rule in found.rules)
    return f"{name:16}{rules:3} rules {seconds:6.1f} s  {same} of {NEW_STEMS} new stems"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("grammars", nargs="*", default=["polish", "serbo-croatian", "turkish", "yawelmani"])
    parser.add_argument("--paradigms", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the tables and the grammars")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.grammars:
            print(measure(name, options.paradigms, options.seed, options.keep or Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
