"""The words listed in a rule's comment: `fling, cling, sling; but bring, sing`."""

from collections.abc import Sequence

MORE = "…"
_BUT = "; but "


def write_examples(support: Sequence[str], exceptions: Sequence[str], most: int) -> str:
    """At most so many of each, and a mark if there are more."""
    texts = [", ".join([*words[:most], MORE] if len(words) > most else words) for words in (support, exceptions)]
    return _BUT.join(filter(None, texts)) if most else ""


def read_examples(comment: str) -> tuple[list[str], list[str]]:
    """The supporting words and the exceptions. Either list may end in `…`."""
    support, _, exceptions = comment.partition(_BUT)
    return support.split(", ") if support else [], exceptions.split(", ") if exceptions else []
