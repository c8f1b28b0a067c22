"""foma's regular expressions, as text."""

from collections.abc import Iterable

NOTHING = "[~[?*]]"  # the empty language
_BRANCH = 32  # foma takes quadratic time over one long union, so long ones are nested


class Unexportable(Exception):
    """What in a rule stands in the way of its export, and what to do about that."""

    def __init__(self, what: str, hint: str) -> None:
        self.what, self.hint = what, hint


def symbol(text: str) -> str:
    """One symbol, whatever its characters."""
    return '"' + text.replace("\\", "\\u005c").replace('"', "\\u0022") + '"'


def union(parts: Iterable[str], between: str = " | ") -> str:
    parts = list(dict.fromkeys(parts))
    while len(parts) > _BRANCH:
        parts = [f"[{between.join(parts[at : at + _BRANCH])}]" for at in range(0, len(parts), _BRANCH)]
        between = "\n  | "
    return f"[{between.join(parts)}]" if parts else NOTHING


def sequence(parts: Iterable[str]) -> str:
    return " ".join(filter(None, parts)) or "0"


def comment(text: str) -> str:
    return "\n".join(f"# {line}" for line in text.splitlines())
