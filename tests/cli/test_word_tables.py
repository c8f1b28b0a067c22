import html
import re
from pathlib import Path

from markdown_it import MarkdownIt

import wugsmith

AWKWARD = Path(__file__).parent.parent / "awkward.rules"


def cells(page):
    return [html.unescape(text) for text in re.findall(r"<t[dh](?: [^>]*)?>(.*?)</t[dh]>", page)]


def test_a_history_in_markdown(cli, file_regression):
    run = cli("export", "latin-to-spanish", "octō", "Hispāniam", "--to", "markdown")
    assert "{c, qu, x, v} → {k, kw, ks, w}" in run.out
    file_regression.check(run.out, extension=".md", encoding="utf-8")


def test_both_formats_have_the_same_cells_and_text_stays_text():
    parts = ["rules", "derivations", "paradigms", "glosses"]
    page = wugsmith.html(AWKWARD, parts=parts)
    rendered = (
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(wugsmith.markdown(AWKWARD, parts=parts))
    )
    assert cells(page) == cells(rendered)
    assert any("</script>" in text for text in cells(page))
    assert "</script>" not in page + rendered and "<b>" not in page + rendered


def test_a_rule_is_on_one_line():
    grammar = wugsmith.read("block\nhop: C=1 -> [-voice, +long] / {a, i} C0 _ @optional")
    assert cells(wugsmith.html(grammar, rules="hop"))[3:] == ["hop", "C=1 → [−voice, +long] / {a, i} C₀ _", "optional"]


def test_a_loan_is_blank_before_it_enters():
    grammar = wugsmith.read("stage Old\nvoicing: t -> d\nstage New\nlexicon\nloan /ta/ @stage=New")
    table = " ".join(cells(wugsmith.html(grammar, lemma="loan", parts="derivations")))
    assert "stage New [ta]" in table and "stage Old" not in table and "da" not in table
