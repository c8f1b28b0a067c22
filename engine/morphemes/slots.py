"""Two tags of one cell that compete for one slot, which is a `@first-match` block of affixes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Cells, Grammar, Rule
from wugsmith.engine.tags import condition, ordered_tags, serves, tags


def clash(grammar: Grammar, cell: str, listing: Callable[[], str]) -> WugsmithError | None:
    """A specific affix may outrank a general one, and a tag that loses here may be shown by another block.

    `listing` gives the line that would declare the cell.
    """
    together = [*map(tags, grammar.cells), *(condition(text).needed for text in grammar.conditions)]
    for group, (block, rules) in enumerate(grammar.blocks):
        if block.mode != "first-match" or not serves(block.scope, cell):
            continue
        demands = list(dict.fromkeys(_demands(rules, cell)))
        for winner, loser in combinations(demands, 2):
            elsewhere = _asked_elsewhere(grammar, group)
            own, lost = winner - loser, loser - winner - elsewhere
            if own and lost and not any(own | lost <= known for known in together):
                first, second = (_shown(side - elsewhere or side, demands, cell) for side in (own, lost))
                slot = f"the block {block.name}" if block.name else "one block"
                negating = f"add ;!{first} to the @tags that ask for {second}"  # a first `cells` line would do more
                remedy = f"add the line `{listing()}`" if grammar.every(Cells) else negating
                hint = f"Keep one of them. If {first} is meant to win, {remedy}."
                return WugsmithError(f"{first} and {second} compete for {slot}, in the cell {cell}", hint=hint)
    return None


def _shown(among: frozenset[str], demands: Sequence[frozenset[str]], cell: str) -> str:
    """The tag that an affix is there to show. The others only choose its shape, and have no affix in the block."""
    return min((tag for tag in ordered_tags(cell) if tag in among), key=lambda tag: {tag} not in demands)


def _demands(rules: Sequence[Rule], cell: str) -> Iterator[frozenset[str]]:
    """The tags by which each affix serves the cell."""
    for rule in rules:
        met = (condition(text) for text in rule.scope.tags if rule.affix)
        if demand := next((one.needed for one in met if one.holds(tags(cell))), None):
            yield demand


def _asked_elsewhere(grammar: Grammar, group: int) -> frozenset[str]:
    """The tags that the affixes of other blocks are there to show."""
    others = [(block, rule) for block, rule, own in grammar.schedule if own != group and rule.affix]
    conditions = (text for block, rule in others for text in (*block.scope.tags, *rule.scope.tags))
    return frozenset().union(*(condition(text).needed for text in conditions))
