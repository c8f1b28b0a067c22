"""Messages and the manual name only commands and options that exist, and a hint only one that would help."""

import ast
import re
from pathlib import Path

import pytest
import typer

import wugsmith
from wugsmith.cli.main import COMMANDS, application

ROOT = Path(__file__).parents[2]
SOURCES = ("cli", "dsl", "engine", "experiments", "learner", "tables", "workbench", "wugsmith")
PIP_AND_NPM = ROOT / "workbench" / "web" / "site" / "downloads.py"  # its options are theirs
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
# `wugsmith check G --order` as code or as an example's line, or just `check --order`, up to the command's end
CALL = re.compile(rf"(?:(?:`|\$ |^ +|bin/)wugsmith ([a-z][a-z-]*)|`({'|'.join(COMMANDS)}) )([^`|&;\n]*)", re.MULTILINE)
# a style's variable, or another program's command line
FOREIGN = re.compile(r'var\(--.*?\)|style="--|\b(?:python|pytest|pip|npm|code) [^`\n]*|--update-golden')


def options_of(name):
    command = typer.main.get_command(application(name)).commands[name]
    return {"--help", *(option for each in command.params for option in (*each.opts, *each.secondary_opts))}


def literals(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.JoinedStr):
            yield ast.unparse(node)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def texts():
    for folder in SOURCES:
        for path in (ROOT / folder).rglob("*"):
            if path.suffix == ".py" and path != PIP_AND_NPM:
                yield from ((path, text) for text in literals(path))
            elif path.suffix == ".html" and "node_modules" not in path.parts:
                yield path, path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("grammars/*.rules")):
        yield path, path.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def options():
    return {name: options_of(name) for name in COMMANDS}


def unreal(text, options):
    """The commands and options that a text names, and that don't exist."""
    text = FOREIGN.sub("", text)
    known = {"--version", "--no-"}.union(*options.values())  # the last starts a flag that is put together
    found = [option for option in OPTION.findall(text) if option not in known]
    for spelt_out, short, rest in CALL.findall(text):
        name = spelt_out or short
        if name not in options:
            found.append(f"wugsmith {name}")
        else:
            found += (f"{name} {option}" for option in OPTION.findall(rest) if option not in options[name])
    return found


def test_the_search_finds_slips(options):
    text = "Give --cel, or `check G --trace`, or `wugsmith lint G`; but `wugsmith apply G --trace` is right."
    assert unreal(text, options) == ["--cel", "check --trace", "wugsmith lint"]


def test_every_command_and_option_that_is_named_exists(options):
    found = [f"{path.relative_to(ROOT)}: {name}" for path, text in texts() for name in unreal(text, options)]
    assert not found, "\n".join(found)


FILES = {
    "latin1.rules": b"a -> \xe9\n",
    "including.rules": b'include "latin1.rules"\n',
    "latin1.txt": b"a\xe9\n",
    "g.rules": b"a -> e\n",
    "stemless.tsv": b"foo\tgloss\nlod\tice\n",
    "headless.tsv": b"a\tb\tc\td\te\nf\tg\th\ti\tj\n",
    "slip.tsv": b"stem\tfrom\npa\tpad\n",
    "snowman.tsv": "stem\tform\np☃\tp☃d\n".encode(),
}


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content)


@pytest.mark.parametrize(
    ("line", "cause", "advised"),
    [
        ("apply g.rules -i latin1.txt", "not UTF-8", {"--encoding"}),
        ("wug latin1.rules pa", "not UTF-8", set()),
        ("test including.rules", "not UTF-8", set()),
        ("test g.rules --update -i latin1.txt", "not UTF-8", set()),
        ("apply g.rules -i stemless.tsv", "no stem column", {"--columns"}),
        ("test g.rules --update -i stemless.tsv", "no stem column", set()),
        ("test g.rules --update -i headless.tsv", "no row names", set()),
        ("wug polish --design 2 --cell plural --avoid stemless.tsv", "no stem column", set()),
        ("learn slip.tsv", "slip for form", {"--columns"}),
        ("replicate --data slip.tsv", "slip for form", set()),
        ("learn snowman.tsv --inventory ipa", "unknown symbol", {"--inventory"}),
        ("learn snowman.tsv --from g.rules", "unknown symbol", set()),
        ("replicate --data snowman.tsv", "unknown symbol", set()),
        ("export english-past sˈɪŋ --lemma Sing --to html", "no lemma Sing", set()),
    ],
)
def test_a_hint_advises_only_an_option_that_governs_the_file(cli, files, line, cause, advised):
    message = cli(*line.split()).err
    assert cause in message
    assert set(OPTION.findall(CALL.sub("", message))) == advised


@pytest.mark.parametrize("name", ["latin1.txt", "stemless.tsv"])
@pytest.mark.parametrize("function", [wugsmith.apply, wugsmith.check, wugsmith.parse])
def test_a_function_with_no_columns_or_encoding_advises_neither(files, function, name):
    with pytest.raises(wugsmith.WugsmithError) as caught:
        function("polish", Path(name))
    assert caught.value.hint
    assert OPTION.findall(caught.value.hint) == []
