"""Each method as a pure function of one batch of reviews.

Imports are inside the functions, so that a command loads only the libraries of the method that it runs.
"""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from vexlib.reviews import Batch
from vexlib.text.markup import readable

if TYPE_CHECKING:
    from vexlib.targets.counting import Counts
    from vexlib.targets.lexicon import Lexicon
    from vexlib.verbs.network import Network
    from vexlib.verbs.terms import Phrases

FIELDS = pd.CategoricalDtype(["title", "body"])
LEAST_EVIDENCE = 0.6  # log odds above the network's prior at which an expression is a mention; chosen on dev


def expressions(batch: Batch, model: "Network | None") -> pd.DataFrame:
    """Algorithm 1's expressions, scored by a Markov network or, without one, by the encoder."""
    from vexlib.verbs.expressions import extract

    cells = _cells(batch)
    found = extract(cells)
    spans = found.spans()
    if model:
        probability = model.predict_proba(found.phrases())[:, 1]
    else:
        from vexlib.issues import encoder

        probability = encoder.negativity(cells, spans.cell.to_numpy(), spans.verb_start.to_numpy())
    return _placed(batch, spans.assign(text=_quotes(cells, spans), probability=probability))


def mentions(batch: Batch, model: "Network | None") -> tuple[pd.DataFrame, np.ndarray]:
    """Mentions of issues and their vectors, by a Markov network or, without one, by the encoder."""
    cells = _cells(batch)
    if model:
        from scipy.special import expit

        from vexlib.issues.bag import is_verdict, vectors_of
        from vexlib.verbs.expressions import extract

        found = extract(cells)
        phrases = found.phrases()
        odds = model.decision_function(phrases)
        kept = (odds - model.intercept_[0] >= LEAST_EVIDENCE) & ~is_verdict(phrases)
        spans = found.spans()[kept].assign(probability=expit(odds[kept]))
        vectors = vectors_of(phrases[kept])
    else:
        from vexlib.issues import encoder

        spans, vectors = encoder.complaints(cells)
    spans = spans[["cell", "start", "end"]].assign(text=_quotes(cells, spans), probability=spans.probability)
    return _placed(batch, spans), vectors


def phrase_vectors(phrases: list[str], model: "Network | None") -> np.ndarray:
    """Vectors of whole phrases, to compare with those of `mentions`."""
    if model:
        from vexlib.issues.bag import vectors_of
        from vexlib.verbs.terms import Phrases

        return vectors_of(Phrases.of(phrases))
    from vexlib.issues import encoder

    return encoder.vectors_of(phrases)


def phrase_negativity(phrases: list[str], model: "Network | None") -> np.ndarray:
    """The probability that each whole phrase names a fault."""
    if model:
        return model.predict_proba(phrases)[:, 1]
    from vexlib.issues import encoder

    return encoder.names_a_fault(phrases)


def targets(batch: Batch, method: str, lexicon: "Lexicon | None") -> pd.DataFrame:
    """Triples from the `encoder` or the `patterns`."""
    from vexlib.targets.triples import pattern_triples, sentiment_words

    cells = _cells(batch)
    if method == "patterns":
        found = pattern_triples(cells, lexicon)
    else:
        found = encoder_targets(cells)
        found["sentiment_word"] = sentiment_words(cells, found, lexicon).sentiment_word
    found["target"] = _quotes(cells, found)
    return _placed(batch, found[["cell", "start", "end", "target", "sentiment_word", "polarity", "score"]])


def encoder_targets(cells: list[str]) -> pd.DataFrame:
    """The encoder learned targets from single sentences, so it is given single sentences."""
    from vexlib.issues import encoder
    from vexlib.text.tokens import tokenize

    cell, start, end = tokenize(cells).sentence_spans()
    found = encoder.targets([cells[i][a:b] for i, a, b in zip(cell, start, end, strict=True)])
    shift = start[found.cell]
    return found.assign(cell=cell[found.cell], start=found.start + shift, end=found.end + shift)


def term_counts(batch: Batch, used: np.ndarray, positive: np.ndarray | None = None) -> "Counts":
    """Counts of the reviews that are `used`: for χ² if it is known which are `positive`, or else for PMI."""
    from vexlib.targets import counting
    from vexlib.verbs.stars import is_filler

    batch = batch._replace(titles=["" if is_filler(title) else title for title in batch.titles])
    cells = [cell if use else "" for cell, use in zip(_cells(batch), used.repeat(2), strict=True)]
    return counting.count_pmi(cells) if positive is None else counting.count_chi2(cells, positive.repeat(2))


def training_phrases(
    batch: Batch, used: np.ndarray, negative: np.ndarray, field: str
) -> tuple["Phrases", np.ndarray]:
    """The expressions in the `titles` or `bodies` of the reviews that are `used`, with their labels."""
    from vexlib.verbs.stars import starred_phrases

    return starred_phrases([getattr(batch, field)[i] for i in np.flatnonzero(used)], negative[used])


def _cells(batch: Batch) -> list[str]:
    return [cell for review in zip(batch.titles, batch.bodies, strict=True) for cell in review]


def _quotes(cells: list[str], spans: pd.DataFrame) -> pd.Series:
    offsets = zip(spans.cell.tolist(), spans.start.tolist(), spans.end.tolist(), strict=True)
    quotes = [cells[cell][start:end] for cell, start, end in offsets]
    return pd.Series([readable(q) if "&" in q or "<" in q else q for q in quotes], spans.index, dtype="str")


def _placed(batch: Batch, found: pd.DataFrame) -> pd.DataFrame:
    """`found` with its `cell` as the review's `position` and the `field`."""
    found = found.reset_index(drop=True)
    review, field = np.divmod(found.pop("cell").to_numpy(np.int64), 2)
    found.insert(0, "field", pd.Categorical.from_codes(field, dtype=FIELDS))
    found.insert(0, "position", batch.first + review)
    return found
