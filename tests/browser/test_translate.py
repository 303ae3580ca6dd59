import re
import shutil

import pytest
from playwright.sync_api import expect

from seqlens.analysis.anatomy import dissect
from seqlens.figures.attention.alignment import attention_grid
from seqlens.model.folders import save_model
from tests.browser.acting import enter, view_of
from tests.toys import toy_translator
from ui.examples import EXAMPLES

RED_CAR = "She bought a red car yesterday."


def expect_translation(page, text):
    expect(page.locator(".translation")).to_have_attribute("aria-label", text)


def columns(page):
    return page.locator(".st-key-chart-attention .columns text")


def test_the_front_door_shows_voiture_rouge_crossing_red_car(app, page):
    page.goto(app.url)
    expect_translation(page, "Elle a acheté une voiture rouge hier.")
    expect(columns(page)).to_have_text(
        ["She", "bought", "a", "red", "car", "yesterday", ".", "</s>"]
    )
    chart = page.locator(".st-key-chart-attention .matrix")
    box, cells = chart.bounding_box(), chart.locator(".ground").bounding_box()
    assert box["y"] + box["height"] <= 768
    for row, column, pair in ((5, 3, "rouge looks at red"), (4, 4, "voiture looks at car")):
        x, y = cells["width"] * (column + 0.5) / 8, cells["height"] * (row + 0.5) / 9
        page.mouse.move(cells["x"] + x, cells["y"] + y)
        expect(page.get_by_role("tooltip")).to_contain_text(re.compile(f"{pair}: 0.[5-9]"))
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".counter")).to_have_text("Step 5 of 9")


def test_each_step_shows_the_models_own_numbers(app, page, en_fr):
    steps = dissect(en_fr.model, en_fr.translate(RED_CAR)).steps
    page.goto(app.link(step=3))
    expect(page.locator(".counter")).to_have_text("Step 3 of 9")
    page.get_by_role("slider", name="Decoding step").fill("5")
    expect(page.locator(".chip")).to_have_text("voiture")
    for selector, numbers, tolerance in (
        (".score b", steps[5].scores, 0.051),
        (".weight b", steps[5].weights, 0.0051),
        (".probability b", [c.probability for c in steps[5].candidates], 0.00051),
    ):
        shown = [float(text.replace("−", "-")) for text in page.locator(selector).all_inner_texts()]
        assert shown == pytest.approx(numbers, abs=tolerance)
    expect(page).to_have_url(re.compile("step=6"))

    page.get_by_role("button", name="Play").click()
    expect(page.locator(".counter")).not_to_have_text("Step 6 of 9")
    enter(page, "Go.")
    expect(page.locator(".source .label")).to_have_text(["Go", ".", "</s>"])
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_what_if(app, page, en_fr):
    page.goto(app.link(text="The dog sees the cat.", beam=1, step=2))
    page.locator(".source", has_text="cat").click()
    looking = page.get_by_role("button", name="step 2 looks only at “cat”")
    expect(looking).to_be_visible()
    expect(page.locator(".word span").nth(1)).to_have_text("chat")
    page.locator(".word").nth(3).click()
    page.locator(".candidate").nth(1).press("Enter")
    writing = page.get_by_role("button", name=re.compile(r"step \d writes"))
    expect(writing).to_be_visible()
    expect(page.locator(".word span").nth(1)).to_have_text("chat")
    expect(page.locator(".candidate").nth(1)).to_be_focused()
    looking.click()
    expect(page.locator(".word span").nth(1)).to_have_text("chien")
    writing.click()
    expect(writing).to_be_hidden()

    enter(page, "Mon petit", "What if the translation began with")
    expect_translation(page, en_fr.translate("The dog sees the cat.", 1, prefix="Mon petit").text)
    enter(page, RED_CAR)
    expect_translation(page, en_fr.translate(RED_CAR, 1).text)


def test_awkward_text(app, page, en_fr):
    page.goto(app.link(unit="subword"))
    text = "<s> a <b> b </s> %{x} $x$ the the 🦊"
    enter(page, text)
    expect(columns(page)).to_have_text(
        attention_grid(en_fr.translate(text), unit="subword").source_labels
    )
    expect(page.get_by_text("never saw these characters")).to_be_visible()

    markdown = "*a* $x$ :red[b] 3~4시 5~6시 [c](c.png) :smile: -> www.example.org `d` <i>e</i>."
    enter(page, f"{markdown} We left.")
    line = page.locator("p", has_text="Sentence 1 of 2")
    assert line.inner_text().replace("\u2060", "") == f"Sentence 1 of 2: {markdown}"
    assert line.locator("a, img, em, code").count() == 0
    page.get_by_test_id("stPagination").get_by_text("2").click()
    expect_translation(page, en_fr.translate("We left.").text)

    for text, message in (
        ("word " * 300, "the limit is 256 tokens"),
        ("\u200b", "Type a sentence above"),
        ("나는 학생이다.", "This looks like Korean"),
    ):
        enter(page, text)
        expect(page.get_by_text(message)).to_be_visible()


def test_a_model_without_attention_and_a_damaged_one(app, page):
    save_model(toy_translator(attention="none").model, app.home / "runs" / "blind")
    page.goto(app.link(model="blind", text="a b"))
    expect(page.get_by_text("no attention, so there is no heatmap")).to_be_visible()
    expect(page.locator(".st-key-chart-context .matrix")).to_be_visible()
    (app.home / "runs" / "blind" / "model.safetensors").write_bytes(b"cut")
    enter(page, "b a")
    expect(page.get_by_role("alert")).to_contain_text("model.safetensors is damaged")
    shutil.rmtree(app.home / "runs" / "blind")


@pytest.mark.parametrize(
    "query",
    [
        {"model": "en-fr-transformer", "text": "where is okonkwo going with my zebra"},
        {"model": "ko-en"},
        {"text": EXAMPLES["en", "fr"]["Long"]},
    ],
    ids=["tidied and doubted", "Korean", "long"],
)
def test_the_translation_and_its_heatmap_are_whole_on_the_first_screen(app, page, query):
    page.goto(app.link(**query))
    view_of(page)
    words, heatmap = (page.locator(part).bounding_box() for part in (".translation", ".matrix"))
    assert words["y"] < heatmap["y"] < heatmap["y"] + heatmap["height"] <= 768
