"""The syntax of notation.lark to drafts: a method for each of its rules, called with that rule's children."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, cast, get_args

from lark import Token

from wugsmith.dsl import options
from wugsmith.dsl.drafts import (
    ClassDraft,
    Draft,
    EntryDetails,
    HeavyDraft,
    Marked,
    ParsedLine,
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
    SegmentDraft,
    Settings,
    SyllablesDraft,
)
from wugsmith.dsl.mistakes import column_at, mistake
from wugsmith.dsl.options import Given, GivenTier
from wugsmith.dsl.postfixes import capture_number, count_of
from wugsmith.dsl.quoting import unquoted
from wugsmith.engine import grammar as model
from wugsmith.engine.errors import did_you_mean
from wugsmith.engine.patterns import Boundary, Null
from wugsmith.engine.sounds.inventory import INVENTORIES

_NULLS = ("∅", "Ø")
_STRETCHES = ("...", "…")
_Listed: TypeAlias = tuple[model.ListedForm | model.ListedStem, ...]


class _Group(NamedTuple):
    """Round brackets. Before a star or a count they only group; anywhere else they make their contents optional."""

    pattern: RawPattern


def _ungrouped(element: RawElement | _Group) -> RawElement:
    return RawRepeat(element.pattern, 0, 1) if isinstance(element, _Group) else element


def comment_text(comment: str | None) -> str:
    """What follows the %."""
    return comment[1:].removeprefix(" ").rstrip() if comment else ""


class Callbacks:
    """The drafter's methods, as Lark calls them: with a list. Its own `v_args` adds three calls to each."""

    def __getattr__(self, rule: str) -> Callable[[list[Any]], Any]:
        method = getattr(Drafter(), rule)
        return lambda children: method(*children)


class Drafter:
    # Elements

    def run(self, token: Token) -> Run:
        if token.type == "QUOTED":
            return Run(unquoted(token), column_at(token) + 1, quoted=True)
        return Run(token.rstrip(), column_at(token), quoted=False)

    def matrix(self, token: Token) -> RawMatrix:
        return RawMatrix(token.rstrip(), column_at(token))

    def copy(self, token: Token) -> RawCopy:
        change = token.lstrip("$0123456789")
        change_start = len(token) - len(change)
        return RawCopy(int(token[1:change_start]), change, column_at(token) + change_start)

    def sign(self, token: Token) -> RawElement:
        if token in _STRETCHES:
            return RawRepeat((RawMatrix("[]", column_at(token)),), 0, None)
        return Null.NULL if token in _NULLS else Boundary(token)

    def set(self, *members: RawPattern) -> RawSet:
        return RawSet(members)

    def group(self, pattern: RawPattern) -> _Group:
        return _Group(pattern)

    def postfix(self, element: RawElement | _Group, postfix: Token) -> RawElement:
        if isinstance(element, Run):
            return element._replace(postfixes=(*element.postfixes, postfix))
        if (number := capture_number(postfix)) is not None:
            return RawCapture(_ungrouped(element), number)
        repeated = element.pattern if isinstance(element, _Group) else (element,)
        return RawRepeat(repeated, *count_of(postfix))

    def marked(self, element: RawElement | _Group, marks: Token) -> Marked:
        return Marked(_ungrouped(element), self.run(marks), before=False)

    def stressed(self, stress: Token, element: RawElement | _Group) -> Marked:
        return Marked(_ungrouped(element), self.run(stress), before=True)

    def pattern(self, *elements: RawElement | _Group) -> RawPattern:
        return () if elements == (Null.NULL,) else tuple(map(_ungrouped, elements))

    # Rules

    def rule(
        self,
        name: Token | None,
        rewrite: RawRewrite,
        environments: tuple[RawEnvironment, ...] | None,
        exceptions: tuple[RawEnvironment, ...] | None,
        given: Given,
        comment: Token | None,
    ) -> ParsedLine:
        label = name.removesuffix(":") if name else ""
        settings = options.of_rule(given, label)
        tier = settings.pop("tier", None)
        draft = RuleDraft(label, rewrite, environments or (), exceptions or (), tier, settings)
        return ParsedLine(draft, comment_text(comment))

    def feet(self, name: Token | None, foot: Token | None, given: Given, comment: Token | None) -> ParsedLine:
        types = get_args(model.FootType)
        if foot not in types:
            hint = did_you_mean(foot or "", types, f"The feet are {', '.join(types)}, as in `feet trochee @ltr`.")
            raise mistake(f"there is no foot {foot}" if foot else "`feet` needs a kind of foot", foot or 1, hint)
        label = name.removesuffix(":") if name else ""
        return _step(label, options.of_feet(given, label, cast(model.FootType, str(foot))), comment)

    def associate(self, name: Token | None, given: Given, comment: Token | None) -> ParsedLine:
        label = name.removesuffix(":") if name else ""
        return _step(label, options.of_associate(given, label), comment)

    def rewrite(self, target: RawPattern, change: RawPattern) -> RawRewrite:
        return RawRewrite(target, change)

    def suffix(self, change: RawPattern) -> RawRewrite:
        return RawRewrite((), change, "suffix")

    def prefix(self, change: RawPattern) -> RawRewrite:
        return RawRewrite((), change, "prefix")

    def environments(self, *environments: tuple[RawEnvironment]) -> tuple[RawEnvironment, ...]:
        return tuple(environment for (environment,) in environments)

    def environment(self, left: RawPattern | None, right: RawPattern | None) -> tuple[RawEnvironment]:
        """A lone one stands for `environments`."""
        return (RawEnvironment(left or (), right or ()),)

    def options(self, *given: Token | GivenTier) -> Given:
        return given

    def tier(self, element: RawElement | _Group) -> GivenTier:
        return GivenTier(_ungrouped(element))

    # Entries

    def entry(self, marks: Token | None, listed: _Listed, given: Given, comment: Token | None) -> EntryDetails:
        forms = tuple(one for one in listed if isinstance(one, model.ListedForm))
        stems = tuple(one for one in listed if isinstance(one, model.ListedStem))
        return EntryDetails(options.marks(marks), forms, stems, options.of_entry(given), comment_text(comment))

    def listed(self, *listed: model.ListedForm | model.ListedStem) -> _Listed:
        return listed

    def listed_stem(self, condition: Token, stem: Token) -> model.ListedStem:
        return model.ListedStem(unquoted(stem).strip(), options.conditions(condition))

    def listed_form(self, cell: Token | None, form: Token) -> model.ListedForm:
        return model.ListedForm(unquoted(form).strip(), unquoted(cell) if cell else None)

    # Statements that start with a keyword

    def declaration(self, draft: Draft, comment: Token | None) -> ParsedLine:
        return ParsedLine(draft, comment_text(comment))

    def labels(self, *labels: Token) -> tuple[str, ...]:
        return tuple(map(unquoted, labels))

    def inventory(self, name: Token) -> model.InventoryDeclaration:
        if unquoted(name) in INVENTORIES:
            return model.InventoryDeclaration(unquoted(name))
        if name.type == "WORD" and "." not in name:
            hint = did_you_mean(name, INVENTORIES, 'Use ipa, english, letters or "a-table.tsv".')
            raise mistake(f"there is no inventory {name}", name, hint)
        return model.InventoryDeclaration(unquoted(name), table=())  # its rows are read later

    def include(self, path: Token) -> model.Include:
        return model.Include(unquoted(path))

    def segment(self, symbols: tuple[str, ...], like: Token | None, features: Token | None) -> SegmentDraft:
        return SegmentDraft(symbols, unquoted(like) if like else None, self.matrix(features) if features else None)

    def phonemes(self, symbols: tuple[str, ...]) -> model.Phonemes:
        return model.Phonemes(symbols)

    def class_(self, name: Token, element: RawElement | _Group) -> ClassDraft:
        if not re.fullmatch(r"[^\W\d_]+", name):
            raise mistake(f"{name} can't name a class", name, "Use letters alone, as in FrontVowel.")
        return ClassDraft(str(name), _ungrouped(element))

    def syllables(self, template: RawPattern) -> SyllablesDraft:
        return SyllablesDraft(template)

    def heavy(self, *rhymes: RawPattern) -> HeavyDraft:
        return HeavyDraft(rhymes)

    def feature(self, names: tuple[str, ...]) -> model.FeatureDeclaration:
        return model.FeatureDeclaration(names)

    def phrases(self) -> model.Phrases:
        return model.Phrases()

    def stage(self, name: Token) -> model.Stage:
        return model.Stage(unquoted(name).strip())

    def macron(self, meaning: Token) -> model.Macron:
        if meaning != "length":
            raise mistake(f"a macron can't be {meaning}", meaning, "Write `macron length`. Without it, it is mid tone.")
        return model.Macron()

    def cells(self, names: tuple[str, ...]) -> model.Cells:
        return model.Cells(names)

    def scorer(self, name: Token) -> model.Scorer:
        return model.Scorer(str(name))

    def block(self, name: Token | None, given: Given) -> model.Block:
        return model.Block(unquoted(name or ""), **options.of_block(given))

    def lexicon(self) -> model.Lexicon:
        return model.Lexicon()

    def lemma_test(self, lemma: Token, forms: tuple[str, ...], given: Given) -> model.Test:
        return model.Test(forms, lemma=unquoted(lemma), **options.of_test(given))

    def word_test(self, word: Token, marks: Token | None, forms: tuple[str, ...], given: Given) -> model.Test:
        signed, unsigned = options.traits(marks)
        return model.Test(forms, word=unquoted(word).strip(), marks=signed, tags=unsigned, **options.of_test(given))

    def outputs(self, *outputs: Token) -> tuple[str, ...]:
        return tuple(map(_expected_form, outputs))


def _step(name: str, settings: Settings, comment: Token | None) -> ParsedLine:
    return ParsedLine(RuleDraft(name, RawRewrite((), ()), (), (), None, settings), comment_text(comment))


def _expected_form(output: Token) -> str:
    if output.type == "FORM":
        return unquoted(output).strip()
    return "" if output in _NULLS else str(output)
