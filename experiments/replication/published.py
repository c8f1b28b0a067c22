"""The figures of Dunbar (2008), and of Albright and Hayes's handout "A Phonologist's View of the Past Tense
Controversy". Each is found by its table, row and measure, and is kept as it was printed."""

import re
from typing import NamedTuple, TypeAlias


class Cell(NamedTuple):
    table: str
    row: str
    measure: str


class RatedWug(NamedTuple):
    table: str
    stem: str
    form: str
    score: str


Figures: TypeAlias = dict[tuple[str, str, str], float | None]  # by cell


def _table(name: str, measures: list[str], rows: dict[str, str]) -> dict[Cell, str]:
    return {
        Cell(name, row, measure): "" if figure == "_" else figure
        for row, figures in rows.items()
        for measure, figure in zip(measures, figures.split(), strict=True)
    }


REGRESSION = ["model_p", "intercept", "intercept_p", "frequency", "frequency_p", "class_frequency", "class_frequency_p"]
ERRORS = [
    *(f"weak {response}" for response in ("correct", "unmarked", "other")),
    *(f"strong {response}" for response in ("correct", "unmarked", "regularised", "doubly_marked", "other")),
]

PUBLISHED = {
    **_table(
        "2.1",
        REGRESSION,
        {
            "bybee-slobin": "0.001 0.87 0.06 0.11 <0.001 0.05 0.50",
            "yang": "0.001 0.57 <0.05 0.11 <0.001 -0.005 0.71",
            "marcus-1": "0.001 0.54 0.14 0.11 <0.001 -0.004 0.78",
            "marcus-2a": "0.001 0.50 0.09 0.11 <0.001 -0.008 0.50",
            "marcus-2b": "0.001 0.77 <0.05 0.12 <0.001 0.009 0.50",
            "marcus-3a": "0.001 0.57 <0.05 0.11 <0.001 -0.005 0.69",
            "marcus-3b": "<0.001 0.84 <0.01 0.12 <0.001 0.013 0.31",
            "halle-mohanan": "0.03 0.20 0.21 0.05 <0.01 -0.002 0.85",
        },
    ),
    **_table(
        "3.1",
        ["training", "unseen"],
        {"basic on Mixed 2": "64 100", "basic on Mixed 5": "54 81", "naive on Mixed 5": "0 _"},
    ),
    **_table("3.2", ["training", "unseen"], {"ML on Mixed 2": "81 80", "ML on Mixed 5": "100 100"}),
    **_table("3.3", ["training", "unseen"], {"ML on Mixed 6": "95 60", "DL on Mixed 6": "100 95"}),
    **_table("4.1", ["sampled", "likeliest"], {"ML": "99.1 99.1", "DL": "95.3 95.3", "EL": "99.9 99.9"}),
    **_table(
        "4.2",
        ["sampled", "likeliest"],
        {
            "ML, 1 epoch": "54.5 54.5",
            "ML, 55 epochs": "54.5 54.5",
            "DL, 1 epoch": "100 100",
            "EL, 1 epoch": "100 100",
            "EL, 55 epochs": "100 100",
        },
    ),
    **_table("4.3", ["weak", "strong"], {"DL": "0.45 0.39", "ML": "0.56 0.53", "EL": "0.42 0.60"}),
    **_table("4.4", ["weak - strong"], {"DL": "0.59", "ML": "0.61", "EL": "0.56"}),
    **_table(
        "4.5",
        ["weak", "strong", "weak - strong", "rescaled"],
        {"rules": "0.76 0.56 0.77 0.77", "analogy": "0.46 0.51 0.63 0.63"},
    ),
    **_table(
        "4.6", ERRORS, {"ML": "86 13 1 75 17 5 1 2", "DL": "97 2.5 0.5 76 12 11 1 0", "EL": "99 1 0 80 12.5 7 0 0.5"}
    ),
    **_table("21", ["confidence"], {"5/5": "0.825", "1000/1000": "0.999"}),
}

# Each table's stem, past and score.
_WUGS = {
    "27": """klˈid klˈidəd .913   klˈid klˈɛd .607   klˈid klˈid .045   klˈid klˈit .011
        splˈɪŋ splˈɪŋd .913   splˈɪŋ splˈʌŋ .786   splˈɪŋ splˈæŋ .189   splˈɪŋ splˈɔt .055""",
    "60": """dˈaɪz dˈoʊz .351   lˈip lˈɛpt .561   glˈid glˈɛd .607   kwˈid kwˈɛd .607   splˈɪŋ splˈʌŋ .786
        splˈɪŋ splˈæŋ .189   bˈaɪz bˈoʊz .351   fɹˈoʊ fɹˈu .396   mˈɝn mˈɝnt .310   skɹˈaɪd skɹˈɪd .214
        skɹˈaɪd skɹˈoʊd .607   tˈip tˈɛpt .537   dɹˈɪt dɹˈæt .146""",
    "61": """kˈɪv kˈeɪv .148   lˈʌm lˈeɪm .215   pˈʌm pˈeɪm .215   ʃˈi ʃˈɔ .57   zˈeɪ zˈɛd .000   nˈoʊld nˈɛld .146""",
}
WUGS = [RatedWug(table, *fields) for table, text in _WUGS.items() for fields in re.findall(r"(\S+) (\S+) (\S+)", text)]
PUBLISHED |= {Cell(table, f"{stem} {form}", "confidence"): f"0{score}" for table, stem, form, score in WUGS}
PUBLISHED |= _table(
    "50",
    ["hits", "scope", "confidence"],
    {
        "English, after a short vowel and p": "19 19 0.967",
        "English default": "_ _ 0.910",
        "Italian, after min": "22 22 0.957",
        "Italian default": "_ _ 0.762",
        "Spanish, before k": "27 27 0.966",
        "Spanish default": "918 1029 0.886",  # the counts are those of (37)
    },
)
PUBLISHED |= _table("50", ["confidence"], {"19/19": "0.967", "22/22": "0.957", "27/27": "0.966", "918/1029": "0.886"})

TABLES = sorted({cell.table for cell in PUBLISHED}, key=float)
