"""`parse` against `apply`, on eight slots and 10,000 stems: python benchmarks/parse_slots.py"""

import csv
import random
import resource
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import WUGSMITH, header, measure, row

import wugsmith
from wugsmith.engine.derivation import Engine

STEMS, FORMS, RUNS = 10_000, 1000, 3
VOWELS = "aeiɯou"
MOST_RATIO = 5
SLOTS = [
    {"DIM": "dʒɯk", "AGT": "dʒɯ"},
    {"ABST": "lɯk", "PRIV": "sɯz", "COM": "lɯ"},
    {"PL": "lar"},
    {"1SG": "ɯm", "2SG": "ɯn", "1PL": "ɯmɯz", "2PL": "ɯnɯz"},
    {"LOC": "da", "ABL": "dan", "DAT": "a", "GEN": "ɯn", "ACC": "ɯ"},
    {"Q": "mɯ"},
    {"PST": "dɯ", "EVID": "mɯʃ", "COND": "sa"},
    {"S1": "ɯm", "S2": "sɯn", "S3PL": "lar"},
]
PHONOLOGY = """block phonology
  ɯ -> ∅ / V + _ C
  ∅ -> j / V + _ V
  {a, ɯ} -> {e, i} / [+syllabic, -back] C0 _ @ltr
  [+syllabic, +high] -> [αround] / [+syllabic, αround] C0 + C0 _ @ltr
  [-sonorant, -continuant] -> [-voice] / [-voice] + _
  k -> ɡ / V _ + V
"""


def grammar(stems):
    lines = ["segment dʒ tʃ"]
    for number, slot in enumerate(SLOTS):
        lines += [f"block slot{number} @first-match", *(f"  -{affix} @tags={tag}" for tag, affix in slot.items())]
    return "\n".join([*lines, PHONOLOGY, "lexicon", *(f"  w{number} /{stem}/" for number, stem in enumerate(stems))])


def made_up_stems(chance):
    stems = {}
    while len(stems) < STEMS:
        shape = chance.choice(["CVC", "CVCV", "CVCVC", "CVCCVC"])
        stems["".join(chance.choice("pbtdkmnlrszj" if kind == "C" else VOWELS) for kind in shape)] = None
    return list(stems)


def every_analysis(stems, forms):
    """By brute force, by deriving alone: each form with every stem and cell that gives it.

    There are 23,040 cells, too many for each stem. But the rules see only a stem's last vowel and last segment, and
    an affix changes only that segment. So of the stems that end alike, one is derived in every cell.
    """
    engine = Engine(wugsmith.read(grammar([])))
    cells = [";".join(filter(None, choice)) for choice in product(*(["", *slot] for slot in SLOTS))]
    alike = {}
    for stem, (bare,) in zip(stems, engine.apply(stems).forms, strict=True):
        last_vowel = next(segment for segment in reversed(bare) if segment in VOWELS)
        alike.setdefault((last_vowel, bare[-1]), []).append((stem, bare[:-1]))
    cuts = [(form, form[:at], form[at:]) for form in set(forms) for at in range(len(form))]
    for group in alike.values():
        model, model_body = group[0]
        outputs = engine.apply([model] * len(cells), None, [cell or None for cell in cells]).forms
        cells_by_ending, stems_by_body = {}, {}
        for cell, (output,) in zip(cells, outputs, strict=True):
            cells_by_ending.setdefault(output[len(model_body) :], []).append(cell)
        for stem, body in group:
            stems_by_body.setdefault(body, []).append(stem)
        for form, body, ending in cuts:
            yield from product([form], stems_by_body.get(body, ()), cells_by_ending.get(ending, ()))


def cpu_seconds(command, folder):
    """The mean over the runs."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    measure([WUGSMITH, *command.split()], cwd=folder, runs=RUNS)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) / RUNS


def table(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"))


def main(folder):
    chance = random.Random(0)
    stems = made_up_stems(chance)
    cells = (";".join(chance.choice(list(slot)) for slot in SLOTS if chance.random() < 0.6) for _ in range(FORMS))
    asked = [(chance.choice(stems), cell) for cell in cells]
    (folder / "slots.rules").write_text(grammar(stems), "utf-8")
    (folder / "asked.tsv").write_text(
        "".join(f"{stem}\t{cell}\n" for stem, cell in [("stem", "cell"), *asked]), "utf-8"
    )
    applying = cpu_seconds("apply slots.rules -i asked.tsv -o derived.tsv", folder)
    forms = [one["output"] for one in table(folder / "derived.tsv")]
    (folder / "forms.tsv").write_text("\n".join(["form", *forms]), "utf-8")
    parsing = cpu_seconds("parse slots.rules -i forms.tsv -o parsed.tsv", folder)
    found = {(one["form"], one["stem"], one["cell"]) for one in table(folder / "parsed.tsv")}
    recovered = sum((form, *source) in found for form, source in zip(forms, asked, strict=True))
    expected = set(every_analysis(stems, forms))
    header(
        "Forms", "Sources found", "Analyses", "Missed", "Spurious", "apply, CPU s", "parse, CPU s", "Ratio", "Target"
    )
    missed, spurious = len(expected - found), len(found - expected)
    row(FORMS, recovered, len(expected), missed, spurious, applying, parsing, parsing / applying, f"≤ {MOST_RATIO}")
    if missed or spurious or recovered < FORMS:
        raise SystemExit("parse and brute force disagree")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name))
