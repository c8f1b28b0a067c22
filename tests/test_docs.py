"""The manual's examples, run page by page in an empty folder.

A fence with `title=NAME` writes that file. A `console` fence holds commands after `$`, each followed by its output, in
which `...` skips any lines. A `pycon` fence is a doctest. Any other fence is not run.
WUGSMITH_BIN names the folder of another installation's `wugsmith` to run the commands with.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)(?: title=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def tidy(text):
    return "".join(line.rstrip() + "\n" for line in text.strip("\n").splitlines())


def run_console(text):
    path = os.pathsep.join([os.environ.get("WUGSMITH_BIN") or str(Path(sys.executable).parent), os.environ["PATH"]])
    for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        done = subprocess.run(
            command, shell=True, capture_output=True, encoding="utf-8", env=os.environ | {"PATH": path}
        )
        shape = "".join(r"(.*\n)*" if line == "..." else re.escape(line) + "\n" for line in tidy(expected).splitlines())
        printed = tidy(done.stdout + done.stderr)
        assert re.fullmatch(shape, printed), f"$ {command}\n{printed}"
        assert "Traceback" not in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, title, text in FENCE.findall(page.read_text(encoding="utf-8")):
        if title:
            (tmp_path / title).parent.mkdir(exist_ok=True)
            (tmp_path / title).write_text(text, encoding="utf-8")
        elif language == "console":
            run_console(text)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
            assert not runner.run(example, clear_globs=False).failed
            names = example.globs


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
    links = re.findall(r"\]\((?!http)([^)]+)", prose)
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_the_architecture_page_names_real_paths():
    """A bare file name is in the folder of the path before it."""
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    folder, paths = ROOT, []
    for name in re.findall(r"`([\w.]+/[\w./]*|\w+\.(?:py|lark|json|toml))`", page):
        path = ROOT / name if "/" in name else folder / name
        folder = path if name.endswith("/") else path.parent
        paths.append(path)
    assert paths
    assert [path for path in paths if not path.exists()] == []
