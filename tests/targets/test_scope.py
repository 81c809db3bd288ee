import numpy as np
import pytest

from vexlib.targets.normalising import normalise
from vexlib.targets.patterns import FAMILIES, OTHER
from vexlib.targets.scope import clauses, valence
from vexlib.text.tokens import Tokens, tokenize


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("it isn't very good", "+++--"),
        ("not one two three four five", "+----+"),
        ("not cheap but good", "+-++"),
        ("not cheap, good", "+-++"),
        ("if it is not at all good, fine", "+000000++"),
        ("I think not. Good", "+++-+"),
    ],
)
def test_valence(text, expected):
    assert "".join("0+-"[v] for v in valence(normalise(tokenize([text])))) == expected


def test_scope_never_crosses_cells():
    assert valence(tokenize(["not", "good", "if", "bad"])).tolist() == [1, 1, 1, 1]


def test_other_lists():
    tokens = tokenize(["rather good", "without faults", "no good"])
    assert valence(tokens, frozenset(["rather"]), frozenset(["without"]))[1::2].tolist() == [-1, 0, 1]
    assert valence(tokens)[1::2].tolist() == [1, -1, -1]


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        ("screen/n and keys/n are/v great/a", "00000"),
        ("love/v screen/n and keys/n", "0000"),
        ("great/a screen/n , awful/a keys/n", "00111"),
        ("screen/n is/v big/a and bright/a", "00000"),
        ("big/a but dim/a", "011"),
    ],
)
def test_clauses(tagged, expected):
    words, _, names = zip(*(token.partition("/") for token in tagged.split()), strict=True)
    family = np.array([FAMILIES.index(name) if name else OTHER for name in names])
    assert "".join(map(str, clauses(Tokens.given([words]), family))) == expected
