"""Hostile grammars and words, in a process with a cap on its memory and processor time."""

import subprocess
import sys

import pytest

resource = pytest.importorskip("resource")
LONG = "a" * 900


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def apply(tmp_path, grammar, words):
    (tmp_path / "g.rules").write_text(grammar, encoding="utf-8")
    command = [sys.executable, "-m", "wugsmith", "apply", "g.rules", "-i", "-"]
    return subprocess.run(
        command, cwd=tmp_path, input="\n".join(words), capture_output=True, encoding="utf-8", preexec_fn=capped
    )


@pytest.mark.parametrize(
    ("grammar", "word", "message"),
    [
        ("a -> e", "a" * 500_000, "over 1,000 segments"),
        ("a -> a a\n" * 40, "a", "longer than 1,000 segments"),
        ("grow: a -> a a @repeat", "a", "rule grow never settles"),
        ("flip: {a, e} -> {e, a} @repeat", "a", "rule flip never settles"),
        ("vary: a -> e @optional", "a" * 80, "rule vary gives over 4,096 variants"),
        ("vary: a -> e @optional @ltr", "a" * 80, "rule vary gives over 4,096 variants"),
        ("a -> e @optional\ni -> u @optional", "ai" * 12, "over 4,096 variants"),
        ("many: ...=1 ...=2 ...=3 ...=4 -> $4 $3 $2 $1 / a _", LONG, "rule many matches in too many ways"),
        ("undouble: ...=1 $1 -> $1", "a" * 1000, "rule undouble matches in too many ways"),
        ("a -> e / _ " + "(" * 5000 + "C" + ")" * 5000, "a", "over 8 deep"),
        ("a -> e / _ C" + "*" * 5000, "a", "over 8 deep"),
        ("a -> e / _ ((((C{20}){20}){20}){20})", "a", "over 5,000 elements"),
        ("class A = {B}\nclass B = {A}\nA -> e", "a", "defined by itself"),
        ('include "g.rules"', "a", "cycle"),
    ],
    ids=lambda text: text[:30],
)
def test_refusals(tmp_path, grammar, word, message):
    done = apply(tmp_path, grammar, [word])
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert message in done.stderr


@pytest.mark.parametrize("context", ["((((a*)*)*)*)*", "(a) " * 40 + "a" * 40, "{a, a a, V}*", "... " * 12])
def test_no_pattern_takes_exponential_time(tmp_path, context):
    done = apply(tmp_path, f"p -> b / _ {context} i", ["p" + "a" * 60, "p" + "a" * 60 + "i"])
    assert done.stdout.split() == ["p" + "a" * 60, "b" + "a" * 60 + "i"]


def test_a_word_beyond_a_limit_spares_its_neighbours(tmp_path):
    done = apply(tmp_path, "a -> e @optional", ["pa", "a" * 20, "p"])
    assert done.stdout == "pa ~ pe\n\np\n"


def test_a_batch_of_many_variants_is_derived_in_parts(tmp_path):
    done = apply(tmp_path, "a -> e @optional", ["a" * 10 + "p" * 20] * 300)
    assert [line.count("~") for line in done.stdout.splitlines()] == [1023] * 300


def test_includes_are_counted(cli, tmp_path):
    for level in range(30):
        (tmp_path / f"{level}.rules").write_text(f'include "{level + 1}.rules"\n' * 2)
    (tmp_path / "30.rules").write_text("a -> e\n")
    assert "includes over 100 files" in cli("apply", "0.rules", "a").err
