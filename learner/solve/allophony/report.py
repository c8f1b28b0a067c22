"""What the user is told of an analysis. A note is a heading, with indented lines under it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import Class, Element, Matrix, Member, Value
from wugsmith.engine.wording import counted, sign
from wugsmith.learner.common.corpus import EDGE
from wugsmith.learner.common.examples import MORE
from wugsmith.learner.common.natural_classes import NaturalClasses
from wugsmith.learner.common.notes import listing
from wugsmith.learner.solve.allophony.distribution import WordPair, environments, minimal_pairs, near_minimal_pairs
from wugsmith.learner.solve.allophony.evidence import condition_bits
from wugsmith.learner.solve.allophony.phonemes import Account, Phoneme, is_elsewhere_case
from wugsmith.learner.solve.allophony.sounds import Sound, SoundPair, WordList, is_familiar
from wugsmith.learner.solve.allophony.verdicts import Analysis, Finding, Verdict, is_near_miss

INDENT = "  "
NOTHING_FOUND = (
    "No sounds are convincingly allophones, so each word is its own stem. "
    'To see where two sounds occur, compare them: --compare "l r".'
)
_MOST_SHOWN = 3  # words, or pairs of them
_MOST_RULES = 3  # of an account that is not believed
_LEAST_CLASS = 3  # sounds, below which a list is plainer than features
_MOST_FEATURES = 2


def comparisons(words: WordList, analysis: Analysis) -> list[str]:
    """A note on each finding."""
    return [_note(words, finding, analysis.account) for finding in _without_implied(analysis)]


def proposals(words: WordList, analysis: Analysis) -> list[str]:
    """A note on each pair that is applied, and one on the rest."""
    applied = [one for one in analysis.findings if one.verdict is Verdict.COMPLEMENTARY]
    notes = [_note(words, finding, analysis.account) for finding in applied] or [NOTHING_FOUND]
    hints = [
        f"{_named(one.pairs)}: {_rules(one.account)}" for one in analysis.findings if one.account and one not in applied
    ]
    if hints:
        notes.append(_headed("These may be chance, and are not applied. The likeliest is first:", hints))
    return notes


def rules_found(rules: Sequence[Rule]) -> list[str]:
    return listing("The rule" if len(rules) == 1 else "The rules", list(map(_rule_text, rules)), most=None)


def _without_implied(analysis: Analysis) -> Iterator[Finding]:
    """Two allophones of one phoneme need no note of their own, if each has one with the phoneme."""
    phonemes = analysis.account.phonemes if analysis.account else ()
    told = [set(pair) for finding in analysis.findings for pair in finding.pairs]

    def is_implied(pair: SoundPair) -> bool:
        return any(
            all(sound in phoneme.allophones and {phoneme.sound, sound} in told for sound in pair)
            for phoneme in phonemes
        )

    return (finding for finding in analysis.findings if not all(map(is_implied, finding.pairs)))


def _note(words: WordList, finding: Finding, whole: Account | None) -> str:
    classes = NaturalClasses(words.engine, (sound.text for sound in words.sounds), is_familiar)
    lines = [_distribution(words, classes, sound) for pair in finding.pairs for sound in pair]
    lines += _word_pairs(words, finding.pairs)
    if finding.account:
        lines += _reasons(words, finding, finding.account, whole)
    return _headed(_heading(finding), lines)


def _headed(heading: str, lines: Iterable[str]) -> str:
    return f"\n{INDENT}".join([heading, *lines])


def _heading(finding: Finding) -> str:
    sounds = _named(finding.pairs)
    match finding.verdict:
        case Verdict.CONTRAST:
            return f"{sounds} contrast."
        case Verdict.OVERLAP:
            return f"{sounds} seem to contrast: they share environments, and no simple rule tells them apart."
        case Verdict.COMPLEMENTARY:
            return f"{sounds} are in complementary distribution."
        case Verdict.TENTATIVE:
            return f"{sounds} are in complementary distribution, though in so few words that it may be chance."
        case Verdict.UNDECIDED:
            return f"These words can't tell whether {sounds} contrast."
        case Verdict.CLASH:
            return f"{sounds} are in complementary distribution, but are left apart."
        case _:
            assert_never(finding.verdict)


def _named(pairs: Sequence[SoundPair]) -> str:
    """`[l] and [r]`, or `[p t k] and [b d ɡ]`."""
    return " and ".join(f"[{_texts(side)}]" for side in zip(*pairs, strict=True))


def _texts(sounds: Iterable[Sound]) -> str:
    return " ".join(sound.text for sound in sounds)


# Environments


def _distribution(words: WordList, classes: NaturalClasses, sound: Sound) -> str:
    found = (f"{_side(classes, left)} _ {_side(classes, right)}" for left, right in environments(words, sound))
    return f"[{sound.text}], {counted(len(words.tokens[sound]), 'time')}: {' | '.join(found)}"


def _side(classes: NaturalClasses, sounds: frozenset[str]) -> str:
    """A class only if it has exactly these of the language's sounds."""
    if len(sounds) == 1:
        return min(sounds).replace(EDGE, "#")
    name = _class_name(classes.describe(sounds)) if len(sounds) >= _LEAST_CLASS else ""
    return name or f"{{{', '.join(sorted(sounds))}}}"


def _class_name(element: Element) -> str:
    """Empty for what is no short class."""
    if isinstance(element, Class):
        return element.name
    if not isinstance(element, Matrix):
        return ""
    names = [term.of.name for term in element.terms if isinstance(term, Member) and isinstance(term.of, Class)]
    values = [f"{sign(term.low)}{term.feature}" for term in element.terms if isinstance(term, Value)]
    is_short = 0 < len(values) <= _MOST_FEATURES and len(names + values) == len(element.terms)
    return f"[{', '.join(names + values)}]" if is_short else ""


def _word_pairs(words: WordList, pairs: Sequence[SoundPair]) -> list[str]:
    if minimal := [rows for pair in pairs for rows in minimal_pairs(words, pair)]:
        return [f"{counted(len(minimal), 'minimal pair')}: {_shown_pairs(words, minimal)}"]
    if near := [rows for pair in pairs for rows in near_minimal_pairs(words, pair)]:
        return [f"No minimal pair. With the same neighbours: {_shown_pairs(words, near)}"]
    return ["No minimal or near-minimal pair."]


def _shown_pairs(words: WordList, pairs: Sequence[WordPair]) -> str:
    return _some([f"{words.texts[one]} vs {words.texts[other]}" for one, other in pairs])


def _some(items: Sequence[str]) -> str:
    return ", ".join([*items[:_MOST_SHOWN], MORE] if len(items) > _MOST_SHOWN else items)


# Rules


def _reasons(words: WordList, finding: Finding, best: Account, whole: Account | None) -> list[str]:
    match finding.verdict:
        case Verdict.COMPLEMENTARY | Verdict.TENTATIVE:
            phoneme_of = {sound: one for one in (whole or best).phonemes for sound in one.sounds}
            phonemes = [phoneme_of[sound] for sound, _ in finding.pairs]
            return [_choice(words, phonemes), f"It takes {_balance(best)}."]
        case Verdict.CLASH:
            return ["With the allophones found for the other pairs, no simple rules would give every word."]
        case Verdict.UNDECIDED:
            return [_doubt(words, best)]
        case Verdict.CONTRAST | Verdict.OVERLAP:
            return []
        case _:
            assert_never(finding.verdict)


def _choice(words: WordList, phonemes: Sequence[Phoneme]) -> str:
    subject = "The phoneme is" if len(phonemes) == 1 else "The phonemes are"
    is_elsewhere = all(is_elsewhere_case(words, phoneme) for phoneme in phonemes)
    reason = "the elsewhere case" if is_elsewhere else "for the simpler and more natural rule"
    return f"{subject} /{_texts(phoneme.sound for phoneme in phonemes)}/, {reason}."


def _doubt(words: WordList, best: Account) -> str:
    if is_near_miss(words, best):
        return f"{_rules(best)} would do, but for {_some([words.texts[row] for row in best.exceptions])}."
    if best.exceptions or len(best.induced.rules) > _MOST_RULES:
        return "No simple rule tells them apart."
    return f"{_rules(best)} would do, but may well be chance. It takes {_balance(best)}."


def _rules(best: Account) -> str:
    return "; ".join(map(_rule_text, best.induced.rules))


def _rule_text(rule: Rule) -> str:
    return " ".join(str(rule).split())


def _balance(best: Account) -> str:
    explained, needed = round(best.explained), round(condition_bits(best.induced.rules))
    return f"{counted(needed, 'bit')} to state the context, against {explained:,} to list where each sound is"
