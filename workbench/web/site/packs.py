"""Many files as one, which a worker unpacks at almost no cost. `workbench/page/src/worker/packs.ts` reads it."""

import gzip
import json
from collections.abc import Mapping
from typing import TypeAlias

Files: TypeAlias = Mapping[str, bytes]  # by path, with forward slashes

COMPRESSION = 6  # gzip's usual level: the highest takes far longer, and saves little


def packed(files: Files) -> bytes:
    """A line of JSON with each path's size, and then the contents end to end, all gzipped."""
    sizes = json.dumps({path: len(content) for path, content in files.items()})
    return gzip.compress(b"".join([sizes.encode(), b"\n", *files.values()]), COMPRESSION, mtime=0)


def under(folder: str, files: Files) -> dict[str, bytes]:
    return {f"{folder}/{path}": content for path, content in files.items()}
