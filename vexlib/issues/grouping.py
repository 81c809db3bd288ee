"""Join the mentions of one fault: link them, merge groups that restate each other, and keep each one's core."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from vexlib.models import FOLDER

SAMPLE = 4000  # mentions that form the groups; the rest only join them, so memory is not quadratic
# More mentions can bear finer distinctions, so each doubling past the development sets' size raises the bar
# for joining. No labelled set is that large: the step comes from reading the issues of large training files.
TUNED_SIZE, FINER = 600, 0.04
_AT_ONCE = 1000  # vectors whose similarities to every centre stay in the processor's cache

Spread = Callable[..., Iterable[None]]  # `map`, or one that runs on several threads


@dataclass(frozen=True)
class Settings:
    """Cosine similarities, chosen on the development products by `training.grouping`."""

    centring: float  #: how much of the file's mean vector, which is the product itself, is taken away
    link: float  #: groups join while their mentions are this alike on average
    twin: float  #: groups whose centres are this alike are one
    core: float  #: a mention belongs to the nearest centre only if it is this close
    topic: float  #: the same, for a user's own topics

    @classmethod
    def of(cls, method: str) -> "Settings":
        return cls(**json.loads((FOLDER / "grouping.json").read_text())[method])


@dataclass(frozen=True)
class Centres:
    """A direction for each group, seen from `origin`."""

    origin: np.ndarray
    directions: np.ndarray
    least: float

    def nearest(self, vectors: np.ndarray, spread: Spread = map) -> tuple[np.ndarray, np.ndarray]:
        """Each vector's group, or −1, and its similarity to the nearest centre."""
        group, similarity = np.full(len(vectors), -1), np.zeros(len(vectors), np.float32)

        def fill(first: int) -> None:
            part = slice(first, first + _AT_ONCE)
            # Rounded, since a product of matrices differs in its last digits with a row's place.
            alike = (unit(unit(vectors[part]) - self.origin) @ self.directions.T).round(6)
            group[part], similarity[part] = alike.argmax(1), alike.max(1)

        list(spread(fill, range(0, len(vectors) if len(self.directions) else 0, _AT_ONCE)))
        return np.where(similarity >= self.least, group, -1), similarity


def unit(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors.astype(float)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


def discover(sample: np.ndarray, settings: Settings) -> Centres:
    """The centres of the groups in a sample of at most `SAMPLE` vectors."""
    # The mean of a few mentions is those mentions, and a very long mean is one dominant fault: not the product.
    mean = unit(sample).sum(0) / (len(sample) + 30)
    origin = settings.centring * mean / max(np.linalg.norm(mean) / 0.6, 1)
    points = unit(unit(sample) - origin)
    finer = FINER * np.log2(max(len(sample) / TUNED_SIZE, 1))
    sums = _merge_twins(_sums(points, _average_link(points, settings.link + finer)), settings.twin + finer)
    return Centres(origin, unit(sums), settings.core)


def centres_of(topics: list[np.ndarray], settings: Settings) -> Centres:
    """A centre for each topic's examples. The file has no say in it, so counts compare from one to the next."""
    directions = unit(np.array([unit(examples).sum(0) for examples in topics]))
    return Centres(np.zeros(directions.shape[1]), directions, settings.topic)


def _average_link(points: np.ndarray, least: float) -> np.ndarray:
    if len(points) < 2:
        return np.zeros(len(points), int)
    distances = (1 - squareform(points @ points.T, checks=False)).clip(0)
    return fcluster(linkage(distances, "average"), 1 - least, "distance") - 1


def _sums(points: np.ndarray, group: np.ndarray) -> np.ndarray:
    sums = np.zeros((group.max(initial=-1) + 1, points.shape[1]))
    np.add.at(sums, group, points)
    return sums


def _merge_twins(sums: np.ndarray, least: float) -> np.ndarray:
    """Merge the closest pair of centres, again and again, while they are twins."""
    centres = unit(sums)
    alike = centres @ centres.T - 2 * np.eye(len(sums))
    closest = alike.max(1, initial=-1)
    while closest.max(initial=-1) >= least:
        kept = closest.argmax()
        gone = alike[kept].argmax()
        stale = (alike[kept] == closest) | (alike[gone] == closest)
        sums[kept], sums[gone], centres[gone] = sums[kept] + sums[gone], 0, 0
        centres[kept] = unit(sums[[kept]])[0]
        alike[kept] = alike[:, kept] = centres @ centres[kept]
        alike[gone] = alike[:, gone] = alike[kept, kept] = -1
        stale[[kept, gone]] = True
        closest = np.maximum(closest, alike[kept])
        closest[stale] = alike[stale].max(1)
    return sums[sums.any(1)]
