"""What the engine shows each learned rule to derive. That gives a rule its count, or takes it out of the grammar."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints, Mask
from wugsmith.engine.grammar import Block, ClassDeclaration, Entry, Rule, Statement
from wugsmith.engine.patterns import Class, walk
from wugsmith.engine.record import Record
from wugsmith.engine.trace import Status
from wugsmith.engine.wording import counted
from wugsmith.learner.common.corpus import Pair
from wugsmith.learner.common.deriver import Deriver
from wugsmith.learner.common.lexemes import Lexeme
from wugsmith.learner.compact.given import Given
from wugsmith.learner.compact.lexicon import words_of
from wugsmith.learner.compact.naming import support, tells_fit
from wugsmith.learner.compact.rules import Rules

_NOT_LEARNED = -1  # in place of a number, for a rule of the user's


class Supported(NamedTuple):
    statements: list[Statement]
    entries: list[Entry]
    right: list[bool]  # for each word, whether it is derived


class _Events(NamedTuple):
    """A row for each learned rule, by its number among the statements, and each word that meets its description."""

    rule: Ints
    word: Ints
    applied: Mask  # or else the word lacks the rule's mark
    changed: Mask  # which a zero affix counts as doing

    def only(self, rows: Mask) -> "_Events":
        return _Events(self.rule[rows], self.word[rows], self.applied[rows], self.changed[rows])

    def words(self, rule: int) -> Ints:
        return np.unique(self.word[self.rule == rule])


def _joined(parts: Sequence[_Events]) -> _Events:
    return _Events._make(np.concatenate(column) for column in zip(*parts, strict=True))


def supported(learned: Rules, given: Given, entries: Sequence[Entry], lexemes: Sequence[Lexeme]) -> Supported:
    """The rules that help to derive some word, each with its count, and the entries without the marks of the rest."""
    right, events, idle = _without_idle_rules(learned, given, words_of(entries, lexemes))
    fitting = events.only(right[events.word])  # the other words will be listed, and then no rule sees them
    deriving = fitting.only(fitting.changed)
    lexeme_of = np.arange(len(lexemes)).repeat([len(lexeme.pairs) for lexeme in lexemes])
    statements: list[Statement] = []
    for number, line in enumerate(learned.statements):
        if not isinstance(line, Rule):
            statements.append(line)
        elif number not in idle:
            words = deriving.words(number)
            if law := learned.laws.get(number):
                undergoers = set(lexeme_of[words].tolist())
                comment = support(law, len(words), len(fitting.words(number)), undergoers, lexemes)
            else:
                comment = ("" if line.environments else "elsewhere: ") + counted(len(words), "word")
            statements.append(replace(line, comment=comment))
    lost = _mark_names(learned.statements) - _mark_names(statements)
    if lost:
        entries = [replace(entry, marks=tuple(m for m in entry.marks if m.name not in lost)) for entry in entries]
    return Supported(_without_leftovers(statements), list(entries), right.tolist())


def _without_idle_rules(
    learned: Rules, given: Given, words: Sequence[tuple[Entry, Pair]]
) -> tuple[Mask, _Events, set[int]]:
    """Which words come out right, and how, once the rules that derive none are switched off; and those rules' numbers.

    Harmony's rules all stay, since every archiphoneme must get a value, whatever a new stem ends in.
    """
    idle: set[int] = set()
    right, events = _run(learned, idle, given, words, np.arange(len(words)))
    while more := learned.laws.keys() - idle - set(events.rule[events.changed & right[events.word]].tolist()):
        idle |= more
        touched = np.unique(events.word[events.applied & np.isin(events.rule, list(more))])
        if len(touched):
            right[touched], again = _run(learned, idle, given, words, touched)
            events = _joined([events.only(~np.isin(events.word, touched)), again])
    return right, events, idle


def _run(
    learned: Rules, idle: set[int], given: Given, words: Sequence[tuple[Entry, Pair]], rows: Ints
) -> tuple[Mask, _Events]:
    """Whether each of these words comes out right, and the events of the learned rules among them."""
    numbers = {id(line): number for number, line in enumerate(learned.statements)}  # two rules may be equal
    deriver = Deriver(given.around([line for line in learned.statements if numbers[id(line)] not in idle]))
    schedule = deriver.engine.grammar.schedule
    number_at = np.array([numbers.get(id(turn.rule), _NOT_LEARNED) for turn in schedule], np.intp)
    is_affix = np.array([turn.rule.affix is not None for turn in schedule], bool)
    laws = {position: learned.laws.get(number) for position, number in enumerate(number_at.tolist())}
    explained = {position for position, law in laws.items() if law and tells_fit(law)}
    record, right = deriver.record([words[row] for row in rows.tolist()], explained)
    word_of = rows[record.readings.word]
    position, reading = record.events.position, record.events.reading
    changed = record.events.changed | is_affix[position]
    parts = [_Events(number_at[position], word_of[reading], np.ones(len(reading), bool), changed)]
    for at in explained:
        unmarked = word_of[_wanting_only_the_mark(record, at)]
        never = np.zeros(len(unmarked), bool)
        parts.append(_Events(np.full(len(unmarked), number_at[at]), unmarked, never, never))
    events = _joined(parts)
    return np.array(right, bool), events.only(events.rule != _NOT_LEARNED)


def _wanting_only_the_mark(record: Record, position: int) -> Ints:
    """The readings that a marked rule would apply to if they had its mark: no earlier alternative has taken them."""
    schedule, events = record.grammar.schedule, record.events
    block = schedule[position].block
    unmarked = record.having(position, Status.UNMARKED)
    if block.mode == "in-turn":
        return unmarked
    first = next(at for at, turn in enumerate(schedule) if turn.block is block)
    return np.setdiff1d(unmarked, events.reading[(first <= events.position) & (events.position < position)])


def _mark_names(statements: Sequence[Statement]) -> set[str]:
    return {name for line in statements if isinstance(line, Rule) for name in (line.name, line.mark) if name}


def _without_leftovers(statements: Sequence[Statement]) -> list[Statement]:
    """Without the blocks that have no rule left, and the classes that none names."""
    rules = [line for line in statements if isinstance(line, Rule)]
    patterns = [pattern for rule in rules for pattern in (*rule.patterns(), (rule.tier,) if rule.tier else ())]
    named = {element.name for pattern in patterns for element in walk(pattern) if isinstance(element, Class)}
    return [
        line
        for line, following in zip(statements, [*statements[1:], None], strict=False)
        if not (isinstance(line, Block) and not isinstance(following, Rule))
        if not (isinstance(line, ClassDeclaration) and line.name not in named)
    ]
