"""Which orderings of rules matter: each relation between two rules, and whether reversing them changes a word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wugsmith.engine.analysis.case_runs import RecordedRun
from wugsmith.engine.analysis.cases import Case
from wugsmith.engine.analysis.ordering.interactions import Interaction, Relation, interactions
from wugsmith.engine.analysis.ordering.reversal import Trial, reversed_outputs
from wugsmith.engine.analysis.transcription import unspelt
from wugsmith.engine.batch.arrays import Ints, marked
from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Grammar, Rule

_FIRST_TRY = 4  # most crucial orderings show in their first few words
_OUTPUT_COST = 100  # segments: a word with fewer outputs is a plainer example than a shorter one


class Ordering(NamedTuple):
    """Two rules in their order. In the two counter- relations it is the later rule that would feed or bleed."""

    earlier: Rule
    later: Rule
    relation: Relation
    crucial: bool  # some word comes out otherwise in the other order
    case: Case  # a word that shows the relation
    output: str
    otherwise: str | None  # this word's output in the other order, if that differs
    cases: int  # how many show it


class _Proof(NamedTuple):
    """A case, and the other output that it has with two rules reversed."""

    case: int
    otherwise: str


def orderings(grammar: Grammar, cases: Sequence[Case]) -> list[Ordering]:
    """Each relation that the cases show between two rules. Mere `precedence` is listed only if it is crucial.

    A spelling is no step in the history of a sound, so its rules are left out, and the outputs are in segments.
    """
    grammar = unspelt(grammar)
    schedule = grammar.schedule
    first_match = {position for position, placed in enumerate(schedule) if placed.block.mode == "first-match"}
    run = RecordedRun(Engine.of(grammar), cases, explained=first_match)
    examples = _examples(run)
    proofs = _proofs(run, examples)
    crucial = {proven.pair for proven in proofs}
    explained = {proven.pair for proven in proofs if proven.relation != "precedence"}
    listed = []
    for interaction, showing in sorted(examples.items()):
        proof = proofs.get(interaction)
        if interaction.relation == "precedence" and (proof is None or interaction.pair in explained):
            continue
        case = proof.case if proof else showing[0]
        listed.append(
            Ordering(
                earlier=schedule[interaction.earlier].rule,
                later=schedule[interaction.later].rule,
                relation=interaction.relation,
                crucial=interaction.pair in crucial,
                case=cases[case],
                output=run.forms[case],
                otherwise=proof.otherwise if proof else None,
                cases=len(showing),
            )
        )
    return listed


def _examples(run: RecordedRun) -> dict[Interaction, list[int]]:
    """The cases that show each interaction and have an output, the plainest first."""
    failed = marked(len(run.cases), np.array(list(run.faults), np.intp))
    complexity = np.bincount(run.case, run.words.sizes + _OUTPUT_COST)
    examples = {}
    shown: dict[Interaction, list[Ints]] = {}
    for interaction, readings in interactions(run):
        shown.setdefault(interaction, []).append(readings)
    for interaction, parts in shown.items():
        cases = np.unique(run.readings.word.take(np.concatenate(parts)))
        cases = cases[~failed.take(cases)]
        if len(cases):
            examples[interaction] = cases[complexity.take(cases).argsort(kind="stable")].tolist()
    return examples


def _proofs(run: RecordedRun, examples: dict[Interaction, list[int]]) -> dict[Interaction, _Proof]:
    """For each interaction that has one, its first example that comes out otherwise in the other order."""
    proofs: dict[Interaction, _Proof] = {}
    for part in (slice(_FIRST_TRY), slice(_FIRST_TRY, None)):
        unproven = [interaction for interaction in examples if interaction not in proofs]
        tried = [(interaction, case) for interaction in unproven for case in examples[interaction][part]]
        outputs = reversed_outputs(run, [Trial(*interaction.pair, case) for interaction, case in tried])
        for (interaction, case), output in zip(tried, outputs, strict=True):
            if output is not None:
                proofs.setdefault(interaction, _Proof(case, output))
    return proofs
