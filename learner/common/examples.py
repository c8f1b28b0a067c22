"""The words listed in a rule's comment: `fling, cling, sling; but bring, sing`."""

from collections.abc import Sequence

MORE = "…"
_BUT = "; but "


def write_examples(support: Sequence[str], exceptions: Sequence[str], most: int) -> str:
    """At most so many of each, and a mark if there are more."""
    if not most:
        return ""
    return _BUT.join(_listed(words, most) for words in (support, exceptions) if words)


def _listed(words: Sequence[str], most: int) -> str:
    return ", ".join([*words[:most], MORE] if len(words) > most else words)


def read_examples(comment: str) -> tuple[list[str], list[str]]:
    """The supporting words and the exceptions. Either list may end in `…`."""
    support, _, exceptions = comment.partition(_BUT)
    return support.split(", ") if support else [], exceptions.split(", ") if exceptions else []
