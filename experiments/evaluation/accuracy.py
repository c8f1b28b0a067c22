"""How many attested forms a grammar derives, or a learner's grammars do on words that they never saw."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from statistics import mean, stdev
from typing import Any, NamedTuple, get_type_hints

from wugsmith.engine.cells import check_cell, check_no_cell
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.experiments.corpus import read_corpus
from wugsmith.experiments.evaluation.folds import held_out, split
from wugsmith.experiments.evaluation.summary import Evaluation, counted, groups
from wugsmith.experiments.training import learner_options
from wugsmith.experiments.wugs.scoring import readable
from wugsmith.learner.common.corpus import Corpus, Progress
from wugsmith.learner.registry import find_learner
from wugsmith.learner.scoring.candidates import sound
from wugsmith.tables.files import FilePath
from wugsmith.tables.reader import Table
from wugsmith.tables.results import Results, Value


class Answer(NamedTuple):
    outputs: tuple[str, ...]
    right: bool
    fault: WugsmithError | None = None


def accuracy(grammars: Mapping[str, Grammar], table: Table, cell: str | None) -> Evaluation:
    lemmas = table.optional("lemma")
    cells = [own or cell for own in table.optional("cell")]
    for grammar in grammars.values():
        if cell:
            check_cell(grammar, cell)
        elif not any(cells):
            check_no_cell(grammar, table.words("stem"))
    answers = {name: _answers(grammar, table, lemmas, cells, range(len(table))) for name, grammar in grammars.items()}
    return _evaluation("grammar", table, answers, {}, list(table.notes))


def cross_validation(
    learners: Sequence[str],
    table: Table,
    count: int,
    seed: int,
    inventory: FilePath | None,
    options: Mapping[str, Any],
    progress: Progress,
) -> Evaluation:
    """Each learner takes those of `options` that it has, and all are tested on the same folds."""
    known = {name: get_type_hints(find_learner(name).options_class()) for name in learners}
    anyone = {option for names in known.values() for option in names}
    settings = {
        name: learner_options(name, {"seed": seed} | {k: v for k, v in options.items() if k in own or k not in anyone})
        for name, own in known.items()
    }
    given = [value for one in settings.values() for value in vars(one).values() if isinstance(value, Grammar)]
    notes: list[str] = []
    corpus = read_corpus(table, inventory, given=given, tell=notes.append)
    folds = split(corpus, count, seed)
    lemmas, cells = [pair.lemma for pair in corpus.pairs], [pair.cell for pair in corpus.pairs]
    answers: dict[str, list[Answer]] = {}
    details: dict[str, dict[str, Callable[[list[int]], Value]]] = {}
    finished = 0

    def learn(name: str, training: Corpus) -> Grammar:
        advance = lambda share: progress((finished + share) / (count * len(settings)))  # noqa: E731
        return find_learner(name).load()(training, settings[name], advance).grammar

    for name in settings:
        found: dict[int, Answer] = {}
        sizes = []
        for grammar, rows in held_out(corpus, folds, partial(learn, name)):
            found |= dict(zip(rows, _answers(grammar, table, lemmas, cells, rows), strict=True))
            sizes.append(len(grammar.rules))
            finished += 1
        answers[name] = [found[row] for row in range(len(table))]
        details[name] = {"sd": partial(_spread, answers[name], folds), "rules": partial(_size, sizes)}
    notes.append(f"Cross-validated in {count} folds, split by {'lemma' if 'lemma' in table else 'stem'}.")
    return _evaluation("learner", table, answers, details, notes)


def _answers(
    grammar: Grammar, table: Table, lemmas: Sequence[str | None], cells: Sequence[str | None], rows: Sequence[int]
) -> list[Answer]:
    """A row is right if its form is among the outputs."""
    engine = Engine.of(grammar)
    faults: dict[int, WugsmithError] = {}
    stems, forms = readable(engine, table, "stem", faults)[0], readable(engine, table, "form", faults)[1]
    derived = engine.apply([stems[row] for row in rows], [lemmas[row] for row in rows], [cells[row] for row in rows])
    for at, fault in derived.faults.items():
        faults.setdefault(rows[at], table.locate(fault, rows[at], "stem"))
    sounds = map(sound, engine.segments(engine.read([text for texts in derived.forms for text in texts])))
    return [
        Answer(texts, sound(forms[row]) in [next(sounds) for _ in texts] and row not in faults, faults.get(row))
        for row, texts in zip(rows, derived.forms, strict=True)
    ]


def _evaluation(
    kind: str,
    table: Table,
    answers: Mapping[str, Sequence[Answer]],
    details: Mapping[str, Mapping[str, Callable[[list[int]], Value]]],
    notes: list[str],
) -> Evaluation:
    summary: list[list[Value]] = []
    faults: dict[str, WugsmithError] = {}
    for name, given in answers.items():
        for group, rows in groups(table.optional("class")).items():
            right = sum(given[row].right for row in rows)
            more = [detail(rows) for detail in details.get(name, {}).values()]
            summary.append([name, group, len(rows), right, 100 * right / len(rows), *more])
        who = f"{name}: " * (len(answers) > 1)
        faults |= {str(answer.fault): answer.fault for answer in given if answer.fault}
        if failed := [table.lines[row] for row, answer in enumerate(given) if answer.fault]:
            notes.append(who + counted(failed, "could not be derived, and so went down as wrong"))
        if varied := [table.lines[row] for row, one in enumerate(given) if one.right and len(one.outputs) > 1]:
            notes.append(who + counted(varied, "had the right form among several outputs"))
    wrong = [(name, row, one) for name, given in answers.items() for row, one in enumerate(given) if not one.right]
    added: dict[str, Sequence[Value]] = {"output": [" ~ ".join(one.outputs) for _, _, one in wrong]}
    if len(answers) > 1:
        added[kind] = [name for name, _, _ in wrong]
    tables = {
        "summary": Results([kind, "class", "rows", "right", "accuracy", *next(iter(details.values()), ())], summary),
        "wrong": Table(table.header, [table.rows[row] for _, row, _ in wrong]).plus(**added),
    }
    return Evaluation.of(tables, notes, list(faults.values()))


def _spread(answers: Sequence[Answer], folds: Sequence[int], rows: list[int]) -> float | None:
    """The standard deviation of the accuracy over the folds."""
    by_fold: dict[int, list[bool]] = {}
    for row in rows:
        by_fold.setdefault(folds[row], []).append(answers[row].right)
    return stdev(100 * sum(right) / len(right) for right in by_fold.values()) if len(by_fold) > 1 else None


def _size(sizes: Sequence[int], rows: list[int]) -> int:
    return round(mean(sizes))
