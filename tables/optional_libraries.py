"""Libraries that only some jobs need, and how to install the extra that has one."""

import json
import shlex
import sys
from importlib import import_module
from types import ModuleType

from wugsmith.engine.errors import WugsmithError


def require(module: str, extra: str) -> ModuleType:
    """Import a module of one of the project's extras, or say how to install that extra."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        missing = (error.name or module).partition(".")[0]
        hint = f"Install it with: {install_command(extra)}"
        raise WugsmithError(f"this needs {missing}, which is not installed", hint=hint) from None


def install_command(extra: str) -> str:
    """The pip command that adds an extra to this very installation, from wherever that came."""
    from importlib.metadata import distributions
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    records = (found.read_text("direct_url.json") for found in distributions(name="wugsmith"))
    origin = json.loads(next(filter(None, records), "{}"))  # pip's record, as PEP 610 defines it
    if "vcs_info" in origin:
        vcs = origin["vcs_info"]
        target = [f"wugsmith[{extra}] @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"]
    elif origin.get("url", "").startswith("file:"):
        editable = ["-e"] if origin.get("dir_info", {}).get("editable") else []
        target = [*editable, f"{url2pathname(urlsplit(origin['url']).path)}[{extra}]"]
    elif origin:
        target = [f"wugsmith[{extra}] @ {origin['url']}"]
    else:
        target = [f".[{extra}]"]
    return shlex.join([sys.executable, "-m", "pip", "install", *target])
