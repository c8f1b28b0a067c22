"""Which members of a compound a rule may touch. Each segment has its member's marks and tags."""

from collections.abc import Callable
from functools import cache

import numpy as np

from wugsmith.engine.batch.alphabet import Alphabet, Member
from wugsmith.engine.batch.arrays import Ints, Mask, tabulate, where
from wugsmith.engine.batch.codes import SHIFT
from wugsmith.engine.batch.words import Words
from wugsmith.engine.grammar import Block, Rule, Scope
from wugsmith.engine.tags import serves, tags_of_stem


def allowed(alphabet: Alphabet, hosts: Ints, block: Block, rule: Rule) -> Mask:
    """Whether the rule may touch each of these codes. Outside a compound, that is settled for the word as a whole."""
    members = (morpheme and morpheme.member for morpheme in alphabet.morphemes)
    allows = cache(lambda member: member is None or _allows(member, block, rule))
    return np.array(list(map(allows, members))).take(alphabet.morpheme_numbers(hosts))


def _allows(member: Member, block: Block, rule: Rule) -> bool:
    if (rule.name, False) in member.marks or (rule.mark and (rule.mark, True) not in member.marks):
        return False
    scopes = [Scope(tags=scope.tags) for scope in (block.scope, rule.scope)]
    return member.cell is None or all(serves(scope, member.cell, stem_tags=member.tags) for scope in scopes)


def given(words: Words, rows: Mask, rule: Rule) -> Words:
    """What a rule gives, it gives to every member of the word."""
    marks, tags = {(name, True) for name in rule.given_marks}, tags_of_stem(rule.given_tags)
    return _changed(words, rows, lambda member: Member(member.marks | marks, member.tags | tags, member.cell))


def with_mark(words: Words, rule: Rule) -> Words:
    """As if every member had the mark that the rule asks for."""
    marks = {(rule.mark, True)} if rule.mark else set()
    return _changed(words, np.ones(len(words), bool), lambda member: member._replace(marks=member.marks | marks))


def without_exceptions(words: Words, rule: Rule) -> Words:
    """As if no member were an exception to the rule."""
    marks = {(rule.name, False)}
    return _changed(words, np.ones(len(words), bool), lambda member: member._replace(marks=member.marks - marks))


def _changed(words: Words, rows: Mask, change: Callable[[Member], Member]) -> Words:
    alphabet = words.alphabet

    def twin(symbol: int) -> int:
        morpheme = alphabet.morphemes[alphabet.morpheme_of[symbol]]
        if not morpheme or not morpheme.member:
            return symbol << SHIFT
        return alphabet.in_morpheme(symbol, alphabet.morpheme_number(morpheme._replace(member=change(morpheme.member))))

    at = words.gaps(where(rows))
    return words.rewritten(at, tabulate(twin, words.codes.take(at) >> SHIFT))
