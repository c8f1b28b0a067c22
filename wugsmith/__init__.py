"""Write, learn, edit and wug-test rule grammars. Each name is imported when first used, to keep start-up short."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from wugsmith.engine import display

if TYPE_CHECKING:
    from wugsmith.comparing import diff as diff
    from wugsmith.deriving import apply as apply
    from wugsmith.deriving import paradigms as paradigms
    from wugsmith.deriving import trace as trace
    from wugsmith.designing import design as design
    from wugsmith.tables.results import Results as Results
    from wugsmith.engine.errors import WugsmithError as WugsmithError
    from wugsmith.engine.grammar import Grammar as Grammar
    from wugsmith.evaluating import evaluate as evaluate
    from wugsmith.exporting import foma as foma
    from wugsmith.free_riding import free_rider as free_rider
    from wugsmith.java_summary import sum_file as sum_file
    from wugsmith.learning import learn as learn
    from wugsmith.library import bundled as bundled
    from wugsmith.library import copy_bundled as copy_bundled
    from wugsmith.reliabilities import islands as islands
    from wugsmith.replicating import replicate as replicate
    from wugsmith.workbench.report import report as report
    from wugsmith.segments import features as features
    from wugsmith.simulating import simulate as simulate
    from wugsmith.storing import load as load
    from wugsmith.storing import read as read
    from wugsmith.storing import write as write
    from wugsmith.testing import run_tests as run_tests
    from wugsmith.typesetting import latex as latex
    from wugsmith.understanding import check as check
    from wugsmith.understanding import orderings as orderings
    from wugsmith.understanding import parse as parse
    from wugsmith.wugs import wug as wug

_HOMES = {
    "apply": "deriving",
    "trace": "deriving",
    "paradigms": "deriving",
    "learn": "learning",
    "wug": "wugs",
    "design": "designing",
    "sum_file": "java_summary",
    "islands": "reliabilities",
    "evaluate": "evaluating",
    "simulate": "simulating",
    "free_rider": "free_riding",
    "replicate": "replicating",
    "Results": "tables.results",
    "run_tests": "testing",
    "bundled": "library",
    "copy_bundled": "library",
    "features": "segments",
    "check": "understanding",
    "orderings": "understanding",
    "parse": "understanding",
    "diff": "comparing",
    "foma": "exporting",
    "report": "workbench.report",
    "latex": "typesetting",
    "load": "storing",
    "read": "storing",
    "write": "storing",
    "Grammar": "engine.grammar",
    "WugsmithError": "engine.errors",
}
__all__ = sorted(_HOMES)


def _render(medium: str, shown: object) -> str:
    return str(getattr(import_module("wugsmith.notebook"), medium)(shown))


display.renderers |= {medium: partial(_render, medium) for medium in ("text", "brief", "html")}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'wugsmith' has no attribute {name!r}")
        return getattr(import_module(f"wugsmith.{_HOMES[name]}"), name)
