"""The changes that could turn one segment into another, or insert one."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import combinations

from wugsmith.engine.patterns import ANY_TONE, Matrix, Value
from wugsmith.learner.solve import costs
from wugsmith.learner.solve.changes import NEAREST_VOWELS, NEIGHBOURS, Change, Kind, as_stated
from wugsmith.learner.solve.classes import Classes, is_vocalic
from wugsmith.learner.solve.tape import Slot

# What may spread together, from a neighbour to a consonant, and from the nearest vowel to a vowel.
_CONSONANT_AGREEMENTS = (("voice",), ("place",), ("laryngeal",), ("nasal",), ("continuant",), ("anterior",))
_VOWEL_AGREEMENTS = (("back",), ("round",), ("back", "round"), ("high",), ("tense",), ("front",), ("nasal",))
_MAJOR_CLASS = ("consonantal", "sonorant", "approximant")
_MOST_FEATURES = 3  # in one change


class Changes:
    """Each change is made once, so that what is worked out about it is kept."""

    def __init__(self, classes: Classes) -> None:
        self.classes, self.sounds = classes, classes.sounds
        self._made = cache(partial(Change, classes))
        self.substituting, self.inserting = cache(self._substituting), cache(self._inserting)
        self.deletion = Change(classes, Kind.DELETION, costs.DELETION)
        self.metathesis = Change(classes, Kind.METATHESIS, costs.METATHESIS, source=Slot.RIGHT)

    def _substituting(self, old: int, new: int) -> list[Change]:
        sounds, is_vowel = self.sounds, bool(self.sounds.is_vowel[old])
        found = []
        for values in self._values(old, new):
            cost = sum(self.classes.values[value] for value in values)
            cost += costs.MAJOR_CHANGE * sum(value.feature in _MAJOR_CLASS for value in values)
            if not is_vowel:
                cost += costs.VOCALIC * sum(map(is_vocalic, values))
            found.append(self._made(Kind.SUBSTITUTION, cost, values=values, of_vowels=is_vowel))
        if sounds.bare[old] != sounds.bare[new]:
            cost = costs.LITERAL_CHANGE + round(sounds.distances[sounds.bare[old], sounds.bare[new]], 1)
            found.append(self._made(Kind.SUBSTITUTION, cost, literal=sounds.bare[new], of_vowels=is_vowel))
            for source in (*NEIGHBOURS, *NEAREST_VOWELS) if is_vowel else NEIGHBOURS:
                found.append(self._made(Kind.SUBSTITUTION, costs.COPY, source=source, of_vowels=is_vowel))
        for features in _VOWEL_AGREEMENTS if is_vowel else _CONSONANT_AGREEMENTS:
            if all(self._differ(old, new, feature) for feature in features):
                cost = costs.AGREEMENT * len(features)
                found += [
                    self._made(Kind.SUBSTITUTION, cost, source=source, agreeing=features, of_vowels=is_vowel)
                    for source in (NEAREST_VOWELS if is_vowel and features != ("nasal",) else NEIGHBOURS)
                ]
        return found

    def _values(self, old: int, new: int) -> Iterator[tuple[Value, ...]]:
        """The smallest sets of values that give the new segment, and single values that lead towards it."""
        sounds = self.sounds
        differing = [value for value in self.classes.values if self._tells_apart(value, new, old)]
        enough: list[set[Value]] = []
        for size in range(1, _MOST_FEATURES + 1):
            for values in combinations(differing, size):
                if any(smaller <= set(values) for smaller in enough):
                    continue
                image = sounds.changed(old, as_stated(sounds, values))
                if image == new:
                    enough.append(set(values))
                if image == new or (size == 1 and sounds.distances[image, new] < sounds.distances[old, new]):
                    yield values
            if enough and size > 1:
                return

    def _tells_apart(self, value: Value, having: int, lacking: int) -> bool:
        matches = self.sounds.inventory.matches
        has, lacks = (matches(Matrix((value,)), self.sounds.text(code)) for code in (having, lacking))
        return has and not lacks and value != ANY_TONE and value.low == value.high

    def _differ(self, old: int, new: int, feature: str) -> bool:
        inventory, texts = self.sounds.inventory, (self.sounds.text(old), self.sounds.text(new))
        if not self.sounds.knows(feature) or not all(inventory.has_setting(text, feature) for text in texts):
            return False
        return len({inventory.setting(text, feature) for text in texts}) > 1

    def _inserting(self, new: int) -> list[Change]:
        sounds = self.sounds
        is_usual = not sounds.inventory.value(sounds.text(new), "consonantal") or sounds.text(new) == "ʔ"
        cost = costs.INSERTION if is_usual else costs.ODD_INSERTION
        found = [self._made(Kind.INSERTION, cost, literal=new)]
        for source in NEAREST_VOWELS if sounds.is_vowel[new] else NEIGHBOURS:
            found.append(self._made(Kind.INSERTION, costs.COPY + costs.FEATURE, source=source))
        if sounds.is_vowel[new] and sounds.inventory.phonetic:
            for features in (("back",), ("round",), ("back", "round")):
                agreeing = cost + costs.AGREEMENT * len(features)
                found += [
                    self._made(Kind.INSERTION, agreeing, literal=new, source=source, agreeing=features)
                    for source in NEAREST_VOWELS
                ]
        return found
