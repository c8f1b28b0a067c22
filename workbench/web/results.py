"""The views of a draft."""

from dataclasses import dataclass, replace
from functools import lru_cache

from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.reader import read_table
from wugsmith.workbench import views
from wugsmith.workbench.web.drafts import CACHED, WORDS, Draft


@dataclass(frozen=True)
class Shown:
    titles: dict[str, str]  # of the views on offer, by name
    view: str
    html: str = ""
    failure: str = ""  # why the view couldn't be drawn


def show(draft: Draft, view: str) -> Shown:
    """The view of that name, or the first if this grammar has no such view."""
    titles = {offer.name: offer.title for offer in views.offered(subject(draft))}
    view = view if view in titles else next(iter(titles))
    try:
        return Shown(titles, view, views.drawn(view, subject(draft)))
    except WugsmithError as error:
        return Shown(titles, view, failure=draft.folder.without_root(str(error)))


def derive(draft: Draft, word: str) -> str:
    return views.derivation(subject(draft), word)


def undergoers(draft: Draft, line: int) -> list[str]:
    return views.undergoers(subject(draft), line)


def changes(draft: Draft, before: str) -> str:
    return views.changes(subject(replace(draft, grammar=before)), subject(draft))


@lru_cache(CACHED)
def subject(draft: Draft) -> views.Subject:
    return views.Subject(draft.checked_grammar(), [read_table(WORDS)] if draft.words.strip() else [])
