"""A `@simultaneous` block under many markings: first which rules enter the contest for each word, then the contest."""

from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask, marked, mixed, tabulate
from wugsmith.engine.batch.words import Words
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Rule
from wugsmith.engine.rules import simultaneous

_Span = tuple[int, int]


class _Field(NamedTuple):
    """A word, and the rules that have entered the contest for it."""

    word: int
    rules: tuple[int, ...] = ()  # by their place among those that were called
    spans: frozenset[_Span] = frozenset()  # all that they claim


class Contest:
    """Fields go by number. Each state starts in the `initial` field of its word, and moves as rules enter."""

    def __init__(self, engine: Engine, words: Words, wugs: Ints) -> None:
        prints = engine.compiler.states(words) + mixed(wugs.astype(np.uint64))
        _, distinct, self.initial = np.unique(prints, return_index=True, return_inverse=True)
        self._engine, self._words = engine, words.take(distinct)
        self._fields = [_Field(word) for word in range(len(distinct))]
        self._rules: list[Rule] = []
        self._claims: dict[int, set[_Span]] = {}  # those of the rule that was called last, by word

    def call(self, rule: Rule, fields: Ints) -> Mask:
        """Make it this rule's turn to enter, and tell the fields whose word it matches."""
        self._rules.append(rule)
        self._claims = {}
        if claim := self._engine.compiled(rule).claim(self._words, None):
            start, end = claim.view.spans(claim.edits)
            for word, *span in zip(self._words.rows(start).tolist(), start.tolist(), end.tolist(), strict=True):
                self._claims.setdefault(word, set()).add(tuple(span))
        matches = np.array([field.word in self._claims for field in self._fields], bool)
        return matches.take(fields)

    def entered(self, fields: Ints) -> Ints:
        """These fields with the rule in them. It is left out where earlier rules claim its every span."""
        place, rule = len(self._rules) - 1, self._rules[-1]

        def with_rule(number: int) -> int:
            word, rules, spans = self._fields[number]
            if not rule.only_classifies:
                if self._claims[word] <= spans:
                    return number
                spans |= self._claims[word]
            self._fields.append(_Field(word, (*rules, place), spans))
            return len(self._fields) - 1

        return tabulate(with_rule, fields)

    def settled(self, fields: Ints) -> tuple[Words, list[tuple[Rule, Mask]]]:
        """The word that comes of each of these fields, and each rule with the fields in which it applied."""
        distinct, row_of_field = np.unique(fields, return_inverse=True)
        chosen = [self._fields[number] for number in distinct.tolist()]
        words = self._words.take([field.word for field in chosen])
        rows: dict[int, list[int]] = {}
        for row, field in enumerate(chosen):
            for place in field.rules:
                rows.setdefault(place, []).append(row)
        entrants = [
            simultaneous.Entrant(self._engine.compiled(self._rules[place]), marked(len(words), np.array(rows[place])))
            for place in sorted(rows)
        ]
        shares = simultaneous.shares(words, entrants)
        applied = [(share.application.rule, marked(len(words), share.applied).take(row_of_field)) for share in shares]
        return simultaneous.edited(words, shares).take(row_of_field), applied
