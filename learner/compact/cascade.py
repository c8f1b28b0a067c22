"""From analyses to ordered rules, block by block, each learned on the words as the blocks above leave them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from wugsmith.engine.batch.arrays import marked
from wugsmith.learner.common.corpus import EDGE, Progress
from wugsmith.learner.compact.affixes import Affixes, by_cell
from wugsmith.learner.compact.alphabet import PLUS
from wugsmith.learner.compact.analysis import WAYS, Analysis
from wugsmith.learner.compact.classes import Classes
from wugsmith.learner.compact.contexts import Search
from wugsmith.learner.compact.edits import Change, Edit, Stage
from wugsmith.learner.compact.induction import Inducer
from wugsmith.learner.compact.laws import Law, Layer
from wugsmith.learner.compact.rows import Rows
from wugsmith.learner.compact.tape import Tape

RARE = 20  # a change that no more stems have shows which cells go together in irregular paradigms


class CascadeLearner:
    def __init__(self, words: Sequence[Analysis], rows: Rows, classes: Classes, progress: Progress) -> None:
        self.words, self.rows, self.classes, self.progress = words, rows, classes, progress
        self.layers: list[Layer] = []
        self.outer: list[Layer] = []  # the affixes that tags alone call for

    def learn(self) -> list[Layer]:
        words = self.words
        self._expect_scopes()
        bare = [word.stem[: word.doubling.start] if word.doubling else word.stem for word in words]
        self._stage(Tape(self.classes, bare, [[w.doubling] if w.doubling else [] for w in words]), Stage.REDUPLICATION)
        suffixes = self._affixes([word.stem for word in words], 1)
        inner = [word.stem + PLUS.join(suffix.split(PLUS)[:2]) for word, suffix in zip(words, suffixes, strict=True)]
        end_sign = PLUS if any(suffixes) else EDGE
        prefixes = self._affixes(inner, -1, end_sign)
        self.layers += self.outer
        underlying = [_underlying(*parts) for parts in zip(words, prefixes, suffixes, strict=True)]
        texts, edits = zip(*underlying, strict=True)
        tape = Tape(self.classes, texts, edits, "" if any(suffix.count(PLUS) > 1 for suffix in suffixes) else end_sign)
        for stage in range(Stage.AFFIX_CHANGES, Stage.PARTICLES):
            self._stage(tape, Stage(stage))
        if any(word.particle for word in words):
            forms, moves = [word.form for word in words], [[word.particle] if word.particle else [] for word in words]
            self._stage(Tape(self.classes, forms, moves), Stage.PARTICLES)
        return [layer for layer in self.layers if layer.laws]

    def _stage(self, tape: Tape, stage: Stage) -> None:
        """Rare changes come first, so that the common ones can be stated as what happens elsewhere."""
        search, total, done = Search(tape, self.rows), len(tape.changes(stage)), 0
        for exclusive, changes in _slots(tape, stage):
            tape.begin_block(exclusive)
            laws: list[Law] = []
            # Only the order of magnitude counts, so that a few more words don't reorder the file.
            order = {one: (len(tape.needing[one]).bit_length(), -len(one.old), one) for one in changes}
            for change in sorted(changes, key=order.__getitem__) if exclusive else changes:
                done += 1
                self.progress((stage + done / total) / len(Stage))
                for law in Inducer(search, change).laws():
                    self._keep(law, laws)
            self.layers.append(Layer(stage, exclusive, laws))

    def _keep(self, law: Law, laws: list[Law]) -> None:
        if law.words == 1 == law.reach.cells.sum():
            return  # the word is listed instead
        if law.marked and len(self.rows.paradigm.names) == 1:
            self.rows.novelty[list(law.bearers)] = 0  # what else a marked stem does is no sign of what plain ones do
        if not (laws and laws[-1].absorb(law)):
            laws.append(law)

    def _affixes(self, texts: list[str], way: int, end_sign: str = EDGE) -> list[str]:
        """Learn the blocks of suffixes or of prefixes. Gives each word's affixes and boundaries, read outwards."""
        endings = [word.endings[way] for word in self.words]
        if not any(ending.affix for ending in endings):
            return [""] * len(endings)
        affixes = Affixes(endings, self.rows, way)
        self.rows.affix_cells |= affixes.attested()
        self._stage(Tape(self.classes, texts, affixes.edits(texts), end_sign), affixes.stage)
        self.layers[-1] = self.layers[-1]._replace(laws=by_cell([*self.layers[-1].laws, *affixes.default_laws()]))
        self.outer.append(Layer(affixes.stage, False, affixes.outer_laws()))
        return affixes.attached()

    def _expect_scopes(self) -> None:
        """Tell the paradigm in which cells stems have their rare changes."""
        size = len(self.rows.paradigm.names)
        cells: dict[int, set[int]] = defaultdict(set)
        having: dict[Change, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        for word in self.words:
            cells[word.lexeme].add(word.cell)
            for change in word.changes():
                having[change][word.lexeme].add(word.cell)
        rare = [
            (hits, cells[lexeme])
            for lexemes in having.values()
            for lexeme, hits in lexemes.items()
            if len(lexemes) <= RARE and len(cells[lexeme]) > 1
        ]
        if rare := rare[:: 1 + len(rare) // 2000]:
            hits, seen = (np.array([marked(size, np.array(list(one[n]))) for one in rare]) for n in (0, 1))
            self.rows.paradigm.expect(hits, seen)


def _slots(tape: Tape, stage: Stage) -> list[tuple[bool, list[Change]]]:
    """A stage's changes in blocks. Those that happen in one part of the word, and never together, are alternatives."""
    changes = sorted(tape.changes(stage), key=lambda change: (-len(tape.needing[change]), change))
    if stage in (Stage.PHONOLOGY, Stage.DISHARMONY, Stage.AFFIX_CHANGES):
        return [(False, sorted(changes, key=lambda one: len(one.old) == len(one.new)))]  # these may bleed the others
    slots: list[tuple[bool, list[Change], set[int]]] = []
    repeated = []
    two_ended = 30 * sum(edit.early for own in tape.pending for edit in own) > len(tape.pending)
    for change in changes:
        rows = tape.needing[change]
        edits = [(row, edit) for row in rows for edit in tape.pending[row] if edit.change == change]
        early = bool(change.left) or (
            two_ended and not change.right and 2 * sum(edit.early for _, edit in edits) > len(edits)
        )
        if len(edits) > len(rows):
            repeated.append(change)
            continue
        slot = next((one for one in slots if one[0] == early and rows.isdisjoint(one[2])), None)
        if slot is None:
            slots.append(slot := (early, [], set()))
        slot[1].append(change)
        slot[2].update(rows)
    return [(False, repeated), *((True, own) for _, own, _ in slots or [(False, [], set())])]


def _underlying(word: Analysis, prefix: str, suffix: str) -> tuple[str, list[Edit]]:
    """The word with its affixes, and all its edits placed in it."""
    text = prefix[::-1] + word.stem + suffix
    edits = []
    for edit in word.edits:
        left, right = (
            EDGE if edge and not affix else edge for edge, affix in zip(edit.change[-2:], (prefix, suffix), strict=True)
        )
        edits.append(edit._replace(change=edit.change._replace(left=left, right=right)).shifted(len(prefix)))
    for way, affix in zip(WAYS, (suffix, prefix), strict=True):
        places = [at + len(text) - len(affix) for at, code in enumerate(affix + EDGE) if code != PLUS]
        own = [edit.shifted(places[edit.start] - edit.start) for edit in word.endings[way].affix_edits]
        edits = edits + own if way > 0 else [edit.mirrored(len(text)) for edit in reversed(own)] + edits
    return text, edits
