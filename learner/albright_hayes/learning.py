"""From word pairs to a grammar: microrules, phonology, generalisation, and the rules that are worth writing."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TypeAlias

import numpy as np

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Block, Grammar, Rule, Scope, Scorer
from wugsmith.engine.patterns import PLUS, Value
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.learner.albright_hayes.options import Options, PinkerPrince
from wugsmith.learner.albright_hayes.phonology import Listed, Unattested, find_phonology
from wugsmith.learner.albright_hayes.selection import Choice, Evidence, most_general, most_reliable
from wugsmith.learner.albright_hayes.sites import Data, Sites
from wugsmith.learner.albright_hayes.stress import Stress
from wugsmith.learner.common.changes import Change
from wugsmith.learner.common.corpus import EDGE, Corpus, Learned, Pair, Progress
from wugsmith.learner.common.examples import write_examples
from wugsmith.learner.common.generalisation import Context, environment
from wugsmith.learner.common.index import bits
from wugsmith.learner.common.lattice import Lattice
from wugsmith.learner.common.natural_classes import NaturalClasses

# As in the 2003 study, a class may share either value of these features, only the plus of any other, and no stress.
EQUIPOLLENT = (
    *("syllabic", "consonantal", "sonorant", "approximant", "continuant", "delayed-release", "voice"),
    *("anterior", "distributed", "high", "low", "front", "back", "tense", "long"),
)
PROSODIC = ("stress", "primary")

Chooser: TypeAlias = Callable[[Sites, Mapping[Change, Evidence]], Iterator[Choice]]


def learn(corpus: Corpus, options: Options | PinkerPrince, progress: Progress) -> Learned:
    engine = Engine(Grammar(corpus.declarations))
    exact = NaturalClasses(engine, _segments(corpus, engine.inventory))
    stress = Stress(corpus.pairs, exact.segments, engine.inventory)
    privative = options.privative and engine.inventory.phonetic
    classes = NaturalClasses(engine, stress.in_context(exact.segments), _distinguishes if privative else bool)

    cells: dict[str | None, list[Pair]] = {}
    for pair in corpus.pairs:
        cells.setdefault(pair.cell, []).append(pair)
    data = {cell: Data(pairs, engine, stress, options.by_token) for cell, pairs in cells.items()}
    targets = {cell: [Sites(one, target, exact.literal) for target in one.microrules] for cell, one in data.items()}
    phonology: list[Rule] = []
    if options.find_phonology:
        illicit = Unattested(corpus.pairs) if corpus.illicit is None else Listed(corpus.illicit)
        phonology = find_phonology(list(chain(*targets.values())), illicit, exact)

    choose: Chooser = partial(most_general, classes=classes, options=options)
    if isinstance(options, Options):
        choose = partial(most_reliable, lattice=Lattice(classes), options=options)
    statements, done = [*corpus.declarations, Scorer("confidence")], 0
    for cell, all_sites in targets.items():
        groups: list[tuple[int, list[Rule]]] = []
        for sites in all_sites:
            evidence = {change: _evidence(sites, change, phonology, corpus.illicit is None) for change in sites.own}
            choices = list(choose(sites, evidence))
            for change, own in sites.own.items():
                chosen = [choice for choice in choices if choice.change is change]
                groups.append((len(own), _rules(sites, change, evidence[change], chosen, classes, options.examples)))
                done += len(own)
            progress(done / len(corpus.pairs))
        statements.append(Block("" if cell else "morphology", "best", Scope((cell,) if cell else ())))
        for number, (_, rules) in enumerate(sorted(groups, key=lambda group: -group[0])):
            statements += [replace(rules[0], gap=number > 0), *rules[1:]]
    for name, rules in (("stress", stress.rules), ("phonology", phonology)):
        statements += [Block(name), *rules] if rules else []
    return Learned(Grammar(tuple(statements)), _notes(list(data.values()), [*stress.rules, *phonology]))


def _segments(corpus: Corpus, inventory: Inventory) -> set[str]:
    """The language's segments: those of its words, and every row of a feature table."""
    words = (word for pair in corpus.pairs for word in (pair.stem, pair.form))
    declared = inventory.spellings.values() if inventory.name == "custom" else ()
    return set(chain(*words, *corpus.wugs, *corpus.illicit or (), declared)) - {EDGE}


def _notes(cells: Sequence[Data], rules: Sequence[Rule]) -> tuple[str, ...]:
    """A note if the phonology would change attested forms, as when they have a sequence that the user calls illicit."""
    changed = [
        data.pairs[row]
        for data in cells
        for row in np.flatnonzero(data.rewritten(data.forms, rules).fingerprints() != data.attested).tolist()
    ]
    if not changed:
        return ()
    first = cells[0].engine.join(changed[0].form) + (f" on line {changed[0].place.line}" if changed[0].place else "")
    return (
        f"Forms that can't be derived, having an illicit sequence or two main stresses: {len(changed):,}, "
        f"the first {first}. To forbid a sequence only at the end of a word, put # after it.",
    )


def _distinguishes(value: Value) -> bool:
    return value.feature in EQUIPOLLENT or (value.low >= PLUS and value.feature not in PROSODIC)


def _evidence(sites: Sites, change: Change, phonology: list[Rule], inferred: bool) -> Evidence:
    surface = sites.outcomes(change, phonology)
    return Evidence(bits(surface == sites.attested), bits(surface != sites.outcomes(change)) if inferred else 0)


def _rules(
    sites: Sites, change: Change, evidence: Evidence, chosen: list[Choice], classes: NaturalClasses, examples: int
) -> list[Rule]:
    """A change's rules, best first. If none is context-free, one that never applies gives the context-free rate."""
    template = sites.templates[change]

    def written(context: Context, confidence: float | None) -> Rule:
        covered = sites.covered(context)
        hits = sites.words(covered & evidence.right)
        support, exceptions = (sites.lemmas(words, examples + 1) for words in (hits, sites.words(covered) & ~hits))
        return template.rule(
            environment(context, classes),
            hits=(round(sites.count(hits)), round(sites.count(covered))),
            confidence=confidence,
            exists=0 if confidence is None else None,
            comment="the context-free rate" if confidence is None else write_examples(support, exceptions, examples),
        )

    rules = [written(choice.context, choice.confidence) for choice in chosen]
    rules.sort(key=lambda rule: (-(rule.confidence or 0), -(rule.hits or (0, 0))[1]))
    anywhere = template.anywhere
    return rules if any(choice.context == anywhere for choice in chosen) else [*rules, written(anywhere, None)]
