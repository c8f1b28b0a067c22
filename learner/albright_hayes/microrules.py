"""A pair factored into its change and the place of that change, from which its microrule is read."""

from difflib import SequenceMatcher
from typing import NamedTuple

from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.learner.common.alignment import Run, shared_ends
from wugsmith.learner.common.changes import Change, Cuts, Gap, Position, Target, is_cluster
from wugsmith.learner.common.corpus import Word

SYLLABLE_WORTH = 2  # segments, one of them a vowel


class Factoring(NamedTuple):
    stem: Cuts
    form: Cuts


def factor(stem: Word, form: Word, inventory: Inventory) -> Factoring:
    """Cut a pair at its change: as far right as it will go, unless it can be read as a prefix.

    If a syllable's worth survives in the middle of the change, as in `maxən ~ ɡəmaxt`, the change comes in two parts.
    """
    start, end = shared_ends(stem, form)
    if start and end:
        longest_end, start_left_over = shared_ends(stem[::-1], form[::-1])
        if not start_left_over:
            start, end = 0, longest_end
    stem_end, form_end = len(stem) - end, len(form) - end
    kept = _survivor(stem[start:stem_end], form[start:form_end], inventory)
    if kept is None:
        return Factoring(Cuts(start, stem_end, len(stem)), Cuts(start, form_end, len(form)))
    stem_end, form_end = start + kept.stem, start + kept.form
    return Factoring(Cuts(start, stem_end, stem_end + kept.length), Cuts(start, form_end, form_end + kept.length))


def _survivor(old: Word, new: Word, inventory: Inventory) -> Run | None:
    """The longest stretch that a change leaves alone, if it is a syllable's worth with some change on either side."""
    if min(len(old), len(new)) < SYLLABLE_WORTH:
        return None
    run = Run(*SequenceMatcher(None, old, new, autojunk=False).find_longest_match())
    change_before = run.stem > 0 or run.form > 0
    change_after = run.stem + run.length < len(old) or run.form + run.length < len(new)
    has_vowel = any(map(inventory.is_vowel, old[run.stem : run.stem + run.length]))
    return run if change_before and change_after and has_vowel and run.length >= SYLLABLE_WORTH else None


def change_of(stem: Word, form: Word, factoring: Factoring, inventory: Inventory) -> Change:
    old, new = factoring
    old_ending, new_ending = stem[old.stop :], form[new.stop :]
    if not old_ending and not new_ending:
        gap = Gap.NO_ENDING
    elif is_cluster(stem[old.end : old.stop], inventory):
        gap = Gap.CONSONANTS
    else:
        gap = Gap.ANYTHING
    if gap is Gap.NO_ENDING and old.end == len(stem):
        position = Position.END
    elif old.start == 0 and gap is not Gap.CONSONANTS:
        position = Position.START
    else:
        position = Position.INSIDE
    return Change(Target(stem[old.start : old.end], position, gap, old_ending), form[new.start : new.end], new_ending)
