"""The page's requests, each handed to the function that answers it."""

import json
import os
from pkgutil import resolve_name

from wugsmith.workbench.web.drafts import Draft
from wugsmith.workbench.web.folder import Folder
from wugsmith.workbench.web.replies import reply

# A request names its function, and gives a draft and the other arguments. A module is imported when first needed.
# `workbench/page/src/backend/requests.ts` has the same list, with types.
_FUNCTIONS_BY_MODULE = {
    "reading": ["read"],
    "results": ["show", "derive", "undergoers", "changes"],
    "editing": ["lint", "explain", "complete", "tidy", "old_name", "rename"],
    "files": ["listing", "open_file", "open_bundled", "open_dropped", "version", "included_versions", "save"],
    "downloads": ["download"],
}
_MODULE_OF = {name: module for module, names in _FUNCTIONS_BY_MODULE.items() for name in names}


class Desk:
    """It keeps nothing that a request needs, so it can be restarted at any time."""

    def __init__(self, folder: str) -> None:
        self.folder = Folder(os.path.realpath(folder))

    def answer(self, request: str) -> str:
        return reply(self.folder, lambda: self._call(**json.loads(request)))

    def _call(self, function: str, draft: dict[str, object], **arguments: object) -> object:
        answering = resolve_name(f"{__package__}.{_MODULE_OF[function]}:{function}")
        sent = Draft.sent(self.folder, draft)
        with sent.reading():
            return answering(sent, **arguments)
