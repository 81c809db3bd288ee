"""The fast method sees a phrase as a bag of lemmas, whose vectors add up to its own."""

from collections.abc import Callable
from functools import lru_cache
from hashlib import shake_128

import numpy as np
from scipy.sparse import csr_matrix

from vexlib.models import FOLDER, LoadedOnce
from vexlib.verbs.terms import Phrases

WIDTH = 96
UNKNOWN_LENGTH = 150  # that of a rare word in the table

# What an unhappy buyer says and does, whatever the fault; and words that add no fault to that.
_VERDICTS = frozenset(
    """buy purchase order return recommend regret avoid beware bother hate like suck waste money refund junk
    crap garbage star review disappoint disappointed disappointing disappointment send back""".split()
)
_EMPTY = frozenset(
    """i me we us you it they them he she one anyone be do have get go give want wish try end save not never ever
    again up very really so just now then also even definitely product item thing unit app amazon store time
    day week month total complete""".split()
)


def is_verdict(phrases: Phrases) -> np.ndarray:
    """Which phrases, such as "I returned it", condemn the product and say nothing more."""

    def has(wanted: Callable[[str], bool]) -> np.ndarray:
        found = np.array([wanted(term[:-3]) for term in phrases.terms], bool)[phrases.term]
        return np.diff(np.append(0, np.cumsum(found))[phrases.bounds]) > 0

    return has(lambda word: word in _VERDICTS) & ~has(
        lambda word: word not in _VERDICTS and word not in _EMPTY
    )


def vectors_of(phrases: Phrases) -> np.ndarray:
    """One row for each phrase."""
    used, term = np.unique(phrases.term, return_inverse=True)
    rows = np.frombuffer(b"".join([_vector(phrases.terms[i][:-3]) for i in used.tolist()]), np.int8)
    bags = csr_matrix((np.ones(len(term), np.float32), term, phrases.bounds), (len(phrases), len(used)))
    return bags @ rows.reshape(-1, WIDTH).astype(np.float32)


@LoadedOnce
def _table() -> dict[str, bytes]:
    with np.load(FOLDER / "words.npz") as stored:
        return dict(zip(stored["words"].tolist(), map(bytes, stored["vectors"]), strict=True))


@lru_cache(maxsize=1 << 16)
def _vector(lemma: str) -> bytes:
    """A word outside the table gets a direction of its own, so that it still matches itself."""
    if lemma in _table():
        return _table()[lemma]
    signs = np.frombuffer(shake_128(lemma.encode()).digest(WIDTH), np.int8) < 0
    return (np.where(signs, 1, -1) * UNKNOWN_LENGTH / WIDTH**0.5).astype(np.int8).tobytes()
