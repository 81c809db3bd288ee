"""How far a word's effect reaches: shifters, conditionals and clauses."""

import numpy as np

from vexlib.targets.normalising import among
from vexlib.targets.patterns import FAMILIES
from vexlib.text.tokens import Tokens

# The paper's lists would read "rather good" as negative and miss "no good", so the default ones differ.
SHIFTERS = frozenset(["not", "never", "nothing", "scarcely", "no", "hardly", "barely", "without"])
CONDITIONALS = frozenset(["if", "unless", "despite"])
REACH = 4  # tokens after a shifter

_BREAKS = frozenset([";", ":", "--", "—", "...", "..", "…", "but", "although", "though", "whereas", "except"])
_PAUSES = frozenset([",", "-", "–", "(", ")", "and", "because", "while", "yet", "however"])


def valence(
    tokens: Tokens, shifters: frozenset[str] = SHIFTERS, conditionals: frozenset[str] = CONDITIONALS
) -> np.ndarray:
    """What each token's sentiment is multiplied by: −1 after a shifter, 0 after a conditional, otherwise 1.

    A shifter covers the next `REACH` tokens and a conditional all that follow. Both stop at the end of the
    sentence, at a comma or a like mark, and at a conjunction such as *and* or *but*.
    """
    position = np.arange(len(tokens))

    def latest(chosen: np.ndarray) -> np.ndarray:
        return np.maximum.accumulate(np.where(chosen, position, -1))

    opening = latest(_opens(tokens, _BREAKS | _PAUSES))
    shifter, conditional = latest(among(tokens, shifters)), latest(among(tokens, conditionals))
    shifted = (opening <= shifter) & (shifter < position) & (position <= shifter + REACH)
    neutral = (opening <= conditional) & (conditional < position)
    return np.where(neutral, 0, np.where(shifted, -1, 1)).astype(np.int8)


def clauses(tokens: Tokens, family: np.ndarray) -> np.ndarray:
    """Which clause of the batch each token is in.

    *But* and the like always open a clause. A comma or *and* does so only between two statements, so that
    "the screen and keys are great" is one clause and "great screen, awful keys" is two.
    """
    breaks, opens = _opens(tokens, _BREAKS), _opens(tokens, _BREAKS | _PAUSES)
    piece, hard = np.cumsum(opens) - 1, breaks[opens]

    def holds(*names: str) -> np.ndarray:
        return np.bincount(piece, np.isin(family, [FAMILIES.index(name) for name in names])) > 0

    says = holds("v", "a")
    said = np.cumsum(says) - says
    said_since_break = said > np.maximum.accumulate(np.where(hard, said, 0))
    return np.cumsum(hard | (said_since_break & says & holds("n", "prp")))[piece] - 1


def _opens(tokens: Tokens, marks: frozenset[str]) -> np.ndarray:
    opens = among(tokens, marks)
    opens[tokens.bounds[:-1]] = True
    return opens
