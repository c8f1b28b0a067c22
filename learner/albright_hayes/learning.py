"""From word pairs to a grammar: microrules, phonology, generalisation, and the rules that are worth writing."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import TypeAlias

import numpy as np

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Block, Grammar, Rule, Scorer, Statement
from wugsmith.engine.patterns import PLUS, Value
from wugsmith.learner.albright_hayes import plain_words, writing
from wugsmith.learner.albright_hayes.illicit import Listed, Unattested
from wugsmith.learner.albright_hayes.options import Options, PinkerPrince
from wugsmith.learner.albright_hayes.phonology import find_phonology
from wugsmith.learner.albright_hayes.selection import Choice, Evidence, evidence_for, most_general, most_reliable
from wugsmith.learner.albright_hayes.sites import Cell, Sites
from wugsmith.learner.albright_hayes.stress import Stress
from wugsmith.learner.common.changes import Change
from wugsmith.learner.common.corpus import EDGE, Corpus, Learned, Pair, Progress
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
    exact = NaturalClasses(engine, _segments(corpus, engine))
    stress = Stress(corpus.pairs, exact.segments, engine.inventory)
    signs = frozenset(filter(engine.inventory.is_sign, exact.segments))
    privative = options.privative and engine.inventory.phonetic
    classes = NaturalClasses(engine, stress.in_context(exact.segments), _distinguishes if privative else None)

    cells = {name: Cell(pairs, engine, stress, signs, options.by_token) for name, pairs in _by_cell(corpus).items()}
    targets = {name: [Sites(cell, rivals, exact.literal) for rivals in cell.rivals] for name, cell in cells.items()}
    phonology: list[Rule] = []
    if options.find_phonology:
        illicit = Unattested(corpus.pairs) if corpus.illicit is None else Listed(corpus.illicit)
        phonology = find_phonology(list(chain(*targets.values())), illicit, exact)
    later = [*_block("stress", stress.rules), *_block("phonology", phonology)]
    spoilt = [pair for cell in cells.values() for pair in _spoilt(cell, [*stress.rules, *phonology])]

    choose = _chooser(classes, options)
    morphology: list[Statement] = []
    done = 0
    for name, cell in cells.items():
        paragraphs = []
        for sites in targets[name]:
            evidence = evidence_for(sites, phonology, inferred=corpus.illicit is None)
            choices = list(choose(sites, evidence))
            for change, microrules in sites.microrules.items():
                chosen = [choice for choice in choices if choice.change is change]
                paragraphs.append(writing.paragraph(sites, change, evidence[change], chosen, classes, options.examples))
                done += len(microrules)
            progress(done / len(corpus.pairs))
        block = writing.block(name, paragraphs)
        if suspects := [pair for pair in plain_words.unplain(cell.pairs, signs, engine) if pair not in spoilt]:
            plain_words.check(Grammar((*corpus.declarations, *block, *later)), cell.pairs, suspects, options.by_token)
        morphology += block
    grammar = Grammar((*corpus.declarations, Scorer("confidence"), *morphology, *later))
    return Learned(grammar, _notes(spoilt, engine))


def _segments(corpus: Corpus, engine: Engine) -> set[str]:
    """The language's segments: those of its words, and every row of a feature table."""
    words = [word for pair in corpus.pairs for word in (pair.stem, pair.form)]
    words += [*plain_words.with_tones_spread(corpus.pairs, engine), *corpus.wugs, *(corpus.illicit or ())]
    declared = engine.inventory.spellings.values() if engine.inventory.name == "custom" else ()
    return set(chain(*words, declared)) - {EDGE}


def _distinguishes(value: Value) -> bool:
    return value.feature in EQUIPOLLENT or (value.low >= PLUS and value.feature not in PROSODIC)


def _by_cell(corpus: Corpus) -> dict[str | None, list[Pair]]:
    cells: dict[str | None, list[Pair]] = {}
    for pair in corpus.pairs:
        cells.setdefault(pair.cell, []).append(pair)
    return cells


def _chooser(classes: NaturalClasses, options: Options | PinkerPrince) -> Chooser:
    if isinstance(options, Options):
        return partial(most_reliable, lattice=Lattice(classes), options=options)
    return partial(most_general, classes=classes, options=options)


def _block(name: str, rules: Sequence[Rule]) -> list[Statement]:
    return [Block(name), *rules] if rules else []


def _spoilt(cell: Cell, rules: Sequence[Rule]) -> list[Pair]:
    """The pairs whose form the phonology would change, as when it has a sequence that the user calls illicit."""
    changed = cell.rewritten(cell.forms, rules).fingerprints() != cell.attested
    return [cell.pairs[row] for row in np.flatnonzero(changed).tolist()]


def _notes(spoilt: Sequence[Pair], engine: Engine) -> tuple[str, ...]:
    if not spoilt:
        return ()
    first = spoilt[0]
    line = f" on line {first.place.line}" if first.place else ""
    return (
        f"Forms that can't be derived, having an illicit sequence or two main stresses: {len(spoilt):,}, "
        f"the first {engine.join(first.form)}{line}. To forbid a sequence only at the end of a word, put # after it.",
    )
