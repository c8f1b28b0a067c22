"""Names and comments for learned rules."""

from collections.abc import Sequence

from wugsmith.engine.wording import counted
from wugsmith.learner.common.lexemes import Lexeme
from wugsmith.learner.common.names import change_name, letters
from wugsmith.learner.compact.alphabet import CONSONANT, COPY, DESTRESS, STRESS, VOWEL
from wugsmith.learner.compact.classes import Classes
from wugsmith.learner.compact.edits import Change, Stage
from wugsmith.learner.compact.laws import Law

EXAMPLES = 3  # lemmas in a comment
_BY_RESULT = {COPY: "doubling", STRESS: "stressing", DESTRESS: "destressing"}
_BY_FEATURE = {("voice", 0): "devoicing", ("voice", 1): "voicing", ("continuant", 1): "spirantisation"}


def label(change: Change, classes: Classes) -> str:
    """What a linguist might call a change."""
    stage, alphabet = change.stage, classes.alphabet
    old, new = (
        letters(alphabet.spell(alphabet.bare(text)).replace(CONSONANT, "C").replace(VOWEL, "V")) for text in change[1:3]
    )
    if stage in (Stage.SUFFIXES, Stage.PREFIXES):
        kind = "suffix" if stage == Stage.SUFFIXES else "prefix"
        return f"{kind}-{new}" if new else f"no-{kind}"
    if stage in Stage.whole_word():
        return f"particle-{old}" if old else "reduplication"
    if change.new in _BY_RESULT:
        return _BY_RESULT[change.new]
    if stage == Stage.PHONOLOGY and not (old and new):
        return "elision" if old else "epenthesis"
    if stage == Stage.PHONOLOGY:
        before, after = (classes.engine.inventory.features(alphabet.spell(text)).items() for text in change[1:3])
        if len(after - before) == 1 and (value := (after - before).pop()) in _BY_FEATURE:
            return _BY_FEATURE[value]
    return change_name(old, new) if old or new else "punctuation"


def tells_fit(law: Law) -> bool:
    """Whether a law's comment says how many words meet its context."""
    return law.marked and bool(law.refusers) and law.words == len(law.takers)


def support(law: Law, derived: int, fitting: int, undergoers: set[int], lexemes: Sequence[Lexeme]) -> str:
    """How many words the engine derives with a law, and its exceptions. The `undergoers` are those words' lexemes."""
    words = counted(derived, "word")
    if law.marked:
        rivals = f" of {fitting:,} that fit" if tells_fit(law) else ""
        return f"{words}{rivals}: {examples(undergoers, lexemes)}"
    if law.bearers:
        return f"{words}; {counted(len(law.bearers), 'exception')}: {examples(law.bearers, lexemes)}"
    return f"{words}, no exceptions"


def examples(chosen: set[int], lexemes: Sequence[Lexeme]) -> str:
    lemmas = list(dict.fromkeys(lexemes[n].lemma for n in sorted(chosen, key=lambda n: (-lexemes[n].frequency, n))))
    return ", ".join(lemmas[:EXAMPLES]) + ", …" * (len(lemmas) > EXAMPLES)
