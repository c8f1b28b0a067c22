"""The glosses of what `parse` finds."""

from collections.abc import Sequence

from wugsmith.engine.analysis.parsing.parser import Parse
from wugsmith.engine.derivation import Engine, Showing
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.morphemes.members import stem_gloss
from wugsmith.engine.traits import Traits
from wugsmith.engine.wording import VARIANT


def glosses(grammar: Grammar, parses: Sequence[Parse]) -> dict[Parse, str]:
    """As `apply --gloss` gives them."""
    if not parses:
        return {}
    texts = [
        parse.stem if parse.entry or parse.members else f"{parse.stem}{Traits(parse.marks, parse.tags or None)}"
        for parse in parses
    ]
    lemmas = [parse.entry.lemma if parse.entry else None for parse in parses]
    outputs = Engine.of(grammar, Showing(gloss=True)).apply(texts, lemmas, [parse.cell for parse in parses])
    lines = zip(parses, outputs.columns["gloss"], strict=True)
    return {parse: VARIANT.join(dict.fromkeys(_of_its_members(parse, line.split(VARIANT)))) for parse, line in lines}


def _of_its_members(parse: Parse, variants: list[str]) -> list[str]:
    """A compound is glossed once for each choice among its members' homonyms."""
    own = "-".join(map(stem_gloss, parse.members))
    return [variant for variant in variants if own in variant] or variants
