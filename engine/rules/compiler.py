"""Rules compiled over one alphabet, each when it is first used."""

import numpy as np

from wugsmith.engine.batch import styles
from wugsmith.engine.batch.alphabet import Alphabet
from wugsmith.engine.batch.arrays import Ints, mixed
from wugsmith.engine.batch.codes import FIXED, SYLLABLE
from wugsmith.engine.batch.words import Words
from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import Pattern
from wugsmith.engine.rules.application import Application
from wugsmith.engine.rules.matching import Matcher
from wugsmith.engine.rules.syllables import Syllabifier


class Compiler:
    def __init__(self, alphabet: Alphabet, template: Pattern | None) -> None:
        self.matcher = Matcher(alphabet)
        self.syllabify = Syllabifier(self.matcher, template) if template else None
        # By identity, since hashing a rule walks all of it. The application keeps the rule alive, and its id unique.
        self._applications: dict[int, Application] = {}

    def compiled(self, rule: Rule) -> Application:
        if id(rule) not in self._applications:
            self._applications[id(rule)] = Application(self.matcher, rule, self.syllabify)
        return self._applications[id(rule)]

    def syllabified(self, words: Words) -> Words:
        """With the edges that the template gives, if there is one."""
        return self.syllabify(words) if self.syllabify and len(words) else words

    def states(self, words: Words) -> Ints:
        """A hash of all that a rule can change in a word: segments, boundaries, edges, and whether dots show."""
        prints = words.fingerprints()
        if self.syllabify or words.styled(styles.SHOWS_SYLLABLES):
            words = self.syllabified(words)
            prints += words.flag_prints(SYLLABLE) + mixed(words.flag_prints(FIXED))
            prints += (words.style & styles.DOTTED).astype(np.uint64)
        return prints
