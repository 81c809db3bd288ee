import pickle
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from vexlib import InputError, MarkovNetwork
from vexlib.verbs.features import describe, template_of
from vexlib.verbs.terms import Phrases

FORMAT_1 = Path(__file__).with_name("format-1.npz")


@pytest.fixture
def model(training):
    return MarkovNetwork(C=1.0).fit(*training)


def table_1(terms):
    """The features of a phrase, worked out apart from the library."""
    found = {("unigram", term) for term in terms}
    for a, b in product(terms, terms):
        if (clique := f"{a[-2:]}-{b[-2:]}") in ("NN-VB", "NN-JJ", "RB-VB"):
            found.add((clique, f"{a} {b}"))
            if a in ("not-RB", "never-RB", "nothing-NN"):
                found.add((f"{clique} negated", f"NEGATOR {b}"))
    return found


def test_it_equals_the_normalised_product_of_the_potentials(model, training):
    names = [describe(feature, list(model.vocabulary_)) for feature in model.features_]
    weight = defaultdict(float, zip(names, model.coef_[0], strict=True))

    def potential(terms, y):
        return np.prod([np.exp(y * w / 2) for w in [*model.intercept_, *map(weight.get, table_1(terms))]])

    joint = np.array([[potential(terms, y) for y in (-1, +1)] for terms in training[0]])
    assert model.predict_proba(training[0]) == pytest.approx(joint / joint.sum(1, keepdims=True))
    assert (model.predict(training[0]) == joint.argmax(1)).all()


def test_it_equals_logistic_regression_on_the_same_features(model, training):
    X, y = training
    rows = DictVectorizer(sparse=False).fit_transform([{str(f): 1 for f in table_1(terms)} for terms in X])
    regression = LogisticRegression(C=1.0, tol=1e-9, max_iter=1000).fit(rows, y)
    assert set(template_of(model.features_)) == set(range(7))
    assert model.predict_proba(X) == pytest.approx(regression.predict_proba(rows), abs=1e-4)


def test_an_explanation_adds_up_to_the_log_odds(model, phrases):
    for asked in ("The fan does not work", "", phrases("nothing-NN work-VB new-JJ")):
        weights = model.explain(asked).weight
        odds = model.decision_function([asked] if isinstance(asked, str) else asked)
        assert weights.sum() == pytest.approx(odds[0])
        assert weights.abs().is_monotonic_decreasing


def test_what_one_negator_taught_holds_for_another(phrases):
    model = MarkovNetwork().fit(phrases("not-RB work-VB", "work-VB"), [True, False])
    never, always = model.decision_function(phrases("never-RB work-VB", "always-RB work-VB"))
    assert never > always


def test_templates_can_be_left_out(training):
    assert set(template_of(MarkovNetwork(templates=["NN-VB"]).fit(*training).features_)) == {1}
    with pytest.raises(InputError, match="NN-JJ negated"):
        MarkovNetwork(templates=["NN-XX"]).fit(*training)


def test_scikit_learns_conventions(model, training):
    assert clone(model).get_params() == model.get_params()
    with pytest.raises(NotFittedError):
        clone(model).predict(["it broke"])
    assert cross_val_score(model, *training, cv=3, error_score="raise").min() > 0.7
    texts = pd.Series(["it broke", "it works"], [7, 3])
    pipeline = make_pipeline(FunctionTransformer(Phrases.of), MarkovNetwork()).fit(texts, [1, -1])
    assert pipeline.predict(texts).tolist() == [1, -1]
    assert model.predict_proba([]).shape == (0, 2)


def test_one_class_is_refused():
    with pytest.raises(InputError, match="two classes"):
        MarkovNetwork().fit(["it broke", "it leaks"], [1, 1])


def test_a_saved_model_comes_back_the_same(model, training, tmp_path):
    model.save(tmp_path / "model")
    loaded = MarkovNetwork.load(tmp_path / "model")
    assert loaded.get_params() == model.get_params()
    assert (loaded.predict_proba(training[0]) == model.predict_proba(training[0])).all()
    assert loaded.explain("the lid broke").equals(model.explain("the lid broke"))


def test_format_1_always_opens(phrases):
    """The file's weights: prior −1, work −2, NEGATOR work 4, fan work 0.5."""
    asked = phrases("work-VB", "never-RB work-VB", "fan-NN work-VB", "new-JJ")
    assert MarkovNetwork.load(FORMAT_1).decision_function(asked).tolist() == [-3, 1, -2.5, -1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"markov_format": 2}, "newer"),
        ({"coef": [[1.0]]}, "damaged"),
        ({"coef": [[np.nan] * 3]}, "damaged"),
        ({"intercept": []}, "damaged"),
        ({"classes": [True]}, "damaged"),
        ({"features": [3, 2, 1]}, "damaged"),
        ({"features": [], "coef": []}, "damaged"),
    ],
)
def test_a_model_with_wrong_arrays_is_refused(tmp_path, change, cause):
    with np.load(FORMAT_1) as stored:
        np.savez(tmp_path / "model.npz", **{**stored, **change})
    with pytest.raises(InputError, match=f"model.npz .*{cause}"):
        MarkovNetwork.load(tmp_path / "model.npz")


def test_a_cut_or_flipped_file_is_refused_or_unharmed(tmp_path):
    whole, path = FORMAT_1.read_bytes(), tmp_path / "model"
    for at in range(0, len(whole), 19):
        path.write_bytes(whole[:at])
        with pytest.raises(InputError, match="damaged"):
            MarkovNetwork.load(path)
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :])
        try:
            assert MarkovNetwork.load(path).coef_.tolist() == [[-2, 0.5, 4]]
        except InputError as error:
            assert "damaged" in str(error)


def test_a_pickle_is_never_run(tmp_path):
    class Touches:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    (tmp_path / "bare").write_bytes(pickle.dumps(Touches()))
    np.savez(tmp_path / "inside.npz", markov_format=np.array([Touches()]))
    for name in ("bare", "inside.npz"):
        with pytest.raises(InputError, match="not a model"):
            MarkovNetwork.load(tmp_path / name)
    assert not (tmp_path / "ran").exists()
