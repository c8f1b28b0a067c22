"""Names for learned rules, marks and classes, which the notation can read whatever the script."""

from collections import Counter
from collections.abc import Iterable
from unicodedata import category, name, normalize


class Names:
    """Each name is given once."""

    def __init__(self, taken: Iterable[str]) -> None:
        self.taken = set(taken)
        self._tried: Counter[str] = Counter()

    def new(self, wish: str) -> str:
        """The name that is wished for, with a number after it if that is taken."""
        wish = normalize("NFC", wish if wish[0].isalnum() else f"rule-{wish}")
        chosen = wish
        while chosen in self.taken:
            self._tried[wish] += 1
            chosen = f"{wish}-{self._tried[wish] + 1}"
        self.taken.add(chosen)
        return chosen


def change_name(old: str, new: str) -> str:
    """`i-to-a`, `drop-e` or `add-t`, from the letters of a rule's two sides."""
    if old and new:
        return f"{old}-to-{new}"
    return f"drop-{old}" if old else f"add-{new}"


def letters(text: str) -> str:
    """What the name of a rule or a mark can hold of a text."""
    return "".join(letter for letter in text if category(letter)[0] in "LMN")


def capitals(segment: str) -> str:
    """What the name of a class can hold of a segment. A vowel sign is no letter, so it goes by its own name: ु is U."""
    upper = normalize("NFC", segment.upper()).replace("Ø", "Ö")  # the notation reads Ø as nothing
    if kept := "".join(letter for letter in upper if category(letter) in ("Lu", "Ll", "Lo")):
        return kept
    _, _, last_word = name(segment[0], "").rpartition(" ")
    return "".join(filter(str.isalpha, last_word))
