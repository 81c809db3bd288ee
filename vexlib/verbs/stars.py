"""Training data without labels: expressions of the worst-rated reviews against those of the best-rated."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from vexlib.verbs.expressions import extract
from vexlib.verbs.terms import Phrases

_FILLER = re.compile(r"\s*(one|two|three|four|five) stars?\s*", re.IGNORECASE)


def is_filler(title: str) -> bool:
    """Whether a shop wrote this title, such as "Five Stars", for a reviewer who left it empty."""
    return bool(_FILLER.fullmatch(title))


def starred_phrases(texts: Sequence[str], negative: ArrayLike) -> tuple[Phrases, np.ndarray]:
    """`X` and `y` for `fit`: the texts' expressions, each with the label of its text."""
    found = extract(["" if is_filler(text) else text for text in texts])
    return found.phrases(), np.asarray(negative)[found.spans().cell]
