"""Teach the encoder what praise looks like. The labels are mostly of unhappy reviews; users' files are not."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import torch
from scipy import ndimage

from training.encoder.examples import IGNORED, Example, complaint_examples, written_reviews
from training.encoder.student import Student, batched, padded_ids
from vexlib.datasets import products
from vexlib.datasets.judged import cells
from vexlib.issues.pieces import windows

EXPORTS = ["hair-dryers.xlsx", "clothing.csv.zip", "smart-speakers.tsv", "social-app.csv", "batteries.csv"]
PER_SOURCE = 1100
DOUBTFUL, SURE = 0.3, 0.85


def written_praise() -> list[Example]:
    return [
        Example(example.ids, example.labels) for example in complaint_examples(*written_reviews(happy=True))
    ]


def five_star_reviews() -> pd.DataFrame:
    """Unlabelled reviews of the kinds of product that the train split has."""
    labelled = pd.concat(map(products.labelled_reviews, ["train", "dev"]))
    electronics = products.electronics().query("split == 'train'")
    sources = [*(products.reviews(f"review-exports/{name}") for name in EXPORTS)]
    sources += [reviews for _, reviews in electronics.groupby("kind")]
    short = (
        s[(s.stars == 5) & s.body.str.len().between(30, 700) & ~s.body.isin(labelled.body)] for s in sources
    )
    return pd.concat(reviews.sample(frac=1, random_state=0)[:PER_SOURCE] for reviews in short)


@torch.no_grad()
def false_alarms(student: Student) -> Iterator[Example]:
    """Five-star windows in which the student half sees a complaint, labelled as having none.

    Happy reviewers do complain, so a span that the student is sure of teaches nothing either way.
    """
    student.eval()
    unlabelled = [Example(window.framed(), {}) for window in windows(cells(five_star_reviews()))]
    for batch in batched(unlabelled, np.random.default_rng(0)):
        chances = 1 - student(padded_ids(batch))["complaint"].softmax(-1)[..., 0].numpy()
        for example, padded in zip(batch, chances, strict=True):
            chance = padded[: len(example.ids) - 2]
            span, count = ndimage.label(chance >= 0.5)
            sure = np.append(False, ndimage.mean(chance, span, np.arange(count) + 1) >= SURE)[span]
            if (chance[~sure] >= DOUBTFUL).sum() >= 2:
                yield Example(example.ids, {"complaint": np.where(sure, IGNORED, 0)})
