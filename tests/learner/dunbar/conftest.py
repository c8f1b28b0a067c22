import pytest

from wugsmith.experiments.corpus import read_corpus

VERBS = """
walk wɔk wɔkt 6; kiss kɪs kɪst 3; laugh læf læft 2; hop hɑp hɑpt 2; wish wɪʃ wɪʃt 2; lick lɪk lɪkt 2
play pleɪ pleɪd 6; rub ɹʌb ɹʌbd 3; call kɔl kɔld 5; seem sim simd 4; use juz juzd 4; sin sɪn sɪnd 3; show ʃoʊ ʃoʊd 3
need nid nidəd 4; wait weɪt weɪtəd 4; hang.execute hæŋ hæŋd 2
hang hæŋ hʌŋ 3; sing sɪŋ sæŋ 4; ring ɹɪŋ ɹæŋ 3; swim swɪm swæm 2; put pʊt pʊt 4; keep kip kɛpt 3; mean min mɛnt 3
"""
PHONOLOGY = """inventory english
class Dental = {t, d}
epenthesis: ∅ -> ə / Dental + _ d #
devoicing: d -> t / [-voice] _ #
"""


@pytest.fixture(scope="session")
def verbs():
    rows = [row.split() for line in VERBS.strip().splitlines() for row in line.split(";")]
    return [dict(zip(("lemma", "stem", "form", "frequency"), row, strict=True)) for row in rows]


@pytest.fixture(scope="session")
def corpus(verbs):
    return read_corpus(verbs, "english")


@pytest.fixture(scope="session")
def phonology():
    return PHONOLOGY
