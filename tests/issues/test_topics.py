import pandas as pd
import pytest

from vexlib import InputError, find_issues
from vexlib.issues.topics import read_topics

EXAMPLES = {"Leaks": ["Leaks", "the lid leaks", "water drips"], "Noise": ["Noise"]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("topics.csv", "issue,example\nLeaks,the lid leaks\nNoise,\n Leaks ,water drips\n"),
        ("topics.csv", "Example;Issue\r\nthe lid leaks;Leaks\r\nwater drips;Leaks\r\n;Noise\r\n"),
    ],
)
def test_a_file_of_topics(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_topics(tmp_path / name) == EXAMPLES


def test_a_data_frame_of_topics():
    frame = pd.DataFrame(
        {"issue": ["Leaks", "Leaks", "Noise"], "example": ["the lid leaks", "water drips", None]}
    )
    assert read_topics(frame) == EXAMPLES
    with pytest.raises(InputError, match="^topics must"):
        read_topics(frame[["issue"]])


def test_a_mapping_of_topics():
    assert read_topics({"Leaks": ["the lid leaks", "water drips"], "Noise": []}) == EXAMPLES
    assert read_topics({404: "page not found"}) == {"404": ["404", "page not found"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [("name,phrase\na,b\n", "columns `issue`"), ("", "no issue"), ("issue,example\n,drips\n", "drips")],
)
def test_wrong_topics_are_refused(tmp_path, content, cause):
    (tmp_path / "topics.csv").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_topics(tmp_path / "topics.csv")


@pytest.mark.parametrize("method", ["encoder", "markov"])
def test_every_topic_is_counted_even_at_nought(method):
    topics = {"Smell": ["it smells of smoke"], "Dead": ["it stopped working"]}
    found = find_issues(["It stopped working.", "Mine stopped working too."], method=method, topics=topics)
    assert found.issues[["name", "reviews"]].values.tolist() == [["Dead", 2], ["Smell", 0]]
