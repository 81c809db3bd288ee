import numpy as np
import pytest

from vexlib.text.markup import FILL, plain
from vexlib.text.tokens import LONGEST_SENTENCE, LONGEST_WORD, Tokens, tokenize


def sentences(text):
    tokens = tokenize([text])
    forms = tokens.forms()
    return [" ".join(forms[a:b]) for a, b in zip(tokens.bounds, tokens.bounds[1:], strict=False)]


def written(text):
    tokens = tokenize([text])
    return [text[a:b] for a, b in zip(tokens.start, tokens.end, strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It broke. it leaks! Why?", ["it broke .", "it leaks !", "why ?"]),
        ("It broke\r\nit leaks", ["it broke", "it leaks"]),
        ('He said "junk." I agree', ['he said " junk . "', "i agree"]),
        ("Well... it works... Sometimes", ["well ... it works ...", "sometimes"]),
        ("It is 3 lbs. or so", ["it is 3 lbs. or so"]),
        ("It is 3 lbs. Too heavy", ["it is 3 lbs.", "too heavy"]),
        ("See http://example.com/a?b=1. Bad :(", ["see http://example.com/a?b=1 .", "bad :("]),
        ("I cannot, won't and dont", ["i can not , wo n't and do n't"]),
        ("a built-in 1/2 inch 1,000", ["a built-in 1/2 inch 1,000"]),
        (" \n\0\u200b", []),
    ],
)
def test_sentences_and_tokens(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  It doesn’t  go", ["It", "does", "n’t", "go"]),
        ("It&#39;s", ["It", "&#39;s"]),
        ("İİİ's lid", ["İİİ", "'s", "lid"]),  # longer in lower case
        ("cafe\u0301 😀x", ["cafe\u0301", "😀", "x"]),
        ("\ufeffa\0b", ["a", "b"]),
        ("a\ud800b", ["a", "\ud800", "b"]),
        ("\ue000\ufeff a", ["\ue000\ufeff", "a"]),  # unprintable, yet no gap
        ("www.a\x1bb", ["www.a", "b"]),  # a control character ends an address
    ],
)
def test_offsets_index_the_text_as_given(text, expected):
    assert written(text) == expected


@pytest.mark.parametrize("seed", range(5))
def test_tokens_are_in_order_spell_their_forms_and_lose_no_letter(nasty_cells, seed):
    cells = nasty_cells(seed)
    tokens = tokenize(cells)
    assert (np.diff(tokens.text) >= 0).all()
    reached = [0] * len(cells)
    for form, i, start, end in zip(tokens.forms(), tokens.text, tokens.start, tokens.end, strict=True):
        text = plain(cells[i])
        assert reached[i] <= start < end <= len(cells[i])
        assert text[start:end].replace(FILL, "").lower().replace("'", "") == form.replace("'", "")
        assert form.split() == [form]
        assert not any(map(str.isalnum, text[reached[i] : start]))
        reached[i] = end
    assert not any(c.isalnum() for cell, end in zip(cells, reached, strict=True) for c in plain(cell)[end:])


def test_a_text_is_read_alike_alone_and_in_a_batch(nasty_cells):
    def rows(tokens):
        opens = np.isin(np.arange(len(tokens)), tokens.bounds)
        return list(zip(tokens.forms(), tokens.start, tokens.end, tokens.case, opens, strict=True))

    cells = nasty_cells(9)
    assert rows(tokenize(cells)) == [row for cell in cells for row in rows(tokenize([cell]))]


def test_an_opening_quote_does_not_cling_to_the_stop_of_the_text_before():
    assert tokenize(["Bad.", '"Junk" it is']).bounds.tolist() == [0, 2, 7]


def test_floods_are_cut_into_bounded_sentences_and_forms():
    tokens = tokenize(["word " * 1000, "s" + "o" * 1000])
    assert np.diff(tokens.bounds).max() == LONGEST_SENTENCE
    assert (len(tokens.forms()[-1]), tokens.end[-1]) == (LONGEST_WORD, 1001)


def test_sentences_can_be_left_whole():
    assert tokenize(["A b. C", "", "D"], split_sentences=False).bounds.tolist() == [0, 4, 5]


def test_given_tokens_are_placed_as_if_joined_by_spaces():
    tokens = Tokens.given([["It", "broke"], ["Sad"]])
    assert (tokens.start.tolist(), tokens.end.tolist()) == ([0, 3, 0], [2, 8, 3])
    assert tokens.bounds.tolist() == [0, 2, 3]
