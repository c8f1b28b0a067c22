"""Whether the file needs its `phonemes` line."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import Capture, Copy, Element, Matrix, Segment, Value, Variable, head, walk
from wugsmith.engine.sounds.changes import changed, stated_values
from wugsmith.engine.sounds.features import Stated
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.learner.solve.writing.draft import Draft
from wugsmith.learner.solve.writing.forms import Form, derived
from wugsmith.learner.solve.writing.layout import laid_out


def without_idle_phonemes(draft: Draft, forms: Sequence[Form]) -> Draft:
    """The line stays if a form depends on it, or what some rule would make of some phoneme."""
    if not draft.phonemes:
        return draft
    bare = replace(draft, phonemes=())
    listing, open_ended = Inventory(laid_out(draft)), Inventory(laid_out(bare))
    for rule in draft.rules:
        for segment, stated in _feature_changes(listing, rule, draft.phonemes):
            result = _result(listing, segment, stated)
            if result and result != _result(open_ended, segment, stated):
                return draft
    return bare if derived(bare, forms) >= derived(draft, forms) else draft


def _result(inventory: Inventory, segment: str, stated: Stated) -> str | None:
    try:
        return changed(inventory, segment, stated)
    except WugsmithError:
        return None


def _feature_changes(inventory: Inventory, rule: Rule, phonemes: Sequence[str]) -> Iterator[tuple[str, Stated]]:
    """Each phoneme that the rule may change, with each set of values that it may ask for."""
    for place, element in enumerate(rule.change):
        matrix = element.change if isinstance(element, Copy) else element
        if isinstance(matrix, Matrix):
            terms = (term for term in matrix.terms if isinstance(term, Value | Variable))
            for values in product(*(_values(inventory, rule, term, phonemes) for term in terms)):
                stated = {name: value for some in values for name, value in some.items()}
                yield from ((segment, stated) for segment in _undergoers(inventory, rule, place, phonemes))


def _undergoers(inventory: Inventory, rule: Rule, place: int, phonemes: Sequence[str]) -> Sequence[str]:
    written = rule.change[place]
    if isinstance(start := head(written), Segment):
        return [start.text]
    if isinstance(written, Copy) or len(rule.target) != len(rule.change):
        return phonemes
    return _members(inventory, rule.target[place], phonemes)


def _values(inventory: Inventory, rule: Rule, term: Value | Variable, phonemes: Sequence[str]) -> list[Stated]:
    """A variable takes its values from the phonemes that can bind it."""
    if isinstance(term, Value):
        return [stated_values(inventory, term)]
    sides = (side for environment in rule.environments for side in environment)
    matrices = (element for pattern in (rule.target, *sides) for element in walk(pattern))
    binders = [one for one in matrices if isinstance(one, Matrix) and term._replace(opposite=False) in one.terms]
    triggers = (segment for binder in binders for segment in _members(inventory, binder, phonemes))
    settings = dict.fromkeys(inventory.setting(segment, term.feature) for segment in triggers)
    return [inventory.stated(term.feature, setting) for setting in settings]


def _members(inventory: Inventory, element: Element, phonemes: Sequence[str]) -> list[str]:
    inner = element.element if isinstance(element, Capture) else element
    return [segment for segment in phonemes if inventory.matches(inner, segment)]
