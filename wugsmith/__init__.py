"""Write, learn, edit and wug-test rule grammars. Each name is imported when first used, to keep start-up short."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from wugsmith.engine import display

if TYPE_CHECKING:
    from wugsmith.checks import diff as diff
    from wugsmith.forms import apply as apply
    from wugsmith.forms import paradigms as paradigms
    from wugsmith.forms import trace as trace
    from wugsmith.experiments.wugs.stimuli import design as design
    from wugsmith.tables.results import Results as Results
    from wugsmith.engine.errors import WugsmithError as WugsmithError
    from wugsmith.engine.grammar import Grammar as Grammar
    from wugsmith.studies import evaluate as evaluate
    from wugsmith.exports import foma as foma
    from wugsmith.experiments.free_rider.children import free_rider as free_rider
    from wugsmith.experiments.wugs.java_summary import sum_file as sum_file
    from wugsmith.experiments.training import learn as learn
    from wugsmith.dsl.library import bundled as bundled
    from wugsmith.dsl.library import copy_bundled as copy_bundled
    from wugsmith.experiments.islands import islands as islands
    from wugsmith.experiments.replication.comparison import replicate as replicate
    from wugsmith.workbench.report import report as report
    from wugsmith.checks import features as features
    from wugsmith.experiments.simulation.simulations import simulate as simulate
    from wugsmith.files import load as load
    from wugsmith.files import read as read
    from wugsmith.files import write as write
    from wugsmith.checks import run_tests as run_tests
    from wugsmith.dsl.export.paper import latex as latex
    from wugsmith.checks import check as check
    from wugsmith.checks import orderings as orderings
    from wugsmith.checks import parse as parse
    from wugsmith.experiments.wugs.scoring import wug as wug

_HOMES = {
    "apply": "forms",
    "trace": "forms",
    "paradigms": "forms",
    "learn": "experiments.training",
    "wug": "experiments.wugs.scoring",
    "design": "experiments.wugs.stimuli",
    "sum_file": "experiments.wugs.java_summary",
    "islands": "experiments.islands",
    "evaluate": "studies",
    "simulate": "experiments.simulation.simulations",
    "free_rider": "experiments.free_rider.children",
    "replicate": "experiments.replication.comparison",
    "Results": "tables.results",
    "run_tests": "checks",
    "bundled": "dsl.library",
    "copy_bundled": "dsl.library",
    "features": "checks",
    "check": "checks",
    "orderings": "checks",
    "parse": "checks",
    "diff": "checks",
    "foma": "exports",
    "report": "workbench.report",
    "latex": "dsl.export.paper",
    "load": "files",
    "read": "files",
    "write": "files",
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
