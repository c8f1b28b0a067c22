"""Raw text in a draft rule to segments, classes and matrices, now that the inventory is known."""

import re
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from typing import Any

from wugsmith.dsl.marks import mark_values, shedding
from wugsmith.dsl.matrices import terms
from wugsmith.dsl.mistakes import mistake
from wugsmith.dsl.parser import Brackets, Marked, Run, postfixed
from wugsmith.dsl.quoting import unquoted
from wugsmith.dsl.runs import class_finder, feature_word, slipped_name
from wugsmith.engine import limits
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.patterns import (
    MINUS,
    PLUS,
    Capture,
    Class,
    Copy,
    Element,
    Matrix,
    Member,
    Pattern,
    Repeat,
    Segment,
    Set,
    Value,
    Variable,
    unspecified,
)
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.diacritics import PREFIXES, mark_of
from wugsmith.engine.sounds.features import BUNDLES, long_name
from wugsmith.engine.sounds.suprasegmentals import WORD_ACCENTS
from wugsmith.engine.sounds.symbols import column_of


class Resolver:
    def __init__(
        self, engine: Engine, classes: Iterable[str], is_attested: Callable[[str], bool] = lambda run: False
    ) -> None:
        """A run of letters that `is_attested`, as in the grammar's own words, is never taken for a slip."""
        self.is_attested = is_attested
        self.engine, self.inventory = engine, engine.inventory
        self.classes = dict.fromkeys(["C", "V", *classes])
        self.finder = class_finder(self.classes)
        self.literals: dict[str, Pattern | WugsmithError] = {}
        self._run, self._matrix = cache(self._run_elements), cache(self._matrix_of)

    def prefetch(self, runs: Iterable[str]) -> None:
        """Cut many literals into segments in one batch."""
        texts = [text for text in dict.fromkeys(runs) if text not in self.literals]
        words = self.engine.read(texts)
        faults = words.faults()
        for row, word in enumerate(self.engine.segments(words, as_typed=True)):
            self.literals[texts[row]] = faults.get(row) or tuple(map(Segment, word))

    def pattern(self, raw: tuple[Any, ...], change: bool = False, depth: int = 0) -> Pattern:
        pattern = tuple(element for one in raw for element in self._elements(one, change, depth))
        if any(isinstance(one, Set) and len(one.members) == 1 < len(one.members[0]) for one in pattern):
            raise WugsmithError(
                "a set's members need commas between them", hint="Write {p, t, k}. A sequence needs no braces."
            )
        return pattern

    def rewrite(self, target: tuple[Any, ...], change: tuple[Any, ...], is_affix: bool) -> tuple[Pattern, Pattern]:
        """A rule's target and its change. An affix may look like anything."""
        change = tuple(raw._replace(is_word=True) if is_affix and isinstance(raw, Run) else raw for raw in change)
        old, new = self.pattern(target), self.pattern(change, change=True)
        typed = {one for raw in change if isinstance(raw, Run | Marked) for one in self._elements(raw, True, 0)}
        return old, shedding(self.inventory, old, new, typed)

    def element(self, raw: Any) -> Element:
        element, *more = self.pattern((raw,))
        if more:
            raise WugsmithError("several segments stand where one element is due", hint="Write a set, as in {p, t, k}.")
        return element

    def _elements(self, raw: Any, change: bool, depth: int) -> Pattern:
        if depth > limits.NESTING:
            raise WugsmithError(f"brackets go over {limits.NESTING} deep", hint="Write several rules.")
        match raw:
            case Marked(inner, marks, before):
                *elements, last = self._elements(inner, change, depth + 1)
                if self._is_segment(marks.text[0]) or self.inventory.name == "letters":
                    literal = self._elements(marks, change, depth)
                    return (*literal, *elements, last) if before else (*elements, last, *literal)
                sides = (marks.text, "") if before else ("", marks.text)
                marked = _at(marks.column, self._marked, last, *sides)
                if isinstance(marked, Copy) and not change:
                    raise mistake("a copy matches whatever its marks", marks.column, "Put them on what it copies.")
                return (*elements, marked)
            case Run(text, column, quoted, postfixes, is_word):
                if not quoted and not is_word:
                    _at(column, self._check_not_a_slip, text)
                *elements, last = _at(column, self._run, text, quoted)
                for postfix in postfixes[: limits.NESTING + 1]:
                    last = postfixed(last, postfix)
                return (*elements, last)
            case Brackets(text, column, None):
                return (_at(column, self._matrix, text),)
            case Brackets(text, column, number) if number is not None:
                if not text.startswith("["):
                    return (Copy(number, Matrix(_at(column, self._marks, "", text, Class("V"))) if text else None),)
                matrix = _at(column, self._matrix, text)
                return (Copy(number, matrix),) if change else (Copy(number), matrix)
            case Set(members):
                return (Set(tuple(self.pattern(member, change, depth + 1) for member in members)),)
            case Repeat(inner, least, most):
                return (Repeat(self.pattern(inner, change, depth + 1), least, most),)
            case Capture(inner, number):
                return (Capture(self._elements(inner, change, depth + 1)[0], number),)
        return (raw,)

    def _run_elements(self, text: str, quoted: bool) -> Pattern:
        if quoted:
            return self._literal(text, quoted)
        if self.inventory.phonetic and (count := re.search(r"(?<=C)[⁰¹²³⁴-⁹]|(?<=[CV])\^", text)):
            raise mistake("a count starts with its least number", count.start() + 1, "Write C0, C₀² or C{0,2}.")
        self._check_not_a_class(text)
        if self.inventory.phonetic and "Ṽ" in text:
            text = text.replace("Ṽ", "V\u0303")
        text = re.sub("([ˈˌ])(C+)V", r"\2\1V", text)  # stress typed before the onset
        elements: list[Element] = []
        done = 0
        while found := self.finder.search(text, done):
            name, between = Class(found["name"]), text[done : found.start()]
            literal = self._without_prefixes(between, name)
            elements += _at(done + 1, self._literal, literal) if literal else ()
            before = found["stress"] + between[len(literal) :]
            after = self._trailing(found["marks"], name, text[found.end() :])
            if found["stress"] and name.name == "C" and not after and self.inventory.phonetic:
                raise mistake("stress belongs to a vowel", found.start() + 1, "Put the mark on it, as in C0 ˈV.")
            marks = _at(found.start() + 1, self._marks, before, after, name)
            elements.append(Matrix((Member(name), *marks)) if marks else name)
            done = found.end("name") + len(after)
        return (*elements, *(_at(done + 1, self._literal, text[done:]) if done < len(text) else ()))

    def _without_prefixes(self, text: str, name: Class) -> str:
        """What stands before a class, less the raised letters that are the class's own, as in `ⁿC`."""
        rest = text.rstrip("".join(PREFIXES)) if self.inventory.phonetic else text
        if rest == text or not rest:
            return rest
        return text[:-1] if chart.leads(text[-1], self._is_vowel(rest[-1]), name == Class("V")) else text

    def _trailing(self, marks: str, name: Class, rest: str) -> str:
        """What follows a class, less what is the next segment's, as in `Vⁿd`, or is a segment itself."""
        own = next((index for index, mark in enumerate(marks) if self._is_segment(mark)), len(marks))
        if own == len(marks) and marks and rest and chart.leads(marks[-1], name == Class("V"), self._is_vowel(rest[0])):
            return marks[:-1]
        return marks[:own]

    def _is_vowel(self, letter: str) -> bool:
        return letter == "V" or self.inventory.anatomy.is_vowel(self.inventory.key(letter)[:1])

    def _is_segment(self, mark: str) -> bool:
        """Whether what looks like a mark is a segment in this inventory."""
        return mark in self.inventory.spellings or (self.inventory.name == "letters" and mark.isalnum())

    def _check_not_a_slip(self, text: str) -> None:
        """`stop` could be read as four segments; but the class `stops`, or `[stop]`, is surely meant."""
        if name := slipped_name(text, self.classes):
            meant = name
        elif self.inventory.phonetic and text not in self.classes and (name := feature_word(text)):
            meant = f"[{name}]"
        else:
            return
        if not self.is_attested(text):
            hint = f"Did you mean {meant}?"
            if text.islower() or self.inventory.name == "letters" or (name or "") in text:
                hint += " For these segments, put spaces between them."
            raise mistake(f"unknown class {text}", 1, hint)

    def _check_not_a_class(self, text: str) -> None:
        """`Frnt` and `Velar` could be read as segments, with a V; but a class is surely meant."""
        name = re.search("[A-Z][a-z][A-Za-z]+", text)
        if not name or any(len(known) > 1 and known in text for known in self.classes):
            return
        near = get_close_matches(name[0], [known for known in self.classes if len(known) > 1], 1, 0.7)
        feature = {long_name(name[0]), long_name(name[0][:-1])} & {*BUNDLES, *self.inventory.names}
        segment = self.inventory.base_features(name[0][0]) is not None and self.inventory.name != "letters"
        if near or (feature and len(name[0]) > 3) or not (segment or name[0][0] in self.classes):
            hint = f"Declare it, as in `class {name[0]} = {{p, t, k}}`, or put quotes around literal segments."
            raise mistake(f"unknown class {name[0]}", name.start() + 1, f"Did you mean {near[0]}?" if near else hint)

    def _literal(self, text: str, quoted: bool = False) -> Pattern:
        if text not in self.literals:
            self.prefetch([text])
        found = self.literals[text]
        if isinstance(found, WugsmithError):
            capital = re.search(r"unknown symbol ([A-Z])", found.cause)
            hint = (
                f"Declare it: `class {capital[1]} = {{m, n}}`, or `segment {capital[1]} = n`."
                if capital
                else found.hint
            )
            raise mistake(found.cause, column_of(found, text), hint)
        first = found[0].text if found and isinstance(found[0], Segment) else " "
        if not quoted and self.inventory.is_sign(first) and (first in WORD_ACCENTS or chart.is_stray(first)):
            hint = f"Put it on a segment or a class, as in C{first} or {first}C. Quote it if it is a word accent."
            raise mistake(f"{first} has no segment", 1, hint)
        if not found or "+" in text:
            raise mistake(
                f"'{text}' is not a segment", 1, "Write a boundary without quotes; spaces need `inventory letters`."
            )
        return found

    def _marks(self, before: str, after: str, on: Element | None = None) -> tuple[Value, ...]:
        return tuple(
            self._checked(term, 1) for term in mark_values(self.inventory, before, after, on_vowel=on == Class("V"))
        )

    def _marked(self, element: Element, before: str, after: str) -> Element:
        """A set, a matrix or a copy with marks on it."""
        if isinstance(element, Capture):
            return Capture(self._marked(element.element, before, after), element.number)
        terms = self._marks(before, after)
        if isinstance(element, Copy):
            return Copy(element.number, Matrix((*(element.change.terms if element.change else ()), *terms)))
        if isinstance(element, Matrix):
            return Matrix((*element.terms, *terms))
        if not isinstance(element, Set) or not self.inventory.is_single(element):
            raise mistake("marks go on one segment", 1, "Put the mark on each member, as in {ˈa i, ˈe}.")
        return Matrix((Member(element), *terms))

    def _matrix_of(self, text: str) -> Matrix:
        found = (self._terms(term, column, quoted) for term, column, quoted in terms(text, 1))
        matrix = Matrix(tuple(term for some in found for term in some))
        named = [
            t.of.text for t in matrix.terms if isinstance(t, Member) and isinstance(t.of, Segment) and not t.negated
        ]
        if len(named) > 1:
            raise mistake("a matrix describes one segment", 1, f"For any of several, write {{{', '.join(named)}}}.")
        self._check_anterior(matrix)
        return matrix

    def _check_anterior(self, matrix: Matrix) -> None:
        """SPE's `[+anterior, -coronal]` and `[αanterior, βcoronal]` would pass over labials and velars in silence."""
        stated = {long_name(t.feature): t for t in matrix.terms if not isinstance(t, Member)}
        anterior, coronal = stated.get("anterior"), stated.get("coronal")
        if not (self.inventory.phonetic and anterior and coronal) or anterior[1:] == unspecified("")[1:]:
            return
        declared = any("anterior" in row and not row.get("coronal") for row in self.inventory.table.values())
        if coronal[1:] != (PLUS, PLUS) and not declared:
            hint = "Write [+labial], [+dorsal] or [αplace], or give others a value: `segment p b m [+anterior]`."
            raise mistake("only coronals have a value for anterior", 1, hint)

    def _terms(self, term: Value | Variable, column: int, quoted: bool) -> Iterator[Value | Variable | Member]:
        name = term.feature
        signed = isinstance(term, Value) and term.low == term.high and term.low in (PLUS, MINUS)
        if signed and isinstance(term, Value) and (quoted or name in self.classes or not self._is_feature(name)):
            if name.startswith("{") and not quoted:
                yield Member(_at(column + (not term.low), self._set, name), not term.low)
                return
            if name in self.classes and not quoted:
                yield Member(Class(name), not term.low)
                return
            if " " in name and not quoted:
                first, *rest = name.split()
                for word, value in ((first, term.low), *((word, PLUS) for word in rest)):
                    yield from self._terms(Value(word, value, value), column + name.index(word), False)
                return
            self.prefetch([name])
            literal = self.literals[name]
            if quoted or (isinstance(literal, tuple) and len(literal) == 1 and not mark_of(name)):
                one, *more = _at(column, self._literal, name, quoted)
                if more or not isinstance(one, Segment):
                    raise mistake(f"{name} is not one segment", column, "A matrix describes one segment.")
                yield Member(one, not term.low)
                return
        yield self._checked(term, column)

    def _set(self, text: str) -> Set:
        """A set within a matrix: of single segments and classes."""
        members = []
        for found in re.finditer(r"""(?:'(?:[^']|'')+'|"[^"]+"|[^\s,{}])+""", text):
            member = _at(found.start() + 1, self._run, unquoted(found[0]), found[0] != unquoted(found[0]))
            if len(member) > 1 or not self.inventory.is_single(member[0]):
                raise mistake(f"{found[0]} is not one segment", found.start() + 1, "A matrix describes one segment.")
            members.append(member)
        if not members or not text.endswith("}"):
            raise mistake("this set is empty or never closed", 1, "Write it as in [{e, o}, -stress].")
        return Set(tuple(members))

    def _is_feature(self, name: str) -> bool:
        return long_name(name) in self.inventory.names or long_name(name) in BUNDLES

    def _checked(self, term: Any, column: int) -> Any:
        try:
            if isinstance(term, Value):
                self.inventory.bundle(term.feature)
            else:
                group = self.inventory.group(term.feature)
                if term.opposite and (len(group) > 1 or group[0] in self.inventory.scalar):
                    raise WugsmithError(f"{term.feature} has no opposite", hint="Only a feature that is + or - has.")
        except WugsmithError as error:
            hint = did_you_mean(term.feature, self.classes, error.hint) if term.feature[0].isupper() else error.hint
            raise mistake(error.cause, column, hint) from None
        return term


def _at(column: int, function: Any, *arguments: Any) -> Any:
    """Call a function whose errors count columns from the start of a token at `column`."""
    try:
        return function(*arguments)
    except WugsmithError as error:
        raise mistake(error.cause, column + (error.place.column - 1 if error.place else 0), error.hint) from None
