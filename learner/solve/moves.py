"""Other premises for an analysis: the first ones to try, and those that are one step from a given analysis."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence

from wugsmith.learner.common.alignment import Operation
from wugsmith.learner.solve.analyses import Analysis, Table
from wugsmith.learner.solve.morphemes import Affixes
from wugsmith.learner.solve.sounds import Form, Sounds

_MOST_BASES = 3  # cells that are tried as the source of the stems


def starts(table: Table) -> Iterator[Analysis]:
    """For each guess at the affixes: the fullest shape of each stem, and the shapes that some cells show."""
    for affixes in table.morphology.first_guesses():
        shown = [table.morphology.allomorphs(row, affixes) for row in range(len(table.rows))]
        usual = [Counter(shapes.values()).most_common(1)[0][0] for shapes in shown]
        bases = Counter(
            tuple(shapes.get(cell, stem) for shapes, stem in zip(shown, usual, strict=True))
            for cell in table.morphology.cells
        )
        insertions = {("insert", True), ("insert", False)}
        fullest = _flipped(table.sounds, usual, [list(shapes.values()) for shapes in shown], insertions)
        for stems in dict.fromkeys([fullest, *(stems for stems, _ in bases.most_common(_MOST_BASES))]):
            yield Analysis(affixes, stems)


def neighbours(table: Table, analysis: Analysis) -> Iterator[Analysis]:
    """With a whole kind of alternation turned round, in the stems or the affixes, or with one affix changed."""
    sounds, morphology, affixes = table.sounds, table.morphology, analysis.affixes
    shown = [list(morphology.allomorphs(row, affixes).values()) for row in range(len(table.rows))]
    by_cell = [morphology.affix_allomorphs(cell, affixes, analysis.stems) for cell in morphology.cells]
    present = (*affixes.prefixes, *affixes.suffixes)
    shapes = [*(prefixes for prefixes, _ in by_cell), *(suffixes for _, suffixes in by_cell)]

    def with_affixes(forms: Sequence[Form]) -> Analysis:
        cells = len(affixes.prefixes)
        return analysis._replace(affixes=Affixes(tuple(forms[:cells]), tuple(forms[cells:])))

    for kind in _kinds(sounds, analysis.stems, shown):
        yield analysis._replace(stems=_flipped(sounds, analysis.stems, shown, {kind}))
    bare = tuple(map(morphology.unaccented, analysis.stems))
    yield with_affixes(list(map(morphology.unaccented, present)))._replace(stems=bare)
    yield analysis._replace(stems=bare)
    for at, forms in enumerate(shapes):
        for form in forms:
            yield with_affixes([*present[:at], form, *present[at + 1 :]])
    for kind in _kinds(sounds, present, shapes):
        yield with_affixes(_flipped(sounds, present, shapes, {kind}, may_vanish=True))


def _kinds(sounds: Sounds, forms: Sequence[Form], shapes: Sequence[Iterable[Form]]) -> list[Hashable]:
    """The kinds of difference between morphemes and their allomorphs, the commonest first."""
    counts: Counter[Hashable] = Counter()
    for form, others in zip(forms, shapes, strict=True):
        operations = (operation for other in others for operation in sounds.aligner.operations(form, other))
        counts.update(list(dict.fromkeys(kind for operation in operations for kind in _kinds_of(sounds, operation))))
    return [kind for kind, _ in counts.most_common()]


def _kinds_of(sounds: Sounds, operation: Operation) -> list[Hashable]:
    """From the general to the particular: devoicing, and b to p."""
    old, new = operation.old, operation.new
    if operation.is_swap:
        return ["swap"]
    if not old or not new:
        return [("insert" if new else "delete", bool(sounds.is_vowel[(old or new)[0]])), (old, new)]
    before, after = (sounds.inventory.features(sounds.text(form[0])) for form in (old, new))
    gained = tuple(sorted(after.items() - before.items()))
    return [(gained, bool(sounds.is_vowel[old[0]])), ("from", sounds.bare[old[0]]), (old, new)]


def _flipped(
    sounds: Sounds,
    forms: Sequence[Form],
    shapes: Sequence[Iterable[Form]],
    kinds: set[Hashable] | set[tuple[str, bool]],
    may_vanish: bool = False,
) -> tuple[Form, ...]:
    """Each morpheme, with whatever an allomorph has differently that is of these kinds."""
    flipped = []
    for form, others in zip(forms, shapes, strict=True):
        for other in others:
            for operation in reversed(sounds.aligner.operations(form, other)):
                if not kinds.isdisjoint(_kinds_of(sounds, operation)) and (may_vanish or operation.applied(form)):
                    form = operation.applied(form)
        flipped.append(form)
    return tuple(flipped)
