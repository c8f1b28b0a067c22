"""Trying each rule or mark only until some word shows it at work, so that a sound grammar needs few derivations."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from wugsmith.engine.analysis.cases import Case, Paradigm, entry_words, tested_cases
from wugsmith.engine.analysis.lint.findings import Finding
from wugsmith.engine.derivation import BATCH, Engine
from wugsmith.engine.grammar import Grammar

Question = TypeVar("Question", bound=Hashable)


class Corpus:
    """The words that a grammar is tried on. `most` limits the derivations."""

    def __init__(self, grammar: Grammar, words: Sequence[Case], most: int | None) -> None:
        self.grammar, self.engine, self.paradigm, self.most = grammar, Engine.of(grammar), Paradigm(grammar), most
        self.given = [*words, *tested_cases(grammar)]
        self.words = [*self.given, *entry_words(grammar.entries)]


class Suspicion(NamedTuple):
    finding: Finding
    exhausted: bool  # every case that could have refuted it was tried


def settle(
    questions: dict[Question, Iterator[Case]],
    answered: Callable[[dict[Question, list[Case]]], Iterable[Question]],
    most: int | None,
) -> dict[Question, bool]:
    """Try each question's cases, a share of a batch at a time. Gives those left open, and whether all were tried."""
    exhausted: dict[Question, bool] = {}
    spent = 0
    while questions and (most is None or spent < most):
        share = max(BATCH // len(questions), 1)
        drawn = {question: list(islice(cases, share)) for question, cases in questions.items()}
        spent += sum(map(len, drawn.values()))
        done = set(answered(drawn) if any(drawn.values()) else ())
        exhausted |= {question: True for question in drawn if question not in done and len(drawn[question]) < share}
        done.update(exhausted)
        questions = {question: cases for question, cases in questions.items() if question not in done}
    with_cases_left = {cases for cases in set(questions.values()) if next(cases, None)}  # questions may share cases
    return exhausted | {question: cases not in with_cases_left for question, cases in questions.items()}
