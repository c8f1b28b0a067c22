import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage

from wugsmith.learner.common.clustering import average_linkage


@pytest.mark.parametrize("levels", [2, 5, 10**6])
def test_merges_are_those_of_scipy_even_among_ties(levels):
    random = np.random.default_rng(levels)
    for size in range(2, 40):
        distances = random.integers(levels, size=(size, size)) / levels
        expected = linkage(distances[np.triu_indices(size, 1)], "average")[:, :3]
        assert np.array(average_linkage(distances)) == pytest.approx(expected)


def test_one_item_has_no_merges():
    assert average_linkage(np.zeros((1, 1))) == []
