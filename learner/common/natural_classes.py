"""The natural classes of one language's segments, and readable names for them."""

from collections.abc import Callable, Iterable, Iterator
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
    Only the values that `counts` make classes.
    """

    def __init__(self, engine: "Engine", segments: Iterable[str], counts: Callable[[Value], bool] = bool) -> None:
        self.engine = engine
        self.segments = tuple(sorted(set(segments)))
        self._bit = {segment: 1 << index for index, segment in enumerate(self.segments)}
        self._everything = (1 << len(self.segments)) - 1
        self._extension = cache(self._find_extension)
        self._name = cache(self._find_name)
        self.literal = cache(self._literal)
        self.members = cache(self._having)
        self._class_bundle = cache(self.bundle)
        self.values: list[Value] = []
        self.bundles = dict.fromkeys(self.segments, 0)
        inventory = engine.inventory
        self._by_key: dict[str, list[str]] = {}  # the segments that differ only in stress and tone
        for segment in self.segments:
            self._by_key.setdefault(inventory.identity(segment)[0], []).append(segment)
        for feature in sorted({name for one in self.segments for name in inventory.features(one)}, key=_familiarity):
            specified = {one: value for one in self.segments if (value := inventory.value(one, feature)) is not None}
            for span in filter(counts, _ranges(feature, sorted(set(specified.values())))):
                for segment, value in specified.items():
                    self.bundles[segment] |= (span.low <= value <= span.high) << len(self.values)
                self.values.append(span)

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
        key = self.engine.inventory.identity(literal)[0]
        return self.engine.members(Segment(literal), self._by_key.get(key, ()))

    def describe(self, segments: Iterable[str]) -> Element:
        """An element that matches just these of the language's segments: `C`, `V`, or the fewest features.

        A lone segment is written as itself, and segments that are no natural class as a set.
        """
        return self._name(frozenset(segments))

    def _literal(self, segment: str) -> Element:
        """`a`, or `[a, -stress]` where the bare symbol would match the language's `ˈa` too."""
        others = [other for other in self.matched(segment) if other != segment]
        if not others:
            return Segment(segment)
        values = self.engine.inventory.features(segment).items()
        terms = self._fewest(tuple(Value(name, value, value) for name, value in values), self._mask(others))
        if terms is None:  # no feature tells them apart, as with a vowel that has no tone
            terms = tuple(Member(Segment(other), negated=True) for other in others)
        return Matrix((Member(Segment(segment)), *terms))

    def _having(self, bundle: int) -> NaturalClass:
        return frozenset([segment for segment, own in self.bundles.items() if own & bundle == bundle])

    def _find_name(self, segments: frozenset[str]) -> Element:
        if len(segments) == 1:
            return self.literal(*segments)
        if not segments:
            return Set(())
        outside = self._everything & ~self._mask(segments)
        if not outside:
            return ANY
        bare = self.engine.inventory.phone(min(segments))._replace(stress="", tone="")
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
        keeps: dict[int, Term] = {}
        for term in terms:
            keeps.setdefault(self._extension(term) & unwanted, term)
        if reduce(and_, keeps, unwanted):
            return None
        useful = [kept for kept in keeps if not any(other != kept and not other & ~kept for other in keeps)]
        chosen = next(found for size in range(len(useful) + 1) for found in _covers(useful, unwanted, size))
        for _ in chosen:  # each in turn gives way to the most familiar term that does its work
            left = reduce(and_, chosen[1:], unwanted)
            chosen = (*chosen[1:], next(kept for kept in keeps if not kept & left))
        return tuple(term for kept, term in keeps.items() if kept in chosen)

    def _find_extension(self, term: Term) -> int:
        return self._mask(self.engine.members(Matrix((term,)), self.segments))

    def _mask(self, segments: Iterable[str]) -> int:
        return sum(self._bit[segment] for segment in segments)


def _covers(keeps: list[int], unwanted: int, size: int) -> Iterator[tuple[int, ...]]:
    """The ways to exclude all the unwanted segments with at most `size` terms, each given as what it keeps."""
    if not unwanted:
        yield ()
    elif size:
        first = unwanted & -unwanted
        for kept in keeps:
            if not kept & first and (size > 1 or not kept & unwanted):
                for rest in _covers(keeps, unwanted & kept, size - 1):
                    yield (kept, *rest)


def _ranges(feature: str, values: list[int]) -> list[Value]:
    """The ranges from either end of a scale, of which any other is an overlap: for a binary feature, - and +."""
    least, most = values[0], values[-1]
    ranges = [(least, value) for value in values[:-1]] + [(value, most) for value in values[1:]]
    return [Value(feature, *span) for span in ranges or [(least, most)]]


def _familiarity(feature: str) -> tuple[int, str]:
    return FAMILIAR.index(feature) if feature in FAMILIAR else len(FAMILIAR), feature
