"""One rule as a transducer on the words that it matches."""

from collections.abc import Iterator

from wugsmith.dsl.export.foma.changes import Change, Star
from wugsmith.dsl.export.foma.patterns import Binding, Name, Patterns, binds, names
from wugsmith.dsl.export.foma.regex import NOTHING, Unexportable, union
from wugsmith.dsl.export.foma.symbols import Symbols
from wugsmith.engine.batch.words import DIVIDES, JOINS
from wugsmith.engine.grammar import Block, Environment, Rule
from wugsmith.engine.patterns import Boundary, Pattern, walk
from wugsmith.engine.rules.application import rewrites
from wugsmith.engine.rules.correspondence import branches


class RuleNetwork:
    """A rule falls into cases, in order of priority. Within a case, what is written depends on the target alone."""

    def __init__(self, symbols: Symbols, block: Block, rule: Rule) -> None:
        self.symbols, self.rule, self.patterns = symbols, rule, Patterns(symbols, rule)
        once = "rightmost" if rule.sites in ("rightmost", "rtl") else "leftmost"
        self.sites = once if block.mode == "best" else rule.sites
        self.optional = rule.optional and block.mode != "best"
        self.syllabic = any(Boundary.SYLLABLE in walk(pattern) for pattern in rule.patterns())
        self.lengths: set[int] = set()
        self.passes_stress = False
        directional = self.sites in ("ltr", "rtl")
        if rule.repeat:
            raise Unexportable("is @repeat", "In general that has no finite-state form. Try @ltr or @rtl.")
        if self.optional and block.mode == "first-match":
            raise Unexportable("is @optional in a @first-match block", "Move it to a block of its own.")
        if self.syllabic and not symbols.engine.syllabify:
            raise Unexportable("has a syllable edge, and the network takes no dots", "Add a `syllables (C)V(C)` line.")
        if self.syllabic and directional:
            raise Unexportable("is directional and mentions syllable edges", "Write the edge as consonants and vowels.")

        self.cases: list[tuple[str, str]] = []  # the spans and the sites of each
        for whole, written, environments in rewrites(rule):
            for target, new in branches(symbols.inventory, whole, written):
                change = Change(self.patterns, rule, target, new)
                if change.rewriter.dots & (JOINS | DIVIDES):
                    raise Unexportable("writes or deletes a syllable edge", "Let the `syllables` line place them.")
                self.cases += self._cases(change, new, environments or (Environment(),))
                self.lengths |= change.lengths
                self.passes_stress |= change.passes_stress
                _check_change(change, new, rule.tier is not None, directional)

    def definitions(self) -> Iterator[str]:
        """Define `Rule`, and `Matched`: the words that it matches."""
        yield f"define Matches {NOTHING};\ndefine Numbered Matches;\ndefine Sites Matches;"
        for number, (spans, sites) in enumerate(self.cases, 1):
            yield f"define Found {spans} - Matches;"
            yield f'define Matches Matches | Found;\ndefine Numbered Numbered | Number(Found, "<{number}>");'
            skipped = ' | Unit* "<skip>"' * self.optional
            yield f'define Sites Sites | L "<{number}>" [{sites}{skipped}] R;'
        syllabified = "Syllabify .o. " * self.syllabic
        yield f"define Matched [{syllabified}[Matches .o. [Bracket -> 0]].l].u;"
        yield f"define Rule {syllabified}Apply{self.sites.title()}(Sites, Numbered, Matches);"

    def _cases(self, change: Change, new: Pattern, environments: tuple[Environment, ...]) -> Iterator[tuple[str, str]]:
        target, patterns = change.target, self.patterns
        inside = [name for name in names(new) if self._in_target(target, name)]
        given = [name for name in names(new) if name not in inside]  # by the context
        for some in [(one,) for one in environments] if given else [environments]:
            for environment in some:
                self._check_bound(target, environment, given)
            for binding in patterns.bindings(given, {}):
                witnesses = [patterns.witnesses(name)[value] for name, value in binding.items()]
                yield self._spans(target, some, binding), change.sites(witnesses)

    def _in_target(self, target: Pattern, name: Name) -> bool:
        """A capture anywhere in the target is the target's; a variable is if the target can't leave it unset."""
        return any(binds(one, name) for one in (walk(target) if isinstance(name, int) else target))

    def _check_bound(self, target: Pattern, environment: Environment, given: list[Name]) -> None:
        """The engine takes the first match that it finds; a network can't, so there must be only one."""
        sides = (environment.left[::-1], environment.right)
        excepted = names(*(side for one in self.rule.exceptions for side in one))
        shared = [name for name in excepted if name in names(target, *environment)]
        for name in [*given, *shared]:
            reaches = [side[: at + 1] for side in sides for at, one in enumerate(side) if binds(one, name)]
            certain = any(map(self.patterns.settled, reaches)) if name in given else bool(reaches)
            if not certain and not any(binds(one, name) for one in target):
                what = f"has {'$' * isinstance(name, int)}{name}, which may be set by several segments or by none"
                raise Unexportable(what, "Make sure that no star or option before it can pass over such a segment.")

    def _spans(self, target: Pattern, environments: tuple[Environment, ...], given: Binding) -> str:
        """The matches, gathered by the exceptions that their values give."""
        patterns, exceptions = self.patterns, self.rule.exceptions
        excepted = names(*(side for one in exceptions for side in one))
        matches: dict[str, list[str]] = {}
        for environment in environments:
            own = [name for name in excepted if any(binds(one, name) for one in walk(sum(environment, target)))]
            for binding in patterns.bindings([*names(target, *environment), *own], given):
                unless = [
                    self._pattern(None, exception, more)
                    for exception in exceptions
                    for more in patterns.bindings(names(*exception), binding)
                ]
                matches.setdefault(union(unless) if unless else "", []).append(
                    self._pattern(target, environment, binding)
                )
        return union(
            f"[Spans({union(found)}) - Spans({unless})]" if unless else f"Spans({union(found)})"
            for unless, found in matches.items()
        )

    def _pattern(self, target: Pattern | None, environment: Environment, binding: Binding) -> str:
        regex = self.patterns.regex
        left, right = regex(environment.left, binding, "start"), regex(environment.right, binding, "end")
        if self.rule.tier:
            hidden = self.symbols.any_of(one for one in self.symbols.segments if one not in self.patterns.visible)
            left, right = f"[[{left}] / {hidden}]", f"[[{right}] / {hidden}]"
        if target is None:
            middle = "Segment*"
        else:
            opens = target[:1] == (Boundary.WORD,)
            middle = '"<start?>" ' * opens + regex(target[opens:], binding, "end")
        return f"Segment* {left} L {middle} R {right} Segment*"


def _check_change(change: Change, new: Pattern, on_tier: bool, directional: bool) -> None:
    lone = all(len(shape) == 1 and not isinstance(shape[0], Star) for shape in change.shapes)
    if on_tier and (not lone or any(isinstance(one, Boundary) for one in change.target + new)):
        raise Unexportable("is on a tier, and touches more or less than one segment", "Use a star instead.")
    if directional and (change.passes_stress or change.erases):
        what = "is directional, and moves a boundary or a stress from outside its target"
        raise Unexportable(what, "Leave out @ltr or @rtl, or split the rule.")
    may_be_empty = any(all(isinstance(one, Star) for one in shape) for shape in change.shapes)
    if may_be_empty and change.shapes != [()] and (directional or change.passes_stress):
        raise Unexportable("has a target that may be empty or not", "Write an insertion and a change.")
