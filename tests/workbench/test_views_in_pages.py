"""The views in Chromium. Each test runs on the report and on the workbench."""

import re
import shutil
import subprocess
from itertools import count, product
from pathlib import Path

import pytest

import wugsmith

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)  # milliseconds, for a busy machine

AWKWARD = Path(__file__).parent.parent / "awkward.rules"
LIBRARY = Path(wugsmith.load("mende").source).parent
NUMBERS = count()

VERBS = """\
lowering: {ɪ, i} -> {æ, ɛ} @marked
block suffix @first-match
  zero: -∅ @marked
  regular: -d
block phonology
  d -> t / [-voice] + _
  d -> t / [-voice] + _
  idle: ŋ -> [+nasal]
lexicon
  sing /sˈɪŋ/ [+lowering, +zero]
  ring /rˈɪŋ/ [+lowering, +zero]
  singe /sˈɪndʒ/
  kiss /kˈɪs/
"""
PASTS = "stem\tform\nspˈɪŋ\tspˈæŋ\nmˈɪs\tmˈɪst\nt7\tta\n"
RATINGS = "stem\tform\trating\nzˈɪŋ\tzˈæŋ\t5\nzˈɪŋ\tzˈɪŋd\t6\nbˈɪs\tbˈɪst\t7\nbˈɪs\tbˈæs\t2\n"
SYLLABLES = ["".join(letters) for letters in product("ptkbdmnslr", "a", "ptkbdmnslr")]


class Reader:
    """Someone who looks at a grammar's views: in its report, or in the workbench at `address`."""

    def __init__(self, page, folder, address):
        self.page, self.folder, self.address = page, folder, address

    def open(self, grammar, table=None):
        path = self.folder / f"g{next(NUMBERS)}.rules"
        path.write_text(grammar.read_text(encoding="utf-8") if isinstance(grammar, Path) else grammar, encoding="utf-8")
        tables = [path.with_suffix(".tsv")] if table else []
        if table:
            tables[0].write_text(table, encoding="utf-8")
        if self.address:
            self.page.click("#open")
            self.page.get_by_role("button", name=path.name, exact=True).click()
            expect(self.page.locator("#drafts [aria-current=true]")).to_contain_text(path.name)
            self.page.wait_for_selector("#view > .view")
        else:
            wugsmith.report(path, *tables, output=path.with_suffix(".html"))
            self.page.goto(path.with_suffix(".html").as_uri())

    def view(self, name):
        if self.address:
            self.page.locator(f"#tab-{name}").dispatch_event("click")
        view = self.page.locator(f".view[data-view={name}]")
        view.wait_for()
        return view

    def is_at(self, line):
        """The workbench shows a rule in its editor, and the report among the typeset rules."""
        if self.address:
            active = self.page.locator("#grammar .cm-line").nth(line - 1)
            expect(active).to_have_class(re.compile("cm-activeLine"))
        else:
            expect(self.page.locator(f"[data-rule='{line}'] button")).to_be_focused()

    def printed(self, *command):
        """What a program of Poppler's makes of the page, printed with backgrounds off."""
        if not shutil.which(command[0]):
            pytest.skip("needs Poppler")
        pdf = self.page.pdf(print_background=False)
        return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()


@pytest.fixture(scope="module", params=["report", "workbench"])
def watched(request, browser, workbench, tmp_path_factory):
    folder, trouble = tmp_path_factory.mktemp("views"), []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        if request.param == "report":
            page.on(
                "request", lambda one: one.url.startswith(("data:", "blob:", folder.as_uri())) or trouble.append(one)
            )
            yield Reader(page, folder, None), trouble
        else:
            with workbench(folder) as address:
                page.goto(address)
                yield Reader(page, folder, address), trouble


@pytest.fixture
def reader(watched):
    """A page may raise no error, and a report may ask for nothing but itself."""
    reader, trouble = watched
    reader.page.set_viewport_size({"width": 1280, "height": 800})
    yield reader
    assert trouble == []


def rows(within):
    within.locator("tr").first.wait_for()
    return within.locator("tr").evaluate_all("rows => rows.map(row => [...row.cells].map(one => one.textContent))")


def test_printing_keeps_every_row_and_column(reader):
    suffixes = ["".join(letters) * 3 for letters in product("fvzh", "iou")]
    rules = "".join(f"-{suffix} @cell=c{suffix}\n" for suffix in suffixes)
    reader.open(f"cells c{' c'.join(suffixes)}\n{rules}", "\n".join(["stem", *SYLLABLES[:60]]))
    expect(reader.view("words").locator(".word")).to_have_count(50)
    printed = reader.printed("pdftotext", "-", "-").split()
    assert {stem + suffix for stem in SYLLABLES[:60] for suffix in suffixes} <= set(printed)
    expect(reader.view("words").locator(".word")).to_have_count(50)


def test_printing_keeps_braces_and_colour_keys(reader):
    reader.open(VERBS)
    for name, part in [("rules", ".brace path"), ("ordering", ".key rect"), ("plots", ".key circle")]:
        parts = reader.view(name).locator(part)
        parts.evaluate_all("parts => parts.forEach(one => one.style.stroke = 'magenta')")
        drawing = reader.printed("pdftocairo", "-svg", "-", "-")
        assert len(re.findall(r"rgb\(100%, ?0%, ?100%\)", drawing)) == parts.count() > 0
        parts.evaluate_all("parts => parts.forEach(one => one.style.stroke = '')")


def test_ratings_have_a_line_and_names_without_a_mouse(reader):
    reader.open(VERBS, RATINGS)
    plot = reader.view("plots").locator(".plot").first
    expect(plot.locator(".fit")).to_have_count(1)
    expect(plot.locator("text.name").first).to_contain_text("→")
    named = set()
    for _ in range(4):
        plot.locator("svg").first.press("ArrowRight")
        named.add(plot.locator(".readout").inner_text())
    assert named == {"zˈɪŋ → zˈæŋ", "zˈɪŋ → zˈɪŋd", "bˈɪs → bˈɪst", "bˈɪs → bˈæs"}


def test_a_rules_examples_are_the_words_that_it_changes(reader):
    entries = "".join(f"b{vowel} /b{vowel}d/\n" for vowel in "aeiouɛɔ")
    reader.open(f"devoicing: C -> [-voice] / _ #\nidle: p -> p\nnever: x -> h\nlexicon\npot /pot/\n{entries}")
    examples = reader.view("rules").locator(".examples")
    expect(examples).to_have_text(["ba, be, bi, bo, bu, all 7", "applies only vacuously", "changes no word here"])
    examples.locator(".all").press("Enter")
    words = reader.page.locator(".view[data-view=words]")
    expect(words.locator(".count")).to_have_text("7 of 8")
    expect(words.locator(".filter")).to_be_focused()
    reader.page.keyboard.press("Enter")
    expect(words.locator(".output").first).to_be_focused()
    reader.page.keyboard.press("Enter")
    assert rows(words.locator(".derivation"))[1] == ["devoicing", "— (vacuous)"]


def test_an_error_opens_its_derivation_whose_like_rules_lead_to_their_own_lines(reader):
    reader.open(VERBS, PASTS)
    expect(reader.view("words").locator(".tally")).to_have_text(re.compile("1 of 3 right.*1 wrong, 1 not derived"))
    errors = reader.view("errors")
    errors.get_by_role("button", name="spˈɪŋ").press("Enter")
    derivation = errors.locator(".derivation")
    assert rows(derivation)[-1] == ["surface", "[spˈɪŋd]"]
    twins = derivation.get_by_role("button", name="d -> t")
    expect(twins).to_have_text([re.compile("line 6$"), re.compile("line 7$")])
    twins.last.press("Enter")
    reader.is_at(7)
    expect(derivation.locator(".pointed")).to_contain_text("line 7")


def test_search(reader):
    reader.open(VERBS)
    words = reader.view("words")
    for query, found in {
        "/sˈɪŋ/": ["sing"],
        "[SÆŊ]": ["sing"],
        "sing": ["sing", "singe"],
        "lowering ring": ["sing", "ring"],
        "zero rˈæŋ": ["ring"],
        "kiss zero": [],
    }.items():
        words.locator("input").fill(query)
        expect(words.locator(".name")).to_have_text(found)
    words.locator("input").fill("")


def test_the_keyboard_moves_among_the_forms_and_on_to_further_rows(reader):
    reader.open("cells sg pl\n-i @cell=pl", "\n".join(["stem", *SYLLABLES]))
    words, press = reader.view("words"), reader.page.keyboard.press
    words.locator("input").focus()
    for key, text in [("Tab", "pap"), ("ArrowRight", "papi"), ("ArrowDown", "pati"), ("Tab", "Show more")]:
        press(key)
        expect(words.locator(":focus")).to_have_text(text)
    press("Enter")
    expect(words.locator(":focus")).to_have_text(SYLLABLES[50])


def test_a_long_grammars_ordering_is_no_tangle(reader):
    reader.open(LIBRARY / "latin-to-spanish.rules")
    ordering = reader.view("ordering")
    ends = ordering.locator(".arrow").evaluate_all("all => all.map(one => one.dataset.ends.split(' ').map(Number))")
    assert 12 <= len(ends) < int(ordering.locator(".count").inner_text().split()[0])
    assert sum(a < c < b < d for (a, b), (c, d) in product(ends, ends)) <= 2
    rule = ordering.locator("[data-end]").first
    rule.locator("button").focus()
    own = [pair for pair in ends if int(rule.get_attribute("data-end")) in pair]
    expect(ordering.locator(".arrow:not(.dim)")).to_have_count(len(own))

    words = reader.view("words")
    assert rows(words)[1] == ["life", "/vītam/", "ˈwītam", "ˈvida", "ˈvida", "ˈvida", "vida✓"]
    words.locator(".output").first.click()
    assert ["stage Latin", "[ˈwītam]"] in rows(words.locator(".derivation"))


def test_features_and_wugs(reader):
    reader.open(VERBS, PASTS)
    features = reader.view("features")
    for segment in "pd":
        features.locator(f"[data-segment={segment}]").press("Enter")
    expect(features.locator("[data-case=no-class]")).to_have_text(
        re.compile(r"{p, d} is not a natural class here: \[.*\] also has t\.")
    )
    features.locator("[data-segment=t]").press("Enter")
    expect(features.locator("[data-case=class]")).to_have_text(
        re.compile("{p, t, d} is a natural class here: .*-continuant")
    )
    features.get_by_role("button", name="Clear").press("Enter")
    expect(features.locator("[data-segment]:focus")).to_have_count(1)

    wugs = reader.view("wugs")
    expect(wugs.locator("tr:has(bdi:text-is('spˈæŋ'))")).to_contain_text(
        re.compile("by lowering; zero.*like (sing, ring|ring, sing)")
    )
    wugs.locator("tr:has(bdi:text-is('mˈɪst'))").get_by_role("button", name="line 6").click()
    reader.is_at(6)


def test_floating_tones_have_a_bundled_font(reader):
    reader.open(LIBRARY / "mende.rules")
    expect(reader.view("words").locator(".stem").first).to_have_text("/mbuⒽⓁ/")
    reader.page.evaluate("document.fonts.ready")
    tools = reader.page.context.new_cdp_session(reader.page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    stem = tools.send("DOM.querySelector", {"nodeId": root, "selector": "tbody .stem"})
    fonts = tools.send("CSS.getPlatformFontsForNode", stem)["fonts"]
    assert {font["familyName"]: font["glyphCount"] for font in fonts} == {"Charis SIL": 5, "Noto Sans Symbols": 2}


def test_no_view_is_wider_than_a_phone(reader):
    reader.open(LIBRARY / "turkish-nouns.rules", "stem\nkol\n")
    reader.page.set_viewport_size({"width": 360, "height": 700})
    for name in ["words", "rules", "ordering", "features", "wugs", "glosses", "plots", "errors"]:
        assert reader.view(name).evaluate("view => view.scrollWidth <= view.clientWidth"), name
    expect(reader.view("glosses").locator("li").first).to_have_text("kol-lar kol-PL")


def test_text_stays_text(reader):
    reader.open(AWKWARD)
    expect(reader.view("words").locator(".name")).to_have_text(
        [entry.lemma for entry in wugsmith.load(AWKWARD).entries]
    )
    for name in ["words", "rules", "errors"]:
        assert reader.view(name).locator("b, i, script:not([type])").count() == 0
