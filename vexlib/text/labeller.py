"""One linear-chain sequence labeller, used for both tags and chunks."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vexlib.text.compiled import compiled

_NEVER = -30_000  # below any score, and within 16 bits


@dataclass(frozen=True)
class Labeller:
    """Hashed features, dense weights and a beam Viterbi decoder.

    A token is described by a row of integer attributes. A template names up to three (attribute, offset)
    pairs, whose values are hashed together to pick one row of `weights`.
    """

    labels: np.ndarray
    templates: np.ndarray  # template, part, (attribute or -1, offset)
    weights: np.ndarray  # hashed feature, label; padded to a width that suits vector instructions
    transitions: np.ndarray  # previous label (last row: none), label
    beam: int  # paths this far behind the best are dropped

    @classmethod
    def load(cls, path: Path) -> "Labeller":
        with np.load(path) as stored:
            return cls(**{name: stored[name][()] for name in stored})

    def label(self, attributes: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """The index of each token's label."""
        attributes = np.ascontiguousarray(attributes, np.uint32)
        transitions = self.transitions.astype(np.int16)  # short integers make for wide vector instructions
        return _label(attributes, bounds, self.templates, self.weights, transitions, self.beam)


@compiled
def _label(
    attributes: np.ndarray,
    bounds: np.ndarray,
    templates: np.ndarray,
    weights: np.ndarray,
    transitions: np.ndarray,
    beam: int,
) -> np.ndarray:
    labels = np.empty(len(attributes), np.int8)
    for i in range(len(bounds) - 1):
        rows = feature_rows(attributes[bounds[i] : bounds[i + 1]], templates, len(weights))
        best_path(emissions(rows, weights, transitions), transitions, beam, labels[bounds[i] : bounds[i + 1]])
    return labels


@compiled
def feature_rows(sentence: np.ndarray, templates: np.ndarray, size: int) -> np.ndarray:
    """The row of the weights that each template picks for each token. `size` is a power of two."""
    rows = np.empty((len(sentence), len(templates)), np.uint32)
    for token in range(len(sentence)):
        for template in range(len(templates)):
            key = np.uint64(template + 1)
            for part in range(templates.shape[1]):
                attribute, at = templates[template, part, 0], token + templates[template, part, 1]
                if attribute < 0:
                    break
                value = sentence[at, attribute] if 0 <= at < len(sentence) else np.uint32(0xFFFFFFFF)
                key = (key * np.uint64(1_000_003) ^ np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15)
            rows[token, template] = (key >> np.uint64(40)) & np.uint64(size - 1)
    return rows


@compiled
def emissions(rows: np.ndarray, weights: np.ndarray, like: np.ndarray) -> np.ndarray:
    """Each token's score for each label, in the number type of `like`."""
    scores = np.zeros((len(rows), weights.shape[1]), like.dtype)
    for token in range(len(rows)):
        for template in range(rows.shape[1]):
            row = rows[token, template]
            for label in range(weights.shape[1]):
                scores[token, label] += weights[row, label]
    return scores


@compiled
def best_path(scores: np.ndarray, transitions: np.ndarray, beam: int, path: np.ndarray) -> None:
    """Viterbi: fill `path` with the best labels. `scores` is overwritten."""
    count, width = len(transitions) - 1, scores.shape[1]
    arriving = transitions[count].copy()
    for token in range(len(scores)):
        best = _NEVER
        for label in range(count):
            scores[token, label] += arriving[label]
            best = max(best, scores[token, label])
        arriving[:] = _NEVER
        for previous in range(count):
            behind = scores[token, previous] - best
            if behind >= -beam:
                for label in range(width):
                    arriving[label] = max(
                        arriving[label], scores.dtype.type(behind + transitions[previous, label])
                    )
    for token in range(len(scores) - 1, -1, -1):
        best = _NEVER
        for label in range(count):
            score = scores[token, label]
            if token + 1 < len(scores):
                score += transitions[label, path[token + 1]]
            if score > best:
                best, path[token] = score, label
