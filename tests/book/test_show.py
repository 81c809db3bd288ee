import pandas as pd
import pytest

from book.common.show import estimates, table_html, verdict


@pytest.mark.parametrize(
    ("checks", "expected"),
    [
        ((True, True), "reproduced"),
        ((False, True), "partly reproduced"),
        ((False,), "not reproduced"),
        ((), "cannot be tested"),
    ],
)
def test_verdict(checks, expected):
    assert verdict(*checks) == expected


def test_cells_are_formatted_and_text_stays_text():
    frame = pd.DataFrame({"text": ["<b>"], "count": [1234], "value": [0.5], "low": [0.25], "high": [0.75]})
    html = table_html(frame[["text", "count"]].assign(score=estimates(frame)))
    assert "&lt;b&gt;" in html and "<b>" not in html
    assert "1,234" in html and "0.50 <small>[0.25,&nbsp;0.75]" in html
