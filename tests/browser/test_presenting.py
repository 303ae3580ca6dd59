import re

import pytest
from playwright.sync_api import expect

from tests.browser.acting import view_of
from ui.navigation import PAGES

# Each visible text whose letters are under 20 px on the screen.
SMALL_TEXT = """() => {
  const small = (node) => {
    if (!(node instanceof Text)) return [...(node.shadowRoot ?? node).childNodes].flatMap(small);
    const around = node.parentElement;
    const isSeen = /[^\\s\\u200b]/.test(node.data)
      && around?.checkVisibility({opacityProperty: true})
      && around.getBoundingClientRect().width > 2 && !around.closest('.katex-mathml');
    if (!isSeen) return [];
    const matrix = around.getScreenCTM?.();
    const scale = matrix ? Math.hypot(matrix.a, matrix.b) : around.currentCSSZoom;
    return parseFloat(getComputedStyle(around).fontSize) * scale < 19.95 ? [node.data] : [];
  };
  return small(document.querySelector('[data-testid=stMain]'));
}"""


@pytest.mark.parametrize("route", PAGES)
def test_no_text_is_too_small_for_the_back_row(app, page, route):
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.goto(app.link(route.replace("translate", ""), present="true"))
    view_of(page)
    assert not page.evaluate(SMALL_TEXT)
    expect(page.get_by_role("textbox", name="Sentence", exact=True)).to_be_hidden()


def press(page, key):
    view_of(page)
    expect(page.locator("[data-listening]")).to_be_attached()
    page.keyboard.press(key)


def test_a_clicker_shows_each_answer_and_goes_on(app, page):
    page.goto(app.link("learn"))
    page.get_by_text("Present", exact=True).click()
    press(page, "PageDown")
    expect(page.locator(".seqlens-message.success")).to_contain_text("Its own first word.")
    page.keyboard.press("PageDown")
    expect(page.get_by_text("2. Context vector.")).to_be_visible()
    press(page, "ArrowRight")
    expect(page.locator(".caption")).to_contain_text("is fed the start mark")
    expect(page).to_have_url(re.compile("present=true"))


def test_a_clicker_plays_the_search_from_its_start(app, page):
    page.goto(app.link("beam_search", present="true"))
    press(page, "PageDown")
    expect(page.locator(".counter")).to_contain_text("Step 1 of")
