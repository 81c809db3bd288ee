import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from sklearn.feature_extraction.text import CountVectorizer

from vexlib.errors import InputError
from vexlib.targets import counting
from vexlib.targets.counting import add_up, chi2, count_chi2, count_pmi, is_positive, pmi


@pytest.fixture
def sentences(random_cells):
    texts = [text for text in random_cells(1, 300, " ".join(f"w{i}" for i in range(25))) if text]
    return texts, np.random.default_rng(1).random(len(texts)) < 0.7


def test_counts_equal_countvectorizers_and_chi2_equals_scipys(sentences):
    texts, positive = sentences
    vectorizer = CountVectorizer(ngram_range=(1, 2), binary=True)
    holds = pd.DataFrame(
        vectorizer.fit_transform(texts).toarray(), columns=vectorizer.get_feature_names_out()
    )
    ours = chi2(count_chi2(texts, positive), least=1).set_index("term")
    assert ours["count"].to_dict() == holds.sum().to_dict()
    for term, score in ours.score[::7].items():
        a, b = holds[term][positive], holds[term][~positive]
        table = [[a.sum(), b.sum()], [(1 - a).sum(), (1 - b).sum()]]
        expected = chi2_contingency(table, correction=False).statistic * np.sign(a.mean() - b.mean())
        assert score == pytest.approx(expected)


def test_terms_stay_within_sentences_and_hold_no_punctuation():
    table = chi2(count_chi2(["Good, good fan. Sooo quiet =)", "x"], [True, False]), least=1)
    assert set(table.term) == {"good", "fan", "good fan", "so", "quiet", ":)", "so quiet", "quiet :)", "x"}
    assert set(table["count"]) == {1}


@pytest.mark.parametrize(("count", "score"), [(count_chi2, chi2), (lambda cells, _: count_pmi(cells), pmi)])
@pytest.mark.parametrize("size", [1, 7])
def test_batching_and_order_change_nothing(count, score, size, random_cells, monkeypatch):
    monkeypatch.setattr(counting, "_PENDING", 3000)  # so that the stream is merged several times
    cells = random_cells(size)
    positive = np.arange(len(cells)) % 3 > 0
    batches = [count(cells[i : i + size], positive[i : i + size]) for i in range(0, len(cells), size)]
    sent = pickle.loads(pickle.dumps(batches[::-1]))
    pd.testing.assert_frame_equal(score(add_up(sent)), score(count(cells, positive)))


def test_pmi_by_hand():
    far = "x " * counting.NEAR
    cells = ["excellent fan", "fan. Excellent", "excellent", "poor fan", f"fan {far} poor", "fan"]
    table = pmi(count_pmi(cells)).set_index("term")
    assert table.score["fan"] == pytest.approx(np.log2((2 / 3 + 1 / 5) / (1 / 2 + 1 / 5)))
    assert table["count"]["fan"] == 5


def test_a_term_in_every_sentence_scores_zero():
    assert chi2(count_chi2(["fan", "fan"], [True, False])).score.tolist() == [0]


@pytest.mark.parametrize(
    ("learn", "message"),
    [
        (lambda: chi2(count_chi2(["good", ""], [True, False])), "no negative one"),
        (lambda: chi2(add_up([])), "needs positive and negative"),
        (lambda: pmi(count_pmi(["excellent fan"])), 'has no "poor"'),
        (lambda: pmi(count_pmi([])), 'has no "excellent" or "poor"'),
    ],
)
def test_one_sided_text_is_refused(learn, message):
    with pytest.raises(InputError, match=message):
        learn()


def test_positive_is_the_top_two_fifths():
    assert is_positive([1, 3, 4, 5], 5).tolist() == is_positive([1, 6, 7, 10], 10).tolist() == [0, 0, 1, 1]
