"""Which of a grammar's rules could match a few words, found for all of them at once, and with none compiled.

Trying a rule costs tens of microseconds however small the batch, and in a long cascade most rules match nothing. So
each is reduced to an outline, which matches whatever the rule does and perhaps more. Every slot of every outline is one
bit of a number, and a few operations on that take them all past a segment. This is the Shift-And method.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import chain, zip_longest
from operator import or_
from typing import NamedTuple, assert_never

from wugsmith.engine.batch import styles
from wugsmith.engine.batch.alphabet import Alphabet
from wugsmith.engine.batch.codes import ROW_EDGE, SHIFT
from wugsmith.engine.batch.words import Words
from wugsmith.engine.grammar import Environment, Placed
from wugsmith.engine.patterns import (
    ANY,
    Boundary,
    Capture,
    Class,
    Copy,
    Element,
    Matrix,
    Null,
    Pattern,
    Repeat,
    Segment,
    Set,
    Syllable,
)
from wugsmith.engine.rules.application import rewrites
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.orthography import is_letter

_MOST_CODES = 150  # in a larger batch, a scan after each change costs more than it saves
_EVERY_BIT = -1


class _Slot(NamedTuple):
    """A segment that matches any of the elements, or with `#` the edge of a row."""

    elements: tuple[Element, ...]
    optional: bool = False
    repeats: bool = False


_EDGE = _Slot((Boundary.WORD,))
_ANYTHING = _Slot((ANY,), optional=True, repeats=True)


class Sieve:
    def __init__(self, alphabet: Alphabet, schedule: Sequence[Placed]) -> None:
        self._alphabet, self._size = alphabet, 0
        self._firsts = self._optional = self._repeating = 0  # sets of slots, as are all the numbers here
        # The slots that have each element, under its key if it is a literal.
        self._slots: dict[str | None, Counter[Element]] = defaultdict(Counter)
        self._lasts = [self._added(placed) for placed in schedule]
        self._admitting = cache(self._new_admitting)

    @staticmethod
    def suits(words: Words) -> bool:
        return len(words.codes) <= _MOST_CODES

    def hopeful(self, positions: Iterable[int], current: Callable[[], Words]) -> Iterator[int]:
        """Those whose rule could match the `current` words, as they are when its turn comes."""
        words = current()
        reached = self._reached(words)
        for position in positions:
            if reached & self._lasts[position]:
                yield position
                before, words = words, current()
                if words.style is not before.style or words.codes.tobytes() != before.codes.tobytes():
                    reached = self._reached(words)

    def _reached(self, words: Words) -> int:
        """The slots up to which an outline matches somewhere."""
        if not self.suits(words) or words.styled(styles.SYLLABLE_TONE):  # there rules see tones that aren't written
            return _EVERY_BIT
        reached, state = self._firsts, self._past_optional(self._firsts)
        for admitting in map(self._admitting, (words.codes >> SHIFT).tolist()):
            if admitting is None:
                return _EVERY_BIT
            state = self._past_optional((state << 1 | state & self._repeating) & admitting | self._firsts)
            reached |= state
        return reached

    def _past_optional(self, state: int) -> int:
        """With each optional slot that follows one of these. A sum's carry runs along a row of them."""
        entered = state << 1 & self._optional
        return state | entered | (entered + self._optional ^ self._optional) & self._optional

    def _new_admitting(self, symbol: int) -> int | None:
        """The slots that a symbol fits. None for all but a sound or an edge: a rule may look past a sign, say."""
        inventory, segment = self._alphabet.inventory, self._alphabet.segments[symbol]
        if symbol == ROW_EDGE >> SHIFT:
            return self._slots[None][Boundary.WORD]
        if segment is None or inventory.is_sign(segment) or is_letter(segment):
            return None
        candidates = chain(self._slots[None].items(), self._slots[inventory.identity(segment).key].items())
        return reduce(or_, (slots for element, slots in candidates if inventory.matches(element, segment)), 0)

    def _added(self, placed: Placed) -> int:
        """The last slot of each of the rule's outlines. Before its slots, each has a bit that is always on."""
        inventory, lasts = self._alphabet.inventory, 0
        for outline in _outlines(inventory, placed):
            bit = 1 << self._size
            self._firsts |= bit
            for slot in outline:
                bit <<= 1
                for element in slot.elements:
                    key = inventory.identity(element.text).key if isinstance(element, Segment) else None
                    self._slots[key][element] |= bit
                self._optional |= bit if slot.optional else 0
                self._repeating |= bit if slot.repeats else 0
            lasts, self._size = lasts | bit, bit.bit_length()
        return lasts


def _outlines(inventory: Inventory, placed: Placed) -> Iterator[list[_Slot]]:
    """The rule matches only where one of them does. One with no slots matches anywhere."""
    block, rule, _ = placed
    if rule.step or rule.tier or block.domain == "phrase":
        yield []
        return
    for target, _, environments in rewrites(rule):
        for left, right in environments or [Environment()]:
            before = [_EDGE] if left[:1] == (Boundary.WORD,) else []
            after = [_EDGE] if right[-1:] == (Boundary.WORD,) else []
            yield [*before, *_slots(inventory, left + target + right), *after]


def _slots(inventory: Inventory, pattern: Pattern) -> list[_Slot]:
    return [slot for element in pattern for slot in _slots_for(inventory, element)]


def _slots_for(inventory: Inventory, element: Element) -> list[_Slot]:
    match element:
        case Segment() | Matrix():
            return [_Slot((element,))]
        case Class(name):
            return _slots_for(inventory, inventory.classes[name])
        case Set(members):
            return _either([_slots(inventory, member) for member in members])
        case Repeat(pattern, least, most):
            body = _slots(inventory, pattern)
            elements = tuple(one for slot in body for one in slot.elements)
            is_one = most == least + 1 and len(body) == 1 and not body[0].repeats
            return body * least + ([] if most == least else [_Slot(elements, optional=True, repeats=not is_one)])
        case Capture(inner):
            return _slots_for(inventory, inner)
        case Copy() | Syllable():
            return [_ANYTHING]
        case Boundary() | Null():
            return []
        case _:
            assert_never(element)


def _either(members: list[list[_Slot]]) -> list[_Slot]:
    """The first slot takes whatever any member's first does, and so on."""
    return [
        _Slot(
            elements=tuple(element for slot in column for element in slot.elements),
            optional=any(slot.optional for slot in column),
            repeats=any(slot.repeats for slot in column),
        )
        for column in zip_longest(*members, fillvalue=_Slot((), optional=True))
    ]
