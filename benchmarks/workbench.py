"""The workbench in Chromium: from a keystroke to new results, and how soon the static site starts.

    python benchmarks/workbench.py [FOLDER] [--only local|static]

The folder is that of `diasim.py`. Each keystroke lengthens the output of a new first rule, so its text has not been
seen, and it changes every word that starts with s. Each start is a first visit, with nothing cached by the browser.
"""

import argparse
import re
import shutil
import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import Browser, Page, sync_playwright
from timing import WUGSMITH, header, row

import wugsmith
from wugsmith.dsl.locating import locate
from wugsmith.workbench.web.site import MEGABYTE, export_site
from wugsmith.workbench.web.site.downloads import pyodide_archive, wheels

KEYSTROKES, STARTS, FRENCH_WORDS = 15, 5, 50
CHANGE, CONTEXT = "typed: s -> sm", " / # _"
SETTLING = 3000  # milliseconds before the first key, for the checks that follow a pause
BETWEEN_KEYS = 100  # milliseconds from results to the next key
PATIENCE = 120_000  # milliseconds

# Times are the page's own, from the start of its loading.
WATCH = """
    window.when = (holds) => new Promise((resolve) => {
        const observer = new MutationObserver((changes) => {
            if (!holds(changes)) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))); // once it is painted
        });
        observer.observe(document, { childList: true, subtree: true });
    });
    window.shown = when(() => document.querySelector("#view .output"));
    window.live = when((changes) => changes.some(({ target }) => target.id === "state" && !target.textContent));
    window.tasks = [];
    new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
    addEventListener("keydown", ({ timeStamp }) => {
        const redrawn = when((changes) => changes.some(({ target }) => target.id === "view"));
        window.delay = redrawn.then((time) => time - timeStamp);
    }, true);
"""
SHORTEST_LONG_TASK = 50  # milliseconds: a browser reports no shorter one

# Pyodide as it is published, and numpy from its wheel.
BARE_PAGE = """<script>
    const worker = new Worker("worker.js", { type: "module" });
    window.live = new Promise((resolve) => { worker.onmessage = () => resolve(performance.now()) });
</script>"""
BARE_WORKER = """
    import { loadPyodide } from "./package/pyodide.mjs";
    const wheel = fetch("numpy.whl").then((response) => response.arrayBuffer());
    const python = await loadPyodide();
    python.unpackArchive(await wheel, "wheel");
    python.runPython("import numpy");
    postMessage("live");
"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def hosting(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(folder))) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@contextmanager
def serving(grammar: Path) -> Iterator[str]:
    command = [WUGSMITH, "workbench", "--no-browser", str(grammar)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


@contextmanager
def visiting(browser: Browser, address: str) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        context.set_default_timeout(PATIENCE)
        context.add_init_script(WATCH)
        page = context.new_page()
        page.goto(address)
        yield page


def with_new_rule(grammar: str | Path, folder: Path) -> Path:
    """A copy, with the rule to be typed in before its first block or rule."""
    lines = Path(grammar).read_text(encoding="utf-8").splitlines()
    first = next(number for number, line in enumerate(lines) if re.match(r"block |[^%]*->", line))
    lines.insert(first, CHANGE + CONTEXT)
    copy = folder / Path(grammar).name
    copy.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return copy


def french(data: Path, folder: Path) -> Path:
    """Its words are spread evenly over the table."""
    titles, *words = (data / "words.tsv").read_text(encoding="utf-8").splitlines(keepends=True)
    chosen = words[:: len(words) // FRENCH_WORDS][:FRENCH_WORDS]
    (folder / "french.tsv").write_text("".join([titles, *chosen]), encoding="utf-8")
    shutil.copy(data / "features.tsv", folder)
    return with_new_rule(data / "french.rules", folder)


def time_typing(page: Page, where: str, grammar: Path) -> None:
    page.locator("#grammar .cm-line", has_text=CHANGE).click()
    for key in ["End", *["ArrowLeft"] * len(CONTEXT)]:
        page.keyboard.press(key)
    page.wait_for_timeout(SETTLING)
    page.evaluate("tasks.length = 0")
    delays = []
    for _ in range(KEYSTROKES):
        page.keyboard.press("m")
        delays.append(page.evaluate("delay"))
        page.wait_for_timeout(BETWEEN_KEYS)
    assert page.locator("#grammar .cm-activeLine").text_content() == CHANGE + "m" * KEYSTROKES + CONTEXT
    assert not any(page.locator("#state, #view .failure").all_text_contents()), "the results are not the text's"
    longest = page.evaluate("Math.max(0, ...tasks.map((task) => task.duration))")
    rules = len(wugsmith.load(grammar).rules) - 1
    task = round(longest) or f"under {SHORTEST_LONG_TASK}"
    row(where, grammar.stem, rules, round(median(delays)), round(max(delays)), task)


def write_bare_site(folder: Path) -> None:
    with tarfile.open(pyodide_archive(print)) as archive:
        archive.extractall(folder, filter="data")
    shutil.copy(next(wheel for wheel in wheels(print) if wheel.name.startswith("numpy-")), folder / "numpy.whl")
    (folder / "index.html").write_text(BARE_PAGE, encoding="utf-8")
    (folder / "worker.js").write_text(BARE_WORKER, encoding="utf-8")


def time_starting(browser: Browser, host: Path, address: str) -> None:
    """The two take turns, so that they share any other load on the machine."""
    write_bare_site(host / "bare")
    shown, live, bare = [], [], []
    for _ in range(STARTS):
        with visiting(browser, f"{address}site/") as page:
            shown.append(page.evaluate("shown"))
            live.append(page.evaluate("live"))
        with visiting(browser, f"{address}bare/") as page:
            bare.append(page.evaluate("live"))
    megabytes = sum(file.stat().st_size for file in (host / "site").rglob("*") if file.is_file()) / MEGABYTE
    header("Site (MB)", "Example shown (ms)", "Live (ms)", "Pyodide and numpy alone (ms)", "Live / alone")
    row(megabytes, *(round(median(times)) for times in (shown, live, bare)), median(live) / median(bare))


def time_site(browser: Browser, grammar: Path) -> None:
    with TemporaryDirectory() as host, hosting(Path(host)) as address:
        export_site(f"{host}/site", str(grammar.parent), None, lambda note: None)
        with visiting(browser, f"{address}site/") as page:
            page.click("#open")
            page.get_by_role("button", name=grammar.name).click()
            time_typing(page, "static", grammar)
        print()
        time_starting(browser, Path(host), address)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("french", nargs="?", type=Path, metavar="FOLDER")
    parser.add_argument("--only", choices=["local", "static"])
    options = parser.parse_args()
    with TemporaryDirectory() as folder, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        header(
            "Where", "Grammar", "Rules", "Keystroke to results (ms)", "Slowest (ms)", "Longest task in the page (ms)"
        )
        (problems := Path(folder, "problems")).mkdir()
        yawelmani = with_new_rule(locate("yawelmani"), problems)
        if options.only != "static":
            grammars = [yawelmani, with_new_rule(locate("english-past"), Path(folder))]
            if options.french:
                grammars.append(french(options.french, Path(folder)))
            for grammar in grammars:
                with serving(grammar) as address, visiting(browser, address) as page:
                    time_typing(page, "local", grammar)
        if options.only != "local":
            time_site(browser, yawelmani)


if __name__ == "__main__":
    main()
