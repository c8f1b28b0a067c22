"""A table of surface forms to a problem that the solver can take."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias
from unicodedata import normalize

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.faults import located
from wugsmith.engine.grammar import Grammar, InventoryDeclaration, SegmentDeclaration
from wugsmith.experiments.corpus import chosen_declarations, hint_for_a_table
from wugsmith.experiments.notes import Tell
from wugsmith.experiments.provenance import Source
from wugsmith.experiments.solving.kinship import check_related
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.solve.problem import Paradigm, Problem
from wugsmith.tables.paradigms.forms import Form
from wugsmith.tables.paradigms.reader import Paradigms, TypedParadigm, read_paradigms

Compared: TypeAlias = str | Sequence[str | Sequence[str]]
_UMLAUTS = frozenset("äöü")


def read_problem(source: Source, header: bool | None, given: Grammar | None, tell: Tell) -> Problem:
    """Under the inventory that is named, else that of the `given` grammar, else the IPA."""
    cells = given.cells if given else []
    table = read_paradigms(source.table, source.columns, source.encoding, header=header, cells=cells)
    for note in table.notes:
        tell(note)
    if cells:
        table = _in_cells(table, cells, tell)
    forms = [form for row in table.rows for form in row.forms if form]
    declarations = chosen_declarations(source.inventory, [given] if given else [], source.encoding)
    declarations = declarations or (InventoryDeclaration("ipa"),)
    declarations += Engine(Grammar(declarations)).declarations([form.text for form in forms])
    engine = Engine(Grammar(declarations))
    words = _split(engine, forms)
    if engine.inventory.name == "ipa" and _has_umlauts(words, given):
        tell("The IPA reads ä, ö and ü as centralised a, o and u. If you mean front vowels, write æ, ø and y.")
    paradigms = tuple(
        Paradigm(
            lemma,
            tuple(words[form.text] if form else None for form in row.forms),
            tuple(form.text if form else "" for form in row.forms),
            "" if row.gloss == lemma else row.gloss,
            row.place,
        )
        for lemma, row in zip(_lemmas(table.rows, tell), table.rows, strict=True)
    )
    listed = {entry.lemma for entry in given.entries} if given else set()
    for paradigm in paradigms:
        if paradigm.lemma not in listed:
            check_related(engine.inventory, paradigm)
    return Problem(table.cells, paradigms, declarations, given)


def _has_umlauts(texts: Iterable[str], given: Grammar | None) -> bool:
    """Other than those that the user has defined."""
    lines = given.every(SegmentDeclaration) if given else []
    defined = {symbol for line in lines if line.like or line.features for symbol in line.symbols}
    return not (_UMLAUTS - defined).isdisjoint(normalize("NFC", " ".join(texts)))


def _in_cells(table: Paradigms, cells: Sequence[str], tell: Tell) -> Paradigms:
    """With all the cells of the user's grammar, in its order, and after them any others that the table has."""
    new = [cell for cell in table.cells if cell not in cells]
    absent = [cell for cell in cells if cell not in table.cells]
    if new and len(absent) == len(cells):
        hint = f"Name the columns as the grammar does. Its cells are {', '.join(cells)}."
        raise WugsmithError("none of the table's columns is a cell of the grammar", table.rows[0].place, hint)
    for cell in new:
        tell(f"The grammar has no cell {cell}, so it is added. {did_you_mean(cell, absent)}".strip())
    order = (*cells, *new)
    rows = []
    for row in table.rows:
        by_cell = dict(zip(table.cells, row.forms, strict=True))
        rows.append(row._replace(forms=tuple(map(by_cell.get, order))))
    return table._replace(cells=order, rows=rows)


def _split(engine: Engine, forms: Sequence[Form]) -> dict[str, Word]:
    """The segments of each text. The first bad form is an error at its cell."""
    texts = [form.text for form in forms]
    words = engine.read(texts)
    faults = words.faults()
    for number, fault in sorted(faults.items()):
        text, place = texts[number], forms[number].place
        hint = hint_for_a_table(fault, text, engine.inventory.name)
        if len(faults) > 1:
            hint += f"\nIn all, {len(faults):,} forms can't be read."
        inner = located(fault, text, number).place
        if inner and (start := place.text.find(text, place.column - 1)) >= 0:
            place = place.at(start + inner.column)
        raise WugsmithError(fault.cause, place, hint)
    return dict(zip(texts, engine.segments(words), strict=True))


def _lemmas(rows: Sequence[TypedParadigm], tell: Tell) -> list[str]:
    """A row without a lemma goes by its gloss, or else by its first form. Namesakes are numbered."""
    names = [row.lemma or row.gloss or next(form.text for form in row.forms if form) for row in rows]
    reserved = set(names)
    lemmas: dict[str, None] = {}
    for name, row in zip(names, rows, strict=True):
        lemma, number = name, 1
        while lemma in lemmas or (lemma != name and lemma in reserved):
            number += 1
            lemma = f"{name}.{number}"
        if row.lemma and lemma != name:
            tell(f"{row.place.file}:{row.place.line}: an earlier row has the lemma {name}, so this one is {lemma}.")
        lemmas[lemma] = None
    return list(lemmas)


def compared_groups(compare: Compared | None) -> list[str]:
    """Each group as `--compare` takes it. A group may be a sequence of sounds, and may stand alone."""
    if compare is None or isinstance(compare, str):
        return [] if compare is None else [compare]
    try:
        items = list(compare)
        groups = [group if isinstance(group, str) else " ".join(group) for group in items]
    except TypeError:
        raise WugsmithError(f"can't compare {compare!r}", hint='Give sounds, as in "l r" or ("l", "r").') from None
    are_sounds = all(isinstance(item, str) and len(_texts(item)) == 1 for item in items)
    return [" ".join(groups)] if groups and are_sounds else groups


def _texts(group: str) -> list[str]:
    return [text.strip("[]/") for text in group.replace(",", " ").replace("~", " ").split()]


def compared_sounds(problem: Problem, groups: Sequence[str]) -> tuple[tuple[str, ...], ...]:
    """Each group of `--compare`, as segments."""
    engine = Engine(Grammar(problem.declarations))
    return tuple(_sounds(engine, group) for group in groups)


def _sounds(engine: Engine, group: str) -> tuple[str, ...]:
    texts = _texts(group)
    try:
        words = engine.split(texts)
    except WugsmithError as error:
        raise WugsmithError(f"--compare '{group}': {error.cause}") from None
    for text, word in zip(texts, words, strict=True):
        if len(word) != 1:
            hint = "Put a space between sounds, as in --compare 'l r', and a tie in an affricate, as in t͡ʃ."
            raise WugsmithError(f"--compare '{group}': {text} is {len(word)} sounds, not one", hint=hint)
    sounds = tuple(dict.fromkeys(sound for (sound,) in words))
    if len(sounds) < 2:
        raise WugsmithError(f"--compare '{group}' needs two sounds or more", hint="Give them as in --compare 'l r'.")
    return sounds
