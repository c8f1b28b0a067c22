import shlex
from itertools import combinations
from pathlib import Path

import pytest

import wugsmith

QUERIES = """
ŋ
'[+nasal, +labial]'
p t k --inventory english
i u --among 'i e a o u'
i o --among 'i e a o u'
'{p, t}' --among 'p t k b d'
Sibilant -g english-plural
'[V, +round]' -g turkish
'[+high, +low]'
p --inventory table.tsv
'[+nasl]'
'[+nasal'
'[αvoice]'
'{p, ka}'
Sibilent -g english-plural
☃
a e --inventory letters
"""


def test_queries(cli, file_regression):
    Path("table.tsv").write_text("segment\tsyllabic\theight\np\t-\t0\na\t+\t2\n")
    runs = [(query, cli("features", *shlex.split(query))) for query in QUERIES.strip().splitlines()]
    text = "".join(f"$ {query}\n{run.out}{run.err}exit {run.code}\n\n" for query, run in runs)
    file_regression.check(text, encoding="utf-8")


def test_the_smallest_matrix_gives_back_the_segments():
    language = "p t k b d ɡ s z m n i u a".split()
    for pair in combinations(language, 2):
        found = wugsmith.features(pair, among=language)
        assert set(wugsmith.features(found.smallest, among=language).segments) == {*pair, *found.others}


@pytest.mark.parametrize("query", ["{p,,t}", "{Velar}", "{N}"])
def test_a_query_is_not_told_to_write_a_class_line(query):
    with pytest.raises(wugsmith.WugsmithError) as caught:
        wugsmith.features(query)
    assert caught.value.hint == "Give one matrix, set or class."
