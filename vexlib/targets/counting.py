"""Learn a sentiment lexicon by χ² or PMI: count each batch, add the counts up, and score them.

>>> batches = [count_chi2(["Great fan. Great price."], [True]), count_chi2(["Loud fan."], [False])]
>>> chi2(add_up(batches)).round(2).values.tolist()
[['great', 3.0, 2], ['fan', -0.75, 2]]
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from numpy.typing import ArrayLike

from vexlib.errors import InputError
from vexlib.targets.normalising import among, is_word, normalise
from vexlib.targets.terms import rekeyed, spelled
from vexlib.text.compiled import compiled
from vexlib.text.tokens import Tokens, tokenize

NEAR = 10  # tokens on either side, as in the search engine's operator that Turney used
REFERENCES = ("excellent", "poor")
_PENDING = 1 << 22  # terms that may wait to be merged


@dataclass(frozen=True)
class Counts:
    """For each term, the sentences that hold it: all, on the positive side, and on the negative side."""

    words: pa.Array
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


def count_pmi(cells: Sequence[str]) -> Counts:
    """The counts of one batch. PMI needs no ratings."""
    return count_near(normalise(tokenize(cells)))


def count_near(tokens: Tokens) -> Counts:
    """Counts from normalised tokens. A term's sides are the reference words `NEAR` it."""
    references = [among(tokens, frozenset([word])) for word in REFERENCES]
    place = np.arange(len(tokens)) + tokens.text * NEAR  # a gap keeps the cells out of each other's reach

    def near(reference: np.ndarray) -> np.ndarray:
        return np.isin(place, place[reference][:, None] + np.arange(-NEAR, NEAR + 1), kind="table")

    counts = count(tokens, *map(near, references))
    return replace(counts, sides=_sentences(tokens, *references))


def count(tokens: Tokens, positive: np.ndarray, negative: np.ndarray) -> Counts:
    """Counts from normalised tokens, given which tokens are on each side. A bigram goes by its first."""
    word = np.where(is_word(tokens), tokens.word, np.int32(-1))
    key, tally = _tally(*_by_word(word, len(tokens.words), tokens.bounds, positive, negative))
    words = pa.array(tokens.words, pa.large_string())
    return Counts(words, key.copy(), tally.copy(), _sentences(tokens, positive, negative))


def _sentences(tokens: Tokens, *chosen: np.ndarray) -> np.ndarray:
    return np.array([np.logical_or.reduceat(each, tokens.bounds[:-1]).sum() for each in chosen], np.int64)


@compiled
def _by_word(
    word: np.ndarray, words: int, bounds: np.ndarray, positive: np.ndarray, negative: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's uses, together and in order, as rows of (next word + 1, sentence * 4 + sides)."""
    edges = np.cumsum(np.bincount(word + 1, minlength=words + 1))
    uses, free = np.empty((len(word), 2), np.int32), edges.copy()
    for sentence in range(len(bounds) - 1):
        for token in range(bounds[sentence], bounds[sentence + 1]):
            if word[token] >= 0:
                uses[free[word[token]], 0] = word[token + 1] + 1 if token + 1 < bounds[sentence + 1] else 0
                uses[free[word[token]], 1] = 4 * sentence + 2 * negative[token] + positive[token]
                free[word[token]] += 1
    return uses, edges


@compiled
def _tally(uses: np.ndarray, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Keys and tallies. With one first word at a time, the second indexes an array: nothing is hashed."""
    most, size = len(uses) + len(edges), 0
    key, tally = np.empty(most, np.int64), np.empty((most, 3), np.uint32)
    row, last_seen = np.full(len(edges), -1), np.empty((len(edges), 3), np.int32)
    for first in range(len(edges) - 1):
        opening = size
        for use in range(edges[first], edges[first + 1]):
            sentence, sides = uses[use, 1] >> 2, 2 * uses[use, 1] + 1
            for second in (np.int32(0), uses[use, 0]):  # 0 is the unigram
                if row[second] < opening:
                    row[second], key[size], tally[size], last_seen[second] = (
                        size,
                        (first << 32) + second,
                        0,
                        -1,
                    )
                    size += 1
                for column in range(3):
                    if sides >> column & 1 and last_seen[second, column] != sentence:
                        last_seen[second, column] = sentence
                        tally[row[second], column] += 1
    return key[:size], tally[:size]


def add_up(batches: Iterable[Counts]) -> Counts:
    """The sum of a stream of counts. Memory grows with the number of distinct terms alone."""
    total, pending, waiting = count_chi2([], []), [], 0
    for batch in batches:
        pending.append(batch)
        waiting += len(batch.key) + 1000  # a batch of few terms takes room too
        if waiting > max(_PENDING, len(total.key) // 4):  # merging ever more rarely keeps the time linear
            total, pending, waiting = _sum(total, pending), [], 0
    return _sum(total, pending) if pending else total


def _sum(total: Counts, batches: list[Counts]) -> Counts:
    """The total's words keep their indices, so its keys stay sorted."""
    parts = [total, *batches]
    words = pa.concat_arrays([part.words for part in parts]).dictionary_encode()
    indices = np.split(words.indices.to_numpy(), np.cumsum([len(part.words) for part in parts]))
    key = np.concatenate(
        [rekeyed(batch.key, index) for batch, index in zip(batches, indices[1:], strict=False)]
    )
    tally = np.concatenate([batch.tally for batch in batches])
    key, tally = _merge(total.key, total.tally, key, tally, np.argsort(key))
    return Counts(words.dictionary, key, tally, np.sum([part.sides for part in parts], axis=0))


@compiled
def _merge(
    old: np.ndarray, old_tally: np.ndarray, new: np.ndarray, new_tally: np.ndarray, order: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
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
    """`term score count` by equation 1, signed, for terms in `least` sentences or more; strongest first."""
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
