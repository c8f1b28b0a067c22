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
_EDGE = (Boundary.WORD,)
_SUFFIX, _PREFIX, _INTERNAL = 0, 1, 2  # the Java learner's numbers for where a change is
_LEVELS = (75, 90, 95)  # per cent, of the columns of lower confidence limits


def summary_text(grammar: Grammar, test: WugTest, layout: Layout) -> str:
    if layout not in _HEADERS:
        raise WugsmithError(f"there is no layout {layout}", hint="The layouts are short and long.")
    header = _HEADERS[layout].split("|")
    lines = ["\t".join(header)]
    signs = iter(_SIGNS)
    columns = [(_SYNONYMS.get(name, name), "NA" if name else next(signs)) for name in header]
    for cells in _rows(grammar, test, layout):
        lines.append("\t".join([cells.get(name, absent) for name, absent in columns]) + "\t" * _PADDING[layout])
    return "".join(f"{line}\n" for line in lines)


def _rows(grammar: Grammar, test: WugTest, layout: Layout) -> Iterator[dict[str, str]]:
    """The cells, by column, of each candidate that a rule of a `@best` block gave."""
    best = [rule for block, rules in grammar.blocks if block.mode == "best" for rule in rules]
    if not best:
        raise WugsmithError("a .sum file needs a grammar with a @best block", hint="Write a .tsv file instead.")
    printer = Printer(grammar)
    numbers = {id(rule): number for number, rule in enumerate(best, 1)}
    classes = cache(partial(_class, printer=printer, layout=layout))
    described = cache(lambda number: _written(_rule_cells(best[number - 1], printer, classes) | {"constraint": number}))
    cited = cache(_cited)
    patterns: dict[object, int] = {}
    # A stem that is asked for twice is two forms, so its rows are grouped by identity.
    for form, (_, items) in enumerate(groupby(test.items, lambda item: id(item.wug)), 1):
        for wug, candidate in items:
            used = [numbers[id(rule)] for rule in candidate.rules if id(rule) in numbers] if candidate else []
            if candidate and used:
                of_rule = described(used[0])
                pattern = patterns.setdefault(of_rule["Change"], len(patterns) + 1)
                own = {"form": form, "form1": wug.stem, "output": 1, "pattern": pattern}
                own |= {"form2": candidate.text, "confidence": round(candidate.score, 4)}
                yield of_rule | cited(candidate.support, candidate.exceptions) | _written(own)


def _written(cells: Mapping[str, object]) -> dict[str, str]:
    """No cell may hold a tab or a line's end."""
    return {name: " ".join(str(cell).split()) for name, cell in cells.items()}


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
        cells |= _limits(hits, scope)
    return cells


@cache
def _limits(hits: int, scope: int) -> dict[str, float]:
    return {f"c{level}": round(float(lower_limit(hits, scope, level / 100)), 3) for level in _LEVELS}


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


def _cited(support: Sequence[str], exceptions: Sequence[str]) -> dict[str, str]:
    lists = {"related forms": support, "exceptions": exceptions}
    return _written({name: ", ".join(word for word in words if word != MORE) for name, words in lists.items()})


def _class(pattern: Pattern, printer: Printer, layout: Layout) -> str:
    """A class's members, if the grammar has a table of segments; otherwise its features."""
    inventory = printer.inventory
    if len(pattern) != 1 or inventory.name != "custom" or not inventory.is_single(pattern[0]):
        return printer.pattern(pattern) if pattern else ""
    members = sorted(segment for segment in inventory.spellings.values() if inventory.matches(pattern[0], segment))
    return f"[{', '.join(members)}]" if layout == "short" else ",".join(members)
