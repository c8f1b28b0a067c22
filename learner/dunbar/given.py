"""What the learner is given besides its data: a grammar to train further, and a phonology to see through."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import (
    Block,
    Cells,
    ClassDeclaration,
    Entry,
    Grammar,
    Phonemes,
    Rule,
    Scope,
    Statement,
    Syllables,
    Test,
    flattened,
)
from wugsmith.engine.patterns import Segment
from wugsmith.learner.common.corpus import Corpus, Pair, Word
from wugsmith.learner.dunbar.signals import split_suffix

SHAPE = "Dunbar's grammars have a block of internal changes, then a @first-match block of suffixes, then any phonology."


class Prediction(NamedTuple):
    """A form, and the base and suffix behind it. The suffix is None if none attached, not even the null one."""

    form: Word
    base: Word
    suffix: Word | None


@dataclass
class Given:
    declarations: list[Statement]
    morphology: dict[tuple[str | None, bool], tuple[Block, list[Rule]]] = field(default_factory=dict)  # cell, suffixes?
    phonology: list[Statement] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    grammars: list[Grammar] = field(default_factory=list)  # as they were written


def take_in(corpus: Corpus, start: Grammar | None, phonology: Grammar | None) -> Given:
    """Sort the given grammars into their parts. A given phonology replaces that of the grammar to start from."""
    given = Given(list(corpus.declarations), grammars=list(filter(None, (start, phonology))))
    for grammar in given.grammars:
        for line in flattened(grammar.statements):
            if isinstance(line, ClassDeclaration | Phonemes | Syllables | Cells) and line not in given.declarations:
                given.declarations.append(line)
    if start:
        suffixing = [index for index, (_, rules) in enumerate(start.blocks) if any(rule.affix for rule in rules)]
        end = suffixing[-1] + 1 if suffixing else len(start.blocks)
        for block, rules in start.blocks[:end]:
            _take_block(given, block, rules)
        given.phonology = _as_phonology(start.blocks[end:])
        given.entries, given.tests = start.entries, start.tests
    if phonology:
        for rule in phonology.rules:
            if rule.affix or rule.mark:
                hint = "Give only the rules that follow suffixation. To start from a whole grammar, use --from."
                raise WugsmithError("a phonology has no affixes and no marked rules", rule.place, hint)
        given.phonology = _as_phonology(phonology.blocks)
        given.entries = [*given.entries, *(entry for entry in phonology.entries if entry not in given.entries)]
    return given


def _as_phonology(blocks: list[tuple[Block, list[Rule]]]) -> list[Statement]:
    named = [(replace(block, name=block.name or "phonology", gap=True), rules) for block, rules in blocks]
    return [line for block, rules in named for line in (block, *rules)]


def _take_block(given: Given, block: Block, rules: list[Rule]) -> None:
    suffixes = bool(rules[-1].affix)
    cell = block.scope.cells[0] if block.scope.cells else None
    chooses = block.mode == "first-match" or (block.mode == "in-turn" and not (suffixes and len(rules) > 1))
    in_order = not given.morphology.keys() & {(cell, suffixes), (cell, True)}
    if not (chooses and in_order) or block.scope.tags or len(block.scope.cells) > 1:
        raise WugsmithError("this block cannot be trained further", block.place or rules[0].place, SHAPE)
    for rule in rules:
        plain = rule.affix == "suffix" and all(isinstance(element, Segment) for element in rule.change)
        if (not plain if suffixes else rule.affix) or rule.optional or rule.scope != Scope():
            hint = f"{SHAPE} No rule of the first two is @optional or has a cell of its own."
            raise WugsmithError("this rule cannot be trained further", rule.place, hint)
    given.morphology[cell, suffixes] = replace(block, mode="first-match") if suffixes else block, rules


class Phonology:
    """The rules that follow suffixation, if there are any."""

    def __init__(self, given: Given) -> None:
        self.engine = Engine(Grammar((*given.declarations, *given.phonology)))
        self.empty = not given.phonology

    def surface(self, words: Sequence[tuple[Word, Word | None]], cells: Sequence[str | None]) -> list[list[Word]]:
        """How each base and suffix can be pronounced."""
        if self.empty or not words:
            return [[base + (suffix or ())] for base, suffix in words]
        space = "" if self.engine.inventory.name == "letters" else " "
        texts = [space.join(base if suffix is None else (*base, "+", *suffix)) for base, suffix in words]
        forms = self.engine.apply(texts, cells=cells).forms
        spelt = iter(self.engine.split([form for variants in forms for form in variants]))
        return [[next(spelt) for _ in variants] for variants in forms]

    def analyse(self, pairs: Sequence[Pair], longest: int) -> list[Prediction]:
        """Each form as a base and a suffix: (32), and then as deep as the phonology lets us go.

        A suffix that is heard somewhere may lie behind other forms too, as -d lies behind walked and needed. Of the
        analyses that give a form, we take one that leaves the stem alone, with the suffix that could serve most words.
        """
        heard = [split_suffix(pair.stem, pair.form, longest) for pair in pairs]
        found: list[list[tuple[Word, Word]]] = [[] for _ in pairs]
        bases = [(row, base) for row, pair in enumerate(pairs) for base in dict.fromkeys((pair.stem, heard[row][0]))]
        cells = [pairs[row].cell for row, _ in bases]
        for suffix in [] if self.empty else sorted({suffix for _, suffix in heard}):
            for (row, base), forms in zip(bases, self.surface([(b, suffix) for _, b in bases], cells), strict=True):
                if pairs[row].form in forms:
                    found[row].append((base, suffix))
        served = Counter(suffix for analyses in found for _, suffix in analyses)
        return [
            Prediction(pair.form, *max(analyses or [split], key=lambda one: (one[0] == pair.stem, served[one[1]])))
            for pair, analyses, split in zip(pairs, found, heard, strict=True)
        ]
