"""The paper's baselines, on unigrams (and bigrams) of the same terms that the Markov network sees."""

import ctypes
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from vexlib.verbs.terms import Phrases


class _BagOfTerms(ClassifierMixin, BaseEstimator):
    bigrams: bool

    def fit(self, X: Phrases | Sequence[str], y: ArrayLike) -> Self:
        self.vectorizer_ = CountVectorizer(analyzer=self._grams, binary=True, dtype=np.float64)
        self.classes_, labels = np.unique(y, return_inverse=True)
        self._fit(self.vectorizer_.fit_transform(Phrases.of(X)), labels)
        return self

    def predict_proba(self, X: Phrases | Sequence[str]) -> np.ndarray:
        """The second column is the probability of a negative opinion."""
        return self._predict_proba(self.vectorizer_.transform(Phrases.of(X)))

    def predict(self, X: Phrases | Sequence[str]) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _grams(self, terms: list[str]) -> list[str]:
        return terms + [f"{a} {b}" for a, b in zip(terms, terms[1:], strict=False) if self.bigrams]

    def _fit(self, bags: csr_matrix, labels: np.ndarray) -> None:
        raise NotImplementedError

    def _predict_proba(self, bags: csr_matrix) -> np.ndarray:
        raise NotImplementedError


class NaiveBayes(_BagOfTerms):
    """Multinomial Naive Bayes with additive smoothing `alpha`."""

    def __init__(self, bigrams: bool = True, alpha: float = 1.0):
        self.bigrams = bigrams
        self.alpha = alpha

    def _fit(self, bags: csr_matrix, labels: np.ndarray) -> None:
        self.model_ = MultinomialNB(alpha=self.alpha).fit(bags, labels)

    def _predict_proba(self, bags: csr_matrix) -> np.ndarray:
        return self.model_.predict_proba(bags)


class LibSVM(_BagOfTerms):
    """LIBSVM with its probability estimates. Needs `libsvm-official`, which is not in the core install."""

    def __init__(self, bigrams: bool = True, C: float = 0.3, kernel: str = "linear", gamma: float = 0.1):
        self.bigrams = bigrams
        self.C = C
        self.kernel = kernel
        self.gamma = gamma

    def _fit(self, bags: csr_matrix, labels: np.ndarray) -> None:
        from libsvm.svmutil import svm_train

        ctypes.CDLL(None).srand(0)  # the probability fit shuffles its folds with C's rand
        kernel = {"linear": 0, "rbf": 2}[self.kernel]
        options = f"-q -b 1 -m 1000 -t {kernel} -c {self.C} -g {self.gamma}"
        self.model_ = svm_train(labels, csr_matrix(bags).sorted_indices(), options)

    def _predict_proba(self, bags: csr_matrix) -> np.ndarray:
        from libsvm.svmutil import svm_predict

        estimates = svm_predict([], csr_matrix(bags).sorted_indices(), self.model_, "-q -b 1")[2]
        return np.array(estimates).reshape(-1, 2)[:, np.argsort(self.model_.get_labels())]
