"""What a matrix matches, what a segment is made of, and how an entry is derived."""

import re

from lsprotocol import types

from wugsmith.checks import features
from wugsmith.dsl.export.derivations import derivation_table
from wugsmith.dsl.parser import Brackets
from wugsmith.dsl.printer import Printer
from wugsmith.dsl.resolver import Resolver
from wugsmith.dsl.tokens import Token
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Entry, Test
from wugsmith.engine.lexicon import marking
from wugsmith.engine.patterns import Class, Element
from wugsmith.workbench.document import Document
from wugsmith.workbench.text import as_read

MOST_CELLS, MOST_NAMES = 8, 30


def hover(document: Document, position: types.Position) -> types.Hover | None:
    number, column = document.cursor(position)
    for token in document.tokens_at(number, column):
        try:
            text = _explained(document, number, token, column)
        except WugsmithError:  # the line's diagnostic says why
            return None
        if text:
            content = types.MarkupContent(types.MarkupKind.Markdown, text)
            return types.Hover(content, document.range(number, token.start, token.end))
    return None


def _explained(document: Document, number: int, token: Token, column: int) -> str:
    line = document.lines[number]
    match token.kind:
        case "matrix" if token.text.endswith("]") and not line.lstrip().startswith("segment "):
            resolver = Resolver(document.engine, document.classes)
            return _members(document, token.text, resolver.element(Brackets(token.text, 1)))
        case "class" if token.text in document.engine.inventory.classes:
            return _members(document, token.text, Class(token.text))
        case "segments" | "symbol" | "quoted":
            return _features(document, token, column)
        case "mark" | "rule":
            return _marked(document, token.name)
        case "lemma" | "form" | "output" | "marks" | "cell":
            return _derivation(document, number)
    return ""


def _members(document: Document, typed: str, element: Element) -> str:
    engine = document.engine
    if not engine.inventory.is_single(element):
        return _plain(f"{typed} = {Printer(document.grammar).pattern((engine.inventory.classes[typed],))}")
    used = sorted({segment for stem in engine.segments(engine.lexicon.stems) for segment in stem})
    known = map(engine.inventory.spelling, engine.inventory.phonemes)
    found = {"Segments": engine.members(element, known), "In the lexicon": engine.members(element, used)}
    lines = [f"{title}: {_plain(' '.join(members))}" for title, members in found.items() if members]
    return "\n\n".join([_plain(typed), *(lines or ["No segment of the inventory matches."])])


def _features(document: Document, token: Token, column: int) -> str:
    """The segment under the cursor is the last one in the text up to there."""
    engine = document.engine
    [word] = engine.split([token.name])
    typed = engine.segments(engine.read([token.name]), as_typed=True)[0]
    reach = len(token.text[token.text != token.name : column - token.start + 1])
    index = next((i for i in range(len(word)) if len(as_read("".join(typed[: i + 1]))) >= reach), len(word) - 1)
    if not word:
        return ""
    return _plain(f"{word[index]}  {features([word[index]], document.grammar).features}")


def _marked(document: Document, name: str) -> str:
    grammar, printer = document.grammar, Printer(document.grammar)
    rules = [printer.statement(rule) for rule in grammar.rules if name in (rule.name, rule.mark)]
    parts = [_block(rules[:MOST_NAMES])] if rules else []
    for plus in (True, False):
        lemmas = [entry.lemma for entry in grammar.entries if (name, plus) in marking(entry.marks)]
        listed = ", ".join(lemmas[:MOST_NAMES]) + (f", ... ({len(lemmas):,} in all)" if lemmas[MOST_NAMES:] else "")
        parts += [_plain(f"[{'-+'[plus]}{name}]: {listed}")] if lemmas else []
    return "\n\n".join(parts)


def _derivation(document: Document, number: int) -> str:
    grammar = document.grammar
    line = next((one for one in grammar.statements if one.place and one.place.line == number + 1), None)
    if isinstance(line, Entry):
        word, cells = line.stem, grammar.cells[:MOST_CELLS]
    elif isinstance(line, Test):
        marks = f"[{', '.join('-+'[mark.plus] + mark.name for mark in line.marks)}]" if line.marks else ""
        stems = (entry.stem for entry in grammar.entries if entry.lemma == line.lemma)
        word, cells = (line.word or next(stems, "")) + marks, [line.cell] if line.cell else []
    else:
        return ""
    count = len(cells) or 1
    derivations = document.engine.trace([word] * count, [line.lemma] * count, cells or None)
    derivations = [one for one in derivations if not isinstance(line, Entry) or one.entry is line]
    for derivation in derivations:
        if derivation.fault:
            return _plain(derivation.fault.cause)
    return _block(derivation_table(grammar, derivations).aligned()) if word else ""


def _plain(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"[\\`*_<>#&~$!(|]", r"\\\g<0>", text)


def _block(lines: list[str]) -> str:
    text = "\n".join(lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
