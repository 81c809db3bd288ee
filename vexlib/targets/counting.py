"""Learn a sentiment lexicon by χ² or PMI: count each batch, add the counts up, and score them.

>>> batches = [count_chi2(["Great fan. Great price."], [True]), count_chi2(["Loud fan."], [False])]
>>> chi2(add_up(batches)).round(2).values.tolist()
[['great', 3.0, 2], ['fan', -0.75, 2]]
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import ArrayLike

from vexlib.errors import InputError
from vexlib.targets.normalising import among, normalise
from vexlib.targets.terms import rekeyed, spelled, terms
from vexlib.text.compiled import compiled
from vexlib.text.tokens import Tokens, tokenize

NEAR = 10  # tokens on either side, as in the search engine's operator that Turney used
REFERENCES = ("excellent", "poor")
_PENDING = 1 << 22  # terms that may wait to be merged


@dataclass(frozen=True)
class Counts:
    """For each term, the sentences that hold it: all, those on the positive side, and those on the negative."""

    words: list[str]
    key: np.ndarray  #: see `terms`
    tally: np.ndarray  #: a row of three per term
    sides: np.ndarray  #: how many sentences are on each side


def is_positive(ratings: ArrayLike, top: int) -> np.ndarray:
    """Whether each rating is in the top two fifths of the scale: over 6 of 10, or over 3 of 5."""
    return 5 * np.asarray(ratings, float) > 3 * top


def count_chi2(cells: Sequence[str], positive: ArrayLike) -> Counts:
    """The counts of one batch. Each sentence takes the side of its cell."""
    tokens = normalise(tokenize(cells))
    side = np.asarray(positive, bool)[tokens.text]
    return count(tokens, side, ~side)


def count_pmi(cells: Sequence[str], positive: ArrayLike | None = None) -> Counts:
    """The counts of one batch. A term's side is the reference word `NEAR` it, so `positive` is not used."""
    tokens = normalise(tokenize(cells))
    references = [among(tokens, frozenset([word])) for word in REFERENCES]
    place = np.arange(len(tokens)) + tokens.text * NEAR  # a gap keeps the cells out of each other's reach

    def near(reference: np.ndarray) -> np.ndarray:
        found = place[reference]
        return np.searchsorted(found, place - NEAR) < np.searchsorted(found, place + NEAR, "right")

    counts = count(tokens, *map(near, references))
    return Counts(counts.words, counts.key, counts.tally, _sentences(tokens, *references))


def count(tokens: Tokens, positive: np.ndarray, negative: np.ndarray) -> Counts:
    """Counts from normalised tokens, given which tokens are on each side. A bigram goes by its first."""
    position, key = terms(tokens)
    term, key = pd.factorize(key)
    tally = _tally(term, len(key), position, tokens.sentence, positive, negative)
    return Counts(tokens.words, key, tally, _sentences(tokens, positive, negative))


def _sentences(tokens: Tokens, *chosen: np.ndarray) -> np.ndarray:
    return np.array([np.logical_or.reduceat(each, tokens.bounds[:-1]).sum() for each in chosen], np.int64)


@compiled
def _tally(
    term: np.ndarray,
    size: int,
    position: np.ndarray,
    sentence: np.ndarray,
    positive: np.ndarray,
    negative: np.ndarray,
) -> np.ndarray:
    tally, last_seen = np.zeros((size, 3), np.uint32), np.full((size, 3), -1, np.int32)
    for i, token in enumerate(position):
        for column, counts in enumerate((True, positive[token], negative[token])):
            if counts and last_seen[term[i], column] != sentence[token]:
                last_seen[term[i], column] = sentence[token]
                tally[term[i], column] += 1
    return tally


def add_up(batches: Iterable[Counts]) -> Counts:
    """The sum of a stream of counts. Memory grows with the distinct terms, about 20 bytes each, and no further."""
    words: dict[str, int] = {}
    total, sides = (np.empty(0, np.int64), np.empty((0, 3), np.uint32)), np.zeros(2, np.int64)
    pending, waiting = [], 0
    for batch in batches:
        pending.append(
            (rekeyed(batch.key, [words.setdefault(w, len(words)) for w in batch.words]), batch.tally)
        )
        sides += batch.sides
        waiting += len(batch.key)
        if waiting > max(_PENDING, len(total[0]) // 4):  # merging ever more rarely keeps the time linear
            total, pending, waiting = _merged(total, pending), [], 0
    return Counts(list(words), *_merged(total, pending), sides)


_Table = tuple[np.ndarray, np.ndarray]


def _merged(total: _Table, pending: list[_Table]) -> _Table:
    if not pending:
        return total
    key, tally = (np.concatenate(column) for column in zip(*pending, strict=True))
    return _merge(*total, key, tally, np.argsort(key))


@compiled
def _merge(
    old: np.ndarray, old_tally: np.ndarray, new: np.ndarray, new_tally: np.ndarray, order: np.ndarray
) -> _Table:
    """Merge sorted keys with keys that `order` sorts, adding the tallies of equal ones."""
    key, tally = np.empty(len(old) + len(new), np.int64), np.zeros((len(old) + len(new), 3), np.uint32)
    i = j = size = 0
    while i < len(old) or j < len(new):
        from_old = j == len(new) or (i < len(old) and old[i] <= new[order[j]])
        lowest = old[i] if from_old else new[order[j]]
        if size == 0 or key[size - 1] != lowest:
            key[size] = lowest
            size += 1
        for column in range(3):
            tally[size - 1, column] += old_tally[i, column] if from_old else new_tally[order[j], column]
        i, j = i + from_old, j + (not from_old)
    return key[:size], tally[:size]


def chi2(counts: Counts, least: int = 2) -> pd.DataFrame:
    """Equation 1, corrected and signed: `term score count` for terms in `least` sentences or more, strongest first."""
    if not counts.sides.all():
        missing = "negative" if counts.sides[0] else "positive"
        raise InputError(f"χ² needs positive and negative reviews, and there is no {missing} one with text")
    kept = np.flatnonzero(counts.tally[:, 1] + counts.tally[:, 2] >= least)
    a, b = counts.tally[kept, 1:].T.astype(float)
    c, d = counts.sides[0] - a, counts.sides[1] - b
    lean, spread = a * d - c * b, (a + c) * (b + d) * (a + b) * (c + d)
    # The spread is 0 only for a term in every sentence, whose lean is 0 too.
    return _entries(counts, kept, counts.sides.sum() * lean * np.abs(lean) / np.maximum(spread, 1))


def pmi(counts: Counts, least: int = 2) -> pd.DataFrame:
    """The log₂ of equation 3, for terms `least` times or more near a reference word, strongest first.

    One extra hit, shared as the two reference words are, keeps a rare term's score finite and small.
    """
    if not counts.sides.all():
        missing = " or ".join(
            f'"{word}"' for word, hits in zip(REFERENCES, counts.sides, strict=True) if not hits
        )
        raise InputError(
            f'PMI compares terms with "excellent" and "poor", and the text has no {missing}; use chi2'
        )
    kept = np.flatnonzero(counts.tally[:, 1] + counts.tally[:, 2] >= least)
    excellent, poor = (counts.tally[kept, 1:] / counts.sides + 1 / counts.sides.sum()).T
    return _entries(counts, kept, np.log2(excellent / poor))


def _entries(counts: Counts, kept: np.ndarray, score: np.ndarray) -> pd.DataFrame:
    term, held = spelled(counts.key[kept], counts.words), counts.tally[kept, 0].astype(np.int64)
    table = pl.DataFrame({"term": term, "score": score, "count": held})
    return table.sort(-pl.col("score").abs(), "term").to_pandas()
