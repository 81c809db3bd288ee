"""The tests that the chapter "Ten years later" shares with the benchmarks and with training."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from book import judged
from book.common import summarise
from book.verbs import protocol as paper1
from book.verbs.protocol import DOMAINS, LABELS, Labelled
from vexlib import find_issues
from vexlib.datasets import products
from vexlib.issues import encoder
from vexlib.metrics import average_precision
from vexlib.targets.lexicon import bundled
from vexlib.targets.normalising import normalise
from vexlib.targets.scope import valence
from vexlib.text.markup import readable
from vexlib.text.tokens import tokenize


@cache
def test_reviews(product: str) -> pd.DataFrame:
    return products.labelled_reviews("test").query("set == @product").reset_index(drop=True)


@cache
def test_sets() -> dict[tuple[str, str], tuple[list[str], Labelled]]:
    """Paper 1's test expressions and the texts that they are in, by kind of label and product."""
    texts = {
        "model labels": lambda product: judged.cells(test_reviews(product)),
        "human labels": lambda product: products.issue_phrases(product).text.tolist(),
    }
    return {
        (labels, product): (texts[labels](product), paper1.labelled(labels)[product])
        for labels in LABELS
        for product in DOMAINS
    }


def quotes(cells: list[str], data: Labelled) -> list[str]:
    return [readable(cells[row.cell][row.start : row.end]) for row in data.rows.itertuples()]


def _vader(cells: list[str], data: Labelled) -> np.ndarray:
    analyser = SentimentIntensityAnalyzer()
    return np.array([-analyser.polarity_scores(text)["compound"] for text in quotes(cells, data)])


def _lexicon(cells: list[str], data: Labelled) -> np.ndarray:
    tokens = normalise(tokenize(quotes(cells, data), split_sentences=False))
    scores = bundled().sentence_scores(tokens, valence(tokens))
    return -np.bincount(tokens.text[tokens.bounds[:-1]], scores, len(data.rows)).round(5)


def _trained(method: str) -> Callable[[list[str], Labelled], np.ndarray]:
    model = cache(lambda: paper1.fit(method, paper1.training()))
    return lambda cells, data: paper1.score(model(), data)


def _encoder(cells: list[str], data: Labelled) -> np.ndarray:
    return encoder.negativity(cells, data.rows.cell.to_numpy(), data.rows.verb_start.to_numpy())


# Higher is more negative.
SCORERS: dict[str, Callable[[list[str], Labelled], np.ndarray]] = {
    "chance": lambda cells, data: np.zeros(len(data.rows)),
    "VADER": _vader,
    "χ² lexicon": _lexicon,
    "Naive Bayes": _trained("Naive Bayes, bigrams"),
    "SVM": _trained("SVM, bigrams"),
    "Markov network": _trained("Markov network"),
    "encoder": _encoder,
}


def our_mentions(reviews: pd.DataFrame, method: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The mentions, with the `cell` that `judged` needs, and the issues: just as a user would get them."""
    found = find_issues(reviews[["title", "body"]], method=method)
    return found.mentions.assign(cell=lambda m: judged.cell_of(m.row, m.field)), found.issues


def grouping_draws(mentions: pd.DataFrame, spans: pd.DataFrame, reviews: int, draws: int) -> pd.DataFrame:
    """The four grouping scores: on the sample, then on bootstrap draws of its reviews. Groups stay as found."""
    rng = np.random.default_rng(reviews)
    mentions = mentions[["cell", "start", "end", "issue"]].assign(review=mentions.cell // 2)
    rows = []
    for drawn in [np.arange(reviews), *rng.integers(reviews, size=(draws, reviews))]:
        copies = pd.DataFrame({"review": drawn, "copy": np.arange(reviews)})
        found, true = copies.merge(mentions), copies.merge(spans)
        found["cell"] = 2 * found["copy"] + found.cell % 2
        rows.append(judged.grouping_scores(found, true.assign(review=true["copy"])))
    scores = pd.DataFrame(rows)
    # A mention drawn twice always agrees with its copy, which lifts B-cubed, so its draws are moved back.
    scores.loc[1:, "B-cubed"] -= scores["B-cubed"][1:].mean() - scores["B-cubed"][0]
    return scores


def mean_ap(score: Callable[[tuple[str, str]], np.ndarray], labels: str) -> np.ndarray:
    """Average precision as the mean over products, on the sample and each draw. `score` takes a test set's key."""
    sets = {key: data for key, (_, data) in test_sets().items() if key[0] == labels}
    return np.mean(
        [average_precision(d.rows.negative, score(key), d.weights()) for key, d in sets.items()], axis=0
    )


def mean_grouping(mentions: Callable[[str], pd.DataFrame], draws: int = 100) -> pd.DataFrame:
    """`grouping_draws` as the mean over the test products. `mentions` takes a product's name."""
    each = [
        grouping_draws(
            mentions(name), products.labelled_spans(test_reviews(name)), len(test_reviews(name)), draws
        )
        for name in DOMAINS
    ]
    return pd.concat(each).groupby(level=0).mean()


def encoder_summary() -> pd.DataFrame:
    """A point of the learning curve: `measure value low high`."""
    draws = {
        "average precision": mean_ap(lambda key: _encoder(*test_sets()[key]), "model labels"),
        "mention F1": mean_grouping(lambda name: our_mentions(test_reviews(name), "encoder")[0])[
            "mention F1"
        ],
    }
    return summarise(draws, "measure").reset_index()
