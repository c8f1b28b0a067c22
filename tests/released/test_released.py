"""Files that release 0.1.0 wrote still open whole, and derive the forms that they did.

Never regenerate or edit them. Each learner wrote one, `fmt` wrote the others, and `test --update` the golden files.
"""

import re
from pathlib import Path

import pytest

import wugsmith

FOLDER = Path(__file__).parent
RULES_ENTRIES_TESTS = {
    "albright-hayes": (22, 0, 0),
    "by-hand": (22, 14, 3),
    "compact": (5, 21, 0),
    "compact-letters": (5, 13, 0),
    "compact-paradigms": (8, 14, 0),
    "dunbar-basic": (6, 0, 0),
    "dunbar-dl": (40, 5, 0),
    "dunbar-el": (6, 6, 0),
    "dunbar-ml": (6, 6, 0),
    "dunbar-naive": (13, 0, 0),
    "own-features": (2, 2, 0),
    "pinker-prince": (14, 0, 0),
}
pytestmark = pytest.mark.parametrize("name", RULES_ENTRIES_TESTS)


def lines(name):
    return [line for line in (FOLDER / name).read_text(encoding="utf-8").split("\n") if line]


def comments(lines):
    return [line.partition("%")[2] for line in lines if "%" in line]


def with_onset_stress(form):
    """In a dotted word, a stress that a rule assigns is written before the onset."""
    return re.sub(r"(?<=\.)([^.aeiou]+)ˈ", r"ˈ\1", form)


def test_it_opens_whole(name):
    grammar, stored = wugsmith.load(FOLDER / f"{name}.rules"), lines(f"{name}.rules")
    assert (len(grammar.rules), len(grammar.entries), len(grammar.tests)) == RULES_ENTRIES_TESTS[name]
    assert len(grammar.statements) == len(stored)
    written = wugsmith.write(grammar)
    assert comments(written.split("\n")) == comments(stored)
    for sign in ("@", "=", "/"):  # options, beliefs, environments and listed forms
        assert written.count(sign) == "".join(stored).count(sign)


def test_it_derives_the_same_forms(name):
    grammar, golden = wugsmith.load(FOLDER / f"{name}.rules"), {}
    for line in lines(f"{name}.golden")[1:]:
        lemma, stem, cell, form = line.split("\t")
        golden.setdefault((lemma, stem, cell), {})[form] = None
    for (lemma, stem, cell), forms in golden.items():
        derived = wugsmith.apply(grammar, stem, lemma=lemma or None, cell=cell or None)
        assert derived == " ~ ".join(map(with_onset_stress, forms))


def test_its_tests_and_its_golden_file_pass(name):
    verdict = wugsmith.run_tests(FOLDER / f"{name}.rules")
    assert verdict, str(verdict)
    assert verdict.forms == len(lines(f"{name}.golden")) - 1
