"""`python -m training.encoder [STAGE ...]` runs the stages in order. Each leaves its result for the next."""

import sys
from collections.abc import Callable

import numpy as np
import torch

from training.encoder import WIDTH, WORK, curve
from training.encoder.examples import Example, complaint_examples, target_examples, training_reviews
from training.encoder.export import export
from training.encoder.praise import false_alarms, spliced, written_praise
from training.encoder.student import Student, VectorLoss, fit
from training.encoder.teacher import Teacher
from vexlib.issues.encoder import MODEL


def teacher() -> None:
    spans = training_reviews()[1]
    issues, taught = spans["type"] != "opinion", np.zeros((len(spans), WIDTH), np.float32)
    taught[issues] = Teacher().fit(spans).vectors(spans.text[issues].tolist())
    np.save(WORK / "taught.npy", taught)


def labels() -> None:
    _train(None, "labels.pt", lambda student, examples: [], type_weight=3, epochs=4, rate=1.5e-4)


def polish() -> None:
    """The same examples again, with the student's own false alarms on praise."""
    _train("labels.pt", "polish.pt", lambda student, _: [*written_praise() * 2, *false_alarms(student)], 8, 2, 1e-4)


def splice() -> None:
    """Once more, with complaints set among praise: polishing alone teaches it to overlook those."""
    _train("polish.pt", "splice.pt", lambda *given: [*written_praise() * 2, *spliced(*given)], 8, 1, 6e-5)


def _train(
    start: str | None,
    end: str,
    more: Callable[[Student, list[Example]], list[Example]],
    type_weight: float,
    epochs: int,
    rate: float,
) -> None:
    (reviews, spans), student = training_reviews(), Student()
    if start:
        student.load_state_dict(torch.load(WORK / start))
    examples = [*complaint_examples(reviews, spans), *target_examples()]
    examples += more(student, examples)
    fit(student, examples, VectorLoss(spans, np.load(WORK / "taught.npy"), type_weight), epochs, rate)
    torch.save(student.state_dict(), WORK / end)


def bundle() -> None:
    student = Student()
    student.load_state_dict(torch.load(WORK / "splice.pt"))
    export(student, MODEL)


STAGES = {stage.__name__: stage for stage in (teacher, labels, polish, splice, bundle)} | {"curve": curve.record}

if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    for stage in sys.argv[1:] or STAGES:
        torch.manual_seed(0)
        STAGES[stage]()
