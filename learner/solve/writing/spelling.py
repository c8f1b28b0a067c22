"""Underlying forms spelt as the table spells its own: `ˈkot` or `kˈot`, `pan⁵¹` or `pa⁵¹n`."""

from collections.abc import Callable
from functools import cache
from typing import TypeAlias

import numpy as np

from wugsmith.engine.batch import styles
from wugsmith.engine.batch.words import Words
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.solve.problem import Problem

Spell: TypeAlias = Callable[[Word], str]
_PLACES_OF_MARKS = styles.ONSET_STRESS | styles.VOWEL_TONE | styles.SYLLABLE_TONE


def spelling_of(problem: Problem) -> Spell:
    """The engine writes a form as its stem is written, so this also decides how the file's outputs are spelt."""
    engine = Engine(Grammar(problem.declarations))
    typed = engine.read([text for paradigm in problem.paradigms for text in paradigm.typed if text])
    style = np.bitwise_or.reduce(typed.style, keepdims=True) & _PLACES_OF_MARKS
    if not style.any():
        return engine.join

    @cache
    def spell(word: Word) -> str:
        plain = engine.join(word)
        if not word or " " in plain:
            return plain
        (text,) = engine.spell(Words(engine.alphabet, engine.read([word]).codes, style))
        return text if engine.segments(engine.read([text])) == [word] else plain

    return spell
