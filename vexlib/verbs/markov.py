"""The paper's Markov network, as a scikit-learn classifier."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression

from vexlib.errors import InputError
from vexlib.verbs.features import TEMPLATES, features, template_of
from vexlib.verbs.network import Network
from vexlib.verbs.terms import Phrases


class MarkovNetwork(Network, ClassifierMixin, BaseEstimator):
    """P(negative | expression) from the cliques {VB, NN, Y}, {VB, RB, Y} and {NN, JJ, Y}.

    Every word is observed, so the paper's equations 1-4 are a logistic regression on the cliques' features:
    a feature's weight is λ(f, Y=+1) − λ(f, Y=−1). `X` is `Phrases` or a list of strings, and the greater of
    the two labels in `y` (True, or +1) means negative.

    :param C: inverse strength of the L2 penalty.
    :param templates: which of the seven templates to use.

    >>> model = MarkovNetwork().fit(["it stopped working", "it works well"], [True, False])
    >>> model.predict(["the fan stopped"]).tolist()
    [True]
    """

    trained_on_: str  #: set by `train_model`: which texts it used

    def fit(self, X: Phrases | Sequence[str], y: ArrayLike) -> Self:
        """Maximise the penalised conditional likelihood."""
        if len(np.unique(y)) != 2:
            raise InputError("training needs expressions of two classes, negative and other")
        if not self.templates or not set(self.templates) <= set(TEMPLATES):
            raise InputError(f"templates must be a list of some of {', '.join(TEMPLATES)}")
        phrases = Phrases.of(X)
        self.vocabulary_ = {
            term: i for i, term in enumerate(sorted(phrases.terms[t] for t in set(phrases.term)))
        }
        fired = np.unique(features(phrases, self.vocabulary_)[0])
        self.features_ = fired[
            np.isin(template_of(fired), [TEMPLATES.index(name) for name in self.templates])
        ]
        # Weighing every example by C is the same penalty, and scikit-learn 1.10 renames its own `C`.
        fitted = LogisticRegression(solver="newton-cg", tol=1e-7)
        fitted.fit(self.feature_matrix(phrases), y, sample_weight=np.full(len(phrases), self.C))
        self.classes_, self.coef_, self.intercept_ = fitted.classes_, fitted.coef_, fitted.intercept_
        return self
