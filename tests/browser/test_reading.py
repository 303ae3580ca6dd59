"""Careless typing and the wrong language, on the pages."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import go_to, settle
from tests.browser.test_translate import columns, enter, expect_translation


def test_changes_are_marked_and_the_switch_follows_to_another_page(app, page, en_fr):
    page.goto(app.url)
    enter(page, "how are <em>you")
    expect(page.locator(".seqlens-reading")).to_have_text("Read as “How are <em>you?”")
    enter(page, "how are you")
    expect(page.locator(".seqlens-reading mark")).to_have_text(["H", "?"])
    expect(columns(page)).to_have_text(["How", "are", "you", "?", "</s>"])

    page.get_by_text("Read as typed").click()
    expect(columns(page)).to_have_text(["how", "are", "you", "</s>"])
    expect_translation(page, en_fr.translate("how are you", as_typed=True).text)
    go_to(page, "Beam search")
    expect(page.get_by_role("heading", name="Beam search")).to_be_visible()
    settle(page)
    expect(page.locator(".seqlens-reading")).to_contain_text("Tidied, it would be")
    page.reload()
    expect(page.locator(".seqlens-reading")).to_contain_text("Tidied, it would be")


@pytest.mark.parametrize("path", ["", "architectures"])
def test_french_is_one_click_from_the_model_that_reads_it(app, page, path):
    page.goto(app.link(path, text="je suis très fatigué"))
    expect(page.get_by_text("This looks like French")).to_be_visible()
    page.get_by_text("Translate it with fr").click()
    expect_translation(page, "I'm very tired.")
