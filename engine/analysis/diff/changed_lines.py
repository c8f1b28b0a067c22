"""Two grammars side by side: which rule is which, and what differs apart from layout and names."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, TypeVar

from wugsmith.engine import grammar as model
from wugsmith.engine.analysis.cases import carriers
from wugsmith.engine.analysis.diff.normal_form import NormalForms, scope_meaning, spelling
from wugsmith.engine.analysis.language import Language
from wugsmith.engine.analysis.rule_effects import RuleEffects
from wugsmith.engine.analysis.segment_search import SegmentSearch
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Entry, Grammar, Placed, Rule, Statement
from wugsmith.engine.lexicon import marking
from wugsmith.engine.patterns import Class
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.tags import tags

T = TypeVar("T")
_DECLARATIONS = (
    *(model.InventoryDeclaration, model.SegmentDeclaration, model.Phonemes),
    *(model.Syllables, model.Cells, model.Scorer),
)


class Change(NamedTuple):
    """A line that is added (no `old`), removed (no `new`), changed or moved. A moved rule now follows `after`."""

    kind: Literal["added", "removed", "changed", "moved"]
    old: Statement | None
    new: Statement | None
    after: Rule | None = None


class Side:
    """One grammar, with keys that are equal wherever the other grammar says the same."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.engine = grammar, Engine.of(grammar)
        self.meanings, self.carriers = NormalForms(RuleEffects(SegmentSearch(Language(self.engine)))), carriers(grammar)
        self.rules = [Placed(block, rule, n) for n, (block, rules) in enumerate(grammar.blocks) for rule in rules]
        self.rewrite = [self.meanings.rewrite(one.rule) for one in self.rules]
        self.context = [self.meanings.context(one.rule) for one in self.rules]
        self.options = [self.meanings.options(one.rule) for one in self.rules]
        self.stems = self._spelt([entry.stem for entry in grammar.entries])
        self.lemmas = self.engine.lexicon.by_lemma

    def _spelt(self, texts: list[str]) -> list[Hashable]:
        """Each word's segments, boundaries and marks, whether or not it is spaced."""
        words = self.engine.read(texts)
        unspaced = (spelling(text).replace(" ", "") for text in self.engine.spell(words, boundaries=True))
        return list(zip(words.fingerprints().tolist(), unspaced, strict=True))

    def body(self, number: int) -> Hashable:
        return self.rewrite[number], self.context[number], self.options[number], bool(self.rules[number].rule.mark)

    def stock(self, number: int) -> Hashable:
        """The lemmas that are marked for a rule, or against it."""
        rule = self.rules[number].rule
        marks = ((rule.mark or "", True), (rule.name, False))
        return tuple(frozenset(entry.lemma for entry in self.carriers.get(mark, ())) for mark in marks)

    def setting(self, number: int) -> Hashable:
        block = self.rules[number].block
        return block.mode, scope_meaning(block.scope)

    def name_marks(self, names: dict[tuple[str, bool], str]) -> None:
        """Work out what each entry says besides its lemma, with its marks under their new `names`."""
        forms = [one.form for entry in self.grammar.entries for one in entry.listed]
        prints = dict(zip(forms, self._spelt(forms), strict=True))
        self.contents = [
            (
                stem,
                frozenset(mark._replace(name=names.get(mark[:2], mark.name)) for mark in entry.marks),
                frozenset((prints[one.form], tags(one.cell or "")) for one in entry.listed),
                entry.frequency,
            )
            for stem, entry in zip(self.stems, self.grammar.entries, strict=True)
        ]


class Comparison:
    def __init__(self, old: Grammar, new: Grammar) -> None:
        self.old, self.new = Side(old), Side(new)
        self.rules = paired(self.old, self.new, len(self.old.rules), len(self.new.rules), *_RULE_KEYS)
        self.names = self._renamed_marks()
        self.old.name_marks(self.names)
        self.new.name_marks({})
        self.entries = paired(
            *(self.old, self.new, len(old.entries), len(new.entries)),
            lambda side, n: (side.grammar.entries[n].lemma, side.contents[n]),
            lambda side, n: (side.grammar.entries[n].lemma, side.stems[n]),
            lambda side, n: side.grammar.entries[n].lemma,
        )
        self.entries |= self._renamed_lemmas()
        altered = [(a, b) for a, b in self.entries.items() if self.old.contents[a] != self.new.contents[b]]
        self.unaltered = dict(self.entries.items() - altered)
        self.suspects: set[int] = set()  # the ids of the rules, on either side, that may work differently
        self.declarations = list(self._declarations())
        self.entry_changes = [
            *(Change("changed", old.entries[a], new.entries[b]) for a, b in altered),
            *_unpaired(old.entries, new.entries, self.entries),
        ]
        changes = [*self.declarations, *self._classes(), *self._blocks(), *self._rules(), *self.entry_changes]
        self.changes = list({(one.kind, id(one.old), id(one.new)): one for one in changes}.values())

    def _renamed_lemmas(self) -> dict[int, int]:
        """The entries of a lemma that is gone, paired with those of a new one whose doublets all say the same."""
        gone = [rows for lemma, rows in self.old.lemmas.items() if lemma not in self.new.lemmas]
        come = [rows for lemma, rows in self.new.lemmas.items() if lemma not in self.old.lemmas]
        lemmas = paired(
            [[self.old.contents[row] for row in rows] for rows in gone],
            [[self.new.contents[row] for row in rows] for rows in come],
            *(len(gone), len(come)),
            lambda doublets, n: tuple(doublets[n]),
        )
        return {a: b for old, new in lemmas.items() for a, b in zip(gone[old], come[new], strict=True)}

    def _renamed_marks(self) -> dict[tuple[str, bool], str]:
        """A plus mark is renamed if all its rules agree on a name that is theirs alone. A minus follows its rule."""
        pairs = [(self.old.rules[a].rule, self.new.rules[b].rule) for a, b in self.rules.items()]
        names = {(old.name, plus): new.name for old, new in pairs if old.name and new.name for plus in (False, True)}
        forward, backward = defaultdict(set), defaultdict(set)
        for old, new in ((old.mark, new.mark) for old, new in pairs if old.mark and new.mark):
            forward[old].add(new)
            backward[new].add(old)
        for mark, (name, *others) in forward.items():
            kept = mark in self.new.grammar.marks and name in self.old.grammar.marks
            swapped = kept and self._lemmas(self.old, mark) != self._lemmas(self.new, name)
            names[mark, True] = mark if others or len(backward[name]) > 1 or swapped else name
        return names

    @staticmethod
    def _lemmas(side: Side, mark: str) -> set[str]:
        return {entry.lemma for entry in side.carriers.get((mark, True), ())}

    def _declarations(self) -> Iterator[Change]:
        for kind in _DECLARATIONS:
            old, new = (
                {
                    key: one
                    for line in _in_effect(side.grammar, kind)
                    for key, one in _declared(side.engine.inventory, line)
                }
                for side in (self.old, self.new)
            )
            gone, come = ([one for key, one in a.items() if key not in b] for a, b in ((old, new), (new, old)))
            if len(gone) == len(come) == 1:
                yield Change("changed", gone[0], come[0])
            else:
                yield from _unpaired(gone, come, {})

    def _classes(self) -> Iterator[Change]:
        old = {line.name: line for line in self.old.grammar.every(model.ClassDeclaration)}
        new = {line.name: line for line in self.new.grammar.every(model.ClassDeclaration)}
        used = any(self.old.body(a) != self.new.body(b) for a, b in self.rules.items())
        templates = tuple(one for line in self.new.grammar.every(model.Syllables) for one in line.template)
        implicit = {Class("C"), Class("V"), *self.new.engine.inventory.expanded(templates)}  # at work in no rule
        for name in {**old, **new}:
            known = all(name in side.engine.inventory.classes for side in (self.old, self.new))
            if known and (used or Class(name) in implicit):
                one, other = (side.meanings.definition(name, ordered=used) for side in (self.old, self.new))
                if one != other:
                    kind: Literal["added", "removed", "changed"]
                    kind = "added" if name not in old else "removed" if name not in new else "changed"
                    yield Change(kind, old.get(name), new.get(name))

    def _blocks(self) -> Iterator[Change]:
        """Blocks whose options differ, and disjunctive blocks that are split or merged."""
        meetings: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
        for a, b in self.rules.items():
            meetings[self.old.rules[a].group, self.new.rules[b].group].append((a, b))
        olds, news = set(), set()
        for (one, other), pairs in sorted(meetings.items(), key=lambda item: -len(item[1])):
            old, new = self.old.rules[pairs[0][0]], self.new.rules[pairs[0][1]]
            regrouped = (one in olds and old.disjunctive) or (other in news and new.disjunctive)
            if regrouped or self.old.setting(pairs[0][0]) != self.new.setting(pairs[0][1]):
                self.suspects |= {id(r) for a, b in pairs for r in (self.old.rules[a].rule, self.new.rules[b].rule)}
                if one in olds and other in news:
                    yield from (Change("moved", self.old.rules[a].rule, *self._landing(b)) for a, b in pairs)
                else:
                    yield Change("changed", old.block, new.block)
            olds.add(one)
            news.add(other)

    def _landing(self, number: int) -> tuple[Rule, Rule | None]:
        return self.new.rules[number].rule, self.new.rules[number - 1].rule if number else None

    def _rules(self) -> Iterator[Change]:
        changes = list(_unpaired(self.old.grammar.rules, self.new.grammar.rules, self.rules))
        ordered = sorted(self.rules)
        staying = _longest_rise([self.rules[a] for a in ordered])
        for a in ordered:
            old, new = self.old.rules[a].rule, self.new.rules[b := self.rules[a]].rule
            mark = old.mark and self.names.get((old.mark, True), old.mark)
            if self.old.body(a) != self.new.body(b) or (mark, *_numbers(old)) != (new.mark, *_numbers(new)):
                self.suspects |= {id(old), id(new)}
                if replace(old, name=new.name, mark=mark, comment=new.comment) != new:  # or else its class changed
                    changes.append(Change("changed", old, new))
            elif self._reaches_others(old, new):
                changes.append(Change("changed", old, new))
            if b not in staying:
                changes.append(Change("moved", old, *self._landing(b)))
        self.suspects |= {id(rule) for change in changes for rule in change[1:3] if rule}
        return iter(changes)

    def _reaches_others(self, old: Rule, new: Rule) -> bool:
        """Whether a new name puts the rule under the marks of other entries, though those entries are as they were."""
        if (old.name, old.mark) == (new.name, new.mark):
            return False
        entries = self.old.grammar.entries, self.new.grammar.entries
        return any(_marked(entries[0][a], old) != _marked(entries[1][b], new) for a, b in self.unaltered.items())


_RULE_KEYS: tuple[Callable[[Side, int], Hashable], ...] = (
    lambda side, n: (name := side.rules[n].rule.name) and (side.body(n), name, side.stock(n)),
    lambda side, n: (side.body(n), side.stock(n), side.setting(n), _numbers(side.rules[n].rule)),
    lambda side, n: (name := side.rules[n].rule.name) and (side.body(n), name),
    lambda side, n: side.body(n),
    lambda side, n: side.rules[n].rule.name,
    lambda side, n: (side.rewrite[n], side.context[n]),
    lambda side, n: side.rewrite[n],
    lambda side, n: (side.context[n], side.rules[n].rule.target) if side.rules[n].rule.target else None,
)


def paired(old: T, new: T, olds: int, news: int, *keys: Callable[[T, int], Hashable]) -> dict[int, int]:
    """Pair old items with new ones that have the same key, trying each key on what the last left over."""
    pairs: dict[int, int] = {}
    for key in keys:
        taken, waiting = set(pairs.values()), defaultdict[Hashable, deque[int]](deque)
        for number in (number for number in range(news) if number not in taken):
            waiting[key(new, number)].append(number)
        for number in (number for number in range(olds) if number not in pairs and waiting):
            if (own := key(old, number)) and waiting.get(own):
                pairs[number] = waiting[own].popleft()
    return dict(sorted(pairs.items()))


def _unpaired(old: Sequence[Statement], new: Sequence[Statement], pairs: dict[int, int]) -> Iterator[Change]:
    taken = set(pairs.values())
    yield from (Change("removed", line, None) for number, line in enumerate(old) if number not in pairs)
    yield from (Change("added", None, line) for number, line in enumerate(new) if number not in taken)


def _marked(entry: Entry, rule: Rule) -> tuple[bool, bool]:
    """Whether the entry is marked for the rule, and against it."""
    marks = marking(entry.marks) if entry.marks else frozenset()
    return (rule.mark, True) in marks, (rule.name, False) in marks


def _numbers(rule: Rule) -> tuple[object, ...]:
    return rule.confidence, rule.hits, rule.morpholexical, rule.exists


def _in_effect(grammar: Grammar, kind: type[Statement]) -> list[Statement]:
    """Of several templates, the last is the one used."""
    lines = grammar.every(kind)
    return lines[-1:] if kind is model.Syllables else lines


def _declared(inventory: Inventory, line: Statement) -> Iterator[tuple[Hashable, Statement]]:
    """What a line declares, a symbol at a time, so that splitting the line changes nothing."""
    line = replace(line, comment="")
    if isinstance(line, model.SegmentDeclaration):
        for symbol in line.symbols:  # by the outcome, since one line may build on another
            key = inventory.key(symbol)
            outcome = key, inventory.spellings[key], frozenset(inventory.table[key].items())
            yield outcome, replace(line, symbols=(symbol,))
    elif isinstance(line, model.Phonemes):
        yield frozenset(line.symbols), line
    elif line != model.InventoryDeclaration("ipa"):
        yield line, line


def _longest_rise(numbers: list[int]) -> set[int]:
    """The most numbers that are already in order."""
    tails: list[int] = []
    previous: dict[int, int | None] = {}
    for number in numbers:
        length = bisect_left(tails, number)
        previous[number] = tails[length - 1] if length else None
        tails[length : length + 1] = [number]
    rise, last = set(), tails[-1] if tails else None
    while last is not None:
        rise.add(last)
        last = previous[last]
    return rise
