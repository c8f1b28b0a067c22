"""What a rule sees of a batch, and the way back from there."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch import styles
from wugsmith.engine.batch.alphabet import Alphabet, Table
from wugsmith.engine.batch.arrays import Ints, Mask, marked, where
from wugsmith.engine.batch.edits import STARTS_WORD, Edits, Spans
from wugsmith.engine.batch.words import Words
from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import FOOT_EDGES, Boundary, Copy, Pattern, Segment, Syllable, walk
from wugsmith.engine.rules.mentions import names_vowel_quality, speaks_of, writes
from wugsmith.engine.rules.nuclei import Nuclei, Scales
from wugsmith.engine.rules.projection import Projection
from wugsmith.engine.rules.syllable_edges import edited
from wugsmith.engine.rules.syllables import Syllabifier
from wugsmith.engine.sounds.suprasegmentals import FLOATING_TONES


class View(NamedTuple):
    whole: Words
    seen: Words
    viewer: "Viewer"
    projection: Projection | None = None  # if anything is hidden
    barred: Mask | None = None  # in phrases, the gaps of `whole` in the words that the rule may not touch, if any
    is_phrase: bool = False

    def edited(self, edits: Edits) -> Words:
        """The whole words, after edits to those that are seen."""
        whole, restored = self.whole, self.restored(edits)
        if self.viewer.rule.keep_tone:
            from wugsmith.engine.rules.stability import with_tones_kept

            whole, restored = with_tones_kept(whole, restored)
        result, syllabify = _edited(whole, restored, {self.viewer: restored}), self.viewer.syllabify
        if syllabify and syllabify.still_holds(whole, result):
            result.syllabified_by = syllabify
        return result

    def restored(self, edits: Edits) -> Edits:
        """Edits to the words that are seen, as edits to the whole."""
        if not self.projection:
            return edits
        if self.is_phrase:
            from wugsmith.engine.batch.phrases import cut_at_written_edges

            edits = cut_at_written_edges(self.seen, edits)
        restored = self.projection.restore(edits, self._inserts_left(edits.dots))
        if self.viewer.rule.affix == "prefix" and self.whole.alphabet.dividers:
            from wugsmith.engine.batch.brackets import outside

            gaps = outside(self.whole, restored.start)
            return restored._replace(start=gaps, end=gaps)
        return restored

    def allowed(self, spans: Spans, dots: int) -> Ints:
        """Which of these spans of the seen words start where the rule isn't barred. `dots` is as in their edits."""
        assert self.barred is not None
        assert self.projection
        return where(~self.barred.take(self.projection.spans(spans, self._inserts_left(dots)).start))

    def spans(self, edits: Edits) -> Spans:
        """Where they lie in the whole words."""
        if self.projection:
            return self.projection.spans(edits, self._inserts_left(edits.dots))
        return Spans(edits.start, edits.end)

    def _inserts_left(self, dots: Ints | int) -> Mask | bool:
        return dots & STARTS_WORD == 0 if self.is_phrase else self.viewer.inserts_left


class Viewer:
    """A rule doesn't see what is off its tier, nor signs that it doesn't name.

    One that speaks of tone, and of no particular vowel, sees a syllable's vowels as one.
    """

    def __init__(self, alphabet: Alphabet, rule: Rule, syllabify: Syllabifier | None) -> None:
        self.alphabet, self.inventory, self.rule, self.syllabify = alphabet, alphabet.inventory, rule, syllabify
        elements = list(self.inventory.expanded(sum(rule.patterns(), ())))
        self.sees_syllables = any(isinstance(element, Syllable) for element in elements)
        self.sees_edges = self.sees_syllables or any(edge in elements for edge in (Boundary.SYLLABLE, *FOOT_EDGES))

    def __call__(self, words: Words) -> View:
        by_syllable = words.styled(styles.SYLLABLE_TONE)
        words = self.with_edges(words)
        hidden: list[Mask] = []
        if self.rule.tier is not None:
            hidden.append(~self.alphabet.members(self.rule.tier)(words.codes))
        if self.alphabet.sign.ever() and len(signs := self._unnamed_signs.positions(words.codes)):
            hidden.append(marked(len(words.codes), signs))
        if by_syllable and self._sees_one_vowel:
            hidden.append(Nuclei(words).satellites())
        elif by_syllable:
            words = Nuclei(words).spread()
        if self.alphabet.dividers and words.styled(styles.PHRASE):
            from wugsmith.engine.batch.phrases import barred_gaps, with_word_flags

            unseen = np.logical_or.reduce(hidden) if hidden else np.zeros(len(words.codes), bool)
            projection = Projection(with_word_flags(words), unseen)
            return View(words, projection.words, self, projection, barred_gaps(words), is_phrase=True)
        if not hidden:
            return View(words, words, self)
        projection = Projection(words, np.logical_or.reduce(hidden))
        return View(words, projection.words, self, projection)

    @property
    def manner(self) -> Hashable:
        """All that decides how a rule that sees the whole of some words makes an edit to them."""
        return self.rule.target, self.rule.change, self.rule.keep_tone, self.sees_syllables, self.syllabify

    def with_edges(self, words: Words) -> Words:
        """Syllabified by the template, if the rule or the words' tones need that."""
        if self.syllabify and (self.sees_edges or words.styled(styles.SYLLABLE_TONE)):
            return self.syllabify(words)
        return words

    @cached_property
    def _unnamed_signs(self) -> Table:
        """The floating tones are one tier: a rule that looks for any of them sees them all."""
        inventory = self.inventory
        named = self._literals(sum(self.rule.patterns(), ())) - FLOATING_TONES.keys()
        if self._literals(self._matched) & FLOATING_TONES.keys():
            named.update(FLOATING_TONES)
        return Table(
            self.alphabet, lambda sign: inventory.is_sign(sign) and sign not in named, also=self.alphabet.dividers
        )

    def _literals(self, pattern: Pattern) -> set[str]:
        return {element.text for element in self.inventory.expanded(pattern) if isinstance(element, Segment)}

    @property
    def _matched(self) -> Pattern:
        """All of the rule but its change."""
        return sum(replace(self.rule, change=()).patterns(), ())

    @cached_property
    def _sees_one_vowel(self) -> bool:
        described = sum(self.rule.patterns(), ())
        if not self.rule.change or self.sees_syllables or any(isinstance(element, Copy) for element in walk(described)):
            return False  # what is deleted or copied is so whole
        return speaks_of(self.inventory, described, "tone") and not names_vowel_quality(self.inventory, self._matched)

    @cached_property
    def writes_tone(self) -> bool:
        return writes(self.inventory, self.rule.target, self.rule.change, "tone")

    @cached_property
    def stresses_syllables(self) -> bool:
        """Stress that a rule gives to a σ is written before the onset."""
        return self.sees_syllables and writes(self.inventory, (), self.rule.change, "stress")

    @cached_property
    def in_scale(self) -> Scales:
        return Scales(self.alphabet)

    @cached_property
    def inserts_left(self) -> bool:
        """An insertion lands beside its left context. With no tier, that is never a word's edge, where accents are."""
        rule = self.rule
        if rule.affix:
            return rule.affix == "prefix" and rule.tier is not None
        return any(left and (rule.tier or left[-1] is not Boundary.WORD) for left, _ in rule.environments)


def edited_at_once(words: Words, by_viewer: Mapping[Viewer, Edits]) -> Words:
    """The words after several rules' edits, which are to the whole words, and don't overlap."""
    words = max(by_viewer, key=lambda viewer: viewer.sees_edges).with_edges(words)
    if words.styled(styles.SYLLABLE_TONE):
        words = Nuclei(words).spread()
    return _edited(words, Edits.concatenate(by_viewer.values()).in_order(), by_viewer)


def _edited(words: Words, edits: Edits, by_viewer: Mapping[Viewer, Edits]) -> Words:
    """`by_viewer` has the same edits, under the rules that make them."""
    result = _with_tones_placed(words, edits, by_viewer)
    for viewer, own in by_viewer.items():
        if viewer.stresses_syllables:
            result = result.with_style(words.rows(own.start), styles.ONSET_STRESS)
    return result


def _with_tones_placed(words: Words, edits: Edits, by_viewer: Mapping[Viewer, Edits]) -> Words:
    if not words.styled(styles.TONE_STYLES):
        return edited(words, edits)
    toning = [viewer for viewer in by_viewer if viewer.writes_tone]
    if not toning:
        return Nuclei(edited(words, edits)).gathered()
    words = Nuclei(words).yielding(Edits.concatenate(by_viewer[viewer] for viewer in toning))
    return Nuclei(toning[0].in_scale(edited(words, edits))).gathered()
