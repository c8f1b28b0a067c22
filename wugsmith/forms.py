"""Surface forms, derivations and paradigms."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, overload

from wugsmith.engine.cells import cells_line, check_cell, least_cells
from wugsmith.engine.derivation import Engine
from wugsmith.engine.faults import renumbered
from wugsmith.engine.errors import WugsmithError
from wugsmith.files import GrammarLike, load
from wugsmith.learner.common.names import Names
from wugsmith.tables.requests import Request, table_request, word_column, word_request

if TYPE_CHECKING:
    from wugsmith.dsl.export.derivations import Trace
    from wugsmith.tables.results import Results
    from wugsmith.tables.table import Table


@overload
def apply(  # type: ignore[overload-overlap]
    grammar: GrammarLike,
    words: str,
    *,
    lemma: Names = None,
    cell: str | None = None,
    new_lemmas: bool = False,
    sample: bool = False,
    seed: int | None = None,
) -> str: ...
@overload
def apply(
    grammar: GrammarLike,
    words: Sequence[str] = (),
    *,
    lemma: Names = None,
    cell: str | None = None,
    new_lemmas: bool = False,
    sample: bool = False,
    seed: int | None = None,
) -> list[str]: ...
@overload
def apply(
    grammar: GrammarLike,
    words: Any,
    *,
    cell: str | None = None,
    new_lemmas: bool = False,
    sample: bool = False,
    seed: int | None = None,
) -> "Results": ...
def apply(
    grammar: GrammarLike,
    words: Any = (),
    *,
    lemma: Names = None,
    cell: str | None = None,
    new_lemmas: bool = False,
    sample: bool = False,
    seed: int | None = None,
) -> Any:
    """The surface form of a word, or of each word in a list; several outputs are joined by ` ~ `.

    A table (a data frame, a `pathlib.Path` or a list of dicts) comes back with the column `output`.
    `lemma` names the entry that the words are; with no words, the entries to derive.
    With `new_lemmas`, a lemma that isn't listed is a new word, even if it sounds like a listed one.
    With `sample`, each word gets a fresh draw from the beliefs that a Dunbar learner wrote.
    """
    engine = engine_for(grammar, sample, seed)
    texts = _texts(words)
    if texts is None:
        from wugsmith.tables.reader import read_table

        if lemma:
            raise WugsmithError("a table takes no `lemma` argument", hint="Give it a column called lemma.")
        results, faults = apply_table(engine, read_table(words), cell, new_lemmas)
        _raise_first(faults)
        return results
    outputs = engine.apply(*word_request(engine, texts, lemma, cell, new_lemmas=new_lemmas))
    _raise_first(outputs.faults.values())
    return outputs.lines[0] if isinstance(words, str) else outputs.lines


def trace(grammar: GrammarLike, words: Names = (), *, lemma: Names = None, cell: Names = None) -> "Trace":
    """The derivation table of some words, in one cell or in one each, with the steps as data in its `derivations`."""
    engine = Engine.of(load(grammar))
    return trace_of(engine, word_request(engine, _texts(words) or [], lemma, cell))


def trace_of(engine: Engine, request: Request) -> "Trace":
    from wugsmith.dsl.export.derivations import derivation_table

    derivations = engine.trace(*request)
    _raise_first(one.fault for one in derivations if one.fault)
    return derivation_table(engine.grammar, derivations)


def paradigms(grammar: GrammarLike, words: Names = (), *, lemma: Names = None, cells: Names = None) -> "Results":
    """A row for each word or lemma, or else for the whole lexicon, and a column for each cell."""
    engine = Engine.of(load(grammar))
    return paradigms_of(engine, word_request(engine, _texts(words) or [], lemma), cells)


def paradigms_of(engine: Engine, request: Request, cells: Names) -> "Results":
    from wugsmith.tables.results import Results

    grammar, (texts, lemmas, _) = engine.grammar, request
    if not texts:
        if not grammar.entries:
            raise WugsmithError("the grammar has no lexicon to make paradigms of", hint="Give some stems.")
        lemmas = list(engine.lexicon.by_lemma)
        texts = [""] * len(lemmas)
    chosen = _texts(cells) or []
    for cell in chosen:
        check_cell(grammar, cell)
    if grammar.conditions and not chosen and not grammar.cells:
        hint = f"List them in a line such as `{cells_line(least_cells(grammar))}`, or choose one with --cell."
        raise WugsmithError("the grammar goes by tags, but its cells aren't listed", hint=hint)
    names: list[str | None] = [*(chosen or grammar.cells)] or [None]
    outputs = engine.apply(
        [text for text in texts for _ in names], lemmas and [one for one in lemmas for _ in names], names * len(texts)
    )
    _raise_first(renumbered(fault, row // len(names) + 1) for row, fault in outputs.faults.items())
    heads = [lemma or text for lemma, text in zip(lemmas, texts, strict=True)] if lemmas else texts
    rows = zip(heads, *(outputs.lines[start :: len(names)] for start in range(len(names))), strict=True)
    return Results(["lemma" if lemmas else "stem", *(name or "form" for name in names)], list(rows))


def engine_for(grammar: GrammarLike, sample: bool = False, seed: int | None = None) -> Engine:
    if not sample:
        return Engine.of(load(grammar))
    from wugsmith.learner.dunbar.sampling import sampler

    return Engine(load(grammar), sampler(seed), checked=True)


def apply_table(
    engine: Engine, table: "Table", cell: str | None, new_lemmas: bool = False
) -> tuple["Results", list[WugsmithError]]:
    """Every row with its output, which is empty for a bad row, and the faults in the order of their rows."""
    request, slips = table_request(engine, table, cell, new_lemmas=new_lemmas)
    texts, outputs = request.texts, engine.apply(*request)
    faults = {row: table.locate(fault, row, word_column(table)) for row, fault in outputs.faults.items()}
    faults |= slips | table.faults
    lines = ["" if row in faults else line for row, line in enumerate(outputs.lines)]
    lone = [row for row, text in enumerate(texts) if " " not in text]
    if 2 * len(lone) < len(texts) and engine.inventory.name != "letters":  # a stem of one segment is spaced too
        for row in lone:
            if texts[row] and row not in faults and engine.read([texts[row]]).sizes[0] == 2:
                forms = engine.segments(engine.read(outputs.forms[row]), as_typed=True)
                lines[row] = " ~ ".join(map(" ".join, forms))
    return table.plus(output=lines), [faults[row] for row in sorted(faults)]


def _texts(words: Any) -> Sequence[str] | None:
    """Words as a sequence; None if they are a table."""
    if words is None or isinstance(words, str):
        return [] if words is None else [words]
    if (
        isinstance(words, dict)
        or hasattr(words, "columns")
        or hasattr(words, "header")
        or not isinstance(words, Iterable)
    ):
        return None
    words = words if isinstance(words, list) else list(words)
    return words if set(map(type, words)) <= {str} or all(isinstance(word, str) for word in words) else None


def _raise_first(faults: Iterable[WugsmithError]) -> None:
    for fault in faults:
        raise fault
