"""Stress that moves between a stem and its form.

Where it moves onto an ending (Italian `dˈɔmino ~ dominˈare`), the stem loses it by a rule of its own. Where it moves
back from one (Spanish `sentˈamos ~ sjˈento`), the change has two parts: the vowel that gains it, and the ending.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import MINUS, PLUS, STRETCH, Class, Matrix, Member, Value, one_of
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.suprasegmentals import PRIMARY
from wugsmith.learner.albright_hayes.changes import Cuts, change_of, factor
from wugsmith.learner.common.alignment import shared_ends
from wugsmith.learner.common.changes import Change
from wugsmith.learner.common.corpus import Pair, Word

LEAST_SHARE = 0.05  # of the pairs, for the stress to count as mobile
_STRESSED = Matrix((Member(Class("V")), Value("primary", PLUS, PLUS)))


class Stress:
    def __init__(self, pairs: Sequence[Pair], segments: Sequence[str], inventory: Inventory) -> None:
        self.inventory = inventory
        self.bare = {
            one: str(inventory.phone(one)._replace(stress="")) if inventory.phone(one).stress else one
            for one in segments
        }
        self._stressed = frozenset(one for one in segments if inventory.phone(one).stress == PRIMARY)
        found = ((pair[:2], self._shift(pair.stem, pair.form)) for pair in pairs) if self._stressed else ()
        shifts = {words: shift for words, shift in found if shift}
        self.mobile = bool(shifts) and len(shifts) >= LEAST_SHARE * len(pairs)
        self._shifts = shifts if self.mobile else {}
        losses = Counter(
            (stem[i], form[j]) for (stem, form), (i, j) in self._shifts.items() if stem[i] in self._stressed
        )
        self._reduced = {vowel: reduced for (vowel, reduced), _ in reversed(losses.most_common())}

    @cached_property
    def rules(self) -> list[Rule]:
        """The rules by which a vowel loses its stress to a later one."""
        before_stress = (Environment((), (STRETCH, _STRESSED)),)
        reduced = {vowel: new for vowel, new in sorted(self._reduced.items()) if new != self.bare[vowel]}
        rules = [Rule((one_of(*reduced),), (one_of(*reduced.values()),), before_stress)] if reduced else []
        loss = Rule((_STRESSED,), (Matrix((Value("stress", MINUS, MINUS),)),), before_stress)
        return [*rules, loss] if self._reduced else []

    def in_context(self, segments: Word) -> Word:
        """Segments as a rule's context sees them. Stress that moves is no part of a stem's shape."""
        return tuple(map(self.bare.__getitem__, segments)) if self.mobile else segments

    def change(self, stem: Word, form: Word) -> tuple[Change, int]:
        """A pair's change, leaving aside what `rules` will do, and where in the stem it starts."""
        old, new = self._factor(stem, form)
        return change_of(stem, form, old, new, self.inventory), old.start

    def _factor(self, stem: Word, form: Word) -> tuple[Cuts, Cuts]:
        if (stem, form) not in self._shifts:
            return factor(stem, form, self.inventory)
        here, there = self._shifts[stem, form]
        if stem[here] in self._stressed:
            return factor((*stem[:here], self._reduced[stem[here]], *stem[here + 1 :]), form, self.inventory)
        start, size = shared_ends(stem, form)[0], shared_ends(stem[here + 1 :], form[there + 1 :])[0]
        return Cuts(start, here + 1, here + 1 + size), Cuts(start, there + 1, there + 1 + size)

    def _shift(self, stem: Word, form: Word) -> tuple[int, int] | None:
        """The places of a vowel that gains or loses the stress, if it or a glide before it is the first difference."""
        start = shared_ends(stem, form)[0]
        if start == len(stem):
            return None
        here, there = (
            start + (not any(map(self.inventory.is_vowel, word[start : start + 1]))) for word in (stem, form)
        )
        if here >= len(stem) or there >= len(form) or not all(map(self.inventory.is_vowel, (stem[here], form[there]))):
            return None
        loser, gainer = stem[here] in self._stressed, form[there] in self._stressed
        single = all(sum(map(self._stressed.__contains__, word)) == 1 for word in (stem, form))
        later = form[there:] if loser else stem[here:]
        same = (
            self.bare[stem[here]] == self.bare[form[there]] or stem[here + 1 : here + 2] == form[there + 1 : there + 2]
        )
        return (here, there) if loser != gainer and same and single and not self._stressed.isdisjoint(later) else None
