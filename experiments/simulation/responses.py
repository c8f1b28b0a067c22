"""Weak and strong words, and the kinds of answer in Dunbar's (2008) Table 4.6."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from enum import IntEnum

from wugsmith.learner.common.corpus import Pair, Word
from wugsmith.learner.dunbar.phonology import Prediction
from wugsmith.learner.dunbar.signals import first_difference


class Response(IntEnum):
    CORRECT = 0  # rang
    UNMARKED = 1  # ring
    REGULARISED = 2  # ringed
    DOUBLY_MARKED = 3  # ranged
    OTHER = 4  # rung


RESPONSES = tuple(response.name.lower() for response in Response)


def guess_weak(pairs: Sequence[Pair], analyses: Sequence[Prediction]) -> list[bool]:
    """A weak word keeps its stem, and takes the commonest suffix among such words that end as it does.

    The null suffix counts only where it is the commonest of the whole cell, so that hit and cut are strong.
    """
    analysed = zip(pairs, analyses, strict=True)
    kept = [(pair, analysis.suffix) for pair, analysis in analysed if analysis.base == pair.stem]
    in_cell: dict[str | None, Counter[Word | None]] = defaultdict(Counter)
    for pair, suffix in kept:
        in_cell[pair.cell][suffix] += 1
    after: dict[tuple[str | None, Word], Counter[Word | None]] = defaultdict(Counter)
    for pair, suffix in kept:
        if suffix or suffix == _commonest(in_cell[pair.cell]):
            after[pair.cell, pair.stem[-1:]][suffix] += 1
    usual = {ending: _commonest(counts) for ending, counts in after.items()}
    weak = {pair for pair, suffix in kept if suffix == usual.get((pair.cell, pair.stem[-1:]))}
    return [pair in weak for pair in pairs]


def _commonest(suffixes: Counter[Word | None]) -> Word | None:
    return max(suffixes, key=suffixes.__getitem__)


def classify(
    said: Prediction, stem: Word, attested: Prediction, forms: Collection[Word], weak_suffixes: Collection[Word | None]
) -> Response:
    """Judge an answer as a listener would: any of the word's `forms` is right, however it was derived."""
    if said.form in forms:
        return Response.CORRECT
    if said.form == stem:
        return Response.UNMARKED
    if said.suffix in weak_suffixes and said.base == stem:
        return Response.REGULARISED
    if said.suffix and said.suffix in weak_suffixes and said.base == attested.base:
        return Response.DOUBLY_MARKED
    return Response.OTHER


def pattern(stem: Word, attested: Prediction) -> str:
    """A name for a word's internal changes and suffix together, such as `i>ɛ -t`."""
    changes, base = [], attested.base
    while found := first_difference(stem, base):
        changes.append(f"{_text(found.target)}>{_text(found.change)}")
        stem, base = found.after, base[len(found.before) + len(found.change) :]
    return " ".join([*changes, f"-{_text(attested.suffix or ())}"])


def _text(word: Word) -> str:
    """Stress goes unsaid, so that forget and get are alike."""
    return "".join(word).replace("ˈ", "").replace("ˌ", "") or "∅"
