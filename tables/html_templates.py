"""HTML from Jinja templates, in which whatever the user wrote is escaped.

A package keeps its templates in its folder `templates`. They are named after the package, so that
`dsl.export/grammar.html` is `dsl/export/templates/grammar.html`.
"""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from wugsmith.engine.wording import counted

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, /, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def macro(template: str, name: str) -> Callable[..., str]:
    """For a piece of HTML that is wanted many times. Another template takes what it gives as markup."""
    found: Callable[..., str] = getattr(_environment().get_template(template).module, name)
    return found


def _source(template: str) -> str:
    package, name = template.split("/")
    return files(f"wugsmith.{package}").joinpath("templates").joinpath(name).read_text(encoding="utf-8")


def _unindented_source(template: str) -> str:
    """Indents and line ends would take room in a page, and show as spaces. So a template never breaks a sentence."""
    return "".join(line.strip() for line in _source(template).splitlines())


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FunctionLoader, StrictUndefined
    from markupsafe import Markup

    environment = Environment(loader=FunctionLoader(_unindented_source), autoescape=True, undefined=StrictUndefined)
    environment.globals["asset"] = lambda name: Markup(_source(name))  # a style sheet or a script, as it is
    environment.filters["counted"] = counted
    environment.filters["thousands"] = "{:,}".format
    environment.policies["json.dumps_kwargs"] = {
        "ensure_ascii": False,
        "separators": (",", ":"),
        "check_circular": False,
    }
    return environment
