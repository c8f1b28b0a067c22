"""Other premises for an analysis: the first ones to try, and the moves that lead on from a given analysis."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias, assert_never

from wugsmith.learner.common.alignment import Operation
from wugsmith.learner.solve.analyses import Analysis, Table
from wugsmith.learner.solve.morphemes import Affixes
from wugsmith.learner.solve.rules import FoundRule
from wugsmith.learner.solve.sounds import PLUS, Form, Sounds

_MOST_BASES = 3  # cells that are tried as the source of the stems
_INSERTIONS = (("insert", True), ("insert", False))


@dataclass(frozen=True)
class FlipStems:
    """Every stem with an alternation of this kind takes the other alternant."""

    kind: Hashable


@dataclass(frozen=True)
class FlipAffixes:
    kind: Hashable


@dataclass(frozen=True)
class ChangeAffix:
    index: int
    form: Form


@dataclass(frozen=True)
class Unaccent:
    """Stress and tone are left to the rules."""

    stems: bool
    affixes: bool


@dataclass(frozen=True)
class DropRule:
    """The stems are chosen again without it."""

    rule: FoundRule


Move: TypeAlias = DropRule | FlipStems | FlipAffixes | ChangeAffix | Unaccent


def starts(table: Table) -> Iterator[Analysis]:
    """For each guess at the affixes: the shapes that stems have in some one cell, and the fullest shape of each."""
    for affixes in dict.fromkeys(map(table.with_given_affixes, table.morphology.first_guesses())):
        shown = [table.morphology.allomorphs(row, affixes) for row in range(len(table.rows))]
        usual = [_usual(shapes.values()) for shapes in shown]
        bases = Counter(
            tuple(shapes.get(cell, stem) for shapes, stem in zip(shown, usual, strict=True))
            for cell in table.morphology.cells
        )
        fullest = _flipped(table.sounds, usual, _stem_shapes(table, affixes), _INSERTIONS)
        guesses = [*(stems for stems, _ in bases.most_common(_MOST_BASES)), fullest]
        for stems in dict.fromkeys(map(table.with_given_stems, guesses)):
            yield Analysis(affixes, stems, table.given.rules)


def moves(table: Table, analysis: Analysis) -> list[Move]:
    """Those that would change the analysis, each list with its most telling first, dealt out in turn."""
    sounds, present = table.sounds, analysis.affixes.all
    shapes = _affix_shapes(table, analysis)
    lists: list[list[Move]] = [
        [DropRule(rule) for rule in reversed(analysis.rules) if isinstance(rule, FoundRule)],
        [FlipStems(kind) for kind in _kinds(sounds, analysis.stems, _stem_shapes(table, analysis.affixes))],
        [FlipAffixes(kind) for kind in _kinds(sounds, present, shapes)],
        _dealt([[ChangeAffix(at, form) for form in forms if form != present[at]] for at, forms in enumerate(shapes)]),
    ]
    if sounds.is_accented.any():
        lists.append([Unaccent(True, True), Unaccent(True, False), Unaccent(False, True)])
    return _dealt(lists)


def made(table: Table, analysis: Analysis, move: Move) -> Analysis:
    """The analysis after a move, which leaves what the user gave as it is."""
    affixes, stems, rules = _made(table, analysis, move)
    return Analysis(table.with_given_affixes(affixes), table.with_given_stems(stems), rules)


def _made(table: Table, analysis: Analysis, move: Move) -> Analysis:
    sounds, present, unaccented = table.sounds, analysis.affixes.all, table.morphology.unaccented
    match move:
        case DropRule(dropped):
            rules = tuple(rule for rule in analysis.rules if rule != dropped)
            rechosen = table.with_best_stems(analysis._replace(rules=rules))
            return analysis if rechosen.stems == analysis.stems else rechosen
        case FlipStems(kind):
            shapes = _stem_shapes(table, analysis.affixes)
            return analysis._replace(stems=_flipped(sounds, analysis.stems, shapes, [kind]))
        case FlipAffixes(kind):
            return _recut(table, analysis, _flipped(sounds, present, _affix_shapes(table, analysis), [kind]))
        case ChangeAffix(index, form):
            return _recut(table, analysis, (*present[:index], form, *present[index + 1 :]))
        case Unaccent(of_stems, of_affixes):
            stems = tuple(map(unaccented, analysis.stems)) if of_stems else analysis.stems
            affixes = tuple(map(unaccented, present)) if of_affixes else present
            return Analysis(Affixes.of(affixes), stems, analysis.rules)
        case _:
            assert_never(move)


def _recut(table: Table, analysis: Analysis, forms: Sequence[Form]) -> Analysis:
    """With other affixes. A stem that was one of the shapes which they now cut otherwise is cut again."""
    affixes, stems = table.with_given_affixes(Affixes.of(forms)), []
    for row, stem in enumerate(analysis.stems):
        before, after = (table.morphology.allomorphs(row, cut) for cut in (analysis.affixes, affixes))
        recut = [after[cell] for cell, shape in before.items() if shape == stem]
        stems.append(_usual(recut) if recut and stem not in recut else stem)
    return Analysis(affixes, tuple(stems), analysis.rules)


def _usual(forms: Iterable[Form]) -> Form:
    counts = Counter(forms)
    return max(counts, key=counts.__getitem__, default=b"")


def _stem_shapes(table: Table, affixes: Affixes) -> list[list[Form]]:
    return [list(dict.fromkeys(table.morphology.allomorphs(row, affixes).values())) for row in range(len(table.rows))]


def _affix_shapes(table: Table, analysis: Analysis) -> list[list[Form]]:
    morphology = table.morphology
    by_cell = [morphology.affix_allomorphs(cell, analysis.affixes, analysis.stems) for cell in morphology.cells]
    return [*(prefixes for prefixes, _ in by_cell), *(suffixes for _, suffixes in by_cell)]


def _dealt(lists: Sequence[Sequence[Move]]) -> list[Move]:
    return [items[rank] for rank in range(max(map(len, lists))) for items in lists if rank < len(items)]


def _kinds(sounds: Sounds, forms: Sequence[Form], shapes: Sequence[Iterable[Form]]) -> list[Hashable]:
    """The kinds of difference between morphemes and their allomorphs, the commonest first."""
    counts: Counter[Hashable] = Counter()
    for form, others in zip(forms, shapes, strict=True):
        operations = (operation for other in others for operation in sounds.aligner.operations(form, other))
        counts.update(list(dict.fromkeys(kind for operation in operations for kind in _kinds_of(sounds, operation))))
    return [kind for kind, _ in counts.most_common()]


def _kinds_of(sounds: Sounds, operation: Operation) -> list[Hashable]:
    """From the general to the particular: devoicing, any change of b, and b to p."""
    old, new = operation.old, operation.new
    if operation.is_swap:
        return ["swap"]
    if not old or not new:
        return [("insert" if new else "delete", bool(sounds.is_vowel[(old or new)[0]])), (old, new)]
    if PLUS in (*old, *new):
        return []
    before, after = (sounds.inventory.features(sounds.text(form[0])) for form in (old, new))
    gained = tuple(sorted(after.items() - before.items()))
    return [(gained, bool(sounds.is_vowel[old[0]])), ("from", sounds.bare[old[0]]), (old, new)]


def _flipped(
    sounds: Sounds, forms: Sequence[Form], shapes: Sequence[Iterable[Form]], kinds: Collection[Hashable]
) -> tuple[Form, ...]:
    """Each morpheme, with whatever an allomorph has differently that is of these kinds. None vanishes."""
    flipped = []
    for form, others in zip(forms, shapes, strict=True):
        for other in others:
            for operation in reversed(sounds.aligner.operations(form, other)):
                if any(kind in kinds for kind in _kinds_of(sounds, operation)):
                    form = operation.applied(form) or form
        flipped.append(form)
    return tuple(flipped)
