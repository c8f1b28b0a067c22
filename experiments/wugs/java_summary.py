"""A wug test as the `.sum` file of Albright and Hayes's Java learner, for the scripts that read one."""

from itertools import groupby, takewhile
from typing import Literal, TypeAlias

from wugsmith.dsl.printer import Printer
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Environment, Rule
from wugsmith.engine.patterns import Boundary, Element, Matrix, Member, Pattern, Segment
from wugsmith.experiments.wugs.scoring import WugTest
from wugsmith.files import GrammarLike, load
from wugsmith.learner.common.examples import MORE
from wugsmith.learner.common.reliability import lower_limit
from wugsmith.learner.scoring.candidates import Candidate

Layout: TypeAlias = Literal["short", "long"]

# A column without a name holds a fixed sign. The short layout's rows run three empty cells past its header.
_SIGNS = ("->", "by", "->", "/", "___")
_RULE = "|A||B|Change||Pres|Pfeat|P||Q|Qfeat|Qres"
_HEADERS = {
    "short": f"form|pattern|form1||form2|{_RULE}|scope|hits|reliability|confidence|related forms|exceptions",
    "long": f"form|pattern|output|mcat1||mcat2|{_RULE}|doppel|scope|typefreq|tokenfreq|rel tokenfreq|overall|wbf|wbl|"
    "c75|c90|c95|i75|i90|i95|constraint|related forms|exceptions|impugner|iScope|iHits|impugner info",
}
_PADDING = {"short": 3, "long": 0}
_SYNONYMS = {"mcat1": "form1", "mcat2": "form2", "typefreq": "hits", "overall": "confidence"}
_EDGE = (Boundary.WORD,)


def sum_file(grammar: GrammarLike, test: WugTest, layout: Layout = "short") -> str:
    """The text of a `.sum` file for what `wug` gave with this grammar: a row for each candidate.

    The `short` layout is the one that the authors' R script reads; `long` is the command-line program's.
    """
    if layout not in _HEADERS:
        raise WugsmithError(f"there is no layout {layout}", hint="The layouts are short and long.")
    grammar = load(grammar)
    best = [rule for block, rules in grammar.blocks if block.mode == "best" for rule in rules]
    if not best:
        raise WugsmithError("a .sum file needs a grammar with a @best block", hint="Write a .tsv file instead.")
    printer, numbers = Printer(grammar), {id(rule): number for number, rule in enumerate(best, 1)}
    described: dict[int, dict[str, object]] = {}
    patterns: dict[object, int] = {}
    header = _HEADERS[layout].split("|")
    lines = ["\t".join(header)]
    for number, (_, items) in enumerate(groupby(test.items, lambda item: id(item[0])), 1):
        for wug, candidate in items:
            rule = next((rule for rule in candidate.rules if id(rule) in numbers), None) if candidate else None
            if not (candidate and rule):
                continue
            if id(rule) not in described:
                described[id(rule)] = _rule_cells(rule, printer, layout) | {"constraint": numbers[id(rule)]}
            cells = described[id(rule)] | _candidate_cells(candidate) | {"form": number, "form1": wug.stem, "output": 1}
            cells["pattern"] = patterns.setdefault(cells["Change"], len(patterns) + 1)
            signs = iter(_SIGNS)
            row = [cells.get(_SYNONYMS.get(name, name), "NA") if name else next(signs) for name in header]
            lines.append("\t".join([*(" ".join(str(cell).split()) for cell in row), *[""] * _PADDING[layout]]))
    return "".join(f"{line}\n" for line in lines)


def _candidate_cells(candidate: Candidate) -> dict[str, object]:
    lists = {"related forms": candidate.support, "exceptions": candidate.exceptions}
    listed = {name: ", ".join(word for word in words if word != MORE) for name, words in lists.items()}
    return {"form2": candidate.text, "confidence": round(candidate.score, 4), **listed}


def _rule_cells(rule: Rule, printer: Printer, layout: Layout) -> dict[str, object]:
    left, right = rule.environments[0] if rule.environments else Environment()
    left, right = _EDGE * (rule.affix == "prefix") or left, _EDGE * (rule.affix == "suffix") or right
    old, new = ("".join(_text(element, printer) for element in part) for part in (rule.target, rule.change))
    kind = 0 if right == _EDGE else 1 if left == _EDGE else 2
    cells: dict[str, object] = {"A": old or "[]", "B": new or "[]", "Change": f"{old}/{new}/{kind}"}
    for name, side, variable, step in (("P", left[::-1], "X", -1), ("Q", right, "Y", 1)):
        inner = side[:-1] if side[-1:] == _EDGE else side
        literal = tuple(takewhile(_symbol, inner))
        cells[name] = "".join(_text(element, printer) for element in literal[::step])
        cells[f"{name}feat"] = _class(inner[len(literal) :][::step], printer, layout)
        cells[f"{name}res"] = variable * (inner == side)
    if rule.hits and rule.hits[1]:
        hits, scope = rule.hits
        cells |= {"hits": hits, "scope": scope, "reliability": round(hits / scope, 4)}
        cells |= {f"c{level}": round(float(lower_limit(hits, scope, level / 100)), 3) for level in (75, 90, 95)}
    return cells


def _symbol(element: Element) -> str:
    """The segment that an element names, as `a` and `[a, -stress]` do; otherwise nothing."""
    match element:
        case Segment(text) | Matrix((Member(Segment(text), False), *_)):
            return text
    return ""


def _text(element: Element, printer: Printer) -> str:
    return _symbol(element) or printer.element(element)


def _class(pattern: Pattern, printer: Printer, layout: Layout) -> str:
    """A class's members, if the grammar has a table of segments; otherwise its features."""
    inventory = printer.inventory
    if len(pattern) != 1 or inventory.name != "custom" or not inventory.is_single(pattern[0]):
        return printer.pattern(pattern) if pattern else ""
    members = sorted(one for one in inventory.spellings.values() if inventory.matches(pattern[0], one))
    return f"[{', '.join(members)}]" if layout == "short" else ",".join(members)
