"""The search applies its own rules. Any rule that it can hold must do just what the engine does with it."""

import random

from wugsmith.dsl.printer import Printer
from wugsmith.dsl.reader import read_grammar
from wugsmith.learner.solve.changes import Kind
from wugsmith.learner.solve.classes import Classes
from wugsmith.learner.solve.notation import written_rule
from wugsmith.learner.solve.possible_changes import Changes
from wugsmith.learner.solve.rules import FoundRule, open_slots
from wugsmith.learner.solve.sounds import FOREIGN, PLUS, Sounds
from wugsmith.learner.solve.tape import Goal, Slot, Tape, Work

LANGUAGES = {
    "plain": ("p b t d k s m n ŋ l j i e a o u y aː", "n>m t>d i>u aː>a"),
    "tone": ("p t tʲ n r w i a u í á ú à", "a>á í>i t>tʲ u>w"),
    "stress": ("p b t n l i e a u ˈi ˈa ˈu", "a>ˈa ˈi>e l>u"),
}


def some_changes(generator, changes, pairs):
    found = [changes.deletion, changes.metathesis] * 3
    for old, new in (map(changes.sounds.code, pair.split(">")) for pair in pairs.split()):
        found += [*changes.substituting(old, new), *generator.sample(changes.inserting(new), 2)]
    return found


def random_rule(generator, change):
    conditions = ()
    for _ in range(generator.randrange(4)):
        if not (slots := open_slots(change, conditions)):
            break
        slot = generator.choice(slots)
        prices = change.prices[slot]
        allowed = [number for number in prices.argsort(kind="stable")[:12].tolist() if prices[number] < 99]
        if allowed:
            conditions = tuple(sorted([*conditions, (slot, generator.choice(allowed))]))
    return FoundRule(change, conditions)


def test_a_found_rule_does_what_the_engine_does():
    assert set().union(*map(slots_checked, LANGUAGES)) == set(Slot)


def slots_checked(language):
    generator, segments, pairs = random.Random(language), LANGUAGES[language][0].split(), LANGUAGES[language][1]
    words = [[generator.choices(segments, k=generator.randint(1, 3)) for _ in range(size)] for size in (1, 2, 3) * 25]
    sounds = Sounds((), [segments])
    forms = [bytes([PLUS]).join(map(sounds.form, morphemes)) for morphemes in words]
    texts = [" + ".join(map(" ".join, morphemes)) for morphemes in words]
    tape = Tape.of(Goal(sounds, forms, [(0, 0)] * len(forms), Work()), forms)
    changes, slots, kinds = some_changes(generator, Changes(Classes(sounds)), pairs), set(), set()
    engine, printer = sounds.engine, Printer(sounds.engine.grammar)
    for _ in range(400):
        rule = random_rule(generator, generator.choice(changes))
        if tape.after(rule) is tape or (not rule.conditions and rule.change.kind is Kind.INSERTION):
            continue
        printed = printer.rule(written_rule(rule))
        derived, _, _ = engine.rewrite(read_grammar(printed).rules[0], engine.read(texts))
        for text, found, word in zip(texts, tape.after(rule).forms, engine.segments(derived), strict=True):
            if FOREIGN not in found:
                assert sounds.word(found) == word, f"{printed} on {text}"
        slots |= {slot for slot, _ in rule.conditions}
        kinds.add(rule.change.kind)
    assert kinds == set(Kind)
    return slots
