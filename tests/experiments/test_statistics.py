import numpy as np
import pytest

from wugsmith import WugsmithError
from wugsmith.experiments.evaluation import folds, participants
from wugsmith.experiments.evaluation.correlation import bootstrap, correlations, pearson
from wugsmith.experiments.evaluation.fitting import Study, fit_weights, held_out
from wugsmith.learner.common.corpus import Corpus, Pair


def test_pearson_and_spearman_with_ties():
    scores, ratings = np.array([1.0, 1, 2, 3, 10, 4]), np.array([2.0, 1, 2, 5, 4, 7])
    linear, ranked = bootstrap(scores, ratings, range(6))
    assert linear.value == pytest.approx(np.corrcoef(scores, ratings)[0, 1])
    assert ranked.value == pytest.approx(np.corrcoef([1.5, 1.5, 3, 4, 6, 5], [2.5, 1, 2.5, 5, 4, 6])[0, 1])


def test_the_interval_is_near_fishers_and_copies_of_a_stem_do_not_narrow_it():
    scores, ratings = np.random.default_rng(1).multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 200).T
    r, low, high = bootstrap(scores, ratings, range(200))[0]
    assert [low, high] == pytest.approx(np.tanh(np.arctanh(r) + np.array([-1.96, 1.96]) / 197**0.5), abs=0.03)
    assert bootstrap(scores.repeat(3), ratings.repeat(3), np.arange(200).repeat(3).tolist())[0] == pytest.approx(
        (r, low, high)
    )


def test_no_correlation_for_few_items_or_constant_values():
    assert pearson([1, 2], [1, 2]) is pearson([1, 1, 1, 1], [1, 2, 3, 4]) is pearson([1, 2, 3, 4], [5] * 4) is None


def test_the_difference_pairs_each_strong_form_with_the_weak_one():
    stems, classes = "aaabbcc", ["weak", "strong", "strong", "strong", "weak", "weak", "strong"]
    found = correlations([9, 1, 4, 2, 7, 5, 5], [6, 2, 3, 3, 5, 4, 5], classes, stems)
    assert found["difference"] == pytest.approx(np.corrcoef([8, 5, 5, 0], [4, 3, 2, -1])[0, 1])
    assert found["weak"] is None


def study(seed, weights, size=400):
    random = np.random.default_rng(seed)
    values = random.random((size, len(weights)))
    return Study(values, 1 + 6 * values @ weights + random.normal(0, 0.2, size), [row // 2 for row in range(size)])


def test_fitting_recovers_weights_and_keeps_them_above_zero():
    assert fit_weights([study(0, [0.7, 0.3, -0.3], 4000)]) == pytest.approx([0.7, 0.3, 0], abs=0.02)


def test_a_stems_own_ratings_have_no_part_in_its_held_out_score():
    one = study(0, [0.7, 0.3], 40)
    other = one._replace(ratings=np.append([99, -99], one.ratings[2:]))
    before, after = held_out([one])[0], held_out([other])[0]
    assert after[:2] == pytest.approx(before[:2])
    assert after[2:] != pytest.approx(before[2:])


def test_the_ceiling_is_what_the_true_values_reach():
    random = np.random.default_rng(0)
    truth = random.normal(size=300)
    ratings = truth + random.normal(0, 3, (12, 300))
    ratings[random.random(ratings.shape) < 0.05] = np.nan
    reached = participants.agreement(truth, participants.means(ratings))
    assert participants.ceiling(ratings).ceiling == pytest.approx(reached, abs=0.05)
    assert participants.ceiling(ratings[:1]) is None
    assert participants.agreements(ratings)[2, 5] == pytest.approx(participants.agreement(ratings[2], ratings[5]))


def test_the_dendrogram_joins_the_most_alike_first():
    similarity = np.array([[1, 0.1, 0.9, 0.2], [0.1, 1, 0, 0.7], [0.9, 0, 1, 0.1], [0.2, 0.7, 0.1, 1]])
    assert participants.dendrogram(similarity) == [(0, "┬┬─", 0.9), (2, "│└─", 0.9), (1, "└┬─", 0.7), (3, " └─", 0.7)]


def test_a_lemma_is_never_in_both_training_and_test():
    corpus = Corpus(tuple(Pair(("a",), ("a",), f"lemma{row % 7}", f"cell{row}") for row in range(30)), ())
    tested = []
    for training, rows in folds.held_out(corpus, folds.split(corpus, 3, seed=1), lambda part: part.pairs):
        assert not {pair.lemma for pair in training} & {corpus.pairs[row].lemma for row in rows}
        tested += rows
    assert sorted(tested) == list(range(30))
    with pytest.raises(WugsmithError, match="can't split 7 lemmas into 8 folds"):
        folds.split(corpus, 8, seed=1)
