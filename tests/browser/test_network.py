import re

import pytest
from playwright.sync_api import expect

import seqlens
from seqlens.analysis.ablation import Head, without_heads
from seqlens.analysis.heads import replay
from tests.browser.acting import click, enter, view_of

RED_CAR = "She bought a red car yesterday."
TRANSFORMER = "study/transformer"
LONG = (
    "If you do not finish all of your homework before dinner tonight, you will not be able to "
    "watch the new movie with your little sister."
)


def start_of(page, selector):
    return page.locator(selector).evaluate("path => path.getPointAtLength(0).x")


def holds(page, part, x):
    box = page.locator(f'[data-id="{part}"] .box').evaluate(
        "b => [b.x, b.width].map(n => n.baseVal.value)"
    )
    return box[0] <= x <= sum(box)


def test_the_weights_are_the_models_and_bahdanau_asks_with_the_state_before(app, page):
    page.goto(app.link("network", frame=33))
    expect(page.locator(".network .sum")).to_contain_text("a5")
    weights = seqlens.load("study/always").translate(RED_CAR, 1).best.attention[4]
    drawn = [float(text) for text in page.locator(".network .weight text").all_text_contents()]
    assert drawn == pytest.approx(weights, abs=0.0051)
    ribbons = page.locator(".ribbon").evaluate_all(
        "all => all.map(r => +r.getAttribute('stroke-width'))"
    )
    assert ribbons == pytest.approx([max(0.4, 14 * weight) for weight in weights], abs=0.01)
    assert holds(page, "decoder:4:0", start_of(page, ".query .shaft"))
    places = page.locator(".encoder .box").evaluate_all("all => all.map(box => box.outerHTML)")

    click(page, "Bahdanau")
    expect(page.locator(".result .arrow")).to_have_count(2)  # one more, into the cell
    assert holds(page, "decoder:3:0", start_of(page, ".query .shaft"))
    assert (
        page.locator(".encoder .box").evaluate_all("all => all.map(box => box.outerHTML)") == places
    )

    page.get_by_role("button", name="plain RNN").click(force=True)
    expect(page.locator(".reason")).to_contain_text("No model here has this wiring")
    page.get_by_role("link", name="Train one").click()
    expect(page).to_have_url(re.compile("train.*tr_cell=rnn&tr_attention=additive"))


def test_by_keyboard_a_cell_opens_and_the_gradient_fades(app, page):
    page.goto(app.link("network", net="study/no-attention"))
    stage = page.get_by_role("group", name="The network")
    for key in ("ArrowRight", "ArrowDown"):
        stage.press(key)
    expect(page.locator(".details")).to_contain_text("“bought”")
    page.locator('[data-id="encoder:1:0:0"] .box').click(force=True)
    click(page, "Numbers")
    expect(page.locator(".details")).to_contain_text("forget gate")
    expect(page.locator(".details")).to_contain_text(
        "132,096 parameters"
    )  # 4 × 128 × (2 × 128 + 2)

    page.goto(app.link("network", net="study/plain-rnn", **{"pass": "backward"}))
    expect(page.locator(".reach")).to_have_count(8)
    heights = page.locator(".reach").evaluate_all("all => all.map(bar => bar.height.baseVal.value)")
    assert heights[0] < heights[-1]


def test_a_long_sentence_keeps_every_source_token_in_sight(app, page):
    page.goto(app.link("network"))
    enter(page, LONG)
    expect(page.locator(".network")).to_contain_text("sister")
    assert page.locator(".stage").evaluate("stage => stage.scrollWidth <= stage.clientWidth")
    page.emulate_media(reduced_motion="reduce")
    click(page, "Forward")
    assert not page.locator(".network").evaluate("n => n.getAnimations({subtree: true}).length")


def test_on_a_phone_the_drawing_scrolls_and_the_page_does_not(app, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(app.link("network"))
    view_of(page)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_the_inspector_shows_neighbours_beside_the_step_that_it_explains(app, page):
    page.goto(app.link("network"))
    expect(page.locator(".caption")).to_contain_text("The encoder reads the sentence.")
    page.locator('[data-id="source:5"] .box').click(force=True)
    expect(page.locator(".details li").first).to_contain_text("tomorrow")
    expect(page.locator(".map circle")).to_have_count(9)
    page.locator('[data-id="encoder:4:0:0"] .box').click(force=True)
    expect(page.locator(".details mark").first).to_have_text("car")
    expect(page.locator(".details")).to_contain_text("phrasebook, which are model-written")

    page.get_by_role("group", name="The network").press("End")
    page.locator('[data-id="decoder:8:0"] .box').click(force=True)
    page.get_by_role("group", name="The network").press("ArrowLeft")
    drawing, panel = (page.locator(name).bounding_box() for name in (".network", ".details"))
    assert drawing["x"] + drawing["width"] <= panel["x"]
    expect(page.locator(".network .selected")).to_have_attribute("data-id", "decoder:8:0")


def test_a_transformer_is_played_and_a_click_switches_a_head_off(app, page):
    translator = seqlens.load(TRANSFORMER)
    trace = translator.translate(RED_CAR, 1)
    heads = 100 * replay(translator.model, trace).stacks["cross"].weights[1, :, 4]
    page.goto(app.link("network", net=TRANSFORMER))
    expect(page.locator(".caption")).to_contain_text("all at once")
    page.locator('[data-id="cross:4:1"] .box').click(force=True)
    expect(page.locator(".caption")).to_contain_text("Cross-attention 2")
    drawn = page.locator(".network .weight .index").all_text_contents()
    assert [100 * float(text) for text in drawn] == pytest.approx(heads.mean(0), abs=0.51)
    table = [int(text) for text in page.locator(".heads td").all_text_contents()]
    assert table == pytest.approx(heads.T.flatten(), abs=0.51)
    click(page, "attend()")
    expect(page.locator(".details pre")).to_contain_text("weights @ values")

    for head in (1, 2):
        click(page, f"Switch off head {head} of cross-attention 2")
        expect(page).to_have_url(re.compile(f"off=cross-2-{head}"))
        view_of(page)
    ablated = without_heads(translator, [Head("cross", 1, 0), Head("cross", 1, 1)])
    text = ablated.translate(RED_CAR, 1).text
    assert text != trace.text
    expect(page.locator(".head-changes .after")).to_have_text(f"“{text}”")
    expect(page.locator(".caption")).to_contain_text("Cross-attention 2")
    click(page, "Switch all on")
    expect(page.locator(".head-changes")).to_have_count(0)

    click(page, "beside a recurrent model")
    expect(page.locator("svg.family")).to_have_count(2)
    click(page, "recurrent")
    expect(page.get_by_role("button", name="Backward pass")).to_be_visible()


def test_translate_switches_a_head_off_too(app, page):
    page.goto(app.link("", model=TRANSFORMER, view="heads", text=RED_CAR, beam=2))
    click(page, "Switch off head 1 of cross-attention 2")
    ablated = without_heads(seqlens.load(TRANSFORMER), [Head("cross", 1, 0)])
    expect(page.locator(".head-changes .after")).to_contain_text(ablated.translate(RED_CAR, 2).text)
    expect(page.get_by_text("zeros replace its sum")).to_be_visible()


def test_the_saved_animation_opens_on_the_view_that_was_saved(app, page, tmp_path):
    page.goto(app.link("network", forced="true"))
    page.locator('[data-id="decoder:3:0"] .box').click(force=True)
    expect(page.locator(".sentences")).to_be_visible()
    click(page, "lstm_cell()")
    click(page, "Backward pass")
    caption = page.locator(".caption").text_content()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Animation as HTML").click()
    saved.value.save_as(tmp_path / "network.html")
    page.goto((tmp_path / "network.html").as_uri())
    expect(page.locator(".caption")).to_have_text(caption)
    expect(page.locator(".network .selected")).to_have_attribute("data-id", "decoder:3:0")
    expect(page.locator(".details pre")).to_contain_text("def lstm_cell")
    click(page, "Neighbours")
    expect(page.locator(".sentences li")).to_have_count(5)
    click(page, "Backward pass")
    page.get_by_role("slider", name="Moment").fill("0")
    click(page, "Play")
    expect(page.locator(".caption")).to_contain_text("mixes “bought”")
