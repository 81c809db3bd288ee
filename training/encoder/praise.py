"""Teach the encoder what praise looks like. The labels are mostly of unhappy reviews; users' files are not."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd
import torch
from scipy import ndimage

from book.judged import cells
from training.encoder.examples import IGNORED, Example, complaint_examples, written_reviews
from training.encoder.student import Student, batched, padded_ids
from vexlib.datasets import products
from vexlib.issues.pieces import WINDOW, Window, windows

EXPORTS = ["hair-dryers.xlsx", "clothing.csv.zip", "smart-speakers.tsv", "social-app.csv", "batteries.csv"]
PER_SOURCE = 1100
DOUBTFUL, SURE = 0.3, 0.85
SPLICES, LONGEST_GUEST = 2500, 30
STOPS = [999, 1012, 1029]  # the ids of ! . ?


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
def _chances(student: Student, some: list[Window]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each window's ids, and the chance that each of its pieces is in a complaint."""
    student.eval()
    for batch in batched([Example(window.framed(), {}) for window in some], np.random.default_rng(0)):
        chances = 1 - student(padded_ids(batch))["complaint"].softmax(-1)[..., 0].numpy()
        yield from (
            (each.ids, chance[: len(each.ids) - 2]) for each, chance in zip(batch, chances, strict=True)
        )


def false_alarms(student: Student) -> Iterator[Example]:
    """Five-star windows in which the student half sees a complaint, labelled as having none.

    Happy reviewers do complain, so a span that the student is sure of teaches nothing either way.
    """
    for ids, chance in _chances(student, list(windows(cells(five_star_reviews())))):
        span, count = ndimage.label(chance >= 0.5)
        sure = np.append(False, ndimage.mean(chance, span, np.arange(count) + 1) >= SURE)[span]
        if (chance[~sure] >= DOUBTFUL).sum() >= 2:
            yield Example(ids, {"complaint": np.where(sure, IGNORED, 0)})


def spliced(student: Student, labelled: list[Example]) -> Iterator[Example]:
    """Five-star windows with one labelled sentence put in, so that praise nearby excuses no complaint.

    Some of those sentences have none, or the student would only learn to spot a change of subject.
    """
    rng = np.random.default_rng(0)
    complaining = [(e, *span) for e in labelled for span in _sentences(e) if _mentions(e, *span)]
    praising = [(e, *span) for e in written_praise() for span in _sentences(e)]
    hosts = [
        w for w in windows(five_star_reviews().body.tolist()) if 12 <= len(w.ids) <= WINDOW - LONGEST_GUEST
    ]
    for ids, chance in _chances(student, [hosts[i] for i in rng.permutation(len(hosts))[:SPLICES]]):
        guests = complaining if rng.random() < 0.65 else praising
        guest, first, last = guests[rng.integers(len(guests))]
        at = rng.choice(_sentence_edges(ids))
        labels = np.insert(
            np.where(chance >= DOUBTFUL, IGNORED, 0), at, guest.labels["complaint"][first:last]
        )
        mentions = [(a + at - first, b + at - first, row) for a, b, row in _mentions(guest, first, last)]
        yield Example(
            np.insert(ids, at + 1, guest.ids[first + 1 : last + 1]), {"complaint": labels}, mentions
        )


def _sentence_edges(ids: np.ndarray) -> np.ndarray:
    return np.append(0, np.flatnonzero(np.isin(ids[1:-1], STOPS)) + 1)


def _sentences(example: Example) -> list[tuple[int, int]]:
    return [(a, b) for a, b in pairwise(_sentence_edges(example.ids)) if b - a <= LONGEST_GUEST]


def _mentions(example: Example, first: int, last: int) -> list[tuple[int, int, int]]:
    return [(a, b, row) for a, b, row in example.mentions if first <= a and b <= last]
