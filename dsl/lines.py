"""The first pass over a grammar: its text, and that of the files that it includes, to parsed lines."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from wugsmith.dsl.drafts import Draft
from wugsmith.dsl.locating import locate
from wugsmith.dsl.mistakes import on_line
from wugsmith.dsl.parser import in_lexicon_after, parse_line
from wugsmith.engine import limits
from wugsmith.engine.errors import Place, WugsmithError
from wugsmith.engine.grammar import Include, Statement
from wugsmith.engine.sounds.symbols import INVISIBLE
from wugsmith.tables.files import UTF8, read_text

D = TypeVar("D", bound=Draft, covariant=True)
S = TypeVar("S", bound=Statement)


@dataclass(slots=True, eq=False)
class Line(Generic[D]):
    draft: D
    comment: str
    place: Place
    gap: bool  # a blank line stands above
    included: "Sequence[Line[Draft]]" = ()

    @property
    def placing(self) -> dict[str, Any]:
        """The fields that a statement has from its line."""
        return {"comment": self.comment, "place": self.place, "gap": self.gap}

    def placed(self, statement: S) -> S:
        """The statement, as it stands on this line."""
        return replace(statement, **self.placing)


class Lines:
    """The lines that parse, and an error for each that doesn't."""

    def __init__(self, text: str, source: str, encoding: str | None) -> None:
        self.encoding = encoding or UTF8
        self.errors: list[WugsmithError] = []
        self._include_count = 0
        self.top_level = self._parsed(text, source, includers=())
        self.all = list(_flattened(self.top_level))
        self._by_kind: dict[type, list[Line[Any]]] = defaultdict(list)
        for line in self.all:
            self._by_kind[type(line.draft)].append(line)

    def every(self, kind: type[D]) -> list[Line[D]]:
        """The lines of one kind, in order, those of included files among them."""
        return self._by_kind[kind]

    def _parsed(self, text: str, source: str, includers: tuple[str, ...]) -> list[Line[Draft]]:
        lines = []
        in_lexicon = gap = False
        for number, typed in enumerate(_normalised(text).split("\n"), 1):
            if not (unindented := typed.lstrip()):
                gap = True
                continue
            place = Place(source, number, len(typed) - len(unindented) + 1, typed)
            try:
                draft, comment = parse_line(typed, in_lexicon)
                included = self._included(draft.path, (*includers, source)) if isinstance(draft, Include) else ()
                lines.append(Line(draft, comment, place, gap, included))
                in_lexicon = in_lexicon_after(draft, in_lexicon)
            except WugsmithError as error:
                self.errors.append(on_line(error, place))
            gap = False
        return lines

    def _included(self, name: str, includers: tuple[str, ...]) -> list[Line[Draft]]:
        path = locate(name, os.path.dirname(includers[-1]) or ".").removeprefix("./")
        if os.path.realpath(path) in map(os.path.realpath, includers):
            cycle = " -> ".join(map(os.path.basename, (*includers, path)))
            raise WugsmithError(f"the includes form a cycle: {cycle}", hint="Move what the files share into a third.")
        self._include_count += 1
        if self._include_count > limits.INCLUDES:
            raise WugsmithError(f"the grammar includes over {limits.INCLUDES} files", hint="Merge some of them.")
        return self._parsed(read_text(path, self.encoding), path, includers)


def _normalised(text: str) -> str:
    for letter in INVISIBLE:
        text = text.replace(letter, "")
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def _flattened(lines: Sequence[Line[Draft]]) -> Iterator[Line[Draft]]:
    for line in lines:
        yield line
        if line.included:
            yield from _flattened(line.included)
