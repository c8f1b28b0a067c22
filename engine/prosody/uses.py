"""Which prosodic constructs a grammar uses, so that a tool which can't follow them can refuse by name."""

from collections.abc import Container, Iterator
from typing import NamedTuple, NoReturn

from wugsmith.engine import grammar as model
from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.patterns import FOOT_EDGES, Pattern, Segment, Syllable, walk
from wugsmith.engine.sounds.suprasegmentals import FLOATING_TONES, FLOATING_TWINS

# Whoever leaves each rule to the engine follows these, even if it orders the rules itself.
WITHIN_ONE_RULE = frozenset({"`feet`", "`associate`", "σ", "a foot's edge", "a floating tone", "@keep-tone"})


class Use(NamedTuple):
    construct: str  # as a message names it
    place: Place | None


def first_use(grammar: model.Grammar, followed: Container[str] = ()) -> Use | None:
    uses = (Use(name, line.place) for line in grammar.every(model.Statement) for name in _constructs(grammar, line))
    return next((use for use in uses if use.construct not in followed), None)


def refuse_prosody(grammar: model.Grammar, tool: str, followed: Container[str] = ()) -> None:
    if use := first_use(grammar, followed):
        raise WugsmithError(f"{tool} can't follow {use.construct}", use.place, "`apply --trace` shows what it does.")


def refused_already(element: object) -> NoReturn:
    """For a `match` over elements in a tool that has called `refuse_prosody`."""
    raise AssertionError(f"{element} should have been refused")


def _constructs(grammar: model.Grammar, line: model.Statement) -> Iterator[str]:
    if isinstance(line, model.Entry):
        if not line.stem.isalpha() and any(tone in line.stem for tone in (*FLOATING_TONES, *FLOATING_TWINS)):
            yield from _floating_tone(grammar)
    elif isinstance(line, model.Rule):
        yield from _of_rule(grammar, line)
    elif isinstance(line, model.ClassDeclaration):
        yield from _of_pattern(grammar, (line.element,))
    elif isinstance(line, model.Block) and line.domain != "word":
        yield f"a @{line.domain} block"
    elif isinstance(line, model.Phrases):
        yield "`phrases`"
    elif isinstance(line, model.FeatureDeclaration):
        yield "a `feature` line"


def _of_rule(grammar: model.Grammar, rule: model.Rule) -> Iterator[str]:
    here, at_end = grammar.syllabification(rule), grammar.syllabification()
    uses = {
        "`feet`": isinstance(rule.step, model.Feet),
        "`associate`": isinstance(rule.step, model.Associate),
        "@derived": rule.derived,
        "@keep-tone": rule.keep_tone,
        "@cycle": rule.cycle,
        "a rule above a second `syllables` line": here.template != at_end.template,
    }
    yield from (construct for construct, is_used in uses.items() if is_used)
    yield from _of_pattern(grammar, sum(rule.patterns(), ()))


def _of_pattern(grammar: model.Grammar, pattern: Pattern) -> Iterator[str]:
    for element in walk(pattern):
        if isinstance(element, Syllable):
            yield "σ"
        elif element in FOOT_EDGES:
            yield "a foot's edge"
        elif isinstance(element, Segment) and element.text in FLOATING_TONES:
            yield from _floating_tone(grammar)


def _floating_tone(grammar: model.Grammar) -> Iterator[str]:
    """In spelling, its sign is a letter."""
    if not any(line.name == "letters" for line in grammar.every(model.InventoryDeclaration)):
        yield "a floating tone"
