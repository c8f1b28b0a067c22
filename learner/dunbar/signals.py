"""The error signals: what a derivation tells the learner about its rules and its beliefs (appendix D)."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

from wugsmith.learner.common.corpus import Word


class Difference(NamedTuple):
    """`target -> change / before _ after`."""

    target: Word
    change: Word
    before: Word
    after: Word


def first_difference(word: Word, wanted: Word) -> Difference | None:
    """(91): from the first segment at which two words part, up to the next segment that they share."""
    if word == wanted:
        return None
    parted = (index for index, (mine, theirs) in enumerate(zip(word, wanted, strict=False)) if mine != theirs)
    start = next(parted, min(len(word), len(wanted)))
    rest = wanted[start:]
    end = next((index for index in range(start, len(word)) if word[index] in rest), len(word))
    change = rest[: rest.index(word[end])] if end < len(word) else rest
    return Difference(word[start:end], change, word[:start], word[end:])


def split_suffix(stem: Word, form: Word, longest: int) -> tuple[Word, Word]:
    """(32): the form as a base that ends as much like the stem as it can, and the shortest suffix that leaves it."""

    def likeness(cut: int) -> int:
        ends = list(zip(reversed(stem), reversed(form[:cut]), strict=False))
        return next((index for index, (mine, theirs) in enumerate(ends) if mine != theirs), len(ends))

    cut = max(range(len(form), max(0, len(form) - longest) - 1, -1), key=likeness)
    return form[:cut], form[cut:]


class Changes(Protocol):
    @property
    def change(self) -> Hashable: ...


R = TypeVar("R", bound=Changes)
Step = tuple[R, bool, bool]  # a rule that matched; whether it was taken to be morpholexical; whether it applied


def evidence(steps: Sequence[Step[R]], error: Hashable | None) -> Iterator[tuple[R, bool, bool, bool]]:
    """(103) and (108), for the steps of one component, given the change that its error asks for.

    Yields each rule that there is evidence about, whether it was taken to be morpholexical, and the evidence for its
    morpholexicality and for the stem's mark: an inclusion if it was so taken, and otherwise an exception.
    """
    excepted = False
    for rule, morpholexical, applied in steps:
        if morpholexical:
            if not applied and (error is None or error == rule.change):
                yield rule, True, error is None, error is not None
        elif applied:
            # Read literally, (108) would also make the stem an exception to a rule that has just served it well.
            yield rule, False, excepted or error is not None, error is not None
        else:
            excepted = True


def existence(steps: Sequence[Step[R]], error: Hashable | None) -> Iterator[tuple[R, bool]]:
    """(112): a rule is good if it applied without error, and bad if it erred or if a duplicate did its work."""
    made = [rule.change for rule, _, applied in steps if applied]
    for rule, _, applied in steps:
        if applied:
            yield rule, error is None
        elif error is None and rule.change in made:
            yield rule, False
