"""What the heading of a column says that it holds, and whether a text is a heading at all."""

import re
from enum import Enum, auto

from wugsmith.tables.columns import NOTES, ROLES, key


class Holds(Enum):
    FORMS = auto()
    LEMMAS = auto()
    GLOSSES = auto()
    CELLS = auto()  # their names, in a table with a row for each form
    OTHER = auto()


_GLOSSES = ("gloss", "glosses", "meaning", "translation", "definition", "english")
_OTHERS = (
    *NOTES,
    *ROLES["frequency"],
    *("id", "no", "no.", "#", "source", "reference", "page", "pos", "gender", "class", "spelling", "orthography"),
    *("ur", "underlying", "underlying form", "underlying representation", "filled", "undecided"),
)
_HOLDS = {
    **dict.fromkeys((*ROLES["form"], *ROLES["word"], "stem", "stems", "ipa", "transcription", "sr"), Holds.FORMS),
    **dict.fromkeys(ROLES["lemma"], Holds.LEMMAS),
    **dict.fromkeys(_GLOSSES, Holds.GLOSSES),
    **dict.fromkeys((*ROLES["cell"], "tags", "features"), Holds.CELLS),
    **dict.fromkeys(_OTHERS, Holds.OTHER),
}
_SHORT = 3  # letters: a heading such as `no` or `ur` is as likely to be a word

# The words of which the names of cells are made: the Leipzig abbreviations, and the terms in full.
_TERMS = re.compile(
    r"sg|pl|du|sing|plur|nom|acc|gen|dat|abl|loc|voc|ins|inst|instr|erg|abs|obl|poss|def|indef|dim|masc|fem|neut"
    r"|pst|prs|pres|fut|inf|imp|ind|subj|sbjv|pfv|ipfv|perf|prog|pass|caus|neg|ptcp|adj|adv"
    r"|singular|plural|dual|masculine|feminine|neuter|(in)?definite|non|(non)?(past|future)|present|(im)?perfect|aorist"
    r"|preterite?|participle|gerund|conditional|oblique|construct|(un)?possessed|[a-z]{2,}([ast]t|ss|ct|ut|it)ive"
    r"|dative|active|passive|essive|reflexive|root|base|bare|plain|citation|isolation|(un)?(suffix|prefix|inflect)ed"
    r"|noun|verb|adjective|adverb|first|second|third|person|my|your|his|her|our|their|you|she|they|the|with"
)
_UNLIKE_A_FORM = re.compile(r"[A-Z0-9_;]")


def holds(heading: str) -> Holds | None:
    """None for any other heading, such as the name of a cell."""
    return _HOLDS.get(key(heading))


def names_a_role(text: str) -> bool:
    return holds(text) is not None and len(key(text)) > _SHORT


def is_term(text: str) -> bool:
    """Whether a text has a word of grammar in it, as `gen. sg.` and `1sg` do."""
    words = re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*", text.casefold())
    return holds(text) is not None or any(all(map(_TERMS.fullmatch, word.split("-"))) for word in words)


def is_unlike_a_form(text: str) -> bool:
    return bool(_UNLIKE_A_FORM.search(text))
