"""The whole script."""

import os
from collections.abc import Iterator

from wugsmith.dsl.export.foma import machinery
from wugsmith.dsl.export.foma.lexicon import Readings
from wugsmith.dsl.export.foma.patterns import Patterns
from wugsmith.dsl.export.foma.regex import NOTHING, Unexportable, comment, sequence, symbol, union
from wugsmith.dsl.export.foma.rules import RuleNetwork
from wugsmith.dsl.export.foma.symbols import Symbols
from wugsmith.dsl.printer import Printer
from wugsmith.engine.cells import check_cell
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Block, Grammar, Rule, Syllables, in_force, run_order
from wugsmith.engine.rules.syllables import onset_and_nucleus
from wugsmith.engine.sounds.suprasegmentals import STRESSES

Step = tuple[RuleNetwork, str]  # a rule, and the words that it may apply to


def foma_script(grammar: Grammar, cell: str | None = None) -> str:
    """A script that leaves on foma's stack the network from words to their forms, in one cell or in any."""
    if cell:
        check_cell(grammar, cell)
    tagged = [rule for block, rules in grammar.blocks for rule in rules if block.scope.tags or rule.scope.tags]
    if tagged and not cell and not grammar.cells:
        hint = "Add a `cells` line, or export one cell with --cell."
        raise WugsmithError(f"{tagged[0].label} goes by tags, but the cells aren't listed", tagged[0].place, hint)
    try:
        symbols = Symbols(Engine.of(grammar))
    except Unexportable as error:
        raise WugsmithError(f"can't export to foma: the grammar {error.what}", hint=error.hint) from None
    readings = Readings(symbols, [cell] if cell else [None, *grammar.cells])
    known = 0
    while known < len(symbols.segments):  # a rule can make new segments, which every rule must then allow for
        known = len(symbols.segments)
        symbols.sets.clear()
        blocks = [(block, list(_steps(symbols, readings, block, rules))) for block, rules in grammar.blocks]
    networks = [network for _, steps in blocks for network, _ in steps]

    body = [
        machinery.PRELUDE,
        *_stress_passing(symbols, any(network.passes_stress for network in networks)),
        machinery.FINISH,
        *map(machinery.chooser, sorted({network.sites for network in networks})),
        *map(machinery.carrier, sorted({length for network in networks for length in network.lengths})),
        *(_syllabification(symbols) if any(network.syllabic for network in networks) else ()),
        *_cascade(grammar, blocks),
        "\n# Words in, and forms out.",
        *readings.definitions(),
        f'define Write Head:0 [{_spelling(symbols)} | "+":0]* "<end>":0;',
        "regex Read .o. [Rules .o. Write];",
    ]
    cases = max((len(network.cases) for network in networks), default=0)
    head = [
        comment(f"{os.path.basename(grammar.source) or 'A grammar'}, exported by wugsmith."),
        comment("To use it: foma -l THIS_FILE -e 'save stack grammar.bin' -s; flookup -i -x grammar.bin < words.txt"),
        f"\ndefine Segment {union(map(symbols.one, symbols.segments))};",
        *symbols.definitions(),
        *readings.tags(),
        f"define Case {union(symbol(f'<{number}>') for number in range(1, max(cases, 1) + 1))};\n",
    ]
    return "\n".join([*head, *body, ""])


def _steps(symbols: Symbols, readings: Readings, block: Block, rules: list[Rule]) -> Iterator[Step]:
    for rule in filter(in_force, run_order(block, rules)):
        if licence := readings.licence(block, rule):
            try:
                yield RuleNetwork(symbols, block, rule), licence
            except Unexportable as error:
                raise WugsmithError(
                    f"can't export to foma: {rule.label} {error.what}", rule.place, error.hint
                ) from None


def _cascade(grammar: Grammar, blocks: list[tuple[Block, list[Step]]]) -> Iterator[str]:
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


def _stress_passing(symbols: Symbols, needed: bool) -> Iterator[str]:
    if not needed:
        yield "define PassStress ?*;"
        return
    vowels = symbols.bare_vowels()
    yield f"define Bare {symbols.any_of(vowels)};"
    for name, mark in zip(("Primary", "Secondary"), STRESSES, strict=True):
        pairs = (f"{symbols.one(one)}:{symbols.one(symbols.stressed(one, mark))}" for one in vowels)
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
    odd = [one for one in symbols.segments if symbols.one(one) != symbol(one)]
    spelt = [f"[{symbols.one(one)} .x. [{sequence(map(symbol, one))}]]" for one in odd]
    return " | ".join([f"[Segment - {union(map(symbols.one, odd))}]", *spelt]) if odd else "Segment"
