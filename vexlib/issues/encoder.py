"""The bundled encoder: it marks complaints and opinion targets, and gives each complaint a vector."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import onnxruntime
import pandas as pd

from vexlib.issues.pieces import Window, tokenizer, windows
from vexlib.models import FOLDER, LoadedOnce
from vexlib.targets import POLARITIES

MODEL = FOLDER / "encoder.onnx"
LEAST_PROBABILITY = 0.5  # that a span is an issue, and not a bare opinion or nothing
_NONE = np.zeros(0, np.int64)
# Read when there is no text, so that results keep their shape.
_EMPTY = Window(0, _NONE, _NONE, _NONE, _NONE > 0)


class Words(NamedTuple):
    """The encoder's reading of some windows, with an entry for each word."""

    cell: np.ndarray
    start: np.ndarray
    end: np.ndarray
    opens_window: np.ndarray
    is_hyphen: np.ndarray
    complaint: np.ndarray  # probabilities: outside, first and later word of an issue, and of a bare opinion
    target: np.ndarray  # outside, first word, later word
    polarity: np.ndarray
    vector: np.ndarray


def complaints(cells: Sequence[str]) -> tuple[pd.DataFrame, np.ndarray]:
    """`cell start end probability` of each mention of an issue, and its vector."""
    found, vectors = [], []
    for words in read(cells):
        first, last = _spans(words, words.complaint)
        probability = _means(words.complaint[:, 1:3], first, last).sum(1)
        kept = probability >= LEAST_PROBABILITY
        found.append(_offsets(words, first, last).assign(probability=probability)[kept])
        vectors.append(_means(words.vector, first[kept], last[kept]).astype(np.float16))
    return pd.concat(found, ignore_index=True), np.concatenate(vectors)


def vectors_of(phrases: Sequence[str]) -> np.ndarray:
    """A vector for each whole phrase."""
    return _phrase_means(phrases, lambda words: words.vector)


def names_a_fault(phrases: Sequence[str]) -> np.ndarray:
    """The probability that each whole phrase is a mention of an issue."""
    return _phrase_means(phrases, lambda words: words.complaint[:, 1:3]).sum(1)


def _phrase_means(phrases: Sequence[str], values: Callable[[Words], np.ndarray]) -> np.ndarray:
    parts = [pd.DataFrame(values(words), words.cell) for words in read(phrases)]
    return pd.concat(parts).groupby(level=0).mean().reindex(range(len(phrases)), fill_value=0).to_numpy()


def negativity(cells: Sequence[str], cell: np.ndarray, offset: np.ndarray) -> np.ndarray:
    """The probability that the word at each (cell, offset) is part of a complaint."""
    asked = set(cell.tolist())
    parts = [
        (words.cell << 32 | words.start, 1 - words.complaint[:, 0])
        for words in read([text if i in asked else "" for i, text in enumerate(cells)])
    ]
    place, probability = map(np.concatenate, zip(*parts, strict=True))
    return np.append(0, probability)[np.searchsorted(place, cell << 32 | offset, "right")]


def targets(sentences: Sequence[str]) -> pd.DataFrame:
    """`cell start end polarity score` of each opinion target. The score is P(positive) − P(negative)."""
    found = []
    for words in read(sentences):
        first, last = _spans(words, words.target)
        chances = _means(words.polarity, first, last)
        polarity, score = np.take(POLARITIES, chances.argmax(1)), chances[:, 2] - chances[:, 0]
        found.append(_offsets(words, first, last).assign(polarity=polarity, score=score))
    return pd.concat(found, ignore_index=True)


def read(cells: Sequence[str]) -> Iterator[Words]:
    """Run the network over every window of the cells, a few at a time so that memory stays small."""
    remaining = windows(cells)
    yield _words(list(islice(remaining, 128)) or [_EMPTY])
    while some := list(islice(remaining, 128)):
        yield _words(some)


@LoadedOnce
def session() -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # batches already run side by side
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(MODEL, options, ["CPUExecutionProvider"])


def _words(some: list[Window]) -> Words:
    # One window a run: 8-bit activations take their scale from the whole input.
    distinct = {window.ids.tobytes(): window for window in some}  # "Five Stars" is read once
    outputs = {key: session().run(None, {"ids": window.framed()[None]}) for key, window in distinct.items()}
    runs = [outputs[window.ids.tobytes()] for window in some]
    complaint, target, polarity, vector = (
        np.concatenate([output[0, 1:-1] for output in head]) for head in zip(*runs, strict=True)
    )
    _, ids, start, end, opens_word = zip(*some, strict=True)
    window = np.repeat(np.arange(len(some)), list(map(len, ids)))
    opens_window = np.diff(window, prepend=-1) != 0
    first = np.flatnonzero(np.concatenate(opens_word) | opens_window)
    last = np.append(first, len(window))[1:]
    cell = np.array([part.cell for part in some])[window[first]]
    complaint, target, polarity = (_softmax(head[first]) for head in (complaint, target, polarity))
    offsets = np.concatenate(start)[first], np.concatenate(end)[last - 1]
    marks = opens_window[first], np.concatenate(ids)[first] == tokenizer().token_to_id("-")
    return Words(cell, *offsets, *marks, complaint, target, polarity, np.add.reduceat(vector, first))


def _softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores.astype(float) - scores.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def _spans(words: Words, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """First and past-the-last word of each span. Odd columns open a span, and even ones carry it on."""
    three = np.column_stack([chances[:, 0], chances[:, 1::2].sum(1), chances[:, 2::2].sum(1)])
    # A window's first word cannot carry on a span.
    three[words.opens_window, 1] += three[words.opens_window, 2]
    three[words.opens_window, 2] = 0
    state = np.array(_likeliest(np.log(three + 1e-30).tolist()), int)
    # Word pieces part "t-shirt" in three, and a span must not stop at "t-".
    touches = (words.end[:-1] == words.start[1:]) & ~words.opens_window[1:]
    within_word = words.is_hyphen[1:-1] & touches[:-1] & touches[1:]
    state[2:][within_word & (state[1:-1] > 0) & (state[2:] == 0)] = 2
    first, last = np.flatnonzero(state == 1), np.flatnonzero((state > 0) & (np.roll(state, -1) < 2)) + 1
    written = words.start[first] < words.end[last - 1]  # the stop that stands for a line break has no width
    return first[written], last[written]


def _likeliest(scores: list[list[float]]) -> list[int]:
    """Viterbi over outside (0), first word (1) and later word (2), where 2 cannot follow 0.

    Deciding each word alone would leave scraps of spans, such as "to" or "quite".
    """
    outside, inside, steps = 0.0, -np.inf, []
    for out, first, later in scores:
        best = max(outside, inside)
        opens = best + first >= inside + later
        outside, inside = best + out, max(best + first, inside + later)
        steps.append((inside > outside, opens))
    path, carried = [], False
    for ends_inside, opens in reversed(steps):
        path.append((1 if opens else 2) if carried or ends_inside else 0)
        carried = path[-1] == 2
    return path[::-1]


def _means(values: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    means = [values[a:b].mean(0) for a, b in zip(first, last, strict=True)]
    return np.array(means).reshape(-1, values.shape[1])


def _offsets(words: Words, first: np.ndarray, last: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({"cell": words.cell[first], "start": words.start[first], "end": words.end[last - 1]})
