import numpy as np
import pandas as pd
import pytest

from vexlib.errors import InputError
from vexlib.targets.lexicon import Lexicon, merged
from vexlib.targets.normalising import normalise
from vexlib.text.tokens import tokenize


def table(scores):
    return pd.DataFrame(list(scores.items()), columns=["term", "score"])


def entries(lexicon):
    return dict(zip(lexicon.term.to_pylist(), lexicon.score, strict=True))


def test_terms_are_normalised_and_the_stronger_twin_wins():
    lexicon = Lexicon(table({"GR8": 1, "great": -3, "n't  work": -2, "=)": 1}))
    assert entries(lexicon) == {"great": -3, "not work": -2, ":)": 1}


def test_sentence_scores():
    lexicon = Lexicon(table({"good": 1, "not work": -10, "fan good": 100}))
    tokens = normalise(tokenize(["Goood, good fan. Doesn't work", "not", "work fan, good", "unknown"]))
    assert lexicon.sentence_scores(tokens).tolist() == [2, -10, 0, 1, 0]
    assert lexicon.sentence_scores(tokens, -np.ones(len(tokens))).tolist() == [-2, 10, 0, -1, 0]


def test_span_scores_leave_out_a_bigram_that_sticks_out():
    lexicon = Lexicon(table({"a": 1, "b": 2, "a b": 10, "b c": 100}))
    assert lexicon.span_scores(tokenize(["a b c"]), np.array([0, 1, 1]), np.array([2, 2, 3])).tolist() == [
        13,
        2,
        102,
    ]


def test_an_empty_lexicon_finds_nothing():
    assert Lexicon(table({})).sentence_scores(tokenize(["good"])).tolist() == [0]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet"])
def test_terms_stay_text_in_every_format(suffix, tmp_path):
    scores, path = {"null": 1.0, "nan": -2.5, "5": 3.0, "007": 4.0, "true": 5.0}, tmp_path / f"[a]*{suffix}"
    written = table(scores)
    if suffix == ".jsonl":
        written.to_json(path, orient="records", lines=True)
    else:
        getattr(written, f"to_{suffix[1:]}")(path, index=False)
    assert entries(Lexicon.load(path)) == scores


def test_one_guarding_quote_is_taken_off_a_csv_term(tmp_path):
    (tmp_path / "a.csv").write_text("term,score\n's good,1\n'=),-2\n")
    assert entries(Lexicon.load(tmp_path / "a.csv")) == {"'s good": 1, ":)": -2}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", b""),
        ("a.csv", b"word,weight\ngood,1\n"),
        ("a.csv", b"term,score\ngood,high\n"),
        ("a.csv", b"term,score\ngood,inf\n"),
        ("a.csv", b"term,score\ngood,\n"),
        ("a.csv", b"term,score\n,1\n"),
        ("a.csv", b"term,score\nvery very good,1\n"),
        ("a.csv", b"term,score\n\xff\xfe,1\n"),
        ("a.jsonl", b'{"term": "good", "sco'),
        ("a.jsonl", b'{"word": "good"}\n'),
        ("a.parquet", b"PAR1 cut short"),
        ("a.pkl", b"anything"),
        ("a.csv", None),
    ],
)
def test_a_bad_file_gets_one_line_that_names_it(name, content, tmp_path):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=rf"\A.*{name}.*\Z"):
        Lexicon.load(tmp_path / name)


def test_merging_puts_lexicons_on_one_scale():
    both = merged([table({"good": 1, "bad": -1}), table({"good": 200, "dull": -400})])
    assert dict(both.values) == {"good": 1.5, "bad": -1, "dull": -1}
