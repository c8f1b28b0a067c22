"""Rules and tables for XeLaTeX or LuaLaTeX. A fragment needs some standard packages, and no macro of ours."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from wugsmith.dsl.export.boxes import (
    COMMA,
    FEW_RULES,
    Box,
    Layout,
    Row,
    Scripted,
    Stack,
    Text,
    block_conditions,
    conditions,
)
from wugsmith.dsl.printer import Printer
from wugsmith.engine.grammar import ClassDeclaration, Grammar, Rule
from wugsmith.tables.results import Results, shown

PACKAGES = r"\usepackage{fontspec, amssymb, array, adjustbox, booktabs, longtable}"
FONTS = ("Charis SIL", "Charis", "Doulos SIL", "Gentium Plus", "Noto Serif", "Times New Roman", "DejaVu Serif")
_LINE, _PAGE = 90, 42  # characters across a page, and rows down it
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu"
_VARIABLES = {chr(ord("α") + at): f"$\\{name}$" for at, name in enumerate(_GREEK.split())}
_SIGNS = {"→": r"$\rightarrow$", "_": r"\rule[-0.2ex]{1.5em}{0.4pt}", "…": r"\dots{}"}
_ESCAPES = str.maketrans(
    {
        **{special: "\\" + special for special in "#$%&_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # which the end of a row would take as its own
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "'": r"\textquotesingle{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        "∅": r"$\varnothing$",
        "␣": r"\textvisiblespace{}",
    }
)


def escaped(text: str) -> str:
    text = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    return re.sub(r"([-<>,])(?=\1)", r"\1\\kern0pt{}", text.translate(_ESCAPES))  # `--` would be a dash


def row_latex(row: Row) -> str:
    tight = Text("sign", "-")
    spaces = ("" if at == 0 or box == COMMA or tight in (box, row[at - 1]) else r"\ " for at, box in enumerate(row))
    return "".join(space + _box(box) for space, box in zip(spaces, row, strict=True))


def _box(box: Box) -> str:
    if isinstance(box, Scripted):
        return rf"$\mbox{{{_box(box.base)}}}_{{{box.below}}}" + (f"^{{{box.above}}}$" if box.above else "$")
    if isinstance(box, Stack):
        left, right = (f"\\{one}" if one in "{}" else one for one in box.brackets)
        rows = r" \\ ".join(map(row_latex, box.rows)) or r"\ "
        if len(box.rows) > 1:
            rows = rf"\begin{{tabular}}{{@{{}}c@{{}}}} {rows} \end{{tabular}}"
        return rf"$\left{left}\mbox{{{rows}}}\right{right}$"
    if box.kind == "feature":
        return "".join(_VARIABLES.get(letter, letter) for letter in escaped(box.text))
    return _SIGNS[box.text] if box.kind == "sign" and box.text in _SIGNS else escaped(box.text)


def rule_latex(printer: Printer, rule: Rule) -> str:
    return row_latex(Layout(printer).rule(rule))


def rules_latex(grammar: Grammar, rules: Sequence[Rule] | None = None) -> str:
    """A table of the classes and the blocks, or of just these rules."""
    printer, lines = Printer(grammar), []

    def line(name: str, rule: str, said: Sequence[str] = ()) -> str:
        fitted = rf"\adjustbox{{max width=\linewidth}}{{{rule}}}"
        return rf"{escaped(name)} & {fitted} & \footnotesize {escaped('; '.join(said))} \\ \addlinespace"

    for one in grammar.every(ClassDeclaration) if rules is None else ():
        lines.append(line(one.name, "= " + _box(Layout(printer).element(one.element))))
    for block, own in grammar.blocks if rules is None else [(None, rules)]:
        if block and (block.name or block_conditions(block) or lines):
            said = escaped("; ".join(block_conditions(block)))
            heading = rf"\textbf{{{escaped(block.name or 'block')}}}\quad\footnotesize {said}"
            lines.append(rf"\multicolumn{{3}}{{@{{}}p{{0.95\linewidth}}@{{}}}}{{{heading}}} \\* \addlinespace")
        lines += (line(rule.name, rule_latex(printer, rule), conditions(printer, rule)) for rule in own)
    columns = "".join(rf">{{\raggedright\arraybackslash}}p{{{share}\linewidth}}" for share in (0.19, 0.51, 0.23))
    return "\n".join([rf"\begin{{longtable}}{{@{{}}{columns}@{{}}}}", *lines, r"\end{longtable}", ""]) if lines else ""


def table_latex(table: Results, labels: Mapping[str, str] | None = None, derivation: bool = False) -> str:
    """Tabulars that each fit a page. `labels` has LaTeX for some cells of the first column."""
    head, *texts = ([shown(value, 3) for value in row] for row in (table.header, *table.rows))

    def line(row: list[str], columns: range) -> str:
        cells = [(labels or {}).get(row[0]) or escaped(row[0]), *(escaped(row[at]) for at in columns)]
        return " & ".join(cells) + r" \\"

    idle = {"", "—"} if len(texts) > FEW_RULES + 3 else {""}
    parts = []
    for columns in _slices([max(map(len, column)) + 2 for column in zip(head, *texts, strict=True)]):
        body = [line(row, columns) for row in texts if not (derivation and {row[at] for at in columns} <= idle)]
        if derivation:
            body[-1] = "\\midrule\n" + body[-1]
        for start in range(0, len(body), _PAGE):
            parts += [
                r"\noindent\adjustbox{max width=\linewidth}{%",
                rf"\begin{{tabular}}{{@{{}}l{'l' * len(columns)}@{{}}}}",
            ]
            parts += [r"\toprule", line(head, columns), r"\midrule", *body[start : start + _PAGE], r"\bottomrule"]
            parts += [r"\end{tabular}}\par\bigskip", ""]
    return "\n".join(parts)


def _slices(widths: list[int]) -> Iterator[range]:
    """The columns after the first, in runs that fit beside it."""
    start = 1
    for end in range(2, len(widths) + 1):
        if end == len(widths) or widths[0] + sum(widths[start : end + 1]) > _LINE:
            yield range(start, end)
            start = end


def document(title: str, sections: Mapping[str, str]) -> str:
    fonts = ""
    for font in reversed(FONTS):
        fonts = f"\\IfFontExistsTF{{{font}}}{{\\setmainfont{{{font}}}}}{{%\n{fonts}}}"
    preamble = [
        "% Compile with xelatex or lualatex.",
        r"\documentclass{article}",
        r"\usepackage[margin=2.5cm]{geometry}",
        PACKAGES,
        "% The first of these fonts with the IPA that is installed:",
        fonts,
        r"\tracinglostchars=2 % a letter that the font lacks is reported",
        r"\begin{document}",
        rf"{{\noindent\LARGE {escaped(title)}\par}}",
    ]
    body = [f"\n\\section*{{{heading}}}\n{text}" for heading, text in sections.items()]
    return "\n".join([*preamble, *body, r"\end{document}", ""])
