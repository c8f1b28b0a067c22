"""A rule's line, resolved and checked: once, however often its file is read while other lines are edited."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from wugsmith.dsl.declarations import Context, Declarations
from wugsmith.dsl.drafts import Draft, RawRepeat, RawSet, RuleDraft, Run
from wugsmith.dsl.lines import Line
from wugsmith.engine.grammar import Block, Rule

_MOST_CONTEXTS = 8
_MOST_SPARE = 1 << 12  # rules that are remembered in one context, beyond as many as the file has


class RuleReader:
    def __init__(self, declarations: Declarations) -> None:
        self._declarations, self._known = declarations, _known(declarations.context)
        lines = declarations.lines.every(RuleDraft)
        if len(self._known) > len(lines) + _MOST_SPARE:
            self._known = {}
            _known.cache_clear()
        seen = {text for text, _ in list(self._known)}
        new = (line.draft for line in lines if line.place.text not in seen)
        declarations.resolver.vocabulary.prefetch(chain.from_iterable(map(_runs, new)))

    def read(self, draft: RuleDraft, line: Line[Draft], block: Block) -> Rule:
        """A mistake isn't remembered, and nor is a rule that is right only by the grammar's own words."""
        declarations, key = self._declarations, (line.place.text, block)
        if known := self._known.get(key):
            return line.placed(known)
        doubts = declarations.doubts
        rule = declarations.resolver.rule(draft, block, **line.placing)
        declarations.checker.rule(rule, block)
        if declarations.doubts == doubts:
            self._known[key] = rule
        return rule


@lru_cache(_MOST_CONTEXTS)
def _known(context: Context) -> dict[tuple[str, Block], Rule]:
    """The rules that have been read in a context, by their line's text and their block."""
    return {}


def _runs(rule: RuleDraft) -> Iterator[str]:
    contexts = chain.from_iterable(rule.environments + rule.exceptions)
    waiting = deque(chain(rule.rewrite.target, rule.rewrite.change, *contexts))
    while waiting:  # and no recursion, since the depth of brackets has yet to be checked
        raw = waiting.popleft()
        if isinstance(raw, Run):
            yield raw.text
        elif isinstance(raw, RawSet):
            waiting += chain(*raw.members)
        elif isinstance(raw, RawRepeat):
            waiting += raw.pattern
