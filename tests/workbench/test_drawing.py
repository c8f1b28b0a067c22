"""What the views say, with no browser."""

import re
from html import unescape

import wugsmith
from wugsmith.workbench import views
from wugsmith.workbench.views import Subject, rules, word_list

SPELT = """\
block @from-spelling
  c -> k
block sounds
  regular: -a
  zero: a -> ∅ / _ # @marked
  lenition: k -> ɡ / V _ V
block @to-spelling
  k -> c
lexicon
  lake /lac/
  fire /foc/ [+zero]
"""


def text(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def changed(before, after):
    lexicon = "\nlexicon\ncat /kat/\ndog /doɡ/\ntest cat => ket"
    return text(views.changes(*(Subject(wugsmith.read(own + lexicon)) for own in (before, after))))


def test_an_edit_names_its_rule():
    assert changed("", "raising: a -> e") == "The last edit changed 1 form ✓ 1 now right cat kat → ket ✓ raising"
    assert changed("raising: a -> e", "").endswith("1 now wrong cat ket → kat ✗ raising removed")
    assert changed("a -> e\no -> u", "a -> e\no -> i").endswith("dog duɡ → diɡ o -> i line 2")
    assert changed("a -> e", "raising: a -> e") == ""


def test_a_rule_finds_words_among_the_forms_that_had_no_room(monkeypatch):
    monkeypatch.setattr(word_list, "MOST_FORMS", 4)
    entries = "".join(f"{stem} /{stem}/\n" for stem in ["pa", "ta", "ka", "sa", "mu"])
    grammar = wugsmith.read(f"cells sg pl\nrare: u -> i @cell=pl\nnever: x -> h\nlexicon\n{entries}")
    assert re.search("rare .* mu never .* changes no word here$", text(views.drawn("rules", Subject(grammar))))
    monkeypatch.setattr(rules, "_FEWEST_TRIED", 1)
    monkeypatch.setattr(rules, "budget", lambda _: 1)
    assert text(views.drawn("rules", Subject(grammar))).count("not tried on every form") == 2


def test_a_vacuous_application_is_no_hit():
    grammar = wugsmith.read("devoicing: C -> [-voice] / _ #\nlexicon\na /pot/\nb /pod/\nc /bad/ [-devoicing]")
    assert "devoicing: 1 of 2" in views.drawn("plots", Subject(grammar))


def test_the_orderings_advice_can_be_followed(cli, monkeypatch):
    monkeypatch.setattr("wugsmith.experiments.analyses.orderings.FEWEST_DERIVATIONS", 2)
    monkeypatch.setattr("wugsmith.experiments.analyses.orderings.budget", lambda _: 0)
    [advice] = re.findall("<code>(.*?)</code>", views.drawn("ordering", Subject(wugsmith.load("yawelmani"))))
    assert cli(*advice.split(), "yawelmani").code == 0


def test_a_spelt_grammar_has_every_view():
    subject = Subject(wugsmith.read(SPELT), [["pic"]])
    drawn = {view.name: text(views.drawn(view.name, subject)) for view in views.offered(subject)}
    assert list(drawn) == ["words", "rules", "ordering", "features", "wugs", "plots", "errors"]
    assert "zero lenition bleeding fire fok *foɡ" in drawn["ordering"]
    assert "by regular ; lenition like lake" in drawn["wugs"]


def test_a_loan_and_a_compound_are_derived_as_apply_derives_them():
    lexicon = "lexicon\nloan /a+ka/ @stage=New\nchain /kusari/ [-voicing]"
    subject = Subject(wugsmith.read(f"voicing: k -> ɡ / + _\nstage New\n{lexicon}"), [{"stem": ["asa+kusari"]}])
    assert [row[-1] for row in views.words_table(subject).rows] == ["asakusari", "aka", "kusari"]
