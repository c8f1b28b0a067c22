"""What one rule did to a word, segment by segment."""

from itertools import zip_longest
from typing import NamedTuple

from wugsmith.learner.common.alignment import Edit, edits, single_edit
from wugsmith.learner.common.corpus import Word

NOTHING = ""  # what an insertion replaces, what a deletion leaves, and what lies beyond the edge of a word


class SoundChange(NamedTuple):
    """One segment changed, lost or added, with all of the rule's input on either side of it."""

    left: Word
    old: str
    new: str
    right: Word

    @property
    def before(self) -> str:
        return self.left[-1] if self.left else NOTHING

    @property
    def after(self) -> str:
        return self.right[0] if self.right else NOTHING


def sound_changes(word: Word, result: Word) -> list[SoundChange]:
    """From the left. Metathesis is a change at each of its two places."""
    changes = []
    for edit in _edits(word, result):
        for offset, (old, new) in enumerate(zip_longest(edit.old, edit.new, fillvalue=NOTHING)):
            start = min(edit.start + offset, edit.end)
            end = start + 1 if old else start
            if old != new:
                changes.append(SoundChange(word[:start], old, new, word[end:]))
    return changes


def _edits(word: Word, result: Word) -> list[Edit]:
    edit = single_edit(word, result)
    if len(word) == len(result) or not edit.old or not edit.new:
        return [edit]
    return [part._replace(start=edit.start + part.start) for part in edits(edit.old, edit.new)]
