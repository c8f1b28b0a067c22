"""The page in Chromium. What both ways of running it share is tested in both."""

import re
import subprocess
from pathlib import Path

import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)  # milliseconds; Python is slow to start in a browser on a busy machine

TUTORIAL = (Path(__file__).parents[3] / "docs" / "tutorial.md").read_text(encoding="utf-8")
FIRST, ORDERED, IRREGULAR = re.findall(r"```rules title=plural.rules\n(.*?)```", TUTORIAL, re.DOTALL)
PAIRS = "stem, form\npat, pati\nkon, koni\nsil, sili\nmuk, muki\n"
MARKUP = "<img src=x onerror=alert(1)>"


class Bench:
    """A user at the page."""

    def __init__(self, context, address):
        self.page, self.trouble = context.new_page(), []
        self.page.set_default_timeout(60_000)
        self.page.on("pageerror", lambda error: self.trouble.append(error))
        self.page.on("dialog", lambda dialog: self.trouble.append(dialog))
        self.page.goto(address)

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def write(self, box, text):
        self[f"#{box} .cm-content"].focus()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(text)

    def new(self, grammar="", words=""):
        self.press("Open")
        self.press("New grammar")
        self.write("words", words)
        self.write("grammar", grammar)

    def holds(self, text, box="grammar"):
        expect(self[f"#{box} .cm-line"]).to_have_text(text.split("\n"))

    def shows(self, *forms):
        expect(self["#view .output"]).to_have_text(list(forms))

    def drop(self, name, text):
        script = "([name, text]) => { const d = new DataTransfer(); d.items.add(new File([text], name)); return d }"
        self["#words"].dispatch_event("drop", {"dataTransfer": self.page.evaluate_handle(script, [name, text])})

    def download(self, what):
        self.press("Download")
        with self.page.expect_download() as download:
            self.press(what)
        return download.value.path().read_text(encoding="utf-8")

    def link(self):
        self.press("Share")
        expect(self["#sharing"]).to_be_visible()
        link = self["#link"].input_value()
        self.press("Cancel")
        return link


@pytest.fixture(scope="module")
def served(tmp_path_factory, workbench):
    folder = tmp_path_factory.mktemp("work")
    with workbench(folder) as address:
        yield folder, address


@pytest.fixture(scope="module", params=["local", "static"])
def either(request, browser):
    address = request.getfixturevalue("served")[1] if request.param == "local" else request.getfixturevalue("site")
    with browser.new_context() as context:
        yield Bench(context, address)


@pytest.fixture
def bench(either):
    """One page for many tests, since the static site takes seconds to start."""
    yield either
    assert either.trouble == []


@pytest.fixture
def context(browser):
    with browser.new_context() as context:
        yield context


@pytest.fixture
def local(context, served):
    bench = Bench(context, served[1])
    yield bench
    assert bench.trouble == []


@pytest.fixture
def file(local, served, request):
    """A grammar in the folder, open in the page."""
    path = served[0] / f"{request.node.originalname}.rules"
    path.write_text("a -> e")
    local.press("Open")
    local.press(path.name)
    local.holds("a -> e")
    return path


def test_the_tutorial(bench):
    bench.new(FIRST, "dɔɡ\nkæt\nbʌs")
    bench.shows("dɔɡz", "kætz", "bʌsz")
    bench.write("grammar", ORDERED)
    expect(bench["#view .missed"]).to_contain_text("bʌsəz")
    bench["#view .output:has-text('bʌsəs')"].click()
    expect(bench["#view .derivation"]).to_contain_text("bʌs+s")
    bench["#view .derivation [data-line]:has-text('epenthesis')"].click()
    expect(bench["#grammar .cm-activeLine"]).to_contain_text("epenthesis")
    expect(bench["#view .derivation .pointed"]).to_contain_text("epenthesis")
    bench.page.wait_for_timeout(1600)  # the end of an edit
    bench.page.keyboard.press("Alt+ArrowUp")
    expect(bench["#changes"]).to_contain_text(re.compile("1 now right.*bʌsəs.*bʌsəz"))
    bench.write("grammar", IRREGULAR)
    expect(bench["#view"]).to_contain_text("3 of 3 right")
    bench.write("words", "mus")
    bench.page.get_by_role("tab", name="Wugs").click()
    expect(bench["#view"]).to_contain_text(re.compile("mis.*goose"))
    bench.page.keyboard.press("Home")
    expect(bench["#view"]).to_have_attribute("data-view", "words")


def test_results_stay_while_there_is_a_mistake(bench):
    bench.new("a -> e", "ta")
    bench.shows("te")
    bench.page.keyboard.type(" / [+nonsense] _")
    expect(bench["#state"]).to_contain_text(re.compile("Line 1: .*nonsense.*stale", re.DOTALL))
    expect(bench["#grammar .cm-lintRange-error"]).to_be_visible()
    bench.write("grammar", "a -> i")
    bench.shows("ti")
    bench.write("grammar", "a -> [")
    bench.write("words", "ka")
    bench.shows("ki")
    expect(bench["#results"]).to_have_class(re.compile("stale"))
    bench.write("grammar", "a -> o")
    bench.shows("ko")
    expect(bench["#state"]).to_be_empty()
    expect(bench["#grammar .cm-lintRange-error"]).to_have_count(0)


def test_lint_follows_a_pause(bench):
    bench.new("ə -> e\nə -> i", "tə")
    expect(bench["#problems"]).to_have_text("1 warning")
    bench.write("grammar", "ə -> e")
    expect(bench["#problems"]).to_be_hidden()


def test_colours_hover_completion_and_the_palette(bench):
    bench.new("raising: a -> ")
    expect(bench["#grammar .token-rule"]).to_have_text("raising")
    for typed, first in (("\\schwa", "ə"), (" / _ [+nas", "nasal")):
        bench.page.keyboard.type(typed)
        expect(bench[".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) li"].first).to_contain_text(first)
        bench.page.wait_for_timeout(300)  # for the list of the whole word
        bench.page.keyboard.press("Enter")
    bench.page.keyboard.type("]")
    bench.holds("raising: a -> ə / _ [+nasal]")
    bench["#grammar .token-feature"].hover()
    expect(bench[".explanation"]).to_contain_text("ŋ")
    bench.write("words", "ta")
    bench.press("IPA")
    bench.press("velar nasal, eng, engma")
    bench.page.keyboard.type("k")
    bench.press("IPA")
    bench.shows("təŋk")


def test_rename_and_tidy(bench):
    bench.new("up:a->e @marked\nlexicon\nta /ta/ [+up]")
    bench.page.keyboard.press("Control+Home")
    bench.page.keyboard.press("F2")
    bench["#answer"].fill("raising")
    bench.page.keyboard.press("Enter")
    bench.holds("raising:a->e @marked\nlexicon\nta /ta/ [+raising]")
    bench.press("Tidy")
    expect(bench["#grammar .cm-line"].first).to_contain_text("raising: a -> e")


def test_a_dropped_table_is_learned_beside_unsaved_work(bench):
    bench.new("% mine")
    mine = bench["#drafts [aria-current=true]"].text_content()
    bench.drop("pairs.csv", PAIRS)
    bench.holds(PAIRS, "words")
    bench.press("Learn")
    bench["#learning .main"].click()
    expect(bench["#view"]).to_contain_text("4 of 4 right")
    expect(bench["#drafts [aria-current=true]"]).to_have_text("learned.rules •")
    bench.press(mine)
    bench.holds("% mine")


def test_downloads(bench):
    bench.new("a -> ə % mine", "ka")
    bench.shows("kə")
    assert bench.download("Grammar") == "a -> ə % mine"
    assert "kə" in bench.download("TSV")
    assert "\\begin{document}" in bench.download("LaTeX")
    assert "kə" in bench.download("Report")


def test_printing_shows_every_word(bench, tmp_path):
    words = [f"{first}a{last}" for first in "ptkbdmnslr" for last in "ptkbdmnslr"]
    bench.new("a -> e", "\n".join(words))
    expect(bench["#view .output"].first).to_have_text("pep")
    bench.page.pdf(path=tmp_path / "page.pdf", print_background=False)
    printed = subprocess.run(["pdftotext", tmp_path / "page.pdf", "-"], capture_output=True, text=True).stdout
    assert {word.replace("a", "e") for word in words} <= set(printed.split())


def test_a_shared_link_opens_as_text_and_replaces_nothing(bench):
    grammar = f'% {MARKUP}\nstage "{MARKUP}"\na -> e\nlexicon\n"</script>{MARKUP}" /ta/'
    bench.new(grammar, MARKUP)
    link = bench.link()
    bench.write("grammar", "% since changed")
    tabs = bench["#drafts div"].count()
    bench.page.goto(bench.page.url + link[link.index("#") :])
    bench.holds(grammar)
    expect(bench["#view"]).to_contain_text(f"</script>{MARKUP}")
    assert (bench["#drafts div"].count(), bench["img[src=x]"].count()) == (tabs + 1, 0)
    bench.page.goto(bench.page.url + link[link.index("#") : -9])
    expect(bench["#notice"]).to_contain_text("cut short")


def test_work_survives_a_reload(bench):
    bench.new("a -> u", "ta")
    bench.shows("tu")
    bench.page.keyboard.insert_text(" / [")
    bench.page.reload()
    bench.holds("a -> u / [")
    bench.shows("tu")


def test_the_first_screen_is_a_working_example(local):
    expect(local["#view"]).to_contain_text("5 of 5 right")
    expect(local["#problems"]).to_be_hidden()


def test_a_local_link_has_no_token(local, served):
    assert served[1].split("/")[-2] not in local.link()


def test_work_survives_the_server_and_the_window(context, workbench, tmp_path):
    with workbench(tmp_path) as address:
        bench = Bench(context, address)
        bench.new("a -> e", "ta")
        bench.shows("te")
    bench.write("grammar", "a -> o")
    expect(bench["#state"]).to_contain_text("The workbench has stopped")
    bench.page.close()
    with workbench(tmp_path) as address:
        Bench(context, address).shows("to")


def test_two_windows_keep_in_step(local, context, served):
    local.new("a -> e")
    other = Bench(context, served[1])
    other.holds("a -> e")
    other.write("grammar", "a -> i")
    local.holds("a -> i")


def test_a_watching_window_takes_back_no_key(local, context, served):
    local.new("% ")
    other, text = Bench(context, served[1]), "the quick brown fox jumps over the lazy dog " * 2
    other.holds("% ")
    local.page.keyboard.type(text, delay=8)
    other.holds("% " + text)
    local.page.reload()
    local.holds("% " + text)


def test_half_an_arrow_is_not_the_last_good_grammar(local):
    local.new("a -> e\n", "ta")
    local.shows("te")
    local.page.keyboard.insert_text("t -")
    local.shows("tte")
    local.page.keyboard.type(">")
    local.shows("te")


def test_an_included_file_is_followed(local, file):
    included = file.with_name("included.rules")
    included.write_text("a -> o")
    local.write("words", "ta")
    local.write("grammar", 'include "included.rules"')
    local.shows("to")
    included.write_text("a -> u")
    local.shows("tu")


def test_saving_a_new_grammar_never_replaces_a_file(local, served):
    (served[0] / "taken.rules").write_text("% theirs")
    local.new("% mine")
    for name in ("taken", "free"):
        local.press("Save")
        local["#answer"].fill(name)
        local.page.keyboard.press("Enter")
        expect(local["#notice:has-text('exists'), [aria-current=true]:text-is('free.rules')"]).to_be_visible()
    expect(local["#drafts [aria-current=true]"]).to_have_text("free.rules")
    assert [(served[0] / name).read_text() for name in ("taken.rules", "free.rules")] == ["% theirs", "% mine"]


def test_an_unedited_tab_follows_its_file(local, file):
    file.write_text("a -> i")
    local.holds("a -> i")


@pytest.mark.parametrize(("choice", "kept", "aside"), [("Keep mine", "o", "i"), ("Take the file’s", "i", "o")])
def test_a_file_changed_on_both_sides_loses_neither(local, file, choice, kept, aside):
    local.write("grammar", "a -> o")
    file.write_text("a -> i")
    local.page.keyboard.press("Control+s")
    expect(local["#notice"]).to_contain_text("Not saved")
    assert file.read_text() == "a -> i"
    local.press(choice)
    expect(local["#conflict"]).to_be_hidden()
    local.press("Save")
    expect(local["#drafts [aria-current=true]"]).to_have_text(file.name)
    assert file.read_text() == f"a -> {kept}"
    local["#drafts div:last-child button"].first.click()
    local.holds(f"a -> {aside}")


def test_closing_an_edited_tab_asks_first(local, file):
    local.write("grammar", "a -> o")
    local.press(f"Close {file.name}")
    local.press("Cancel")
    local.holds("a -> o")


def test_learning_can_be_cancelled(local):
    local.press("Open")
    local.press("english-verbs")
    expect(local["#words"]).to_contain_text("frequency")
    local.press("Learn")
    local["#learning [name=learner]"].select_option("dunbar-dl")
    local["#learning .main"].click()
    expect(local["#progress"]).to_have_attribute("value", re.compile("0"))
    local["#cancel"].click()
    expect(local["#job"]).to_be_hidden()
    expect(local["#drafts [aria-current=true]"]).to_have_text("english-verbs.rules")


def test_solving_a_pasted_problem(local):
    rows = [
        "gloss,sg,pl",
        "a,lap,laba",
        "b,kot,koda",
        "c,mit,mita",
        "d,sok,soɡa",
        "e,nup,nupa",
        "f,ret,reda",
        "g,rim,rima",
    ]
    local.new("", "\n".join(rows))
    local.press("Solve")
    local["#solving .main"].click()
    expect(local["#view"]).to_contain_text("14 of 14 right")
    expect(local["#grammar"]).to_contain_text("@cell=pl")


def test_a_phone_never_scrolls_sideways(local):
    local.page.set_viewport_size({"width": 360, "height": 700})
    local.press("Open")
    local.press("yawelmani")
    expect(local["#drafts [aria-current=true]"]).to_have_text("yawelmani.rules")
    expect(local["#view"]).to_contain_text("aorist")
    for tab in local.page.get_by_role("tab").all():
        tab.click()
        expect(local["#view"]).to_have_attribute("data-view", tab.get_attribute("value"))
        assert local.page.evaluate("document.documentElement.scrollWidth") == 360
