"""Write, learn, edit and wug-test rule grammars. Each name is imported when first used, to keep start-up short."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from wugsmith.engine import display
from wugsmith.experiments.collector import seldom_collected

if TYPE_CHECKING:
    from wugsmith.checks import check as check
    from wugsmith.checks import diff as diff
    from wugsmith.checks import features as features
    from wugsmith.checks import orderings as orderings
    from wugsmith.checks import rule_counts as rule_counts
    from wugsmith.checks import run_tests as run_tests
    from wugsmith.engine.errors import WugsmithError as WugsmithError
    from wugsmith.engine.grammar import Grammar as Grammar
    from wugsmith.exports import foma as foma
    from wugsmith.exports import html as html
    from wugsmith.exports import latex as latex
    from wugsmith.exports import markdown as markdown
    from wugsmith.files import bundled as bundled
    from wugsmith.files import copy_bundled as copy_bundled
    from wugsmith.files import fmt as fmt
    from wugsmith.files import load as load
    from wugsmith.files import read as read
    from wugsmith.files import write as write
    from wugsmith.forms import apply as apply
    from wugsmith.forms import histories as histories
    from wugsmith.forms import paradigms as paradigms
    from wugsmith.forms import stream as stream
    from wugsmith.forms import trace as trace
    from wugsmith.learners import islands as islands
    from wugsmith.learners import learn as learn
    from wugsmith.learners import solutions as solutions
    from wugsmith.learners import solve as solve
    from wugsmith.parses import parse as parse
    from wugsmith.studies import evaluate as evaluate
    from wugsmith.studies import free_rider as free_rider
    from wugsmith.studies import replicate as replicate
    from wugsmith.studies import simulate as simulate
    from wugsmith.tables.results import Results as Results
    from wugsmith.workbench.report import report as report
    from wugsmith.wugs import design as design
    from wugsmith.wugs import sum_file as sum_file
    from wugsmith.wugs import wug as wug

_NAMES_BY_MODULE = {
    "files": ["load", "read", "write", "fmt", "bundled", "copy_bundled"],
    "forms": ["apply", "stream", "trace", "histories", "paradigms"],
    "checks": ["run_tests", "check", "orderings", "rule_counts", "diff", "features"],
    "parses": ["parse"],
    "learners": ["learn", "solve", "solutions", "islands"],
    "wugs": ["wug", "design", "sum_file"],
    "studies": ["evaluate", "simulate", "free_rider", "replicate"],
    "exports": ["foma", "html", "latex", "markdown"],
    "engine.grammar": ["Grammar"],
    "engine.errors": ["WugsmithError"],
    "tables.results": ["Results"],
    "workbench.report": ["report"],  # the one function that lives above the API: it is a view of an open grammar
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}
__all__ = sorted(_MODULE_OF)


def _render(medium: str, shown: object) -> str:
    return str(getattr(import_module("wugsmith.notebook"), medium)(shown))


display.renderers |= {medium: partial(_render, medium) for medium in ("text", "brief", "html")}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'wugsmith' has no attribute {name!r}")
        public = getattr(import_module(f"wugsmith.{_MODULE_OF[name]}"), name)
        if not isinstance(public, type):
            public = seldom_collected()(public)
            public.__module__ = __name__  # where pickle will look for it
        return globals().setdefault(name, public)
