"""What `commands.py` times: each command, and the call that does the same work."""

from typing import NamedTuple

import command_inputs as inputs

MAY_FIND_FAULT = (0, 1)  # exit statuses


class Job(NamedTuple):
    name: str
    size: int  # the largest; 0 if the job has none
    input: inputs.Input
    command: str  # WORDS stands for the lines of words.txt, and `-` reads that file
    call: str  # `words()` gives those lines
    exits: tuple[int, ...] = (0,)


def on_verbs(name: str, command: str, call: str, size: int = 10_000, exits: tuple[int, ...] = (0,)) -> Job:
    return Job(name, size, inputs.verbs, command, call, exits)


def applying(name: str, size: int, kind: inputs.Input, grammar: str, flag: str | None = None) -> Job:
    option, keyword = (f" --{flag}", f", {flag}=True") if flag else ("", "")
    return Job(name, size, kind, f"apply {grammar} -i words.txt{option}", f'apply("{grammar}", words(){keyword})')


def learning(learner: str, size: int, epochs: int | None = None) -> Job:
    option, keyword = (f" --epochs {epochs}", f", epochs={epochs}") if epochs else ("", "")
    command = f"learn verbs.tsv --inventory english --learner {learner}{option}"
    return on_verbs(
        f"learn, {learner}", command, f'learn(Path("verbs.tsv"), "{learner}", inventory="english"{keyword})', size
    )


def fitting(table: str) -> Job:
    call = f'evaluate("english-past", Path("{table}.tsv"))'
    return Job(f"eval, {table}", 300, inputs.wugs, f"eval english-past {table}.tsv", call)


def exporting(name: str, format: str, part: str) -> Job:
    command = f"export nouns.rules WORDS --to {format} --part {part}"
    return Job(name, 1000, inputs.turkish_nouns, command, f'{format}("nouns.rules", words(), parts="{part}")')


JOBS = [
    applying("apply", 200_000, inputs.english_words, "english-past"),
    Job(
        "apply, stream",
        200_000,
        inputs.english_words,
        "apply english-past -i -",
        'for _ in stream("english-past", file="words.txt"): pass',
    ),
    on_verbs("apply, table", "apply verbs.rules -i verbs.tsv --format tsv", 'apply("verbs.rules", Path("verbs.tsv"))'),
    on_verbs("apply --trace", "apply verbs.rules spin --trace", 'trace("verbs.rules", "spin")'),
    Job(
        "apply --trace, list",
        1000,
        inputs.latin_words,
        "apply latin-to-spanish -i words.txt --trace",
        'list(histories("latin-to-spanish", words()))',
    ),
    on_verbs("apply --paradigm", "apply verbs.rules --paradigm", 'paradigms("verbs.rules")'),
    applying("apply --stages", 10_000, inputs.latin_words, "latin-to-spanish", "stages"),
    Job(
        "apply --gloss",
        5000,
        inputs.turkish_nouns,
        "apply nouns.rules -i nouns.tsv --gloss",
        'apply("nouns.rules", Path("nouns.tsv"), gloss=True)',
    ),
    applying("apply, feet", 50_000, inputs.long_words, "pintupi-stress", "syllables"),
    applying("apply, tones", 50_000, inputs.words_with_melodies, "mende"),
    on_verbs("fmt", "fmt --check verbs.rules", 'fmt("verbs.rules", check=True)'),
    Job("test", 10_000, inputs.verbs_with_golden_file, "test verbs.rules", 'run_tests("verbs.rules")'),
    on_verbs("check", "check verbs.rules", 'check("verbs.rules")', exits=MAY_FIND_FAULT),
    on_verbs("check --order", "check verbs.rules --order", 'orderings("verbs.rules")'),
    Job(
        "check --counts",
        10_000,
        inputs.latin_words,
        "check latin-to-spanish -i words.txt --counts",
        'rule_counts("latin-to-spanish", words())',
    ),
    on_verbs("diff", "diff verbs.rules edited.rules", 'diff("verbs.rules", "edited.rules")', exits=MAY_FIND_FAULT),
    on_verbs("parse", "parse verbs.rules splˈʌŋ", 'parse("verbs.rules", "splˈʌŋ")'),
    Job(
        "parse, slots",
        1000,
        inputs.turkish_nouns,
        "parse nouns.rules -i forms.tsv",
        'parse("nouns.rules", Path("forms.tsv"))',
    ),
    Job("features", 0, inputs.nothing, "features ŋ", 'features("ŋ")'),
    Job("grammars", 0, inputs.nothing, "grammars", "bundled()"),
    learning("compact", 4000),
    learning("albright-hayes", 4000),
    learning("dunbar-ml", 4000, epochs=5),
    Job("learn, paradigms", 1000, inputs.turkish_paradigms, "learn paradigms.tsv", 'learn(Path("paradigms.tsv"))'),
    Job("solve", 1000, inputs.polish_paradigms, "solve paradigms.tsv", 'solve(Path("paradigms.tsv"))'),
    Job("solve, word list", 1000, inputs.allophones, "solve words.txt", 'solve(Path("words.txt"))'),
    Job("islands", 4000, inputs.verbs_with_islands, "islands learned.rules", 'islands("learned.rules")'),
    on_verbs("wug, one stem", "wug verbs.rules splˈɪŋ", 'wug("verbs.rules", "splˈɪŋ")'),
    Job("wug", 1000, inputs.wugs, "wug english-past -i words.txt", 'wug("english-past", words())'),
    Job(
        "wug --from",
        300,
        inputs.polish_singulars,
        "wug nouns.rules -i words.txt --from singular --cell plural",
        'wug("nouns.rules", words(), from_cell="singular", cell="plural")',
    ),
    on_verbs("wug --design", "wug verbs.rules --design 8", 'design("verbs.rules", 8)', 40_000),
    on_verbs("eval", "eval verbs.rules verbs.tsv", 'evaluate("verbs.rules", Path("verbs.tsv"))'),
    Job(
        "eval, stages",
        3000,
        inputs.latin_words,
        "eval draft.rules reflexes.tsv",
        'evaluate("draft.rules", Path("reflexes.tsv"))',
    ),
    *map(fitting, ["choices", "responses"]),
    on_verbs(
        "simulate, two children",
        "simulate verbs.tsv --inventory english --seeds 2 --epochs 1 -o out",
        'simulate(Path("verbs.tsv"), inventory="english", seeds=2, epochs=1, output="out")',
    ),
    Job("free-rider", 2000, inputs.children, "free-rider children.tsv", 'free_rider(Path("children.tsv"))'),
    Job(
        "replicate, one table",
        30_000,  # a hundredth must hold every strong verb, and some weak ones
        inputs.verbs_with_every_strong_one,
        "replicate --tables 3.2 --seeds 2 --data verbs.tsv",
        'replicate(["3.2"], seeds=2, data="verbs.tsv")',
    ),
    on_verbs(
        "report", "report verbs.rules -o out/report.html", 'report("verbs.rules", output="out/report.html")', 4000
    ),
    on_verbs("export, foma", "export verbs.rules --to foma", 'foma("verbs.rules")'),
    exporting("export, LaTeX", "latex", "derivations"),
    exporting("export, HTML", "html", "derivations"),
    exporting("export, Markdown glosses", "markdown", "glosses"),
]
