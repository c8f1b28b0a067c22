"""Surface forms, derivations and paradigms."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, overload

from wugsmith.engine.cells import check_cell
from wugsmith.engine.derivation import Engine, Showing
from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.notes import Tell, once, to_stderr
from wugsmith.files import GrammarLike, load
from wugsmith.tables.files import name_of
from wugsmith.tables.requests import Names, Request, as_words, listed, raise_first, word_request
from wugsmith.tables.stem_tags import Tagging, chosen_tags
from wugsmith.tables.streams import Batch, input_batches, word_batches

if TYPE_CHECKING:
    from wugsmith.dsl.export.derivations import Trace
    from wugsmith.tables.columns import Columns
    from wugsmith.tables.results import Results
    from wugsmith.tables.table import Table


@overload
def apply(  # type: ignore[overload-overlap]
    grammar: GrammarLike,
    words: str,
    *,
    lemma: Names = None,
    cell: str | None = None,
    tags: Names = None,
    new_lemmas: bool = False,
    sample: bool = False,
    seed: int | None = None,
    syllables: bool = False,
    since: str | None = None,
    until: str | None = None,
    tell: Tell = to_stderr,
) -> str: ...
@overload
def apply(
    grammar: GrammarLike,
    words: Sequence[str] = (),
    *,
    lemma: Names = None,
    cell: str | None = None,
    tags: Names = None,
    new_lemmas: bool = False,
    sample: bool = False,
    seed: int | None = None,
    syllables: bool = False,
    since: str | None = None,
    until: str | None = None,
    tell: Tell = to_stderr,
) -> list[str]: ...
@overload
def apply(
    grammar: GrammarLike,
    words: Any = (),
    *,
    lemma: Names = None,
    cell: str | None = None,
    tags: Names = None,
    new_lemmas: bool = False,
    sample: bool = False,
    seed: int | None = None,
    syllables: bool = False,
    since: str | None = None,
    until: str | None = None,
    stages: bool = False,
    gloss: bool = False,
    tell: Tell = to_stderr,
) -> "Results": ...
def apply(
    grammar: GrammarLike,
    words: Any = (),
    *,
    lemma: Names = None,
    cell: str | None = None,
    tags: Names = None,
    new_lemmas: bool = False,
    sample: bool = False,
    seed: int | None = None,
    syllables: bool = False,
    since: str | None = None,
    until: str | None = None,
    stages: bool = False,
    gloss: bool = False,
    tell: Tell = to_stderr,
) -> Any:
    """The surface form of a word, or of each word in a list; several outputs are joined by ` ~ `.

    A table (a data frame, a `pathlib.Path` or a list of dicts) comes back with the column `output`.
    `lemma` names the entry that the words are; with no words, the entries to derive.
    `tags`, such as a gender, are for the stems that get none from a table's columns.
    With `new_lemmas`, a lemma that isn't listed is a new word, even if it sounds like a listed one.
    With `sample`, each word gets a fresh draw from the beliefs that a Dunbar learner wrote.
    With `syllables`, the forms show their syllables and feet, as in `(ˈma.ɭa)(ˌwa.na)`.
    The words enter at the stage `since`, and are taken out at `until`. With `stages` or `gloss` the answer is always
    a table, with a column for each stage, or with the columns `morphemes` and `gloss`.
    """
    engine = _engine(grammar, Showing(syllables, since, until, stages, gloss), sample, seed)
    texts, tagging = as_words(words), _tagging(engine, tags, tell)
    if texts is not None and (stages or gloss):
        request = word_request(engine, texts, lemma, cell, tags=tagging.default, new_lemmas=new_lemmas)
        words, texts, lemma = _as_columns(texts, request), None, None
    if texts is None:
        from wugsmith.tables.outputs import apply_table, table_of_words

        results, faults = apply_table(engine, table_of_words(words, lemma), cell, tagging, new_lemmas)
        raise_first(faults)
        return results
    outputs = engine.apply(*word_request(engine, texts, lemma, cell, tags=tagging.default, new_lemmas=new_lemmas))
    raise_first(outputs.faults.values())
    return outputs.lines[0] if isinstance(words, str) else outputs.lines


def stream(
    grammar: GrammarLike,
    words: Sequence[str] = (),
    *,
    file: str | None = None,
    tabular: bool = False,
    lemma: Names = None,
    cell: str | None = None,
    tags: Names = None,
    new_lemmas: bool = False,
    sample: bool = False,
    seed: int | None = None,
    syllables: bool = False,
    since: str | None = None,
    until: str | None = None,
    stages: bool = False,
    gloss: bool = False,
    columns: "Columns" = None,
    encoding: str | None = None,
    tell: Tell = to_stderr,
) -> Iterator[Batch]:
    """`apply` a batch at a time, for some words or for a `file` of any size, going on past the bad words.

    Each batch has its `faults` and its `output`: lines of text for a word list, and rows for a table or if `tabular`.
    """
    if file and (words or lemma):
        raise WugsmithError("give words or a file, not both")
    engine = _engine(grammar, Showing(syllables, since, until, stages, gloss), sample, seed)
    tabular = tabular or stages or gloss
    if cell:
        check_cell(engine.grammar, cell)
    words, tagging = listed(words), _tagging(engine, tags, tell)
    request = word_request(engine, words, lemma, cell, tags=tagging.default, new_lemmas=new_lemmas)
    if not (file or tabular):
        return word_batches(engine, request)
    from wugsmith.tables.reader import stream_input, stream_table

    parts: Iterator[str | Table]
    if not file:
        parts = stream_table(_as_columns(words, request))
    elif tabular:
        parts = stream_table(file, columns, encoding)
    else:
        parts = stream_input(file, columns, encoding)
    return input_batches(engine, parts, name_of(file or "-"), cell, tagging, new_lemmas)


def trace(
    grammar: GrammarLike,
    words: Any = (),
    *,
    lemma: Names = None,
    cell: Names = None,
    tags: Names = None,
    new_lemmas: bool = False,
    since: str | None = None,
    until: str | None = None,
    tell: Tell = to_stderr,
) -> "Trace":
    """The derivation table of some words or a table's, in one cell or in one each.

    The steps are there as data, in its `derivations`.
    """
    from wugsmith.dsl.export.derivations import derivation_table
    from wugsmith.tables.outputs import requested

    engine = Engine.of(load(grammar), Showing(since=since, until=until))
    with requested(engine, words, lemma, cell, _tagging(engine, tags, tell), new_lemmas=new_lemmas) as request:
        derivations = engine.trace(*request, structure=True)
        raise_first(derivation.fault for derivation in derivations if derivation.fault)
    return derivation_table(engine.grammar, derivations)


def histories(
    grammar: GrammarLike,
    words: Any = (),
    *,
    cell: str | None = None,
    tags: Names = None,
    new_lemmas: bool = False,
    since: str | None = None,
    until: str | None = None,
    tell: Tell = to_stderr,
) -> "Iterator[Results]":
    """`trace` for a long list: a word at a time, with a row for each stage and for each rule that changed it."""
    from wugsmith.dsl.histories import history_tables
    from wugsmith.tables.outputs import requested

    engine = Engine.of(load(grammar), Showing(since=since, until=until))
    with requested(engine, words, None, cell, _tagging(engine, tags, tell), new_lemmas=new_lemmas) as request:
        yield from history_tables(engine, request)


def paradigms(
    grammar: GrammarLike,
    words: Any = (),
    *,
    lemma: Names = None,
    cells: Names = None,
    tags: Names = None,
    new_lemmas: bool = False,
    syllables: bool = False,
    since: str | None = None,
    until: str | None = None,
    tell: Tell = to_stderr,
) -> "Results":
    """A row for each word or lemma, or else for the whole lexicon, and a column for each cell."""
    from wugsmith.tables.outputs import paradigm_table, requested

    engine = _engine(grammar, Showing(syllables, since, until))
    tagging = _tagging(engine, tags, tell)
    with requested(engine, words, lemma, None, tagging, new_lemmas=new_lemmas, every_cell=True) as request:
        return paradigm_table(engine, request, cells)


def _tagging(engine: Engine, tags: Names, tell: Tell) -> Tagging:
    return Tagging(chosen_tags(engine.grammar, tags), once(tell))


def _as_columns(words: Sequence[str], request: Request) -> dict[str, Sequence[str | None]]:
    typed = {"lemma": request.lemmas, "stem": words if any(words) else None}
    return {name: column for name, column in typed.items() if column}


def _engine(grammar: GrammarLike, showing: Showing, sample: bool = False, seed: int | None = None) -> Engine:
    if not sample:
        return Engine.of(load(grammar), showing)
    from wugsmith.learner.dunbar.sampling import sampler

    return Engine(load(grammar), sampler(seed), checked=True, showing=showing)
