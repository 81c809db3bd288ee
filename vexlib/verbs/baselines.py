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

    def decision_function(self, X: Phrases | Sequence[str]) -> np.ndarray:
        """A score that ranks expressions as their probabilities do. Above 0 is negative."""
        return self._decide(self.vectorizer_.transform(Phrases.of(X)))

    def predict(self, X: Phrases | Sequence[str]) -> np.ndarray:
        return self.classes_[(self.decision_function(X) > 0).astype(int)]

    def _grams(self, terms: list[str]) -> list[str]:
        return terms + [f"{a} {b}" for a, b in zip(terms, terms[1:], strict=False) if self.bigrams]

    def _fit(self, bags: csr_matrix, labels: np.ndarray) -> None:
        raise NotImplementedError

    def _predict_proba(self, bags: csr_matrix) -> np.ndarray:
        raise NotImplementedError

    def _decide(self, bags: csr_matrix) -> np.ndarray:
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

    def _decide(self, bags: csr_matrix) -> np.ndarray:
        return np.diff(self.model_.predict_joint_log_proba(bags)).ravel()


class LibSVM(_BagOfTerms):
    """LIBSVM with its probability estimates. Needs `libsvm-official`, which is not in the core install.

    The estimates cost five more fits and leave the ranking as it is, so `probability=False` skips them.
    (They reverse it for a model that does worse than chance across those fits.)
    """

    def __init__(
        self,
        bigrams: bool = True,
        C: float = 1.0,
        kernel: str = "rbf",
        gamma: float = 0.1,
        probability: bool = True,
    ):
        self.bigrams = bigrams
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.probability = probability

    def _fit(self, bags: csr_matrix, labels: np.ndarray) -> None:
        from libsvm.svmutil import svm_train

        ctypes.CDLL(None).srand(0)  # the probability fit shuffles its folds with C's rand
        kernel = {"linear": 0, "rbf": 2}[self.kernel]
        options = f"-q -b {self.probability:d} -m 1000 -t {kernel} -c {self.C} -g {self.gamma}"
        self.model_ = svm_train(labels, csr_matrix(bags).sorted_indices(), options)

    def _predict_proba(self, bags: csr_matrix) -> np.ndarray:
        return self._outputs(bags, "-b 1").reshape(-1, 2)[:, np.argsort(self.model_.get_labels())]

    def _decide(self, bags: csr_matrix) -> np.ndarray:
        # LIBSVM's decision value is positive for the label that it met first.
        return self._outputs(bags, "-b 0").ravel() * (1 if self.model_.get_labels()[0] else -1)

    def _outputs(self, bags: csr_matrix, options: str) -> np.ndarray:
        from libsvm.svmutil import svm_predict

        return np.array(svm_predict([], csr_matrix(bags).sorted_indices(), self.model_, f"-q {options}")[2])
