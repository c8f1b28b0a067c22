"""A table of word pairs to a corpus that a learner can take."""

import os
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.faults import located
from wugsmith.engine.grammar import Grammar, InventoryDeclaration, SegmentDeclaration, Statement
from wugsmith.engine.sounds.symbols import INVISIBLE, UnknownSymbol, named
from wugsmith.engine.tags import tags
from wugsmith.experiments.notes import Tell, to_stderr
from wugsmith.experiments.predictors import predictor_notes, uses_tags, with_row_tags
from wugsmith.learner.common.corpus import EDGE, Corpus, Pair, Word
from wugsmith.tables.columns import AS_HEADED, Columns
from wugsmith.tables.files import FilePath
from wugsmith.tables.java_files import is_java_file, read_features, read_illicit, read_java_file
from wugsmith.tables.pairs import read_pairs
from wugsmith.tables.reader import bundled_table
from wugsmith.tables.table import Table

_INVENTORIES = ("ipa", "english", "letters")
_PHONETIC = re.compile("[\u0250-\u02b8\u02c8\u02cc\u02d0\u02e0-\u02e9\u0361\u035cŋ]")  # seldom seen in spelling
_UNSEEN = dict.fromkeys(map(ord, INVISIBLE))
_PLAIN = re.compile("[a-zæøœðθ+.:]*")  # might be either
_PHONETIC_ONE_IN = 20  # a table counts as transcribed if one word in so many has a phonetic symbol
_SPACED_TOKENS = 1.5  # to a word: with more, and
_SPACED_SHORT_SHARE = 1 / 4  # more than this share of them one letter long, spaces divide segments
_REPLACEMENT = "\ufffd"
_REPLACEMENT_AS_MAC_ROMAN = _REPLACEMENT.encode().decode("mac-roman")
_UNWRITABLE = re.compile("[\0\n\v\f\r\x1c-\x1e\x85\u2028\u2029\ud800-\udfff]")


def read_corpus(
    table: Any,
    inventory: FilePath | None = None,
    columns: Columns = AS_HEADED,
    encoding: str | None = None,
    *,
    illicit: FilePath | Sequence[str] | None = None,
    given: Sequence[Grammar] = (),
    learners: Sequence[str] = (),
    takes_inventory: bool = True,
    tell: Tell = to_stderr,
) -> Corpus:
    """Read pairs under an inventory: the one named, else that of a `given` grammar, else the one that fits the words.

    `illicit` lists the sequences that the language forbids. `tell` gets each note on how the table was understood.
    The pairs have tags if one of the `learners` uses them. `takes_inventory` says if the user has an --inventory.
    A `.in` file of Albright and Hayes's Java learner brings its own features, illicit sequences and test forms.
    """
    java = read_java_file(table, encoding) if is_java_file(table) else None
    rows = read_pairs(java.pairs if java else table, columns, encoding)
    notes = [*rows.notes, *predictor_notes(rows, learners)]
    if java and not (inventory or given):
        notes += java.notes
    for note in notes:
        tell(note)
    words = _filled(rows, "stem") + _filled(rows, "form")
    declarations = chosen_declarations(inventory, given, encoding)
    if not declarations and java and java.features:
        declarations = _inlined(java.features)
    if not declarations:
        name = "english" if bundled_table(table) else _fitting(rows, words)
        declarations = (InventoryDeclaration(name),)
        if name == "letters":
            tell("Read the words as spelling (--inventory letters). For transcriptions, give --inventory ipa.")
    engine = Engine(Grammar(declarations))
    if engine.inventory.name == "letters" and _is_spaced(words):
        tell("In spelling a space is a letter like any other. If spaces divide your segments, give a feature table.")
    declarations += engine.declarations(words)
    engine = Engine(Grammar(declarations))
    choosable = takes_inventory and not given
    pairs = _pairs(engine, rows, any(grammar.cells for grammar in given), choosable, tell)
    if rows.tag_columns and any(map(uses_tags, learners)):
        pairs = with_row_tags(pairs, rows, tell)

    lists = list(java.illicit) if java else []
    if illicit is not None:
        lists = [read_illicit(illicit, encoding)]
    forbidden = tuple(sequence for listing in lists for sequence in _sequences(engine, listing)) if lists else None
    wugs = tuple(split_column(engine, java.wugs, "stem")) if java else ()
    return Corpus(pairs, declarations, forbidden, wugs)


def _pairs(engine: Engine, rows: Table, keep_cells: bool, choosable: bool, tell: Tell) -> tuple[Pair, ...]:
    """A table of one cell is read without it, unless `keep_cells`."""
    stems, forms = split_column(engine, rows, "stem", choosable), split_column(engine, rows, "form", choosable)
    typed_stems, typed_forms = ([_visible(text) for text in rows.words(name)] for name in ("stem", "form"))
    stem_names: dict[Word, str] = {}  # a stem that is typed in two ways is still one word
    for typed, stem in sorted(zip(typed_stems, stems, strict=True)):
        stem_names.setdefault(stem, typed)
    lemmas, cells = _labels(rows, "lemma"), _labels(rows, "cell")
    frequencies = _frequencies(rows, tell)
    if len(set(cells)) > 1:
        _check_cells(rows, cells)
    elif not keep_cells:
        cells = [None] * len(rows)
    return tuple(
        Pair(
            stem,
            forms[row],
            lemmas[row] or stem_names[stem],
            cells[row],
            frequencies[row],
            rows.place(row),
            typed_stems[row],
            typed_forms[row],
            nameless=lemmas[row] is None,
        )
        for row, stem in enumerate(stems)
    )


def _check_cells(rows: Table, cells: list[str | None]) -> None:
    if None in cells:
        hint = "Name the cell in every row, or in none."
        raise WugsmithError("this row has no cell", rows.place(cells.index(None), "cell"), hint)
    for cell in filter(None, dict.fromkeys(cells)):
        if "|" in cell or any(tag.startswith("!") for tag in tags(cell)):
            hint = "In a rule's scope, | parts alternatives and ! negates a tag. Rename the cell."
            raise WugsmithError(f"a rule could not name the cell {cell}", rows.place(cells.index(cell), "cell"), hint)


def content_of(pair: Pair) -> tuple[object, ...]:
    """What a pair says, whatever its place and its typing: what a checksum of the data covers."""
    return pair.stem, pair.form, pair.lemma, pair.cell, pair.frequency, *pair.tags


def _visible(text: str) -> str:
    """The text as a `.rules` file gives it back."""
    return unicodedata.normalize("NFC", text.translate(_UNSEEN)).strip()


def _labels(pairs: Table, name: str) -> list[str | None]:
    """The lemmas or the cells, each of which must fit on a line of the grammar."""
    labels = [_visible(label or "") or None for label in pairs.optional(name)]
    for row, label in enumerate(labels):
        if label and (found := _UNWRITABLE.search(label)):
            cause = f"this {name} has a line break or a control character in it: {named(found[0])}"
            raise WugsmithError(cause, pairs.place(row, name), "Retype it on one line.")
    return labels


def _sequences(engine: Engine, table: Table) -> list[Word]:
    """Illicit sequences, in which a `#` at either end is the edge of the word."""
    texts = table.words("stem")
    inner = replace(table, rows=[[text.strip("# ")] for text in texts])
    _filled(inner, "stem", "sequence")
    sequences = []
    for text, word in zip(texts, split_column(engine, inner, "stem"), strict=True):
        if text.startswith("#"):
            word = (EDGE, *word)
        if text.endswith("#"):
            word = (*word, EDGE)
        sequences.append(word)
    return sequences


def split_column(engine: Engine, table: Table, name: str, choosable: bool = False) -> list[Word]:
    """The segments of each word in a column. The first bad word is an error at its cell."""
    texts = table.words(name)
    words = engine.read(texts)
    faults = words.faults()
    for row, fault in faults.items():
        hint = hint_for_a_table(fault, texts[row], engine.inventory.name, choosable)
        if len(faults) > 1:
            hint += f"\nIn all, {len(faults):,} words of this column can't be read."
        fault = located(fault, texts[row], row)
        raise table.locate(WugsmithError(fault.cause, fault.place, hint), row, name)
    return engine.segments(words)


def hint_for_a_table(fault: WugsmithError, text: str, inventory: str, choosable: bool = True) -> str:
    """The engine's own hint may be to declare a symbol, but there is no grammar yet to declare it in.

    The inventory is `choosable` if --inventory could change it.
    """
    unknown = fault if isinstance(fault, UnknownSymbol) else None
    if (unknown and _REPLACEMENT in unknown.symbol) or _REPLACEMENT_AS_MAC_ROMAN in text:
        return "An editor has put a replacement character for symbols that it couldn't read. Find an older copy."
    if not (unknown and unknown.declarable):
        return fault.hint
    if inventory == "custom":
        return f"{unknown.advice}Give it a row in the feature file."
    if not choosable:
        return f"{unknown.advice}Mend the word, or leave it out."
    return f"{unknown.advice}For spelling, give --inventory letters; for symbols of your own, --inventory FEATURES.tsv."


def _filled(pairs: Table, name: str, noun: str = "") -> list[str]:
    words = pairs.words(name)
    if "" in words:
        hint = "Fill it in, or delete the row."
        if pairs.source == "<table>":
            hint += " (pandas reads the words nan and null as missing, unless given keep_default_na=False.)"
        raise WugsmithError(f"this row has no {noun or name}", pairs.place(words.index(""), name), hint)
    if broken := [row for row, word in enumerate(words) if "\n" in word]:
        raise WugsmithError(f"this {name} has a line break in it", pairs.place(broken[0], name), "Give one word.")
    return words


def _frequencies(pairs: Table, tell: Callable[[str], None]) -> list[float]:
    counts = pairs.numbers("frequency") if "frequency" in pairs else []
    for row, count in enumerate(counts):
        if count is not None and count < 0:
            raise WugsmithError("a frequency can't be below zero", pairs.place(row, "frequency"))
    if not any(counts):
        return [1.0] * len(pairs)
    least = min(1.0, *filter(None, counts))
    if None in counts:
        first = pairs.lines[counts.index(None)]
        tell(f"Took {least:g} for each missing frequency: {counts.count(None):,}, the first on line {first}.")
    return [least if count is None else count for count in counts]


def chosen_declarations(name: FilePath | None, given: Sequence[Grammar], encoding: str | None) -> tuple[Statement, ...]:
    """The inventory and segments of the user's choice and of the given grammars; none if there are neither."""
    lines = [_inventory(name, encoding)] if name else []
    lines += [line for grammar in given for line in grammar.every(InventoryDeclaration)]
    if not lines and not given:
        return ()
    chosen, *others = lines or [InventoryDeclaration("ipa")]
    for line in others:
        if _inlined(line) != _inlined(chosen):
            hint = "Leave out --inventory: the words are read as this grammar reads them."
            raise WugsmithError(f"this grammar's inventory is {line.name}, not {chosen.name}", line.place, hint)
    segments = [line for grammar in given for line in grammar.every(SegmentDeclaration)]
    return tuple(dict.fromkeys([*_inlined(chosen), *segments]))


def _inventory(name: FilePath, encoding: str | None) -> InventoryDeclaration:
    if name in _INVENTORIES:
        return InventoryDeclaration(str(name))
    if not os.path.exists(name) and "." not in os.fspath(name):
        hint = did_you_mean(os.fspath(name), _INVENTORIES, "Give ipa, english, letters or a feature table's path.")
        raise WugsmithError(f"there is no inventory {name}", hint=hint)
    if os.fspath(name).lower().endswith(".fea"):
        return read_features(name, encoding)
    from wugsmith.tables.feature_table import read_feature_table

    return InventoryDeclaration(os.fspath(name), read_feature_table(os.fspath(name), encoding))


def _inlined(line: InventoryDeclaration) -> tuple[Statement, ...]:
    """A feature table's rows go into the grammar, which then runs in any folder."""
    if line.table is None:
        return (InventoryDeclaration(line.name),)
    return (InventoryDeclaration("custom"), *(replace(row, gap=False) for row in line.table))


def _fitting(pairs: Table, words: list[str]) -> str:
    """`ipa` if the words show that they are transcribed, or could well be; otherwise `letters`."""
    others = [word for word in words if not _PHONETIC.search(word)]
    if _is_spaced(words) or _PHONETIC_ONE_IN * (len(words) - len(others)) >= len(words):
        return "ipa"
    tagged = any(";" in (cell or "") for cell in pairs.optional("cell"))  # UniMorph's data are spelt
    return "ipa" if all(map(_PLAIN.fullmatch, others)) and not tagged else "letters"


def _is_spaced(words: list[str]) -> bool:
    """Whether spaces divide segments, which are short, rather than words."""
    tokens = " ".join(words).split()
    short = sum(len(token) == 1 for token in tokens)
    return len(tokens) > _SPACED_TOKENS * len(words) and short > _SPACED_SHORT_SHARE * len(tokens)
