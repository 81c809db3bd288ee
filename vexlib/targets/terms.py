"""Unigrams and bigrams as integers: the first word's index, then one more than the second's, or 0.

No term holds punctuation or leaves its sentence.
"""

import numpy as np
import polars as pl
import pyarrow as pa

from vexlib.targets.normalising import is_word
from vexlib.text.compiled import compiled
from vexlib.text.tokens import Tokens

SECOND = (1 << 32) - 1


def terms(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """The first token and the key of every term, in reading order."""
    return _terms(tokens.word, is_word(tokens), tokens.bounds)


@compiled
def _terms(word: np.ndarray, usable: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    position, key, size = np.empty(2 * len(word), np.int32), np.empty(2 * len(word), np.int64), 0
    for sentence in range(len(bounds) - 1):
        for token in range(bounds[sentence], bounds[sentence + 1]):
            if usable[token]:
                position[size], key[size] = token, np.int64(word[token]) << 32
                size += 1
                if token + 1 < bounds[sentence + 1] and usable[token + 1]:
                    position[size], key[size] = token, key[size - 1] + word[token + 1] + 1
                    size += 1
    return position[:size], key[:size]


def rekeyed(key: np.ndarray, index: np.ndarray) -> np.ndarray:
    """The keys under another vocabulary, in which word i is `index[i]`."""
    new = np.append(np.int64(-1), index)
    return (new[1:][key >> 32] << 32) + (new + 1)[key & SECOND]


def spelled(key: np.ndarray, words: list[str] | pa.Array) -> pl.Series:
    """Each term as text."""
    names = pl.Series(words, dtype=pl.String)
    return names.gather(key >> 32) + pl.Series([""]).append(" " + names).gather(key & SECOND)
