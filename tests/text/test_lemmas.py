import pytest

from vexlib.text.lemmas import lemma


@pytest.mark.parametrize(
    ("word", "part", "expected"),
    [
        ("broke", "verb", "break"),
        ("mice", "noun", "mouse"),
        ("setting", "noun", "setting"),
        ("setting", "verb", "set"),
        ("louder", "adj", "loud"),
        ("n't", "adv", "not"),
        ("zorbles", "noun", "zorbles"),
    ],
)
def test_lemma(word, part, expected):
    assert lemma(word, part) == expected
