"""The IPA's diacritics, and what each does to a segment's features."""

from collections.abc import Iterable
from typing import NamedTuple

from wugsmith.engine.sounds.features import Features, values

LONG, NASAL, ASPIRATED, BREATHY, EJECTIVE = "ː", "\u0303", "ʰ", "ʱ", "ʼ"
DENTAL, RETRACTED, SYLLABIC, NONSYLLABIC = "\u032a", "\u0320", "\u0329", "\u032f"
PALATALISED, VELARISED, LABIALISED = "ʲ", "ˠ", "ʷ"
VOICING = "\u0325\u032c"  # voiceless and voiced
PLACING = "\u032a\u0320\u0323\u0322\u033c"  # these move the primary place
SECONDARY_ARTICULATIONS = "\u0334ʷʲᶣˠˤ"
NASALS, STOPS = "ⁿᵐᵑᶮᶯᶰᶬ", "ᵈᵇᶢᵗᵖᵏᶡ"  # raised letters, which may stand on either side of a consonant
HOLDER = "◌"  # in a matrix, `+◌ʰ` asks for that diacritic, and `+ⁿ◌` for one before the letter

RHOTACISED = "+rhotic +coronal -anterior +distributed"
_VOWEL = "+syllabic -consonantal"
_HIGH_BACK = "+dorsal +high -low -front +back"
_HIGH_FRONT = "+dorsal +high -low +front -back"


class Diacritic(NamedTuple):
    adds: Features  # to most segments
    cue: Features  # a feature change that states all this may add the diacritic ...
    host: Features  # ... to a segment like this
    instead: tuple[tuple[Features, Features], ...]  # other kinds of segment, and what it adds to each

    def on(self, features: Features) -> Features:
        """What it adds to this segment."""
        return next((adds for kind, adds in self.instead if kind.items() <= features.items()), self.adds)


def _diacritic(adds: str, cue: str = "", host: str = "", instead: dict[str, str] | None = None) -> Diacritic:
    others = tuple((values(kind), values(other)) for kind, other in (instead or {}).items())
    return Diacritic(values(adds), values(cue), values(host), others)


def _privative(feature: str, instead: dict[str, str] | None = None) -> Diacritic:
    """A diacritic that has a feature to itself."""
    return _diacritic(f"+{feature}", f"+{feature}", "", instead)


def _family(marks: str, feature: str, on_vowels: str = "") -> dict[str, Diacritic]:
    """Diacritics that share a feature. A feature change writes the first."""
    diacritic = _privative(feature, {_VOWEL: on_vowels} if on_vowels else None)
    return {marks[0]: diacritic} | dict.fromkeys(marks[1:], diacritic._replace(cue={}))


# In the order in which they are written.
DIACRITICS = {
    "\u0334": _diacritic(_HIGH_BACK, instead={_VOWEL: "+retracted"}),  # tilde through the letter
    "\u0322": _diacritic("-anterior -distributed", instead={_VOWEL: RHOTACISED}),  # retroflex hook
    "\u0325": _diacritic("-voice", "-voice"),
    "\u032c": _diacritic("+voice", "+voice"),
    SYLLABIC: _diacritic("+syllabic", "+syllabic", "+consonantal"),
    NONSYLLABIC: _diacritic("-syllabic", "-syllabic", "-consonantal"),
    DENTAL: _diacritic("+anterior +distributed", "+distributed", "+coronal", {"+labial -coronal": "+labiodental"}),
    RETRACTED: _diacritic("-anterior +distributed", "-anterior", "+coronal", {"-coronal": "+retracted"}),
    "\u0323": _diacritic("-anterior -distributed", instead={"-coronal": "+retracted"}),  # dot below
    "\u0324": _diacritic("+spread-glottis +voice", "+spread-glottis", "+syllabic"),  # breathy
    "\u0330": _diacritic("+constricted-glottis", "+constricted-glottis", "+sonorant"),  # creaky
    "\u0318": _diacritic("+tense +advanced-root", "+advanced-root"),
    "\u0319": _diacritic("-tense +retracted-root", "+retracted-root"),
    "\u031f": _privative("advanced"),
    "\u031d": _privative(
        "raised", {"-syllabic +approximant": "+raised +consonantal -sonorant -approximant +delayed-release"}
    ),
    "\u031e": _privative(
        "lowered",
        {
            "-sonorant +continuant": "+lowered -consonantal +sonorant +approximant -delayed-release -strident",
            "-sonorant -continuant": "+lowered +continuant +delayed-release",
        },
    ),
    "\u0339": _privative("more-rounded"),
    "\u031c": _privative("less-rounded"),
    "\u034d": _privative("spread-lips"),
    "\u033a": _privative("apical"),
    "\u0347": _diacritic("+anterior -distributed"),  # alveolar
    "\u0346": _privative("dentolabial"),
    "\u033b": _privative("laminal"),
    "\u033c": _privative("linguolabial"),
    "\u0348": _privative("fortis"),
    "\u0349": _privative("lenis"),
    "\u0353": _privative("fricated"),
    NASAL: _diacritic("+nasal", "+nasal", "+continuant", {"+click": "+nasal +sonorant +voice"}),
    "\u0308": _diacritic("+central -front +back"),
    "\u033d": _diacritic("+reduced"),
    "\u0306": _privative("extra-short"),
    "\u031a": _privative("unreleased"),
    "˞": _diacritic(RHOTACISED, "+rhotic", "+syllabic"),
    **_family("ˡᶫ", "lateral-release"),
    **_family(NASALS, "nasal-release", "+nasal"),
    **_family(STOPS, "stop-release"),
    **_family("ˢᶻᶿᶞˣᶠᵛᶴᶾᶝᶽᶳᶼᶲᵡ", "fricative-release"),
    **_family("ʳʴʵʶ", "rhotic-release", RHOTACISED),
    **_family("ᵊᵃᵄᵅᵉᵋⁱᶦᶤᵒᵓᵘᶷᶶᵚᶭ", "vocalic-release", "+diphthong"),
    **_family("ᵝᶹ", "compressed"),
    LABIALISED: _diacritic("+labial +round", "+round", "-syllabic", {_VOWEL: "+diphthong"}),
    PALATALISED: _diacritic(_HIGH_FRONT, "-back", "-syllabic", {_VOWEL: "+diphthong +front-glide"}),
    "ᶣ": _diacritic(f"+labial +round {_HIGH_FRONT}", instead={_VOWEL: "+diphthong +front-glide"}),
    VELARISED: _diacritic(_HIGH_BACK, "+back +high", "-syllabic", {_VOWEL: "+retracted"}),
    "ˤ": _diacritic("+dorsal -high +low -front +back", "+low", "-syllabic", {_VOWEL: "+retracted-root"}),
    ASPIRATED: _diacritic("+spread-glottis", "+spread-glottis", "-syllabic"),
    "˭": _diacritic("-spread-glottis"),
    BREATHY: _diacritic("+spread-glottis +voice"),
    EJECTIVE: _diacritic("+constricted-glottis", "+constricted-glottis", "-sonorant"),
    "ˀ": _diacritic("+constricted-glottis"),
    "ˑ": _privative("half-long"),
    LONG: _diacritic("+long", "+long"),
}

# Those that stand before their letter. Before a click, a raised nasal or stop says how the click is made.
_PRENASAL = _diacritic("+prenasal", "+prenasal", "-syllabic", {"+click": "+nasal +sonorant +voice"})
PREFIXES = {
    "ˀ": _privative("preglottalised"),
    "ʰ": _privative("preaspirated"),
    "ʱ": _diacritic("+preaspirated"),
    **dict.fromkeys("ʲʷᵊˤ", _diacritic("+onglide")),
    **dict.fromkeys("ᵈᵇᶢᶡ", _diacritic("+prestopped", instead={"+click": "+voice"})),
    **dict.fromkeys("ᵗᵖᵏ", _diacritic("+prestopped", instead={"+click": "-voice"})),
    "ⁿ": _PRENASAL,
    **dict.fromkeys(NASALS[1:], _PRENASAL._replace(cue={})),
}

# Each under one name, with the holder after a prefix.
MARKS = {prefix + HOLDER: diacritic for prefix, diacritic in PREFIXES.items()} | DIACRITICS

# Other ways to type a diacritic. Brackets around one, as in t⁽ʷ⁾, don't count.
TWINS = {"\u030a": "\u0325", "˳": "\u0325", "\u030d": "\u0329", "\u0311": "\u032f", "ˁ": "ˤ", "\u0331": "\u0320"}
TWINS |= {"˖": "\u031f", "˗": "\u0320", "˔": "\u031d", "˕": "\u031e", "\u0357": "\u0339", "\u0351": "\u031c"}
TWINS |= {"\u0321": "ʲ", "\u032b": "ʷ", "ᴺ": "ⁿ", "ᴹ": "ᵐ", "ᵍ": "ᶢ", "\U0001d191": "ᶠ", "⁽": "", "⁾": "", "\u1abd": ""}


def decorated(features: Features, marks: Iterable[str]) -> Features:
    """The features that a segment has with these diacritics."""
    for mark in marks:
        features = {**features, **MARKS[mark].on(features)}
    return features


def feature_of(mark: str) -> str:
    """What a matrix calls a diacritic, or tone letters."""
    return mark if HOLDER in mark else HOLDER + mark


def mark_of(feature: str) -> str | None:
    """The diacritic, or the tone letters, that a name in a matrix stands for."""
    return feature.removeprefix(HOLDER) if HOLDER in feature else None
