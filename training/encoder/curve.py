"""The learning curve: the same network, taught only to mark complaints, from fewer labelled reviews."""

from unittest.mock import patch

import pandas as pd

from training.encoder import WORK
from training.encoder.examples import complaint_examples
from training.encoder.export import export
from training.encoder.student import Student, fit
from vexlib.datasets import products
from vexlib.issues import encoder

SIZES = [100, 300, 1000]


def record() -> None:
    from book.beyond.protocol import encoder_summary
    from book.common import save

    rows = []
    for size in SIZES:
        reviews = products.labelled_reviews("train").sample(size, random_state=0).reset_index(drop=True)
        student = Student()
        fit(student, list(complaint_examples(reviews, products.labelled_spans(reviews))), None, epochs=4)
        export(student, WORK / "curve.onnx")
        with patch.object(encoder, "MODEL", WORK / "curve.onnx"):
            encoder.session.cache_clear()
            rows.append(encoder_summary().assign(reviews=size))
    encoder.session.cache_clear()
    save("models-learning-curve", pd.concat(rows, ignore_index=True))
