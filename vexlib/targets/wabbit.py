"""The paper's classifier of subjectivity and of polarity. Only the book installs Vowpal Wabbit."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

from vexlib.targets.lexicon import Lexicon
from vexlib.text.tokens import Tokens

_SYNTAX = re.compile(r"[%:|\s]")


def escaped(term: str) -> str:
    """A feature's name, free of the characters that Vowpal Wabbit reads as syntax. No two terms share one.

    >>> escaped("a:b|c d")
    'a%3a;b%7c;c%20;d'
    """
    return _SYNTAX.sub(lambda found: f"%{ord(found[0]):x};", term)


def examples(tokens: Tokens, lexicon: Lexicon) -> np.ndarray:
    """For each sentence, the lexicon's terms in it as a line of features. A repeated feature counts again."""
    position, entry = lexicon.find(tokens)
    term, used = pd.factorize(entry)
    # The prefix keeps a number from being read as a feature's index.
    names = pl.Series(["_" + escaped(name) for name in lexicon.term.take(used).to_pylist()], dtype=pl.String)
    found = pl.DataFrame({"sentence": tokens.sentence[position], "name": names.gather(term)})
    joined = found.group_by("sentence").agg(pl.col("name").str.join(" "))
    lines = np.full(len(tokens.bounds) - 1, "", object)
    lines[joined["sentence"].to_numpy()] = joined["name"].to_numpy()
    return lines


class Wabbit(ClassifierMixin, BaseEstimator):
    """Logistic regression by Vowpal Wabbit on lines from `examples`, with labels True and False.

    It makes one pass, as the program does by default, over the examples in a seeded random order.
    """

    def __init__(self, learning_rate: float = 0.5, seed: int = 0):
        self.learning_rate = learning_rate
        self.seed = seed

    def fit(self, X: np.ndarray, y: ArrayLike) -> Self:
        order = np.random.default_rng(self.seed).permutation(len(X))
        lines = np.where(y, "1 | ", "-1 | ").astype(object) + X
        with TemporaryDirectory() as name:
            model = Path(name, "model")
            options = [
                "--loss_function=logistic",
                "-b",
                "22",
                "-l",
                str(self.learning_rate),
                "-f",
                str(model),
            ]
            _run(Path(name), lines[order], options)
            self.model_, self.classes_ = model.read_bytes(), np.array([False, True])
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """The log odds of True, which Vowpal Wabbit clips at ±50."""
        with TemporaryDirectory() as name:
            model, scores = Path(name, "model"), Path(name, "scores")
            model.write_bytes(self.model_)
            _run(Path(name), "| " + X, ["--testonly", "-i", str(model), "-p", str(scores)])
            return np.array(scores.read_text().split(), float)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.decision_function(X) > 0


def _run(folder: Path, lines: np.ndarray, options: list[str]) -> None:
    """Through a file, which is several times faster than a call for each example."""
    from vowpalwabbit import Workspace

    data = folder / "examples"
    data.write_text("\n".join(lines) + "\n", encoding="utf-8")
    Workspace(arg_list=[*options, "--quiet", "-d", str(data)]).finish()
