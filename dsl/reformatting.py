"""A grammar's file put in the canonical layout, in the encoding and with the line ends that it had."""

import codecs
from collections.abc import Callable

from wugsmith.dsl.formatting import formatted
from wugsmith.dsl.saving import write_whole
from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.files import BYTE_ORDER_MARK, LINE_END, name_of, read_saved


def reformat(file: str, check: bool, encoding: str | None, tell: Callable[[str], None]) -> str:
    """The canonical text. Standard input is only read, and with `check` a file that would change is an error."""
    saved = read_saved(file, encoding)
    old = LINE_END.sub("\n", saved.text)
    new = formatted(old, name_of(file), encoding)
    changed = new.removesuffix("\n") != old.removesuffix("\n")
    if changed and check:
        raise WugsmithError(f"{file} is not in the canonical layout", hint=f"Run: wugsmith fmt {file}")
    if changed and file != "-":
        try:
            content, note = saved.encoded(new), ""
        except UnicodeEncodeError as error:  # with the mark it still opens under the same --encoding
            content = saved._replace(mark=BYTE_ORDER_MARK, codec=codecs.lookup("utf-8")).encoded(new)
            note = f", and saved it as UTF-8, since {encoding} has no {error.object[error.start]}"
        write_whole(file, content, was=saved.content)
        tell(f"formatted {file}{note}")
    return new
