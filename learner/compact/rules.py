"""From pairs to rules and marks: the heart of the learner, step by step."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar, Mark, Statement
from wugsmith.learner.common.corpus import Pair, Progress
from wugsmith.learner.common.lexemes import Lexeme, cells_of
from wugsmith.learner.common.names import Names
from wugsmith.learner.compact.alphabet import Alphabet
from wugsmith.learner.compact.analysis import Analysis, analyse, without_oddities
from wugsmith.learner.compact.cascade import CascadeLearner
from wugsmith.learner.compact.classes import Classes
from wugsmith.learner.compact.given import Given
from wugsmith.learner.compact.laws import Law
from wugsmith.learner.compact.marks import complete
from wugsmith.learner.compact.rows import Rows, heads, novelty
from wugsmith.learner.compact.scopes import Paradigm
from wugsmith.learner.compact.spelling import declared
from wugsmith.learner.compact.writing import Writer


class Rules(NamedTuple):
    statements: list[Statement]
    marks: dict[int, list[Mark]]  # for each lexeme
    laws: dict[int, Law]  # by the number of its rule among the statements; harmony has none
    unparalleled: list[tuple[int, str | None]]  # the lexeme and cell of each rare word with a part that no other has


def learn_rules(pairs: Sequence[Sequence[Pair]], lexemes: Sequence[Lexeme], given: Given, progress: Progress) -> Rules:
    """`pairs` has what is to be learned for each lexeme, cell by cell."""
    alphabet = Alphabet(Engine(given.grammar), (word for own in pairs for pair in own for word in pair[:2]))
    cells = cells_of(lexemes)
    number = {cell: n for n, cell in enumerate(cells)}
    words = [
        Analysis(n, number[pair.cell], alphabet.encode(pair.stem), alphabet.encode(pair.form))
        for n, own in enumerate(pairs)
        for pair in own
    ]
    words, harmony = analyse(words, alphabet, {n for n, cell in enumerate(cells) if given.has_affix(cell)})
    weights, counts = novelty(lexemes), Counter(part for word in words for part in word.parts())
    unparalleled = [
        (word.lexeme, cells[word.cell])
        for word in words
        if weights[word.lexeme] > 0.5 and any(counts[part] == 1 for part in word.parts())
    ]
    words = without_oddities(words, lone=len(cells) == 1)
    if not words:
        return Rules([], {}, {}, unparalleled)

    archiphonemes: list[Statement] = [
        line
        for system in harmony
        for code, table in system.tables.items()
        for values in [" ~ ".join(alphabet.decode(sorted(set(table.values()))))]
        for line in declared(set(alphabet.decode(code)), int(code in alphabet.vowels), f"{values}, by harmony")
    ]
    engine = Engine(Grammar((*given.grammar.statements, *archiphonemes)))
    classes = Classes(engine, alphabet, [triggers for system in harmony for triggers in system.classes()])
    lexeme_of, cell_of = np.array([(word.lexeme, word.cell) for word in words]).T.copy()
    layers = CascadeLearner(
        words, Rows(lexeme_of, cell_of, Paradigm(cells), heads(lexemes), weights), classes, progress
    ).learn()
    if len(cells) > 1:
        complete([law for layer in layers for law in layer.laws], len(lexemes))
    names = Names([*given.grammar.marks, *(block.name for block, _ in given.grammar.blocks)])
    writer = Writer(layers, harmony, classes, lexemes, names)
    declarations = [*archiphonemes, *writer.declarations]
    laws = {len(declarations) + number: law for number, law in writer.laws.items()}
    return Rules([*declarations, *writer.statements], writer.marks, laws, unparalleled)
