"""The words on which this learner's own matching is the engine's, and the refusal of others.

There are too many contexts to give each to the engine, so an `Index` matches them. It knows segments, natural classes
and the word's edge, in words that are plain strings of segments, with or without stress, dots and boundaries.

Two things make a word less plain. A rule looks past a sign (ꜜ, ‿, a word accent) unless it names it, and sees a tone
that is typed after a diphthong on each of its vowels. Contexts follow the engine in both, but a change at such a
place may not. So where the data has either, the engine counts every rule again, and a difference is an error.
"""

from collections.abc import Collection, Sequence

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.rules.nuclei import Nuclei
from wugsmith.learner.albright_hayes.islands import Tally
from wugsmith.learner.common.corpus import Pair, Word


def with_tones_spread(pairs: Sequence[Pair], engine: Engine) -> list[Word]:
    """Each stem as a rule sees it, with a syllable's tone on every vowel of that syllable."""
    stems = [pair.stem for pair in pairs]
    if not any(engine.inventory.phone(segment).tone_letters for segment in set().union(*stems)):
        return stems
    return engine.segments(Nuclei(engine.read([pair.stem_text(engine) for pair in pairs])).spread())


def unplain(pairs: Sequence[Pair], signs: Collection[str], engine: Engine) -> list[Pair]:
    """The pairs with one of the signs, or with a tone that several vowels share."""
    return [
        pair
        for pair, seen in zip(pairs, with_tones_spread(pairs, engine), strict=True)
        if seen != pair.stem or (signs and any(segment in signs for segment in pair.stem + pair.form))
    ]


def check(grammar: Grammar, pairs: Sequence[Pair], suspects: Sequence[Pair], by_token: bool) -> None:
    """Hold the rules of a grammar's first block to the engine: their counts, and that they give each suspect's form."""
    block, rules = grammar.blocks[0]
    tally = Tally(grammar, block, pairs)
    derived: set[Pair] = set()
    for rule in rules:
        hits, misses = tally.outcomes(rule)
        derived.update(hits)
        if rule.hits != (_count(hits, by_token), _count(hits + misses, by_token)):
            met = set(hits + misses)
            raise refusal(next((pair for pair in suspects if pair in met), suspects[0]))
    for pair in suspects:
        if pair not in derived:
            raise refusal(pair)


def refusal(pair: Pair) -> WugsmithError:
    return WugsmithError(
        f"this learner can't follow a change at a sign or under a diphthong's tone, as in {pair.lemma}",
        pair.place,
        "Take out signs such as ꜜ and ‿, tie a diphthong (a͡i⁵¹), or use --learner compact.",
    )


def _count(pairs: Sequence[Pair], by_token: bool) -> int:
    return round(sum(pair.frequency for pair in pairs)) if by_token else len(pairs)
