"""DistilBERT's scores of the test expressions, and how many expressions each method scores a second."""

from timeit import timeit
from typing import Any

import numpy as np

from bench.timing import call
from book.beyond.protocol import SCORERS, quotes, test_sets

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def _distilbert() -> Any:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(DISTILBERT)
    model = AutoModelForSequenceClassification.from_pretrained(DISTILBERT)

    @torch.inference_mode()
    def score(texts: list[str]) -> np.ndarray:
        """Log odds of NEGATIVE, in batches of like length so that little is padding."""
        order, odds = np.argsort([len(text) for text in texts]), np.zeros(len(texts))
        for rows in np.array_split(order, -(-len(texts) // 32)):
            batch = tokenizer([texts[i] for i in rows], padding=True, truncation=True, return_tensors="pt")
            logits = model(**batch).logits
            odds[rows] = (logits[:, 0] - logits[:, 1]).numpy()
        return odds

    return score


def rates() -> dict[str, float]:
    """On the test reviews. DistilBERT and VADER are handed the expressions; the time to find them is not theirs."""
    from vexlib import find_expressions
    from vexlib.datasets.products import labelled_reviews

    reviews = labelled_reviews("test")[["title", "body"]]
    sets = [each for (labels, _), each in test_sets().items() if labels == "model labels"]
    texts, distilbert = [text for each in sets for text in quotes(*each)], _distilbert()
    jobs = {
        "DistilBERT": lambda: distilbert(texts),
        "encoder": lambda: find_expressions(reviews, workers=1),
        "Markov network": lambda: find_expressions(reviews, method="markov", workers=1),
        "VADER": lambda: [SCORERS["VADER"](*each) for each in sets],
    }
    distilbert(texts[:32])  # loading is not counted
    for method in ("encoder", "markov"):
        find_expressions(["It has stopped working."], method=method)
    return {name: len(texts) / timeit(job, number=1) for name, job in jobs.items()}


def measure() -> dict[str, Any]:
    score = _distilbert()
    scores = {", ".join(key): score(quotes(*each)).round(3) for key, each in test_sets().items()}
    return {"per_second": call("bench.ranking:rates", one_core=True)[1], "DistilBERT": scores}
