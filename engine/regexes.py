"""Regular expressions that most commands never use. Each takes up to half a millisecond to compile."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, source: str) -> None:
        self._source = source

    def __getattr__(self, name: str) -> Any:
        method = vars(self)[name] = getattr(re.compile(self._source), name)
        return method


def compiled_on_use(source: str) -> re.Pattern[str]:
    """It has a pattern's methods, but is no argument for the functions of `re`."""
    return cast("re.Pattern[str]", _Deferred(source))
