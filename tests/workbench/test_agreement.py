"""The views and hover show the derivations that `--trace` shows."""

import random
import re
from html import unescape

import pytest

import wugsmith
from wugsmith.workbench.document import Document
from wugsmith.workbench.hover import hover
from wugsmith.workbench.text import Position
from wugsmith.workbench.views import Subject, derivation

CELLS = ["sg", "pl"]
RULES = [
    *("t -> d / V _ V", "a -> e / _ d", "a -> a / _ t", "V -> i / _ #", "∅ -> u / C _ C", "k -> ∅ / _ #", "d -> t"),
    *("e -> a", "[-sonorant] -> [-voice] / _ #", "i -> e / _ C", "-ta", "-k", "a-", "-∅"),
]


def random_grammar(draw, size):
    """Optional rules, disjunctive blocks, marks, exceptions, cells, doublets and listed forms."""
    lines, marks, mode = [f"cells {' '.join(CELLS)}"], [], ""
    for number in range(size):
        if draw.random() < 0.3:
            mode = draw.choice(["", "@first-match", "@best", "@first-match @cell=pl"])
            lines.append(f"block b{number} {mode}")
        optional = ["@optional"] if mode != "@best" and draw.random() < min(0.3, 3 / size) else []
        marked = draw.random() < 0.25
        options = [*optional, *(["@marked"] if marked else []), *draw.choice([[], [], [], ["@cell=sg"]])]
        hits = f"@hits={draw.randrange(1, 9)}/9" if draw.random() < 0.3 else ""
        lines.append(f"r{number}: {draw.choice(RULES)} {' '.join(options)} {hits}")
        marks.append(f"+r{number}" if marked else f"-r{number}")
    lines.append("lexicon")
    for lemma in "wxxyzz":
        stem = "".join(draw.choice("tdk") + draw.choice("aei") for _ in range(2)) + draw.choice(["", "t", "k", "d"])
        own = draw.sample(marks, draw.randrange(3))
        listed = " pl=/kiki/" if draw.random() < 0.2 else ""
        lines.append(f"{lemma} /{stem}/ " + (f"[{', '.join(own)}]" if own else "") + listed)
    return "\n".join(lines) + "\n"


def derivations_in(grammar):
    """Each word's lemma and cell, with the table of each of its entries."""
    subject = Subject(grammar)
    for word in subject.word_list.words:
        rows = [re.findall("<td.*?</td>", row) for row in re.findall("<tr.*?</tr>", derivation(subject, word.key))]
        texts = [[unescape(re.sub(" <small.*?small>|<.*?>", "", cell)) for cell in row] for row in rows]
        table = wugsmith.Results(texts[0], texts)
        yield word.lemma, word.cell or None, [column(table, number) for number in range(len(texts[0]) - 1)]


def column(table, number):
    """One word's part of a table of several."""
    rows = [[row[0], row[number + 1]] for row in table.rows]
    rows = [row if row[1] else row[:1] for row in rows if row[1] or row[0].startswith("block ")]
    return [row for row in rows if row != ["listed form", "—"] and not row[0].endswith("other rules")]


def with_results(table, shown=lambda result: True):
    """The rows that are shown, and the headings of the blocks that have any."""
    rows = [row for row in table if len(row) == 1 or shown(row[1])]
    return [row for row, after in zip(rows, [*rows[1:], None], strict=True) if len(row) > 1 or not ends_block(after)]


def ends_block(row):
    return len(row) == 1 or row[0] == "surface"


def traced(grammar, lemma, cell):
    trace = wugsmith.trace(grammar, lemma=lemma, cell=cell)
    return [column(trace, number) for number in range(len(trace.derivations))]


@pytest.mark.parametrize(
    "size, shown",
    [
        (6, lambda result: True),
        (16, lambda result: result != "—"),
        (44, lambda result: not result.startswith("—")),
    ],
    ids=["every rule", "those that match", "those that apply"],
)
def test_the_views_derivations_are_the_traces(size, shown):
    for seed in range(120 // size + 1):
        grammar = wugsmith.read(random_grammar(random.Random(seed), size))
        drawn = list(derivations_in(grammar))
        assert {(lemma, cell) for lemma, cell, _ in drawn} == {(lemma, cell) for lemma in "wxyz" for cell in CELLS}
        for lemma, cell, tables in drawn:
            expected = [with_results(table, shown) for table in traced(grammar, lemma, cell)]
            assert [with_results(table, shown) for table in tables] == expected, (seed, lemma, cell)


@pytest.mark.parametrize("seed", range(20))
def test_hover_shows_an_entrys_trace(seed):
    text = random_grammar(random.Random(seed), 8)
    document = Document("random.rules", text)
    for entry in document.grammar.entries:
        doublets = [other for other in document.grammar.entries if other.lemma == entry.lemma]
        [paragraph] = hover(document, Position(entry.place.line - 1, 0)).paragraphs
        header, *lines = paragraph.text.split("\n")
        starts = [0, *(header.index(f"{entry.lemma} {cell}") for cell in CELLS), None]
        rows = [[line[start:end].strip() for start, end in zip(starts, starts[1:], strict=False)] for line in lines]
        for number, cell in enumerate(CELLS):
            expected = traced(document.grammar, entry.lemma, cell)[doublets.index(entry)]
            assert with_results(column(wugsmith.Results(["", *CELLS], rows), number)) == with_results(expected)


def test_a_derivation_keeps_a_variant_that_a_later_rule_leaves_alone():
    grammar = wugsmith.read("lenition: k -> x / V _ V @optional\nlowering: u -> o / _ x\nlexicon\nduck /duka/")
    [(_, _, [table])] = derivations_in(grammar)
    assert table == [
        ["underlying", "/duka/"],
        ["lenition", "duka ~ duxa"],
        ["lowering", "duka ~ doxa"],
        ["surface", "[duka] ~ [doxa]"],
    ]


def test_a_derivation_has_the_traces_cycles_syllables_and_blocks():
    grammar = wugsmith.load("palestinian-cycle")
    tables = list(derivations_in(grammar))
    assert len(tables) == 10
    for lemma, cell, own in tables:
        assert own == list(map(with_results, traced(grammar, lemma, cell)))
