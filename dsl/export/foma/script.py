"""The whole script."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from wugsmith.dsl.export.foma import machinery
from wugsmith.dsl.export.foma.lexicon import Readings
from wugsmith.dsl.export.foma.patterns import Patterns
from wugsmith.dsl.export.foma.regex import NOTHING, Unexportable, comment, sequence, symbol, union
from wugsmith.dsl.export.foma.rules import RuleNetwork
from wugsmith.dsl.export.foma.supported import check_supported
from wugsmith.dsl.export.foma.symbols import Symbols
from wugsmith.dsl.printer import Printer
from wugsmith.engine.cells import check_cell
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.grammar import Block, Grammar, Rule, Statement, Syllables, in_force, run_order
from wugsmith.engine.rules.syllables import onset_and_nucleus
from wugsmith.engine.sounds.suprasegmentals import STRESSES


class Step(NamedTuple):
    network: RuleNetwork
    licence: str  # the words that the rule may apply to


Cascade: TypeAlias = list[tuple[Block, list[Step]]]


def foma_script(grammar: Grammar, cell: str | None = None) -> str:
    """A script that leaves on foma's stack the network from words to their forms, in one cell or in any."""
    _check_cells(grammar, cell)
    for statement in grammar.every(Statement):
        if not isinstance(statement, Rule):  # a rule is checked only if it can apply
            with _refusing("this statement", statement.place):
                check_supported(statement)
    with _refusing("the grammar"):
        symbols = Symbols(Engine.of(grammar))
    readings = Readings(symbols, [cell] if cell else [None, *grammar.cells])
    blocks = _blocks(grammar, symbols, readings)
    networks = [step.network for _, steps in blocks for step in steps]
    body = [  # before the head, which defines the sets of segments that this names
        *_machinery(symbols, networks),
        *_cascade(grammar, blocks),
        "\n# Words in, and forms out.",
        *readings.definitions(),
        f'define Write Head:0 [{_spelling(symbols)} | "+":0]* "<end>":0;',
        "regex Read .o. [Rules .o. Write];",
    ]
    most_cases = max([1, *(len(network.cases) for network in networks)])
    head = [
        comment(f"{os.path.basename(grammar.source) or 'A grammar'}, exported by wugsmith."),
        comment("To use it: foma -l THIS_FILE -e 'save stack grammar.bin' -s; flookup -i -x grammar.bin < words.txt"),
        f"\ndefine Segment {union(map(symbols.symbol, symbols.segments))};",
        *symbols.definitions(),
        *readings.tags(),
        f"define Case {union(symbol(f'<{number}>') for number in range(1, most_cases + 1))};\n",
    ]
    return "\n".join([*head, *body, ""])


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
    tagged = [rule for block, rules in grammar.blocks for rule in rules if block.scope.tags or rule.scope.tags]
    if tagged and not grammar.cells:
        hint = "Add a `cells` line, or export one cell with --cell."
        raise WugsmithError(f"{tagged[0].label} goes by tags, but the cells aren't listed", tagged[0].place, hint)


def _blocks(grammar: Grammar, symbols: Symbols, readings: Readings) -> Cascade:
    """A rule can make new segments, which every rule must then allow for; so this repeats until none is new."""
    while True:
        known = len(symbols.segments)
        symbols.sets.clear()
        blocks = [(block, list(_steps(symbols, readings, block, rules))) for block, rules in grammar.blocks]
        if len(symbols.segments) == known:
            return blocks


def _machinery(symbols: Symbols, networks: list[RuleNetwork]) -> Iterator[str]:
    """As much of it as these rules need."""
    yield machinery.PRELUDE
    if any(network.passes_stress for network in networks):
        yield from _stress_passing(symbols)
    else:
        yield "define PassStress ?*;"
    yield machinery.FINISH
    yield from map(machinery.chooser, sorted({network.sites for network in networks}))
    yield from map(machinery.carrier, sorted({length for network in networks for length in network.lengths}))
    if any(network.syllabic for network in networks):
        yield from _syllabification(symbols)


def _steps(symbols: Symbols, readings: Readings, block: Block, rules: list[Rule]) -> Iterator[Step]:
    for rule in filter(in_force, run_order(block, rules)):
        if licence := readings.licence(block, rule):
            with _refusing(rule.label, rule.place):
                check_supported(rule)
                network = RuleNetwork(symbols, block, rule)
            yield Step(network, licence)


def _cascade(grammar: Grammar, blocks: Cascade) -> Iterator[str]:
    """Each rule leaves alone the words that it doesn't match; in a disjunctive block they go on to the next."""
    printer = Printer(grammar)
    yield "define Rules Word;"
    for block, steps in blocks:
        disjunctive = block.mode != "in-turn"
        if block != Block():
            yield "\n" + comment(printer.statement(block))
        if disjunctive:
            yield f"define Block {NOTHING};\ndefine Pending Word;"
        for network, licence in steps:
            yield "\n" + comment(printer.statement(network.rule))
            yield from network.definitions()
            if disjunctive:
                yield f"define Block Block | [[Pending & {licence}] .o. Rule];"
                yield f"define Pending Pending - [Matched & {licence}];"
            else:
                yield f"define Rules Rules .o. [[{licence} .o. Rule] | [Word - [Matched & {licence}]]];"
        if disjunctive:
            yield "\ndefine Rules Rules .o. [Block | Pending];"


def _stress_passing(symbols: Symbols) -> Iterator[str]:
    vowels = symbols.bare_vowels()
    yield f"define Bare {symbols.any_of(vowels)};"
    for name, mark in zip(("Primary", "Secondary"), STRESSES, strict=True):
        pairs = (f"{symbols.symbol(vowel)}:{symbols.symbol(symbols.stressed(vowel, mark))}" for vowel in vowels)
        yield f"define {name} {union(pairs)};"
    yield machinery.PASS_STRESS


def _syllabification(symbols: Symbols) -> Iterator[str]:
    """Find the nuclei, and then give each but the first the longest onset that it can have."""
    template = symbols.engine.grammar.every(Syllables)[-1].template
    patterns = Patterns(symbols, Rule(template, ()))
    onset, nucleus = (patterns.regex(part, {}, "") for part in onset_and_nucleus(symbols.inventory, template))
    yield f'define Nucleus [[{nucleus}] / "+"] & [Segment ?*] & [?* Segment];'
    yield f'define Onset [[({onset}) "<(>"] / "+"] & [\\"+" ?*] & [?* "<(>"];'
    yield (
        'define Syllabify [Nucleus @-> "<(>" ... "<)>"] .o. [Onset @-> "<.>" ... || "<)>" ?* _]'
        ' .o. ["<(>" | "<)>" -> 0];'
    )


def _spelling(symbols: Symbols) -> str:
    """A segment that can't be typed as one symbol is written out letter by letter."""
    untypable = [segment for segment in symbols.segments if symbols.symbol(segment) != symbol(segment)]
    if not untypable:
        return "Segment"
    spelt = [f"[{symbols.symbol(segment)} .x. [{sequence(map(symbol, segment))}]]" for segment in untypable]
    return " | ".join([f"[Segment - {union(map(symbols.symbol, untypable))}]", *spelt])
