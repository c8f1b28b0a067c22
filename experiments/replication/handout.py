"""The figures of Albright and Hayes's handout. Their learner draws no lots, so each is worked out once."""

import re
from typing import Any

from wugsmith.engine.analysis.case_runs import read
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.islands import islands
from wugsmith.experiments.replication.published import PUBLISHED, WUGS, Figures
from wugsmith.experiments.replication.verbs import as_table
from wugsmith.experiments.training import learn
from wugsmith.experiments.wugs.scoring import wug
from wugsmith.learner.common.corpus import Corpus
from wugsmith.learner.common.reliability import lower_limit
from wugsmith.tables.java_files import is_java_file

LEVEL = 0.75
ENCODING = "macintosh"  # of the authors' files
_SYMBOLS = dict(zip("ˈ eɪ oʊ ɝ ɪ ʌ ŋ ɛ æ ɔ ʃ ɹ ə ɑ ʊ".split(" "), ["", *"eo‘I√NEQçSr´aU"], strict=True))  # noqa: SIM905
_UNSTRESSED = str.maketrans("ɛɔ", "eo", "ˈˌ")  # Italian has ɛ and ɔ only under stress
_ISLANDS = {
    "Italian, after min": "o -> a r e / m i n _ #",
    "Italian default": "o -> a r e / _ #",
    "Spanish, before k": "a m o s -> o / e k [+consonantal]* _ #",
    "Spanish default": "a m o s -> o / e [+consonantal]* _ #",
}


def arithmetic() -> Figures:
    """(21), and the confidences of (50) from its own counts."""
    counted = {cell: found for cell in PUBLISHED if (found := re.fullmatch(r"(\d+)/(\d+)", cell[1]))}
    return {cell: float(lower_limit(int(found[1]), int(found[2]), LEVEL)) for cell, found in counted.items()}


def in_their_symbols(text: str) -> str:
    return re.sub("|".join(_SYMBOLS), lambda found: _SYMBOLS[found[0]], text)


def english(source: Any, corpus: Corpus) -> Figures:
    """(27), (60), (61) and the English rows of (50). A `.in` file is taken to use the authors' own symbols."""
    spelt = in_their_symbols if is_java_file(source) else str
    table, inventory = (source, None) if is_java_file(source) else (as_table(corpus.pairs), "english")
    options: dict[str, Any] = {
        "confidence": LEVEL,
        "impugnment": False,
    }  # the rules of (27) have their plain confidence
    grammar = learn(table, "albright-hayes", inventory=inventory, encoding=ENCODING, tell=lambda note: None, **options)
    asked = [{"stem": spelt(stem), "form": spelt(form)} for _, stem, form, _ in WUGS]
    scores = wug(grammar, asked, scorer="confidence")["score"]
    figures: Figures = {
        (table, f"{stem} {form}", "confidence"): score
        for (table, stem, form, _), score in zip(WUGS, scores, strict=True)
    }
    vowels = ", ".join(f"'{spelt(vowel)}'" for vowel in "ɪɛæʌɑʊə")
    rules = {"English, after a short vowel and p": f"-d / {{{vowels}}} p _", "English default": "-d"}
    return figures | _counts(grammar, rules, as_table(corpus.pairs))


def romance(language: str, corpus: Corpus) -> Figures:
    """The Italian or the Spanish rows of (50), stress aside."""
    rules = {row: rule for row, rule in _ISLANDS.items() if row.startswith(language)}
    pairs = {name: [text.translate(_UNSTRESSED) for text in texts] for name, texts in as_table(corpus.pairs).items()}
    return _counts(read("\n".join(["block endings @best", *rules.values()])), rules, pairs)


def _counts(grammar: Grammar, rules: dict[str, str], pairs: dict[str, list[str]]) -> Figures:
    figures: Figures = {}
    for row, rule in rules.items():
        counted = islands(grammar, data=pairs, rules=[rule], confidence=LEVEL, tell=lambda note: None)
        figures |= {("50", row, measure): counted[measure][0] for measure in ("hits", "scope", "confidence")}
    return figures
