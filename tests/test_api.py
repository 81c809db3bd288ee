import pandas as pd
import pytest

import vexlib
from vexlib import InputError, api, find_expressions, find_issues, find_targets, learn_lexicon, train_model
from vexlib.text.markup import readable


def find_mentions(source, **options):
    return find_issues(source, **options).mentions


COLUMNS = {
    find_mentions: "row field start end text probability issue",
    find_expressions: "row field start end verb_start text probability",
    find_targets: "row field start end target sentiment_word polarity score",
}
every_finder = pytest.mark.parametrize(
    ("find", "method"),
    [(find, m) for find in COLUMNS for m in ("encoder", "patterns" if find is find_targets else "markov")],
)


@every_finder
def test_offsets_index_the_cell(find, method, messy_reviews):
    reviews = messy_reviews(1, 40)
    found = find(reviews, method=method)
    assert len(found) > 5
    for row in found.itertuples():
        cell = reviews.at[row.row, row.field].replace("\ud800", "\ufffd")
        assert 0 <= row.start <= getattr(row, "verb_start", row.start) < row.end <= len(cell)
        assert readable(cell[row.start : row.end]) == (row.target if find is find_targets else row.text)


@every_finder
def test_batches_workers_and_order_change_nothing(find, method, messy_reviews, monkeypatch):
    reviews = messy_reviews(2, 12)
    whole = find(reviews, method=method, workers=1)
    assert len(whole)
    monkeypatch.setattr(api, "SLOW_BATCH", 100)
    monkeypatch.setattr(api, "FAST_BATCH", 100)
    shuffled = reviews.sample(frac=1, random_state=0)
    found = find(shuffled, method=method, workers=3)
    found = found.assign(row=shuffled.index[found.row]).sort_values("row", kind="stable", ignore_index=True)
    pd.testing.assert_frame_equal(found, whole, check_exact=True)


@every_finder
def test_a_result_has_its_columns_and_types_even_when_empty(find, method):
    full = find(["The screen is awful and it stopped working."], method=method)
    assert list(full) == COLUMNS[find].split()
    for source in ([], [""], ["Ok"]):
        pd.testing.assert_frame_equal(find(source, method=method), full.head(0))


@pytest.mark.parametrize("method", ["chi2", "pmi"])
def test_a_lexicon_is_signed_by_the_stars_and_the_same_in_any_batches(rated, method, monkeypatch):
    whole = learn_lexicon(rated, method=method)
    score = whole.set_index("term").score
    assert score["broke"] < 0 < score["love"]
    monkeypatch.setattr(api, "FAST_BATCH", 300)
    backwards = pd.read_csv(rated)[::-1]
    pd.testing.assert_frame_equal(learn_lexicon(backwards, method=method, workers=2), whole)


def test_pmi_needs_no_ratings(rated):
    unrated = pd.read_csv(rated).drop(columns="stars")
    pd.testing.assert_frame_equal(learn_lexicon(unrated, method="pmi"), learn_lexicon(rated, method="pmi"))


def test_a_lexicon_supplies_the_sentiment_words():
    lexicon = pd.DataFrame({"term": ["shiny"], "score": [-1.0]})
    found = find_targets(["I think the screen is really shiny."], method="patterns", lexicon=lexicon)
    assert found[["target", "sentiment_word", "polarity"]].values.tolist() == [
        ["screen", "shiny", "negative"]
    ]


def test_training_sets_the_lowest_rating_against_the_highest(rated, monkeypatch):
    middling = pd.DataFrame({"title": "It hums", "body": ["It hums"] * 2, "stars": [2, 4]})
    reviews = pd.concat([pd.read_csv(rated), middling])
    model = train_model(reviews)
    assert model.predict(["it broke", "i love it"]).tolist() == [True, False]
    assert "hum-VB" not in model.vocabulary_ and "not enough titles" in model.trained_on_
    monkeypatch.setattr(api, "ENOUGH_EXPRESSIONS", 10)
    assert "break-VB" not in train_model(reviews).vocabulary_


def test_too_little_to_train_on(rated):
    with pytest.raises(InputError, match="too little"):
        train_model(pd.read_csv(rated).iloc[10:14])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "patterns"}, "encoder or markov"),
        ({"method": "encoder", "model": "m"}, "leave out"),
        ({"workers": 0}, "at least 1"),
    ],
)
def test_wrong_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        find_issues(["It broke."], **options)


@every_finder
def test_a_second_call_loads_no_model(find, method, monkeypatch):
    reviews = ["The screen is awful and it stopped working."]
    first = find(reviews, method=method)
    loaders = "numpy.lib.npyio.NpzFile.__init__ onnxruntime.InferenceSession polars.read_csv"
    for loader in (*loaders.split(), "numpy.load", "vexlib.issues.pieces.BertWordPieceTokenizer"):
        monkeypatch.setattr(loader, lambda *_, loader=loader, **__: pytest.fail(f"{loader} ran again"))
    assert find([reviews[0] + " "], method=method).equals(first)


def test_every_public_name_exists():
    assert all(getattr(vexlib, name).__name__ == name for name in vexlib.__all__)
    assert not hasattr(vexlib, "nothing")
