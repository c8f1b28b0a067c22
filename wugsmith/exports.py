"""Grammars for other tools: finite-state compilers, LaTeX, and word processors."""

from typing import TYPE_CHECKING

from wugsmith.experiments.notes import Tell, to_stderr
from wugsmith.files import GrammarLike, load
from wugsmith.tables.requests import Names, listed

if TYPE_CHECKING:
    from wugsmith.dsl.export.choice import Choice


def foma(grammar: GrammarLike, *, cell: str | None = None, tell: Tell = to_stderr) -> str:
    """A foma script that leaves on the stack the network from words to their forms, in one cell or in any.

    A rule that can't be exported exactly is an error that names it. `tell` hears of compounds that are left out.
    """
    from wugsmith.dsl.export.foma.compounds import caveat
    from wugsmith.dsl.export.foma.script import foma_script

    grammar = load(grammar)
    script = foma_script(grammar, cell)
    if note := caveat(grammar):
        tell(note)
    return script


def latex(
    grammar: GrammarLike,
    words: Names = (),
    *,
    lemma: Names = None,
    cell: str | None = None,
    parts: Names = None,
    rules: Names = None,
    document: bool = False,
    gloss: str | None = None,
) -> str:
    """LaTeX fragments, or a whole `document`, with these `parts`: `rules`, `derivations`, `prosody` and `paradigms`.

    By default: the rules; the derivations of the words or lemmas, or else of the first `test` lines, and their feet and
    tones; and, if there are a few cells, the paradigms of the words or of a short lexicon. `rules` names the only rules
    to set. The part `glosses` has numbered examples; `gloss`, which is `gb4e` or `expex`, asks for it in that package.
    """
    from wugsmith.dsl.export.paper import paper

    return paper(load(grammar), _choice(words, lemma, cell, parts, rules), document, gloss)


def html(
    grammar: GrammarLike,
    words: Names = (),
    *,
    lemma: Names = None,
    cell: str | None = None,
    parts: Names = None,
    rules: Names = None,
) -> str:
    """A page of plain tables that paste into Word. The choices are those of `latex`, but there is no `prosody`."""
    from wugsmith.dsl.export.plain_tables import tables_html

    return tables_html(load(grammar), _choice(words, lemma, cell, parts, rules))


def markdown(
    grammar: GrammarLike,
    words: Names = (),
    *,
    lemma: Names = None,
    cell: str | None = None,
    parts: Names = None,
    rules: Names = None,
) -> str:
    """The tables of `html`, in Markdown."""
    from wugsmith.dsl.export.plain_tables import tables_markdown

    return tables_markdown(load(grammar), _choice(words, lemma, cell, parts, rules))


def _choice(words: Names, lemma: Names, cell: str | None, parts: Names, rules: Names) -> "Choice":
    from wugsmith.dsl.export.choice import Choice

    return Choice(listed(words), listed(lemma), cell, listed(parts), listed(rules))
