"""A consonant's primary place of articulation: its column in the IPA chart."""

from collections.abc import Mapping
from enum import IntFlag, auto

from wugsmith.engine.sounds.features import GROUPS, values
from wugsmith.engine.sounds.letters import letters

ARTICULATION = "primary place"  # the name under which a change states one


class Articulation(IntFlag):
    """A segment may have two, as k͡p and w do."""

    BILABIAL = auto()
    LABIODENTAL = auto()
    DENTAL = auto()
    ALVEOLAR = auto()
    POSTALVEOLAR = auto()
    RETROFLEX = auto()
    PALATAL = auto()
    VELAR = auto()
    UVULAR = auto()
    PHARYNGEAL = auto()
    GLOTTAL = auto()

    @property
    def label(self) -> str:
        return "-".join(str(place.name).lower() for place in self)

    def features(self) -> dict[str, int | None]:
        """The place features of a plain consonant made here."""
        found: dict[str, int | None] = {}
        for place in self:
            model = letters()[_MODELS[place]]
            for name in GROUPS["place"]:
                if not found.get(name):  # of two places, either's plus stands
                    found[name] = model.get(name, found.get(name))
        return found

    def superscript(self) -> str:
        """The raised nasal that goes before a consonant made here."""
        return next((nasal for place, nasal in _NASALS.items() if place & self), "ⁿ")


_MODELS = dict(zip(Articulation, "pfθtʃʈckqħh", strict=True))  # a plain consonant for each place
_NASALS = {
    Articulation.VELAR: "ᵑ",
    Articulation.BILABIAL: "ᵐ",
    Articulation.LABIODENTAL: "ᶬ",
    Articulation.RETROFLEX: "ᶯ",
    Articulation.PALATAL: "ᶮ",
    Articulation.UVULAR: "ᶰ",
}
# For each articulator, the first place whose values the segment has. A palatal is coronal too, but has one place.
_COLUMNS = [
    [(values(text), place) for text, place in articulator.items()]
    for articulator in (
        {"+labial +labiodental": Articulation.LABIODENTAL, "+labial": Articulation.BILABIAL},
        {
            "+coronal +dorsal +front": Articulation.PALATAL,
            "+coronal +anterior +distributed": Articulation.DENTAL,
            "+coronal +anterior": Articulation.ALVEOLAR,
            "+coronal +distributed": Articulation.POSTALVEOLAR,
            "+coronal": Articulation.RETROFLEX,
        },
        {
            "+dorsal +high +front": Articulation.PALATAL,
            "+dorsal +high": Articulation.VELAR,
            "+dorsal +low": Articulation.PHARYNGEAL,
            "+dorsal": Articulation.UVULAR,
        },
        {"-labial -coronal -dorsal": Articulation.GLOTTAL},
    )
]
NOWHERE = Articulation(0)
DORSAL_PLACES = Articulation.PALATAL | Articulation.VELAR | Articulation.UVULAR | Articulation.PHARYNGEAL
# The articulators, and the features that only a segment made with each has.
DEPENDENTS = {"labial": (), "coronal": ("anterior", "distributed"), "dorsal": ("high", "low", "front", "back")}


def articulation(features: Mapping[str, int | None]) -> Articulation:
    """Where a segment with these values, and no secondary articulation, is made."""
    found = NOWHERE
    for column in _COLUMNS:
        found |= next((place for wanted, place in column if wanted.items() <= features.items()), NOWHERE)
    return found
