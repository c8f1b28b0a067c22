"""Words that are typed as their glosses, such as `house-PL-1SG-LOC`."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from wugsmith.engine.batch.reading import one_a_line
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.morphemes.glosses import Glossary
from wugsmith.engine.tags import least_cell, tags, tags_in
from wugsmith.engine.typed_words import TypedLines

Labels: TypeAlias = Sequence[str | None] | None
_JOINT = re.compile("[-.=]")
_BETWEEN_MORPHEMES = re.compile("[-=]")


class Asked(NamedTuple):
    text: str  # empty for an entry's stem
    lemma: str | None
    cell: str | None


class GlossReader:
    def __init__(self, grammar: Grammar, has_letters: bool) -> None:
        """If the inventory `has_letters`, a hyphen is one, so only an entry and known tags make a gloss."""
        self.grammar, self._has_letters, self._glossary = grammar, has_letters, Glossary(grammar)
        self._entries = {(entry.gloss or entry.lemma).replace(" ", "."): entry for entry in grammar.entries}
        self._entries |= {entry.lemma: entry for entry in grammar.entries}
        self._tags = self._glossary.expressible | tags_in(grammar.cells)
        self._affixes = {
            rule.gloss: ";".join(_least(scope.cells, scope.tags) for scope in (block.scope, rule.scope))
            for block, rule, _ in grammar.schedule
            if rule.gloss
        }
        self._cell = cache(self._cell_of)

    def has_dotted_tag(self, text: str) -> bool:
        """Most dots are syllable edges, and one search tells."""
        return bool(self._tags and re.search(rf"\.(?:{'|'.join(map(re.escape, self._tags))})", text))

    def expanded(self, typed: TypedLines, lemmas: Labels, cells: Labels) -> tuple[TypedLines, Labels, Labels]:
        """With the stem or the lemma, and the cell, that each gloss asks for. A word with a lemma is no gloss."""
        words = typed.text.split("\n")[:-1]
        new_lemmas, new_cells = list(lemmas or [None] * len(words)), list(cells or [None] * len(words))
        lines = range(len(words)) if typed.line is None else typed.line.tolist()
        for row, asked in self._glosses(words, lines).items():
            if not new_lemmas[row]:
                words[row], new_lemmas[row], new_cells[row] = asked.text, asked.lemma, asked.cell or new_cells[row]
        return typed._replace(text=one_a_line(words)), new_lemmas, new_cells

    def phrase_faults(self, cells: Iterable[str | None]) -> dict[str | None, WugsmithError]:
        """For those of the glosses' unknown cells that have run on into the next word."""
        hint = "Add the line `phrases` to the grammar, or give each word on its own."
        fault = WugsmithError("this gloss has several words, but the grammar takes one at a time", hint=hint)
        return {cell: fault for cell in cells if cell and " " in cell.strip() and not self.grammar.has_phrases}

    def _glosses(self, words: Sequence[str], lines: Sequence[int]) -> dict[int, Asked]:
        """Those that are glosses. On a line that has one, a lemma may stand alone too."""
        found = {row: asked for row, word in enumerate(words) if (asked := self.asked(word))}
        glossed_lines = {lines[row] for row in found}
        for row, word in enumerate(words) if found else ():
            if lines[row] in glossed_lines and word in self._entries:
                found[row] = Asked("", self._entries[word].lemma, None)
        return found

    def asked(self, word: str) -> Asked | None:
        """None if the word is no gloss."""
        joints = [joint.start() for joint in _JOINT.finditer(word)]
        for at in reversed(joints):  # the longest name that the lexicon has
            head, rest = word[:at], word[at + 1 :]
            members = [self._entries.get(name) for name in head.split("+")]
            is_sure = word[at] != "." and not self._has_letters
            if all(members) and (is_sure or self._knows(rest)):
                entries = [entry for entry in members if entry]
                if len(entries) == 1:
                    return Asked("", entries[0].lemma, self._cell(rest))
                return Asked("+".join(entry.stem for entry in entries), None, self._cell(rest))
        for at in () if self._has_letters else joints:
            if at and word[at] != "." and self._knows(word[at + 1 :].partition(" ")[0]):  # more is a fault of its cell
                return Asked(word[:at], None, self._cell(word[at + 1 :]))
        return None

    def _tags_in(self, glosses: str) -> list[str]:
        parts = (self._affixes.get(part, part.replace(".", ";")) for part in _BETWEEN_MORPHEMES.split(glosses))
        return list(dict.fromkeys(tag for part in parts for tag in part.split(";") if tag))

    def _knows(self, glosses: str) -> bool:
        own = self._tags_in(glosses)
        return bool(own) and all(tags(tag) <= self._tags for tag in own)

    def _cell_of(self, glosses: str) -> str:
        """The one listed cell that has these tags, and no other that a gloss would show; or else just these."""
        cell = ";".join(self._tags_in(glosses))
        fitting = [
            listed
            for listed in self.grammar.cells
            if tags(cell) <= tags(listed) and not (tags(listed) - tags(cell)) & self._glossary.expressible
        ]
        return fitting[0] if len(fitting) == 1 else cell


def _least(cells: tuple[str, ...], conditions: tuple[str, ...]) -> str:
    return cells[0] if cells else least_cell(conditions[0]) if conditions else ""
