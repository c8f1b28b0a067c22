"""Compare foma, running each export, with `apply`.

    python benchmarks/foma_export.py [GRAMMAR WORDS]...

It takes every bundled grammar, on its stems with and without stress and on 2,000 random words, in every cell and in
none; and then each GRAMMAR given, on the words in the file WORDS.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import header, measure, row

import wugsmith
from wugsmith.engine.derivation import Engine

MADE_UP = 2000  # words for each grammar


def sample(grammar: wugsmith.Grammar) -> list[str]:
    """The stems with and without stress, and made-up words, every other one of two morphemes."""
    stems = [entry.stem.replace(" ", "") for entry in grammar.entries]
    segments = [segment for stem in Engine.of(grammar).split(stems) for segment in stem]
    rng = random.Random(1)

    def morpheme() -> str:
        return "".join(rng.choices(segments, k=rng.randint(1, 6)))

    made_up = [f"{morpheme()}+{morpheme()}" if number % 2 else morpheme() for number in range(MADE_UP)]
    return [*stems, *(stem.replace("ˈ", "") for stem in stems), *made_up]


def looked_up(queries: list[str], folder: Path) -> list[set[str]]:
    """flookup answers with a paragraph for each query, and in it a line for each output; `+?` is none."""
    typed = "".join(f"{query}\n" for query in queries)
    found = subprocess.run(["flookup", "-i", "g.bin"], cwd=folder, input=typed, capture_output=True, encoding="utf-8")
    answers = []
    for paragraph in found.stdout.split("\n\n")[:-1]:
        outputs = {output for _query, output in (line.split("\t") for line in paragraph.split("\n"))}
        answers.append(outputs - {"+?"})
    return answers


def compare(name: str, words: list[str] | None, folder: Path) -> bool:
    grammar = wugsmith.load(name)
    try:
        (folder / "g.foma").write_text(wugsmith.foma(grammar, tell=lambda note: None), encoding="utf-8")
    except wugsmith.WugsmithError:
        row(name, "refused", "", "", "", "")
        return True
    cost = measure(["foma", "-q", "-l", "g.foma", "-e", "save stack g.bin", "-s"], cwd=folder)
    asked = [(word, cell) for word in words or sample(grammar) for cell in [None, *grammar.cells]]
    theirs = looked_up([f"{word}@{cell}" if cell else word for word, cell in asked], folder)
    engine = Engine.of(grammar)
    ours = engine.apply([word for word, _ in asked], None, [cell for _, cell in asked]).forms
    answers = zip(asked, ours, theirs, strict=True)
    others = [(word, outputs) for (word, _), forms, outputs in answers if not is_same(engine, forms, outputs)]
    left_out = sum("+" in word and not outputs for word, outputs in others)
    counts = (len(asked), len(asked) - len(others), left_out)
    row(Path(name).stem, *(f"{count:,}" for count in counts), cost.seconds, round(cost.megabytes))
    return len(others) == left_out


def is_same(engine: Engine, forms: tuple[str, ...], outputs: set[str]) -> bool:
    """The network has no spaces or dots, and writes a stress before its vowel."""
    unspaced = {form.replace(" ", "") for form in forms}
    return unspaced == outputs or set(engine.split(list(unspaced))) == set(engine.split(list(outputs)))


def main(arguments: list[str]) -> None:
    jobs: list[tuple[str, list[str] | None]] = [
        (name, None) for name in wugsmith.bundled()["name"] if name != "english-verbs"
    ]
    for name, words in zip(arguments[::2], arguments[1::2], strict=True):
        jobs.append((name, Path(words).read_text("utf-8").split()))
    header("Grammar", "Words", "Same", "Compounds left out", "foma compiles in, s", "MB")
    with tempfile.TemporaryDirectory() as folder:
        agree = [compare(name, words, Path(folder)) for name, words in jobs]
    sys.exit(not all(agree))


if __name__ == "__main__":
    main(sys.argv[1:])
