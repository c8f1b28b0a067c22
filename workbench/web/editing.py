"""What the page's editor asks. The answers are those that the language server gives."""

from dataclasses import dataclass
from typing import TypeAlias

from wugsmith.engine.errors import WugsmithError
from wugsmith.workbench import completion, diagnostics, formatting, hover, names
from wugsmith.workbench.text import Edit, Position, Units, edited
from wugsmith.workbench.web.drafts import Draft

Place: TypeAlias = dict[str, int]  # the fields of a Position


@dataclass(frozen=True)
class Renaming:
    edits: list[Edit]  # to the draft itself
    others: dict[str, str]  # the new text of each other file, by its name


def lint(draft: Draft) -> list[diagnostics.Diagnostic]:
    return diagnostics.diagnostics(draft.document)


def explain(draft: Draft, at: Place) -> hover.Hover | None:
    return hover.hover(draft.document, Position(**at))


def complete(draft: Draft, at: Place, asked: bool) -> completion.Completions:
    return completion.completions(draft.document, Position(**at), asked)


def tidy(draft: Draft) -> Edit | None:
    draft.checked_grammar()
    return formatting.formatting(draft.document)


def old_name(draft: Draft, at: Place) -> str:
    return _name_at(draft, at).token.name


def rename(draft: Draft, at: Place, name: str) -> Renaming:
    edits = names.rename(_name_at(draft, at), name)
    own = edits.pop(draft.document.path, [])
    return Renaming(own, {draft.folder.name(path): _edited(draft, path, edits[path]) for path in edits})


def _name_at(draft: Draft, at: Place) -> names.Use:
    if name := names.name_at(draft.document, Position(**at)):
        return name
    raise WugsmithError("there is no name at the cursor", hint="Put it on a rule, mark, class, tag, lemma or cell.")


def _edited(draft: Draft, path: str, edits: list[Edit]) -> str:
    text = draft.document.open(path).text
    for edit in sorted(edits, key=lambda edit: edit.span.start, reverse=True):
        text = edited(text, edit, Units.UTF16)
    return text
