"""From the note on a doubtful translation to the ways of checking it."""

import re

from playwright.sync_api import expect

from tests.browser.acting import click


def test_a_doubtful_translation_offers_its_runners_up_and_a_full_size_model(app, page):
    page.goto(app.link(text="The quokka zorbled."))
    expect(page.get_by_text("This translation may be wrong")).to_be_visible()
    click(page, "Check it")
    expect(page.get_by_role("columnheader", name="Translated back by fr-en")).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("OPUS.*300 MB"))).to_be_enabled()
