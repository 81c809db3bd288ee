"""Choose the grouping's settings on the development products: `python -m training.grouping`."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.ndimage import uniform_filter

from book import judged
from vexlib import methods
from vexlib.datasets import products
from vexlib.issues.grouping import Settings, centres_of, discover
from vexlib.models import FOLDER
from vexlib.reviews import Batch
from vexlib.verbs.network import Network, bundled

# Centring, link, twin, core.
GRIDS = {
    "encoder": ([0.8], [0.5, 0.62, 0.74], [0.48, 0.54, 0.6, 0.66], [0.58, 0.64, 0.7]),
    "markov": ([0.8], [0.35, 0.45, 0.55], [0.3, 0.38, 0.46, 0.54], [0.3, 0.38, 0.46]),
}
DRAWS = 4  # subsets of each product's reviews, since four products alone give a noisy score


class Trial(NamedTuple):
    cells: list[str]
    spans: pd.DataFrame
    mentions: pd.DataFrame
    vectors: np.ndarray


def trials(network: Network | None) -> Iterator[Trial]:
    rng = np.random.default_rng(0)
    for _, group in products.labelled_reviews("dev").groupby("set"):
        reviews = group.reset_index(drop=True)
        spans = products.labelled_spans(reviews)
        found, vectors = methods.mentions(Batch(0, reviews.title.tolist(), reviews.body.tolist()), network)
        found["cell"] = judged.cell_of(found.position, found.field)
        for share in np.linspace(1, 0.55, DRAWS):
            drawn = rng.permutation(len(reviews))[: round(share * len(reviews))]
            kept = found.position.isin(drawn)
            yield Trial(judged.cells(reviews), spans[spans.review.isin(drawn)], found[kept], vectors[kept])


def scores(trial: Trial, settings: Settings) -> dict[str, float]:
    group = pd.Series(discover(trial.vectors, settings).nearest(trial.vectors)[0], trial.mentions.index)
    alone = trial.mentions.position.groupby(group).transform("nunique") < 2
    return judged.grouping_scores(trial.mentions.assign(issue=group.mask(alone | (group < 0))), trial.spans)


def topic_f1(trial: Trial, settings: Settings, network: Network | None) -> float:
    """A team names its six commonest issues, and gives three examples of each."""
    faults = trial.spans[~trial.spans["type"].isin(["opinion", "other-issue"])]
    names, topics = faults["type"].value_counts().index[:6], []
    for name in names:
        spans = faults[faults["type"] == name].head(3).itertuples()
        phrases = [trial.cells[judged.cell_of(s.review, s.field)][s.start : s.end] for s in spans]
        topics.append(methods.phrase_vectors([name.replace("-", " "), *phrases], network))
    given = centres_of(topics, settings).nearest(trial.vectors)[0]
    true = names.get_indexer(judged.matched_spans(trial.mentions, trial.spans)["type"])
    return 2 * ((given == true) & (true >= 0)).sum() / ((given >= 0).sum() + (true >= 0).sum())


def choose(method: str) -> Settings:
    network = bundled() if method == "markov" else None
    dev = list(trials(network))
    candidates = [Settings(*values, topic=0) for values in product(*GRIDS[method])]  # type: ignore[misc]
    means = pd.DataFrame([pd.DataFrame([scores(trial, each) for trial in dev]).mean() for each in candidates])
    worth = (means["clean groups"] + means["commonest issues"]) / 10 + 1.5 * means["B-cubed"]
    # Half the vote goes to a candidate's neighbours on the grid, so that a lucky spike does not win.
    around = uniform_filter(worth.to_numpy().reshape(list(map(len, GRIDS[method]))), 3, mode="nearest")
    best = int(np.argmax(worth + around.ravel()))
    print(method, means.loc[best].round(3).to_dict())
    options = [replace(candidates[best], topic=least / 100) for least in range(35, 80, 5)]
    return max(options, key=lambda each: np.mean([topic_f1(trial, each, network) for trial in dev[::DRAWS]]))


if __name__ == "__main__":
    chosen = {method: asdict(choose(method)) for method in GRIDS}
    (FOLDER / "grouping.json").write_text(json.dumps(chosen, indent=1) + "\n")
