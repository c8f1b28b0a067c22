"""What rules make of entries, and how far that is from the attested forms."""

from collections.abc import Sequence
from dataclasses import replace

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Entry, Grammar, Statement, Test
from wugsmith.learner.common.alignment import distance
from wugsmith.learner.common.corpus import Pair, Word

UNDERIVED = 99  # the distance of a word that has no form at all


class Deriver:
    """Runs rules on entries that the grammar needn't hold."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self.statements = tuple(line for line in statements if not isinstance(line, Entry | Test))
        self.engine = Engine(Grammar(self.statements))

    def texts(self, words: Sequence[tuple[Entry, str | None]]) -> list[tuple[str, ...]]:
        """The forms of each entry in its cell."""
        # A line break makes a key unlike the lemmas of included files.
        keys = {entry: f"\n{n}" for n, entry in enumerate(dict.fromkeys(entry for entry, _ in words))}
        engine = Engine(Grammar((*self.statements, *(replace(entry, lemma=key) for entry, key in keys.items()))))
        entries, cells = [entry for entry, _ in words], [cell for _, cell in words]
        return engine.apply([entry.stem for entry in entries], [keys[entry] for entry in entries], cells).forms

    def derive(self, words: Sequence[tuple[Entry, str | None]]) -> list[list[Word]]:
        """The same, as segments."""
        outputs = self.texts(words)
        forms = iter(self.engine.segments(self.engine.read([form for own in outputs for form in own])))
        return [[next(forms) for _ in own] for own in outputs]

    def right(self, words: Sequence[tuple[Entry, Pair]]) -> list[bool]:
        derived = self.derive([(entry, pair.cell) for entry, pair in words])
        return ["".join(pair.form) in map("".join, forms) for (_, pair), forms in zip(words, derived, strict=True)]


def nearest(forms: Sequence[Word], attested: Word) -> int:
    return min((distance(form, attested) for form in forms), default=UNDERIVED)
