"""The grammar model: a grammar is a sequence of statements, one for each line of a `.rules` file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from wugsmith.engine.display import Displayed
from wugsmith.engine.errors import Place
from wugsmith.engine.frozen import frozen, frozen_with_keywords
from wugsmith.engine.patterns import Element, Matrix, Pattern
from wugsmith.engine.wording import counted

LIKELY = 0.5  # a belief holds when it is above this


@frozen_with_keywords
class Statement:
    """What every line has."""

    comment: str = ""  # the text after `%` on this line
    place: Place | None = field(default=None, compare=False, repr=False)
    gap: bool = field(default=False, compare=False, repr=False)  # a blank line stands above


@frozen
class Comment(Statement):
    """A line that holds only a comment."""

    text: str


@frozen
class Include(Statement):
    """`include "file.rules"`, with the statements of that file."""

    path: str
    statements: tuple[Statement, ...] = ()


@frozen
class SegmentDeclaration(Statement):
    """`segment tʃ dʒ`, `segment I [+syllabic, +high]` or `segment ṛ = ɽ [-tap]`."""

    symbols: tuple[str, ...]
    like: str | None = None
    features: Matrix | None = None


@frozen
class InventoryDeclaration(Statement):
    """`inventory ipa`, `english`, `letters` or `custom` (no segments); or `inventory "path"` with the table's rows."""

    name: str
    table: tuple[SegmentDeclaration, ...] | None = None


@frozen
class Phonemes(Statement):
    """`phonemes p t k a i u`: the segments that a feature change chooses among."""

    symbols: tuple[str, ...]


@frozen
class ClassDeclaration(Statement):
    """`class Dental = {t, d}`. It may also redefine `C` or `V`."""

    name: str
    element: Element


@frozen
class Syllables(Statement):
    """`syllables (C)V(C)`. The first such line holds from the top, and any other from where it stands."""

    template: Pattern


@frozen
class Heavy(Statement):
    """`heavy Vː | V C`: a syllable is heavy if its rhyme has one of these. It holds as a `syllables` line does."""

    rhymes: tuple[Pattern, ...]


class Syllabification(NamedTuple):
    """What the `syllables` and `heavy` lines say at one place in a grammar. Either is empty if it has no line."""

    template: Pattern = ()
    heavy: tuple[Pattern, ...] = ()


@frozen
class FeatureDeclaration(Statement):
    """`feature tonic`: features of one's own, for which a segment is minus until a line or a rule says otherwise."""

    names: tuple[str, ...]


class Phrases(Statement):
    """The `phrases` line: a space in the input divides words."""

    __slots__ = ()


class Macron(Statement):
    """The line `macron length`: a macron is length, and not mid tone."""

    __slots__ = ()


@frozen
class Stage(Statement):
    """`stage "Old Spanish"` names the form at this point. It ends any block."""

    name: str


@frozen
class Cells(Statement):
    """`cells singular plural`: all the cells of the paradigm, in order."""

    names: tuple[str, ...]


@frozen
class Scorer(Statement):
    """`scorer nsfc`: how `wug` scores with this grammar by default."""

    name: str


class Scope(NamedTuple):
    """The cells that a block or a rule serves; with neither field, every cell.

    `@cell="V;PST|V;PRS"` names whole cells, whose tags may come in any order.
    `@tags="PL;!DAT|DU"` takes any cell with PL and without DAT, or with DU.
    """

    cells: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()


@frozen
class Block(Statement):
    """A `block` line. Its rules are the ones that follow it."""

    name: str = ""
    mode: Literal["in-turn", "simultaneous", "first-match", "best"] = "in-turn"
    scope: Scope = Scope()
    domain: Literal["word", "cyclic", "phrase"] = "word"  # what its rules see
    spelling: Literal["from", "to"] | None = None  # it reads letters, or writes them; its mode is simultaneous

    @property
    def disjunctive(self) -> bool:
        """Whether a word undergoes at most one of its rules."""
        return self.mode in ("first-match", "best")


class Environment(NamedTuple):
    left: Pattern = ()
    right: Pattern = ()


FootType: TypeAlias = Literal["trochee", "moraic-trochee", "iamb"]


class Feet(NamedTuple):
    """`feet trochee @main=first`, with the foot types of Hayes (1995). The direction is the rule's `sites`."""

    foot: FootType
    main: Literal["first", "last"] | None = None  # None is the foot that is built first
    extrametrical: Literal["syllable", "consonant"] | None = None
    degenerate: bool = False
    keep: bool = False  # it builds around the word's feet and stresses, and doesn't start afresh


@frozen
class Associate:
    """`associate`, which links floating tones. The direction is the rule's `sites`."""


@frozen
class Rule(Statement, Displayed):
    """`name: target -> change / environments // exceptions @options`. An affix has a change and no target.

    A `feet` or `associate` line takes its turn as any rule does, so it is one: with a `step`, and no patterns.
    """

    target: Pattern
    change: Pattern
    environments: tuple[Environment, ...] = ()
    exceptions: tuple[Environment, ...] = ()
    name: str = ""
    affix: Literal["prefix", "suffix"] | None = None
    mark: str | None = None  # what a stem must carry: the rule's own name under a bare `@marked`
    sites: Literal["all", "leftmost", "rightmost", "ltr", "rtl"] = "all"
    repeat: bool = False
    optional: bool = False
    tier: Element | None = None
    scope: Scope = Scope()
    confidence: float | None = None
    hits: tuple[int, int] | None = None
    morpholexical: float | None = None  # a learner's belief that the rule is marked
    exists: float | None = None  # a learner's belief in the rule; at one half or below, it doesn't apply
    gives: tuple[str, ...] = ()  # tags, and marks with their `+`, that a word has once the rule has applied to it
    step: Feet | Associate | None = None
    derived: bool = False  # it applies only in a derived environment
    keep_tone: bool = False  # the tone of a vowel that it deletes or glides joins another vowel
    cycle: bool = False  # the affix opens a new cycle
    gloss: str | None = None  # of the affix or infix

    @property
    def given_tags(self) -> tuple[str, ...]:
        return tuple(gift for gift in self.gives if not gift.startswith("+"))

    @property
    def given_marks(self) -> tuple[str, ...]:
        """Their names, without the `+`."""
        return tuple(gift[1:] for gift in self.gives if gift.startswith("+"))

    @property
    def adds_morpheme(self) -> bool:
        """An affix does, and so does an insertion that has a gloss."""
        return bool(self.affix or self.gloss)

    @property
    def only_classifies(self) -> bool:
        """`∅ -> ∅`, which is there for what it gives."""
        return bool(self.gives) and not (self.target or self.change or self.affix or self.step)

    @property
    def label(self) -> str:
        """What a message calls the rule."""
        return f"rule {self.name}" if self.name else f"the rule on line {self.place.line}" if self.place else "a rule"

    def patterns(self) -> list[Pattern]:
        patterns = [self.target, self.change]
        for environment in self.environments + self.exceptions:
            patterns += environment
        return [*patterns, (self.tier,)] if self.tier else patterns


@frozen
class Lexicon(Statement):
    """The `lexicon` line."""


class Mark(NamedTuple):
    """`+backing`, `-raise`, or with a learner's belief `+backing=0.9`, which holds when above one half."""

    name: str
    plus: bool = True
    belief: float | None = None

    @property
    def holds(self) -> bool:
        return self.belief is None or self.belief > LIKELY


class ListedForm(NamedTuple):
    """`past=/wɛnt/`, or `=/wɛnt/` for every cell."""

    form: str
    cell: str | None = None


class ListedStem(NamedTuple):
    """`PFV:/tuver/`: the stem in the cells that meet one of the conditions, which are as in `Scope.tags`."""

    stem: str
    tags: tuple[str, ...]


@frozen
class Entry(Statement):
    """`lemma /stem/ [+marks] TAG:/stem/ cell=/form/ @options`. Entries that share a lemma are doublets."""

    lemma: str
    stem: str
    marks: tuple[Mark, ...] = ()
    listed: tuple[ListedForm, ...] = ()
    frequency: float | None = None
    tags: tuple[str, ...] = ()  # the stem's own, such as its gender, which it has in every cell
    stems: tuple[ListedStem, ...] = ()
    seen: tuple[str, ...] | None = None  # the cells in which the word is attested; None is all
    stage: str | None = None  # at which a loan enters
    gloss: str | None = None  # if that isn't the lemma


@frozen
class Test(Statement):
    """`test LEMMA => form` or `test /word/[TAG, +mark] => form ~ form`, with any `@cell=` and `@stage=`."""

    __test__ = False

    forms: tuple[str, ...]
    lemma: str | None = None
    word: str | None = None
    marks: tuple[Mark, ...] = ()
    cell: str | None = None
    tags: tuple[str, ...] = ()
    stage: str | None = None  # the forms are those at this stage


class Placed(NamedTuple):
    """A rule in its block. `group` counts the blocks, since two may look alike."""

    block: Block
    rule: Rule
    group: int

    @property
    def disjunctive(self) -> bool:
        return self.block.disjunctive


def confidence(rule: Rule) -> float:
    """What a rule scores in a `@best` block: its confidence, or else its share of hits."""
    if rule.confidence is not None:
        return rule.confidence
    hits, scope = rule.hits or (0, 0)
    return hits / scope if scope else 0.0


def in_force(rule: Rule) -> bool:
    return rule.exists is None or rule.exists > LIKELY


def run_order(block: Block, rules: Sequence[Rule]) -> Sequence[Rule]:
    return sorted(rules, key=confidence, reverse=True) if block.mode == "best" else rules


S = TypeVar("S", bound=Statement)


@dataclass(frozen=True, repr=False)
class Grammar(Displayed):
    """A grammar, hand-written or learned. It never changes: build a new one from other statements."""

    statements: tuple[Statement, ...] = ()
    source: str = field(default="", compare=False)  # the file that it was read from

    def __repr__(self) -> str:
        return f"<Grammar {self.source.strip('<>')}: {self.size}>"

    @property
    def size(self) -> str:
        return f"{counted(len(self.rules), 'rule')}, {counted(len(self.entries), 'entry', 'entries')}"

    def every(self, kind: type[S]) -> list[S]:
        """The statements of one kind, in order, those of included files among them."""
        return list(self._by_kind.get(kind, ()))

    @cached_property
    def _by_kind(self) -> dict[type, list[Any]]:
        kinds: dict[type, list[Any]] = {Statement: list(flattened(self.statements))}
        for statement in kinds[Statement]:
            kinds.setdefault(type(statement), []).append(statement)
        return kinds

    @cached_property
    def rules(self) -> list[Rule]:
        return self.every(Rule)

    @cached_property
    def entries(self) -> list[Entry]:
        return self.every(Entry)

    @cached_property
    def marks(self) -> dict[str, None]:
        """The names that a stem may be marked with, in order."""
        return dict.fromkeys(name for rule in self.rules for name in (rule.name, rule.mark) if name)

    @cached_property
    def tests(self) -> list[Test]:
        """The file's own tests. An included file's tests speak of that file alone."""
        return [statement for statement in self.statements if isinstance(statement, Test)]

    @cached_property
    def blocks(self) -> list[tuple[Block, list[Rule]]]:
        """Each block that has rules, with them, in the order in which they run."""
        return [(block, rules) for block, rules in _blocks(self.statements) if rules]

    @cached_property
    def schedule(self) -> list[Placed]:
        """The rules in force, in the order in which they run. A rule's position is its index here."""
        return self.scheduled(in_force)

    def scheduled(self, exists: Callable[[Rule], bool]) -> list[Placed]:
        return [
            Placed(block, rule, group)
            for group, (block, rules) in enumerate(self.blocks)
            for rule in run_order(block, rules)
            if exists(rule)
        ]

    def position(self, rule: Rule) -> int | None:
        """Where this very rule is in the schedule; two lines may read alike. None if it isn't in force here."""
        return self._positions.get(id(rule))

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {id(placed.rule): position for position, placed in enumerate(self.schedule)}

    def syllabification(self, rule: Rule | None = None) -> Syllabification:
        """What holds where this very rule stands; for any other rule, or none, what holds at the end."""
        return self._syllabifications.get(id(rule), self._syllabifications[id(None)])

    @cached_property
    def _syllabifications(self) -> dict[int, Syllabification]:
        templates, weights = self._holding(Syllables), self._holding(Heavy)
        holding = set(map(id, [*templates, *weights]))
        now = Syllabification(templates[0].template if templates else (), weights[0].rhymes if weights else ())
        found = {}
        for line in self.every(Statement) if len(templates) > 1 or len(weights) > 1 else ():
            if isinstance(line, Syllables) and id(line) in holding:
                now = now._replace(template=line.template)
            elif isinstance(line, Heavy) and id(line) in holding:
                now = now._replace(heavy=line.rhymes)
            elif isinstance(line, Rule):
                found[id(line)] = now
        return found | {id(None): now}

    def _holding(self, kind: type[S]) -> list[S]:
        """The `syllables` or `heavy` lines that hold anywhere.

        One with no rule before the next is replaced by that. One below all the rules replaces all the others.
        """
        if len(self.every(kind)) < 2:
            return self.every(kind)
        candidates = set(map(id, _not_overridden(self.statements, kind)))
        holding: list[S] = []
        has_rules = True  # below the last of those
        for line in self.every(Statement):
            if isinstance(line, kind) and id(line) in candidates:
                holding, has_rules = [*(holding if has_rules else holding[:-1]), line], False
            elif isinstance(line, Rule):
                has_rules = True
        return holding if has_rules else holding[-1:]

    @cached_property
    def stages(self) -> dict[str, int]:
        """Each stage, in order, with the number of the `blocks` that run before it."""
        if not self.every(Stage):
            return {}
        openers = {id(rules[0]) for _, rules in self.blocks}
        stages, passed = {}, 0
        for line in self.every(Statement):
            if isinstance(line, Stage):
                stages[line.name] = passed
            elif id(line) in openers:
                passed += 1
        return stages

    def last_rule(self, stage: str | None) -> Rule | None:
        """The one that a stage's forms are syllabified as at: the last above it, or else the first. None at the end."""
        if stage is None or not self.rules:
            return None
        passed = self.blocks[: self.stages[stage]]
        return passed[-1][1][-1] if passed else self.rules[0]

    @cached_property
    def reads_spelling(self) -> bool:
        return any(block.spelling == "from" for block, _ in self.blocks)

    @cached_property
    def has_spelling(self) -> bool:
        return any(block.spelling for block, _ in self.blocks)

    def is_spelt(self, stage: str | None = None) -> bool:
        """Whether the forms at a stage, or at the end, come out of a `@to-spelling` block."""
        passed = self.blocks if stage is None else self.blocks[: self.stages[stage]]
        return bool(passed) and passed[-1][0].spelling == "to"

    @cached_property
    def has_phrases(self) -> bool:
        return bool(self.every(Phrases)) or any(block.domain == "phrase" for block in self.every(Block))

    @cached_property
    def has_cycles(self) -> bool:
        return any(block.domain == "cyclic" for block in self.every(Block))

    @cached_property
    def has_feet(self) -> bool:
        return any(isinstance(rule.step, Feet) for rule in self.rules)

    @cached_property
    def cells(self) -> list[str]:
        """The declared cells, or else those that blocks, rules and listed forms name."""
        declared = [name for line in self.every(Cells) for name in line.names]
        return list(dict.fromkeys(declared)) or self.cells_in_use

    @cached_property
    def cells_in_use(self) -> list[str]:
        """The cells that blocks, rules and listed forms name."""
        named = [
            *(cell for block in self.every(Block) for cell in block.scope.cells),
            *(cell for rule in self.rules for cell in rule.scope.cells),
            *(listed.cell for entry in self.entries for listed in entry.listed if listed.cell),
        ]
        return list(dict.fromkeys(named))

    @cached_property
    def conditions(self) -> list[str]:
        """The alternatives of the `@tags=` of every block and rule, and those of every listed stem."""
        scoped: list[Block | Rule] = [*self.every(Block), *self.rules]
        asked = [*(one.scope.tags for one in scoped), *(stem.tags for entry in self.entries for stem in entry.stems)]
        return list(dict.fromkeys(condition for alternatives in asked for condition in alternatives))

    @cached_property
    def stem_tags(self) -> tuple[str, ...]:
        """The tags that rules give and that entries have, as they are written."""
        own = (tag for entry in self.entries for tag in entry.tags)
        return tuple(dict.fromkeys([*(tag for rule in self.rules for tag in rule.given_tags), *own]))

    @cached_property
    def has_cut_tags(self) -> bool:
        """Whether the file cuts nested tags at every semicolon, as in `@tags="PL)"`. The first release wrote such."""
        return any(condition.count("(") != condition.count(")") for condition in self.conditions)


def flattened(statements: tuple[Statement, ...]) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        if isinstance(statement, Include):
            yield from flattened(statement.statements)


def _not_overridden(statements: tuple[Statement, ...], kind: type[S]) -> list[S]:
    """A file's first line of a kind holds from the top, and so overrides those of the files included above it."""
    first = next((at for at, line in enumerate(statements) if isinstance(line, kind)), 0)
    lines = []
    for line in statements[first:]:
        if isinstance(line, kind):
            lines.append(line)
        elif isinstance(line, Include):
            lines += _not_overridden(line.statements, kind)
    return lines


def _blocks(statements: tuple[Statement, ...]) -> list[tuple[Block, list[Rule]]]:
    blocks: list[tuple[Block, list[Rule]]] = [(Block(), [])]
    for statement in statements:
        if isinstance(statement, Rule):
            blocks[-1][1].append(statement)
        elif isinstance(statement, Block):
            blocks.append((statement, []))
        elif isinstance(statement, Stage):
            blocks.append((Block(), []))
        elif isinstance(statement, Include):
            included = [block for block in _blocks(statement.statements) if block[1]]
            if included or any(isinstance(line, Stage) for line in flattened(statement.statements)):
                blocks += [*included, (blocks[-1][0], [])]
    return blocks
