"""A matrix's text to its terms. A name in it may be a feature, a class, a segment or a set."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from wugsmith.dsl.letter_runs import SIGMA_TWIN
from wugsmith.dsl.matrices import RawTerm, terms
from wugsmith.dsl.mistakes import at_column, mistake
from wugsmith.dsl.quoting import unquoted
from wugsmith.dsl.run_resolver import RunResolver
from wugsmith.dsl.vocabulary import Vocabulary
from wugsmith.engine.patterns import (
    MINUS,
    PLUS,
    Class,
    Matrix,
    Member,
    Segment,
    Set,
    Syllable,
    Value,
    Variable,
    unspecified,
)
from wugsmith.engine.sounds.diacritics import mark_of
from wugsmith.engine.sounds.features import long_name

_SET_MEMBER = re.compile(r"""(?:'(?:[^']|'')+'|"[^"]+"|[^\s,{}])+""")
_WEIGHTS = {"heavy": True, "light": False}
_ONE_SEGMENT = "A matrix describes one segment."


class MatrixResolver:
    def __init__(self, vocabulary: Vocabulary, runs: RunResolver) -> None:
        self.vocabulary, self.inventory, self._runs = vocabulary, vocabulary.inventory, runs
        self.matrix, self.element = cache(self._matrix), cache(self._element)

    def _element(self, text: str) -> Matrix | Syllable:
        """A matrix that names σ is a syllable. Its `heavy` is the weight, unless segments have such a feature."""
        if self.vocabulary.syllable not in text and SIGMA_TWIN not in text:
            return self.matrix(text)
        signs = [Value(sign, PLUS, PLUS) for sign in (self.vocabulary.syllable, SIGMA_TWIN)]
        raws = list(terms(text, 1))
        values = [raw for raw in raws if raw.quoted or raw.term not in signs]
        if len(values) == len(raws):
            return self.matrix(text)
        weights = [raw for raw in values if self._is_weight(raw.term.feature)]
        nucleus = self._of_terms([raw for raw in values if raw not in weights])
        return Syllable(nucleus, _is_heavy(weights) if weights else None)

    def _is_weight(self, name: str) -> bool:
        return name in _WEIGHTS and not self.vocabulary.is_feature(name)

    def _matrix(self, text: str) -> Matrix:
        return self._of_terms(terms(text, 1))

    def _of_terms(self, raws: Iterable[RawTerm]) -> Matrix:
        matrix = Matrix(tuple(term for raw in raws for term in self._terms(raw)))
        members = [term.of for term in matrix.terms if isinstance(term, Member) and not term.negated]
        segments = [member.text for member in members if isinstance(member, Segment)]
        if len(segments) > 1:
            raise mistake("a matrix describes one segment", 1, f"For any of several, write {{{', '.join(segments)}}}.")
        self._check_anterior(matrix)
        return matrix

    def _terms(self, raw: RawTerm) -> Iterator[Value | Variable | Member]:
        term, column, quoted = raw
        if isinstance(term, Variable) or not (term.low == term.high and term.low in (PLUS, MINUS)):
            yield self.vocabulary.checked(term, column)
            return
        name, negated = term.feature, term.low == MINUS
        if quoted:
            yield Member(self._segment(name, column, quoted), negated)
        elif name in self.vocabulary.classes:
            yield Member(Class(name), negated)
        elif self.vocabulary.is_feature(name):
            yield self.vocabulary.checked(term, column)
        elif name in _WEIGHTS:
            hint = f"For a syllable's weight, write [σ, +heavy]. For a feature of your own, add `feature {name}`."
            raise mistake(f"unknown feature {name}", column, hint)
        elif name.startswith("{"):
            yield Member(at_column(column + 1 if negated else column, self._set, name), negated)
        elif " " in name:  # as in [voiced velar stop], where a sign is the first word's alone
            for index, word in enumerate(name.split()):
                value = term.low if index == 0 else PLUS
                yield from self._terms(RawTerm(Value(word, value, value), column + name.index(word), quoted=False))
        elif self.vocabulary.reads_as_one_segment(name) and not mark_of(name):
            yield Member(self._segment(name, column, quoted), negated)
        else:
            yield self.vocabulary.checked(term, column)

    def _segment(self, text: str, column: int, quoted: bool) -> Segment:
        segment, *more = at_column(column, self.vocabulary.literal, text, quoted)
        if more:
            raise mistake(f"{text} is not one segment", column, _ONE_SEGMENT)
        return segment

    def _set(self, text: str) -> Set:
        """A set within a matrix: of single segments and classes."""
        members = []
        for found in _SET_MEMBER.finditer(text):
            typed, column = found[0], found.start() + 1
            member = at_column(column, self._runs.elements, unquoted(typed), typed != unquoted(typed))
            if len(member) > 1 or not self.inventory.is_single(member[0]):
                raise mistake(f"{typed} is not one segment", column, _ONE_SEGMENT)
            members.append(member)
        if not members or not text.endswith("}"):
            raise mistake("this set is empty or never closed", 1, "Write it as in [{e, o}, -stress].")
        return Set(tuple(members))

    def _check_anterior(self, matrix: Matrix) -> None:
        """SPE's `[+anterior, -coronal]` and `[αanterior, βcoronal]` would pass over labials and velars in silence."""
        if not self.inventory.phonetic:
            return
        stated = {long_name(term.feature): term for term in matrix.terms if not isinstance(term, Member)}
        anterior, coronal = stated.get("anterior"), stated.get("coronal")
        if anterior is None or coronal is None:
            return
        if anterior == unspecified(anterior.feature) or coronal == Value(coronal.feature, PLUS, PLUS):
            return
        if not any("anterior" in row and not row.get("coronal") for row in self.inventory.table.values()):
            hint = "Write [+labial], [+dorsal] or [αplace], or give others a value: `segment p b m [+anterior]`."
            raise mistake("only coronals have a value for anterior", 1, hint)


def _is_heavy(weights: list[RawTerm]) -> bool:
    term, column, _ = weights[-1]
    if len(weights) > 1 or not isinstance(term, Value) or (term.low, term.high) not in ((PLUS, PLUS), (MINUS, MINUS)):
        raise mistake("a syllable is either +heavy or -heavy", column, "Write [σ, +heavy] or [σ, -heavy].")
    return _WEIGHTS[term.feature] == (term.low == PLUS)
