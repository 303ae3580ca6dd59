"""What the user chose stays hers, and nothing else is called her choice."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.acting import choose, enter
from tests.browser.driving import go_to, settle


def test_only_the_clicked_word_is_marked_as_chosen(app, page):
    page.goto(app.link(beam=1, step=5))
    expect(page.locator(".counter")).to_contain_text("Step 5")
    page.locator(".candidate").nth(1).click()
    expect(page.get_by_role("button", name=re.compile("step 5 writes"))).to_be_visible()
    expect(page.locator(".word.forced")).to_have_count(1)
    expect(page.locator(".word").first).not_to_have_attribute("title", re.compile("you chose"))


@pytest.mark.parametrize(("model", "view"), [("en-fr", "explain"), ("en-fr-transformer", "heads")])
def test_the_step_outlasts_another_view_but_not_another_sentence(app, page, model, view):
    page.goto(app.link(model=model))
    page.get_by_role("slider", name="Decoding step").fill("3")
    choose(page, view)
    expect(page.locator(".counter")).to_have_count(0)
    choose(page, "heatmap")
    expect(page.locator(".counter")).to_contain_text("Step 4")
    enter(page, "My uncle grows potatoes.")
    expect(page.locator(".counter")).to_contain_text("Step 1")


def test_a_width_that_was_only_just_typed_is_that_of_the_file(app, page):
    page.goto(app.link(fig_format="svg"))
    page.get_by_role("button", name="For a paper").click()
    for centimetres in (12, 20):
        settle(page)
        page.get_by_role("spinbutton", name="Width, cm").fill(str(centimetres))
        with page.expect_download() as saved:
            page.get_by_role("button", name="Download heatmap.svg").click()
        points = re.search(r'width="([\d.]+)pt"', saved.value.path().read_text("utf-8"))[1]
        assert float(points) == pytest.approx(centimetres / 2.54 * 72, abs=0.5)


def test_network_opens_with_the_model_that_was_chosen(app, page):
    page.goto(app.link(model="en-ko"))
    settle(page)
    go_to(page, "Network")
    expect(page.get_by_role("heading", name="Network")).to_be_visible()
    expect(page.get_by_role("combobox", name=re.compile("Model$"))).to_have_value("en-ko")
