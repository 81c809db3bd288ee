import numpy as np
import pytest

from vexlib.issues.pieces import WINDOW, tokenizer, windows


def written(text):
    return [text[a:b] for window in windows([text]) for a, b in zip(window.start, window.end, strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("😀 İ café", ["😀", "İ", "café"]),
        ("caf&#233; &quot;x&quot;", ["caf&#233;", "&quot;", "x", "&quot;"]),
        ("cafe\u0301", ["cafe\u0301"]),
        ("leaks <br />loud\r\nslow", ["leaks", "", "loud", "", "slow"]),
        ("a \ud800 b", ["a", "b"]),
        ("<br> \0", []),
    ],
)
def test_offsets_cover_whole_characters_and_no_markup(text, expected):
    assert written(text) == expected


def test_a_line_break_reads_as_a_full_stop():
    first, second = windows(["it leaks\nloud!\nslow", "", "it leaks. loud! slow"])
    assert first.ids.tolist() == second.ids.tolist()
    assert (first.cell, second.cell) == (0, 2)


def test_the_frame_is_the_vocabularys_own():
    (window,) = windows(["it"])
    assert list(map(tokenizer().id_to_token, window.framed())) == ["[CLS]", "it", "[SEP]"]


@pytest.mark.parametrize(("part", "ending"), [("The lid of it leaks. ", "."), ("zorblix go ", ("x", "go"))])
def test_a_long_text_is_cut_between_sentences_or_else_words_and_nothing_is_lost(part, ending):
    text = part * 200
    found = list(windows([text]))
    assert all(len(window.ids) <= WINDOW and text[: window.end[-1]].endswith(ending) for window in found)
    assert all(len(window.ids) > WINDOW // 2 for window in found[:-1])
    assert "".join(written(text)) == text.replace(" ", "")


@pytest.mark.parametrize("seed", range(3))
def test_pieces_are_in_order_and_inside_their_cell(nasty_cells, seed):
    cells = [*nasty_cells(seed), " ".join(nasty_cells(seed))]
    for window in windows(cells):
        offsets = np.column_stack([window.start, window.end]).ravel()
        assert (np.diff([0, *offsets, len(cells[window.cell])]) >= 0).all()
