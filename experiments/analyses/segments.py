"""From segments to features, and back."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill

from wugsmith.dsl.checks import Checker
from wugsmith.dsl.drafts import ClassDraft
from wugsmith.dsl.parser import parse_line
from wugsmith.dsl.resolver import Resolver
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.grammar import ClassDeclaration
from wugsmith.engine.patterns import Element, Matrix, Variable, walk

_AS_A_CLASS = "class Query = "


@dataclass(frozen=True)
class Description:
    segments: tuple[str, ...]
    features: str = ""  # all that they share, as a matrix
    smallest: str = ""  # the shortest matrix of the smallest natural class that holds them
    others: tuple[str, ...] = ()  # the rest of that class

    def __str__(self) -> str:
        rows = {
            "segments": " ".join(self.segments) or "none",
            "smallest": self.smallest,
            "but also": " ".join(self.others),
            "features" if len(self.segments) == 1 else "shared": self.features,
        }
        return "\n".join(
            fill(text, 100, initial_indent=f"{label:<10}", subsequent_indent=" " * 10, break_on_hyphens=False)
            for label, text in rows.items()
            if text
        )


def _segments(engine: Engine, texts: str | Sequence[str]) -> list[str]:
    text = texts if isinstance(texts, str) else " ".join(texts)
    tokens = text.replace(",", " ").split()
    # A lone token is read as a word; among several, each is one segment, as in any spaced text.
    words = engine.split(tokens if engine.inventory.name == "letters" else [" ".join(tokens)])
    return list(dict.fromkeys(segment for word in words for segment in word))


def _language(engine: Engine) -> list[str]:
    """The inventory's segments, and any others that stems have, stress and tone aside."""
    inventory = engine.inventory
    used = dict.fromkeys(segment for stem in engine.segments(engine.lexicon.stems) for segment in stem)
    keys = [*inventory.phonemes, *(inventory.identity(segment)[0] for segment in used)]
    return list(dict.fromkeys(map(inventory.spelling, keys)))


def _element(engine: Engine, text: str) -> Element:
    """Read one element, as the right side of a `class` line."""
    place = Place("<query>", 1, 1, text)
    try:
        draft = parse_line(_AS_A_CLASS + text, False).draft
        assert isinstance(draft, ClassDraft)
        element = Resolver(engine, list(engine.inventory.classes)).element(draft.element)
        Checker(engine.inventory).declaration(ClassDeclaration("Query", element, place=place), (element,))
    except WugsmithError as error:
        hint = "Give one matrix, set or class." if "`class " in error.hint else error.hint
        own = error.place is not None and error.place.file == place.file
        column = error.place.column - len(_AS_A_CLASS) * (not own) if error.place else 1
        raise WugsmithError(error.cause, place.at(max(column, 1)), hint) from None
    terms = (term for one in walk((element,)) if isinstance(one, Matrix) for term in one.terms)
    if not engine.inventory.is_single(element) or any(isinstance(term, Variable) for term in terms):
        raise WugsmithError("this isn't a class of single segments", place, "Leave out sequences and variables.")
    return element
