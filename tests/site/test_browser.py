"""The site in a real browser. The `page` fixture also fails on any error or outside request."""

from pathlib import Path

from playwright.sync_api import expect

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 360, "height": 800}
FAULTS = Path(__file__).with_name("layout.js").read_text()


def test_a_page_is_readable_at_each_width_and_in_each_theme(name, page):
    page.goto(name)
    page.evaluate("async () => { await window.MathJax?.startup?.promise; await document.fonts.ready }")
    faults, backgrounds = [], set()
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        for size in (DESKTOP, PHONE):
            page.set_viewport_size(size)
            faults += [f"{theme}, {size['width']} pixels: {fault}" for fault in page.evaluate(FAULTS)]
    assert not faults
    assert len(backgrounds) == 2


def test_search_finds_a_page(page):
    page.goto("book/manual/1-tutorial.html")
    page.locator(".search-button__button:visible").first.click()
    page.keyboard.type("scheduler")
    page.keyboard.press("Enter")
    page.locator("ul.search a[href*='large-inputs']").first.click()
    expect(page.locator("article h1")).to_contain_text("Large inputs")


def test_the_menu_opens_on_a_phone(page):
    page.set_viewport_size(PHONE)
    page.goto("book/manual/1-tutorial.html")
    menu = page.locator(".bd-sidebar-primary")
    expect(menu).not_to_be_in_viewport()
    page.locator(".primary-toggle:visible").first.click()
    expect(menu).to_be_in_viewport()
    menu.get_by_role("link", name="Your files").click()
    expect(page.locator("article h1")).to_contain_text("Your files")
