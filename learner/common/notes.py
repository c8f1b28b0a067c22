"""The layout of what a learner tells the user."""

from collections.abc import Sequence

SHOWN = 10  # rows that a note names


def listing(heading: str, lines: Sequence[str], most: int | None = SHOWN) -> list[str]:
    """A note with a line for each case, or no note if there is no case."""
    if not lines:
        return []
    shown = list(lines[:most])
    if len(shown) < len(lines):
        shown.append(f"and {len(lines) - len(shown):,} more")
    return ["\n  ".join([f"{heading}:", *shown])]


def variants(forms: Sequence[str]) -> str:
    return " ~ ".join(form for form in dict.fromkeys(forms) if form) or "no form"
