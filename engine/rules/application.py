"""One rule over a batch: simultaneously, at one site, in one direction, repeatedly or optionally."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from wugsmith.engine import limits
from wugsmith.engine.batch.arrays import (
    Ints,
    Mask,
    any_of,
    firsts,
    leftmost_longest,
    marked,
    offsets,
    owners,
    ranges,
    ranks,
    where,
)
from wugsmith.engine.batch.codes import SHIFT
from wugsmith.engine.batch.edits import ANYWHERE, PLACINGS, Edits, Spans
from wugsmith.engine.batch.words import Words
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Block, Environment, Rule
from wugsmith.engine.patterns import Boundary, Pattern
from wugsmith.engine.rules.correspondence import branches
from wugsmith.engine.rules.matching import Matcher
from wugsmith.engine.rules.rewriting import Rewriter
from wugsmith.engine.rules.sites import Finder
from wugsmith.engine.rules.syllables import Syllabifier
from wugsmith.engine.rules.threads import Threads, TooManyThreads
from wugsmith.engine.rules.visibility import View, Viewer

_PLUS, _HASH = (Boundary.MORPHEME,), (Boundary.WORD,)
_TOO_MANY_WAYS = "matches in too many ways", "Use fewer stars and copies."
_MOST_SITES = 30  # keeps a count of variants from overflowing; so many sites are far past the limit on those
_Choice: TypeAlias = Callable[[Words, Threads], Threads]  # of the matches that count


class Crowded(WugsmithError):
    """A batch has grown too large to hold, though each word is within the limits."""


class Outcome:
    """The words after a rule. `source` gives the row that each came from; None if each is in its own row still."""

    def __init__(self, words: Words, source: Ints | None, applied: Callable[[], Mask]) -> None:
        self.words, self.source, self._applied = words, source, applied

    @cached_property
    def applied(self) -> Mask:
        """The rows that the rule applied to, vacuously or not."""
        return self._applied()

    def through(self, column: Ints) -> Ints:
        """A value for each row before the rule, as one for each row after it."""
        return column if self.source is None else column.take(self.source)


class Branch:
    """One plain rewrite of a rule. Its change is compiled once there is a use for it."""

    def __init__(
        self, matcher: Matcher, rule: Rule, target: Pattern, change: Pattern, environments: tuple[Environment, ...]
    ) -> None:
        self.finder = Finder(matcher, rule, target, environments)
        self._parts = matcher, rule, target, change, environments

    @cached_property
    def rewriter(self) -> Rewriter:
        return Rewriter.of(*self._parts)


class Claim(NamedTuple):
    """The edits that a rule would make to what it sees, at every site, even where those overlap."""

    view: View
    edits: Edits


class Application:
    block = Block()  # the compiler sets these for a rule of the grammar
    position: int | None = None

    def __init__(self, matcher: Matcher, rule: Rule, syllabify: Syllabifier | None) -> None:
        self.rule, self.alphabet = rule, matcher.alphabet
        self.branches = [
            Branch(matcher, rule, target, change, environments)
            for whole, written, environments in rewrites(rule)
            for target, change in branches(matcher.inventory, whole, written)
        ]
        self.view = Viewer(matcher.alphabet, rule, syllabify)
        self.backwards = rule.sites in ("rightmost", "rtl")

    def __copy__(self) -> Self:
        """`copy` would go by way of pickling's protocol, at a tenth of the cost of compiling."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def apply(
        self, words: Words, rows: Mask | None = None, once: bool = False, families: Ints | None = None
    ) -> Outcome:
        """Apply to these rows, or to all; with `once`, at a single site of each.

        Rows of one family are variants of one word, and count together against the limit on those.
        """
        try:
            if self.rule.repeat and not once:
                outcome = self._repeatedly(words, rows)
            else:
                outcome = self._pass(words, rows, once, families)
        except TooManyThreads:
            return self._in_halves(words, rows, once, families)
        outcome.words = self.bounded(words, outcome.words)
        return outcome

    def bounded(self, before: Words, after: Words) -> Words:
        """With a fault for each word that has grown too long."""
        if len(after.codes) <= len(before.codes) or (rows := after.too_long()) is None:
            return after
        cause = f"makes the word longer than {limits.WORD_LENGTH:,} segments"
        return self._failing(after, rows, cause, "Narrow its environment.")

    def claim(self, words: Words, rows: Mask | None) -> Claim | None:
        """What the rule would do to these rows in a simultaneous block, if anything."""
        return self._claim(words, rows, self._contending)

    def proposed(self, words: Words) -> Claim | None:
        """What it would do in a `@best` block, where each edit gives a candidate of its own."""
        return self._claim(words, None, self._proposing)

    def _contending(self, words: Words, matches: Threads) -> Threads:
        if self.rule.sites != "all":
            matches = self._first_in_each(words, matches)
        return matches.keep(firsts(matches["start"]) | (matches["start"] < matches["end"]))

    def _proposing(self, words: Words, matches: Threads) -> Threads:
        return self._first_in_each(words, matches) if self.rule.sites in ("leftmost", "rightmost") else matches

    def _claim(self, words: Words, rows: Mask | None, choose: _Choice) -> Claim | None:
        view = self.view(words)
        edits = self._claimed(view, rows, choose)
        return None if edits is None else Claim(view, edits)

    def _claimed(self, view: View, rows: Mask | None, choose: _Choice) -> Edits | None:
        words = view.seen
        try:
            matches = self._matches(view, rows)
            return self._edits(words, choose(words, matches)) if len(matches) else None
        except TooManyThreads:
            chosen = np.arange(len(words)) if rows is None else where(rows)
            if len(chosen) == 1:
                return words.faulting(marked(len(words), chosen), self._error(*_TOO_MANY_WAYS))
            halves = [self._claimed(view, marked(len(words), half), choose) for half in np.array_split(chosen, 2)]
            parts = [edits for edits in halves if edits is not None]
            return Edits.concatenate(parts) if parts else None

    def matches(self, words: Words) -> Mask:
        """The words that meet the rule's structural description."""
        return self.apply(words, once=True).applied if len(words) else np.zeros(0, bool)

    def proposals(self, words: Words) -> tuple[Words, Ints]:
        """A candidate for each site, and the row that it comes from."""
        claim = self.proposed(words)
        return self.candidates(claim) if claim else (words.take([]), np.zeros(0, np.intp))

    def candidates(self, claim: Claim) -> tuple[Words, Ints]:
        """A word for each edit, and the row that it comes from."""
        view, edits = claim
        source = view.seen.rows(edits.start)
        return self._copies(view, source, edits, np.arange(len(source))), source

    def _matches(self, view: View, rows: Mask | None) -> Threads:
        found = [branch.finder.find(view.seen, rows) for branch in self.branches]
        if view.barred is not None:
            found = [
                matches.take(view.allowed(Spans(matches["start"], matches["end"]), branch.rewriter.dots))
                for matches, branch in zip(found, self.branches, strict=True)
            ]
        if self.alphabet.has_morphemes and self._heeds_members:
            found = [
                self._in_licensed_members(view.seen, matches, branch)
                for matches, branch in zip(found, self.branches, strict=True)
            ]
        if len(found) > 1:
            found = [matches.set("branch", np.full(len(matches), index)) for index, matches in enumerate(found)]
        return Threads.join(found).in_order()

    @property
    def _heeds_members(self) -> bool:
        return bool(self.rule.name or self.rule.mark or self.rule.scope.tags or self.block.scope.tags)

    def _in_licensed_members(self, words: Words, matches: Threads, branch: Branch) -> Threads:
        from wugsmith.engine.rules.compounds import allowed
        from wugsmith.engine.rules.inheritance import hosts

        if not len(matches):
            return matches
        at = hosts(words.codes, branch.rewriter.edits(words.codes, matches, self.rule))
        return matches.keep(allowed(self.alphabet, words.codes.take(at), self.block, self.rule))

    def _apart(self, matches: Threads) -> Threads:
        """Without overlaps: the first in the rule's direction wins, and then the longest."""
        if len(matches) < 2:
            return matches
        start, end = matches["start"], matches["end"]
        if not any_of(start[1:] < end[:-1]) and not any_of(start[1:] <= start[:-1]):
            return matches
        if not self.backwards:
            return matches.take(leftmost_longest(start, end))
        order = (-end).argsort(kind="stable")
        return matches.take(order.take(leftmost_longest(-end.take(order), -start.take(order)))[::-1])

    def _first_in_each(self, words: Words, matches: Threads) -> Threads:
        return matches.take(self._nearest(words.rows(matches["start"]), matches["end"]))

    def _nearest(self, rows: Ints, end: Ints) -> Ints:
        """The first site of each word, in the rule's direction."""
        if not self.backwards:
            return where(firsts(rows))
        order = (-end).argsort(kind="stable")
        return order[firsts(rows.take(order))][::-1]

    def _edits(self, words: Words, matches: Threads) -> Edits:
        edits = self._written(words, matches)
        if not self.alphabet.has_morphemes:
            return edits
        from wugsmith.engine.rules.inheritance import with_morphemes

        return with_morphemes(self.alphabet, words.codes, edits, self.position if self.rule.adds_morpheme else None)

    def _written(self, words: Words, matches: Threads) -> Edits:
        if len(self.branches) == 1:
            return self.branches[0].rewriter.edits(words.codes, matches, self.rule)
        branch = matches["branch"]
        used: list[int] = where(np.bincount(branch) > 0).tolist() or [0]
        chosen = {index: where(branch == index) for index in used}
        parts = [
            self.branches[index].rewriter.edits(words.codes, matches.take(at), self.rule)
            for index, at in chosen.items()
        ]
        if len(parts) == 1:
            return parts[0]
        return Edits.concatenate(parts).take(np.concatenate(list(chosen.values())).argsort())

    def _pass(self, words: Words, rows: Mask | None, once: bool = False, families: Ints | None = None) -> Outcome:
        if self.rule.sites in ("ltr", "rtl") and not (once or self.rule.only_classifies):
            return self._directionally(words, rows, families)
        view = self.view(words)
        matches = self._matches(view, rows)
        if not len(matches):
            return Outcome(words, None, lambda: np.zeros(len(words), bool))
        if once or self.rule.sites != "all" or self.rule.only_classifies:
            matches = self._first_in_each(view.seen, matches)
        edits = self._edits(view.seen, self._apart(matches))
        if self.rule.optional and not once:
            return self._optionally(view, edits.take(self._worth_making(view.seen, edits)), families)
        return Outcome(view.edited(edits), None, lambda: marked(len(words), view.seen.rows(edits.start)))

    def _worth_making(self, words: Words, edits: Edits) -> Ints:
        """Those that change something. Where an optional rule gives a tag or a mark, even a vacuous one does."""
        if self.rule.optional and self.rule.gives:
            return np.arange(len(edits.start))
        return where(_effective(words, edits))

    def _optionally(self, view: View, edits: Edits, families: Ints | None) -> Outcome:
        """A variant for each subset of a word's sites: the bits of the variant's number say which."""
        sites = np.bincount(view.seen.rows(edits.start), minlength=len(view.seen))
        too_many = _too_many(view.whole, 1 << np.minimum(sites, _MOST_SITES), families)
        choices = np.where(too_many, 0, sites)
        source, number = owners(1 << choices), ranks(1 << choices)
        row, site = owners(choices.take(source)), ranks(choices.take(source))
        chosen = number.take(row) >> site & 1 > 0
        row, site = row[chosen], site[chosen]
        words = self._copies(view, source, edits.take(offsets(sites).take(source.take(row)) + site), row)
        return Outcome(self._too_varied(words, too_many.take(source)), source, lambda: number > 0)

    def _too_varied(self, words: Words, rows: Mask) -> Words:
        cause = f"gives over {limits.VARIANTS:,} variants"
        return self._failing(words, rows, cause, "Narrow its environment, or make fewer rules optional.")

    def _copies(self, view: View, source: Ints, edits: Edits, rows: Ints) -> Words:
        """Copies of the `source` rows, with each edit made in the copy that `rows` gives for it."""
        copies = self.view(view.whole.take(source))
        shift = copies.seen.edges.take(rows) - view.seen.edges.take(source.take(rows))
        return copies.edited(edits._replace(start=edits.start + shift, end=edits.end + shift))

    def _directionally(self, words: Words, rows: Mask | None, families: Ints | None) -> Outcome:
        """Each round makes the next change in each word. What lies ahead of a change is untouched, so a word's
        progress is its distance from the far edge: doubled, plus one while the gap there may yet be filled."""
        ahead = np.full(len(words), 4 * limits.WORD_LENGTH)
        source, applied = np.arange(len(words)), np.zeros(len(words), bool)
        while rows is None or rows.any():
            view = self.view(words)
            matches = self._matches(view, rows)
            start, end, row = matches["start"], matches["end"], view.seen.rows(matches["start"])
            distance = self._distance(view.seen, row, end if self.backwards else start)
            edits = self._edits(view.seen, self._apart(matches.keep(2 * distance + (start == end) <= ahead.take(row))))
            row = view.seen.rows(edits.start)
            applied[row] |= not self.rule.optional
            due = self._worth_making(view.seen, edits)
            due = due.take(self._nearest(row.take(due), edits.end.take(due)))
            edits, row = edits.take(due), row.take(due)
            distance = self._distance(view.seen, row, edits.start if self.backwards else edits.end)
            ahead[row] = 2 * distance + (edits.end > edits.start)
            rows = marked(len(words), row)
            if self.rule.optional:  # a word forks: its first copy passes the site by
                too_many = _too_many(words, 1 + rows, source if families is None else families.take(source))
                edits, rows = edits.take(where(~too_many.take(row))), rows & ~too_many
                fork = owners(1 + rows)
                row = where(~firsts(fork))
                words = self._too_varied(self._copies(view, fork, edits, row), too_many.take(fork))
                source, ahead, rows, applied = source[fork], ahead[fork], rows[fork], applied[fork]
                applied[row] = True
            else:
                words = view.edited(edits)
        return Outcome(words, source if self.rule.optional else None, lambda: applied)

    def _distance(self, words: Words, rows: Ints, gaps: Ints) -> Ints:
        return gaps - words.edges.take(rows) - 1 if self.backwards else words.edges.take(rows + 1) - gaps

    def _repeatedly(self, words: Words, rows: Mask | None) -> Outcome:
        first = outcome = self._pass(words, rows)
        allowed = limits.PASSES + limits.PASSES_A_SEGMENT * (words.sizes - 1)
        dots = any(branch.rewriter.dots & ~PLACINGS for branch in self.branches)
        for passes in count(1):
            rows = outcome.applied.copy()
            alike = where(rows & (words.sizes == outcome.words.sizes))
            before, after = words.take(alike), outcome.words.take(alike)
            rows[alike] = before.fingerprints(dots=dots) != after.fingerprints(dots=dots)
            hopeless = rows & ((outcome.words.sizes > limits.WORD_LENGTH + 1) | (passes > allowed))
            hint = "It feeds itself: narrow it, or use @ltr or @rtl."
            words, rows = self._failing(outcome.words, hopeless, "never settles", hint), rows & ~hopeless
            if not rows.any():
                break
            if len(words.codes) > limits.CROWD:
                raise TooManyThreads
            outcome = self._pass(words, rows)
        return Outcome(words, None, lambda: first.applied)

    def _in_halves(self, words: Words, rows: Mask | None, once: bool, families: Ints | None) -> Outcome:
        if len(words) == 1:
            failed = self._failing(words, np.ones(1, bool), *_TOO_MANY_WAYS)
            return Outcome(failed, None, lambda: np.ones(1, bool))
        halves = np.array_split(np.arange(len(words)), 2)
        done = [self.apply(words.take(half), _part(rows, half), once, _part(families, half)) for half in halves]
        source = np.concatenate([outcome.through(half) for half, outcome in zip(halves, done, strict=True)])
        words = Words.concatenate([outcome.words for outcome in done])
        return Outcome(words, source, lambda: np.concatenate([outcome.applied for outcome in done]))

    def _failing(self, words: Words, rows: Mask, cause: str, hint: str) -> Words:
        return words.failing(rows, self._error(cause, hint))

    def _error(self, cause: str, hint: str) -> WugsmithError:
        return WugsmithError(f"{self.rule.label} {cause}", self.rule.place, hint)


def rewrites(rule: Rule) -> Iterator[tuple[Pattern, Pattern, tuple[Environment, ...]]]:
    """The rule as plain rewrites: an affix is an insertion at an edge, and one after a `+` is written with that `+`."""
    environments = rule.environments or (Environment(),)
    if rule.affix:
        for left, right in environments:
            if rule.affix == "suffix":
                yield (), _PLUS + rule.change, (Environment(left, _HASH + right),)
            else:
                yield (), rule.change + _PLUS, (Environment(left + _HASH, right),)
    elif rule.target:
        yield rule.target, rule.change, rule.environments
    else:
        for environment in environments:
            follows_plus = environment.left[-1:] == _PLUS
            yield (), _PLUS + rule.change if follows_plus else rule.change, (environment,)


def _part(array: Ints | None, rows: Ints) -> Ints | None:
    return None if array is None else array.take(rows)


def _too_many(words: Words, variants: Ints, families: Ints | None) -> Mask:
    """The rows whose family would have too many variants."""
    too_many = (variants if families is None else np.bincount(families, variants).take(families)) > limits.VARIANTS
    size = (words.sizes * variants)[~too_many].sum()
    if size > max(limits.CROWD, 2 * len(words.codes)) and families is not None and families[0] != families[-1]:
        raise Crowded("these words have too many variants between them", hint="Give fewer words at a time.")
    return too_many


def _effective(words: Words, edits: Edits) -> Mask:
    """The edits that change something."""
    same_length = edits.lengths == edits.end - edits.start
    old = words.codes.take(ranges(edits.start, edits.lengths), mode="clip")
    differs = edits.written_by[old >> SHIFT != edits.codes >> SHIFT]
    erases = (edits.erase | edits.dots) & ANYWHERE > 0
    effective: Mask = ~same_length | erases | marked(len(same_length), differs)
    return effective
