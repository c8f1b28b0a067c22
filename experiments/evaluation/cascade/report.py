"""The tables of `eval` for a cascade."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple
from unicodedata import normalize

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.wording import counted
from wugsmith.experiments.evaluation.accuracy import check_cells, lead_row, resampling_units
from wugsmith.experiments.evaluation.cascade.contexts import Context
from wugsmith.experiments.evaluation.cascade.errors import MOST_EXPLAINED, Group, error_groups
from wugsmith.experiments.evaluation.cascade.lineages import Lineages
from wugsmith.experiments.evaluation.cascade.outcomes import Comparison, checkpoints, compare, stage_columns
from wugsmith.experiments.evaluation.cascade.pairing import Pairing
from wugsmith.experiments.evaluation.summary import PAIRED, Evaluation, groups
from wugsmith.experiments.notes import once
from wugsmith.tables.columns import Columns
from wugsmith.tables.pairs import read_pairs, used_columns
from wugsmith.tables.requests import Names, Request, table_request, word_column
from wugsmith.tables.results import Results, Value
from wugsmith.tables.stem_tags import Tagging, chosen_tags
from wugsmith.tables.table import Table
from wugsmith.tables.tag_columns import row_tags

_SUMMARY = ["grammar", "stage", "class", "rows", "right", "accuracy", "distance", "newly_wrong"]
_GROUP = ["stage", "output", "attested"]
_ERRORS = [*_GROUP, "wrong", "right", "context", "wrong_in", "right_in", "after", "before", "example"]
_SUSPECTS = [*_GROUP, "rule", "line", "did", "wrong", "right"]
_WRONG = ["line", "stem", "stage", "output", "attested", "distance"]
_NULL = "∅"


class _Run(NamedTuple):
    grammar: Grammar
    comparison: Comparison
    groups: dict[str, list[Group]]  # by column


def by_stage(
    grammars: Mapping[str, Grammar], table: Table, columns: Columns, cell: str | None, tags: Names, seed: int
) -> Evaluation:
    table, notes = _attested(list(grammars.values()), table, columns)
    check_cells(grammars, table, cell)
    tell = once(notes.append)
    runs = {}
    for name, grammar in grammars.items():
        request, slips = table_request(Engine.of(grammar), table, cell, new_lemmas=True)
        own_tags, bad_tags = row_tags(grammar, table, Tagging(chosen_tags(grammar, tags), tell))
        request = request.tagged(own_tags)
        comparison = compare(grammar, table, request, slips | bad_tags)
        runs[name] = _Run(grammar, comparison, _groups(grammar, request, comparison))
        for note in _notes(runs[name], table):
            tell(note)
    tables = {
        "summary": Results(_SUMMARY, [[name, *row] for name, run in runs.items() for row in _figures(run, table)])
    }
    if len(runs) > 1:
        tables["paired"] = Results(PAIRED, list(_leads(runs, table, seed)))
    for title, header, rows in (
        ("errors", _ERRORS, _errors),
        ("suspects", _SUSPECTS, _suspects),
        ("wrong", _WRONG, _wrong),
    ):
        tables[title] = _side_by_side(header, {name: list(rows(run, table)) for name, run in runs.items()})
    faults = {str(fault): fault for run in runs.values() for fault in run.comparison.faults}
    return Evaluation.of(tables, notes, list(faults.values()))


def _attested(grammars: Sequence[Grammar], table: Table, columns: Columns) -> tuple[Table, list[str]]:
    """The table, and the notes on how it was read. With no column for a stage, it is any table of pairs."""
    staged = {table.index(stage) for grammar in grammars for stage in stage_columns(grammar, table)}
    if not staged:
        if "form" not in table and any(grammar.stages for grammar in grammars):  # or they would be read as cells
            stages = ", ".join(dict.fromkeys(stage for grammar in grammars for stage in grammar.stages))
            hint = f"Head each column of attested forms with its stage ({stages}), or with `form` for the end."
            raise WugsmithError("the table has no column for a stage, and no form column", table.heading(), hint)
        pairs = read_pairs(table, columns)
        return pairs, list(pairs.notes)
    if not table.rows:
        raise WugsmithError(f"{table.source} has no words", hint="Give a row to each stem and its attested forms.")
    table.index(word_column(table))
    table.check_words("stem", "lemma")
    return table, [*table.notes, *table.unused_note(staged | used_columns(table))]


def _groups(grammar: Grammar, request: Request, comparison: Comparison) -> dict[str, list[Group]]:
    faulty = {
        point: outcomes
        for point, outcomes in comparison.outcomes.items()
        if any(outcome.newly_wrong and outcome.output for outcome in outcomes.values())
    }
    if not faulty:
        return {}
    engine = Engine.of(grammar)
    pairing = Pairing(engine.inventory)
    lineages = Lineages(engine, request, pairing)
    return {point.column: error_groups(engine, lineages, pairing, faulty[point], point.passed) for point in faulty}


def _notes(run: _Run, table: Table) -> Iterator[str]:
    checked = {point.stage for point in checkpoints(run.grammar, table)}
    if unchecked := [stage for stage in run.grammar.stages if stage not in checked]:
        yield f"Stages with no column of attested forms: {', '.join(unchecked)}."
    for index, heading in enumerate(table.header):
        is_unused = heading not in run.grammar.stages and index not in used_columns(table)
        if is_unused and (hint := did_you_mean(heading, unchecked)):
            yield f"{table.source}: the grammar has no stage {heading}. {hint}"
    for column, found in run.groups.items():
        if len(found) > MOST_EXPLAINED:
            yield f"{column}: of {counted(len(found), 'error')}, the commonest {MOST_EXPLAINED} were traced."


def _side_by_side(header: list[str], rows: Mapping[str, list[list[Value]]]) -> Results:
    if len(rows) == 1:
        (lines,) = rows.values()
    else:
        header, lines = ["grammar", *header], [[name, *row] for name, own in rows.items() for row in own]
    return Results(header, lines, labels=header.index("rule") if "rule" in header else None)


def _figures(run: _Run, table: Table) -> Iterator[list[Value]]:
    classes = groups(table.optional("class"))
    for point, by_row in run.comparison.outcomes.items():
        for name, rows in classes.items():
            outcomes = [by_row[row] for row in rows if row in by_row]
            right = sum(outcome.right for outcome in outcomes)
            accuracy = 100 * right / len(outcomes) if outcomes else None
            distance = fmean(outcome.distance for outcome in outcomes) if outcomes else None
            newly_wrong = sum(outcome.newly_wrong for outcome in outcomes)
            yield [point.column, name, len(outcomes), right, accuracy, distance, newly_wrong]


def _leads(runs: Mapping[str, _Run], table: Table, seed: int) -> Iterator[list[Value]]:
    units = resampling_units(table)
    by_column = {
        name: {point.column: outcomes for point, outcomes in run.comparison.outcomes.items()}
        for name, run in runs.items()
    }
    for first, second in combinations(runs, 2):
        for column, ones in by_column[first].items():
            others = by_column[second].get(column, {})
            if rows := [row for row in ones if row in others]:
                rights = {first: [ones[row].right for row in rows], second: [others[row].right for row in rows]}
                yield lead_row(rights, column, [units[row] for row in rows], seed)


def _errors(run: _Run, table: Table) -> Iterator[list[Value]]:
    stems = table.words(word_column(table))
    for column, found in run.groups.items():
        for group in found:
            context = _context_cells(run.grammar, group.context)
            yield [*_group_cells(column, group), len(group.wrong), group.right, *context, stems[group.wrong[0].row]]


def _context_cells(grammar: Grammar, context: Context | None) -> list[Value]:
    if context is None:
        return [None] * len(Context._fields)
    after, before = _rule_name(grammar, context.first - 1), _rule_name(grammar, context.last)
    return [context.text, context.wrong, context.right, after, before]


def _suspects(run: _Run, _: Table) -> Iterator[list[Value]]:
    for column, found in run.groups.items():
        for group in found:
            for position, did, wrong, right in group.suspects:
                place = run.grammar.schedule[position].rule.place
                line = place.line if place else None
                yield [*_group_cells(column, group), _rule_name(run.grammar, position), line, did, wrong, right]


def _wrong(run: _Run, table: Table) -> Iterator[list[Value]]:
    stems = table.words(word_column(table))
    for point, outcomes in run.comparison.outcomes.items():
        attested = table.words(point.column)
        for row, outcome in outcomes.items():
            if not outcome.right:
                yield [table.lines[row], stems[row], point.column, outcome.text, attested[row], outcome.distance]


def _group_cells(column: str, group: Group) -> list[Value]:
    return [column, *(normalize("NFC", sound) or _NULL for sound in (group.output, group.attested))]


def _rule_name(grammar: Grammar, position: int) -> str | None:
    """None before the first rule and after the last."""
    if position not in range(len(grammar.schedule)):
        return None
    rule = grammar.schedule[position].rule
    return rule.name or (f"line {rule.place.line}" if rule.place else f"rule {position + 1}")
