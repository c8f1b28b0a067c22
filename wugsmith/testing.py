"""Hold a grammar to its `test` lines and its golden file."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from wugsmith.tables.golden import Row, golden_path, read_golden
from wugsmith.dsl.saving import write_golden
from wugsmith.tables.results import Results
from wugsmith.engine.derivation import WORD, Engine
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import Grammar, Test
from wugsmith.engine.lemmas import lemmas_as_words
from wugsmith.engine.lexicon import marking
from wugsmith.engine.batch.styles import DOTTED
from wugsmith.storing import GrammarLike, load

Key: TypeAlias = tuple[str, str, str]  # a lemma, or else a stem; and a cell
CHANGE = ("word", "cell", "golden", "now")
ABSENT = "(absent)"


@dataclass(frozen=True)
class Verdict:
    """What a grammar's tests found. It is true if they passed."""

    source: str
    tests: int
    failures: list[WugsmithError]  # `test` lines that fail, and words of the golden file that can't be derived
    golden: str | None = None  # the file, if there is one
    forms: int = 0
    changes: Results = field(default=Results(CHANGE, []))  # from the golden file as it was
    updated: bool = False

    def __bool__(self) -> bool:
        return not self.failures and (self.updated or not self.changes)

    def summary(self, limit: int | None = 40) -> str:
        """The changed forms, at most `limit` of them, and a line that sums up."""
        lines = Results(CHANGE, self.changes.rows[:limit]).aligned() if self.changes else []
        if limit is not None and len(self.changes) > limit:
            lines.append(f"... and {len(self.changes) - limit:,} more")
        parts = [_count(self.tests, "test line")]
        if not self.golden:
            parts.append("no golden file")
        elif self.updated:
            parts.append(f"{_count(self.forms, 'form')} written to {self.golden}")
        else:
            parts.append(_count(self.forms, "golden form"))
        wrong = [_count(len(self.failures), "failure")] * bool(self.failures)
        wrong += [_count(len(self.changes), "change")] * bool(self.changes)
        status = "FAILED" if not self else "passed" if self.tests or self.golden else "nothing to test"
        lines.append(f"{self.source}: {status}: {', '.join(parts + wrong)}")
        return "\n".join(lines)

    def __str__(self) -> str:
        return "\n".join([*map(str, self.failures), self.summary()])


def run_tests(grammar: GrammarLike, *, update: bool = False, words: Sequence[str] = ()) -> Verdict:
    """Run a grammar's `test` lines, and compare its forms with those of the golden file beside it.

    That file has every lemma in every cell, and any other words put there. `update` rewrites it, adding `words`.
    """
    name, grammar = grammar, load(grammar)
    saved = os.path.isfile(grammar.source)
    if update and not (saved and (isinstance(name, Grammar) or os.path.isfile(name))):
        hint = "Save the grammar in a file of your own; `wugsmith grammars NAME` copies a bundled one."
        raise WugsmithError("only a grammar in a file of your own can have its golden file updated", hint=hint)
    if words and not update:
        raise WugsmithError("words are added to a golden file only when it is updated", hint="Add --update.")
    source = grammar.source if isinstance(name, Grammar) else os.fspath(name)
    failures, path = failed_tests(grammar), golden_path(grammar.source)
    old = read_golden(path) if saved else None
    if old is None and not update:
        return Verdict(source, len(grammar.tests), failures)

    engine, added = Engine.of(grammar), [words] if isinstance(words, str) else words
    for fault in lemmas_as_words(engine.lexicon, added).values():
        raise fault
    new, faults = _derive(engine, _wanted(grammar, old or [], added))
    changes = Results(CHANGE, [] if old is None or faults else list(_changes(engine, old, new)))
    if update and not faults:
        write_golden(path, new)
    golden = None if old is None and faults else os.path.basename(path)
    return Verdict(source, len(grammar.tests), failures + faults, golden, len(new), changes, update and not faults)


def failed_tests(grammar: Grammar) -> list[WugsmithError]:
    """An error for each `test` line that fails, at the form that it expects."""
    engine, tests = Engine.of(grammar), grammar.tests
    asked = [(number, stem) for number, test in enumerate(tests) for stem in _stems(engine, test)]
    outputs = engine.apply(
        [stem for _, stem in asked], [tests[n].lemma for n, _ in asked], [tests[n].cell for n, _ in asked]
    )
    faults = {asked[row][0]: fault for row, fault in outputs.faults.items()}
    derived: list[dict[str, None]] = [{} for _ in tests]
    for (number, _), forms in zip(asked, outputs.forms, strict=True):
        derived[number] |= dict.fromkeys(forms)
    failures = []
    for number, (test, got) in enumerate(zip(tests, derived, strict=True)):
        if number in faults:
            failures.append(WugsmithError(faults[number].cause, test.place, faults[number].hint))
        elif not got:
            failures.append(unlisted_lemma(engine, test))
        elif not _agree(engine, test.forms, got):
            failures.append(_mismatch(test, got))
    return failures


def unlisted_lemma(engine: Engine, test: Test) -> WugsmithError:
    otherwise = f"Put a form between slashes: test /{test.lemma}/ => …"
    hint = did_you_mean(test.lemma or "", engine.lexicon.by_lemma, otherwise)
    return WugsmithError(f"the lexicon has no lemma {test.lemma}", test.place, hint)


def _stems(engine: Engine, test: Test) -> list[str]:
    if test.lemma is not None:
        entries = engine.lexicon.by_lemma.get(test.lemma, ())
        stems = list(dict.fromkeys(engine.grammar.entries[number].stem for number in entries))
    else:
        stems = [test.word or ""]
    marks = ", ".join("-+"[plus] + name for name, plus in sorted(marking(test.marks)))
    return [f"{stem}[{marks}]" for stem in stems] if test.marks else stems


def _mismatch(test: Test, got: Iterable[str]) -> WugsmithError:
    place = test.place
    if place and "=>" in place.text:
        place = place.at(len(place.text) - len(place.text.partition("=>")[2].lstrip()) + 1)
    word = test.lemma or f"/{test.word}/"
    cause = f"{word}{f' ({test.cell})' if test.cell else ''} gives {_shown(got)}, not {_shown(test.forms)}"
    return WugsmithError(cause, place, "`wugsmith apply --trace` shows the derivation.")


def _agree(engine: Engine, expected: Collection[str], got: Collection[str]) -> bool:
    """Whether these are the same forms, in any order and spelling. Syllable edges count if they are expected."""
    if set(expected) == set(got):
        return True
    dotted = any("." in form for form in expected)

    wanted, derived = engine.read(list(expected)), engine.read(list(got))
    if dotted and engine.syllabify and not derived.styled(DOTTED):  # as when a stem of one syllable gains another
        derived = engine.syllabify(derived)
    one, other = (set(words.fingerprints(boundaries=False, dots=dotted).tolist()) for words in (wanted, derived))
    return one == other


def _wanted(grammar: Grammar, old: Sequence[Row], words: Sequence[str]) -> list[Row]:
    """What the golden file should hold, less the forms. A grammar with nothing else starts from its test words."""
    lexicon = [Row(entry.lemma, entry.stem, place=entry.place) for entry in grammar.entries]
    others = [*(row for row in old if not row.lemma), *(Row("", " ".join(word.split())) for word in words if word)]
    stems = lexicon + others or [Row("", test.word, place=test.place) for test in grammar.tests if test.word]
    if not stems and not old:
        hint = "Give the grammar a lexicon, or add a word list with --update -i FILE."
        raise WugsmithError(f"{grammar.source} has no words for a golden file", hint=hint)
    cells = grammar.cells or [*(row.cell for row in old), *(test.cell or "" for test in grammar.tests)] or [""]
    cells = list(dict.fromkeys(cells))
    distinct = {(row.lemma, row.stem): row for row in stems}.values()
    return [row._replace(cell=cell) for row in distinct for cell in cells]


def _derive(engine: Engine, wanted: Sequence[Row]) -> tuple[list[Row], list[WugsmithError]]:
    outputs = engine.apply([row.stem for row in wanted], [row.lemma for row in wanted], [row.cell for row in wanted])
    faults = {}
    for number, fault in outputs.faults.items():
        if wanted[number].place and fault.place and fault.place.file == WORD:
            fault = WugsmithError(fault.cause, wanted[number].place, fault.hint)
        faults[fault.cause] = fault
    rows = [row._replace(form=form) for row, forms in zip(wanted, outputs.forms, strict=True) for form in forms]
    return rows, list(faults.values())


def _changes(engine: Engine, old: Iterable[Row], new: Iterable[Row]) -> Iterable[tuple[str, ...]]:
    """A lemma is the same word whatever its stem, so a reanalysis that keeps the forms is no change."""
    before, after = _by_word(old), _by_word(new)
    for key in after | before:
        was, now = before.get(key, []), after.get(key, [])
        if not _agree(engine, was, now):
            yield key[0] or f"/{key[1]}/", key[2], _shown(was) or ABSENT, _shown(now) or ABSENT


def _by_word(rows: Iterable[Row]) -> dict[Key, list[str]]:
    forms: dict[Key, list[str]] = {}
    for row in rows:
        forms.setdefault((row.lemma, "" if row.lemma else row.stem, row.cell), []).append(row.form)
    return forms


def _shown(forms: Iterable[str]) -> str:
    return " ~ ".join(form or "∅" for form in dict.fromkeys(forms))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
