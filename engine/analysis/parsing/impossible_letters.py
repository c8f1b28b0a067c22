"""The letters that no output of a grammar can have. A form in a spelling may have any, so they are no error."""

import unicodedata
from collections.abc import Sequence
from itertools import chain

from wugsmith.engine.analysis.parsing.reflexes import morph, reflexes, skeleton
from wugsmith.engine.analysis.parsing.underlying_stems import underlying_stems
from wugsmith.engine.derivation import Engine
from wugsmith.engine.patterns import Segment, walk

_SIGNS = " +*#"  # which stand between morphemes or words, or before a reconstruction


def impossible_letters(engine: Engine, forms: Sequence[str]) -> list[list[str]]:
    """For each form. Case and diacritics aside, since what a segment may become is known only roughly."""
    grammar = engine.grammar
    underlying = chain(*(stem.segments for stem in underlying_stems(engine)), *map(morph, grammar.rules))
    changes = reflexes(engine, set(underlying))
    listed = [one.form for entry in grammar.entries for one in entry.listed]
    letters = set("".join(chain(*changes.of.values(), changes.inserted, map(skeleton, listed))))
    written = (one.text for rule in grammar.rules for one in walk(rule.change) if isinstance(one, Segment))
    others = set("".join(chain(_SIGNS, written, listed, (entry.stem for entry in grammar.entries))))

    def is_possible(character: str) -> bool:
        if base := skeleton(character):
            return set(base) <= letters
        return character in others or character.isalpha() or bool(unicodedata.combining(character))

    distinct = (dict.fromkeys(unicodedata.normalize("NFC", form)) for form in forms)
    return [[character for character in own if not is_possible(character)] for own in distinct]
