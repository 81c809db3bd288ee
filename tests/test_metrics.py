import math

import numpy as np
import pytest
from sklearn import metrics as reference

from vexlib import metrics


@pytest.fixture(params=range(3))
def sample(request):
    """Labels, scores with many ties, weights, and the items of each draw written out."""
    rng = np.random.default_rng(request.param)
    labels = rng.random(80) < 0.4
    scores = (labels + rng.normal(size=80)).round(1)
    weights = metrics.resample(rng.integers(20, size=80), draws=5)
    return labels, scores, weights, [np.repeat(np.arange(80), row) for row in weights]


def test_resample_draws_whole_groups():
    weights = metrics.resample(["a", "b", "a", "c"], draws=50)
    assert weights[0].tolist() == [1, 1, 1, 1]
    assert (weights[:, 0] == weights[:, 2]).all()
    assert (weights[:, 1:].sum(axis=1) == 3).all()
    assert len(np.unique(weights, axis=0)) > 5


def test_interval_of_a_share_is_close_to_the_normal_approximation():
    estimate = metrics.interval(metrics.ratio(np.arange(400) < 200, 1, metrics.resample(range(400))))
    assert estimate == pytest.approx((0.5, 0.5 - 0.049, 0.5 + 0.049), abs=0.006)


def test_copies_within_a_review_do_not_narrow_the_interval():
    right, reviews = np.arange(50) < 20, np.arange(50)
    once = metrics.ratio(right, 1, metrics.resample(reviews))
    copied = metrics.ratio(right.repeat(9), 1, metrics.resample(reviews.repeat(9)))
    assert copied == pytest.approx(once)


def test_average_precision_equals_scikit_learn(sample):
    labels, scores, weights, draws = sample
    expected = [reference.average_precision_score(labels[i], scores[i]) for i in draws]
    assert metrics.average_precision(labels, scores, weights) == pytest.approx(expected)


def test_precision_at_equals_scikit_learn(sample):
    labels, scores, weights, draws = sample
    for ours, i in zip(metrics.precision_at([0.1, 0.5, 1], labels, scores, weights), draws, strict=True):
        precision, recall, _ = reference.precision_recall_curve(labels[i], scores[i])
        assert ours == pytest.approx([precision[recall >= r][-1] for r in (0.1, 0.5, 1)])


def test_ndcg_equals_scikit_learn(sample):
    labels, scores, weights, draws = sample
    gains = labels * (np.arange(80) % 7)
    for ours, i in zip(metrics.ndcg([0.25, 1], gains, scores, weights), draws, strict=True):
        cuts = math.ceil(len(i) / 4), len(i)
        assert ours == pytest.approx([reference.ndcg_score([gains[i]], [scores[i]], k=k) for k in cuts])


def test_kappa_and_f1_equal_scikit_learn(sample):
    labels, scores, weights, draws = sample
    guess = scores > 0.5
    kappas = [reference.cohen_kappa_score(labels[i], guess[i]) for i in draws]
    assert metrics.kappa(labels, guess, weights) == pytest.approx(kappas)
    rows = [reference.precision_recall_fscore_support(labels[i], guess[i], average="binary") for i in draws]
    ours = metrics.precision_recall_f1(labels & guess, guess, labels, weights)
    assert np.transpose(ours) == pytest.approx(np.array([row[:3] for row in rows]))


def test_recall_counts_found_items_and_nothing_predicted_scores_zero():
    weights = metrics.resample([0], draws=0)
    assert np.ravel(metrics.precision_recall_f1([2], [2], [4], weights, found=[1])).tolist() == [1, 0.25, 0.4]
    assert np.ravel(metrics.precision_recall_f1([0], [0], [4], weights)).tolist() == [0, 0, 0]
