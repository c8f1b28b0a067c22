"""The underlying forms that the data leave open. The engine derives every form from each of the rivals."""

from collections.abc import Sequence

from wugsmith.engine.analysis.case_runs import Run
from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.derivation import Engine
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.solve.writing.alternations import Evidence
from wugsmith.learner.solve.writing.draft import Draft
from wugsmith.learner.solve.writing.forms import Form, confirmed
from wugsmith.learner.solve.writing.histories import History, Morpheme

_FIRST_TRY = 20  # forms, in which most false rivals of an affix fail


def rival_stems(
    engine: Engine, draft: Draft, forms: Sequence[Form], rivals: Sequence[Sequence[Word]]
) -> dict[int, list[Word]]:
    """By paradigm, for the found entries that are no exceptions."""
    regular = {row for row in draft.new_rows if not draft.entries[row].marks and not draft.entries[row].listed}
    trials = [(form, stem) for form in forms if form.row in regular for stem in rivals[form.row]]
    if not trials:
        return {}
    run = Run(engine, [Case(engine.join(stem), None, form.cell, ()) for form, stem in trials])
    right = confirmed(run, [form for form, _ in trials])
    failed = {(form.row, stem) for (form, stem), is_right in zip(trials, right, strict=True) if not is_right}
    kept = {row: [stem for stem in rivals[row] if (row, stem) not in failed] for row in sorted(regular)}
    return {row: stems for row, stems in kept.items() if stems}


def rival_affixes(engine: Engine, draft: Draft, evidence: Evidence) -> dict[Morpheme, list[Morpheme]]:
    """The rivals that are tried differ from the affix in one segment, as it is heard in some form."""
    found = {}
    for affix in sorted(morpheme for morpheme in evidence.holding if morpheme.kind != "stem"):
        histories = evidence.holding[affix]
        heard = (slot for history in histories for slot in history.surface if slot.morpheme == affix)
        changed = dict.fromkeys((slot.place, slot.segment) for slot in heard if not slot.is_faithful)
        rivals = [affix.edited(place, place + 1, segment) for place, segment in changed if place is not None]
        for part in (histories[:_FIRST_TRY], histories[_FIRST_TRY:]):
            rivals = [rival for rival in rivals if not part or _derives(engine, draft, part, affix, rival)]
        if rivals:
            found[affix] = rivals
    return found


def _derives(engine: Engine, draft: Draft, histories: Sequence[History], affix: Morpheme, rival: Morpheme) -> bool:
    """Each word is given whole and without a cell, so that it takes no other affix."""
    cases = []
    for history in histories:
        morphemes = tuple(rival if morpheme == affix else morpheme for morpheme in history.morphemes)
        word = history._replace(morphemes=morphemes).underlying(engine.join)
        cases.append(Case(word, marks=draft.entries[history.form.row].marks))
    return all(confirmed(Run(engine, cases), [history.form for history in histories]))
