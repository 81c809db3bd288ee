"""BERTopic with its defaults: its topics for the test products, and its whole run beside `vexlib issues`."""

from typing import Any

import numpy as np
import pandas as pd

from bench import WORK
from bench.inputs import real
from bench.timing import VEXLIB, call, run
from book import judged
from vexlib.text.markup import readable
from vexlib.text.tokens import tokenize

SEEDS = [0, 1, 2]


def sentences(cells: list[str]) -> tuple[pd.DataFrame, list[str]]:
    """`cell start end` of each sentence, and its text. BERTopic's guide advises sentences for long texts."""
    spans = pd.DataFrame(np.column_stack(tokenize(cells).sentence_spans()), columns=["cell", "start", "end"])
    return spans, [readable(cells[cell][start:end]) for cell, start, end in spans.to_numpy()]


def bertopic(path: str) -> int:
    """What a user would run on a file. It has no seed, since one would hold UMAP to a single core."""
    from bertopic import BERTopic

    model = BERTopic()
    model.fit_transform(sentences(judged.cells(pd.read_csv(path, keep_default_na=False)))[1])
    return len(model.get_topic_info())


def test_topics() -> dict[str, dict[str, list]]:
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer

    from vexlib.datasets.products import labelled_reviews

    found = {}
    for product, reviews in labelled_reviews("test").groupby("set"):
        spans, texts = sentences(judged.cells(reviews))
        vectors = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(texts)
        for seed in SEEDS:
            model = BERTopic()
            model.umap_model.random_state = seed
            spans[f"seed {seed}"] = model.fit_transform(texts, vectors)[0]
        found[product] = spans.to_dict("list")
    return found


def measure() -> dict[str, Any]:
    topics, rows = call("bench.topics:test_topics")[1], []
    for size in (1_000, 20_000):
        path = real(size)
        rows.append({"tool": "BERTopic", "reviews": size, **call("bench.topics:bertopic", path)[0]})
        for method in ("encoder", "markov"):
            cost, _ = run([*VEXLIB, "issues", path, "--method", method, "-o", WORK / "out.html"])
            rows.append({"tool": method, "reviews": size, **cost})
        print(rows[-3:], flush=True)
    return {"runs": pd.DataFrame(rows), "topics": topics}
