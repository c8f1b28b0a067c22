"""The `@options` of rules, blocks, entries and tests, and the marks of stems."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias, TypeVar, assert_never

from lark import Token

from wugsmith.dsl.drafts import RawCopy, RawElement, RawMatrix, Run, Settings
from wugsmith.dsl.mistakes import at_column, column_at, mistake
from wugsmith.dsl.quoting import unquoted
from wugsmith.engine.errors import did_you_mean
from wugsmith.engine.grammar import Associate, Feet, FootType, Mark, Scope
from wugsmith.engine.regexes import compiled_on_use
from wugsmith.engine.tags import split_tags


class GivenTier(NamedTuple):
    """`@tier=V`. Its value is an element, which the parser has read."""

    element: RawElement

    @property
    def column(self) -> int:
        return self.element.column if isinstance(self.element, Run | RawMatrix | RawCopy) else 1


Given: TypeAlias = Sequence[Token | GivenTier]  # the options on one line


class Flag(NamedTuple):
    """An option without a value, which sets a field of its statement to a constant."""

    field: str
    setting: object = True


class Valued(NamedTuple):
    """An option that sets a field to what `read` makes of its value. A ValueError says what the value should be."""

    field: str
    read: Callable[[str], object]


class Tier(NamedTuple):
    field: str = "tier"


Option: TypeAlias = Flag | Valued | Tier
T = TypeVar("T")
_SIGNS = "+-−–"
# What can be typed in a stem's brackets, and asked for in a condition.
_STEM_TAG = compiled_on_use(r"(?![-+−–!])[^][\s,|()]+(\([^][\s|]*\))?")
_NUMBER = compiled_on_use(r"(\d{1,18}\.?\d*|\.\d+)([eE][-+]?\d{1,2})?")
_LIKE_A_SHARE = compiled_on_use(r"[\d.eE-]+")
_HITS = compiled_on_use(r"(\d{1,18})/(\d{1,18})")


def _number(text: str) -> float:
    if not _NUMBER.fullmatch(text):
        raise ValueError("a number, such as 0.75")
    return float(text)


def _share(text: str) -> float:
    if not _LIKE_A_SHARE.fullmatch(text) or not 0 <= _number(text) <= 1:
        raise ValueError("a number from 0 to 1, such as 0.75")
    return float(text)


def _hits(text: str) -> tuple[int, int]:
    counts = _HITS.fullmatch(text)
    if not counts or int(counts[1]) > int(counts[2]):
        raise ValueError("the hits and then the scope, such as 4/5")
    return int(counts[1]), int(counts[2])


def _name(text: str) -> str:
    if not text.strip():
        raise ValueError("a name")
    return text.strip()


def _names(text: str) -> tuple[str, ...]:
    return tuple(map(_name, text.split("|")))


def _stem_tags(text: str) -> tuple[str, ...]:
    written = split_tags(text)
    if not written or not all(map(_STEM_TAG.fullmatch, written)):
        raise ValueError('the stem\'s tags with ; between them, such as "FEM;ANIM"')
    return tuple(written)


def _gifts(text: str) -> tuple[str, ...]:
    written = split_tags(text)
    if not written or not all(_STEM_TAG.fullmatch(gift.removeprefix("+")) for gift in written):
        raise ValueError('tags or plus marks with ; between them, such as "STRONG;+umlaut"')
    return tuple(written)


def _seen(text: str) -> tuple[str, ...]:
    return _names(text) if text else ()


def _main(text: str) -> str:
    if text not in MAIN_FEET:
        raise ValueError("first or last")
    return text


def _extrametrical(text: str) -> str:
    if text not in EXTRAMETRICAL:
        raise ValueError("σ, for the last syllable, or C, for the last consonant")
    return EXTRAMETRICAL[text]


MAIN_FEET = ("first", "last")
EXTRAMETRICAL = {"σ": "syllable", "$s": "syllable", "C": "consonant"}
_SCOPE: dict[str, Option] = {"cell": Valued("cells", _names), "tags": Valued("tags", _names)}
BLOCK_OPTIONS: dict[str, Option] = {
    "simultaneous": Flag("mode", "simultaneous"),
    "first-match": Flag("mode", "first-match"),
    "best": Flag("mode", "best"),
    "from-spelling": Flag("spelling", "from"),
    "to-spelling": Flag("spelling", "to"),
    "cyclic": Flag("domain", "cyclic"),
    "phrase": Flag("domain", "phrase"),
    **_SCOPE,
}
RULE_OPTIONS: dict[str, Option] = {
    "marked": Valued("mark", _name),
    "leftmost": Flag("sites", "leftmost"),
    "rightmost": Flag("sites", "rightmost"),
    "ltr": Flag("sites", "ltr"),
    "rtl": Flag("sites", "rtl"),
    "repeat": Flag("repeat"),
    "optional": Flag("optional"),
    "confidence": Valued("confidence", _share),
    "morpholexical": Valued("morpholexical", _share),
    "exists": Valued("exists", _share),
    "hits": Valued("hits", _hits),
    "tier": Tier(),
    "gives": Valued("gives", _gifts),
    "derived": Flag("derived"),
    "keep-tone": Flag("keep_tone"),
    "cycle": Flag("cycle"),
    "gloss": Valued("gloss", _name),
    **_SCOPE,
}
ASSOCIATE_OPTIONS = {name: RULE_OPTIONS[name] for name in ("ltr", "rtl", "marked", "gives", *_SCOPE)}
FEET_OPTIONS: dict[str, Option] = {
    **{name: RULE_OPTIONS[name] for name in ("leftmost", "rightmost")},
    "main": Valued("main", _main),
    "extrametrical": Valued("extrametrical", _extrametrical),
    "degenerate": Flag("degenerate"),
    "keep": Flag("keep"),
    **ASSOCIATE_OPTIONS,
}
ENTRY_OPTIONS: dict[str, Option] = {
    "tags": Valued("tags", _stem_tags),
    "frequency": Valued("frequency", _number),
    "seen": Valued("seen", _seen),
    "stage": Valued("stage", _name),
    "gloss": Valued("gloss", _name),
}
TEST_OPTIONS: dict[str, Option] = {"cell": Valued("cell", _name), "stage": Valued("stage", _name)}


def of_rule(given: Given, name: str) -> Settings:
    return _scoped(_settings(given, RULE_OPTIONS, "a rule", name))


def of_feet(given: Given, name: str, foot: FootType) -> Settings:
    settings = _scoped(_settings(given, FEET_OPTIONS, "`feet`", name))
    own = {field: settings.pop(field) for field in Feet._fields if field in settings}
    return {"sites": "ltr", **settings, "step": Feet(foot, **own)}


def of_associate(given: Given, name: str) -> Settings:
    return {"sites": "ltr", **_scoped(_settings(given, ASSOCIATE_OPTIONS, "`associate`", name)), "step": Associate()}


def of_block(given: Given) -> Settings:
    settings = _scoped(_settings(given, BLOCK_OPTIONS, "a block"))
    if "spelling" in settings and settings.setdefault("mode", "simultaneous") != "simultaneous":
        cause = f"a spelling block is simultaneous, and can't be @{settings['mode']}"
        raise mistake(cause, given[0].column or 1, "Where two rules overlap, the longer target wins.")
    return settings


def of_entry(given: Given) -> Settings:
    return _settings(given, ENTRY_OPTIONS, "an entry")


def of_test(given: Given) -> Settings:
    return _settings(given, TEST_OPTIONS, "a test")


def _settings(given: Given, known: dict[str, Option], owner: str, rule_name: str = "") -> Settings:
    settings: Settings = {}
    for typed in given:
        text = "@tier" if isinstance(typed, GivenTier) else typed
        column = typed.column or 1
        name, equals, value = map(str.strip, text[1:].partition("="))
        if name not in known:
            names = [f"@{option}" for option in known]
            hint = did_you_mean(f"@{name}", names, f"The options of {owner} are {', '.join(names)}.")
            raise mistake(f"{owner} has no option @{name}", column, hint)
        option = known[name]
        if option.field in settings:
            raise mistake(f"@{name} repeats or contradicts an earlier option", column, "Keep one of them.")
        if name == "marked" and not equals:
            if not rule_name:
                raise mistake("a @marked rule needs a name", column, "Write `name: ... @marked`, or @marked=name.")
            value = rule_name
        match option:
            case Valued():
                settings[option.field] = _value(option.read, value, f"@{name}", column)
            case Flag():
                if equals:
                    raise mistake(f"@{name} takes no value", column, f"Write @{name} alone.")
                settings[option.field] = option.setting
            case Tier():
                if not isinstance(typed, GivenTier):
                    raise mistake("@tier needs a class or a set", column, "Write @tier=V or @tier={s, ʃ}.")
                settings[option.field] = typed.element
            case _:
                assert_never(option)
    return settings


def _scoped(settings: Settings) -> Settings:
    if "cells" in settings or "tags" in settings:
        settings["scope"] = Scope(settings.pop("cells", ()), settings.pop("tags", ()))
    return settings


def _value(read: Callable[[str], T], text: str, name: str, column: int) -> T:
    try:
        return read(unquoted(text))
    except ValueError as wanted:
        raise mistake(f"{name} needs {wanted}", column) from None


def conditions(token: Token) -> tuple[str, ...]:
    """The alternatives before a listed stem's colon."""
    if token.count("(") != token.count(")"):
        raise mistake("a bracket among these tags has no fellow", token, "Write a nested tag whole, as in NOM(PL).")
    return _value(_names, token.removesuffix(":").strip(), "a listed stem", column_at(token))


def traits(token: Token | None) -> tuple[tuple[Mark, ...], tuple[str, ...]]:
    """The marks in `[MASC, +umlaut]`, and the names with no sign, which the reader may yet find to be marks."""
    if token is None:
        return (), ()
    terms = _terms(token)
    unsigned = [term for term in terms if term[0] not in _SIGNS and "=" not in term]
    signed = (at_column(column_at(token), _mark, term) for term in terms if term not in unsigned)
    return tuple(signed), tuple(tag for term in unsigned for tag in split_tags(term))


def marks(token: Token | None) -> tuple[Mark, ...]:
    """The marks in `[+backing, -raise=0.9]`."""
    if token is None:
        return ()
    return at_column(column_at(token), _marks, str(token))


@lru_cache(1 << 12)
def _marks(text: str) -> tuple[Mark, ...]:
    return tuple(map(_mark, _terms(text)))


def _terms(bracketed: str) -> list[str]:
    closed_up = re.sub(r"(?<![^\s,\[])([-+−–])\s+", r"\1", bracketed)  # `+ backing` is `+backing`
    return split_tags(" ".join(closed_up.rstrip()[1:-1].split()), " ,")


def _mark(term: str) -> Mark:
    name, equals, belief = term.lstrip(_SIGNS).partition("=")
    return Mark(name, plus=term[0] not in "-−–", belief=_value(_share, belief, name, 1) if equals else None)
