"""Stems or affixes in a trie, to find those that a text may begin with once the rules have changed them."""

from collections.abc import Iterable
from functools import cache
from typing import Generic, TypeVar

from wugsmith.engine.analysis.parsing.reflexes import Reflexes
from wugsmith.engine.derivation import Word

T = TypeVar("T")
_ROOT = 0


class MorphIndex(Generic[T]):
    def __init__(self, morphs: Iterable[tuple[Word, T]], reflexes: Reflexes) -> None:
        self._children: list[dict[str, int]] = [{}]  # by node
        self._values: dict[int, list[T]] = {}
        for segments, value in morphs:
            self._values.setdefault(self._node(segments), []).append(value)
        self._inserted = reflexes.inserted
        self._sources: dict[str, list[tuple[str, str]]] = {}  # by first letter, each reflex with its segment
        for segment in set().union(*self._children):
            for reflex in reflexes.of[segment]:
                self._sources.setdefault(reflex[:1], []).append((reflex, segment))
        self.opening = cache(self._opening_of)

    def _node(self, segments: Word) -> int:
        node = _ROOT
        for segment in segments:
            node = self._children[node].setdefault(segment, len(self._children))
            if node == len(self._children):
                self._children.append({})
        return node

    def _opening_of(self, text: str) -> list[tuple[T, str]]:
        """The value of each morph that a skeleton may begin with, and the rest of that skeleton."""
        waiting, seen = [(_ROOT, text)], {(_ROOT, text)}
        found: list[tuple[T, str]] = []
        while waiting:
            node, rest = waiting.pop()
            found += ((value, rest) for value in self._values.get(node, ()))
            steps = self._steps(node, rest) - seen
            seen |= steps
            waiting += steps
        return found

    def _steps(self, node: int, rest: str) -> set[tuple[int, str]]:
        children = self._children[node]
        steps = {(node, rest[len(inserted) :]) for inserted in self._inserted if rest.startswith(inserted)}
        for first in {"", rest[:1]}:
            for reflex, segment in self._sources.get(first, ()):
                if segment in children and rest.startswith(reflex):
                    steps.add((children[segment], rest[len(reflex) :]))
        return steps
