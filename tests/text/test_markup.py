import pytest

from vexlib.text.markup import FILL, plain, readable


@pytest.mark.parametrize(
    ("quote", "expected"),
    [
        ("a<br /><BR>b", "a b"),
        ('<a href="x?a=1&amp;b">link</a>', "link"),
        ("It&amp;#39;s &quot;ok&quot;", 'It\'s "ok"'),
        ("&lt;b&gt;", "<b>"),
    ],
)
def test_markup_is_read_as_its_writer_saw_it(quote, expected):
    assert readable(quote) == expected


@pytest.mark.parametrize("text", ["I <3  it <sigh>", "a < b and c > d", "AT&T; &foo; &#39", "half <br"])
def test_what_only_looks_like_markup_stays(text):
    assert readable(text) == plain(text) == text


def test_plain_moves_no_character(nasty_cells):
    for cell in nasty_cells(0, 2000):
        text = plain(cell + " |")
        assert len(text) == len(cell) + 2 and text.endswith("|")
        assert text.encode()
        assert FILL in cell or FILL not in readable(cell)
