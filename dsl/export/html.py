"""Rules, grammars and derivation tables in HTML. Whatever the user wrote is escaped."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from os.path import basename

from wugsmith.dsl.export.boxes import FOCUS, Box, Layout, Row, Scripted, Stack, block_conditions, conditions
from wugsmith.dsl.printer import Printer
from wugsmith.engine.grammar import ClassDeclaration, Grammar, Rule
from wugsmith.tables.results import Results, Value, shown

_SHOWN_RULES, _SHOWN_ROWS, _SHOWN_ENTRIES = 60, 60, 10
_BRACKETS = {"[]": "matrix", "{}": "set", "()": "option"}


@cache
def style() -> str:
    return files(__package__).joinpath("rules.css").read_text(encoding="utf-8")


def styled(html: str) -> str:
    """A fragment that stands alone in a notebook, where a `$` must not start a formula."""
    return f'<div class="wugsmith tex2jax_ignore mathjax_ignore"><style>{style()}</style>{html}</div>'


def row_html(row: Row) -> str:
    return f'<span class="row">{"".join(map(_box, row))}</span>'


def _box(box: Box) -> str:
    if isinstance(box, Scripted):
        scripts = f'<span class="scripts"><span>{box.above}</span><span>{box.below}</span></span>'
        return f'<span class="scripted">{_box(box.base)}{scripts}</span>'
    if isinstance(box, Stack):
        rows = "".join(map(row_html, box.rows)) or "&nbsp;"
        return f'<span class="stack {_BRACKETS[box.brackets]}"><span>{rows}</span></span>'
    if box == FOCUS:
        return '<span class="focus">_</span>'
    kind = {",": "comma", "-": "hyphen"}.get(box.text, "sign") if box.kind == "sign" else box.kind
    return f'<bdi class="{kind}">{escape(box.text)}</bdi>'


def rule_html(printer: Printer, rule: Rule) -> str:
    said = escape("; ".join(conditions(printer, rule)))
    return row_html(Layout(printer).rule(rule)) + (f'<span class="aside">{said}</span>' if said else "")


def lone_rule_html(rule: Rule) -> str:
    name = f'<span class="rule-name">{escape(rule.name)}</span>' if rule.name else ""
    return styled(f'<div class="lone">{name}{rule_html(Printer(Grammar()), rule)}</div>')


def rules_html(grammar: Grammar, beside: Callable[[Rule], str], most: int | None = None) -> str:
    """The classes, and each block's rules with some HTML beside each."""
    printer, parts = Printer(grammar), []
    for line in grammar.every(ClassDeclaration):
        parts.append(_line(line.name, row_html([Layout(printer).element(line.element)]), escape(line.comment)))
    left = len(grammar.rules) if most is None else most
    for block, rules in grammar.blocks:
        said = escape("; ".join(block_conditions(block)))
        if left > 0 and (block.name or said or parts):
            parts.append(f'<div class="block">{escape(block.name or "block")}<span class="aside">{said}</span></div>')
        parts += (_line(rule.name, rule_html(printer, rule), beside(rule)) for rule in rules[: max(left, 0)])
        left -= len(rules)
    return f'<div class="rules">{"".join(parts)}</div>' + (f'<p class="aside">… {-left:,} more rules</p>' * (left < 0))


def _line(name: str, rule: str, beside: str) -> str:
    return f'<div class="line"><div class="rule-name">{escape(name)}</div><div>{rule}</div><div>{beside}</div></div>'


def grammar_html(grammar: Grammar) -> str:
    printer, entries = Printer(grammar), grammar.entries
    parts = [f"<p><b>{escape(basename(grammar.source))}</b> <span class='aside'>{grammar.size}</span></p>"]
    parts.append(rules_html(grammar, lambda rule: f'<span class="aside">{escape(rule.comment)}</span>', _SHOWN_RULES))
    if entries:
        lines = "\n".join(map(printer.statement, entries[:_SHOWN_ENTRIES]))
        more = f"\n… {len(entries) - _SHOWN_ENTRIES:,} more" * (len(entries) > _SHOWN_ENTRIES)
        parts.append(f'<div class="block">lexicon</div><pre>{escape(lines)}{more}</pre>')
    return styled("".join(parts))


def table_html(table: Results, kind: str = "", most: int | None = None) -> str:
    """A table in the manner of print. A cell in which nothing happened is faint, and a share has a bar."""

    def cell(tag: str, name: str, value: Value, number: bool) -> str:
        text = shown(value, 3)
        own = "number" if number else "idle" if text.startswith("—") else ""
        own += " prose" * (len(text) > 30 and " " in text)
        bar = f' style="--share:{value:.0%}"' if name == "share" and isinstance(value, float) else ""
        return f'<{tag} class="{own}"{bar}><bdi>{escape(text)}</bdi></{tag}>'

    def line(tag: str, values: Sequence[Value]) -> str:
        return f"<tr>{''.join(cell(tag, *one) for one in zip(table.header, values, numeric, strict=True))}</tr>"

    rows = table.rows[:most]
    numeric = Results(table.header, rows).numeric() if rows else [False] * len(table.header)
    body = "".join(line("td", row) for row in rows)
    more = f'<p class="aside">… {len(table):,} rows in all</p>' * (len(rows) < len(table))
    return f'<table class="{kind}"><thead>{line("th", table.header)}</thead><tbody>{body}</tbody></table>{more}'


def tables_html(table: Results, notes: Sequence[object], more: Mapping[str, Results] | None = None) -> str:
    """For a notebook: a table, its notes, and any others folded away under their names."""
    folded = (
        f"<details><summary>{escape(name)}: {len(one):,} row{'s' * (len(one) != 1)}</summary>"
        f"{table_html(one, most=_SHOWN_ROWS)}</details>"
        for name, one in (more or {}).items()
        if one
    )
    return styled(table_html(table, most=_SHOWN_ROWS) + notes_html(notes) + "".join(folded))


def notes_html(notes: Sequence[object]) -> str:
    return "".join(f'<p class="aside">{escape(str(note))}</p>' for note in notes)
