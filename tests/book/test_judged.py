import pandas as pd
import pytest

from book import judged


def spans(*rows):
    return pd.DataFrame(rows, columns=["review", "field", "start", "end", "type"])


def scores(*pairs):
    """One review for each (type, issue). Type None has no span; issue None has no mention, and 0 no group."""
    marked = spans(*((i, "body", 0, 10, kind) for i, (kind, _) in enumerate(pairs) if kind))
    rows = [(2 * i + 1, 0, 10, issue) for i, (_, issue) in enumerate(pairs) if issue is not None]
    found = pd.DataFrame(rows, [0] * len(rows), ["cell", "start", "end", "issue"], int)
    return judged.grouping_scores(found.assign(issue=found.issue.astype("Int64").replace(0, pd.NA)), marked)


def test_cells_are_titles_and_bodies_in_turn():
    assert judged.cells(pd.DataFrame({"body": ["b", "d"], "title": ["a", "c"]})) == list("abcd")


def test_an_expression_takes_the_type_of_the_span_in_which_its_verb_starts():
    found = pd.DataFrame({"cell": [1, 1, 1, 1, 0, 2], "verb_start": [4, 5, 9, 10, 5, 0]}, list("uvwxyz"))
    marked = spans((0, "body", 5, 10, "leak"), (1, "title", 0, 3, "opinion"))
    assert judged.expression_types(found, marked).dropna().to_dict() == {
        "v": "leak",
        "w": "leak",
        "z": "opinion",
    }


def test_human_labels_skip_what_nobody_judged():
    text = "The Key sticks and it hums"
    sentences = pd.DataFrame({"aspect": "keys", "text": text, "spans": [[(4, 14)], [], [(22, 26)]]})
    rows = [(0, 0, 14, 8), (0, 19, 26, 22), (1, 0, 14, 8), (1, 19, 26, 22), (2, 0, 14, 8)]
    labels = judged.human_labels(pd.DataFrame(rows, columns="cell start end verb_start".split()), sentences)
    assert labels.dropna().to_dict() == {0: 1, 2: 0}


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [(5, 15, "leak"), (4, 14, ""), (0, 21, "leak"), (12, 14, "leak"), (14, 28, ""), (50, 60, "")],
)
def test_a_mention_matches_the_span_that_shares_most_and_half_of_the_shorter(start, end, expected):
    marked = spans((0, "title", 10, 20, "leak"), (0, "title", 20, 30, "opinion"), (0, "body", 50, 60, "hum"))
    found = judged.matched_spans(pd.DataFrame({"cell": [0], "start": start, "end": end}), marked)
    assert found["type"].fillna("").tolist() == [expected]


def test_mention_f1():
    found = scores(("leak", 1), ("other-issue", 0), ("hum", None), ("opinion", 1), (None, 1))
    assert found["mention F1"] == pytest.approx(2 / (4 / 2 + 3 / 2))


@pytest.mark.parametrize(
    ("pairs", "clean"),
    [
        ([("leak", 1), ("leak", 1), (None, 1)], 1),
        ([("leak", 1), (None, 1)], 0),
        ([("leak", 1), ("leak", 2), ("hum", 3)], 2),
        ([("other-issue", 1), ("leak", 0)], 0),
        ([("leak", 1), *((None, issue) for issue in [*range(2, 12)] * 2)], 0),
    ],
)
def test_a_clean_group_is_among_the_ten_largest_and_over_half_of_one_named_type(pairs, clean):
    assert scores(*pairs)["clean groups"] == clean


def test_commonest_issues_are_the_five_types_in_most_reviews():
    missed = [(kind, None) for kind in [*"abcde" * 2, *["opinion", "other-issue"] * 5]]
    found = scores(*missed, ("a", 1), ("e", 2), ("rare", 3))
    assert (found["clean groups"], found["commonest issues"]) == (3, 2)


def test_b_cubed_counts_an_ungrouped_mention_as_a_group_of_one():
    found = scores(("leak", 1), ("leak", 1), ("hum", 1), ("hum", 0), ("hum", 0), ("other-issue", 1))
    precision, recall = (2 / 3 + 2 / 3 + 1 / 3 + 1 + 1) / 5, (1 + 1 + 3 * 1 / 3) / 5
    assert found["B-cubed"] == pytest.approx(2 / (1 / precision + 1 / recall))


@pytest.mark.parametrize("pairs", [[("leak", None)], [("leak", None), (None, 1)]])
def test_finding_nothing_scores_nothing(pairs):
    assert set(scores(*pairs).values()) == {0}
