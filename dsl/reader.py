"""A `.rules` file to a grammar, in passes: lines.py, declarations.py, the other statements here, and references.py."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import assert_never

from wugsmith.dsl.declarations import Declarations
from wugsmith.dsl.drafts import ClassDraft, Draft, EntryDraft, HeavyDraft, RuleDraft, SegmentDraft, SyllablesDraft
from wugsmith.dsl.lines import Line, Lines
from wugsmith.dsl.locating import locate
from wugsmith.dsl.mistakes import MOST_ERRORS, on_line
from wugsmith.dsl.references import broken_references
from wugsmith.dsl.rule_reader import RuleReader
from wugsmith.engine import grammar as model
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar, Statement
from wugsmith.engine.traits import Traits
from wugsmith.tables.files import UTF8, FilePath, name_of, read_text


def load_grammar(name: FilePath, encoding: str | None = None) -> Grammar:
    """Read a `.rules` file, or the bundled grammar of that name."""
    path = locate(name)
    return read_grammar(read_text(path, encoding or UTF8), name_of(path), encoding)


def read_grammar(text: str, source: str = "<grammar>", encoding: str | None = None) -> Grammar:
    """Read a grammar's text. Included files are looked for beside `source`."""
    grammar, errors = read_leniently(text, source, encoding)
    if errors:
        raise errors[0]
    return grammar


def read_leniently(
    text: str, source: str = "<grammar>", encoding: str | None = None
) -> tuple[Grammar, list[WugsmithError]]:
    """The grammar of the lines that are right, and an error for each line that isn't."""
    lines = Lines(text, source, encoding)
    declarations = Declarations(lines)
    errors = lines.errors + declarations.errors
    statements = _statements(lines.top_level, declarations, RuleReader(declarations), errors)
    grammar = _with_tests_resolved(Grammar(statements, source))
    marks = {name for line in lines.every(RuleDraft) for name in (line.draft.name, line.draft.settings.get("mark"))}
    errors += islice(broken_references(grammar, declarations.engine, marks), MOST_ERRORS)
    return grammar, errors


def _statements(
    lines: Sequence[Line[Draft]], declarations: Declarations, rules: RuleReader, errors: list[WugsmithError]
) -> tuple[Statement, ...]:
    """The statements of one file. A line with a mistake adds to `errors` instead."""
    statements: list[Statement] = []
    block = model.Block()
    for line in lines:
        match draft := line.draft:
            case EntryDraft():
                statements.append(_entry(draft, line))
            case RuleDraft():
                try:
                    statements.append(rules.read(draft, line, block))
                except WugsmithError as error:
                    errors.append(on_line(error, line.place))
            case model.Block():
                block = line.placed(draft)
                statements.append(block)
            case model.Stage():
                block = model.Block()
                statements.append(line.placed(draft))
            case model.Include():
                included = _statements(line.included, declarations, rules, errors)
                statements.append(line.placed(replace(draft, statements=included)))
            case (
                model.InventoryDeclaration()
                | SegmentDraft()
                | model.Phonemes()
                | model.FeatureDeclaration()
                | ClassDraft()
                | SyllablesDraft()
                | HeavyDraft()
                | model.Phrases()
                | model.Macron()
            ):
                if line in declarations.statements:
                    statements.append(declarations.statements[line])
            case model.Comment() | model.Cells() | model.Scorer() | model.Lexicon() | model.Test():
                statements.append(line.placed(draft))
            case _:
                assert_never(draft)
    return tuple(statements)


def _with_tests_resolved(grammar: Grammar) -> Grammar:
    """Only the whole grammar tells whether a name with no sign, in a test's brackets, is a tag or a mark."""
    if not any(test.tags for test in grammar.tests):
        return grammar

    def resolved(test: model.Test) -> model.Test:
        marks, tags = Traits(test.marks, test.tags).resolved(grammar)
        return replace(test, marks=marks or (), tags=tags or ())

    statements = (resolved(line) if isinstance(line, model.Test) else line for line in grammar.statements)
    return Grammar(tuple(statements), grammar.source)


def _entry(draft: EntryDraft, line: Line[Draft]) -> model.Entry:
    """Built in one step, and not by `line.placed`, since a lexicon may be large."""
    marks, listed, stems, settings, comment = draft.details
    return model.Entry(
        draft.lemma, draft.stem, marks, listed, stems=stems, comment=comment, place=line.place, gap=line.gap, **settings
    )
