"""The elements that a rule's target, change and contexts are made of."""

from collections.abc import Iterator
from enum import Enum
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple, TypeAlias, assert_never

from wugsmith.engine.frozen import interned

PLUS, MINUS = 1, 0
MOST_PATTERNS = 1 << 13  # for which a function remembers its answer


@interned
class Segment:
    """One segment, with any stress or tone that the rule asks for: `a`, `pʰ`, `ˈeɪ`, `á`."""

    text: str


@interned
class Class:
    """`C`, `V` or a declared class."""

    name: str


class Value(NamedTuple):
    """A feature whose value lies from `low` to `high`: `+nasal` is 1 to 1, and `-nasal` is 0 to 0."""

    feature: str
    low: int
    high: int


@cache
def unspecified(feature: str) -> Value:
    """`0back`: the empty range."""
    return Value(feature, 1, 0)


ANY_TONE = Value("tone", 1, 999_999_999)  # `+tone`, which isn't `tone=1`


class Variable(NamedTuple):
    """`αvoice`, `-αback`, `αplace`."""

    name: str
    feature: str
    opposite: bool = False


class Member(NamedTuple):
    """A class, set or segment inside a matrix: the `V` of `[V, +stress]`, or the `-Dental` of `[C, -Dental]`."""

    of: "Segment | Class | Set"
    negated: bool = False


@interned
class Matrix:
    """`[+nasal, -voice]`. With no terms it is any segment."""

    terms: tuple[Value | Variable | Member, ...] = ()


@interned
class Set:
    """`{p, t, k}`. A member may be a sequence, as in `{a i, a u}`; the empty one is `∅`."""

    members: tuple["Pattern", ...]


@interned
class Repeat:
    """`(C)` is 0 to 1 times, `C0` is 0 to None, and `C{1,2}` is 1 to 2."""

    pattern: "Pattern"
    least: int = 0
    most: int | None = None


@interned
class Capture:
    """`C=1`: what the element matches can be copied as `$1`."""

    element: "Element"
    number: int


@interned
class Copy:
    """`$1`, or in a change `$1[-stress]`."""

    number: int
    change: Matrix | None = None


@interned
class Syllable:
    """`σ`, or `[σ, +heavy, -stress]`. Any value but its weight is its nucleus's."""

    nucleus: Matrix = Matrix()
    heavy: bool | None = None


class Boundary(Enum):
    WORD = "#"
    MORPHEME = "+"
    SYLLABLE = "."
    FOOT_START = "$("
    FOOT_END = "$)"
    PHRASE = "##"

    __hash__ = object.__hash__  # Enum's own is written in Python, and learners hash contexts by the thousand


FOOT_EDGES = (Boundary.FOOT_START, Boundary.FOOT_END)


class Null(Enum):
    """`∅` holding a position in a longer sequence, as in `V n -> [+nasal] ∅`. Alone, `∅` is the empty pattern."""

    NULL = "∅"

    __hash__ = object.__hash__


Element: TypeAlias = Segment | Class | Matrix | Set | Repeat | Capture | Copy | Syllable | Boundary | Null
Pattern: TypeAlias = tuple[Element, ...]

ANY = Matrix()
STRETCH = Repeat((ANY,))  # written `...`


def segments(*texts: str) -> Pattern:
    return tuple(map(Segment, texts))


def one_of(*texts: str) -> Set:
    return Set(tuple((Segment(text),) for text in texts))


def walk(pattern: Pattern) -> Iterator[Element]:
    """Every element of a pattern, nested ones included."""
    return chain.from_iterable(map(_with_nested, pattern))


@lru_cache(MOST_PATTERNS)
def _with_nested(element: Element) -> Pattern:
    return (element, *walk(_nested(element)))


def _nested(element: Element) -> Pattern:
    match element:
        case Matrix():
            return tuple(term.of for term in element.terms if isinstance(term, Member))
        case Segment() | Class() | Boundary() | Null():
            return ()
        case Set(members):
            return tuple(chain.from_iterable(members))
        case Repeat(inner):
            return inner
        case Capture(inner):
            return (inner,)
        case Copy(_, change):
            return (change,) if change else ()
        case Syllable(nucleus):
            return (nucleus,) if nucleus.terms else ()
        case _:
            assert_never(element)


@lru_cache(MOST_PATTERNS)
def variables_in(element: Element) -> tuple[Variable, ...]:
    matrices = (part for part in walk((element,)) if isinstance(part, Matrix))
    return tuple(term for matrix in matrices for term in matrix.terms if isinstance(term, Variable))


def head(element: Element) -> Element:
    """The class, set or segment that a matrix names, as V in `[V, +long]`; any other element itself."""
    for term in element.terms if isinstance(element, Matrix) else ():
        if isinstance(term, Member) and not term.negated:
            return term.of
    return element


def with_head(element: Element, member: Element) -> Element:
    """The element, narrowed to one member of its head."""
    if not isinstance(element, Matrix):
        return member
    rest = tuple(term for term in element.terms if term != Member(head(element)))  # type: ignore[arg-type]
    return Matrix((Member(member if isinstance(member, Segment | Class) else Set(((member,),))), *rest))
