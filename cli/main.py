"""The entry point. Only the command that is run gets imported."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from wugsmith.engine.errors import WugsmithError
from wugsmith.experiments.collector import NEW_OBJECTS

if TYPE_CHECKING:  # it is imported once `main` has calmed the garbage collector
    import typer

INTERRUPTED = 130  # the exit status that shells use, and Typer too
COMMANDS = {
    "workbench": "Write, learn and wug-test in a browser.",
    "apply": "Derive surface forms, derivation tables or paradigms.",
    "learn": "Learn a grammar from word pairs.",
    "solve": "Find underlying forms and ordered rules from surface forms.",
    "test": "Run grammars' test lines and golden files.",
    "features": "Go from segments to features, and back.",
    "grammars": "List the bundled grammars, or copy one out.",
    "wug": "Score the candidates for novel stems, or design stimuli.",
    "islands": "List the contexts in which a change is most reliable.",
    "eval": "Measure accuracy or fit to ratings, or cross-validate learners.",
    "simulate": "Watch many seeded learners over a grid of options.",
    "free-rider": "Regress children's correct usage on verb and class frequency.",
    "check": "Find rules and marks that do no work, or show the rules' ordering.",
    "diff": "Compare two grammars, and the words that they derive.",
    "parse": "Find the entries or stems behind a surface form.",
    "replicate": "Set our figures beside the published tables.",
    "export": "Write a grammar for foma or LaTeX.",
    "report": "Write a web page of rules, derivations, errors and plots.",
    "fmt": "Put grammar files in the canonical layout.",
    "lsp": "Serve an editor: errors, hover, completion and rename.",
}


def application(name: str | None) -> "typer.Typer":
    """The command of this name. If there is none, a stand-in for each, for the help and for the error."""
    import typer

    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback(context_settings={"help_option_names": ["-h", "--help"]})
    def root(version: bool = typer.Option(False, "--version", callback=_version, help="Show the version.")) -> None:
        """Write, learn, edit and wug-test rule grammars.

        \b
        Examples:
          wugsmith apply english-past --lemma sing --trace
          wugsmith learn english-verbs -o past.rules
          wugsmith wug past.rules splˈɪŋ
        """

    if name in COMMANDS:
        app.command(name, short_help=COMMANDS[name])(import_module(f"wugsmith.cli.{name.replace('-', '_')}").command)
    else:
        for command, summary in COMMANDS.items():
            app.command(command, short_help=summary)(lambda: None)
    return app


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        import typer

        print(f"wugsmith {version('wugsmith')}")
        raise typer.Exit


def run(arguments: Sequence[str]) -> None:
    """Run a command line. It always ends by raising SystemExit."""
    try:
        try:
            name = next((argument for argument in arguments if argument != "--"), None)
            application(name)(list(arguments), prog_name="wugsmith")
        finally:
            sys.stdout.flush()
    except WugsmithError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:  # while the command is still being imported
        sys.exit(INTERRUPTED)
    except MemoryError:
        sys.exit("out of memory: try a smaller input")
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try the flush again
        sys.exit(
            1 if isinstance(error, BrokenPipeError) else f"{error.filename or 'standard output'}: {error.strerror}"
        )


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads only slow NumPy's import
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")  # clearing huge pages costs our arrays more than it saves
    gc.set_threshold(NEW_OBJECTS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    atexit.register(gc.freeze)  # and there is no need to search them on the way out
    run([argument.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape") for argument in sys.argv[1:]])
