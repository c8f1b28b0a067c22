"""The columns of a table that a learner's rules may go by, and what the user is told of the others."""

from collections.abc import Sequence

from wugsmith.engine.tags import tags_in
from wugsmith.engine.wording import abridged
from wugsmith.experiments.notes import Tell
from wugsmith.learner.common.corpus import Pair
from wugsmith.learner.registry import LEARNERS, find_learner
from wugsmith.tables.pairs import used_columns
from wugsmith.tables.reader import is_bundled
from wugsmith.tables.table import Table
from wugsmith.tables.tag_columns import new_tags, tag_columns


def uses_tags(learner: str) -> bool:
    return find_learner(learner).uses_tags


def with_row_tags(pairs: Sequence[Pair], table: Table, tell: Tell) -> tuple[Pair, ...]:
    cell_tags = tags_in(filter(None, table.optional("cell")))
    found = new_tags(table, [(pair.lemma, pair.stem) for pair in pairs], cell_tags)
    if names := sorted({tag for own in found for tag in own}):
        tell(f"The stems' tags, from {_headings(table)}, are {abridged(names)}.")
    return tuple(pair._replace(tags=own) for pair, own in zip(pairs, found, strict=True))


def predictor_notes(table: Table, learners: Sequence[str]) -> list[str]:
    """No column is ignored in silence."""
    if is_bundled(table):
        return []
    notes = []
    unable = [learner for learner in learners if not uses_tags(learner)]
    if (unable or not learners) and (headings := _headings(table)):
        able = " or ".join(filter(uses_tags, LEARNERS))
        notes.append(f"Columns not used by {', '.join(unable) or 'this learner'}: {headings}. Only {able} takes tags.")
    has_classes = any(table.optional("class")) and table.index("class") not in table.tag_columns
    if has_classes and learners:
        notes.append(f"The column {table.header[table.index('class')]} only groups results, and is not learned from.")
    if table.takes_columns and (has_classes or table.unused(used_columns(table))) and any(map(uses_tags, learners)):
        notes.append("Rules can go by a column that novel stems will have too: give --columns tags=NAME.")
    return notes


def _headings(table: Table) -> str:
    return ", ".join(column.heading for column in tag_columns(table))
