"""The segment that a change of features gives. Segments are given as keys."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.patterns import MINUS
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.chart import Spelling
from wugsmith.engine.sounds.diacritics import (
    DENTAL,
    LONG,
    MARKS,
    NASAL,
    NONSYLLABIC,
    PALATALISED,
    PLACING,
    RETRACTED,
    VELARISED,
    decorated,
)
from wugsmith.engine.sounds.features import Stated, values
from wugsmith.engine.sounds.goals import Goal
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.letters import RARE
from wugsmith.engine.sounds.places import ARTICULATION, Articulation
from wugsmith.engine.wording import sign

_ALVEOLAR = values("+coronal +anterior -distributed -dorsal")
_LABIAL = values("+labial +consonantal -dorsal")
_NONSYLLABIC_VOCOID = values("-syllabic -consonantal")
_DOUBLE_NASAL = "ŋm"  # what assimilates to k͡p
_MOST_NAMED = 8  # segments in the message about a tie


class Rank(NamedTuple):
    """How good a candidate is: the least is the best."""

    distance: float
    diacritics: int
    core_distance: float  # of the letter, without those diacritics
    undeclared: bool
    respelling: int  # the letters and diacritics gained or lost


def closest(inventory: Inventory, key: str, stated: Stated) -> str:
    """The exact segment, else this one with other diacritics, else the one closest that has the stated values.

    With no segment to start from, the only one that has them.
    """
    exact = inventory.exactly({**inventory.anatomy.features(key), **stated}) if key else []
    redefined = [match for match in exact if match in inventory.redefined]
    if len(redefined) == 1:
        return redefined[0]
    goal = Goal(inventory, key, stated)
    if key and goal.is_met(goal.start):
        return goal.start
    candidates = _Candidates(goal)
    found = candidates.exact() or candidates.with_diacritics()
    if not found and _is_of_unlisted_diphthong(goal):
        return _diphthong(inventory, goal.spelling, stated)
    found = found or candidates.nearest() or candidates.with_secondary()
    if not found:
        raise no_segment(inventory, key, stated, candidates.hint())
    least = min(found.values())
    best = [candidate for candidate, rank in found.items() if rank == least]
    if len(best) > 1:
        choices = " or ".join(map(inventory.spelling, best[:_MOST_NAMED]))
        hint = "State another feature, or list the language's segments on a `phonemes` line."
        raise WugsmithError(f"{_described(inventory, key, stated)} could give {choices}", hint=hint)
    return best[0]


class _Candidates:
    """Each public search gives the keys that would do, with their ranks."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.inventory = goal.inventory
        self.anatomy = goal.anatomy
        self.original = goal.spelling

    def exact(self) -> dict[str, Rank]:
        if not self.goal.start:
            return {}
        found = self._ranked(Spelling(key) for key in self.inventory.exactly(self.goal.wanted))
        if not found and (self.original.marks or self.inventory.phonetic):
            found = self._ranked(self._spellings(self._cores(), ()))
        return {key: rank for key, rank in found.items() if not rank.distance}

    def with_diacritics(self) -> dict[str, Rank]:
        if not self.goal.start:
            return {}
        return self._ranked(self._spellings([self.original.core], self._cued()))

    def nearest(self) -> dict[str, Rank]:
        """Of the whole chart, only the letters that many languages have."""
        cores = self._cores()
        if self.inventory.name == "ipa" and not self.inventory.has_phonemes and self.goal.start:
            rare = set(RARE.split()) - {self.original.core, *self.inventory.spellings}
            cores = [core for core in cores if core not in rare]
        return self._ranked(self._spellings(cores, [*self._cued(), *self._keeping()]))

    def with_secondary(self) -> dict[str, Rank]:
        """For a value that is only part of a diacritic's cue, as when p is made [+back]."""
        is_consonant = self.inventory.phonetic and self.goal.source.get("syllabic") == MINUS
        if not is_consonant or self.goal.place:
            return {}
        return self._ranked(self.original.plus([mark]) for mark in (PALATALISED, VELARISED))

    def hint(self) -> str:
        """What the rule would have to state to get the closest segment, if that would do."""
        keys = (spelling.key for spelling in self._spellings(self._cores(), self._cued()))
        nearest = min(filter(self.goal.is_met, keys), key=self.goal.distance, default="")
        features = self.anatomy.features(nearest)
        unasked = self.goal.unasked(nearest) if nearest else []
        if not unasked or "syllabic" in unasked or not all(name in features for name in unasked):
            return "Narrow the rule's target, or declare the segment."
        matrix = _matrix(self.inventory, {name: features[name] for name in unasked})
        return f"Narrow the rule's target or, to allow {self.inventory.spelling(nearest)}, state {matrix} too."

    def _cores(self) -> list[str]:
        """The language's segments, with and without their secondary articulations."""
        phonemes = self.inventory.phonemes
        if not self.inventory.phonetic:
            return phonemes
        plain = [
            self.anatomy.spelling(key).less(marks).key for key in phonemes if (marks := self.anatomy.secondary(key))
        ]
        double = [_DOUBLE_NASAL] if len(self.goal.place) > 1 and self.inventory.name == "ipa" else []
        return list(dict.fromkeys([*phonemes, *plain, *double]))

    def _cued(self) -> list[str]:
        """The diacritics that the change may add. A user's table is a closed set, but for length."""
        stated = self.goal.stated
        if not self.inventory.phonetic:
            return [LONG] if stated.get("long") and self.inventory.name != "letters" else []
        cues = {**self.goal.place.features(), **stated}
        if stated.get("front"):
            cues["back"] = MINUS
        cued = [mark for mark, diacritic in MARKS.items() if diacritic.cue and diacritic.cue.items() <= cues.items()]
        if cues.get("labiodental"):
            cued.append(DENTAL)
        if cues.get("retracted"):
            cued.append(RETRACTED)
        return cued

    def _keeping(self) -> list[str]:
        """The diacritics by which another letter could stay nasal, or a glide."""
        if not self.inventory.phonetic or not self.goal.start:
            return []
        marks = []
        if self.goal.wanted.get("nasal"):
            marks.append(NASAL)
        if self.goal.source.get("dorsal") and _NONSYLLABIC_VOCOID.items() <= self.goal.wanted.items():
            marks.append(NONSYLLABIC)
        return marks

    def _spellings(self, cores: Iterable[str], added: Iterable[str]) -> Iterator[Spelling]:
        """Each core with the diacritics that must stay, and with each choice of the others that suit it."""
        staying = [mark for mark in self.original.marks if self._stays(mark)]
        optional = [mark for mark in dict.fromkeys([*self.original.marks, *added]) if mark not in staying]
        for core in cores:
            if set(staying).isdisjoint(self.anatomy.secondary(core)):
                suited = [mark for mark in optional if self._suits(mark, core)]
                for count in range(len(suited) + 1):
                    yield from (Spelling(core, (*staying, *chosen)) for chosen in combinations(suited, count))

    def _stays(self, mark: str) -> bool:
        """Whether the diacritic does what no letter could do in its place."""
        if not self.inventory.phonetic:
            return False
        if mark in self.goal.secondary or mark == LONG:
            return True
        adds = MARKS[mark].on(self.anatomy.features(self.original.core))
        return any(name in self.inventory.privative and self.goal.wanted.get(name) for name in adds)

    def _suits(self, mark: str, core: str) -> bool:
        """Whether the diacritic can go on this letter."""
        features = self.anatomy.features(core)
        if mark not in PLACING or not self.inventory.phonetic:
            is_nasal_click = mark == NASAL and bool(features.get("click"))
            return mark in self.original.marks or is_nasal_click or MARKS[mark].host.items() <= features.items()
        if self.goal.wanted.get("labiodental"):
            return mark == DENTAL and _LABIAL.items() <= features.items()
        return _ALVEOLAR.items() <= features.items() or core == "ɹ" or bool(self.goal.wanted.get("retracted"))

    def _ranked(self, spellings: Iterable[Spelling]) -> dict[str, Rank]:
        """Those that would do. A key that is reached in two ways has the better rank."""
        found: dict[str, Rank] = {}
        for spelling in spellings:
            key = spelling.key if spelling.marks else spelling.core
            if self.goal.is_met(key) and not self.goal.unasked(key):
                rank = self._rank(key, spelling)
                found[key] = min(rank, found.get(key, rank))
        return found

    def _rank(self, key: str, spelling: Spelling) -> Rank:
        written = self.anatomy.spelling(key)
        return Rank(
            distance=self.goal.distance(key),
            diacritics=len(spelling.marks),
            core_distance=self.goal.distance(spelling.core),
            undeclared=key not in self.inventory.spellings,
            respelling=len({written.core, *written.marks} ^ {self.original.core, *self.original.marks}),
        )


def _is_of_unlisted_diphthong(goal: Goal) -> bool:
    core = goal.spelling.core
    is_diphthong = bool(goal.source.get("diphthong")) and len(chart.parts(core)) > 1
    return is_diphthong and core not in goal.inventory.table and "diphthong" not in goal.stated


def _diphthong(inventory: Inventory, spelling: Spelling, stated: Stated) -> str:
    """A diphthong has the features of its first vowel, so that is what changes."""
    pieces = chart.parts(spelling.core)
    head = next(index for index, piece in enumerate(pieces) if inventory.anatomy.is_vowel(piece))
    of_marks = decorated({}, spelling.marks)
    lacking = {name: value for name, value in stated.items() if of_marks.get(name) != value}
    pieces[head] = closest(inventory, pieces[head], lacking)
    key = spelling._replace(core="".join(pieces)).key
    if not Goal(inventory, "", stated).is_met(key):
        raise no_segment(inventory, spelling.key, stated, "Narrow the rule's target with [-diphthong].")
    return key


def no_segment(inventory: Inventory, key: str, stated: Stated, hint: str) -> WugsmithError:
    return WugsmithError(f"{_described(inventory, key, stated)} gives no segment", hint=hint)


def _described(inventory: Inventory, key: str, stated: Stated) -> str:
    matrix = _matrix(inventory, stated)
    return f"making {inventory.spelling(key)} {matrix}" if key else matrix


def _matrix(inventory: Inventory, stated: Stated) -> str:
    def term(name: str, value: int) -> str:
        if name == ARTICULATION:
            return Articulation(value).label
        return f"{name}={value}" if name in inventory.scalar else sign(value) + name

    terms = [term(name, value) for name, value in stated.items() if value is not None]
    return f"[{', '.join(terms)}]"
