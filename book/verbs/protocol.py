"""The data and the models that the experiments on paper 1 share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from book import judged
from book.common import stored
from vexlib import metrics
from vexlib.datasets import products
from vexlib.text.parsing import Parsed
from vexlib.verbs.baselines import LibSVM, NaiveBayes
from vexlib.verbs.expressions import extract
from vexlib.verbs.markov import MarkovNetwork
from vexlib.verbs.stars import is_filler
from vexlib.verbs.terms import Phrases

DOMAINS = ["mouse", "keyboard", "router"]
LABELS = ["model labels", "human labels"]
NETWORK = "Markov network"
METHODS: dict[str, Callable[[], Any]] = {
    "Naive Bayes, unigrams": lambda: NaiveBayes(bigrams=False),
    "Naive Bayes, bigrams": lambda: NaiveBayes(bigrams=True),
    "SVM, unigrams": lambda: LibSVM(bigrams=False, probability=False),
    "SVM, bigrams": lambda: LibSVM(bigrams=True, probability=False),
    NETWORK: lambda: MarkovNetwork(),
}


@dataclass(frozen=True)
class Labelled:
    """Verb expressions and their labels."""

    parsed: Parsed
    phrases: Phrases
    #: `cell start end verb_start negative group`. The index counts all expressions of `parsed`.
    rows: pd.DataFrame

    def reread(self, **reading: Any) -> "Labelled":
        """The same verbs and labels, under another reading of Algorithm 1."""
        return replace(self, phrases=extract(self.parsed, **reading).phrases()[self.rows.index.to_numpy()])

    def where(self, chosen: Any) -> "Labelled":
        chosen = np.asarray(chosen)
        return replace(self, phrases=self.phrases[chosen], rows=self.rows[chosen])

    def weights(self, draws: int = 1000) -> np.ndarray:
        """Bootstrap draws of the groups. Every call gives the same, so all methods' scores are paired."""
        return metrics.resample(self.rows.group, draws, seed=len(self.rows))


def by_stars(reviews: pd.DataFrame) -> Labelled:
    """Expressions in 1-star titles are negative, and those in 5-star titles are not."""
    reviews = reviews[reviews.stars.isin([1, 5]) & ~reviews.title.map(is_filler)]
    found = extract(reviews.title.tolist())
    rows = found.spans()
    source = reviews.iloc[rows.cell]
    rows = rows.assign(negative=source.stars.to_numpy() == 1, group=source.index)
    return Labelled(found.parsed, found.phrases(), rows)


def by_model(reviews: pd.DataFrame) -> Labelled:
    """An expression is negative if its head verb starts in a model-labelled span. Adds the span's `type`."""
    reviews = reviews.reset_index(drop=True)
    found = extract(judged.cells(reviews))
    rows = found.spans()
    types = judged.expression_types(rows, products.labelled_spans(reviews))
    rows = rows.assign(negative=types.notna(), group=rows.cell // 2, type=types)
    return Labelled(found.parsed, found.phrases(), rows)


def by_people(domain: str) -> Labelled:
    """Negative in a phrase that people marked, and not if it names the aspect in an unmarked sentence."""
    sentences = products.issue_phrases(domain)
    found = extract(sentences.text.tolist())
    rows = found.spans()
    marks = judged.human_labels(rows, sentences)
    # This corpus does not say which review a sentence is from, so the sentence is the group.
    rows = rows.assign(negative=marks == 1, group=pd.factorize(sentences.text)[0][rows.cell])
    return Labelled(found.parsed, found.phrases(), rows).where(marks.notna())


@cache
def training() -> Labelled:
    """The titles of camera, laptop and phone reviews, less those of the development phone."""
    return by_stars(products.electronics().query("split == 'train'"))


@cache
def labelled(labels: str, split: str = "test") -> dict[str, Labelled]:
    """The `test` or `dev` products under one of `LABELS`."""
    if labels == "human labels":
        return {name: by_people(name) for name in (DOMAINS if split == "test" else ["gps"])}
    reviews = products.labelled_reviews(split)
    names = DOMAINS if split == "test" else reviews.set.unique()
    return {name: by_model(reviews[reviews.set == name]) for name in names}


def fit(method: str, data: Labelled, **changes: Any) -> Any:
    """One of `METHODS`, with the settings that the development data chose."""
    settings = stored("verbs-settings")["chosen"][method] | changes
    return METHODS[method]().set_params(**settings).fit(data.phrases, data.rows.negative)


def score(model: Any, data: Labelled) -> np.ndarray:
    """Higher is more negative; no model is chance. Rounding keeps ties from hanging on a sum's order."""
    return model.decision_function(data.phrases).round(5) if model else np.zeros(len(data.rows))


def mean_ap(model: Any, sets: dict[str, Labelled], draws: int = 1000) -> np.ndarray:
    """Average precision, as the mean over products: on the sample, then on each bootstrap draw."""
    each = [
        metrics.average_precision(d.rows.negative, score(model, d), d.weights(draws)) for d in sets.values()
    ]
    return np.mean(each, axis=0)
