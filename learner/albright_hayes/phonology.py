"""The repairs of illicit sequences, generalised into phonological rules."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import Boundary, Element, Matrix, Pattern, Set, segments
from wugsmith.learner.albright_hayes.illicit import Illicit, Repair
from wugsmith.learner.albright_hayes.sites import Sites
from wugsmith.learner.common.corpus import EDGE, Word
from wugsmith.learner.common.natural_classes import NaturalClass, NaturalClasses

_TRIGGER = ""  # in a frame, the neighbour that varies
Frames: TypeAlias = dict[Repair, frozenset[str]]  # each with the segments that stand for its _TRIGGER


def find_phonology(targets: Sequence[Sites], illicit: Illicit, classes: NaturalClasses) -> list[Rule]:
    """One repair for each sequence, the best attested. Those that differ in one neighbour make one rule."""
    chosen: dict[Word, Repair] = {}
    for repair, _ in illicit.repairs(targets).most_common():
        chosen.setdefault(repair.sequence, repair)
    frames = _frames(chosen.values())
    unmended = set(chosen)
    rules = []
    for frame in sorted(frames, key=lambda frame: len(frames[frame])):  # the narrower rule goes first
        triggers = _widened(frame, frames[frame], unmended, illicit, classes)
        unmended -= {_filled(frame, trigger) for trigger in triggers}
        left, old, right = (_pattern(part, triggers, classes) for part in (frame.left, frame.old, frame.right))
        rules.append(Rule(old, segments(*frame.new), (Environment(left, right),) if left or right else ()))
    return rules


def _frames(repairs: Iterable[Repair]) -> Frames:
    """Each kind of repair has its trigger on the side that takes fewer frames."""
    kinds: dict[tuple[Word, Word], list[Repair]] = {}
    for repair in sorted(repairs):
        kinds.setdefault((repair.old, repair.new), []).append(repair)
    frames: Frames = {}
    for alike in kinds.values():
        left, right = _one_sided_frames(alike, on_left=True), _one_sided_frames(alike, on_left=False)
        frames |= left if len(left) <= len(right) else right
    return frames


def _one_sided_frames(repairs: list[Repair], on_left: bool) -> Frames:
    frames: Frames = {}
    for repair in repairs:
        neighbour = repair.left[-1:] if on_left else repair.right[:1]
        if neighbour in ((), (EDGE,)):
            frame, neighbour = repair, ()
        elif on_left:
            frame = repair._replace(left=(*repair.left[:-1], _TRIGGER))
        else:
            frame = repair._replace(right=(_TRIGGER, *repair.right[1:]))
        frames[frame] = frames.get(frame, frozenset()).union(neighbour)
    return frames


def _widened(
    frame: Repair, triggers: frozenset[str], unmended: set[Word], illicit: Illicit, classes: NaturalClasses
) -> frozenset[str]:
    """A whole natural class of triggers, if that touches nothing that is licit or that a later rule is to mend."""
    for wider in _classes_around(triggers, classes):
        extra = {_filled(frame, trigger) for trigger in wider - triggers}
        if extra.isdisjoint(unmended) and all(map(illicit.forbids, extra)):
            return wider
    return triggers


def _classes_around(triggers: frozenset[str], classes: NaturalClasses) -> Iterator[NaturalClass]:
    """Those that one feature names, and then the smallest."""
    if len(triggers) > 1:
        for value in classes.shared(triggers):
            yield frozenset(classes.engine.members(Matrix((value,)), classes.segments))
        yield classes.closure(triggers)


def _filled(frame: Repair, trigger: str) -> Word:
    return tuple(trigger if symbol == _TRIGGER else symbol for symbol in frame.sequence)


def _pattern(symbols: Word, triggers: frozenset[str], classes: NaturalClasses) -> Pattern:
    def element(symbol: str) -> Element:
        if symbol == _TRIGGER:
            return _briefest(triggers, classes)
        return Boundary.WORD if symbol == EDGE else classes.literal(symbol)

    return tuple(map(element, symbols))


def _briefest(triggers: frozenset[str], classes: NaturalClasses) -> Element:
    """A list of the segments, unless fewer features describe them."""
    described = classes.describe(triggers)
    if isinstance(described, Matrix) and 1 < len(triggers) <= len(described.terms):
        return Set(tuple((classes.literal(trigger),) for trigger in sorted(triggers)))
    return described
