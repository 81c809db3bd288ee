import numpy as np
import pandas as pd
import pytest

from vexlib.targets.lexicon import Lexicon
from vexlib.targets.patterns import NOUN, Rule
from vexlib.targets.triples import Tagged, bundled_rules, pattern_triples, ranked_candidates, sentiment_words
from vexlib.text.tokens import Tokens


def triples(cell, lexicon=None):
    rows = pattern_triples([cell], lexicon).itertuples()
    return [(row.polarity, row.sentiment_word, cell[row.start : row.end]) for row in rows]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("A fantastic camera on Pinterest", [("positive", "fantastic", "camera")]),
        ("We have here a very beautiful tripod", [("positive", "beautiful", "tripod")]),
        ("Great screen, awful battery.", [("positive", "great", "screen"), ("negative", "awful", "battery")]),
        (
            "The screen and the keys are great",
            [("positive", "great", "screen"), ("positive", "great", "keys")],
        ),
        ("The screen isn’t good", [("negative", "good", "screen")]),
        ("The scroll wheel doesnt work", [("negative", "not work", "scroll wheel")]),
        ("If the battery is bad, call us.", [("neutral", "bad", "battery")]),
        ("Café ☕<br />The <b>lid</b> is sooo goood", [("positive", "good", "lid")]),
        ("It broke after two weeks.", []),
        ("The box holds a cable.", []),
        ("", []),
    ],
)
def test_the_bundled_chain(cell, expected):
    assert triples(cell) == expected


def test_a_plot_summary_is_filtered_out():
    plot = "When a young man discovers that his father was killed, he decides to find his beautiful sister."
    assert triples(plot) == []


def test_a_users_lexicon_replaces_the_bundled_one_and_its_function_words_are_passed_over():
    lexicon = Lexicon(pd.DataFrame({"term": ["blue", "the", "is", "screen"], "score": [-2, 9, 9, 9]}))
    assert triples("The great screen is blue.", lexicon) == [("negative", "blue", "screen")]


@pytest.mark.parametrize("seed", range(3))
def test_batching_changes_nothing_and_scores_agree_with_polarity(seed, random_cells):
    cells = random_cells(seed, 25)
    whole = pattern_triples(cells)
    parts = pd.concat(
        [pattern_triples([cell]).assign(cell=i) for i, cell in enumerate(cells)], ignore_index=True
    )
    pd.testing.assert_frame_equal(whole, parts)
    assert len(whole) > 10
    assert (whole.polarity == "positive").equals(whole.score > 0)
    assert (whole.polarity == "negative").equals(whole.score < 0)
    pd.testing.assert_frame_equal(sentiment_words(cells, whole), whole[["sentiment_word", "score"]])


def test_sentiment_words_follow_the_spans():
    cells = ["The fan is nice but the lid is terrible", "", "A box"]
    spans = pd.DataFrame(
        [(2, 2, 5), (0, 24, 27), (1, 0, 0), (0, 4, 7)], [9, 3, 3, 1], ["cell", "start", "end"]
    )
    found = sentiment_words(cells, spans)
    assert found.sentiment_word.tolist() == ["", "terrible", "", "nice"]
    assert found.index.equals(spans.index)
    assert found.score.iloc[1] < 0 == found.score.iloc[0] < found.score.iloc[3]


def test_candidates_are_ranked_within_their_sentence_by_strength():
    text = Tagged(Tokens.given([["a", "b", "c"], ["b", "a"]]), np.full(5, NOUN, np.int8))
    lexicon = Lexicon(pd.DataFrame({"term": ["a", "c"], "score": [1, -5]}))
    found = ranked_candidates(text, [Rule.parse("n n#A")], "pair", lexicon)
    assert found[["cell", "start", "score", "place"]].to_numpy().tolist() == [
        [0, 2, -5, 0],
        [0, 0, 1, 1],
        [1, 0, 1, 0],
    ]


def test_no_cells():
    assert pattern_triples([]).dtypes.equals(pattern_triples(["Great fan"]).dtypes)
    assert sentiment_words([], pattern_triples([])).empty


def test_the_end_of_a_flood_is_read():
    cell = "😀" * 50_000 + " fan" * 50_000 + ". The lid is awful."
    assert triples(cell)[-1] == ("negative", "awful", "lid")


def test_there_are_35_bundled_rules():
    assert len(set(bundled_rules())) == 35
