"""From pairs to analyses: for each word, its prefix, its suffix and the edits that make the rest."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from os.path import commonprefix
from typing import TypeAlias

from wugsmith.learner.common.corpus import EDGE
from wugsmith.learner.compact.alignment import Aligner
from wugsmith.learner.compact.allomorphy import collapse
from wugsmith.learner.compact.alphabet import COPY, Alphabet
from wugsmith.learner.compact.edits import Change, Edit, Ending, Stage
from wugsmith.learner.compact.harmony import Harmony, abstract, blurring, find_harmony
from wugsmith.learner.compact.restating import restate
from wugsmith.learner.compact.rows import SHORTEST_HEAD
from wugsmith.learner.compact.segmentation import LONGEST_COPY, segment

Part: TypeAlias = Change | tuple[int, str]  # a change, or an affix and its end of the word
WELL_FILLED = 20  # words in a cell, where an affix that only one of them has is no affix
WAYS = (1, -1)  # the suffix's end of the word, and the prefix's, which is read backwards


@dataclass
class Analysis:
    lexeme: int
    cell: int
    stem: str
    form: str
    doubling: Edit | None = None  # the whole stem is copied first; `stem` is then the double
    particle: Edit | None = None  # the start of the word moves to its end last; `form` is then the word before that
    endings: dict[int, Ending] = field(default_factory=dict)
    edits: list[Edit] = field(default_factory=list)  # of the stem, from left to right

    def changes(self) -> list[Change]:
        edits = [
            self.doubling,
            *self.edits,
            *(e for end in self.endings.values() for e in end.affix_edits),
            self.particle,
        ]
        return [edit.change for edit in edits if edit]

    def parts(self) -> set[Part]:
        """Its changes and its affixes."""
        return {*self.changes(), *((way, ending.affix) for way, ending in self.endings.items() if ending.affix)}


def analyse(words: Sequence[Analysis], alphabet: Alphabet, affixed: set[int]) -> tuple[list[Analysis], list[Harmony]]:
    """The words that have an analysis, and the language's harmony. The `affixed` cells have their affixes already."""
    _find_reduplication(words)
    letters = alphabet.vowels | alphabet.consonants
    for word in words:
        _find_particle(word, letters)
    aligner = Aligner(alphabet, (word.stem for word in words))
    aligned = [(word, one) for word in words if (one := aligner.align(word.stem, word.form))]
    words, cells, harmony = [word for word, _ in aligned], [word.cell for word, _ in aligned], []
    for way in WAYS if words else ():
        alignments = [one if way > 0 else one.mirrored() for _, one in aligned]
        systems = find_harmony(alignments, cells, alphabet, way)
        endings = segment(alignments, cells, alphabet, blurring(systems), affixed)
        abstract(endings, cells, systems)
        collapse(endings, cells, alphabet)
        harmony += [system for system in systems if system.uses]
        for code in (code for system in systems if not system.uses for code in system.tables):
            alphabet.drop(code)
        for word, ending in zip(words, endings, strict=True):
            word.endings[way] = ending
    for word in words:
        start = [edit.mirrored(len(word.stem)) for edit in reversed(word.endings[-1].stem_edits)]
        word.edits = list({edit[:4]: edit for edit in start + word.endings[1].stem_edits}.values())
    words = [word for word in words if all(a.end <= b.start for a, b in zip(word.edits, word.edits[1:], strict=False))]
    restate([word.stem for word in words], [word.edits for word in words], alphabet)
    _prefer_infixes(words)
    return words, harmony


def _prefer_infixes(words: Sequence[Analysis]) -> None:
    """What is added before the stem may be a commoner infix: *mumok* has the *um* of *sumulat*, and so has *umalis*."""
    infixes = Counter((word.cell, edit.change) for word in words for edit in word.edits)
    prefixes = Counter((word.cell, word.endings[-1].affix) for word in words)
    for word in words:
        stem, ending, edits = word.stem, word.endings[-1], word.edits
        added, rival = ending.affix[::-1], prefixes[word.cell, ending.affix]
        if not added and edits and edits[0].change.new == COPY and not edits[0].start:
            added, rival, edits = stem[: edits[0].end], infixes[word.cell, edits[0].change], edits[1:]
        room = min(edits[0].start if edits else len(stem), LONGEST_COPY)
        for at in range(room) if len(added) > 1 and not ending.affix_edits else ():
            infix = Change(Stage.STEM_CHANGES, "", (added + stem)[at : at + len(added)])
            if stem[:at] + infix.new + stem[at:] == added + stem and infixes[word.cell, infix] > rival:
                word.edits, ending.affix = [Edit(at, at, infix.new, infix, early=True), *edits], ""
                break


def _find_reduplication(words: Sequence[Analysis]) -> None:
    """Stems that are said twice, perhaps with a link between. Only long ones show that the whole stem is copied."""
    doubled = []
    for word in words:
        stem, after = word.stem, word.form.partition(word.stem)[2] if word.stem else ""
        doubled += [(word, link) for link in ("", after[:1]) if after and after.startswith(link + stem)][:1]
    sizes, counts = (Counter(word.cell for word in some) for some in (words, (word for word, _ in doubled)))
    long = Counter(word.cell for word, _ in doubled if len(word.stem) > LONGEST_COPY)
    for word, link in doubled:
        if long[word.cell] > 1 or counts[word.cell] > 0.8 * sizes[word.cell]:
            end = len(word.stem)
            word.doubling = Edit(end, end, link + word.stem, Change(Stage.REDUPLICATION, "", link, right=EDGE))
            word.stem += link + word.stem


def _find_particle(word: Analysis, letters: set[str]) -> None:
    """The start of the stem may end the form as a word of its own: *aufmachen*, *macht auf*."""
    stem, form = word.stem, word.form
    for at in (at for at in range(2, len(form) - 2) if form[at] not in letters):
        space, particle = form[at], form[at + 1 :]
        moved = particle + space * stem.startswith(particle + space)
        if stem.startswith(moved + form[0]) and not form.startswith(moved):
            word.particle = Edit(0, len(moved), "", Change(Stage.PARTICLES, moved, space, left=EDGE))
            word.form = moved + form[:at]
            return


def without_oddities(words: list[Analysis], lone: bool) -> list[Analysis]:
    """Without the words that are best listed, since they need affixes or changes that no others do.

    With a `lone` cell one is enough, and a root's one compound is no other word. In a paradigm it takes three,
    since what one word does may still tell us about its stem's other cells.
    """
    while True:
        users: dict[Part, list[str]] = defaultdict(list)
        for word in words:
            for part in word.parts():
                users[part].append(word.stem)
        odd = {part for part, stems in users.items() if len(stems) == 1 or (lone and _one_root(part, stems))}
        sizes = Counter(word.cell for word in words)
        kept = [word for word in words if not _is_odd(word.parts() & odd, sizes[word.cell], lone)]
        if len(kept) in (0, len(words)):
            return words
        words = kept


def _is_odd(own: set[Part], cellmates: int, lone: bool) -> bool:
    strange_affix = cellmates >= WELL_FILLED and any(not isinstance(part, Change) for part in own)
    return cellmates > 1 and (strange_affix or len(own) >= (1 if lone else 3))


def _one_root(part: Part, stems: list[str]) -> bool:
    """Whether these are just a root and its compound, or a few compounds of a root that is replaced whole."""
    shared = len(commonprefix([stem[::-1] for stem in stems]))
    if len(stems) == 2 and (shared == min(map(len, stems)) or shared >= SHORTEST_HEAD):
        return True
    return isinstance(part, Change) and len(stems) <= 5 and 1 < shared <= min(len(part.old), len(part.new))
