from itertools import product

import numpy as np
import pytest

from vexlib.issues.bag import is_verdict, vectors_of
from vexlib.issues.encoder import _likeliest
from vexlib.issues.grouping import unit
from vexlib.verbs.terms import Phrases


@pytest.mark.parametrize("seed", range(20))
def test_decoding_finds_the_best_of_all_well_formed_paths(seed):
    scores = np.random.default_rng(seed).normal(size=(6, 3))
    paths = [p for p in product(range(3), repeat=6) if (0, 2) not in zip((0, *p), p, strict=False)]
    assert tuple(_likeliest(scores.tolist())) == max(paths, key=lambda path: scores[range(6), path].sum())


def test_a_verdict_names_no_fault():
    phrases = Phrases.of(["I returned it", "don't waste your money", "the cursor returns to the top"])
    assert is_verdict(phrases).tolist() == [True, True, False]


def test_phrases_of_like_words_have_like_vectors():
    phrases = ["the battery died", "batteries die", "the zipper split", "the zxqv broke", "a zxqv fell"]
    alike = (vectors := unit(vectors_of(Phrases.of(phrases)))) @ vectors.T
    assert alike[0, 1] > 0.95 > 0.5 > alike[0, 2]
    assert alike[3, 4] > 0.4  # a word outside the table still matches itself
