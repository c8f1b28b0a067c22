"""Proofs, from a rule alone, that it changes no word."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from wugsmith.engine.analysis.rule_parts import variables
from wugsmith.engine.analysis.segment_search import SegmentSearch
from wugsmith.engine.batch.words import Words
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import PLUS, Boundary, Element, Matrix, Pattern, Value
from wugsmith.engine.rules.correspondence import branches, uncaptured

# A change that looks idle is tried on targets that differ in these too, since writing a segment can disturb them.
_PROSODY = tuple(Matrix((Value(feature, PLUS, PLUS),)) for feature in ("stress", "tone", "long"))
_AT_ONCE = 200  # words tried at a time: a change that works mostly shows it in the first few
_GAPS = ("", "+", ".")  # what may stand between two segments of a target


def is_vacuous(search: SegmentSearch, rule: Rule) -> bool:
    """Whether the change says nothing new, and the engine, given every kind of target, leaves them all alone."""
    if rule.affix or len(rule.target) != len(rule.change):
        return False
    if not all(_restates(search, uncaptured(old), new) for old, new in zip(rule.target, rule.change, strict=True)):
        return False
    targets = [target for target, _ in branches(search.inventory, rule.target, rule.change)]
    if not all(_can_be_tried(search, rule, element) for target in targets for element in target):
        return False
    anywhere = replace(rule, environments=(), exceptions=(), sites="all", repeat=False, optional=False)
    instances = (text for target in targets for text in _instances(search, target, rule.change))
    while texts := list(islice(instances, _AT_ONCE)):
        if _changes_any(search.language.engine, anywhere, texts):
            return False
    return True


def _restates(search: SegmentSearch, old: Element, new: Element) -> bool:
    if variables(new):
        return False
    return old == new or (isinstance(new, Matrix) and search.inventory.is_single(old) and search.within(old, new))


def _can_be_tried(search: SegmentSearch, rule: Rule, element: Element) -> bool:
    """Whether `_instances` shows all that can befall the element. On a tier, a boundary may move."""
    if isinstance(element, Boundary):
        return rule.tier is None and element is not Boundary.SYLLABLE
    return search.inventory.is_single(uncaptured(element))


def _changes_any(engine: Engine, rule: Rule, texts: list[str]) -> bool:
    def spelt(words: Words) -> list[str]:
        return engine.spell(engine.compiler.syllabified(words), boundaries=True)

    inputs = engine.read(texts)
    outputs, _, _ = engine.rewrite(rule, inputs)
    faults, pairs = outputs.faults(), zip(spelt(inputs), spelt(outputs), strict=True)
    return any(before != after and row not in faults for row, (before, after) in enumerate(pairs))


def _instances(search: SegmentSearch, target: Pattern, change: Pattern) -> Iterator[str]:
    """Words that are just the target: each kind of segment at each position, with each boundary in the gaps."""
    is_spelling = search.inventory.name == "letters"
    prosody = () if is_spelling else _PROSODY
    singles = [uncaptured(element) for element in target if not isinstance(element, Boundary)]
    frames = _frames(search, singles, prosody)
    gaps = _GAPS if len(target) > 1 else ("",)
    for index, element in enumerate(singles):
        for segment in search.members((element,), change + prosody):
            for frame, gap in product(frames, gaps):
                yield _typed([*frame[:index], segment, *frame[index + 1 :]], gap, "" if is_spelling else " ")


def _frames(search: SegmentSearch, singles: list[Element], prosody: Pattern) -> list[list[str]]:
    """A segment for each element: the plainest, and then with each of stress, tone and length where it can be."""
    plain = [search.example(element) or "" for element in singles]
    if len(singles) <= 1:
        return [plain]
    pairs = list(zip(singles, plain, strict=True))
    return [plain, *([search.example(element, value) or bare for element, bare in pairs] for value in prosody)]


def _typed(segments: list[str], gap: str, space: str) -> str:
    """With the gap before, between and after the segments; but no word starts or ends with a dot."""
    parts = [part for segment in segments for part in (gap, segment) if part]
    return space.join([*parts, gap]).strip(". ")
