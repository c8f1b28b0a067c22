"""The rules that follow suffixation: forwards to a pronunciation, and backwards to a base and a suffix."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar
from wugsmith.learner.common.corpus import Pair, Word
from wugsmith.learner.dunbar.given import Given
from wugsmith.learner.dunbar.signals import split_suffix


class Inflection(NamedTuple):
    """What the morphology makes of a stem. The suffix is None if none attached, not even the null one."""

    base: Word
    suffix: Word | None


class Prediction(NamedTuple):
    """A form, and the inflection behind it."""

    form: Word
    base: Word
    suffix: Word | None


class Phonology:
    """The given phonology, which may have no rules."""

    def __init__(self, given: Given) -> None:
        self.engine = Engine(Grammar((*given.declarations, *given.phonology)))
        self.empty = not given.phonology

    def surface(self, words: Sequence[tuple[Inflection, str | None]]) -> list[list[Word]]:
        """How each inflection can be pronounced in its cell."""
        if self.empty or not words:
            return [[base + (suffix or ())] for (base, suffix), _ in words]
        space = "" if self.engine.inventory.name == "letters" else " "
        texts = [space.join(base if suffix is None else (*base, "+", *suffix)) for (base, suffix), _ in words]
        outputs = self.engine.apply(texts, cells=[cell for _, cell in words])
        return split_variants(self.engine, outputs.forms)

    def analyse(self, pairs: Sequence[Pair], longest: int) -> list[Prediction]:
        """Each form as a base and a suffix: (32), and then as deep as the phonology lets us go.

        A suffix that is heard somewhere may lie behind other forms too, as -d lies behind walked and needed. Of the
        analyses that give a form, we take one that leaves the stem alone, with the suffix that could serve most words.
        """
        heard = [Inflection(*split_suffix(pair.stem, pair.form, longest)) for pair in pairs]
        possible = self._possible_analyses(pairs, heard)
        served = Counter(analysis.suffix for analyses in possible for analysis in analyses)

        def best(pair: Pair, analyses: list[Inflection]) -> Inflection:
            return max(analyses, key=lambda analysis: (analysis.base == pair.stem, served[analysis.suffix]))

        return [
            Prediction(pair.form, *best(pair, analyses or [as_heard]))
            for pair, analyses, as_heard in zip(pairs, possible, heard, strict=True)
        ]

    def _possible_analyses(self, pairs: Sequence[Pair], heard: Sequence[Inflection]) -> list[list[Inflection]]:
        """For each pair: its stem or its base as heard, with any suffix that is heard, if they give its form."""
        possible: list[list[Inflection]] = [[] for _ in pairs]
        if self.empty:
            return possible
        bases = [(row, base) for row, pair in enumerate(pairs) for base in dict.fromkeys((pair.stem, heard[row].base))]
        for suffix in sorted({inflection.suffix or () for inflection in heard}):
            words = [(Inflection(base, suffix), pairs[row].cell) for row, base in bases]
            for (row, base), forms in zip(bases, self.surface(words), strict=True):
                if pairs[row].form in forms:
                    possible[row].append(Inflection(base, suffix))
        return possible


def split_variants(engine: Engine, outputs: Sequence[Sequence[str]]) -> list[list[Word]]:
    """The segments of each variant of each word."""
    words = iter(engine.split([form for variants in outputs for form in variants]))
    return [[next(words) for _ in variants] for variants in outputs]
