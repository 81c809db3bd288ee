"""Files of any number of reviews."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from bench import WORK
from vexlib.datasets.products import reviews

EXPORTS = ["earphones.csv", "hair-dryers.xlsx", "clothing.csv.zip", "social-app.csv", "batteries.csv"]


def real(size: int) -> Path:
    """Some of the clothing reviews, drawn at random."""
    path = WORK / f"clothing-{size}.csv"
    drawn = reviews("review-exports/clothing.csv.zip").query("body != ''").sample(size, random_state=0)
    drawn[["title", "body", "stars"]].to_csv(path, index=False)
    return path


def synthetic(size: int) -> Path:
    """Each review is the start of one real review and the end of another with its stars, so few repeat."""
    path = WORK / f"synthetic-{size}.csv"
    if not path.exists():
        pool = pd.concat(reviews(f"review-exports/{name}") for name in EXPORTS).query(
            "body != '' and stars > 0"
        )
        pool = pool.sort_values(["file", "stars"], ignore_index=True)
        sentences = [re.split(r"(?<=[.!?]) ", body) for body in pool.body]
        starts = np.array([" ".join(each[: (len(each) + 1) // 2]) for each in sentences], object)
        ends = np.array([" ".join(each[(len(each) + 1) // 2 :]) for each in sentences], object)
        rng = np.random.default_rng(size)
        first = rng.integers(len(pool), size=size)
        second = (first + rng.integers(-100, 100, size)).clip(0, len(pool) - 1)
        dates = np.datetime64("2020-01-01") + rng.integers(1500, size=size)
        table = pool.loc[first, ["title", "stars"]].assign(
            body=starts[first] + " " + ends[second], date=dates
        )
        table.to_csv(path, index=False)
    return path
