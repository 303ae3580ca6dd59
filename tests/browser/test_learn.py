import pytest
from playwright.sync_api import expect

from benchmarks.driving import go_to, settle
from ui.learn import attention, decoding, networks

STOPS = [*networks.STOPS, *attention.STOPS, *decoding.STOPS]
# For each stop: the right prediction, and a text that its link must bring to the full page.
EXPECTED = {
    "Encoder and decoder": ("Just as many", "no attention, so there is no heatmap"),
    "Teacher forcing": ("It more than doubles", "10 of 10"),
    "The bottleneck": ("It loses more than half", "The whole sentence reaches the decoder"),
    "Attention": ("car", "Step 5 of 9"),
    "Query, key, value": ("chat", "Step 2 was made to look only at “cat”"),
    "Three scores": ("Under 2", "0.91 M parameters"),
    "Greedy and beam": ("Yes", "Beam search, k = 3"),
    "Length normalisation": ("A longer one", "Normalising changes the winner"),
    "BLEU": ("Over 60", "The meaning is reversed"),
}


@pytest.mark.parametrize("stop", STOPS, ids=lambda stop: stop.name)
def test_the_models_still_give_the_answer_that_the_text_leads_to(stop):
    assert stop.answer().choice == EXPECTED[stop.name][0]
    assert stop.answer().choice in stop.choices


def test_the_whole_tour_with_every_link(app, page):
    # Other settings are in use, and each link has to replace them.
    page.goto(app.link(text="Go.", model="en-ko", beam=2, norm="none", steps=3))
    settle(page)
    for number, (name, (right, on_full_page)) in enumerate(EXPECTED.items(), 1):
        go_to(page, "Learn")
        stop = page.locator(".st-key-stop").get_by_text(name, exact=True)
        stop.click()
        page.locator(f".st-key-guess{number}").get_by_text(right, exact=True).click()
        expect(page.locator(".seqlens-message.success")).to_contain_text("Right.")
        page.get_by_role("link", name="Open this on the").click()
        expect(page.locator("h1")).not_to_have_text("Learn")
        expect(page.get_by_text(on_full_page).first).to_be_attached()
        settle(page)


def test_a_wrong_prediction_is_explained_and_next_goes_on(app, page):
    page.goto(app.link("learn", stop="Attention", guess4="red"))
    expect(page.get_by_text("Not this time")).to_contain_text("on “car” and writes “voiture”")
    page.get_by_role("button", name="Next: Query").click()
    expect(page.get_by_text("5. Query, key, value.")).to_be_visible()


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
