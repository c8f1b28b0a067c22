"""Why this underlying form and not the other: the forms that the opposite rule would get wrong.

If /ɡ/ becomes k in porok ~ poroɡa, the opposite rule turns /k/ into ɡ where the ɡ is heard. It is wrong if some k stays
in such a place. That is a place with the same kinds of neighbours, where the rule itself would have left a ɡ alone.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import Boundary, Capture
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.sides import Side, contexts, reaches_far
from wugsmith.learner.common.sound_changes import NOTHING, sound_changes
from wugsmith.learner.solve.writing.alternations import Alternation, Evidence, Site
from wugsmith.learner.solve.writing.histories import History, Slot, Step, text_of
from wugsmith.learner.solve.writing.spelling import Spell

_MOST_SITES = 3000  # with the right segment, that are looked at for each kind of change
_MOST_CHECKED = 200  # of the likeliest counterexamples, which the engine is asked about
_EDGE, _VOWEL, _CONSONANT = "the edge", "a vowel", "a consonant"
_BETWEEN_TWO = {(_VOWEL, _VOWEL): "between vowels", (_CONSONANT, _CONSONANT): "between consonants"}


class Counterexample(NamedTuple):
    alternation: Alternation
    site: Site  # where the changed segment is underlying, and stays


class _Surroundings(NamedTuple):
    neighbours: tuple[str, ...]  # on each side that the rule looks at
    shape: tuple[tuple[str, ...], ...]  # the kinds of segment on each of those sides, as far as the rule looks
    at_boundary: tuple[bool, bool]  # on the left, and on the right
    cell: str | None


class Opposite:
    """The case against the opposite of one rule."""

    def __init__(self, engine: Engine, position: int, evidence: Evidence, spell: Spell) -> None:
        rule = engine.grammar.schedule[position].rule
        self.engine, self.rule, self.evidence, self.spell = engine, rule, evidence, spell
        named = [side for side in Side if contexts(rule, side)]
        self.sides = named if named and rule.change else list(Side)  # an insertion would need a context on both
        self.is_far = {side: reaches_far(rule, side) for side in Side}
        self.undergoers = evidence.stems_changed_by(position)
        self.reach = {side: _reach(rule, side) for side in Side}

    def argument(self, alternations: Sequence[Alternation]) -> tuple[Alternation, str]:
        """The alternation that makes the best case, and the case."""
        first, twin = self._merger(alternations)
        counterexample = None if twin and not first.new else self._counterexample(alternations)
        if counterexample:
            return counterexample.alternation, self._refutation(counterexample)
        if twin:
            rule = "the opposite rule" if first.new else "insertion"
            choice = f"{first.old} ({first.pair}) and {twin.old} ({twin.pair})"
            return (
                first,
                f"Not {first.opposite.text(self.spell)} with {rule}, which would have to choose between {choice}.",
            )
        analysis = f"{self._analysis(first)} in {first.unchanged.history.form.text}"
        return first, f"No pair rules out {analysis}: only simplicity decides."

    # The search

    def _merger(self, alternations: Sequence[Alternation]) -> tuple[Alternation, Alternation | None]:
        """Two segments that contrast in like places and that the rule makes one; or else just the first alternation."""
        if not any(isinstance(element, Capture) for element in self.rule.target):  # a copy could restore either
            met: dict[object, Alternation] = {}
            for one in alternations:
                first = met.setdefault((one.new, self._surroundings(one.unchanged).shape), one)
                if first.old != one.old:
                    return first, one
        return alternations[0], None

    def _counterexample(self, alternations: Sequence[Alternation]) -> Counterexample | None:
        """The one most like its alternation."""
        ranked: list[tuple[tuple[int, ...], Counterexample]] = []
        for old, new in dict.fromkeys((one.old, one.new) for one in alternations):
            alike = [one for one in alternations if (one.old, one.new) == (old, new)]
            models = {self._surroundings(one.unchanged): one for one in alike[::-1]}
            sites = {self._surroundings(site): site for site in list(islice(self._sites(new, old), _MOST_SITES))[::-1]}
            for model, alternation in models.items():
                for found, site in sites.items():
                    if found.shape == model.shape and (new or any(found.at_boundary) == any(model.at_boundary)):
                        steps = len(alternation.changed.steps) + len(site.history.steps)
                        order = (*_unlikeness(model, found), steps, alternation.changed.form.row, site.history.form.row)
                        ranked.append((order, Counterexample(alternation, site)))
        likeliest = [one for _, one in sorted(ranked, key=lambda one: one[0])[:_MOST_CHECKED]]
        return next(self._contrasting(likeliest), None) if likeliest else None

    def _sites(self, segment: str, rival: str) -> Iterator[Site]:
        """Where the segment is underlying and stays; or, for nothing, the gaps in words whose stem never loses any."""
        for history in self.evidence.histories:
            slots = history.surface
            if segment != NOTHING:
                heard = (at for at, slot in enumerate(slots) if slot.segment == segment)
                kept = (at for at in heard if self.evidence.is_kept(slots[at], rival))
                yield from (Site(history, at, at + 1) for at in kept)
            elif history.form.row not in self.undergoers and all(map(_keeps_length, history.steps)):
                yield from (Site(history, gap, gap) for gap in range(len(slots) + 1))

    def _contrasting(self, candidates: Sequence[Counterexample]) -> Iterator[Counterexample]:
        """Those where the rule would leave the other segment alone, so that the two contrast there."""
        words = self.engine.read([self._with_old(candidate) for candidate in candidates])
        results, rows, _ = self.engine.rewrite(self.rule, words)
        inputs, faults = self.engine.segments(words), results.faults()
        for number, (row, result) in enumerate(zip(rows.tolist(), self.engine.segments(results), strict=True)):
            changed = {len(change.left) for change in sound_changes(inputs[row], result)}
            if number not in faults and candidates[row].site.start not in changed:
                yield candidates[row]

    def _with_old(self, candidate: Counterexample) -> str:
        """The form, with the alternation's underlying segment at the site."""
        old, (history, start, end) = candidate.alternation.old, candidate.site
        starts_morpheme, _ = self._surroundings(candidate.alternation.unchanged).at_boundary
        host = start if start < end or starts_morpheme else start - 1
        morpheme = history.surface[min(max(host, 0), len(history.surface) - 1)].morpheme
        middle = [Slot(old, morpheme, None)] if old else []
        return text_of(self.engine, (*history.surface[:start], *middle, *history.surface[end:]))

    def _surroundings(self, site: Site) -> _Surroundings:
        slots = site.history.surface
        seen = [self._outwards(site, side) for side in self.sides]
        neighbours = tuple(segments[0] for segments in seen)
        shape = tuple(tuple(map(self._kind, segments)) for segments in seen)
        left, right = (
            gap in (0, len(slots)) or slots[gap - 1].morpheme != slots[gap].morpheme for gap in (site.start, site.end)
        )
        return _Surroundings(neighbours, shape, (left, right), site.history.form.cell)

    def _outwards(self, site: Site, side: Side) -> Word:
        """The segments that the rule looks at; or the nearest vowel, if it looks past consonants."""
        word = site.history.form.word
        outwards = word[: site.start][::-1] if side is Side.LEFT else word[site.end :]
        if self.is_far[side]:
            return (next(filter(self.engine.inventory.is_vowel, outwards), NOTHING),)
        return (*outwards, NOTHING)[: self.reach[side]]

    def _kind(self, segment: str) -> str:
        if segment == NOTHING:
            return _EDGE
        return _VOWEL if self.engine.inventory.is_vowel(segment) else _CONSONANT

    # The wording

    def _refutation(self, counterexample: Counterexample) -> str:
        alternation, site = counterexample
        outcome = f"keeps its {alternation.new}" if alternation.new else f"has no {alternation.old} there"
        place = self._shared_place(alternation.unchanged, site)
        return f"Not {self._analysis(alternation)} {place}: {self._pair(alternation, site.history)} {outcome}."

    def _pair(self, alternation: Alternation, history: History) -> str:
        """The form, after the one of its paradigm that answers to the changed form."""
        if alternation.morpheme.kind != "stem":
            return history.form.text
        stem = next(morpheme for morpheme in history.morphemes if morpheme.kind == "stem")
        twins = [one.form.text for one in self.evidence.holding[stem] if one.form.cell == alternation.changed.form.cell]
        return " ~ ".join(dict.fromkeys([*twins, history.form.text]))

    def _analysis(self, alternation: Alternation) -> str:
        """`/porok/ with k -> ɡ`."""
        return f"{alternation.opposite.text(self.spell)} with {alternation.new or '∅'} -> {alternation.old or '∅'}"

    def _shared_place(self, one: Site, other: Site) -> str:
        """`before a`, or if their neighbours differ, `before a vowel`."""
        pairs = zip(self._surroundings(one).neighbours, self._surroundings(other).neighbours, strict=True)
        return self._place([own if own and own == others else self._kind(own) for own, others in pairs])

    def _place(self, neighbours: Sequence[str]) -> str:
        is_near = not any(self.is_far[side] for side in self.sides)
        if is_near and len(neighbours) == len(Side) and _EDGE not in neighbours:
            left, right = neighbours
            return _BETWEEN_TWO.get((left, right), f"between {left} and {right}")
        places = list(map(self._on_one_side, self.sides, neighbours))
        if _EDGE in neighbours and set(neighbours) != {_EDGE}:
            return " ".join(places if neighbours[0] == _EDGE else places[::-1])
        return " and ".join(places)

    def _on_one_side(self, side: Side, neighbour: str) -> str:
        preposition, end, syllable = ("after", "start", "first") if side is Side.LEFT else ("before", "end", "last")
        if not self.is_far[side]:
            return f"at the {end} of a word" if neighbour == _EDGE else f"{preposition} {neighbour}"
        if neighbour == _EDGE:
            return f"in the {syllable} syllable"
        return (
            f"{preposition} another syllable" if neighbour == _VOWEL else f"{preposition} a syllable with {neighbour}"
        )


def _keeps_length(step: Step) -> bool:
    return all(change.old and change.new for change in step.changes)


def _reach(rule: Rule, side: Side) -> int:
    """How many segments, or edges, a rule looks at on one side: at least its neighbour."""
    lengths = (sum(element is not Boundary.MORPHEME for element in pattern) for pattern in contexts(rule, side))
    return max([1, *lengths])


def _unlikeness(model: _Surroundings, found: _Surroundings) -> tuple[int, ...]:
    neighbours = sum(one != other for one, other in zip(model.neighbours, found.neighbours, strict=True))
    return int(model.at_boundary != found.at_boundary), neighbours, int(model.cell != found.cell)
