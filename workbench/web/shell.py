"""The page as it is first sent. It holds a grammar with its results, so that it shows them before Python answers."""

import json
import os
from importlib.resources import files

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.sounds.inventory import INVENTORIES
from wugsmith.learner.registry import LEARNERS
from wugsmith.tables.html_templates import render
from wugsmith.workbench import views
from wugsmith.workbench.symbols import every_symbol
from wugsmith.workbench.web.drafts import Draft
from wugsmith.workbench.web.files import Opened, open_bundled, open_file
from wugsmith.workbench.web.folder import Folder, version_of
from wugsmith.workbench.web.reading import read
from wugsmith.workbench.web.replies import as_json
from wugsmith.workbench.web.results import Shown, show

ASSETS = str(files("wugsmith.workbench.assets"))
FIRST_LINES = 100  # that are coloured beforehand
# dunbar-el must be given a file of phonology, which the page has no place for.
OFFERED_LEARNERS = {name: learner for name, learner in LEARNERS.items() if name != "dunbar-el"}


def page_html(folder: str, first: str | None, in_browser: bool) -> str:
    """`first` is the name of a file in the folder, which may be new, or else of a bundled grammar."""
    opened = Folder(os.path.realpath(folder))
    with opened.confining({}):
        start = _start(opened, first)
    draft = Draft(opened, start.name, start.grammar or "", start.words)
    with draft.reading():
        reading, shown = read(draft, 0, FIRST_LINES), _shown(draft)
    settings = {
        "inBrowser": in_browser,
        "place": "" if in_browser else version_of(os.fsencode(opened.root)),
        "isChosen": first is not None,
        "start": start,
        "reading": reading,
        "shown": shown,
    }
    return render(
        "workbench.web/page.html",
        settings=json.loads(as_json(settings)),
        in_browser=in_browser,
        style_sheets=views.STYLE_SHEETS,
        symbols=every_symbol(),
        learners=OFFERED_LEARNERS,
        inventories=[name for name in INVENTORIES if name != "custom"],
    )


def _start(folder: Folder, first: str | None) -> Opened:
    if first is None:
        grammar, words = (
            files(__package__).joinpath(name).read_text("utf-8") for name in ("example.rules", "example.txt")
        )
        return Opened("example.rules", grammar, words)
    if os.path.isfile(folder.path(first)):
        return open_file(Draft(folder), first)
    return Opened(first, "") if first.endswith(".rules") else open_bundled(Draft(folder), first)


def _shown(draft: Draft) -> Shown | None:
    try:
        return show(draft, "")
    except WugsmithError:  # the page will ask again, and say why
        return None
