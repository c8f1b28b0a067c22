"""The compact learner: rules, then marks, then whatever must be listed."""

from collections.abc import Sequence
from dataclasses import replace

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Cells, Comment, Entry, Grammar, Lexicon, Statement
from wugsmith.learner.common.corpus import Corpus, Learned, Progress
from wugsmith.learner.common.deriver import Deriver
from wugsmith.learner.common.given import with_headings
from wugsmith.learner.common.lexemes import Lexeme, cells_of, lexemes_of
from wugsmith.learner.compact.given import Given
from wugsmith.learner.compact.lexicon import exact, notes, words_of
from wugsmith.learner.compact.options import Options
from wugsmith.learner.compact.rules import Rules, learn_rules
from wugsmith.learner.compact.spelling import respelt
from wugsmith.learner.compact.support import supported


def learn(corpus: Corpus, options: Options, progress: Progress) -> Learned:
    start = options.start or Grammar()
    corpus = corpus if start.rules else respelt(corpus, start)
    lexemes = lexemes_of(corpus.pairs)
    cells = cells_of(lexemes)
    given = Given(start, corpus.declarations, cells)
    deriver = Deriver(given.around(()))
    hers = given.entries(lexemes, deriver.engine)
    entries = [own or new for own, new in zip(hers, _plain_entries(lexemes, corpus, deriver.engine), strict=True)]
    entries = given.with_marks(deriver, entries, lexemes)

    learned, statements = Rules([], {}, {}, []), list[Statement]()
    if lexemes and not (start.rules and all(deriver.right(words_of(entries, lexemes)))):
        learned = learn_rules(given.remainder(entries, lexemes), lexemes, given, progress)
        entries = [replace(one, marks=(*one.marks, *learned.marks.get(n, ()))) for n, one in enumerate(entries)]
        entries = given.with_marks(Deriver(given.around(learned.statements)), entries, lexemes)
        statements, entries, right = supported(learned, given, entries, lexemes)
        deriver = Deriver(given.around(statements))
        entries = exact(deriver.engine, entries, lexemes, right)

    updated = {id(own): entry for own, entry in zip(hers, entries, strict=True) if own}
    lines = [updated.get(id(line), line) for line in (*given.around(statements), *given.rest)]
    new = [entry for own, entry in zip(hers, entries, strict=True) if not own]
    progress(1)
    if cells and all(cells) and not start.every(Cells):
        below = (n for n, line in enumerate(lines) if isinstance(line, Entry | Lexicon))
        lines.insert(next(below, len(lines)), Cells(tuple(map(str, cells)), gap=True))
    ends = [n + 1 for n, line in enumerate(lines) if isinstance(line, Entry | Lexicon)]
    at = ends[-1] if ends else len(lines)
    grammar = Grammar(tuple(with_headings([*lines[:at], *_lexicon(new, heading=not ends), *lines[at:]])))
    return Learned(grammar, tuple(notes(deriver, entries, lexemes, corpus.disputed, learned.unparalleled)))


def _plain_entries(lexemes: Sequence[Lexeme], corpus: Corpus, engine: Engine) -> list[Entry]:
    counted = any(pair.frequency != 1 for pair in corpus.pairs)
    return [
        Entry(one.lemma, one.first.stem_text(engine), frequency=one.frequency if counted else None) for one in lexemes
    ]


def _lexicon(entries: Sequence[Entry], heading: bool) -> list[Statement]:
    """Marked stems, then stems with listed forms, then the plain ones, which only scoring and parsing need."""
    lines: list[Statement] = [Lexicon(gap=True)] if heading else []
    sections = {
        "Stems with marks": [entry for entry in entries if entry.marks and not entry.listed],
        "Stems with forms that no rule derives": [entry for entry in entries if entry.listed],
        "Regular stems": [entry for entry in entries if not entry.marks and not entry.listed],
    }
    for title, section in sections.items():
        lines += [Comment(title, gap=len(lines) != 1), *section] if section else []
    return lines
