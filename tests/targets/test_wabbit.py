import numpy as np
import pandas as pd
import pytest

from vexlib.targets.lexicon import Lexicon
from vexlib.targets.wabbit import Wabbit, escaped, examples
from vexlib.text.tokens import Tokens

pytest.importorskip("vowpalwabbit", reason="Vowpal Wabbit is installed with the book")


def lines(*sentences):
    terms = ["a:b|c", "a:2", "a", "a a", "7", "07", ":)", "|"]
    lexicon = Lexicon(pd.DataFrame({"term": terms, "score": 1}))
    return examples(Tokens.given([sentence.split() for sentence in sentences]), lexicon)


def test_escaped_names_are_distinct_and_free_of_syntax():
    names = {escaped(term) for term in ["a:b", "a|b", "a b", "a\nb", "a%3a;b", "a_b"]}
    assert len(names) == 6 and not set("".join(names)) & set(":| \n")


def test_a_line_for_every_sentence():
    assert lines("a a", "unknown", ":)").tolist() == ["_a _a%20;a _a", "", "_%3a;)"]


@pytest.mark.parametrize(("yes", "no"), [("a:b|c", "a:2"), ("7", "07"), (":)", "a")])
def test_awkward_terms_are_learned_as_plain_features(yes, no):
    model = Wabbit().fit(lines(*[yes, no] * 50), [True, False] * 50)
    first, unknown, second = model.decision_function(lines(yes, "unknown", no))
    assert first > 1 > abs(unknown) and second < -1


def test_a_repeated_term_counts_again_and_fitting_repeats():
    X, y = lines(*["7", "07"] * 50), [True, False] * 50
    scores = Wabbit().fit(X, y).decision_function(lines("x", "7", "7 x 7"))
    assert np.diff(scores) == pytest.approx(scores[1] - scores[0], abs=1e-4)
    assert np.array_equal(scores, Wabbit().fit(X, y).decision_function(lines("x", "7", "7 x 7")))


def test_scores_are_log_odds():
    model = Wabbit().fit(lines(*["7"] * 2000, *["07"] * 2000), [1, 1, 1, 0] * 500 + [1, 0, 0, 0] * 500)
    assert model.decision_function(lines("7", "07")) == pytest.approx(np.log([3, 1 / 3]), abs=0.2)
