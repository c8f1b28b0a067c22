"""Laws put into the notation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, product
from string import ascii_uppercase

from wugsmith.engine.grammar import Block, ClassDeclaration, Environment, Mark, Rule, Statement
from wugsmith.engine.patterns import (
    STRETCH,
    Boundary,
    Capture,
    Class,
    Copy,
    Element,
    Matrix,
    Pattern,
    Repeat,
    Segment,
    Set,
    Value,
    one_of,
    segments,
)
from wugsmith.learner.common.lexemes import Lexeme
from wugsmith.learner.common.names import Names, capitals, letters
from wugsmith.learner.compact.alphabet import COPY, DESTRESS, STRESS
from wugsmith.learner.compact.classes import Classes, Group
from wugsmith.learner.compact.edits import Stage
from wugsmith.learner.compact.harmony import Harmony
from wugsmith.learner.compact.laws import Law, Layer
from wugsmith.learner.compact.marks import inflection_classes
from wugsmith.learner.compact.naming import label
from wugsmith.learner.compact.tape import Chain, Context, Move

_SKIP = Repeat((Class("C"),))
_MOVES: dict[Move, Pattern] = {
    Move.BOUNDARY: (Boundary.MORPHEME,),
    Move.SKIP: (_SKIP,),
    Move.SKIP_TO_BOUNDARY: (_SKIP, Boundary.MORPHEME),
    Move.STRETCH_TO_BOUNDARY: (STRETCH, Boundary.MORPHEME),
}
_WHOLE_WORD = (Environment((Boundary.WORD,), (Boundary.WORD,)),)
LONG_SET = 6  # a set of so many segments is declared as a class, if rules use it more than once
LONG_LIST = 8  # a list of so many strings always is


class Writer:
    """`statements` are the blocks, `laws` what each rule among them states, and `marks` what each lexeme must carry."""

    def __init__(
        self, layers: list[Layer], harmony: list[Harmony], classes: Classes, lexemes: Sequence[Lexeme], names: Names
    ) -> None:
        self.classes, self.alphabet, self.lexemes, self.names = classes, classes.alphabet, lexemes, names
        self.marks: dict[int, list[Mark]] = defaultdict(list)
        self.named: dict[Group, Class] = {}
        self.lists: dict[Set, Class] = {}
        self.declarations: list[ClassDeclaration] = []
        self.statements: list[Statement] = []
        self.laws: dict[int, Law] = {}
        self.stem_end = Boundary.MORPHEME if any(one.stage == Stage.SUFFIXES for one in layers) else Boundary.WORD
        laws = [law for layer in layers for law in layer.laws]
        self.class_marks = self._class_marks(laws)
        harmonising = [rule for system in harmony for rule in self._harmony(system)]
        self._declare_long_sets(laws)
        for layer in layers:
            if layer.stage != Stage.PARTICLES:
                self._block(layer)
        if harmonising:
            self.statements += [Block(names.new("harmony"), gap=True), *harmonising]
        for layer in layers:
            if layer.stage == Stage.PARTICLES:
                self._block(layer)

    def _class_marks(self, laws: list[Law]) -> dict[Law, str]:
        """One mark for each group of laws, named after its commonest stem."""
        marks: dict[Law, str] = {}
        for group in (group for group in inflection_classes(laws) if len(group) > 1):
            stems = sorted(set().union(*(law.bearers for law in group)))
            model = max(stems, key=lambda n: (sum(n in law.takers for law in group), self.lexemes[n].frequency))
            name = self.names.new(f"like-{letters(self.lexemes[model].lemma)}")
            marks |= dict.fromkeys(group, name)
            for lexeme in stems:
                self.marks[lexeme].append(Mark(name))
        return marks

    def _declare_long_sets(self, laws: list[Law]) -> None:
        contexts = (context for law in laws for context in (*law.contexts, *law.exceptions))
        uses = Counter(
            step for context in contexts for chain in context for step in chain if not isinstance(step, Move)
        )
        for group, times in uses.items():
            element = self.classes.element(group)
            if times > 1 and isinstance(element, Set) and len(element.members) >= LONG_SET:
                kinds = (("Vowels", self.classes.vowels), ("Consonants", self.classes.consonants))
                self._declared(group, next((name for name, kind in kinds if group <= kind), "Segments"))

    def _declared(self, group: Group, wish: str) -> Element:
        """The group as a class, declared now unless it has a name or a short description."""
        element = self.classes.element(group)
        if group not in self.named and (isinstance(element, Set) or len(getattr(element, "terms", ())) > 2):
            self.named[group] = self._class(wish, self.classes.listed(group))
        return self.named.get(group, element)

    def _class(self, wish: str, members: Set) -> Class:
        endings = ("".join(some) for n in count() for some in product(ascii_uppercase, repeat=n))
        taken = {*self.classes.engine.inventory.classes, *(one.name for one in self.declarations)}
        name = next(wish + ending for ending in endings if wish + ending not in taken)
        self.declarations.append(ClassDeclaration(name, members))
        return Class(name)

    def _harmony(self, system: Harmony) -> Iterator[Rule]:
        """A rule for each class of triggers. Those whose results trigger others come first, and the default last."""
        triggers: dict[str, set[str]] = defaultdict(set)
        for trigger in ("", *sorted(system.triggers)):
            triggers["".join(table[trigger] for table in system.tables.values())].add(trigger)
        tier = self._declared(system.triggers | set(system.tables), "Harmonic")
        for values, group in sorted(triggers.items(), key=lambda one: ("" in one[1], -len(set(one[0]) - one[1]))):
            target, change = (
                (one_of(*own) if len(own) > 1 else Segment(*own),)
                for own in map(self.alphabet.decode, (system.tables, values))
            )
            rule = Rule(target, change, name=self.names.new(f"harmony-{letters(self.alphabet.spell(values))}"))
            if "" in group:
                yield rule
                continue
            model = capitals(self.alphabet.spell(max(sorted(group), key=system.uses.__getitem__)))
            sides: tuple[Pattern, Pattern] = (self._declared(frozenset(group), f"Like{model}"),), ()
            environments = (Environment(*sides[:: system.way]),)
            yield replace(rule, environments=environments, tier=tier, sites="ltr" if system.way > 0 else "rtl")

    def _block(self, layer: Layer) -> None:
        name = layer.stage.name.lower().replace("_", "-")
        outer = layer.stage in (Stage.SUFFIXES, Stage.PREFIXES) and not layer.exclusive and name in self.names.taken
        mode = "first-match" if layer.exclusive and len(layer.laws) > 1 else "in-turn"
        block = Block(self.names.new("outer-" * outer + name), mode, gap=True)  # type: ignore[arg-type]
        self.statements.append(block)
        for law in layer.laws:
            self.laws[len(self.statements)] = law
            self.statements.append(self._rule(law))

    def _rule(self, law: Law) -> Rule:
        change, mark = law.change, self.class_marks.get(law)
        needs_name = (law.bearers and not mark) or change.stage == Stage.PHONOLOGY
        name = self.names.new(label(change, self.classes)) if needs_name else ""
        if change.new and law.contexts == [Context()] and law.reach.cells.all():
            name = self.names.new("regular")
        for lexeme in () if mark else law.bearers:
            self.marks[lexeme].append(Mark(name, law.marked))
        target, new = self._pattern(law.contexts[0].target), segments(*self.alphabet.decode(change.new))
        rule = Rule(
            target,
            new,
            self._environments(law.contexts, change.stage),
            self._environments(law.exceptions, change.stage),
            name,
            {Stage.SUFFIXES: "suffix", Stage.PREFIXES: "prefix"}.get(change.stage),  # type: ignore[arg-type]
            mark or (name if law.marked else None),
            sites="rightmost" if law.rightmost else "all",
            scope=law.reach.scope,
        )
        if change.stage == Stage.PARTICLES:
            rests = [_closed(one.right[::-1])[::-1] for one in rule.environments]
            moved = target[: len(change.old.removesuffix(change.new))]
            target, new = (*target, _captured(_either(rests))), (Copy(1), *new, *moved)
        elif change.stage == Stage.REDUPLICATION:
            target, new = (
                (_captured(_either([_closed(one.left) for one in rule.environments])),),
                (Copy(1), *new, Copy(1)),
            )
        elif change.new == COPY:
            target, new = (_captured(target),), (Copy(1), Copy(1))
        elif change.new in (STRESS, DESTRESS):
            new = (Matrix((Value("stress", int(change.new == STRESS), int(change.new == STRESS)),)),)
        environments = _WHOLE_WORD if change.stage in Stage.whole_word() else rule.environments
        return replace(rule, target=target, change=new, environments=environments)

    def _environments(self, contexts: Iterable[Context], stage: Stage) -> tuple[Environment, ...]:
        """Contexts that are alike on the right share one environment. An affix doesn't name its own edge."""
        lefts: dict[Pattern, list[Pattern]] = defaultdict(list)
        for context in contexts:
            left, right = self._pattern(context.left)[::-1], self._pattern(context.right)
            if context.first:
                left = (Boundary.WORD, *self._pattern(context.first), STRETCH, *left)
            if context.last:
                right = (*right, STRETCH, *self._pattern(context.last)[::-1], self.stem_end)
            lefts[() if stage == Stage.SUFFIXES else right].append(() if stage == Stage.PREFIXES else left)
        environments = (Environment(self._listing(own), right) for right, own in lefts.items())
        return tuple(environment for environment in environments if environment != Environment())

    def _listing(self, lefts: list[Pattern]) -> Pattern:
        """One pattern for them all. A long list of strings is declared as a class, to keep the rule short."""
        initial = all(one[:1] == (Boundary.WORD,) for one in lefts)
        strings = Set(tuple(one[initial:] for one in lefts))
        if len(lefts) < LONG_LIST or not all(isinstance(part, Segment) for one in strings.members for part in one):
            return _either(lefts)
        if strings not in self.lists:
            self.lists[strings] = self._class("Beginnings" if initial else "Endings", strings)
        return (*(Boundary.WORD,) * initial, self.lists[strings])

    def _pattern(self, chain: Chain) -> Pattern:
        steps = (_MOVES[step] if isinstance(step, Move) else (self._element(step),) for step in chain)
        return tuple(element for step in steps for element in step)

    def _element(self, group: Group) -> Element:
        return self.named.get(group) or self.classes.element(group)


def _either(patterns: list[Pattern]) -> Pattern:
    """One pattern for them all. What they all begin or end with stands outside the braces."""
    if not all(patterns) or len(set(patterns)) == 1:
        return min(patterns, key=len)
    if all(len(one) > 1 for one in patterns):
        if len({one[0] for one in patterns}) == 1:
            return (patterns[0][0], *_either([one[1:] for one in patterns]))
        if len({one[-1] for one in patterns}) == 1:
            return (*_either([one[:-1] for one in patterns]), patterns[0][-1])
    return (Set(tuple(patterns)),)


def _captured(pattern: Pattern) -> Capture:
    return Capture(pattern[0] if len(pattern) == 1 else Set((pattern,)), 1)


def _closed(left: Pattern) -> Pattern:
    """A left context as a pattern for everything on that side."""
    return left[1:] if left[:1] == (Boundary.WORD,) else (STRETCH, *left)
