"""Each row's output beside its attested form, at each stage that the table has a column for."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from wugsmith.engine.analysis.case_runs import words_in
from wugsmith.engine.derivation import Engine, Faults, Showing, Word
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.faults import located
from wugsmith.engine.grammar import Grammar, InventoryDeclaration
from wugsmith.engine.sounds.suprasegmentals import STAR
from wugsmith.engine.wording import VARIANT
from wugsmith.experiments.evaluation.cascade.pairing import WORD_EDGE, as_phrase, edit_distance
from wugsmith.learner.scoring.candidates import sound
from wugsmith.tables.requests import Request, one_line_words, word_column
from wugsmith.tables.table import Table

_LETTERS = Grammar((InventoryDeclaration("letters"),))


class Checkpoint(NamedTuple):
    """A point in the cascade at which forms are attested."""

    column: str
    stage: str | None  # None is the end
    passed: int  # the rules of the schedule that run before it


class Outcome(NamedTuple):
    """Of several outputs and several attested forms, the nearest two count."""

    text: str  # every output, as `apply` writes them
    output: Word  # empty if the row has a fault, or is a loan that has yet to enter
    attested: Word
    distance: int
    since: int | None  # the rules that it had passed when it was last right; None if it was wrong when last attested

    @property
    def right(self) -> bool:
        return self.distance == 0

    @property
    def newly_wrong(self) -> bool:
        return not self.right and self.since is not None


class Comparison(NamedTuple):
    outcomes: dict[Checkpoint, dict[int, Outcome]]  # by row, for those with an attested form
    faults: list[WugsmithError]


def stage_columns(grammar: Grammar, table: Table) -> list[str]:
    """The stages that have a column of their own. One that was picked as the stem or the form is that instead."""
    stem = table.roles.get("stem")
    return [stage for stage in grammar.stages if stage in table and table.index(stage) != stem]


def checkpoints(grammar: Grammar, table: Table) -> list[Checkpoint]:
    stages = stage_columns(grammar, table)
    found = [
        Checkpoint(stage, stage, sum(placed.group < grammar.stages[stage] for placed in grammar.schedule))
        for stage in stages
    ]
    if not stages or table.roles.get("form") not in (None, *map(table.index, stages)):
        found.append(Checkpoint("form", None, len(grammar.schedule)))
    return found


def compare(grammar: Grammar, table: Table, request: Request, slips: Faults) -> Comparison:
    """A row that can't be derived is wrong from its fault on. An attested form that can't be read is left out."""
    engine = Engine.of(grammar, Showing(stages=bool(grammar.stages)))
    derived = engine.apply(*request)
    failed = {row: table.locate(fault, row, word_column(table)) for row, fault in derived.faults.items()} | slips
    comparison = Comparison({}, [failed[row] for row in sorted(failed)])
    since: list[int | None] = [0] * len(table)
    for point in checkpoints(grammar, table):
        lines = derived.lines if point.stage is None else derived.columns[point.stage]
        lines = ["" if row in slips else line for row, line in enumerate(lines)]
        is_spelt = grammar.is_spelt(point.stage)
        outputs, _ = read_variants(engine, lines, is_spelt)
        attested, unread = read_variants(engine, one_line_words(table, point.column), is_spelt)
        unread = {row: table.locate(fault, row, point.column) for row, fault in unread.items()}
        unread |= table.doubts(point.column)
        comparison.faults.extend(unread.values())
        outcomes = comparison.outcomes[point] = {}
        for row, forms in enumerate(attested):
            if forms and row not in unread:
                outcomes[row] = _nearest(lines[row], outputs[row] or [()], forms, since[row])
                since[row] = point.passed if outcomes[row].right else None
    return comparison


def read_variants(engine: Engine, lines: Sequence[str], is_spelt: bool) -> tuple[list[list[Word]], Faults]:
    """Each line's forms, in segments or in small letters."""
    forms = [(row, words_in(engine, form)) for row, line in enumerate(lines) for form in line.split(VARIANT)]
    rows = [row for row, own in forms for _ in own]
    texts = [text.replace(STAR, "") for _, own in forms for text in own]
    reader = Engine.of(_LETTERS) if is_spelt else engine
    words = reader.read([text.lower() for text in texts] if is_spelt else texts)
    segments = iter(reader.segments(words))
    variants: list[list[Word]] = [[] for _ in lines]
    for row, own in forms:
        if form := as_phrase(islice(segments, len(own))):
            variants[row].append(form)
    return variants, {rows[at]: located(fault, texts[at], rows[at]) for at, fault in words.faults().items()}


def _sound(form: Word) -> str:
    """A phrase may be attested without the spaces between its words."""
    return sound(form).replace(WORD_EDGE, "")


def _nearest(text: str, outputs: Sequence[Word], forms: Sequence[Word], since: int | None) -> Outcome:
    pairs = (
        Outcome(text, output, output, 0, since)
        if _sound(output) == _sound(form)
        else Outcome(text, output, form, edit_distance(output, form), since)
        for output in outputs
        for form in forms
    )
    return min(pairs, key=lambda outcome: outcome.distance)
