"""What a newcomer to slots, phrases, stages and spelling is told."""

from pathlib import Path

import pytest

import wugsmith

NOUNS = "-lar @tags=PL\n-da @tags=LOC\nlexicon\nchild /bala/\nschool /mektep/\n"
SLOTS = '-sɯ @tags=POSS\nblock case @first-match\n-nda @tags="POSS;LOC"\n-da @tags=LOC\n-ɡa @tags=DAT\n'
SPELT = """
block @from-spelling
  ъ -> ʊ
stage Old
ʊ -> ∅ / _ #
degemination: C=1 $1 -> $1
block @to-spelling
  {d, o, m, a, b, v, z, i, k, l, n} -> {д, о, м, а, б, в, з, и, к, л, н}
lexicon
  house /domъ/
"""


def refusal(call, text, *arguments, **options):
    with pytest.raises(wugsmith.WugsmithError) as caught:
        call(wugsmith.read(text), *arguments, **options)
    return caught.value


@pytest.mark.parametrize("cells", ["", "cells PL LOC\n"])
def test_the_words_of_a_phrase_may_differ_in_cell(cells):
    found = wugsmith.parse(wugsmith.read(f"phrases\n{cells}{NOUNS}"), ["balalar mektepda", "balalar mekteplar"])
    assert (found["lemma"], found["cell"]) == (["child school"] * 2, ["PL LOC", "PL"])


def test_a_phrase_has_bare_words_listed_forms_and_sandhi():
    text = "phrases\n" + NOUNS.replace("lexicon", "block @phrase\np -> b / _ # V\nlexicon") + "man /adam/ PL=/el/"
    found = wugsmith.parse(wugsmith.read(text), "mekteb el balada")
    assert (found["cell"], found["gloss"]) == (["- PL LOC"], ["school man.PL child-LOC"])


def test_an_entry_beyond_the_cells_line_comes_before_guesses():
    found = wugsmith.parse(wugsmith.read("cells PL LOC\n" + NOUNS), ["balalarda", "balada"])
    assert (found["lemma"], found["cell"]) == (["child"] * 2, ["PL;LOC", "LOC"])


@pytest.mark.parametrize("text", [SLOTS, SLOTS.partition("\n")[2]])
def test_a_clash_names_the_tags_that_the_slot_shows(text):
    error = refusal(wugsmith.apply, text, "bala", cell="POSS;LOC;DAT")
    assert error.cause.startswith("LOC and DAT compete")
    assert error.hint.endswith("add ;!LOC to the @tags that ask for DAT.")
    mended = wugsmith.read(text.replace("=DAT", '="DAT;!LOC"'))
    assert wugsmith.apply(mended, "bala", cell="POSS;LOC;DAT").endswith("nda")


def test_a_slip_in_a_tag_is_offered_no_cells_line():
    assert refusal(wugsmith.apply, NOUNS, "school-pl").hint == "Did you mean PL?"


@pytest.mark.parametrize("phrase", ["child-PL school-LOC", "child-PL school", "bala-PL mektep-LOC"])
def test_a_glossed_phrase_needs_the_phrases_line(phrase):
    assert "`phrases`" in refusal(wugsmith.apply, NOUNS, phrase).hint


def test_wug_takes_glosses():
    grammar = wugsmith.read(NOUNS)
    assert wugsmith.wug(grammar, ["qala-PL-LOC", "child-PL"], top=1)["form"] == ["qalalarda", "balalar"]
    assert wugsmith.wug(grammar, {"stem": ["qala-PL"], "form": ["qalalar"]}, scorer="nsfc")["score"] == [1]


def test_a_set_of_letters_is_known_to_parse():
    notes = " ".join(wugsmith.parse(wugsmith.read(SPELT), "модж").notes)
    assert "the letter ж" in notes and "U+043C" not in notes
    with_slots = wugsmith.read(SPELT.replace("stage Old", "stage Old\n-a @tags=GEN").replace("_ #", "_ +"))
    assert wugsmith.parse(with_slots, "дома")["gloss"] == ["house-GEN"]


def test_letters_where_segments_belong():
    assert "--since takes segments" in refusal(wugsmith.apply, SPELT, "domъ", since="Old").hint
    for entry in ("crowbar /lomъ/ @stage=Old", "crowbar /lom/ =/lomъ/"):
        assert "Loans and listed forms are written in segments" in str(refusal(wugsmith.apply, SPELT + entry))


def test_a_root_cited_with_a_hyphen():
    assert refusal(wugsmith.apply, SPELT, "*dom-").hint.startswith(refusal(wugsmith.apply, "a -> e", "*dom-").hint)


def test_a_long_rule_is_shortened_only_in_aligned_text(cli):
    Path("g.rules").write_text(SPELT, encoding="utf-8")
    Path("words.txt").write_text("domъ\n" * 13, encoding="utf-8")
    for command in ("check g.rules --counts", "apply g.rules domъ --trace", "apply g.rules -i words.txt --trace"):
        aligned = cli(*command.split(), "--format", "table").out
        assert "…" in aligned and max(map(len, aligned.splitlines())) < 80
        assert "k, l, n} -> {д, о, м" in cli(*command.split(), "--format", "tsv").out


def test_plain_tables_have_no_bare_block_after_a_stage_and_show_captures_as_typed():
    text = wugsmith.markdown(wugsmith.read(SPELT), parts="rules")
    assert "| stage Old |  |  |\n|  | ʊ → ∅" in text
    assert r"C=1 \$1 → \$1" in text


@pytest.mark.parametrize("ending", [".docx", ".DOC", ".odt", ".rtf", ".pdf", ".xlsx"])
@pytest.mark.parametrize(
    "command", ["export polish --to markdown", "apply polish lod --format tsv", "report polish", "learn pairs.tsv"]
)
def test_text_is_never_written_under_a_documents_name(cli, command, ending):
    Path("pairs.tsv").write_text("stem\tform\npa\tpas\nta\ttas\n")
    run = cli(*command.split(), "-o", "x" + ending)
    assert run.code and ("this output is no" in run.err or "this output is text" in run.err)
    assert not Path("x" + ending).exists()
