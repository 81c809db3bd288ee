from importlib.util import find_spec

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.svm import SVC

from vexlib.verbs.baselines import LibSVM, NaiveBayes

needs_libsvm = pytest.mark.skipif(not find_spec("libsvm"), reason="libsvm-official is not installed")
MODELS = [NaiveBayes(), pytest.param(LibSVM(), marks=needs_libsvm)]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("negative_first", [True, False])
def test_the_second_column_is_negative_whichever_class_comes_first(model, negative_first, training, phrases):
    X, y = training
    order = np.argsort(y != negative_first, kind="stable")
    model = clone(model).fit(X[order], np.where(y[order], 1, -1))
    asked = phrases("fan-NN break-VB", "fan-NN good-JJ")
    chances = model.predict_proba(asked)
    assert chances[0, 1] > 0.5 > chances[1, 1]
    assert chances.sum(1) == pytest.approx(1)
    assert model.predict(asked).tolist() == [1, -1]


@pytest.mark.parametrize("model", MODELS)
def test_fitting_again_gives_the_same_probabilities(model, training):
    first, second = (clone(model).fit(*training).predict_proba(training[0]) for _ in range(2))
    assert (first == second).all()


def test_naive_bayes_by_hand(phrases):
    model = NaiveBayes(bigrams=False).fit(phrases("a-NN b-VB", "a-NN"), [True, False])
    negative, other = (1 + 1) / (2 + 2), (0 + 1) / (1 + 2)
    assert model.predict_proba(phrases("b-VB"))[0, 1] == pytest.approx(negative / (negative + other))


@pytest.mark.parametrize("bigrams", [True, False])
def test_only_bigrams_see_the_order_of_terms(phrases, bigrams):
    both = phrases("a-NN b-VB", "b-VB a-NN")
    scores = NaiveBayes(bigrams=bigrams).fit(both, [True, False]).decision_function(both)
    assert (scores[0] > scores[1]) == bigrams


@needs_libsvm
@pytest.mark.parametrize("options", [{"kernel": "rbf", "C": 3, "gamma": 0.3}, {"kernel": "linear", "C": 0.1}])
def test_libsvm_reads_its_options_as_scikit_learn_does(options, training):
    X, y = training
    model = LibSVM(probability=False, **options).fit(X, y)
    bags = model.vectorizer_.transform(X).toarray()
    expected = SVC(**options).fit(bags, y).decision_function(bags)
    assert model.decision_function(X) == pytest.approx(expected, abs=0.01)


@needs_libsvm
def test_libsvm_ranks_alike_with_and_without_probabilities(training):
    X, y = training
    scores = LibSVM(probability=False).fit(X, y).decision_function(X)
    chances = LibSVM().fit(X, y).predict_proba(X)[:, 1]
    assert (np.diff(chances[np.argsort(scores)]) >= 0).all()
