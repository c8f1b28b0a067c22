"""Stress that moves between a stem and its form.

Where it moves onto an ending (Italian `dˈɔmino ~ dominˈare`), the stem loses it by a rule of its own. Where it moves
back from one (Spanish `sentˈamos ~ sjˈento`), the change has two parts: the vowel that gains it, and the ending.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import MINUS, PLUS, STRETCH, Class, Matrix, Member, Value, one_of
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.suprasegmentals import PRIMARY
from wugsmith.learner.albright_hayes.microrules import Factoring, change_of, factor
from wugsmith.learner.common.alignment import shared_ends
from wugsmith.learner.common.changes import Change, Cuts
from wugsmith.learner.common.corpus import Pair, Word

LEAST_SHARE = 0.05  # of the pairs, for the stress to count as mobile
_STRESSED = Matrix((Member(Class("V")), Value("primary", PLUS, PLUS)))
_UNSTRESSED = Matrix((Value("stress", MINUS, MINUS),))


class Shift(NamedTuple):
    """The places of a vowel that gains or loses the stress."""

    in_stem: int
    in_form: int


class Stress:
    def __init__(self, pairs: Sequence[Pair], segments: Sequence[str], inventory: Inventory) -> None:
        self.inventory = inventory
        self.bare = {segment: _without_stress(segment, inventory) for segment in segments}
        self._stressed = frozenset(segment for segment in segments if inventory.phone(segment).stress == PRIMARY)
        shifts = self._find_shifts(pairs) if self._stressed else {}
        self.mobile = bool(shifts) and len(shifts) >= LEAST_SHARE * len(pairs)
        self._shifts = shifts if self.mobile else {}
        self._reduced = self._reductions()

    @cached_property
    def rules(self) -> list[Rule]:
        """The rules by which a vowel loses its stress to a later one."""
        if not self._reduced:
            return []
        before_stress = (Environment((), (STRETCH, _STRESSED)),)
        loss = Rule((_STRESSED,), (_UNSTRESSED,), before_stress)
        changed = {vowel: new for vowel, new in sorted(self._reduced.items()) if new != self.bare[vowel]}
        if not changed:
            return [loss]
        return [Rule((one_of(*changed),), (one_of(*changed.values()),), before_stress), loss]

    def in_context(self, segments: Word) -> Word:
        """Segments as a rule's context sees them. Stress that moves is no part of a stem's shape."""
        return tuple(self.bare[segment] for segment in segments) if self.mobile else segments

    def change(self, stem: Word, form: Word) -> tuple[Change, int]:
        """A pair's change, leaving aside what `rules` will do, and where in the stem it starts."""
        factoring = self._factor(stem, form)
        return change_of(stem, form, factoring, self.inventory), factoring.stem.start

    def _factor(self, stem: Word, form: Word) -> Factoring:
        shift = self._shifts.get((stem, form))
        if shift is None:
            return factor(stem, form, self.inventory)
        stem_end, form_end = shift.in_stem + 1, shift.in_form + 1
        vowel = stem[shift.in_stem]
        if vowel in self._stressed:
            return factor((*stem[: shift.in_stem], self._reduced[vowel], *stem[stem_end:]), form, self.inventory)
        start, _ = shared_ends(stem, form)
        kept, _ = shared_ends(stem[stem_end:], form[form_end:])
        return Factoring(Cuts(start, stem_end, stem_end + kept), Cuts(start, form_end, form_end + kept))

    def _reductions(self) -> dict[str, str]:
        """What each vowel most often becomes when it loses the stress."""
        changes = Counter((stem[shift.in_stem], form[shift.in_form]) for (stem, form), shift in self._shifts.items())
        reduced: dict[str, str] = {}
        for (vowel, result), _ in changes.most_common():
            if vowel in self._stressed:
                reduced.setdefault(vowel, result)
        return reduced

    def _find_shifts(self, pairs: Sequence[Pair]) -> dict[tuple[Word, Word], Shift]:
        return {(pair.stem, pair.form): shift for pair in pairs if (shift := self._shift(pair.stem, pair.form))}

    def _shift(self, stem: Word, form: Word) -> Shift | None:
        """A pair's shift, if that vowel or a glide before it is the first difference."""
        start, _ = shared_ends(stem, form)
        in_stem, in_form = self._vowel_at(stem, start), self._vowel_at(form, start)
        if in_stem is None or in_form is None:
            return None
        loses, gains = stem[in_stem] in self._stressed, form[in_form] in self._stressed
        if loses == gains or self._stresses(stem) != 1 or self._stresses(form) != 1:
            return None
        stressed_later = self._stresses(form[in_form:] if loses else stem[in_stem:]) > 0
        same_vowel = self.bare[stem[in_stem]] == self.bare[form[in_form]]
        same_next = stem[in_stem + 1 : in_stem + 2] == form[in_form + 1 : in_form + 2]
        return Shift(in_stem, in_form) if stressed_later and (same_vowel or same_next) else None

    def _vowel_at(self, word: Word, start: int) -> int | None:
        """The place of a vowel that stands here or one segment on."""
        for at in range(start, min(start + 2, len(word))):
            if self.inventory.is_vowel(word[at]):
                return at
        return None

    def _stresses(self, word: Word) -> int:
        return sum(segment in self._stressed for segment in word)


def _without_stress(segment: str, inventory: Inventory) -> str:
    phone = inventory.phone(segment)
    return str(phone._replace(stress="")) if phone.stress else segment
