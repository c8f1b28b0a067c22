"""The figures of Albright and Hayes's handout. Their learner draws no lots, so each is worked out once."""

import re
from typing import Any

from wugsmith.dsl.reader import read_grammar
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.islands import Recount, find_islands
from wugsmith.experiments.provenance import Source
from wugsmith.experiments.replication.published import PUBLISHED, WUGS, Figures
from wugsmith.experiments.replication.verbs import as_table
from wugsmith.experiments.training import train
from wugsmith.experiments.wugs.results import wug_test
from wugsmith.learner.common.corpus import Corpus
from wugsmith.learner.common.reliability import lower_limit
from wugsmith.tables.java_files import is_java_file
from wugsmith.tables.reader import read_table

LEVEL = 0.75
ENCODING = "macintosh"  # of the authors' files
# Ours to theirs, a diphthong before its parts.
_SYMBOLS = {"ˈ": "", "eɪ": "e", "oʊ": "o"} | dict(zip("ɝɪʌŋɛæɔʃɹəɑʊ", "‘I√NEQçSr´aU", strict=True))
_UNSTRESSED = str.maketrans("ɛɔ", "eo", "ˈˌ")  # Italian has ɛ and ɔ only under stress
_ISLANDS = {
    "Italian, after min": "o -> a r e / m i n _ #",
    "Italian default": "o -> a r e / _ #",
    "Spanish, before k": "a m o s -> o / e k [+consonantal]* _ #",
    "Spanish default": "a m o s -> o / e [+consonantal]* _ #",
}


def arithmetic() -> Figures:
    """(21), and the confidences of (50) from its own counts."""
    figures: Figures = {}
    for cell in PUBLISHED:
        if counts := re.fullmatch(r"(\d+)/(\d+)", cell.row):
            hits, scope = map(int, counts.groups())
            figures[cell] = float(lower_limit(hits, scope, LEVEL))
    return figures


def in_their_symbols(text: str) -> str:
    return re.sub("|".join(_SYMBOLS), lambda found: _SYMBOLS[found[0]], text)


def english(source: Any, corpus: Corpus) -> Figures:
    """(27), (60), (61) and the English rows of (50). A `.in` file is taken to use the authors' own symbols."""
    spelt = in_their_symbols if is_java_file(source) else str
    table, inventory = (source, None) if is_java_file(source) else (as_table(corpus.pairs), "english")
    options = {"confidence": LEVEL, "impugnment": False}  # the rules of (27) have their plain confidence
    grammar = train(Source(table, inventory, encoding=ENCODING), "albright-hayes", options)
    asked = read_table([{"stem": spelt(wug.stem), "form": spelt(wug.form)} for wug in WUGS])
    scores = wug_test(grammar, asked, "confidence")["score"]
    figures: Figures = {
        (wug.table, f"{wug.stem} {wug.form}", "confidence"): score for wug, score in zip(WUGS, scores, strict=True)
    }
    vowels = ", ".join(f"'{spelt(vowel)}'" for vowel in "ɪɛæʌɑʊə")
    rules = {"English, after a short vowel and p": f"-d / {{{vowels}}} p _", "English default": "-d"}
    return figures | _counts(grammar, rules, as_table(corpus.pairs))


def romance(language: str, corpus: Corpus) -> Figures:
    """The Italian or the Spanish rows of (50), stress aside."""
    rules = {row: rule for row, rule in _ISLANDS.items() if row.startswith(language)}
    pairs = {name: [text.translate(_UNSTRESSED) for text in texts] for name, texts in as_table(corpus.pairs).items()}
    return _counts(read_grammar("\n".join(["block endings @best", *rules.values()])), rules, pairs)


def _counts(grammar: Grammar, rules: dict[str, str], pairs: dict[str, list[str]]) -> Figures:
    figures: Figures = {}
    for row, rule in rules.items():
        counted = find_islands(grammar, [rule], Recount(pairs, LEVEL))
        figures |= {("50", row, measure): counted[measure][0] for measure in ("hits", "scope", "confidence")}
    return figures
