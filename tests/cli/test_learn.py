import csv
import io
import json
import unicodedata
from importlib.resources import files
from pathlib import Path

import openpyxl
import pytest

import wugsmith
from wugsmith import WugsmithError
from wugsmith.engine.grammar import InventoryDeclaration
from wugsmith.experiments.corpus import read_corpus

QUICK = ["--learner", "dunbar-ml", "--epochs", "2", "--tokens", "600"]
LINES = files("wugsmith.grammars").joinpath("english-verbs.tsv").read_text(encoding="utf-8").splitlines()
# Nasal vowels give composition something to change, and fractions give the decimal comma something.
VERBS = [
    [stem.replace("ˈɛ n", "ˈẽ n"), form.replace("ˈɛ n", "ˈẽ n"), f"{int(count) / 4}"]
    for _, stem, form, count, _ in (line.split("\t") for line in LINES[1:301])
]
HEADER = ["stem", "form", "frequency"]
PAIRS = [verb[:2] for verb in VERBS]


def delimited(rows, delimiter="\t", end="\n", **style):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end, **style).writerows(rows)
    return text.getvalue()


def workbook(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


def cldf_metadata():
    terms = "http://cldf.clld.org/v1.0/terms.rdf#"
    names = {"concept": "parameterReference", "word": "form", "sounds": "segments"}
    columns = [*({"name": name, "propertyUrl": terms + term} for name, term in names.items()), {"name": "Lexeme"}]
    table = {"url": "data.tsv", "dc:conformsTo": terms + "FormTable", "tableSchema": {"columns": columns}}
    rows = [
        [cell, "-", word, stem]
        for stem, forms in paradigms().items()
        for cell, word in [("present", stem), *(("past", form) for form in forms)]
    ]
    Path("data.tsv").write_bytes(delimited([[*names, "Lexeme"], *rows]).encode())
    return json.dumps({"dialect": {"delimiter": "\t"}, "tables": [table]})


def paradigms():
    forms = {}
    for stem, form in PAIRS:
        forms.setdefault(stem, []).append(form)
    return forms


TSV = delimited([HEADER, *VERBS])
COMMAS = [[stem, form, count.replace(".", ",")] for stem, form, count in VERBS]
WITH_FREQUENCIES = {
    "comma.csv": lambda: delimited([HEADER, *VERBS], ",", "\r\n", quoting=csv.QUOTE_ALL),
    "semicolon-and-decimal-comma.csv": lambda: delimited([HEADER, *COMMAS], ";"),
    "comma-and-decimal-comma.csv": lambda: delimited([HEADER, *COMMAS], ","),
    "book.xlsx": lambda: workbook([["Verbs"], [], HEADER, *([*verb[:2], float(verb[2])] for verb in VERBS)]),
    "bom.tsv": lambda: TSV.encode("utf-8-sig"),
    "excel-unicode.txt": lambda: TSV.replace("\n", "\r\n").encode("utf-16"),
    "old-mac.tsv": lambda: TSV.replace("\n", "\r"),
    "title.tsv": lambda: f"English verbs, by frequency\nChecked in May\n\n{TSV}",
    "capitals.tsv": lambda: delimited([["STEM", "Form", "FreQuency"], *VERBS]),
    "padded.csv": lambda: delimited(
        [row for cells in [HEADER, *VERBS] for row in (["", *(f" {cell} " for cell in cells), "", ""], [""] * 6, [])],
        ",",
    ),
    "slashes.tsv": lambda: delimited([HEADER, *([f"/{stem}/", f"[{form}]", count] for stem, form, count in VERBS)]),
    "decomposed.tsv": lambda: unicodedata.normalize("NFD", TSV),
    "wide.tsv": lambda: delimited([["Stem", "past", "frequency"], *VERBS]),
    "forms.csv": lambda: delimited(
        [["ID", "Language_ID", "Parameter_ID", "Form", "Stem", "Frequency"]]
        + [[row, "eng", "past", form, stem, count] for row, (stem, form, count) in enumerate(VERBS)],
        ",",
    ),
}
# These formats have no frequencies, and may gather a stem's forms.
GATHERED = [[stem, form] for stem, forms in paradigms().items() for form in forms]
WITHOUT = {
    "unimorph": lambda: "".join(f"{stem}\t{form}\tV;PST\n\n" for stem, form in GATHERED),
    "paradigms.csv": lambda: delimited([["stem", "past"], *([s, " ~ ".join(f)] for s, f in paradigms().items())], ","),
    "Wordlist-metadata.json": cldf_metadata,
}


def taught(cli, name, content, *more):
    """The learned file, less the table's name."""
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    run = cli("learn", name, *QUICK, *more)
    assert run.code == 0, run.err
    header, body = run.out.split("\n\n", 1)
    return header.splitlines()[0], body


@pytest.mark.parametrize(
    "ways, plain",
    [(WITH_FREQUENCIES, TSV), (WITHOUT, delimited([HEADER[:2], *GATHERED]))],
    ids=["with frequencies", "without"],
)
def test_the_same_300_verbs_teach_the_same_grammar_however_they_were_saved(cli, ways, plain):
    expected = taught(cli, "plain.tsv", plain)
    assert "300 pairs" in expected[0] and "@marked" in expected[1]
    assert unicodedata.normalize("NFD", plain) != plain
    assert [name for name, content in ways.items() if taught(cli, name, content()) != expected] == []


def test_an_old_encoding_teaches_the_same_grammar_once_named(cli):
    text = "stem\tform\nhör\thörte\nküss\tküsste\n"
    assert taught(cli, "mac.tsv", text.encode("mac-roman"), "--encoding", "macintosh") == taught(cli, "new.tsv", text)
    assert "--encoding" in cli("learn", "mac.tsv", *QUICK).err


def test_a_learned_file_has_the_same_bytes_from_any_folder_and_runs_unspaced_words(cli, tmp_path):
    Path("v.tsv").write_text("stem\tform\ntʃ ˈeɪ s\ttʃ ˈeɪ s t\nb ˈɛ g\tb ˈɛ g d\n", encoding="utf-8")
    options = ["--learner", "dunbar-basic", "--epochs", "20", "--seed", "3"]
    run = cli("learn", "v.tsv", "-o", "v.rules", *options)
    assert (run.code, run.out, run.err) == (0, "", "Wrote v.rules: 2 rules and 0 stems.\n")
    text = Path("v.rules").read_text(encoding="utf-8")
    assert text.startswith(
        "% Learned from 2 pairs (checksum 754a036d813e) by\n"
        "%   wugsmith learn v.tsv --learner dunbar-basic --inventory ipa --seed 3 --epochs 20\n"
    )
    assert "\ninventory ipa\nsegment eɪ g tʃ\n" in text
    assert cli("learn", tmp_path / "v.tsv", *options).out == text
    assert cli("fmt", "--check", "v.rules").code == 0
    assert cli("apply", "v.rules", "tʃˈeɪs", "bˈɛg").out == "tʃˈeɪst\nbˈɛgd\n"


def test_a_feature_table_is_written_into_the_file(cli):
    Path("f.csv").write_text(",syllabic,voice\nA,+,+\nsh,-,-\nB,-,+\n")
    Path("v.tsv").write_text("stem\tform\nB A\tB A sh\nsh A\tsh A sh\n")
    assert cli("learn", "v.tsv", "-o", "v.rules", "--inventory", "f.csv", *QUICK).code == 0
    Path("f.csv").unlink()
    assert cli("apply", "v.rules", "shABA").out == "shABAsh\n"


def test_nothing_is_replaced_without_force_and_an_input_never(cli):
    Path("v.tsv").write_text("stem\tform\npa\tpat\n")
    Path("v.rules").write_text("% mine\n")
    assert "--force" in cli("learn", "v.tsv", "-o", "v.rules", *QUICK).err
    Path("outer.rules").write_text('include "v.rules"\n')
    assert "is an input" in cli("learn", "v.tsv", "-o", "v.rules", "--from", "outer.rules", "--force", *QUICK).err
    assert "is an input" in cli("learn", "v.tsv", "-o", "./v.tsv", "--force", *QUICK).err
    assert (Path("v.rules").read_text(), Path("v.tsv").read_text()) == ("% mine\n", "stem\tform\npa\tpat\n")
    assert cli("learn", "v.tsv", "-o", "v.rules", "--force", *QUICK).code == 0
    assert wugsmith.apply("v.rules", "pa") == "pat"


@pytest.mark.parametrize(
    "pairs, inventory",
    [
        ([("stɪŋ", "stʌŋ")], "ipa"),
        ([("k a t", "k a t s")], "ipa"),
        ([("kupima", "mpima")], "ipa"),
        ([("walk", "walked", "V;PST")], "letters"),
        ([("Haus", "Häuser")], "letters"),
        ([("canta", "cantó")], "letters"),
        ([("give up", "gave up")], "letters"),
        ([("стол", "стола")], "letters"),
        ("english-verbs", "english"),
    ],
)
def test_the_inventory_fits_the_words(pairs, inventory):
    notes = []
    assert read_corpus(pairs, tell=notes.append).declarations[0] == InventoryDeclaration(inventory)
    assert bool(notes) == (inventory == "letters")


def test_a_given_grammar_lends_its_inventory_and_segments():
    given = wugsmith.read("inventory letters\nsegment ch\n")
    assert read_corpus([("cha", "chat")], given=[given]).pairs[0].form == ("ch", "a", "t")
    with pytest.raises(WugsmithError, match="inventory is letters, not ipa"):
        read_corpus([("cha", "chat")], "ipa", given=[given])


def test_a_lone_cell_matters_only_to_a_grammar_with_cells():
    pairs = [("pa", "pat", "past")]
    assert read_corpus(pairs).pairs[0].cell is None
    assert read_corpus(pairs, given=[wugsmith.read("cells present past")]).pairs[0].cell == "past"


def test_missing_frequencies_are_told():
    notes, rows = [], {"stem": ["pa", "ta", "ka"], "form": ["pat", "tat", "kat"], "frequency": [0.5, None, 0]}
    assert [pair.frequency for pair in read_corpus(rows, tell=notes.append).pairs] == [0.5, 0.5, 0]
    assert notes == ["Took 0.5 for each missing frequency: 1, the first on line 2."]


def test_the_api_learns_from_a_frame_and_reports_progress():
    frame = pytest.importorskip("pandas").DataFrame({"stem": ["nan", "null"], "form": ["nani", "nulli"]})
    shares = []
    grammar = wugsmith.learn(frame, "dunbar-basic", epochs=20, progress=shares.append)
    assert list(wugsmith.apply(grammar, frame).to_pandas()["output"]) == ["nani", "nulli"]
    assert shares[-1] == 1
    with pytest.raises(WugsmithError, match="has no option epoch\nDid you mean epochs"):
        wugsmith.learn(frame, "dunbar-basic", epoch=20)


def test_mistakes(cli, file_regression):
    good = "stem\tform\npa\tpat\n"
    cases = [
        ("stem\tform\nstɪŋ\tstʌŋ\nsɪŋ\t/s'æŋ/\nɹɪŋ\tɹ'æŋ\n", []),
        ("stem\tform\nstɪŋ\tstʌŋ\nSɪp\tSɪpt\n", []),
        ("stem\tsg\tpl\nstɪŋ\tstɪŋ\tstɪŋ?\n", []),
        ("stem\tform\npa\t\n", []),
        ("stem\tform\n", []),
        ("stem\tform\tcell\npa\tpat\tpast\nta\ttat\t\n", []),
        ("stem\tform\tfrequency\npa\tpat\t-1\n", []),
        (good, ["--inventory", "leters"]),
        (good, ["--learner", "dunbar-lm"]),
        (good, ["--phonology", "p.rules"]),
        (good, ["-o", "out/v.rules"]),
    ]
    said = []
    for text, options in cases:
        Path("v.tsv").write_text(text, encoding="utf-8")
        run = cli("learn", "v.tsv", *QUICK, *options)
        assert not run.out
        said.append(f"exit {run.code}\n{run.err}")
    file_regression.check("\n".join(said), encoding="utf-8")


@pytest.mark.parametrize("learner", ["albright-hayes", "dunbar-ml"])
def test_a_cell_that_no_rule_could_name_is_refused(cli, tmp_path, learner):
    (tmp_path / "t.tsv").write_text("stem\tform\tcell\npa\tpan\tN;DAT\npa\tpas\tN;NOM|ACC\n")
    done = cli("learn", "t.tsv", "--learner", learner)
    assert done.code == 1
    assert "t.tsv:3:8: a rule could not name the cell N;NOM|ACC" in done.err


def test_any_learner_takes_a_seed_and_epochs(cli, tmp_path):
    (tmp_path / "t.tsv").write_text("stem\tform\npa\tpan\n")
    done = cli("learn", "t.tsv", "--epochs", "5", "--seed", "1")
    assert (done.code, done.out) == (0, cli("learn", "t.tsv").out)
    assert "--epochs makes no difference" in done.err
