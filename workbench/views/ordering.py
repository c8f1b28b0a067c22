"""The relations between rules: a diagram of as many as can be read, and a table. Lengths are in pixels."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from wugsmith.dsl.printer import Printer
from wugsmith.engine.analysis.ordering.crucial import Ordering
from wugsmith.engine.analysis.ordering.interactions import Relation
from wugsmith.experiments.analyses.orderings import order_cases
from wugsmith.tables import colours
from wugsmith.tables.html_templates import render
from wugsmith.workbench.views.mentions import Word
from wugsmith.workbench.views.subject import Subject

_MOST_RULES, _MOST_LANES, _MOST_CROSSINGS = 24, 6, 2  # of the diagram
_MOST_ENDS = 4  # of arrows at one rule
_STEP = 34  # from one rule down to the next
_LANE_WIDTH = 20
_END_GAP = 6  # between the ends of arrows at one rule
_WORD_TURNS = 100_000  # the user's words, times the rules. Each word is derived again for each pair that it shows


class Style(NamedTuple):
    colour: str
    sign: str  # on the arrow, for those who can't go by its colour


_STYLES: dict[Relation, Style] = {
    "feeding": Style(colours.BLUE, "F"),
    "bleeding": Style(colours.VERMILION, "B"),
    "counterfeeding": Style(colours.GREEN, "CF"),
    "counterbleeding": Style(colours.PURPLE, "CB"),
    "pre-emption": Style(colours.ORANGE, "P"),
    "precedence": Style(colours.GREY, "O"),
}


class Link(NamedTuple):
    """A relation, with the positions of its rules in the schedule."""

    earlier: int
    later: int
    ordering: Ordering

    @property
    def word(self) -> Word:
        case = self.ordering.case
        return Word(case.text, case.lemma or "", case.cell or "")


class Arrow(NamedTuple):
    """It leaves the earlier rule, runs down its lane, and turns in at the later."""

    link: Link
    x: float  # of the lane
    top: float
    bottom: float

    @property
    def middle(self) -> float:
        """Between two rules, where no other arrow turns in."""
        return round((self.top + self.bottom) / 2 / _STEP) * _STEP


class Diagram(NamedTuple):
    rules: dict[int, str]  # by position, what each does if its name doesn't say
    arrows: list[Arrow]
    width: int
    step: int = _STEP


def draw(subject: Subject) -> str:
    grammar, given = subject.grammar, subject.given_cases
    tried = given[: _WORD_TURNS // max(len(grammar.schedule), 1)]
    relations = order_cases(grammar, tried)
    positions = {id(placed.rule): position for position, placed in enumerate(grammar.schedule)}
    links = [Link(positions[id(pair.earlier)], positions[id(pair.later)], pair) for pair in relations.pairs]
    legible = _legible(links)
    if len(legible) < len(links):
        legible = _legible(list(filter(_is_telling, links))) or legible
    diagram = _diagram(subject, legible)
    drawn = {arrow.link.ordering.relation for arrow in diagram.arrows}
    notes = [f"Only the first {len(tried):,} of your words were tried."] if len(tried) < len(given) else []
    return render(
        "workbench.views/ordering.html",
        links=links,
        diagram=diagram,
        styles={relation: style for relation, style in _STYLES.items() if relation in drawn},
        notes=[*notes, *relations.notes],
        name=subject.rule_names.at,
        cite=subject.cite,
    )


def _legible(links: Sequence[Link]) -> list[Link]:
    """As many as there is room for: the crucial first, and of those the ones that most words show."""
    chosen: list[Link] = []
    for link in sorted(links, key=lambda link: (not link.ordering.crucial, -link.ordering.cases)):
        if _fits([*chosen, link]):
            chosen.append(link)
    return chosen


def _is_telling(link: Link) -> bool:
    """That a suffix comes before the phonology that it feeds is no news."""
    return not link.ordering.earlier.affix or bool(link.ordering.later.affix)


def _fits(links: Sequence[Link]) -> bool:
    ends = [end for link in links for end in (link.earlier, link.later)]
    if len(set(ends)) > _MOST_RULES or max(map(ends.count, ends[-2:])) > _MOST_ENDS:
        return False
    crossings = sum(one.earlier < other.earlier < one.later < other.later for one, other in permutations(links, 2))
    return crossings <= _MOST_CROSSINGS and len(_lanes(links)) <= _MOST_LANES


def _lanes(links: Sequence[Link]) -> list[list[Link]]:
    """Short arrows run nearest to the rules, so that longer ones go round them."""
    lanes: list[list[Link]] = []
    for link in sorted(links, key=lambda link: link.later - link.earlier):
        free = (lane for lane in lanes if all(one.later <= link.earlier or link.later <= one.earlier for one in lane))
        if lane := next(free, None):
            lane.append(link)
        else:
            lanes.append([link])
    return lanes


def _diagram(subject: Subject, links: Sequence[Link]) -> Diagram:
    lanes = _lanes(links)
    placed = [(number, link) for number, lane in enumerate(lanes) for link in lane]
    positions = sorted({end for link in links for end in (link.earlier, link.later)})

    def y(position: int, link: Link) -> float:
        """At one rule, arrows arrive above those that leave, and the outer ones are in the middle: so none cross."""
        arriving = [one for _, one in placed if one.later == position]
        leaving = [one for _, one in reversed(placed) if one.earlier == position]
        ends = [*arriving, *leaving]
        return (positions.index(position) + 0.5) * _STEP + (ends.index(link) - (len(ends) - 1) / 2) * _END_GAP

    width = (len(lanes) + 1) * _LANE_WIDTH
    arrows = [
        Arrow(link, width - (number + 1.5) * _LANE_WIDTH, y(link.earlier, link), y(link.later, link))
        for number, link in placed
    ]
    printer, rules = Printer(subject.grammar), {at: subject.grammar.schedule[at].rule for at in positions}
    texts = {at: printer.rule(rule) if rule.name else "" for at, rule in rules.items()}
    return Diagram(texts, arrows, width)
