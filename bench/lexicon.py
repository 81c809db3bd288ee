"""The χ² lexicon: its speed beside scikit-learn's, and its time and memory at the paper's scale.

Each measurement runs in a fresh process on one thread, so that no cache is warm and peak memory is its own.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from sklearn import feature_selection
from sklearn.feature_extraction.text import CountVectorizer

from bench.timing import run
from vexlib.datasets.opinions import imdb
from vexlib.targets.counting import add_up, chi2, count_chi2, is_positive
from vexlib.targets.normalising import is_word, normalise
from vexlib.text.tokens import tokenize

PAPER_SENTENCES = 7_443_722
BATCH = 100_000  # sentences
Batch = tuple[list[str], np.ndarray]


def measure(reviews: int = 25_000, sentences: int = PAPER_SENTENCES) -> dict[str, Any]:
    """Race on the sentences of some IMDb reviews, then learn from that many synthetic sentences."""
    ours, theirs = (_in_a_process(name, reviews) for name in ("vexlib", "scikit_learn"))
    return {
        "vexlib": ours,
        "scikit-learn": theirs,
        "speedup": theirs["cpu_seconds"] / ours["cpu_seconds"],
        "counts": same_counts(min(reviews, 2000)),
        "synthetic": _in_a_process("synthetic", sentences),
    }


def _in_a_process(name: str, size: int) -> dict[str, Any]:
    command = [sys.executable, "-m", "bench.lexicon", name, str(size)]
    cost, printed = run(command, one_core=True)
    return json.loads(printed) | {"peak_gb": cost["peak_gb"]}


def raw_sentences(reviews: int) -> Batch:
    """The sentences of IMDb's first reviews, as written, and whether each review is positive."""
    table = imdb()[:reviews]
    cells = table.text.tolist()
    cell, start, end = tokenize(cells).sentence_spans()
    sentences = [cells[i][a:b] for i, a, b in zip(cell, start, end, strict=True)]
    return sentences, is_positive(table.stars, 10)[cell]


def vexlib(texts: list[str], positive: np.ndarray) -> int:
    """Learn a lexicon of the terms in two sentences or more, and give its size."""
    starts = range(0, len(texts), BATCH)
    return len(chi2(add_up(count_chi2(texts[i : i + BATCH], positive[i : i + BATCH]) for i in starts)))


def scikit_learn(texts: list[str], positive: np.ndarray) -> int:
    """The same with scikit-learn, whose simpler tokeniser finds slightly different terms."""
    vectorizer = CountVectorizer(ngram_range=(1, 2), binary=True, min_df=2)
    feature_selection.chi2(vectorizer.fit_transform(texts), positive)
    return len(vectorizer.get_feature_names_out())


def race(name: str, reviews: int) -> dict[str, Any]:
    learn = {"vexlib": vexlib, "scikit_learn": scikit_learn}[name]
    texts, positive = json.loads(subprocess.check_output([*sys.orig_argv[:3], "sentences", str(reviews)]))
    learn(["sooo good", "sooo bad"], np.array([True, False]))  # loads compiled code and tables
    start = time.process_time()
    terms = learn(texts, np.array(positive))
    seconds = time.process_time() - start
    return {
        "sentences": len(texts),
        "terms": terms,
        "cpu_seconds": seconds,
        "per_second": len(texts) / seconds,
    }


def same_counts(reviews: int) -> dict[str, Any]:
    """Whether `CountVectorizer` counts what we count on our tokens, leaving out terms with punctuation."""
    texts, positive = raw_sentences(reviews)
    tokens = normalise(tokenize(texts))
    sentences = np.split(
        np.where(is_word(tokens), np.array(tokens.forms(), object), "\n"), tokens.bounds[1:-1]
    )
    vectorizer = CountVectorizer(
        ngram_range=(1, 2), binary=True, preprocessor=list, tokenizer=list, token_pattern=None
    )
    counts = np.asarray(vectorizer.fit_transform(sentences).sum(axis=0))[0]
    theirs = {
        term: n
        for term, n in zip(vectorizer.get_feature_names_out(), counts, strict=True)
        if "\n" not in term
    }
    ours = chi2(add_up([count_chi2(texts, positive)]), least=1)
    return {"terms": len(ours), "equal": dict(zip(ours.term, ours["count"], strict=True)) == theirs}


def synthetic_batches(sentences: int) -> Iterator[Batch]:
    """Sentences of 19 words, the paper's mean, drawn from a Zipf-Mandelbrot law with no last word.

    So the vocabulary keeps growing. Words are independent, so bigrams repeat less than in real text.
    """
    rng = np.random.default_rng(0)
    for done in range(0, sentences, BATCH):
        size = min(BATCH, sentences - done)
        rank = (rng.pareto(0.5, size * 19) * 20).clip(max=1e15).astype(np.int64)
        words = ("w" + pl.Series(rank).cast(pl.String)).reshape((size, 19))
        yield (words.arr.join(" ") + ".").to_list(), rng.random(size) < 0.63


def synthetic(sentences: int) -> dict[str, Any]:
    """The time includes making the sentences."""
    start, cpu = time.perf_counter(), time.process_time()
    counts = add_up(count_chi2(*batch) for batch in synthetic_batches(sentences))
    entries = len(chi2(counts))
    return {
        "sentences": int(counts.sides.sum()),
        "words": len(counts.words),
        "terms": len(counts.key),
        "entries": entries,
        "seconds": time.perf_counter() - start,
        "cpu_seconds": time.process_time() - cpu,
    }


if __name__ == "__main__":
    job, size = sys.argv[1], int(sys.argv[2])
    if job == "sentences":
        print(json.dumps(raw_sentences(size), default=np.ndarray.tolist))
    else:
        print(json.dumps(synthetic(size) if job == "synthetic" else race(job, size)))
