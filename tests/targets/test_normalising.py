import pytest

from vexlib.targets.normalising import SLANG, normal_form, normalise
from vexlib.text.tokens import tokenize


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("SOOOO goooood", "so good"),
        ("looove it, reeeallly", "love it , really"),
        ("YTB BF4L", "best friends"),
        ("=) =( :-))) ❤️ 👎", ":) :( :) :) :("),
        ("doesnt can't won't", "does not can not will not"),
        ("AAA 1000 www", "aaa 1000 www"),
        ("zzzzzzork", "zzzork"),
    ],
)
def test_forms(text, forms):
    assert normalise(tokenize([text])).forms() == forms.split()


def test_offsets_still_index_the_text_as_written():
    text = "Café 😀 is <b>sooooo</b> gr8 =)"
    tokens = normalise(tokenize([text]))
    written = [text[start:end] for start, end in zip(tokens.start, tokens.end, strict=True)]
    assert written == ["Café", "😀", "is", "sooooo", "gr8", "=)"]
    assert tokens.forms() == ["café", ":)", "is", "so", "great", ":)"]


def test_the_batch_agrees_with_each_word_and_a_second_pass_changes_nothing(random_cells):
    tokens = tokenize([*random_cells(0), " ".join(SLANG), "noooo waaaay ;p xxxxxxl"])
    once = normalise(tokens)
    assert once.forms() == list(map(normal_form, tokens.forms())) == normalise(once).forms()
    assert len(set(once.words)) == len(once.words)


def test_a_flood_of_one_letter():
    tokens = normalise(tokenize(["s" + "o" * 200_000]))
    assert (tokens.forms(), tokens.end.tolist()) == (["so"], [200_001])
