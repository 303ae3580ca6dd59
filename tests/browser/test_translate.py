import re
import shutil
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.driving import settle
from seqlens.analysis.anatomy import dissect
from seqlens.figures.attention.alignment import attention_grid
from seqlens.model.recurrent.model import save_model
from tests.toys import toy_translator

RED_CAR = "She bought a red car yesterday."


def enter(page, text, label="Sentence"):
    page.get_by_role("textbox", name=label, exact=True).fill(text)
    page.keyboard.press("Enter")


def expect_translation(page, text):
    expect(page.locator(".translation")).to_have_attribute("aria-label", text)


def columns(page):
    return page.locator(".st-key-chart-attention .xtick text")


def test_the_front_door_shows_voiture_rouge_crossing_red_car(app, page):
    page.goto(app.url)
    expect_translation(page, "Elle a acheté une voiture rouge hier.")
    expect(columns(page)).to_have_text(
        ["She", "bought", "a", "red", "car", "yesterday", ".", "</s>"]
    )
    chart = page.locator(".st-key-chart-attention .js-plotly-plot")
    weights = chart.evaluate("chart => chart.data[0].z")
    assert [row.index(max(row)) for row in weights[4:6]] == [4, 3]
    box = chart.bounding_box()
    assert box["y"] + box["height"] <= 768

    cells = chart.locator(".nsewdrag").bounding_box()
    page.mouse.move(cells["x"] + cells["width"] * 4.5 / 8, cells["y"] + cells["height"] * 4.5 / 9)
    expect(chart.locator(".hovertext")).to_contain_text("voiture looks at car")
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
    expect(page.get_by_text("Step 2 was made to look only at “cat”")).to_be_visible()
    expect(page.locator(".word span").nth(1)).to_have_text("chat")
    page.reload()
    expect(page.locator(".word span").nth(1)).to_have_text("chat")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".word span").nth(1)).to_have_text("chien")

    expect(page.locator(".counter")).to_contain_text("Step 1 of")
    settle(page)
    runner_up = page.locator(".candidate").nth(1)
    label = runner_up.locator(".label").inner_text()
    runner_up.click()
    expect(page.get_by_text(f"It was made to begin with “{label}”")).to_be_visible()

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

    markdown = "*a* $x$ :red[b] 3~4시 5~6시 ![c](c.png) :smile: -> www.example.org `d` <i>e</i>."
    enter(page, f"{markdown} We left.")
    line = page.locator("p", has_text="Sentence 1 of 2")
    assert line.inner_text().replace("\u2060", "") == f"Sentence 1 of 2: {markdown}"
    assert line.locator("a, img, em, code").count() == 0
    page.get_by_test_id("stPagination").get_by_text("2").click()
    expect_translation(page, en_fr.translate("We left.").text)

    for text, message in (
        ("word " * 300, "the limit is 256 tokens"),
        ("\u200b", "Type a sentence above"),
        ("나는 학생이다.", "This is Hangul script"),
    ):
        enter(page, text)
        expect(page.get_by_text(message)).to_be_visible()


def test_a_model_without_attention_and_a_damaged_one(app, page):
    save_model(toy_translator(attention="none").model, app.home / "runs" / "blind")
    page.goto(app.link(model="blind", text="a b"))
    expect(page.get_by_text("no attention, so there is no heatmap")).to_be_visible()
    expect(page.locator(".st-key-chart-context .js-plotly-plot")).to_be_visible()
    (app.home / "runs" / "blind" / "model.safetensors").write_bytes(b"cut")
    enter(page, "b a")
    expect(page.get_by_role("alert")).to_contain_text("model.safetensors is damaged")
    shutil.rmtree(app.home / "runs" / "blind")


def download(page, name, extension):
    with page.expect_download() as saved:
        page.get_by_role("button", name=f"Download {name} as {extension}").click()
    return saved.value.path()


@pytest.mark.parametrize(
    ("view", "name"), [("heatmap", "attention"), ("lines", "attention-lines"), ("lines", "step")]
)
def test_figures_download_with_their_hangul(app, page, view, name):
    page.goto(app.link(model="en-ko", text="Tom is a doctor.", view=view))
    expect(page.get_by_text("only short everyday sentences")).to_be_visible()
    expect(columns(page).first if view == "heatmap" else page.locator(".lines")).to_be_visible()
    assert "톰" in "".join(ElementTree.parse(download(page, name, "SVG")).getroot().itertext())
    with Image.open(download(page, name, "PNG")) as picture:
        assert picture.width > 600
        assert len(picture.getcolors(1 << 24)) > 50
    assert "톰" in download(page, name, "JSON" if name == "step" else "CSV").read_text("utf-8")
