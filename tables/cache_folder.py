"""Where to keep what can be made or downloaded again."""

import os


def cache_folder() -> str:
    """It may not exist yet."""
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "wugsmith")
