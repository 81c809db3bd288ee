"""The fast method sees a phrase as a bag of lemmas, whose vectors add up to its own."""

from functools import cache, lru_cache
from hashlib import shake_128

import numpy as np
from scipy.sparse import csr_matrix

from vexlib.models import FOLDER
from vexlib.verbs.terms import Phrases

WIDTH = 96
UNKNOWN_LENGTH = 150  # that of a rare word in the table

# What an unhappy buyer says and does, whatever the fault.
_VERDICTS = frozenset(
    """buy-VB purchase-VB order-VB return-VB recommend-VB regret-VB avoid-VB beware-VB bother-VB hate-VB suck-VB
    waste-VB waste-NN money-NN refund-NN junk-NN crap-NN garbage-NN star-NN review-NN disappoint-VB
    disappointed-JJ disappointing-JJ disappointment-NN""".split()
)


def is_verdict(phrases: Phrases) -> np.ndarray:
    """Which phrases, such as "I returned it", condemn the product without naming a fault."""
    condemns = np.array([term in _VERDICTS for term in phrases.terms], bool)[phrases.term]
    return np.diff(np.append(0, np.cumsum(condemns))[phrases.bounds]) > 0


def vectors_of(phrases: Phrases) -> np.ndarray:
    """One row for each phrase."""
    used, term = np.unique(phrases.term, return_inverse=True)
    rows = np.frombuffer(b"".join([_vector(phrases.terms[i][:-3]) for i in used.tolist()]), np.int8)
    bags = csr_matrix((np.ones(len(term), np.float32), term, phrases.bounds), (len(phrases), len(used)))
    return bags @ rows.reshape(-1, WIDTH).astype(np.float32)


@cache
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
