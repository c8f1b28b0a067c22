"""The whole of `check`: the static lint, and what deriving the lexicon adds to it or refutes."""

from collections.abc import Sequence

from wugsmith.engine.analysis.case_runs import Run, batches
from wugsmith.engine.analysis.cases import Case, at_most, in_cells
from wugsmith.engine.analysis.lint.findings import Finding, in_order
from wugsmith.engine.analysis.lint.idle_marks import idle_marks
from wugsmith.engine.analysis.lint.idle_rules import idle_rules
from wugsmith.engine.analysis.lint.static import lint
from wugsmith.engine.analysis.lint.surface_forms import stray_consonants, surfacing_archiphonemes
from wugsmith.engine.analysis.lint.trials import Corpus
from wugsmith.engine.analysis.transcription import pronouncing
from wugsmith.engine.derivation import BATCH, Engine
from wugsmith.engine.grammar import Grammar

_REFUTABLE = ("impossible", "vacuous", "shadowed", "unused-mark")  # the kinds of lint that one word can refute


def usage(grammar: Grammar, words: Sequence[Case] = (), most: int | None = None) -> list[Finding]:
    """The lint, and then rules that match or change no entry, marks with no effect, and entries that can't be derived.

    `words` count as entries. What `most` derivations in the known cells can't settle is only counted: it would be a
    false alarm as often as not.
    """
    corpus = Corpus(grammar, words, most)
    suspect_rules, rule_usage = idle_rules(corpus)
    working = {grammar.schedule[position].rule.place for position in rule_usage.at_work} - {None}
    findings = [found for found in lint(grammar, words) if found.kind not in _REFUTABLE or found.place not in working]
    runs = _runs(corpus, corpus.engine)
    in_segments = _runs(corpus, pronouncing(corpus.engine)) if grammar.is_spelt() else runs
    findings += (found for run in in_segments for found in (*surfacing_archiphonemes(run), *stray_consonants(run)))
    if not words and not grammar.entries:  # a few tests are no lexicon
        return in_order(grammar, findings)
    faults = (fault for run in runs for fault in run.faults.values())
    findings += (Finding(fault.cause, fault.place, fault.hint, "fault") for fault in faults)
    suspect_marks, notes = idle_marks(corpus)
    suspicions = suspect_rules + suspect_marks
    certain = [] if corpus.paradigm.guessed else [finding for finding, exhausted in suspicions if exhausted]
    findings += certain + notes
    if unsettled := len(suspicions) - len(certain):
        cause = f"{unsettled:,} of the rules and marks were not seen at work in the words and cells that were tried"
        hint = (
            "A `cells` line would say which cells to try."
            if corpus.paradigm.guessed
            else "`check --all` tries every entry."
        )
        findings.append(Finding(cause, None, hint, "unsettled", note=True))
    return in_order(grammar, findings)


def _runs(corpus: Corpus, engine: Engine) -> list[Run]:
    cases, _ = at_most(in_cells(corpus.words, corpus.paradigm.cells), None if corpus.most is None else BATCH)
    return [Run(engine, batch) for batch in batches(cases)]
