"""The entries and cells that may give a form, found by taking at most one affix from each slot. None is confirmed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, groupby, pairwise, product
from typing import NamedTuple, TypeAlias

from wugsmith.engine.analysis.parsing.morph_index import MorphIndex
from wugsmith.engine.analysis.parsing.reflexes import morph, reflexes, skeleton
from wugsmith.engine.analysis.parsing.underlying_stems import Stem, underlying_stems
from wugsmith.engine.derivation import Engine, Word
from wugsmith.engine.grammar import Grammar, Placed, Scope
from wugsmith.engine.tags import cell_conditions, split_tags, stem_only_tags, tags

Tags: TypeAlias = frozenset[str]
_MOST_CELLS = 2000  # for one stem in one form; only affixes that may vanish make so many


class TooManyCells(Exception):
    """A form says too little of its affixes for the search to end."""


class Exponent(NamedTuple):
    """One way to fill a slot. A rule that is no affix, such as an ablaut, has tags and no segments."""

    tags: tuple[str, ...]
    segments: Word = ()
    is_prefix: bool = False


class _Slot(NamedTuple):
    suffixes: MorphIndex[Tags]
    prefixes: MorphIndex[Tags] | None


class SlotSearch:
    def __init__(self, engine: Engine) -> None:
        grammar = engine.grammar
        slots, stems = list(_slots(grammar)), underlying_stems(engine)
        exponents = list(chain(*slots))
        changes = reflexes(engine, set(chain(*(one.segments for one in exponents), *(one.segments for one in stems))))

        def index(own: Sequence[Exponent], is_prefix: bool) -> MorphIndex[Tags]:
            chosen = (one for one in own if one.is_prefix == is_prefix)
            return MorphIndex(((one.segments, frozenset(one.tags)) for one in chosen), changes)

        self._slots = [
            _Slot(index(own, False), index(own, True) if any(one.is_prefix for one in own) else None) for own in slots
        ]
        self._stems = MorphIndex(((stem.segments, stem) for stem in stems), changes)
        self._nothing = MorphIndex([((), None)], changes)
        self._has_prefixes = any(one.is_prefix for one in exponents)
        self._entries, self._of_stems = grammar.entries, stem_only_tags(grammar)
        in_order = [one.tags for one in exponents if one.segments] + list(map(split_tags, grammar.conditions))
        self._order = list(dict.fromkeys(chain(*in_order, *(one.tags for one in exponents))))
        self._named = {tags(cell): cell for cell in reversed(grammar.cells)}
        self._fillings, self._cell = cache(self._fillings_of), cache(self._cell_of)

    def entries(self, forms: Iterable[str]) -> set[tuple[int, str | None]]:
        """Each entry's number, with a cell, that may give one of the forms."""
        fillings: defaultdict[Stem, set[Tags]] = defaultdict(set)
        for text in set(map(skeleton, forms)):
            for start in self._starts(text):
                for stem, after in self._stems.opening(text[start:]):
                    fillings[stem] |= self._fillings(0, text[:start], after)
        return {
            (stem.entry, self._cell(filling.union(own)))
            for stem, found in fillings.items()
            for own in _asked(Scope(tags=stem.conditions), self._of_stems)
            for filling in found
        }

    def compounds(self, form: str, most_members: int) -> Iterator[tuple[tuple[int, ...], set[str | None]]]:
        """Two or more entries' numbers, with their cells. The fewest members come first. Each leaves some letter."""
        text = skeleton(form)

        @cache
        def members(start: int) -> dict[int, list[int]]:
            """The entries that may begin there, by where they end."""
            found: dict[int, set[int]] = {}
            for stem, after in self._stems.opening(text[start:]):
                found.setdefault(len(text) - len(after), set()).add(stem.entry)
            return {end: sorted(own) for end, own in sorted(found.items(), reverse=True) if end > start}

        @cache
        def cuts(before: str, start: int, count: int) -> list[tuple[int, ...]]:
            """Where so many members may begin and end, and leave only affixes."""
            if not count:
                return [(start,)] if self._fillings(0, before, text[start:]) else []
            return [(start, *later) for end in members(start) for later in cuts(before, end, count - 1)]

        for count, start in product(range(2, most_members + 1), self._starts(text)):
            for edges in cuts(text[:start], start, count):
                fillings = self._fillings(0, text[:start], text[edges[-1] :])
                for choice in product(*(members(first)[end] for first, end in pairwise(edges))):
                    yield choice, {self._cell(one.union(own)) for one in fillings for own in self._of_head(choice[-1])}

    def _of_head(self, entry: int) -> list[tuple[str, ...]]:
        """What each of an entry's stems asks of a cell."""
        scopes = [Scope(), *(Scope(tags=listed.tags) for listed in self._entries[entry].stems)]
        return [own for scope in scopes for own in _asked(scope, self._of_stems)]

    def cells(self, form: str) -> list[str | None]:
        """Those whose affixes would leave the form a stem, the ones with the fewest tags first."""
        text = skeleton(form)
        spans = ((start, end) for start in self._starts(text) for end in range(start + 1, len(text) + 1))
        fillings = {filling for start, end in spans for filling in self._fillings(0, text[:start], text[end:])}
        return [self._cell(filling) for filling in sorted(fillings, key=self.rank)]

    def rank(self, cell: Tags) -> tuple[int, list[int]]:
        return len(cell), [number for number, tag in enumerate(self._order) if tag in cell]

    def _starts(self, text: str) -> range:
        return range(len(text) + 1 if self._has_prefixes else 1)

    def _fillings_of(self, first: int, before: str, after: str) -> set[Tags]:
        """The tags by which the slots from the `first` on may put these skeletons before and after a word."""
        if first == len(self._slots):
            is_spent = all((None, "") in self._nothing.opening(text) for text in (before, after))
            return {frozenset()} if is_spent else set()
        suffixes, prefixes = self._slots[first]
        ways = [(frozenset[str](), before, after), *((own, before, rest) for own, rest in suffixes.opening(after))]
        if prefixes:
            for cut in range(len(before) + 1):
                ways += [(own, before[:cut], after) for own, rest in prefixes.opening(before[cut:]) if not rest]
        outer: defaultdict[Tags, set[Tags]] = defaultdict(set)
        for own, left, right in ways:
            outer[own] |= self._fillings(first + 1, left, right)
        found = {own | filling for own, fillings in outer.items() for filling in fillings}
        if len(found) > _MOST_CELLS:
            raise TooManyCells
        return found

    def _cell_of(self, filling: Tags) -> str | None:
        cell = ";".join(tag for tag in self._order if tag in filling)
        return self._named.get(tags(cell), cell) or None


def _slots(grammar: Grammar) -> Iterator[list[Exponent]]:
    """From the stem outwards. A disjunctive block is one slot, and so is any other rule that adds or asks anything."""
    of_stems = stem_only_tags(grammar)
    for _, block in groupby(grammar.schedule, key=lambda placed: placed.group):
        rules = list(block)
        for rivals in [rules] if rules[0].disjunctive else [[placed] for placed in rules]:
            if slot := [one for placed in rivals for one in _exponents(placed, of_stems) if one.tags or one.segments]:
                yield list(dict.fromkeys(slot))
    written = dict.fromkeys(tag for text in cell_conditions(grammar) for tag in split_tags(text))
    yield from ([Exponent((tag[1:],))] for tag in written if tag.startswith("!") and tag[1:] not in written)


def _exponents(placed: Placed, of_stems: Tags) -> Iterator[Exponent]:
    block, rule, _ = placed
    for outer, inner in product(_asked(block.scope, of_stems), _asked(rule.scope, of_stems)):
        yield Exponent(outer + inner, morph(rule), rule.affix == "prefix")


@cache
def _asked(scope: Scope, of_stems: Tags) -> list[tuple[str, ...]]:
    """The least that each alternative of a scope asks of a cell."""
    if scope.cells:
        return [tuple(split_tags(cell)) for cell in scope.cells]
    alternatives = map(split_tags, scope.tags or [""])
    return [tuple(tag for tag in own if not tag.startswith("!") and tag not in of_stems) for own in alternatives]
