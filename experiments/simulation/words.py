"""What a study needs to know of its words beyond the corpus: which are weak, and which are held out."""

from typing import Any

from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.corpus import read_corpus
from wugsmith.experiments.notes import Tell
from wugsmith.experiments.simulation.watching import Key
from wugsmith.learner.common.corpus import Corpus, Pair
from wugsmith.tables.columns import Columns
from wugsmith.tables.java_files import is_java_file
from wugsmith.tables.pairs import read_pairs

_WEAK = {"weak": True, "regular": True, "strong": False, "irregular": False}


def weak_by_class(corpus: Corpus, table: Any, columns: Columns = None, encoding: str | None = None) -> dict[Key, bool]:
    """The words that the `class` column of the corpus's table calls regular or weak, and irregular or strong."""
    if is_java_file(table):
        return {}
    names = [(name or "").lower() for name in read_pairs(table, columns, encoding).optional("class")]
    return {Key.of(pair): _WEAK[name] for pair, name in zip(corpus.pairs, names, strict=True) if name in _WEAK}


def read_unseen(table: Any, corpus: Corpus, columns: Columns, encoding: str | None, tell: Tell) -> tuple[Pair, ...]:
    """Pairs to test on, less any whose stem is in the corpus with the same form or lemma."""
    rows = read_pairs(table, columns, encoding)
    pairs = read_corpus(rows, given=[Grammar(corpus.declarations)], tell=tell).pairs
    if any(pair.cell for pair in corpus.pairs):  # a table of one cell is read without it
        pairs = tuple(pair._replace(cell=cell) for pair, cell in zip(pairs, rows.column("cell"), strict=True))
    heard = {(pair.stem, pair.form) for pair in corpus.pairs} | {(pair.stem, pair.lemma) for pair in corpus.pairs}
    novel = tuple(pair for pair in pairs if not {(pair.stem, pair.form), (pair.stem, pair.lemma)} & heard)
    if len(novel) < len(pairs):
        tell(f"Left out {len(pairs) - len(novel):,} of the unseen words, which are in the training data.")
    return novel
