import re
import shutil

import numpy as np
import pandas as pd
import pytest

from vexlib.issues.result import Issues
from vexlib.reviews import read_reviews

CODE = '"><script>window.ran=1</script><img src=x onerror=window.ran=1 {{7*7}}'


def result(table, spans, names):
    """`spans` has each review's mention: start, end and issue."""
    found = pd.DataFrame(spans, columns=["start", "end", "issue"]).astype({"issue": "Int64"})
    texts = [text[start:end] for text, (start, end, _) in zip(table["text"], spans, strict=True)]
    found = found.assign(position=found.index, field="body", text=texts, probability=0.9, typicality=1.0)
    return Issues(read_reviews(table), found, names)


@pytest.fixture(scope="module")
def issues():
    marked = [(f"Day {i}: [the lid leaks] a lot", 1) for i in range(60)]
    marked += [
        ("Early words. " * 200 + "<br />[It&#39;s <b>loud</b> &amp; slow]. " + "Late words. " * 200, 2),
        (f"</p><script>window.ran=1</script> [{CODE}] {'w' * 300}", 3),
        ("A [zebra sat on it]", None),
    ]
    table = pd.DataFrame(
        {
            "text": [re.sub(r"[][]", "", text) for text, _ in marked],
            "rating": 2,
            "date": pd.date_range("2024-01-01", periods=63, freq="3D"),
            "product": ["Kettle", "Mini", CODE] * 21,
        }
    )
    spans = [(text.index("["), text.index("]") - 1, issue) for text, issue in marked]
    return result(table, spans, ["lid leaks", "noise", CODE, "rust"])


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, issues, tmp_path):
    """The open report, which must log no error and ask for nothing but itself."""
    issues.save(path := tmp_path / "report.html")
    page, events = browser.new_page(), []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(error))
    page.on("request", lambda request: events.append(request.url))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert events == [path.as_uri()]


def test_quotes_are_marked_in_their_reviews(page):
    assert page.locator("#issue-2 mark").text_content() == "It's loud & slow"
    review = page.locator("#issue-2 blockquote p").text_content()
    assert re.fullmatch(r"…[\w. ]{100,130} It's loud & slow\. Late[\w. ]{100,130}…", review)
    assert page.locator("#ungrouped mark").text_content() == "zebra sat on it"
    assert page.locator("#issue-1 .shown").text_content().startswith("60 of 60 reviews")


def test_products_and_periods_show_their_figures(page):
    assert page.locator("tbody tr").nth(1).locator("td").all_text_contents() == ["0%", "4.8%", "0%"]
    assert page.locator("#issue-2 .figures li").all_text_contents()[-1] == "2024Q3: 0 of 2"
    assert page.locator("#issue-1 figure path").count() == 2  # the last period is too thin to draw


def test_text_stays_text(page):
    assert page.locator("#issue-3 .name").text_content() == CODE
    assert page.locator("#issue-3 mark").text_content().startswith('"><script>window.ran=1</script>')
    assert page.locator("thead span").first.get_attribute("title") == CODE
    assert page.locator("script, img").count() == 1 and page.evaluate("window.ran") is None


def test_search_and_links_work_by_keyboard(page):
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("LID 57:")
    page.get_by_text("1 quote in 1 group").wait_for()
    assert page.locator("blockquote:visible p").all_text_contents() == ["Day 57: the lid leaks a lot"]
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("blockquote:visible").count() == 0
    page.get_by_role("link", name="noise").press("Enter")
    assert page.locator("mark:visible").all_text_contents() == ["It's loud & slow"]


def test_a_phone_needs_no_sideways_scroll(page):
    page.set_viewport_size({"width": 320, "height": 600})
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_dark_page_prints_light(page):
    colour = "getComputedStyle(document.body).backgroundColor"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(colour) != "rgb(255, 255, 255)"
    page.emulate_media(media="print")
    assert page.evaluate(colour) == "rgb(255, 255, 255)" and page.locator("#search").is_hidden()


def test_the_notebook_view_brings_no_script_or_style_sheet(issues):
    html = issues._repr_html_()
    assert not re.search("<(script|style|link|img)", html)
    assert "&lt;script&gt;" in html and "the lid leaks</mark>" in html and "3 of 60 shown" in html


def test_the_notebook_view_fits_a_phone_and_names_the_columns(browser, issues):
    page = browser.new_page(viewport={"width": 320, "height": 600})
    page.set_content(issues._repr_html_())
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    edges = page.evaluate(
        "[...document.querySelectorAll('body *')].map(e => e.getBoundingClientRect().right)"
    )
    assert max(edges) <= 320
    assert page.get_by_text("60 reviews (95%)").is_visible()
    assert page.get_by_text("Columns: text = 'text'").is_visible()
    page.close()


def test_a_large_report_stays_small(tmp_path):
    rows = np.arange(100_000)
    table = pd.DataFrame(
        {
            "text": [f"{'some words ' * 15}it broke {'more words ' * 15}{row}" for row in rows],
            "date": pd.Timestamp("2022-01-01") + pd.to_timedelta(rows % 1087, "D"),
            "product": [f"Product {row % 1200}" for row in rows],
        }
    )
    found = result(table, [(165, 173, 1 + row % 100) for row in rows], [f"issue {i}" for i in range(100)])
    found.save(tmp_path / "report.html")
    html = (tmp_path / "report.html").read_bytes()
    assert len(html) < 5_000_000
    assert html.count(b"20 of 1,000 reviews quoted") == 100 and b"Of 1,200 products" in html
