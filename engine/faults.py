"""Where the fault in one word of a batch is said to be."""

from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.sounds.symbols import column_of

WORD = "<word>"  # the file in the place of a fault in a word, whose line is the word's position
_LONGEST_QUOTED = 60  # characters of a word


def located(fault: WugsmithError, text: str, row: int) -> WugsmithError:
    """A fault with its word: a rule's fault stays at the rule, and any other points into the word."""
    if fault.place:
        return WugsmithError(f"deriving {text.strip()[:_LONGEST_QUOTED]}: {fault.cause}", fault.place, fault.hint)
    return fault.moved(Place(WORD, row + 1, column_of(fault, text), text))


def renumbered(fault: WugsmithError, line: int) -> WugsmithError:
    """A word's fault at another position among the words."""
    if not fault.place or fault.place.file != WORD:
        return fault
    return fault.moved(fault.place._replace(line=line))
