"""What goes back to the page: an answer or an error, in JSON."""

import json
import traceback
from collections.abc import Callable
from enum import Enum

from wugsmith.engine.errors import WugsmithError
from wugsmith.workbench.web.folder import Folder


def reply(folder: Folder, work: Callable[[], object]) -> str:
    """Whatever goes wrong, the page must hear of it."""
    try:
        return as_json({"answer": work()})
    except WugsmithError as error:
        message = str(error)
    except Exception as error:
        traceback.print_exc()
        message = f"wugsmith failed, through a fault of its own: {error!r}"
    return as_json({"error": folder.without_root(message)})


def as_json(value: object) -> str:
    return json.dumps(value, default=_plain)


def _plain(value: object) -> object:
    """An enum's value, or a dataclass's fields."""
    return value.value if isinstance(value, Enum) else vars(value)
