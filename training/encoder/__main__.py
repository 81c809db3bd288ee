"""`python -m training.encoder [STAGE ...]` runs the stages in order. Each leaves its result for the next."""

import sys

import numpy as np
import torch

from training.encoder import WIDTH, WORK, curve, praise
from training.encoder.examples import complaint_examples, target_examples, training_reviews
from training.encoder.export import export
from training.encoder.student import Student, VectorLoss, fit
from training.encoder.teacher import Teacher
from vexlib.issues.encoder import MODEL


def teacher() -> None:
    spans = training_reviews()[1]
    issues, taught = spans["type"] != "opinion", np.zeros((len(spans), WIDTH), np.float32)
    taught[issues] = Teacher().fit(spans).vectors(spans.text[issues].tolist())
    np.save(WORK / "taught.npy", taught)


def labels() -> None:
    reviews, spans = training_reviews()
    student, examples = Student(), [*complaint_examples(reviews, spans), *target_examples()]
    fit(student, examples, VectorLoss(spans, np.load(WORK / "taught.npy"), type_weight=3), epochs=4)
    torch.save(student.state_dict(), WORK / "student.pt")


def polish() -> None:
    """The same examples again, with the student's own false alarms on praise."""
    (reviews, spans), student = training_reviews(), Student()
    student.load_state_dict(torch.load(WORK / "student.pt"))
    happy = [*praise.written_praise() * 2, *praise.false_alarms(student)]
    print(
        f"{len(happy):,} windows of praise, {sum(len(example.ids) for example in happy):,} pieces", flush=True
    )
    examples = [*complaint_examples(reviews, spans), *target_examples(), *happy]
    fit(
        student, examples, VectorLoss(spans, np.load(WORK / "taught.npy"), type_weight=8), epochs=2, rate=1e-4
    )
    torch.save(student.state_dict(), WORK / "polished.pt")
    export(student, MODEL)


STAGES = {"teacher": teacher, "labels": labels, "polish": polish, "curve": curve.record}

if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    for stage in sys.argv[1:] or STAGES:
        torch.manual_seed(0)
        STAGES[stage]()
