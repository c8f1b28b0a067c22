"""Grammars learned from word pairs, and the islands of reliability in them."""

from collections.abc import Sequence
from typing import Any

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.notes import Tell, to_stderr, unheard
from wugsmith.files import GrammarLike, load
from wugsmith.learner.albright_hayes.options import check_level
from wugsmith.learner.common.corpus import Progress
from wugsmith.learner.registry import DEFAULT_LEARNER
from wugsmith.tables.columns import Columns
from wugsmith.tables.files import FilePath
from wugsmith.tables.requests import listed
from wugsmith.tables.results import Results


def learn(
    table: Any,
    learner: str = DEFAULT_LEARNER,
    *,
    inventory: FilePath | None = None,
    columns: Columns = None,
    encoding: str | None = None,
    illicit: FilePath | Sequence[str] | None = None,
    progress: Progress | None = None,
    tell: Tell = to_stderr,
    **options: Any,
) -> Grammar:
    """Learn a grammar from a table of stems and forms: a path, "english-verbs", a data frame or a list of pairs.

    `options` are the learner's own, such as `seed` and `epochs`. `progress` is told the share of the work that is
    done, and `tell` each note on the data and the result. The same data and options give the same grammar.
    `illicit` is a file or a list of the sequences that the language forbids, for the learners that find phonology so.
    """
    from wugsmith.experiments.provenance import Source
    from wugsmith.experiments.training import train

    return train(Source(table, inventory, columns, encoding, illicit), learner, options, progress or unheard, tell)


def islands(
    grammar: GrammarLike,
    *,
    change: str | None = None,
    stem: str | None = None,
    top: int | None = None,
    data: Any = None,
    rules: Sequence[str] = (),
    confidence: float = 0.75,
    columns: Columns = None,
    encoding: str | None = None,
    tell: Tell = to_stderr,
) -> Results:
    """The rules of a `@best` block whose confidence is above their change's context-free rate, best first.

    `change` keeps one change, `stem` the rules that match it, and `top` each change's best few. The counts are the
    file's own. With `data`, a table of pairs, they are taken afresh, with a lower limit at the level `confidence`;
    and then `rules` may name rules of your own to count instead, islands or not.
    """
    from wugsmith.experiments.islands import Recount, find_islands

    grammar = load(grammar)
    check_level("confidence", confidence)
    if rules and data is None:
        raise WugsmithError("there are no pairs to count these rules on", hint="Name a table with --data.")
    recount = None if data is None else Recount(data, confidence, columns, encoding, tell)
    return find_islands(grammar, listed(rules), recount, change, stem, top)
