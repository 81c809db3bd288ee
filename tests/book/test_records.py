import pandas as pd
import pytest

from book.common import records
from book.common.records import CheckFailed, quoting, recorded
from vexlib.datasets import MissingCorpus


@pytest.fixture(autouse=True)
def notices(tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr(records, "RESULTS", tmp_path)
    monkeypatch.setattr(records, "notice", lambda *args: shown.append(args))
    return shown


@pytest.fixture
def run(monkeypatch):
    def run(mode, score=0.5, count=7, corpus=True):
        @recorded("trial", tolerance=0.01)
        def experiment():
            if not corpus:
                raise MissingCorpus("no reviews")
            return {"count": count, "scores": pd.DataFrame({"ap": [score]}, pd.Index(["SVM"], name="method"))}

        monkeypatch.setenv("VEXLIB_BOOK", mode)
        return experiment()

    return run


def test_without_the_corpus_the_record_stands_in_under_a_notice(run, notices):
    live = run("record")
    stored = run("", corpus=False)
    pd.testing.assert_frame_equal(stored["scores"], live["scores"])
    assert [name for _, name in notices] == ["trial"]


def test_check_returns_the_new_number_within_the_tolerance(run, notices):
    run("record")
    assert run("check", score=0.505)["scores"].ap["SVM"] == 0.505
    assert not notices


@pytest.mark.parametrize(
    "change", [{"score": 0.52}, {"score": float("nan")}, {"count": 8}, {"corpus": False}]
)
def test_check_fails_and_names_the_result(run, change):
    run("record")
    with pytest.raises(CheckFailed, match="trial"):
        run("check", **change)


def test_check_fails_without_a_record(run):
    with pytest.raises(CheckFailed, match="no record"):
        run("check")


def test_a_plain_build_shows_drift_and_leaves_the_record(run, notices):
    run("record")
    assert run("", score=0.9)["scores"].ap["SVM"] == 0.9
    assert "was 0.5, is 0.9" in notices[0][0]
    run("check")


def test_a_misspelt_mode_is_refused(run):
    with pytest.raises(ValueError, match="VEXLIB_BOOK"):
        run("strict")


def test_a_record_refuses_review_text():
    with pytest.raises(ValueError, match="no text"):
        records.save("trial", {"example": "the mouse broke " * 10})


def test_a_quotation_is_left_out_unless_the_build_is_strict(monkeypatch, notices):
    monkeypatch.setenv("VEXLIB_BOOK", "")
    with quoting():
        raise MissingCorpus("no reviews")
    assert "Left out" in notices[0][0]
    monkeypatch.setenv("VEXLIB_BOOK", "check")
    with pytest.raises(CheckFailed), quoting():
        raise MissingCorpus("no reviews")
