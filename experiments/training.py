"""Learn a grammar from word pairs."""

import hashlib
import os
import shlex
from collections.abc import Callable, Sequence
from dataclasses import Field, fields, replace
from typing import Any, get_args, get_type_hints

from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import Block, Comment, Grammar, InventoryDeclaration
from wugsmith.experiments.corpus import read_corpus, to_stderr
from wugsmith.experiments.proofreading import changes, check_readable, with_syllables
from wugsmith.learner.common.conflicts import reconciled
from wugsmith.learner.common.corpus import Corpus, Progress
from wugsmith.learner.registry import DEFAULT_LEARNER, LEARNERS, find_learner
from wugsmith.tables.columns import Columns
from wugsmith.tables.files import FilePath, name_of
from wugsmith.tables.java_files import is_java_file

_HEADER_WIDTH = 100


def learn(
    table: Any,
    learner: str = DEFAULT_LEARNER,
    *,
    inventory: FilePath | None = None,
    columns: Columns = None,
    encoding: str | None = None,
    illicit: FilePath | Sequence[str] | None = None,
    progress: Progress | None = None,
    tell: Callable[[str], None] = to_stderr,
    **options: Any,
) -> Grammar:
    """Learn a grammar from a table of stems and forms: a path, "english-verbs", a data frame or a list of pairs.

    `options` are the learner's own, such as `seed` and `epochs`. `progress` is told the share of the work that is
    done, and `tell` each note on the data and the result. The same data and options give the same grammar.
    `illicit` is a file or a list of the sequences that the language forbids, for the learners that find phonology so.
    """
    if is_java_file(table):
        own = fields(find_learner(learner).options_class())
        options = {option.name: option.metadata["java"] for option in own if "java" in option.metadata} | options
    settings = learner_options(learner, options)
    given = [value for value in vars(settings).values() if isinstance(value, Grammar)]
    if illicit is not None and not getattr(settings, "find_phonology", False):
        hint = "They are for albright-hayes and pinker-prince, when these find phonology."
        raise WugsmithError("the illicit sequences would not be used", hint=hint)
    corpus = read_corpus(table, inventory, columns, encoding, illicit=illicit, given=given, tell=tell)
    if corpus.wugs:
        tell(f"The file has {len(corpus.wugs):,} test forms. To score them, give it to `wugsmith wug` with -i.")
    header = _header(table, corpus, learner, inventory, columns, illicit, settings)
    start = _as_one(given, corpus)
    corpus, conflicts = reconciled(corpus, start) if start.entries else (corpus, [])
    for note in conflicts:
        tell(note)
    if not corpus.pairs:  # nothing is left to learn, and this learner then copies the grammar
        learner, settings = DEFAULT_LEARNER, learner_options(DEFAULT_LEARNER, {"start": given[0]})
    grammar, notes = find_learner(learner).load()(corpus, settings, progress or (lambda share: None))
    first, *rest = with_syllables(grammar, corpus.pairs).statements
    grammar = Grammar((*map(Comment, header), replace(first, gap=True), *rest))
    check_readable(grammar, corpus.pairs)
    for note in (*notes, *changes(start, grammar, corpus)):
        tell(note)
    return grammar


def _as_one(given: Sequence[Grammar], corpus: Corpus) -> Grammar:
    """The grammar to start from and then the phonology, with the segments that the data needs too."""
    lines = [*corpus.declarations]
    for grammar in given:
        lines += [Block(), *grammar.statements]
    return Grammar(tuple(lines))


def learner_options(learner: str, options: dict[str, Any]) -> Any:
    """A learner's `Options`, with any grammar among them loaded. A learner that draws no lots ignores `seed`."""
    kind = find_learner(learner).options_class()
    types = get_type_hints(kind)
    chosen = {name: value for name, value in options.items() if name in types or name != "seed"}
    for name, value in chosen.items():
        if name not in types:
            users = [other for other, one in LEARNERS.items() if name in get_type_hints(one.options_class())]
            own = did_you_mean(name, types, f"Its options are {', '.join(types)}.")
            hint = f"It is an option of {', '.join(users)}." if users else own
            raise WugsmithError(f"the learner {learner} has no option {name}", hint=hint)
        if Grammar in get_args(types[name]) and isinstance(value, str | os.PathLike):
            from wugsmith.dsl.reader import load_grammar

            chosen[name] = load_grammar(value)
    return kind(**chosen)


def flag_of(option: Field[Any]) -> str:
    return str(option.metadata.get("flag") or "--" + option.name.replace("_", "-"))


def _header(
    table: Any, corpus: Corpus, learner: str, inventory: FilePath | None, columns: Columns, illicit: Any, settings: Any
) -> list[str]:
    """The data, and a command with every option spelt out. It holds no folder or date, which would change its bytes."""
    name = os.path.basename(name_of(table)) if isinstance(table, str | os.PathLike) else "TABLE"
    rows = "".join(f"{pair[:5]}\n" for pair in corpus.pairs)
    digest = hashlib.sha256(rows.encode(errors="replace")).hexdigest()[:12]
    inventory = inventory or Grammar(corpus.declarations).every(InventoryDeclaration)[0].name
    flags: dict[str, Any] = {
        "--learner": learner,
        "--inventory": None if inventory == "custom" else os.path.basename(inventory),
        "--columns": columns if columns is None or isinstance(columns, str) else ",".join(columns),
        "--illicit": os.path.basename(illicit) if isinstance(illicit, str | os.PathLike) else illicit and "SEQUENCES",
        **{flag_of(option): getattr(settings, option.name) for option in fields(settings)},
    }
    count = f"{len(corpus.pairs):,} pair{'s' * (len(corpus.pairs) != 1)}"
    lines = [f"Learned from {count} (checksum {digest}) by", f"  wugsmith learn {_quoted(name)}"]
    for flag, value in flags.items():
        if value is not None:
            text = _spelt(flag, value)
            fits = len(lines[-1]) + len(text) < _HEADER_WIDTH
            lines[-1:] = [f"{lines[-1]} {text}"] if fits else [lines[-1], f"    {text}"]
    return lines


def _spelt(flag: str, value: Any) -> str:
    if isinstance(value, bool):
        return flag if value else f"--no-{flag[2:]}"
    text = os.path.basename(value.source) or "GRAMMAR" if isinstance(value, Grammar) else str(value)
    return f"{flag} {_quoted(text)}"


def _quoted(text: str) -> str:
    """For a shell. Bytes that aren't UTF-8, and line breaks, are escaped as in `$'caf\\xe9.tsv'`."""
    if text.isprintable():
        return shlex.quote(text)
    escaped = (letter if letter.isprintable() and letter not in "\\'" else _escaped(letter) for letter in text)
    return f"$'{''.join(escaped)}'"


def _escaped(letter: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in os.fsencode(letter))
