"""The whole script."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import TypeAlias

from wugsmith.dsl.export.foma import blocks, compounds, feet, machinery, phrases, syllables
from wugsmith.dsl.export.foma.blocks import Step
from wugsmith.dsl.export.foma.lexicon import Readings
from wugsmith.dsl.export.foma.licences import Licences
from wugsmith.dsl.export.foma.regex import NOTHING, Unexportable, comment, sequence, symbol, union
from wugsmith.dsl.export.foma.rules import RuleNetwork, case_symbols
from wugsmith.dsl.export.foma.supported import check_supported
from wugsmith.dsl.export.foma.symbols import Symbols
from wugsmith.dsl.printer import Printer
from wugsmith.engine.cells import check_cell
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.grammar import Block, Feet, Grammar, Placed, Rule, Statement
from wugsmith.engine.sounds.suprasegmentals import STRESSES
from wugsmith.engine.tags import asked_for, stem_only_tags

Cascade: TypeAlias = list[tuple[Block, list[Step]]]


def foma_script(grammar: Grammar, cell: str | None = None) -> str:
    """A script that leaves on foma's stack the network from words to their forms, in one cell or in any."""
    _check_cells(grammar, cell)
    for statement in grammar.every(Statement):
        if not isinstance(statement, Rule):  # a rule is checked only if it can apply
            with _refusing("this statement", statement.place):
                check_supported(statement)
    for rule in (placed.rule for placed in grammar.schedule if placed.rule.step):  # before the alphabet meets its tones
        with _refusing(rule.label, rule.place):
            check_supported(rule)
    with _refusing("the grammar"):
        symbols = Symbols(Engine.of(grammar))
    readings = Readings(symbols, [cell] if cell else [None, *grammar.cells])
    licences = Licences(readings)
    cascade, printer = _cascade(symbols, licences), Printer(grammar)
    body = [  # before the head, which defines the sets of segments that this names
        *_machinery(symbols, cascade),
        "define Rules Word - $Gift;",
        *_rules(printer, cascade, "word"),
        "\n# Words in, and forms out.",
        *readings.definitions(),
        *([*phrases.joining(), *_rules(printer, cascade, "phrase")] if grammar.has_phrases else ()),
        f'define Write Head:0 [{_spelling(symbols)} | "+":0 | WordEdge]* "<end>":0;',
        f"regex Phrase .o. [Rules .o. Write] .o. {phrases.SPACING};"
        if grammar.has_phrases
        else "regex Read .o. [Rules .o. Write];",
    ]
    most_cases = max([1, *(blocks.case_count(block, steps) for block, steps in cascade)])
    head = [
        comment(f"{os.path.basename(grammar.source) or 'A grammar'}, exported by wugsmith."),
        comment("To use it: foma -l THIS_FILE -e 'save stack grammar.bin' -s; flookup -i -x grammar.bin < words.txt"),
        *map(comment, filter(None, [compounds.caveat(grammar)])),
        f"\ndefine Segment {union(map(symbols.symbol, symbols.segments))};",
        *symbols.definitions(),
        *readings.tags(),
        *licences.definitions(),
        f"define Case {union(case_symbols(most_cases))};\n",
    ]
    return "\n".join([*head, *body, ""])


def _rules(printer: Printer, cascade: Cascade, domain: str) -> Iterator[str]:
    for block, steps in cascade:
        if block.domain == domain:
            yield from blocks.definitions(printer, block, steps)


@contextmanager
def _refusing(subject: str, place: Place | None = None) -> Iterator[None]:
    """Turn what is unexportable in the block into an error about `subject`."""
    try:
        yield
    except Unexportable as error:
        raise WugsmithError(f"can't export to foma: {subject} {error.what}", place, error.hint) from None


def _check_cells(grammar: Grammar, cell: str | None) -> None:
    if cell:
        check_cell(grammar, cell)
        return
    if grammar.cells and grammar.has_phrases:
        raise WugsmithError("can't export to foma: phrases in several cells", hint="Export one cell with --cell.")
    if grammar.cells:
        return
    of_stems = stem_only_tags(grammar)
    for conditions, subject, place in _scopes(grammar):
        if asked_for(conditions) - of_stems:
            hint = "Add a `cells` line, or export one cell with --cell."
            raise WugsmithError(f"{subject} goes by tags, but the cells aren't listed", place, hint)


def _scopes(grammar: Grammar) -> Iterator[tuple[tuple[str, ...], str, Place | None]]:
    """The conditions on tags of each rule and listed stem, with what to call it and where it is."""
    for block, rules in grammar.blocks:
        yield from ((block.scope.tags + rule.scope.tags, rule.label, rule.place) for rule in rules)
    for entry in grammar.entries:
        yield from ((listed.tags, f"a stem of {entry.lemma}", entry.place) for listed in entry.stems)


def _cascade(symbols: Symbols, licences: Licences) -> Cascade:
    """A rule can make new segments, which every rule must then allow for; so this repeats until none is new."""
    while True:
        known = len(symbols.segments)
        symbols.sets.clear()
        by_block = groupby(_steps(symbols, licences), lambda step: (step.placed.group, step.placed.block))
        cascade = [(block, list(steps)) for (_, block), steps in by_block]
        if len(symbols.segments) == known:
            return cascade


def _machinery(symbols: Symbols, cascade: Cascade) -> Iterator[str]:
    """As much of it as these rules need."""
    networks = [step.network for _, steps in cascade for step in steps if isinstance(step.network, RuleNetwork)]
    has_feet = any(step.placed.rule.step for _, steps in cascade for step in steps)
    counts_syllables = has_feet or any(network.counts_syllables for network in networks)
    has_phrases = symbols.engine.grammar.has_phrases
    geminate = symbols.any_of(syllables.geminates(symbols)) if counts_syllables or has_phrases else None
    yield machinery.prelude(phrases.WORD_EDGE if has_phrases else NOTHING, geminate)
    if any(network.passes_stress for network in networks):
        yield from _stress_passing(symbols)
    else:
        yield "define PassStress ?*;"
    yield machinery.FINISH
    yield from map(machinery.chooser, sorted({network.sites for network in networks}))
    if any(block.mode == "simultaneous" for block, _ in cascade):
        yield machinery.AT_ONCE
    yield from map(machinery.carrier, sorted({length for network in networks for length in network.lengths}))
    if has_feet or any(network.syllabic for network in networks):
        yield from syllables.syllabification(symbols)
    if counts_syllables:
        yield from syllables.whole_syllables(symbols)
    if has_feet:
        yield from feet.machinery(symbols)


def _steps(symbols: Symbols, licences: Licences) -> Iterator[Step]:
    for placed in licences.grammar.schedule:
        if licence := licences.of(placed):
            with _refusing(placed.rule.label, placed.rule.place):
                network = _network(symbols, placed)
            yield Step(placed, network, licence)


def _network(symbols: Symbols, placed: Placed) -> RuleNetwork | feet.FeetNetwork:
    grammar, (block, rule, _) = symbols.engine.grammar, placed
    check_supported(rule)
    phrases.check_in_phrase(symbols.engine, placed)
    network = (
        feet.FeetNetwork(symbols, rule, rule.step) if isinstance(rule.step, Feet) else RuleNetwork(symbols, block, rule)
    )
    is_syllabic = isinstance(network, feet.FeetNetwork) or network.syllabic
    if is_syllabic and grammar.syllabification(rule) != grammar.syllabification():
        raise Unexportable("stands above a second `syllables` or `heavy` line", "Keep one of each.")
    return network


def _stress_passing(symbols: Symbols) -> Iterator[str]:
    vowels = symbols.bare_vowels()
    yield f"define Bare {symbols.any_of(vowels)};"
    for name, mark in zip(("Primary", "Secondary"), STRESSES, strict=True):
        pairs = (f"{symbols.symbol(vowel)}:{symbols.symbol(symbols.stressed(vowel, mark))}" for vowel in vowels)
        yield f"define {name} {union(pairs)};"
    yield machinery.PASS_STRESS


def _spelling(symbols: Symbols) -> str:
    """A segment that can't be typed as one symbol is written out letter by letter."""
    untypable = [segment for segment in symbols.segments if symbols.symbol(segment) != symbol(segment)]
    if not untypable:
        return "Segment"
    spelt = [f"[{symbols.symbol(segment)} .x. [{sequence(map(symbol, segment))}]]" for segment in untypable]
    return " | ".join([f"[Segment - {union(map(symbols.symbol, untypable))}]", *spelt])
