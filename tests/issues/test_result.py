import json
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from rich.console import Console

from vexlib.errors import InputError
from vexlib.issues import result
from vexlib.issues.result import Issues
from vexlib.output import ISSUE_FORMATS
from vexlib.reviews import read_reviews

COLUMNS = ["position", "field", "start", "end", "text", "probability", "issue", "typicality"]
RANKS = {"lid leaks": 1, "water drips from the lid": 1, "fan rattles": 2, "junk": None}
NAMES = ["lid leaks", "noisy fan", "rust"]
REVIEWS = pd.DataFrame(
    [
        ("r-1", "The lid leaks. Again the lid leaks, and the fan rattles.", 1, "A"),
        ("r-2", "Sadly water drips from the lid, junk", 4, "B"),
        ("r-2", "Sadly water drips from the lid, junk", 4, "B"),
        ("r-3", "Fine", 5, "A"),
        ("r-4", "The fan rattles", None, "A"),
    ],
    columns=["review_id", "text", "rating", "product"],
)


def issues_of(source, ranks=RANKS, names=NAMES):
    """The result when each phrase of `ranks` is a mention, the earlier the more typical."""
    reviews = read_reviews(source)
    rows = [
        (position, "body", start, start + len(phrase), phrase, 0.9, rank, -i)
        for position, body in reviews.texts(range(len(reviews)))["body"].items()
        for start in range(len(body))
        for i, (phrase, rank) in enumerate(ranks.items())
        if body.startswith(phrase, start)
    ]
    found = pd.DataFrame(rows, columns=COLUMNS).astype({"field": "category", "issue": "Int64"})
    return Issues(reviews, found, names)


def printed(issues):
    text = StringIO()
    Console(file=text, width=80).print(issues)
    return text.getvalue()


def test_figures_count_each_distinct_review_once():
    found = issues_of(REVIEWS)
    assert found.issues.fillna({"stars": -1}).to_dict("list") == {
        "issue": [1, 2, 3],
        "name": NAMES,
        "reviews": [2, 2, 0],
        "share": [0.5, 0.5, 0],
        "mentions": [3, 2, 0],
        "stars": [2.5, 1, -1],
        "trend": ["", "", ""],
        "example": ["water drips from the lid", "fan rattles", ""],
    }
    assert found.summary == ["Reviews counted: 4", "Mentions: 6, of which 1 joined no group", "Issues: 2"]
    assert list(found.mentions) == ["row", "id", "field", "start", "end", "text", "probability", "issue"]
    assert found.mentions["row"].tolist() == [0, 0, 0, 1, 1, 2, 2, 4]


def test_the_example_is_typical_and_short_and_stands_alone():
    quotes = [
        "Lid leaks!",
        "drips",
        "and it drips on me",
        "it drips all over the counter " * 3,
        "it drips at the hinge",
    ]
    quotes += [f"a stray remark, number {i}" for i in range(4)]
    found = issues_of(quotes, dict.fromkeys(quotes, 1), ["lid leaks"])
    assert found.issues["example"].tolist() == ["it drips at the hinge"]


def test_the_order_of_rows_changes_nothing():
    random, day = np.random.default_rng(0), np.arange(600)
    leaks = np.where(random.random(600) < day / 900, "lid leaks", "junk")
    table = pd.DataFrame(
        {
            "text": leaks + random.choice([", fan rattles", ", ok"], 600),
            "rating": random.uniform(1, 5, 600).round(1),
            "date": pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D"),
        }
    )
    issues = issues_of(table).issues
    assert issues["trend"].tolist() == ["rising", "steady", ""]
    for seed in range(3):
        shuffled = issues_of(table.sample(frac=1, random_state=seed)).issues
        pd.testing.assert_frame_equal(shuffled, issues, check_exact=True)


def test_the_terminal_table_fits_and_leaves_out_empty_columns():
    words = [f"fault{letter}" for letter in "abcdefghijklmnopqr"]
    found = issues_of(words, {word: i + 1 for i, word in enumerate(words)}, ["a long name " * 6] * 18)
    lines = printed(found).splitlines()
    assert lines[0].split() == ["#", "Issue", "Reviews", "For", "example"]
    assert lines[-1].startswith("and 3 more") and max(map(len, lines)) <= 80
    assert sum("1 (5.6%)" in line for line in lines) == 15
    assert len(repr(found).splitlines()) == 17


def test_text_stays_text_in_the_terminal():
    text = "[bold]x[/bold] :smile: \x1b[2J\x9b\u202e"
    found = issues_of([text], {text: 1}, ["[/red] \x1b]0;t\x07"])
    for shown in (printed(found), repr(found)):
        assert "[bold]x[/bold] :smile:" in shown and "[/red]" in shown
        assert shown.replace("\n", "").isprintable()


def test_json_holds_the_figures_and_every_mention(tmp_path, monkeypatch):
    monkeypatch.setattr(result, "_ROWS", 3)
    issues_of(REVIEWS.assign(date="2025-03-04")).save(tmp_path / "out.json")
    saved = json.loads((tmp_path / "out.json").read_text(), parse_constant=pytest.fail)
    assert (saved["format_version"], saved["reviews"]) == (1, 4)
    assert [issue["stars"] for issue in saved["issues"]] == [2.5, 1, None]
    assert saved["periods"] == [{"period": "2025-03-04", "reviews": 4, "issues": {"1": 2, "2": 2}}]
    assert saved["products"] == [
        {"product": "A", "reviews": 3, "issues": {"1": 1, "2": 2}},
        {"product": "B", "reviews": 1, "issues": {"1": 1}},
    ]
    assert json.dumps([mention["issue"] for mention in saved["mentions"]]) == "[1, 1, 2, 1, null, 1, null, 2]"


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("a.csv", pd.read_csv),
        ("a.parquet", pd.read_parquet),
        ("a.jsonl", lambda p: pd.read_json(p, lines=True)),
    ],
)
def test_tables_name_each_mentions_issue(tmp_path, monkeypatch, name, read):
    monkeypatch.setattr(result, "_ROWS", 1)
    issues_of(REVIEWS).save(tmp_path / name)
    lid, fan = NAMES[:2]
    assert read(tmp_path / name)["issue_name"].fillna("").tolist() == [lid, lid, fan, lid, "", lid, "", fan]


@pytest.mark.parametrize("texts", [[], ["Fine"], ["junk"]])
def test_no_issues_is_a_result_in_every_form(tmp_path, texts):
    found = issues_of(texts, names=[])
    for extension in ISSUE_FORMATS:
        found.save(tmp_path / f"out{extension}")
    for shown in (repr(found), found.summary[-1], found._repr_html_(), (tmp_path / "out.html").read_text()):
        assert "No issues found" in shown
    assert len(json.loads((tmp_path / "out.json").read_text())["mentions"]) == texts.count("junk")


def test_saving_refuses_an_input_and_an_unknown_format(tmp_path):
    path = tmp_path / "reviews.csv"
    REVIEWS.to_csv(path, index=False)
    found, before = issues_of(path), path.read_bytes()
    with pytest.raises(InputError, match="is an input"):
        found.save(path)
    with pytest.raises(InputError, match=r"\.html"):
        found.save(tmp_path / "out.pdf")
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before
