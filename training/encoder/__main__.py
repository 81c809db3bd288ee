"""`python -m training.encoder [STAGE ...]` runs the stages in order. Each leaves its result for the next."""

import sys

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
    torch.save(_trained(Student(), [], type_weight=3, epochs=4, rate=1.5e-4).state_dict(), WORK / "labels.pt")


def polish() -> None:
    """The same examples again, with praise."""
    student = _trained(_saved("labels"), _praise(), type_weight=8, epochs=2, rate=1e-4)
    torch.save(student.state_dict(), WORK / "polish.pt")


def splice() -> None:
    """Once more, with complaints set among praise: polishing alone teaches it to overlook those."""
    student = _saved("polish")
    more = [*_praise(), *spliced(student, list(complaint_examples(*training_reviews())))]
    torch.save(_trained(student, more, type_weight=8, epochs=1, rate=6e-5).state_dict(), WORK / "splice.pt")


def bundle() -> None:
    export(_saved("splice"), MODEL)


def _saved(stage: str) -> Student:
    student = Student()
    student.load_state_dict(torch.load(WORK / f"{stage}.pt"))
    return student


def _praise() -> list[Example]:
    return [*written_praise() * 2, *false_alarms(_saved("labels"))]


def _trained(student: Student, more: list[Example], type_weight: float, epochs: int, rate: float) -> Student:
    reviews, spans = training_reviews()
    examples = [*complaint_examples(reviews, spans), *target_examples(), *more]
    fit(student, examples, VectorLoss(spans, np.load(WORK / "taught.npy"), type_weight), epochs, rate)
    return student


STAGES = {stage.__name__: stage for stage in (teacher, labels, polish, splice, bundle)} | {
    "curve": curve.record
}

if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    for stage in sys.argv[1:] or STAGES:
        torch.manual_seed(0)
        STAGES[stage]()
