"""A draft's raw elements to segments, classes and matrices, now that the inventory is known."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, assert_never

from lark import Token

from wugsmith.dsl.class_diacritics import shedding
from wugsmith.dsl.drafts import (
    Marked,
    RawCapture,
    RawCopy,
    RawElement,
    RawEnvironment,
    RawMatrix,
    RawPattern,
    RawRepeat,
    RawRewrite,
    RawSet,
    RuleDraft,
    Run,
)
from wugsmith.dsl.matrix_resolver import MatrixResolver
from wugsmith.dsl.mistakes import at_column, mistake
from wugsmith.dsl.postfixes import capture_number, count_of
from wugsmith.dsl.run_resolver import RunResolver
from wugsmith.dsl.vocabulary import Vocabulary
from wugsmith.engine import limits
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Block, Environment, Grammar, InventoryDeclaration, Rule
from wugsmith.engine.patterns import (
    Boundary,
    Capture,
    Class,
    Copy,
    Element,
    Matrix,
    Member,
    Null,
    Pattern,
    Repeat,
    Segment,
    Set,
    Syllable,
)
from wugsmith.engine.sounds.orthography import letter


class Resolver:
    def __init__(
        self, engine: Engine, classes: Iterable[str], is_attested: Callable[[str], bool] = lambda run: False
    ) -> None:
        """A run of letters that `is_attested`, as in the grammar's own words, is never taken for a slip."""
        self.inventory, self._has_phrases = engine.inventory, engine.grammar.has_phrases
        self.vocabulary = Vocabulary(engine, classes)
        self._runs = RunResolver(self.vocabulary, is_attested)
        self._matrices = MatrixResolver(self.vocabulary, self._runs)

    def rule(self, draft: RuleDraft, block: Block | None = None, **placing: Any) -> Rule:
        """In a spelling block, one side of the rule is letters. `placing` is that of its line."""
        if block and block.spelling:
            from wugsmith.dsl.spelling_rules import with_letters

            draft = with_letters(draft, block)
        target, change = self._rewrite(draft.rewrite)
        return Rule(
            target,
            change,
            environments=tuple(map(self._environment, draft.environments)),
            exceptions=tuple(map(self._environment, draft.exceptions)),
            name=draft.name,
            affix=draft.rewrite.affix,
            tier=None if draft.tier is None else self.element(draft.tier),
            **draft.settings,
            **placing,
        )

    def pattern(self, raws: RawPattern, in_change: bool = False, depth: int = 0) -> Pattern:
        pattern = tuple([element for raw in raws for element in self._elements(raw, in_change, depth)])
        for element in pattern:
            if isinstance(element, Set) and len(element.members) == 1 and len(element.members[0]) > 1:
                hint = "Write {p, t, k}. A sequence needs no braces."
                raise WugsmithError("a set's members need commas between them", hint=hint)
        return pattern

    def element(self, raw: RawElement) -> Element:
        element, *more = self.pattern((raw,))
        if more:
            raise WugsmithError("several segments stand where one element is due", hint="Write a set, as in {p, t, k}.")
        return element

    def _rewrite(self, rewrite: RawRewrite) -> tuple[Pattern, Pattern]:
        """A rule's target and its change."""
        raws = rewrite.change
        if rewrite.affix:
            raws = tuple(raw._replace(is_affix=True) if isinstance(raw, Run) else raw for raw in raws)
        target, change = self.pattern(rewrite.target), self.pattern(raws, in_change=True)
        unbracketed = (raw for raw in raws if isinstance(raw, Run | Marked))
        typed = (element for raw in unbracketed for element in self._elements(raw, in_change=True, depth=0))
        return target, shedding(self.inventory, target, change, typed)

    def _environment(self, raw: RawEnvironment) -> Environment:
        return Environment(self.pattern(raw.left), self.pattern(raw.right))

    def _elements(self, raw: RawElement, in_change: bool, depth: int) -> Pattern:
        if depth > limits.NESTING:
            raise WugsmithError(f"brackets go over {limits.NESTING} deep", hint="Write several rules.")
        match raw:
            case Run():
                return self._run(raw)
            case RawMatrix(text, column):
                return (at_column(column, self._matrices.element, text),)
            case RawCopy():
                return self._copy(raw, in_change)
            case Marked():
                return self._marked(raw, in_change, depth)
            case RawSet(members):
                return (Set(tuple(self.pattern(member, in_change, depth + 1) for member in members)),)
            case RawRepeat(inner, least, most):
                return (Repeat(self.pattern(inner, in_change, depth + 1), least, most),)
            case RawCapture(captured, number):
                return (Capture(self._elements(captured, in_change, depth + 1)[0], number),)
            case Boundary.PHRASE if not self._has_phrases:  # with no phrases it is a word's edge, as it always was
                return (Boundary.WORD, Boundary.WORD)
            case Boundary() | Null():
                return (raw,)
            case _:
                assert_never(raw)

    @cached_property
    def _letter_runs(self) -> RunResolver:
        letters = Engine(Grammar((InventoryDeclaration("letters"),)))
        return RunResolver(Vocabulary(letters, self.vocabulary.classes), is_attested=lambda run: False)

    def _run(self, run: Run) -> Pattern:
        runs = self._letter_runs if run.is_letters else self._runs
        if not run.quoted and not run.is_affix:
            at_column(run.column, runs.check_not_a_slip, run.text)
        found = at_column(run.column, runs.elements, run.text, run.quoted)
        *elements, last = map(_as_letter, found) if run.is_letters else found
        for postfix in run.postfixes[: limits.NESTING + 1]:  # enough for the checker to refuse
            last = _postfixed(last, postfix)
        return (*elements, last)

    def _copy(self, raw: RawCopy, in_change: bool) -> Pattern:
        """A matrix after a copy changes it in a rule's change, and elsewhere is the next element."""
        if not raw.change:
            return (Copy(raw.number),)
        if not raw.change.startswith("["):
            terms = at_column(raw.column, self.vocabulary.mark_terms, "", raw.change, on_vowel=True)
            return (Copy(raw.number, Matrix(terms)),)
        if in_change:
            return (Copy(raw.number, at_column(raw.column, self._matrices.matrix, raw.change)),)
        return (Copy(raw.number), at_column(raw.column, self._matrices.element, raw.change))

    def _marked(self, raw: Marked, in_change: bool, depth: int) -> Pattern:
        elements, marks = self._elements(raw.element, in_change, depth + 1), raw.marks
        if self.vocabulary.is_segment(marks.text[0]) or self.inventory.name == "letters":
            literal = self._run(marks)
            return literal + elements if raw.before else elements + literal
        before, after = (marks.text, "") if raw.before else ("", marks.text)
        marked = at_column(marks.column, self._with_marks, elements[-1], before, after)
        if isinstance(marked, Copy) and not in_change:
            raise mistake("a copy matches whatever its marks", marks.column, "Put them on what it copies.")
        return (*elements[:-1], marked)

    def _with_marks(self, element: Element, before: str, after: str) -> Element:
        terms = self.vocabulary.mark_terms(before, after, on_vowel=False)
        match element:
            case Capture(inner, number):
                return Capture(self._with_marks(inner, before, after), number)
            case Copy(number, change):
                return Copy(number, Matrix(change.terms + terms if change else terms))
            case Matrix():
                return Matrix(element.terms + terms)
            case Syllable(nucleus, heavy):
                return Syllable(Matrix(nucleus.terms + terms), heavy)
            case Set() if self.inventory.is_single(element):
                return Matrix((Member(element), *terms))
            case Set() | Segment() | Class() | Repeat() | Boundary() | Null():
                raise mistake("marks go on one segment", 1, "Put the mark on each member, as in {ˈa i, ˈe}.")
            case _:
                assert_never(element)


def _as_letter(element: Element) -> Element:
    return Segment(letter(element.text)) if isinstance(element, Segment) else element


def _postfixed(element: Element, postfix: Token) -> Element:
    if (number := capture_number(postfix)) is not None:
        return Capture(element, number)
    return Repeat((element,), *count_of(postfix))
