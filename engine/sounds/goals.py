"""What a change of features asks of a segment: what it states, what that implies, and what it must leave alone."""

from collections.abc import Iterator, Mapping
from math import fsum

from wugsmith.engine.sounds.chart import Spelling
from wugsmith.engine.sounds.diacritics import ASPIRATED, BREATHY, EJECTIVE, MARKS, PLACING, SECONDARY_ARTICULATIONS
from wugsmith.engine.sounds.features import GROUPS, Features, Stated, values
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.places import ARTICULATION, DEPENDENTS, DORSAL_PLACES, NOWHERE, Articulation, articulation

_LIQUID = "+consonantal +sonorant +approximant +continuant +voice"
# In the IPA, a stated value, on a segment like this, brings these along unless the rule says otherwise.
_IMPLIED = [
    tuple(map(values, row))
    for row in (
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
_IMPLIED_WEIGHT = 2.0
# Features that count for other than 1 between IPA segments, so that `a` fronts to `æ` and `e` backs to `a`.
_WEIGHTS = {"low": 0.6, "tense": 0.25, "diphthong": 0.5, "central": 0.375, "reduced": 0.25, "rhotic": 0.25}
_WEIGHTS |= {"front-glide": 0.125, "voice": 2}
_MOVE = 1.5  # what another place counts for, when the rule says nothing of place

_ALWAYS_HELD = ("syllabic", "nasal", "long", "prenasal", "click")
_MAJOR_CLASS = frozenset({"syllabic", "consonantal", "sonorant", "approximant"})
_MANNER = frozenset({*GROUPS["manner"], "consonantal", "rhotic"})
_INCIDENTAL = ("voice", "delayed-release", "strident")  # to a diacritic that changes its letter's class, as in β̞
_TONGUE_BODY = ("dorsal", *DEPENDENTS["dorsal"])
# Each is one place, as far as lenition goes.
_NEIGHBOURS = (Articulation.BILABIAL | Articulation.LABIODENTAL, Articulation.DENTAL | Articulation.ALVEOLAR)
_HUSHING = Articulation.POSTALVEOLAR | Articulation.PALATAL


class Goal:
    """For one segment, given as a key, or for none: an insertion has only its stated values."""

    def __init__(self, inventory: Inventory, key: str, stated: Stated) -> None:
        self.inventory, self.anatomy = inventory, inventory.anatomy
        self.stated, self.place = self._place_apart(key, stated)
        self.spelling = self._uncontradicted(self.anatomy.spelling(key))
        self.start = key if self.spelling == self.anatomy.spelling(key) else self.spelling.key
        self.source = self.anatomy.primary(self.start) if inventory.phonetic else self.anatomy.features(key)
        self.secondary = self.anatomy.secondary(self.start)
        self.stated = {name: value for name, value in self.stated.items() if not self._is_vacuous(name, value)}
        implied = self._implied()
        self._weights = dict.fromkeys(implied, _IMPLIED_WEIGHT) | _WEIGHTS if inventory.phonetic else {}
        self.wanted = {**self.source, **implied, **self.place.features()}
        self._articulators = {name for name in DEPENDENTS if {**self.wanted, **self._of_primary()}.get(name)}
        for mark in self.secondary if inventory.phonetic else ():
            self.wanted |= MARKS[mark].adds
        self.wanted |= self.stated
        self._held = [name for name in self._holds() if key and self._value(self.wanted, name) is not None]

    # What is asked for

    def _place_apart(self, key: str, stated: Stated) -> tuple[Stated, Articulation]:
        """The stated features, and any primary place. A consonant takes only that from a vowel or a glide."""
        rest = {name: value for name, value in stated.items() if name != ARTICULATION}
        if ARTICULATION in stated:
            return rest, Articulation(stated[ARTICULATION] or 0)
        features = self.anatomy.features(key)
        is_vocoid = features.get("sonorant") and features.get("consonantal") == 0
        if self.inventory.phonetic and key and not is_vocoid and rest.keys() >= set(GROUPS["place"]):
            place = articulation(rest)
            rest = {name: value for name, value in rest.items() if name not in GROUPS["place"]}
            return rest, place & DORSAL_PLACES or place
        return rest, NOWHERE

    def _uncontradicted(self, spelling: Spelling) -> Spelling:
        """Without the diacritics that the change undoes, so that kʷ made [-round] is k."""
        if not self.inventory.phonetic:
            return spelling
        core = self.anatomy.features(spelling.core)
        undone = [mark for mark in spelling.marks if (self.place and mark in PLACING) or self._undoes(mark, core)]
        still_aspirated = BREATHY in undone and self.stated.get("spread-glottis", 1)
        return spelling.less(undone).plus([ASPIRATED] if still_aspirated else [])

    def _undoes(self, mark: str, core: Features) -> bool:
        adds = MARKS[mark].on(core)
        if mark == EJECTIVE and not self.inventory.has_phonemes and "constricted-glottis" not in self.stated:
            adds = {**adds, "voice": 0}  # voicing makes it plain, and not implosive
        incidental = _INCIDENTAL if adds.keys() & _MAJOR_CLASS else ()
        return any(self.stated.get(name, value) != value for name, value in adds.items() if name not in incidental)

    def _is_vacuous(self, name: str, value: int | None) -> bool:
        """Whether the value is a minus that the segment has no use for: t isn't high, though it isn't [-high]."""
        if not self.inventory.phonetic or value != 0 or name in self.source or "syllabic" not in self.source:
            return False
        if name in ("high", "low", "front"):
            moves_tongue = any(self.stated.get(one) for one in _TONGUE_BODY) or "back" in self.stated
            return not moves_tongue and not self.secondary and not self.place
        return name == "tense" or (name == "delayed-release" and "sonorant" not in self.stated)

    def _of_primary(self) -> Stated:
        """The stated values, less those that spell out a secondary articulation, as [+labial, +round] does."""
        if not self.source.get("consonantal") or any(self.stated.get(name) == 0 for name in DEPENDENTS):
            return self.stated
        spelt = [
            MARKS[mark].adds for mark in SECONDARY_ARTICULATIONS if MARKS[mark].adds.items() <= self.stated.items()
        ]
        return {name: value for name, value in self.stated.items() if not any(name in adds for adds in spelt)}

    def _implied(self) -> dict[str, int]:
        implied: dict[str, int] = {}
        stated = self._of_primary().items()
        for cause, host, effect in _IMPLIED if self.inventory.phonetic else ():
            if cause.items() <= stated and host.items() <= self.source.items():
                implied |= effect
        if self.place and self.anatomy.is_glottal(self.start) and not self.spelling.marks:
            implied |= values("-spread-glottis -constricted-glottis")  # all the place that it had
        return implied

    def _holds(self) -> Iterator[str]:
        """The features in which the result may not differ from what is wanted, however close it is otherwise."""
        yield from _ALWAYS_HELD
        unspelt = () if self.inventory.phonetic else ("nasal", "lateral", "tap", "trill")  # a table implies nothing
        if not self.stated.keys() & {*_MAJOR_CLASS, *unspelt}:
            yield "sonorant"
            if self.wanted.get("sonorant", 1):  # h and ʔ are obstruents, whether or not they are consonantal
                yield "consonantal"
        if not self.inventory.phonetic:
            return
        if self.source.get("syllabic") and not self.source.get("consonantal"):
            yield from () if "rhotic" in self.stated else ("coronal",)
            return
        if not self.stated.keys() & _MANNER:
            yield from ("continuant", "lateral", "rhotic")
        if not (self.source.get("consonantal") and self.source.get("approximant")):  # it is no liquid
            yield "lateral"
            yield from () if self.stated.keys() & {"sonorant", "approximant", "rhotic"} else ("tap", "trill")

    # How a candidate does

    def is_met(self, key: str) -> bool:
        """Whether the segment has what the rule states."""
        features = self.inventory.base_features(key)
        if features is None or any(self._value(features, name) != value for name, value in self.stated.items()):
            return False
        if not self.place:
            return True
        place = self.anatomy.place(key)
        return self.place in place if self._is_glide(key) else self.place == place

    def unasked(self, key: str) -> list[str]:
        """What would change in making this candidate, though the rule doesn't mention it."""
        features = self.anatomy.features(key)
        found = [name for name in self._held if self._value(features, name) != self._value(self.wanted, name)]
        if self.start and any(self._is_unmentioned(mark) for mark in self.secondary ^ self.anatomy.secondary(key)):
            found.append("secondary articulation")
        if self._swaps_letter(key) or (self.inventory.phonetic and not self.place and self._strays(key)):
            found.append("place")
        return found

    def distance(self, key: str) -> float:
        if not self.start:
            return 0
        features = self.anatomy.features(key)
        names = {*self.wanted, *features} - set(self.inventory.suprasegmentals)
        for articulator, dependents in DEPENDENTS.items() if self.inventory.phonetic else ():
            if self.wanted.get(articulator) == 0 or features.get(articulator) == 0:
                names -= set(dependents)
        if self.place == Articulation.PALATAL:  # ɕ is as palatal as ç
            names.discard("anterior")
        differ = [name for name in names if self._value(self.wanted, name) != self._value(features, name)]
        return fsum(self._weights.get(name, 1) for name in differ) + (_MOVE if self._moves(key) else 0)

    def _is_unmentioned(self, mark: str) -> bool:
        """A change of primary place says nothing of a secondary one."""
        return not (MARKS[mark].adds.keys() - DEPENDENTS.keys()) & self.stated.keys()

    def _swaps_letter(self, key: str) -> bool:
        """Whether a rule that only adds a secondary articulation would find it on another letter."""
        gained = self.anatomy.secondary(key) - self.secondary
        adds_only = not self.place and any(self.stated.items() <= MARKS[mark].adds.items() for mark in gained)
        return bool(self.start) and adds_only and self.anatomy.spelling(key).core != self.spelling.core

    def _moves(self, key: str) -> bool:
        if not self.inventory.phonetic or self.place or self.stated.keys() & set(GROUPS["place"]):
            return False
        old, new = self.anatomy.place(self.start), self.anatomy.place(key)
        return bool(old and new and not old & new) and not any((old | new) in near for near in _NEIGHBOURS)

    def _strays(self, key: str) -> bool:
        """Whether a consonant would be made with another articulator, or become retroflex, for no stated reason."""
        old, new = self.anatomy.place(self.start), self.anatomy.place(key)
        if not old or not new:
            return False
        if Articulation.RETROFLEX in new & ~old and not self.stated.keys() & {*DEPENDENTS["coronal"], "rhotic"}:
            return True
        articulators = {name for name in DEPENDENTS if self.anatomy.primary(key).get(name)}
        if articulators == self._articulators:
            return False
        if Articulation.PALATAL in new and self._is_glide(key):  # j is the glide of the coronals too
            articulators.add("coronal")
        if not articulators & self._articulators:
            return True
        if self._is_glide(key):
            return False
        palatalises = any(self.stated.get(name) for name in ("high", "front", "distributed")) or old & _HUSHING
        is_lingual = "labial" not in articulators ^ self._articulators
        return not (is_lingual and Articulation.PALATAL in old | new and palatalises)

    def _is_glide(self, key: str) -> bool:
        features = self.anatomy.features(key)
        return bool(features.get("sonorant")) and not features.get("consonantal") and not features.get("syllabic")

    def _value(self, features: Mapping[str, int | None], name: str) -> int | None:
        return features.get(name, 0 if name in self.inventory.privative or name == "long" else None)
