import subprocess
import sys

import numpy as np
import pytest

from vexlib.issues import encoder
from vexlib.issues.grouping import unit


@pytest.mark.parametrize("cells", [[], [""], [" ", "<br>"]])
def test_nothing_to_read(cells):
    found, vectors = encoder.complaints(cells)
    assert (len(found), vectors.shape) == (0, (0, 256))
    assert encoder.targets(cells).empty
    assert not encoder.vectors_of(cells).any()


def test_a_complaint_is_marked_and_praise_is_not():
    cells = ["Works well, I love it.", "Nice colour. The lid leaks."]
    found, vectors = encoder.complaints(cells)
    assert found.cell.tolist() == [1] and len(vectors) == 1
    assert "lid leaks" in cells[1][found.start[0] : found.end[0]]
    nice, leaks = encoder.negativity(cells, np.array([1, 1]), np.array([0, 21]))
    assert nice < 0.5 < leaks


def test_a_cell_reads_the_same_alone_and_among_many():
    alone, vectors = encoder.complaints(["The lid leaks."])
    among, more = encoder.complaints(["Good."] * 130 + ["The lid leaks."])
    assert among.assign(cell=among.cell - 130).equals(alone)
    assert (more == vectors).all()


def test_one_fault_in_other_words_is_nearer_than_another_fault():
    first, same, other = unit(encoder.vectors_of(["it leaks", "water drips out", "it is too noisy"]))
    assert first @ same > first @ other


def test_targets_have_their_polarity():
    sentences = ["The pizza was delicious.", "The waiter was rude."]
    found = encoder.targets(sentences)
    triples = [(sentences[t.cell][t.start : t.end], t.polarity, t.score > 0) for t in found.itertuples()]
    assert triples == [("pizza", "positive", True), ("waiter", "negative", False)]


def test_onnxruntime_is_told_not_to_report_before_it_loads():
    script = (
        "import os, sys; os.environ.pop('ORT_DISABLE_TELEMETRY', 0); import vexlib.issues;"
        "print('onnxruntime' in sys.modules, os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False", "1"]
