"""From batches of mentions to ranked, named issues. Nothing here depends on the order of the reviews."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from vexlib.issues.grouping import SAMPLE, Settings, Spread, centres_of, discover
from vexlib.issues.naming import names

MOST_ISSUES = 100
FEW_REVIEWS = 10  # with fewer that complain, a fault in a single review is an issue too
LEAST_SHARE = 0.002  # of the reviews that complain


def ranked(
    parts: Iterable[tuple[pd.DataFrame, np.ndarray]],
    counted: np.ndarray,
    settings: Settings,
    topics: dict[str, np.ndarray],
    complains: Callable[[list[str]], np.ndarray],
    spread: Spread = map,
) -> tuple[pd.DataFrame, list[str]]:
    """The mentions with their `issue` (a rank from 1) and `typicality`, and the issues' names.

    `counted` says which reviews count. `topics` has the vectors of a user's example phrases, if any.
    `complains` is for `naming.names`.
    """
    frames, blocks = zip(*((frame, _compact(block)) for frame, block in parts), strict=True)
    found, vectors = pd.concat(frames, ignore_index=True), np.concatenate(blocks)
    del frames, blocks
    found["text"] = found.text.array.take(found.index)  # in one piece, or each later look-up joins them anew
    counts = counted[found.position.to_numpy()]
    if topics:
        group, typicality = centres_of(list(topics.values()), settings).nearest(vectors, spread)
        sizes = _reviews(found, group, counts).reindex(range(len(topics)), fill_value=0)
    else:
        group, typicality = discover(_sample(vectors, counts), settings).nearest(vectors, spread)
        complaining = found.position[counts].nunique()
        least = 1 if complaining < FEW_REVIEWS else max(2, LEAST_SHARE * complaining)
        sizes = _reviews(found, group, counts).loc[lambda sizes: sizes >= least][:MOST_ISSUES]
    order = sizes.sort_values(ascending=False, kind="stable").index
    issue = pd.Series(order.get_indexer(group) + 1, dtype="Int64")
    found = found.assign(issue=issue.mask(issue == 0), typicality=typicality)
    named = found.loc[counts & found.issue.notna(), ["issue", "text", "typicality"]]
    return found, [list(topics)[i] for i in order] if topics else names(named, complains)


def _compact(vectors: np.ndarray) -> np.ndarray:
    """Only a vector's direction matters, and a byte for each number keeps it."""
    return np.round(127 * vectors / np.abs(vectors).max(1, keepdims=True).clip(1e-9)).astype(np.int8)


def _sample(vectors: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Up to `SAMPLE` vectors, chosen and ordered by a hash of their content."""
    keys = np.zeros(len(vectors), np.uint64)
    for column in vectors.view(np.uint64).T:
        keys = pd.util.hash_array(keys ^ column)
    rows = np.flatnonzero(counts)
    # A stock phrase is drawn as often as chance would draw it, and not all its copies or none.
    copy = pd.Series(keys[rows]).groupby(keys[rows]).cumcount().to_numpy(np.uint64)
    return vectors[rows[np.argsort(pd.util.hash_array(keys[rows] + copy))[:SAMPLE]]]


def _reviews(found: pd.DataFrame, group: np.ndarray, counts: np.ndarray) -> pd.Series:
    """How many reviews each group is in, most first."""
    members = counts & (group >= 0)
    return (
        found.position[members].groupby(group[members]).nunique().sort_values(ascending=False, kind="stable")
    )
