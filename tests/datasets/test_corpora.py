"""The loaders, on made-up files and, where they are in the cache, on the real ones."""

import pandas as pd

from vexlib.datasets import products, semeval, tagged


def test_semeval_targets_are_one_for_each_span_and_never_null(tmp_path, monkeypatch):
    opinions = [("NULL", 0, 0, "positive"), ("Soup", 0, 4, "positive"), ("Soup", 0, 4, "negative")]
    nodes = "".join('<Opinion target="{}" from="{}" to="{}" polarity="{}"/>'.format(*o) for o in opinions)
    path = tmp_path / "a.xml"
    path.write_text(f'<r><sentence id="7:0"><text>Soup is hot</text>{nodes}</sentence></r>')
    monkeypatch.setattr(semeval, "fetch", lambda name: path)
    assert semeval.sentences("a").values.tolist() == [["7", "Soup is hot", [(0, 4, "conflict")], 3]]


def test_a_leak_is_found_whatever_its_case_and_punctuation():
    table, other = pd.DataFrame({"text": ["Good  soup!", "Bad soup"]}), pd.DataFrame({"text": ["good soup"]})
    assert semeval.without(table, other).text.tolist() == ["Bad soup"]


def test_to_is_a_preposition_unless_a_verb_follows():
    old = [("to", "TO"), ("really", "RB"), ("go", "VB"), ("to", "TO"), ("it", "PRP"), ("-LRB-", "(")]
    assert tagged.as_web_treebank(old) == [*old[:3], ("to", "IN"), old[4], ("(", "-LRB-")]


def test_written_spans_index_the_text_without_its_marks(tmp_path, monkeypatch):
    (tmp_path / "written").mkdir()
    (tmp_path / "written/kettle.txt").write_text("Fine.\n\nSo [it leaks|leak] and [it hums|hum].\n")
    monkeypatch.setattr(products, "DATA", tmp_path)
    reviews, spans = products.written_reviews()
    found = [(reviews.body[span.review][span.start : span.end], span.type) for span in spans.itertuples()]
    assert found == [("it leaks", "leak"), ("it hums", "hum")]


def test_the_restaurant_splits_share_no_review(cached_corpora):
    train, dev, test = semeval.restaurants_2015()
    assert (len(test), test.targets.map(len).sum()) == (685, 542)
    assert not set(train.review) & set(dev.review)
    assert not {*train.text, *dev.text} & set(test.text)


def test_every_labelled_span_lies_in_its_cell(cached_corpora):
    reviews = products.labelled_reviews("test")
    spans = products.labelled_spans(reviews)
    assert len(spans) > 1000
    assert all(0 <= s.start < s.end <= len(reviews.at[s.review, s.field]) for s in spans.itertuples())
