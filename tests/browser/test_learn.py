import re

import pytest
from playwright.sync_api import expect

from seqlens.lecture.deck import Lecture
from tests.browser.acting import view_of
from tests.browser.driving import go_to, settle

NAMES = Lecture().names
# What lies outside the screen or over the quiz, and the height of the smallest letters.
FIT = """(deck) => {
  const quiz = deck.querySelector(".quiz").getBoundingClientRect();
  const texts = [...deck.querySelectorAll("h2, p, a, button, select, input, .caption, text")];
  const faults = texts.filter((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const floor = element.closest("svg") ? quiz.top : innerHeight;
    return left < 0 || top < 0 || right > innerWidth || bottom > floor;
  });
  const scale = (element) => element.ownerSVGElement?.getScreenCTM().a ?? 1;
  const size = (element) => parseFloat(getComputedStyle(element).fontSize) * scale(element);
  return [faults.map((e) => e.textContent), Math.min(...texts.map(size))];
}"""


def slide(page, name):
    return page.locator(f'.deck[data-slide="{name}"]')


def check_fit(page, name, width, height):
    page.set_viewport_size({"width": width, "height": height})
    faults, smallest = slide(page, name).evaluate(FIT)
    assert faults == [], (name, width)
    return smallest


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_the_clicker_alone_plays_the_lecture_and_every_slide_fits_a_projector(app, page, lang):
    complaints = []  # of a shape with a coordinate that is no number
    page.on("console", lambda message: complaints.extend(re.findall(".*NaN.*", message.text)))
    page.goto(app.link("learn", present="true", lang=lang))
    for name in NAMES:
        expect(slide(page, name).locator("svg")).to_be_visible()
        check_fit(page, name, 1024, 768)
        assert check_fit(page, name, 1920, 1080) >= 20, name
        for _ in range(12):
            if not slide(page, name).locator(".right").count():
                page.keyboard.press("PageDown")
        page.wait_for_url("**guess=*")
        view_of(page)
        assert check_fit(page, name, 1920, 1080) >= 20, name
        page.keyboard.press("PageDown")
    page.keyboard.press("Escape")
    expect(page.locator(".deck-room.fill")).to_have_count(0)
    check_fit(page, NAMES[-1], 1366, 768)
    assert complaints == []


def test_a_wrong_guess_is_told_the_right_choice_and_back_undoes_each_step(app, page):
    page.goto(app.link("learn", stop="Attention"))
    page.get_by_role("button", name="red", exact=True).click()
    expect(page.locator(".answer")).to_contain_text("No, the answer is “car”. It puts")
    box = page.get_by_role("textbox", name="Your own sentence")
    box.fill("<b>tom</b> *likes* tea")
    page.wait_for_url("**guess=*")
    view_of(page)  # the slide has been drawn anew, and must have kept what was typed
    box.press("Enter")
    expect(page.locator(".notes")).to_contain_text("*likes* tea.")
    expect(page.locator(".answer")).to_be_empty()
    page.get_by_role("combobox", name="Language").press("ArrowDown")
    expect(page.locator(".deck h2")).to_have_text("어텐션")
    page.go_back()
    expect(page.locator(".deck h2")).to_have_text("Attention")
    expect(box).to_have_value("<b>tom</b> *likes* tea")
    page.go_back()
    expect(page.locator(".answer")).to_contain_text("No, the answer is “car”")


def test_on_a_phone_the_figure_is_whole_on_the_screen(app, page):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(app.link("learn", stop="Attention", guess="?"))
    expect(page.locator(".deck svg")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Teacher forcing", ".network"),
        ("Query, key, value", "text=step 2 looks only at “rabbit”"),
        ("Length normalisation", "text=Normalising changes the winner"),
    ],
)
def test_a_slides_link_opens_its_case_on_the_full_page(app, page, name, shown):
    page.goto(app.link("learn", stop=name))
    page.get_by_role("link", name="Open in").click()
    expect(page.locator(shown).first).to_be_visible()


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
