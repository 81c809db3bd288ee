"""Labelled reviews and SemEval sentences as windows with a label for each word piece."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from book.judged import cell_of, cells
from vexlib.datasets import products, semeval
from vexlib.issues.pieces import Window, windows
from vexlib.targets import POLARITIES
from vexlib.text.markup import readable

IGNORED = -100


@dataclass
class Example:
    """A window, with labels for the heads that it teaches."""

    ids: np.ndarray
    labels: dict[str, np.ndarray]
    mentions: list[tuple[int, int, int]] = field(
        default_factory=list
    )  # first piece, last piece, row of the span


def written_reviews(happy: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The model-written happy reviews, or the rest, and their spans."""
    reviews, spans = products.written_reviews()
    reviews = reviews[reviews["set"].str.startswith("happy") == happy]
    spans = spans.assign(review=reviews.index.get_indexer(spans.review)).query("review >= 0")
    return reviews.reset_index(drop=True), spans


def training_reviews() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The train split and the model-written reviews (less the happy ones), and their spans with `text`."""
    labelled = products.labelled_reviews("train").reset_index(drop=True)
    written, marks = written_reviews(happy=False)
    reviews = pd.concat([labelled, written], ignore_index=True)
    marks = marks.assign(review=marks.review + len(labelled), set="written " + marks["set"])
    spans = pd.concat([products.labelled_spans(labelled), marks], ignore_index=True)
    quotes = zip(spans.review, spans.field, spans.start, spans.end, strict=True)
    return reviews, spans.assign(text=[readable(reviews.at[i, cell][a:b]) for i, cell, a, b in quotes])


def complaint_examples(reviews: pd.DataFrame, spans: pd.DataFrame) -> Iterator[Example]:
    """Labels: 0 outside, 1 and 2 the start and rest of an issue, 3 and 4 those of a bare opinion."""
    by_cell = dict(list(spans.groupby(cell_of(spans.review, spans.field))))
    for window in windows(cells(reviews)):
        example = Example(window.framed(), {"complaint": np.zeros(len(window.ids), int)})
        for span in by_cell.get(window.cell, spans[:0]).itertuples():
            inside = _mark(
                example.labels["complaint"], window, span.start, span.end, 1 + 2 * (span.type == "opinion")
            )
            if len(inside) and span.type != "opinion":
                example.mentions.append((inside[0], inside[-1] + 1, span.Index))
        yield example


def target_examples() -> Iterator[Example]:
    """SemEval's training files, less any sentence that is in the 2015 development or test set.

    The 2014 restaurants were marked by other rules than 2015's, so they teach a head that is then thrown away.
    """
    train, dev, test = semeval.restaurants_2015()
    older = semeval.without(semeval.sentences("2014-restaurants-train"), train, dev, test)
    laptops = semeval.without(semeval.sentences("2014-laptops-train"), dev, test)
    for table, head in [(train, "target"), (train, "target"), (laptops, "target"), (older, "aspect")]:
        for window in windows(table.text.tolist()):
            labels = {head: np.zeros(len(window.ids), int), "polarity": np.full(len(window.ids), IGNORED)}
            for start, end, polarity in table.targets[window.cell]:
                inside = _mark(labels[head], window, start, end, 1)
                labels["polarity"][inside] = POLARITIES.index(polarity) if polarity in POLARITIES else IGNORED
                if (
                    table is laptops and polarity == "neutral"
                ):  # named without an opinion: 2015 would not mark it
                    labels[head][inside] = IGNORED
            yield Example(window.framed(), labels)


def _mark(labels: np.ndarray, window: Window, start: int, end: int, opening: int) -> np.ndarray:
    inside = np.flatnonzero((window.start < end) & (window.end > start))
    labels[inside] = opening + 1
    labels[inside[:1]] = opening
    return inside
