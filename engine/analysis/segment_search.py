"""What one-segment elements match, among all the segments that an inventory can read."""

from collections.abc import Hashable, Iterator
from functools import cache, cached_property

from wugsmith.engine.analysis.language import Language
from wugsmith.engine.analysis.segment_kinds import SegmentKinds, diacritic_effects
from wugsmith.engine.patterns import Class, Element, Matrix, Member, Pattern, Segment


class SegmentSearch:
    def __init__(self, language: Language) -> None:
        self.language, self.inventory = language, language.inventory
        self.example, self.counterexample = cache(self._example), cache(self._counterexample)

    def overlap(self, first: Element, second: Element) -> bool:
        return self.example(first, second) is not None

    def within(self, narrow: Element, wide: Element) -> bool:
        return self.counterexample(narrow, wide) is None

    def members(self, elements: Pattern, others: Pattern = ()) -> Iterator[str]:
        """Segments that all the elements match, the plainest first: one of each kind that they or `others` discern."""
        kinds = SegmentKinds(self.language, self._diacritic_effects, elements + others)
        listed = next(filter(None, map(self._listed_segments, elements)), None)
        for segment in kinds.with_prosody(listed or kinds.segments()):
            if all(self.inventory.matches(element, segment) for element in elements):
                yield segment

    def _example(self, *elements: Element) -> str | None:
        """A segment that all the elements match."""
        return next(self.members(elements), None)

    def _counterexample(self, narrow: Element, wide: Element) -> str | None:
        """A segment that `narrow` matches and `wide` doesn't."""
        if self._plainly_within(narrow, wide):
            return None
        candidates = self.members((narrow,), (wide,))
        return next((segment for segment in candidates if not self.inventory.matches(wide, segment)), None)

    def _plainly_within(self, narrow: Element, wide: Element) -> bool:
        """A class in a matrix proves nothing, since it means more or less by the terms beside it."""
        if narrow == wide:
            return True
        conditions = self._conditions(wide)
        return conditions <= self._conditions(narrow) and not any(isinstance(term, Member) for term in conditions)

    def _conditions(self, element: Element) -> set[Hashable]:
        """What a segment must meet, all of it, to match."""
        if isinstance(element, Class):
            return self._conditions(self.inventory.classes[element.name])
        return set(element.terms) if isinstance(element, Matrix) else {element}

    def _listed_segments(self, element: Element) -> list[str]:
        """The segments that an element lists, if it does no more than that."""
        members = [member[0] for member in self.inventory.listed(element) or [(element,)]]
        texts = [member.text for member in members if isinstance(member, Segment)]
        return texts if len(texts) == len(members) else []

    @cached_property
    def _diacritic_effects(self) -> dict[str, set[str]]:
        return diacritic_effects(self.language)
