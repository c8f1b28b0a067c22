"""What a change of features asks of a segment: what it states, what that implies, and what it must leave alone."""

from collections.abc import Iterable, Iterator
from math import fsum
from typing import NamedTuple

from wugsmith.engine.patterns import MINUS, PLUS
from wugsmith.engine.sounds.chart import Spelling
from wugsmith.engine.sounds.diacritics import ASPIRATED, BREATHY, EJECTIVE, MARKS, PLACING, SECONDARY_ARTICULATIONS
from wugsmith.engine.sounds.features import GROUPS, Features, Stated, values
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.places import ARTICULATION, DEPENDENTS, DORSAL_PLACES, NOWHERE, Articulation, articulation


class _Implication(NamedTuple):
    """In the IPA, a `stated` value, on a segment like `host`, brings `implied` along unless the rule says otherwise."""

    stated: Features
    host: Features
    implied: Features


_LIQUID = "+consonantal +sonorant +approximant +continuant +voice"
_IMPLICATIONS = [
    _Implication(values(stated), values(host), values(implied))
    for stated, host, implied in (
        ("+back", "", "-front -central"),
        ("-back", "", "+front -central"),
        ("+front", "", "-back -central"),
        ("+central", "", "-front +back"),
        ("+high", "", "-low"),
        ("+low", "", "-high"),
        ("+anterior", "+consonantal +dorsal -coronal", "+coronal -dorsal -distributed"),
        ("+strident", "+consonantal +dorsal -coronal", "+coronal -dorsal -anterior +distributed"),
        ("+labiodental", "-syllabic", "+labial -round -coronal -dorsal"),
        ("+labial", "+consonantal -labial", "-coronal -dorsal"),
        ("+coronal", "+consonantal -coronal", "-labial -dorsal +anterior -distributed"),
        ("+dorsal", "+consonantal -dorsal", "-labial -coronal +high -low -front +back"),
        ("+round", "-consonantal +sonorant", "+labial"),
        ("-round", "-consonantal", "-labial"),
        ("-continuant", "-sonorant +continuant", "-delayed-release"),
        ("+nasal", "-continuant", "+sonorant +voice -prenasal"),
        ("-nasal", "-continuant +nasal", "-sonorant -delayed-release"),
        ("-sonorant", "-continuant +nasal", "-nasal -delayed-release"),
        ("+lateral", "+sonorant -syllabic", "+consonantal +approximant +continuant -nasal"),
        ("+tap", "-syllabic", f"{_LIQUID} -trill"),
        ("+trill", "-syllabic", f"{_LIQUID} -tap"),
        ("+approximant", "-sonorant", "+sonorant +continuant +voice"),
    )
]

# A distance is counted in features. These count for other than 1 between IPA segments.
_IMPLIED_WEIGHT = 2.0
_WEIGHTS = {  # chosen so that `a` fronts to `æ` and `e` backs to `a`
    "voice": 2,
    "low": 0.6,
    "diphthong": 0.5,
    "central": 0.375,
    "tense": 0.25,
    "reduced": 0.25,
    "rhotic": 0.25,
    "front-glide": 0.125,
}
_OTHER_PLACE_WEIGHT = 1.5  # when the rule says nothing of place

_ALWAYS_HELD = ("syllabic", "nasal", "long", "prenasal", "click")
_MAJOR_CLASS = frozenset({"syllabic", "consonantal", "sonorant", "approximant"})
_SONORANT_MANNERS = frozenset({"nasal", "lateral", "tap", "trill"})
_MANNER = frozenset({*GROUPS["manner"], "consonantal", "rhotic"})
_PLACE = frozenset(GROUPS["place"])
_INCIDENTAL = ("voice", "delayed-release", "strident")  # to a diacritic that changes its letter's class, as in β̞
_TONGUE_BODY = ("dorsal", *DEPENDENTS["dorsal"])
# Each is one place, as far as lenition goes.
_NEIGHBOURS = (Articulation.BILABIAL | Articulation.LABIODENTAL, Articulation.DENTAL | Articulation.ALVEOLAR)
_HUSHING = Articulation.POSTALVEOLAR | Articulation.PALATAL


class Goal:
    """For one segment, given as a key, or for none: an insertion has only its stated values."""

    def __init__(self, inventory: Inventory, key: str, stated: Stated) -> None:
        self.inventory = inventory
        self.anatomy = inventory.anatomy
        self.stated, self.place = self._place_apart(key, stated)

        # The search starts from the segment less the diacritics that the change undoes.
        self.spelling = self._uncontradicted(self.anatomy.spelling(key))
        self.start = key if self.spelling == self.anatomy.spelling(key) else self.spelling.key
        self.source = self.anatomy.primary(self.start) if inventory.phonetic else self.anatomy.features(key)
        self.secondary = self.anatomy.secondary(self.start)

        # The result may be unspecified for these, as the segment is, but it may not be plus.
        self._never_plus = [name for name, value in self.stated.items() if self._is_vacuous(name, value)]
        self.stated = {name: value for name, value in self.stated.items() if name not in self._never_plus}

        implied = self._implied()
        primary: Stated = {**self.source, **implied, **self.place.features()}
        self.wanted: Stated = {**primary, **self._of_secondary(), **self.stated}
        self._articulators = _articulators({**primary, **self._stated_of_primary()})
        self._weights = (dict.fromkeys(implied, _IMPLIED_WEIGHT) | _WEIGHTS) if inventory.phonetic else {}
        self._aim = self.anatomy.filled(self.wanted)
        self._held = [name for name in self._holds() if self._aim.get(name) is not None] if key else []

    # What is asked for

    def _place_apart(self, key: str, stated: Stated) -> tuple[Stated, Articulation]:
        """The stated features, and any primary place. A consonant takes only that from a vowel or a glide."""
        rest = {name: value for name, value in stated.items() if name != ARTICULATION}
        if ARTICULATION in stated:
            return rest, Articulation(stated[ARTICULATION] or NOWHERE)
        features = self.anatomy.features(key)
        is_vocoid = features.get("sonorant") and features.get("consonantal") == MINUS
        if self.inventory.phonetic and key and not is_vocoid and rest.keys() >= _PLACE:
            place = articulation(rest)
            rest = {name: value for name, value in rest.items() if name not in _PLACE}
            return rest, (place & DORSAL_PLACES) or place
        return rest, NOWHERE

    def _uncontradicted(self, spelling: Spelling) -> Spelling:
        """Without the diacritics that the change undoes, so that kʷ made [-round] is k."""
        if not self.inventory.phonetic:
            return spelling
        core = self.anatomy.features(spelling.core)
        undone = [mark for mark in spelling.marks if self._undoes(mark, core)]
        if BREATHY in undone and self.stated.get("spread-glottis", PLUS):  # bʱ devoices to pʰ
            return spelling.less(undone).plus([ASPIRATED])
        return spelling.less(undone)

    def _undoes(self, mark: str, core: Features) -> bool:
        if self.place and mark in PLACING:
            return True
        adds = MARKS[mark].on(core)
        if mark == EJECTIVE and not self.inventory.has_phonemes and "constricted-glottis" not in self.stated:
            adds = {**adds, "voice": MINUS}  # voicing makes it plain, and not implosive
        incidental = _INCIDENTAL if adds.keys() & _MAJOR_CLASS else ()
        return any(self.stated.get(name, value) != value for name, value in adds.items() if name not in incidental)

    def _is_vacuous(self, name: str, value: int | None) -> bool:
        """Whether the value is a minus that the segment has no use for: t isn't high, though it isn't [-high]."""
        if not self.inventory.phonetic or value != MINUS or name in self.source or "syllabic" not in self.source:
            return False
        if name in ("high", "low", "front"):
            moves_tongue = any(map(self.stated.get, _TONGUE_BODY)) or "back" in self.stated
            return not moves_tongue and not self.secondary and not self.place
        return name == "tense" or (name == "delayed-release" and "sonorant" not in self.stated)

    def _stated_of_primary(self) -> Stated:
        """The stated values, less those that spell out a secondary articulation, as [+labial, +round] does."""
        drops_articulator = any(self.stated.get(name) == MINUS for name in DEPENDENTS)
        if drops_articulator or not self.source.get("consonantal"):
            return self.stated
        secondary: set[str] = set()
        for mark in SECONDARY_ARTICULATIONS:
            if MARKS[mark].adds.items() <= self.stated.items():
                secondary.update(MARKS[mark].adds)
        return {name: value for name, value in self.stated.items() if name not in secondary}

    def _of_secondary(self) -> Features:
        """The values of the secondary articulations that the segment keeps. A table's rows have them already."""
        if not self.inventory.phonetic:
            return {}
        kept = [mark for mark in SECONDARY_ARTICULATIONS if mark in self.secondary]
        return {name: value for mark in kept for name, value in MARKS[mark].adds.items()}

    def _implied(self) -> Features:
        implied: dict[str, int] = {}
        if self.inventory.phonetic:
            stated = self._stated_of_primary()
            for implication in _IMPLICATIONS:
                if implication.stated.items() <= stated.items() and implication.host.items() <= self.source.items():
                    implied |= implication.implied
        if self.place and self.anatomy.is_glottal(self.start) and not self.spelling.marks:
            implied |= values("-spread-glottis -constricted-glottis")  # all the place that it had
        return implied

    def _holds(self) -> Iterator[str]:
        """The features in which the result may not differ from what is wanted, however close it is otherwise."""
        yield from _ALWAYS_HELD
        # A table implies nothing, so there [+nasal] must be free to make a sonorant.
        changing_class = _MAJOR_CLASS if self.inventory.phonetic else _MAJOR_CLASS | _SONORANT_MANNERS
        if not self._mentions(*changing_class):
            yield "sonorant"
            if self.wanted.get("sonorant", PLUS):  # h and ʔ are obstruents, whether or not they are consonantal
                yield "consonantal"
        if not self.inventory.phonetic:
            return
        is_vowel = self.source.get("syllabic") and not self.source.get("consonantal")
        if not is_vowel:
            yield from self._held_manners()
        elif not self._mentions("rhotic"):
            yield "coronal"

    def _held_manners(self) -> Iterator[str]:
        if not self._mentions(*_MANNER):
            yield from ("continuant", "lateral", "rhotic")
        is_liquid = self.source.get("consonantal") and self.source.get("approximant")
        if not is_liquid:
            yield "lateral"
            if not self._mentions("sonorant", "approximant", "rhotic"):
                yield from ("tap", "trill")

    def _mentions(self, *names: str) -> bool:
        return any(name in self.stated for name in names)

    # How a candidate does

    def is_met(self, key: str) -> bool:
        """Whether the segment has what the rule states."""
        features = self.inventory.base_features(key)
        if features is None or any(map(features.get, self._never_plus)):
            return False
        if list(map(self.anatomy.values(key).get, self.stated)) != list(self.stated.values()):
            return False
        if not self.place:
            return True
        place = self.anatomy.place(key)
        return self.place in place if self.anatomy.is_glide(key) else self.place == place

    def unasked(self, key: str) -> list[str]:
        """What would change in making this candidate, though the rule doesn't mention it."""
        found = self._differing(key, self._held)
        if self.start and not all(map(self._mentions_secondary, self.secondary ^ self.anatomy.secondary(key))):
            found.append("secondary articulation")
        if self._swaps_letter(key) or self._strays(key):
            found.append("place")
        return found

    def distance(self, key: str) -> float:
        if not self.start:
            return 0
        differing = self._differing(key, self._compared(self.anatomy.features(key)))
        distance = fsum(self._weights.get(name, 1) for name in differing)
        return distance + _OTHER_PLACE_WEIGHT if self._moves(key) else distance

    def _differing(self, key: str, names: Iterable[str]) -> list[str]:
        has, aim = self.anatomy.values(key), self._aim
        return [name for name in names if has.get(name) != aim.get(name)]

    def _compared(self, features: Features) -> set[str]:
        """The features that count towards a distance. An articulator's own count only if both segments use it."""
        names = {*self.wanted, *features} - set(self.inventory.suprasegmentals)
        if self.inventory.phonetic:
            for articulator, dependents in DEPENDENTS.items():
                if MINUS in (self.wanted.get(articulator), features.get(articulator)):
                    names -= set(dependents)
        if self.place == Articulation.PALATAL:  # ɕ is as palatal as ç
            names.discard("anterior")
        return names

    def _mentions_secondary(self, mark: str) -> bool:
        """A change of primary place says nothing of a secondary one."""
        return self._mentions(*(name for name in MARKS[mark].adds if name not in DEPENDENTS))

    def _swaps_letter(self, key: str) -> bool:
        """Whether a rule that only adds a secondary articulation would find it on another letter."""
        if self.place or not self.start:
            return False
        gained = self.anatomy.secondary(key) - self.secondary
        adds_only = any(self.stated.items() <= MARKS[mark].adds.items() for mark in gained)
        return adds_only and self.anatomy.spelling(key).core != self.spelling.core

    def _moves(self, key: str) -> bool:
        """Whether the candidate is made at another place, though the rule says nothing of place."""
        if not self.inventory.phonetic or self.place or self._mentions(*_PLACE):
            return False
        old, new = self.anatomy.place(self.start), self.anatomy.place(key)
        if not old or not new or old & new:
            return False
        return not any((old | new) in neighbours for neighbours in _NEIGHBOURS)

    def _strays(self, key: str) -> bool:
        """Whether a consonant would be made with another articulator, or become retroflex, for no stated reason."""
        if not self.inventory.phonetic or self.place:
            return False
        old, new = self.anatomy.place(self.start), self.anatomy.place(key)
        if not old or not new:
            return False
        becomes_retroflex = Articulation.RETROFLEX in new and Articulation.RETROFLEX not in old
        if becomes_retroflex and not self._mentions(*DEPENDENTS["coronal"], "rhotic"):
            return True
        articulators = _articulators(self.anatomy.primary(key))
        if articulators == self._articulators:
            return False
        if self.anatomy.is_glide(key):
            if Articulation.PALATAL in new:  # j is the glide of the coronals too
                articulators.add("coronal")
            return articulators.isdisjoint(self._articulators)
        if articulators.isdisjoint(self._articulators) or "labial" in articulators ^ self._articulators:
            return True
        # A palatal is both coronal and dorsal, so only on the way to or from one may either be gained or lost.
        palatalises = any(map(self.stated.get, ("high", "front", "distributed"))) or old & _HUSHING
        return not (palatalises and Articulation.PALATAL in old | new)


def _articulators(features: Stated) -> set[str]:
    return {name for name in DEPENDENTS if features.get(name)}
