"""The second pass over a grammar: its inventory, then its classes, then its syllables, wherever they stand."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeAlias, TypeVar, assert_never, cast

from wugsmith.dsl.checks import Checker
from wugsmith.dsl.drafts import ClassDraft, Draft, EntryDraft, HeavyDraft, RuleDraft, Run, SegmentDraft, SyllablesDraft
from wugsmith.dsl.letter_runs import BUILT_IN_CLASSES
from wugsmith.dsl.lines import Line, Lines
from wugsmith.dsl.matrices import segment_features
from wugsmith.dsl.mistakes import MOST_ERRORS, on_line
from wugsmith.dsl.prosody_checks import Provided, check_features
from wugsmith.dsl.resolver import Resolver
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import (
    Block,
    ClassDeclaration,
    FeatureDeclaration,
    Feet,
    Grammar,
    Heavy,
    InventoryDeclaration,
    Macron,
    Phonemes,
    Phrases,
    SegmentDeclaration,
    Statement,
    Syllables,
    Test,
)
from wugsmith.engine.patterns import ANY
from wugsmith.engine.rules.syllables import onset_and_nucleus
from wugsmith.engine.sounds.inventory import Inventory

D = TypeVar("D", bound=Draft)
_Sounds: TypeAlias = InventoryDeclaration | SegmentDraft | Phonemes  # read together, in the order of their lines


class Context(NamedTuple):
    """All that the resolver and the checker know of a grammar, but for its words."""

    inventory: Inventory
    classes: tuple[str, ...]
    has_phrases: bool
    provided: Provided


class Declarations:
    """The declarations that are right, and a resolver and a checker that know them."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.statements: dict[Line[Draft], Statement] = {}
        self.errors: list[WugsmithError] = []
        self.doubts = 0  # how often the resolver has asked about the grammar's words
        sounds = [line for line in lines.all if isinstance(line.draft, _Sounds)]
        self._declare(cast(list[Line[_Sounds]], sounds), self._sounds)
        self._domains = [line.draft for line in lines.every(Block) if line.draft.domain != "word"]
        self._declare(lines.every(Phrases), lambda line: line.placed(line.draft))
        self._declare(lines.every(Macron), lambda line: line.placed(line.draft))
        self._take_up()
        if features := lines.every(FeatureDeclaration):
            self._declare(features, self._feature)
            self._take_up()
        if classes := lines.every(ClassDraft):
            self._declare(classes, self._class)
            self._take_up()
            self._declare([line for line in classes if line in self.statements], self._checked_class)
            if not all(line in self.statements for line in classes):
                self._take_up()
        self._declare(lines.every(SyllablesDraft), self._syllables)
        self._declare(lines.every(HeavyDraft), self._heavy)

    def _declare(self, lines: Sequence[Line[D]], read: Callable[[Line[D]], Statement]) -> None:
        for line in lines:
            try:
                self.statements[line] = read(line)
            except WugsmithError as error:
                self.statements.pop(line, None)
                self.errors.append(on_line(error, line.place))

    def _take_up(self) -> None:
        """Resolve and check from now on by what has been declared so far."""
        names = [line.draft.name for line in self.lines.every(ClassDraft)]
        self.engine = self._engine(names)
        self.resolver = Resolver(self.engine, names, self._is_attested)
        self.checker = Checker(self.engine.inventory, self._provided)
        self.context = Context(self.engine.inventory, tuple(names), self.engine.grammar.has_phrases, self._provided)

    def _is_attested(self, run: str) -> bool:
        self.doubts += 1
        return run in self._own_words

    def _engine(self, classes: list[str]) -> Engine:
        """Declarations that the engine refuses are dropped. A class that is not yet declared is any segment."""
        stand_ins = [ClassDeclaration(name, ANY) for name in classes if name not in BUILT_IN_CLASSES]
        while True:
            try:
                return Engine(Grammar((*stand_ins, *self._domains, *self.statements.values())))
            except WugsmithError as error:
                self.errors.append(error)
                if not self.statements:
                    raise
                at_fault = [line for line in self.statements if line.place == error.place]
                if not at_fault or len(self.errors) + len(self.lines.errors) >= MOST_ERRORS:
                    at_fault = list(self.statements)
                for line in at_fault:
                    del self.statements[line]

    def _sounds(self, line: Line[_Sounds]) -> Statement:
        match line.draft:
            case InventoryDeclaration():
                return line.placed(self._inventory(line.draft, os.path.dirname(line.place.file)))
            case SegmentDraft():
                return line.placed(self._segment(line.draft))
            case Phonemes():
                return line.placed(line.draft)
            case _:
                assert_never(line.draft)

    def _inventory(self, declaration: InventoryDeclaration, folder: str) -> InventoryDeclaration:
        first = self.lines.every(InventoryDeclaration)[0]
        if first.draft.name != declaration.name:
            raise WugsmithError(f"the inventory is already set, at {first.place}", hint="A grammar has one.")
        if declaration.table is None:
            return declaration
        from wugsmith.tables.feature_table import read_feature_table

        table = read_feature_table(os.path.join(folder, declaration.name), self.lines.encoding)
        return replace(declaration, table=table)

    def _segment(self, draft: SegmentDraft) -> SegmentDeclaration:
        if draft.features is None:
            return SegmentDeclaration(draft.symbols, draft.like)
        inventories = self.lines.every(InventoryDeclaration)
        phonetic = not inventories or inventories[0].draft.name in ("ipa", "english")
        features = segment_features(draft.features.text, draft.features.column, phonetic)
        return SegmentDeclaration(draft.symbols, draft.like, features)

    def _class(self, line: Line[ClassDraft]) -> Statement:
        return line.placed(ClassDeclaration(line.draft.name, self.resolver.element(line.draft.element)))

    def _checked_class(self, line: Line[ClassDraft]) -> Statement:
        """A class may name others, so it is checked only once they all are known."""
        declaration = self.statements[line]
        assert isinstance(declaration, ClassDeclaration)
        self.checker.declaration(declaration, (declaration.element,))
        if declaration.element != self.engine.inventory.classes[declaration.name]:
            raise WugsmithError(f"the class {declaration.name} is declared again below", hint="Rename one.")
        return declaration

    def _syllables(self, line: Line[SyllablesDraft]) -> Statement:
        template = self.resolver.pattern(line.draft.template)
        statement = line.placed(Syllables(template))
        self.checker.declaration(statement, template)
        onset_and_nucleus(self.engine.inventory, template)  # refuses a template that can't be divided
        return statement

    def _heavy(self, line: Line[HeavyDraft]) -> Statement:
        statement = line.placed(Heavy(tuple(map(self.resolver.pattern, line.draft.rhymes))))
        for rhyme in statement.rhymes:
            self.checker.declaration(statement, rhyme)
        return statement

    def _feature(self, line: Line[FeatureDeclaration]) -> Statement:
        statement = line.placed(line.draft)
        check_features(statement, self.engine.inventory, self.resolver.vocabulary.classes)
        return statement

    @cached_property
    def _provided(self) -> Provided:
        """By lines that are right or not, so that one mistake makes one message."""
        steps = (line.draft.settings.get("step") for line in self.lines.every(RuleDraft))
        return Provided(
            syllables=bool(self.lines.every(SyllablesDraft)),
            feet=any(isinstance(step, Feet) for step in steps),
            cycles=any(block.domain == "cyclic" for block in self._domains),
        )

    @cached_property
    def _own_words(self) -> str:
        return "\n".join(_words_and_affixes(self.lines)).replace(" ", "")


def _words_and_affixes(lines: Lines) -> Iterator[str]:
    for entry in lines.every(EntryDraft):
        yield entry.draft.stem
        yield from (listed.form for listed in entry.draft.details.listed)
    for test in lines.every(Test):
        yield test.draft.word or ""
        yield from test.draft.forms
    for rule in lines.every(RuleDraft):
        if rule.draft.rewrite.affix:
            yield from (raw.text for raw in rule.draft.rewrite.change if isinstance(raw, Run))
