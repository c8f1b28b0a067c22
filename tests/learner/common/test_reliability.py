import numpy as np
import pytest

from wugsmith.learner.common.reliability import lower_limit, student_t, upper_limit


@pytest.mark.parametrize(
    ("hits", "scope", "level", "published"),
    [
        (5, 5, 0.75, 0.825),
        (22, 22, 0.75, 0.957),
        (1000, 1000, 0.75, 0.999),
        (4, 4, 0.75, 0.786),
        (6, 7, 0.55, 0.793),
    ],
)
def test_albright_and_hayes_figures(hits, scope, level, published):
    assert round(float(lower_limit(hits, scope, level)), 3) == published


@pytest.mark.parametrize(
    ("level", "freedom", "tabled"),
    [(0.75, 1, 1), (0.95, 1, 6.314), (0.95, 2, 2.920), (0.99, 10, 2.764), (0.975, 120, 1.980), (0.95, 1e7, 1.645)],
)
def test_student_t_is_that_of_the_tables(level, freedom, tabled):
    assert student_t(level, freedom) == pytest.approx(tabled, abs=6e-4)


def test_fewer_than_two_words_say_nothing():
    assert lower_limit([0, 1], [0, 1]).tolist() == [0, 0]
    assert upper_limit([0, 0], [0, 1]).tolist() == [1, 1]


def test_limits_close_in_on_the_share_as_evidence_grows():
    scope = np.array([10, 100, 1000, 10000])
    low, high = lower_limit(0.8 * scope, scope), upper_limit(0.8 * scope, scope)
    assert (low < 0.8).all() and (high > 0.8).all() and (np.diff(high - low) < 0).all()
