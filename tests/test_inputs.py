"""Kinds of input that break tools of this kind."""

import numpy as np
import pandas as pd
import pytest

from vexlib import find_expressions, find_issues
from vexlib.cli import SAMPLE
from vexlib.issues.pieces import WINDOW, windows
from vexlib.text.parsing import parse
from vexlib.text.tokens import LONGEST_SENTENCE, LONGEST_WORD, tokenize
from vexlib.verbs.network import bundled
from vexlib.verbs.terms import Phrases

both_methods = pytest.mark.parametrize("method", ["encoder", "markov"])
FLOODS = {"emoji": "😀" * 200_000, "letters": "so" + "o" * 200_000, "words": "the lid " * 100_000}


@pytest.fixture(scope="module")
def sample():
    return pd.read_csv(SAMPLE).head(40)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        pytest.param("The scroll wheel jumps back two lines.", ["jumps"], id="no opinion word"),
        pytest.param("It doesn't charge.", ["charge"], id="contracted negation"),
        pytest.param("It doesn’t charge.", ["charge"], id="curly apostrophe"),
        pytest.param("It doesnt charge.", ["charge"], id="missing apostrophe"),
        pytest.param("Nobody answers the support line.", ["answers"], id="negating pronoun"),
        pytest.param("It has never dropped the connection.", [], id="a fault denied"),
        pytest.param("No lag at all.", [], id="a fault denied without a verb"),
        pytest.param("My old router rebooted daily, but this one is solid.", [], id="something else's fault"),
        pytest.param("THE LEFT BUTTON STOPPED WORKING", ["STOPPED"], id="capitals"),
        pytest.param("The hinge cracked.Battery drains overnight.", ["cracked", "drains"], id="run together"),
        pytest.param("Café ☕😀 machine drips everywhere", ["drips"], id="emoji and accents"),
        pytest.param("The strap broke and the app crashes.", ["broke", "crashes"], id="several faults"),
    ],
)
def test_mentions(text, words):
    mentions = find_issues([text]).mentions
    assert len(mentions) == len(words), mentions.text.tolist()
    for mention, word in zip(mentions.itertuples(), words, strict=True):
        assert word in mention.text == text[mention.start : mention.end]


@both_methods
def test_negation_scores_far_above_the_plain_verb(method):
    negated, plain = find_expressions(["It doesn't charge.", "It does charge."], method=method).probability
    assert negated > plain + 0.25


@pytest.mark.parametrize("text", ["It doesn’t charge.", "It doesnt charge.", "It doesn&#39;t charge."])
def test_any_apostrophe_gives_the_same_lemmas_tags_and_features(text):
    usual = "It doesn't charge."
    assert Phrases.of([text])[0] == Phrases.of([usual])[0] == ["it-NN", "do-VB", "not-RB", "charge-VB"]
    assert parse([text]).tag.tolist() == parse([usual]).tag.tolist()
    assert bundled().explain(text).equals(bundled().explain(usual))


def test_a_complaint_in_a_five_star_review():
    review = pd.DataFrame({"text": ["Love it! The clip snapped off in a week, though."], "stars": [5]})
    (mention,) = find_issues(review).mentions.text
    assert "clip" in mention and "Love" not in mention


@both_methods
def test_capitals_change_no_expression(method):
    text = "THE LEFT BUTTON STOPPED WORKING"
    upper, lower = (find_expressions([case], method=method) for case in (text, text.lower()))
    assert len(upper) == 1 and upper.assign(text=upper.text.str.lower()).equals(lower)


@pytest.mark.parametrize(
    ("text", "count"),
    [("The hinge cracked.Battery drains overnight.", 2), ("Dr. Lee paid $19.99 for v2.1 of it.", 1)],
)
def test_sentences(text, count):
    assert len(tokenize([text]).bounds) - 1 == count


def test_markup_from_a_scraper():
    text = "Lid leaks.<br /><br />It&#39;s loud &amp; slow."
    assert tokenize([text]).forms() == ["lid", "leaks", ".", "it", "'s", "loud", "&", "slow", "."]
    mentions = find_issues([text]).mentions
    assert "loud" in " ".join(mentions.text)
    for mention in mentions.itertuples():
        assert mention.text in "Lid leaks." or mention.text in "It's loud & slow."
        assert mention.text == text[mention.start : mention.end].replace("&#39;", "'").replace("&amp;", "&")


def test_the_same_words_twice_are_two_mentions_in_one_review():
    found = find_issues(["The fan rattles. I got a new one. The fan rattles."])
    first, second = found.mentions.itertuples()
    assert first.end <= 16 and second.start >= 34
    assert found.issues[["reviews", "mentions"]].values.tolist() == [[1, 2]]


def test_one_review_counts_for_two_issues():
    reviews = ["The strap broke and the app crashes.", "My strap broke.", "The app crashes a lot."]
    assert find_issues(reviews).issues.reviews.tolist() == [2, 2]


@both_methods
def test_the_last_sentence_of_a_long_review_is_read(method):
    praise = "This is a lovely kettle and I am very happy. " * 2000
    (mention,) = find_issues([praise + "The switch stopped working."], method=method).mentions.itertuples()
    assert mention.start >= len(praise) and "stopped" in mention.text


@pytest.mark.parametrize("flood", FLOODS)
def test_a_flood_is_cut_into_pieces_of_bounded_size(flood):
    tokens = tokenize([FLOODS[flood]])
    assert tokens.end[-1] == len(FLOODS[flood].strip())
    assert np.diff(tokens.bounds).max() <= LONGEST_SENTENCE and max(map(len, tokens.words)) <= LONGEST_WORD
    assert max(len(window.ids) for window in windows([FLOODS[flood][:200_000]])) <= WINDOW
    found = find_expressions([FLOODS[flood] + ". It stopped working."], method="markov")
    assert found.text.iloc[-1] == "It stopped working"


@both_methods
@pytest.mark.parametrize("size", [0, 1, 2, 5])
def test_tiny_input(method, size):
    found = find_issues(["It stopped working."] * size, method=method)
    assert found.issues.reviews.tolist() == ([size] if size else [])
    assert ("No issues found" in repr(found)) == (size == 0)


def test_empty_cells_keep_their_rows_and_text_stays_text(tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text("title,body,stars\nIt broke,,1\n,NA,\n,null,2\nOk,5,5\n,,3\n,The lid broke,\n")
    found = find_expressions(path)
    assert found[["row", "field"]].values.tolist() == [[0, "title"], [5, "body"]]
    assert "Reviews counted: 5" in find_issues(path).summary


@both_methods
def test_the_same_file_twice_or_shuffled(method, sample, tmp_path):
    path = tmp_path / "reviews.csv"
    sample.to_csv(path, index=False)
    once = find_issues(path, method=method).issues
    assert len(once)
    for source in ([path, path], sample.sample(frac=1, random_state=0)):
        pd.testing.assert_frame_equal(find_issues(source, method=method).issues, once)


def test_a_review_scraped_20_times_counts_once(command, tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text("review\n" + "The lid leaks all over the counter every time I pour.\n" * 20)
    ended = command("issues", path)
    assert "1 (100%)" in ended.out
    assert "Duplicates, counted once: 19" in ended.err


def test_another_language_is_noticed_and_makes_no_top_issue(command, sample, tmp_path):
    starts = ["Lo compré para mi madre", "Llegó ayer por la tarde", "Es muy bonito", "Lo uso cada día"]
    ends = ["estoy contenta", "calienta el agua rápido", "no me gusta", "se rompió pronto", "es muy caro"]
    spanish = [f"{start} y la verdad es que {end}." for start in starts for end in ends]
    pd.DataFrame({"review": [*sample.review, *spanish]}).to_csv(tmp_path / "in.csv", index=False)
    assert "not in English" in command("issues", tmp_path / "in.csv", "-o", tmp_path / "out.csv").err
    top = pd.read_csv(tmp_path / "out.csv").query("issue <= 3")
    assert len(top) and (top.row < len(sample)).groupby(top.issue).any().all()


CODE = ["<script>alert(1)</script>", '=HYPERLINK("x")', "[bold]x[/bold]", "\x1b[31m", "a:b|c"]


@pytest.mark.parametrize("code", CODE)
def test_text_as_code_stays_text(command, tmp_path, code):
    reviews, topics = tmp_path / "reviews.csv", tmp_path / "topics.csv"
    rows = {"review": [f"{code} It stopped working.", f"It stopped working {code}"], "product": [code, "b"]}
    pd.DataFrame(rows).to_csv(reviews, index=False)
    pd.DataFrame({"issue": [code], "example": "it stopped working"}).to_csv(topics, index=False)
    arguments = ["issues", reviews, "--topics", topics, "--method", "markov"]
    ended = command(*arguments)
    assert ended.code == 0, ended.err
    shown = ended.out
    assert "\x1b" not in shown and code.lstrip("\x1b") in shown
    for name in ("out.html", "out.csv"):
        assert command(*arguments, "-o", tmp_path / name).code == 0
    assert "<script>alert" not in (tmp_path / "out.html").read_text()
    assert set(pd.read_csv(tmp_path / "out.csv").issue_name.dropna()) == {"'" * (code[0] == "=") + code}
