"""What differs between two grammars, and what that does to the words."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wugsmith.dsl.printer import Printer
from wugsmith.dsl.testing.forms import bare_words
from wugsmith.engine.analysis.cases import Case, budget, tested_cases
from wugsmith.engine.analysis.diff.changed_lines import Change, Comparison
from wugsmith.engine.analysis.diff.changed_words import differences
from wugsmith.engine.grammar import Block, ClassDeclaration, Entry, Grammar, Rule, Statement
from wugsmith.tables.results import Results


@dataclass(frozen=True, repr=False)
class Diff:
    """The lines that differ, and the words whose output does. It is true if there are any of either."""

    changes: Results  # change, what, old, new
    words: Results  # word, cell, old, new, responsible
    notes: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.changes or self.words)

    def __repr__(self) -> str:
        lines = []
        for change, what, old, new in self.changes.rows:
            if change == "moved":
                lines.append(f"{change} {what}: now {new}")
            else:
                lines.append(f"{change} {what}")
                lines += [f"  {sign} {text}" for sign, text in (("-", old), ("+", new)) if text]
        if lines:
            lines.append("")
        if self:
            lines.append(self._summary())
        if self.words:
            names = [name for name in self.words.header if name != "cell" or any(self.words["cell"])]
            lines += Results(names, [[row[name] for name in names] for row in self.words]).aligned()
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from wugsmith.tables.results import tables_html

        return tables_html(self.changes, [self._summary().rstrip(":"), *self.notes], {"words": self.words})

    def _summary(self) -> str:
        if not self.words:
            return "No output changes."
        return "1 output changes:" if len(self.words) == 1 else f"{len(self.words):,} outputs change:"


def compare(old: Grammar, new: Grammar, cases: Sequence[Case], exhaustive: bool) -> Diff:
    comparison = Comparison(old, new)
    found, complete = differences(comparison, cases, None if exhaustive else budget(new))
    before, after = Printer(old), Printer(new)
    new_rules = set(map(id, new.rules))

    def name(rule: Rule) -> str:
        printer = after if id(rule) in new_rules else before
        return rule.name or printer.rule(rule)

    def row(change: Change) -> list[str | None]:
        what = _what(change.new, after) if change.new else _what(change.old, before)
        if change.kind == "moved":
            return [change.kind, what, None, f"after {name(change.after)}" if change.after else "first"]
        return [change.kind, what, _line(change.old, before), _line(change.new, after)]

    words = [
        [word.case.word, word.case.cell, word.old, word.new, ", ".join(map(name, word.responsible)) or "(the entry)"]
        for word in found
    ]
    notes = [] if complete else [f"Only {budget(new):,} derivations were compared; `diff --all` compares every one."]
    if comparison.changes and not (cases or old.entries or new.entries):
        notes.append("Neither grammar has a lexicon, so a few words were made up from their rules.")
    if comparison.changes and not found:
        notes += _untried(old, new, cases)
    return Diff(
        Results(["change", "what", "old", "new"], list(map(row, comparison.changes))),
        Results(["word", "cell", "old", "new", "responsible"], words),
        notes,
    )


def _untried(old: Grammar, new: Grammar, cases: Sequence[Case]) -> list[str]:
    """Notes on the blocks whose effect no word that was tried could show."""
    tried = [*cases, *tested_cases(old), *tested_cases(new)]
    stems = [*(case.stem for case in tried), *(entry.stem for entry in (*old.entries, *new.entries))]
    domains = {block.domain for grammar in (old, new) for block, _ in grammar.blocks}
    has_phrase = any(len(bare_words(one, case.stem, case.lemma)) > 1 for one in (old, new) for case in tried)
    has_cycle = any("[" in stem for stem in stems) or any(rule.cycle for rule in (*old.rules, *new.rules))
    notes = []
    if "phrase" in domains and not has_phrase:
        notes.append("No phrase was given or tested, so a change to a @phrase block may not show. Add a test with one.")
    if "cyclic" in domains and not has_cycle:
        notes.append("No word given has brackets, so a change to a @cyclic block may not show. Add a test with some.")
    return notes


def load_as(path: str, original: str) -> Grammar:
    """A copy of a grammar file, such as git makes, with its includes looked for beside the original."""
    from wugsmith.dsl.reader import read_grammar
    from wugsmith.tables.files import read_text

    return read_grammar("" if path in (os.devnull, "/dev/null") else read_text(path), original)


def _what(line: Statement | None, printer: Printer) -> str:
    """What a line is called in the list of changes. One that has no name goes by its keyword."""
    match line:
        case None:
            return ""
        case Rule():
            return f"rule {line.name or printer.rule(line)}"
        case Entry():
            return f"entry {line.lemma}"
        case Block():
            return f"block {line.name}".strip()
        case ClassDeclaration():
            return f"class {line.name}"
        case _:
            keyword, *_ = printer.statement(line).split()
            return keyword


def _line(line: Statement | None, printer: Printer) -> str | None:
    """A statement without its comment and its padding."""
    return re.sub(r"  +", " ", printer.statement(replace(line, comment=""))) if line else None
