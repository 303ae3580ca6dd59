from playwright.sync_api import expect

from tests.browser.acting import click, view_of
from tests.browser.driving import go_to, settle

# For each stop: the right prediction, and what its link must show on the first screen.
STOPS = {
    "Encoder and decoder": ("Its own first word", ".network"),
    "Context vector": ("Just as many", ".details .whole"),
    "Teacher forcing": ("It more than doubles", ".forcing"),
    "The bottleneck": ("It loses more than half", ".st-key-chart-length-bottleneck"),
    "Attention": ("car", ".network .sum"),
    "Query, key, value": ("chat", "text=step 2 looks only at “cat”"),
    "Luong and Bahdanau": ("Under 2", ".st-key-chart-attention-dot .matrix"),
    "Greedy and beam": ("Yes", ".beam-player"),
    "Length normalisation": ("A longer one", "text=Normalising changes the winner"),
    "BLEU": ("Over 60", ".worksheet"),
}


def test_the_whole_lecture_fits_the_screen_and_every_link_shows_its_figure(app, page):
    # Other settings are in use, and each link has to replace them.
    page.goto(app.link(text="Go.", model="en-ko", beam=2, norm="none", steps=3))
    page.get_by_role("link", name="Take the tour").click()
    for number, (name, (right, on_other_page)) in enumerate(STOPS.items(), 1):
        click(page, name)
        expect(page.get_by_text(f"{number}. {name}.")).to_be_visible()
        page.locator('[class*="st-key-guess"]').get_by_text(right, exact=True).click()
        expect(page.locator(".seqlens-message.success")).to_contain_text("Right.")
        view_of(page)
        figure = page.locator(f".st-key-learn-figure-{number}").bounding_box()
        assert figure["y"] + figure["height"] <= 768, name
        page.get_by_role("link", name="Open in").click()
        expect(page.locator("h1")).not_to_have_text("Learn")
        expect(page.locator(on_other_page).first).to_be_in_viewport()
        page.go_back()
        view_of(page)


def test_linked_and_typed_settings_follow_the_user_between_pages(app, page):
    box = page.get_by_role("textbox", name="Sentence", exact=True)
    page.goto(app.link("beam_sizes", text="Il pleut.", model="fr-en"))
    settle(page)
    go_to(page, "Beam search")
    expect(box).to_have_value("Il pleut.")
    box.fill("Il neige beaucoup.")
    page.keyboard.press("Enter")
    page.get_by_role("slider", name="Beam width k").press("ArrowLeft")
    expect(page.get_by_text("Beam search, k = 4")).to_be_attached()
    go_to(page, "Learn")
    go_to(page, "Beam search")
    for is_reloaded in (False, True):
        if is_reloaded:
            page.reload()
        expect(box).to_have_value("Il neige beaucoup.")
        expect(page.get_by_text("Beam search, k = 4")).to_be_attached()
        expect(page.get_by_text("French to English")).to_be_visible()
