"""Algorithm 1: a verb phrase, its subject on the left, and its complements on the right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vexlib.text.compiled import compiled
from vexlib.text.parsing import PHRASES, TAGS, Parsed, parse
from vexlib.verbs.terms import Phrases

_BE = frozenset(["be", "am", "is", "are", "was", "were", "been", "being", "'s", "'m", "'re", "ai"])
_IS_VERB = np.char.startswith(TAGS, "VB")
_NP, _VP = (PHRASES.tolist().index(phrase) for phrase in ("NP", "VP"))
_FOLLOWS = np.isin(PHRASES, ["PP", "PRT", "ADJP", "ADVP", "NP"])


@dataclass(frozen=True)
class Expressions:
    """The verb expressions of a batch, in reading order, as positions among its tokens."""

    parsed: Parsed
    first: np.ndarray
    last: np.ndarray  #: one past the end
    head: np.ndarray  #: the verb phrase's last verb other than *be*

    def phrases(self) -> Phrases:
        """The expressions as the models take them."""
        return Phrases.between(self.parsed, self.first, self.last)

    def spans(self) -> pd.DataFrame:
        """`cell start end verb_start`: which text each expression is in, and its offsets there."""
        tokens = self.parsed.tokens
        start, end = tokens.start[self.first], tokens.end[self.last - 1]
        return pd.DataFrame(
            {
                "cell": tokens.text[self.head],
                "start": start,
                "end": end,
                "verb_start": tokens.start[self.head],
            }
        )


def extract(texts: Sequence[str] | Parsed, max_chunks: int = 5, *, contiguous: bool = True) -> Expressions:
    """Find the verb expressions of at most `max_chunks` chunks (the paper's K).

    The paper's text says that an expression is contiguous. Its pseudocode steps over chunks of other
    kinds, which is what `contiguous=False` does.

    >>> extract(["Sadly, the lights went out."]).spans()[["start", "end"]].values.tolist()
    [[7, 26]]
    """
    parsed = texts if isinstance(texts, Parsed) else parse(texts)
    tokens = parsed.tokens
    is_be = np.array([word in _BE for word in tokens.words], bool)
    verbs = np.flatnonzero(_IS_VERB[parsed.tag] & ~is_be[tokens.word])
    bounds, phrase = parsed.phrases()
    head = np.full(len(phrase), -1)
    np.maximum.at(head, np.searchsorted(bounds, verbs, "right") - 1, verbs)
    centres = np.flatnonzero((phrase == _VP) & (head >= 0))
    left, right = _grow(centres, phrase, tokens.sentence[bounds[:-1]], max_chunks, contiguous)
    return Expressions(parsed, bounds[left], bounds[right + 1], head[centres])


@compiled
def _grow(
    centres: np.ndarray, phrase: np.ndarray, sentence: np.ndarray, max_chunks: int, contiguous: bool
) -> tuple[np.ndarray, np.ndarray]:
    left, right = centres.copy(), centres.copy()
    for found, i in enumerate(centres):
        count = 1
        if i > 0 and sentence[i - 1] == sentence[i] and phrase[i - 1] == _NP and count < max_chunks:
            left[found], count = i - 1, count + 1
        for j in range(i + 1, len(phrase)):
            if count >= max_chunks or sentence[j] != sentence[i]:
                break
            if _FOLLOWS[phrase[j]]:
                right[found], count = j, count + 1
            elif contiguous:
                break
    return left, right
