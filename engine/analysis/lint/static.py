"""The lint that needs no derivation, and so is quick enough for an editor."""

from collections.abc import Iterator, Sequence
from functools import cache

from wugsmith.engine.analysis.cases import Case, tested_cases
from wugsmith.engine.analysis.language import Language
from wugsmith.engine.analysis.lint.findings import Finding, idle_mark, in_order
from wugsmith.engine.analysis.lint.shadowed_rules import Shadows, environments
from wugsmith.engine.analysis.rule_effects import RuleEffects
from wugsmith.engine.analysis.segment_search import SegmentSearch
from wugsmith.engine.batch.styles import DOTTED, SYLLABLE_TONE
from wugsmith.engine.cells import meant
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Block, Cells, ClassDeclaration, Grammar, Mark, Placed, Syllables
from wugsmith.engine.patterns import Boundary, Class, Element, Matrix, Pattern, Repeat, Set, Variable, walk
from wugsmith.engine.rules.correspondence import uncaptured
from wugsmith.engine.tags import serves, tags


def lint(grammar: Grammar, words: Sequence[Case] = ()) -> list[Finding]:
    """Rules that can never match, change nothing or are shadowed, and marks and classes that nothing uses.

    `words`, from outside the grammar, count for their marks, cells and dots.
    """
    known = [*words, *tested_cases(grammar)]
    marks = {mark for entry in grammar.entries for mark in entry.marks}
    marks.update(mark for case in known for mark in case.marks or ())
    findings = [
        *_Rules(grammar, known, marks).findings(grammar.schedule),
        *_dots(grammar, known),
        *_marks(grammar, {mark.name for mark in marks if mark.plus}),
        *_classes(grammar),
        *_listed(grammar),
    ]
    return in_order(grammar, findings)


class _Rules:
    def __init__(self, grammar: Grammar, known: list[Case], marks: set[Mark]) -> None:
        self.extensions = SegmentSearch(Language(Engine.of(grammar)))
        self.effects, self.inventory = RuleEffects(self.extensions), self.extensions.inventory
        self.shadows = Shadows(self.effects, {mark.name for mark in marks if not mark.plus})
        self.cells = {*grammar.cells, *(case.cell for case in known)} if grammar.every(Cells) else set()
        self.cut = grammar.has_cut_tags
        self.possible = cache(self._possible)

    def findings(self, rules: list[Placed]) -> Iterator[Finding]:
        for number, placed in enumerate(rules):
            rule = placed.rule
            last = number + 1 == len(rules) or rules[number + 1].group != placed.group
            if why := self._impossible(placed):
                yield Finding(f"{rule.label} can never match: {why}", rule.place, "Mend it or remove it.", "impossible")
            elif (not placed.disjunctive or (last and placed.block.mode != "best")) and self.effects.vacuous(rule):
                hint = "Whatever it matches is already what it would write."
                yield Finding(f"{rule.label} changes nothing", rule.place, hint, "vacuous")
        for rule, earlier in self.shadows.find(rules):
            cause = f"{rule.label} is shadowed: {earlier.label} takes every word that it could match"
            yield Finding(cause, rule.place, "Put the narrower rule first, or remove it.", "shadowed")

    def _impossible(self, placed: Placed) -> str:
        block, rule, _ = placed
        cells = self.cells or block.scope.cells or rule.scope.cells
        if cells and not any(
            serves(block.scope, cell, self.cut) and serves(rule.scope, cell, self.cut) for cell in cells
        ):
            return "no cell is served by both it and its block" if any(block.scope) else "it serves no cell"
        if rule.exceptions and self.shadows.excludes(rule):
            return "its exceptions cover all its environments"
        reasons = []
        for left, right in environments(rule):
            whole = left + rule.target + right
            if not self.possible(whole, None):
                reasons.append("no segment fits one of its matrices")
            elif rule.tier and not self.possible(whole, rule.tier):
                reasons.append("it asks for a segment that its tier hides")
            elif self._crosses_edge(whole):
                reasons.append("it asks for segments on both sides of the word edge")
            else:
                return ""
        return reasons[0]

    def _possible(self, pattern: Pattern, tier: Element | None) -> bool:
        for element in map(uncaptured, pattern):
            if isinstance(element, Matrix) and _opposes_itself(element):
                return False
            if isinstance(element, Set):
                fits = any(self.possible(member, tier) for member in element.members)
            elif isinstance(element, Repeat):
                fits = not element.least or self.possible(element.pattern, tier)
            elif self.shadows.single(element):
                fits = self.extensions.overlap(element, tier or element)
            else:
                fits = True
            if not fits:
                return False
        return True

    def _crosses_edge(self, pattern: Pattern) -> bool:
        solid = [at for at, element in enumerate(pattern) if self.shadows.single(uncaptured(element))]
        return bool(solid) and Boundary.WORD in pattern[solid[0] : solid[-1]]


def _opposes_itself(matrix: Matrix) -> bool:
    """As `[αback, -αback]` does."""
    variables = [term for term in matrix.terms if isinstance(term, Variable)]
    return any(term._replace(opposite=not term.opposite) in variables for term in variables)


def _dots(grammar: Grammar, known: list[Case]) -> Iterator[Finding]:
    """A `.` needs a template, words typed with dots or with tones after their syllables, or a rule that writes dots."""
    if grammar.every(Syllables):
        return
    engine, seekers = Engine.of(grammar), []
    for _, rule, _ in grammar.schedule:
        if rule.change.count(Boundary.SYLLABLE) > rule.target.count(Boundary.SYLLABLE):
            break
        if any(Boundary.SYLLABLE in engine.inventory.expanded(pattern) for pattern in rule.patterns()):
            seekers.append(rule)
    stems = [*(case.stem for case in known), *(entry.stem for entry in grammar.entries)]
    if seekers and not engine.read(stems).styled(DOTTED | SYLLABLE_TONE):
        for rule in seekers:
            cause = f"the . in {rule.label} needs syllables, but there is no `syllables` line, and no word has dots"
            hint = "Add a line such as `syllables (C)V(C)`, or type the words with dots, as in pa.ta."
            yield Finding(cause, rule.place, hint, "no-syllables")


def _marks(grammar: Grammar, carried: set[str]) -> Iterator[Finding]:
    entries = [entry for entry in grammar.entries if entry.marks]
    asked = {rule.mark for rule in grammar.rules}
    names = {rule.name for rule in grammar.rules}
    for _, rule, _ in grammar.schedule:
        if rule.mark and rule.mark not in carried and rule.morpholexical is None:
            cause = f"no stem is marked [+{rule.mark}], so {rule.label} never applies"
            yield Finding(cause, rule.place, "Mark a stem, or remove the rule or its @marked.", "unused-mark")
    for entry in entries:
        for mark in (mark for mark in entry.marks if mark.belief is None):
            if mark.plus and mark.name not in asked:
                yield idle_mark(entry, mark, "no rule is @marked for it")
            elif not mark.plus and mark.name not in names:
                yield idle_mark(entry, mark, "only a rule's name can take a minus")


def _classes(grammar: Grammar) -> Iterator[Finding]:
    """An included file may offer more classes than this one needs."""
    declared = [line for line in grammar.statements if isinstance(line, ClassDeclaration)]
    if not declared:
        return
    patterns = {pattern for rule in grammar.rules for pattern in rule.patterns()}
    patterns |= {line.template for line in grammar.every(Syllables)}
    patterns |= {(line.element,) for line in grammar.every(ClassDeclaration)}
    used = {"C", "V", *(one.name for pattern in patterns for one in walk(pattern) if isinstance(one, Class))}
    for line in declared:
        if line.name not in used:
            yield Finding(f"nothing uses the class {line.name}", line.place, "Use it or remove it.", "unused-class")


def _listed(grammar: Grammar) -> Iterator[Finding]:
    """A form listed under a slip for a cell leaves that cell to the rules."""
    served = Grammar((*grammar.every(Block), *grammar.rules)).cells
    known = set(map(tags, served))
    for entry in () if grammar.every(Cells) else grammar.entries:
        for cell in (listed.cell for listed in entry.listed if listed.cell):
            if tags(cell) not in known and cell.isalpha() and (near := meant(cell, served)):
                hint = f"Did you mean {near}? A `cells` line declares every cell."
                yield Finding(f"no rule serves the cell {cell}", entry.place, hint, "unknown-cell")
