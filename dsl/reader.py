"""A `.rules` file to a grammar."""

import os
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from wugsmith.dsl.checks import Checker, fault
from wugsmith.dsl.locating import locate
from wugsmith.dsl.matrices import segment_features
from wugsmith.dsl.parser import Draft, Run, parse_line
from wugsmith.dsl.references import broken_references
from wugsmith.dsl.resolver import Resolver
from wugsmith.engine import grammar as model
from wugsmith.engine import limits
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.grammar import Grammar, Statement
from wugsmith.engine.patterns import Matrix
from wugsmith.engine.rules.syllables import onset_and_nucleus
from wugsmith.engine.sounds.symbols import INVISIBLE
from wugsmith.tables.files import FilePath, name_of, read_text

MOST_ERRORS = 100  # of a kind that takes time to explain
_UNSEEN = dict.fromkeys(map(ord, INVISIBLE))


def load_grammar(name: FilePath, encoding: str | None = None) -> Grammar:
    """Read a `.rules` file, or the bundled grammar of that name."""
    path = locate(name)
    return read_grammar(read_text(path, encoding), name_of(path), encoding)


def read_grammar(text: str, source: str = "<grammar>", encoding: str | None = None) -> Grammar:
    """Read a grammar's text. Included files are looked for beside `source`."""
    grammar, errors = read_leniently(text, source, encoding)
    if errors:
        raise errors[0]
    return grammar


def read_leniently(
    text: str, source: str = "<grammar>", encoding: str | None = None
) -> tuple[Grammar, list[WugsmithError]]:
    """The grammar of the lines that are right, and an error for each line that isn't."""
    reading = _Reading(encoding)
    lines = reading.draft(text, source, ())
    reading.declare()
    grammar = Grammar(reading.finish(lines), source)
    marks = {line.draft.fields.get(part) for line in reading.of(model.Rule) for part in ("name", "mark")}
    reading.errors += islice(broken_references(grammar, reading.resolver.engine, marks), MOST_ERRORS)
    return grammar, reading.errors


@dataclass(slots=True)
class _Line:
    draft: Draft
    place: Place
    gap: bool
    included: "list[_Line] | None" = None
    statement: Statement | None = None
    failed: bool = False

    def made(self, **fields: Any) -> Statement:
        return self.draft.kind(
            **self.draft.fields | fields if fields else self.draft.fields, place=self.place, gap=self.gap
        )


@dataclass
class _Reading:
    """The inventory is read first, then the classes, and then the rest; so declarations may stand anywhere."""

    encoding: str | None
    errors: list[WugsmithError] = field(default_factory=list)
    lines: list[_Line] = field(default_factory=list)  # those of included files too
    includes: int = 0

    def draft(self, text: str, source: str, outer: tuple[str, ...]) -> list[_Line]:
        lines: list[_Line] = []
        in_lexicon = gap = False
        text = unicodedata.normalize("NFC", text.translate(_UNSEEN) if any(map(text.__contains__, INVISIBLE)) else text)
        for number, typed in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
            if not (indented := typed.lstrip()):
                gap = True
                continue
            place = Place(source, number, len(typed) - len(indented) + 1, typed)
            try:
                line = _Line(parse_line(typed, in_lexicon), place, gap)
                self.lines.append(line)
                if line.draft.kind is model.Include:
                    line.included = self._include(line.draft.fields["path"], source, outer)
                in_lexicon = line.draft.kind is model.Lexicon or (in_lexicon and line.draft.kind is not model.Block)
                lines.append(line)
            except WugsmithError as error:
                self._report(error, place)
            gap = False
        return lines

    def _include(self, name: str, source: str, outer: tuple[str, ...]) -> list[_Line]:
        path = locate(name, os.path.dirname(source) or ".").removeprefix("./")
        chain = (*outer, source)
        if os.path.realpath(path) in map(os.path.realpath, chain):
            cycle = " -> ".join(map(os.path.basename, (*chain, path)))
            raise WugsmithError(f"the includes form a cycle: {cycle}", hint="Move what the files share into a third.")
        self.includes += 1
        if self.includes > limits.INCLUDES:
            raise WugsmithError(f"the grammar includes over {limits.INCLUDES} files", hint="Merge some of them.")
        return self.draft(read_text(path, self.encoding), path, chain)

    def _report(self, error: WugsmithError, place: Place | None) -> None:
        if place and error.place and not error.place.file:
            error = WugsmithError(error.cause, place.at(error.place.column), error.hint)
        self.errors.append(error.placed(place))

    def of(self, *kinds: type[Statement]) -> list[_Line]:
        return [line for line in self.lines if line.draft.kind in kinds]

    def _each(self, lines: list[_Line], make: Callable[[_Line], Statement]) -> None:
        for line in lines:
            try:
                line.statement = None if line.failed else make(line)
            except WugsmithError as error:
                line.statement, line.failed = None, True
                self._report(error, line.place)

    def declare(self) -> None:
        inventory = self.of(model.InventoryDeclaration, model.SegmentDeclaration, model.Phonemes)
        classes = self.of(model.ClassDeclaration)
        self._each(inventory, self._inventory)
        self._resolve_with(inventory, classes)
        if classes:
            self._each(classes, lambda line: line.made(element=self.resolver.element(line.draft.fields["element"])))
            self._resolve_with(inventory + classes, classes)
            self._each(classes, self._class)
        if any(line.failed for line in classes):
            self._resolve_with(inventory + classes, classes)
        self._each(self.of(model.Syllables), self._syllables)
        self.resolver.prefetch(_runs([line.draft.fields for line in self.of(model.Rule)]))

    def _resolve_with(self, declarations: list[_Line], classes: list[_Line]) -> None:
        """Take up the declarations that are right. A class that isn't among them is any segment."""
        names = [line.draft.fields["name"] for line in classes]
        vague = [model.ClassDeclaration(name, Matrix()) for name in names if name not in ("C", "V")]
        try:
            engine = Engine(Grammar((*vague, *(line.statement for line in declarations if line.statement))))
        except WugsmithError as error:
            self.errors.append(error)
            given = [line for line in declarations if line.statement]
            for line in [
                line for line in given if line.place == error.place and len(self.errors) < MOST_ERRORS
            ] or given:
                line.statement, line.failed = None, True
            return self._resolve_with(declarations, classes)
        self.resolver, self.checker = Resolver(engine, names, self._is_attested), Checker(engine.inventory)

    def _is_attested(self, run: str) -> bool:
        """Whether the letters are in one of the grammar's own words or affixes."""
        return run in self.words

    @cached_property
    def words(self) -> str:
        entries, rules = ([line.draft.fields for line in self.of(kind)] for kind in (model.Entry, model.Rule))
        stems = [form for entry in entries for form in (entry["stem"], *(one.form for one in entry["listed"]))]
        tests = [
            form
            for line in self.of(model.Test)
            for form in (line.draft.fields.get("word", ""), *line.draft.fields["forms"])
        ]
        affixes = [raw.text for rule in rules if "affix" in rule for raw in rule["change"] if isinstance(raw, Run)]
        return "\n".join([*stems, *tests, *affixes]).replace(" ", "")

    def _inventory(self, line: _Line) -> Statement:
        fields, first = line.draft.fields, self.first_inventory
        if line.draft.kind is model.InventoryDeclaration and first:
            if first.draft.fields["name"] != fields["name"]:
                raise WugsmithError(f"the inventory is already set, at {first.place}", hint="A grammar has one.")
            if fields["table"] is not None:
                from wugsmith.tables.feature_table import read_feature_table

                path = os.path.join(os.path.dirname(line.place.file), fields["name"])
                return line.made(table=read_feature_table(path, self.encoding))
        if brackets := fields.get("features"):
            phonetic = not first or first.draft.fields["name"] in ("ipa", "english")
            return line.made(features=segment_features(brackets.text, brackets.column, phonetic))
        return line.made()

    @cached_property
    def first_inventory(self) -> _Line | None:
        return next(iter(self.of(model.InventoryDeclaration)), None)

    def _class(self, line: _Line) -> Statement:
        declaration = line.statement
        assert isinstance(declaration, model.ClassDeclaration)
        self.checker.declaration(declaration, (declaration.element,))
        if declaration.element != self.resolver.inventory.classes[declaration.name]:
            raise WugsmithError(f"the class {declaration.name} is declared again below", hint="Rename one.")
        return declaration

    def _syllables(self, line: _Line) -> Statement:
        template = self.resolver.pattern(line.draft.fields["template"])
        self.checker.declaration(statement := line.made(template=template), template)
        onset_and_nucleus(self.resolver.inventory, template)
        return statement

    def finish(self, lines: list[_Line]) -> tuple[Statement, ...]:
        statements, block = [], model.Block()
        for line in lines:
            try:
                if line.draft.kind is model.Rule:
                    statements.append(self._rule(line, block))
                elif line.included is not None:
                    statements.append(line.made(statements=self.finish(line.included)))
                elif not line.failed:
                    statements.append(statement := line.statement or line.made())
                    block = statement if isinstance(statement, model.Block) else block
            except WugsmithError as error:
                self._report(error, line.place)
        return tuple(statements)

    def _rule(self, line: _Line, block: model.Block) -> Statement:
        fields, pattern = line.draft.fields, self.resolver.pattern
        target, change = self.resolver.rewrite(fields["target"], fields["change"], "affix" in fields)
        resolved: dict[str, Any] = {"target": target, "change": change}
        for part in ("environments", "exceptions"):
            resolved[part] = tuple(model.Environment(pattern(left), pattern(right)) for left, right in fields[part])
        if "tier" in fields:
            resolved["tier"] = self.resolver.element(fields["tier"])
        rule = line.made(**resolved)
        assert isinstance(rule, model.Rule)
        if (
            len(rule.name) < 3
            and rule.name.isalpha()
            and self.resolver.inventory.phonetic
            and f"{rule.name}: " not in line.place.text
        ):
            hint = "For length, type ː (U+02D0). After a rule's name, put a space."
            raise fault(rule, f"{rule.name}: could be a rule's name or a long segment", ":", hint)
        self.checker.rule(rule, block)
        return rule


def _runs(drafts: list[dict[str, Any]]) -> Iterator[str]:
    for fields in drafts:
        sides = (
            side for part in ("environments", "exceptions") for environment in fields[part] for side in environment
        )
        for pattern in (fields["target"], fields["change"], *sides):
            yield from (raw.text for raw in pattern if isinstance(raw, Run))
