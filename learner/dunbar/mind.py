"""All that the learner holds, at the start and at any moment after: rules, lexical entries and beliefs."""

from dataclasses import replace
from random import Random

from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import LIKELY, Block, Entry, Mark, Rule, Scope
from wugsmith.engine.tags import tags
from wugsmith.learner.common.conflicts import matches
from wugsmith.learner.common.corpus import Corpus, Word
from wugsmith.learner.common.generalisation import Context
from wugsmith.learner.common.names import Names
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.learner.dunbar.beliefs import Belief, Clock, Lesson, morpholexicality, stated
from wugsmith.learner.dunbar.certainties import Certainties
from wugsmith.learner.dunbar.components import Component, Hypothesis, Morphology
from wugsmith.learner.dunbar.derivation import inflect
from wugsmith.learner.dunbar.given import Part, take_in
from wugsmith.learner.dunbar.lexicon import MarkedLexeme, unmarked_lexemes
from wugsmith.learner.dunbar.notation import context_of, name_for
from wugsmith.learner.dunbar.options import DL, EL, ML, Basic
from wugsmith.learner.dunbar.phonology import Phonology


class Mind:
    def __init__(self, corpus: Corpus, options: Basic) -> None:
        self.corpus, self.options = corpus, options
        self.lexemes = unmarked_lexemes(corpus.pairs)
        self.given = take_in(corpus, options.start, options.phonology if isinstance(options, EL) else None)
        self.phonology = Phonology(self.given)
        self.engine = self.phonology.engine
        segments = (segment for pair in corpus.pairs for segment in pair.stem + pair.form)
        self.classes = NaturalClasses(self.engine, segments)
        self.clock, self.draw = Clock(), Random(options.seed).random
        self.certainties = Certainties()
        self.names = Names(name for rule in self._given_rules() for name in (rule.name, rule.mark) if name)
        self.morphology = {
            cell: Morphology(self._component(Part(cell, suffixing=False)), self._component(Part(cell, suffixing=True)))
            for cell in self._cells()
        }
        self._by_tags = {tags(cell or ""): morphology for cell, morphology in self.morphology.items()}
        self._recall_entries()

    def hypothesis(
        self, component: Component, rule: Rule, context: Context | None, morpholexical: float, exists: float
    ) -> Hypothesis:
        """A new rule, which is not yet in the component's order."""
        cell = next(iter(component.block.scope.cells), None)
        change = component.change(rule.target, rule.change)
        hypothesis = Hypothesis(
            replace(rule, name=rule.name or name_for(rule, cell, self.names)),
            change,
            context,
            self._rule_belief(morpholexical, component.morpholexical),
            self._rule_belief(exists, component.existence),
        )
        change.rules.append(hypothesis)
        if context:
            change.by_context[context] = hypothesis
        return hypothesis

    def morphology_of(self, cell: str | None) -> Morphology:
        """A cell's rules, in whatever order its tags are given."""
        morphology = self._by_tags.get(tags(cell or ""))
        if morphology is None:
            hint = did_you_mean(cell or "", filter(None, self.morphology))
            raise WugsmithError(f"the learner has heard nothing of the cell {cell}", hint=hint)
        return morphology

    def components(self) -> list[Component]:
        return [component for morphology in self.morphology.values() for component in morphology]

    def every_rule(self) -> list[Hypothesis]:
        return [rule for component in self.components() for rule in component.rules]

    def named_by(self, mark: Mark) -> list[Hypothesis]:
        """The rules that a written mark speaks of. An inclusion may name a mark that rules share."""

        def name(rule: Rule) -> str:
            return rule.mark if mark.plus and rule.mark else rule.name

        return [hypothesis for hypothesis in self.every_rule() if name(hypothesis.rule) == mark.name]

    def mark_lesson(self, plus: bool) -> Lesson:
        """How an inclusion is learned, or an exception."""
        options = self.options
        if not isinstance(options, ML):
            return Lesson()
        if plus:
            return Lesson(options.inclusion_rate, options.inclusion_force, options.inclusion_prior)
        return Lesson(options.exception_rate, options.exception_force, options.exception_prior)

    def snapshot(self) -> dict[Belief, float]:
        """The beliefs as they stand. Looking at them doesn't disturb the course of learning."""
        draw = Random(f"{self.options.seed} {self.clock.now}").random

        def present(belief: Belief) -> float:
            value, _ = belief.drifted(draw)
            return value

        values = {rule.exists: present(rule.exists) for rule in self.every_rule()}
        beliefs = [rule.morpholexical for rule in self.every_rule() if values[rule.exists]]
        beliefs += [belief for lexeme in self.lexemes for marks in lexeme.marks for belief in marks.values()]
        return values | {belief: present(belief) for belief in beliefs}

    def _given_rules(self) -> list[Rule]:
        phonology = [line for line in self.given.phonology if isinstance(line, Rule)]
        return phonology + [rule for _, rules in self.given.morphology.values() for rule in rules]

    def _cells(self) -> list[str | None]:
        """Each cell once, as the given grammar spells it or else as the lexemes do."""
        heard = {tags(pair.cell or ""): pair.cell for lexeme in self.lexemes for pair in lexeme.pairs}
        given = {part.cell for part in self.given.morphology}
        given_tags = {tags(cell or "") for cell in given}
        cells = given | {cell for cell_tags, cell in heard.items() if cell_tags not in given_tags}
        if None in cells and len(cells) > 1:
            hint = "Train it on a table with the same cells as it has."
            raise WugsmithError("of the table and the grammar to train further, only one has cells", hint=hint)
        return sorted(cells, key=lambda cell: cell or "")

    def _rule_belief(self, value: float, lesson: Lesson) -> Belief:
        belief = Belief(value, lesson, self.clock, self.draw)
        self.certainties.watch(belief)
        return belief

    def _component(self, part: Part) -> Component:
        empty = Block("suffixes", "first-match") if part.suffixing else Block("stem-changes")
        block, rules = self.given.morphology.get(part, (empty, []))
        component = Component(
            self.engine,
            replace(block, scope=Scope((part.cell,) if part.cell else ())),
            part.suffixing,
            _morpholexical_lesson(self.options, part.suffixing),
            _existence_lesson(self.options, part.suffixing),
        )
        for rule in rules:
            context = context_of(rule, self.classes)
            hypothesis = self.hypothesis(component, rule, context, morpholexicality(rule), stated(rule.exists))
            component.admit(hypothesis, last=True)
        return component

    def _recall_entries(self) -> None:
        """Give each written entry's marks to the word of the table that it stands for, or else keep it as it is."""
        heard = list(self.lexemes)
        entries = self.given.entries
        doublets: dict[int, list[MarkedLexeme]] = {id(entry): [] for entry in entries}
        for match in matches([lexeme.pairs[0] for lexeme in heard], entries, self.engine):
            if match.stem == match.pair.stem:
                doublets[id(match.entry)].append(heard[match.row])
        for entry, stem in zip(entries, self.engine.split([entry.stem for entry in entries]), strict=True):
            kept = MarkedLexeme(entry.lemma, stem)
            self._recall_marks(kept, entry)
            free = [lexeme for lexeme in doublets[id(entry)] if lexeme.entry is None]
            if not free:
                self.lexemes.append(kept)
                continue
            lexeme = self._doublet_served(kept, free)
            lexeme.marks, lexeme.clock, lexeme.entry = kept.marks, kept.clock, kept.entry

    def _recall_marks(self, lexeme: MarkedLexeme, entry: Entry) -> None:
        for mark in entry.marks:
            for rule in self.named_by(mark):
                belief = Belief(stated(mark.belief), self.mark_lesson(mark.plus), lexeme.clock, self.draw)
                lexeme.marks.signed(mark.plus)[rule] = belief
        lexeme.entry = entry

    def _doublet_served(self, written: MarkedLexeme, doublets: list[MarkedLexeme]) -> MarkedLexeme:
        """The first doublet whose forms the marks of a written entry give, or else simply the first."""
        if len(doublets) > 1:
            for doublet in doublets:
                if all(pair.form in self._likely_forms(written, pair.cell) for pair in doublet.pairs):
                    return doublet
        return doublets[0]

    def _likely_forms(self, lexeme: MarkedLexeme, cell: str | None) -> list[Word]:
        inflection, _ = inflect(self.morphology_of(cell), lexeme, lambda belief: belief.value > LIKELY)
        return self.phonology.surface([(inflection, cell)])[0]


def _morpholexical_lesson(options: Basic, suffixing: bool) -> Lesson:
    if not isinstance(options, ML):
        return Lesson()
    if suffixing:
        return Lesson(options.morpholexical_rate, options.suffix_force, options.suffix_prior)
    return Lesson(options.morpholexical_rate, options.change_force, options.change_prior)


def _existence_lesson(options: Basic, suffixing: bool) -> Lesson:
    if not isinstance(options, DL):
        return Lesson(prior=1.0)
    rate = options.suffix_existence_rate if suffixing else options.change_existence_rate
    return Lesson(rate, options.existence_force, options.existence_prior)
