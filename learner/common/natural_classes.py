"""The natural classes of one language's segments, and readable names for them."""

from collections.abc import Callable, Iterable
from functools import cache, reduce
from operator import and_
from typing import TYPE_CHECKING, TypeAlias

from wugsmith.engine.patterns import ANY, Class, Element, Matrix, Member, Segment, Set, Value

if TYPE_CHECKING:
    from wugsmith.engine.derivation import Engine

NaturalClass: TypeAlias = frozenset[str]
Term: TypeAlias = Value | Member

# Of several descriptions that are equally short, we take the one whose features come first here.
FAMILIAR = (
    *("syllabic", "stress", "voice", "nasal", "sonorant", "continuant", "labial", "coronal", "dorsal"),
    *("high", "low", "back", "front", "round", "tense", "strident", "lateral", "anterior", "approximant"),
)


class NaturalClasses:
    """The classes that an engine's features define among `segments`. Every answer is remembered.

    A bundle is a set of feature values, one bit each, so what two segments share is `one & other`.
    With `distinctive`, only the values that it accepts make classes. A mask is a set of segments, one bit each.
    """

    def __init__(
        self, engine: "Engine", segments: Iterable[str], distinctive: Callable[[Value], bool] | None = None
    ) -> None:
        self.engine = engine
        self.segments = tuple(sorted(set(segments)))
        self._bit = {segment: 1 << index for index, segment in enumerate(self.segments)}
        self._everything = (1 << len(self.segments)) - 1
        self._extension = cache(self._find_extension)
        self._name = cache(self._find_name)
        self.literal = cache(self._find_literal)
        self.members = cache(self._find_members)
        self._class_bundle = cache(self.bundle)
        self.values: list[Value] = []  # what each bit of a bundle stands for
        self.bundles = dict.fromkeys(self.segments, 0)
        self._by_key: dict[str, list[str]] = {}  # the segments that differ only in stress and tone
        for segment in self.segments:
            self._by_key.setdefault(self._key(segment), []).append(segment)
        features = {feature for segment in self.segments for feature in engine.inventory.features(segment)}
        for feature in sorted(features, key=_familiarity):
            self._add_feature(feature, distinctive)

    def _add_feature(self, feature: str, distinctive: Callable[[Value], bool] | None) -> None:
        value_of = self.engine.inventory.value
        specified = {segment: value for segment in self.segments if (value := value_of(segment, feature)) is not None}
        for span in _ranges(feature, sorted(set(specified.values()))):
            if distinctive is None or distinctive(span):
                bit = 1 << len(self.values)
                self.values.append(span)
                for segment, value in specified.items():
                    if span.low <= value <= span.high:
                        self.bundles[segment] |= bit

    def _key(self, segment: str) -> str:
        return self.engine.inventory.identity(segment).key

    def bundle(self, segments: Iterable[str]) -> int:
        return reduce(and_, map(self.bundles.__getitem__, segments))

    def shared(self, segments: Iterable[str]) -> tuple[Value, ...]:
        """Every feature that the segments share. A scalar is shared as a range, unless they span all its values."""
        bundle = self.bundle(segments)
        shared: dict[str, Value] = {}
        for index, value in enumerate(self.values):
            if bundle >> index & 1:
                other = shared.setdefault(value.feature, value)
                if other is not value:
                    shared[value.feature] = Value(value.feature, max(value.low, other.low), min(value.high, other.high))
        return tuple(shared.values())

    def closure(self, segments: Iterable[str]) -> NaturalClass:
        """The smallest natural class that holds the segments: all that have the features that they share."""
        return self.members(self.bundle(segments))

    def joined(self, one: NaturalClass, other: NaturalClass) -> NaturalClass:
        """The closure of two classes together."""
        return self.members(self._class_bundle(one) & self._class_bundle(other))

    def matched(self, literal: str) -> list[str]:
        """The segments that a literal matches: `a` takes `ˈa` and `á` too."""
        return self.engine.members(Segment(literal), self._by_key.get(self._key(literal), ()))

    def describe(self, segments: Iterable[str]) -> Element:
        """An element that matches just these of the language's segments: `C`, `V`, or the fewest features.

        A lone segment is written as itself, and segments that are no natural class as a set.
        """
        return self._name(frozenset(segments))

    def _find_literal(self, segment: str) -> Element:
        """`a`, or `[a, -stress]` where the bare symbol would match the language's `ˈa` too."""
        others = [other for other in self.matched(segment) if other != segment]
        if not others:
            return Segment(segment)
        values = self.engine.inventory.features(segment).items()
        terms = self._fewest(tuple(Value(name, value, value) for name, value in values), self._mask(others))
        if terms is None:  # no feature tells them apart, as with a vowel that has no tone
            terms = tuple(Member(Segment(other), negated=True) for other in others)
        return Matrix((Member(Segment(segment)), *terms))

    def _find_members(self, bundle: int) -> NaturalClass:
        return frozenset([segment for segment, values in self.bundles.items() if values & bundle == bundle])

    def _find_name(self, segments: frozenset[str]) -> Element:
        if len(segments) == 1:
            return self.literal(*segments)
        if not segments:
            return Set(())
        outside = self._everything & ~self._mask(segments)
        if not outside:
            return ANY
        bare = self.engine.inventory.phone(min(segments)).bare
        names = (Member(Class("C")), Member(Class("V")), Member(Segment(str(bare))))
        named = [name for name in names if self._extension(name) | outside == self._everything]
        terms = self._fewest((*named, *self.shared(segments)), outside)
        if terms is None:
            return Set(tuple((self.literal(segment),) for segment in sorted(segments)))
        if len(terms) == 1 and isinstance(terms[0], Member):
            return terms[0].of
        return Matrix(terms)

    def _fewest(self, terms: tuple[Term, ...], unwanted: int) -> tuple[Term, ...] | None:
        """The fewest of the terms that together exclude every unwanted segment."""
        by_leak: dict[int, Term] = {}  # a term's leak is the mask of the unwanted segments that it lets through
        for term in terms:
            by_leak.setdefault(self._extension(term) & unwanted, term)
        leaks = list(by_leak)
        if reduce(and_, leaks, unwanted):
            return None
        chosen = _smallest_cover(leaks, unwanted)
        for place in range(len(chosen)):  # each in turn gives way to the most familiar term that does its work
            remaining = reduce(and_, chosen[:place] + chosen[place + 1 :], unwanted)
            chosen[place] = next(leak for leak in leaks if not leak & remaining)
        return tuple(term for leak, term in by_leak.items() if leak in chosen)

    def _find_extension(self, term: Term) -> int:
        return self._mask(self.engine.members(Matrix((term,)), self.segments))

    def _mask(self, segments: Iterable[str]) -> int:
        return sum(self._bit[segment] for segment in segments)


def _smallest_cover(leaks: list[int], unwanted: int) -> list[int]:
    """The fewest of the leaks that have no unwanted segment in common. All of them together must have none."""
    tightest = [leak for leak in leaks if not any(other != leak and other & leak == other for other in leaks)]
    size = 0
    while (cover := _cover(tightest, unwanted, size)) is None:
        size += 1
    return cover


def _cover(leaks: list[int], unwanted: int, size: int) -> list[int] | None:
    """At most `size` of the leaks, with no unwanted segment in common."""
    if not unwanted:
        return []
    if not size:
        return None
    lowest_bit = unwanted & -unwanted
    to_exclude = lowest_bit if size > 1 else unwanted  # some term must exclude that segment, and the last one all
    for leak in leaks:
        if not leak & to_exclude and (rest := _cover(leaks, unwanted & leak, size - 1)) is not None:
            return [leak, *rest]
    return None


def _ranges(feature: str, values: list[int]) -> list[Value]:
    """The ranges from either end of a scale, of which any other is an overlap: for a binary feature, - and +."""
    least, most = values[0], values[-1]
    ranges = [(least, value) for value in values[:-1]] + [(value, most) for value in values[1:]]
    return [Value(feature, *span) for span in ranges or [(least, most)]]


def _familiarity(feature: str) -> tuple[int, str]:
    rank = FAMILIAR.index(feature) if feature in FAMILIAR else len(FAMILIAR)
    return rank, feature
