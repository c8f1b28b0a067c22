"""The segments in use, by the features that tell them apart."""

from collections.abc import Sequence
from typing import NamedTuple

from wugsmith.dsl.printer import Printer
from wugsmith.engine.patterns import MINUS, PLUS, Matrix
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.engine.sounds.orthography import is_letter
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.tables.html_templates import render
from wugsmith.workbench.views.subject import Subject
from wugsmith.workbench.views.usage import records

_SIGNS = {PLUS: "+", MINUS: "−", None: ""}
# Segments stand as in the IPA's chart: by manner, then from the lips back. Vowels go from high front to low back.
_CONSONANT_ORDER = "-sonorant -continuant -delayed-release +nasal +consonantal +labial +coronal +anterior +high -voice"
_VOWEL_ORDER = "-diphthong +high -low +front -back +tense -round -nasal -long"


class Chart(NamedTuple):
    title: str
    features: list[str]
    values: dict[str, list[str]]  # by segment


def draw(subject: Subject) -> str:
    inventory, printer = subject.engine.inventory, Printer(subject.grammar)
    classes = NaturalClasses(subject.engine, _in_use(subject))
    features = list(dict.fromkeys(value.feature for value in classes.values))
    vowels = [segment for segment in classes.segments if inventory.is_vowel(segment)]
    consonants = [segment for segment in classes.segments if segment not in vowels]
    charts = [
        _chart(inventory, "Consonants", _sorted(inventory, consonants, _CONSONANT_ORDER), features),
        _chart(inventory, "Vowels", _sorted(inventory, vowels, _VOWEL_ORDER), features),
    ]
    terms = [printer.element(Matrix((value,))).strip("[]") for value in classes.values]
    return render(
        "workbench.views/features.html",
        charts=[chart for chart in charts if chart.values],
        terms={
            segment: [term for bit, term in enumerate(terms) if bundle >> bit & 1]
            for segment, bundle in classes.bundles.items()
        },
    )


def _in_use(subject: Subject) -> set[str]:
    """Those of the words at any point in their derivations, stress and tone aside."""
    inventory, found = subject.engine.inventory, set[str]()
    for _, record in records(subject.engine, subject.derivable):
        for words in (record.readings.words, record.events.after):
            found.update(words.commonest_first())
    sounds = (segment for segment in found if not is_letter(segment) and not inventory.is_sign(segment))
    return {inventory.spelling(inventory.identity(segment).key) for segment in sounds}


def _sorted(inventory: Inventory, segments: Sequence[str], order: str) -> list[str]:
    def lacks(segment: str) -> list[bool]:
        values = inventory.features(segment)
        return [bool(values.get(term[1:])) != term.startswith("+") for term in order.split()]

    return sorted(segments, key=lacks)


def _chart(inventory: Inventory, title: str, segments: Sequence[str], features: Sequence[str]) -> Chart:
    columns = {feature: [inventory.value(segment, feature) for segment in segments] for feature in features}
    telling = {feature: values for feature, values in columns.items() if len(set(values) - {None}) > 1}
    signs = [_shown(values) for values in telling.values()]
    return Chart(title, list(telling), {segment: [own[row] for own in signs] for row, segment in enumerate(segments)})


def _shown(values: Sequence[int | None]) -> list[str]:
    """A scalar feature's values are numbers."""
    if set(values) <= _SIGNS.keys():
        return [_SIGNS[value] for value in values]
    return ["" if value is None else str(value) for value in values]
