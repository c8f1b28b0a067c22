"""Quotes and slashes around text. Inside them, the closing mark is doubled."""

import re

from wugsmith.engine.regexes import compiled_on_use

_PLAIN = compiled_on_use(r"""[^\s,=%@/\[\]'"‘“][^\s,=%@/\[\]]*""")


def unquoted(text: str) -> str:
    if text.startswith(("'", '"', "/")):
        mark = text[0]
        return text[1:-1].replace(mark * 2, mark)
    if text.startswith(("‘", "“")):
        return text[1:-1]
    return str(text)  # and not the parser's token


def quoted(text: str, mark: str = '"') -> str:
    return mark + text.replace(mark, mark * 2) + mark


def label(text: str) -> str:
    """A lemma, a cell or a symbol, in quotes if it needs them."""
    return text if _PLAIN.fullmatch(text) and not re.search("[-−–]>|→", text) else quoted(text)
