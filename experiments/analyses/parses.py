"""The table of the entries, or the possible stems, behind surface forms."""

from collections.abc import Sequence
from typing import Any

from wugsmith.engine.analysis.case_runs import words_in
from wugsmith.engine.analysis.cases import budget
from wugsmith.engine.analysis.parsing.compound_parser import CompoundParser, speaks_of_boundaries
from wugsmith.engine.analysis.parsing.impossible_letters import impossible_letters
from wugsmith.engine.analysis.parsing.obstacles import obstacle_to_guessing
from wugsmith.engine.analysis.parsing.parser import Parse, Parser, as_forms
from wugsmith.engine.analysis.parsing.phrase_parser import Analysis, PhraseParser, is_in_several_cells
from wugsmith.engine.analysis.parsing.slot_parser import builds_cells, parser_for
from wugsmith.engine.analysis.parsing.stem_search import Bound
from wugsmith.engine.derivation import Engine, Word
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Entry, Grammar
from wugsmith.engine.sounds.symbols import named
from wugsmith.engine.traits import Traits
from wugsmith.engine.typed_words import typed_word
from wugsmith.engine.wording import abridged
from wugsmith.experiments.analyses.answers import Answers
from wugsmith.experiments.analyses.parse_glosses import glosses
from wugsmith.tables.requests import one_line_words
from wugsmith.tables.results import Value

_FEW_ENTRIES = "The lexicon is large, so only the entries most like each form were tried; --all tries all."
_AS_SPELT = "Type forms as the @to-spelling block writes them."
_IN_SEGMENTS = "Type forms in segments, or add a @to-spelling block."
_FEW_CELLS = (
    "The slots allow too many cells, so only the least that each @tags= asks for were tried. "
    "Give --cell, or add a `cells` line."
)


def parse_forms(
    grammar: Grammar, forms: Any, cell: str | None, guess: bool | None, top: int | None, bound: Bound, exhaustive: bool
) -> Answers:
    engine = Engine.of(grammar)
    parser = parser_for(engine, cell)
    texts = _read_forms(engine, forms)
    phrases = {text: as_forms(engine, words_in(engine, text)) for text in texts}
    distinct = [text for text, phrase in phrases.items() if len(phrase) == 1]
    words = [phrases[text][0] for text in distinct]
    most = None if exhaustive else budget(grammar)
    known, complete = parser.entries(words, most)
    obstacle = obstacle_to_guessing(engine)
    if obstacle and (guess or (guess is None and not grammar.entries)):
        raise WugsmithError(f"`parse` can't undo {obstacle.construct}", obstacle.place, "It can only find entries.")
    notes = []
    if obstacle and guess is None and not all(known):
        notes.append(f"No stems were guessed, since {obstacle.construct} can't be undone.")
    guess = False if obstacle else guess
    if not complete:
        notes.append(_FEW_CELLS if builds_cells(grammar) and not cell else _FEW_ENTRIES)
    known_by_text = {text: parser.dotted_as(text, entries) for text, entries in zip(distinct, known, strict=True)}
    unlisted = {text: phrases[text][0] for text in distinct if exhaustive or not known_by_text[text]}
    compounds = _compounds(parser, unlisted, exhaustive, notes)
    parses: dict[str, list[Analysis]] = {}
    guessed = False
    for text, word in zip(distinct, words, strict=True):
        entries = known_by_text[text]
        found = entries + compounds.get(text, [])
        if guess or (guess is None and not entries):
            stems = parser.dotted_as(text, parser.stems(word, bound, most, entries))
            if top and len(stems) > top:
                notes.append(f"{text} has {len(stems) - top:,} more possible stems; --top 0 lists them all.")
            found = found + stems[:top]
            guessed = True
        parses[text] = [(parse,) for parse in found]
    for text in phrases.keys() - parses.keys():
        analyses = PhraseParser(engine, cell, bound, most).analyses(phrases[text], guess)
        parses[text] = analyses.found[:top] if analyses.guessed and top else analyses.found
        guessed |= analyses.guessed
        if not analyses.complete:
            notes.append(f"Only the likeliest analyses of {text} were tried; --all tries all.")
    if guessed:
        notes.append(
            f"Stems were sought with at most {bound.marks} marks and {bound.sites} sites for a rule, "
            f"keeping {bound.beam:,} guesses at each rule."
        )
    unparsed = [text for text in phrases if not parses[text]]
    return _table(grammar, texts, parses, [*_letter_notes(engine, unparsed), *notes])


def _letter_notes(engine: Engine, unparsed: list[str]) -> list[str]:
    """One note, if the grammar has a spelling and one of these forms has a letter that it never gives."""
    grammar = engine.grammar
    if not unparsed or not grammar.entries or not (grammar.is_spelt() or grammar.reads_spelling):
        return []
    first_uses: dict[str, str] = {}
    for text, letters in zip(unparsed, impossible_letters(engine, unparsed), strict=True):
        for letter in letters:
            first_uses.setdefault(letter, f"{named(letter)} in {text}")
    if not first_uses:
        return []
    hint = _AS_SPELT if grammar.is_spelt() else _IN_SEGMENTS
    return [f"No entry or rule gives the letter {abridged(list(first_uses.values()))}. {hint}"]


def _compounds(parser: Parser, forms: dict[str, Word], exhaustive: bool, notes: list[str]) -> dict[str, list[Parse]]:
    """They are sought if the grammar or the form has a +, or if all is asked for."""
    if not exhaustive and not speaks_of_boundaries(parser.grammar):
        forms = {text: form for text, form in forms.items() if "+" in text}
    if not forms or not parser.grammar.entries:
        return {}
    search, found = CompoundParser(parser), {}
    for text, form in forms.items():
        compounds = search.compounds(form, exhaustive)
        found[text] = parser.dotted_as(text, compounds.found)
        if not compounds.complete and (compounds.found or "+" in text):
            notes.append(f"{text} could be too many compounds, so only some were tried; --all tries more.")
    return found


def _table(grammar: Grammar, texts: list[str], parses: dict[str, list[Analysis]], notes: list[str]) -> Answers:
    """Where cells are built from tags or there are compounds, each analysis has its gloss."""
    rows: list[list[Value]] = []
    for text in texts:
        if not parses[text]:
            rows.append([text, None, None, None, None])
        rows += ([text, *_columns(analysis)] for analysis in parses[text])
    header = ["form", "lemma", "stem", "marks", "cell"]
    analyses = [analysis for text in texts for analysis in parses[text] or [()]]
    if not builds_cells(grammar) and not any(parse.members for analysis in analyses for parse in analysis):
        return Answers(header, rows, notes)
    glossed = glosses(grammar, list(dict.fromkeys(parse for analysis in analyses for parse in analysis)))
    column = (" ".join(glossed[parse] for parse in analysis) or None for analysis in analyses)
    return Answers([*header, "gloss"], [[*row, gloss] for row, gloss in zip(rows, column, strict=True)], notes)


def _columns(analysis: Analysis) -> list[Value]:
    """Its lemmas, stems, marks and cell. In a phrase, a word that has no lemma, marks or cell holds its place."""
    lemmas = [parse.entry.lemma if parse.entry else "+".join(one.lemma for one in parse.members) for parse in analysis]
    brackets = list(map(_brackets, analysis))
    return [
        " ".join(lemma or "?" for lemma in lemmas) if any(lemmas) else None,
        " ".join(parse.stem for parse in analysis),
        " ".join(own or "[]" for own in brackets) if any(brackets) else None,
        " ".join(parse.cell or "-" for parse in analysis) if is_in_several_cells(analysis) else analysis[0].cell,
    ]


def _brackets(parse: Parse) -> str:
    """A compound has a pair for each member, if any needs one."""
    bearers: Sequence[Entry | Parse] = parse.members or [parse]
    pairs = [str(Traits(one.marks or None, one.tags or None)) for one in bearers]
    return "+".join(pair or "[]" for pair in pairs) if any(pairs) else ""


def _read_forms(engine: Engine, forms: Any) -> list[str]:
    forms = [forms] if isinstance(forms, str) else forms
    if isinstance(forms, list | tuple) and all(isinstance(form, str) for form in forms):
        texts = [text for text, _traits in (typed_word(form, engine.only_tags) for form in forms)]
        if "" in texts:
            raise WugsmithError("a form is empty", hint="Give the surface forms to parse.")
        return texts
    from wugsmith.tables.reader import read_table

    table = read_table(forms)
    column = "stem" if len(table.header) == 1 and "stem" in table else "form"  # a plain word list has only `stem`
    texts = one_line_words(table, column)
    words = [(row, word) for row, text in enumerate(texts) for word in words_in(engine, text)]
    faults = {} if engine.grammar.is_spelt() else engine.read([word for _, word in words]).faults()
    for index, fault in faults.items():
        raise table.locate(fault, words[index][0], column)
    return list(filter(None, texts))
