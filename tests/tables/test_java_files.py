"""The Java learner's files, from `learn` to the `.sum` file."""

from pathlib import Path

import pytest

PAIRS = """Phonological Learner File
A. Linguist
Toy
Morphological categories:
\tPresent\tPast
Input forms:
lIN\tl√N\t12\tling
dIg\td√g\t30
sIN\tsIN´d
lIdZ\tlIdZ´d\t3
sIt\tsIt´d\t7
Test forms:
slIN
lIg
Illicit sequences:
td
end
"""
FEATURES = """ASCII\tSeg.\tsyllabic\tsonority\tvoice\tDORSAL\tlow back
\t\tsyl\tsonor\tvoice\tDORS\tlb
1\tdZ\t0\t1\t1\t0\t-1
2\td\t0\t0\t1\t0\t-1
3\tt\t0\t0\t0\t0\t-1
4\tg\t0\t0\t1\t1\t-1
5\ts\t0\t1\t0\t0\t-1
6\tZ\t0\t1\t1\t0\t-1
7\tN\t0\t2\t1\t1\t-1
8\tl\t0\t3\t1\t0\t-1
9\tI\t1\t4\t1\t1\t0
10\t√\t1\t4\t1\t1\t1
11\t´\t1\t4\t1\t0\t1
11\t´\t1\t4\t1\t0\t1
"""
LEARN = ("learn", "x.in", "--learner", "albright-hayes")


def write(pairs=PAIRS, features=FEATURES, encoding="utf-8", newline="\n"):
    for name, text in (("x.in", pairs), ("x.fea", features)):
        Path(name).write_text(text, encoding, newline=newline)


def body(text):
    return text[text.index("\ninventory") + 1 :]


def test_learning_and_both_summaries(cli, file_regression):
    write()
    learned = cli(*LEARN, "-o", "x.rules")
    assert cli("wug", "x.rules", "-i", "x.in", "-o", "x.sum").code == 0
    short, long = Path("x.sum").read_text("utf-8"), cli("wug", "x.rules", "-i", "x.in", "--sum", "long").out
    assert [{line.count("\t") + 1 for line in text.splitlines()[1:]} for text in (short, long)] == [{27}, {40}]
    grammar = Path("x.rules").read_text("utf-8")
    assert "--confidence 0.75" in grammar and "--upper-confidence 0.75" in grammar
    file_regression.check("\n".join([learned.err, body(grammar), short, long]), encoding="utf-8")


def test_an_old_mac_file_padded_by_excel_reads_the_same(cli):
    write()
    plain = cli(*LEARN).out
    padded = "".join(line.replace("\t", ",") + "," * (4 - line.count("\t")) + "\n" for line in PAIRS.splitlines())
    write(padded, encoding="mac-roman", newline="\r")
    assert "name its encoding with --encoding" in cli(*LEARN).err
    assert cli(*LEARN, "--encoding", "mac-roman").out == plain


def test_two_letter_symbols_are_read_whole_on_request(cli):
    write()
    assert "segment dZ" not in cli(*LEARN).out
    assert "segment dZ" in cli(*LEARN, "--inventory", "x.fea").out


@pytest.mark.parametrize("text", ["dd\n", "Illicit sequences:\ndd\nend\n"])
def test_an_ill_file_adds_sequences(cli, text):
    write(PAIRS.replace("sIN\tsIN´d", "sIN\tsINd\nsIl\tsIld\nsId\tsId´d"))
    assert "∅ -> ´ / t _ d" in cli(*LEARN).out
    Path("x.ill").write_text(text)
    assert cli(*LEARN).out.endswith("block phonology\n  ∅ -> ´ / {d, t} _ d\n")


def test_bad_files(cli, file_regression):
    faults = [
        (0, "dIg\t", "dIq\t"),
        (0, "slIN", "slIM"),
        (0, "td\n", "tx\n"),
        (0, "dIg\t", "d\ufffdg\t"),
        (0, "Phonological Learner", "Some Other"),
        (0, "Input forms:", "Input form:"),
        (0, "Input forms:\n", ""),
        (0, "Test forms:\n", ""),
        (0, "Illicit sequences:", "Test forms:"),
        (0, "\tPast", "\tPast\tParticiple"),
        (0, "d√g\t30", "30"),
        (0, "\t30", "\t-30"),
        (0, "lIg\n", "lIg l√g\n"),
        (0, "end\n", ""),
        (0, "end\n", "end\nkd\nend\n"),
        (0, PAIRS, ""),
        (0, PAIRS[PAIRS.index("lIN") : PAIRS.index("Test")], ""),
        (1, "4\tg\t0\t0", "4\tg\t0"),
        (1, "4\tg\t0\t0", "4\tg\t0\t+"),
        (1, "4\tg", "4\tt"),
        (1, "\t\tsyl\tsonor\tvoice\tDORS\tlb\n", ""),
        (1, FEATURES, ""),
    ]
    messages = []
    for file, old, new in faults:
        texts = [PAIRS, FEATURES]
        assert old in texts[file]
        texts[file] = texts[file].replace(old, new)
        write(*texts)
        run = cli(*LEARN, "--inventory", "x.fea")
        assert run.code == 1 and not run.out
        messages.append(run.err)
    file_regression.check("\n".join(messages), encoding="utf-8")


def test_a_file_without_features_is_read_as_any_table(cli):
    Path("x.in").write_text("Phonological Learner File\nInput forms:\nkɪs kɪst\nend\n", "utf-8")
    run = cli(*LEARN, "-o", "x.rules")
    assert run.code == 0 and "Found no .fea file beside x.in." in run.err
    assert "x.in has no test forms" in cli("wug", "x.rules", "-i", "x.in").err
