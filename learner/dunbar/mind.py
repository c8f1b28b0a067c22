"""All that the learner holds, at the start and at any moment after: rules, lexical entries and beliefs."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Block, Entry, Mark, Rule, Scope
from wugsmith.engine.patterns import Segment
from wugsmith.learner.common.conflicts import matches
from wugsmith.learner.common.corpus import Corpus, Word
from wugsmith.learner.common.generalisation import Context
from wugsmith.learner.common.names import Names
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.learner.dunbar.beliefs import Belief, Clock, Lesson, morpholexicality
from wugsmith.learner.dunbar.components import Component, Hypothesis
from wugsmith.learner.dunbar.given import Phonology, take_in
from wugsmith.learner.dunbar.lexicon import Lexeme, Marks, lexemes_of
from wugsmith.learner.dunbar.notation import context_of, name_for
from wugsmith.learner.dunbar.options import DL, EL, ML, Basic
from wugsmith.learner.dunbar.signals import Step

Choose = Callable[[Belief], bool]


def derive(component: Component, word: Word, marks: Marks, choose: Choose) -> tuple[Word, list[Step[Hypothesis]]]:
    """Take a word through a component, choosing grammoids on the way. A suffix is left to be read off the steps."""
    steps: list[Step[Hypothesis]] = []
    rules = component.matching(word)
    while True:
        for rule in rules:
            if choose(rule.exists):
                morpholexical = choose(rule.morpholexical)
                mark = marks[morpholexical].get(rule)
                applies = morpholexical == (mark is not None and choose(mark))
                steps.append((rule, morpholexical, applies))
                if applies:
                    break
        else:
            return word, steps
        word = word if rule.rule.affix else component.output(rule, word)
        if component.disjunctive:
            return word, steps
        rules = [later for later in component.matching(word) if later.rank > rule.rank]


class Mind:
    def __init__(self, corpus: Corpus, options: Basic) -> None:
        self.corpus, self.options = corpus, options
        self.lexemes = lexemes_of(corpus.pairs)
        self.given = take_in(corpus, options.start, options.phonology if isinstance(options, EL) else None)
        self.phonology = Phonology(self.given)
        self.engine = self.phonology.engine
        self.classes = NaturalClasses(self.engine, (one for pair in corpus.pairs for one in pair.stem + pair.form))
        self.clock, self.draw = Clock(), Random(options.seed).random
        self.flags = 2  # the next bit that is free to stand for a belief
        rules = [line for line in self.given.phonology if isinstance(line, Rule)]
        rules += [rule for _, own in self.given.morphology.values() for rule in own]
        self.names = Names(name for rule in rules for name in (rule.name, rule.mark) if name)
        self.mark_lessons = Lesson(), Lesson()
        if isinstance(options, ML):
            self.mark_lessons = (
                Lesson(options.exception_rate, options.exception_force, options.exception_prior),
                Lesson(options.inclusion_rate, options.inclusion_force, options.inclusion_prior),
            )
        cells = {pair.cell for pair in corpus.pairs} | {cell for cell, _ in self.given.morphology}
        if None in cells and len(cells) > 1:
            hint = "Train it on a table with the same cells as it has."
            raise WugsmithError("of the table and the grammar to train further, only one has cells", hint=hint)
        self.components = {
            cell: (self._component(cell, False), self._component(cell, True))
            for cell in sorted(cells, key=lambda cell: cell or "")
        }
        self._recall_entries()

    def hypothesis(
        self, component: Component, rule: Rule, context: Context | None, morpholexical: float, exists: float
    ) -> Hypothesis:
        """A new rule, which is not yet in the component's order."""
        name = rule.name or name_for(rule, next(iter(component.block.scope.cells), None), self.names)
        change = component.change(rule.target, rule.change)
        beliefs = self._belief(morpholexical, component.morpholexical), self._belief(exists, component.existence)
        change.rules.append(Hypothesis(replace(rule, name=name), change, context, *beliefs))
        if context:
            change.by_context[context] = change.rules[-1]
        return change.rules[-1]

    def every_rule(self) -> list[Hypothesis]:
        return [rule for pair in self.components.values() for component in pair for rule in component.rules]

    def named_by(self, mark: Mark) -> list[Hypothesis]:
        """The rules that a written mark speaks of."""
        return [one for one in self.every_rule() if mark.name == ((mark.plus and one.rule.mark) or one.rule.name)]

    def snapshot(self) -> dict[Belief, float]:
        """The beliefs as they stand. Looking at them doesn't disturb the course of learning."""
        draw = Random(f"{self.options.seed} {self.clock.now}").random
        values = {rule.exists: rule.exists.drifted(draw)[0] for rule in self.every_rule()}
        beliefs = [rule.morpholexical for rule in self.every_rule() if values[rule.exists]]
        beliefs += [belief for lexeme in self.lexemes for marks in lexeme.marks for belief in marks.values()]
        return values | {belief: belief.drifted(draw)[0] for belief in beliefs}

    def _belief(self, value: float, lesson: Lesson) -> Belief:
        self.flags <<= 2
        return Belief(value, lesson, self.clock, self.draw, self.flags >> 2)

    def _component(self, cell: str | None, suffixes: bool) -> Component:
        options, morpholexical, existence = self.options, Lesson(), Lesson(prior=1.0)
        if isinstance(options, ML):
            prior = options.suffix_prior if suffixes else options.change_prior
            force = options.suffix_force if suffixes else options.change_force
            morpholexical = Lesson(options.morpholexical_rate, force, prior)
        if isinstance(options, DL):
            rate = options.suffix_existence_rate if suffixes else options.change_existence_rate
            existence = Lesson(rate, options.existence_force, options.existence_prior)
        block = Block("suffixes", "first-match") if suffixes else Block("stem-changes")
        block, rules = self.given.morphology.get((cell, suffixes), (block, []))
        component = Component(
            self.engine, replace(block, scope=Scope((cell,) if cell else ())), morpholexical, existence
        )
        for rule in rules:
            beliefs = morpholexicality(rule), 1.0 if rule.exists is None else rule.exists
            component.admit(self.hypothesis(component, rule, context_of(rule, self.classes), *beliefs), last=True)
        return component

    def _recall_entries(self) -> None:
        """Give each written entry's marks to the word of the table that it stands for, or else keep it as it is."""
        heard = list(self.lexemes)
        entries = self.given.entries
        doublets: dict[int, list[Lexeme]] = {id(entry): [] for entry in entries}
        for match in matches([lexeme.pairs[0] for lexeme in heard], entries, self.engine):
            if match.stem == match.pair.stem:
                doublets[id(match.entry)].append(heard[match.row])
        for entry, stem in zip(entries, self.engine.split([entry.stem for entry in entries]), strict=True):
            kept = Lexeme(entry.lemma, stem)
            self._recall_marks(kept, entry)
            free = [lexeme for lexeme in doublets[id(entry)] if lexeme.entry is None]
            if not free:
                self.lexemes.append(kept)
                continue
            lexeme = max(free, key=lambda doublet: len(free) > 1 and self._serves(kept, doublet))
            lexeme.marks, lexeme.clock, lexeme.entry = kept.marks, kept.clock, kept.entry

    def _recall_marks(self, lexeme: Lexeme, entry: Entry) -> None:
        for mark in entry.marks:
            for rule in self.named_by(mark):
                value = 1.0 if mark.belief is None else mark.belief
                lexeme.marks[mark.plus][rule] = Belief(value, self.mark_lessons[mark.plus], lexeme.clock, self.draw)
        lexeme.entry = entry

    def _serves(self, written: Lexeme, doublet: Lexeme) -> bool:
        """Whether the marks of a written entry give this doublet's forms."""
        found = [self.inflect(written, pair.cell, lambda belief: belief.value > 0.5)[:2] for pair in doublet.pairs]
        forms = self.phonology.surface(found, [pair.cell for pair in doublet.pairs])
        return all(pair.form in variants for pair, variants in zip(doublet.pairs, forms, strict=True))

    def inflect(
        self, lexeme: Lexeme, cell: str | None, choose: Choose
    ) -> tuple[Word, Word | None, list[Step[Hypothesis]]]:
        """The base, the suffix if one attached, and the steps that led to them."""
        changes, suffixes = self.components[cell]
        base, steps = derive(changes, lexeme.stem, lexeme.marks, choose)
        steps += derive(suffixes, base, lexeme.marks, choose)[1]
        last = steps[-1][0].rule if steps and steps[-1][2] else None
        suffix = tuple(one.text for one in last.change if isinstance(one, Segment)) if last and last.affix else None
        return base, suffix, steps
