"""What the words come out as, in one pass, and whether that is what was expected."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wugsmith.dsl.testing.forms import shows_feet
from wugsmith.dsl.testing.lines import as_variants, derived_forms, engine_until, same_forms
from wugsmith.engine.derivation import Engine
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Test
from wugsmith.engine.wording import VARIANT
from wugsmith.experiments.evaluation.cascade.outcomes import read_variants
from wugsmith.learner.scoring.candidates import sound
from wugsmith.tables.requests import Request
from wugsmith.workbench.views.mentions import SURFACE, Expectation, Word
from wugsmith.workbench.views.word_list import Expected, WordList


class Outputs(NamedTuple):
    forms: dict[str, dict[Word, str]]  # at each stage in turn, and last at the surface; blank for a fault
    faults: dict[Word, WugsmithError]


class Verdict(NamedTuple):
    word: Word
    expectation: Expectation
    output: str
    right: bool

    @property
    def expected(self) -> str:
        return as_variants(self.expectation.forms)


def request(words: Sequence[Word]) -> Request:
    texts, lemmas, cells = zip(*words, strict=True) if words else ((), (), ())
    return Request(texts, [lemma or None for lemma in lemmas], [cell or None for cell in cells])


def outputs(engine: Engine, words: WordList) -> Outputs:
    found = Outputs({stage: {} for stage in (*engine.grammar.stages, SURFACE)}, dict(words.slips))
    _derive(engine, [word for word in words.words if word not in words.slips], found)
    for forms in found.forms.values():
        forms.update(dict.fromkeys(found.faults, ""))
    return found


def _derive(engine: Engine, words: Sequence[Word], into: Outputs) -> None:
    """A word with too many variants stops its batch, so such a batch is halved until that word is alone."""
    try:
        derived = engine.apply(*request(words))
    except WugsmithError as error:
        if len(words) == 1:
            into.faults[words[0]] = error
        else:
            _derive(engine, words[: len(words) // 2], into)
            _derive(engine, words[len(words) // 2 :], into)
        return
    for stage, lines in (derived.columns | {SURFACE: derived.lines}).items():
        into.forms[stage].update(zip(words, lines, strict=True))
    into.faults.update((words[row], fault) for row, fault in derived.faults.items())


def verdicts(engine: Engine, expected: Sequence[Expected], derived: Outputs) -> list[Verdict]:
    """The tables' forms, stage by stage, as `eval` judges them; and then the tests, as `test` does."""
    found: list[Verdict] = []
    for stage, forms in derived.forms.items():
        if attested := [one for one in expected if one.expectation.stage == stage and not one.expectation.test]:
            found += _attested(engine, attested, [forms[word] for word, _ in attested], stage)
    for word, expectation in expected:
        if word in derived.faults and expectation.test:
            found.append(Verdict(word, expectation, "", right=False))
        elif expectation.test:
            output = derived.forms[expectation.stage][word]
            found.append(Verdict(word, expectation, *_tested(engine, expectation.test, output)))
    return found


def _attested(engine: Engine, expected: Sequence[Expected], lines: Sequence[str], stage: str) -> Iterator[Verdict]:
    is_spelt = engine.grammar.is_spelt(stage or None)
    derived, _ = read_variants(engine, lines, is_spelt)
    attested, _ = read_variants(engine, [expectation.forms[0] for _, expectation in expected], is_spelt)
    for (word, expectation), line, own, wanted in zip(expected, lines, derived, attested, strict=True):
        yield Verdict(word, expectation, line, not set(map(sound, own)).isdisjoint(map(sound, wanted)))


def _tested(engine: Engine, test: Test, output: str) -> tuple[str, bool]:
    """The output as the test sees it, and whether it passes. Feet, and a lemma's marked doublets, take another pass."""
    grammar, forms = engine.grammar, output.split(VARIANT)
    if test.stage:
        engine = engine_until(grammar, test.stage)
    if any(shows_feet(grammar, form) for form in test.forms) or (test.lemma and (test.marks or test.tags)):
        [forms], _ = derived_forms(engine, [test])
    return VARIANT.join(dict.fromkeys(forms)), same_forms(engine, test.forms, forms)
