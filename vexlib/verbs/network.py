"""A fitted Markov network: scoring, saving and loading. It does without scikit-learn, which is slow to import."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from scipy.special import expit

from vexlib.errors import InputError
from vexlib.files import check_writable, written_whole
from vexlib.models import FOLDER
from vexlib.verbs.features import TEMPLATES, describe, features
from vexlib.verbs.terms import Phrases

FORMAT = 1


class Network:
    """The weights that `MarkovNetwork.fit` learns, and all that is done with them."""

    vocabulary_: dict[str, int]
    features_: np.ndarray  # sorted; see `features`
    coef_: np.ndarray
    intercept_: np.ndarray
    classes_: np.ndarray

    def __init__(self, C: float = 0.1, templates: Sequence[str] = TEMPLATES):
        self.C = C
        self.templates = templates

    def _check_fitted(self) -> None:
        if not hasattr(self, "features_"):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError("this network has no weights yet; call `fit` or `load` first")

    def feature_matrix(self, X: Phrases | Sequence[str]) -> csr_matrix:
        """Which of the model's features fire in each expression."""
        self._check_fitted()
        phrases = Phrases.of(X)
        feature, bounds = features(phrases, self.vocabulary_)
        column = np.searchsorted(self.features_, feature).clip(max=len(self.features_) - 1)
        known = self.features_[column] == feature
        bounds = np.append(0, np.cumsum(known))[bounds]
        return csr_matrix((np.ones(bounds[-1]), column[known], bounds), (len(phrases), len(self.features_)))

    def decision_function(self, X: Phrases | Sequence[str]) -> np.ndarray:
        """The log odds that each expression is negative."""
        return self.feature_matrix(X) @ self.coef_[0] + self.intercept_[0]

    def predict_proba(self, X: Phrases | Sequence[str]) -> np.ndarray:
        """Equations 2 and 3. The second column is the probability of a negative opinion."""
        negative = expit(self.decision_function(X))
        return np.column_stack([1 - negative, negative])

    def predict(self, X: Phrases | Sequence[str]) -> np.ndarray:
        """The likelier label of each expression (equation 4)."""
        negative = self.decision_function(X) > 0
        return self.classes_[negative.astype(int)]

    def explain(self, expression: str | Phrases) -> pd.DataFrame:
        """`template feature weight` for one expression, strongest first. They add up to its log odds."""
        columns = self.feature_matrix([expression] if isinstance(expression, str) else expression).indices
        terms = list(self.vocabulary_)
        rows = [(*describe(self.features_[i], terms), self.coef_[0, i]) for i in columns]
        table = pd.DataFrame(
            [*rows, ("prior", "", self.intercept_[0])], columns=["template", "feature", "weight"]
        )
        return table.sort_values("weight", key=abs, ascending=False, ignore_index=True)

    def save(self, path: str | Path) -> None:
        """Write the model as plain NumPy arrays in one zip file, with a format version."""
        self._check_fitted()
        path = Path(path).expanduser()
        check_writable(path)
        with written_whole(path) as draft, draft.open("wb") as file:
            np.savez_compressed(
                file,
                markov_format=FORMAT,
                terms=np.frombuffer("\n".join(self.vocabulary_).encode(), np.uint8),
                features=self.features_,
                coef=self.coef_,
                intercept=self.intercept_,
                classes=np.array(self.classes_.tolist()),
                C=self.C,
                templates=np.array(self.templates),
            )

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a saved model. No code in the file is run."""
        try:
            with (
                Path(path).expanduser().open("rb") as file,
                np.lib.npyio.NpzFile(file, allow_pickle=False) as stored,
            ):
                if stored["markov_format"] > FORMAT:
                    raise InputError(f"{path} was saved by a newer vexlib; upgrade to open it")
                return cls._restored(stored)
        except InputError:
            raise
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise InputError(f"cannot read the model {path}: {error.strerror}") from None
        except Exception as error:  # zipfile, zlib and NumPy have a dozen ways to say so
            raise InputError(f"{path} is damaged, or is not a model from `vexlib train`") from error

    @classmethod
    def _restored(cls, stored: Mapping[str, np.ndarray]) -> Self:
        model = cls(float(stored["C"]), tuple(stored["templates"].tolist()))
        model.vocabulary_ = {term: i for i, term in enumerate(stored["terms"].tobytes().decode().split("\n"))}
        model.features_, model.classes_ = stored["features"].ravel(), stored["classes"].reshape(2)
        model.coef_ = stored["coef"].reshape(1, len(model.features_))
        model.intercept_ = stored["intercept"].reshape(1)
        in_order = model.features_[0] >= 0 and (np.diff(model.features_) > 0).all()
        if not (in_order and np.isfinite(model.coef_ + model.intercept_).all()):
            raise ValueError("the features are out of order, or a weight is not a number")
        return model


@cache
def bundled() -> Network:
    """The network that we trained on the titles of electronics reviews."""
    return Network.load(FOLDER / "markov.npz")
