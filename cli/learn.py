"""`wugsmith learn`. The learners' own flags are made from the fields of their options."""

import inspect
import sys
from dataclasses import Field, fields
from itertools import starmap
from pathlib import Path
from typing import Annotated, Any, Optional, get_args, get_type_hints

import typer

import wugsmith
from wugsmith.cli.flags import ColumnsOption, EncodingOption, add_flags, file_of
from wugsmith.cli.output import progress_bar, say
from wugsmith.dsl.file_kinds import Kind
from wugsmith.dsl.printer import print_grammar
from wugsmith.dsl.saving import check_output, write_whole
from wugsmith.dsl.sources import source_files
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar
from wugsmith.engine.wording import counted
from wugsmith.experiments.learner_options import flag_of, learner_options
from wugsmith.learner.registry import DEFAULT_LEARNER, LEARNERS, find_learner

_LEARNERS = "; ".join(f"{name}: {learner.summary}" for name, learner in LEARNERS.items())


def command(
    table: Annotated[
        str,
        typer.Argument(
            metavar="TABLE", help="Word pairs in a TSV, CSV, xlsx or .in file, or english-verbs, which is bundled."
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="The .rules file to write. By default, print it."),
    ] = None,
    learner: Annotated[str, typer.Option(metavar="NAME", help=f"{_LEARNERS}.")] = DEFAULT_LEARNER,
    inventory: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="ipa, english, letters or a feature table. By default ipa, or letters for spelling."
        ),
    ] = None,
    illicit: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Sequences that the language forbids, one a line; by default, those in no word. [albright-hayes]",
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the output file, with any edits made to it.")] = False,
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
    **options: Any,
) -> None:
    """Learn a grammar from word pairs, and write it in the rule notation.

    \b
    Examples:
      wugsmith learn english-verbs -o past.rules
      wugsmith learn verbs.xlsx -o verbs.rules --learner dunbar-ml --epochs 55 --seed 1
      wugsmith learn nouns.csv -o nouns.rules --columns stem=singular,form=plural
    """
    options = _given_options(learner, options)
    output = file_of(output)
    options = {name: value for name, value in vars(learner_options(learner, options)).items() if name in options}
    grammars = [value for value in options.values() if isinstance(value, Grammar)]
    inputs = [table, inventory, illicit, *(file for grammar in grammars for file in source_files(grammar))]
    if table.lower().endswith(".in"):  # the Java learner's, with the files that it brings
        inputs += [str(Path(table).with_suffix(suffix)) for suffix in (".fea", ".ill")]
    _check(output, inputs, force)
    with progress_bar("Learning") as progress:
        grammar = wugsmith.learn(
            table,
            learner,
            inventory=inventory,
            columns=columns,
            encoding=encoding,
            illicit=illicit,
            progress=progress,
            tell=say,
            **options,
        )
    if not output:
        sys.stdout.write(print_grammar(grammar))
        return
    _check(output, inputs, force)  # it may have been made in the meantime
    write_whole(output, print_grammar(grammar))
    say(f"Wrote {output}: {counted(len(grammar.rules), 'rule')} and {counted(len(grammar.entries), 'stem')}.")


def _given_options(learner: str, flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that were given. One that is for another learner is a mistake of usage."""
    try:
        find_learner(learner)
    except WugsmithError as error:
        raise typer.BadParameter(f"{error.cause}. {error.hint}", param_hint="--learner") from None
    options = {name: value for name, value in flags.items() if value is not None}
    if "epochs" in options and learner not in _OPTIONS["epochs"]:
        say(f"{learner} takes all the pairs at once, so --epochs makes no difference.")
        del options["epochs"]
    for name in options:
        if name != "seed" and learner not in (users := _OPTIONS[name]):
            flag = flag_of(next(iter(users.values())))
            raise typer.BadParameter(f"it is for {', '.join(users)}, not for {learner}", param_hint=flag)
    return options


def _check(output: Path | None, inputs: list[str | None], force: bool) -> None:
    if output:
        check_output(output, inputs, Kind.GRAMMAR, force=force)


def _options() -> dict[str, dict[str, Field[Any]]]:
    """Each option's field in each learner that has it."""
    found: dict[str, dict[str, Field[Any]]] = {}
    for name, learner in LEARNERS.items():
        for option in fields(learner.options_class()):
            found.setdefault(option.name, {})[name] = option
    return found


def _flag(name: str, by_learner: dict[str, Field[Any]]) -> inspect.Parameter:
    """A flag that is None unless given, so that each learner keeps its own default."""
    learner, option = next(iter(by_learner.items()))
    flag, kind = flag_of(option), get_type_hints(LEARNERS[learner].options_class())[name]
    meanings: dict[str, dict[Any, list[str]]] = {}
    for learner, option in by_learner.items():
        meanings.setdefault(option.metadata["help"], {}).setdefault(option.default, []).append(learner)
    helps = [f"{text} [{'; '.join(starmap(_default, users.items()))}]" for text, users in meanings.items()]
    is_grammar = Grammar in get_args(kind)
    details = typer.Option(
        f"{flag}/--no-{flag.removeprefix('--')}" if kind is bool else flag,
        metavar="GRAMMAR" if is_grammar else None,
        help=" ".join(helps),
    )
    annotation = Annotated[Optional[str if is_grammar else kind], details]  # type: ignore[valid-type]  # noqa: UP045
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _default(value: Any, learners: list[str]) -> str:
    """A default and the learners that have it, as in `dunbar-ml, -dl: 0.1`."""
    first, *rest = learners
    family = first.partition("-")[0] + "-"
    names = ", ".join([first, *(name.replace(family, "-") for name in rest)])
    return names if value is None else f"{names}: {value}"


_OPTIONS = _options()
add_flags(command, starmap(_flag, _OPTIONS.items()))
