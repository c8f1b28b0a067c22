"""Word pairs from any table that holds them: a pair a row, a paradigm a row, or a form a row."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from wugsmith.engine.errors import Place, WugsmithError, did_you_mean
from wugsmith.tables.columns import NOTES, ROLES, Columns, Naming, key
from wugsmith.tables.reader import is_bundled, read_table
from wugsmith.tables.table import Table
from wugsmith.tables.values import GAPS, MAYBE_GAPS, SPREADSHEET_ERRORS

_USED_ROLES = ("stem", "form", "lemma", "cell", "frequency", "class")
_NOT_CELLS = {*NOTES, "id", "no", "#", "meaning", "translation", "definition", "glosses", "english"}
_NOT_CELLS |= {"source", "reference", "page", "pos", "gender", "spelling", "orthography"}
_NAMES_SHOWN = 8  # in a hint
_TOTALS = {"total", "totals", "sum", "mean", "average"}
_VARIANTS = re.compile(r"\s+~\s+")
_VARIANTS_IN_PARADIGM = re.compile(r"\s+[~/]\s+|[,;]\s*|(?<=[^\s/])/(?=[^\s/,;\[])")


class _Link(NamedTuple):
    """Where a pair stands in the table that was read."""

    stem_row: int
    form_row: int
    form_column: int
    form: str
    cell: str = ""
    stem: str = ""  # where it is one of several in its cell


@dataclass(frozen=True)
class _Unfolded(Table):
    """A pair a row, whose places are those of the table that it came from."""

    origin: Table = Table((), ())
    links: Sequence[_Link] = ()

    def place(self, row: int, name: str | None = None) -> Place:
        link = self.links[row]
        if name == "form":
            return self.origin.place_at(link.form_row, link.form_column)
        at = link.stem_row if name == "stem" else link.form_row
        return self.origin.place(at, name if name and name in self.origin else None)


def read_pairs(source: Any, columns: Columns = None, encoding: str | None = None) -> Table:
    """A table with `stem` and `form` columns and a pair a row. Its `notes` say how paradigms were unfolded."""
    table, picks = read_table(source, columns, encoding), Naming.of(columns).picks
    if not table.rows:
        raise WugsmithError(f"{table.source} has no word pairs", hint="Give a row to each stem and its form.")
    if isinstance(table, _Unfolded):
        return table
    if table.guessed:
        _check_unnamed(table)
    if "parameter id" in table and "form" in table:
        table = _wordlist(table, picks.get("language"))
    if "form" not in table:
        table = _wide(table, picks)
    elif {"lemma", "cell"} <= table.roles.keys() and table.roles.get("stem") in (None, table.index("form")):
        table = _long(table, picks.get("stem"))
    else:
        table = _plain(table)
    if not table.rows:
        raise WugsmithError(f"{table.source} has no word pairs", hint=" ".join(table.notes))
    table.check_words("stem", "form", "lemma")
    return table


def _check_unnamed(table: Table) -> None:
    """Without a header, numbers beside the words could be ratings or frequencies, which change the result."""
    for index in table.unused(table.roles.values()):
        if not table.holds_words(index) and any(letter.isdigit() for cell in table.cells(index) for letter in cell):
            before = ",".join(name or "notes" for name in table.header[:index])
            hint = table.advice(
                f"Say what it holds: --columns {before},rating or --columns {before},frequency. "
                f"To leave it aside, --columns {before},notes.",
                "Add a header that calls it rating, frequency or notes.",
            )
            row = next(row for row, cell in enumerate(table.cells(index)) if cell)
            raise WugsmithError(f"column {index + 1} has numbers, but no name", table.place_at(row, index), hint)


def _plain(table: Table) -> Table:
    """A row a pair, or a doublet such as `dived ~ dove`. A total, or a row with neither word, is no pair."""
    column, stem = table.index("form"), table.index("stem")
    stems, forms = table.cells(stem), table.cells(column)
    links = []
    for row, text in enumerate(forms):
        if stems[row] in GAPS:
            continue
        for form in _VARIANTS.split(text):
            is_pair = form not in GAPS if form else stems[row] and key(stems[row]) not in _TOTALS
            if is_pair:
                links.append(_Link(row, row, column, form))
    notes = []
    if stem == table.roles.get("lemma"):
        notes.append("The table has no stem column, so its lemmas are the stems.")
    notes += _unused(table)
    if [link.form for link in links] == forms:
        return replace(table, notes=table.notes or (*notes,))
    return _unfolded(table, links, [column], [*notes, *_left_out(table, links, "rows that hold no pair")])


def _wide(table: Table, picks: dict[str, str]) -> Table:
    """A row a lexeme and a column a cell. Without a `stem` column, the first cell is the stem."""
    columns = _cell_columns(table)
    if "stem" not in table and "lemma" in table:
        table = _with_roles(table, stem=table.index("lemma"))
    elif "stem" not in table and len(columns) > 1:
        table = _with_roles(table, stem=columns.pop(0))
    if not columns or "cell" in table or "rating" in table:
        raise table.missing("form")
    stem = table.index("stem")
    if "stem" not in picks:
        _check_unambiguous(table, stem, columns)
    stems, paradigms = table.cells(stem), zip(*map(table.cells, columns), strict=True)
    links = []
    for row, paradigm in enumerate(paradigms):
        if stems[row] and stems[row] not in GAPS:
            for column, text in zip(columns, paradigm, strict=True):
                for form in _forms(text, _VARIANTS_IN_PARADIGM):
                    links.append(_Link(row, row, column, form, cell=table.header[column]))
    cells = ", ".join(table.header[column] for column in columns)
    note = f"Read as paradigms: the stem is the column {table.header[stem]}, and the cells are {cells}."
    notes = [note, *_unused(table, columns), *_left_out(table, links, "rows that lack a stem or any form")]
    return _unfolded(table, links, columns, notes)


def _cell_columns(table: Table) -> list[int]:
    """The columns of words that have no other role."""
    taken = {index for role, index in table.roles.items() if role in ROLES} | {*table.tag_columns}
    return [
        index
        for index, name in enumerate(table.header)
        if name and index not in taken and key(name) not in _NOT_CELLS and table.holds_words(index)
    ]


def _check_unambiguous(table: Table, stem: int, columns: list[int]) -> None:
    stem_name, first_cell = table.header[stem], table.header[columns[0]]
    if len(columns) == 1 and sorted(key(first_cell)) == sorted("form"):
        hint = table.advice(
            f"For the forms, give --columns form={first_cell}. For a cell, give --columns stem={stem_name}.",
            "Head it form, or give the cell another name.",
        )
        raise WugsmithError(f"the column {first_cell} could be a cell, or a slip for form", table.heading(), hint)
    if len(columns) > 1 and stem == table.roles.get("lemma"):
        cited = max(sum(row[stem] == row[column] for row in table.rows) for column in columns)
        if cited <= len(table) / 2:  # no cell is the citation form
            hint = table.advice(
                f"Say which with --columns stem={stem_name} or --columns stem={first_cell}.",
                f"Head the column {stem_name} or {first_cell} as stem.",
            )
            raise WugsmithError("the lemmas could be the stems, or only their names", table.heading(), hint)


def _with_roles(table: Table, **roles: int) -> Table:
    return replace(table, roles=table.roles | roles)


def _forms(text: str, divider: re.Pattern[str]) -> list[str]:
    """The variants in one cell of a paradigm. N/A and #N/A are not two forms each."""
    if text in MAYBE_GAPS or text in SPREADSHEET_ERRORS:
        return [text]
    return [form for form in divider.split(text) if form and form not in GAPS]


def _long(table: Table, base: str | None) -> Table:
    """A row a form, with its lexeme and cell. A lexeme's stem is its form in the cell `base`, or the first cell."""
    lemmas, cells, column = table.optional("lemma"), table.column("cell"), table.index("form")
    base = base or cells[0]
    if base not in cells:
        hint = did_you_mean(base, set(cells), f"The cells are {_first_few(cells)}.")
        raise WugsmithError(f"the table has no column or cell {base}", table.heading(), hint)
    forms = [_forms(text, _VARIANTS) for text in table.cells(column)]
    stems: dict[str | None, list[tuple[int, str]]] = defaultdict(list)
    for row, variants in enumerate(forms):
        if cells[row] == base and lemmas[row]:
            stems[lemmas[row]] += [(row, stem) for stem in variants]
    links = [
        _Link(stem_row, row, column, form, stem=stem)
        for row, variants in enumerate(forms)
        if cells[row] != base
        for form in variants
        for stem_row, stem in stems[lemmas[row]]
    ]
    note = f"Each lemma's stem is its form in the cell {base}."
    note += table.advice(" Choose another with --columns stem=CELL.", "")
    table = _with_roles(table, stem=column)
    notes = [note, *_unused(table), *_left_out(table, links, "rows that make no pair with a stem")]
    return _unfolded(table, links, [column], notes)


def _wordlist(table: Table, language: str | None) -> Table:
    """Find the lexemes and cells of a CLDF wordlist, where a parameter may be either."""
    languages, parameter = table.optional("language"), table.index("parameter id")
    has_stems = table.roles.get("stem") != table.index("form")
    if language:
        if language not in languages:
            raise WugsmithError(f"no form is of the language {language}", hint=f"There are {_first_few(languages)}.")
        kept = [row for row, name in enumerate(languages) if name == language]
        table = replace(table, rows=[table.rows[row] for row in kept], lines=[table.lines[row] for row in kept])
    elif len(set(languages)) > 1:
        if has_stems or "cell" in table or "lemma" in table:
            hint = table.advice(f"Choose one, as with --columns language={languages[0]}.", "Keep the rows of one.")
            raise WugsmithError(f"the wordlist has several languages: {_first_few(languages)}", table.heading(), hint)
        return _with_roles(table, lemma=parameter, cell=table.index("language"))
    return replace(table, roles={_parameter_role(table, has_stems): parameter} | table.roles)


def _parameter_role(table: Table, has_stems: bool) -> str:
    if "cell" in table:
        return "lemma"
    if has_stems:  # a concept has one stem as a rule, and a cell has many
        parameter, stem = table.index("parameter id"), table.index("stem")
        stems = defaultdict(set)
        for row in table.rows:
            stems[row[parameter]].add(row[stem])
        with_one_stem = sum(len(of_parameter) == 1 for of_parameter in stems.values())
        return "lemma" if with_one_stem > len(stems) / 2 else "cell"
    if "lemma" in table:
        return "cell"
    hint = "Add a Stem column, or a Lexeme or Cell column that joins the forms of one word."
    raise WugsmithError("nothing in this wordlist pairs one form with another", table.heading(), hint)


def _unfolded(table: Table, links: list[_Link], used: list[int], notes: list[str]) -> Table:
    """The columns other than the stem's and those `used`, and then stem, form and perhaps cell."""
    stem, wide = table.index("stem"), "form" not in table
    kept = [index for index in range(len(table.header)) if index not in (stem, *used)]
    added = ["stem", "form", "cell"] if wide else ["stem", "form"]
    rows = []
    for link in links:
        pair = [link.stem or table.rows[link.stem_row][stem], link.form, link.cell]
        rows.append([*(_carried(table, link, index) for index in kept), *pair[: len(added)]])
    moved = {index: place for place, index in enumerate([*kept, stem])}
    roles = {name: moved[index] for name, index in table.roles.items() if index in moved}
    roles |= {name: index for index, name in enumerate(added, len(kept))}
    header = [*(table.header[index] for index in kept), *added]
    lines = [table.lines[link.form_row] for link in links]
    return _Unfolded(
        header,
        rows,
        table.source,
        lines,
        roles,
        table.delimiter,
        table.header_line,
        notes=(*notes,),
        takes_columns=table.takes_columns,
        tag_columns=[moved[index] for index in table.tag_columns if index in moved],
        origin=table,
        links=links,
    )


def _carried(table: Table, link: _Link, index: int) -> str:
    """A pair has the other cells of its form's row. Its tags may stand beside its stem alone."""
    own = table.rows[link.form_row][index]
    return own if own or index not in table.tag_columns else table.rows[link.stem_row][index]


def _unused(table: Table, cells: Sequence[int] = ()) -> list[str]:
    if is_bundled(table):
        return []
    return table.unused_note({*cells, *used_columns(table)})


def used_columns(table: Table) -> set[int]:
    """Those that have a meaning in a table of pairs."""
    return {*table.tag_columns, *(table.index(role) for role in _USED_ROLES if role in table)}


def _left_out(table: Table, links: list[_Link], what: str) -> list[str]:
    unused = sorted({*range(len(table))} - {row for link in links for row in (link.stem_row, link.form_row)})
    return [f"Left out {what}: {len(unused):,}, the first on line {table.lines[unused[0]]}."] if unused else []


def _first_few(names: Iterable[str | None]) -> str:
    distinct = [name for name in dict.fromkeys(names) if name]
    shown = ", ".join(distinct[:_NAMES_SHOWN])
    return f"{shown}, ..." if len(distinct) > _NAMES_SHOWN else shown
