"""The candidates that several rules of a `@best` block propose. A learned block makes one change in many contexts."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from wugsmith.engine.batch.arrays import Ints, any_of, mixed, offsets, owners, ranks
from wugsmith.engine.batch.edits import Edits
from wugsmith.engine.batch.words import Words
from wugsmith.engine.rules.application import Application, Claim


class Proposals(NamedTuple):
    """A row for each candidate."""

    words: Words
    source: Ints  # the row that it comes from
    proposer: Ints  # the first of the rules that propose it
    votes: Ints  # how many times it was proposed


def proposals(applications: Sequence[Application], words: Words) -> Proposals:
    """An edit that several rules would make alike is made once."""
    alike: dict[Hashable, dict[int, Claim]] = {}
    for number, application in enumerate(applications):
        if claim := application.proposed(words):
            sees_all = claim.view.seen is words  # or else its edits' positions are its own
            alike.setdefault(application.view.manner if sees_all else number, {})[number] = claim
    none = np.zeros(0, np.intp)
    parts = [_made_once(applications[min(claims)], claims) for claims in alike.values()]
    made, *columns = zip(Proposals(words.take(none), none, none, none), *parts, strict=True)
    return Proposals(Words.concatenate(made), *map(np.concatenate, columns))


def _made_once(first: Application, claims: dict[int, Claim]) -> Proposals:
    """`claims` are by their rules' numbers."""
    views, parts = zip(*claims.values(), strict=True)
    edits = Edits.concatenate(parts)
    _, kept, votes = np.unique(_prints(edits), return_index=True, return_counts=True)
    order = kept.argsort()
    kept, votes = kept.take(order), votes.take(order)
    proposer = np.array(list(claims)).take(owners(np.array([len(part.start) for part in parts])).take(kept))
    return Proposals(*first.candidates(Claim(views[0], edits.take(kept))), proposer, votes)


def _prints(edits: Edits) -> Ints:
    """A 64-bit hash of each edit."""
    codes = mixed(mixed(mixed(edits.codes.astype(np.uint64)) + ranks(edits.lengths).astype(np.uint64)))
    sums, starts = np.concatenate([np.zeros(1, np.uint64), codes.cumsum()]), offsets(edits.lengths)
    prints: Ints = sums.take(starts + edits.lengths) - sums.take(starts)
    for column in filter(any_of, (edits.start, edits.end, edits.lengths, edits.erase, edits.orphan, edits.dots)):
        prints = mixed(prints + column.astype(np.uint64))
    return prints
