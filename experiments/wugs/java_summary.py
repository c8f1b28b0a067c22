"""A wug test as the `.sum` file of Albright and Hayes's Java learner, for the scripts that read one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import groupby, takewhile
from typing import Literal, NamedTuple, TypeAlias

from wugsmith.dsl.printer import Printer
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Environment, Grammar, Rule
from wugsmith.engine.patterns import Boundary, Element, Matrix, Member, Pattern, Segment
from wugsmith.experiments.wugs.results import WugTest
from wugsmith.learner.common.examples import MORE
from wugsmith.learner.common.reliability import lower_limit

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
_OWN = ("form", "form1", "form2", "confidence", "related forms", "exceptions")  # the rest are a rule's
_EDGE = (Boundary.WORD,)
_SUFFIX, _PREFIX, _INTERNAL = 0, 1, 2  # the Java learner's numbers for where a change is
_LEVELS = (75, 90, 95)  # per cent, of the columns of lower confidence limits


def summary_text(grammar: Grammar, test: WugTest, layout: Layout) -> str:
    if layout not in _HEADERS:
        raise WugsmithError(f"there is no layout {layout}", hint="The layouts are short and long.")
    best = [rule for block, rules in grammar.blocks if block.mode == "best" for rule in rules]
    if not best:
        raise WugsmithError("a .sum file needs a grammar with a @best block", hint="Write a .tsv file instead.")
    lines = [_HEADERS[layout].replace("|", "\t"), *_rows(grammar, best, test, layout), ""]
    return "\n".join(lines)


def _rows(grammar: Grammar, best: list[Rule], test: WugTest, layout: Layout) -> Iterator[str]:
    """A line for each candidate that one of the `best` rules gave."""
    printer = Printer(grammar)
    numbers = {id(rule): number for number, rule in enumerate(best, 1)}
    classes, limits = cache(partial(_class, printer=printer, layout=layout)), _limits(best)
    patterns: dict[object, int] = {}

    @cache
    def template(number: int) -> str:
        cells = _written(_rule_cells(best[number - 1], printer, classes) | limits[number - 1])
        pattern = patterns.setdefault(cells["Change"], len(patterns) + 1)
        return _template(cells | _written({"constraint": number, "output": 1, "pattern": pattern}), layout)

    cited, plain, rounded = cache(_cited), cache(_plain), cache(lambda score: str(round(score, 4)))
    # A stem that is asked for twice is two forms, so its rows are grouped by identity.
    for form, (_, items) in enumerate(groupby(test.items, lambda item: id(item.wug)), 1):
        for wug, candidate in items:
            if candidate and (number := next(filter(None, map(numbers.get, map(id, candidate.rules))), None)):
                own = form, plain(wug.stem), _plain(candidate.text), rounded(candidate.score)
                yield template(number) % (*own, cited(candidate.support), cited(candidate.exceptions))


def _template(of_rule: Mapping[str, str], layout: Layout) -> str:
    """A rule's line, with a gap for each of a candidate's `_OWN` cells, which both layouts have in that order."""
    cells = {name: cell.replace("%", "%%") for name, cell in of_rule.items()} | dict.fromkeys(_OWN, "%s")
    signs, names = iter(_SIGNS), _HEADERS[layout].split("|")
    row = [cells.get(_SYNONYMS.get(name, name), "NA") if name else next(signs) for name in names]
    return "\t".join(row) + "\t" * _PADDING[layout]


def _plain(text: str) -> str:
    """No cell may hold a tab or a line's end."""
    return " ".join(text.split())


def _written(cells: Mapping[str, object]) -> dict[str, str]:
    return {name: _plain(str(cell)) for name, cell in cells.items()}


def _rule_cells(rule: Rule, printer: Printer, classes: Callable[[Pattern], str]) -> dict[str, object]:
    left, right = rule.environments[0] if rule.environments else Environment()
    if rule.affix == "prefix":
        left = _EDGE
    elif rule.affix == "suffix":
        right = _EDGE
    old, new = _spelt(rule.target, printer), _spelt(rule.change, printer)
    cells: dict[str, object] = {"A": old or "[]", "B": new or "[]", "Change": f"{old}/{new}/{_position(left, right)}"}
    before, after = _Context.of(left[::-1]), _Context.of(right)
    cells["P"], cells["Pfeat"] = _spelt(before.segments[::-1], printer), classes(before.beyond[::-1])
    cells["Q"], cells["Qfeat"] = _spelt(after.segments, printer), classes(after.beyond)
    cells["Pres"] = "" if before.anchored else "X"
    cells["Qres"] = "" if after.anchored else "Y"
    hits, scope = rule.hits or (0, 0)
    if scope:
        cells |= {"hits": hits, "scope": scope, "reliability": round(hits / scope, 4)}
    return cells


def _limits(rules: Sequence[Rule]) -> list[dict[str, float]]:
    """The lower confidence limits of each rule that has a scope."""
    hits, scopes = zip(*(rule.hits or (0, 0) for rule in rules), strict=True)
    columns = {f"c{level}": lower_limit(hits, scopes, level / 100).tolist() for level in _LEVELS}
    return [
        {name: round(column[row], 3) for name, column in columns.items() if scope} for row, scope in enumerate(scopes)
    ]


def _position(left: Pattern, right: Pattern) -> int:
    if right == _EDGE:
        return _SUFFIX
    return _PREFIX if left == _EDGE else _INTERNAL


class _Context(NamedTuple):
    """One side of a rule, read outwards from the change."""

    segments: Pattern
    beyond: Pattern  # from the first element that isn't a plain segment
    anchored: bool  # at the edge of the word

    @classmethod
    def of(cls, outwards: Pattern) -> "_Context":
        anchored = outwards[-1:] == _EDGE
        inner = outwards[:-1] if anchored else outwards
        segments = tuple(takewhile(_symbol, inner))
        return cls(segments, inner[len(segments) :], anchored)


def _symbol(element: Element) -> str | None:
    """The segment that an element names, if it names one as `a` and `[a, -stress]` do."""
    match element:
        case Segment(text) | Matrix((Member(Segment(text), False), *_)):
            return text
        case _:
            return None


def _spelt(pattern: Pattern, printer: Printer) -> str:
    return "".join(_symbol(element) or printer.element(element) for element in pattern)


def _cited(words: Sequence[str]) -> str:
    return _plain(", ".join(word for word in words if word != MORE))


def _class(pattern: Pattern, printer: Printer, layout: Layout) -> str:
    """A class's members, if the grammar has a table of segments; otherwise its features."""
    inventory = printer.inventory
    if len(pattern) != 1 or inventory.name != "custom" or not inventory.is_single(pattern[0]):
        return printer.pattern(pattern) if pattern else ""
    members = sorted(segment for segment in inventory.spellings.values() if inventory.matches(pattern[0], segment))
    return f"[{', '.join(members)}]" if layout == "short" else ",".join(members)
