"""The other analyses that the search found, each by its cost and by how it differs from the best."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from wugsmith.engine.grammar import Rule
from wugsmith.engine.wording import counted
from wugsmith.learner.solve.problem import Problem, Solution
from wugsmith.learner.solve.writing.draft import drafted
from wugsmith.learner.solve.writing.forms import Form, derived
from wugsmith.learner.solve.writing.histories import Morpheme
from wugsmith.learner.solve.writing.naming import with_names
from wugsmith.learner.solve.writing.spelling import Spell

RuleText: TypeAlias = Callable[[Rule], str]  # the notation, which a learner can't print for itself
_SHOWN = 2  # underlying forms, or rules, of each runner-up


def runners_up_told(
    spell: Spell, problem: Problem, forms: Sequence[Form], solutions: Sequence[Solution], rule_text: RuleText | None
) -> list[str]:
    """`solutions` has the best first."""
    best, *others = solutions
    if not others:
        return []
    sentences = [f"This analysis costs {best.cost:.1f}, which is the length of its description. The runners-up:"]
    best_rules = with_names(drafted(problem, best, spell), forms).rules
    for rank, other in enumerate(others, 2):
        draft = with_names(drafted(problem, other, spell), forms)
        differences = [
            _underlying_forms(spell, best, other),
            *_rules(best_rules, draft.rules, rule_text),
        ]
        if underived := len(forms) - len(derived(draft, forms)):
            differences.append(f"{counted(underived, 'form')} underived")
        sentences.append(f"- Analysis {rank} costs {other.cost:.1f}: {'; '.join(differences)}.")
    return sentences


def _underlying_forms(spell: Spell, best: Solution, other: Solution) -> str:
    pairs = zip(_morphemes(spell, other), _morphemes(spell, best), strict=True)
    differing = list(dict.fromkeys(f"{new} for {old}" for new, old in pairs if new != old))
    return _some(differing) or "the same underlying forms"


def _morphemes(spell: Spell, solution: Solution) -> Iterator[str]:
    for kind, words in (("prefix", solution.prefixes), ("suffix", solution.suffixes), ("stem", solution.stems)):
        yield from (Morpheme(kind, 0, word).text(spell) if word else f"no {kind}" for word in words)


def _rules(best: Sequence[Rule], other: Sequence[Rule], rule_text: RuleText | None) -> Iterator[str]:
    old, new = ({replace(rule, name=""): rule for rule in rules} for rules in (best, other))
    added = [rule_text(rule) if rule_text else rule.name for key, rule in new.items() if key not in old]
    dropped = [rule.name for key, rule in old.items() if key not in new]
    if added and sorted(added) == sorted(dropped):
        yield f"another statement of {_some(added)}"
    elif added and dropped:
        yield f"{_some(added)} in place of {_some(dropped)}"
    elif added:
        yield f"with {_some(added)}"
    elif dropped:
        yield f"without {_some(dropped)}"
    else:
        yield "the same rules" if list(old) == list(new) else "the same rules in another order"


def _some(items: Sequence[str]) -> str:
    if len(items) > _SHOWN + 1:
        return f"{', '.join(items[:_SHOWN])} and {len(items) - _SHOWN:,} more"
    return ", ".join(items)
