import numpy as np
import pandas as pd
import pytest

from vexlib.issues import grouping, ranking
from vexlib.issues.grouping import Settings, centres_of, discover
from vexlib.issues.naming import names

SETTINGS = Settings(centring=0.8, link=0.5, twin=0.62, core=0.66, topic=0.6)


def around(rng, sizes, noise=0.3, width=64):
    """Vectors scattered about one axis for each group, and their groups."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    return np.eye(width)[group] + rng.normal(0, noise / width**0.5, (len(group), width)), group


def equally(phrases):
    return np.ones(len(phrases))


def rank(vectors, positions, counted=None, topics=None):
    found = pd.DataFrame({"position": positions, "text": [f"fault {v.argmax()}" for v in vectors]})
    counted = np.ones(max(positions) + 1, bool) if counted is None else counted
    return ranking.ranked([(found, vectors)], counted, SETTINGS, topics or {}, equally)


@pytest.mark.parametrize("sizes", [[1], [2, 1], [30, 20, 10], [200], [300, 5, 5]])
def test_finds_the_groups_without_being_told_how_many(sizes):
    vectors, truth = around(np.random.default_rng(0), sizes)
    group, _ = discover(vectors, SETTINGS).nearest(vectors)
    assert (group >= 0).all()
    assert len(set(zip(group, truth, strict=True))) == len(set(group)) == len(sizes)


def test_a_group_that_restates_another_is_merged_into_it():
    sums = np.array([[10.0, 1, 0], [0, 0, 5], [8, 3, 0]])
    assert grouping._merge_twins(sums, 0.9).tolist() == [[18, 4, 0], [0, 0, 5]]


def test_a_stray_mention_joins_no_group():
    vectors, _ = around(np.random.default_rng(0), [15, 12, 1])
    found, _ = rank(vectors, np.arange(28))
    assert found.issue.fillna(0).tolist() == [1] * 15 + [2] * 12 + [0]


def test_issues_rank_by_distinct_counted_reviews():
    vectors, _ = around(np.random.default_rng(0), [20, 4, 9])
    positions = [0, 1] * 10 + [2, 3, 4, 5] + list(range(6, 15))
    found, titles = rank(vectors, positions, counted=np.arange(15) < 9)
    assert titles == ["fault 1", "fault 2", "fault 0"]
    assert found.issue.tolist() == [3] * 20 + [1] * 4 + [2] * 9


@pytest.mark.parametrize("seed", range(4))
def test_order_changes_nothing_even_when_only_a_sample_forms_the_groups(seed, monkeypatch):
    monkeypatch.setattr(ranking, "SAMPLE", 60)
    rng = np.random.default_rng(seed)
    vectors, _ = around(rng, [40, 40, 40, 20, 20], noise=0.9)
    order = rng.permutation(len(vectors))
    (first, first_names), (second, second_names) = (
        rank(v, np.arange(160)) for v in (vectors, vectors[order])
    )
    assert first.issue.notna().sum() > 80
    assert first.issue.take(order).fillna(0).tolist() == second.issue.fillna(0).tolist()
    assert first_names == second_names


def test_a_mention_has_the_same_topic_in_any_file():
    vectors, _ = around(np.random.default_rng(0), [20, 3, 3], noise=1.2)
    centres = centres_of([np.eye(64)[[0]], np.eye(64)[[1]]], SETTINGS)
    alone = [centres.nearest(vector[None])[0][0] for vector in vectors]
    assert centres.nearest(vectors)[0].tolist() == alone
    assert set(alone) == {-1, 0, 1}


def test_a_topic_that_nobody_mentions_is_listed_last():
    vectors, _ = around(np.random.default_rng(0), [3])
    _, titles = rank(vectors, [0, 1, 2], topics={"unseen": np.eye(64)[[5]], "seen": np.eye(64)[[0]]})
    assert titles == ["seen", "unseen"]


def named(*issues, complains=equally):
    rows = [(i, text, 0.8) for i, texts in enumerate(issues, 1) for text in texts]
    return names(pd.DataFrame(rows, columns=["issue", "text", "typicality"]), complains)


def test_a_name_is_short_tells_the_fault_and_leaves_out_the_reviewer():
    leaks = ["my husband says that our lid leaks all over his desk", "The lid leaks.", "it leaks", "so bad"]
    assert named(leaks, ["it is so loud", "the fan is loud", "fan noise"]) == ["lid leaks", "fan is loud"]


def test_two_issues_do_not_share_a_name():
    assert len(set(named(["lid leaks", "it drips"], ["lid leaks", "seal leaks"]))) == 2


def test_a_name_must_read_as_a_complaint_on_its_own():
    zipper = ["side zipper", "the side zipper", "my side zipper", "side zipper sticks"] + [
        "a side zipper"
    ] * 9
    assert named(zipper) == ["side zipper"]
    assert named(zipper, complains=lambda phrases: ["sticks" in p for p in phrases]) == ["side zipper sticks"]
