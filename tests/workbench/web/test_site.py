"""A real static site in Chromium: that its Python answers as this one does, and what happens when it can't."""

import io
import json
import shutil
from base64 import b64decode
from itertools import product
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook

from wugsmith.dsl.locating import BUNDLED
from wugsmith.workbench.web.jobs import run_job
from wugsmith.workbench.web.requests import Desk
from wugsmith.workbench.web.shell import OFFERED_LEARNERS

expect = pytest.importorskip("playwright.sync_api").expect

START = 60_000  # milliseconds that Python may take to start on a busy machine
VERBS = Path(BUNDLED, "english-verbs.tsv").read_text(encoding="utf-8").splitlines(keepends=True)
FEW_VERBS = "".join(VERBS[:1] + VERBS[1::400])
PROBLEM = "sg\tpl\nklup\tklubi\ntrup\ttrupi\nlot\tlodi\nkot\tkoti\nnos\tnosi\nvos\tvozi\ndom\tdomi\n"
WATCH_WORKERS = """
    window.workers = [];
    window.Worker = class extends Worker { constructor(...given) { super(...given); workers.push(this) } };
"""
DROPPED = """bytes => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([new Uint8Array(bytes)], "words.xlsx"));
    return dropped;
}"""
ORDER = """order => new Promise(resolve => {
    window.python ??= new Worker("assets/worker.js", { type: "module" });
    python.onmessage = ({ data }) => /^{"(progress|note)"/.test(data.json) || resolve(data.json ?? data.failure);
    python.postMessage(order);
})"""


@pytest.fixture(scope="module")
def page(browser, site):
    """Whatever the tests do, nothing but the site's own files may be asked for."""
    with browser.new_context() as context:
        asked = []
        context.on("request", lambda request: asked.append(request.url))
        context.add_init_script(WATCH_WORKERS)
        page = context.new_page()
        page.goto(site)
        expect(page.locator("#state")).to_be_empty(timeout=START)
        yield page
        assert f"{site}python/libraries.pack" in asked
        assert [url for url in asked if not url.startswith((site, "data:", "blob:"))] == []


def answer(page, function, draft, **arguments):
    return json.loads(
        page.evaluate(ORDER, {"request": json.dumps({"function": function, "draft": draft, **arguments})})
    )


def same_answer(page, function, draft, **arguments):
    here = json.loads(Desk(BUNDLED).answer(json.dumps({"function": function, "draft": draft, **arguments})))
    assert answer(page, function, draft, **arguments) == here
    return here["answer"]


def bundled(name, words=""):
    return {"grammar": Path(BUNDLED, f"{name}.rules").read_text(encoding="utf-8"), "words": words}


def write(page, box, text):
    page.locator(f"#{box} .cm-content").focus()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def test_the_site_is_under_30_megabytes(site_folder):
    assert sum(file.stat().st_size for file in site_folder.rglob("*")) < 30_000_000


def test_the_teachers_files_open(page):
    page.click("#open")
    page.get_by_role("button", name="week 1/devoicing.rules").click()
    expect(page.locator("#view .output")).to_have_text(["bat", "bada"], timeout=START)


@pytest.mark.parametrize("name", ["lardil", "cairene-stress", "mende", "italian-conjugation"])
def test_every_view_and_check_is_the_same(page, name):
    for view in same_answer(page, "show", bundled(name), view="words")["titles"]:
        assert same_answer(page, "show", bundled(name), view=view)["html"]
    same_answer(page, "lint", bundled(name))


def test_a_large_batch_needs_no_threads(page):
    words = [f"{'ba' * 60}{''.join(vowels)}d\n" for vowels in product("aeiou", repeat=5)]
    draft = {"grammar": "d -> t / _ #\n", "words": "".join(words)}
    assert b64decode(answer(page, "download", draft, what="tsv")["answer"]).count(b"t\n") == 1 + len(words)


@pytest.mark.parametrize("what", ["csv", "latex", "word", "foma"])
def test_downloads_are_the_same(page, what):
    assert same_answer(page, "download", bundled("polish"), what=what)


def test_a_workbook_is_dropped_and_another_downloaded(page):
    workbook, content = Workbook(), io.BytesIO()
    workbook.active.append(["lud"])
    workbook.save(content)
    page.click("#open")
    page.click("#open-new")
    write(page, "grammar", "d -> t\n")
    page.dispatch_event("#words", "drop", {"dataTransfer": page.evaluate_handle(DROPPED, list(content.getvalue()))})
    expect(page.locator("#view .output")).to_have_text(["lut"], timeout=START)
    page.click("#download")
    with page.expect_download() as download:
        page.click("#downloading [value=xlsx]")
    assert any("lut" in row for row in load_workbook(io.BytesIO(download.value.path().read_bytes())).active.values)


@pytest.mark.parametrize("learner", [*OFFERED_LEARNERS, pytest.param("", id="solve")])
def test_learning_and_solving_are_the_same(page, learner):
    job, said = json.dumps({"words": FEW_VERBS if learner else PROBLEM, "learner": learner}), []
    run_job(BUNDLED, job, said.append)
    assert page.evaluate(ORDER, {"job": job}) == said[-1]
    grammar = json.loads(said[-1])["answer"]["grammar"]
    if learner:
        assert same_answer(page, "show", {"grammar": grammar, "words": "splɪŋ\n"}, view="wugs")["view"] == "wugs"


def test_typing_goes_on_during_a_job_and_cancelling_ends_its_worker(page):
    write(page, "words", "stem, form\npat, pati\nkon, koni\n")
    page.click("#learn")
    with page.expect_worker() as started:
        page.click("#learning .main")
    write(page, "grammar", "no rule\n")
    with started.value.expect_event("close"):
        page.click("#cancel")
    expect(page.locator("#state")).to_contain_text("Line 1", timeout=START)


def test_python_starts_again_after_it_has_died(page):
    write(page, "words", "pat\n")
    write(page, "grammar", "a -> e\n")
    expect(page.locator("#view .output")).to_have_text(["pet"], timeout=START)
    page.workers[0].evaluate("() => { self.onmessage = () => { throw new RangeError('out of memory') } }")
    page.evaluate("workers[0].addEventListener('error', () => { window.hasDied = true })")
    write(page, "grammar", "a -> i\n")
    page.wait_for_function("() => window.hasDied")
    write(page, "grammar", "a -> o\n")
    expect(page.locator("#view .output")).to_have_text(["pot"], timeout=START)


@pytest.mark.parametrize("missing", ["libraries.pack", "pyodide.asm.wasm"])
def test_a_site_that_lacks_a_file_says_so(browser, site_folder, hosting, tmp_path, missing):
    shutil.copytree(site_folder, tmp_path / "site", ignore=shutil.ignore_patterns(missing))
    with hosting(tmp_path / "site") as address, browser.new_page() as page:
        page.goto(address)
        expect(page.locator("#state")).to_contain_text(f"{missing} gave 404", timeout=START)
