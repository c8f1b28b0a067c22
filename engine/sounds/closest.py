"""The segment that a change of features gives. Segments are given as keys."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.chart import Spelling
from wugsmith.engine.sounds.diacritics import DENTAL, LONG, MARKS, NASAL, NONSYLLABIC, PLACING, RETRACTED, decorated
from wugsmith.engine.sounds.features import Features, Stated, values
from wugsmith.engine.sounds.goals import Goal
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.letters import RARE
from wugsmith.engine.sounds.places import ARTICULATION, Articulation

_ALVEOLAR = values("+coronal +anterior -distributed -dorsal")
_LABIAL = values("+labial +consonantal -dorsal")
_DOUBLE_NASAL = "ŋm"  # what assimilates to k͡p
_MOST_NAMED = 8  # segments in the message about a tie


class Rank(NamedTuple):
    """How good a candidate is: the least is the best."""

    distance: float
    diacritics: int
    core_distance: float
    undeclared: bool
    respelling: int


def closest(inventory: Inventory, key: str, stated: Stated) -> str:
    """The exact segment, else this one with other diacritics, else the one closest that has the stated values.

    With no segment to start from, the only one that has them.
    """
    exact = inventory.exactly({**inventory.anatomy.features(key), **stated}) if key else []
    if len(own := [one for one in exact if one in inventory.redefined]) == 1:
        return own[0]
    goal = Goal(inventory, key, stated)
    if key and goal.is_met(goal.start):
        return goal.start
    candidates = _Candidates(goal)
    found = candidates.exact() or candidates.with_diacritics()
    if not found and _is_of_unlisted_diphthong(goal):
        return _diphthong(inventory, goal.spelling, stated)
    found = found or candidates.nearest() or candidates.with_secondary()
    best = [one for one, rank in found.items() if rank == min(found.values())]
    if len(best) == 1:
        return best[0]
    what = f"making {inventory.spelling(key)} {_matrix(inventory, stated)}" if key else _matrix(inventory, stated)
    if not best:
        raise WugsmithError(f"{what} gives no segment", hint=candidates.hint())
    hint = "State another feature, or list the language's segments on a `phonemes` line."
    raise WugsmithError(f"{what} could give {' or '.join(map(inventory.spelling, best[:_MOST_NAMED]))}", hint=hint)


class _Candidates:
    def __init__(self, goal: Goal) -> None:
        self.goal, self.inventory, self.anatomy, self.own = goal, goal.inventory, goal.anatomy, goal.spelling

    def exact(self) -> dict[str, Rank]:
        if not self.goal.start:
            return {}
        found = self._ranked(Spelling(key) for key in self.inventory.exactly(self.goal.wanted))
        if not found and (self.own.marks or self.inventory.phonetic):
            found = self._ranked(self._spellings(self._cores(), ()))
        return {key: rank for key, rank in found.items() if not rank.distance}

    def with_diacritics(self) -> dict[str, Rank]:
        return self._ranked(self._spellings([self.own.core] if self.goal.start else [], self._cued()))

    def nearest(self) -> dict[str, Rank]:
        """Of the whole chart, only the letters that many languages have."""
        is_open = self.inventory.name == "ipa" and not self.inventory.has_phonemes and self.goal.start
        rare = set(RARE.split()) - {self.own.core} if is_open else set()
        cores = [core for core in self._cores() if core not in rare or core in self.inventory.spellings]
        return self._ranked(self._spellings(cores, [*self._cued(), *self._keeping()]))

    def with_secondary(self) -> dict[str, Rank]:
        """For a value that is only part of a diacritic's cue, as when p is made [+back]."""
        is_consonant = self.inventory.phonetic and self.goal.source.get("syllabic") == 0
        return self._ranked(self.own.plus([mark]) for mark in "ʲˠ" if is_consonant and not self.goal.place)

    def hint(self) -> str:
        """What the rule would have to state to get the closest segment, if that would do."""
        goal = self.goal
        keys = (spelling.key for spelling in self._spellings(self._cores(), self._cued()))
        nearest = min((key for key in keys if goal.is_met(key)), key=goal.distance, default="")
        features, unasked = self.anatomy.features(nearest), goal.unasked(nearest) if nearest else []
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
        cues = {**self.goal.place.features(), **stated, **({"back": 0} if stated.get("front") else {})}
        cued = [mark for mark, one in MARKS.items() if one.cue and one.cue.items() <= cues.items()]
        return cued + [mark for mark, name in ((DENTAL, "labiodental"), (RETRACTED, "retracted")) if cues.get(name)]

    def _keeping(self) -> list[str]:
        """The diacritics by which another letter could stay nasal, or a glide."""
        wanted = self.goal.wanted if self.inventory.phonetic and self.goal.start else {}
        is_glide = wanted.get("syllabic") == 0 and self.goal.source.get("dorsal") and wanted.get("consonantal") == 0
        return [mark for mark, needed in ((NASAL, wanted.get("nasal")), (NONSYLLABIC, is_glide)) if needed]

    def _spellings(self, cores: Iterable[str], added: Iterable[str]) -> Iterator[Spelling]:
        """Each core with the diacritics that must stay, and with each choice of the others that suit it."""
        staying = [mark for mark in self.own.marks if self._stays(mark)]
        optional = [mark for mark in dict.fromkeys([*self.own.marks, *added]) if mark not in staying]
        for core in cores:
            if set(staying).isdisjoint(self.anatomy.secondary(core)):
                suited = [mark for mark in optional if self._suits(mark, core)]
                for count in range(len(suited) + 1):
                    yield from (Spelling(core, (*staying, *chosen)) for chosen in combinations(suited, count))

    def _stays(self, mark: str) -> bool:
        """Whether the diacritic does what no letter could do in its place."""
        adds = MARKS[mark].on(self.anatomy.features(self.own.core))
        is_own = any(name in self.inventory.privative and self.goal.wanted.get(name) for name in adds)
        return self.inventory.phonetic and (mark in self.goal.secondary or mark == LONG or is_own)

    def _suits(self, mark: str, core: str) -> bool:
        features: Features = self.anatomy.features(core)
        if mark not in PLACING or not self.inventory.phonetic:
            is_nasal_click = mark == NASAL and bool(features.get("click"))
            return mark in self.own.marks or is_nasal_click or MARKS[mark].host.items() <= features.items()
        if self.goal.wanted.get("labiodental"):
            return mark == DENTAL and _LABIAL.items() <= features.items()
        return _ALVEOLAR.items() <= features.items() or core == "ɹ" or bool(self.goal.wanted.get("retracted"))

    def _ranked(self, spellings: Iterable[Spelling]) -> dict[str, Rank]:
        found: dict[str, Rank] = {}
        for spelling in spellings:
            key = spelling.key if spelling.marks else spelling.core
            if self.goal.is_met(key) and not self.goal.unasked(key):
                written = self.anatomy.spelling(key)
                rank = Rank(
                    self.goal.distance(key),
                    len(spelling.marks),
                    self.goal.distance(spelling.core),
                    key not in self.inventory.spellings,
                    len({written.core, *written.marks} ^ {self.own.core, *self.own.marks}),
                )
                found[key] = min(rank, found.get(key, rank))
        return found


def _is_of_unlisted_diphthong(goal: Goal) -> bool:
    core = goal.spelling.core
    is_diphthong = bool(goal.source.get("diphthong")) and len(chart.parts(core)) > 1
    return is_diphthong and core not in goal.inventory.table and "diphthong" not in goal.stated


def _diphthong(inventory: Inventory, spelling: Spelling, stated: Stated) -> str:
    """A diphthong has the features of its first vowel, so that is what changes."""
    pieces = chart.parts(spelling.core)
    head = next(index for index, piece in enumerate(pieces) if inventory.anatomy.is_vowel(piece))
    own = decorated({}, spelling.marks)
    pieces[head] = closest(inventory, pieces[head], {name: v for name, v in stated.items() if own.get(name) != v})
    key = spelling._replace(core="".join(pieces)).key
    if not Goal(inventory, "", stated).is_met(key):
        cause = f"making {inventory.spelling(spelling.key)} {_matrix(inventory, stated)} gives no segment"
        raise WugsmithError(cause, hint="Narrow the rule's target with [-diphthong].")
    return key


def _matrix(inventory: Inventory, stated: Stated) -> str:
    def term(name: str, value: int) -> str:
        if name == ARTICULATION:
            return Articulation(value).label
        return f"{name}={value}" if name in inventory.scalar else "-+"[value] + name

    return f"[{', '.join(term(name, value) for name, value in stated.items() if value is not None)}]"
