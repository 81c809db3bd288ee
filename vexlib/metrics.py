"""Scores with bootstrap intervals.

`resample` draws reviews with replacement and returns how often each item was drawn, a row per draw.
Each score takes those weights and gives a value per row, and `interval` sums the rows up. Scores on
the same weights are paired, so the interval of a difference is `interval(first - second)`.

>>> weights = resample(["a", "a", "b", "c", "d", "e"])
>>> f"{interval(ratio([1, 1, 0, 1, 1, 0], 1, weights)):.2f}"
'0.67 [0.20, 1.00]'
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


def resample(groups: ArrayLike, draws: int = 1000, seed: int = 0) -> np.ndarray:
    """Weights of shape (1 + draws, items) that keep each group's items together. Row 0 is the sample."""
    names, group = np.unique(np.asarray(groups), return_inverse=True)
    rng, size = np.random.default_rng(seed), len(names)
    counts = np.ones((1 + draws, size), dtype=np.uint8)
    for row in counts[1:]:
        row[:] = np.bincount(rng.integers(size, size=size), minlength=size)
    return counts[:, group]


def interval(scores: ArrayLike) -> Estimate:
    """The score on the sample (the first) and the percentile interval of the draws (the rest)."""
    values = np.asarray(scores, dtype=float)
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return Estimate(float(values[0]), float(low), float(high))


def ratio(part: ArrayLike, whole: ArrayLike, weights: np.ndarray) -> np.ndarray:
    """Sum of `part` over sum of `whole`. With `whole` = 1 it is a mean or a share."""
    above, below = np.broadcast_arrays(np.asarray(part, dtype=float), np.asarray(whole, dtype=float))
    return _divide(weights @ above, weights @ below)


def precision_recall_f1(
    correct: ArrayLike,
    predicted: ArrayLike,
    actual: ArrayLike,
    weights: np.ndarray,
    found: ArrayLike | None = None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From counts per item. `found` counts the true items that were hit, where matches are not one to one."""
    precision = ratio(correct, predicted, weights)
    recall = ratio(correct if found is None else found, actual, weights)
    return precision, recall, _divide(2 * precision * recall, precision + recall)


def kappa(first: ArrayLike, second: ArrayLike, weights: np.ndarray) -> np.ndarray:
    """Cohen's κ between two yes-or-no labellings."""
    p, q = ratio(first, 1, weights), ratio(second, 1, weights)
    by_chance = p * q + (1 - p) * (1 - q)
    return _divide(ratio(np.equal(first, second), 1, weights) - by_chance, 1 - by_chance)


def average_precision(labels: ArrayLike, scores: ArrayLike, weights: np.ndarray) -> np.ndarray:
    """The mean, over the positive items, of the precision at each one's rank."""
    hits, seen = _down_the_ranking(labels, scores, weights)
    return _divide((np.diff(hits, prepend=0) * _divide(hits, seen)).sum(axis=1), hits[:, -1])


def precision_at(recalls: ArrayLike, labels: ArrayLike, scores: ArrayLike, weights: np.ndarray) -> np.ndarray:
    """Precision where the ranking first reaches each recall, a column per recall."""
    hits, seen = _down_the_ranking(labels, scores, weights)
    reached = _divide(hits, hits[:, -1:]).round(9)
    stops = np.column_stack([(reached >= recall).argmax(axis=1) for recall in np.asarray(recalls).round(9)])
    return np.take_along_axis(_divide(hits, seen), stops, axis=1)


def ndcg(shares: ArrayLike, gains: ArrayLike, scores: ArrayLike, weights: np.ndarray) -> np.ndarray:
    """NDCG of the top share of the ranking, a column per share. Rank r is discounted by log2(1 + r)."""
    sizes = weights.sum(axis=1, dtype=int)
    cuts = np.ceil(np.outer(sizes, np.asarray(shares)).round(9)).astype(int)
    discounts = np.append(0, np.cumsum(1 / np.log2(np.arange(sizes.max()) + 2)))

    def dcg(order: ArrayLike) -> np.ndarray:
        gained, seen = _down_the_ranking(gains, order, weights)
        mean_gain = _divide(np.diff(gained, prepend=0), np.diff(seen, prepend=0))
        worth = (np.diff(discounts[np.minimum(seen, cut[:, None])], prepend=0) for cut in cuts.T)
        return np.column_stack([(mean_gain * each).sum(axis=1) for each in worth])

    return _divide(dcg(scores), dcg(gains))


def _down_the_ranking(
    values: ArrayLike, scores: ArrayLike, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Running sums of values and of items, best score first. Tied items enter together."""
    keys = -np.asarray(scores, dtype=float)
    order = np.argsort(keys)
    ends = np.flatnonzero(np.diff(keys[order], append=np.inf))
    ranked = weights[:, order]
    sums = np.cumsum(ranked * np.asarray(values, dtype=float)[order], axis=1)
    return sums[:, ends], np.cumsum(ranked, axis=1, dtype=int)[:, ends]


def _divide(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Division that gives 0 for an empty denominator, as scikit-learn's scores do."""
    return np.divide(above, below, out=np.zeros(np.shape(above)), where=below != 0)
