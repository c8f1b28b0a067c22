"""Rules compiled over one alphabet, each when it is first used."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import cache, cached_property, lru_cache
from typing import NamedTuple, assert_never

import numpy as np

from wugsmith.engine.batch import styles
from wugsmith.engine.batch.alphabet import Alphabet
from wugsmith.engine.batch.arrays import Ints, mixed
from wugsmith.engine.batch.codes import FIXED, FOOT_END, FOOT_START, SYLLABLE
from wugsmith.engine.batch.words import Words
from wugsmith.engine.grammar import Associate, Feet, Grammar, Rule, Syllabification
from wugsmith.engine.rules.application import Application
from wugsmith.engine.rules.matching import Matcher
from wugsmith.engine.rules.syllables import Syllabifier
from wugsmith.engine.sounds.inventory import Inventory

_MOST_VERSIONS = 1000  # of a grammar that share one stock, to which each may add some symbols and tables
_MOST_RULES = 1 << 14  # that one stock keeps compiled


class _Tools(NamedTuple):
    """What rules are compiled with, under one `syllables` line and one `heavy` line."""

    matcher: Matcher
    syllabify: Syllabifier | None


class _Setup(NamedTuple):
    """What two grammars must have in common to share compiled rules."""

    source: str
    inventory: Inventory
    has_phrases: bool
    has_cycles: bool
    tracks_changes: bool
    glosses: bool


class _Stock:
    """An alphabet and what has been compiled over it, which the versions of a grammar share as it is edited."""

    def __init__(self, setup: _Setup) -> None:
        self.setup, self.versions = setup, 0
        self.alphabet = Alphabet(setup.inventory, setup.tracks_changes, setup.glosses)
        self.tools = cache(self._new_tools)
        self._compiled = lru_cache(_MOST_RULES)(self._new_application)

    def application(self, rule: Rule, lines: Syllabification) -> Application:
        """The caller's own. Equal rules share the rest of what is compiled, wherever they stand."""
        if rule.place is None:  # a learner's draft, which is seldom met again
            return self._new_application(rule, lines)
        application = copy(self._compiled(rule, lines))
        application.rule = rule
        return application

    def _new_application(self, rule: Rule, lines: Syllabification) -> Application:
        matcher, syllabify = self.tools(lines)
        return _kind(rule)(matcher, rule, syllabify)

    def _new_tools(self, lines: Syllabification) -> _Tools:
        matcher = Matcher(self.alphabet, lines.heavy, self.setup.has_phrases)
        return _Tools(matcher, Syllabifier(matcher, lines.template) if lines.template else None)


class Compiler:
    def __init__(self, grammar: Grammar, glosses: bool = False, earlier: Iterable["Compiler"] = ()) -> None:
        """It shares its stock with the first of the `earlier` ones that has the same setup."""
        tracks_changes = any(rule.derived for rule in grammar.rules)
        setup = _Setup(
            grammar.source, Inventory.of(grammar), grammar.has_phrases, grammar.has_cycles, tracks_changes, glosses
        )
        stocks = (compiler._stock for compiler in earlier if compiler._stock.versions < _MOST_VERSIONS)
        self._stock: _Stock = next((stock for stock in stocks if stock.setup == setup), None) or _Stock(setup)
        self._stock.versions += 1
        self.grammar, self.alphabet, self._tools = grammar, self._stock.alphabet, self._stock.tools
        self.matcher, self.syllabify = self._tools(grammar.syllabification())
        # By identity, since hashing a rule walks all of it. The application keeps the rule alive, and its id unique.
        self._applications: dict[int, Application] = {}

    def compiled(self, rule: Rule) -> Application:
        if id(rule) not in self._applications:
            application = self._stock.application(rule, self.grammar.syllabification(rule))
            self._applications[id(rule)] = application
            if (position := self.grammar.position(rule)) is not None:
                application.position, application.block = position, self.grammar.schedule[position].block
        return self._applications[id(rule)]

    def with_structure(self, words: Words, rule: Rule | None = None) -> Words:
        """To be written with the syllables and feet that they have at a rule, or at the end, if a template holds."""
        syllabify = self._tools(self.grammar.syllabification(rule)).syllabify
        if not syllabify or not len(words):
            return words
        style = words.style & ~styles.STYLE(styles.UNDOTTED_STRESS) | styles.DOTTED | styles.ONSET_STRESS | styles.FEET
        return syllabify(Words(words.alphabet, words.codes, style))

    def pronounced(self, words: Words) -> Words:
        """Without what only rules see: brackets, floating tones, and features of one's own."""
        words = words.undivided()
        if self.alphabet.floating.ever():
            words = words.without(self.alphabet.floating.positions(words.codes))
        if self.alphabet.inventory.own_features:
            words = words.rewritten(np.arange(len(words.codes)), self._disowned(words.codes))
        return words

    @cached_property
    def _disowned(self) -> Callable[[Ints], Ints]:
        return self.alphabet.mapping(lambda segment: segment.removesuffix(self.alphabet.inventory.phone(segment).own))

    def syllabified(self, words: Words, rule: Rule | None = None) -> Words:
        """With the edges that the template gives at a rule, or at the end, if there is one."""
        syllabify = self._tools(self.grammar.syllabification(rule)).syllabify
        return syllabify(words) if syllabify and len(words) else words

    def states(self, words: Words) -> Ints:
        """A hash of all that a rule can change in a word: segments, boundaries, edges, feet, and whether dots show."""
        prints = words.fingerprints()
        if self.syllabify or words.styled(styles.SHOWS_SYLLABLES):
            words = self.syllabified(words)
            prints += words.flag_prints(SYLLABLE) + mixed(words.flag_prints(FIXED))
            prints += (words.style & styles.DOTTED).astype(np.uint64)
        if self.grammar.has_feet:
            prints += mixed(mixed(words.flag_prints(FOOT_START) + mixed(words.flag_prints(FOOT_END))))
        return prints


def _kind(rule: Rule) -> type[Application]:
    match rule.step:
        case Feet():
            from wugsmith.engine.prosody.feet import Footing

            return Footing
        case Associate():
            from wugsmith.engine.prosody.association import Association

            return Association
        case None if rule.cycle:
            from wugsmith.engine.prosody.cycles import CyclicAffix

            return CyclicAffix
        case None:
            return Application
        case _:
            assert_never(rule.step)
