"""A grammar's `test` lines, run."""

import unicodedata
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from wugsmith.dsl.testing.forms import bare_words, shows_feet
from wugsmith.engine.batch.styles import DOTTED
from wugsmith.engine.derivation import Engine, Showing
from wugsmith.engine.errors import WugsmithError, did_you_mean
from wugsmith.engine.grammar import Grammar, Test
from wugsmith.engine.traits import traits_of


def failed_tests(grammar: Grammar) -> list[WugsmithError]:
    """An error for each `test` line that fails, at the form that it expects."""
    failures: dict[int, WugsmithError] = {}
    for stage in dict.fromkeys(test.stage for test in grammar.tests):
        numbers = [number for number, test in enumerate(grammar.tests) if test.stage == stage]
        found = _failures(engine_until(grammar, stage), [grammar.tests[number] for number in numbers])
        failures |= {numbers[index]: failure for index, failure in found.items()}
    return [failures[number] for number in sorted(failures)]


def engine_until(grammar: Grammar, stage: str | None) -> Engine:
    return Engine.of(grammar, Showing(until=stage))


def derived_forms(engine: Engine, tests: Sequence[Test]) -> tuple[list[list[str]], dict[int, WugsmithError]]:
    """What each test of one stage gives, with feet if it expects them; and the faults, by the tests' positions."""
    grammar = engine.grammar
    stems, test_of_stem = [], []
    for number, test in enumerate(tests):
        for stem in _stems(engine, test):
            stems.append(stem)
            test_of_stem.append(number)
    lemmas, cells = [tests[number].lemma for number in test_of_stem], [tests[number].cell for number in test_of_stem]
    outputs = engine.apply(stems, lemmas, cells)
    footed = [any(shows_feet(grammar, form) for form in test.forms) for test in tests]
    with_feet = outputs
    if any(footed):
        with_feet = Engine.of(grammar, engine.showing._replace(syllables=True)).apply(stems, lemmas, cells)
    faults = {test_of_stem[row]: fault for row, fault in outputs.faults.items()}
    derived: list[list[str]] = [[] for _ in tests]
    for row, number in enumerate(test_of_stem):
        derived[number] += (with_feet if footed[number] else outputs).forms[row]
    return derived, faults


def _failures(engine: Engine, tests: Sequence[Test]) -> dict[int, WugsmithError]:
    """Of the tests of one stage, by their positions."""
    derived, faults = derived_forms(engine, tests)
    failures = {}
    for number, (test, got) in enumerate(zip(tests, derived, strict=True)):
        if number in faults:
            failures[number] = WugsmithError(faults[number].cause, test.place, faults[number].hint)
        elif not got:
            failures[number] = unlisted_lemma(engine, test)
        elif not same_forms(engine, test.forms, got):
            failures[number] = _mismatch(test, got)
    return failures


def unlisted_lemma(engine: Engine, test: Test) -> WugsmithError:
    otherwise = f"Put a form between slashes: test /{test.lemma}/ => …"
    hint = did_you_mean(test.lemma or "", engine.lexicon.by_lemma, otherwise)
    return WugsmithError(f"the lexicon has no lemma {test.lemma}", test.place, hint)


def _stems(engine: Engine, test: Test) -> list[str]:
    """The line's own word, or each stem of its lemma, with the line's marks and tags."""
    if test.lemma is not None:
        entries = engine.lexicon.by_lemma.get(test.lemma, ())
        stems = list(dict.fromkeys(engine.grammar.entries[number].stem for number in entries))
    else:
        stems = [test.word or ""]
    return [f"{stem}{traits_of(test)}" for stem in stems]


def _mismatch(test: Test, got: Iterable[str]) -> WugsmithError:
    place = test.place
    if place and "=>" in place.text:
        _, _, expected = place.text.partition("=>")
        place = place.at(len(place.text) - len(expected.lstrip()) + 1)
    word = test.lemma or f"/{test.word}/"
    if test.cell:
        word += f" ({test.cell})"
    if test.stage:
        word += f" in {test.stage}"
    cause = f"{word} gives {as_variants(got)}, not {as_variants(test.forms)}"
    return WugsmithError(cause, place, "`wugsmith apply --trace` shows the derivation.")


def same_forms(engine: Engine, expected: Collection[str], got: Collection[str]) -> bool:
    """Whether these are the same forms, in any order and spelling. Syllable edges count if they are expected."""
    if set(expected) == set(got):
        return True
    if engine.grammar.is_spelt(engine.showing.until):
        return set(map(_composed, expected)) == set(map(_composed, got))
    if any(shows_feet(engine.grammar, form) for form in expected):
        return set(map(_as_it_looks, expected)) == set(map(_as_it_looks, got))
    dotted = any("." in form for form in expected)
    return _prints(engine, expected, dotted, adds_dots=False) == _prints(engine, got, dotted, adds_dots=dotted)


def _prints(engine: Engine, forms: Collection[str], dotted: bool, adds_dots: bool) -> set[tuple[int, ...]]:
    """For each form, a fingerprint for each of its words."""
    phrases = [bare_words(engine.grammar, form) for form in forms]
    words = engine.read([word for phrase in phrases for word in phrase])
    if adds_dots and engine.syllabify and not words.styled(DOTTED):  # as when a stem of one syllable gains another
        words = engine.syllabify(words)
    prints = iter(words.fingerprints(boundaries=False, dots=dotted).tolist())
    return {tuple(islice(prints, len(phrase))) for phrase in phrases}


def _composed(form: str) -> str:
    return unicodedata.normalize("NFC", form)


def _as_it_looks(form: str) -> str:
    return unicodedata.normalize("NFD", form).replace("g", "ɡ").replace(":", "ː")


def as_variants(forms: Iterable[str]) -> str:
    return " ~ ".join(form or "∅" for form in dict.fromkeys(forms))
