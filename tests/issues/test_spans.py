from itertools import product

import numpy as np
import pytest

from vexlib.issues.bag import is_verdict, vectors_of
from vexlib.issues.encoder import Words, _likeliest, _spans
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


@pytest.mark.parametrize(("gap", "expected"), [(0, [(0, 3)]), (1, [(0, 2)])])
def test_a_span_does_not_stop_at_a_hyphen_within_a_word(gap, expected):
    start, end = np.array([[0, 1, 2 + gap], [1, 2, 7 + gap]])  # "t-shirt" or "t- shirt"
    words = Words(np.zeros(3), start, end, *np.eye(3, dtype=bool)[:2], *[None] * 4)
    assert list(zip(*_spans(words, np.eye(3)[[1, 2, 0]]), strict=True)) == expected
